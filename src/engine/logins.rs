//! Keeps stored logins at their origins while an API's servers are changed.

use std::sync::Arc;

use super::Settings;
use crate::auth::Auth;
use crate::catalog::{Api, registry};
use crate::config::Home;
use crate::error::{Again, Control, Result, phrase};
use crate::model::{Notice, NoticeKind};

/// A change to the servers of an API, or of one of its profiles.
pub(crate) struct Move<'a> {
    pub api: &'a str,
    pub profile: Option<&'a str>,
    /// Whether the stored logins are to come along.
    pub is_confirmed: bool,
}

impl Move<'_> {
    /// The credentials of each profile that the change reaches.
    fn reached(&self, home: &Home) -> Result<Vec<Auth>> {
        let Some(api) = registry::exists(home, self.api).then(|| Api::open(home, self.api).ok()).flatten() else {
            return Ok(Vec::new());
        };
        let auth_of = |profile: &str| {
            let settings = Settings { profile: Some(profile.to_owned()), ..Settings::default() };
            settings.auth(home, Some(self.api), Arc::clone(&api.info))
        };
        let mut all = home.config.profiles(self.api).map(auth_of).collect::<Result<Vec<_>>>()?;
        all.retain(|auth| self.profile.map_or(!auth.profile().has_own("base-url"), |name| auth.profile().name == name));
        Ok(all)
    }

    /// Makes the change. The notice says which logins stay behind.
    pub fn make(&self, home: &Home, change: impl FnOnce() -> Result<()>) -> Result<Option<Notice>> {
        self.reached(home)?.iter().try_for_each(Auth::pin_unpinned)?;
        change()?;
        let reached = self.reached(&Home::open(Arc::clone(&home.world))?)?;
        if self.is_confirmed {
            return reached.iter().try_for_each(Auth::move_logins).map(|()| None);
        }
        let origins: indexmap::IndexSet<String> = reached.iter().flat_map(Auth::left_behind).collect();
        let origins = Vec::from_iter(origins).join(", ");
        let message = phrase!("the stored login stays with {origins}; log in again, or move it with ", Control::Yes);
        let notice = Notice { next: Some(Again::with(Control::Yes)), ..Notice::new(NoticeKind::Omitted, message) };
        Ok(Some(notice).filter(|_| !origins.is_empty()))
    }
}
