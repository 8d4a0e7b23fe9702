//! Server-sent events, each as the JSON of its data.

use std::collections::BTreeMap;

use serde_json::json;
use serde_json::value::RawValue;

use super::Body;
use super::reply::MAX_VALUE_BYTES;
use crate::error::Phrase;
use crate::json::scan::Scanner;

/// The next event's data: as it is where that is JSON, and otherwise as a JSON string. Where the event has a
/// name that its data does not repeat, it is `{event, id, data}`.
pub fn next(body: &mut Body, follows_cr: &mut bool) -> Result<Option<Vec<u8>>, Phrase> {
    let (mut data, mut name, mut id): (Option<Vec<u8>>, _, _) = (None, None, None);
    loop {
        // A stream may pause between events, and not within one.
        let (line, is_complete) = next_line(body, follows_cr, data.is_none() && name.is_none())?;
        let line = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&line);
        let (field, value) =
            memchr::memchr(b':', line).map_or((line, &[][..]), |colon| (&line[..colon], &line[colon + 1..]));
        let value = value.strip_prefix(b" ").unwrap_or(value);
        match field {
            b"data" => data.get_or_insert_default().extend(value.iter().chain(b"\n")),
            b"event" => {
                name = Some(String::from_utf8_lossy(value).into_owned())
                    .filter(|name| !["", "message"].contains(&name.as_str()))
            }
            b"id" => id = Some(String::from_utf8_lossy(value).into_owned()),
            _ => {}
        }
        if data.as_ref().is_some_and(|data| data.len() > MAX_VALUE_BYTES) {
            return Err(format!("an event is larger than the limit of {} MB", MAX_VALUE_BYTES >> 20).into());
        }
        if is_complete && !line.is_empty() {
            continue;
        }
        let (name, id) = (name.take(), id.take());
        let bare_error = name.as_deref().filter(|name| *name == "error").map(|_| b"\n".to_vec());
        // OpenAI's streams, and those modelled on them, end with `[DONE]`, which is not data.
        let Some(event) = data.take().or(bare_error).filter(|data| data.trim_ascii() != b"[DONE]") else {
            if is_complete { continue } else { return Ok(None) }
        };
        let mut scanner = Scanner::default();
        let json = match serde_json::from_slice::<serde::de::IgnoredAny>(&event).is_ok() && scanner.feed(&event).is_ok()
        {
            true => scanner.take().text,
            false if !is_complete => return Err("the stream ends in the middle of an event".into()),
            false => json!(String::from_utf8_lossy(&event[..event.len() - 1])).to_string().into_bytes(),
        };
        return Ok(Some(match name.filter(|name| !repeats(&json, name)) {
            Some(name) => {
                [format!(r#"{{"event":{},"id":{},"data":"#, json!(name), json!(id)).as_bytes(), &json, b"}"].concat()
            }
            None => json,
        }));
    }
}

/// Whether an event's data has its name as the value of a field that tells what it is.
fn repeats(data: &[u8], name: &str) -> bool {
    let fields = serde_json::from_slice::<BTreeMap<String, &RawValue>>(data).unwrap_or_default();
    let tells_kind = |key: &str| {
        ["type", "event", "kind", "object", "action", "op"].iter().any(|word| key.to_lowercase().contains(word))
    };
    fields.iter().any(|(key, value)| {
        tells_kind(key) && serde_json::from_str::<String>(value.get()).is_ok_and(|value| value == name)
    })
}

/// A line without its end, and whether it had one.
fn next_line(body: &mut Body, follows_cr: &mut bool, may_idle: bool) -> Result<(Vec<u8>, bool), Phrase> {
    let mut line = Vec::new();
    while let Some(chunk) = body.chunk(may_idle && line.is_empty())?.filter(|_| line.len() <= MAX_VALUE_BYTES) {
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
