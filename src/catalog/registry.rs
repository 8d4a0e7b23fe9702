//! Adding, updating and removing registered APIs.

use std::collections::BTreeSet;
use std::path::PathBuf;

use bytes::Bytes;

use super::changes::{Changes, compare, credential_hosts};
pub use super::snapshot::Header;
use super::snapshot::Snapshot;
use super::source::{LiveReader, Stamp};
use super::{Fetch, Source, index};
use crate::bundle::BUILT_IN_API;
use crate::config::{self, Home};
use crate::error::Result;
use crate::files::{self, Durability};
use crate::model::{Finding, Info};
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
        home.world.abandon((compiled, bytes, snapshot.stored));
        Ok(())
    }
}
