//! Runs one case, in the format that `README.md` in this folder describes.

use std::io::Read;
use std::sync::{Arc, Mutex};

use flate2::read::{GzEncoder, ZlibEncoder};
use ocli::json::{fields, items, strings, to_text};
use serde_json::{Value, json};

use crate::support::{Ocli, Received, Reply, Run, Server};

const KEYS: [&str; 16] = [
    "name",
    "run",
    "mcp",
    "terminal",
    "files",
    "env",
    "continues",
    "exchanges",
    "exit",
    "result",
    "lines",
    "stdout",
    "error",
    "says",
    "never",
    "leaves",
];

/// Equality, in which the text `*` stands for any value.
fn fits(expected: &Value, actual: &Value) -> bool {
    match (expected, actual) {
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| fits(a, b)))
        }
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| fits(a, b)),
        _ => expected == "*" || expected == actual,
    }
}

fn reply(written: &Value, origin: &str) -> Reply {
    let filled = |text: String| text.replace("{origin}", origin);
    let (media_type, body) = match (written.get("text"), written.get("body")) {
        (Some(text), _) => ("application/octet-stream", to_text(text)),
        (_, body) => ("application/json", body.map(Value::to_string).unwrap_or_default()),
    };
    let has_type = fields(&written["headers"]).any(|(name, _)| name.eq_ignore_ascii_case("content-type"));
    let headers = fields(&written["headers"]).map(|(name, value)| (name.clone(), filled(to_text(value))));
    Reply::Whole {
        status: written["status"].as_u64().unwrap_or(200) as u16,
        headers: headers.chain((!has_type).then(|| ("content-type".to_owned(), media_type.to_owned()))).collect(),
        body: encoded(&filled(body), written),
    }
}

/// A body in the reply's `charset`, and in its `coding` one line at a time, as a server that flushes would write it.
fn encoded(body: &str, written: &Value) -> Vec<u8> {
    let charset = written["charset"].as_str().and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
    let (bytes, level) = (charset.unwrap_or(encoding_rs::UTF_8).encode(body).0, flate2::Compression::fast());
    let all = |encoder: &mut dyn Read| {
        let mut all = Vec::new();
        encoder.read_to_end(&mut all).unwrap();
        all
    };
    match written["coding"].as_str() {
        Some("gzip") => bytes
            .split_inclusive(|byte| *byte == b'\n')
            .flat_map(|line| all(&mut GzEncoder::new(line, level)))
            .collect(),
        Some(_) => all(&mut ZlibEncoder::new(&bytes[..], level)),
        None => bytes.into_owned(),
    }
}

fn assert_request(expected: &Value, arrived: &Received, case: &str) {
    if let Some(line) = expected.as_str() {
        let target = percent_encoding::percent_decode_str(&arrived.target).decode_utf8_lossy();
        let whole = format!("{} {target} {}", arrived.method, arrived.text());
        return assert_eq!(whole.trim_end(), line, "{case}");
    }
    assert_eq!(
        (json!(arrived.method), json!(percent_encoding::percent_decode_str(arrived.path()).decode_utf8_lossy())),
        (
            expected["method"].clone(),
            json!(percent_encoding::percent_decode_str(&to_text(&expected["path"])).decode_utf8_lossy())
        ),
        "{case}"
    );
    let query = Value::Object(arrived.pairs().into_iter().map(|(name, value)| (name, value.into())).collect());
    assert!(expected.get("query").is_none_or(|wanted| fits(wanted, &query)), "{case}: {query}");
    assert!(expected.get("body").is_none_or(|wanted| fits(wanted, &arrived.json())), "{case}: {}", arrived.text());
    for (name, wanted) in fields(&expected["headers"]) {
        assert!(
            arrived.header(&name.to_lowercase()).is_some_and(|value| fits(wanted, &value.into())),
            "{case}: {name} in {:?}",
            arrived.headers
        );
    }
    for text in items(&expected["contains"]) {
        assert!(arrived.text().contains(&to_text(text)), "{case}: no {text} in {}", arrived.text());
    }
}

/// A server that gives the replies of whichever case is running.
pub struct Stage {
    pub server: Server,
    script: Arc<Mutex<Vec<Value>>>,
}

impl Stage {
    pub fn new() -> Self {
        let script = Arc::new(Mutex::new(Vec::<Value>::new()));
        let remaining = script.clone();
        let server = Server::new(move |request| match remaining.lock().unwrap().pop() {
            Some(next) => reply(&next["reply"], &request.origin()),
            None => Reply::json(400, json!({"message": "unexpected"})),
        });
        Self { server, script }
    }

    /// `start` is put before the case's own words.
    pub fn play(&self, ocli: &Ocli, start: &str, case: &Value, file: &std::path::Path) {
        let label = format!("{}: {}", file.display(), case["name"]);
        let unknown: Vec<_> = fields(case).map(|(key, _)| key).filter(|key| !KEYS.contains(&key.as_str())).collect();
        assert!(unknown.is_empty(), "{label}: {unknown:?} would check nothing");
        let exchanges = items(&case["exchanges"]);
        *self.script.lock().unwrap() = exchanges.iter().rev().cloned().collect();
        for (name, content) in fields(&case["files"]) {
            let as_lines = content.as_array().map(|lines| lines.iter().map(|line| format!("{line}\n")).collect());
            ocli.write(name, as_lines.unwrap_or_else(|| to_text(content)));
        }
        if case["continues"] != true {
            let _ = std::fs::remove_dir_all(ocli.home().join("state"));
        }
        let before = self.server.received().len();
        let Some(run) = run(ocli, start, case, &label) else { return };
        let run = run.exits(case["exit"].as_i64().unwrap_or(0) as i32);

        let arrived = &self.server.received()[before..];
        assert_eq!(arrived.len(), exchanges.len(), "{label}: {arrived:#?}");
        for (exchange, arrived) in exchanges.iter().zip(arrived) {
            assert_request(&exchange["request"], arrived, &label);
        }
        assert_output(case, &run, &label);
        for (name, content) in fields(&case["leaves"]) {
            assert_eq!(std::fs::read_to_string(ocli.path(name)).ok().as_deref(), content.as_str(), "{label}: {name}");
        }
    }
}

/// `None` for a case that needs a terminal, on a system where the tests have none.
fn run(ocli: &Ocli, start: &str, case: &Value, label: &str) -> Option<Run> {
    let line = format!("{start} {}", to_text(&case["run"]));
    if let Some(arguments) = case.get("mcp") {
        let (has_failed, blocks) = ocli.mcp_call(arguments);
        let (result, reports) = blocks.split_at(usize::from(!has_failed));
        return Some(Run::new(label, has_failed.into(), result.concat().into(), reports.concat()));
    }
    if let Some(_columns) = case["terminal"].as_u64() {
        #[cfg(unix)]
        return Some(ocli.on_terminal(&line, _columns as u16, ""))
            .map(|(code, shown)| Run::new(label, code, shown.into(), String::new()));
        #[cfg(not(unix))]
        return None;
    }
    let variables = fields(&case["env"]).map(|(name, value)| (name, to_text(value)));
    Some(Run::of(label, ocli.command(&line).envs(variables).output().unwrap()))
}

fn assert_output(case: &Value, run: &Run, label: &str) {
    let lines = || run.stdout.lines().map(|line| line.parse::<Value>().unwrap()).collect();
    assert!(case.get("result").is_none_or(|result| fits(result, &run.json())), "{label}: {}", run.stdout);
    assert!(case.get("lines").is_none_or(|wanted| fits(wanted, &lines())), "{label}: {}", run.stdout);
    assert!(case.get("stdout").is_none_or(|text| *text == run.stdout), "{label}: {}", run.stdout);
    for text in strings(&case["error"]) {
        assert!(run.stderr.contains(&text), "{label}: no {text:?} in {}", run.stderr);
    }
    assert!(run.code != 0 || case.get("error").is_some() || run.stderr.is_empty(), "{label}: {}", run.stderr);
    let all = format!("{}{}", run.stdout, run.stderr);
    for text in strings(&case["says"]) {
        assert!(all.contains(&text), "{label}: no {text:?} in {all}");
    }
    for text in strings(&case["never"]) {
        assert!(!all.contains(&text), "{label}: {text:?} in {all}");
    }
}
