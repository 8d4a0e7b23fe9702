//! A successful reply, with its first JSON value read ahead, and the values that follow it.

use std::time::Duration;

use bytes::Bytes;

use super::ending::{self, Tail};
use super::{Body, Response};
use crate::error::{Control, Phrase, phrase};
use crate::json::MAX_DEPTH;
use crate::json::scan::{Document, Scanner, TooDeep};
use crate::model::Notice;
use crate::model::media::{self, Media};

/// A reply within this size is whole before anything is printed, so that a broken one can be retried.
const LOOK_AHEAD: u64 = 1 << 20;
/// The largest single value that is held in memory, to be filtered, formatted or paged.
pub const MAX_VALUE_BYTES: usize = 512 << 20;

pub(super) const UNFINISHED: &str = "the reply ends in the middle of a JSON value";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// One JSON value, or several in a row.
    Json,
    /// One JSON value a line, by its label.
    Lines,
    Events,
    /// Anything else, which is passed on untouched.
    Opaque,
}

/// A successful reply, which is read as it comes.
pub struct Reply {
    /// Its status and headers.
    pub response: Response,
    pub(crate) shape: Shape,
    /// The first value, where it ends within the look-ahead, and the bytes that it takes.
    first: Option<(Vec<u8>, usize)>,
    /// The first value's outline, once that value has been read.
    pub(crate) outline: Option<Vec<u8>>,
    /// Whether bytes that are passed on unread are to be scanned for the outline all the same.
    pub(crate) needs_outline: bool,
    pub(crate) is_bare_list: bool,
    /// For events: whether the last line ended in a CR, so that an LF after it is no line.
    follows_cr: bool,
    /// Whether silence is normal, as in a watch.
    may_idle: bool,
    /// The bytes that are no JSON, before a first value that is not read yet.
    skipped: usize,
    scanner: Scanner,
    values_given: u64,
    /// The last value given, where it may report a failure.
    suspect: Option<Vec<u8>>,
    tail: Tail,
    /// The body as it came, where it has been turned into UTF-8.
    original: Option<Bytes>,
    /// Whether it has no body, or one that only stands in for the answer.
    pub(crate) is_empty: bool,
    pub(crate) is_stand_in: bool,
    /// Whether it tells of a job that has not ended.
    pub(crate) is_pending: bool,
    pub(crate) notice: Option<Notice>,
}

/// The length of what stands before JSON and is no part of it: a byte-order mark, or a line that keeps browsers
/// from running the reply as a script, as Gerrit's does.
fn guard_length(body: &[u8]) -> usize {
    const GUARDS: [&[u8]; 6] = [b"\xef\xbb\xbf", b")]}',", b")]}'", b"while(1);", b"for(;;);", b"for (;;);"];
    GUARDS.iter().find(|guard| body.starts_with(guard)).map_or(0, |guard| guard.len())
}

fn too_large() -> Phrase {
    format!("the reply is larger than the limit of {} MB", MAX_VALUE_BYTES >> 20).into()
}

fn too_deep(_: TooDeep) -> String {
    format!("the reply is nested deeper than the limit of {MAX_DEPTH}")
}

impl Reply {
    /// Reads ahead. The error says how the body was lost.
    pub(crate) fn begin(mut response: Response, expects_stream: bool) -> Result<Self, Phrase> {
        // A label such as `*` says nothing.
        let label = response.header("content-type").filter(|label| label.contains('/')).map(str::to_owned);
        let media = label.as_deref().map(Media::of);
        let is_file = response
            .header("content-disposition")
            .is_some_and(|how| how.trim_start().to_ascii_lowercase().starts_with("attachment"));
        let shape = match media {
            _ if is_file => Shape::Opaque,
            Some(Media::Events) => Shape::Events,
            Some(Media::JsonLines) => Shape::Lines,
            Some(media) if !media.is_json() => Shape::Opaque,
            _ => Shape::Json,
        };
        let whole = if response.body.length.is_some() && !media.is_some_and(Media::is_stream) {
            response.body.buffer(LOOK_AHEAD)?
        } else {
            None
        };
        let may_idle = expects_stream || label.as_deref().is_some_and(media::names_a_stream);
        let is_empty = response.body.length == Some(0) || [204, 304].contains(&response.status);
        let mut reply = Self { may_idle, is_empty, ..Self::unread(response, shape) };
        if matches!(shape, Shape::Json | Shape::Lines) {
            reply.transcode()?;
        }
        let opening = whole.as_deref().filter(|_| !is_file).map(|text| text[guard_length(text)..].trim_ascii_start());
        match (shape, opening) {
            (Shape::Json, _) => reply.look_ahead(whole.is_some() || reply.original.is_some())?,
            // JSON that is labelled as something else is printed as that, and is still heard on errors and paging.
            (Shape::Opaque, Some([b'{' | b'[', ..])) => {
                let _ = reply.look_ahead(true);
                reply.shape = shape;
            }
            (Shape::Opaque, Some(xml @ [b'<', ..]))
                if label.is_some_and(|label| media::essence(&label).ends_with("xml")) =>
            {
                reply.outline = crate::json::xml::outline(&reply.response.charset().decode(xml).0);
            }
            _ => {}
        }
        Ok(reply)
    }

    /// Turns a body in another charset into UTF-8.
    fn transcode(&mut self) -> Result<(), Phrase> {
        let charset = self.response.charset();
        if charset != encoding_rs::UTF_8 && self.original.is_none() {
            let (bytes, is_whole) = self.response.body.read_up_to(MAX_VALUE_BYTES as u64)?;
            is_whole.then_some(()).ok_or_else(too_large)?;
            self.response.body = Body::whole(charset.decode(&bytes).0.into_owned().into_bytes());
            self.original = Some(bytes.into());
        }
        Ok(())
    }

    /// The label of the body as it is read here.
    pub(crate) fn media_type(&self) -> Option<String> {
        let label = self.response.header("content-type")?;
        Some(if self.original.is_some() { media::essence(label) } else { label.to_owned() })
    }

    pub(crate) fn charset_as_read(&self) -> &'static encoding_rs::Encoding {
        if self.original.is_some() { encoding_rs::UTF_8 } else { self.response.charset() }
    }

    /// Undoes any change of charset, for a body that is to be saved as it came.
    pub(crate) fn keep_as_it_came(&mut self) {
        if let Some(original) = self.original.take() {
            (self.response.body, self.shape) = (Body::whole(original.into()), Shape::Opaque);
        }
    }

    /// Takes an opaque body for JSON if it opens like that, and tells whether it does or is empty.
    pub(crate) fn try_as_json(&mut self) -> Result<bool, Phrase> {
        self.transcode()?;
        let Some(chunk) = self.response.body.chunk(self.may_idle)? else { return Ok(true) };
        let start = guard_length(&chunk);
        let is_json = matches!(chunk[start..].trim_ascii_start(), [b'{' | b'[', ..]);
        self.response.body.unread(chunk);
        if is_json {
            (self.shape, self.first, self.skipped) = (Shape::Json, None, start);
        }
        Ok(is_json)
    }

    fn unread(response: Response, shape: Shape) -> Self {
        Self {
            response,
            shape,
            first: None,
            outline: None,
            needs_outline: false,
            is_bare_list: false,
            follows_cr: false,
            may_idle: false,
            skipped: 0,
            scanner: Scanner::default(),
            values_given: 0,
            suspect: None,
            tail: Tail::default(),
            original: None,
            is_empty: false,
            is_stand_in: false,
            is_pending: false,
            notice: None,
        }
    }

    /// A reply that no server sent.
    pub(crate) fn local(response: Response, notice: Notice) -> Self {
        let (status, url) = (response.status, response.url.clone());
        let empty = || Self::unread(Response::local(status, url, None, Vec::new()), Shape::Opaque);
        Self { notice: Some(notice), ..Self::begin(response, false).unwrap_or_else(|_| empty()) }
    }

    /// Finds the first value and puts every byte back. What turns out not to be JSON is opaque.
    fn look_ahead(&mut self, is_whole: bool) -> Result<(), Phrase> {
        let body = &mut self.response.body;
        let (mut scanner, mut seen, mut start) = (Scanner::default(), Vec::new(), 0);
        let (mut end, mut has_ended) = (None, false);
        while end.is_none() && (seen.len() as u64) < LOOK_AHEAD {
            let Some(chunk) = body.chunk(self.may_idle && !scanner.is_mid_value())? else {
                (end, has_ended) = (Some(seen.len()), true);
                break;
            };
            if seen.is_empty() {
                start = guard_length(&chunk);
            }
            let from = seen.len().max(start);
            seen.extend_from_slice(&chunk);
            end = scanner.feed(&seen[from..]).map_or(Some(start), |used| used.map(|used| from + used));
        }
        let seen = Bytes::from(seen);
        body.unread(seen.clone());
        self.is_empty |= has_ended && seen.trim_ascii().is_empty();
        let is_valid = |end: usize| serde_json::from_slice::<serde::de::IgnoredAny>(&seen[start..end]).is_ok();
        let opening = seen[start..].trim_ascii_start().first();
        let is_structured = matches!(opening, Some(b'{' | b'['));
        self.is_bare_list = opening == Some(&b'[');
        match end {
            Some(_) if has_ended && is_structured => return Err(UNFINISHED.into()),
            Some(end) if is_valid(end) && (is_structured || (is_whole || has_ended) && is_valid(seen.len())) => {
                let Document { text, outline } = scanner.take();
                (self.first, self.outline) = (Some((text, end)), Some(outline));
            }
            None if is_structured => self.skipped = start,
            _ => self.shape = Shape::Opaque,
        }
        Ok(())
    }

    /// Reads a JSON value that is too long for the look-ahead, so that `first` has it.
    pub(crate) fn read_whole(&mut self) -> Result<(), Phrase> {
        let whole = self.response.body.buffer(MAX_VALUE_BYTES as u64)?.ok_or_else(too_large)?;
        (self.first, self.skipped) = (Some((whole[self.skipped..].to_vec(), whole.len())), 0);
        Ok(())
    }

    /// The same reply with another body.
    pub(crate) fn holding(self, json: &serde_json::Value) -> Result<Self, Phrase> {
        let Response { status, url, mut headers, .. } = self.response;
        let local = Response::local(status, url, Some(media::JSON), json.to_string().into_bytes());
        headers.remove(http::header::CONTENT_LENGTH);
        headers.extend(local.headers.clone());
        Self::begin(Response { headers, ..local }, false)
    }

    pub(crate) fn first(&self) -> Option<&[u8]> {
        self.first.as_ref().map(|(json, _)| &json[..])
    }

    /// The whole body, if it ends soon and within `limit`. It can still be read afterwards.
    pub(crate) fn buffer(&mut self, limit: u64) -> Option<Bytes> {
        const STRAGGLER: Duration = Duration::from_secs(2);
        let (body, mut bytes) = (&mut self.response.body, Vec::new());
        let is_whole = loop {
            match body.chunk_within(Some(STRAGGLER)) {
                Some(Ok(Some(chunk))) => bytes.extend_from_slice(&chunk),
                outcome => break matches!(outcome, Some(Ok(None))),
            }
            if bytes.len() as u64 > limit {
                break false;
            }
        };
        let bytes = Bytes::from(bytes);
        body.unread(bytes.clone());
        is_whole.then_some(bytes)
    }

    /// The next bytes, as they came.
    pub fn chunk(&mut self) -> Result<Option<Bytes>, Phrase> {
        // A long first value is a document, and no stream.
        let may_be_stream =
            matches!(self.shape, Shape::Events | Shape::Lines) || self.shape == Shape::Json && self.first.is_some();
        let may_idle =
            self.may_idle && (may_be_stream || self.shape == Shape::Opaque) && self.tail.is_at_rest(self.shape);
        let chunk = self.response.body.chunk(may_idle)?;
        match &chunk {
            Some(chunk) if may_be_stream => self.tail.push(chunk),
            None if may_be_stream => self.tail.check(self.shape)?,
            _ => {}
        }
        // Where only a closed connection ends the body, the JSON alone can show that it is whole.
        let is_framed = self.response.body.length.is_some() || self.response.headers.contains_key("transfer-encoding");
        if self.shape == Shape::Json && (!is_framed || self.needs_outline && self.outline.is_none()) {
            let mut rest = chunk.as_deref().unwrap_or_default();
            while let Some(used) = self.scanner.feed(rest).map_err(too_deep)? {
                self.outline.get_or_insert(self.scanner.take().outline);
                rest = &rest[used..];
            }
            self.scanner.document.text.clear();
            if chunk.is_none() && !self.scanner.can_end() {
                return Err(UNFINISHED.into());
            }
        }
        Ok(chunk)
    }

    /// Whether the body has ended, or does within a moment. A stream keeps its connection open.
    pub(crate) fn is_ending(&mut self) -> bool {
        const MOMENT: Duration = Duration::from_millis(100);
        loop {
            match self.response.body.chunk_within(Some(MOMENT)) {
                Some(Ok(Some(chunk))) if chunk.trim_ascii().is_empty() => {}
                Some(Ok(Some(chunk))) => {
                    self.response.body.unread(chunk);
                    return false;
                }
                outcome => return matches!(outcome, Some(Ok(None))),
            }
        }
    }

    /// The next JSON value, as soon as it is complete. A stream whose last event is an error fails after that event.
    pub fn next_value(&mut self) -> Result<Option<Vec<u8>>, Phrase> {
        let Some(value) = self.read_value()? else {
            return self.suspect.take().map_or(Ok(()), |last| ending::check_last(&last)).map(|()| None);
        };
        let is_stream = self.shape != Shape::Json || self.values_given > 0 || self.may_idle;
        (self.suspect, self.values_given) =
            (is_stream.then(|| ending::if_suspect(&value)).flatten(), self.values_given + 1);
        Ok(Some(value))
    }

    fn read_value(&mut self) -> Result<Option<Vec<u8>>, Phrase> {
        if self.shape == Shape::Events {
            return super::events::next(&mut self.response.body, &mut self.follows_cr);
        }
        let (first, length) = self.first.take().unzip();
        let length = length.unwrap_or_else(|| std::mem::take(&mut self.skipped));
        // The look-ahead put everything that it read back as one chunk.
        if let Some(chunk) = (length > 0).then(|| self.response.body.chunk(false)).transpose()?.flatten() {
            self.response.body.unread(chunk.slice(length.min(chunk.len())..));
        }
        if first.is_some() {
            return Ok(first);
        }
        loop {
            let may_idle = (self.may_idle || self.values_given > 0) && !self.scanner.is_mid_value();
            let Some(chunk) = self.response.body.chunk(may_idle)? else {
                return match (self.scanner.is_mid_value(), self.scanner.can_end()) {
                    (false, _) => Ok(None),
                    (true, true) => self.complete(),
                    (true, false) => Err(UNFINISHED.into()),
                };
            };
            if let Some(used) = self.scanner.feed(&chunk).map_err(too_deep)? {
                self.response.body.unread(chunk.slice(used..));
                return self.complete();
            }
            if self.scanner.document.text.len() > MAX_VALUE_BYTES {
                let limit = MAX_VALUE_BYTES >> 20;
                return Err(phrase!(
                    "one value of the reply is larger than the limit of {limit} MB; save it with ",
                    Control::Output
                ));
            }
        }
    }

    fn complete(&mut self) -> Result<Option<Vec<u8>>, Phrase> {
        const CHECKED_HERE: usize = 1 << 20;
        let Document { text, outline } = self.scanner.take();
        self.outline.get_or_insert(outline);
        // Whoever asked for a larger value parses it anyway.
        if text.len() <= CHECKED_HERE && serde_json::from_slice::<serde::de::IgnoredAny>(&text).is_err() {
            return Err(format!(
                "the reply is not JSON at {:?}",
                crate::text::shorten(&String::from_utf8_lossy(&text), 40)
            )
            .into());
        }
        Ok(Some(text))
    }

    /// The whole reply as one value: null when empty, a list for a stream, and a string for text.
    pub fn value(&mut self) -> Result<serde_json::Value, Phrase> {
        if self.shape == Shape::Opaque {
            self.transcode()?;
            let (bytes, is_whole) = self.response.body.read_up_to(MAX_VALUE_BYTES as u64)?;
            let text = String::from_utf8(bytes)
                .ok()
                .filter(|_| is_whole)
                .ok_or_else(|| phrase!("the reply is binary or too large; save it with ", Control::Output))?;
            let json = &text[guard_length(text.as_bytes())..];
            let parsed = crate::json::looks_structured(json).then(|| crate::json::parse(json).ok()).flatten();
            return Ok(parsed.unwrap_or_else(|| if text.is_empty() { serde_json::Value::Null } else { text.into() }));
        }
        let (mut values, mut size) = (Vec::new(), 0);
        while let Some(json) = self.next_value()? {
            size += json.len();
            if size > MAX_VALUE_BYTES {
                return Err(too_large());
            }
            values.push(crate::json::parse_reply(&json)?);
        }
        Ok(if self.shape == Shape::Json && values.len() <= 1 {
            values.pop().unwrap_or_default()
        } else {
            values.into()
        })
    }
}
