//! Registering a description under a name, and reading it again.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::logins::Move;
use super::{Engine, Notice, NoticeKind, Settings};
use crate::bundle::BUILT_IN_API;
use crate::catalog::registry::{self, Changes, Draft};
use crate::catalog::{self, Source, discovery};
use crate::config::{self, Config, DEFAULT_PROFILE, Home};
use crate::error::{Again, Control, Error, Kind, Result, Task, phrase};
use crate::model::{self, BUILT_INS};
use crate::openapi::MAX_DESCRIPTION_BYTES;
use crate::{files, pipeline, text};

/// A description, and the name to keep it under.
#[derive(Clone, Debug, Default)]
pub struct Registration {
    /// The first word of its commands' names.
    pub name: String,
    /// A JSON or YAML file, a folder of them, or a URL, which may be a server's address or its docs page.
    pub source: String,
    /// OpenAPI Overlays to apply. With none, an API that exists keeps those that it has.
    pub overlays: Vec<PathBuf>,
    /// Other origins that a remote description may refer to.
    pub allowed_origins: Vec<String>,
    /// Headers for fetching it, which go only to its own origin.
    pub headers: Vec<(String, String)>,
    /// How it is fetched. A base URL among them becomes the API's, under their profile.
    pub settings: Settings,
    /// Whether a new version may rename commands, lose most of them, or let the API's credential go to a new origin.
    pub confirmed: bool,
    /// Whether an API that exists is to have the names that a new one would get. Its old names go on working.
    pub renames: bool,
}

impl Engine {
    /// Reads a description and keeps a copy of it. Registering the same source again updates the API.
    pub fn register(&mut self, registration: &Registration) -> Result<()> {
        registration.add(&self.home)?.commit(&self.home)?;
        *self = Self::at(Home::open(Arc::clone(&self.home.world))?);
        Ok(())
    }
}

/// A description that has been read, and is not stored yet.
pub(crate) struct Pending<'a> {
    registration: &'a Registration,
    pub draft: Draft,
    /// The source as it will be stored.
    pub source: String,
    /// The registration's, under a profile that exists already.
    pub settings: Settings,
    base_url: Option<Value>,
}

impl Registration {
    /// Reads it as a new API, or as the same one again.
    pub(crate) fn add(&self, home: &Home) -> Result<Pending<'_>> {
        let name = &self.name;
        check_new_name(home, name)?;
        let before = registry::is_registered(home, name).then(|| registry::header(home, name)).transpose()?;
        self.read(home, before.as_ref().map(|header| header.source.as_str()))
    }

    /// Reads it as the next version of an API, from whichever source.
    pub(crate) fn update(&self, home: &Home) -> Result<Pending<'_>> {
        self.read(home, None)
    }

    fn profile(&self) -> Option<&str> {
        self.settings.profile.as_deref().filter(|profile| *profile != DEFAULT_PROFILE)
    }

    /// `only_from` is the source that it must turn out to have.
    fn read(&self, home: &Home, only_from: Option<&str>) -> Result<Pending<'_>> {
        let name = self.name.as_str();
        home.check_own(name)?;
        let given = Source::parse(&self.source)?;
        let overlay = |path: &PathBuf| {
            Ok((
                std::path::absolute(path).as_ref().unwrap_or(path).display().to_string(),
                files::read_input(path, MAX_DESCRIPTION_BYTES)?.into(),
            ))
        };
        let overlays = self.overlays.iter().map(overlay).collect::<Result<Vec<_>>>()?;
        let origin = |url: &String| {
            model::http_url(url)
                .map(|url| model::origin(&url))
                .map_err(|cause| Error::usage(cause).within("an allowed origin"))
        };
        let allowed_origins = self.allowed_origins.iter().map(origin).collect::<Result<Vec<_>>>()?;
        let mut base_url =
            self.settings.base_url.as_deref().map(|url| config::Key::parse("base-url")?.value(url)).transpose()?;
        self.profile().map(config::check_profile_name).transpose()?;
        let existing = self.profile().filter(|asked| home.config.profiles(name).any(|known| known == *asked));
        let settings =
            Settings { profile: Some(existing.unwrap_or(DEFAULT_PROFILE).to_owned()), ..self.settings.clone() };

        let before = registry::is_registered(home, name).then(|| registry::header(home, name)).transpose()?;
        let all_origins =
            [before.map(|header| header.allowed_origins).unwrap_or_default(), allowed_origins.clone()].concat();
        // A new profile's server must not get the default profile's token.
        let base_url_now = settings.base_url.clone().filter(|_| existing == self.profile());
        let fetching = Settings { base_url: base_url_now, ..settings.clone() };
        let fetch =
            catalog::remembering(pipeline::fetcher(home, Some(name), &given, &fetching, &self.headers, &all_origins));
        let address =
            if let Source::Remote(url) = &given { Some(url).filter(|url| !discovery::is_file(url)) } else { None };
        let (found, trail) = match address.map(|address| discovery::find(address, &all_origins, &fetch)) {
            Some(Ok(found)) => (Some(found).filter(|found| Some(found) != address), None),
            Some(Err(trail)) => (None, Some(trail)),
            None => (None, None),
        };
        let source = found.clone().map_or_else(|| given.clone(), Source::Remote);
        let shown = source.to_string();
        if only_from.is_some_and(|before| before != shown) {
            return Err(Error::new(Kind::AlreadyExists, format!("an API named {name} exists, from another source"))
                .suggest(Task::UpdateApi(name.to_owned(), self.source.clone())));
        }
        let overlays = Some(overlays).filter(|overlays| !overlays.is_empty());
        let request = registry::Request { name, source, overlays, allowed_origins, renames: self.renames };
        let draft = Draft::prepare(home, request, &fetch).map_err(|error| match trail {
            Some(trail) => trail.explain(error),
            None => error,
        })?;
        let mut settings = settings;
        // Whoever gives a server's address means that server, whichever its description names.
        let servers = settings.connect(home, Some(name), draft.info())?.servers;
        if let Some((address, declared)) =
            address.filter(|_| found.is_some() && servers.replacement().is_none()).zip(servers.base(&[]).ok())
            && declared.origin() != address.origin()
            && discovery::is_the_server(address, &declared)
        {
            (settings.base_url, base_url) = (Some(model::origin(address)), Some(model::origin(address).into()));
        }
        Ok(Pending { registration: self, draft, source: shown, settings, base_url })
    }
}

impl Pending<'_> {
    /// The changes that need the caller's consent, in words.
    fn grave_changes(&self, changes: &Changes) -> Vec<String> {
        let Registration { name, renames, .. } = self.registration;
        let mut grave = Vec::new();
        if !changes.new_origins.is_empty() {
            grave.push(format!("let {name}'s credential go to {}", changes.new_origins.join(", ")));
        }
        if changes.loses_most {
            let cause = "a server may describe only what its caller can use, so check that you are logged in";
            grave.push(format!("remove {} of its commands ({cause})", changes.removed.len()));
        }
        if *renames && !changes.renamed.is_empty() {
            grave
                .push(format!("rename {}, as `details` lists", text::counted(changes.renamed.len() as u64, "command")));
        }
        grave
    }

    pub fn commit(self, home: &Home) -> Result<Option<Notice>> {
        let (Registration { name, confirmed, .. }, changes) = (self.registration, self.draft.changes.as_ref());
        let grave = changes.map(|changes| self.grave_changes(changes)).unwrap_or_default().join(", and ");
        if !grave.is_empty() && !confirmed {
            let message =
                phrase!("the new description would {grave}, which needs ", Control::Yes, "; nothing was changed");
            let mut error = Error::new(Kind::ConfirmationRequired, message);
            error.details = changes.filter(|changes| !changes.renamed.is_empty()).map(|changes| json!(changes.renamed));
            return Err(error.suggest(Again::with(Control::Yes)));
        }
        let unread = self.draft.unread_overlays.join(", ");
        let message = format!("the stored copy was used for each overlay whose file is not found: {unread}");
        let unread = (!unread.is_empty()).then(|| Notice::new(NoticeKind::Omitted, message));
        let is_moved = self.base_url.is_some() || changes.is_some_and(|changes| !changes.new_origins.is_empty());
        let profile = self.registration.profile().filter(|_| self.base_url.is_some());
        let store = || {
            // The base URL goes first, so that the API never exists with the vendor's own server in its place.
            if let Some(url) = &self.base_url {
                Config::edit(&home.paths.config_file(), |file| file.set(name, profile, "base-url", Some(url)))?;
            }
            self.draft.commit(home, name)
        };
        if !is_moved {
            return store().map(|()| unread);
        }
        let left = Move { api: name, profile, is_confirmed: *confirmed }.make(home, store)?;
        Ok(left.into_iter().chain(unread).reduce(|first, second| first.and(Some(second))))
    }
}

pub(super) fn check_new_name(home: &Home, name: &str) -> Result<()> {
    config::check_api_name(name)?;
    let another = format!("Choose another name, such as my-{name}.");
    if BUILT_INS.contains(&name) && !registry::is_registered(home, name) || name == BUILT_IN_API {
        return Err(Error::usage(format!("{name} is built in")).suggest(another));
    }
    let prefix = config::variable_prefix(Some(name));
    let shares_variables = |other: &String| other != name && config::variable_prefix(Some(other)) == prefix;
    match registry::names(home).into_iter().find(shares_variables) {
        Some(other) => {
            Err(Error::usage(format!("{name} would share {prefix}TOKEN with the API {other}")).suggest(another))
        }
        None => Ok(()),
    }
}
