//! Policy: configuration that no flag loosens. It binds a call by where it goes and what it does there,
//! and never by the name or description that the caller chose for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use url::Url;
use wildmatch::WildMatch;

use super::Session;
use super::breaker::Limits;
use crate::catalog::{Api, Standing, registry};
use crate::config::{Config, POLICY_KEYS, Profile, Settings};
use crate::error::{Error, Kind, Result};
use crate::model::{self, Operation, Request, Risk};
use crate::request::{self, Servers};
use crate::{json, text};

const DEFAULT_LIMITS: Limits = Limits { destructive: 50, writes: None, window: Duration::from_secs(600) };

struct Policy {
    api_name: String,
    file: PathBuf,
    is_system: bool,
    rules: Settings,
    /// `None` binds every call.
    hosts: Option<Vec<String>>,
    /// The API that the rules were written for, whose names and risks they speak of.
    owner: Option<(Arc<Api>, Vec<Servers>)>,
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

/// The ways in which servers are known to read a path.
fn readings(path: &str) -> Vec<String> {
    let resolve = |path: &str| {
        let mut segments = Vec::new();
        for segment in path.split(['/', '\\']).map(|segment| segment.split(';').next().unwrap_or_default().trim()) {
            match segment {
                "" | "." => {}
                ".." => drop(segments.pop()),
                _ => segments.push(segment),
            }
        }
        format!("/{}", segments.join("/"))
    };
    let by_segment =
        path.split('/').map(|segment| text::percent_decode(segment).replace('/', "%2F")).collect::<Vec<_>>().join("/");
    let once = text::percent_decode(path);
    let decoded = resolve(&text::percent_decode(&once));
    let without_format = [".json", ".xml"].iter().find_map(|ending| decoded.strip_suffix(ending)).map(str::to_owned);
    let all: indexmap::IndexSet<_> =
        [resolve(&by_segment), resolve(&once), decoded.clone()].into_iter().chain(without_format).collect();
    all.into_iter().collect()
}

impl Policies {
    pub fn load(session: &Session) -> Result<Self> {
        let home = &session.home;
        let extra = home.world.variable("OCLI_POLICY_FILE").map(PathBuf::from);
        if let Some(path) = extra.as_ref().filter(|path| !path.exists()) {
            return Err(Error::unreadable(path, "OCLI_POLICY_FILE names no file"));
        }
        let mut policies = Vec::new();
        let mut add = |config: &Config, file: &Path, is_system| {
            for (name, api) in
                config.apis.iter().filter(|(_, api)| POLICY_KEYS.iter().any(|key| api.settings.contains_key(*key)))
            {
                let owner = owner(session, name)?;
                let listed =
                    api.origins.iter().map(String::as_str).chain(api.settings.get("base-url").and_then(Value::as_str));
                let known = owner.iter().flat_map(|(_, servers)| servers).flat_map(Servers::all_urls);
                let hosts =
                    listed.filter_map(|origin| model::absolute(origin, None)).chain(known).map(|url| host_of(&url));
                let hosts = (name != "*").then(|| hosts.collect());
                policies.push(Policy {
                    api_name: name.clone(),
                    file: file.to_owned(),
                    is_system,
                    rules: api.settings.clone(),
                    hosts,
                    owner,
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

    /// The strictest of the limits that are set.
    pub fn limits(&self, request: &Request) -> Limits {
        let set = |key: &'static str| self.binding(request).filter_map(move |policy| policy.rules.get(key)?.as_f64());
        let window = set("breaker-window").reduce(f64::max).map_or(DEFAULT_LIMITS.window, Duration::from_secs_f64);
        let least = |key| set(key).reduce(f64::min).map(|limit| limit as u64);
        Limits {
            destructive: least("max-destructive").unwrap_or(DEFAULT_LIMITS.destructive),
            writes: least("max-writes"),
            window,
        }
    }

    pub fn check_name(&self, session: &Session, name: &str) -> Result<()> {
        let Ok(url) = session.auth.servers.base(&[]) else { return Ok(()) };
        for policy in self.binding(&Request::new("GET", url)) {
            if let Some(pattern) = policy.patterns("deny").into_iter().find(|pattern| names(pattern, name)) {
                return Err(policy.refusal(name, &format!("deny has {pattern:?}")));
            }
        }
        Ok(())
    }

    /// Refuses what a policy forbids. Otherwise it gives the call's risk, which a method override raises.
    pub fn judge(&self, session: &Session, operation: &Operation, request: &Request) -> Result<Risk> {
        let overrides = request::overridden_methods(request);
        let mut risk = operation.risk;
        for method in &overrides {
            risk = risk.max(request::operation_at(&session.api, &session.auth.servers, method, &request.url)?.risk);
        }
        for policy in self.binding(request) {
            for method in std::iter::once(&request.method).chain(&overrides) {
                risk = risk.max(policy.judge(session, operation, method, &request.url)?);
            }
        }
        Ok(risk)
    }
}

/// The API that a policy is for, with its servers under each of its profiles.
fn owner(session: &Session, name: &str) -> Result<Option<(Arc<Api>, Vec<Servers>)>> {
    let home = &session.home;
    if !registry::exists(home, name) {
        return Ok(None);
    }
    let is_own = session.api.name == name;
    let api = if is_own { Arc::clone(&session.api) } else { Api::open(home, name)? };
    let mut servers: Vec<_> = is_own.then(|| session.auth.servers.clone()).into_iter().collect();
    let profiles = home.config.apis.get(name).into_iter().flat_map(|config| config.profiles.keys()).map(String::as_str);
    for profile in std::iter::once(crate::config::DEFAULT_PROFILE).chain(profiles) {
        servers.push(Servers::new(
            &home.world,
            Some(name),
            &api.info,
            &Profile::select(home, name, Some(profile))?,
            None,
        )?);
    }
    Ok(Some((api, servers)))
}

/// A pattern's method and path, where it is of that form and not a command's name.
fn method_and_path(pattern: &str) -> Option<(&str, &str)> {
    let (method, path) = pattern.split_once(' ').map_or(("*", pattern), |(method, path)| (method, path.trim()));
    let is_method = |word: &str| word.len() > 2 && word.bytes().all(|letter| letter.is_ascii_uppercase());
    match () {
        () if path.starts_with('/') || is_method(method) => Some((method, path)),
        () if is_method(pattern) => Some((pattern, "*")),
        () => None,
    }
}

/// Whether a pattern matches a command's name, or the group that it is in.
fn names(pattern: &str, name: &str) -> bool {
    let dotted = pattern.split_whitespace().collect::<Vec<_>>().join(".");
    method_and_path(pattern).is_none()
        && !name.is_empty()
        && [dotted.clone(), dotted + ".*"].iter().any(|pattern| WildMatch::new(pattern).matches(name))
}

impl Policy {
    fn patterns(&self, key: &str) -> Vec<String> {
        self.rules.get(key).map(json::strings).unwrap_or_default()
    }

    fn refusal(&self, what: &str, rule: &str) -> Error {
        let message = format!(
            "policy forbids {what}: for {}, {rule} in {}; nothing was sent",
            self.api_name,
            self.file.display()
        );
        Error::new(Kind::PolicyDenied, message).suggest("No flag changes this. Ask the person who set the policy.")
    }

    fn judge(&self, session: &Session, claimed: &Operation, method: &str, url: &Url) -> Result<Risk> {
        let is_own = self.owner.as_ref().is_some_and(|(api, _)| Arc::ptr_eq(api, &session.api));
        let own_servers = std::slice::from_ref(&session.auth.servers);
        // With no API of that name here, the caller's description is all there is to name the call by.
        let (api, servers) = self.owner.as_ref().map_or((&session.api, own_servers), |(api, servers)| (api, servers));
        // An administrator's rule cannot rest on a description that the user can rewrite.
        let may_lower = self.owner.is_some() && (!self.is_system || api.standing == Standing::BuiltIn);
        let what = format!("{method} {}", url.path());

        let mut risk = Risk::Read;
        for (position, path) in readings(url.path()).iter().enumerate() {
            let mut read_as = url.clone();
            read_as.set_path(path);
            let matched = servers
                .iter()
                .map(|servers| request::operation_at(api, servers, method, &read_as))
                .collect::<Result<Vec<_>>>()?;
            let mut operations: Vec<&Operation> =
                matched.iter().map(Arc::as_ref).filter(|operation| !operation.name.is_empty()).collect();
            let is_described = !operations.is_empty();
            operations.extend(
                Some(claimed)
                    .filter(|claimed| is_own && claimed.method == method && !claimed.name.is_empty() && position == 0),
            );
            let relative = servers.iter().flat_map(|servers| servers.relative_paths(path)).collect::<Vec<_>>();
            let matches = |pattern: &str, operation: Option<&Operation>| match method_and_path(pattern) {
                Some((wanted, template)) => {
                    let template = model::substitute(template.trim_end_matches('/'), |_| "*".to_owned()).to_lowercase();
                    (wanted == "*" || wanted.eq_ignore_ascii_case(method))
                        && relative.iter().any(|path| WildMatch::new(&template).matches(&path.to_lowercase()))
                }
                None => operation.is_some_and(|operation| {
                    names(pattern, &operation.name) || operation.id.as_deref() == Some(pattern)
                }),
            };
            if let Some(pattern) = self.patterns("deny").iter().find(|pattern| {
                matches(pattern, None) || operations.iter().any(|operation| matches(pattern, Some(operation)))
            }) {
                return Err(self.refusal(&what, &format!("deny has {pattern:?}")));
            }
            // The other readings count where they reach an operation, since a server might take them so.
            if position > 0 && !is_described {
                continue;
            }
            let allowed = self.patterns("allow");
            let is_allowed = |operation: &&Operation| allowed.iter().any(|pattern| matches(pattern, Some(operation)));
            if self.rules.contains_key("allow") && (operations.is_empty() || !operations.iter().all(is_allowed)) {
                return Err(self.refusal(&what, "allow does not cover it"));
            }
            let judged = operations
                .iter()
                .map(|operation| operation.risk)
                .max()
                .or(matched.first().map(|operation| operation.risk))
                .unwrap_or(Risk::of_method(method));
            risk = risk.max(judged).max(if may_lower { Risk::Read } else { Risk::of_method(method) });
        }
        if risk > Risk::Read && self.rules.get("read-only").is_some_and(|read_only| read_only == true) {
            return Err(self.refusal(&what, "read-only is set"));
        }
        // What was only assumed for this rule's sake does not make a read into a write.
        Ok(if may_lower { risk } else { Risk::Read })
    }
}
