//! `ocli spec`.

use serde_json::{Value, json};

use super::grammar::Spec;
use super::register::{commit, registration};
use crate::auth::Vault;
use crate::bundle::BUILT_IN_API;
use crate::catalog::{Api, available, registry};
use crate::cli::{Exit, Invocation};
use crate::command::Selection;
use crate::config::{self, Config, Home};
use crate::engine::Registration;
use crate::error::{Error, Kind, Result, Task};
use crate::model::{Finding, Info, Place};
use crate::pipeline::Settings;
use crate::shortcut::{self, Defect, library};
use crate::text;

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
            let source = source.map_or_else(|| vendors_url(&name), Ok)?;
            let registration = registration(invocation, name, source, reading);
            commit(invocation, &registration.name, registration.add(home)?)
        }
        Spec::Update { name, source, reading, rename } => {
            registered(selection, &name)?;
            let source = source.map_or_else(|| registry::header(home, &name).map(|header| header.source), Ok)?;
            let registration = Registration { renames: rename, ..registration(invocation, name, source, reading) };
            commit(invocation, &registration.name, registration.update(home)?)
        }
        Spec::List { available: true } => {
            invocation.print_table(&json!(Vec::from_iter(available::all())), &["name", "vendor"])
        }
        Spec::List { available: false } => {
            let row = |name: &String| match Api::open(home, name) {
                Ok(api) => summary(home, &selection.settings, name, &api.info, &api.source),
                Err(error) => json!({"name": name, "error": error.message().spell(&invocation.spelling())}),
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

fn vendors_url(name: &str) -> Result<String> {
    available::all().find(|known| known.name == name).map(|known| known.url.to_owned()).ok_or_else(|| {
        let near = text::did_you_mean(name, available::all().map(|known| known.name));
        Error::usage(format!("no description is known by the name {name:?}{near}, so a file or a URL must follow it"))
            .suggest(Task::ListAvailable)
    })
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
        Err(Api::unknown(&selection.home, name).into_kind(Kind::NotFound))
    }
}

fn registered(selection: &Selection, name: &str) -> Result<()> {
    selection.home.check_own(name)?;
    existing(selection, name)?;
    if name == BUILT_IN_API {
        Err(Error::usage(format!("{name} is built in, and changes only with ocli")).suggest(Task::ListApis))
    } else {
        Ok(())
    }
}

pub(super) fn summary(home: &Home, settings: &Settings, name: &str, info: &Info, source: &str) -> Value {
    let connection = settings.connect(home, Some(name).filter(|name| !name.is_empty()), info);
    let base_url = connection.and_then(|connection| connection.servers.base(&[])).ok();
    json!({
        "name": name,
        "title": info.title,
        "version": info.version,
        "base_url": base_url.map(|url| url.as_str().trim_end_matches('/').to_owned()),
        "commands": info.operations,
        "default": home.config.default_api() == name,
        "source": source.split('?').next(),
    })
}

fn show(invocation: &Invocation, api: &Api) -> Result<Exit> {
    let info = &api.info;
    let mut shown = summary(&invocation.selection.home, &invocation.selection.settings, &api.name, info, &api.source);
    shown["servers"] = info.servers.iter().chain(&info.other_servers).map(|server| server.url.as_str()).collect();
    shown["security"] = json!({});
    for (name, scheme) in &info.schemes {
        shown["security"][name] = match &scheme.place {
            _ if scheme.oauth.token.is_some() || scheme.oauth.discovery.is_some() => "oauth".to_owned(),
            Place::Bearer => "bearer".to_owned(),
            Place::Basic => "basic".to_owned(),
            Place::Key(location, key) => format!("{key} in the {}", location.name()),
            Place::Signature => "aws-sigv4".to_owned(),
            Place::Certificate => "client certificate".to_owned(),
        }
        .into();
    }
    shown["token_variable"] = format!("{}TOKEN", config::variable_prefix(api.registered_name())).into();
    shown["bundled"] = json!(info.bundles);
    if let Ok(header) = registry::header(&invocation.selection.home, &api.name) {
        shown["overlays"] = header.overlay_names().map(String::as_str).collect();
    }
    shown["shortcuts"] = library::places(&invocation.selection.home, api).into_keys().collect();
    shown["shortcut_folder"] = json!(library::own_folder(&invocation.selection.home, api));
    invocation.print(&shown)
}

fn check(invocation: &Invocation, api: &Api) -> Result<Exit> {
    let spelling = invocation.spelling();
    let of_description = api.findings()?.into_iter().map(|Finding { kind, file, pointer, message }| {
        json!({"kind": kind, "file": file, "pointer": pointer, "message": message.spell(&spelling)})
    });
    let (mut rows, mut broken): (Vec<Value>, _) = (of_description.collect(), Vec::new());
    for finding in shortcut::check_all(&invocation.selection.home, api) {
        let Defect { file, line, message } = &finding.defect;
        let (kind, message) = (if finding.is_bundled { "skip" } else { "error" }, message.spell(&spelling));
        rows.push(json!({"kind": kind, "file": file, "line": line, "shortcut": finding.shortcut, "message": message}));
        broken.extend((!finding.is_bundled).then(|| Error::from(finding.defect).message().spell(&spelling)));
    }
    invocation.print(&rows.into())?;
    if broken.is_empty() {
        return Ok(Exit::Done);
    }
    Err(Error::description(text::listing(&broken, 3))
        .suggest("Correct those lines; standard output lists every fault."))
}
