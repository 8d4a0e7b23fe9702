//! The one way that a `Call` is sent:
//!
//! repeat → encode → policy → preview, or confirm → write (ledger, breaker, audit) → retry → renew → classify →
//! redirect → auth → transport
//!
//! `send.rs` nests the stages. Each takes only what it needs and the next one as a closure, so each can be
//! tested alone. A dry run leaves after policy, and a mock passes by everything that keeps state.

mod advice;
pub mod audit;
mod books;
mod breaker;
mod classify;
mod diff;
mod envelope;
mod fetch;
mod fingerprint;
mod journal;
mod key;
mod ledger;
mod mock;
mod paging;
mod policy;
mod preview;
mod redirect;
pub mod repeat;
mod retry;
mod send;
mod settings;
mod sign_in;
mod unfinished;
pub mod waiting;
mod watcher;
mod write;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use breaker::Demand;
pub use classify::creates;
pub use fetch::fetcher;
pub use journal::Journal;
pub use ledger::{Ledger, Past, State, StoredReply, refusal};
pub use mock::sample_reply;
pub use policy::Patterns;
pub use preview::{Preview, dry_run_report};
pub use settings::{Mode, Settings};
pub use watcher::{Consent, Unwatched, Watcher, require_consent};

use crate::auth::Auth;
use crate::catalog::Api;
use crate::clock::Clock;
use crate::config::{Home, Servers};
use crate::error::{Error, Result};
use crate::model::{Call, Identity, Request, RequestRule, Risk};
use crate::request::{self, Binder, Opener};
use crate::secret::Redactor;
use crate::transport::Connection;
use policy::{Caller, Policies};

/// One API under one profile. Threads may share it.
pub struct Session {
    pub home: Home,
    pub api: Arc<Api>,
    pub connection: Arc<Connection>,
    pub auth: Auth,
    pub settings: Settings,
    policies: OnceLock<Result<Policies>>,
    quiet: retry::Quiet,
}

/// A request that policy allows, with how risky it is judged to be.
struct Cleared {
    request: Request,
    risk: Risk,
    identity: Identity,
}

impl Session {
    pub fn new(home: &Home, api: Arc<Api>, settings: Settings) -> Result<Self> {
        let mut connection = settings.connect(home, api.registered_name(), &api.info)?;
        if settings.mode == Mode::Mock {
            mock::Mock::take_over(&mut connection, Arc::clone(&api));
        }
        let connection = Arc::new(connection);
        let auth =
            Auth::new(home, api.registered_name(), Arc::clone(&api.info), Arc::clone(&connection), settings.identity);
        Ok(Self {
            home: home.clone(),
            api,
            connection,
            auth,
            settings,
            policies: OnceLock::new(),
            quiet: Default::default(),
        })
    }

    pub fn servers(&self) -> &Servers {
        &self.connection.servers
    }

    pub fn redactor(&self) -> &Redactor {
        &self.connection.redactor
    }

    pub fn clock(&self) -> &dyn Clock {
        &*self.home.world.clock
    }

    pub fn binder<'a>(&'a self, open: Opener<'a>) -> Binder<'a> {
        Binder { api: &self.api, profile: &self.connection.profile, redactor: self.redactor(), open }
    }

    fn as_caller(&self) -> Caller<'_> {
        Caller { api: &self.api, servers: self.servers(), profile: &self.connection.profile.name }
    }

    fn policies(&self) -> Result<&Policies> {
        self.policies.get_or_init(|| Policies::load(&self.home, Some(self.as_caller()))).as_ref().map_err(Error::clone)
    }

    pub fn has_policy(&self) -> Result<bool> {
        Ok(self.policies()?.has_rules())
    }

    /// Refuses a policy for this API that has a pattern which can match nothing. `shortcuts` names an API's.
    pub fn check_policy(&self, shortcuts: &dyn Fn(&Api) -> Vec<String>) -> Result<()> {
        self.policies()?.check_patterns(self.as_caller(), shortcuts)
    }

    /// Adds a request to what the breaker will have to allow.
    pub fn add_demand(&self, demand: &mut Demand, request: &Request, risk: Risk) -> Result<()> {
        demand.add(policy::host_of(&request.url), self.policies()?.limits(request), risk);
        Ok(())
    }

    /// The same for a call.
    pub fn add_call(&self, demand: &mut Demand, call: &Call) -> Result<()> {
        let Cleared { request, risk, .. } = self.clear(call)?;
        self.add_demand(demand, &request, risk)
    }

    /// Refuses a shortcut that a `deny` pattern names. Its steps are judged as they come.
    pub fn check_shortcut(&self, name: &str) -> Result<()> {
        self.policies()?.check_name(self.as_caller(), name)
    }

    fn encode(&self, call: &Call) -> Result<Request> {
        let mut request = request::encode(call, &self.servers().base(&call.operation.servers)?)?;
        let is_open = |(name, _): &(&str, &str)| {
            let is_replaceable = request.header(&name.to_ascii_lowercase()).is_none()
                || ["accept", "user-agent"].iter().any(|own| own.eq_ignore_ascii_case(name));
            is_replaceable && !call.headers.iter().any(|(given, _)| given.eq_ignore_ascii_case(name))
        };
        let headers: Vec<_> = self.connection.profile.family("header.").filter(is_open).collect();
        // Any of the profile's headers may be a credential, so they go only where a stored one may.
        if !headers.is_empty() && self.auth.trusts(&request.url, false) {
            for (name, value) in headers {
                self.redactor().remember_header(name, value);
                request.set_header(name, value);
            }
        }
        Ok(request)
    }

    /// The API's own rules for the requests to a URL.
    pub fn rules_at(&self, url: &url::Url) -> Vec<&RequestRule> {
        let covers =
            |rule: &&RequestRule| self.servers().relative_paths(url.path()).iter().any(|path| rule.covers(path));
        self.api.info.requests.iter().filter(covers).collect()
    }

    /// Adds what those rules give a request. The ledger does not see it, so a new rule makes no new request.
    fn apply_rules(&self, request: &mut Request) {
        let has_own_timeout = self.settings.timeout.or(self.connection.profile.duration("timeout")).is_some();
        for rule in self.rules_at(&request.url.clone()) {
            request.patience = rule
                .timeout
                .filter(|_| !has_own_timeout)
                .map(|seconds| Duration::from_secs(seconds.into()))
                .or(request.patience);
            for (name, value) in &rule.headers {
                if request.header(&name.to_ascii_lowercase()).is_none() {
                    request.set_header(name, value.replace("{version}", &self.api.info.version));
                }
            }
        }
    }

    pub fn url_of(&self, call: &Call) -> Result<url::Url> {
        self.encode(call).map(|request| request.url)
    }

    fn clear(&self, call: &Call) -> Result<Cleared> {
        let request = self.encode(call)?;
        let risk = self.policies()?.judge(self.as_caller(), &call.operation, &request)?;
        // A key is a guard too, and must hold even where the words of a POST mislead.
        let risk = if call.operation.is_guessed_read && call.key.is_some() { risk.max(Risk::Write) } else { risk };
        let allowed = self.auth.identity(&call.operation.identities)?;
        let identity = call.identity.unwrap_or(allowed);
        Ok(Cleared { request, risk, identity })
    }

    /// Checks everything that can be checked without sending, and gives the call's risk.
    pub fn check(&self, call: &Call) -> Result<Risk> {
        self.clear(call).map(|cleared| cleared.risk)
    }
}
