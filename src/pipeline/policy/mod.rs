//! Policy: configuration that no flag loosens. It binds a call by where it goes and what it does there,
//! and never by the name or description that the caller chose for it.

mod overrides;
mod rules;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use url::Url;

use super::breaker::Limit;
use crate::catalog::{Api, Standing, registry};
use crate::config::{Config, Home, POLICY_KEYS, Profile, Servers};
use crate::error::{Error, Result};
use crate::model::{self, Operation, Request, Risk};
use crate::request;
use overrides::overridden_methods;
pub use rules::idle_pattern;
use rules::{Describer, Policy};

/// The API under whose name the calls are made.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub api: &'a Arc<Api>,
    pub servers: &'a Servers,
}

pub struct Policies(Vec<Policy>);

fn system_file() -> PathBuf {
    PathBuf::from(if cfg!(windows) { r"C:\ProgramData\ocli\policy.toml" } else { "/etc/ocli/policy.toml" })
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
        let mut policies = Vec::new();
        let mut add = |config: &Config, file: &Path, is_system: bool| {
            for (name, api) in
                config.apis.iter().filter(|(_, api)| POLICY_KEYS.iter().any(|key| api.settings.contains_key(*key)))
            {
                let owner = owner(home, caller, name)?;
                let listed: Vec<Url> = api.origins.iter().filter_map(|origin| model::absolute(origin, None)).collect();
                let known = owner.iter().flat_map(|owner| &owner.servers).flat_map(Servers::all_urls);
                let hosts = listed.iter().cloned().chain(known).map(|url| host_of(&url));
                // With no API of that name here, the caller's description is all there is to name a call by.
                let callers = || {
                    caller
                        .map(|caller| Describer { api: Arc::clone(caller.api), servers: vec![caller.servers.clone()] })
                };
                policies.push(Policy {
                    api_name: name.clone(),
                    name_prefix: owner
                        .as_ref()
                        .map(|owner| rules::name_prefix(name, &owner.api))
                        .transpose()?
                        .flatten(),
                    file: file.to_owned(),
                    settings: api.settings.clone(),
                    hosts: (name != "*").then(|| hosts.collect()),
                    prefixes: listed.iter().map(|url| url.path().trim_end_matches('/').to_owned()).collect(),
                    // An administrator's rule cannot rest on a description that the user can rewrite.
                    trusts_risks: owner
                        .as_ref()
                        .is_some_and(|owner| !is_system || owner.api.standing == Standing::BuiltIn),
                    is_callers: caller.is_some_and(|caller| caller.api.name == *name),
                    describer: owner.or_else(callers),
                });
            }
            Ok::<_, Error>(())
        };
        add(&home.config, &home.paths.config_file(), false)?;
        for file in std::iter::once(system_file()).chain(extra) {
            add(&Config::read(&file)?, &file, true)?;
        }
        Ok(Self(policies))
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
        if !limits.iter().any(|limit| limit.risk == Risk::Destructive) {
            let window = self.binding(request).filter_map(|policy| number(policy, "breaker-window")).max();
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

/// The API that a policy is for, with its servers under each of its profiles.
fn owner(home: &Home, caller: Option<Caller>, name: &str) -> Result<Option<Describer>> {
    if !registry::exists(home, name) {
        return Ok(None);
    }
    let own = caller.filter(|caller| caller.api.name == name);
    let api = own.map_or_else(|| Api::open(home, name), |caller| Ok(Arc::clone(caller.api)))?;
    let mut servers: Vec<_> = own.map(|caller| caller.servers.clone()).into_iter().collect();
    for profile in home.config.profiles(name) {
        servers.push(Servers::new(
            &home.world,
            Some(name),
            &api.info,
            &Profile::select(home, name, Some(profile))?,
            None,
        )?);
    }
    Ok(Some(Describer { api, servers }))
}
