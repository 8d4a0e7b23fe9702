//! `config.toml`, and policy files, which have the same layout.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::Key;
use crate::error::{Error, Result};
use crate::files::{self, Durability};
use crate::{json, text};

const VERSION: u64 = 1;

/// Values by dotted key.
pub type Settings = BTreeMap<String, Value>;

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub default_api: Option<String>,
    pub apis: BTreeMap<String, ApiConfig>,
}

#[derive(Clone, Debug, Default)]
pub struct ApiConfig {
    pub settings: Settings,
    pub profiles: BTreeMap<String, Settings>,
    /// In a policy file: the origins that its rules bind.
    pub origins: Vec<String>,
}

impl Config {
    /// A key that is unknown or ill-typed is an error: skipping a misspelt `read-only` would be unsafe.
    pub fn read(path: &Path) -> Result<Self> {
        Self::lower(&load(path)?, None).map_err(|error| broken(path, &error.to_string()))
    }

    /// `folder` is what its paths are relative to, if not the working one.
    pub(super) fn lower(document: &DocumentMut, folder: Option<&Path>) -> Result<Self> {
        if let Some((key, _)) = document.iter().find(|(key, _)| !["version", "default-api", "apis"].contains(key)) {
            return Err(Error::usage(format!("{key:?} is not a top-level key; an API's keys go under [apis.NAME]")));
        }
        let mut config = Self {
            default_api: document.get("default-api").and_then(Item::as_str).map(str::to_owned),
            ..Self::default()
        };
        for (name, table) in tables("apis", document.get("apis"))? {
            let mut api = ApiConfig::default();
            for (key, item) in entries(Some(table)) {
                match key {
                    "origins" => {
                        api.origins = item.as_value().map(|list| json::strings(&from_toml(list))).unwrap_or_default()
                    }
                    "profiles" => {
                        for (profile, table) in tables("profiles", Some(item))? {
                            let settings = api.profiles.entry(profile.to_owned()).or_default();
                            entries(Some(table)).try_for_each(|(key, item)| flatten(key, item, settings, folder))?;
                            let is_api_wide =
                                |key: &&String| Key::parse(key).is_ok_and(|key| key.is_policy() && key.is_api_wide());
                            if let Some(key) = settings.keys().find(is_api_wide) {
                                return Err(Error::usage(format!(
                                    "{key} belongs under [apis.{name}], not under a profile"
                                )));
                            }
                        }
                    }
                    _ => flatten(key, item, &mut api.settings, folder)?,
                }
            }
            config.apis.insert(name.to_owned(), api);
        }
        Ok(config)
    }

    pub fn default_api(&self) -> &str {
        self.default_api.as_deref().unwrap_or(crate::bundle::BUILT_IN_API)
    }

    /// The names of an API's profiles, the default one first.
    pub fn profiles(&self, api: &str) -> impl Iterator<Item = &str> {
        let named = self.apis.get(api).into_iter().flat_map(|config| config.profiles.keys());
        std::iter::once(super::DEFAULT_PROFILE).chain(named.map(String::as_str))
    }

    /// Changes the file under a lock, keeping its comments and layout.
    pub fn edit(path: &Path, change: impl FnOnce(&mut Editor)) -> Result<()> {
        let _lock = files::lock(&path.with_extension("lock"))?;
        files::replace(path, &[Self::edited(path, change)?.as_bytes()], Durability::Stored)
    }

    /// The file's text after a change.
    pub fn edited(path: &Path, change: impl FnOnce(&mut Editor)) -> Result<String> {
        let mut editor = Editor(load(path)?);
        editor.0.entry("version").or_insert(toml_edit::value(VERSION as i64));
        change(&mut editor);
        Ok(editor.0.to_string())
    }
}

impl ApiConfig {
    /// Each setting, with its profile.
    pub fn each(&self) -> impl Iterator<Item = (Option<&str>, &String, &Value)> {
        let profiles = self.profiles.iter().map(|(profile, settings)| (Some(profile.as_str()), settings));
        let all = std::iter::once((None, &self.settings)).chain(profiles);
        all.flat_map(|(profile, settings)| settings.iter().map(move |(key, value)| (profile, key, value)))
    }

    pub(super) fn under(&mut self, profile: Option<&str>) -> &mut Settings {
        match profile {
            Some(name) => self.profiles.entry(name.to_owned()).or_default(),
            None => &mut self.settings,
        }
    }
}

pub struct Editor(DocumentMut);

impl Editor {
    pub fn set_default_api(&mut self, name: Option<&str>) {
        match name {
            Some(name) => self.0.insert("default-api", toml_edit::value(name)),
            None => self.0.remove("default-api"),
        };
    }

    fn table(&mut self, api: &str, profile: Option<&str>) -> Option<&mut dyn TableLike> {
        let steps = ["apis", api].into_iter().chain(profile.into_iter().flat_map(|name| ["profiles", name]));
        let mut table: &mut dyn TableLike = self.0.as_table_mut();
        for (depth, step) in steps.enumerate() {
            let mut new = Table::new();
            new.set_implicit(depth < 3);
            table = table.entry(step).or_insert(Item::Table(new)).as_table_like_mut()?;
        }
        Some(table)
    }

    pub fn add_profile(&mut self, api: &str, profile: &str) {
        self.table(api, Some(profile));
    }

    pub fn remove_profile(&mut self, api: &str, profile: &str) {
        if let Some(profiles) = self.table(api, None).and_then(|table| table.get_mut("profiles")?.as_table_like_mut()) {
            profiles.remove(profile);
        }
    }

    /// Sets a key, or with `None` removes it.
    pub fn set(&mut self, api: &str, profile: Option<&str>, key: &str, value: Option<&Value>) {
        let Some(table) = self.table(api, profile) else { return };
        // A person may have written `auth.type` as a nested table.
        if let Some((family, rest)) = key.split_once('.') {
            table.get_mut(family).and_then(Item::as_table_like_mut).and_then(|nested| nested.remove(rest));
        }
        match (value, table.get_mut(key)) {
            (Some(value), Some(item)) => {
                let mut new = to_toml(value);
                if let Some(old) = item.as_value() {
                    *new.decor_mut() = old.decor().clone();
                }
                *item = Item::Value(new);
            }
            (Some(value), None) => drop(table.insert(key, toml_edit::value(to_toml(value)))),
            (None, _) => drop(table.remove(key)),
        }
    }

    /// Removes an API's settings but for its policy, which removing the API must not lift.
    pub fn forget(&mut self, api: &str) {
        let Some(table) = self.table(api, None) else { return };
        keep_policy(table);
    }
}

/// Removes all but policy, at any depth, and tells whether anything is left.
fn keep_policy(table: &mut dyn TableLike) -> bool {
    let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    for key in keys.iter().filter(|key| !super::POLICY_KEYS.contains(&key.as_str())) {
        if !table.get_mut(key).and_then(Item::as_table_like_mut).is_some_and(keep_policy) {
            table.remove(key);
        }
    }
    !table.is_empty()
}

pub(super) fn load(path: &Path) -> Result<DocumentMut> {
    let bytes = files::read_if_present(path)?.unwrap_or_default();
    let text = text::decode(&bytes).map_err(|cause| broken(path, cause))?;
    let document: DocumentMut = text.parse().map_err(|cause: toml_edit::TomlError| {
        let line = cause
            .span()
            .map_or(0, |span| text.as_bytes().iter().take(span.start).filter(|byte| **byte == b'\n').count())
            + 1;
        broken(path, &format!("line {line}: {}", cause.message()))
    })?;
    files::check_version(
        path,
        document.get("version").and_then(Item::as_integer).unwrap_or(1).unsigned_abs(),
        VERSION,
    )?;
    Ok(document)
}

pub(super) fn broken(path: &Path, cause: &str) -> Error {
    Error::failed(format!("{}: {cause}", path.display())).suggest("Correct that file in an editor.")
}

fn entries(item: Option<&Item>) -> impl Iterator<Item = (&str, &Item)> {
    item.and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter)
}

/// The members of a table of tables. In any other shape, what they say would be lost.
fn tables<'a>(key: &str, item: Option<&'a Item>) -> Result<impl Iterator<Item = (&'a str, &'a Item)>> {
    let mut all = item.map(|item| ("NAME", item)).into_iter().chain(entries(item));
    match all.find(|(_, item)| !item.is_table_like()) {
        Some((name, _)) => Err(Error::usage(format!("{key} must hold tables, each written as [{key}.{name}]"))),
        None => Ok(entries(item)),
    }
}

fn flatten(key: &str, item: &Item, settings: &mut Settings, folder: Option<&Path>) -> Result<()> {
    if item.is_table_like() {
        return entries(Some(item))
            .try_for_each(|(inner, item)| flatten(&format!("{key}.{inner}"), item, settings, folder));
    }
    let (known, written) = (Key::parse(key)?, json::to_text(&item.as_value().map(from_toml).unwrap_or_default()));
    let placed = folder.filter(|_| known.names_a_file()).map(|folder| folder.join(&written).display().to_string());
    settings.insert(key.to_owned(), known.value(&placed.unwrap_or(written))?);
    Ok(())
}

pub(super) fn from_toml(value: &toml_edit::Value) -> Value {
    match value {
        toml_edit::Value::String(text) => text.value().as_str().into(),
        toml_edit::Value::Integer(number) => (*number.value()).into(),
        toml_edit::Value::Array(items) => items.iter().map(from_toml).collect(),
        other => other.clone().decorated("", "").to_string().into(),
    }
}

fn to_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Array(items) => items.iter().map(to_toml).collect(),
        Value::String(text) => text.into(),
        other => other.to_string().parse().unwrap_or_else(|_| other.to_string().into()),
    }
}
