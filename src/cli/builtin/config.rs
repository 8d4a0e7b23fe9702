//! `ocli config`.

use serde_json::{Value, json};

use super::grammar::Config as Command;
use crate::bundle::BUILT_IN_API;
use crate::catalog::{Api, registry};
use crate::cli::{Exit, Invocation};
use crate::config::{self, Config, DEFAULT_PROFILE, Home, Key};
use crate::engine::logins::Move;
use crate::error::{Error, Kind, Result, Task};
use crate::pipeline::{Patterns, Settings};
use crate::shortcut::library;
use crate::{json, secret, text};

const DEFAULT_API: &str = "default-api";

/// A key with the API and profile that it is set for.
struct Target<'a> {
    api: &'a str,
    profile: Option<&'a str>,
    key: Key<'a>,
}

impl<'a> Target<'a> {
    fn parse(invocation: &'a Invocation, written: &'a str) -> Result<Self> {
        let home = &invocation.selection.home;
        let cuts = || written.match_indices('.').map(|(dot, _)| (&written[..dot], &written[dot + 1..]));
        let unregistered = || {
            cuts()
                .find(|(_, key)| Key::parse(key).is_ok())
                .or_else(|| cuts().next())
                .filter(|_| Key::parse(written).is_err())
        };
        let (api, name) = registry::split(home, written).or_else(unregistered).ok_or_else(|| {
            let example = invocation.selection.chosen().unwrap_or("API");
            Error::usage(format!("a key starts with its API's name, as in {example}.{written}"))
                .suggest(Task::ExplainSettings)
        })?;
        config::check_api_name(api)?;
        let key = Key::parse(name)?;
        let asked = invocation.options.settings.profile.as_deref();
        if key.is_api_wide() && asked.is_some_and(|profile| profile != DEFAULT_PROFILE) {
            return Err(
                Error::usage(format!("{name} holds for all of an API's profiles")).suggest("Leave out --profile.")
            );
        }
        let profile = asked
            .or(home.world.variable("OCLI_PROFILE").filter(|_| !key.is_policy()))
            .filter(|profile| *profile != DEFAULT_PROFILE && !key.is_api_wide());
        profile.map(config::check_profile_name).transpose()?;
        Ok(Self { api, profile, key })
    }

    fn write(&self, invocation: &Invocation, value: Option<&Value>) -> Result<Exit> {
        if invocation.selection.home.is_separate(self.api) && !self.key.is_policy() {
            invocation.selection.home.check_own(self.api)?;
        }
        let report = row(self.api, self.profile, self.key.name, value.unwrap_or(&Value::Null));
        let file = invocation.selection.home.paths.config_file();
        let edit = || Config::edit(&file, |file| file.set(self.api, self.profile, self.key.name, value));
        let moving = Move { api: self.api, profile: self.profile, is_confirmed: invocation.options.controls.confirmed };
        invocation.change(report.clone(), || {
            match self.key.names_a_server() {
                true => invocation.tell(moving.make(&invocation.selection.home, edit)?),
                false => edit()?,
            }
            Ok(report)
        })
    }
}

fn row(api: &str, profile: Option<&str>, key: &str, value: &Value) -> Value {
    let shown = if Key::is_secret(key, value) && !value.is_null() { &json!(secret::MASK) } else { value };
    json!({"key": format!("{api}.{key}"), "value": shown, "profile": profile})
}

pub fn run(invocation: &Invocation, command: Command) -> Result<Exit> {
    let home = &invocation.selection.home;
    match command {
        Command::Get { key } if key == DEFAULT_API => invocation.print(&home.config.default_api().into()),
        Command::Set { key, value } if key == DEFAULT_API => super::spec::make_default(invocation, &value),
        Command::Unset { key } if key == DEFAULT_API => super::spec::make_default(invocation, BUILT_IN_API),
        Command::Get { key } => {
            let Target { api, profile, key: Key { name, .. } } = Target::parse(invocation, &key)?;
            let profile = config::Profile::select(home, api, Some(profile.unwrap_or(DEFAULT_PROFILE)))?;
            let value = profile
                .value(name)
                .ok_or_else(|| Error::new(Kind::NotFound, format!("{key} is not set")).suggest(Task::ListSettings))?;
            invocation.print(&row(api, None, name, value)["value"])
        }
        Command::Set { key, value } => set(invocation, &Target::parse(invocation, &key)?, &value),
        Command::Unset { key } => Target::parse(invocation, &key)?.write(invocation, None),
        Command::List { name } => {
            let mut rows: Vec<Value> = home
                .config
                .default_api
                .iter()
                .map(|api| json!({"key": DEFAULT_API, "value": api, "profile": null}))
                .collect();
            for (api, config) in
                home.config.apis.iter().filter(|(api, _)| {
                    name.as_ref().or(invocation.options.api.as_ref()).is_none_or(|name| name == *api)
                })
            {
                rows.extend(config.each().map(|(profile, key, value)| row(api, profile, key, value)));
            }
            invocation.print(&rows.into())
        }
    }
}

fn set(invocation: &Invocation, target: &Target, typed: &str) -> Result<Exit> {
    let (home, key) = (&invocation.selection.home, &target.key);
    // These may be needed to fetch the description. Any other key for an unknown API is a slip.
    let precedes_adding = key.names_a_file()
        || key.name.starts_with("auth.")
        || ["base-url", "proxy", "token-command", "timeout"].contains(&key.name);
    let is_near_another = registry::names(home).iter().any(|name| {
        !text::nearest(target.api, [name.as_str()]).is_empty() && strsim::damerau_levenshtein(name, target.api) <= 1
    });
    if !registry::exists(home, target.api) && (!precedes_adding || is_near_another && key.name == "base-url") {
        return Err(Api::unknown(home, target.api));
    }
    if key.names_a_file() {
        std::fs::File::open(typed).map_err(|cause| Error::unreadable(typed.as_ref(), cause))?;
    }
    let value = key.value(typed)?;
    if ["allow", "deny"].contains(&key.name) {
        check_patterns(
            home,
            &*Api::open(home, target.api)?,
            &json::strings(&value),
            invocation.options.input.no_validate,
        )?;
    }
    target.write(invocation, Some(&value))
}

fn check_patterns(home: &Home, api: &Api, patterns: &[String], takes_undescribed: bool) -> Result<()> {
    let servers_of = |profile: &str| {
        let settings = Settings { profile: Some(profile.to_owned()), ..Settings::default() };
        settings.connect(home, Some(&api.name), &api.info).map(|connection| connection.servers)
    };
    let servers = home.config.profiles(&api.name).map(servers_of).collect::<Result<Vec<_>>>()?;
    let shortcuts = |api: &Api| library::places(home, api).into_keys().collect();
    let known = Patterns::new(api, &servers, &shortcuts);
    for pattern in patterns {
        if let Some(fault) = known.fault(pattern, takes_undescribed)? {
            return Err(Error::input(format!("{fault}, so nothing was changed")).suggest(
                "Give a command's or a group's whole name, or METHOD /path, with * for any text. For a path that the \
                 description lacks, add --no-validate.",
            ));
        }
    }
    Ok(())
}
