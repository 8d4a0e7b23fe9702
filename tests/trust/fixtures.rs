//! A small shop's description, its shortcuts, and ways to look at what ocli left behind.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Ocli, Received, Reply, Run, Server, description};

/// A secret that is easy to find wherever it goes.
pub const MARKER: &str = "m4rker-s3cret-0451";

/// The same call as a shortcut, a generated command and a raw call.
pub const GETS: [&str; 3] = ["items +show --id 7", "items get --id 7", "api GET /items/7"];
pub const CREATES: [&str; 3] =
    ["items +add --name a", "items create --name a", r#"api POST /items --data '{"name":"a"}'"#];
pub const DELETES: [&str; 3] = ["items +drop --id 7", "items delete --id 7", "api DELETE /items/7"];
/// Creates that take an `Idempotency-Key`.
pub const ORDERS: [&str; 3] =
    ["orders +place --name a", "orders create --name a", r#"api POST /orders --data '{"name":"a"}'"#];

pub fn operation(id: &str) -> Value {
    let example = json!({"id": "1", "name": "a"});
    json!({"operationId": id, "responses": {"200": {"description": "", "content": {"application/json": {"example": example}}}}})
}

pub fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

pub fn parameter(name: &str, place: &str) -> Value {
    json!({"name": name, "in": place, "required": place == "path", "schema": {"type": "string"}})
}

pub fn body(media_type: &str, properties: Value) -> Value {
    json!({"content": {media_type: {"schema": {"type": "object", "properties": properties}}}})
}

pub fn shop() -> Value {
    let fields = json!({
        "id": {"type": "string", "readOnly": true},
        "name": {"type": "string"}, "size": {"type": "integer"}, "note": {"type": "string"}, "meta": {"type": "object"},
    });
    let write = |id: &str| with(operation(id), json!({"requestBody": body("application/json", fields.clone())}));
    let upload = body("multipart/form-data", json!({"file": {"type": "string", "format": "binary"}}));
    let bytes = json!({"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}});
    let id = [parameter("id", "path")];
    description(json!({
        "/items": {
            "get": with(operation("items.list"), json!({
                "parameters": [parameter("cursor", "query"), parameter("q", "query")],
                "x-ocli-paging": {"param": "cursor", "items": "items", "next": "next"},
            })),
            "post": write("items.create"),
        },
        "/items/{id}": {
            "parameters": id,
            "get": operation("items.get"),
            "put": write("items.replace"),
            "patch": write("items.update"),
            "delete": operation("items.delete"),
        },
        "/items/{id}/tags": {"parameters": id, "post": write("items.tag")},
        "/items/{id}/orders": {
            "parameters": id,
            "post": with(write("items.order"), json!({"parameters": [parameter("Idempotency-Key", "header")]})),
        },
        "/orders": {
            "get": with(operation("orders.list"), json!({"x-ocli-paging": {"style": "link"}})),
            "post": with(write("orders.create"), json!({"parameters": [parameter("Idempotency-Key", "header")]})),
        },
        "/orders/{id}": {"parameters": id, "delete": operation("orders.delete")},
        "/files": {"post": with(operation("files.create"), json!({"requestBody": upload}))},
        "/files/{id}": {"parameters": id, "put": with(operation("files.replace"), json!({"requestBody": bytes}))},
        "/tokens.revoke": {"get": operation("tokens.revoke")},
        "/queries": {"post": with(write("queries.run"), json!({"x-ocli-risk": "read"}))},
    }))
}

/// The shop, with these security schemes and this requirement for every operation.
pub fn secured(schemes: Value, security: Value) -> Value {
    with(shop(), json!({"components": {"securitySchemes": schemes}, "security": security}))
}

pub fn api_key(place: &str, name: &str) -> Value {
    json!({"type": "apiKey", "in": place, "name": name})
}

pub fn open_shop(server: &Server) -> Ocli {
    open(&shop(), server)
}

/// `document` as the default API, with the shop's shortcuts and next to no pause between retries.
pub fn open(document: &Value, server: &Server) -> Ocli {
    let ocli = Ocli::with_api(document, server);
    set(&ocli, "max-retry-wait", "0.001");
    for (name, call, flag, place) in [
        ("items/show", "items.get", "id", "params"),
        ("items/drop", "items.delete", "id", "params"),
        ("items/add", "items.create", "name", "body"),
        ("orders/place", "orders.create", "name", "body"),
    ] {
        let step = format!("{{call: {call}, {place}: {{{flag}: $flags.{flag}}}}}");
        shortcut(&ocli, name, &format!("summary: One call\nflags: {{{flag}: {{required: true}}}}\nsteps: [{step}]"));
    }
    ocli
}

pub fn shortcut(ocli: &Ocli, name: &str, yaml: &str) {
    store(ocli, &format!("config/shortcuts/t/{name}.yaml"), yaml);
}

/// Writes a file under `OCLI_HOME`.
pub fn store(ocli: &Ocli, name: &str, content: &str) -> PathBuf {
    let path = ocli.home().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, content).unwrap();
    path
}

#[track_caller]
pub fn set(ocli: &Ocli, key: &str, value: &str) {
    ocli.run(&format!("config set t.{key} {}", shlex::try_quote(value).unwrap())).ok();
}

#[track_caller]
pub fn log_in_with(ocli: &Ocli, token: &str) {
    ocli.run_with_input("auth login --with-token", token).ok();
}

/// A server whose answer knows how many requests came before.
pub fn counting(answer: impl Fn(usize, &Received) -> Reply + Send + Sync + 'static) -> Server {
    let count = AtomicUsize::new(0);
    Server::new(move |request| answer(count.fetch_add(1, Ordering::SeqCst), request))
}

/// Answers each request with its own number, from 1, as the `id`.
pub fn numbering() -> Server {
    counting(|earlier, _| made(earlier + 1))
}

pub fn made(id: impl ToString) -> Reply {
    Reply::json(200, json!({"id": id.to_string()}))
}

pub fn refusal(status: u16) -> Reply {
    Reply::json(status, json!({"message": "refused"}))
}

/// A loopback URL that nothing listens on any more. The port stays taken while the connection is held.
pub fn closed_url() -> (String, impl Sized) {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let connection = std::net::TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    (format!("http://{}", connection.local_addr().unwrap()), (listener, connection))
}

/// `METHOD target` for each request so far.
pub fn calls(server: &Server) -> Vec<String> {
    server.received().iter().map(|request| format!("{} {}", request.method, request.target)).collect()
}

#[track_caller]
pub fn assert_untouched(server: &Server) {
    assert_eq!(calls(server), [""; 0]);
}

#[track_caller]
pub fn assert_no_marker_reached(server: &Server) {
    for request in server.received() {
        let everything = format!("{} {:?} {}", request.target, request.headers, request.text());
        assert!(!everything.contains(MARKER), "{everything}");
    }
}

/// The `Authorization` header with which a read arrives.
#[track_caller]
pub fn authorization(ocli: &Ocli, server: &Server, flags: &str) -> Option<String> {
    ocli.run(&format!("items get --id 7 {flags}")).ok();
    server.received().last().unwrap().header("authorization").map(str::to_owned)
}

/// Every file under a folder, with its content.
pub fn files(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut found = BTreeMap::new();
    for path in std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files(&path));
        } else {
            found.insert(path.clone(), String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned());
        }
    }
    found
}

/// Everything that ocli keeps, less its cache.
pub fn kept(ocli: &Ocli) -> BTreeMap<PathBuf, String> {
    ["config", "state"].iter().flat_map(|folder| files(&ocli.home().join(folder))).collect()
}

pub fn ledger_files(ocli: &Ocli) -> Vec<PathBuf> {
    files(&ocli.home().join("state/ledger")).into_keys().collect()
}

pub fn lines(run: &Run) -> Vec<Value> {
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn ndjson(lines: impl IntoIterator<Item = Value>) -> String {
    lines.into_iter().map(|line| format!("{line}\n")).collect()
}

/// The words after `ocli` in an error's suggestion.
#[track_caller]
pub fn suggested(error: &Value) -> &str {
    error["suggestion"].as_str().unwrap().strip_prefix("ocli ").unwrap_or_else(|| panic!("no command in {error}"))
}

pub fn at_once(ocli: &Ocli, line: &str, count: usize) -> Vec<Run> {
    let children: Vec<_> = (0..count).map(|_| ocli.command(line).spawn().unwrap()).collect();
    children.into_iter().map(|child| Run::of(line, child.wait_with_output().unwrap())).collect()
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(30), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Starts a command and kills it as soon as `condition` holds.
pub fn kill_when(ocli: &Ocli, line: &str, condition: impl Fn() -> bool) {
    let mut child = ocli.command(line).spawn().unwrap();
    wait_until(condition);
    child.kill().unwrap();
    child.wait().unwrap();
}

/// Says nothing until the client goes away.
pub fn stall() -> Reply {
    Reply::raw(|connection| drop(std::io::copy(connection, &mut std::io::sink())))
}

/// The value of a form field in a request's body.
pub fn field(request: &Received, name: &str) -> Option<String> {
    url::form_urlencoded::parse(&request.body).find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

pub fn basic(user_and_password: &str) -> String {
    use base64::Engine;
    format!("Basic {}", base64::engine::general_purpose::STANDARD.encode(user_and_password))
}

/// Runs a line, and sends it SIGTERM once `condition` holds.
#[cfg(unix)]
pub fn terminate_when(ocli: &Ocli, line: &str, condition: impl Fn() -> bool, then: impl FnOnce()) -> Run {
    let child = ocli.command(line).spawn().unwrap();
    wait_until(condition);
    // Twice at once, as `timeout` does it.
    let script = format!("kill {0}; kill -INT {0}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &script]).status().unwrap().success());
    // The signal is handled on a thread of its own.
    std::thread::sleep(Duration::from_millis(500));
    then();
    Run::of(line, child.wait_with_output().unwrap())
}

/// A server that holds its second reply until the function that comes with it is called.
#[cfg(unix)]
pub fn holding_second_reply() -> (Server, impl FnOnce()) {
    let gate = std::sync::Arc::new(std::sync::Barrier::new(2));
    let inner = gate.clone();
    let server = counting(move |earlier, _| {
        if earlier == 1 {
            inner.wait();
        }
        made(earlier)
    });
    (server, move || {
        gate.wait();
    })
}
