//! Flags for nested fields, such as `task-queue.name`.

use serde_json::Value;

use super::{FileRule, Flag};
use crate::model::schema::{Type, View};
use crate::{json, text};

/// A field within a flag's value.
#[derive(Clone)]
pub struct Nested<'a> {
    pub parent: Flag<'a>,
    pub path: Vec<Step>,
    /// The field as a flag of its own.
    pub leaf: Flag<'a>,
}

#[derive(Clone, PartialEq)]
pub enum Step {
    Key(String),
    Index(usize),
}

const LONGEST_LIST: usize = 1000;

/// The schemas of the field that `rest` starts with, and what is left of `rest`. The error is a hint.
fn step<'a, 'r>(view: &View<'a>, rest: &'r str) -> Result<(Step, View<'a>, &'r str), String> {
    let (first, after) = rest.split_once('.').unwrap_or((rest, ""));
    let (types, properties) = (view.types(), view.properties());
    if let Some(index) = first.parse().ok().filter(|index| *index < LONGEST_LIST && types.contains(&Type::Array)) {
        return Ok((Step::Index(index), view.items(), after));
    }
    if !types.is_empty() && !types.contains(&Type::Object) {
        return Err(if types.contains(&Type::Array) {
            "a list's items go by number, from 0"
        } else {
            "it has no fields"
        }
        .to_owned());
    }
    // A key may itself hold dots.
    let ends = rest.match_indices('.').map(|(dot, _)| dot).chain([rest.len()]);
    let named = |end: usize| {
        let typed = &rest[..end];
        let mut keys = properties.keys();
        let key = properties.get_key_value(typed).map(|(key, _)| key).or_else(|| {
            keys.find(|key| text::squash(key) == text::squash(typed) && key.contains('.') == typed.contains('.'))
        })?;
        Some((Step::Key((*key).to_owned()), view.property(key), rest.get(end + 1..).unwrap_or_default()))
    };
    if let Some(found) = ends.filter_map(named).next() {
        return Ok(found);
    }
    let others = view.property(first);
    let is_open = properties.is_empty() || view.each("additionalProperties").any(|others| others != false);
    let holds_plain_values = !others.widened().types().is_empty()
        && !others.widened().types().iter().any(|kind| matches!(kind, Type::Object | Type::Array));
    match (is_open, holds_plain_values) {
        (true, true) => Ok((Step::Key(rest.to_owned()), others, "")),
        (true, false) if !first.is_empty() => Ok((Step::Key(first.to_owned()), others, after)),
        _ => {
            let names: Vec<String> = properties.keys().map(|key| text::kebab(key)).collect();
            let near = text::nearest(first, names.iter().map(String::as_str))
                .first()
                .map(|near| format!("did you mean {near}?"));
            Err(format!(
                "there is no field {first}; {}",
                near.unwrap_or_else(|| format!("there are {}", text::listing(&names, 12)))
            ))
        }
    }
}

impl<'a> Nested<'a> {
    /// `None` where `typed` does not start with one of the flags.
    pub fn find(flags: &[Flag<'a>], typed: &str) -> Option<Result<Self, String>> {
        let mut starts = typed.rmatch_indices('.').map(|(dot, _)| (&typed[..dot], &typed[dot + 1..]));
        let (parent, mut rest) = starts.find_map(|(start, rest)| Some((Flag::find(flags, start)?, rest)))?;
        let (mut path, mut view) = (Vec::new(), parent.constraints());
        while !rest.is_empty() || path.is_empty() {
            let taken = if path.len() < json::MAX_DEPTH / 2 {
                step(&view.widened(), rest)
            } else {
                Err("it is nested too deep".to_owned())
            };
            let (next, inner, after) = match taken {
                Ok(taken) => taken,
                Err(hint) => return Some(Err(hint)),
            };
            path.push(next);
            (view, rest) = (inner, after);
        }
        let leaf = Flag {
            name: typed.to_owned(),
            aliases: Vec::new(),
            required: false,
            declarations: view.roots,
            file: FileRule::Never,
            is_joined_by_commas: false,
            ..parent.clone()
        };
        Some(Ok(Self { parent: parent.clone(), path, leaf }))
    }

    /// The name that every spelling of it shares.
    pub fn full_name(&self) -> String {
        let steps = self.path.iter().map(|step| match step {
            Step::Key(key) => key.clone(),
            Step::Index(index) => index.to_string(),
        });
        std::iter::once(self.parent.name.clone()).chain(steps).collect::<Vec<_>>().join(".")
    }

    /// Sets the field within its parent's value.
    pub fn set(&self, mut place: &mut Value, value: Value) -> Result<(), String> {
        for step in &self.path {
            place = match (step, place) {
                (Step::Key(key), holder @ (Value::Null | Value::Object(_))) => &mut holder[key],
                (Step::Index(index), holder @ (Value::Null | Value::Array(_))) => {
                    let mut items = json::items(holder).to_vec();
                    items.resize(items.len().max(index + 1), Value::Null);
                    *holder = items.into();
                    &mut holder[*index]
                }
                _ => return Err("what holds it was given as a plain value".to_owned()),
            };
        }
        *place = value;
        Ok(())
    }
}

/// The names of the fields one level within the flag or the field that `typed` names, each with what it is.
pub fn members(flags: &[Flag], typed: &str) -> Vec<(String, String)> {
    let holder = Flag::find(flags, typed).cloned().or_else(|| Some(Nested::find(flags, typed)?.ok()?.leaf));
    let Some(view) = holder.map(|flag| flag.view()) else { return Vec::new() };
    let member =
        |key: &str| (format!("{typed}.{}", text::kebab(key)), text::plain(view.property(key).text("description"), 70));
    view.properties().into_keys().filter(|key| !view.is_read_only(key)).map(member).collect()
}
