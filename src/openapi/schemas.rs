//! Schemas of every dialect, rewritten into one small JSON Schema vocabulary. A `$ref` becomes the id
//! of a shared schema, so that cycles and reuse cost nothing.

use serde_json::{Value, json};

use super::node::{Dialect, Node};
use super::pool::Pool;
use crate::json::{self, Object};
use crate::model::media::Media;
use crate::model::schema::{DYNAMIC_ANCHORS, FOREIGN, NEVER, Type, UNCHECKED};

/// More than any help page or `schema` shows.
const DESCRIPTION_BYTES: usize = 800;

pub fn clipped(text: &str) -> &str {
    crate::text::head(text, DESCRIPTION_BYTES)
}

impl<'a> Pool<'a> {
    pub fn lower(&mut self, node: Node<'a>) -> Value {
        let Value::Object(written) = node.value else {
            if !node.value.is_boolean() {
                self.documents.repair(node, "accepts any value here: a schema must be an object");
            }
            return if node.value == false { json!({NEVER: true}) } else { json!({}) };
        };
        // Before 3.1, the keywords beside a `$ref` constrain nothing.
        let constrains = node.document.dialect == Dialect::OpenApi31
            || !node.get("$ref").is_some_and(|reference| reference.value.is_string());
        let mut schema = Object::with_capacity(written.len());
        for (keyword, child) in node.fields() {
            let lowered = self
                .annotation(node, keyword, child)
                .or_else(|| constrains.then(|| self.constraint(node, keyword, child))?);
            if let Some((keyword, value)) = lowered {
                schema.insert(keyword.to_owned(), value);
            }
        }
        if constrains {
            self.mend(node, &mut schema);
        }
        if node.document.dialect == Dialect::OpenApi31 {
            for (name, pointer) in node.document.resources().dynamic_anchors(node) {
                let id = node.root().below(pointer).map(|anchored| self.share(name, anchored));
                schema.entry(DYNAMIC_ANCHORS).or_insert(json!({}))[name] = id.unwrap_or_default();
            }
        }
        Value::Object(schema)
    }

    /// The schema that it names here, and the `anchor` by which one further out may take that one's place.
    fn dynamic_reference(&mut self, from: Node<'a>, reference: &str) -> Option<Value> {
        let (id, target) = (self.reference(from, reference)?, self.documents.follow(from, reference).ok()?);
        let anchor =
            reference.split_once('#').map(|(_, name)| name).filter(|name| target.value["$dynamicAnchor"] == *name);
        Some(json!({"id": id, "anchor": anchor}))
    }

    fn annotation(&mut self, node: Node<'a>, keyword: &'a str, child: Node<'a>) -> Option<(&'a str, Value)> {
        let value = child.value;
        Some(match keyword {
            "$ref" => self.reference(node, value.as_str()?).map_or((UNCHECKED, true.into()), |id| (keyword, id)),
            "description" => (keyword, clipped(self.documents.prose(Some(child))).into()),
            "title" if node.get("description").is_none() => ("description", clipped(value.as_str()?).into()),
            "default" | "example" if !value.is_null() => (keyword, value.clone()),
            "x-example" => ("example", value.clone()),
            "examples" => ("example", value.get(0)?.clone()),
            "readOnly" | "writeOnly" | "deprecated" | "nullable" if value == true => (keyword, value.clone()),
            "xml" if value.is_object() => (keyword, value.clone()),
            "contentEncoding" if value == "base64" && node.get("format").is_none() => ("format", "byte".into()),
            "x-nullable" if value == true => ("nullable", value.clone()),
            _ => return None,
        })
    }

    fn constraint(&mut self, node: Node<'a>, keyword: &'a str, child: Node<'a>) -> Option<(&'a str, Value)> {
        let value = child.value;
        Some(match keyword {
            "type" => (keyword, self.types(child)?),
            "const" => ("enum", json!([value])),
            "enum" | "required" if value.as_array().is_some_and(|items| !items.is_empty()) => (keyword, value.clone()),
            "format" if value.is_string() => (keyword, value.clone()),
            "pattern" => self.pattern(child).map_or((UNCHECKED, true.into()), |pattern| (keyword, pattern.into())),
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => (keyword, self.number(child)?.into()),
            "multipleOf" => (keyword, self.number(child).filter(|step| step.as_f64() > Some(0.0))?.into()),
            "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" | "minContains"
            | "maxContains" => {
                let count = self.number(child)?.as_f64().filter(|count| *count >= 0.0 && count.fract() == 0.0)?;
                (keyword, (count as u64).into())
            }
            "uniqueItems" if value == true => (keyword, value.clone()),
            "additionalProperties" | "unevaluatedProperties" if value.is_boolean() => (keyword, value.clone()),
            "items" | "prefixItems" if value.is_array() => {
                ("prefixItems", child.items().map(|item| self.lower(item)).collect())
            }
            "additionalItems" if node.value["items"].is_array() => ("items", self.lower(child)),
            "items"
            | "additionalProperties"
            | "unevaluatedProperties"
            | "unevaluatedItems"
            | "propertyNames"
            | "contains"
            | "not"
            | "if"
            | "then"
            | "else" => (keyword, self.lower(child)),
            "allOf" | "oneOf" | "anyOf" if value.is_array() => {
                (keyword, child.items().map(|item| self.lower(item)).collect())
            }
            "patternProperties" | "dependentSchemas" | "dependentRequired" | "dependencies" => {
                // A list of names is short for a schema that requires them.
                let member = |(name, member): (&str, Node<'a>)| {
                    (
                        name.to_owned(),
                        if member.value.is_array() { json!({"required": member.value}) } else { self.lower(member) },
                    )
                };
                (
                    if keyword == "dependencies" { "dependentSchemas" } else { keyword },
                    Value::Object(child.fields().map(member).collect()),
                )
            }
            "$dynamicRef" => self
                .dynamic_reference(node, value.as_str()?)
                .map_or((UNCHECKED, true.into()), |lowered| (keyword, lowered)),
            "$schema" if !is_standard_dialect(value.as_str()?) => (FOREIGN, true.into()),
            "properties" => {
                // The map of properties is sometimes a reference itself.
                let properties = self.documents.resolve_or_skip(child, "these properties")?.target();
                let mut lowered = Object::with_capacity(properties.value.as_object()?.len());
                lowered.extend(properties.fields().map(|(name, property)| (name.to_owned(), self.property(property))));
                (keyword, Value::Object(lowered))
            }
            _ => return None,
        })
    }

    /// A limit, which is sometimes written as text.
    fn number(&self, node: Node) -> Option<serde_json::Number> {
        let as_text = || {
            node.value
                .as_str()?
                .trim()
                .parse()
                .ok()
                .inspect(|_| self.documents.repair(node, "read this text as a number"))
        };
        node.value.as_number().cloned().or_else(as_text)
    }

    /// Authors sometimes keep the slashes of a JavaScript literal.
    fn pattern(&self, node: Node<'a>) -> Option<&'a str> {
        let pattern = node.value.as_str()?;
        if pattern.starts_with("/^") && pattern.ends_with("/i") {
            self.documents.repair(node, "ignored this pattern, a JavaScript literal that no text could match");
            return None;
        }
        let inner = pattern.strip_prefix('/').and_then(|inner| inner.strip_suffix('/'));
        let literal = inner.filter(|inner| inner.starts_with(['^', '[', '(']) || inner.ends_with('$'));
        literal.inspect(|_| self.documents.repair(node, "dropped the slashes around this pattern")).or(Some(pattern))
    }

    /// `readOnly` is copied up from a shared schema, so that listing flags need not load it.
    fn property(&mut self, node: Node<'a>) -> Value {
        let mut schema = self.lower(node);
        let indirect = node.get("$ref").map(|_| node).or_else(|| node.get("allOf")?.items().next());
        if indirect.and_then(|node| self.documents.resolve(node).ok()).is_some_and(|target| target.is("readOnly")) {
            schema["readOnly"] = true.into();
        }
        schema
    }

    fn types(&self, node: Node) -> Option<Value> {
        let known = |name: &Value| {
            let written = name.as_str().unwrap_or("null");
            if let Some(kind) = Type::ALL.iter().find(|kind| kind.name() == written) {
                return Some(kind.name());
            }
            let meant = match written.to_ascii_lowercase().as_str() {
                "file" => return Some("string"),
                "string" | "str" | "text" | "date" | "datetime" | "date-time" | "uuid" => Some("string"),
                "integer" | "int" | "int32" | "int64" | "long" => Some("integer"),
                "number" | "float" | "double" | "decimal" => Some("number"),
                "boolean" | "bool" => Some("boolean"),
                "array" | "list" => Some("array"),
                "object" | "map" | "dict" => Some("object"),
                _ => None,
            };
            self.documents.repair(node, format!("read the type {written:?} as {}", meant.unwrap_or("any")));
            meant
        };
        match node.value {
            Value::Array(names) => names.iter().map(|name| known(name).map(Value::from)).collect(),
            Value::String(_) => known(node.value).map(Value::from),
            _ => None,
        }
    }

    /// What takes more than one keyword to put right.
    fn mend(&mut self, node: Node<'a>, schema: &mut Object) {
        let written = |keyword: &str| json::member(node.value, keyword).map_or(&Value::Null, |(_, value)| value);
        let content =
            written("contentMediaType").as_str().filter(|_| written("contentEncoding").is_null()).map(Media::of);
        if written("type") == "file" || written("format") == "file" || content == Some(Media::Binary) {
            schema.insert("format".to_owned(), "binary".into());
        }
        if content.is_some_and(|media| !media.is_json()) {
            schema.insert("file".to_owned(), true.into());
        }
        for (exclusive, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
            if written(exclusive) == true {
                let limit = schema.shift_remove(bound);
                schema.extend(limit.map(|limit| (exclusive.to_owned(), limit)));
            }
        }
        if written("x-ms-enum")["modelAsString"] == true || written("x-extensible-enum") == true {
            let known = schema.shift_remove("enum");
            schema.extend(known.and_then(|values| Some(("example".to_owned(), values.get(0)?.clone()))));
        }
        if !written("enum").is_null() || !written("const").is_null() {
            self.mend_enum(node, schema);
        }
        for (name, property) in node
            .get("properties")
            .into_iter()
            .flat_map(Node::fields)
            .filter(|(_, property)| property.get("required").is_some_and(|required| required.value == true))
        {
            self.documents.repair(property, "moved `required: true` to the parent's list");
            if let Value::Array(names) = schema.entry("required").or_insert(json!([])) {
                names.push(name.into());
            }
        }
        if let Some(discriminator) = node.get("discriminator").and_then(|written| self.discriminator(node, written)) {
            schema.insert("discriminator".to_owned(), discriminator);
        }
    }

    /// An enum of another type than its schema's would refuse everything.
    fn mend_enum(&self, node: Node, schema: &mut Object) {
        let types = Type::declared(schema);
        let Some(Value::Array(values)) = schema.get_mut("enum") else { return };
        let misfits =
            |value: &Value| !value.is_null() && !types.is_empty() && !types.iter().any(|kind| kind.admits(value));
        if !values.iter().any(misfits) {
            return;
        }
        self.documents.repair(node, "made the enum's values fit the schema's type");
        if types.contains(&Type::Array) {
            let values = schema.shift_remove("enum").unwrap_or_default();
            if let Value::Object(items) = schema.entry("items").or_insert(json!({})) {
                items.entry("enum").or_insert(values);
            }
            return;
        }
        for value in values.iter_mut().filter(|value| misfits(value)) {
            let text = json::to_text(value);
            *value = if types.contains(&Type::String) { text.into() } else { text.parse().unwrap_or_default() };
        }
        if values.iter().all(|value| value.is_null() || misfits(value)) {
            schema.shift_remove("enum");
        }
    }

    /// The discriminator with its whole mapping, including what the names of schemas imply.
    fn discriminator(&mut self, node: Node<'a>, written: Node<'a>) -> Option<Value> {
        let property = written.value.as_str().or(written.value["propertyName"].as_str())?;
        let mut mapping = Object::new();
        for (value, target) in written.get("mapping").into_iter().flat_map(Node::fields) {
            let name = target.value.as_str()?;
            let reference = if name.contains(['/', '#']) || name.ends_with("ml") {
                name.to_owned()
            } else {
                format!("#/components/schemas/{name}")
            };
            mapping.extend(self.reference(target, &reference).map(|id| (value.to_owned(), json!({"$ref": id}))));
        }
        if mapping.is_empty() {
            for (name, subtype) in self.subtypes_of(node) {
                let value = ["x-ms-discriminator-value", "x-discriminator-value"]
                    .iter()
                    .find_map(|key| subtype.value[key].as_str());
                mapping.insert(value.unwrap_or(name).to_owned(), json!({"$ref": self.share(name, subtype)}));
            }
        }
        Some(json!({"propertyName": property, "mapping": mapping}))
    }
}

fn is_standard_dialect(uri: &str) -> bool {
    ["json-schema.org/", "spec.openapis.org/"].iter().any(|home| uri.contains(home))
}
