//! The operations that belong to one kind of resource, from which `+ensure` and `+edit` are derived.

use serde::{Deserialize, Serialize};

/// `x-ocli-resource`, on a create or an update. Operations are named as a shortcut's `call` names them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ResourceRule {
    pub list: Option<String>,
    pub get: Option<String>,
    pub update: Option<String>,
    /// The fields that tell one from another.
    pub key: Vec<String>,
    /// Whether the update keeps what it is not sent, although it is a PUT.
    pub partial: bool,
    /// Whether nothing is to be derived from this operation.
    pub none: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Derivation {
    Ensure,
    Edit,
}

/// A derived shortcut, with its operations by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pairing {
    /// Dotted, with `+` before its last word.
    pub name: String,
    pub derivation: Derivation,
    /// The create of an ensure, or the update of an edit.
    pub own: String,
    pub list: Option<String>,
    pub get: Option<String>,
    pub update: Option<String>,
}

impl Pairing {
    pub fn summary(&self) -> &'static str {
        match self.derivation {
            Derivation::Ensure => "Create one unless it exists, or else change the given fields that differ",
            Derivation::Edit => "Change some fields of one, and keep all the others",
        }
    }
}
