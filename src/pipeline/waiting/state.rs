//! Reads the state out of a reply that nobody has explained.

use serde_json::Value;

use super::words::{Meaning, Subject};
use crate::model::is_job_word;
use crate::{json, text};

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub meaning: Meaning,
    /// The value that says so.
    pub word: String,
    /// Whether a field that is named as a state says so, and not a flag or a time.
    pub is_named: bool,
}

/// An object within a reply that may be the job or the resource, with the keys that lead to it.
pub struct Holder<'a> {
    pub path: Vec<&'a str>,
    pub value: &'a Value,
}

/// The states that the description lists for the field at a path.
pub type Listed<'a> = &'a dyn Fn(&[&str]) -> Vec<String>;

const DEEPEST: usize = 3;

pub fn is_id(key: &str) -> bool {
    ["id", "uid", "uuid", "guid", "sid", "gid"].contains(&text::squash(key).as_str())
}

/// Whether an object is a thing of its own, and no envelope.
pub fn is_record(value: &Value) -> bool {
    json::fields(value).any(|(key, value)| is_id(key) && !value.is_null())
}

/// The reply, and what it wraps, the outermost first.
pub fn holders(reply: &Value) -> Vec<Holder<'_>> {
    const PARTS: [&str; 8] = ["properties", "attributes", "status", "state", "stage", "result", "output", "lifecycle"];
    const ASIDES: [&str; 9] =
        ["links", "meta", "metadata", "request", "input", "params", "parameters", "error", "spec"];
    let reply = if let [only] = json::items(reply) { only } else { reply };
    let (mut found, mut next) = (vec![Holder { path: Vec::new(), value: reply }], 0);
    while let Some(Holder { path, value }) = found.get(next).filter(|holder| holder.path.len() < DEEPEST) {
        let is_wrapped = |key: &str| {
            let words = text::words(key);
            let is_last = |list: &[&str]| words.last().is_some_and(|last| list.contains(&last.as_str()));
            is_last(&PARTS)
                || !is_record(value) && !is_last(&ASIDES)
                || matches!(&words[..], [only] if is_job_word(only))
        };
        let alone = |inner| if let ([only], false) = (json::items(inner), is_record(value)) { only } else { inner };
        let inner = json::fields(value)
            .map(|(key, inner)| (key, alone(inner)))
            .filter(|(key, inner)| inner.is_object() && is_wrapped(key));
        let inner: Vec<_> =
            inner.map(|(key, value)| Holder { path: [&path[..], &[key.as_str()]].concat(), value }).collect();
        found.extend(inner);
        next += 1;
    }
    found
}

/// How surely a key names the state, the surest lowest.
fn rank(key: &str, holder: &Holder, subject: &Subject) -> Option<u8> {
    let words = text::words(key);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let is_own = |word: &str| is_job_word(word) || subject.own_words.iter().any(|own| own == word);
    let is_within_state = holder
        .path
        .iter()
        .rev()
        .find(|key| **key != "result")
        .is_some_and(|last| ["status", "state"].contains(last) || last.ends_with("stage"));
    let is_address = || {
        subject.own_words.iter().any(|word| word.starts_with("address"))
            || json::fields(holder.value).any(|(key, _)| ["city", "zip", "postalcode"].contains(&&*text::squash(key)))
    };
    match words[..] {
        ["state"] if is_address() => None,
        [.., "provisioning" | "lifecycle" | "cycle" | "processing" | "runtime", "state" | "status"] => Some(0),
        [.., owner, "state" | "status"] if is_own(owner) => Some(0),
        ["state" | "status"] | ["current", "state" | "status"] => Some(1),
        ["value" | "name" | "code" | "type"] if is_within_state => Some(1),
        ["phase" | "stage" | "lifecycle"] | ["status" | "state", "name" | "text" | "code"] => Some(2),
        ["desired" | "target" | "previous" | "last" | "http" | "result", ..] => None,
        [.., "state" | "status" | "phase"] => Some(3),
        _ => None,
    }
}

fn named_state(holder: &Holder, subject: &Subject, listed: Listed) -> Option<State> {
    let state = |(key, value): (&String, &Value)| {
        let is_http_status = value.as_u64().is_some_and(|status| (200..300).contains(&status));
        let is_code = value.is_number() && subject.is_job && !is_http_status;
        let word = Some(json::to_text(value)).filter(|word| value.is_string() && !word.is_empty() || is_code)?;
        let rank = rank(key, holder, subject)?;
        let meaning = match subject.among(&listed(&[&holder.path[..], &[key.as_str()]].concat())).meaning(&word) {
            // Azure's resources go through any words of their own, and end in one of three.
            Meaning::Steady | Meaning::Unknown if text::squash(key) == "provisioningstate" => Meaning::Running,
            // Such a field may be about anything else, such as billing.
            Meaning::Steady | Meaning::Unknown if rank == 3 && !subject.is_job => return None,
            meaning => meaning,
        };
        Some((rank, State { meaning, word, is_named: true }))
    };
    let mut all: Vec<(u8, State)> = json::fields(holder.value).filter_map(state).collect();
    // `"status": "ok"` beside a state is about the call.
    if all.len() > 1 {
        all.retain(|(_, state)| !state.word.eq_ignore_ascii_case("ok"));
    }
    all.into_iter().min_by_key(|(rank, state)| (*rank, std::cmp::Reverse(state.meaning))).map(|(_, state)| state)
}

/// A field's name in one word, without `is` or `has`.
fn bare(key: &str) -> String {
    text::words(key).into_iter().skip_while(|word| word == "is" || word == "has").collect()
}

/// What the flags, the times and the progress say.
fn flagged_state(holder: &Holder) -> Option<State> {
    let state = |(key, value): (&String, &Value)| {
        let (name, number) = (bare(key), json::to_text(value).trim_end_matches('%').parse::<f64>().ok());
        let meaning = match (name.as_str(), value) {
            ("done" | "finished" | "completed" | "complete" | "ready", Value::Bool(true)) => Meaning::Succeeded,
            ("done" | "finished" | "completed" | "complete" | "ready", Value::Bool(false)) => Meaning::Running,
            ("running" | "building" | "inprogress" | "pending" | "processing", Value::Bool(true)) => Meaning::Running,
            ("finishedat" | "completedat" | "endedat", Value::Null) => Meaning::Running,
            ("progress" | "percent" | "percentage" | "percentcomplete", _) => match number? {
                ..100.0 if number != Some(1.0) => Meaning::Running,
                _ => return None,
            },
            _ => return None,
        };
        Some((!value.is_boolean(), State { meaning, word: format!("{key}: {value}"), is_named: false }))
    };
    let all = json::fields(holder.value).filter_map(state);
    all.min_by_key(|(is_weak, state)| (*is_weak, std::cmp::Reverse(state.meaning))).map(|(_, state)| state)
}

/// A state under a key that does not say that it is one, where the word itself leaves no doubt.
fn stray_state(holder: &Holder, subject: &Subject) -> Option<State> {
    const PROSE: [&str; 8] = ["name", "title", "description", "message", "label", "text", "id", "type"];
    const PLAIN: [&str; 7] = ["queued", "pending", "running", "inprogress", "processing", "failed", "succeeded"];
    let is_stray = |(key, value): &(&String, &Value)| {
        value.as_str().is_some_and(|word| word.len() < 12 && PLAIN.contains(&text::squash(word).as_str()))
            && text::words(key).last().is_some_and(|last| !PROSE.contains(&last.as_str()))
    };
    let word = json::to_text(json::fields(holder.value).find(is_stray)?.1);
    Some(State { meaning: subject.meaning(&word), word, is_named: false })
}

fn is_set(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(is_set),
        Value::Array(items) => !items.is_empty(),
        _ => {
            !["", "false", "0", "ok", "success", "none", "null"].contains(&json::to_text(value).to_lowercase().as_str())
        }
    }
}

fn counts_failures(key: &str) -> bool {
    const LIMITS: [&str; 9] =
        ["max", "limit", "allowed", "threshold", "retries", "attempts", "timeout", "rate", "policy"];
    let words = text::words(key);
    words.iter().any(|word| word.starts_with("fail") || word.starts_with("error"))
        && !words.iter().any(|word| LIMITS.contains(&word.as_str()))
}

/// What a list of conditions says, in the form that Kubernetes has made common.
fn conditioned_state(holder: &Holder) -> Option<State> {
    let state = |condition: &Value| {
        let (kind, status) = (condition["type"].as_str()?, condition["status"].as_str()?);
        let meaning = match (kind, status) {
            ("Failed", "True") | ("Succeeded", "False") => Meaning::Failed,
            ("Ready" | "Complete" | "Succeeded", "True") => Meaning::Succeeded,
            ("Ready" | "Complete" | "Succeeded", _) => Meaning::Running,
            _ => return None,
        };
        Some(State { meaning, word: format!("{kind}: {status}"), is_named: false })
    };
    json::items(&holder.value["conditions"]).iter().filter_map(state).max_by_key(|state| state.meaning)
}

/// What says that work which has ended went badly: a conclusion, an error, or a count of failures.
fn bad_outcome(holder: &Holder, subject: &Subject) -> Option<State> {
    let is_count = |key: &str| {
        text::words(key).iter().any(|word| ["count", "counts", "stats", "summary"].contains(&word.as_str()))
    };
    let counts =
        json::fields(holder.value).filter(|(key, _)| is_count(key)).flat_map(|(_, counts)| json::fields(counts));
    let outcome = |(key, value): (&String, &Value)| {
        let meaning = match (bare(key).as_str(), value) {
            ("conclusion" | "outcome" | "resultstate" | "resultstatus", Value::String(word)) if !word.is_empty() => {
                subject.meaning(word)
            }
            ("result", Value::String(word)) if word.len() < 24 && !word.contains(['.', '/']) => {
                Some(subject.meaning(word)).filter(|meaning| *meaning == Meaning::Failed)?
            }
            ("success" | "successful" | "succeeded" | "ok", Value::Bool(false)) => Meaning::Failed,
            (
                "error" | "errors" | "errormessage" | "errormsg" | "errorcode" | "errorresult" | "exception" | "failed"
                | "failure" | "failures" | "failurereason" | "failedat" | "failedcount" | "errorcount" | "failurecount"
                | "cancelled" | "canceled" | "aborted" | "timedout" | "exitcode" | "exitstatus",
                value,
            ) if is_set(value) => Meaning::Failed,
            (_, Value::Number(_)) if is_set(value) && counts_failures(key) => Meaning::Failed,
            ("results" | "items", Value::Array(all))
                if all.iter().any(|each| is_set(&each["error"]) || is_set(&each["errors"])) =>
            {
                Meaning::Failed
            }
            _ => return None,
        };
        let word = match value.as_str().filter(|word| subject.meaning(word) == meaning && !word.contains(' ')) {
            Some(word) => word.to_owned(),
            None => format!("{key}: {}", text::shorten(&json::to_text(value), 40)),
        };
        (meaning != Meaning::Succeeded).then_some(State { meaning, word, is_named: true })
    };
    json::fields(holder.value).chain(counts).filter_map(outcome).max_by_key(|state| state.meaning)
}

/// Some servers end every job with one word, as Databricks and Proxmox do, and say beside it how it went.
fn has_ended_well(word: &str, holder: &Holder, subject: &Subject) -> bool {
    let word = word.to_lowercase();
    let is_good = |(key, outcome): (&String, &Value)| match (bare(key).as_str(), outcome) {
        ("resultstate" | "exitstatus", Value::String(said)) => {
            said.eq_ignore_ascii_case("ok") || subject.meaning(said) == Meaning::Succeeded
        }
        // A job that somebody stopped may only never have got a code.
        ("exitcode" | "exitstatus", code) => subject.is_job && code == 0 && word == "exited",
        _ => false,
    };
    ["terminated", "stopped", "exited"].contains(&word.as_str()) && json::fields(holder.value).any(is_good)
}

/// Google's long-running operations leave `done` out until it is true.
pub fn is_google_operation(reply: &Value) -> bool {
    reply["name"].as_str().is_some_and(|name| name.contains("operations/"))
        || reply["name"].is_string() && reply["done"].is_boolean() && !is_record(reply)
}

/// `None` where the reply has no state at all.
pub fn read(reply: &Value, subject: &Subject, listed: Listed) -> Option<State> {
    if is_google_operation(reply) && reply["done"] != true {
        return Some(State { meaning: Meaning::Running, word: "not done".to_owned(), is_named: true });
    }
    let holders = holders(reply);
    let wraps_a_record = |holder: &Holder| {
        let is_inner = |(key, inner): (&String, &Value)| key != "result" && key != "output" && is_record(inner);
        !is_record(holder.value) && json::fields(holder.value).any(is_inner)
    };
    let own = |holder: &Holder| {
        let flagged = flagged_state(holder).filter(|_| subject.is_job || subject.is_awaited);
        let is_unfinished = |flagged: &&State| flagged.meaning == Meaning::Running && flagged.word.ends_with("false");
        match named_state(holder, subject, listed) {
            Some(named) if named.meaning == Meaning::Succeeded => {
                Some(flagged.as_ref().filter(is_unfinished).cloned().unwrap_or(named))
            }
            Some(named) if named.meaning == Meaning::Unknown => {
                Some(flagged.filter(|flagged| flagged.meaning == Meaning::Running).unwrap_or(named))
            }
            Some(named) if has_ended_well(&named.word, holder, subject) => {
                Some(State { meaning: Meaning::Succeeded, ..named })
            }
            named => named.or_else(|| conditioned_state(holder)).or(flagged).or_else(|| stray_state(holder, subject)),
        }
    };
    // An envelope's `"status": "success"` is about the call, and gives way to whatever it wraps.
    let is_about_the_call = |holder: &Holder, state: &State| {
        ["ok", "success"].contains(&state.word.to_lowercase().as_str()) && !is_record(holder.value)
    };
    let states: Vec<(&Holder, State)> = holders.iter().filter_map(|holder| Some((holder, own(holder)?))).collect();
    let firm = states.iter().find(|(holder, state)| !is_about_the_call(holder, state));
    let chosen = firm.or(states.first().filter(|(holder, _)| !wraps_a_record(holder))).map(|(_, state)| state.clone());
    let has_ended = chosen.as_ref().is_none_or(|state| state.meaning == Meaning::Succeeded);
    if !has_ended || !subject.is_job && !subject.is_awaited && chosen.is_none() {
        return chosen;
    }
    let inner_failure = states.iter().map(|(_, state)| state.clone()).filter(|state| state.meaning == Meaning::Failed);
    let outcomes = holders.iter().filter_map(|holder| bad_outcome(holder, subject));
    outcomes.chain(inner_failure).max_by_key(|state| state.meaning).or(chosen)
}

/// Why a job failed, in its own words.
pub fn reason(reply: &Value) -> Option<String> {
    const SIGNS: [&str; 9] =
        ["error", "failure", "exception", "reason", "message", "msg", "detail", "description", "cause"];
    fn said(value: &Value, depth: usize) -> Option<String> {
        match value {
            Value::String(text) if is_set(value) => Some(text.clone()),
            Value::Array(items) => items.iter().find_map(|item| said(item, depth)),
            Value::Object(_) if depth < DEEPEST => {
                let within = |sign: &&str| {
                    let mut named = json::fields(value)
                        .filter(|(key, _)| text::words(key).iter().any(|word| text::singular(word) == *sign));
                    named.find_map(|(key, inner)| {
                        said(inner, depth + 1).filter(|_| !key.ends_with("_at") && !key.ends_with("id"))
                    })
                };
                let order = if depth == 0 {
                    &SIGNS[..]
                } else {
                    &["message", "msg", "detail", "description", "reason", "error", "data", "code"]
                };
                order.iter().find_map(within)
            }
            _ => None,
        }
    }
    holders(reply)
        .iter()
        .rev()
        .filter(|holder| holder.path.last() != Some(&"output"))
        .find_map(|holder| said(holder.value, 0))
}
