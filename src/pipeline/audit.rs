//! The audit log: every write attempted, with no secret and no body. An attempt is one line before it
//! is sent and one after, so that a killed process still leaves its trace.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::books::Books;
use crate::config::Paths;
use crate::error::{Error, Result};
use crate::json::Object;
use crate::model::{Operation, Request};
use crate::{files, text, time};

const VERSION: u64 = 1;
/// For each of the log's two files.
const MAX_BYTES: u64 = 4 << 20;
const LONGEST_URL: usize = 2000;

fn log_files(paths: &Paths) -> [PathBuf; 2] {
    [paths.state.join("audit.1.jsonl"), paths.state.join("audit.jsonl")]
}

pub struct Attempt {
    id: String,
    files: [PathBuf; 2],
}

fn append([older, current]: &[PathBuf; 2], line: &Value) -> Result<()> {
    let mut file = files::lock(current)?;
    let first =
        BufReader::new((&file).take(1 << 16)).split(b'\n').map_while(std::io::Result::ok).find(|line| !line.is_empty());
    files::parse_versioned::<IgnoredAny>(current, &first.unwrap_or_default(), VERSION)?;
    let mut last = *b"\n";
    // A line that a full disk tore must not swallow this one.
    let _ = file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last));
    let start = if last == *b"\n" { "" } else { "\n" };
    // The path's size is checked too, since another process may have moved this file aside meanwhile.
    let is_full = |size: std::io::Result<std::fs::Metadata>| size.is_ok_and(|about| about.len() > MAX_BYTES);
    let mut write = || {
        file.write_all(format!("{start}{line}\n").as_bytes())?;
        if is_full(file.metadata()) && is_full(current.metadata()) { std::fs::rename(current, older) } else { Ok(()) }
    };
    write().map_err(|cause| Error::storage("write", current, cause))
}

/// A write that cannot be recorded is not sent.
pub(super) fn begin(
    books: &Books,
    operation: &Operation,
    request: &Request,
    key: Option<&str>,
    now: i64,
) -> Result<Attempt> {
    let attempt =
        Attempt { id: uuid::Uuid::new_v4().simple().to_string()[..16].to_owned(), files: log_files(&books.home.paths) };
    let line = json!({
        "version": VERSION,
        "id": attempt.id,
        "time": time::utc(now),
        "api": books.api,
        "profile": books.profile,
        "command": if operation.name.is_empty() { operation.key() } else { operation.name.clone() },
        "method": request.method,
        "url": text::shorten(&books.redactor.masked_url(&request.url), LONGEST_URL),
        "status": null,
        "outcome": "outcome_unknown",
        "idempotency_key": key,
    });
    append(&attempt.files, &line)
        .map(|()| attempt)
        .map_err(|error| error.within("nothing was sent, since a write must be recorded"))
}

impl Attempt {
    pub fn end(&self, outcome: Result<u16, &Error>) {
        let (status, outcome) =
            outcome.map_or_else(|error| (error.status, json!(error.kind)), |status| (Some(status), json!("done")));
        if let Err(cause) =
            append(&self.files, &json!({"version": VERSION, "id": self.id, "status": status, "outcome": outcome}))
        {
            tracing::info!("the outcome is not in the audit log: {cause}");
        }
    }
}

/// Every attempt that the log still holds, the oldest first.
pub fn read(paths: &Paths) -> Result<Vec<Value>> {
    let mut attempts: IndexMap<String, Object> = IndexMap::new();
    for path in log_files(paths) {
        for mut line in lines(&path)? {
            line.shift_remove("version");
            let id = line.shift_remove("id").unwrap_or_default().to_string();
            attempts.entry(id).or_default().extend(line);
        }
    }
    Ok(attempts.into_values().filter(|attempt| attempt.contains_key("time")).map(Value::Object).collect())
}

fn lines(path: &Path) -> Result<Vec<Object>> {
    let bytes = files::read_if_present(path)?.unwrap_or_default();
    bytes
        .split(|byte| *byte == b'\n')
        .filter_map(|line| files::parse_versioned(path, line, VERSION).transpose())
        .collect()
}
