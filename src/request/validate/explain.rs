//! From the validator's errors to violations. For a union, it tells of the branch that was most likely meant.

use std::collections::HashMap;

use indexmap::IndexSet;
use jsonschema::error::{TypeKind, ValidationErrorKind};
use jsonschema::{ValidationError, Validator};
use serde_json::{Value, json};

use super::project::Projection;
use super::violation::{Given, Reason, Violation};
use crate::json::{self, Object};
use crate::model::schema::{Type, View};
use crate::text;

const MAX_VIOLATIONS: usize = 20;
const WHOLE: &str = "whole";

pub fn violations(projection: &Projection, view: &View, value: &Value) -> Vec<Violation> {
    // One validator serves for the whole and for each branch: each is the schema of a field of its own.
    let branches = projection.unions.iter().enumerate().flat_map(|(union, branches)| {
        branches.iter().enumerate().map(move |(branch, schema)| (branch_name(union, branch), schema.clone()))
    });
    let parts: Object = branches.chain([(WHOLE.to_owned(), projection.root.clone())]).collect();
    let Some(validator) = super::build(&projection.document(json!({"properties": parts}))) else { return Vec::new() };
    let mut explainer = Explainer { projection, validator: &validator, view, explained: HashMap::new() };
    explainer.against(WHOLE, value, &[])
}

fn branch_name(union: usize, branch: usize) -> String {
    format!("{union} {branch}")
}

struct Explainer<'a> {
    projection: &'a Projection,
    validator: &'a Validator,
    view: &'a View<'a>,
    /// By the union's number and the value's path, which keeps nested unions linear.
    explained: HashMap<(usize, Vec<String>), Vec<Violation>>,
}

impl Explainer<'_> {
    /// How `value`, which is at `path`, breaks the schema with this name.
    fn against(&mut self, name: &str, value: &Value, path: &[String]) -> Vec<Violation> {
        let (wrapped, mut found) = (json!({name: value}), Vec::<Violation>::new());
        for error in self.validator.iter_errors(&wrapped) {
            let steps = error
                .instance_path()
                .as_str()
                .split('/')
                .skip(2)
                .map(|step| step.replace("~1", "/").replace("~0", "~"));
            for violation in self.explain(&error, path.iter().cloned().chain(steps).collect()) {
                add(&mut found, violation);
            }
            if found.len() >= MAX_VIOLATIONS {
                break;
            }
        }
        found.truncate(MAX_VIOLATIONS);
        found.sort_by_key(|violation| !violation.is_missing());
        found
    }

    fn explain(&mut self, error: &ValidationError, mut path: Vec<String>) -> Vec<Violation> {
        use ValidationErrorKind as Kind;
        let given = || Given::of(error.instance());
        let reason = match error.kind() {
            Kind::Not { schema } => match Projection::union_of(schema) {
                Some(union) => return self.union(union, error.instance(), path),
                None => Reason::Breaks(given(), format!("must not match {schema}")),
            },
            Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
                return unexpected
                    .iter()
                    .take(MAX_VIOLATIONS)
                    .map(|name| self.extra_field(&path, name, error))
                    .collect();
            }
            // A match that is given up as too costly decides nothing.
            Kind::BacktrackLimitExceeded { .. } => return Vec::new(),
            Kind::Required { property } => {
                path.push(json::to_text(property));
                Reason::Missing
            }
            Kind::FalseSchema => Reason::Forbidden,
            Kind::Type { kind } => Reason::WrongType(given(), types(kind)),
            Kind::Enum { options } => Reason::NotAmong(given(), json::items(options).to_vec()),
            Kind::Constant { expected_value } => Reason::NotAmong(given(), vec![Value::clone(expected_value)]),
            other => Reason::Breaks(given(), rule(other)),
        };
        vec![Violation { path, reason }]
    }

    /// A field that no schema lists, or that breaks `unevaluatedProperties`.
    fn extra_field(&self, path: &[String], name: &str, error: &ValidationError) -> Violation {
        let mut holder = self.view.widened();
        for step in path {
            holder = holder.of(holder.property(step).roots.into_iter().chain(holder.items().roots)).widened();
        }
        if holder.each("unevaluatedProperties").any(Value::is_object) {
            let reason = Reason::Breaks(
                Given::of(&error.instance()[name]),
                "does not fit the schema for unlisted fields".to_owned(),
            );
            return Violation { path: [path, &[name.to_owned()]].concat(), reason };
        }
        Violation::unknown_field(path.to_vec(), name, holder.properties().into_keys())
    }

    fn union(&mut self, union: usize, value: &Value, path: Vec<String>) -> Vec<Violation> {
        let key = (union, path);
        if let Some(known) = self.explained.get(&key) {
            return known.clone();
        }
        let branches = 0..self.projection.unions.get(union).map_or(0, Vec::len);
        let failures = branches.map(|branch| self.against(&branch_name(union, branch), value, &key.1)).collect();
        let nearest = nearest(failures, &key.1, value);
        self.explained.insert(key, nearest.clone());
        nearest
    }
}

/// One fault of a value is enough, and its type says more than its enum or its limits.
fn add(found: &mut Vec<Violation>, new: Violation) {
    let rank = |violation: &Violation| match violation.reason {
        Reason::WrongType(..) => Some(0),
        Reason::NotAmong(..) => Some(1),
        Reason::Breaks(..) | Reason::Forbidden => Some(2),
        Reason::Missing | Reason::MissingOneOf(_) | Reason::UnknownField(..) => None,
    };
    let is_same_value =
        |known: &&mut Violation| **known == new || (known.path == new.path && rank(known).and(rank(&new)).is_some());
    match found.iter_mut().find(is_same_value) {
        Some(known) if rank(&new) < rank(known) => *known = new,
        Some(_) => {}
        None => found.push(new),
    }
}

/// The failures of the branch that was most likely meant. Where the value is of no branch's kind, it says what
/// kinds there are.
fn nearest(failures: Vec<Vec<Violation>>, path: &[String], value: &Value) -> Vec<Violation> {
    let is_other_kind = |found: &[Violation]| found.iter().any(|violation| violation.is_wrong_kind_at(path.len()));
    if !failures.iter().all(|found| is_other_kind(found)) {
        let candidates: Vec<&[Violation]> =
            failures.iter().filter(|found| !is_other_kind(found)).map(Vec::as_slice).collect();
        if let Some(choice) = unknown_tag(&candidates, path).or_else(|| missing_choice(&candidates, path)) {
            return vec![choice];
        }
        let distance = |found: &Vec<Violation>| {
            let wrong_tags = found.iter().filter(|violation| violation.is_wrong_kind_at(path.len() + 1)).count();
            (is_other_kind(found), wrong_tags, found.len())
        };
        return failures.into_iter().min_by_key(distance).unwrap_or_default();
    }
    let (mut kinds, mut allowed) = (Vec::new(), IndexSet::new());
    for violation in failures.into_iter().flatten().filter(|violation| violation.is_wrong_kind_at(path.len())) {
        match violation.reason {
            Reason::WrongType(_, types) => kinds.extend(types),
            Reason::NotAmong(_, values) => allowed.extend(values.into_iter().filter(|value| !value.is_null())),
            _ => {}
        }
    }
    let given = Given::of(value);
    let reason = if allowed.iter().any(|value| Type::of(value) == given.kind) {
        Reason::NotAmong(given, allowed.into_iter().collect())
    } else {
        kinds.extend(allowed.iter().map(Type::of));
        Reason::WrongType(given, Type::ALL.into_iter().filter(|kind| kinds.contains(kind)).collect())
    };
    vec![Violation { path: path.to_vec(), reason }]
}

/// A field that tells the branches apart, where it has the value of none.
fn unknown_tag(branches: &[&[Violation]], path: &[String]) -> Option<Violation> {
    let [first, _, ..] = branches else { return None };
    first.iter().filter(|tag| tag.path.len() == path.len() + 1).find_map(|tag| {
        let Reason::NotAmong(given, _) = &tag.reason else { return None };
        let allowed_by = |branch: &&[Violation]| match &branch.iter().find(|other| other.path == tag.path)?.reason {
            Reason::NotAmong(_, allowed) => Some(allowed.clone()),
            _ => None,
        };
        let allowed: IndexSet<Value> =
            branches.iter().map(allowed_by).collect::<Option<Vec<_>>>()?.concat().into_iter().collect();
        Some(Violation {
            path: tag.path.clone(),
            reason: Reason::NotAmong(given.clone(), allowed.into_iter().collect()),
        })
    })
}

/// Where each branch lacks only one field, and not the same one.
fn missing_choice(branches: &[&[Violation]], path: &[String]) -> Option<Violation> {
    let lacked = |branch: &&[Violation]| match branch {
        [only] if only.is_missing() && only.path.len() == path.len() + 1 => only.path.last().cloned(),
        _ => None,
    };
    let names: IndexSet<String> = branches.iter().map(lacked).collect::<Option<_>>()?;
    (names.len() > 1)
        .then(|| Violation { path: path.to_vec(), reason: Reason::MissingOneOf(names.into_iter().collect()) })
}

fn types(kind: &TypeKind) -> Vec<Type> {
    let names: Vec<&str> = match kind {
        TypeKind::Single(only) => vec![only.as_str()],
        TypeKind::Multiple(several) => several.iter().map(|kind| kind.as_str()).collect(),
    };
    Type::ALL.into_iter().filter(|kind| names.contains(&kind.name())).collect()
}

/// The words that follow a value which breaks a limit.
fn rule(kind: &ValidationErrorKind) -> String {
    use ValidationErrorKind as Kind;
    let fewer = |limit: &u64, unit| format!("has fewer than {}", text::counted(*limit, unit));
    let more = |limit: &u64, unit| format!("has more than {}", text::counted(*limit, unit));
    match kind {
        Kind::Minimum { limit } => format!("is less than the minimum of {limit}"),
        Kind::Maximum { limit } => format!("is greater than the maximum of {limit}"),
        Kind::ExclusiveMinimum { limit } => format!("is not greater than {limit}"),
        Kind::ExclusiveMaximum { limit } => format!("is not less than {limit}"),
        Kind::MultipleOf { multiple_of } => format!("is not a multiple of {multiple_of}"),
        Kind::Pattern { pattern } => format!("does not match \"{pattern}\""),
        Kind::MinLength { limit } => fewer(limit, "character"),
        Kind::MaxLength { limit } => more(limit, "character"),
        Kind::MinItems { limit } => fewer(limit, "item"),
        Kind::MaxItems { limit } => more(limit, "item"),
        Kind::MinProperties { limit } => fewer(limit, "field"),
        Kind::MaxProperties { limit } => more(limit, "field"),
        Kind::Contains => "has no item of the kind that it must contain".to_owned(),
        Kind::MinContains { limit } => fewer(limit, "item") + " of the kind that it must contain",
        Kind::MaxContains { limit } => more(limit, "item") + " of the kind that it may contain",
        Kind::UniqueItems => "repeats an item".to_owned(),
        Kind::AdditionalItems { .. } | Kind::UnevaluatedItems { .. } => {
            "has items that its schema does not allow".to_owned()
        }
        Kind::PropertyNames { error } => format!("has a field whose name, {}, is not allowed", error.instance()),
        other => format!("breaks its schema's {}", other.keyword()),
    }
}
