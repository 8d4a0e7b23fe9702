//! Reading schemas that stay shared and may be cyclic: references are followed only on demand.

use indexmap::IndexMap;
use serde_json::Value;

use crate::json::{self, Object};

/// The first of ocli's own keywords: the schema `false`.
pub const NEVER: &str = "never";
/// Something was written here that cannot be checked, such as a reference that leads nowhere.
pub const UNCHECKED: &str = "unchecked";
/// The schema is in a dialect of its own, so its keywords may mean anything.
pub const FOREIGN: &str = "foreign";
/// The id of each schema whose `$dynamicAnchor` comes into scope here, by the anchor's name.
pub const DYNAMIC_ANCHORS: &str = "dynamic-anchors";

/// Gives the schema that a `$ref` names.
pub trait Schemas: Sync {
    fn schema(&self, id: &str) -> Option<&Value>;
}

/// The schema objects that describe one value.
#[derive(Clone)]
pub struct View<'a> {
    pub schemas: &'a dyn Schemas,
    /// The schemas that it was made from.
    pub roots: Vec<&'a Value>,
    pub nodes: Vec<&'a Object>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    String,
    Integer,
    Number,
    Boolean,
    Array,
    Object,
    Null,
}

impl Type {
    pub const ALL: [Self; 7] =
        [Self::String, Self::Integer, Self::Number, Self::Boolean, Self::Array, Self::Object, Self::Null];

    pub fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Array => "array",
            Self::Object => "object",
            Self::Null => "null",
        }
    }

    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Boolean,
            Value::Number(number) if !number.as_str().contains(['.', 'e', 'E']) => Self::Integer,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::String,
            Value::Array(_) => Self::Array,
            Value::Object(_) => Self::Object,
        }
    }

    pub fn admits(self, value: &Value) -> bool {
        match self {
            Self::Number => value.is_number(),
            Self::Integer => Self::of(value) == self || value.as_f64().is_some_and(|number| number.fract() == 0.0),
            _ => Self::of(value) == self,
        }
    }

    /// The types that one schema object names.
    pub fn declared(node: &Object) -> Vec<Self> {
        let names = node.get("type").map_or(&[][..], json::items_or_self);
        Self::ALL.into_iter().filter(|kind| names.iter().any(|name| name == kind.name())).collect()
    }
}

/// The branches of one schema object's `oneOf` and `anyOf`, a list for each.
pub fn unions(node: &Object) -> impl Iterator<Item = &[Value]> {
    ["oneOf", "anyOf"]
        .into_iter()
        .filter_map(|keyword| node.get(keyword))
        .map(json::items)
        .filter(|branches| !branches.is_empty())
}

/// The schemas that may or may not apply beside one schema object.
fn options(node: &Object) -> impl Iterator<Item = &Value> {
    unions(node).flatten().chain(node.get("then")).chain(node.get("else"))
}

impl<'a> View<'a> {
    /// What must all hold: `roots`, and what their `$ref`s and `allOf`s lead to.
    pub fn all(schemas: &'a dyn Schemas, roots: impl IntoIterator<Item = &'a Value>) -> Self {
        Self::new(schemas, roots.into_iter().collect(), false)
    }

    /// What may hold: the branches of unions too. For flags and help, which offer every variant.
    pub fn any(schemas: &'a dyn Schemas, roots: impl IntoIterator<Item = &'a Value>) -> Self {
        Self::new(schemas, roots.into_iter().collect(), true)
    }

    fn new(schemas: &'a dyn Schemas, roots: Vec<&'a Value>, through_unions: bool) -> Self {
        let mut view = Self { schemas, roots: roots.clone(), nodes: Vec::new() };
        view.extend(roots, through_unions);
        view
    }

    /// `any`, with the subtypes that the schema's own discriminator maps to.
    pub fn with_subtypes(schemas: &'a dyn Schemas, root: &'a Value) -> Self {
        let subtypes = Self::all(schemas, [root]).discriminator().map(|(_, mapping)| mapping.values());
        Self::any(schemas, std::iter::once(root).chain(subtypes.into_iter().flatten()))
    }

    /// This view with one more schema that must hold.
    pub fn and(&self, schema: &'a Value) -> Self {
        let mut view = self.clone();
        view.roots.push(schema);
        view.extend(vec![schema], false);
        view
    }

    pub fn of(&self, roots: impl IntoIterator<Item = &'a Value>) -> Self {
        Self::all(self.schemas, roots)
    }

    /// The same value, with every union opened.
    pub fn widened(&self) -> Self {
        let mut view = self.clone();
        view.extend(self.nodes.iter().flat_map(|node| options(node)).collect(), true);
        view
    }

    fn extend(&mut self, mut pending: Vec<&'a Value>, through_unions: bool) {
        pending.reverse();
        while let Some(schema) = pending.pop() {
            let Some(node) = schema.as_object().filter(|node| !self.has(node)) else { continue };
            self.nodes.push(node);
            let start = pending.len();
            pending.extend(node.get("$ref").and_then(Value::as_str).and_then(|id| self.schemas.schema(id)));
            pending.extend(node.get("allOf").map_or(&[][..], json::items));
            if through_unions {
                pending.extend(options(node));
            }
            pending[start..].reverse();
        }
    }

    pub fn has(&self, node: &Object) -> bool {
        self.nodes.iter().any(|known| std::ptr::eq(*known, node))
    }

    pub fn each<'s>(&'s self, keyword: &'s str) -> impl Iterator<Item = &'a Value> + 's {
        self.nodes.iter().filter_map(move |node| node.get(keyword))
    }

    pub fn get(&self, keyword: &str) -> Option<&'a Value> {
        self.each(keyword).next()
    }

    pub fn is(&self, keyword: &str) -> bool {
        self.each(keyword).any(|value| value == true)
    }

    pub fn text(&self, keyword: &str) -> &'a str {
        self.get(keyword).and_then(Value::as_str).unwrap_or_default()
    }

    /// The discriminating property and each value's schema. One inherited through `allOf` is a
    /// parent's, and would offer this schema's siblings.
    pub fn discriminator(&self) -> Option<(&'a str, &'a Object)> {
        let own = self.nodes.iter().find(|node| !node.contains_key("$ref"))?.get("discriminator")?;
        Some((own["propertyName"].as_str()?, own["mapping"].as_object()?))
    }

    /// The types named or implied, in `Type::ALL`'s order and without null. Empty means any.
    pub fn types(&self) -> Vec<Type> {
        let mut found = Vec::new();
        for node in &self.nodes {
            let declared = Type::declared(node);
            if declared.is_empty() {
                found.extend(node.get("enum").map_or(&[][..], json::items).iter().map(Type::of));
                found.extend(node.contains_key("properties").then_some(Type::Object));
                found.extend(node.contains_key("items").then_some(Type::Array));
            }
            found.extend(declared);
        }
        if found.is_empty() {
            found.extend(self.get("minimum").or(self.get("maximum")).map(|_| Type::Number));
            found.extend(
                self.get("default")
                    .filter(|default| default.is_boolean() || default.is_number())
                    .map(|default| if default.is_number() { Type::Number } else { Type::Boolean }),
            );
        }
        Type::ALL.into_iter().filter(|kind| *kind != Type::Null && found.contains(kind)).collect()
    }

    /// The values that the enums list, without null.
    pub fn values(&self) -> Vec<&'a Value> {
        let mut seen = std::collections::HashSet::new();
        self.each("enum").flat_map(json::items).filter(|value| !value.is_null() && seen.insert(*value)).collect()
    }

    /// Each property's declarations, in the order written.
    pub fn properties(&self) -> IndexMap<&'a str, Vec<&'a Value>> {
        let mut found: IndexMap<_, Vec<_>> = IndexMap::new();
        for (name, schema) in self.each("properties").flat_map(json::fields) {
            found.entry(name.as_str()).or_default().push(schema);
        }
        found
    }

    /// The schemas of one property, or else of properties that are not listed.
    pub fn property(&self, name: &str) -> Self {
        let declared: Vec<_> = self.each("properties").filter_map(|properties| properties.get(name)).collect();
        let has_patterns = self.get("patternProperties").is_some();
        if declared.is_empty() && !has_patterns {
            self.of(self.each("additionalProperties").chain(self.each("unevaluatedProperties")))
        } else {
            self.of(declared)
        }
    }

    pub fn items(&self) -> Self {
        self.of(self.each("items"))
    }

    pub fn is_read_only(&self, property: &str) -> bool {
        self.each("properties").any(|properties| properties[property]["readOnly"] == true)
    }

    /// The properties that a request must have.
    pub fn required(&self) -> Vec<&'a str> {
        let mut names: Vec<&str> = Vec::new();
        for name in self.each("required").flat_map(json::items).filter_map(Value::as_str) {
            if !names.contains(&name) && !self.is_read_only(name) {
                names.push(name);
            }
        }
        names
    }

    /// Whether a multipart field with this schema, or each of its items, is a file.
    pub fn is_file(&self) -> bool {
        let binary = |view: &Self| view.is("file") || view.each("format").any(|format| format == "binary");
        let wide = self.widened();
        binary(&wide) || binary(&wide.items().widened())
    }

    /// A short name for the type: `string`, `integer[]`, `string|object`.
    pub fn type_name(&self) -> String {
        let names = |view: &Self| view.types().iter().map(|kind| kind.name()).collect::<Vec<_>>();
        let wide = self.widened();
        let mut found: Vec<String> = names(&wide).into_iter().map(str::to_owned).collect();
        if let (Some(array), [item]) =
            (found.iter_mut().find(|name| *name == "array"), &names(&wide.items().widened())[..])
        {
            *array = format!("{item}[]");
        }
        if found.is_empty() { "any".to_owned() } else { found.join("|") }
    }
}
