//! Credentials: where they come from, where they may go, and keeping them fresh.

mod credentials;
pub mod listener;
pub mod login;
mod oauth;
mod place;
mod provider;
mod vault;

use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use url::Url;

pub use credentials::Credentials;
pub use vault::{Slot, Vault};

use crate::config::{self, Home, Profile};
use crate::error::{Error, Kind, Result};
use crate::model::{self, Identity, Info, Operation, Place, Request};
use crate::request::Servers;
use crate::secret::{self, Secret};
use crate::text;
use crate::transport::Transport;

/// Where a credential is, found without reading a store or running anything.
#[derive(Clone)]
pub enum Source {
    Environment(Box<Credentials>),
    Command(String),
    Stored(Slot),
    /// An app's id and secret in the environment, which a token is fetched with.
    Client,
}

/// What became of the credential for one request.
#[derive(Clone, Debug, Default)]
pub enum Attached {
    #[default]
    NotNeeded,
    Missing,
    Withheld,
    Sent(Option<Secret>),
}

pub struct Auth {
    home: Home,
    /// `None` for a description that is not registered, which has nothing stored.
    api: Option<String>,
    pub info: Arc<Info>,
    pub profile: Profile,
    pub servers: Servers,
    pub transport: Transport,
    asked: Option<Identity>,
    /// The user's and the bot's, once loaded.
    loaded: Mutex<[Option<Credentials>; 2]>,
}

impl Auth {
    pub fn new(
        home: &Home,
        api: Option<&str>,
        info: Arc<Info>,
        profile: Profile,
        servers: Servers,
        transport: Transport,
        asked: Option<Identity>,
    ) -> Self {
        let declared = info
            .schemes
            .values()
            .filter_map(|scheme| if let Place::Key(_, name) = &scheme.place { Some(name.as_str()) } else { None });
        declared.chain(profile.text("auth.name")).for_each(secret::remember_key_name);
        let asked = asked.or(profile.text("as").and_then(Identity::named));
        Self {
            home: home.clone(),
            api: api.map(str::to_owned),
            info,
            profile,
            servers,
            transport,
            asked,
            loaded: Mutex::default(),
        }
    }

    pub fn asked_identity(&self) -> Option<Identity> {
        self.asked
    }

    pub fn vault(&self) -> Option<Vault> {
        Some(Vault::new(&self.home.paths, self.api.as_deref()?, &self.profile))
    }

    pub fn variable_name(&self, ending: &str) -> String {
        config::variable_prefix(self.api.as_deref()) + &ending.to_ascii_uppercase().replace('-', "_")
    }

    fn variable(&self, ending: &str) -> Option<&str> {
        self.home.world.variable(&self.variable_name(ending)).map(str::trim).filter(|value| !value.is_empty())
    }

    fn client_id(&self) -> Option<&str> {
        self.variable("client-id").or(self.profile.text("auth.client-id"))
    }

    pub fn source(&self, identity: Identity) -> Option<Source> {
        let stored = |slot: Slot| self.vault().filter(|vault| vault.holds(slot)).map(|_| Source::Stored(slot));
        if identity == Identity::Bot {
            let has_client =
                self.client_id().is_some() && self.variable("client-secret").is_some() && self.offers_app_tokens();
            return has_client.then_some(Source::Client).or_else(|| stored(Slot::Bot));
        }
        let secret = |ending: &str| self.variable(ending).map(|value| Secret::from(value.to_owned()));
        let of_scheme = |name: &String| Some((name.clone(), secret(&format!("token-{}", text::kebab(name)))?));
        // A password may end in a space, so it is not trimmed.
        let password =
            self.home.world.variable(&self.variable_name("password")).map(|password| Secret::from(password.to_owned()));
        let given = Credentials {
            token: secret("token"),
            basic: self
                .variable("username")
                .map(|user| format!("{user}:{}", password.as_ref().map_or("", Secret::expose)).into()),
            keys: self.info.schemes.keys().filter_map(of_scheme).collect(),
            ..Credentials::default()
        };
        if given.is_usable() {
            return Some(Source::Environment(Box::new(given)));
        }
        self.profile
            .text("token-command")
            .map(|command| Source::Command(command.to_owned()))
            .or_else(|| stored(Slot::User))
    }

    /// Who calls: the one asked for, the only one that the operation allows, or else whoever is logged in.
    pub fn identity(&self, allowed: &[Identity]) -> Result<Identity> {
        match (self.asked, allowed) {
            (Some(asked), [only]) if asked != *only => {
                let again = crate::error::Again::With("as".to_owned(), Some(only.name().to_owned()));
                Err(Error::new(Kind::PermissionDenied, format!("only the {} can make this call", only.name()))
                    .again(again))
            }
            (Some(identity), _) | (None, &[identity]) if identity == Identity::User || self.asked.is_some() => {
                Ok(identity)
            }
            // A token from the environment is used for any call, since only its server knows whose it is.
            (None, [Identity::Bot])
                if self.source(Identity::Bot).is_none()
                    && matches!(self.source(Identity::User), Some(Source::Environment(_) | Source::Command(_))) =>
            {
                Ok(Identity::User)
            }
            (None, [Identity::Bot]) => Ok(Identity::Bot),
            _ if self.source(Identity::User).is_none() && self.source(Identity::Bot).is_some() => Ok(Identity::Bot),
            _ => Ok(Identity::User),
        }
    }

    /// The base URL that a credential from this source belongs to, where the user has set one.
    fn own_base(&self, is_from_environment: bool) -> Option<&Url> {
        let servers = &self.servers;
        let flag = servers.from_flag.as_ref().filter(|_| self.api.is_none());
        flag.or(servers.from_environment.as_ref().filter(|_| is_from_environment)).or(servers.from_profile.as_ref())
    }

    /// Whether a credential may go to `url`.
    pub fn trusts(&self, url: &Url, is_from_environment: bool) -> bool {
        if let Some(base) = self.own_base(is_from_environment) {
            return base.origin() == url.origin();
        }
        // An unregistered document cannot choose where a token goes.
        let known = if self.api.is_some() {
            self.servers.declared_urls()
        } else {
            self.servers.source_url.iter().flat_map(|source| source.parse()).collect()
        };
        (url.scheme() == "https" || model::is_loopback(url))
            && known.iter().any(|server| server.origin() == url.origin())
    }

    /// The command that logs in, with `extra` words.
    pub fn login_command(&self, identity: Identity, extra: &[&str]) -> String {
        let Some(api) = &self.api else { return format!("Set {} in the environment.", self.variable_name("token")) };
        let mut words = vec!["ocli", "auth", "login"];
        if self.home.config.default_api.as_deref().unwrap_or(crate::bundle::BUILT_IN_API) != api
            || self.home.world.variable("OCLI_API").is_some()
        {
            words.extend(["--api", api]);
        }
        if self.profile.name != config::DEFAULT_PROFILE {
            words.extend(["--profile", &self.profile.name]);
        }
        if identity == Identity::Bot {
            words.extend(["--as", "bot"]);
        } else if !self.offers_oauth() {
            return format!(
                "Set {}, or pipe a token to: {} --with-token",
                self.variable_name("token"),
                text::command_line(words)
            );
        }
        text::command_line(words.into_iter().chain(extra.iter().copied()))
    }

    /// Why a request went without its credential.
    pub fn withheld_because(&self, url: &Url) -> (String, String) {
        let origin = model::origin(url);
        let fix = match &self.api {
            Some(api) => format!("If that server is yours: ocli config set {api}.base-url {origin}"),
            None => format!("If that server is yours, add --base-url {origin}."),
        };
        (format!("no credential was sent, because {origin} is not an origin that this API's credential may go to"), fix)
    }

    /// Adds the credential that `operation` takes. With `masked`, nothing is read or run, and it shows as `***`.
    pub fn attach(
        &self,
        request: &mut Request,
        operation: &Operation,
        identity: Identity,
        masked: bool,
    ) -> Result<Attached> {
        let schemes = place::accepted(&self.info, &self.profile, operation)?;
        if schemes.is_empty() || request.header("authorization").is_some() {
            return Ok(Attached::NotNeeded);
        }
        let Some(source) = self.source(identity) else {
            let is_optional = operation.security.iter().flatten().any(|needed| needed.is_empty());
            let must_log_in =
                (self.info.login_required && !is_optional) || (identity == Identity::Bot && self.asked.is_some());
            if must_log_in && !masked && self.trusts(&request.url, true) {
                let message = format!("not logged in as the {}", identity.name());
                return Err(Error::new(Kind::Unauthenticated, message).suggest(self.login_command(identity, &[])));
            }
            return Ok(Attached::Missing);
        };
        if !self.trusts(&request.url, matches!(source, Source::Environment(_) | Source::Client)) {
            return Ok(Attached::Withheld);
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
        match place::apply(request, &schemes, &credentials, &self.profile) {
            Err(missing) if !masked => Err(Error::new(
                Kind::Unauthenticated,
                format!("this call needs several credentials at once, and has none for {missing}"),
            )
            .suggest(format!(
                "Set {}, or choose one scheme with the auth.scheme setting.",
                self.variable_name(&format!("token-{}", text::kebab(&missing)))
            ))),
            _ if request.headers.iter().any(|(_, value)| value.contains(char::is_control)) => {
                Err(Error::new(Kind::Unauthenticated, "the credential holds a line end or another control character")
                    .suggest(self.login_command(identity, &[])))
            }
            _ => Ok(Attached::Sent(credentials.token)),
        }
    }

    /// Which kinds of credential a source has, with none of their values.
    pub fn outline(&self, source: &Source) -> Credentials {
        let stored = |slot| self.vault()?.outline(slot).ok()?.map(|(_, outline)| outline);
        match source {
            Source::Environment(given) => Some(given.masked()),
            Source::Stored(slot) => stored(*slot),
            Source::Command(_) | Source::Client => None,
        }
        .unwrap_or_else(|| Credentials { token: Some(Secret::masked()), ..Credentials::default() })
    }

    /// After a server refused `rejected`: gets another token if that can be done, and tells whether it did.
    pub fn renew(&self, identity: Identity, rejected: &Secret) -> Result<bool> {
        let Some(source) = self.source(identity) else { return Ok(false) };
        Ok(self.credentials(identity, &source, Some(rejected))?.token.as_ref() != Some(rejected))
    }

    pub fn credentials(&self, identity: Identity, source: &Source, rejected: Option<&Secret>) -> Result<Credentials> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let held = &mut loaded[identity as usize];
        if let Some(credentials) = held.as_ref().filter(|credentials| !credentials.is_stale(rejected)) {
            return Ok(credentials.clone());
        }
        let fresh = match source {
            Source::Environment(given) => (**given).clone(),
            Source::Command(command) => {
                Credentials { token: Some(run_token_command(command)?), ..Credentials::default() }
            }
            Source::Stored(slot) => self.stored(identity, *slot, rejected)?,
            Source::Client => self.app_token(rejected)?,
        };
        Ok(held.insert(fresh).clone())
    }

    fn stored(&self, identity: Identity, slot: Slot, rejected: Option<&Secret>) -> Result<Credentials> {
        let logged_out =
            || Error::new(Kind::Unauthenticated, "not logged in").suggest(self.login_command(identity, &[]));
        let vault = self.vault().ok_or_else(logged_out)?;
        let load = || vault.load::<Credentials>(slot)?.ok_or_else(logged_out);
        let needs_renewal = |credentials: &Credentials| credentials.is_stale(rejected) && credentials.can_renew();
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
        match oauth::renew(&self.transport, &self.info.errors, &current) {
            Ok(renewed) => vault.rewrite(slot, &renewed.masked(), &renewed).map(|()| renewed),
            Err(_) if rejected.is_none() && !current.has_expired() => Ok(current),
            Err(error) if error.kind == Kind::Unauthenticated => {
                Err(error.within("the login could not be renewed").suggest(self.login_command(identity, &[])))
            }
            Err(error) => Err(error.within("the token could not be renewed, and the login is kept")),
        }
    }

    /// A token for the app in the environment. It is kept between calls where that is possible.
    fn app_token(&self, rejected: Option<&Secret>) -> Result<Credentials> {
        let vault = self.vault();
        let wanted = self.app_fingerprint();
        let is_current = |kept: &Credentials| kept.fingerprint == wanted && !kept.is_stale(rejected);
        if let Some(kept) =
            vault.as_ref().and_then(|vault| vault.load::<Credentials>(Slot::AppToken).ok()?).filter(is_current)
        {
            return Ok(kept);
        }
        let mut fresh = oauth::renew(&self.transport, &self.info.errors, &self.app_credentials(true, &[])?)?;
        (fresh.client, fresh.fingerprint) = (None, wanted);
        if let Some(Err(cause)) =
            vault.map(|vault| vault.lock().and_then(|_lock| vault.save(Slot::AppToken, &fresh.masked(), &fresh)))
        {
            tracing::info!("the app's token is not kept: {cause}");
        }
        Ok(fresh)
    }

    fn app_fingerprint(&self) -> String {
        let settings = ["auth.token-url", "auth.issuer", "auth.scopes"].map(|key| self.profile.text(key));
        let parts = [self.client_id(), self.variable("client-secret"), self.own_base(true).map(Url::as_str)];
        crate::files::digest(parts.into_iter().chain(settings).map(Option::unwrap_or_default))
    }
}

/// Removes from a URL that a server gave any query value that holds a credential.
pub fn scrub(url: &mut Url) {
    let Some(query) = url.query().filter(|query| secret::redact(query) != *query) else { return };
    let kept = query.split('&').filter(|pair| secret::redact(pair) == *pair).collect::<Vec<_>>().join("&");
    url.set_query(Some(kept.as_str()).filter(|kept| !kept.is_empty()));
}

fn run_token_command(command: &str) -> Result<Secret> {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let failed = |cause: String| {
        Error::new(Kind::Unauthenticated, format!("the token-command {cause}"))
            .suggest("Run it yourself to see why; ocli config list shows it.")
    };
    let output = Command::new(shell)
        .args([flag, command])
        .stdin(Stdio::null())
        .output()
        .map_err(|cause| failed(format!("did not start: {cause}")))?;
    let token = Secret::from(String::from_utf8_lossy(&output.stdout).trim().to_owned());
    if !output.status.success() {
        return Err(failed(format!(
            "failed ({}): {}",
            output.status,
            text::shorten(&text::one_line(&String::from_utf8_lossy(&output.stderr)), 200)
        )));
    }
    if token.expose().is_empty() { Err(failed("printed nothing".to_owned())) } else { Ok(token) }
}
