//! What all the schemas for one place in a value say together, which the leniencies rest on.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Value, json};

use crate::json;
use crate::model::schema::View;
use crate::request::validate::contents::Level;

/// What is known of the place in the value that a schema applies to.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Place<'a> {
    pub depth: usize,
    /// Under `not`, `if` or `contains`, where a looser schema could refuse more.
    pub is_strict: bool,
    /// What all the schemas for this place together say of its fields. Only fields that are given are `known`.
    pub known: BTreeSet<&'a str>,
    pub required: BTreeSet<&'a str>,
    pub read_only: BTreeSet<&'a str>,
    /// The shared schemas that a union's or a discriminator's parent has applied here already.
    pub applied: BTreeSet<&'a str>,
    /// Those that the schema at hand applies, which are `applied` for its branches.
    pub applying: BTreeSet<&'a str>,
}

/// Deep in a body, a bare `type: object` is how generators write "anything".
pub fn is_bare_object(view: &View) -> bool {
    let says_nothing = |(keyword, value): (&String, &Value)| {
        keyword == "type" && value == "object" || keyword == "description" || keyword == "$ref"
    };
    view.nodes.iter().all(|node| node.iter().all(says_nothing))
}

/// `outer`, with what `view` adds to it.
pub fn widened<'a>(outer: &Place<'a>, view: &View<'a>, level: &Level) -> Place<'a> {
    let mut place = outer.clone();
    place.applied.append(&mut place.applying);
    place.applying.extend(view.each("$ref").filter_map(Value::as_str));
    if level.objects.is_empty() {
        return place;
    }
    let demanded = || view.each("required").flat_map(json::items).filter_map(Value::as_str);
    let declared = || view.each("properties").flat_map(json::fields);
    place
        .known
        .extend(declared().map(|(name, _)| name.as_str()).chain(demanded()).filter(|name| level.names.contains(name)));
    place.required.extend(view.required().into_iter().filter(|name| level.names.contains(name)));
    place.read_only.extend(declared().filter(|(_, schema)| schema["readOnly"] == true).map(|(name, _)| name.as_str()));
    // A branch may be the one to say that a field which its parent requires is read-only.
    let is_absent = |name: &&str| !level.names.contains(name) && !place.read_only.contains(name);
    let absent: Vec<&str> = demanded().filter(is_absent).collect();
    if !absent.is_empty() {
        let wide = view.widened();
        place.read_only.extend(absent.into_iter().filter(|name| wide.is_read_only(name)));
    }
    place
}

/// For each value of the discriminator that is given: a schema that tests for it, and the subtype that it names.
pub fn subtypes<'a>(view: &View<'a>, level: &Level) -> Vec<(Value, &'a Value)> {
    let Some((property, mapping)) = view.discriminator() else { return Vec::new() };
    let given: HashSet<&str> = level.objects.iter().filter_map(|object| object.get(property)?.as_str()).collect();
    let test =
        |tag: &String| json!({"type": "object", "required": [property], "properties": {property: {"const": tag}}});
    mapping.iter().filter(|(tag, _)| given.contains(tag.as_str())).map(|(tag, subtype)| (test(tag), subtype)).collect()
}
