//! The keywords about an object's fields and a list's items.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::place::Place;
use super::{Projector, or_null};
use crate::json::{self, Object};
use crate::model::schema::{self, View};
use crate::request::validate::Extent;
use crate::request::validate::contents::Level;

impl<'a> Projector<'a, '_> {
    /// The schema of the fields or items of the values at `place`.
    fn member(&mut self, schema: &'a Value, place: &Place<'a>) -> Value {
        let inner = Place { depth: place.depth + 1, is_strict: place.is_strict, ..Place::default() };
        if schema.is_boolean() || inner.depth >= self.levels.len() {
            return schema.as_bool().unwrap_or(true).into();
        }
        let outer_nesting = std::mem::take(&mut self.nesting);
        let made = self.enter(&[schema], &inner);
        self.nesting = outer_nesting;
        made
    }

    /// Few descriptions say where null may clear a field, so any that is optional may be null.
    fn field(&mut self, schema: &'a Value, place: &Place<'a>, is_required: bool) -> Value {
        let (made, has_null) =
            (self.member(schema, place), self.levels.get(place.depth + 1).is_some_and(|level| level.has_null));
        if has_null && !is_required && !place.is_strict && !schema.is_boolean() { or_null(made) } else { made }
    }

    pub(super) fn fields(&mut self, node: &'a Object, place: &Place<'a>, own: &mut Object) {
        let (given, members) =
            (&self.levels[place.depth].names, |keyword: &str| node.get(keyword).into_iter().flat_map(json::fields));
        let mut properties = Object::new();
        for (name, schema) in members("properties").filter(|(name, _)| given.contains(name.as_str())) {
            properties.insert(name.clone(), self.field(schema, place, place.required.contains(name.as_str())));
        }
        // Authors close one part of an `allOf`, or the parent of a union, and mean the whole.
        if !place.is_strict && node.get("additionalProperties").is_some_and(|others| others == false) {
            let branches = schema::unions(node).flatten().chain(node.get("then")).chain(node.get("else"));
            let in_branches =
                View::any(self.schemas, branches).properties().into_keys().filter(|name| given.contains(name));
            for name in place.known.iter().copied().chain(in_branches) {
                properties.entry(name).or_insert(true.into());
            }
        }
        let mut patterns = Object::new();
        for (pattern, schema) in members("patternProperties") {
            patterns.extend(self.compiles(pattern).then(|| (pattern.clone(), self.field(schema, place, false))));
        }
        // A field that a skipped pattern matches must not pass for an unlisted one.
        if patterns.len() == members("patternProperties").count() {
            for keyword in ["additionalProperties", "unevaluatedProperties"] {
                own.extend(node.get(keyword).map(|others| (keyword.to_owned(), self.field(others, place, false))));
            }
        }
        let is_demanded =
            |name: &&str| place.is_strict || (self.extent == Extent::Whole && !place.read_only.contains(name));
        let required = node.get("required").map_or(&[][..], json::items).iter().filter_map(Value::as_str);
        let required: indexmap::IndexSet<&str> = required.filter(is_demanded).collect();
        own.extend((!required.is_empty()).then(|| ("required".to_owned(), json!(required))));
        own.extend((!properties.is_empty()).then(|| ("properties".to_owned(), properties.into())));
        own.extend((!patterns.is_empty()).then(|| ("patternProperties".to_owned(), patterns.into())));
        own.extend(node.get("propertyNames").map(|names| ("propertyNames".to_owned(), self.names(names, place))));
    }

    /// The schema of the names of the fields at `place`, which are texts and no part of any level.
    fn names(&mut self, schema: &'a Value, place: &Place<'a>) -> Value {
        let levels = [Level { has_text: true, ..Level::default() }];
        let made = std::mem::take(&mut self.made);
        let mut of_names = Projector {
            value: &Value::Null,
            levels: &levels,
            shared: HashMap::new(),
            anchors: self.anchors.clone(),
            made,
            ..*self
        };
        let names = of_names.strictly(|this, strict| this.enter(&[schema], strict), 0);
        let lenient = || of_names.enter(&[schema], &Place::default());
        let names = names.or_else(|| (!place.is_strict).then(lenient)).unwrap_or(true.into());
        (self.made, self.is_exact) = (of_names.made, of_names.is_exact);
        names
    }

    pub(super) fn items(&mut self, node: &'a Object, place: &Place<'a>, own: &mut Object) {
        let leading: Vec<Value> =
            node.get("prefixItems").map_or(&[][..], json::items).iter().map(|item| self.member(item, place)).collect();
        own.extend((!leading.is_empty()).then(|| ("prefixItems".to_owned(), leading.into())));
        for keyword in ["items", "unevaluatedItems"] {
            own.extend(node.get(keyword).map(|items| (keyword.to_owned(), self.member(items, place))));
        }
        let wanted = node
            .get("contains")
            .and_then(|wanted| self.strictly(|this, strict| this.member(wanted, strict), place.depth));
        if let Some(wanted) = wanted {
            own.insert("contains".to_owned(), wanted);
            own.extend(
                ["minContains", "maxContains"]
                    .into_iter()
                    .filter_map(|key| Some((key.to_owned(), node.get(key)?.clone()))),
            );
        }
    }
}
