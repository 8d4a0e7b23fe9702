//! A write and its first reply, from which the job is found.

use serde_json::Value;
use url::Url;

use super::state::{self, State};
use super::words::{self, Meaning, Subject};
use crate::catalog::Api;
use crate::model::schema::View;
use crate::model::{self, Call, Location, Operation};
use crate::transport::Response;
use crate::{json, text};

pub struct Start<'a> {
    pub call: &'a Call,
    /// Where the call went.
    pub url: Url,
    pub response: &'a Response,
    pub body: &'a Value,
}

/// A text or a number within a reply.
pub struct Leaf<'a> {
    /// The keys that lead to it.
    pub path: Vec<&'a str>,
    pub value: &'a Value,
    /// The object that it is in.
    pub holder: &'a Value,
}

impl Leaf<'_> {
    pub fn key(&self) -> &str {
        self.path.last().unwrap_or(&"")
    }

    /// The words of its key and its parent's, each in the singular.
    pub fn words(&self) -> Vec<String> {
        let near = &self.path[self.path.len().saturating_sub(2)..];
        near.iter().flat_map(|key| text::words(key)).map(|word| text::singular(&word).into_owned()).collect()
    }
}

/// The shallowest first. A list of several things is left out, since no one of them is the job, unless they are links.
pub fn leaves(reply: &Value) -> Vec<Leaf<'_>> {
    const DEEPEST: usize = 4;
    let (mut found, mut pending) = (Vec::new(), std::collections::VecDeque::from([(Vec::new(), reply, reply)]));
    while let Some((path, value, holder)) = pending.pop_front() {
        match value {
            Value::Object(fields) if path.len() < DEEPEST => {
                pending.extend(fields.iter().map(|(key, inner)| ([&path[..], &[key.as_str()]].concat(), inner, value)));
            }
            Value::Array(items) if items.len() == 1 || path.last().is_some_and(|key| key.ends_with("links")) => {
                pending.extend(items.iter().map(|item| (path.clone(), item, holder)));
            }
            Value::String(text) if text.is_empty() => {}
            Value::String(_) | Value::Number(_) => found.push(Leaf { path, value, holder }),
            _ => {}
        }
    }
    found
}

/// What an operation's replies are about. `path` is the one that was called.
pub fn subject_of(operation: &Operation, path: &str, reply: &Value) -> Subject {
    let path = if operation.name.is_empty() { path } else { operation.path_and_query().0 };
    // Where no description tells the ids from the names, the last segment may be either.
    let parent =
        path.trim_end_matches('/').rsplit_once('/').map(|(parent, _)| parent).filter(|_| operation.name.is_empty());
    let kind = ["kind", "object"].iter().filter_map(|key| reply[key].as_str()).flat_map(text::words).next_back();
    let wraps_a_job = json::fields(reply).any(|(key, inner)| model::is_job_word(key) && state::is_record(inner));
    Subject {
        is_job: model::is_job_path(path)
            || parent.is_some_and(|parent| model::is_job_path(parent) && !path.to_lowercase().contains("result"))
            || state::is_google_operation(reply)
            || kind.is_some_and(|kind| model::is_job_word(&kind))
            || wraps_a_job && !state::is_record(reply),
        is_awaited: false,
        rests_running: words::names_a_machine(&model::last_noun(path)),
        own_words: model::last_noun(path)
            .iter()
            .map(|word| text::singular(word).into_owned())
            .chain(["create", "update", "delete"].map(String::from))
            .collect(),
    }
}

/// The state in a reply of `operation`.
pub fn state_in(api: &Api, operation: &Operation, subject: &Subject, reply: &Value) -> Option<State> {
    let samples = std::cell::LazyCell::new(|| api.samples(operation).unwrap_or_default());
    let listed = |path: &[&str]| {
        let field = path.iter().fold(View::any(api, [&samples.schema]), |view, key| view.property(key).widened());
        field.values().into_iter().map(json::to_text).collect()
    };
    state::read(reply, subject, &listed)
}

impl Start<'_> {
    pub fn operation(&self) -> &Operation {
        &self.call.operation
    }

    pub fn is_accepted(&self) -> bool {
        self.response.status == 202
    }

    /// Whether the reply is a 202, or nothing but one text that may be a job's id.
    pub fn is_bare_receipt(&self) -> bool {
        let only = match json::fields(self.body).collect::<Vec<_>>()[..] {
            [(key, only)] if ["data", "result", "value"].contains(&key.as_str()) => only,
            _ => self.body,
        };
        self.is_accepted()
            || only.as_str().is_some_and(|id| id.contains(char::is_numeric) && !id.contains(char::is_whitespace))
    }

    pub fn sent(&self) -> &Value {
        self.call.fields()
    }

    /// Whether the caller gave this value, so that it cannot be a new job's id.
    pub fn was_sent(&self, leaf: &Leaf) -> bool {
        let (value, name) = (json::to_text(leaf.value), text::squash(leaf.key()));
        let is_same = |key: &str, given: &Value| text::squash(key) == name && json::to_text(given) == value;
        // A small number may be both a job's id and another thing's.
        let is_in_path = (leaf.value.is_string() && value.len() > 3 || state::is_id(&name))
            && self.url.path().split('/').any(|segment| text::percent_decode(segment) == value);
        is_in_path
            || self.call.arguments.iter().any(|argument| is_same(&argument.name, &argument.value))
            || leaves(self.sent()).iter().any(|sent| is_same(sent.key(), sent.value))
    }

    /// For `POST /servers/7/stop` or `/servers/7:stop`: the resource's path, and the action.
    pub fn action(&self) -> Option<(&str, &str)> {
        let (path, template) = (self.url.path().trim_end_matches('/'), self.operation().path_and_query().0);
        let path = Some(path).filter(|_| {
            self.operation().method == "POST" && (self.response.status != 201 || !state::is_record(self.body))
        })?;
        let (mut resource, action) = path.rsplit_once(['/', ':'])?;
        resource = resource.strip_suffix("/actions").unwrap_or(resource);
        let rest = template.trim_end_matches('/').strip_suffix(action)?.trim_end_matches(['/', ':']);
        let follows_an_id = rest.trim_end_matches("/actions").ends_with('}') || self.operation().name.is_empty();
        (follows_an_id && text::singular(action) == action).then_some((resource, action))
    }

    /// Whether a state is the very one that the write asks for, as `cancelled` is for a cancel.
    pub fn asks_for(&self, state: &State, subject: &Subject) -> bool {
        let word = text::squash(&state.word);
        let is_going_on = state.meaning == Meaning::Running;
        let is_sent = |leaf: &Leaf| {
            leaf.words().iter().any(|word| ["state", "status", "conclusion"].contains(&word.as_str()))
                && text::squash(&json::to_text(leaf.value)) == word
        };
        let is_goal = |(_, action): (&str, &str)| {
            let stem = text::squash(action.trim_end_matches('e'));
            words::goals_of(action).contains(&word.as_str())
                || !is_going_on && word.starts_with(&stem) && word.ends_with("ed")
        };
        !(is_going_on && subject.is_job && self.is_accepted())
            && (leaves(self.sent()).iter().any(is_sent) || self.action().is_some_and(is_goal))
    }

    /// The value of an OpenAPI runtime expression, or of a text with such expressions in braces.
    pub fn evaluate(&self, expression: &str) -> Option<Value> {
        let Some(source) = expression.strip_prefix('$') else {
            let part = |inner: &str| self.evaluate(inner).map(|value| json::to_text(&value)).ok_or(());
            return model::fill(expression, part).ok().map(Value::from);
        };
        let pointed = |root: &Value, rest: &str| root.pointer(rest.trim_start_matches('#')).cloned();
        let found = match source.splitn(3, '.').collect::<Vec<_>>()[..] {
            ["url"] => Some(self.url.as_str().into()),
            ["response", "header", name] => self.response.header(name).map(Value::from),
            ["request", "path", name] => self.call.get(Location::Path, name).or_else(|| self.path_value(name)),
            ["request", "query", name] => self.call.get(Location::Query, name),
            ["request", "header", name] => self.call.get(Location::Header, name),
            _ => (source.strip_prefix("response.body").and_then(|rest| pointed(self.body, rest)))
                .or_else(|| pointed(self.sent(), source.strip_prefix("request.body")?)),
        };
        found.filter(|value| !value.is_null())
    }

    /// A raw call has no arguments, so its URL is held against the operation's path.
    pub fn path_value(&self, name: &str) -> Option<Value> {
        self.operation().path_value(&self.url, name)
    }
}
