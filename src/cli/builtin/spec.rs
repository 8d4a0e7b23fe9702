//! `ocli spec`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::grammar::{Reading, Spec};
use crate::auth::Vault;
use crate::bundle::BUILT_IN_API;
use crate::catalog::registry::{self, Draft};
use crate::catalog::{Api, Source};
use crate::cli::{Exit, Invocation};
use crate::command::Selection;
use crate::config::{self, Config, DEFAULT_PROFILE};
use crate::error::{Again, Error, Kind, Result};
use crate::model::{self, BUILT_INS, FindingKind, Info, Place};
use crate::openapi::MAX_DESCRIPTION_BYTES;
use crate::pipeline::{self, Settings};
use crate::shortcut::{self, library};
use crate::{files, text};

pub fn run(invocation: &Invocation, command: Spec) -> Result<Exit> {
    let (selection, home) = (&invocation.selection, &invocation.selection.home);
    let open = |name: Option<String>| {
        name.map_or_else(
            || selection.default_api(),
            |name| existing(selection, &name).and_then(|()| Api::open(home, &name)),
        )
    };
    match command {
        Spec::Add { name, source, reading } => {
            check_new_name(selection, &name)?;
            let parsed = Source::parse(&source)?;
            if registry::is_registered(home, &name) && registry::header(home, &name)?.source != parsed.to_string() {
                return Err(Error::new(
                    Kind::AlreadyExists,
                    format!("an API named {name} exists, from another source"),
                )
                .suggest(text::command_line(["ocli", "spec", "update", &name, &source])));
            }
            register(invocation, &name, parsed, &reading)
        }
        Spec::Update { name, source, reading } => {
            registered(selection, &name)?;
            register(
                invocation,
                &name,
                Source::parse(&source.map_or_else(|| registry::header(home, &name).map(|header| header.source), Ok)?)?,
                &reading,
            )
        }
        Spec::List => {
            let row = |name: &String| match Api::open(home, name) {
                Ok(api) => summary(invocation, name, &api.info, &api.source),
                Err(error) => json!({"name": name, "error": error.message}),
            };
            invocation.print_table(
                &registry::names(home).iter().map(row).collect(),
                &["name", "default", "commands", "base_url", "title"],
            )
        }
        Spec::Show { name } => show(invocation, &*open(name)?),
        Spec::Remove { name } => {
            registered(selection, &name)?;
            invocation.change(json!({"remove": name}), || {
                // The credentials go first, so that a later API of this name can never inherit them.
                Vault::remove_api(&home.paths, &name)?;
                Config::edit(&home.paths.config_file(), |file| {
                    file.forget(&name);
                    if home.config.default_api.as_ref() == Some(&name) {
                        file.set_default_api(None);
                    }
                })?;
                registry::remove(home, &name).map(|()| json!({"removed": name}))
            })
        }
        Spec::Use { name } => make_default(invocation, &name),
        Spec::Check { name: Some(source) } if !registry::exists(home, &source) && source.contains(['/', '.', '\\']) => {
            check(invocation, &*Selection { spec: Some(source), ..selection.clone() }.default_api()?)
        }
        Spec::Check { name } => check(invocation, &*open(name)?),
    }
}

pub fn make_default(invocation: &Invocation, name: &str) -> Result<Exit> {
    existing(&invocation.selection, name)?;
    let report = json!({"default_api": name});
    invocation.change(report.clone(), || {
        Config::edit(&invocation.selection.home.paths.config_file(), |file| file.set_default_api(Some(name)))
            .map(|()| report)
    })
}

fn existing(selection: &Selection, name: &str) -> Result<()> {
    if registry::exists(&selection.home, name) {
        Ok(())
    } else {
        Api::open(&selection.home, name).map(drop).map_err(|error| error.into_kind(Kind::NotFound))
    }
}

fn registered(selection: &Selection, name: &str) -> Result<()> {
    existing(selection, name)?;
    if name == BUILT_IN_API {
        Err(Error::usage(format!("{name} is built in, and changes only with ocli")).suggest("ocli spec list"))
    } else {
        Ok(())
    }
}

fn check_new_name(selection: &Selection, name: &str) -> Result<()> {
    config::check_api_name(name)?;
    let another = format!("Choose another name, such as my-{name}.");
    if BUILT_INS.contains(&name) || name == BUILT_IN_API {
        return Err(Error::usage(format!("{name} is built in")).suggest(another));
    }
    let prefix = config::variable_prefix(Some(name));
    match registry::names(&selection.home)
        .into_iter()
        .find(|other| other != name && config::variable_prefix(Some(other)) == prefix)
    {
        Some(other) => {
            Err(Error::usage(format!("{name} would share {prefix}TOKEN with the API {other}")).suggest(another))
        }
        None => Ok(()),
    }
}

fn summary(invocation: &Invocation, name: &str, info: &Arc<Info>, source: &str) -> Value {
    let home = &invocation.selection.home;
    let base_url = invocation
        .options
        .settings
        .auth(home, Some(name).filter(|name| !name.is_empty()), Arc::clone(info))
        .and_then(|auth| auth.servers.base(&[]))
        .ok();
    json!({
        "name": name,
        "title": info.title,
        "version": info.version,
        "base_url": base_url.map(|url| url.as_str().trim_end_matches('/').to_owned()),
        "commands": info.operations,
        "default": home.config.default_api.as_deref().unwrap_or(BUILT_IN_API) == name,
        "source": source.split('?').next(),
    })
}

fn register(invocation: &Invocation, name: &str, source: Source, reading: &Reading) -> Result<Exit> {
    let (options, home) = (&invocation.options, &invocation.selection.home);
    let overlay = |path: &String| Ok((path.clone(), files::read_input(path.as_ref(), MAX_DESCRIPTION_BYTES)?.into()));
    let overlays = reading.overlays.iter().map(overlay).collect::<Result<Vec<_>>>()?;
    let origin = |url: &String| {
        model::http_url(url)
            .map(|url| model::origin(&url))
            .map_err(|cause| Error::usage(cause).within("--allow-origin"))
    };
    let allowed_origins = reading.allowed_origins.iter().map(origin).collect::<Result<Vec<_>>>()?;
    let base_url =
        options.settings.base_url.as_deref().map(|url| config::Key::parse("base-url")?.value(url)).transpose()?;
    let profile = options.settings.profile.as_deref().filter(|profile| *profile != DEFAULT_PROFILE);
    profile.into_iter().try_for_each(config::check_profile_name)?;
    let has_profile =
        home.config.apis.get(name).is_some_and(|api| profile.is_some_and(|profile| api.profiles.contains_key(profile)));
    let settings = Settings {
        profile: Some(profile.filter(|_| has_profile).unwrap_or(DEFAULT_PROFILE).to_owned()),
        ..options.settings.clone()
    };

    let before = registry::is_registered(home, name)
        .then(|| registry::header(home, name))
        .transpose()?
        .map(|header| header.allowed_origins)
        .unwrap_or_default();
    let fetch = pipeline::fetcher(
        home,
        Some(name),
        &source,
        &settings,
        &options.input.headers,
        &[before, allowed_origins.clone()].concat(),
    );
    let shown_source = source.to_string();
    let request = registry::Request {
        name,
        source,
        overlays: Some(overlays).filter(|overlays| !overlays.is_empty()),
        allowed_origins,
    };
    let draft = Draft::prepare(home, request, &fetch)?;

    let info = Arc::new(draft.info().clone());
    let mut report = summary(
        &Invocation {
            options: crate::cli::Options { settings, ..Default::default() },
            selection: invocation.selection.clone(),
            line: invocation.line,
        },
        name,
        &info,
        &shown_source,
    );
    report.as_object_mut().into_iter().for_each(|report| drop(report.shift_remove("default")));
    let count = |kind| draft.findings().iter().filter(|finding| finding.kind == kind).count();
    for (key, count) in [("repairs", count(FindingKind::Repair)), ("skips", count(FindingKind::Skip))]
        .into_iter()
        .filter(|(_, count)| *count > 0)
    {
        report[key] = count.into();
    }
    report.as_object_mut().into_iter().for_each(|report| {
        report.extend(crate::json::fields(&json!(draft.changes)).map(|(key, value)| (key.clone(), value.clone())))
    });
    report["next"] = match () {
        () if report["base_url"].is_null() => format!("ocli config set {name}.base-url https://HOST"),
        () if count(FindingKind::Skip) > 0 => format!("ocli spec check {name}"),
        () => format!("ocli {name} --help"),
    }
    .into();
    let new_origins = draft.changes.as_ref().map(|changes| changes.new_origins.join(", ")).unwrap_or_default();
    invocation.change(report.clone(), || {
        if !new_origins.is_empty() && !options.controls.confirmed {
            let message = format!("the new description would let {name}'s credential go to {new_origins}, which needs --yes; nothing was changed");
            return Err(Error::new(Kind::ConfirmationRequired, message).again(Again::With("yes".to_owned(), None)));
        }
        // The base URL goes first, so that the API never exists with the vendor's own server in its place.
        if let Some(url) = &base_url {
            Config::edit(&home.paths.config_file(), |file| file.set(name, profile, "base-url", Some(url)))?;
        }
        draft.commit(home, name).map(|()| report)
    })
}

fn show(invocation: &Invocation, api: &Api) -> Result<Exit> {
    let info = &api.info;
    let mut shown = summary(invocation, &api.name, info, &api.source);
    shown["servers"] = info.servers.iter().chain(&info.other_servers).map(|server| server.url.as_str()).collect();
    shown["security"] = json!({});
    for (name, scheme) in &info.schemes {
        shown["security"][name] = match &scheme.place {
            _ if scheme.oauth.token.is_some() || scheme.oauth.discovery.is_some() => "oauth".to_owned(),
            Place::Bearer => "bearer".to_owned(),
            Place::Basic => "basic".to_owned(),
            Place::Key(location, key) => format!("{key} in the {}", location.name()),
            Place::Certificate => "client certificate".to_owned(),
        }
        .into();
    }
    shown["token_variable"] = format!("{}TOKEN", config::variable_prefix(api.registered_name())).into();
    shown["bundled"] = json!(info.bundles);
    shown["shortcuts"] = library::places(&invocation.selection.home, api).into_keys().collect();
    shown["shortcut_folder"] = json!(library::own_folder(&invocation.selection.home, api));
    invocation.print(&shown)
}

fn check(invocation: &Invocation, api: &Api) -> Result<Exit> {
    let of_shortcuts = shortcut::check_all(&invocation.selection.home, api);
    let broken: Vec<String> = of_shortcuts
        .iter()
        .filter(|finding| finding["kind"] == "error")
        .map(|finding| {
            format!(
                "{}:{}: {}",
                crate::json::to_text(&finding["file"]),
                finding["line"],
                crate::json::to_text(&finding["message"])
            )
        })
        .collect();
    invocation.print(&api.findings()?.iter().map(|finding| json!(finding)).chain(of_shortcuts).collect())?;
    if broken.is_empty() {
        Ok(Exit::Done)
    } else {
        Err(Error::description(text::listing(&broken, 3))
            .suggest("Correct those lines; standard output lists every fault."))
    }
}
