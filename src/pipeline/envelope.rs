//! What a reply's own words say of a failure, where no rule of the API explains them.

use serde_json::Value;

use crate::model::{Operation, Risk};
use crate::{json, text};

/// The last words of keys that only a resource has. A reply with one describes a failure, and so is data.
#[rustfmt::skip]
const OF_A_RESOURCE: &[&str] = &[
    "id", "uuid", "name", "title", "url", "host", "created", "started", "finished", "updated", "at", "duration",
];
/// Paths that are asked for a verdict on something else, so that a bad one is their answer.
#[rustfmt::skip]
const VERDICTS: &[&str] = &[
    "status", "state", "health", "healthz", "error", "validate", "validation", "verify", "check", "lint", "test", "result",
];

/// Whether a field says anything. `errmsg: "ok"` does not.
fn is_set(value: &Value) -> bool {
    !["", "false", "0", "[]", "{}", "ok", "success", "none"].contains(&json::to_text(value).to_lowercase().as_str())
}

/// The first of these fields, in any spelling.
fn field<'a>(reply: &'a Value, names: &[&str]) -> Option<&'a Value> {
    json::fields(reply).find(|(key, _)| names.contains(&text::squash(key).as_str())).map(|(_, value)| value)
}

fn says(reply: &Value, names: &[&str], words: &[&str]) -> bool {
    field(reply, names).is_some_and(|value| words.contains(&json::to_text(value).to_lowercase().as_str()))
}

/// Whether a reply has an answer of its own, beside anything that it says of errors.
fn has_content(reply: &Value) -> bool {
    let is_content = |(key, value): (&String, &Value)| {
        let words = text::words(key);
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        let is_about_the_call = has(&[
            "error",
            "errors",
            "request",
            "trace",
            "log",
            "correlation",
            "meta",
            "metadata",
            "extensions",
            "details",
            "messages",
            "warnings",
        ]);
        // GraphQL gives null for each part that failed.
        let is_structure = json::fields(value).any(|(_, part)| !part.is_null()) || !json::items(value).is_empty();
        let names_a_resource =
            words.last().is_some_and(|last| OF_A_RESOURCE.contains(&last.as_str())) && reply.get("jsonrpc").is_none();
        let is_plain_data = key == "data" && !value.is_object();
        !is_about_the_call && is_set(value) && (is_structure || names_a_resource || is_plain_data)
    };
    json::fields(reply).any(is_content)
}

/// The first field whose name ends in one of these words, as `resultCode` and `ret_msg` do.
fn field_ending<'a>(reply: &'a Value, words: &[&str]) -> Option<&'a Value> {
    let is_named = |key: &str| words.iter().any(|word| text::squash(key).ends_with(word));
    json::fields(reply).find(|(key, _)| is_named(key)).map(|(_, value)| value)
}

fn has_word_starting(said: &str, starts: &[&str]) -> bool {
    let words = text::words(said);
    let is_there = |start: &&str| {
        if start.is_ascii() { words.iter().any(|word| word.starts_with(start)) } else { said.contains(start) }
    };
    starts.iter().any(is_there)
}

/// Whether a short text reads as a failure.
pub fn sounds_failed(said: &str) -> bool {
    #[rustfmt::skip]
    const STARTS: &[&str] = &[
        "error", "fail", "invalid", "illegal", "denied", "forbid", "unauth", "unavail", "unable", "unsupported",
        "unsuccess", "cannot", "expired", "exceed", "missing", "reject", "refus", "insufficient", "exception",
        "timeout", "busy", "incorrect", "wrong", "bad", "throttl", "maintenance", "错误", "失败", "无效", "异常", "不",
    ];
    let squashed = text::squash(said);
    let is_negated = ["notfound", "notexist", "notallowed", "nosuch", "tryagain", "trylater", "timedout", "toomany"]
        .iter()
        .any(|sign| squashed.contains(sign));
    is_negated || has_word_starting(said, STARTS)
}

fn sounds_well(said: &str) -> bool {
    #[rustfmt::skip]
    const STARTS: &[&str] = &[
        "ok", "succe", "created", "updated", "deleted", "removed", "saved", "sent", "accepted", "queued", "done",
        "complete", "pending", "processing", "成功", "完成",
    ];
    has_word_starting(said, STARTS)
}

/// Whether a code and its message stand where the answer would be. Vendors' codes are too many to know, so in
/// an envelope one fails unless something says that it went well.
fn has_bad_code(reply: &Value, message: Option<&Value>) -> bool {
    let Some(code) = field_ending(reply, &["code"]).or(field(reply, &["ret", "status"])).map(json::to_text) else {
        return false;
    };
    let said = format!("{code} {}", message.map(json::to_text).unwrap_or_default());
    let is_envelope = json::fields(reply).any(|(key, value)| {
        let key = text::squash(key);
        ["requestid", "traceid", "logid"].contains(&key.as_str())
            || ["data", "result"].contains(&key.as_str()) && !is_set(value)
    });
    match code.parse::<i64>() {
        Ok(200..300) => false,
        Ok(400..600) => true,
        // Such as 0, 1, 10000 and 20000, each of which is some vendor's success.
        Ok(_) if ["", "1", "2"].contains(&code.trim_matches('0')) => {
            code != "0" && sounds_failed(&said) && !sounds_well(&said)
        }
        Err(_) if sounds_well(&code) && !sounds_failed(&code) => false,
        Err(_) if field_ending(reply, &["code"]).is_none() => false,
        _ => sounds_failed(&said) || is_envelope && !sounds_well(&said),
    }
}

/// Whether a reply with a good status is an envelope that says that the call failed.
pub fn says_failed(reply: &Value, operation: &Operation) -> bool {
    // Tencent Cloud wraps its envelope once more.
    let reply = field(reply, &["response"])
        .filter(|inner| inner.is_object() && json::fields(reply).count() == 1)
        .unwrap_or(reply);
    let is_write = operation.risk != Risk::Read;
    let has_errors = ["error", "errors", "errcode", "errno", "errorcode", "errormessage", "errormessages"]
        .iter()
        .any(|name| field(reply, &[name]).is_some_and(is_set));
    let message = field(reply, &["message", "msg", "errmsg", "reason", "description", "detail"])
        .or_else(|| field_ending(reply, &["message", "msg"]));
    let has_message = message.is_some_and(is_set);
    let is_denied = says(reply, &["success", "ok", "issuccess", "succeeded"], &["false", "0"]);
    let has_bad_status = says(reply, &["status", "result", "stat"], &["error", "fail", "failure"]);
    let is_granted = says(reply, &["success", "ok", "status"], &["true", "ok", "success"]);
    let is_failure = is_denied && (has_errors || has_message || is_write)
        || !is_granted && (has_errors || has_message && (has_bad_status || has_bad_code(reply, message)));
    if !is_failure {
        return false;
    }
    if is_write && reply["done"] == true && reply["error"].is_object() {
        return true;
    }
    let last = operation.path_and_query().0.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    let gives_verdict =
        !last.contains('{') && text::words(last).iter().any(|word| VERDICTS.contains(&&*text::singular(word)));
    // `{"status": "error"}` may be all that there is to a job which is read by its id.
    let may_be_a_job = operation.method == "GET" && last.contains('{') && !is_denied && reply.get("status").is_some();
    let lists_errors =
        json::items(&reply["errors"]).iter().any(|error| error.get("id").is_some() && error.get("detail").is_none());
    let is_measure = !is_denied && field(reply, &["error", "errors"]).is_some_and(Value::is_number) && !has_message;
    !(has_content(reply) || gives_verdict || may_be_a_job || lists_errors || is_measure)
}

/// Whether a reply has errors beside its data: GraphQL's by path, or a bulk write's flag.
pub fn is_partial(reply: &Value) -> bool {
    reply["errors"] == true
        || reply["data"].is_object() && json::items(&reply["errors"]).iter().any(|error| error.get("path").is_some())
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
    let is_over = text::words(said).iter().any(|word| ["exceeded", "reached", "hit"].contains(&word.as_str()));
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
