//! Finds an API's shortcuts: the user's own files, and then those that ship with ocli. A file's place
//! is its name, so running one reads no other.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Defect, Shortcut};
use crate::catalog::Api;
use crate::config::Home;
use crate::error::Result;
use crate::{bundle, files};

const MAX_BYTES: u64 = 1 << 20;
const ENDINGS: [&str; 2] = [".yaml", ".yml"];

pub enum Place {
    Bundled(String, &'static str),
    Own(PathBuf),
}

pub fn own_folder(home: &Home, api: &Api) -> Option<PathBuf> {
    Some(home.paths.config.join("shortcuts").join(api.registered_name()?))
}

/// The folders of an API's shortcuts. A later one's file replaces an earlier one's.
fn folders(home: &Home, api: &Api) -> Vec<PathBuf> {
    let of_project = |project: &crate::config::Project| {
        Some(project.folder.join(project.parts.get(api.registered_name()?)?.shortcuts.as_ref()?))
    };
    own_folder(home, api).into_iter().chain(home.trusted_project().and_then(of_project)).collect()
}

/// `calendar/agenda.yaml` is `calendar.+agenda`.
fn name_of(relative: &str) -> Option<String> {
    let stem = ENDINGS.iter().find_map(|ending| relative.strip_suffix(ending))?;
    let (groups, last) =
        stem.rsplit_once('/').map_or((String::new(), stem), |(groups, last)| (groups.replace('/', ".") + ".", last));
    Some(format!("{groups}+{last}")).filter(|_| !stem.contains('.'))
}

fn bundled(api: &Api) -> impl Iterator<Item = (String, Place)> {
    api.info.bundles.iter().flat_map(|bundle| {
        let folder = format!("shortcuts/{bundle}");
        let place = |(relative, text)| Some((name_of(relative)?, Place::Bundled(format!("{folder}/{relative}"), text)));
        bundle::files(&folder).filter_map(place).collect::<Vec<_>>()
    })
}

/// Every shortcut's name and place, without reading any.
pub fn places(home: &Home, api: &Api) -> BTreeMap<String, Place> {
    let mut all: BTreeMap<_, _> = bundled(api).collect();
    for folder in folders(home, api) {
        for entry in walkdir::WalkDir::new(&folder).follow_links(true).max_depth(8).into_iter().flatten() {
            let relative = entry
                .path()
                .strip_prefix(&folder)
                .ok()
                .and_then(|path| path.to_str())
                .map(|path| path.replace('\\', "/"));
            all.extend(relative.as_deref().and_then(name_of).map(|name| (name, Place::Own(entry.into_path()))));
        }
    }
    all
}

impl Place {
    pub fn load(&self, name: &str) -> Result<Shortcut, Defect> {
        match self {
            Self::Bundled(place, text) => Shortcut::parse(name, place, text.as_bytes()),
            Self::Own(path) => {
                let file = path.to_string_lossy().into_owned();
                match files::read_input(path, MAX_BYTES) {
                    Ok(bytes) => Shortcut::parse(name, &file, &bytes),
                    Err(error) => Err(Defect { file, line: None, message: error.message() }),
                }
            }
        }
    }
}

pub fn find(home: &Home, api: &Api, name: &str) -> Result<Option<Shortcut>> {
    let relative = name.replace('+', "").replace('.', "/");
    let is_plain = name.split('.').all(|word| !word.is_empty() && !word.contains(['/', '\\', ':']));
    if !is_plain || name_of(&format!("{relative}.yaml")).as_deref() != Some(name) {
        return Ok(None);
    }
    let own = folders(home, api).into_iter().rev().find_map(|folder| {
        ENDINGS.iter().map(|ending| folder.join(format!("{relative}{ending}"))).find(|path| path.is_file())
    });
    let place = own.map(Place::Own).or_else(|| bundled(api).find(|(known, _)| known == name).map(|(_, place)| place));
    Ok(place.map(|place| place.load(name)).transpose()?)
}

/// The shortcuts whose names start with `prefix`. A broken file is left out, and disables no other.
pub fn load_under(home: &Home, api: &Api, prefix: &str) -> Vec<Shortcut> {
    places(home, api)
        .iter()
        .filter(|(name, _)| name.starts_with(prefix))
        .filter_map(|(name, place)| place.load(name).ok())
        .collect()
}
