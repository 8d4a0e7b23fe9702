//! `ocli.toml`: a project's APIs and settings. It comes with a checkout, so until it is trusted only its policy counts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::file::{broken, from_toml, load};
use super::trust::{Record, Trust};
use super::{Config, Key, Paths, paths};
use crate::error::{Error, Result};
use crate::{files, json};

pub const PROJECT_FILE: &str = "ocli.toml";
const LARGEST_FILE: u64 = 1 << 20;
const PART_KEYS: [&str; 5] = ["source", "sha256", "overlays", "shortcuts", "allow-origins"];

#[derive(Clone)]
pub struct Project {
    pub folder: PathBuf,
    pub config: Config,
    pub parts: BTreeMap<String, Parts>,
    pub trust: Trust,
    /// Tells it from any other checkout.
    pub id: String,
    /// Where its state is, outside the checkout.
    pub store: PathBuf,
    /// Of the file's text, as it was read.
    pub digest: String,
}

/// What one of its APIs is made of. Paths are relative to its folder.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Parts {
    /// With none, the settings are for an API that the user has.
    pub source: Option<String>,
    pub sha256: Option<String>,
    pub overlays: Vec<String>,
    pub shortcuts: Option<String>,
    pub allow_origins: Vec<String>,
}

impl Parts {
    pub fn local_source(&self) -> Option<&String> {
        self.source.as_ref().filter(|source| !source.contains("://"))
    }
}

impl Project {
    /// The nearest one at or above a folder. Nothing but its own file is read, unless it was once trusted.
    pub fn find(start: &Path, paths: &Paths) -> Result<Option<Self>> {
        let Some((folder, about)) =
            start.ancestors().find_map(|folder| Some((folder, folder.join(PROJECT_FILE).symlink_metadata().ok()?)))
        else {
            return Ok(None);
        };
        let file = folder.join(PROJECT_FILE);
        if !about.is_file() || about.len() > LARGEST_FILE {
            return Err(broken(&file, "it must be a plain file of at most 1 MB, and no link"));
        }
        let mut document = load(&file)?;
        let digest = files::digest([document.to_string()]);
        let mut parts = BTreeMap::new();
        let apis = document
            .get_mut("apis")
            .and_then(|apis| apis.as_table_like_mut())
            .into_iter()
            .flat_map(|apis| apis.iter_mut());
        for (name, table) in apis.filter_map(|(name, api)| Some((name.get().to_owned(), api.as_table_like_mut()?))) {
            let own: Value =
                PART_KEYS.iter().filter_map(|key| Some((*key, from_toml(table.remove(key)?.as_value()?)))).collect();
            let own = serde_json::from_value(own).map_err(|cause| broken(&file, &format!("[apis.{name}]: {cause}")))?;
            parts.extend((name != "*").then_some((name, own)));
        }
        let config = Config::lower(&document, Some(folder)).map_err(|error| broken(&file, &error.to_string()))?;
        parts
            .keys()
            .try_for_each(|name| super::check_api_name(name))
            .map_err(|error| broken(&file, &error.to_string()))?;
        let id = files::digest([folder.to_string_lossy().as_bytes()])[..16].to_owned();
        let store = paths.state.join("projects").join(&id);
        let trust = Record::read(&store)?.map_or(Trust::NotGiven, |record| record.judge(&digest));
        Ok(Some(Self { folder: folder.to_owned(), config, parts, trust, id, store, digest }))
    }

    pub fn file(&self) -> PathBuf {
        self.folder.join(PROJECT_FILE)
    }

    pub fn is_trusted(&self) -> bool {
        matches!(self.trust, Trust::Given { .. })
    }

    /// Whether it has more than policy for an API.
    pub fn sets_up(&self, name: &str) -> bool {
        let has_settings =
            self.config.apis.get(name).is_some_and(|api| api.each().any(|(_, key, _)| !super::is_policy(key)));
        has_settings || self.parts.get(name).is_some_and(|parts| parts.source.is_some() || parts.shortcuts.is_some())
    }

    /// Refuses a path that leads out of the project, by a link too.
    pub fn check_within(&self, path: &Path) -> Result<()> {
        if paths::resolve(path).starts_with(paths::resolve(&self.folder)) && path.exists() {
            return Ok(());
        }
        Err(Error::input(format!("{} is not within the project, so nothing was trusted", path.display()))
            .suggest("Put the file in the project's folder, and name it by a relative path."))
    }

    /// The files and folders that it names, once they and its settings are seen to be fit to share.
    pub fn checked_paths(&self) -> Result<Vec<PathBuf>> {
        let own = self
            .parts
            .values()
            .flat_map(|parts| parts.local_source().into_iter().chain(&parts.overlays).chain(&parts.shortcuts));
        let mut all: Vec<PathBuf> = own.map(|path| self.folder.join(path)).collect();
        for (_, key, value) in self.config.apis.values().flat_map(super::ApiConfig::each) {
            if is_personal(key, value) {
                return Err(Error::input(format!(
                    "{key} is a secret or a person's own, and does not belong in {PROJECT_FILE}"
                ))
                .suggest("Remove it there, and let each user set it."));
            }
            all.extend(Key::parse(key)?.names_a_file().then(|| json::to_text(value).into()));
        }
        all.iter().try_for_each(|path| self.check_within(path)).map(|()| all)
    }
}

pub fn is_personal(key: &str, value: &Value) -> bool {
    Key::is_secret(key, value) || ["credential-store", "client-key", "auth.key-file"].contains(&key)
}
