//! Tries every command of a description inside this process, which is what makes 100,000 of them quick.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;

#[derive(Clone, Default)]
struct Captured(Arc<Mutex<Vec<u8>>>);

impl std::io::Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().extend(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// A clock that jumps ahead in place of sleeping.
#[derive(Default)]
struct Hurried(Mutex<Duration>);

impl ocli::world::Clock for Hurried {
    fn now(&self) -> jiff::Timestamp {
        jiff::Timestamp::now() + *self.0.lock().unwrap()
    }

    fn instant(&self) -> Instant {
        Instant::now() + *self.0.lock().unwrap()
    }

    fn sleep(&self, pause: Duration) {
        *self.0.lock().unwrap() += pause;
    }
}

/// The working folder, which holds the file that examples upload.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(folder.join("example.bin"), "example").unwrap();
    std::env::set_current_dir(&folder).unwrap();
    folder
});

pub struct Survey(tempfile::TempDir, HashMap<String, String>);

impl Survey {
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(&*FOLDER).unwrap(), HashMap::new())
    }

    pub fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.1.insert(name.to_owned(), value.to_owned());
        self
    }

    /// Writes a file under its home, and gives the path.
    pub fn write(&self, name: &str, text: &str) -> String {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path.display().to_string()
    }

    /// The exit code, standard output and standard error.
    pub fn capture<T: AsRef<str>>(&self, words: &[T]) -> (u8, String, String) {
        let (stdout, stderr) = (Captured::default(), Captured::default());
        let mut variables = self.1.clone();
        variables.insert("OCLI_HOME".to_owned(), self.0.path().display().to_string());
        let world = ocli::world::World::piped(variables, stdout.clone(), stderr.clone())
            .with_clock(Arc::new(Hurried::default()));
        let exit = ocli::cli::main(words.iter().map(|word| word.as_ref().into()), world);
        let text = |captured: Captured| String::from_utf8_lossy(&captured.0.lock().unwrap()).into_owned();
        (exit, text(stdout), text(stderr))
    }

    /// Standard output, if it exits with `code`, and otherwise the error's message.
    pub fn run<T: AsRef<str>>(&self, words: &[T], code: u8) -> Result<String, String> {
        let (exit, stdout, stderr) = self.capture(words);
        let report = serde_json::from_str::<Value>(&stderr).unwrap_or_default();
        let is_explained = ["error", "message", "suggestion"].iter().all(|key| report[key].as_str() > Some(""));
        assert!([0, 10].contains(&exit) || is_explained, "exit {exit} came with {report}");
        if exit == code { Ok(stdout) } else { Err(format!("exit {exit}: {}", report["message"])) }
    }

    pub fn json(&self, words: &[&str]) -> Result<Value, String> {
        self.run(words, 0).map(|text| serde_json::from_str(&text).unwrap())
    }

    /// Registers a description so that no call and no reference can leave loopback, and lists its commands.
    pub fn add(&self, name: &str, source: &str, loopback: &str) -> Result<Vec<Value>, String> {
        self.run(&["config", "set", &format!("{name}.proxy"), loopback], 0)?;
        self.run(&["spec", "add", name, source, "--base-url", loopback], 0)?;
        Ok(self.json(&["schema", "--all", name])?.as_array().unwrap().clone())
    }

    /// A help page is short, opens with examples, and each of them runs.
    pub fn help(&self, words: &[&str]) -> Result<(), String> {
        let page = self.run(&[words, &["--help"]].concat(), 0)?;
        let lines: Vec<&str> = page.lines().collect();
        if lines.len() > 50 || lines.iter().any(|line| unicode_width::UnicodeWidthStr::width(*line) > 100) {
            return Err(format!("the help page is too large:\n{page}"));
        }
        let examples = examples(&page);
        if examples.is_empty() {
            return Err(format!("the help page has no example:\n{page}"));
        }
        for example in examples {
            let only_reads =
                ["schema", "search"].contains(&example[0].as_str()) || example.contains(&"--help".to_owned());
            let ran = self.run(&[&example[..], &["--dry-run".to_owned()]].concat(), if only_reads { 0 } else { 10 });
            ran.map_err(|cause| format!("help's example: {cause}"))?;
        }
        Ok(())
    }

    /// A command has a schema whose example is a valid dry run, a help page, and a mock.
    pub fn command(&self, api: &str, name: &str) -> Result<(), String> {
        let dotted = format!("{api}.{name}");
        let schema = self.json(&["schema", &dotted])?;
        let example = schema["example"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let call: Vec<&str> = ["run", &dotted].into_iter().chain(example).collect();
        self.run(&[&call[..], &["--dry-run"]].concat(), 10)?;
        self.run(&[&call[..], &["--mock"]].concat(), 0).map_err(|cause| format!("--mock: {cause}"))?;
        self.help(&std::iter::once(api).chain(name.split('.')).collect::<Vec<_>>())
    }
}

/// The words of each example on a help page, after `ocli`.
pub fn examples(page: &str) -> Vec<Vec<String>> {
    let section = page.split_once("\n\nExamples:\n").filter(|(opening, _)| !opening.contains('\n'));
    let section = section.map_or("", |(_, rest)| rest).replace("\\\n", "");
    section.lines().take_while(|line| !line.is_empty()).map(|line| shlex::split(line).unwrap()[1..].to_vec()).collect()
}

/// Maps `items` on every core, keeping no order.
pub fn in_parallel<T: Send, R: Send>(items: Vec<T>, each: impl Fn(T) -> R + Sync) -> Vec<R> {
    let (queue, results) = (Mutex::new(items.into_iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            let worker = || {
                while let Some(item) = next() {
                    let result = each(item);
                    results.lock().unwrap().push(result);
                }
            };
            std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, worker).unwrap();
        }
    });
    results.into_inner().unwrap()
}
