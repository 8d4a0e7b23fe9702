//! Schemas of every dialect, rewritten into one small JSON Schema vocabulary. A `$ref` becomes the id
//! of a shared schema, so that cycles and reuse cost nothing.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::documents::Documents;
use super::node::{Dialect, Node};
use crate::error::{Phrase, phrase};
use crate::json::{self, Object};
use crate::model::media::Media;
use crate::model::schema::Type;
use crate::parallel;

/// More than any help page or `schema` shows.
const DESCRIPTION_BYTES: usize = 800;

type Named<'a> = Vec<(&'a str, Node<'a>)>;

pub struct Pool<'a> {
    documents: &'a Documents<'a>,
    ids: HashMap<usize, String>,
    uses: HashMap<String, usize>,
    taken: HashSet<String>,
    pending: Vec<(String, Node<'a>)>,
    examples: Vec<(String, &'a Value)>,
    /// For each document that was asked about, the schemas that extend each schema through `allOf`.
    subtypes: HashMap<usize, HashMap<usize, Named<'a>>>,
}

pub fn clipped(text: &str) -> &str {
    crate::text::head(text, DESCRIPTION_BYTES)
}

impl<'a> Pool<'a> {
    pub fn new(documents: &'a Documents<'a>) -> Self {
        Self {
            documents,
            ids: HashMap::new(),
            uses: HashMap::new(),
            taken: HashSet::new(),
            pending: Vec::new(),
            examples: Vec::new(),
            subtypes: HashMap::new(),
        }
    }

    /// Every shared schema and example, as JSON by id.
    pub fn finish(mut self) -> Vec<(String, Vec<u8>)> {
        const WORTH_THREADS: usize = 100;
        let is_large = self.pending.len() + self.examples.len() > WORTH_THREADS;
        let produce = |give: &mut dyn FnMut((String, Cow<'a, Value>))| {
            self.examples.drain(..).for_each(|(id, example)| give((id, Cow::Borrowed(example))));
            while let Some((id, node)) = self.pending.pop() {
                give((id, Cow::Owned(self.lower(node))));
            }
        };
        parallel::map_produced(is_large, produce, |(id, value)| (id, serde_json::to_vec(&value).unwrap_or_default()))
    }

    /// Stores an example as it is, and gives its id.
    pub fn example(&mut self, node: Node<'a>) -> String {
        // One past the node's address is no node's, so an example is never taken for a schema.
        let (id, is_new) = self.id_for(node.address() + 1, "example");
        if is_new {
            self.examples.push((id.clone(), node.value));
        }
        id
    }

    fn id_for(&mut self, address: usize, name: &str) -> (String, bool) {
        if let Some(id) = self.ids.get(&address) {
            return (id.clone(), false);
        }
        let uses = self.uses.entry(name.to_owned()).or_default();
        let id = loop {
            *uses += 1;
            let id = if *uses == 1 { name.to_owned() } else { format!("{name}-{uses}") };
            if self.taken.insert(id.clone()) {
                break id;
            }
        };
        self.ids.insert(address, id.clone());
        (id, true)
    }

    fn share(&mut self, name: &str, node: Node<'a>) -> Value {
        let (id, is_new) = self.id_for(node.address(), name);
        if is_new {
            self.pending.push((id.clone(), node));
        }
        id.into()
    }

    fn reference(&mut self, from: Node<'a>, reference: &str) -> Option<Value> {
        let report = |cause: Phrase| self.documents.repair(from, phrase!("accepts any value here: ", cause));
        let target = self.documents.follow(from, reference).map_err(report).ok()?;
        let name = reference.rsplit(['/', '#']).find(|part| !part.is_empty()).unwrap_or("schema");
        Some(
            self.share(
                [".json", ".yaml", ".yml"].iter().fold(name, |name, ending| name.trim_end_matches(ending)),
                target,
            ),
        )
    }

    pub fn lower(&mut self, node: Node<'a>) -> Value {
        let Value::Object(written) = node.value else {
            if !node.value.is_boolean() {
                self.documents.repair(node, "accepts any value here: a schema must be an object");
            }
            return if node.value == false { json!({"never": true}) } else { json!({}) };
        };
        // Before 3.1, the keywords beside a `$ref` constrain nothing.
        let constrains = node.document.dialect == Dialect::OpenApi31
            || !node.get("$ref").is_some_and(|reference| reference.value.is_string());
        let mut schema = Object::with_capacity(written.len());
        for (keyword, child) in node.fields() {
            let lowered = self
                .annotation(node, keyword, child)
                .or_else(|| constrains.then(|| self.constraint(keyword, child))?);
            if let Some((keyword, value)) = lowered {
                schema.insert(keyword.to_owned(), value);
            }
        }
        if constrains {
            self.mend(node, &mut schema);
        }
        Value::Object(schema)
    }

    fn annotation(&mut self, node: Node<'a>, keyword: &'a str, child: Node<'a>) -> Option<(&'a str, Value)> {
        let value = child.value;
        Some(match keyword {
            "$ref" => (keyword, self.reference(node, value.as_str()?)?),
            "description" => (keyword, clipped(self.documents.prose(Some(child))).into()),
            "title" if node.get("description").is_none() => ("description", clipped(value.as_str()?).into()),
            "default" | "example" if !value.is_null() => (keyword, value.clone()),
            "x-example" => ("example", value.clone()),
            "examples" => ("example", value.get(0)?.clone()),
            "readOnly" | "deprecated" | "nullable" if value == true => (keyword, value.clone()),
            "x-nullable" if value == true => ("nullable", value.clone()),
            _ => return None,
        })
    }

    fn constraint(&mut self, keyword: &'a str, child: Node<'a>) -> Option<(&'a str, Value)> {
        let value = child.value;
        Some(match keyword {
            "type" => (keyword, self.types(child)?),
            "const" => ("enum", json!([value])),
            "enum" | "required" if value.as_array().is_some_and(|items| !items.is_empty()) => (keyword, value.clone()),
            "format" if value.is_string() => (keyword, value.clone()),
            "pattern" if value.as_str().is_some_and(|pattern| pattern.starts_with("/^") && pattern.ends_with("/i")) => {
                self.documents.repair(child, "ignored this pattern, a JavaScript literal that no text could match");
                return None;
            }
            "pattern" => {
                // Some authors keep the slashes of a JavaScript literal.
                let pattern = value.as_str()?;
                let literal = pattern
                    .strip_prefix('/')
                    .and_then(|inner| inner.strip_suffix('/'))
                    .filter(|inner| inner.starts_with(['^', '[', '(']) || inner.ends_with('$'));
                (
                    keyword,
                    literal
                        .inspect(|_| self.documents.repair(child, "dropped the slashes around this pattern"))
                        .unwrap_or(pattern)
                        .into(),
                )
            }
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf" if value.is_number() => {
                (keyword, value.clone())
            }
            "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => {
                (keyword, value.as_u64()?.into())
            }
            "uniqueItems" if value == true => (keyword, value.clone()),
            "additionalProperties" | "unevaluatedProperties" if value.is_boolean() => {
                ("additionalProperties", value.clone())
            }
            "items" | "prefixItems" if value.is_array() => {
                ("prefixItems", child.items().map(|item| self.lower(item)).collect())
            }
            "items" | "additionalProperties" => (keyword, self.lower(child)),
            "allOf" | "oneOf" | "anyOf" if value.is_array() => {
                (keyword, child.items().map(|item| self.lower(item)).collect())
            }
            // Conditions are not checked, but the fields that they bring are known.
            "then" | "else" => (keyword, self.lower(child)),
            "patternProperties" | "dependentSchemas" => ("patternProperties", true.into()),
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
        let written = |keyword: &str| json::field(node.value, keyword).unwrap_or(&Value::Null);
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

    fn subtypes_of(&mut self, parent: Node<'a>) -> Named<'a> {
        let (root, documents) = (parent.root(), self.documents);
        let by_parent = self.subtypes.entry(root.address()).or_insert_with(|| {
            let mut by_parent: HashMap<_, Vec<_>> = HashMap::new();
            let home = root.get("definitions").or_else(|| root.get("components")?.get("schemas"));
            for (name, schema) in home.into_iter().flat_map(Node::fields) {
                for part in schema
                    .get("allOf")
                    .into_iter()
                    .flat_map(Node::items)
                    .filter_map(|part| documents.resolve(part).ok())
                {
                    by_parent.entry(part.target().address()).or_default().push((name, schema));
                }
            }
            by_parent
        });
        by_parent.get(&parent.address()).cloned().unwrap_or_default()
    }
}
