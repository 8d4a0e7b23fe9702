//! The value that every tier, batch and MCP produce, and that only the pipeline sends.

use std::sync::Arc;

use serde_json::Value;
use url::Url;

use super::{Identity, Location, Operation, Source, Wait};

#[derive(Clone, Debug)]
pub struct Call {
    pub operation: Arc<Operation>,
    pub target: Target,
    pub arguments: Vec<Argument>,
    pub body: Body,
    /// The body's media type.
    pub content_type: Option<String>,
    pub headers: Vec<(String, String)>,
    /// Files that take the place of body fields.
    pub uploads: Vec<Upload>,
    /// Who calls, where a shortcut has settled that for all its steps.
    pub identity: Option<Identity>,
    pub key: Option<Key>,
    pub if_not_exists: bool,
    /// Whether the user has agreed to this call, should it be destructive.
    pub confirmed: bool,
}

#[derive(Clone, Debug)]
pub enum Target {
    /// The operation's own path, filled from the arguments.
    Operation,
    /// A raw call, or a next page. Query arguments replace those of the same name in it.
    Url(Url),
}

/// A parameter's value, under its wire name.
#[derive(Clone, Debug)]
pub struct Argument {
    pub location: Location,
    pub name: String,
    pub value: Value,
}

#[derive(Clone, Debug, Default)]
pub enum Body {
    #[default]
    None,
    /// Written in whichever media type is chosen.
    Value(Value),
    /// Sent as it is.
    Raw(Source),
}

#[derive(Clone, Debug)]
pub struct Upload {
    pub field: String,
    pub file_name: String,
    pub source: Source,
}

/// An idempotency key for a whole command.
#[derive(Clone, Debug)]
pub struct Key {
    /// The caller's own text.
    pub given: String,
    /// Tells apart the calls that one command makes with it.
    pub part: Option<String>,
}

/// What a caller asks of a command as a whole, beside its input.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    /// Makes its writes safe to repeat.
    pub key: Option<Key>,
    /// Whether the caller has agreed to it, should it be destructive.
    pub confirmed: bool,
    /// Whether "already exists" counts as done.
    pub if_not_exists: bool,
    /// Whether to fetch every page of a list.
    pub all_pages: bool,
    /// Bounds on that.
    pub pages: PageLimits,
    /// Whether and how to wait for its job.
    pub wait: Wait,
    /// The fields by which `+ensure`, or `if_not_exists`, knows the resource. By default its natural key.
    pub match_on: Vec<String>,
    /// For `+ensure`: the id that the resource had when it was exported, which a create does not take.
    pub known_id: Option<Value>,
    /// For `+edit`: jq that changes the resource.
    pub edit_with: Option<String>,
}

/// Bounds on fetching a list's pages.
#[derive(Clone, Copy, Debug, Default)]
pub struct PageLimits {
    /// The most pages to fetch.
    pub pages: Option<u64>,
    /// The pause between two pages.
    pub delay: std::time::Duration,
    /// Whether each page is handed over whole, as one item, in place of its rows.
    pub gives_bodies: bool,
}

impl Call {
    pub fn new(operation: Arc<Operation>) -> Self {
        Self {
            operation,
            target: Target::Operation,
            arguments: Vec::new(),
            body: Body::None,
            content_type: None,
            headers: Vec::new(),
            uploads: Vec::new(),
            identity: None,
            key: None,
            if_not_exists: false,
            confirmed: false,
        }
    }

    /// The body, where it is built from values.
    pub fn fields(&self) -> &Value {
        if let Body::Value(body) = &self.body { body } else { &Value::Null }
    }

    /// The value of a parameter, or with `Location::Body` of the body's field at a dotted path.
    pub fn get(&self, location: Location, name: &str) -> Option<Value> {
        let argument = self.arguments.iter().find(|argument| argument.location == location && argument.name == name);
        match (argument, location, &self.body, &self.target) {
            (Some(argument), ..) => Some(argument.value.clone()),
            (_, Location::Body, Body::Value(body), _) => crate::json::find(body, name).cloned(),
            (_, Location::Query, _, Target::Url(url)) => {
                url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into())
            }
            (_, Location::Header, ..) => self
                .headers
                .iter()
                .find(|(key, _)| key.eq_ignore_ascii_case(name))
                .map(|(_, value)| value.as_str().into()),
            _ => None,
        }
    }

    /// Leaves out a parameter, or with `Location::Body` a field of the body.
    pub fn unset(&mut self, location: Location, name: &str) {
        self.arguments.retain(|argument| argument.location != location || argument.name != name);
        match (location, &mut self.body, &mut self.target) {
            (Location::Body, Body::Value(body), _) => {
                let (holder, key) = name.rsplit_once('.').unwrap_or(("", name));
                crate::json::find_mut(body, holder)
                    .and_then(Value::as_object_mut)
                    .map(|fields| fields.shift_remove(key));
            }
            (Location::Query, _, Target::Url(url)) => {
                super::retain_query(url, |pair| super::name_in_pair(pair) != name)
            }
            _ => {}
        }
    }

    /// Sets what `get` reads. A body that is sent as it is cannot take a field, and then this is false.
    pub fn set(&mut self, location: Location, name: &str, value: Value) -> bool {
        if location != Location::Body {
            self.arguments.retain(|argument| argument.location != location || argument.name != name);
            self.headers.retain(|(key, _)| location != Location::Header || !key.eq_ignore_ascii_case(name));
            self.arguments.push(Argument { location, name: name.to_owned(), value });
            return true;
        }
        if matches!(self.body, Body::None) {
            self.body = Body::Value(Value::Object(serde_json::Map::new()));
        }
        match &mut self.body {
            Body::Value(body @ Value::Object(_)) => crate::json::set(body, name, value),
            _ => return false,
        }
        true
    }
}
