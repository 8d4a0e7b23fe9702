//! Commands as every interface sees them: found by name, bound to input, previewed and run.

pub mod describe;
pub mod discover;
pub mod guess;
mod job;
mod shape;

use std::sync::Arc;

pub use job::Job;

use crate::bundle::BUILT_IN_API;
use crate::catalog::{Api, Source, Standing, registry};
use crate::config::Home;
use crate::error::{Error, Result};
use crate::model::{BUILT_INS, Operation};
use crate::pipeline::{self, Settings};
use crate::request::{self, Flag};
use crate::shortcut::{Shortcut, library};
use crate::text;

#[derive(Clone)]
pub enum Command {
    Generated(Arc<Operation>),
    Shortcut(Arc<Shortcut>),
    Raw { method: String, path: String },
}

impl Command {
    /// The command with exactly this dotted name.
    pub fn named(home: &Home, api: &Api, name: &str) -> Result<Option<Self>> {
        if name.contains('+') {
            return Ok(library::find(home, api, name)?.map(|shortcut| Self::Shortcut(Arc::new(shortcut))));
        }
        Ok(api.operation(name)?.map(Self::Generated))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Generated(operation) => &operation.name,
            Self::Shortcut(shortcut) => &shortcut.name,
            Self::Raw { .. } => "api",
        }
    }

    pub fn flags<'a>(&'a self, api: &'a Api) -> Vec<Flag<'a>> {
        match self {
            Self::Generated(operation) => request::flags_of(api, operation, operation.preferred_content()),
            Self::Shortcut(shortcut) => shortcut.flags(api),
            Self::Raw { .. } => Vec::new(),
        }
    }
}

/// Which API is meant when a command does not start with one's name.
#[derive(Clone)]
pub struct Selection {
    pub home: Home,
    /// From `--api`.
    pub api: Option<String>,
    /// From `--spec`, as it was typed.
    pub spec: Option<String>,
    pub settings: Settings,
    pub headers: Vec<(String, String)>,
}

impl Selection {
    /// The default API's name, where the user has chosen one.
    pub fn chosen(&self) -> Option<&str> {
        self.api.as_deref().or(self.standing_default())
    }

    fn standing_default(&self) -> Option<&str> {
        self.home.world.variable("OCLI_API").or(self.home.config.default_api.as_deref())
    }

    pub fn default_api(&self) -> Result<Arc<Api>> {
        let Some(spec) = &self.spec else { return Api::open(&self.home, self.chosen().unwrap_or(BUILT_IN_API)) };
        let source = Source::parse(spec)?;
        // The call's own headers are for its API, which need not be where the description is.
        let is_same_server =
            self.settings.base_url.as_deref().is_none_or(|base| match (&source, url::Url::parse(base)) {
                (Source::Remote(url), Ok(base)) => url.origin() == base.origin(),
                _ => false,
            });
        let headers: Vec<_> = self
            .headers
            .iter()
            .filter(|(name, _)| is_same_server && crate::secret::is_sensitive_name(name))
            .cloned()
            .collect();
        let fetch = pipeline::fetcher(&self.home, None, &source, &self.settings, &headers, &[]);
        Api::open_source(&self.home, source, fetch)
    }

    /// Whether `word` names an API here. With `--spec`, every word is that description's.
    pub fn is_api(&self, word: &str) -> bool {
        self.spec.is_none() && registry::exists(&self.home, word)
    }

    /// The API that a dotted name is in, and the rest of the name.
    pub fn split<'n>(&self, name: &'n str) -> Result<(Arc<Api>, &'n str)> {
        let Some((first, rest)) = registry::split(&self.home, name).filter(|_| self.spec.is_none()) else {
            return Ok((self.default_api()?, name));
        };
        // A group of the default API may share an API's name, and a name that it lists must work.
        let named = Api::open(&self.home, first)?;
        if !rest.is_empty()
            && self.lookup(&named, rest)?.is_none()
            && named.group(rest)?.is_none()
            && let Some(default) =
                self.default_api().ok().filter(|default| matches!(self.lookup(default, name), Ok(Some(_))))
        {
            return Ok((default, name));
        }
        Ok((named, rest))
    }

    /// A command by dotted name or operationId.
    pub fn lookup(&self, api: &Api, name: &str) -> Result<Option<Command>> {
        Command::named(&self.home, api, name)?
            .map_or_else(|| Ok(api.find(name)?.map(Command::Generated)), |command| Ok(Some(command)))
    }

    /// As `run`, batch lines and MCP name a command: dotted or spaced, by operationId, or `METHOD /path`.
    pub fn find(&self, name: &str) -> Result<(Arc<Api>, Command)> {
        // A schema's `command` starts with the program's name.
        let name = name.strip_prefix("ocli ").filter(|_| !self.is_api("ocli")).unwrap_or(name);
        let words: Vec<&str> = name.split_whitespace().collect();
        if let [method, path] | ["api", method, path] = words[..]
            && (path.starts_with('/') || path.contains("://"))
        {
            return Ok((self.default_api()?, Command::Raw { method: method.to_owned(), path: path.to_owned() }));
        }
        let dotted = words.join(".");
        let (api, rest) = self.split(&dotted)?;
        let by_spaced_id = || if words.len() > 1 { self.lookup(&api, name) } else { Ok(None) };
        match self.lookup(&api, rest)?.map_or_else(by_spaced_id, |command| Ok(Some(command)))? {
            Some(command) => Ok((api, command)),
            None => Err(self.unknown(&api, rest)?),
        }
    }

    /// The error for a dotted name that is no command.
    pub fn unknown(&self, api: &Api, name: &str) -> Result<Error> {
        let words: Vec<String> = name.split(['.', '/']).map(str::to_owned).collect();
        let near: Vec<String> = guess::nearest(&self.home, api, &words, &[])?
            .into_iter()
            .map(|guess| self.qualified(api, &guess.name))
            .collect();
        let hint = if near.is_empty() { String::new() } else { format!(" (did you mean {}?)", near.join(" or ")) };
        let suggestion = match near.first() {
            Some(nearest) => self.built_in_line(api, &["schema", nearest]),
            None => self.built_in_line(api, &["search", &words.join(" ")]),
        };
        Ok(Error::usage(format!("there is no command {name:?}{hint}")).suggest(suggestion))
    }

    fn is_default(&self, api: &Api) -> bool {
        api.standing == Standing::Unregistered || self.standing_default().unwrap_or(BUILT_IN_API) == api.name
    }

    /// A command's dotted name, with its API's in front where that is needed to find it again.
    pub fn qualified(&self, api: &Api, name: &str) -> String {
        let is_selected = self.api.as_ref().map_or(self.is_default(api), |chosen| *chosen == api.name);
        if is_selected { name.to_owned() } else { format!("{}.{name}", api.name) }
    }

    /// The words that start a line which runs the command or group `name`.
    pub fn words(&self, api: &Api, name: &str) -> Vec<String> {
        let own = name.split('.').filter(|word| !word.is_empty());
        let first = own.clone().next().unwrap_or_default();
        let start: Vec<&str> = match &self.spec {
            Some(spec) if BUILT_INS.contains(&first) => {
                return ["ocli", "--spec", spec, "run", name].map(str::to_owned).to_vec();
            }
            Some(spec) => vec!["ocli", "--spec", spec],
            None if self.is_default(api) && !BUILT_INS.contains(&first) && !self.is_api(first) => vec!["ocli"],
            None => vec!["ocli", &api.name],
        };
        start.into_iter().chain(own).map(str::to_owned).collect()
    }

    /// A built-in's command line that works on `api`.
    pub fn built_in_line(&self, api: &Api, words: &[&str]) -> String {
        let is_named = words.get(1).is_some_and(|name| name.starts_with(&format!("{}.", api.name)));
        let choice = match &self.spec {
            Some(spec) => vec!["--spec", spec],
            None if self.is_default(api) || is_named => Vec::new(),
            None => vec!["--api", &api.name],
        };
        text::command_line(["ocli"].iter().chain(words).chain(&choice))
    }
}
