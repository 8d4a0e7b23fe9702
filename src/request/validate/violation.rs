//! One way in which a value breaks its schema, and the words for it.

use serde_json::Value;

use crate::model::schema::Type;
use crate::request::misspelling;
use crate::{json, text};

#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    /// From the value that was checked, down to the one at fault.
    pub path: Vec<String>,
    pub(super) reason: Reason,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reason {
    Missing,
    /// An object that needs one of these fields, and has none.
    MissingOneOf(Vec<String>),
    /// A field that a closed object does not list, and the listed one that was probably meant.
    UnknownField(String, Option<String>),
    Forbidden,
    WrongType(Given, Vec<Type>),
    NotAmong(Given, Vec<Value>),
    /// With words that follow the value.
    Breaks(Given, String),
}

/// As much of a value as a message needs.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Given {
    pub kind: Type,
    shown: String,
    /// Where it is neither a list nor an object.
    text: Option<String>,
}

impl Given {
    pub fn of(value: &Value) -> Self {
        let text = (!value.is_array() && !value.is_object()).then(|| json::to_text(value));
        Self { kind: Type::of(value), shown: text::shorten(&value.to_string(), 40).into_owned(), text }
    }
}

impl Violation {
    pub fn unknown_field<'a>(path: Vec<String>, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let meant = text::nearest(name, known.into_iter().filter(|known| *known != name))
            .first()
            .map(|meant| (*meant).to_owned());
        Self { path, reason: Reason::UnknownField(name.to_owned(), meant) }
    }

    pub fn is_missing(&self) -> bool {
        self.reason == Reason::Missing
    }

    /// The name of the field, where the fault is that the value at `path` has one too many.
    pub fn extra_field(&self) -> Option<&str> {
        if let Reason::UnknownField(name, _) = &self.reason { Some(name) } else { None }
    }

    /// The value given, and the allowed one that was probably meant.
    pub fn meant(&self) -> Option<(String, String)> {
        let Reason::NotAmong(Given { text: Some(given), .. }, allowed) = &self.reason else { return None };
        let names: Vec<String> = allowed.iter().map(json::to_text).collect();
        // Several values in one are no slip for one of them.
        if given.contains(',') && !names.iter().any(|name| name.contains(',')) {
            return None;
        }
        let by_meaning = || misspelling::same_meaning(given).find(|word| names.iter().any(|name| name == word));
        let meant = text::nearest(given, names.iter().map(String::as_str)).first().copied().or_else(by_meaning)?;
        Some((given.clone(), meant.to_owned()))
    }

    /// What follows the name of the place in a message.
    pub fn predicate(&self) -> String {
        let hint = |meant: Option<&str>| meant.map(|meant| format!(" (did you mean {meant}?)")).unwrap_or_default();
        match &self.reason {
            Reason::Missing => " is required".to_owned(),
            Reason::MissingOneOf(names) => format!(": one of the fields {} is required", text::listing(names, 12)),
            Reason::Forbidden => " is not allowed".to_owned(),
            Reason::UnknownField(name, meant) => format!(" has the unknown field {name:?}{}", hint(meant.as_deref())),
            Reason::WrongType(given, types) => {
                format!(
                    ": {} is not of type {}",
                    given.shown,
                    types.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(" or ")
                )
            }
            Reason::NotAmong(given, allowed) => {
                let listed = text::listing(&allowed.iter().map(json::to_text).collect::<Vec<_>>(), 12);
                format!(
                    ": {} is not one of {listed}{}",
                    given.shown,
                    hint(self.meant().map(|(_, meant)| meant).as_deref())
                )
            }
            Reason::Breaks(given, rule) => format!(": {} {}", given.shown, text::shorten(rule, 160)),
        }
    }

    /// Whether the value at `depth` steps down is not even of the right kind.
    pub(super) fn is_wrong_kind_at(&self, depth: usize) -> bool {
        self.path.len() == depth && matches!(self.reason, Reason::WrongType(..) | Reason::NotAmong(..))
    }
}
