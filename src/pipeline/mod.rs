//! The one way that a `Call` is sent:
//!
//! paging → encode → policy → dry run or mock → confirm → ledger → breaker → retry → classify →
//! redirect → auth → transport
//!
//! A dry run or a mock leaves before anything that keeps state.

pub mod audit;
mod breaker;
mod classify;
mod diff;
mod exchange;
mod fetch;
mod key;
mod ledger;
mod mock;
pub mod paging;
mod policy;
mod preview;
mod retry;

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

pub use fetch::fetcher;
pub use mock::notice as mock_notice;
pub use preview::{Preview, as_curl, dry_run_report};

use crate::auth::Auth;
use crate::catalog::Api;
use crate::config::{Home, Profile};
use crate::error::{Again, Error, Kind, Result};
use crate::model::{self, Call, Identity, Info, Key, Operation, Request, Risk};
use crate::request::{self, Binder, Opener, Servers};
use crate::text;
use crate::transport::{Notice, NoticeKind, Reply, Response, Transport};
pub use ledger::{Ledger, Past, StoredReply};
use policy::Policies;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    #[default]
    Live,
    Mock,
    DryRun,
    /// A dry run that may read, to show what would change.
    Diff,
}

impl Mode {
    pub fn is_dry(self) -> bool {
        matches!(self, Self::DryRun | Self::Diff)
    }
}

/// What the reserved flags say about how calls are made.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub mode: Mode,
    pub base_url: Option<String>,
    pub profile: Option<String>,
    pub identity: Option<Identity>,
    pub timeout: Option<Duration>,
    pub retries: Option<u32>,
    /// Whether a person at a terminal may be asked to confirm.
    pub may_ask: bool,
    /// Whether nothing else is drawing progress.
    pub shows_progress: bool,
}

impl Settings {
    /// The credentials, servers and connection of the API with this name and description.
    pub fn auth(&self, home: &Home, name: Option<&str>, info: Arc<Info>) -> Result<Auth> {
        let profile =
            name.map_or_else(|| Ok(Profile::empty()), |name| Profile::select(home, name, self.profile.as_deref()))?;
        let servers = Servers::new(&home.world, name, &info, &profile, self.base_url.as_deref())?;
        let transport = Transport::new(&profile, self.timeout);
        Ok(Auth::new(home, name, info, profile, servers, transport, self.identity))
    }
}

/// One API under one profile. Threads may share it.
pub struct Session {
    pub home: Home,
    pub api: Arc<Api>,
    pub auth: Auth,
    pub settings: Settings,
    policies: OnceLock<Result<Policies>>,
    /// After a rate limit, no thread sends before this.
    quiet_until: Mutex<Option<Instant>>,
}

/// A request that policy allows, with how risky it is judged to be.
struct Cleared {
    request: Request,
    risk: Risk,
    identity: Identity,
}

impl Session {
    pub fn new(home: &Home, api: Arc<Api>, settings: Settings) -> Result<Self> {
        let mut auth = settings.auth(home, api.registered_name(), Arc::clone(&api.info))?;
        if settings.mode == Mode::Mock && auth.servers.base(&[]).is_err() {
            auth.servers.from_flag = "http://mock.invalid".parse().ok();
        }
        Ok(Self { home: home.clone(), api, auth, settings, policies: OnceLock::new(), quiet_until: Mutex::new(None) })
    }

    pub fn binder<'a>(&'a self, open: Opener<'a>) -> Binder<'a> {
        Binder { api: &self.api, profile: &self.auth.profile, open }
    }

    fn policies(&self) -> Result<&Policies> {
        self.policies.get_or_init(|| Policies::load(&self.home, Some(self))).as_ref().map_err(Error::clone)
    }

    pub fn has_policy(&self) -> Result<bool> {
        Ok(self.policies()?.has_rules())
    }

    /// Refuses a shortcut that a `deny` pattern names. Its steps are judged as they come.
    pub fn check_shortcut(&self, name: &str) -> Result<()> {
        self.policies()?.check_name(self, name)
    }

    fn encode(&self, call: &Call) -> Result<Request> {
        let mut request = request::encode(call, &self.auth.servers.base(&call.operation.servers)?)?;
        let headers: Vec<_> = self
            .auth
            .profile
            .family("header.")
            .filter(|(name, _)| {
                request.header(&name.to_ascii_lowercase()).is_none()
                    || ["accept", "user-agent"].iter().any(|own| own.eq_ignore_ascii_case(name))
            })
            .collect();
        // Any of them may be a credential, so they go only where a stored one may.
        if !headers.is_empty() && self.auth.trusts(&request.url, false) {
            for (name, value) in headers
                .into_iter()
                .filter(|(name, _)| !call.headers.iter().any(|(given, _)| given.eq_ignore_ascii_case(name)))
            {
                if crate::secret::is_sensitive_name(name) {
                    crate::secret::remember(value);
                }
                request.set_header(name, value);
            }
        }
        Ok(request)
    }

    fn clear(&self, call: &Call) -> Result<Cleared> {
        let request = self.encode(call)?;
        let risk = self.policies()?.judge(self, &call.operation, &request)?;
        let allowed = self.auth.identity(&call.operation.identities)?;
        let identity = call.identity.unwrap_or(allowed);
        Ok(Cleared { request, risk, identity })
    }

    /// Checks everything that can be checked without sending, and gives the call's risk.
    pub fn check(&self, call: &Call) -> Result<Risk> {
        self.clear(call).map(|cleared| cleared.risk)
    }

    /// Gets agreement to something destructive: a terminal asks, and anything else is refused.
    pub fn confirm(&self, what: &str) -> Result<()> {
        let refusal = |message: String| {
            Error::new(Kind::ConfirmationRequired, message).again(Again::With("yes".to_owned(), None))
        };
        let world = &self.home.world;
        if !(self.settings.may_ask && world.is_interactive()) {
            return Err(refusal(format!("{what} is destructive and needs --yes; nothing was sent")));
        }
        world
            .stderr
            .write(format!("{} is destructive. Go ahead? [y/N] ", text::one_line(&crate::secret::redact(what))))?;
        let answer = std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
        if matches!(answer.trim(), "y" | "Y" | "yes") {
            Ok(())
        } else {
            Err(refusal("not confirmed; nothing was sent".to_owned()))
        }
    }

    pub fn send(&self, call: &Call) -> Result<Reply> {
        let cleared = self.clear(call)?;
        if self.settings.mode == Mode::Mock {
            return mock::reply(&self.api, &call.operation, cleared.request.url);
        }
        if cleared.risk == Risk::Read {
            return retry::send(self, call, &cleared, false).map_err(|failure| failure.error);
        }
        if cleared.risk == Risk::Destructive && !call.confirmed {
            self.confirm(&format!("{} {}", cleared.request.method, cleared.request.url))?;
        }
        let url = cleared.request.url.clone();
        match self.write(call, cleared) {
            Err(error) if call.if_not_exists && classify::says_exists(&error, &call.operation) => {
                let notice = Notice::new(
                    NoticeKind::Skipped,
                    format!("it exists already, so nothing was created ({})", error.message),
                );
                Ok(Reply::local(Response::local(error.status.unwrap_or(409), url, None, Vec::new()), notice))
            }
            outcome => outcome,
        }
    }

    /// The entry of a key, for calls to `url`'s origin.
    pub fn ledger(&self, key: &Key, url: &url::Url, identity: Identity) -> Result<Ledger> {
        Ledger::open(&self.home.paths, [&model::origin(url), &self.auth.profile.name, identity.name()], key)
    }

    fn write(&self, call: &Call, mut cleared: Cleared) -> Result<Reply> {
        if self.settings.mode != Mode::Live {
            return Err(Error::failed("a dry run cannot write"));
        }
        let plain = cleared.request.clone();
        let rule = call.operation.idempotency.as_ref();
        let mut ledger = call.key.as_ref().map(|key| self.ledger(key, &plain.url, cleared.identity)).transpose()?;
        let generation = ledger.as_ref().map_or(0, Ledger::generation);
        let placed = key::place(call, generation);
        if let Some(keyed) = placed.as_ref().and_then(|placed| placed.call.as_ref()) {
            cleared.request = self.encode(keyed)?;
        }
        let window = rule.filter(|_| placed.is_some()).map(|rule| rule.window);
        let shown_key =
            call.key.as_ref().map(|key| key.given.clone()).or(placed.as_ref().map(|placed| placed.value.clone()));
        let with_key = |mut error: Error| {
            error.idempotency_key.clone_from(&shown_key);
            error
        };

        let mut was_in_doubt = false;
        if let Some(ledger) = &mut ledger {
            match ledger.past(&plain, window).map_err(with_key)? {
                Past::Done(reply) => return Ok(*reply),
                Past::InDoubt => was_in_doubt = true,
                Past::Nothing => {}
            }
        }
        breaker::count(self, &cleared)?;
        let attempt = audit::begin(self, &call.operation, &cleared.request, shown_key.as_deref())?;
        let started = crate::time::unix_now();
        if let Some(ledger) = ledger.as_mut().filter(|_| !was_in_doubt) {
            ledger.begin(&plain, started).inspect_err(|error| attempt.end(Err(error)))?;
        }

        let outcome = match (retry::send(self, call, &cleared, window.is_some()), &mut ledger) {
            (Ok(mut reply), ledger) => {
                ledger.iter_mut().for_each(|ledger| ledger.complete(&mut reply));
                Ok(reply)
            }
            (Err(failure), ledger) if !failure.may_have_landed && !was_in_doubt => {
                ledger.iter_mut().for_each(Ledger::free);
                Err(with_key(failure.error))
            }
            (Err(failure), ledger) => {
                let made = placed.as_ref().filter(|placed| placed.call.is_some() && ledger.is_none());
                // A rerun with the key that was made must know when its window opened.
                if let Some(Err(cause)) = made.map(|made| {
                    self.ledger(&Key { given: made.value.clone(), part: None }, &plain.url, cleared.identity)?
                        .begin(&plain, started)
                }) {
                    tracing::info!("the key is not in the ledger: {cause}");
                }
                let resend_key = shown_key.clone().filter(|_| window.is_some() && (made.is_some() || ledger.is_some()));
                Err(with_key(unknown_outcome(failure.error, resend_key)))
            }
        };
        attempt.end(outcome.as_ref().map(|reply| reply.response.status));
        outcome
    }

    /// After a finished write was undone: its key may be used again, and the API must see it as new.
    pub fn forget(&self, call: &Call, was_undone: bool) -> Result<()> {
        let Some(key) = call.key.as_ref().filter(|_| self.settings.mode == Mode::Live) else { return Ok(()) };
        let Cleared { request, identity, .. } = self.clear(call)?;
        let ledger = self.ledger(key, &request.url, identity)?;
        if was_undone { ledger.undo() } else { ledger.discard() }
    }
}

fn unknown_outcome(cause: Error, resend_key: Option<String>) -> Error {
    let error = cause.within("the write may or may not have happened").into_kind(Kind::OutcomeUnknown);
    match resend_key {
        Some(key) => error.again(Again::With("idempotency-key".to_owned(), Some(key))),
        None => error.suggest("Read the resource to see whether it happened before you send it again."),
    }
}

/// An operation's command name, or for an undescribed endpoint its method and path.
fn label(operation: &Operation) -> String {
    if operation.name.is_empty() { operation.key() } else { operation.name.clone() }
}
