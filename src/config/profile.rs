//! One API's settings under one profile.

use std::time::Duration;

use serde_json::Value;

use super::{Home, Settings};
use crate::error::{Error, Login, Result, Task};
use crate::text;

pub const DEFAULT_PROFILE: &str = "default";

#[derive(Clone, Debug)]
pub struct Profile {
    pub name: String,
    /// Whether the caller named it, so that what it has of its own beats the environment.
    pub is_asked_for: bool,
    /// For a named profile: the settings that it does not inherit.
    own: Settings,
    settings: Settings,
}

impl Profile {
    /// The profile that `asked`, the environment or the API's own `profile` key names.
    pub fn select(home: &Home, api: &str, asked: Option<&str>) -> Result<Self> {
        let config = home.config.apis.get(api);
        let mut settings = config.map(|config| config.settings.clone()).unwrap_or_default();
        let configured = settings.get("profile").and_then(Value::as_str);
        let asked = asked.or(home.world.variable("OCLI_PROFILE"));
        let (name, mut own) = (asked.or(configured).unwrap_or(DEFAULT_PROFILE).to_owned(), Settings::new());
        if name != DEFAULT_PROFILE {
            own = config.and_then(|config| config.profiles.get(&name)).cloned().ok_or_else(|| {
                let known: Vec<_> = home.config.profiles(api).collect();
                let login = Login { api: Some(api.to_owned()), profile: Some(name.clone()), ..Login::default() };
                Error::usage(format!("{api} has no profile {name:?}; it has {}", text::listing(&known, 10)))
                    .suggest(Task::LogIn(login))
            })?;
            // These say who the caller is, so another account or server must not inherit them.
            settings.retain(|key, _| key != "token-command" && !key.starts_with("header."));
            settings.extend(own.clone());
        }
        Ok(Self { name, is_asked_for: asked.is_some(), own, settings })
    }

    /// For a description that is not registered.
    pub fn empty() -> Self {
        Self { name: DEFAULT_PROFILE.to_owned(), is_asked_for: false, own: Settings::new(), settings: Settings::new() }
    }

    pub fn is_default(&self) -> bool {
        self.name == DEFAULT_PROFILE
    }

    /// Whether a named profile sets a key that starts like this itself.
    pub fn has_own(&self, start: &str) -> bool {
        self.own.keys().any(|key| key.starts_with(start))
    }

    pub fn has_own_server(&self) -> bool {
        self.has_own("base-url") || self.has_own("server.")
    }

    pub fn value(&self, key: &str) -> Option<&Value> {
        self.settings.get(key)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.settings.get(key)?.as_str()
    }

    pub fn count(&self, key: &str) -> Option<u64> {
        self.settings.get(key)?.as_u64()
    }

    pub fn duration(&self, key: &str) -> Option<Duration> {
        Duration::try_from_secs_f64(self.settings.get(key)?.as_f64()?).ok()
    }

    /// The names and values of a family of keys, such as `header.`.
    pub fn family<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.settings.iter().filter_map(move |(key, value)| Some((key.strip_prefix(prefix)?, value.as_str()?)))
    }
}

/// The start of an API's environment variables: `OCLI_MY_API_`, or `OCLI_` for one with no name.
pub fn variable_prefix(api: Option<&str>) -> String {
    api.map_or_else(
        || "OCLI_".to_owned(),
        |name| format!("OCLI_{}_", name.to_ascii_uppercase().replace(['-', '.'], "_")),
    )
}
