//! Reading a description from where it lives, and noticing when that has changed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::config::Paths;
use crate::error::{Error, Result};
use crate::openapi::{MAX_DESCRIPTION_BYTES, Reader};
use crate::{files, model};

/// Downloads a document. The pipeline provides it, so that these requests too follow its rules.
pub type Fetch = Arc<dyn Fn(&Url) -> Result<Download> + Send + Sync>;

#[derive(Clone)]
pub struct Download {
    pub bytes: Bytes,
    pub link_header: String,
    /// Where any redirects led.
    pub url: Url,
}

/// The same downloads, of which none is made twice.
pub fn remembering(fetch: Fetch) -> Fetch {
    let made = std::sync::Mutex::new(std::collections::HashMap::new());
    Arc::new(move |url| crate::parallel::lock(&made).entry(url.clone()).or_insert_with(|| fetch(url)).clone())
}

/// Documents in memory: those that were just read, a registered API's, or the built-in one's.
#[derive(Default)]
pub struct Stored {
    pub documents: IndexMap<Url, Bytes>,
    /// Where a document's URL redirected to.
    pub moved: BTreeMap<String, String>,
}

#[derive(Clone, Debug)]
pub enum Source {
    File(PathBuf),
    Directory(PathBuf),
    Remote(Url),
}

impl Source {
    pub fn parse(given: &str) -> Result<Self> {
        if given.contains("://") {
            let mut url = model::http_url(given)
                .map_err(|cause| Error::input(cause).suggest("Give a file, a folder or an http(s) URL."))?;
            url.set_fragment(None);
            return Ok(Self::Remote(url));
        }
        let path = Path::new(given);
        // A pipe, such as a shell's `<(...)`, has no resolved path.
        let resolved = path.metadata().and_then(|_| path.canonicalize().or_else(|_| std::path::absolute(path)));
        let hint = "Check the file's path. A URL needs its https:// or http://.";
        let resolved = resolved.map_err(|cause| Error::unreadable(path, cause).suggest(hint))?;
        Ok(if resolved.is_dir() { Self::Directory(resolved) } else { Self::File(resolved) })
    }

    pub fn is_directory(&self) -> bool {
        matches!(self, Self::Directory(_))
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::File(path) | Self::Directory(path) => path.display().fmt(f),
            Self::Remote(url) => url.fmt(f),
        }
    }
}

/// A file's or a URL's state when it was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    place: String,
    mark: String,
}

impl Stamp {
    pub fn of_file(path: &Path) -> Self {
        Self { place: path.to_string_lossy().into_owned(), mark: files::mark(path) }
    }

    /// For a file that others edit. Clocks are coarse, so a second edit right after the first could
    /// leave the same mark: a file that new, or a pipe, gets a mark that never matches.
    fn of_editable(path: &Path) -> Self {
        const CLOCK_TICK: std::time::Duration = std::time::Duration::from_millis(20);
        let is_fresh =
            |about: &std::fs::Metadata| about.modified().is_ok_and(|at| at.elapsed().is_ok_and(|age| age < CLOCK_TICK));
        let mut stamp = Self::of_file(path);
        if path.metadata().is_ok_and(|about| is_fresh(&about) || !(about.is_file() || about.is_dir())) {
            stamp.mark.push('?');
        }
        stamp
    }

    /// A URL is stamped by its own digest, since its query may hold a key.
    fn of_download(url: &Url, bytes: &[u8]) -> Self {
        Self { place: crate::openapi::display(url), mark: files::digest([url.as_str().as_bytes(), bytes]) }
    }
}

/// Reads from the disk and the network, and keeps what it read.
pub struct LiveReader<'a> {
    source: &'a Source,
    paths: &'a Paths,
    fetch: &'a Fetch,
    read: RefCell<Stored>,
    /// The parts that could not be fetched just now.
    outages: RefCell<Vec<(Url, Error)>>,
    stamps: RefCell<Vec<Stamp>>,
}

impl<'a> LiveReader<'a> {
    pub fn new(source: &'a Source, paths: &'a Paths, fetch: &'a Fetch) -> Self {
        Self { source, paths, fetch, read: RefCell::default(), outages: RefCell::default(), stamps: RefCell::default() }
    }

    pub fn entries(&self) -> Result<Vec<Url>> {
        let url =
            |path: &Path| Url::from_file_path(path).map_err(|()| Error::unreadable(path, "it is not an absolute path"));
        let folder = match self.source {
            Source::Remote(url) => return Ok(vec![url.clone()]),
            Source::File(path) => return Ok(vec![url(path)?]),
            Source::Directory(folder) => folder,
        };
        let is_wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
        };
        let mut entries = Vec::new();
        for entry in
            walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted)
        {
            // A dangling link, or one that leads back up, holds no document.
            if entry.as_ref().is_err_and(|cause| cause.path().is_some_and(Path::is_symlink)) {
                continue;
            }
            let entry = entry.map_err(|cause| Error::unreadable(folder, cause))?;
            let ending = entry.path().extension().unwrap_or_default().to_ascii_lowercase();
            if entry.file_type().is_dir() {
                self.stamps.borrow_mut().push(Stamp::of_editable(entry.path()));
            } else if ["json", "yaml", "yml"].iter().any(|known| ending == *known) {
                entries.push(url(entry.path())?);
            }
        }
        Ok(entries)
    }

    pub fn is_unchanged(&self, stamp: &Stamp) -> Result<bool> {
        let url = match (self.source, model::http_url(&stamp.place)) {
            (_, Err(_)) => return Ok(*stamp == Stamp::of_file(Path::new(&stamp.place))),
            (Source::Remote(entry), _) if crate::openapi::display(entry) == stamp.place => entry.clone(),
            (_, Ok(url)) => return Ok(self.read(&url).is_ok_and(|bytes| *stamp == Stamp::of_download(&url, &bytes))),
        };
        Ok(*stamp == Stamp::of_download(&url, &self.read(&url)?))
    }

    /// What was read. An outage must not pass for a missing part: it is an error where the part is on the
    /// description's own server or was there `before`. Others may be dead links, which cost only their own nodes.
    pub fn finish(self, before: Option<&Stored>) -> Result<(Stored, Vec<Stamp>)> {
        let is_own = |url: &Url| matches!(self.source, Source::Remote(entry) if entry.origin() == url.origin());
        let matters =
            |(url, _): &(Url, Error)| is_own(url) || before.is_some_and(|before| before.documents.contains_key(url));
        self.outages
            .into_inner()
            .into_iter()
            .find(matters)
            .map_or_else(|| Ok((self.read.into_inner(), self.stamps.into_inner())), |(_, error)| Err(error))
    }

    fn read_file(&self, path: &Path) -> Result<Bytes> {
        self.stamps.borrow_mut().push(Stamp::of_editable(path));
        if !matches!(self.source, Source::File(entry) if entry == path) {
            if path.metadata().is_ok_and(|about| !about.is_file()) {
                return Err(Error::unreadable(path, "it is not a regular file"));
            }
            self.paths.guard(path)?;
        }
        files::read_input(path, MAX_DESCRIPTION_BYTES).map(Bytes::from)
    }
}

impl Reader for LiveReader<'_> {
    fn read(&self, url: &Url) -> Result<Bytes> {
        if let Some(bytes) = self.read.borrow().documents.get(url) {
            return Ok(bytes.clone());
        }
        let bytes = match url.to_file_path() {
            Ok(path) if url.scheme() == "file" => self.read_file(&path)?,
            _ => {
                let note = |error: &Error| {
                    self.outages.borrow_mut().extend(error.kind.is_temporary().then(|| (url.clone(), error.clone())))
                };
                let Download { bytes, url: last, .. } =
                    (self.fetch)(&model::http_url(url.as_str()).map_err(Error::input)?).inspect_err(note)?;
                if last != *url {
                    self.read.borrow_mut().moved.insert(url.to_string(), crate::openapi::display(&last));
                }
                self.stamps.borrow_mut().push(Stamp::of_download(url, &bytes));
                bytes
            }
        };
        self.read.borrow_mut().documents.insert(url.clone(), bytes.clone());
        Ok(bytes)
    }

    fn moved_to(&self, url: &Url) -> Option<Url> {
        self.read.borrow().moved_to(url)
    }
}

impl Reader for Stored {
    fn moved_to(&self, url: &Url) -> Option<Url> {
        self.moved.get(url.as_str())?.parse().ok()
    }

    fn read(&self, url: &Url) -> Result<Bytes> {
        self.documents.get(url).cloned().ok_or_else(|| {
            Error::description(format!("{} could not be read when the API was added", crate::openapi::display(url)))
        })
    }
}
