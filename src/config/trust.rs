//! What a user has accepted of a project: its file, and every file that it names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Project;
use crate::error::{Error, Result};
use crate::files::{self, Durability};

const VERSION: u64 = 1;
const FILE: &str = "trust.json";
const MOST_FILES: usize = 50_000;

#[derive(Clone)]
pub enum Trust {
    NotGiven,
    /// It was given to other content.
    Outdated,
    Given {
        /// The APIs whose descriptions name the same origins as the user's own of that name did.
        like_own: Vec<String>,
    },
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u64,
    digest: String,
    roots: Vec<PathBuf>,
    /// Each file under the roots, with its mark and its SHA-256.
    files: BTreeMap<PathBuf, (String, String)>,
    like_own: Vec<String>,
}

fn files_under(roots: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let is_shown = |entry: &walkdir::DirEntry| entry.depth() == 0 || entry.file_name() != ".git";
    let all = roots
        .iter()
        .flat_map(move |root| walkdir::WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_shown));
    all.flatten().take(MOST_FILES).filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

impl Record {
    pub fn of(project: &Project, roots: Vec<PathBuf>, like_own: Vec<String>) -> Result<Self> {
        let entry = |path: PathBuf| {
            project.check_within(&path)?;
            let state = (files::mark(&path), files::digest_file(&path)?);
            Ok((path, state))
        };
        let files = files_under(&roots).map(entry).collect::<Result<_>>()?;
        Ok(Self { version: VERSION, digest: project.digest.clone(), roots, files, like_own })
    }

    pub(super) fn read(store: &Path) -> Result<Option<Self>> {
        let path = store.join(FILE);
        files::read_if_present(&path)?.map_or(Ok(None), |bytes| files::parse_versioned(&path, &bytes, VERSION))
    }

    pub fn write(&self, store: &Path) -> Result<()> {
        let bytes = serde_json::to_vec(self).map_err(|cause| Error::storage("write", store, cause))?;
        files::replace(&store.join(FILE), &[&bytes], Durability::Stored)
    }

    /// `digest` is that of the project's file as it is now.
    pub(super) fn judge(self, digest: &str) -> Trust {
        let is_same = |path: &PathBuf| {
            self.files.get(path).is_some_and(|(mark, content)| {
                *mark == files::mark(path) || files::digest_file(path).is_ok_and(|now| now == *content)
            })
        };
        let is_unchanged = self.digest == digest
            && files_under(&self.roots).all(|path| is_same(&path))
            && self.files.keys().all(|path| path.exists());
        if is_unchanged { Trust::Given { like_own: self.like_own } } else { Trust::Outdated }
    }
}
