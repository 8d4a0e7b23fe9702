//! Server-sent events, each as the JSON of its data.

use super::Body;
use super::reply::MAX_VALUE_BYTES;
use crate::error::Phrase;
use crate::json::scan::Scanner;

/// The next event's data: as it is where that is JSON, and otherwise as a JSON string.
pub fn next(body: &mut Body, follows_cr: &mut bool) -> Result<Option<Vec<u8>>, Phrase> {
    let mut data: Option<Vec<u8>> = None;
    loop {
        let (line, is_complete) = next_line(body, follows_cr)?;
        let line = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&line);
        if let Some(value) = line.strip_prefix(b"data:").or((line == b"data").then_some(&[])) {
            let data = data.get_or_insert_default();
            data.extend(value.strip_prefix(b" ").unwrap_or(value));
            data.push(b'\n');
        }
        if data.as_ref().is_some_and(|data| data.len() > MAX_VALUE_BYTES) {
            return Err(format!("an event is larger than the limit of {} MB", MAX_VALUE_BYTES >> 20).into());
        }
        if is_complete && !line.is_empty() {
            continue;
        }
        // OpenAI's streams, and those modelled on them, end with `[DONE]`, which is not data.
        let Some(event) = data.take().filter(|data| data.trim_ascii() != b"[DONE]") else {
            if is_complete { continue } else { return Ok(None) }
        };
        let mut scanner = Scanner::default();
        if serde_json::from_slice::<serde::de::IgnoredAny>(&event).is_ok() && scanner.feed(&event).is_ok() {
            return Ok(Some(scanner.take().text));
        }
        if !is_complete {
            return Err("the stream ends in the middle of an event".into());
        }
        return Ok(serde_json::to_vec(&String::from_utf8_lossy(&event[..event.len() - 1])).ok());
    }
}

/// A line without its end, and whether it had one.
fn next_line(body: &mut Body, follows_cr: &mut bool) -> Result<(Vec<u8>, bool), Phrase> {
    let mut line = Vec::new();
    while let Some(chunk) = body.chunk(true)?.filter(|_| line.len() <= MAX_VALUE_BYTES) {
        let chunk = chunk.slice(usize::from(std::mem::take(follows_cr) && chunk.starts_with(b"\n"))..);
        let end = memchr::memchr2(b'\n', b'\r', &chunk);
        line.extend_from_slice(&chunk[..end.unwrap_or(chunk.len())]);
        if let Some(end) = end {
            *follows_cr = chunk[end] == b'\r';
            body.unread(chunk.slice(end + 1..));
            return Ok((line, true));
        }
    }
    Ok((line, false))
}
