//! JSON values: reading them from JSON or YAML text, finding things in them, and scanning streams.

mod path;
pub mod scan;
pub mod xml;
mod yaml;

use serde_json::Value;

pub use path::{ReplyPath, find, find_mut, set};
pub use yaml::{line_of, parse as parse_yaml, parse_located as parse_yaml_located};

use crate::text;

pub type Object = serde_json::Map<String, Value>;

/// The deepest nesting that any input or parsed reply may have, which is also `serde_json`'s.
pub const MAX_DEPTH: usize = 128;

/// Reads a JSON or YAML file's bytes. Text that opens like JSON must be JSON, since YAML would
/// quietly read a typo such as `{"a":1 "b":2}` or `{a:b}` as something else.
pub fn parse_file(bytes: &[u8]) -> Result<Value, String> {
    let text = text::decode(bytes)?;
    if looks_structured(&text) { parse(&text) } else { yaml::parse(&text) }
}

pub fn parse(text: &str) -> Result<Value, String> {
    serde_json::from_str(text).map_err(|cause| match cause.to_string() {
        message if message.starts_with("recursion limit") => {
            format!("it is nested deeper than the limit of {MAX_DEPTH}")
        }
        message => format!("invalid JSON: {message}"),
    })
}

pub fn looks_structured(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

/// A value as it reads in a URL or a table: text without quotes, null as nothing, the rest as JSON.
pub fn to_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// The strings of an array, or a lone string.
pub fn strings(value: &Value) -> Vec<String> {
    items_or_self(value).iter().filter_map(Value::as_str).map(str::to_owned).collect()
}

pub fn items_or_self(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// The items of an array. Anything else has none.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The fields of an object. Anything else has none.
pub fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// Adds a member as it is read. Hand-written descriptions repeat a path to add a method to it, so those
/// are joined. Of any other repeated key the last counts.
pub fn insert_member(fields: &mut Object, key: String, value: Value) {
    match (key.starts_with('/').then(|| fields.get_mut(&key)).flatten(), value) {
        (Some(Value::Object(earlier)), Value::Object(more)) => earlier.extend(more),
        (_, value) => drop(fields.insert(key, value)),
    }
}

/// A field of an object, with its key. Compiling a description is mostly such lookups in small objects,
/// where going through the keys is quicker than hashing one.
pub fn member<'a>(value: &'a Value, key: &str) -> Option<(&'a String, &'a Value)> {
    const SMALL: usize = 16;
    match value.as_object()? {
        fields if fields.len() <= SMALL => fields.iter().find(|(name, _)| *name == key),
        fields => fields.get_key_value(key),
    }
}

/// Adds the fields of the object `more` to the object `target`.
pub fn extend(target: &mut Value, more: Value) {
    if let (Value::Object(fields), Value::Object(more)) = (target, more) {
        fields.extend(more);
    }
}

/// An object without its null fields. Anything else is left as it is.
pub fn without_nulls(mut value: Value) -> Value {
    if let Value::Object(fields) = &mut value {
        fields.retain(|_, field| !field.is_null());
    }
    value
}

/// Whether two values are equal, with `1` and `1.0` the same number.
pub fn same(a: &Value, b: &Value) -> bool {
    let is_decimal = |number: &serde_json::Number| number.as_str().contains(['.', 'e', 'E']);
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if is_decimal(a) || is_decimal(b) => a.as_f64() == b.as_f64(),
        _ => a == b,
    }
}

/// One step of a JSON pointer.
pub fn pointer_step(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

pub fn parse_reply(json: &[u8]) -> Result<Value, String> {
    parse(&String::from_utf8_lossy(json)).map_err(|cause| format!("cannot read the reply: {cause}"))
}

/// Whether a value is what a field holds when nothing has been put in it.
pub fn is_blank(value: &Value) -> bool {
    ["", "false", "0", "[]", "{}"].contains(&to_text(value).as_str())
}
