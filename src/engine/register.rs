//! Registering a description under a name, and reading it again.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use super::{Engine, Settings};
use crate::bundle::BUILT_IN_API;
use crate::catalog::Source;
use crate::catalog::registry::{self, Draft};
use crate::config::{self, Config, DEFAULT_PROFILE, Home};
use crate::error::{Again, Control, Error, Kind, Result, Task, phrase};
use crate::model::{self, BUILT_INS};
use crate::openapi::MAX_DESCRIPTION_BYTES;
use crate::{files, pipeline};

/// A description, and the name to keep it under.
#[derive(Clone, Debug, Default)]
pub struct Registration {
    /// The first word of its commands' names.
    pub name: String,
    /// A JSON or YAML file, a folder of them, or a URL.
    pub source: String,
    /// OpenAPI Overlays to apply. With none, an API that exists keeps those that it has.
    pub overlays: Vec<PathBuf>,
    /// Other origins that a remote description may refer to.
    pub allowed_origins: Vec<String>,
    /// Headers for fetching it, which go only to its own origin.
    pub headers: Vec<(String, String)>,
    /// How it is fetched. A base URL among them becomes the API's, under their profile.
    pub settings: Settings,
    /// Whether a new version may let the API's credential go to an origin that the last did not.
    pub confirmed: bool,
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
        let source = Source::parse(&self.source)?;
        if registry::is_registered(home, name) && registry::header(home, name)?.source != source.to_string() {
            return Err(Error::new(Kind::AlreadyExists, format!("an API named {name} exists, from another source"))
                .suggest(Task::UpdateApi(name.clone(), self.source.clone())));
        }
        self.read(home, source)
    }

    /// Reads it as the next version of an API, from whichever source.
    pub(crate) fn update(&self, home: &Home) -> Result<Pending<'_>> {
        self.read(home, Source::parse(&self.source)?)
    }

    fn profile(&self) -> Option<&str> {
        self.settings.profile.as_deref().filter(|profile| *profile != DEFAULT_PROFILE)
    }

    fn read(&self, home: &Home, source: Source) -> Result<Pending<'_>> {
        let name = self.name.as_str();
        let overlay =
            |path: &PathBuf| Ok((path.display().to_string(), files::read_input(path, MAX_DESCRIPTION_BYTES)?.into()));
        let overlays = self.overlays.iter().map(overlay).collect::<Result<Vec<_>>>()?;
        let origin = |url: &String| {
            model::http_url(url)
                .map(|url| model::origin(&url))
                .map_err(|cause| Error::usage(cause).within("an allowed origin"))
        };
        let allowed_origins = self.allowed_origins.iter().map(origin).collect::<Result<Vec<_>>>()?;
        let base_url =
            self.settings.base_url.as_deref().map(|url| config::Key::parse("base-url")?.value(url)).transpose()?;
        self.profile().map(config::check_profile_name).transpose()?;
        let existing = self.profile().filter(|asked| home.config.profiles(name).any(|known| known == *asked));
        let settings =
            Settings { profile: Some(existing.unwrap_or(DEFAULT_PROFILE).to_owned()), ..self.settings.clone() };

        let before = registry::is_registered(home, name).then(|| registry::header(home, name)).transpose()?;
        let all_origins =
            [before.map(|header| header.allowed_origins).unwrap_or_default(), allowed_origins.clone()].concat();
        let fetch = pipeline::fetcher(home, Some(name), &source, &settings, &self.headers, &all_origins);
        let shown = source.to_string();
        let overlays = Some(overlays).filter(|overlays| !overlays.is_empty());
        let draft = Draft::prepare(home, registry::Request { name, source, overlays, allowed_origins }, &fetch)?;
        Ok(Pending { registration: self, draft, source: shown, settings, base_url })
    }
}

impl Pending<'_> {
    pub fn commit(self, home: &Home) -> Result<()> {
        let Registration { name, confirmed, .. } = self.registration;
        let new_origins = self.draft.changes.as_ref().map(|changes| changes.new_origins.join(", ")).unwrap_or_default();
        if !new_origins.is_empty() && !confirmed {
            let change = format!("the new description would let {name}'s credential go to {new_origins}");
            let message = phrase!("{change}, which needs ", Control::Yes, "; nothing was changed");
            return Err(Error::new(Kind::ConfirmationRequired, message).suggest(Again::with(Control::Yes)));
        }
        // The base URL goes first, so that the API never exists with the vendor's own server in its place.
        if let Some(url) = &self.base_url {
            let profile = self.registration.profile();
            Config::edit(&home.paths.config_file(), |file| file.set(name, profile, "base-url", Some(url)))?;
        }
        self.draft.commit(home, name)
    }
}

fn check_new_name(home: &Home, name: &str) -> Result<()> {
    config::check_api_name(name)?;
    let another = format!("Choose another name, such as my-{name}.");
    if BUILT_INS.contains(&name) || name == BUILT_IN_API {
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
