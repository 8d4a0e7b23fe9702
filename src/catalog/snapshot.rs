//! A registered API: ocli's own copy of its documents and overlays, and the names that it gave. It is
//! one file, so that it is replaced in one step.

use std::io::BufRead;
use std::path::Path;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use url::Url;

use super::index::encode;
use super::source::Stored;
use crate::error::{Error, Result, Task, phrase};
use crate::files::{self, Durability};
use crate::openapi::overlay::Overlay;
use crate::openapi::{self, Compiled, GivenName, Input, Reader};

const VERSION: u64 = 1;

/// The first line of the file.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Header {
    version: u64,
    pub source: String,
    pub title: String,
    pub commands: usize,
    /// Where its credentials may go, as the user has agreed.
    pub origins: Vec<String>,
    pub allowed_origins: Vec<String>,
    pub is_directory: bool,
    pub entries: Vec<String>,
    /// The URL and size of each document, and the name and size of each overlay, in the order stored.
    documents: Vec<(String, usize)>,
    overlays: Vec<(String, usize)>,
    #[serde(default)]
    moved: std::collections::BTreeMap<String, String>,
}

#[derive(Default)]
pub struct Snapshot {
    pub header: Header,
    pub names: Vec<GivenName>,
    pub stored: Stored,
    pub overlays: Vec<(String, Bytes)>,
}

fn damaged(path: &Path) -> Error {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    Error::failed(format!("{} is damaged", path.display()))
        .suggest(phrase!("Remove it, and then add it again: ", Task::RemoveApi(name.into_owned())))
}

impl Header {
    pub fn overlay_names(&self) -> impl Iterator<Item = &String> {
        self.overlays.iter().map(|(name, _)| name)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let mut line = Vec::new();
        let read =
            std::fs::File::open(path).and_then(|file| std::io::BufReader::new(file).read_until(b'\n', &mut line));
        read.map_err(|cause| Error::storage("read", path, cause))?;
        Self::parse(path, &line)
    }

    fn parse(path: &Path, line: &[u8]) -> Result<Self> {
        files::parse_versioned(path, line, VERSION)?.ok_or_else(|| damaged(path))
    }
}

impl Snapshot {
    pub fn read(path: &Path) -> Result<Self> {
        let mut rest = Bytes::from(std::fs::read(path).map_err(|cause| Error::storage("read", path, cause))?);
        let mut line = || memchr::memchr(b'\n', &rest).map(|end| rest.split_to(end + 1)).ok_or_else(|| damaged(path));
        let header = Header::parse(path, &line()?)?;
        let names = serde_json::from_slice(&line()?).map_err(|_| damaged(path))?;
        let mut part = |size: usize| (size <= rest.len()).then(|| rest.split_to(size));
        let documents =
            header.documents.iter().map(|(url, size)| Some((url.parse().ok()?, part(*size)?))).collect::<Option<_>>();
        let overlays =
            header.overlays.iter().map(|(name, size)| Some((name.clone(), part(*size)?))).collect::<Option<_>>();
        let (documents, overlays) = documents.zip(overlays).ok_or_else(|| damaged(path))?;
        Ok(Self { stored: Stored { documents, moved: header.moved.clone() }, header, names, overlays })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let header = Header {
            version: VERSION,
            documents: self.stored.documents.iter().map(|(url, bytes)| (url.to_string(), bytes.len())).collect(),
            overlays: self.overlays.iter().map(|(name, bytes)| (name.clone(), bytes.len())).collect(),
            moved: self.stored.moved.clone(),
            ..self.header.clone()
        };
        let (header, names) = (encode(&header), encode(&self.names));
        let mut parts = vec![&header[..], b"\n", &names, b"\n"];
        parts.extend(
            self.stored.documents.values().chain(self.overlays.iter().map(|(_, bytes)| bytes)).map(|bytes| &bytes[..]),
        );
        files::replace(path, &parts, Durability::Stored)
    }

    /// The SHA-256 of the document that it starts from.
    pub fn digest(&self) -> Option<String> {
        Some(files::sha256(self.stored.documents.get(&self.header.entries.first()?.parse::<Url>().ok()?)?))
    }

    /// Compiles its entries, with their documents taken from `reader`.
    pub fn compile(&self, reader: &dyn Reader) -> Result<Compiled> {
        let overlays =
            self.overlays.iter().map(|(name, bytes)| Overlay::parse(name, bytes)).collect::<Result<Vec<_>>>()?;
        let entries: Vec<Url> = self.header.entries.iter().filter_map(|url| url.parse().ok()).collect();
        let folder = Url::from_directory_path(&self.header.source).ok().filter(|_| self.header.is_directory);
        let input = Input {
            entries: &entries,
            folder: folder.as_ref(),
            overlays: &overlays,
            allowed_origins: &self.header.allowed_origins,
            names: &self.names,
        };
        openapi::compile(&input, reader)
    }
}
