//! Secrets: a type that never prints itself, and masking by known value wherever text leaves.

use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{parallel, text};

pub const MASK: &str = "***";

/// Masking a shorter value would mangle ordinary words.
const SHORTEST_MASKED: usize = 6;

static KNOWN: Mutex<Vec<String>> = Mutex::new(Vec::new());
/// The names under which the API in use takes its keys.
static KEY_NAMES: Mutex<Vec<String>> = Mutex::new(Vec::new());

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Secret(String);

impl Secret {
    pub fn masked() -> Self {
        Self(MASK.to_owned())
    }

    /// The mask, after the scheme word if the secret has one.
    pub fn to_masked(&self) -> Self {
        Self(masked(&self.0))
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
    let mut known = parallel::lock(&KNOWN);
    for spelling in [bare.to_owned(), text::percent_encode(bare), text::percent_encode(value)] {
        if spelling.len() >= SHORTEST_MASKED && !value.ends_with(MASK) && !known.contains(&spelling) {
            known.push(spelling);
        }
    }
    known.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
}

pub fn remember_headers(headers: &[(String, String)]) {
    headers.iter().filter(|(name, _)| is_sensitive_name(name)).for_each(|(_, value)| remember(value));
}

pub fn remember_key_name(name: &str) {
    let mut names = parallel::lock(&KEY_NAMES);
    if !names.contains(&text::squash(name)) {
        names.push(text::squash(name));
    }
}

/// A credential as it may be shown: `Bearer ***`.
pub fn masked(value: &str) -> String {
    const SCHEMES: [&str; 8] = ["bearer", "basic", "token", "bot", "apikey", "key", "digest", "oauth"];
    match value.split_once(' ') {
        Some((scheme, _)) if SCHEMES.contains(&text::squash(scheme).as_str()) => format!("{scheme} {MASK}"),
        Some(_) => format!("{MASK} {MASK}"),
        None => MASK.to_owned(),
    }
}

pub fn masked_url(url: &url::Url) -> String {
    let (place, query) = url.as_str().split_once('?').unwrap_or((url.as_str(), ""));
    let pair = |pair: &str| {
        pair.split_once('=')
            .filter(|(name, _)| is_sensitive_name(name))
            .map_or_else(|| pair.to_owned(), |(name, _)| format!("{name}={MASK}"))
    };
    redact(&if query.is_empty() {
        place.to_owned()
    } else {
        format!("{place}?{}", query.split('&').map(pair).collect::<Vec<_>>().join("&"))
    })
}

pub fn redact(text: &str) -> String {
    let known = parallel::lock(&KNOWN);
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
    matches!(name.as_str(), "cookie" | "setcookie" | "xtoken")
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || parallel::lock(&KEY_NAMES).contains(&name)
}
