//! Reading the `x-ocli-*` extensions.

use serde::de::DeserializeOwned;

use super::documents::Documents;
use super::node::Node;
use crate::text;

const PREFIX: &str = "x-ocli-";
/// Those of the root, of a path and of an operation.
const NAMES: [&str; 12] = [
    "columns",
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
    "risk",
];

/// Reads an extension into its type. A malformed one is reported and ignored.
pub fn read<T: DeserializeOwned>(documents: &Documents, node: Node) -> Option<T> {
    let report = |cause| documents.skip(node, format!("ignored this extension: {cause}"));
    T::deserialize(node.value).map_err(report).ok()
}

/// A misspelt extension would otherwise do nothing, without a word.
pub fn report_unknown(documents: &Documents, holder: Node) {
    for (key, node) in holder.fields() {
        if let Some(name) = key.strip_prefix(PREFIX).filter(|name| !NAMES.contains(name)) {
            documents.skip(node, format!("ignored this unknown extension{}", text::did_you_mean(name, NAMES)));
        }
    }
}
