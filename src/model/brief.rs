//! A reply as a reader who pays by the token wants it.

use serde_json::Value;

use crate::{json, secret, text};

const LONGEST_TEXT: usize = 200;

fn is_empty(value: &Value) -> bool {
    value.is_null()
        || value == ""
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(json::Object::is_empty)
}

/// What a nested record is known by.
pub fn label(record: &Value) -> Option<&Value> {
    const NAMES: [&str; 9] = ["login", "username", "full_name", "name", "title", "slug", "key", "email", "id"];
    NAMES.iter().filter_map(|key| record.get(key)).find(|name| !is_empty(name) && !name.is_object() && !name.is_array())
}

/// Whether a field is a link that can be worked out again, or a template for one.
fn is_derived_link(key: &str, value: &Value) -> bool {
    let is_url = value.as_str().is_some_and(|text| text.contains("://") || text.starts_with('/'));
    let is_named_so = ["url", "uri", "href", "link", "self"].iter().any(|end| text::squash(key).ends_with(end));
    // A signed link cannot be had again.
    let is_signed = value.as_str().is_some_and(|text| text.contains('?') && !text.contains('{') && text.len() > 80);
    is_url && is_named_so && !is_signed && key != "html_url" || ["links", "_links"].contains(&key)
}

/// A record's plain values that say something. A secret is never left out or cut.
pub fn record(value: &Value) -> Value {
    let field = |(key, field): (&String, &Value)| {
        let kept = match field {
            _ if is_empty(field) => return None,
            Value::String(_) if secret::is_sensitive_name(key) => field.clone(),
            _ if is_derived_link(key, field) => return None,
            Value::String(text) if text.contains(char::is_whitespace) => text::shorten(text, LONGEST_TEXT).into(),
            Value::Object(_) if value.get("id").is_some() && !holds_secret(field) => {
                label(field).cloned().unwrap_or_else(|| record(field))
            }
            Value::Array(items) => items
                .iter()
                .map(|item| label(item).filter(|_| !holds_secret(item)).cloned().unwrap_or_else(|| record(item)))
                .collect(),
            _ => record(field),
        };
        (!is_empty(&kept)).then(|| (key.clone(), kept))
    };
    if value.is_object() { json::fields(value).filter_map(field).collect() } else { value.clone() }
}

fn holds_secret(value: &Value) -> bool {
    json::fields(value).any(|(key, field)| field.is_string() && secret::is_sensitive_name(key) || holds_secret(field))
}
