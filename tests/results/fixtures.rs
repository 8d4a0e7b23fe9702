//! Small lists, servers and readers that these tests share.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::ops::Range;
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Ocli, Received, Reply, Run, Server, description};

/// Long enough that only a hang reaches it.
pub const PATIENCE: Duration = Duration::from_secs(15);

pub fn items(range: Range<usize>) -> Value {
    range.map(|n| json!({"id": format!("i{n}")})).collect()
}

pub fn query(name: &str, kind: &str) -> Value {
    json!({"name": name, "in": "query", "schema": {"type": kind}})
}

/// The digits in a query parameter, so that a cursor such as `c7` stands for a position.
pub fn position(request: &Received, name: &str) -> Option<usize> {
    digits(&request.query(name)?)
}

pub fn digits(text: &str) -> Option<usize> {
    text.chars().filter(char::is_ascii_digit).collect::<String>().parse().ok()
}

/// An API with `things list`, which takes `parameters`, `things get` and `things create`.
pub fn things(parameters: &[Value], answer: impl Fn(&Received) -> Reply + Send + Sync + 'static) -> (Ocli, Server) {
    let id = json!({"name": "id", "in": "path", "required": true, "schema": {"type": "string"}});
    let body = json!({"content": {"application/json": {"schema": {"properties": {"id": {"type": "integer"}}}}}});
    let document = description(json!({
        "/things": {"get": {"parameters": parameters}, "post": {"requestBody": body}},
        "/things/{id}": {"get": {"parameters": [id]}},
    }));
    let server = Server::new(answer);
    (Ocli::with_api(&document, &server), server)
}

/// The same API, answering every call with this JSON text.
pub fn answering(body: impl ToString) -> (Ocli, Server) {
    let body = body.to_string();
    things(&[], move |_| Reply::bytes(200, "application/json", body.clone()))
}

/// `size` items, two to a page, by `cursor` and `next_cursor`.
pub fn cursor_page(request: &Received, size: usize) -> Reply {
    let start = position(request, "cursor").unwrap_or(0);
    let end = size.min(start + 2);
    Reply::json(200, json!({"things": items(start..end), "next_cursor": (end < size).then(|| format!("c{end}"))}))
}

/// Runs a whole command that ocli suggested.
#[track_caller]
pub fn follow(ocli: &Ocli, command: &Value) -> Run {
    let line = command.as_str().and_then(|command| command.strip_prefix("ocli "));
    ocli.run(line.unwrap_or_else(|| panic!("{command} is not a command")))
}

/// The `more_pages` notice of a run that succeeded.
#[track_caller]
pub fn more_pages(run: &Run) -> Value {
    assert_eq!(run.code, 0, "{}", run.stderr);
    assert!(!run.stderr.is_empty(), "no notice beside {:.300}", run.stdout);
    let notice = run.report();
    assert_eq!(notice["notice"], "more_pages", "{notice}");
    notice
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|cause| panic!("{cause}: {line}"))).collect()
}

/// Starts a 200 reply whose body ends when the connection does, unless `length` is given.
pub fn begin(connection: &mut TcpStream, media_type: &str, length: Option<usize>) {
    let length = length.map(|length| format!("content-length: {length}\r\n")).unwrap_or_default();
    send(connection, format!("HTTP/1.1 200 OK\r\ncontent-type: {media_type}\r\n{length}connection: close\r\n\r\n"));
}

/// Whether the client is still there.
pub fn send(connection: &mut TcpStream, bytes: impl AsRef<[u8]>) -> bool {
    connection.write_all(bytes.as_ref()).is_ok()
}

/// Says nothing more until the client goes.
pub fn stall(connection: &mut TcpStream) {
    let _ = connection.read(&mut [0]);
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A running ocli, which is ended if the test fails first.
pub struct Running(pub Child);

impl Running {
    pub fn start(ocli: &Ocli, line: &str) -> Self {
        Self(ocli.command(line).spawn().unwrap())
    }

    /// Standard output, a line at a time as it is printed.
    pub fn lines(&mut self) -> Receiver<String> {
        let (sender, receiver) = channel();
        let reader = BufReader::new(self.0.stdout.take().unwrap());
        std::thread::spawn(move || reader.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        receiver
    }

    /// Waits for the exit. What is left unread must fit in the pipes.
    #[track_caller]
    pub fn finish(mut self) -> Run {
        wait_until("ocli exits", || self.0.try_wait().unwrap().is_some());
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        if let Some(mut pipe) = self.0.stdout.take() {
            pipe.read_to_end(&mut stdout).unwrap();
        }
        self.0.stderr.take().unwrap().read_to_end(&mut stderr).unwrap();
        Run::of("(running)", std::process::Output { status: self.0.wait().unwrap(), stdout, stderr })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The names in the working folder, apart from the description.
pub fn files(ocli: &Ocli) -> Vec<String> {
    let entries = std::fs::read_dir(ocli.path("")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name != "t.json");
    names.sort();
    names
}

/// Fails once, with every case of a table that went wrong.
#[track_caller]
pub fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
