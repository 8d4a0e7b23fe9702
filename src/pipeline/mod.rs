//! The one way that a `Call` is sent:
//!
//! paging → encode → policy → dry run or mock → confirm → ledger → breaker → retry → classify →
//! redirect → auth → transport
//!
//! A dry run or a mock leaves before anything that keeps state.

mod advice;
pub mod audit;
mod breaker;
mod classify;
mod diff;
mod exchange;
mod fetch;
mod fingerprint;
mod key;
mod ledger;
mod mock;
pub mod paging;
mod policy;
mod preview;
mod retry;
mod settings;
mod write;

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

pub use fetch::fetcher;
pub use ledger::{Ledger, Past, StoredReply};
pub use mock::notice as mock_notice;
pub use mock::sample_reply;
pub use policy::idle_pattern;
pub use preview::{Preview, as_curl, dry_run_report};
pub use settings::{Mode, Settings};

use crate::auth::Auth;
use crate::catalog::Api;
use crate::config::Home;
use crate::error::{Error, Result};
use crate::model::{Call, Identity, Notice, NoticeKind, Operation, Request, Risk};
use crate::request::{self, Binder, Opener};
use crate::transport::{Reply, Response};
use policy::Policies;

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
}

/// An operation's command name, or for an undescribed endpoint its method and path.
fn label(operation: &Operation) -> String {
    if operation.name.is_empty() { operation.key() } else { operation.name.clone() }
}
