//! Files that are owner-only, replaced whole, and locked across processes.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result};

fn create_parent(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    Ok(folder)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    /// Must survive a power cut.
    Stored,
    /// Can be made again.
    Cached,
}

/// Replaces `path` in one step, so that a reader or a crash sees the old file or the new one.
pub fn replace(path: &Path, parts: &[&[u8]], durability: Durability) -> Result<()> {
    // A linked file, as dotfile managers make, keeps its link.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let write = || {
        let mut file = tempfile::NamedTempFile::with_prefix_in(leftover_prefix(&target), create_parent(&target)?)?;
        let mut writer = io::BufWriter::new(file.as_file_mut());
        parts.iter().try_for_each(|part| writer.write_all(part))?;
        writer.into_inner()?;
        if durability == Durability::Stored {
            file.as_file().sync_all()?;
        }
        file.persist(&target).map(drop).map_err(io::Error::from)
    };
    write().map_err(|cause| Error::storage("write", path, cause))
}

fn leftover_prefix(path: &Path) -> String {
    format!(".{}.", path.file_name().unwrap_or_default().to_string_lossy())
}

/// Removes what a process that was killed in `replace` left beside `path`. The first release named those `.tmp*`.
pub fn remove_leftovers(path: &Path) -> Result<()> {
    let starts = [leftover_prefix(path), ".tmp".to_owned()];
    let beside = path.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    beside
        .filter(|file| starts.iter().any(|start| file.file_name().to_string_lossy().starts_with(start)))
        .try_for_each(|file| remove_if_present(&file.path()))
}

/// Opens or creates `path` for reading and appending, and holds its lock until the file is dropped.
pub fn lock(path: &Path) -> Result<File> {
    let open = || {
        create_parent(path)?;
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.read(true).append(true).create(true).open(path)?;
        file.lock()?;
        io::Result::Ok(file)
    };
    open().map_err(|cause| Error::storage("open", path, cause))
}

fn is_absent(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if is_absent(&cause) => Ok(None),
        Err(cause) => Err(Error::storage("read", path, cause)),
    }
}

pub fn remove_if_present(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if !is_absent(&cause) => Err(Error::storage("remove", path, cause)),
        _ => Ok(()),
    }
}

/// Refuses a stored format that this release does not know, so that it is never overwritten.
pub fn check_version(path: &Path, found: u64, known: u64) -> Result<()> {
    if found <= known {
        return Ok(());
    }
    let message = format!("{} has format version {found}, and this ocli reads version {known}", path.display());
    Err(Error::failed(message).suggest("Upgrade ocli."))
}

/// SHA-256 of a sequence of parts, in hexadecimal. Where one part ends matters.
pub fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hash = ring::digest::Context::new(&ring::digest::SHA256);
    for part in parts {
        hash.update(&(part.as_ref().len() as u64).to_le_bytes());
        hash.update(part.as_ref());
    }
    hex(hash.finish().as_ref())
}

/// What changes whenever a file does. It is empty where there is none.
pub fn mark(path: &Path) -> String {
    let mark = path.metadata().map(|about| {
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (about.ino(), about.ctime(), about.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = about.created().ok();
        format!("{} {:?} {identity:?}", about.len(), about.modified().ok())
    });
    mark.unwrap_or_default()
}

pub fn sha256(bytes: &[u8]) -> String {
    hex(ring::digest::digest(&ring::digest::SHA256, bytes).as_ref())
}

pub fn digest_file(path: &Path) -> Result<String> {
    let mut hash = ring::digest::Context::new(&ring::digest::SHA256);
    let mut read = || {
        let mut reader = io::BufReader::with_capacity(1 << 18, File::open(path)?);
        loop {
            let chunk = io::BufRead::fill_buf(&mut reader)?;
            let length = chunk.len();
            if length == 0 {
                return io::Result::Ok(());
            }
            hash.update(chunk);
            io::BufRead::consume(&mut reader, length);
        }
    };
    read().map_err(|cause| Error::unreadable(path, cause))?;
    Ok(hex(hash.finish().as_ref()))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Reads all of `reader`, unless it holds more than `limit` bytes.
pub fn read_limited(reader: impl io::Read, size_hint: u64, limit: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {} MB", limit >> 20));
    if size_hint > limit {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size_hint as usize);
    io::Read::read_to_end(&mut reader.take(limit + 1), &mut bytes)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Reads a file that the user named.
pub fn read_input(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        read_limited(file, size, limit)
    };
    read().map_err(|cause| Error::unreadable(path, cause))
}

/// Parses a stored JSON object that has a `version`. `None` means that it is damaged.
pub fn parse_versioned<T: serde::de::DeserializeOwned>(path: &Path, json: &[u8], known: u64) -> Result<Option<T>> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u64,
    }
    let Ok(Versioned { version }) = serde_json::from_slice(json) else { return Ok(None) };
    check_version(path, version, known)?;
    Ok(serde_json::from_slice(json).ok())
}
