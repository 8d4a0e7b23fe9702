//! How a stream ends. A server that has sent its status can report a failure only as the last event.

use serde_json::Value;

use super::{Body, Shape, events};
use crate::error::Phrase;
use crate::json::scan::Scanner;
use crate::{json, text};

/// An event that reports a failure is within this.
const KEPT_BYTES: usize = 64 << 10;

/// The last bytes of a stream that is passed on unread.
#[derive(Default)]
pub struct Tail {
    bytes: Vec<u8>,
    /// Whether they are less than all of it.
    is_cut: bool,
    /// Has read the last line, which may be longer than what is kept.
    last_line: Scanner,
}

impl Tail {
    pub fn push(&mut self, chunk: &[u8]) {
        let line_start = memchr::memrchr(b'\n', chunk).map(|end| end + 1);
        if line_start.is_some() {
            self.last_line = Scanner::default();
        }
        let _ = self.last_line.feed(&chunk[line_start.unwrap_or(0)..]);
        self.last_line.document = Default::default();
        self.bytes.extend_from_slice(&chunk[chunk.len().saturating_sub(KEPT_BYTES)..]);
        self.is_cut |= chunk.len() > KEPT_BYTES || self.bytes.len() > 2 * KEPT_BYTES;
        if self.bytes.len() > 2 * KEPT_BYTES {
            self.bytes.drain(..self.bytes.len() - KEPT_BYTES);
        }
    }

    /// Whether the stream stands between two of its events.
    pub fn is_at_rest(&self, shape: Shape) -> bool {
        let last_line = self.bytes.trim_ascii_end().rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
        match shape {
            _ if self.bytes.is_empty() => true,
            Shape::Events => {
                [&b"\n\n"[..], b"\r\r", b"\n\r\n"].iter().any(|end| self.bytes.ends_with(end))
                    || last_line.starts_with(b":")
            }
            Shape::Json | Shape::Lines => self.bytes.ends_with(b"\n") || is_json(last_line),
            Shape::Opaque => true,
        }
    }

    /// Fails if the stream was cut within a value, or its last event is an error.
    pub fn check(&self, shape: Shape) -> Result<(), Phrase> {
        if shape == Shape::Events {
            let (mut body, mut last) = (Body::whole(self.bytes.clone()), None);
            let mut follows_cr = false;
            while let Some(event) = events::next(&mut body, &mut follows_cr)? {
                last = Some(event);
            }
            return last.map_or(Ok(()), |last| check_last(&last));
        }
        let text = self.bytes.trim_ascii_end();
        let last = memchr::memrchr(b'\n', text).map(|end| &text[end + 1..]);
        if last.is_none() && self.is_cut && shape == Shape::Lines && !self.last_line.can_end() {
            return Err(super::reply::UNFINISHED.into());
        }
        // A lone JSON value is a reply, and no stream.
        let Some(last) = last.or(Some(text).filter(|_| shape == Shape::Lines && !self.is_cut)) else { return Ok(()) };
        let last = last.strip_prefix(b"\x1e").unwrap_or(last);
        match is_json(last) {
            true => check_last(last),
            false if shape == Shape::Lines && json::looks_structured(&String::from_utf8_lossy(last)) => {
                Err(super::reply::UNFINISHED.into())
            }
            false => Ok(()),
        }
    }
}

fn is_json(text: &[u8]) -> bool {
    serde_json::from_slice::<serde::de::IgnoredAny>(text).is_ok()
}

/// The value, where it could be an event that reports a failure.
pub fn if_suspect(event: &[u8]) -> Option<Vec<u8>> {
    let mentions = |word: &&str| memchr::memmem::find(event, word.as_bytes()).is_some();
    (event.len() <= KEPT_BYTES && ["rror", "RROR", "ail", "xception", "fatal"].iter().any(mentions))
        .then(|| event.to_vec())
}

pub fn check_last(event: &[u8]) -> Result<(), Phrase> {
    match json::parse_reply(event).ok().filter(is_failure) {
        Some(event) => Err(format!("the stream ends with an error: {}", text::shorten(&event.to_string(), 300)).into()),
        None => Ok(()),
    }
}

/// A record that has an `error` field among others, such as a line of a log, is data.
fn is_failure(event: &Value) -> bool {
    const ABOUT_AN_ERROR: [&str; 12] = [
        "error", "errors", "code", "message", "msg", "detail", "details", "type", "status", "reason", "request",
        "event",
    ];
    let only_has = |others: &[&str]| {
        let is_listed = |word: &String| ABOUT_AN_ERROR.contains(&word.as_str()) || others.contains(&word.as_str());
        json::fields(event).all(|(key, value)| value.is_null() || text::words(key).first().is_some_and(is_listed))
    };
    let has_error = json::fields(event)
        .any(|(key, value)| ["error", "errors"].contains(&key.to_lowercase().as_str()) && !json::is_blank(value));
    let names_failure = |key: &&str| {
        let words = text::words(event[*key].as_str().unwrap_or_default());
        let is_alone = words.len() == 1
            || words.first().is_some_and(|first| ["response", "stream", "server"].contains(&first.as_str()));
        words.last().is_some_and(|last| {
            last == "error" || is_alone && ["failed", "failure", "exception", "fatal"].contains(&last.as_str())
        })
    };
    let is_named = ["type", "event"].iter().any(names_failure)
        && only_has(&["object", "data", "id", "response", "param", "sequence"]);
    is_named || has_error && only_has(&[])
}
