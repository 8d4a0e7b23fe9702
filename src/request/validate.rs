//! Checks a value against a schema, as loosely as vendors' documents require. The walk follows the
//! value, so only the schemas that it reaches are loaded.

use std::cell::Cell;
use std::collections::HashMap;

use serde_json::Value;

use super::limits::Limits;
use crate::json::{self, Object};
use crate::model::schema::{self, Type, View};
use crate::text;

const MAX_VIOLATIONS: usize = 20;

#[derive(Clone, Debug)]
pub struct Violation {
    /// From the value that was checked, down to the one at fault.
    pub path: Vec<String>,
    pub message: String,
    /// The value given, and the allowed one that was probably meant.
    pub meant: Option<(String, String)>,
    is_wrong_kind: bool,
}

impl Violation {
    fn new(message: String) -> Self {
        Self { path: Vec::new(), message, meant: None, is_wrong_kind: false }
    }

    pub fn is_missing(&self) -> bool {
        self.message == "is required"
    }

    pub fn meant(&self) -> Option<(String, String)> {
        self.meant.clone()
    }

    pub fn predicate(&self) -> String {
        format!("{} {}", if self.message.starts_with("is ") { "" } else { ":" }, self.message)
    }

    fn under(mut self, step: &str) -> Self {
        self.path.insert(0, step.to_owned());
        self
    }
}

#[derive(Default)]
pub struct Validator {
    /// In a merge patch every field may be absent or null.
    pub is_patch: Cell<bool>,
    depth: Cell<usize>,
    limits: Limits,
}

/// The outcome for each pair of a union's branch and a value, which keeps nested unions linear.
type Memo = HashMap<(usize, usize), Vec<Violation>>;

fn address<T>(reference: &T) -> usize {
    std::ptr::from_ref(reference) as usize
}

fn shown(value: &Value) -> String {
    text::shorten(&value.to_string(), 40).into_owned()
}

impl Validator {
    pub fn accepts(&self, view: &View, value: &Value) -> bool {
        self.check(view, value).is_empty()
    }

    pub fn check(&self, view: &View, value: &Value) -> Vec<Violation> {
        self.walk(view, view, value, &mut Memo::new())
    }

    /// Checks a member of an object or a list.
    fn within(&self, view: &View, value: &Value, memo: &mut Memo) -> Vec<Violation> {
        // Deep in a body, a bare `type: object` is how generators write "anything".
        let is_bare = |node: &&Object| {
            node.iter().all(|(keyword, value)| {
                keyword == "type" && value == "object" || keyword == "description" || keyword == "$ref"
            })
        };
        if self.depth.get() > 0 && view.nodes.iter().all(is_bare) {
            return Vec::new();
        }
        self.depth.set(self.depth.get() + 1);
        let found = self.walk(view, view, value, memo);
        self.depth.set(self.depth.get() - 1);
        found
    }

    /// Checks the nodes of `view`. `whole` also has those of the schemas that it is a branch of.
    fn walk<'a>(&self, view: &View<'a>, whole: &View<'a>, value: &Value, memo: &mut Memo) -> Vec<Violation> {
        let is_nullable =
            || view.is("nullable") || view.nodes.iter().any(|node| Type::declared(node).contains(&Type::Null));
        if view.nodes.is_empty() || (value.is_null() && (self.is_patch.get() || is_nullable())) {
            return Vec::new();
        }
        if let Some(violation) = view.nodes.iter().find_map(|node| self.check_own(node, value)) {
            return vec![violation];
        }
        let mut found = Vec::new();
        match value {
            Value::Object(fields) => {
                let required = view.required();
                let missing = required.iter().filter(|name| {
                    !fields.contains_key(**name) && !self.is_patch.get() && !whole.widened().is_read_only(name)
                });
                found.extend(missing.map(|name| Violation::new("is required".to_owned()).under(name)));
                // Few descriptions say where null may clear a field.
                for (name, field) in
                    fields.iter().filter(|(name, field)| !field.is_null() || required.contains(&name.as_str()))
                {
                    let inner = view.property(name);
                    found.extend(self.within(&inner, field, memo).into_iter().map(|violation| violation.under(name)));
                }
            }
            Value::Array(items) => {
                let (leading, rest) = (view.get("prefixItems").map_or(&[][..], json::items), view.items());
                for (index, item) in items.iter().enumerate() {
                    let own = leading.get(index).map(|schema| view.of([schema]));
                    let inner = own.as_ref().unwrap_or(&rest);
                    found.extend(
                        self.within(inner, item, memo).into_iter().map(|violation| violation.under(&index.to_string())),
                    );
                    if found.len() >= MAX_VIOLATIONS {
                        break;
                    }
                }
            }
            _ => {}
        }
        let mapped = view.discriminator().and_then(|(property, mapping)| mapping.get(value[property].as_str()?));
        let unions: Vec<_> = view.nodes.iter().flat_map(|node| schema::unions(node)).collect();
        if unions.is_empty() {
            found.extend(mapped.map(|subtype| self.branch(subtype, whole, value, memo)).unwrap_or_default());
        }
        for branches in unions {
            found.extend(self.union(branches, mapped, whole, value, memo));
        }
        found.truncate(MAX_VIOLATIONS);
        found
    }

    fn branch<'a>(&self, branch: &'a Value, whole: &View<'a>, value: &Value, memo: &mut Memo) -> Vec<Violation> {
        let key = (address(branch), address(value));
        if let Some(known) = memo.get(&key) {
            return known.clone();
        }
        // What the branch shares with its parents has been checked, and leaving it out ends cycles.
        let mut view = whole.of([branch]);
        view.nodes.retain(|node| !whole.has(node));
        let found = if whole.nodes.len() > json::MAX_DEPTH {
            Vec::new()
        } else {
            self.walk(&view, &whole.and(branch), value, memo)
        };
        memo.insert(key, found.clone());
        found
    }

    /// Passes when any branch does. Otherwise it explains the branch that was most likely meant.
    fn union<'a>(
        &self,
        branches: &'a [Value],
        mapped: Option<&'a Value>,
        whole: &View<'a>,
        value: &Value,
        memo: &mut Memo,
    ) -> Vec<Violation> {
        let mut failures = Vec::new();
        for branch in mapped.into_iter().chain(branches) {
            let found = self.branch(branch, whole, value, memo);
            // The discriminator has said which branch is meant.
            if found.is_empty() || mapped.is_some() {
                return found;
            }
            failures.push(found);
        }
        let is_other_kind =
            |found: &[Violation]| found.iter().any(|violation| violation.is_wrong_kind && violation.path.is_empty());
        if failures.iter().all(|found| is_other_kind(found)) {
            let wide = whole.of(branches).widened();
            let fits_a_type = wide.types().iter().any(|kind| kind.admits(value));
            return vec![if fits_a_type { not_among(value, &wide.values()) } else { not_of(value, &wide.types()) }];
        }
        let distance = |found: &Vec<Violation>| {
            let wrong_tags =
                found.iter().filter(|violation| violation.is_wrong_kind && violation.path.len() == 1).count();
            (is_other_kind(found), wrong_tags, found.len())
        };
        failures.into_iter().min_by_key(distance).unwrap_or_default()
    }

    /// One schema object's demands on the value itself.
    fn check_own(&self, node: &Object, value: &Value) -> Option<Violation> {
        let types = Type::declared(node);
        if !types.is_empty() && !types.iter().any(|kind| kind.admits(value)) {
            return Some(not_of(value, &types));
        }
        if let Some(values) =
            node.get("enum").map(json::items).filter(|values| !values.iter().any(|allowed| json::same(allowed, value)))
        {
            return Some(not_among(value, &values.iter().collect::<Vec<_>>()));
        }
        if node.contains_key("never") {
            return Some(Violation::new("is not allowed".to_owned()));
        }
        let broken = self.limits.broken_by(node, value)?;
        Some(Violation::new(text::shorten(&format!("{} {broken}", shown(value)), 200).into_owned()))
    }
}

fn not_of(value: &Value, types: &[Type]) -> Violation {
    let names: Vec<_> = types.iter().map(|kind| kind.name()).collect();
    Violation {
        is_wrong_kind: true,
        ..Violation::new(format!("{} is not of type {}", shown(value), names.join(" or ")))
    }
}

fn not_among(value: &Value, allowed: &[&Value]) -> Violation {
    let (given, names) =
        (json::to_text(value), allowed.iter().map(|allowed| json::to_text(allowed)).collect::<Vec<_>>());
    let near = text::nearest(&given, names.iter().map(String::as_str));
    let meant = near
        .first()
        .copied()
        .or_else(|| super::misspelling::same_meaning(&given).find(|word| names.iter().any(|name| name == word)));
    Violation {
        meant: meant.map(|meant| (given.clone(), meant.to_owned())),
        is_wrong_kind: true,
        ..Violation::new(format!("{} is not one of {}", shown(value), text::listing(&names, 12)))
    }
}
