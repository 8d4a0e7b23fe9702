//! Policy: configuration that no flag loosens. It binds a call by where it goes and what it does there,
//! and never by the name or description that the caller chose for it.

mod load;
mod overrides;
mod patterns;
mod rules;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use url::Url;

use super::breaker::Limit;
use crate::catalog::Api;
use crate::config::{Config, Home, Servers};
use crate::error::{Error, Kind, Result};
use crate::model::{self, Operation, Request, Risk};
use crate::request;
use load::{Author, Loader};
use overrides::overridden_methods;
pub use patterns::Patterns;
use rules::Policy;

/// The API under whose name the calls are made.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub api: &'a Arc<Api>,
    pub servers: &'a Servers,
    pub profile: &'a str,
}

pub struct Policies(Vec<Policy>);

fn system_file() -> PathBuf {
    PathBuf::from(if cfg!(windows) { r"C:\ProgramData\ocli\policy.toml" } else { "/etc/ocli/policy.toml" })
}

fn unusable(file: &Path, cause: &str) -> Error {
    Error::new(
        Kind::PolicyDenied,
        format!("the policy in {} cannot be applied, so nothing is sent: {cause}", file.display()),
    )
    .suggest("Ask the person who set the policy to correct it.")
}

/// A server, the same however it is spelled: by either scheme, and by any name for loopback.
pub fn host_of(url: &Url) -> String {
    let host =
        if model::is_loopback(url) { "localhost" } else { url.host_str().unwrap_or_default().trim_end_matches('.') };
    url.port().filter(|port| ![80, 443].contains(port)).map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
}

impl Policies {
    /// There is no `caller` where only descriptions are fetched.
    pub fn load(home: &Home, caller: Option<Caller>) -> Result<Self> {
        let extra = home.world.variable("OCLI_POLICY_FILE").map(PathBuf::from);
        if let Some(path) = extra.as_ref().filter(|path| !path.exists()) {
            return Err(Error::unreadable(path, "OCLI_POLICY_FILE names no file"));
        }
        let (own, in_force) = (home.without_project(), home.trusted_project().map(|_| home));
        let read = |file: &Path, config: &Config, author| {
            let mut policies = Loader { home: in_force.unwrap_or(&own), caller, file, author }.read(config)?;
            // A rule still binds the user's own API where a project has given its name to another.
            let mut hidden = config.clone();
            hidden.apis.retain(|name, _| {
                author != Author::Project
                    && own.has_own(name)
                    && (home.project_with(name).is_some() || home.is_separate(name))
            });
            policies.extend(Loader { home: &own, caller: None, file, author }.read(&hidden)?);
            Ok::<_, Error>(policies)
        };
        let mut policies = read(&home.paths.config_file(), &home.own_config, Author::User)?;
        for file in std::iter::once(system_file()).filter(|file| file.try_exists().unwrap_or(true)).chain(extra) {
            let more = read(&file, &Config::read(&file)?, Author::Administrator)?;
            if more.is_empty() {
                return Err(unusable(&file, "it has no rule"));
            }
            policies.extend(more);
        }
        if let Some(project) = &home.project {
            policies.extend(read(&project.file(), &project.config, Author::Project)?);
        }
        Ok(Self(policies))
    }

    /// Refuses to go on under a policy for the caller that has a pattern which can match nothing.
    pub fn check_patterns(&self, caller: Caller, shortcuts: &dyn Fn(&Api) -> Vec<String>) -> Result<()> {
        let Ok(url) = caller.servers.base(&[]) else { return Ok(()) };
        self.binding(&Request::new("GET", url)).try_for_each(|policy| policy.check_patterns(shortcuts))
    }

    pub fn has_rules(&self) -> bool {
        !self.0.is_empty()
    }

    fn binding(&self, request: &Request) -> impl Iterator<Item = &Policy> {
        let named = request.header("host").and_then(|host| Url::parse(&format!("http://{host}")).ok());
        let hosts: Vec<String> = std::iter::once(&request.url).chain(&named).map(host_of).collect();
        self.0.iter().filter(move |policy| {
            policy.hosts.as_ref().is_none_or(|bound| hosts.iter().any(|host| bound.contains(host)))
        })
    }

    /// Each policy's limits, over its own window, and the default where none sets one for destructive calls.
    pub fn limits(&self, request: &Request) -> Vec<Limit> {
        let number = |policy: &Policy, key: &str| policy.settings.get(key)?.as_f64().map(|number| number as u64);
        let mut limits = Vec::new();
        for policy in self.binding(request) {
            let window = number(policy, "breaker-window").unwrap_or(Limit::DEFAULT.window);
            for (risk, key) in [(Risk::Destructive, "max-destructive"), (Risk::Write, "max-writes")] {
                limits.extend(number(policy, key).map(|calls| Limit { risk, calls, window }));
            }
        }
        // A project's limit holds beside the default, and never in its place.
        let own = || self.binding(request).filter(|policy| !policy.is_projects);
        if !own().any(|policy| number(policy, "max-destructive").is_some()) {
            let window = own().filter_map(|policy| number(policy, "breaker-window")).max();
            limits.push(Limit { window: window.unwrap_or(Limit::DEFAULT.window), ..Limit::DEFAULT });
        }
        limits
    }

    pub fn check_name(&self, caller: Caller, name: &str) -> Result<()> {
        let Ok(url) = caller.servers.base(&[]) else { return Ok(()) };
        self.binding(&Request::new("GET", url)).try_for_each(|policy| policy.judge_name(name))
    }

    /// Refuses what a policy forbids. Otherwise it gives the call's risk, which a method override raises.
    pub fn judge(&self, caller: Caller, operation: &Operation, request: &Request) -> Result<Risk> {
        let overrides = overridden_methods(request);
        let mut risk = operation.risk;
        for method in &overrides {
            risk = risk.max(request::operation_at(caller.api, caller.servers, method, &request.url)?.risk);
        }
        for policy in self.binding(request) {
            for method in std::iter::once(&request.method).chain(&overrides) {
                risk = risk.max(policy.judge(Some(operation), method, &request.url)?);
            }
        }
        Ok(risk)
    }

    /// Fetching a description is no way to make a forbidden call.
    pub fn judge_download(&self, request: &Request) -> Result<()> {
        let methods = [vec![request.method.clone()], overridden_methods(request)].concat();
        self.binding(request).try_for_each(|policy| {
            methods.iter().try_for_each(|method| policy.judge(None, method, &request.url).map(drop))
        })
    }
}
