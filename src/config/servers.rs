//! Which server a call goes to.

use std::collections::BTreeMap;

use url::Url;

use super::Profile;
use crate::error::{Control, Error, Phrase, Result, Task, phrase};
use crate::model::{self, Info, Server};
use crate::world::World;

/// An API's servers, and the base URLs that may replace them, in order of precedence.
#[derive(Clone)]
pub struct Servers {
    pub from_flag: Option<Url>,
    pub from_environment: Option<Url>,
    pub from_profile: Option<Url>,
    pub source_url: Option<String>,
    name: Option<String>,
    declared: Vec<Server>,
    others: Vec<Server>,
    variables: BTreeMap<String, String>,
}

impl Servers {
    pub fn new(world: &World, name: Option<&str>, info: &Info, profile: &Profile, flag: Option<&str>) -> Result<Self> {
        let variable = format!("{}BASE_URL", super::variable_prefix(name));
        let own_prefix = super::variable_prefix(name.map(|name| format!("{name}-{}", profile.name)).as_deref());
        let has_own_credential = || {
            ["TOKEN", "PASSWORD", "CLIENT_SECRET"]
                .iter()
                .any(|ending| world.variable(&format!("{own_prefix}{ending}")).is_some())
        };
        let is_beaten = profile.has_own_server() && (profile.is_asked_for || has_own_credential());
        let parse = |place: Phrase, url: Option<&str>| {
            url.map(model::http_url)
                .transpose()
                .map_err(|cause| Error::input(cause).within(place).suggest("Write it as https://host[:port][/path]."))
        };
        Ok(Self {
            from_flag: parse(Control::BaseUrl.into(), flag)?,
            from_environment: parse(variable.as_str().into(), world.variable(&variable).filter(|_| !is_beaten))?,
            from_profile: parse("base-url".into(), profile.text("base-url"))?,
            source_url: info.source_url.clone(),
            name: name.map(str::to_owned),
            declared: info.servers.clone(),
            others: info.other_servers.clone(),
            variables: profile.family("server.").map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        })
    }

    pub fn replacement(&self) -> Option<&Url> {
        self.from_flag.as_ref().or(self.from_environment.as_ref()).or(self.from_profile.as_ref())
    }

    /// A server's URL with its variables filled. One with no value is left as it is written.
    fn filled(&self, server: &Server) -> String {
        model::substitute(&server.url, |name| {
            self.variables.get(name).or(server.defaults.get(name)).cloned().unwrap_or_else(|| format!("{{{name}}}"))
        })
    }

    fn usable(&self, server: &Server) -> Option<Url> {
        model::absolute(Some(&self.filled(server)).filter(|url| !url.contains('{'))?, self.source_url.as_deref())
    }

    /// The path that a server puts before every operation's, without a last slash.
    fn path_of(&self, server: &Server) -> String {
        let url = self.filled(server);
        let path = match url.split_once("//") {
            Some((_, rest)) => rest.find('/').map_or("", |slash| &rest[slash..]),
            None if url.starts_with('{') || model::absolute(&url, None).is_some() => {
                url.find('/').map_or("", |slash| &url[slash..])
            }
            None => &url,
        };
        let segments = path
            .split('?')
            .next()
            .unwrap_or_default()
            .split('/')
            .filter(|segment| !matches!(*segment, "" | "." | ".."));
        // A leading variable, such as `{basePath}`, stands for wherever the API is mounted.
        segments.skip_while(|segment| segment.contains('{')).map(|segment| format!("/{segment}")).collect()
    }

    /// The base URL for an operation with these servers of its own, which may be none.
    pub fn base(&self, own: &[Server]) -> Result<Url> {
        self.base_with(self.replacement(), own)
    }

    pub fn base_with(&self, replacement: Option<&Url>, own: &[Server]) -> Result<Url> {
        let servers = if own.is_empty() { &self.declared } else { own };
        let with_path = |mut origin: Url| {
            origin.set_path(&servers.first().map(|server| self.path_of(server)).unwrap_or_default());
            origin
        };
        let declared_origin = || self.declared.iter().find_map(|server| self.usable(server)).map(with_path);
        let source_origin = || Some(with_path(self.source_url.as_deref()?.parse().ok()?));
        let found = match replacement {
            Some(base) if base.path() == "/" => Some(with_path(base.clone())),
            Some(base) => Some(base.clone()),
            None => {
                servers.iter().find_map(|server| self.usable(server)).or_else(declared_origin).or_else(source_origin)
            }
        };
        let unfilled =
            |url: &Url| model::placeholders(&crate::text::percent_decode(url.path())).next().map(str::to_owned);
        if let Some(variable) = found.as_ref().and_then(unfilled) {
            let suggestion = match &self.name {
                Some(name) => Task::Set(format!("{name}.server.{variable}"), "VALUE".to_owned()).into(),
                None => phrase!("Give the whole ", Control::BaseUrl, ", with its path."),
            };
            return Err(Error::usage(format!("the server's variable {{{variable}}} has no value")).suggest(suggestion));
        }
        found.ok_or_else(|| {
            let suggestion = match &self.name {
                Some(name) => Task::Set(format!("{name}.base-url"), "https://HOST".to_owned()).into(),
                None => phrase!("Add ", Control::BaseUrl.set_to("https://HOST"), "."),
            };
            let declared = servers.first().map(|server| format!(" (it has {})", server.url)).unwrap_or_default();
            Error::usage(format!("the description names no server that can be called{declared}")).suggest(suggestion)
        })
    }

    /// The servers that the description declares, or else where it came from.
    pub fn declared_urls(&self) -> Vec<Url> {
        let usable = self.declared.iter().chain(&self.others).filter_map(|server| self.usable(server));
        usable.chain(self.base_with(None, &[]).ok()).collect()
    }

    /// Every URL that is known to be this API.
    pub fn all_urls(&self) -> Vec<Url> {
        [&self.from_flag, &self.from_environment, &self.from_profile]
            .into_iter()
            .flatten()
            .cloned()
            .chain(self.declared_urls())
            .collect()
    }

    /// What `path` may be relative to this API's servers, the likeliest first.
    pub fn relative_paths<'p>(&self, path: &'p str) -> Vec<&'p str> {
        let replaced = [&self.from_flag, &self.from_environment, &self.from_profile].into_iter().flatten();
        let replaced =
            replaced.map(|url| url.path().trim_end_matches('/').to_owned()).filter(|prefix| !prefix.is_empty());
        let prefixes = replaced
            .chain(self.declared.iter().chain(&self.others).map(|server| self.path_of(server)))
            .chain([String::new()]);
        let strip = |prefix: String| {
            let (start, rest) = path.split_at_checked(prefix.len())?;
            (start.eq_ignore_ascii_case(&prefix) && (rest.is_empty() || rest.starts_with('/'))).then_some(rest)
        };
        prefixes.filter_map(strip).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// An auth endpoint, which may be relative to `base` or start with `{auth_origin}`.
    pub fn endpoint(&self, written: &str, base: Option<&Url>) -> Option<Url> {
        let on_base =
            |server: &&Server| self.usable(server).zip(base).is_some_and(|(url, base)| url.origin() == base.origin());
        let auth_origin = self
            .declared
            .iter()
            .find(on_base)
            .and_then(|server| server.auth_origin.clone())
            .or(base.map(model::origin));
        let folder = base.map(|base| format!("{}/", base.as_str().trim_end_matches('/')));
        model::absolute(&written.replace("{auth_origin}", &auth_origin.unwrap_or_default()), folder.as_deref())
    }
}
