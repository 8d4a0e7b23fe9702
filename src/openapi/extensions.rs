//! Reading the `x-ocli-*` extensions.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::documents::Documents;
use super::node::Node;
use crate::text;

const PREFIX: &str = "x-ocli-";
/// Those of the root, of a path and of an operation.
const NAMES: [&str; 17] = [
    "columns",
    "content-type",
    "errors",
    "hidden",
    "idempotency",
    "identities",
    "ignore",
    "keywords",
    "login-required",
    "match",
    "name",
    "paging",
    "public-names",
    "requests",
    "resource",
    "risk",
    "wait",
];

/// Reads an extension into its type. A malformed one is reported and ignored.
pub fn read<T: DeserializeOwned>(documents: &Documents, node: Node) -> Option<T> {
    let report = |cause| documents.skip(node, format!("ignored this extension: {cause}"));
    T::deserialize(node.value)
        .or_else(|cause| T::deserialize(in_lower_case(node.value)).map_err(|_| cause))
        .map_err(report)
        .ok()
}

/// An extension with its fixed words, such as a risk or a paging style, in lower case.
fn in_lower_case(written: &Value) -> Value {
    const WORDED: [&str; 2] = ["style", "in"];
    let field = |(key, value): (&String, &Value)| {
        (key.clone(), if WORDED.contains(&key.as_str()) { in_lower_case(value) } else { value.clone() })
    };
    match written {
        Value::String(word) => word.trim().to_lowercase().into(),
        Value::Array(words) => words.iter().map(in_lower_case).collect(),
        Value::Object(fields) => Value::Object(fields.iter().map(field).collect()),
        other => other.clone(),
    }
}

/// A misspelt extension would otherwise do nothing, without a word.
pub fn report_unknown(documents: &Documents, holder: Node) {
    for (key, node) in holder.fields() {
        if let Some(name) = key.strip_prefix(PREFIX).filter(|name| !NAMES.contains(name)) {
            documents.skip(node, format!("ignored this unknown extension{}", text::did_you_mean(name, NAMES)));
        }
    }
}
