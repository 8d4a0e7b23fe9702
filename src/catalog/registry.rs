//! Adding, updating and removing registered APIs.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use bytes::Bytes;
use serde::Serialize;

pub use super::snapshot::Header;
use super::snapshot::Snapshot;
use super::source::{LiveReader, Stamp};
use super::{Fetch, Source, index};
use crate::bundle::BUILT_IN_API;
use crate::config::{self, Home};
use crate::error::Result;
use crate::files::{self, Durability};
use crate::json;
use crate::model::{self, Finding, Info};
use crate::openapi::Compiled;

pub(super) fn snapshot_file(home: &Home, name: &str) -> PathBuf {
    home.paths.config.join("apis").join(format!("{name}.api"))
}

pub(super) fn index_file(home: &Home, name: &str) -> PathBuf {
    home.paths.cache.join("apis").join(format!("{name}.index"))
}

pub fn is_registered(home: &Home, name: &str) -> bool {
    config::check_api_name(name).is_ok() && snapshot_file(home, name).exists()
}

pub fn exists(home: &Home, name: &str) -> bool {
    name == BUILT_IN_API || is_registered(home, name)
}

/// The API whose name a dotted text starts with, and what follows. A name may itself hold dots.
pub fn split<'a>(home: &Home, dotted: &'a str) -> Option<(&'a str, &'a str)> {
    let cuts = dotted.match_indices('.').map(|(dot, _)| (&dotted[..dot], &dotted[dot + 1..]));
    cuts.chain([(dotted, "")]).rfind(|(name, _)| exists(home, name))
}

/// Every API's name, the built-in one's too, in order.
pub fn names(home: &Home) -> Vec<String> {
    let files = std::fs::read_dir(home.paths.config.join("apis")).into_iter().flatten().flatten();
    let registered = files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".api")?.to_owned()));
    registered.chain([BUILT_IN_API.to_owned()]).collect::<BTreeSet<_>>().into_iter().collect()
}

pub fn header(home: &Home, name: &str) -> Result<Header> {
    Header::read(&snapshot_file(home, name))
}

pub fn remove(home: &Home, name: &str) -> Result<()> {
    files::remove_if_present(&snapshot_file(home, name))?;
    files::remove_if_present(&index_file(home, name))
}

/// What an update does to an API's commands and to where its credentials go.
#[derive(Default, Serialize)]
pub struct Changes {
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub changed: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub new_origins: Vec<String>,
}

/// An API that has been read and compiled, and is not stored yet.
pub struct Draft {
    snapshot: Snapshot,
    compiled: Compiled,
    /// `None` for a new API.
    pub changes: Option<Changes>,
}

pub struct Request<'a> {
    pub name: &'a str,
    pub source: Source,
    /// `None` keeps those that are stored.
    pub overlays: Option<Vec<(String, Bytes)>>,
    pub allowed_origins: Vec<String>,
}

impl Draft {
    pub fn prepare(home: &Home, request: Request, fetch: &Fetch) -> Result<Self> {
        let before = is_registered(home, request.name)
            .then(|| Snapshot::read(&snapshot_file(home, request.name)))
            .transpose()?;
        let reader = LiveReader::new(&request.source, &home.paths, fetch);
        let mut snapshot = Snapshot::default();
        if let Some(before) = &before {
            (snapshot.names, snapshot.overlays) = (before.names.clone(), before.overlays.clone());
            snapshot.header.allowed_origins.clone_from(&before.header.allowed_origins);
        }
        snapshot.overlays = request.overlays.unwrap_or(snapshot.overlays);
        let header = &mut snapshot.header;
        header.allowed_origins.extend(request.allowed_origins);
        (header.source, header.is_directory) = (request.source.to_string(), request.source.is_directory());
        header.entries = reader.entries()?.iter().map(ToString::to_string).collect();

        let compiled = snapshot.compile(&reader);
        snapshot.stored = reader.finish(before.as_ref().map(|before| &before.stored))?.0;
        let compiled = compiled?;
        snapshot.names.clone_from(&compiled.names);
        let header = &mut snapshot.header;
        (header.title, header.commands, header.origins) =
            (compiled.info.title.clone(), compiled.info.operations, credential_hosts(&compiled.info));
        let changes = before.map(|before| {
            let mut changes = compare(&before.compile(&before.stored)?, &compiled);
            changes.new_origins =
                header.origins.iter().filter(|origin| !before.header.origins.contains(origin)).cloned().collect();
            Ok::<_, crate::error::Error>(changes)
        });
        Ok(Self { changes: changes.transpose()?, snapshot, compiled })
    }

    pub fn info(&self) -> &Info {
        &self.compiled.info
    }

    pub fn findings(&self) -> &[Finding] {
        &self.compiled.findings
    }

    pub fn commit(self, home: &Home, name: &str) -> Result<()> {
        let file = snapshot_file(home, name);
        // Held so that the stamp is of this snapshot, and not of another process's.
        let _lock = files::lock(&file.with_file_name(".lock"))?;
        let Self { snapshot, compiled, .. } = self;
        // Waiting for the disk and building the index take about as long as each other.
        let (written, contents) = std::thread::scope(|scope| {
            let writer = scope.spawn(|| snapshot.write(&file));
            let contents = index::Contents::of(&compiled);
            (writer.join().unwrap_or_else(|_| snapshot.write(&file)), contents)
        });
        written?;
        let bytes = contents.into_index(vec![Stamp::of_file(&file)], snapshot.header.source);
        // The index is only a cache, and the next call makes it again.
        let _ = files::replace(&index_file(home, name), &[&bytes], Durability::Cached);
        home.world.abandon(compiled);
        Ok(())
    }
}

/// The origins of every server and token endpoint that the description names.
fn credential_hosts(info: &Info) -> Vec<String> {
    let servers = || info.servers.iter().chain(&info.other_servers);
    let mut urls: Vec<String> = servers()
        .map(|server| {
            model::substitute(&server.url, |name| server.defaults.get(name).cloned().unwrap_or_else(|| name.to_owned()))
        })
        .collect();
    if info.servers.is_empty() {
        urls.push("/".to_owned());
    }
    urls.extend(servers().filter_map(|server| server.auth_origin.clone()));
    for scheme in info.schemes.values() {
        let oauth = &scheme.oauth;
        urls.extend(
            [&oauth.discovery, &oauth.token, &oauth.refresh, &oauth.device, &oauth.revocation]
                .into_iter()
                .flatten()
                .cloned(),
        );
        urls.extend(scheme.exchange.iter().map(|exchange| exchange.url.clone()));
    }
    let origins =
        urls.iter().filter_map(|url| model::absolute(url, info.source_url.as_deref())).map(|url| model::origin(&url));
    origins.collect::<BTreeSet<_>>().into_iter().collect()
}

fn compare(before: &Compiled, after: &Compiled) -> Changes {
    let (old, new) = (Version::of(before), Version::of(after));
    let mut changes = Changes::default();
    for (operation, _) in &after.operations {
        match old.operations.get(operation.name.as_str()) {
            None => changes.added.push(operation.name.clone()),
            Some(earlier) if old.contract(earlier) != new.contract(operation) => {
                changes.changed.push(operation.name.clone())
            }
            Some(_) => {}
        }
    }
    changes.removed = before
        .operations
        .iter()
        .map(|(operation, _)| operation.name.clone())
        .filter(|name| !new.operations.contains_key(name.as_str()))
        .collect();
    changes
}

struct Version<'a> {
    operations: HashMap<&'a str, &'a model::Operation>,
    shared: HashMap<&'a str, &'a [u8]>,
}

impl<'a> Version<'a> {
    fn of(compiled: &'a Compiled) -> Self {
        Self {
            operations: compiled.operations.iter().map(|(operation, _)| (operation.name.as_str(), operation)).collect(),
            shared: compiled.shared.iter().map(|(id, json)| (id.as_str(), &json[..])).collect(),
        }
    }

    /// What a caller depends on: the request's shape to a few references deep, without its prose.
    fn contract(&self, operation: &model::Operation) -> serde_json::Value {
        const REFERENCES: usize = 2;
        let parts = (
            operation.key(),
            operation.risk,
            &operation.parameters,
            &operation.bodies,
            operation.body_required,
            &operation.security,
        );
        let mut contract = serde_json::to_value(parts).unwrap_or_default();
        self.strip(&mut contract, REFERENCES);
        contract
    }

    fn strip(&self, value: &mut serde_json::Value, references: usize) {
        if let Some(fields) = value.as_object_mut() {
            fields.retain(|key, value| {
                !(key == "example" || key == "discriminator" || key == "description" && value.is_string())
            });
            if let Some(target) = fields.get_mut("$ref") {
                let json = self.shared.get(json::to_text(target).as_str()).filter(|_| references > 0);
                *target = json.and_then(|json| serde_json::from_slice(json).ok()).unwrap_or_default();
            }
            fields
                .iter_mut()
                .for_each(|(key, value)| self.strip(value, references.saturating_sub(usize::from(key == "$ref"))));
        }
        value.as_array_mut().into_iter().flatten().for_each(|item| self.strip(item, references));
    }
}
