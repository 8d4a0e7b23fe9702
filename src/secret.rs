//! Secrets: a type that never prints itself, and masking by known value wherever text leaves.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{parallel, text};

pub const MASK: &str = "***";

/// Masking a shorter value would mangle ordinary words.
const SHORTEST_MASKED: usize = 6;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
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
        Self(value)
    }
}

impl std::fmt::Debug for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(MASK)
    }
}

/// The secrets that one API's calls have met, and the names under which that API takes its keys.
/// Clones share what they learn.
#[derive(Clone, Default)]
pub struct Redactor(Arc<Known>);

#[derive(Default)]
struct Known {
    /// The longest first, so that no secret is left half masked by one that it holds.
    values: Mutex<Vec<String>>,
    key_names: Mutex<Vec<String>>,
    parent: Option<Redactor>,
}

impl Redactor {
    /// A redactor for one API. It tells this one what it learns, and never hears of another API's secrets.
    pub fn for_api<'a>(&self, key_names: impl IntoIterator<Item = &'a str>) -> Self {
        let key_names: Vec<String> = key_names.into_iter().map(text::squash).collect();
        let mut all = parallel::lock(&self.0.key_names);
        all.retain(|name| !key_names.contains(name));
        all.extend_from_slice(&key_names);
        Self(Arc::new(Known { key_names: key_names.into(), parent: Some(self.clone()), ..Known::default() }))
    }

    /// Has `value` masked from now on, with and without its scheme word, as it is and as a URL spells it.
    pub fn remember(&self, value: &str) {
        self.0.parent.iter().for_each(|parent| parent.remember(value));
        let bare = value.split_once(' ').map_or(value, |(_, token)| token);
        let mut known = parallel::lock(&self.0.values);
        for spelling in [bare.to_owned(), text::percent_encode(bare), text::percent_encode(value)] {
            if spelling.len() >= SHORTEST_MASKED && !value.ends_with(MASK) && !known.contains(&spelling) {
                known.push(spelling);
            }
        }
        known.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
    }

    /// Remembers the value of a header or parameter whose name says that it is a credential.
    pub fn remember_named(&self, name: &str, value: &str) {
        if self.is_sensitive(name) {
            self.remember(value);
        }
    }

    pub fn remember_headers(&self, headers: &[(String, String)]) {
        headers.iter().for_each(|(name, value)| self.remember_named(name, value));
    }

    /// Whether a header or query parameter of this name holds a credential, usually or for this API.
    pub fn is_sensitive(&self, name: &str) -> bool {
        is_sensitive_name(name) || parallel::lock(&self.0.key_names).contains(&text::squash(name))
    }

    pub fn masked_url(&self, url: &url::Url) -> String {
        let (place, query) = url.as_str().split_once('?').unwrap_or((url.as_str(), ""));
        let pair = |pair: &str| {
            pair.split_once('=')
                .filter(|(name, _)| self.is_sensitive(name))
                .map_or_else(|| pair.to_owned(), |(name, _)| format!("{name}={MASK}"))
        };
        self.redact(&if query.is_empty() {
            place.to_owned()
        } else {
            format!("{place}?{}", query.split('&').map(pair).collect::<Vec<_>>().join("&"))
        })
    }

    pub fn redact(&self, text: &str) -> String {
        let mask =
            |text: String, secret: &String| if text.contains(secret) { text.replace(secret, MASK) } else { text };
        parallel::lock(&self.0.values).iter().fold(text.to_owned(), mask)
    }

    pub fn redact_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.redact(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.redact_json(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.redact_json(field)),
            _ => {}
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_api_knows_only_its_own_secrets_and_messages_know_all() {
        let all = Redactor::default();
        let (keyed, other) = (all.for_api(["key"]), all.for_api([]));
        keyed.remember_named("key", "sesame-1");
        other.remember_named("key", "colour-1");
        let masked = [&keyed, &other, &all].map(|redactor| redactor.redact("sesame-1 colour-1"));
        assert_eq!(masked, ["*** colour-1", "sesame-1 colour-1", "*** colour-1"]);
    }
}
