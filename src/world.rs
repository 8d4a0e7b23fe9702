//! The process's surroundings, passed in so that the whole program can run inside a test.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;

use crate::error::{Error, Kind, Result};
use crate::parallel;

pub struct World {
    variables: HashMap<String, String>,
    pub stdout: Stream,
    pub stderr: Stream,
    pub stdin_is_terminal: bool,
    /// Whether the process ends with this command.
    is_whole_process: bool,
}

pub struct Stream {
    writer: Mutex<Box<dyn Write + Send>>,
    pub is_terminal: bool,
}

impl World {
    pub fn of_process() -> Self {
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        };
        Self {
            variables: std::env::vars_os().filter_map(text).collect(),
            stdout: Stream::new(io::stdout(), io::stdout().is_terminal()),
            stderr: Stream::new(io::stderr(), io::stderr().is_terminal()),
            stdin_is_terminal: io::stdin().is_terminal(),
            is_whole_process: true,
        }
    }

    /// A world with no terminal.
    pub fn piped(
        variables: HashMap<String, String>,
        stdout: impl Write + Send + 'static,
        stderr: impl Write + Send + 'static,
    ) -> Self {
        Self {
            variables,
            stdout: Stream::new(stdout, false),
            stderr: Stream::new(stderr, false),
            stdin_is_terminal: false,
            is_whole_process: false,
        }
    }

    /// An environment variable. An empty one counts as unset.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.variables.keys().map(String::as_str)
    }

    pub fn colours(&self, stream: &Stream) -> bool {
        stream.is_terminal && self.variable("NO_COLOR").is_none() && self.variable("TERM") != Some("dumb")
    }

    /// Drops the last large value of a command. A process's end frees it much sooner than dropping would.
    pub fn abandon<T>(&self, value: T) {
        if self.is_whole_process {
            std::mem::forget(value);
        }
    }

    /// Whether a person can be asked a question.
    pub fn is_interactive(&self) -> bool {
        self.stdin_is_terminal && self.stdout.is_terminal && self.stderr.is_terminal
    }
}

impl Stream {
    fn new(writer: impl Write + Send + 'static, is_terminal: bool) -> Self {
        Self { writer: Mutex::new(Box::new(writer)), is_terminal }
    }

    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let mut writer = parallel::lock(&self.writer);
        writer.write_all(bytes.as_ref()).and_then(|()| writer.flush()).map_err(|cause| match cause.kind() {
            io::ErrorKind::BrokenPipe => Error::new(Kind::OutputClosed, "the output was closed"),
            _ => Error::failed(format!("cannot write the output: {cause}")).suggest("Check the disk's space."),
        })
    }

    /// Writes a line for which a failure has nowhere to be reported.
    pub fn say(&self, line: impl std::fmt::Display) {
        let _ = self.write(format!("{line}\n"));
    }
}
