//! The fields by which a wanted resource is known among those that exist.

use serde_json::Value;

use super::{compare, shape};
use crate::error::{Control, Error, Result, phrase};
use crate::pipeline::repeat::digest;
use crate::{json, text};

/// Names that one resource alone is meant to have, the surest first.
const IDENTIFIERS: [&str; 9] = ["id", "uuid", "uid", "externalid", "sku", "username", "login", "email", "emailaddress"];
#[rustfmt::skip]
const NAMES: [&str; 18] = [
    "name", "slug", "key", "title", "code", "tagname", "hostname", "domain", "displayname", "friendlyname", "label",
    "alias", "nickname", "path", "subject", "summary", "url", "handle",
];
/// Two things of one name that differ in one of these may well be two things.
const SCOPES: [&str; 9] =
    ["type", "parent", "project", "namespace", "org", "organization", "tenant", "workspace", "zone"];
/// What a body may wrap its own fields in.
const HOLDERS: [&str; 5] = ["metadata", "attributes", "properties", "profile", "data"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// Dotted, within the body.
    pub paths: Vec<String>,
    /// Where ocli chose an identifier: the name that is given beside it.
    pub name: Option<String>,
    /// Whether the caller or an overlay chose it, so that nothing else is held against a match.
    pub is_chosen: bool,
}

/// The paths of a body's own plain values, each with its last key in one word.
fn own_fields(body: &Value, prefix: &str) -> Vec<(String, String)> {
    let field = |(key, value): (&String, &Value)| {
        let path = crate::model::member_name(prefix, key);
        match value {
            Value::Object(_) if HOLDERS.contains(&key.as_str()) || json::fields(body).count() == 1 => {
                own_fields(value, &path)
            }
            Value::String(_) | Value::Number(_) if value != "" => vec![(path, text::squash(key))],
            _ => Vec::new(),
        }
    };
    json::fields(body).flat_map(field).collect()
}

/// The first of these names that the body has, at the least depth.
fn first_of(body: &Value, names: &[&str]) -> Option<String> {
    let rank = |(path, key): (String, String)| {
        Some(((path.matches('.').count(), names.iter().position(|name| *name == key)?), path))
    };
    own_fields(body, "").into_iter().filter_map(rank).min().map(|(_, path)| path)
}

/// Whether a field would be taken as the key.
pub fn is_natural(field: &str) -> bool {
    IDENTIFIERS.iter().chain(&NAMES).any(|name| *name == text::squash(field))
}

/// A path into a body, from any spelling of it.
fn path_in(body: &Value, typed: &str) -> Option<String> {
    let (mut value, mut path) = (body, Vec::new());
    for step in typed.trim_start_matches('-').split('.') {
        let (key, inner) = json::fields(value).find(|(key, _)| text::squash(key) == text::squash(step))?;
        path.push(key.as_str());
        value = inner;
    }
    Some(path.join("."))
}

impl Key {
    /// `noun` is the resource's own, as in `bucket_name`.
    pub fn of(body: &Value, chosen: &[String], noun: &str) -> Result<Self> {
        let given = |typed: &String| {
            let path = json::find(body, typed).map(|_| typed.clone()).or_else(|| path_in(body, typed));
            path.ok_or_else(|| {
                Error::input(phrase!(
                    Control::MatchOn.set_to(typed),
                    " needs a value for that field, and none is given"
                ))
            })
        };
        if !chosen.is_empty() {
            return Ok(Self { paths: chosen.iter().map(given).collect::<Result<_>>()?, name: None, is_chosen: true });
        }
        let own_name = format!("{noun}name");
        let name = first_of(body, &[&[own_name.as_str()], &NAMES[..]].concat());
        match (first_of(body, &IDENTIFIERS), name) {
            (Some(identifier), name) => Ok(Self { paths: vec![identifier], name, is_chosen: false }),
            (None, Some(name)) => Ok(Self { paths: vec![name], name: None, is_chosen: false }),
            (None, None) => {
                Err(Error::usage("none of the given fields is a name or the like, by which to look for the resource")
                    .suggest(phrase!(
                        "Give its name, or say which field tells one from another: ",
                        Control::MatchOn.set_to("FIELD")
                    )))
            }
        }
    }

    /// The key in words, such as `name "bug"`.
    pub fn describe(&self, body: &Value) -> String {
        let each =
            self.paths.iter().map(|path| format!("{path} {}", text::shorten(&value_at(body, path).to_string(), 60)));
        each.collect::<Vec<_>>().join(" and ")
    }

    /// What a wanted body and the record that it matches have in common, loosely enough to bring near misses together.
    pub fn digest(paths: &[String], record: &Value) -> u64 {
        let loose = |path: &String| match value_at(record, path) {
            // It may be referred to by any of its names.
            Value::Object(_) | Value::Array(_) => String::new(),
            plain if paths.len() == 1 || plain.is_string() && paths.first() == Some(path) => {
                loosely(&json::to_text(&plain))
            }
            _ => String::new(),
        };
        digest(&paths.iter().map(loose).collect::<Vec<_>>())
    }

    /// What tells the wanted resource from every other.
    pub fn identity(&self, body: &Value) -> String {
        let part = |path: &String| {
            let given = json::to_text(&value_at(body, path));
            if self.is_chosen && !path.to_lowercase().contains("email") {
                given.trim().to_owned()
            } else {
                loosely(&given)
            }
        };
        Value::from_iter(self.paths.iter().map(part)).to_string()
    }

    /// A body with the key spelled as a record has it.
    pub fn spelled_as(&self, record: &Value, body: &Value) -> Value {
        let mut body = body.clone();
        for path in self.paths.iter().filter(|path| json::find(record, path).is_some_and(|own| own.as_str() > Some("")))
        {
            json::find_mut(&mut body, path).into_iter().for_each(|given| *given = value_at(record, path));
        }
        body
    }

    pub fn matches(&self, record: &Value, body: &Value) -> bool {
        self.paths.iter().all(|path| match (value_at(record, path), value_at(body, path)) {
            (Value::String(one), Value::String(other)) if path.to_lowercase().contains("email") => {
                one.trim().eq_ignore_ascii_case(other.trim())
            }
            (Value::String(one), Value::String(other)) if one.trim() == other.trim() => true,
            (current, wanted) => compare::satisfies(&current, &wanted),
        })
    }

    /// A field that suggests that a record of the wanted name is another thing all the same.
    pub fn doubt(&self, record: &Value, body: &Value) -> Option<String> {
        let is_telling = |key: &str| IDENTIFIERS.contains(&key) || SCOPES.contains(&key.trim_end_matches("id"));
        let differs = |path: &str| {
            let current = value_at(record, path);
            !json::is_blank(&current) && !Self { paths: vec![path.to_owned()], ..self.clone() }.matches(record, body)
        };
        let is_by_identifier = self
            .paths
            .iter()
            .any(|path| IDENTIFIERS.contains(&text::squash(path.rsplit('.').next().unwrap_or_default()).as_str()));
        let fields = own_fields(body, "")
            .into_iter()
            .filter(|_| !(self.is_chosen || is_by_identifier && self.matches(record, body)));
        fields.filter(|(path, key)| is_telling(key) && differs(path)).map(|(path, _)| path).next()
    }
}

/// A name without what servers change in it when they make it a slug.
fn loosely(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '_'], "-")
}

pub fn value_at(record: &Value, path: &str) -> Value {
    json::find(record, path).cloned().or_else(|| shape::referred(record, path)).unwrap_or_default()
}
