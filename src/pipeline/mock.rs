//! A transport that answers from the description's example, or else from its schema.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::catalog::Api;
use crate::error::{Error, Result};
use crate::json;
use crate::model::media::{self, Media};
use crate::model::schema::Schemas;
use crate::model::{Operation, Request};
use crate::request::example;
use crate::transport::{Connection, Failure, Purpose, Response, Transport};

pub struct Mock(Arc<Api>);

impl Mock {
    /// Takes the network's place, and so needs no server to be known.
    pub fn take_over(connection: &mut Connection, api: Arc<Api>) {
        connection.transport = Box::new(Self(api));
        if connection.servers.base(&[]).is_err() {
            connection.servers.from_flag = "http://mock.invalid".parse().ok();
        }
    }

    fn respond(&self, operation: &Operation, request: &Request) -> Result<Response> {
        let samples = self.0.samples(operation)?;
        let declared = samples.media_type.as_deref().filter(|name| !name.contains('*')).unwrap_or(media::JSON);
        let (media_type, body) = match sample_reply(&self.0, operation)? {
            None => (declared, String::new()),
            Some(Value::String(text)) if !Media::of(declared).is_json() => (declared, text),
            Some(value) => (media::JSON, value.to_string()),
        };
        Ok(Response::local(samples.status.max(200), request.url.clone(), Some(media_type), body.into_bytes()))
    }
}

impl Transport for Mock {
    fn send(&self, request: &Request, purpose: Purpose, _: &mut dyn FnMut(u64)) -> Result<Response, Failure> {
        match purpose {
            Purpose::Call(operation, _) => self.respond(operation, request).map_err(Failure::Refused),
            Purpose::Login => Err(Failure::Refused(Error::failed("a mock cannot log in"))),
        }
    }
}

/// The body of a made-up reply, where the operation has one.
pub fn sample_reply(api: &Api, operation: &Operation) -> Result<Option<Value>> {
    let samples = api.samples(operation)?;
    let mut reply = match samples.example.as_ref().and_then(|id| api.schema(id)) {
        // An example is often JSON that was written as text.
        Some(Value::String(text)) if json::looks_structured(text) => json::parse(text).unwrap_or_else(|_| json!(text)),
        Some(example) => example.clone(),
        None if samples.media_type.is_none() && !operation.name.is_empty() => return Ok(None),
        None if samples.schema.is_null() => json!({}),
        None => example::reply(api, &samples.schema),
    };
    // A made-up reply must not look like the API's own sign of failure.
    if let Some(failed) = api.info.errors.failed_when.as_ref().filter(|failed| failed.holds(&reply)) {
        for path in failed.path.choices() {
            if json::find(&reply, path).is_some() {
                json::set(&mut reply, path, failed.passing_value());
            }
        }
    }
    Ok(Some(reply))
}
