//! Vendor knowledge as data: the `x-ocli-paging`, `x-ocli-idempotency` and `x-ocli-errors` rules.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Location;
use crate::error::Kind;
use crate::json::{self, ReplyPath};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Paging {
    pub style: PagingStyle,
    pub items: Option<ReplyPath>,
    pub param: Option<String>,
    #[serde(rename = "in")]
    pub location: Location,
    pub next: Option<ReplyPath>,
    pub more: Option<ReplyPath>,
    pub total: Option<ReplyPath>,
    /// The operation that a next link is for, where that is another.
    pub operation: Option<String>,
    /// Query parameters whose value on the first page replaces a link's.
    pub keep: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PagingStyle {
    #[default]
    Cursor,
    Link,
    Url,
    LastId,
    Page,
    Offset,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Idempotency {
    pub name: String,
    #[serde(rename = "in")]
    pub location: Location,
    /// Seconds for which the API honours a key.
    pub window: u64,
    pub min_length: usize,
    pub max_length: Option<usize>,
    pub format: Option<String>,
    pub methods: Vec<String>,
}

impl Default for Idempotency {
    fn default() -> Self {
        Self {
            name: "Idempotency-Key".to_owned(),
            location: Location::Header,
            window: 300,
            min_length: 1,
            max_length: None,
            format: None,
            methods: vec!["POST".to_owned(), "PATCH".to_owned()],
        }
    }
}

impl Idempotency {
    pub fn covers(&self, method: &str) -> bool {
        self.methods.iter().any(|covered| covered.eq_ignore_ascii_case(method))
    }

    pub fn is_at(&self, location: Location, name: &str) -> bool {
        self.location == location && self.name.eq_ignore_ascii_case(name)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct ErrorRules {
    pub failed_when: Option<Condition>,
    pub code: Option<ReplyPath>,
    pub message: Option<ReplyPath>,
    pub scopes: Option<ReplyPath>,
    pub scopes_header: Option<String>,
    pub request_id: Option<String>,
    pub retry_after: Option<String>,
    /// Seconds to wait after a rate limit that names no time.
    pub default_wait: Option<u64>,
    pub codes: BTreeMap<Kind, Vec<Value>>,
    pub messages: BTreeMap<Kind, Vec<String>>,
}

impl ErrorRules {
    /// Whether the API is known to refuse what exists already.
    pub fn names_duplicates(&self) -> bool {
        self.codes.contains_key(&Kind::AlreadyExists) || self.messages.contains_key(&Kind::AlreadyExists)
    }

    /// What the vendor's codes, or else its message, are known to mean.
    pub fn kind_of(&self, codes: &[String], message: &str) -> Option<Kind> {
        let by_code =
            self.codes.iter().find(|(_, known)| known.iter().any(|code| codes.contains(&json::to_text(code))));
        let message = message.to_lowercase();
        let by_message =
            || self.messages.iter().find(|(_, known)| known.iter().any(|part| message.contains(&part.to_lowercase())));
        by_code.map(|(kind, _)| *kind).or_else(|| by_message().map(|(kind, _)| *kind))
    }
}

/// One of `x-ocli-requests`: what the requests to some paths get, described or not, unless the caller says otherwise.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct RequestRule {
    /// Patterns, relative to the server. With none, it is for every path.
    pub paths: Vec<String>,
    pub headers: BTreeMap<String, String>,
    /// In seconds.
    pub timeout: Option<u32>,
    /// The media type of a raw call's body.
    pub content_type: Option<String>,
}

impl RequestRule {
    pub fn covers(&self, path: &str) -> bool {
        self.paths.is_empty() || self.paths.iter().any(|pattern| wildmatch::WildMatch::new(pattern).matches(path))
    }
}

/// Holds when the path is present and its value is `is`, or is other than `not`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub path: ReplyPath,
    pub is: Option<Value>,
    pub not: Option<Value>,
}

impl Condition {
    /// A value at the path for which it does not hold.
    pub fn passing_value(&self) -> Value {
        let opposite = self.is.as_ref().and_then(Value::as_bool).map(|is| Value::Bool(!is));
        self.not.clone().or(opposite).unwrap_or_default()
    }

    pub fn holds(&self, reply: &Value) -> bool {
        self.path.first(reply).is_some_and(|found| {
            let equals = |expected: &Value| json::to_text(expected) == json::to_text(found);
            let is_empty_list = found.as_array().is_some_and(Vec::is_empty);
            !is_empty_list && self.is.as_ref().is_none_or(equals) && !self.not.as_ref().is_some_and(equals)
        })
    }
}
