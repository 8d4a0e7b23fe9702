//! Rails, Laravel and Google's APIs, among others, take a request for another method when a header or a field
//! says so.

use crate::model::media::Media;
use crate::model::{self, Payload, Request};
use crate::{json, text};

/// The methods that a request asks a server to take it for, beside its own.
pub fn overridden_methods(request: &Request) -> Vec<String> {
    let is_override = |name: &str| {
        matches!(text::squash(name).trim_start_matches('x'), "httpmethodoverride" | "httpmethod" | "methodoverride")
            || name == "_method"
    };
    let pair = |(name, value): (std::borrow::Cow<str>, std::borrow::Cow<str>)| (name.into_owned(), value.into_owned());
    let text_of = |source: &model::Source| {
        if let model::Source::Bytes(bytes) = source {
            String::from_utf8_lossy(bytes).into_owned()
        } else {
            String::new()
        }
    };
    let in_body: Vec<(String, String)> = match (&request.payload, request.header("content-type").map(Media::of)) {
        (Payload::Parts(parts), _) => parts
            .iter()
            .filter(|part| is_override(&part.name))
            .map(|part| (part.name.clone(), text_of(&part.source)))
            .collect(),
        (Payload::Whole(model::Source::Bytes(form)), Some(Media::Form)) => {
            url::form_urlencoded::parse(form).map(pair).collect()
        }
        (Payload::Whole(model::Source::Bytes(body)), _) if memchr::memmem::find(body, b"\"_method\"").is_some() => {
            json::parse_reply(body)
                .ok()
                .and_then(|body| Some(("_method".to_owned(), body["_method"].as_str()?.to_owned())))
                .into_iter()
                .collect()
        }
        _ => Vec::new(),
    };
    let in_pairs = request.url.query_pairs().map(pair).chain(in_body.into_iter().filter(|(name, _)| name == "_method"));
    let asked = request.headers.iter().cloned().chain(in_pairs).filter(|(name, _)| is_override(name));
    asked
        .flat_map(|(_, methods)| {
            methods.split(',').map(|method| method.trim().to_ascii_uppercase()).collect::<Vec<_>>()
        })
        .collect()
}
