//! `ocli spec add` and `ocli spec update`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::grammar::Reading;
use super::spec::summary;
use crate::bundle::BUILT_IN_API;
use crate::catalog::Source;
use crate::catalog::registry::{self, Draft};
use crate::cli::{Exit, Invocation};
use crate::command::Selection;
use crate::config::{self, Config, DEFAULT_PROFILE};
use crate::error::{Again, Error, Kind, Result};
use crate::model::{self, BUILT_INS, FindingKind};
use crate::openapi::MAX_DESCRIPTION_BYTES;
use crate::pipeline::{self, Settings};
use crate::{files, json};

pub(super) fn check_new_name(selection: &Selection, name: &str) -> Result<()> {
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

pub(super) fn register(invocation: &Invocation, name: &str, source: Source, reading: &Reading) -> Result<Exit> {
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
    profile.map(config::check_profile_name).transpose()?;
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

    let report = report(summary(home, &settings, name, &Arc::new(draft.info().clone()), &shown_source), &draft, name);
    let new_origins = draft.changes.as_ref().map(|changes| changes.new_origins.join(", ")).unwrap_or_default();
    invocation.change(report.clone(), || {
        if !new_origins.is_empty() && !options.controls.confirmed {
            let change = format!("the new description would let {name}'s credential go to {new_origins}");
            let message = format!("{change}, which needs --yes; nothing was changed");
            return Err(Error::new(Kind::ConfirmationRequired, message).again(Again::With("yes".to_owned(), None)));
        }
        // The base URL goes first, so that the API never exists with the vendor's own server in its place.
        if let Some(url) = &base_url {
            Config::edit(&home.paths.config_file(), |file| file.set(name, profile, "base-url", Some(url)))?;
        }
        draft.commit(home, name).map(|()| report)
    })
}

/// The API's `summary`, with what reading it found and what to do next.
fn report(mut summary: Value, draft: &Draft, name: &str) -> Value {
    let count =
        |kind| Some(draft.findings().iter().filter(|finding| finding.kind == kind).count()).filter(|count| *count > 0);
    let (repairs, skips) = (count(FindingKind::Repair), count(FindingKind::Skip));
    if let Value::Object(fields) = &mut summary {
        fields.shift_remove("default");
    }
    json::extend(&mut summary, json::without_nulls(json!({"repairs": repairs, "skips": skips})));
    json::extend(&mut summary, json!(draft.changes));
    summary["next"] = match (&summary["base_url"], skips) {
        (Value::Null, _) => format!("ocli config set {name}.base-url https://HOST"),
        (_, Some(_)) => format!("ocli spec check {name}"),
        (_, None) => format!("ocli {name} --help"),
    }
    .into();
    summary
}
