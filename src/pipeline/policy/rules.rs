//! One API's `read-only`, `allow` and `deny`, and how a call is judged by them.

use std::path::PathBuf;
use std::sync::Arc;

use url::Url;
use wildmatch::WildMatch;

use super::patterns::{Patterns, malformed, method_and_path, names};
use crate::catalog::Api;
use crate::config::{Servers, Settings};
use crate::error::{Error, Kind, Result, Task, phrase};
use crate::model::{self, Operation, Risk};
use crate::{json, request, text};

/// The description whose names and risks the rules speak of.
pub struct Describer {
    pub api: Arc<Api>,
    pub servers: Vec<Servers>,
}

pub struct Policy {
    pub api_name: String,
    /// The one profile that it is for, if it is not for all.
    pub profile: Option<String>,
    pub name_prefix: Option<String>,
    pub file: PathBuf,
    pub settings: Settings,
    /// `None` binds every call.
    pub hosts: Option<Vec<String>>,
    /// The paths of the origins that the policy lists, which its patterns may leave out.
    pub prefixes: Vec<String>,
    pub describer: Option<Describer>,
    /// Whether the description may say that a POST only reads.
    pub trusts_risks: bool,
    /// Whether the calls are made under this API's own name.
    pub is_callers: bool,
    pub is_projects: bool,
}

/// One way in which a server may understand a request.
struct Reading<'a> {
    name_prefix: Option<&'a str>,
    method: &'a str,
    /// The path, whole and relative to each server.
    paths: Vec<String>,
    operations: Vec<Arc<Operation>>,
}

/// The ways in which servers are known to read a path.
fn spellings(path: &str) -> Vec<String> {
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

impl Reading<'_> {
    /// Whether a pattern covers the request, taken as a call of `operation`.
    fn matches(&self, pattern: &str, operation: Option<&Operation>) -> bool {
        let Some((method, template)) = method_and_path(pattern) else {
            return operation.is_some_and(|operation| {
                let mut all = operation.earlier.iter().chain([&operation.name]);
                all.any(|name| names(pattern, self.name_prefix, name)) || operation.id.as_deref() == Some(pattern)
            });
        };
        let template =
            WildMatch::new(&model::substitute(template.trim_end_matches('/'), |_| "*".to_owned()).to_lowercase());
        (method == "*" || method.eq_ignore_ascii_case(self.method))
            && self.paths.iter().any(|path| template.matches(&path.to_lowercase()))
    }
}

impl Policy {
    fn patterns(&self, key: &str) -> Option<Vec<String>> {
        self.settings.get(key).map(json::strings)
    }

    fn refusal(&self, what: &str, rule: &str) -> Error {
        let profile = self.profile.as_ref().map(|profile| format!("'s profile {profile}")).unwrap_or_default();
        let message =
            format!("policy forbids {what}: for {}{profile}, {rule} in {}", self.api_name, self.file.display());
        Error::new(Kind::PolicyDenied, message).suggest("No flag changes this. Ask the person who set the policy.")
    }

    /// Refuses a pattern that can match nothing.
    pub fn check_patterns(&self, shortcuts: &dyn Fn(&Api) -> Vec<String>) -> Result<()> {
        // A caller's own description need not have what the policy speaks of.
        let own = self.describer.as_ref().filter(|describer| describer.api.name == self.api_name);
        let known = own.map(|Describer { api, servers }| Patterns::new(api, servers, shortcuts));
        for pattern in ["allow", "deny"].into_iter().filter_map(|key| self.patterns(key)).flatten() {
            let fault = match &known {
                Some(known) => known.fault(&pattern, true)?,
                None => method_and_path(&pattern)
                    .and_then(|(method, path)| malformed(method, path))
                    .map(|cause| format!("{pattern:?} matches nothing: {cause}")),
            };
            fault.map_or(Ok(()), |fault| Err(super::unusable(&self.file, &fault)))?;
        }
        Ok(())
    }

    fn check_deny(&self, what: &str, matches: impl Fn(&str) -> bool) -> Result<()> {
        let denied = self.patterns("deny").into_iter().flatten().find(|pattern| matches(pattern));
        denied.map_or(Ok(()), |pattern| Err(self.refusal(what, &format!("deny has {pattern:?}"))))
    }

    pub fn judge_name(&self, name: &str) -> Result<()> {
        self.check_deny(name, |pattern| names(pattern, self.name_prefix.as_deref(), name))
    }

    fn read<'a>(&'a self, method: &'a str, url: &Url, path: &str) -> Result<Reading<'a>> {
        let mut url = url.clone();
        url.set_path(path);
        let relative = self.prefixes.iter().filter_map(|prefix| path.strip_prefix(prefix.as_str()));
        let mut reading = Reading {
            name_prefix: self.name_prefix.as_deref(),
            method,
            paths: relative.chain([path]).map(str::to_owned).collect(),
            operations: Vec::new(),
        };
        for (api, servers) in self
            .describer
            .iter()
            .flat_map(|describer| describer.servers.iter().map(|servers| (&describer.api, servers)))
        {
            reading.paths.extend(servers.relative_paths(path).into_iter().map(str::to_owned));
            reading.operations.push(request::operation_at(api, servers, method, &url)?);
        }
        if reading.operations.iter().any(|operation| !operation.name.is_empty()) {
            reading.operations.retain(|operation| !operation.name.is_empty());
        }
        Ok(reading)
    }

    /// Whether `allow` names this very operation, and does not only cover it by a group or a wildcard.
    fn allows_by_name(&self, reading: &Reading, operation: &Operation) -> bool {
        let names_it = |pattern: &String| {
            let is_whole = method_and_path(pattern).is_some()
                || operation.id.as_ref() == Some(pattern)
                || pattern.replace(' ', ".").ends_with(&operation.name);
            is_whole && !pattern.contains(['*', '?']) && reading.matches(pattern, Some(operation))
        };
        !operation.name.is_empty() && self.patterns("allow").is_some_and(|allowed| allowed.iter().any(names_it))
    }

    /// The refusal of a POST that reads only by its name.
    fn unvouched_read(&self, what: &str, name: String) -> Error {
        let refusal = self.refusal(what, "read-only is set, and only its name says that this POST is a read");
        if name.is_empty() {
            return refusal;
        }
        let allowed = [self.patterns("allow").unwrap_or(vec!["*".to_owned()]), vec![name]].concat().join(", ");
        let task = Task::Set(format!("{}.allow", self.api_name), allowed);
        refusal.suggest(phrase!("If it only reads, the policy's owner can say so: ", task))
    }

    /// Refuses what the rules forbid, and gives the risk that the description shows. `claimed` is what
    /// the caller takes the call for. Without it the request only fetches a description, which `allow` need not cover.
    pub fn judge(&self, claimed: Option<&Operation>, method: &str, url: &Url) -> Result<Risk> {
        let what = format!("{method} {}", url.path());
        let mut risk = if self.trusts_risks { Risk::Read } else { Risk::of_method(method) };
        let mut unvouched = None;
        for (position, path) in spellings(url.path()).iter().enumerate() {
            let reading = self.read(method, url, path)?;
            let own = claimed.filter(|claimed| self.is_callers && claimed.method == method && position == 0);
            let described: Vec<&Operation> = reading
                .operations
                .iter()
                .map(Arc::as_ref)
                .chain(own)
                .filter(|operation| !operation.name.is_empty())
                .collect();
            let is_covered = |pattern: &str, operation: &&Operation| reading.matches(pattern, Some(operation));
            self.check_deny(&what, |pattern| {
                reading.matches(pattern, None) || described.iter().any(|operation| is_covered(pattern, operation))
            })?;
            // The other spellings count where they reach an operation, since a server might take them so.
            if described.is_empty() && (position > 0 || claimed.is_none() && method == "GET") {
                continue;
            }
            let is_allowed = |allowed: Vec<String>| {
                !described.is_empty()
                    && described.iter().all(|operation| allowed.iter().any(|pattern| is_covered(pattern, operation)))
            };
            if !self.patterns("allow").is_none_or(is_allowed) {
                return Err(self.refusal(&what, "allow does not cover it"));
            }
            let undescribed = reading.operations.first().map_or(Risk::of_method(method), |operation| operation.risk);
            risk = risk.max(described.iter().map(|operation| operation.risk).max().unwrap_or(undescribed));
            let mut all = described.iter().copied().chain(reading.operations.first().map(Arc::as_ref));
            let guessed = all.find(|operation| operation.is_guessed_read && !self.allows_by_name(&reading, operation));
            unvouched = unvouched.or(guessed.map(|operation| operation.name.clone()));
        }
        match (self.settings.get("read-only").is_some_and(|read_only| read_only == true), unvouched) {
            (true, _) if risk > Risk::Read => return Err(self.refusal(&what, "read-only is set")),
            (true, Some(name)) => return Err(self.unvouched_read(&what, name)),
            _ => {}
        }
        // What was only assumed for this rule's sake does not make a read into a write.
        Ok(if self.trusts_risks { risk } else { Risk::Read })
    }
}
