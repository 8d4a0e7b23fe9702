//! Where output goes: standard output, or a file that appears only once it is whole.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::interrupt::{self, Guard};
use crate::text;
use crate::world::World;

pub enum Sink {
    Stdout(Arc<World>),
    /// A pipe or a device, which cannot be replaced.
    Direct(File, PathBuf),
    Pending(NamedTempFile, PathBuf, Guard),
}

fn unwritable(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot write {}: {cause}", path.display()))
        .suggest("Check that its folder exists, is writable and has space.")
}

pub fn terminal_width() -> usize {
    terminal_size::terminal_size().map_or(80, |(width, _)| usize::from(width.0))
}

impl Sink {
    pub fn open(world: Arc<World>, path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::Stdout(world)) };
        let refused = |cause| unwritable(path, cause).into_kind(crate::error::Kind::InvalidInput);
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|about| !about.is_file()) {
            return Ok(Self::Direct(File::options().write(true).open(path).map_err(refused)?, path.to_owned()));
        }
        let target = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(refused)?;
        let mut builder = tempfile::Builder::new();
        // As for any new file, the umask decides.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let file = builder
            .prefix(".ocli-")
            .tempfile_in(target.parent().unwrap_or(Path::new(".")))
            .map_err(|cause| refused(cause.kind().into()))?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions()).map_err(refused)?;
        }
        let temporary = file.path().to_owned();
        Ok(Self::Pending(file, target, interrupt::on_interrupt(move || drop(std::fs::remove_file(temporary)))))
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Stdout(world) if world.stdout.is_terminal)
    }

    /// The columns that a table may fill. Only a terminal limits them.
    pub fn width(&self) -> Option<usize> {
        self.is_terminal().then(terminal_width)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match self {
            Self::Stdout(world) => world.stdout.write(bytes),
            Self::Direct(file, path) => file.write_all(bytes).map_err(|cause| unwritable(path, cause)),
            Self::Pending(file, path, _) => {
                file.as_file_mut().write_all(bytes).map_err(|cause| unwritable(path, cause))
            }
        }
    }

    /// Writes text that came from elsewhere, which a terminal must not act on.
    pub fn write_text(&mut self, text: &[u8]) -> Result<()> {
        if self.is_terminal() {
            self.write(text::printable(&String::from_utf8_lossy(text)).as_bytes())
        } else {
            self.write(text)
        }
    }

    pub fn write_line(&mut self, line: &[u8]) -> Result<()> {
        const COPIED_UP_TO: usize = 1 << 20;
        // One write keeps a line whole for whoever reads it.
        if line.len() <= COPIED_UP_TO {
            return self.write_text(&[line, b"\n"].concat());
        }
        self.write_text(line).and_then(|()| self.write(b"\n"))
    }

    pub fn finish(self) -> Result<()> {
        let Self::Pending(file, path, guard) = self else { return Ok(()) };
        guard.finish(|| file.persist(&path).map(drop).map_err(|cause| unwritable(&path, cause)))
    }

    pub fn keep_partial(self) -> Option<PathBuf> {
        let Self::Pending(file, mut path, guard) = self else { return None };
        if path.exists() {
            path.as_mut_os_string().push(".partial");
        }
        guard.finish(|| file.persist(&path).ok().map(|_| path))
    }
}
