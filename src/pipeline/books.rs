//! Where one API's writes are recorded, and whose a key is.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use url::Url;

use super::ledger::{Claim, State};
use super::{Cleared, Journal, Ledger, Mode, Session, fingerprint};
use crate::auth::Auth;
use crate::config::{DEFAULT_PROFILE, Home};
use crate::error::Result;
use crate::files;
use crate::model::{self, Call, Identity, Key, Request};
use crate::secret::Redactor;
use crate::transport::Reply;

#[derive(Clone, Copy)]
pub struct Books<'a> {
    pub home: &'a Home,
    pub api: Option<&'a str>,
    pub profile: &'a str,
    pub redactor: &'a Redactor,
    /// `None` where there are no logins.
    pub auth: Option<&'a Auth>,
}

impl Books<'_> {
    /// A key's one entry for an origin, and whether it is named for the caller. The first release kept one for
    /// each profile and identity, and new ones take the name of the default profile's user.
    fn locate(&self, key: &Key, url: &Url, identity: Identity) -> (PathBuf, bool) {
        let (origin, own, usual) = (model::origin(url), (self.profile, identity), (DEFAULT_PROFILE, Identity::User));
        let path = |(profile, identity): (&str, Identity)| {
            let name = [&origin, profile, identity.name(), &key.given];
            Journal::path(&self.home.paths, name.into_iter().chain(key.part.as_deref()))
        };
        let profiles = self.home.config.profiles(self.api.unwrap_or_default());
        let others = profiles.flat_map(|profile| [(profile, Identity::User), (profile, Identity::Bot)]);
        let found = std::iter::once(own).chain(others).find(|scope| Journal::has_lines(&path(*scope))).unwrap_or(usual);
        (path(found), found == own)
    }

    /// The credentials among the request's own headers are part of the login.
    pub fn ledger(&self, key: &Key, request: &Request, identity: Identity) -> Result<Ledger> {
        let auth = self.auth.filter(|_| request.header("authorization").is_none());
        let login = auth.map(|auth| auth.login_mark(identity)).transpose()?.unwrap_or_default();
        let given = request.headers.iter().filter(|(name, _)| fingerprint::is_credential(name, self.redactor));
        let given: BTreeSet<&String> = given.map(|(_, value)| value).collect();
        let login = files::digest([&key.given, &login].into_iter().chain(given));
        let (path, owns_unnamed) = self.locate(key, &request.url, identity);
        Ledger::open(Claim { path, login, owns_unnamed }, Arc::clone(&self.home.world.clock), self.redactor.clone())
    }
}

impl Session {
    pub(super) fn books(&self) -> Books<'_> {
        let (api, profile) = (self.api.registered_name(), &self.connection.profile.name);
        Books { home: &self.home, api, profile, redactor: self.redactor(), auth: Some(&self.auth) }
    }

    /// The ledger's entry for a key, for requests to this one's origin.
    pub fn ledger(&self, key: &Key, request: &Request, identity: Identity) -> Result<Ledger> {
        self.books().ledger(key, request, identity)
    }

    /// Whether a write was made with a key, or may have been. Nothing is created to learn it.
    pub fn is_used(&self, key: &Key, request: &Request, identity: Identity) -> Result<bool> {
        let (path, _) = self.books().locate(key, &request.url, identity);
        Ok(Journal::has_lines(&path) && self.ledger(key, request, identity)?.started_at().is_some())
    }

    /// The same for a call's own key.
    pub fn was_sent(&self, call: &Call) -> Result<bool> {
        let Cleared { request, identity, .. } = self.clear(call)?;
        call.key.as_ref().map_or(Ok(false), |key| self.is_used(key, &request, identity))
    }

    /// Enters a write that was made with no key under a new one, and gives that key.
    pub(super) fn enter(&self, call: &Call, reply: &mut Reply) -> Result<Key> {
        let key = Key { given: uuid::Uuid::new_v4().to_string(), part: None };
        let Cleared { request, identity, .. } = self.clear(call)?;
        let mut entry = self.ledger(&key, &request, identity)?;
        entry.begin(&request, self.clock().unix_now())?;
        entry.complete(&request, reply);
        Ok(key)
    }

    /// What tells a call's request from any other.
    pub fn fingerprint(&self, call: &Call) -> Result<String> {
        fingerprint::of(&self.encode(call)?, self.redactor())
    }

    fn entry_of(&self, call: &Call) -> Result<Option<Ledger>> {
        let Some(key) = call.key.as_ref().filter(|_| self.settings.mode == Mode::Live) else { return Ok(None) };
        let Cleared { request, identity, .. } = self.clear(call)?;
        self.ledger(key, &request, identity).map(Some)
    }

    /// Records how far the undo of a write has come. Once it is undone, the API must see it as new.
    pub fn amend(&self, call: &Call, state: State) -> Result<()> {
        self.entry_of(call)?.map_or(Ok(()), |entry| entry.amend(state))
    }

    /// Lets a finished write's key be used again.
    pub fn forget(&self, call: &Call) -> Result<()> {
        self.entry_of(call)?.map_or(Ok(()), Ledger::discard)
    }
}
