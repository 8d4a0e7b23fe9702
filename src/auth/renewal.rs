//! Loading a credential, and keeping it fresh.

use url::Url;

use super::source::run_token_command;
use super::{Auth, Credentials, Slot, Source, oauth};
use crate::error::{Error, Kind, Result};
use crate::model::Identity;
use crate::parallel;
use crate::secret::Secret;

impl Auth {
    /// After a server refused `rejected`: gets another token if that can be done, and tells whether it did.
    pub fn renew(&self, identity: Identity, rejected: &Secret) -> Result<bool> {
        let Some(source) = self.source(identity) else { return Ok(false) };
        Ok(self.credentials(identity, &source, Some(rejected))?.token.as_ref() != Some(rejected))
    }

    pub fn credentials(&self, identity: Identity, source: &Source, rejected: Option<&Secret>) -> Result<Credentials> {
        let mut loaded = parallel::lock(&self.loaded);
        let held = &mut loaded[identity as usize];
        if let Some(credentials) = held.as_ref().filter(|credentials| !credentials.is_stale(rejected, self.unix_now()))
        {
            return Ok(credentials.clone());
        }
        let fresh = match source {
            Source::Environment(given) => (**given).clone(),
            Source::Command(command) => {
                Credentials { token: Some(run_token_command(command, self.redactor())?), ..Credentials::default() }
            }
            Source::Stored(slot) => self.stored(identity, *slot, rejected)?,
            Source::Client => self.app_token(rejected)?,
        };
        fresh.tell(self.redactor());
        Ok(held.insert(fresh).clone())
    }

    fn stored(&self, identity: Identity, slot: Slot, rejected: Option<&Secret>) -> Result<Credentials> {
        let logged_out =
            || Error::new(Kind::Unauthenticated, "not logged in").suggest(self.how_to_log_in(identity, &[]));
        let vault = self.vault().ok_or_else(logged_out)?;
        let load = || vault.load::<Credentials>(slot)?.ok_or_else(logged_out);
        let needs_renewal =
            |credentials: &Credentials| credentials.is_stale(rejected, self.unix_now()) && credentials.can_renew();
        let seen = load()?;
        if !needs_renewal(&seen) {
            return Ok(seen);
        }
        // A refresh token may work only once: one process uses it, and the rest read what that one stored.
        let _lock = vault.lock()?;
        let current = load()?;
        if current.token != seen.token || current.expires_at != seen.expires_at || !needs_renewal(&current) {
            return Ok(current);
        }
        // The token is spent only once its successor is seen to have room.
        vault.rewrite(slot, &current.masked(), &current)?;
        match oauth::renew(&self.line(), &current) {
            Ok(renewed) => vault.rewrite(slot, &renewed.masked(), &renewed).map(|()| renewed),
            Err(_) if rejected.is_none() && !current.has_expired(self.unix_now()) => Ok(current),
            Err(error) if error.kind == Kind::Unauthenticated => {
                Err(error.within("the login could not be renewed").suggest(self.how_to_log_in(identity, &[])))
            }
            Err(error) => Err(error.within("the token could not be renewed, and the login is kept")),
        }
    }

    /// A token for the app in the environment. It is kept between calls where that is possible.
    fn app_token(&self, rejected: Option<&Secret>) -> Result<Credentials> {
        let vault = self.vault();
        let wanted = self.app_fingerprint();
        let is_current = |kept: &Credentials| kept.fingerprint == wanted && !kept.is_stale(rejected, self.unix_now());
        if let Some(kept) =
            vault.as_ref().and_then(|vault| vault.load::<Credentials>(Slot::AppToken).ok()?).filter(is_current)
        {
            return Ok(kept);
        }
        let mut fresh = oauth::renew(&self.line(), &self.app_credentials(&[])?)?;
        (fresh.client, fresh.fingerprint) = (None, wanted);
        if let Some(Err(cause)) = vault
            .map(|vault| vault.lock().and_then(|_lock| vault.save(Slot::AppToken, &fresh.masked(), &fresh, Vec::new())))
        {
            tracing::info!("the app's token is not kept: {cause}");
        }
        Ok(fresh)
    }

    fn app_fingerprint(&self) -> String {
        let settings = ["auth.token-url", "auth.issuer", "auth.scopes"].map(|key| self.profile().text(key));
        let parts = [self.client_id(), self.variable("client-secret"), self.own_base(true).map(Url::as_str)];
        crate::files::digest(parts.into_iter().chain(settings).map(Option::unwrap_or_default))
    }
}
