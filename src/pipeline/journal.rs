//! A file of the ledger's folder. It is locked while it is open and only appended to, so a crash leaves at worst
//! a torn last line.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::config::Paths;
use crate::error::{Error, Result};
use crate::files::{self, Durability};
use crate::json;

const VERSION: u64 = 1;
const KEPT: Duration = Duration::from_secs(30 * 24 * 3600);

pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Each has a file of its own, so the ledger's size costs nothing.
    pub fn path<'a>(paths: &Paths, name: impl IntoIterator<Item = &'a str>) -> PathBuf {
        let name = files::digest(name);
        paths.state.join("ledger").join(&name[..3]).join(&name[3..40])
    }

    pub fn has_lines(path: &Path) -> bool {
        path.metadata().is_ok_and(|about| about.len() > 0) && !is_expired(path)
    }

    /// Waits until no other process has it open, and gives its lines.
    pub fn open<T: DeserializeOwned>(path: PathBuf) -> Result<(Self, Vec<T>)> {
        path.parent().into_iter().for_each(sweep);
        let mut file = files::lock(&path)?;
        while is_unlinked(&file) {
            file = files::lock(&path)?;
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(|cause| Error::storage("read", &path, cause))?;
        let parse = |line| files::parse_versioned(&path, line, VERSION).transpose();
        let lines = bytes.split(|byte| *byte == b'\n').filter_map(parse).collect::<Result<_>>()?;
        Ok((Self { file, path }, lines))
    }

    pub fn append(&mut self, line: &impl Serialize, durability: Durability) -> Result<()> {
        let mut versioned = json!({"version": VERSION});
        json::extend(&mut versioned, json!(line));
        let mut write = || {
            // The line end in front closes off a torn line.
            self.file.write_all(format!("\n{versioned}").as_bytes())?;
            if durability == Durability::Stored { self.file.sync_all() } else { Ok(()) }
        };
        write().map_err(|cause| Error::storage("write", &self.path, cause))
    }

    pub fn discard(self) -> Result<()> {
        files::remove_if_present(&self.path)
    }
}

/// By the system's clock, which is the one that stamped the file.
fn is_expired(path: &Path) -> bool {
    path.metadata().and_then(|about| about.modified()).is_ok_and(|at| at.elapsed().is_ok_and(|age| age > KEPT))
}

/// Whether the file was swept away while this process waited for its lock.
fn is_unlinked(file: &File) -> bool {
    #[cfg(unix)]
    return file.metadata().is_ok_and(|about| std::os::unix::fs::MetadataExt::nlink(&about) == 0);
    #[cfg(not(unix))]
    return file.metadata().is_err();
}

/// Removes the expired entries of one of the 4,096 folders.
fn sweep(folder: &Path) {
    for path in std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| is_expired(path))
    {
        if let Ok(file) = File::open(&path)
            && file.try_lock().is_ok()
            && is_expired(&path)
        {
            let _ = std::fs::remove_file(&path);
        }
    }
}
