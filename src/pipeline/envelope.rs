//! What a reply's own words say of a failure, where no rule of the API explains them.

use serde_json::Value;

use crate::model::{Operation, Risk};
use crate::{json, text};

/// The words of the keys that an envelope has. A reply with any other key is a resource, and so is data.
#[rustfmt::skip]
const WRAPPING: &[&str] = &[
    "success", "succeeded", "ok", "is", "status", "code", "error", "errors", "err", "errcode", "errmsg", "errno",
    "message", "messages", "msg", "detail", "details", "description", "reason", "warning", "warnings", "meta",
    "metadata", "extensions", "request", "trace", "log", "correlation", "timestamp", "time", "version", "api", "info",
    "retry", "after", "type", "text", "http", "jsonrpc", "stat", "response",
];
const PAYLOADS: [&str; 4] = ["data", "result", "results", "payload"];

fn is_set(value: &Value) -> bool {
    !["", "false", "0", "[]", "{}"].contains(&json::to_text(value).as_str())
}

/// Whether the field that would hold the answer holds none. GraphQL gives null for each part that failed.
fn is_void(payload: &Value) -> bool {
    !is_set(payload) || payload.is_object() && json::fields(payload).all(|(_, part)| part.is_null())
}

/// Whether a reply with a good status is an envelope that says that the call failed.
pub fn says_failed(reply: &Value, operation: &Operation) -> bool {
    let field = |names: &[&str]| {
        json::fields(reply).find(|(key, _)| names.contains(&text::squash(key).as_str())).map(|(_, value)| value)
    };
    let has_errors =
        field(&["error", "errors", "errmsg", "errormessage", "errorcode", "errormessages"]).is_some_and(is_set);
    let is_denied = field(&["success", "ok", "issuccess", "succeeded"])
        .is_some_and(|flag| ["false", "0"].contains(&json::to_text(flag).as_str()));
    let is_bad = field(&["status", "result", "stat"])
        .is_some_and(|status| ["error", "fail", "failure"].contains(&json::to_text(status).to_lowercase().as_str()));
    if !has_errors && !is_denied && !is_bad {
        return false;
    }
    let is_wrapping = |(key, value): (&String, &Value)| {
        let words = text::words(key);
        let is_own_id = |word: &String| word == "id" && (words.len() > 1 || reply.get("jsonrpc").is_some());
        let is_payload = PAYLOADS.contains(&key.to_lowercase().as_str());
        is_void(value)
            || is_payload
                && (is_bad && value.is_string() || is_denied && value.get("id").is_none() && !value.is_array())
            || words.iter().all(|word| WRAPPING.contains(&word.as_str()) || is_own_id(word))
    };
    let is_explained =
        has_errors || field(&["message", "msg", "reason", "description", "detail", "code"]).is_some_and(is_set);
    // These are asked for a verdict on something else, and a bad one is their answer.
    const VERDICTS: [&str; 12] = [
        "status",
        "state",
        "health",
        "error",
        "validate",
        "validation",
        "verify",
        "check",
        "lint",
        "test",
        "result",
        "healthz",
    ];
    let last = operation.path_and_query().0.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let gives_verdict =
        !last.contains('{') && text::words(last).iter().any(|word| VERDICTS.contains(&&*text::singular(word)));
    let may_be_resource = operation.risk == Risk::Read && operation.method == "GET" && last.contains('{') && is_bad;
    let is_rpc = reply.get("jsonrpc").is_some() || reply.get("data").is_some() && reply["errors"].is_array();
    let is_allowed = field(&["success", "ok"]).is_some_and(|flag| flag == true)
        || field(&["status"])
            .is_some_and(|status| ["ok", "success"].contains(&json::to_text(status).to_lowercase().as_str()));
    let lists_errors =
        json::items(&reply["errors"]).iter().any(|error| error.get("id").is_some() && error.get("detail").is_none());
    json::fields(reply).all(is_wrapping)
        && is_explained
        && (is_rpc || is_denied && !gives_verdict || !gives_verdict && !may_be_resource && !is_allowed && !lists_errors)
}

/// Whether a GraphQL reply has errors beside its data, of which some is then missing.
pub fn is_partial(reply: &Value) -> bool {
    reply["data"].is_object() && json::items(&reply["errors"]).iter().any(|error| error.get("path").is_some())
}

/// Whether an error's words, in lower case, say that the caller is too quick.
pub fn sounds_throttled(said: &str) -> bool {
    const SIGNS: [&str; 11] = [
        "toomanyrequests",
        "ratelimitexceed",
        "ratelimitreached",
        "ratelimited",
        "rateexceeded",
        "requestlimitexceeded",
        "requestlimitreached",
        "throughputexceeded",
        "slowdown",
        "throttled",
        "throttlingexception",
    ];
    let squashed = text::squash(said);
    let is_over = ["exceeded", "reached", "hit"].iter().any(|word| text::words(said).iter().any(|own| own == word));
    SIGNS.iter().any(|sign| squashed.contains(sign))
        || is_over && ["rate limit", "per minute", "per second"].iter().any(|sign| said.contains(sign))
        || said.contains("\"throttling\"")
}

/// The seconds to wait that an error's body asks for, as in `retry_after: 2` or `retryDelay: "30s"`.
pub fn asked_wait(reply: &Value) -> Option<u64> {
    let own = json::fields(reply).find_map(|(key, value)| {
        let key = text::squash(key);
        let unit = ["retryafter", "retrydelay", "retryin"].iter().find_map(|start| key.strip_prefix(start))?;
        let amount: f64 = json::to_text(value).trim_end_matches('s').parse().ok()?;
        Some((amount / if unit.starts_with("ms") || unit.starts_with("milli") { 1000.0 } else { 1.0 }).max(0.0).ceil()
            as u64)
    });
    own.or_else(|| json::fields(reply).map(|(_, value)| value).chain(json::items(reply)).find_map(asked_wait))
}

/// What an error says of each field, as in `{"name": ["is taken"]}`.
pub fn field_faults(reply: &Value) -> Option<String> {
    const MOST: usize = 5;
    let by_field =
        ["errors", "error", "message"].iter().filter_map(|key| reply.get(key)).find(|inner| inner.is_object());
    let fault = |(field, said): (&String, &Value)| {
        let texts = json::strings(Some(said).filter(|said| said.is_array() || by_field.is_some())?);
        (!texts.is_empty()).then(|| format!("{field}: {}", texts.join(" ")))
    };
    let faults: Vec<String> = json::fields(by_field.unwrap_or(reply)).filter_map(fault).take(MOST).collect();
    (!faults.is_empty()).then(|| faults.join("; "))
}
