//! Where a credential may go. A stored login also remembers its origins, so that no change of settings moves it.

use url::Url;

use super::{Auth, Slot, Source};
use crate::error::Result;
use crate::model;

impl Auth {
    /// The base URL that a credential from this source belongs to, where the user has set one.
    pub(super) fn own_base(&self, is_from_environment: bool) -> Option<&Url> {
        let servers = self.servers();
        let flag = servers.from_flag.as_ref().filter(|_| self.api.is_none());
        flag.or(servers.from_environment.as_ref().filter(|_| is_from_environment)).or(servers.from_profile.as_ref())
    }

    /// The origins that the settings and the description allow.
    pub(super) fn trusted_origins(&self, is_from_environment: bool) -> Vec<String> {
        if let Some(base) = self.own_base(is_from_environment) {
            return vec![model::origin(base)];
        }
        // An unregistered document cannot choose where a token goes.
        let known = if self.api.is_some() {
            self.servers().declared_urls()
        } else {
            self.servers().source_url.iter().flat_map(|source| source.parse()).collect()
        };
        let safe = known.iter().filter(|url| url.scheme() == "https" || model::is_loopback(url));
        indexmap::IndexSet::<String>::from_iter(safe.map(model::origin)).into_iter().collect()
    }

    pub fn trusts(&self, url: &Url, is_from_environment: bool) -> bool {
        self.trusted_origins(is_from_environment).contains(&model::origin(url))
    }

    /// `is_dry` where nothing may be changed.
    pub(super) fn may_go(&self, source: &Source, url: &Url, is_dry: bool) -> bool {
        let is_its_own = |slot: Slot| {
            let pinned = self.pinned[usize::from(slot == Slot::Bot)].get_or_init(|| self.origins_of(slot));
            if pinned.is_empty()
                && !is_dry
                && let Err(cause) = self.pin_unpinned()
            {
                tracing::info!("the login's origins are not recorded: {cause}");
            }
            pinned.is_empty() || pinned.contains(&model::origin(url))
        };
        match source {
            Source::Environment(_) | Source::Client => self.trusts(url, true),
            Source::Command(_) => self.trusts(url, false),
            Source::Stored(slot) => self.trusts(url, false) && is_its_own(*slot),
        }
    }

    /// None for a login that has not recorded any.
    fn origins_of(&self, slot: Slot) -> Vec<String> {
        self.vault().and_then(|vault| vault.origins(slot)).unwrap_or_default()
    }

    fn stored_slots(&self) -> impl Iterator<Item = Slot> {
        [Slot::User, Slot::Bot].into_iter().filter(|slot| self.vault().is_some_and(|vault| vault.holds(*slot)))
    }

    fn pin(&self, slots: impl Iterator<Item = Slot>) -> Result<()> {
        for (slot, vault) in slots.filter_map(|slot| Some((slot, self.vault()?))) {
            let _lock = vault.lock()?;
            vault.set_origins(slot, self.trusted_origins(false))?;
        }
        Ok(())
    }

    /// Gives the origins that are allowed now to each stored login that has none, as one of the first release.
    pub fn pin_unpinned(&self) -> Result<()> {
        self.pin(self.stored_slots().filter(|slot| self.origins_of(*slot).is_empty()))
    }

    /// Lets the stored logins go wherever is allowed now.
    pub fn move_logins(&self) -> Result<()> {
        self.pin(self.stored_slots())
    }

    /// The origins of the stored logins that will not be sent to all that is allowed now.
    pub fn left_behind(&self) -> Vec<String> {
        let trusted = self.trusted_origins(false);
        let all = self.stored_slots().map(|slot| self.origins_of(slot));
        all.filter(|own| !trusted.iter().all(|origin| own.contains(origin))).flatten().collect()
    }
}
