//! Secrets: a type that never prints itself, and masking by known value wherever text leaves.

use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text;

pub const MASK: &str = "***";

/// Masking a shorter value would mangle ordinary words.
const SHORTEST_MASKED: usize = 6;

static KNOWN: Mutex<Vec<String>> = Mutex::new(Vec::new());

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Secret(String);

impl Secret {
    pub fn masked() -> Self {
        Self(MASK.to_owned())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl From<String> for Secret {
    fn from(value: String) -> Self {
        remember(&value);
        Self(value)
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(MASK)
    }
}

/// Has `value` masked from now on, with and without its scheme word, as it is and as a URL spells it.
pub fn remember(value: &str) {
    let bare = value.split_once(' ').map_or(value, |(_, token)| token);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    for spelling in [bare.to_owned(), text::percent_encode(bare)] {
        if spelling.len() >= SHORTEST_MASKED && !known.contains(&spelling) {
            known.push(spelling);
        }
    }
    known.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
}

pub fn redact(text: &str) -> String {
    let known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known
        .iter()
        .fold(text.to_owned(), |text, secret| if text.contains(secret) { text.replace(secret, MASK) } else { text })
}

pub fn redact_json(value: &mut Value) {
    match value {
        Value::String(text) => *text = redact(text),
        Value::Array(items) => items.iter_mut().for_each(redact_json),
        Value::Object(fields) => fields.values_mut().for_each(redact_json),
        _ => {}
    }
}

/// Whether a header or query parameter of this name usually holds a credential.
pub fn is_sensitive_name(name: &str) -> bool {
    const ENDINGS: [&str; 11] = [
        "authorization",
        "apikey",
        "apitoken",
        "accesstoken",
        "authtoken",
        "authkey",
        "privatetoken",
        "securitytoken",
        "subscriptionkey",
        "secret",
        "password",
    ];
    let name = text::squash(name);
    matches!(name.as_str(), "cookie" | "setcookie" | "xtoken") || ENDINGS.iter().any(|ending| name.ends_with(ending))
}
