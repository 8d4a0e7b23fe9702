//! Secrets: a type that never prints itself, and masking wherever text is shown.

mod names;
mod redactor;

use serde::{Deserialize, Serialize};

pub use names::{is_sensitive_header, is_sensitive_name};
pub use redactor::Redactor;

use crate::text;

pub const MASK: &str = "***";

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

/// Whether a word is one that stands before a credential, as `Bearer` does.
fn is_scheme(word: &str) -> bool {
    ["bearer", "basic", "token", "bot", "apikey", "key", "digest", "oauth"].contains(&text::squash(word).as_str())
}

/// A credential as it may be shown: `Bearer ***`.
pub fn masked(value: &str) -> String {
    match value.split_once(' ') {
        Some((scheme, _)) if is_scheme(scheme) => format!("{scheme} {MASK}"),
        Some(_) => format!("{MASK} {MASK}"),
        None => MASK.to_owned(),
    }
}
