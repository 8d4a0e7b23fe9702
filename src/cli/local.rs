//! The local files and standard input that a command line may read.

use std::cell::{Cell, RefCell};
use std::io::{self, Read};
use std::path::Path;

use tempfile::TempPath;

use crate::config::Home;
use crate::error::{Error, Result};
use crate::interrupt::{self, Guard};
use crate::model::Source;
use crate::text;

/// Beyond this, what comes through a pipe is kept on disk.
const IN_MEMORY: u64 = 4 << 20;

pub struct LocalFiles<'a> {
    home: &'a Home,
    has_read_stdin: Cell<bool>,
    spooled: RefCell<Vec<(TempPath, Guard)>>,
}

impl<'a> LocalFiles<'a> {
    pub fn new(home: &'a Home) -> Self {
        Self { home, has_read_stdin: Cell::new(false), spooled: RefCell::default() }
    }

    /// A source can be read more than once, as a retry and the ledger need, so a pipe is drained here.
    pub fn open(&self, name: &str, limit: u64) -> Result<Source> {
        if name == "-" {
            if self.has_read_stdin.replace(true) {
                return Err(Error::usage("standard input can fill only one value").suggest("Give the others as files."));
            }
            return self
                .home
                .world
                .stdin
                .read(|input| self.drain(input, limit))
                .map_err(|cause| Error::unreadable("standard input".as_ref(), cause));
        }
        let path = Path::new(name);
        self.home.paths.guard(path)?;
        let open = || {
            let file = std::fs::File::open(path)?;
            let about = file.metadata()?;
            if about.is_file() && about.len() > 0 {
                Ok(Source::File { path: path.to_owned(), size: about.len() })
            } else {
                self.drain(file, limit)
            }
        };
        open().map_err(|cause| match name.strip_prefix('@').filter(|bare| Path::new(bare).exists()) {
            Some(bare) => Error::unreadable(path, cause)
                .suggest(format!("Only --data and --params take an @. Write {}.", text::quote(bare))),
            None => Error::unreadable(path, cause),
        })
    }

    fn drain(&self, mut reader: impl Read, limit: u64) -> io::Result<Source> {
        let mut start = Vec::new();
        if (reader.by_ref().take(IN_MEMORY).read_to_end(&mut start)? as u64) < IN_MEMORY {
            return Ok(start.into());
        }
        let (mut file, temporary) = tempfile::NamedTempFile::new()?.into_parts();
        let (path, to_remove) = (temporary.to_path_buf(), temporary.to_path_buf());
        self.spooled
            .borrow_mut()
            .push((temporary, interrupt::on_interrupt(move || drop(std::fs::remove_file(to_remove)))));
        let size = io::copy(&mut start.chain(reader).take(limit + 1), &mut file)?;
        if size > limit {
            return Err(io::Error::other(format!("it is larger than the limit of {} MB for a pipe", limit >> 20)));
        }
        Ok(Source::File { path, size })
    }
}
