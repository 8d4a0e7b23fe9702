//! Accepting a project: its APIs are read and kept, outside the checkout.

use serde_json::{Value, json};

use super::Settings;
use super::register::check_new_name;
use crate::catalog::Source;
use crate::catalog::registry::{self, Draft};
use crate::config::{Home, Parts, Project, Record, Trust};
use crate::error::{Error, Kind, Result};
use crate::openapi::MAX_DESCRIPTION_BYTES;
use crate::{files, json, model, pipeline};

/// What trusting it would put in force, from its own file alone.
pub fn summary(project: &Project) -> Value {
    let api = |(name, parts): (&String, &Parts)| {
        let mut shown = json!({"source": parts.source, "shortcuts": parts.shortcuts});
        for (profile, key, value) in project.config.apis.get(name).into_iter().flat_map(|api| api.each()) {
            shown[profile.map_or(key.clone(), |profile| format!("{key} ({profile})"))] = value.clone();
        }
        (name.clone(), json::without_nulls(shown))
    };
    json!({"project": project.file(), "apis": project.parts.iter().map(api).collect::<json::Object>()})
}

pub fn accept(home: &Home, project: &Project, settings: &Settings) -> Result<()> {
    let mut roots = project.checked_paths()?;
    let trusting = home.within(Project { trust: Trust::Given { like_own: Vec::new() }, ..project.clone() });
    let (mut drafts, mut like_own) = (Vec::new(), Vec::new());
    for (name, parts) in &project.parts {
        let Some(source) = &parts.source else { continue };
        check_new_name(&trusting, name)?;
        let draft =
            read(&trusting, project, name, source, parts, settings).map_err(|error| error.within(name.as_str()))?;
        roots.extend(
            draft
                .snapshot
                .stored
                .documents
                .keys()
                .filter(|url| url.scheme() == "file")
                .flat_map(|url| url.to_file_path()),
        );
        let own = registry::header(&home.without_project(), name).ok();
        like_own.extend(own.filter(|own| own.origins == draft.snapshot.header.origins).map(|_| name.clone()));
        drafts.push((name, draft));
    }
    roots.sort();
    roots.dedup();
    let record = Record::of(project, roots, like_own)?;
    drafts.into_iter().try_for_each(|(name, draft)| draft.commit(&trusting, name))?;
    record.write(&project.store)
}

fn read(home: &Home, project: &Project, name: &str, source: &str, parts: &Parts, settings: &Settings) -> Result<Draft> {
    let placed = parts.local_source().map(|path| project.folder.join(path).display().to_string());
    let source = Source::parse(placed.as_deref().unwrap_or(source))?;
    let overlay = |path: &String| {
        let path = project.folder.join(path);
        Ok((path.display().to_string(), files::read_input(&path, MAX_DESCRIPTION_BYTES)?.into()))
    };
    let overlays = Some(parts.overlays.iter().map(overlay).collect::<Result<_>>()?);
    let origin = |url: &String| model::http_url(url).map(|url| model::origin(&url)).map_err(Error::input);
    let allowed_origins = parts.allow_origins.iter().map(origin).collect::<Result<Vec<_>>>()?;
    let fetch = pipeline::fetcher(home, Some(name), &source, settings, &[], &allowed_origins);
    let draft =
        Draft::prepare(home, registry::Request { name, source, overlays, allowed_origins, renames: false }, &fetch)?;
    match parts.sha256.as_ref().zip(draft.snapshot.digest()).filter(|(pinned, now)| !pinned.eq_ignore_ascii_case(now)) {
        Some((_, now)) => {
            Err(Error::new(Kind::Conflict, "its source has changed since it was pinned, so nothing was trusted")
                .suggest(format!(
                    "Read what has changed. To accept it, set sha256 = \"{now}\" in {}.",
                    project.file().display()
                )))
        }
        None => Ok(draft),
    }
}
