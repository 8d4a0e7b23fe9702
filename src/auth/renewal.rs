//! Loading a credential, and keeping it fresh.

use url::Url;

use super::source::run_token_command;
use super::{Auth, Credentials, Slot, Source, jwt, oauth};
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
        if let Some(credentials) = held.as_ref().filter(|held| self.still_serves(held, rejected)) {
            return Ok(credentials.clone());
        }
        let fresh = match source {
            Source::Environment(given) => (**given).clone(),
            Source::Command(command) => self.command_token(command, rejected)?,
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
            |credentials: &Credentials| credentials.is_stale(rejected, self.unix_now()) && self.can_renew(credentials);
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
        match self.renewed(&current) {
            Ok(renewed) => vault.rewrite(slot, &renewed.masked(), &renewed).map(|()| renewed),
            Err(_) if rejected.is_none() && !current.has_expired(self.unix_now()) => Ok(current),
            Err(error) if error.kind == Kind::Unauthenticated => {
                Err(error.within("the login could not be renewed").suggest(self.how_to_log_in(identity, &[])))
            }
            Err(error) => Err(error.within("the token could not be renewed, and the login is kept")),
        }
    }

    fn still_serves(&self, held: &Credentials, rejected: Option<&Secret>) -> bool {
        let is_of_app = held.client.is_none() && !held.fingerprint.is_empty();
        let has_scopes = || parallel::lock(&self.app_scopes).iter().all(|scope| held.asked.contains(scope));
        !held.is_stale(rejected, self.unix_now()) && (!is_of_app || has_scopes())
    }

    /// A token that is made on demand, and kept between calls where that is possible. `make` gets the last one.
    fn kept(
        &self,
        slot: Slot,
        fingerprint: String,
        rejected: Option<&Secret>,
        make: impl FnOnce(Credentials) -> Result<Credentials>,
    ) -> Result<Credentials> {
        let vault = self.vault();
        let load = || vault.as_ref()?.load::<Credentials>(slot).ok()?.filter(|kept| kept.fingerprint == fingerprint);
        if let Some(kept) = load().filter(|kept| self.still_serves(kept, rejected)) {
            return Ok(kept);
        }
        let lock = vault.as_ref().map(|vault| vault.lock());
        let last = match load() {
            Some(kept) if self.still_serves(&kept, rejected) => return Ok(kept),
            last => last.unwrap_or_default(),
        };
        let fresh = Credentials { client: None, fingerprint: fingerprint.clone(), ..make(last)? };
        let save = |(vault, lock): (&super::Vault, Result<_>)| {
            lock.and_then(|_lock| vault.save(slot, &fresh.masked(), &fresh, Vec::new()))
        };
        if let Some(Err(cause)) = vault.as_ref().zip(lock).map(save) {
            tracing::info!("the token is not kept: {cause}");
        }
        Ok(fresh)
    }

    fn command_token(&self, command: &str, rejected: Option<&Secret>) -> Result<Credentials> {
        /// For a token that does not say. The command may by then be for another account.
        const LIFETIME: u64 = 300;
        self.kept(Slot::CommandToken, crate::files::digest([command, &self.home.world.mark()]), rejected, |_| {
            let (token, now) = (run_token_command(command, self.redactor())?, self.unix_now());
            let mut fresh = Credentials::default();
            fresh.set_token(
                token.expose().to_owned(),
                jwt::lifetime(token.expose(), false, now).or(Some(LIFETIME)),
                now,
            );
            Ok(fresh)
        })
    }

    /// A token for the app in the environment, with the scopes that its calls have needed.
    fn app_token(&self, rejected: Option<&Secret>) -> Result<Credentials> {
        self.kept(Slot::AppToken, self.app_fingerprint(), rejected, |last| {
            let needed = parallel::lock(&self.app_scopes).clone();
            let asked = Vec::from_iter(last.asked.into_iter().chain(needed).collect::<indexmap::IndexSet<_>>());
            let with = |scopes: &[String]| oauth::renew(&self.line(), &self.app_credentials(scopes)?);
            let fresh = match with(&asked) {
                // A provider may know nothing of the description's scopes.
                Err(error) if error.vendor_codes == ["invalid_scope"] && !asked.is_empty() => with(&[]),
                outcome => outcome,
            };
            Ok(Credentials { asked, ..fresh? })
        })
    }

    fn app_fingerprint(&self) -> String {
        let settings = ["auth.token-url", "auth.issuer", "auth.scopes"].map(|key| self.profile().text(key));
        let parts = [self.client_id(), self.variable("client-secret"), self.own_base(true).map(Url::as_str)];
        let extra = self.profile().family("auth.param.").flat_map(|(name, value)| [Some(name), Some(value)]);
        crate::files::digest(parts.into_iter().chain(settings).chain(extra).map(Option::unwrap_or_default))
    }
}
