//! Which variables hold a profile's credentials. `OCLI_<API>_<PROFILE>_*` are its own. `OCLI_<API>_*` are the
//! default profile's, and serve another only where it calls the same server.

use super::{Auth, Slot};
use crate::catalog::registry;
use crate::config::{self, DEFAULT_PROFILE, Profile, Servers};

fn spelled(prefix: &str, ending: &str) -> String {
    prefix.to_owned() + &ending.to_ascii_uppercase().replace('-', "_")
}

impl Auth {
    fn shared_prefix(&self) -> String {
        config::variable_prefix(self.api.as_deref())
    }

    /// `None` for the default profile, and where the variables are another API's, as `t-eu`'s are for `t`'s profile `eu`.
    pub(super) fn own_prefix(&self) -> Option<String> {
        let api = self.api.as_deref().filter(|_| !self.profile().is_default())?;
        let prefix = config::variable_prefix(Some(&format!("{api}-{}", self.profile().name)));
        let is_taken = registry::names(&self.home).iter().any(|other| config::variable_prefix(Some(other)) == prefix);
        (!is_taken).then_some(prefix)
    }

    /// The starts of the variables that a call may take its credential from, in order.
    pub(super) fn prefixes(&self) -> impl Iterator<Item = String> {
        let is_shared = *self.shares_variables.get_or_init(|| self.profile().is_default() || self.is_like_default());
        self.own_prefix().into_iter().chain(is_shared.then(|| self.shared_prefix()))
    }

    /// Whether a named profile calls the default one's server, with no credential that beats the environment.
    fn is_like_default(&self) -> bool {
        let profile = self.profile();
        let is_stored = self.vault().is_some_and(|vault| vault.holds(Slot::User) || vault.holds(Slot::Bot));
        let has_own_credential = is_stored || profile.has_own("token-command");
        let has_own_provider = profile.has_own("auth.token-url") || profile.has_own("auth.issuer");
        let origin_of = |servers: &Servers| {
            let replacement = servers.from_environment.as_ref().or(servers.from_profile.as_ref());
            servers.base_with(replacement, &[]).ok().map(|base| base.origin())
        };
        let defaults = || {
            let api = self.api.as_deref()?;
            let default = Profile::select(&self.home, api, Some(DEFAULT_PROFILE)).ok()?;
            origin_of(&Servers::new(&self.home.world, Some(api), &self.info, &default, None).ok()?)
        };
        !(profile.is_asked_for && has_own_credential || has_own_provider) && origin_of(self.servers()) == defaults()
    }

    /// The variable to tell the user to set.
    pub fn variable_name(&self, ending: &str) -> String {
        spelled(&self.own_prefix().unwrap_or_else(|| self.shared_prefix()), ending)
    }

    /// The value as it is, since a password may end in a space.
    pub(super) fn exact_variable(&self, prefix: &str, ending: &str) -> Option<&str> {
        self.home.world.variable(&spelled(prefix, ending))
    }

    pub(super) fn variable_under(&self, prefix: &str, ending: &str) -> Option<&str> {
        self.exact_variable(prefix, ending).map(str::trim).filter(|value| !value.is_empty())
    }

    /// A part of the OAuth client. Whoever logs in under a profile means it to be used there.
    pub(super) fn variable(&self, ending: &str) -> Option<&str> {
        let mut prefixes = self.own_prefix().into_iter().chain([self.shared_prefix()]);
        prefixes.find_map(|prefix| self.variable_under(&prefix, ending))
    }

    pub(super) fn client_id(&self) -> Option<&str> {
        self.variable("client-id").or(self.profile().text("auth.client-id"))
    }

    pub fn token_variable_in_use(&self) -> Option<String> {
        self.prefixes().map(|prefix| spelled(&prefix, "token")).find(|name| self.home.world.variable(name).is_some())
    }
}
