//! What makes two requests the same one.

use crate::error::Result;
use crate::files;
use crate::model::{Payload, Request, Source};
use crate::secret::Redactor;

/// Whether a header only says who calls. These names are part of the ledger's format: with one more, a stored
/// request would no longer be known.
pub fn is_credential(header: &str, redactor: &Redactor) -> bool {
    #[rustfmt::skip]
    const ENDINGS: [&str; 11] = [
        "authorization", "apikey", "apitoken", "accesstoken", "authtoken", "authkey", "privatetoken", "securitytoken",
        "subscriptionkey", "secret", "password",
    ];
    let name = crate::text::squash(header);
    matches!(name.as_str(), "cookie" | "setcookie" | "xtoken")
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || redactor.is_key_name(header)
}

/// Credentials, tracing headers and the order of JSON keys do not count.
pub fn of(request: &Request, redactor: &Redactor) -> Result<String> {
    let counts = |name: &str| {
        !is_credential(name, redactor) && !["user-agent", "accept", "traceparent", "x-request-id"].contains(&name)
    };
    let mut parts: Vec<String> = request
        .headers
        .iter()
        .filter(|(name, _)| counts(name))
        .map(|(name, value)| format!("{name}: {value}"))
        .collect();
    let (place, query) = request.url.as_str().split_once('?').unwrap_or((request.url.as_str(), ""));
    let mut pairs: Vec<&str> = query.split('&').collect();
    pairs.sort_by_key(|pair| pair.split('=').next());
    parts.extend([request.method.clone(), place.to_owned(), pairs.join("&")]);
    let digest = |source: &Source| match source {
        Source::File { path, .. } => files::digest_file(path),
        Source::Bytes(bytes) => Ok(match serde_json::from_slice::<serde_json::Value>(bytes) {
            Ok(mut value) => {
                value.sort_all_objects();
                files::digest([value.to_string()])
            }
            Err(_) if request.header("content-type") == Some(crate::model::media::FORM) => {
                let mut pairs: Vec<&[u8]> = bytes.split(|byte| *byte == b'&').collect();
                pairs.sort_by_key(|pair| pair.split(|byte| *byte == b'=').next());
                files::digest(pairs)
            }
            Err(_) => files::digest([bytes]),
        }),
    };
    match &request.payload {
        Payload::None => {}
        Payload::Whole(source) => parts.push(digest(source)?),
        Payload::Parts(fields) => {
            for field in fields {
                parts.push(format!("{} {:?} {}", field.name, field.file_name, digest(&field.source)?));
            }
        }
    }
    parts.sort();
    Ok(files::digest(parts))
}
