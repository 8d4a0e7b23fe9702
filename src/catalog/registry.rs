//! Adding, updating and removing registered APIs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bytes::Bytes;

pub use super::changes::Changes;
use super::changes::{compare, credential_hosts};
pub use super::snapshot::{Header, Snapshot};
use super::source::{LiveReader, Stamp};
use super::{Fetch, Source, index};
use crate::bundle::BUILT_IN_API;
use crate::config::{self, Home};
use crate::error::Result;
use crate::files::{self, Durability};
use crate::json;
use crate::model::{Finding, Info};
use crate::openapi::{Compiled, MAX_DESCRIPTION_BYTES};

pub(super) fn snapshot_file(home: &Home, name: &str) -> PathBuf {
    home.project_with(name)
        .map_or_else(|| home.paths.api_file(name), |project| project.store.join(format!("{name}.api")))
}

pub(super) fn index_file(home: &Home, name: &str) -> PathBuf {
    let folder = home.project_with(name).map_or("apis".to_owned(), |project| format!("project-{}", project.id));
    home.paths.cache.join(folder).join(format!("{name}.index"))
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
    cuts.chain([(dotted, "")]).rfind(|(name, _)| exists(home, name) || home.check_trusted(name).is_err())
}

/// Every API's name, the built-in one's too, in order.
pub fn names(home: &Home) -> Vec<String> {
    let files = std::fs::read_dir(home.paths.config.join("apis")).into_iter().flatten().flatten();
    let registered = files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".api")?.to_owned()));
    let of_project = home.config.apis.keys().filter(|name| home.project_with(name).is_some()).cloned();
    registered.chain(of_project).chain([BUILT_IN_API.to_owned()]).collect::<BTreeSet<_>>().into_iter().collect()
}

pub fn header(home: &Home, name: &str) -> Result<Header> {
    Header::read(&snapshot_file(home, name))
}

/// When it was last read from its source.
pub fn stored_at(home: &Home, name: &str) -> Option<std::time::SystemTime> {
    snapshot_file(home, name).metadata().ok()?.modified().ok()
}

pub fn snapshot(home: &Home, name: &str) -> Result<Snapshot> {
    Snapshot::read(&snapshot_file(home, name))
}

pub fn remove(home: &Home, name: &str) -> Result<()> {
    files::remove_if_present(&snapshot_file(home, name))?;
    files::remove_if_present(&index_file(home, name))
}

/// An API that has been read and compiled, and is not stored yet.
pub struct Draft {
    pub snapshot: Snapshot,
    compiled: Compiled,
    /// `None` for a new API.
    pub changes: Option<Changes>,
    /// The overlays whose files could not be read again, so that their stored copies count.
    pub unread_overlays: Vec<String>,
}

pub struct Request<'a> {
    pub name: &'a str,
    pub source: Source,
    /// `None` keeps those that are stored.
    pub overlays: Option<Vec<(String, Bytes)>>,
    pub allowed_origins: Vec<String>,
    /// Whether the commands are to have the names that a new registration would give.
    pub renames: bool,
}

/// Reads the overlays' files again, and gives the names of those that are not there.
fn read_again(overlays: &mut [(String, Bytes)]) -> Result<Vec<String>> {
    let title = |bytes: &[u8]| json::parse_file(bytes).ok().map(|overlay| overlay["info"]["title"].clone());
    let mut unread = Vec::new();
    for (name, stored) in overlays {
        let path = Path::new(name);
        let read = path.is_file().then(|| files::read_input(path, MAX_DESCRIPTION_BYTES)).transpose()?;
        // The first release kept the path as it was typed, which here may lead to another file.
        match read.filter(|read| path.is_absolute() || title(read) == title(stored)) {
            Some(read) => *stored = read.into(),
            None => unread.push(name.clone()),
        }
    }
    Ok(unread)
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
        let unread_overlays = if request.overlays.is_none() { read_again(&mut snapshot.overlays)? } else { Vec::new() };
        snapshot.overlays = request.overlays.unwrap_or(snapshot.overlays);
        let header = &mut snapshot.header;
        header.allowed_origins.extend(request.allowed_origins);
        (header.source, header.is_directory) = (request.source.to_string(), request.source.is_directory());
        header.entries = reader.entries()?.iter().map(ToString::to_string).collect();

        let compiled = snapshot.compile(&reader);
        snapshot.stored = reader.finish(before.as_ref().map(|before| &before.stored))?.0;
        let mut compiled = compiled?;
        if request.renames {
            snapshot.names.clear();
            crate::openapi::rename(&mut compiled.names, &snapshot.compile(&snapshot.stored)?.names);
            snapshot.names = compiled.names;
            compiled = snapshot.compile(&snapshot.stored)?;
        }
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
        Ok(Self { changes: changes.transpose()?, snapshot, compiled, unread_overlays })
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
