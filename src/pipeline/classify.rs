//! Judges a reply: a success, or an error with its kind and the vendor's own words.

use jiff::Timestamp;
use serde_json::Value;
use url::Url;

use super::{envelope, sign_in, unfinished};
use crate::catalog::Api;
use crate::error::{Control, Effect, Error, Kind, Result, phrase};
use crate::model::media::{self, Media};
use crate::model::schema::{Type, View};
use crate::model::{Body, Call, ErrorRules, NoticeKind, Operation, Request, Risk};
use crate::secret::Redactor;
use crate::transport::{Failure, Reply, Response, Shape};
use crate::{json, text};

const MAX_ERROR_BYTES: u64 = 1 << 20;
/// A longer body would cost an agent more than it tells.
const MAX_DETAILS_BYTES: usize = 8 << 10;

/// A longer text that speaks of a failure is a document about one.
const LONGEST_COMPLAINT: usize = 300;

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

pub struct Judge<'a> {
    pub api: &'a Api,
    pub redactor: &'a Redactor,
    pub now: Timestamp,
    pub is_mock: bool,
}

impl Judge<'_> {
    /// `advise` adds the next step to an error that the server gave.
    pub fn reply(
        &self,
        call: &Call,
        request: &Request,
        mut response: Response,
        advise: impl FnOnce(&mut Error, &Response),
    ) -> Result<Reply> {
        let (rules, status) = (&self.api.info.errors, response.status);
        let lost = |cause| {
            let mut error = Error::from(Failure::Lost(cause));
            error.status = Some(status);
            error
        };
        let (response, body) = if response.is_success() || response.status == 304 {
            let mut reply = Reply::begin(response, expects_stream(call, &request.url)).map_err(lost)?;
            if let Some(error) = self.page_in_place_of_data(&call.operation, request, &mut reply) {
                return Err(error.with_effect(Effect::InDoubt));
            }
            let outline = reply.outline.as_ref().filter(|outline| outline.starts_with(b"{"));
            let outline = outline.and_then(|outline| json::parse_reply(outline).ok()).unwrap_or_default();
            let has_failed = match &rules.failed_when {
                Some(failed) => !outline.is_null() && failed.holds(&outline),
                None => !self.is_mock && envelope::says_failed(&outline, &call.operation),
            };
            let Some(body) = reply.first().filter(|_| has_failed).map(<[u8]>::to_vec) else {
                reply.notice = unfinished::notice(call, &reply, &outline, self.api.registered_name(), self.redactor);
                reply.is_stand_in = reply.notice.as_ref().is_some_and(|notice| notice.kind != NoticeKind::Omitted)
                    || reply.response.status == 202;
                return Ok(reply);
            };
            (reply.response, body)
        } else {
            let body = response.body.read_up_to(MAX_ERROR_BYTES).map(|(body, _)| body).unwrap_or_default();
            let body = response.charset().decode(&body).0.into_owned().into_bytes();
            (response, body)
        };
        let mut error = describe(rules, &response, &body, self.redactor, self.now);
        if error.kind == Kind::Unavailable {
            error.effect = Effect::InDoubt;
        }
        advise(&mut error, &response);
        Err(error)
    }

    /// A sign-in page, or any web page or text where structured JSON or no body is described.
    fn page_in_place_of_data(&self, operation: &Operation, request: &Request, reply: &mut Reply) -> Option<Error> {
        let label = reply.response.header("content-type").map(media::essence);
        let is_labelled = label.as_deref().is_some_and(|label| label.contains("html"));
        let claims_json = label.as_deref().is_none_or(|label| Media::of(label).is_json());
        let is_file = reply.response.headers.contains_key("content-disposition");
        let is_asked_for = request.header("accept").is_some_and(|accepted| accepted.contains("html"));
        let was_redirected = reply.response.url != request.url;
        if reply.shape != Shape::Opaque
            || is_file
            || !is_labelled && !claims_json
            || is_asked_for && !was_redirected && reply.response.status != 203
        {
            return None;
        }
        let page = reply.buffer(MAX_ERROR_BYTES)?;
        let page = reply.response.charset().decode(&page).0;
        let is_described_otherwise = || {
            let Ok(samples) = self.api.samples(operation) else { return false };
            let is_structured =
                matches!(View::any(self.api, [&samples.schema]).types()[..], [Type::Object | Type::Array]);
            (is_structured || samples.status == 204) && operation.produces.iter().all(|name| Media::of(name).is_json())
        };
        let is_astray = operation.risk != Risk::Read && reply.response.url.origin() != request.url.origin();
        let is_markup = page.trim_start().starts_with('<');
        let is_mislabelled = label.is_some() && claims_json && !page.trim().is_empty();
        let is_complaint = || page.len() <= LONGEST_COMPLAINT && envelope::sounds_failed(&page);
        let what = match sign_in::is_page(&page) || reply.response.status == 203 {
            _ if !is_markup => {
                let is_wrong =
                    is_mislabelled && (is_complaint() || operation.risk == Risk::Read && is_described_otherwise());
                is_wrong.then_some("text, and not the JSON that it is labelled as")?
            }
            true => "a sign-in page",
            false if label.is_some() && claims_json && page.to_lowercase().contains("html") => {
                "a web page, and not the JSON that it is labelled as"
            }
            false if is_labelled && !is_asked_for && (is_astray || is_described_otherwise()) => {
                "a web page, which the description rules out"
            }
            false => return None,
        };
        let hint = phrase!(
            "Check the credential, the base URL, and any proxy or sign-in before the API. To take the page, add ",
            Control::Header.set_to("Accept: text/html"),
            "."
        );
        let said = text::plain(&page_text(page.as_bytes(), self.redactor), 100);
        let mut error = Error::failed(format!("the reply is {what}: {said}"));
        error.status = Some(reply.response.status);
        Some(error.suggest(hint))
    }
}

/// Whether the request asks for a stream, which may be silent for a long time. A word in its path alone does not.
fn expects_stream(call: &Call, url: &Url) -> bool {
    let is_sign = |word: &str| ["watch", "follow", "stream", "events", "wait", "attach", "subscribe"].contains(&word);
    let in_query = url.query_pairs().any(|(name, value)| is_sign(&name) && !matches!(&*value, "false" | "0"));
    let in_body = matches!(&call.body, Body::Value(body) if body["stream"] == true);
    let produces = &call.operation.produces;
    let streams = produces.iter().filter(|name| media::names_a_stream(name)).count();
    in_query || in_body || streams > 0 && (streams == produces.len() || url.path().split('/').any(is_sign))
}

pub fn describe(rules: &ErrorRules, response: &Response, body: &[u8], redactor: &Redactor, now: Timestamp) -> Error {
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
    let page = || text::plain(&page_text(body, redactor), 300);
    let said = if parsed.is_some() {
        paths
            .map(|path| texts(&path))
            .find(|said| !said.is_empty())
            .or_else(|| envelope::field_faults(reply))
            .unwrap_or_default()
    } else {
        page()
    };
    let everything = format!("{said} {}", reply.get("errors").map(json::to_text).unwrap_or_default()).to_lowercase();

    let is_exhausted =
        ["x-ratelimit-remaining", "ratelimit-remaining"].iter().any(|name| response.header(name) == Some("0"));
    let is_throttled = || {
        let whole = format!(
            "{} {}",
            String::from_utf8_lossy(&body[..body.len().min(MAX_DETAILS_BYTES)]),
            response.header("x-amzn-errortype").unwrap_or_default()
        );
        response.header("retry-after").is_some()
            || envelope::sounds_throttled(&if parsed.is_some() { whole } else { said.clone() }.to_lowercase())
    };
    // gRPC's gateways give its code for that, by number or by name.
    let is_grpc_duplicate =
        [reply, &reply["error"]].iter().any(|error| error["code"] == 6 || error["status"] == "ALREADY_EXISTS");
    // Stripe's and OpenAI's servers say so themselves.
    let advised = response.headers.iter().find(|(name, _)| name.as_str().ends_with("-should-retry"));
    let should_retry = advised.map(|(_, value)| value == "true");
    let kind = rules.kind_of(&codes, &everything).unwrap_or_else(|| match response.status {
        400..500 if should_retry == Some(true) => Kind::RateLimited,
        200..300 | 400 | 403 | 420 if is_throttled() => Kind::RateLimited,
        409 if sounds_duplicate(&everything) || is_grpc_duplicate => Kind::AlreadyExists,
        400 | 422 if everything.contains("already exist") => Kind::AlreadyExists,
        400 | 411 | 413 | 414 | 415 | 422 => Kind::InvalidInput,
        401 => Kind::Unauthenticated,
        403 if is_exhausted => Kind::RateLimited,
        403 => Kind::PermissionDenied,
        404 | 410 => Kind::NotFound,
        409 | 412 => Kind::Conflict,
        429 => Kind::RateLimited,
        // What the server cannot do, or a network that wants its own login, does not pass with time.
        501 | 505 | 510 | 511 => Kind::Failed,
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
            text::shorten(&redactor.redact(&said), 1000).into_owned()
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
    error.retry_after = wait(rules, response, kind == Kind::RateLimited, now)
        .or_else(|| envelope::asked_wait(reply))
        .or(rules.default_wait.filter(|_| kind == Kind::RateLimited))
        .filter(|_| kind.is_temporary());
    error.is_final = should_retry == Some(false);
    error.vendor_codes = codes;
    error.is_unexplained = said.is_empty() || text::squash(&said) == text::squash(reason);
    with_details(error, parsed.unwrap_or_default(), redactor)
}

/// An error with the server's own answer, which is cut where it is long.
pub fn with_details(mut error: Error, mut reply: Value, redactor: &Redactor) -> Error {
    if reply.to_string().len() > MAX_DETAILS_BYTES {
        redactor.redact_json(&mut reply);
        reply = text::shorten(&reply.to_string(), MAX_DETAILS_BYTES).into();
    }
    error.details = Some(reply).filter(|reply| !reply.is_null());
    error
}

/// What an error page says: its title, or its start.
fn page_text(page: &[u8], redactor: &Redactor) -> String {
    let page = String::from_utf8_lossy(page);
    let title = page.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>")).map(|(title, _)| title);
    redactor.redact(title.unwrap_or(&page))
}

/// The seconds to wait that the headers ask for, in any of the forms in use.
pub fn wait(rules: &ErrorRules, response: &Response, is_rate_limit: bool, now: Timestamp) -> Option<u64> {
    /// A larger number is a time, and not a delay.
    const UNIX_TIME: f64 = 1e9;
    let resets = ["x-ratelimit-reset-after", "ratelimit-reset", "x-ratelimit-reset", "x-rate-limit-reset"];
    // GitHub sends the reset time with every reply, whichever limit was met.
    let has_quota = response.header("x-ratelimit-remaining").is_some_and(|remaining| remaining != "0");
    let of_limits = rules.retry_after.as_deref().into_iter().chain(resets).filter(|_| is_rate_limit && !has_quota);
    if let Some(milliseconds) = response.header("retry-after-ms").and_then(|value| value.trim().parse::<f64>().ok()) {
        return Some((milliseconds / 1000.0).max(0.0).ceil() as u64);
    }
    // The IETF's header has been `limit=9, remaining=0, reset=5`, and is now `"name";r=0;t=5` for each limit.
    let limits = response.header("ratelimit").filter(|_| is_rate_limit).into_iter().flat_map(|all| all.split(','));
    let spent = limits.filter(|limit| !limit.contains(";r=") || limit.split(';').any(|part| part.trim() == "r=0"));
    let of_ietf = spent
        .flat_map(|limit| limit.split(';'))
        .filter_map(|part| part.trim().strip_prefix("t=").or(part.trim().strip_prefix("reset=")));
    std::iter::once("retry-after").chain(of_limits).filter_map(|name| response.header(name)).chain(of_ietf).find_map(
        |value| {
            let until = |at: Timestamp| at.duration_since(now).as_secs_f64();
            let seconds = match value.trim().trim_end_matches('s').parse::<f64>() {
                Ok(at) if at > UNIX_TIME * 1000.0 => at / 1000.0 - now.as_second() as f64,
                Ok(at) if at > UNIX_TIME => at - now.as_second() as f64,
                Ok(seconds) => seconds,
                Err(_) => until(value.parse().ok().or_else(|| httpdate::parse_http_date(value).ok()?.try_into().ok())?),
            };
            Some(seconds.max(0.0).ceil() as u64)
        },
    )
}

/// Whether an operation may make something new.
pub fn creates(operation: &Operation) -> bool {
    let verb = text::words(operation.verb());
    let changes =
        verb.first().is_some_and(|verb| ["update", "patch", "rename", "move", "replace"].contains(&verb.as_str()));
    operation.risk == Risk::Write && (operation.method == "PUT" || operation.method == "POST" && !changes)
}

/// Whether an error is the vendor's way to say that what a create would make is there.
pub fn says_exists(error: &Error, operation: &Operation) -> bool {
    let is_bare_conflict = error.status == Some(409) && error.kind == Kind::Conflict && error.is_unexplained;
    creates(operation) && (error.kind == Kind::AlreadyExists || (is_bare_conflict && operation.method == "POST"))
}

/// Whether an error's words, in lower case, say that the thing itself is there. A port in use, or a duplicate request,
/// is some other conflict.
fn sounds_duplicate(said: &str) -> bool {
    let (words, squashed) = (text::words(said), text::squash(said));
    let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    let is_about_a_key = has(&["name", "key", "entry", "value", "record", "email", "username", "title", "slug", "id"]);
    ["alreadyexist", "alreadybeentaken", "alreadytaken"].iter().any(|sign| squashed.contains(sign))
        || has(&["exists"]) && !has(&["no", "not", "longer"])
        || (squashed.contains("alreadyinuse") || has(&["duplicate"]))
            && (is_about_a_key || words.len() < 3)
            && !has(&["request"])
}
