//! Commands as every interface sees them: found by name or by guess, and described.

pub mod describe;
pub mod discover;
pub mod guess;
mod shape;

use std::sync::Arc;

use crate::bundle::BUILT_IN_API;
use crate::catalog::{Api, Source, Standing, registry};
use crate::config::Home;
use crate::error::{ApiChoice, Error, Result, Task};
use crate::model::Operation;
use crate::pipeline::{self, Settings};
use crate::request::{self, Flag};
use crate::resource::Resource;
use crate::shortcut::{Shortcut, library};

const PROGRAM: &str = env!("CARGO_PKG_NAME");

#[derive(Clone)]
pub enum Command {
    Generated(Arc<Operation>),
    Shortcut(Arc<Shortcut>),
    Derived(Arc<Resource>),
    Raw { method: String, path: String },
}

impl Command {
    /// The command with exactly this dotted name.
    pub fn named(home: &Home, api: &Api, name: &str) -> Result<Option<Self>> {
        if name.contains('+') {
            if let Some(shortcut) = library::find(home, api, name)? {
                return Ok(Some(Self::Shortcut(Arc::new(shortcut))));
            }
            return api
                .pairing(name)?
                .map(|pairing| Ok(Self::Derived(Arc::new(Resource::of(api, pairing)?))))
                .transpose();
        }
        Ok(api.operation(name)?.map(Self::Generated))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Generated(operation) => &operation.name,
            Self::Shortcut(shortcut) => &shortcut.name,
            Self::Derived(resource) => &resource.pairing.name,
            Self::Raw { .. } => "api",
        }
    }

    /// The operation whose flags it has.
    pub fn operation(&self) -> Option<&Arc<Operation>> {
        match self {
            Self::Generated(operation) => Some(operation),
            Self::Derived(resource) => Some(&resource.own),
            Self::Shortcut(_) | Self::Raw { .. } => None,
        }
    }

    pub fn flags<'a>(&'a self, api: &'a Api) -> Vec<Flag<'a>> {
        match self {
            Self::Generated(operation) => request::flags_of(api, operation, operation.preferred_content()),
            Self::Shortcut(shortcut) => shortcut.flags(api),
            Self::Derived(resource) => resource.flags(api),
            Self::Raw { .. } => Vec::new(),
        }
    }
}

/// Which API is meant when a command does not start with one's name.
#[derive(Clone)]
pub struct Selection {
    pub home: Home,
    /// The API that the caller chose.
    pub api: Option<String>,
    /// A description to use without registering it, as it was typed.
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
            .filter(|(name, _)| is_same_server && crate::secret::is_sensitive_header(name))
            .cloned()
            .collect();
        let fetch = pipeline::fetcher(&self.home, None, &source, &self.settings, &headers, &[]);
        Api::open_source(&self.home, source, fetch)
    }

    /// Whether `word` names an API here. With `--spec`, every word is that description's.
    pub fn is_api(&self, word: &str) -> bool {
        self.spec.is_none() && (registry::exists(&self.home, word) || self.home.check_trusted(word).is_err())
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
        let name = name
            .split_once(' ')
            .filter(|(first, _)| *first == PROGRAM && !self.is_api(first))
            .map_or(name, |(_, rest)| rest);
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
            Some(nearest) => Task::Describe(nearest.clone(), self.choice(api, nearest)),
            None => Task::Search(Some(words.join(" ")), self.choice(api, "")),
        };
        Ok(Error::usage(format!("there is no command {name:?}{hint}")).suggest(suggestion))
    }

    pub fn is_default(&self, api: &Api) -> bool {
        api.standing == Standing::Unregistered || self.standing_default().unwrap_or(BUILT_IN_API) == api.name
    }

    /// A command's dotted name, with its API's in front where that is needed to find it again.
    pub fn qualified(&self, api: &Api, name: &str) -> String {
        let is_selected = self.api.as_ref().map_or(self.is_default(api), |chosen| *chosen == api.name);
        if is_selected { name.to_owned() } else { format!("{}.{name}", api.name) }
    }

    /// How a task on `api` says which API it is for. A `name` that starts with the API's says so itself.
    pub fn choice(&self, api: &Api, name: &str) -> ApiChoice {
        match &self.spec {
            Some(spec) => ApiChoice::Source(spec.clone()),
            None if self.is_default(api) || name.starts_with(&format!("{}.", api.name)) => ApiChoice::Implied,
            None => ApiChoice::Named(api.name.clone()),
        }
    }
}
