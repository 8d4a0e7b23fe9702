//! Makes the JSON Schema that one value is checked against: the part of the description's that the value can
//! reach, with the leniencies of `docs/input.md` applied. No verdict is given here.

mod members;
mod place;

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::contents::{self, Level};
use super::{Extent, compile_pattern};
use crate::json::{self, Object};
use crate::model::schema::{DYNAMIC_ANCHORS, FOREIGN, NEVER, Schemas, Type, UNCHECKED, View};
use place::{Place, is_bare_object, subtypes, widened};

/// Past these, a schema is taken to accept anything. Real ones come nowhere near.
const MOST_DEFINITIONS: usize = 20_000;
const MOST_NESTING_IN_PLACE: usize = 32;

/// The keywords that hold no schema, and that no leniency touches.
const AS_WRITTEN: [&str; 11] = [
    "enum",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minProperties",
    "maxProperties",
];

#[derive(Default)]
pub struct Projection {
    pub root: Value,
    /// What `$ref`s lead to, by number.
    definitions: Vec<Value>,
    /// The branches of each union. A union that fails gives only its number, as `union_of` reads it, since
    /// the errors of nested unions' branches would multiply.
    pub unions: Vec<Vec<Value>>,
}

impl Projection {
    pub fn of(view: &View, value: &Value, extent: Extent) -> Self {
        let levels = contents::levels(value);
        let mut projector = Projector {
            schemas: view.schemas,
            value,
            levels: &levels,
            extent,
            shared: HashMap::new(),
            anchors: Anchors::new(),
            made: Self::default(),
            is_exact: true,
            nesting: 0,
        };
        let root = projector.enter(&view.roots, &Place::default());
        Self { root, ..projector.made }
    }

    /// A whole schema, with the definitions that `root` may refer to.
    pub fn document(&self, root: Value) -> Value {
        if self.definitions.is_empty() {
            return root;
        }
        let numbered = self.definitions.iter().enumerate().map(|(number, schema)| (number.to_string(), schema.clone()));
        json!({"allOf": [root], "$defs": Object::from_iter(numbered)})
    }

    /// The number of the union whose failure a `not` with this schema stands for.
    pub fn union_of(negated: &Value) -> Option<usize> {
        negated["$comment"].as_str()?.parse().ok()
    }
}

/// The id of the outermost schema in scope for each `$dynamicAnchor`.
type Anchors<'a> = BTreeMap<&'a str, &'a str>;

struct Projector<'a, 'v> {
    schemas: &'a dyn Schemas,
    value: &'v Value,
    levels: &'v [Level<'v>],
    extent: Extent,
    /// Each shared schema as it was made for a place, and whether it is exact.
    shared: HashMap<(&'a str, Place<'a>, Anchors<'a>), (Value, bool)>,
    anchors: Anchors<'a>,
    made: Projection,
    /// False once something has been left unchecked.
    is_exact: bool,
    nesting: usize,
}

fn all_of(mut parts: Vec<Value>) -> Value {
    parts.retain(|part| part != true);
    if parts.len() > 1 { json!({"allOf": parts}) } else { parts.pop().unwrap_or(Value::Bool(true)) }
}

fn or_null(schema: Value) -> Value {
    if schema == true { schema } else { json!({"if": {"type": "null"}, "else": schema}) }
}

impl<'a> Projector<'a, '_> {
    /// The schemas of one place, or one branch for it.
    fn enter(&mut self, roots: &[&'a Value], outer: &Place<'a>) -> Value {
        let (view, level) = (View::all(self.schemas, roots.iter().copied()), &self.levels[outer.depth]);
        if !outer.is_strict && outer.depth >= 2 && is_bare_object(&view) {
            return true.into();
        }
        let place = if outer.is_strict { outer.clone() } else { widened(outer, &view, level) };
        let subtypes = if place.is_strict { Vec::new() } else { subtypes(&view, level) };
        let is_tagged =
            (!subtypes.is_empty()).then(|| json!({"anyOf": subtypes.iter().map(|(tag, _)| tag).collect::<Vec<_>>()}));
        let mut parts: Vec<Value> = roots.iter().map(|root| self.schema(root, &place, is_tagged.as_ref())).collect();
        for (tag, subtype) in subtypes {
            parts.push(json!({"if": tag, "then": self.nested(|this| this.enter(&[subtype], &place))}));
        }
        let is_nullable = view.is("nullable")
            || (!place.is_strict
                && (self.extent == Extent::Patch
                    || view.nodes.iter().any(|node| Type::declared(node).contains(&Type::Null))));
        if is_nullable && level.has_null { or_null(all_of(parts)) } else { all_of(parts) }
    }

    fn nested(&mut self, make: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.nesting >= MOST_NESTING_IN_PLACE || self.made.definitions.len() >= MOST_DEFINITIONS {
            self.is_exact = false;
            return true.into();
        }
        self.nesting += 1;
        let made = make(self);
        self.nesting -= 1;
        made
    }

    /// A schema with no leniency, or `None` where some of it cannot be checked.
    fn strictly(&mut self, make: impl FnOnce(&mut Self, &Place<'a>) -> Value, depth: usize) -> Option<Value> {
        let was_exact = std::mem::replace(&mut self.is_exact, true);
        let made = self.nested(|this| make(this, &Place { depth, is_strict: true, ..Place::default() }));
        let is_exact = self.is_exact;
        self.is_exact &= was_exact;
        is_exact.then_some(made)
    }

    fn define(&mut self, schema: Value) -> Value {
        if schema.is_boolean() {
            return schema;
        }
        self.made.definitions.push(schema);
        json!({"$ref": format!("#/$defs/{}", self.made.definitions.len() - 1)})
    }

    fn reference(&mut self, id: &'a str, place: &Place<'a>, is_tagged: Option<&Value>) -> Value {
        let Some(target) = self.schemas.schema(id).filter(|_| !place.applied.contains(id)) else { return true.into() };
        let key = (id, place.clone(), self.anchors.clone());
        if let Some((made, is_exact)) = self.shared.get(&key) {
            self.is_exact &= is_exact;
            return made.clone();
        }
        // A schema that comes back to itself at the same place adds nothing the second time.
        self.shared.insert(key.clone(), (true.into(), false));
        let was_exact = std::mem::replace(&mut self.is_exact, true);
        let made = self.nested(|this| this.schema(target, place, is_tagged));
        let made = self.define(made);
        self.shared.insert(key, (made.clone(), self.is_exact));
        self.is_exact &= was_exact;
        made
    }

    /// `is_tagged` holds for a value whose discriminator says which branch it is, so that no other is tried.
    fn schema(&mut self, written: &'a Value, place: &Place<'a>, is_tagged: Option<&Value>) -> Value {
        let Some(node) = written.as_object() else { return written.as_bool().unwrap_or(true).into() };
        let outer_anchors = self.anchors.clone();
        for (name, id) in node.get(DYNAMIC_ANCHORS).into_iter().flat_map(json::fields) {
            self.anchors.entry(name).or_insert(id.as_str().unwrap_or_default());
        }
        let made = self.keywords(node, place, is_tagged);
        self.anchors = outer_anchors;
        made
    }

    fn keywords(&mut self, node: &'a Object, place: &Place<'a>, is_tagged: Option<&Value>) -> Value {
        self.is_exact &= ![UNCHECKED, FOREIGN, "format"].iter().any(|keyword| node.contains_key(*keyword));
        if node.contains_key(NEVER) || node.contains_key(FOREIGN) {
            return node.contains_key(FOREIGN).into();
        }
        let (mut own, level) = (self.limits(node, place), &self.levels[place.depth]);
        let dynamic = node.get("$dynamicRef").and_then(|reference| {
            reference["anchor"].as_str().and_then(|name| self.anchors.get(name).copied()).or(reference["id"].as_str())
        });
        let ids = node.get("$ref").and_then(Value::as_str).into_iter().chain(dynamic);
        let mut parts: Vec<Value> = ids.map(|id| self.reference(id, place, is_tagged)).collect();
        for part in node.get("allOf").map_or(&[][..], json::items) {
            parts.push(self.nested(|this| this.schema(part, place, is_tagged)));
        }
        for keyword in ["oneOf", "anyOf"] {
            let union = self.union(keyword, node.get(keyword).map_or(&[][..], json::items), place);
            parts.push(
                is_tagged.filter(|_| union != true).map(|tag| json!({"if": tag, "else": union})).unwrap_or(union),
            );
        }
        if self.extent == Extent::Whole || level.objects.is_empty() {
            self.conditions(node, place, &mut own, &mut parts);
        }
        if !level.objects.is_empty() {
            self.fields(node, place, &mut own);
        }
        if level.has_array {
            self.items(node, place, &mut own);
        }
        // What was not checked may have evaluated any member.
        if node.contains_key(UNCHECKED) {
            own.retain(|keyword, _| !keyword.starts_with("unevaluated"));
        }
        parts.retain(|part| part != true);
        if own.is_empty() {
            return all_of(parts);
        }
        own.extend((!parts.is_empty()).then(|| ("allOf".to_owned(), parts.into())));
        own.into()
    }

    fn limits(&mut self, node: &Object, place: &Place) -> Object {
        let copied = |keyword: &&str| Some(((*keyword).to_owned(), node.get(*keyword)?.clone()));
        let mut own: Object = AS_WRITTEN.iter().filter_map(copied).collect();
        let types = Type::declared(node);
        // A flag's text is converted to its type, so for most calls this leaves nothing to check.
        let is_settled = place.depth == 0 && !place.is_strict && types.contains(&Type::of(self.value));
        if !types.is_empty() && !is_settled {
            own.insert("type".to_owned(), types.iter().map(|kind| kind.name()).collect());
        }
        // A file's limits are about its content, and the value is its path.
        if self.levels[place.depth].has_text && node.get("format").is_none_or(|format| format != "binary") {
            own.extend(["minLength", "maxLength"].iter().filter_map(copied));
            let pattern = node.get("pattern").and_then(Value::as_str);
            own.extend(pattern.filter(|pattern| self.compiles(pattern)).and_then(|_| copied(&"pattern")));
        }
        own
    }

    fn compiles(&mut self, pattern: &str) -> bool {
        let compiles = compile_pattern(pattern).is_some();
        self.is_exact &= compiles;
        compiles
    }

    /// A `oneOf` passes when any branch does, since vendors' branches overlap.
    fn union(&mut self, keyword: &str, branches: &'a [Value], place: &Place<'a>) -> Value {
        if branches.is_empty() {
            return true.into();
        }
        let each = branches.iter().map(|branch| {
            let made = self.nested(|this| this.enter(&[branch], place));
            self.define(made)
        });
        let branches: Vec<Value> = each.collect();
        if place.is_strict {
            return json!({keyword: branches});
        }
        let union =
            json!({"if": {"anyOf": branches}, "else": {"not": {"$comment": self.made.unions.len().to_string()}}});
        self.made.unions.push(branches);
        union
    }

    fn conditions(&mut self, node: &'a Object, place: &Place<'a>, own: &mut Object, parts: &mut Vec<Value>) {
        let mut test = |keyword: &str| {
            node.get(keyword).and_then(|test| self.strictly(|this, strict| this.enter(&[test], strict), place.depth))
        };
        let (negated, condition) = (test("not"), test("if"));
        own.extend(negated.map(|negated| ("not".to_owned(), negated)));
        let mut consequence = |schema| self.nested(|this| this.enter(&[schema], place));
        if let Some(condition) = condition {
            own.insert("if".to_owned(), condition);
            own.extend(
                ["then", "else"].into_iter().filter_map(|key| Some((key.to_owned(), consequence(node.get(key)?)))),
            );
        }
        let dependents = ["dependentSchemas", "dependentRequired"]
            .into_iter()
            .filter_map(|key| node.get(key))
            .flat_map(json::fields);
        for (name, schema) in dependents {
            if self.levels[place.depth].names.contains(name.as_str()) {
                parts.push(json!({"dependentSchemas": {name: self.nested(|this| this.enter(&[schema], place))}}));
            }
        }
    }
}
