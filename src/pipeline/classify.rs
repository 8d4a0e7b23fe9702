//! Judges a reply: a success, or an error with its kind and the vendor's own words.

use std::time::SystemTime;

use serde_json::Value;

use super::Session;
use super::advice::advise;
use super::exchange::Fault;
use crate::auth::Attached;
use crate::error::{Error, Kind};
use crate::model::media::{self, Media};
use crate::model::schema::{Type, View};
use crate::model::{Call, ErrorRules, Identity, Operation, Risk};
use crate::transport::{Failure, Reply, Response, Shape};
use crate::{json, text, time};

const MAX_ERROR_BYTES: u64 = 1 << 20;
/// A longer body would cost an agent more than it tells.
const MAX_DETAILS_BYTES: usize = 8 << 10;

const MESSAGE_PATHS: [&str; 13] = [
    "error.message",
    "message",
    "Message",
    "error_description",
    "detail",
    "errors[].message",
    "errors[].detail",
    "error.reason",
    "error",
    "msg",
    "title",
    "detail[].msg",
    "errors[]",
];

pub fn judge(
    session: &Session,
    call: &Call,
    response: Response,
    expects_stream: bool,
    attached: &Attached,
    identity: Identity,
) -> Result<Reply, Fault> {
    let rules = &session.api.info.errors;
    let (response, body) = if response.is_success() || response.status == 304 {
        let mut reply = Reply::begin(response, expects_stream).map_err(Failure::Lost)?;
        if let Some(error) = page_in_place_of_data(session, call, &mut reply) {
            return Err(Fault { error, may_have_landed: true });
        }
        let outline =
            rules.failed_when.as_ref().and(reply.outline.as_ref()).and_then(|outline| json::parse_reply(outline).ok());
        let has_failed =
            rules.failed_when.as_ref().zip(outline).is_some_and(|(failed, outline)| failed.holds(&outline));
        let Some(body) = reply.first().filter(|_| has_failed).map(<[u8]>::to_vec) else { return Ok(reply) };
        (reply.response, body)
    } else {
        let mut response = response;
        let body = response.body.read_up_to(MAX_ERROR_BYTES).map(|(body, _)| body).unwrap_or_default();
        (response, body)
    };
    let mut error = describe(rules, &response, &body);
    let may_have_landed = error.kind == Kind::Unavailable;
    advise(&mut error, session, &call.operation, &response, attached, identity);
    Err(Fault { error, may_have_landed })
}

/// A login or maintenance page that a proxy gave with status 200, where structured JSON or no body is described.
fn page_in_place_of_data(session: &Session, call: &Call, reply: &mut Reply) -> Option<Error> {
    reply
        .response
        .header("content-type")
        .filter(|name| media::essence(name) == "text/html" && reply.shape == Shape::Opaque)?;
    let operation = &call.operation;
    let samples = session.api.samples(operation).ok()?;
    let is_structured = matches!(View::any(&*session.api, [&samples.schema]).types()[..], [Type::Object | Type::Array]);
    let is_data =
        (is_structured || samples.status == 204) && operation.produces.iter().all(|name| Media::of(name).is_json());
    let is_asked_for = session.encode(call).ok()?.header("accept").is_some_and(|accepted| accepted.contains("html"));
    if !is_data || is_asked_for {
        return None;
    }
    let page = reply.buffer(MAX_ERROR_BYTES).filter(|page| page.trim_ascii_start().starts_with(b"<"))?;
    let said = text::plain(&page_text(&String::from_utf8_lossy(&page)), 100);
    let mut error = Error::failed(format!("the reply is a web page, which the description rules out: {said}"))
.suggest("Check the base URL, and any proxy or sign-in before the API. To take the page, add --header 'Accept: text/html'.");
    error.status = Some(reply.response.status);
    Some(error)
}

pub fn describe(rules: &ErrorRules, response: &Response, body: &[u8]) -> Error {
    let parsed = json::parse_reply(body).ok().filter(|parsed| parsed.is_object() || parsed.is_array());
    let reply = parsed.as_ref().unwrap_or(&Value::Null);
    let codes: Vec<String> = rules.code.iter().flat_map(|path| path.all(reply)).map(json::to_text).collect();
    let texts = |path: &json::ReplyPath| {
        path.all(reply)
            .into_iter()
            .filter_map(Value::as_str)
            .filter(|text| !text.is_empty())
            .take(5)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let paths = rules.message.iter().cloned().chain(MESSAGE_PATHS.map(|path| json::ReplyPath::One(path.to_owned())));
    let page = || text::plain(&page_text(&String::from_utf8_lossy(body)), 300);
    let said = if parsed.is_some() {
        paths.map(|path| texts(&path)).find(|said| !said.is_empty()).unwrap_or_default()
    } else {
        page()
    };
    let everything = format!("{said} {}", reply.get("errors").map(json::to_text).unwrap_or_default()).to_lowercase();

    let is_exhausted =
        ["x-ratelimit-remaining", "ratelimit-remaining"].iter().any(|name| response.header(name) == Some("0"));
    let sounds_duplicate = [
        "already exist",
        "already_exist",
        "alreadyexist",
        "already been taken",
        "already taken",
        "already in use",
        "duplicate",
    ]
    .iter()
    .any(|sign| everything.contains(sign));
    let kind = rules.kind_of(&codes, &everything).unwrap_or(match response.status {
        409 if sounds_duplicate || everything.contains("exists") => Kind::AlreadyExists,
        400 | 422 if everything.contains("already exist") => Kind::AlreadyExists,
        400 | 411 | 413 | 414 | 415 | 422 => Kind::InvalidInput,
        401 => Kind::Unauthenticated,
        403 if is_exhausted || response.header("retry-after").is_some() => Kind::RateLimited,
        403 => Kind::PermissionDenied,
        404 | 410 => Kind::NotFound,
        409 | 412 => Kind::Conflict,
        429 => Kind::RateLimited,
        408 | 500.. => Kind::Unavailable,
        _ => Kind::Failed,
    });
    let reason = http::StatusCode::from_u16(response.status)
        .ok()
        .and_then(|status| status.canonical_reason())
        .unwrap_or("an error");
    let fallback = || {
        if response.is_success() {
            format!("the API reported a failure {}", codes.join(" "))
        } else {
            format!("HTTP {} {reason}", response.status)
        }
    };
    let mut error = Error::new(
        kind,
        if said.is_empty() {
            fallback().trim_end().to_owned()
        } else {
            text::shorten(&crate::secret::redact(&said), 1000).into_owned()
        },
    );
    error.status = Some(response.status);
    let usual_ids = ["x-request-id", "request-id", "x-correlation-id"];
    error.request_id = rules
        .request_id
        .as_deref()
        .into_iter()
        .chain(usual_ids)
        .find_map(|name| response.header(name))
        .map(str::to_owned);
    error.retry_after = wait(rules, response, kind == Kind::RateLimited).filter(|_| kind.is_temporary());
    error.vendor_codes = codes;
    error.details = match parsed {
        Some(reply) if body.len() <= MAX_DETAILS_BYTES || reply.to_string().len() <= MAX_DETAILS_BYTES => Some(reply),
        Some(reply) => Some(text::shorten(&crate::secret::redact(&reply.to_string()), MAX_DETAILS_BYTES).into()),
        None => None,
    };
    error
}

/// What an error page says: its title, or its start.
fn page_text(page: &str) -> String {
    let title = page.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>")).map(|(title, _)| title);
    crate::secret::redact(title.unwrap_or(page))
}

/// The seconds to wait that the headers ask for, in any of the forms in use.
fn wait(rules: &ErrorRules, response: &Response, is_rate_limit: bool) -> Option<u64> {
    /// A larger number is a time, and not a delay.
    const UNIX_TIME: f64 = 1e9;
    let resets = ["x-ratelimit-reset-after", "ratelimit-reset", "x-ratelimit-reset", "x-rate-limit-reset"];
    // Some APIs send the reset time with every reply, whichever limit was met.
    let has_quota = response.header("x-ratelimit-remaining").is_some_and(|remaining| remaining != "0");
    let of_limits = rules.retry_after.as_deref().into_iter().chain(resets).filter(|_| is_rate_limit && !has_quota);
    std::iter::once("retry-after").chain(of_limits).filter_map(|name| response.header(name)).find_map(|value| {
        let until = |at: SystemTime| at.duration_since(SystemTime::now()).unwrap_or_default().as_secs_f64();
        let seconds = match value.trim().trim_end_matches('s').parse::<f64>() {
            Ok(at) if at > UNIX_TIME * 1000.0 => at / 1000.0 - time::unix_now() as f64,
            Ok(at) if at > UNIX_TIME => at - time::unix_now() as f64,
            Ok(seconds) => seconds,
            Err(_) => until(
                httpdate::parse_http_date(value)
                    .ok()
                    .or_else(|| Some(value.parse::<jiff::Timestamp>().ok()?.into()))?,
            ),
        };
        Some(seconds.max(0.0).ceil() as u64)
    })
}

/// Whether an error is the vendor's way to say that what a create would make is there.
pub fn says_exists(error: &Error, operation: &Operation) -> bool {
    let is_bare_conflict = error.status == Some(409)
        && error.kind == Kind::Conflict
        && text::squash(&error.message).trim_start_matches("http409") == "conflict";
    let changes = text::words(operation.verb())
        .first()
        .is_some_and(|verb| ["update", "patch", "rename", "move", "replace"].contains(&verb.as_str()));
    let creates =
        operation.risk == Risk::Write && (operation.method == "PUT" || (operation.method == "POST" && !changes));
    creates && (error.kind == Kind::AlreadyExists || (is_bare_conflict && operation.method == "POST"))
}
