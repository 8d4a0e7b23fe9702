//! What every integration test uses: the binary in a home of its own, and a recording loopback server.

mod mcp;
mod server;
#[cfg(unix)]
mod terminal;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

pub use server::{Received, Reply, Server};

/// A fresh `OCLI_HOME`, working folder and environment.
pub struct Ocli {
    root: tempfile::TempDir,
    variables: BTreeMap<String, String>,
}

pub struct Run {
    pub code: i32,
    pub bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
    line: String,
}

/// An OpenAPI 3.0 document with these paths and no server.
pub fn description(paths: Value) -> Value {
    json!({"openapi": "3.0.3", "info": {"title": "Test", "version": "1"}, "paths": paths})
}

impl Ocli {
    pub fn new() -> Self {
        let ocli = Self { root: tempfile::tempdir().unwrap(), variables: BTreeMap::new() };
        std::fs::create_dir(ocli.path("")).unwrap();
        ocli
    }

    /// With `document` registered as the default API `t`, whose base URL is `server`.
    pub fn with_api(document: &Value, server: &Server) -> Self {
        let ocli = Self::new();
        ocli.write("t.json", document.to_string());
        ocli.run(&format!("spec add t t.json --base-url {}", server.url())).ok();
        ocli.run("spec use t").ok();
        ocli
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.variables.insert(name.to_owned(), value.to_owned());
        self
    }

    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    /// A path in the working folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// The command for a line of shell-quoted words, with piped output and no input.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ocli"));
        command.args(shlex::split(line).unwrap()).current_dir(self.path("")).env_clear();
        command.envs(["PATH", "SYSTEMROOT"].iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        // No keyring is reachable, so credentials go to the file.
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", self.root.path().join("no-bus").display()));
        command.env("HOME", self.root.path()).env("OCLI_HOME", self.home()).env("TZ", "UTC").envs(&self.variables);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(line, self.command(line).output().unwrap())
    }

    pub fn run_with_input(&self, line: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(line).stdin(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        std::thread::spawn(move || stdin.write_all(&input));
        Run::of(line, child.wait_with_output().unwrap())
    }
}

impl Run {
    pub fn of(line: &str, output: std::process::Output) -> Self {
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        Self::new(line, output.status.code().unwrap_or(-1), output.stdout, stderr)
    }

    pub fn new(line: &str, code: i32, bytes: Vec<u8>, stderr: String) -> Self {
        Self { code, stdout: String::from_utf8_lossy(&bytes).into_owned(), stderr, bytes, line: line.to_owned() }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "ocli {}\nstdout: {:.2000}\nstderr: {:.2000}", self.line, self.stdout, self.stderr);
        self
    }

    /// Exit 0 with nothing on standard error.
    #[track_caller]
    pub fn ok(self) -> Self {
        let run = self.exits(0);
        assert_eq!(run.stderr, "", "ocli {}", run.line);
        run
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|cause| panic!("ocli {}: {cause}\n{:.2000}", self.line, self.stdout))
    }

    /// The one JSON object on standard error: an error or a notice.
    #[track_caller]
    pub fn report(&self) -> Value {
        serde_json::from_str(&self.stderr)
            .unwrap_or_else(|cause| panic!("ocli {}: {cause}\n{}", self.line, self.stderr))
    }

    /// The error of a run that must exit with `code` and mention `text`.
    #[track_caller]
    pub fn fails(self, code: i32, text: &str) -> Value {
        assert!(!text.is_empty(), "every error holds the empty text: name what this one must say");
        let run = self.exits(code);
        let error = run.report();
        assert!(error["error"].is_string() && error["retryable"].is_boolean() && error["suggestion"] != "", "{error}");
        let said = format!("{} {}", error["message"].as_str().unwrap(), error["suggestion"].as_str().unwrap());
        assert!(said.contains(text), "ocli {}: no {text:?} in {error}", run.line);
        error
    }

    /// The first request of a dry run.
    #[track_caller]
    pub fn preview(self) -> Value {
        self.exits(10).json()["requests"][0].clone()
    }
}
