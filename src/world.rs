//! The process's surroundings, passed in so that the whole program can run inside a test.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use crate::clock::Clock;
use crate::clock::SystemClock;
use crate::error::{Error, Kind, Result};
use crate::parallel;
use crate::secret::Redactor;

/// The environment, the standard streams and the clock.
pub struct World {
    variables: HashMap<String, String>,
    /// The working folder, from which a project's file is looked for.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) stdin: Input,
    pub(crate) stdout: Stream,
    pub(crate) stderr: Stream,
    pub(crate) clock: Arc<dyn Clock>,
    /// Knows the secrets of every API in use, and so is only for messages and logs, never for data.
    pub(crate) redactor: Redactor,
    /// Whether the process ends with this command.
    pub(crate) is_whole_process: bool,
}

pub(crate) struct Input {
    reader: Mutex<Box<dyn BufRead + Send>>,
    pub is_terminal: bool,
}

pub(crate) struct Stream {
    writer: Mutex<Box<dyn Write + Send>>,
    pub is_terminal: bool,
}

impl World {
    /// This process's own.
    pub fn of_process() -> Self {
        let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        };
        let variables = std::env::vars_os().filter_map(text).collect();
        let mut world = Self::piped(variables, io::stdout(), io::stderr()).with_input(io::stdin());
        world.folder = std::env::current_dir().ok();
        world.stdin.is_terminal = io::stdin().is_terminal();
        world.stdout.is_terminal = io::stdout().is_terminal();
        world.stderr.is_terminal = io::stderr().is_terminal();
        world
    }

    /// A world with no terminal, and nothing on standard input.
    pub fn piped(
        variables: HashMap<String, String>,
        stdout: impl Write + Send + 'static,
        stderr: impl Write + Send + 'static,
    ) -> Self {
        Self {
            variables,
            folder: None,
            stdin: Input { reader: Mutex::new(Box::new(io::empty())), is_terminal: false },
            stdout: Stream::new(stdout),
            stderr: Stream::new(stderr),
            clock: Arc::new(SystemClock),
            redactor: Redactor::default(),
            is_whole_process: false,
        }
    }

    /// With this as standard input.
    #[must_use]
    pub fn with_input(self, input: impl Read + Send + 'static) -> Self {
        Self { stdin: Input { reader: Mutex::new(Box::new(BufReader::new(input))), is_terminal: false }, ..self }
    }

    /// With this clock for every time that ocli reads and every pause that it makes.
    #[must_use]
    pub fn with_clock(self, clock: Arc<dyn Clock>) -> Self {
        Self { clock, ..self }
    }

    /// With an environment variable set, such as `OCLI_HOME` or an API's token.
    #[must_use]
    pub fn with_variable(mut self, name: &str, value: impl Into<String>) -> Self {
        self.variables.insert(name.to_owned(), value.into());
        self
    }

    /// For a process that ends with its one command, and so need not free a large description.
    #[must_use]
    pub fn for_one_command(self) -> Self {
        Self { is_whole_process: true, ..self }
    }

    /// An environment variable. An empty one counts as unset.
    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// A digest of all that a command which ocli starts may go by: the folder and the variables.
    pub(crate) fn mark(&self) -> String {
        let is_steady = |name: &str| !["_", "OLDPWD", "SHLVL"].contains(&name);
        let all =
            self.variables.iter().filter(|(name, _)| is_steady(name)).collect::<std::collections::BTreeMap<_, _>>();
        crate::files::digest([format!("{:?} {all:?}", self.folder)])
    }

    pub(crate) fn colours(&self, stream: &Stream) -> bool {
        stream.is_terminal && self.variable("NO_COLOR").is_none() && self.variable("TERM") != Some("dumb")
    }

    /// Drops the last large value of a command. Freeing a description takes a third as long as parsing it.
    pub(crate) fn abandon<T>(&self, value: T) {
        if self.is_whole_process {
            std::mem::forget(value);
        }
    }

    /// Whether `OCLI_DRY_RUN` makes every order a dry run.
    pub(crate) fn forces_dry_run(&self) -> bool {
        self.variable("OCLI_DRY_RUN").is_some_and(|value| !["0", "false", "no"].contains(&value))
    }

    /// Whether a person can be asked a question.
    pub(crate) fn is_interactive(&self) -> bool {
        self.stdin.is_terminal && self.stdout.is_terminal && self.stderr.is_terminal
    }
}

impl Input {
    pub fn read<T>(&self, read: impl FnOnce(&mut dyn BufRead) -> T) -> T {
        read(&mut **parallel::lock(&self.reader))
    }
}

impl Stream {
    fn new(writer: impl Write + Send + 'static) -> Self {
        Self { writer: Mutex::new(Box::new(writer)), is_terminal: false }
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
