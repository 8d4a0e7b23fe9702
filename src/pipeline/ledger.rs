//! The ledger behind idempotency keys. Each key has a file of its own, so the ledger's size costs
//! nothing. The file is locked for the whole attempt and only appended to: a crash leaves at worst a
//! torn last line, and the line before it errs towards doubt.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::config::Paths;
use crate::error::{Effect, Error, Kind, Result};
use crate::model::{Key, Notice, NoticeKind, Request};
use crate::secret::Redactor;
use crate::transport::{Reply, Response, Shape};
use crate::{files, time};

const VERSION: u64 = 1;
const KEPT: Duration = Duration::from_secs(30 * 24 * 3600);
const MAX_STORED_REPLY: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
struct Line {
    version: u64,
    /// Unix seconds.
    at: i64,
    state: State,
    /// For `sent`: a digest of the request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    request: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reply: Option<StoredReply>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Sent,
    Done,
    Refused,
    Undone,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredReply {
    status: u16,
    media_type: Option<String>,
    /// In Base64. Absent for a stream, or a body too large to keep.
    body: Option<String>,
}

impl StoredReply {
    pub fn of_json(result: &serde_json::Value, redactor: &Redactor) -> Self {
        let body = Some(result.to_string()).filter(|json| json.len() as u64 <= MAX_STORED_REPLY);
        Self {
            status: 200,
            media_type: Some(crate::model::media::JSON.to_owned()),
            body: body.map(|json| BASE64.encode(redactor.redact(&json))),
        }
    }
}

pub enum Past {
    Nothing,
    /// It was sent, with no answer, and the API still honours its key.
    InDoubt,
    Done(Box<Reply>),
}

pub struct Ledger {
    file: File,
    path: PathBuf,
    lines: Vec<Line>,
    fingerprint: Option<String>,
    clock: Arc<dyn Clock>,
    redactor: Redactor,
}

fn refusal(kind: Kind, cause: &str) -> Error {
    let mut error = Error::new(kind, format!("{cause}; nothing was sent"));
    error.is_from_ledger = true;
    error
}

/// By the system's clock, which is the one that stamped the file.
fn is_expired(path: &Path) -> bool {
    path.metadata().and_then(|about| about.modified()).is_ok_and(|at| at.elapsed().is_ok_and(|age| age > KEPT))
}

impl Ledger {
    /// Waits until no other process is using the key.
    pub fn open(paths: &Paths, scope: [&str; 3], key: &Key, clock: Arc<dyn Clock>, redactor: Redactor) -> Result<Self> {
        let name = files::digest(scope.into_iter().chain([key.given.as_str()]).chain(key.part.as_deref()));
        let folder = paths.state.join("ledger").join(&name[..3]);
        let path = folder.join(&name[3..40]);
        sweep(&folder);
        let mut file = files::lock(&path)?;
        while is_unlinked(&file) {
            file = files::lock(&path)?;
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(|cause| Error::storage("read", &path, cause))?;
        let lines = bytes
            .split(|byte| *byte == b'\n')
            .filter_map(|line| files::parse_versioned(&path, line, VERSION).transpose())
            .collect::<Result<_>>()?;
        Ok(Self { file, path, lines, fingerprint: None, clock, redactor })
    }

    /// When the attempt that still counts began.
    pub fn started_at(&self) -> Option<i64> {
        self.lines.last().filter(|last| matches!(last.state, State::Sent | State::Done))?;
        self.lines.iter().rfind(|line| line.state == State::Sent).map(|sent| sent.at)
    }

    pub fn generation(&self) -> u32 {
        self.lines.iter().filter(|line| line.state == State::Undone).count() as u32
    }

    fn fingerprint(&mut self, request: &Request) -> Result<String> {
        if let Some(known) = &self.fingerprint {
            return Ok(known.clone());
        }
        Ok(self.fingerprint.insert(super::fingerprint::of(request, &self.redactor)?).clone())
    }

    /// What became of this key before. `window` is how long the API honours keys, if it does.
    pub fn past(&mut self, request: &Request, window: Option<u64>) -> Result<Past> {
        let fingerprint = self.fingerprint(request)?;
        let Some(last) = self.lines.last().filter(|last| matches!(last.state, State::Sent | State::Done)) else {
            return Ok(Past::Nothing);
        };
        let sent = self.lines.iter().rfind(|line| line.state == State::Sent).unwrap_or(last);
        let when = time::utc(sent.at);
        if sent.request.as_ref() != Some(&fingerprint) {
            let message = format!("this idempotency key was used at {when} for a different request");
            return Err(refusal(Kind::Conflict, &message)
                .suggest("Use a new key for a new request, or repeat the first request exactly."));
        }
        if let Some(reply) = self.replay(request) {
            return Ok(Past::Done(Box::new(reply)));
        }
        if window.is_some_and(|window| u64::try_from(self.clock.unix_now() - sent.at).is_ok_and(|age| age < window)) {
            return Ok(Past::InDoubt);
        }
        let why = if window.is_some() {
            "the API no longer remembers its key"
        } else {
            "the API cannot tell a repeat from a new request"
        };
        Err(refusal(Kind::OutcomeUnknown, &format!("the outcome of the attempt at {when} is unknown, and {why}"))
            .with_effect(Effect::InDoubt)
            .suggest("Read the resource to see whether it happened. If it did not, send it with a new key."))
    }

    /// The stored reply of a finished write.
    fn replay(&self, request: &Request) -> Option<Reply> {
        let stored = self.lines.last()?.reply.as_ref()?;
        let when = time::utc(self.started_at()?);
        let body = stored.body.as_ref().and_then(|body| BASE64.decode(body).ok());
        let kept =
            if body.is_some() { "this is the stored reply" } else { "its reply was a stream or too large to store" };
        let notice =
            Notice::new(NoticeKind::Replayed, format!("this key was used at {when}, so nothing was sent; {kept}"));
        let is_stand_in = body.is_none() || stored.status == 202;
        let response =
            Response::local(stored.status, request.url.clone(), stored.media_type.as_deref(), body.unwrap_or_default());
        let mut reply = Reply::local(response, notice);
        reply.is_stand_in = is_stand_in;
        Some(reply)
    }

    fn append(&mut self, line: Line, is_synced: bool) -> Result<()> {
        // The line end in front closes off a torn line.
        let bytes = format!("\n{}", serde_json::to_string(&line).unwrap_or_default());
        let mut write = || {
            self.file.write_all(bytes.as_bytes())?;
            if is_synced { self.file.sync_all() } else { Ok(()) }
        };
        write().map_err(|cause| Error::storage("write", &self.path, cause))
    }

    fn line(&self, state: State) -> Line {
        Line { version: VERSION, at: self.clock.unix_now(), state, request: None, reply: None }
    }

    /// Records, for certain, that the request is about to be sent.
    pub fn begin(&mut self, request: &Request, at: i64) -> Result<()> {
        let request = Some(self.fingerprint(request)?);
        self.append(Line { at, request, ..self.line(State::Sent) }, true)
    }

    /// If this cannot be recorded the entry stays in doubt, which is safe.
    fn settle(&mut self, line: Line) {
        if let Err(cause) = self.append(line, false) {
            tracing::info!("the outcome is not in the ledger: {cause}");
        }
    }

    pub fn complete(&mut self, reply: &mut Reply) {
        let is_stream = matches!(reply.shape, Shape::Events | Shape::Lines);
        let body = if is_stream { None } else { reply.buffer(MAX_STORED_REPLY) };
        let masked = |bytes: bytes::Bytes| {
            std::str::from_utf8(&bytes)
                .map_or_else(|_| BASE64.encode(&bytes), |text| BASE64.encode(self.redactor.redact(text)))
        };
        let stored =
            StoredReply { status: reply.response.status, media_type: reply.media_type(), body: body.map(masked) };
        self.complete_with(stored);
    }

    pub fn complete_with(&mut self, stored: StoredReply) {
        self.settle(Line { reply: Some(stored), ..self.line(State::Done) });
    }

    pub fn free(&mut self) {
        self.settle(self.line(State::Refused));
    }

    pub fn undo(mut self) -> Result<()> {
        self.append(self.line(State::Undone), true)
    }

    pub fn discard(self) -> Result<()> {
        files::remove_if_present(&self.path)
    }
}

/// Whether the file was swept away while this process waited for its lock.
fn is_unlinked(file: &File) -> bool {
    #[cfg(unix)]
    return file.metadata().is_ok_and(|about| std::os::unix::fs::MetadataExt::nlink(&about) == 0);
    #[cfg(not(unix))]
    return file.metadata().is_err();
}

/// Removes the expired entries of one of the 4,096 folders.
fn sweep(folder: &Path) {
    for path in std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| is_expired(path))
    {
        if let Ok(file) = File::open(&path)
            && file.try_lock().is_ok()
            && is_expired(&path)
        {
            let _ = std::fs::remove_file(&path);
        }
    }
}
