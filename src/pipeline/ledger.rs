//! The ledger behind idempotency keys. A key's entry is locked for the whole attempt, and where its last line is
//! lost, the one before it errs towards doubt.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};

use super::Journal;
use crate::clock::Clock;
use crate::error::{Effect, Error, Kind, Result};
use crate::files::Durability;
use crate::model::{JOB_HEADERS, Notice, NoticeKind, Request};
use crate::secret::Redactor;
use crate::time;
use crate::transport::{Reply, Response, Shape};

const MAX_STORED_REPLY: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
struct Line {
    /// Unix seconds.
    at: i64,
    state: State,
    /// For `sent`: a digest of the request, and one of the login, which the first release did not record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    request: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    login: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    reply: Option<StoredReply>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Sent,
    Done,
    Refused,
    /// An undo is on its way, so the write may or may not stand.
    Undoing,
    /// The server refused that undo.
    Kept,
    Undone,
}

/// Where a key's entry is, and who asks for it.
pub struct Claim {
    pub path: PathBuf,
    /// A digest of the caller's login.
    pub login: String,
    /// Whether an attempt that names no login was made under the caller's profile and identity.
    pub owns_unnamed: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct StoredReply {
    status: u16,
    media_type: Option<String>,
    /// In Base64. Absent for a stream, or a body too large to keep.
    body: Option<String>,
    /// The headers that say where its job is, and the URL that a redirect led to.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    headers: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    url: Option<String>,
}

impl StoredReply {
    pub fn of_json(result: &serde_json::Value, redactor: &Redactor) -> Self {
        let body = Some(result.to_string()).filter(|json| json.len() as u64 <= MAX_STORED_REPLY);
        Self {
            status: 200,
            media_type: Some(crate::model::media::JSON.to_owned()),
            body: body.map(|json| BASE64.encode(redactor.stow(&json))),
            ..Self::default()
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
    journal: Journal,
    claim: Claim,
    lines: Vec<Line>,
    fingerprint: Option<String>,
    clock: Arc<dyn Clock>,
    redactor: Redactor,
}

pub fn refusal(kind: Kind, cause: &str) -> Error {
    let mut error = Error::new(kind, format!("{cause}; nothing was sent"));
    error.is_from_ledger = true;
    error
}

impl Ledger {
    /// Waits until no other process is using the key.
    pub fn open(claim: Claim, clock: Arc<dyn Clock>, redactor: Redactor) -> Result<Self> {
        let (journal, written) = Journal::open::<Line>(claim.path.clone())?;
        let mut lines: Vec<Line> = Vec::new();
        for line in written {
            match line.state {
                State::Kept => drop(lines.pop_if(|last| last.state == State::Undoing)),
                _ => lines.push(line),
            }
        }
        Ok(Self { journal, claim, lines, fingerprint: None, clock, redactor })
    }

    /// The start of the attempt that still counts.
    fn attempt(&self) -> Option<&Line> {
        let last = self.lines.last().filter(|last| !matches!(last.state, State::Refused | State::Undone))?;
        self.lines.iter().rfind(|line| line.state == State::Sent).or(Some(last))
    }

    pub fn started_at(&self) -> Option<i64> {
        self.attempt().map(|sent| sent.at)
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
        let Some(sent) = self.attempt() else { return Ok(Past::Nothing) };
        if !sent.login.as_ref().map_or(self.claim.owns_unnamed, |login| *login == self.claim.login) {
            return Err(refusal(Kind::Conflict, "this idempotency key belongs to another login")
                .suggest("Run it under the login that first used the key. For a write of your own, use a new key."));
        }
        let when = time::utc(sent.at);
        if sent.request.as_ref() != Some(&fingerprint) {
            let message = format!("this idempotency key was used at {when} for a different request");
            return Err(refusal(Kind::Conflict, &message)
                .suggest("Use a new key for a new request, or repeat the first request exactly."));
        }
        if self.lines.last().is_some_and(|last| last.state == State::Undoing) {
            let cause = format!("the undo of the write at {when} has an unknown outcome, so it may or may not stand");
            return Err(refusal(Kind::OutcomeUnknown, &cause)
                .with_effect(Effect::InDoubt)
                .suggest("Read what the run made, remove what is left of it, and start again with a new key."));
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
        let unstow = |bytes| match String::from_utf8(bytes) {
            Ok(text) => self.redactor.unstow(text).into_bytes(),
            Err(binary) => binary.into_bytes(),
        };
        let body = stored.body.as_ref().and_then(|body| BASE64.decode(body).ok()).map(unstow);
        let kept =
            if body.is_some() { "this is the stored reply" } else { "its reply was a stream or too large to store" };
        let notice =
            Notice::new(NoticeKind::Replayed, format!("this key was used at {when}, so nothing was sent; {kept}"));
        let is_stand_in = body.is_none() || stored.status == 202;
        let url = stored.url.clone().and_then(|url| self.redactor.unstow(url).parse().ok());
        let (url, media_type) = (url.unwrap_or_else(|| request.url.clone()), stored.media_type.as_deref());
        let mut response = Response::local(stored.status, url, media_type, body.unwrap_or_default());
        let header = |(name, value): (&String, &String)| {
            Some((name.parse::<http::HeaderName>().ok()?, self.redactor.unstow(value.clone()).parse().ok()?))
        };
        response.headers.extend(stored.headers.iter().filter_map(header));
        let mut reply = Reply::local(response, notice);
        reply.is_stand_in = is_stand_in;
        Some(reply)
    }

    fn line(&self, state: State) -> Line {
        Line { at: self.clock.unix_now(), state, request: None, login: None, reply: None }
    }

    /// Records, for certain, that the request is about to be sent.
    pub fn begin(&mut self, request: &Request, at: i64) -> Result<()> {
        let (request, login) = (Some(self.fingerprint(request)?), Some(self.claim.login.clone()));
        self.journal.append(&Line { at, request, login, ..self.line(State::Sent) }, Durability::Stored)
    }

    /// If this cannot be recorded the entry stays in doubt, which is safe.
    fn settle(&mut self, line: Line) {
        if let Err(cause) = self.journal.append(&line, Durability::Cached) {
            tracing::info!("the outcome is not in the ledger: {cause}");
        }
    }

    pub fn complete(&mut self, request: &Request, reply: &mut Reply) {
        let is_stream = matches!(reply.shape, Shape::Events | Shape::Lines);
        let body = if is_stream { None } else { reply.buffer(MAX_STORED_REPLY) };
        let masked = |bytes: bytes::Bytes| {
            std::str::from_utf8(&bytes)
                .map_or_else(|_| BASE64.encode(&bytes), |text| BASE64.encode(self.redactor.stow(text)))
        };
        let response = &reply.response;
        let header = |name: &str| Some((name.to_owned(), self.redactor.stow(response.header(name)?)));
        let stored = StoredReply {
            status: response.status,
            media_type: reply.media_type(),
            body: body.map(masked),
            headers: JOB_HEADERS.into_iter().chain(["location", "content-location"]).filter_map(header).collect(),
            url: (response.url.path() != request.url.path()).then(|| self.redactor.stow(response.url.as_str())),
        };
        self.complete_with(stored);
    }

    pub fn complete_with(&mut self, stored: StoredReply) {
        self.settle(Line { reply: Some(stored), ..self.line(State::Done) });
    }

    pub fn free(&mut self) {
        self.settle(self.line(State::Refused));
    }

    /// Records, for certain, how far an undo has come.
    pub fn amend(mut self, state: State) -> Result<()> {
        self.journal.append(&self.line(state), Durability::Stored)
    }

    pub fn discard(self) -> Result<()> {
        self.journal.discard()
    }
}
