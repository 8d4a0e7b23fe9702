//! The patterns of `allow` and `deny`. A misspelt one would protect nothing, and nobody would know until it was
//! needed, so one that can match nothing is refused.

use std::cell::OnceCell;

use wildmatch::WildMatch;

use crate::catalog::{Api, Entry};
use crate::config::Servers;
use crate::error::Result;
use crate::{model, text};

const METHODS: [&str; 11] =
    ["*", "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "QUERY", "PURGE"];

/// A pattern's method and path, where it is of that form and not a command's name.
pub fn method_and_path(pattern: &str) -> Option<(&str, &str)> {
    let (method, path) = pattern.split_once(' ').map_or(("*", pattern), |(method, path)| (method, path.trim()));
    let is_method = |word: &str| word.len() > 2 && word.bytes().all(|letter| letter.is_ascii_uppercase());
    if path.starts_with('/') || is_method(method) {
        Some((method, path))
    } else {
        is_method(pattern).then_some((pattern, "*"))
    }
}

/// The API's name, which a pattern may start with unless that is also a group's: `pets.*` must not grow
/// from one group to everything.
pub fn name_prefix(name: &str, api: &Api) -> Result<Option<String>> {
    Ok(api.group(name)?.is_none().then(|| format!("{name}.")))
}

/// Whether a pattern matches a command's name, or the group that it is in.
pub fn names(pattern: &str, prefix: Option<&str>, name: &str) -> bool {
    let dotted = pattern.split_whitespace().collect::<Vec<_>>().join(".");
    let within_api = prefix.and_then(|prefix| dotted.strip_prefix(prefix));
    let matches =
        |pattern: &str| WildMatch::new(pattern).matches(name) || WildMatch::new(&format!("{pattern}.*")).matches(name);
    method_and_path(pattern).is_none() && !name.is_empty() && (matches(&dotted) || within_api.is_some_and(matches))
}

/// Why a method and path could be no request's.
pub fn malformed(method: &str, path: &str) -> Option<&'static str> {
    let has_other_placeholder = path.split('/').any(|segment| segment.starts_with([':', '<']));
    let method = method.to_ascii_uppercase();
    let is_slip = |known: &&str| known.len() > 1 && strsim::damerau_levenshtein(known, &method) <= 1;
    match path {
        _ if !METHODS.contains(&method.as_str())
            && (METHODS.iter().any(is_slip) || !method.chars().all(char::is_alphabetic)) =>
        {
            Some("it must start with one method, or with *")
        }
        _ if !path.starts_with(['/', '*']) => Some("its path must start with a slash, and have no host"),
        _ if path.contains([' ', ';']) => Some("patterns are parted by commas"),
        _ if path.contains('#') || path.split_once('?').is_some_and(|(_, rest)| rest.contains('=')) => {
            Some("a query is not judged")
        }
        _ if path.contains("//") => Some("its path has an empty segment"),
        _ => has_other_placeholder.then_some("any id is written *"),
    }
}

/// Whether some path fits both a pattern's segments and those of an operation's template.
fn overlaps(pattern: &[&str], template: &[&str], is_alike: &dyn Fn(&str, &str) -> bool) -> bool {
    let Some((first, rest)) = pattern.split_first() else { return template.is_empty() };
    let most = if first.contains('*') { template.len() } else { template.len().min(1) };
    (1..=most).any(|count| {
        let taken = template[..count].join("/");
        (taken.contains('{') || is_alike(first, &taken)) && overlaps(rest, &template[count..], is_alike)
    })
}

/// What the patterns of one API's policy can speak of.
pub struct Patterns<'a> {
    api: &'a Api,
    servers: &'a [Servers],
    shortcuts: &'a dyn Fn(&Api) -> Vec<String>,
    /// Most patterns are checked without these, which a large API takes long to list.
    entries: OnceCell<Vec<Entry>>,
}

impl<'a> Patterns<'a> {
    pub fn new(api: &'a Api, servers: &'a [Servers], shortcuts: &'a dyn Fn(&Api) -> Vec<String>) -> Self {
        Self { api, servers, shortcuts, entries: OnceCell::new() }
    }

    fn entries(&self) -> &[Entry] {
        self.entries.get_or_init(|| self.api.entries().unwrap_or_default())
    }

    /// Why a pattern matches nothing. A path that is like none of the description's may be meant for raw calls,
    /// and passes where `takes_undescribed`.
    pub fn fault(&self, pattern: &str, takes_undescribed: bool) -> Result<Option<String>> {
        let cause = match method_and_path(pattern) {
            Some((method, path)) => self.fault_of_path(&method.to_ascii_uppercase(), path, takes_undescribed)?,
            None => self.fault_of_name(pattern)?,
        };
        Ok(cause.map(|cause| format!("{pattern:?} matches no command of {}{cause}", self.api.name)))
    }

    fn fault_of_name(&self, pattern: &str) -> Result<Option<String>> {
        let (api, prefix) = (self.api, name_prefix(&self.api.name, self.api)?);
        let plain = pattern.strip_suffix(".*").unwrap_or(pattern);
        if pattern == "*"
            || api.group(plain)?.is_some()
            || api.operation(pattern)?.is_some()
            || !api.aliased(pattern)?.is_empty()
        {
            return Ok(None);
        }
        let mut shortcuts = (self.shortcuts)(api);
        shortcuts.extend(api.pairings()?.into_iter().map(|pairing| pairing.name));
        let all = || self.entries().iter().map(|entry| &entry.name).chain(&shortcuts).map(String::as_str);
        let mut earlier = self.entries().iter().flat_map(|entry| &entry.earlier);
        let is_named = |name: &str| names(pattern, prefix.as_deref(), name);
        Ok((!all().any(is_named) && !earlier.any(|name| is_named(name))).then(|| text::did_you_mean(pattern, all())))
    }

    fn fault_of_path(&self, method: &str, path: &str, takes_undescribed: bool) -> Result<Option<String>> {
        if let Some(cause) = malformed(method, path) {
            return Ok(Some(format!(": {cause}")));
        }
        if !METHODS.contains(&method) && !self.entries().iter().any(|entry| entry.method == method) {
            return Ok((!takes_undescribed).then(|| format!(": none has the method {method}")));
        }
        let path = model::substitute(path.trim_end_matches('/'), |_| "*".to_owned());
        let relative = self.servers.iter().flat_map(|servers| servers.relative_paths(&path));
        let paths: indexmap::IndexSet<&str> = relative.chain([path.as_str()]).collect();
        for path in &paths {
            if path.trim_matches(['/', '*']).is_empty() || !self.api.route(method, &path.replace('*', "0"))?.is_empty()
            {
                return Ok(None);
            }
        }
        let find = |is_alike: &dyn Fn(&str, &str) -> bool| {
            let fits = |entry: &&Entry| {
                let template = entry.path.split(['?', '#']).next().unwrap_or_default().to_lowercase();
                paths.iter().any(|path| overlaps(&segments(&path.to_lowercase()), &segments(&template), is_alike))
            };
            self.entries().iter().filter(|entry| method == "*" || entry.method == method).find(fits)
        };
        let is_same = |pattern: &str, own: &str| WildMatch::new(pattern).matches(own);
        if find(&is_same).is_some() {
            return Ok(None);
        }
        let is_slip = |pattern: &str, own: &str| {
            let is_version = pattern.contains(|letter: char| letter.is_ascii_digit());
            is_same(pattern, own)
                || text::singular(pattern) == text::singular(own)
                || !is_version && strsim::damerau_levenshtein(pattern, own) <= 1
        };
        Ok(match find(&is_slip) {
            Some(near) => Some(format!(" (did you mean {} {}?)", near.method, near.path)),
            None => (!takes_undescribed).then(String::new),
        })
    }
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}
