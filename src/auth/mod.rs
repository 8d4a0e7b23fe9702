//! One API's credentials: where they may go, and putting them on a request.

mod advice;
mod aws;
mod credentials;
mod environment;
mod grant;
mod jwt;
mod keys;
pub mod listener;
pub mod login;
mod oauth;
mod origins;
mod password;
mod place;
mod provider;
mod renewal;
mod source;
mod vault;
mod via;

use std::sync::{Arc, Mutex, OnceLock};

use url::Url;

pub use credentials::Credentials;
pub use source::Source;
pub use vault::{Slot, Vault};
pub use via::{Form, Via};

use crate::config::{Home, Profile, Servers};
use crate::error::{Error, Kind, Result};
use crate::model::{self, Identity, Info, Operation, Place, Request, Scheme};
use crate::parallel;
use crate::secret::{Redactor, Secret};
use crate::transport::Connection;

/// What became of the credential for one request.
#[derive(Clone, Debug, Default)]
pub enum Attached {
    #[default]
    NotNeeded,
    Missing,
    /// It may not go to the request's origin.
    Withheld,
    Sent(Option<Secret>),
}

pub struct Auth {
    home: Home,
    /// `None` for a description that is not registered, which has nothing stored.
    api: Option<String>,
    info: Arc<Info>,
    /// Where its credentials may go, and the way to a login's provider.
    connection: Arc<Connection>,
    asked: Option<Identity>,
    /// The user's and the bot's, once loaded.
    loaded: Mutex<[Option<Credentials>; 2]>,
    /// Whether the API's own variables, which name no profile, count for this one.
    shares_variables: OnceLock<bool>,
    /// The origins that the user's and the bot's stored logins are for, once read.
    pinned: [OnceLock<Vec<String>>; 2],
    marks: [OnceLock<Result<String>>; 2],
    /// The scopes that the calls so far have needed of an app's token.
    app_scopes: Mutex<indexmap::IndexSet<String>>,
}

/// The names of the headers, parameters and cookies in which an API takes its keys.
pub fn key_names<'a>(info: &'a Info, profile: &'a Profile) -> impl Iterator<Item = &'a str> {
    let name = |scheme: &'a Scheme| if let Place::Key(_, name) = &scheme.place { Some(name.as_str()) } else { None };
    info.schemes.values().filter_map(name).chain(profile.text("auth.name"))
}

impl Auth {
    pub fn new(
        home: &Home,
        api: Option<&str>,
        info: Arc<Info>,
        connection: Arc<Connection>,
        asked: Option<Identity>,
    ) -> Self {
        let asked = asked.or(connection.profile.text("as").and_then(Identity::named));
        Self {
            home: home.clone(),
            api: api.map(str::to_owned),
            info,
            connection,
            asked,
            loaded: Mutex::default(),
            shares_variables: OnceLock::new(),
            pinned: Default::default(),
            marks: Default::default(),
            app_scopes: Mutex::default(),
        }
    }

    pub fn profile(&self) -> &Profile {
        &self.connection.profile
    }

    fn servers(&self) -> &Servers {
        &self.connection.servers
    }

    fn redactor(&self) -> &Redactor {
        &self.connection.redactor
    }

    pub fn unix_now(&self) -> i64 {
        self.home.world.clock.unix_now()
    }

    fn line(&self) -> oauth::Line<'_> {
        oauth::Line::new(&self.connection, &self.info.errors, &*self.home.world.clock)
    }

    pub fn api_name(&self) -> Option<&str> {
        self.api.as_deref()
    }

    pub fn asked_identity(&self) -> Option<Identity> {
        self.asked
    }

    pub fn vault(&self) -> Option<Vault> {
        Some(Vault::new(&self.home.paths, &self.home.login_name(self.api.as_deref()?), self.profile()))
    }

    /// Adds the credential that `operation` takes. With `masked`, nothing is read or run, and it shows as `***`.
    pub fn attach(
        &self,
        request: &mut Request,
        operation: &Operation,
        identity: Identity,
        masked: bool,
    ) -> Result<Attached> {
        let schemes = place::accepted(&self.info, self.profile(), operation)?;
        if schemes.is_empty() || request.header("authorization").is_some() {
            return Ok(Attached::NotNeeded);
        }
        let Some(source) = self.source(identity) else {
            let is_optional = operation.security.iter().flatten().any(|needed| needed.is_empty());
            let must_log_in =
                (self.info.login_required && !is_optional) || (identity == Identity::Bot && self.asked.is_some());
            if must_log_in && !masked && self.trusts(&request.url, true) {
                let message = format!("not logged in as the {}", identity.name());
                return Err(Error::new(Kind::Unauthenticated, message).suggest(self.how_to_log_in(identity, &[])));
            }
            return Ok(Attached::Missing);
        };
        if !self.may_go(&source, &request.url, masked) {
            return Ok(Attached::Withheld);
        }
        if matches!(source, Source::Client) {
            parallel::lock(&self.app_scopes).extend(self.scopes_for_app(operation));
        }
        let credentials =
            match if masked { Ok(self.outline(&source)) } else { self.credentials(identity, &source, None) } {
                // A description that has schemes and names none for this call may only have forgotten to.
                Err(error)
                    if error.kind == Kind::CredentialStore
                        && operation.security.is_none()
                        && self.info.declares_per_operation =>
                {
                    return Ok(Attached::NotNeeded);
                }
                loaded => loaded?,
            };
        self.check_same_user(&credentials)?;
        match &credentials.aws {
            Some(_) if !self.may_sign_for(&request.url) => return Ok(Attached::Withheld),
            Some(keys) => self.sign(request, keys)?,
            None => place::apply(request, &schemes, &credentials, &self.connection)?,
        }
        if request.headers.iter().any(|(_, value)| value.contains(char::is_control)) {
            return Err(Error::new(
                Kind::Unauthenticated,
                "the credential holds a line end or another control character",
            )
            .suggest(self.how_to_log_in(identity, &[])));
        }
        Ok(Attached::Sent(credentials.token))
    }
}

/// Removes from a URL that a server gave in its reply to `from` the API's key, which is added again where it may
/// go. For another origin, it removes every credential.
pub fn scrub(url: &mut Url, from: &Url, redactor: &Redactor) {
    let is_elsewhere = url.origin() != from.origin();
    model::retain_query(url, |pair| {
        let name = model::name_in_pair(pair);
        let is_named_so = redactor.is_key_name(&name) || is_elsewhere && redactor.is_sensitive(&name);
        let is_secret = is_named_so && redactor.redact(pair) != pair;
        !(is_secret || is_elsewhere && redactor.redact_unmistakable(pair) != pair)
    });
}
