//! `--mock`: a reply made from the description's example, or else from its schema.

use serde_json::{Value, json};
use url::Url;

use crate::catalog::Api;
use crate::error::Result;
use crate::json;
use crate::model::media::{self, Media};
use crate::model::schema::Schemas;
use crate::model::{Notice, NoticeKind, Operation};
use crate::request::example;
use crate::transport::{Reply, Response};

pub fn notice() -> Notice {
    Notice::new(NoticeKind::Mock, "this is made up from the description; nothing was sent")
}

/// The body of a made-up reply, where the operation has one.
pub fn sample_reply(api: &Api, operation: &Operation) -> Result<Option<Value>> {
    let samples = api.samples(operation)?;
    if let Some(example) = samples.example.as_ref().and_then(|id| api.schema(id)) {
        // An example is often JSON that was written as text.
        let parsed =
            example.as_str().filter(|text| json::looks_structured(text)).and_then(|text| json::parse(text).ok());
        return Ok(Some(parsed.unwrap_or_else(|| example.clone())));
    }
    if samples.media_type.is_none() && !operation.name.is_empty() {
        return Ok(None);
    }
    let mut reply = if samples.schema.is_null() { json!({}) } else { example::reply(api, &samples.schema) };
    // A made-up reply must not look like the API's own sign of failure.
    if let Some(failed) = api.info.errors.failed_when.as_ref().filter(|failed| failed.holds(&reply))
        && let Some(path) = failed.path.choices().first()
    {
        json::set(&mut reply, path, failed.not.clone().unwrap_or(Value::Bool(true)));
    }
    Ok(Some(reply))
}

pub fn reply(api: &Api, operation: &Operation, url: Url) -> Result<Reply> {
    let samples = api.samples(operation)?;
    let declared = samples.media_type.as_deref().filter(|name| !name.contains('*')).unwrap_or(media::JSON);
    let (media_type, body) = match sample_reply(api, operation)? {
        None => (declared, String::new()),
        Some(Value::String(text)) if !Media::of(declared).is_json() => (declared, text),
        Some(value) => (media::JSON, value.to_string()),
    };
    Ok(Reply::local(Response::local(samples.status.max(200), url, Some(media_type), body.into_bytes()), notice()))
}
