//! Makes a value that a schema accepts.

use std::cell::Cell;

use serde_json::{Value, json};

use super::{EXAMPLE_FILE, is_presentable, is_short, pattern};
use crate::json::{self, Object};
use crate::model::schema::{self, Schemas, Type, View};
use crate::request::validate;

/// Bounds the work on schemas that are cyclic or vast.
const FUEL: usize = 4000;

const MAX_DEPTH: usize = 16;

const MOST_ITEMS: u64 = 1000;

const LONGEST_TEXT: u64 = 4096;

struct Maker {
    /// How deep optional fields are filled in. Requests have none.
    optional_depth: usize,
    fuel: Cell<usize>,
}

/// A reply with every field, to a depth that keeps it readable.
pub fn reply(schemas: &dyn Schemas, schema: &Value) -> Value {
    Maker { optional_depth: 5, fuel: Cell::new(FUEL / 8) }.make(&View::all(schemas, [schema]), "", 0)
}

/// The smallest valid input. `name` is what it is called, which makes for a telling text.
pub fn input(schemas: &dyn Schemas, schema: &Value, name: &str) -> Value {
    Maker { optional_depth: 0, fuel: Cell::new(FUEL) }.make(&View::all(schemas, [schema]), name, 0)
}

impl Maker {
    fn make(&self, view: &View, name: &str, depth: usize) -> Value {
        self.fuel.set(self.fuel.get().saturating_sub(1));
        if depth > MAX_DEPTH || (self.fuel.get() == 0 && self.optional_depth == 0) {
            return Value::Null;
        }
        let is_reply = self.optional_depth > 0;
        // A whole body's example has optional fields, and a slash pair cannot stand in a path.
        let suits = |value: &&Value| {
            is_reply || (is_short(value) && !(depth == 0 && (value.is_object() || json::to_text(value).contains("//"))))
        };
        let offered = view
            .each("example")
            .chain(view.each("default").filter(|value| is_presentable(value)))
            .filter(suits)
            .chain(view.values())
            .filter(|value| is_reply || is_presentable(value));
        if let Some(value) = offered.take(20).find(|value| validate::accepts(view, value)) {
            return value.clone();
        }
        let is_open =
            |branches: &&[Value]| !branches.iter().filter_map(Value::as_object).any(|branch| view.has(branch));
        if let Some(branches) = view.nodes.iter().flat_map(|node| schema::unions(node)).find(is_open) {
            let mut made = branches.iter().map(|branch| self.make(&view.and(branch), name, depth + 1));
            let first = made.next().unwrap_or_default();
            let fits = |value: &Value| is_presentable(value) && (is_reply || validate::accepts(view, value));
            return if fits(&first) { first } else { made.find(fits).unwrap_or(first) };
        }
        if let Some(listed) = view.get("enum").and_then(|values| values.get(0)) {
            return listed.clone();
        }
        let allowed = |kind: &Type| {
            view.nodes.iter().map(|node| Type::declared(node)).all(|types| {
                types.is_empty() || types.contains(kind) || (*kind == Type::Integer && types.contains(&Type::Number))
            })
        };
        let is_null = view.nodes.iter().any(|node| Type::declared(node) == [Type::Null]);
        match view.types().into_iter().find(allowed) {
            None if is_null => Value::Null,
            None if view.get("required").is_some() || view.get("additionalProperties").is_some() => {
                self.object(view, depth)
            }
            None if is_reply => json!({}),
            None | Some(Type::String | Type::Null) => self.text(view, name).into(),
            Some(Type::Integer | Type::Number) => self.number(view),
            // A made-up reply must not say that it failed or that more pages follow.
            Some(Type::Boolean) => (!is_reply || matches!(name, "ok" | "success")).into(),
            Some(Type::Array) => self.array(view, name, depth),
            Some(Type::Object) => self.object(view, depth),
        }
    }

    fn object(&self, view: &View, depth: usize) -> Value {
        let mut fields = Object::new();
        let required = view.required();
        let fewest = view.each("minProperties").filter_map(Value::as_u64).max().unwrap_or(0).min(MOST_ITEMS) as usize;
        let properties = view.properties();
        let listed =
            properties.keys().copied().chain(required.iter().copied().filter(|name| !properties.contains_key(name)));
        for name in listed {
            let is_wanted = match self.optional_depth {
                0 => required.contains(&name) || (fields.len() + required.len() < fewest && !view.is_read_only(name)),
                deepest => depth < deepest && (self.fuel.get() > 0 || depth <= 1),
            };
            if is_wanted {
                fields.insert(name.to_owned(), self.make(&view.property(name), name, depth + 1));
            }
        }
        for number in fields.len()..fewest {
            fields.insert(format!("key{number}"), self.make(&view.property("key"), "value", depth + 1));
        }
        self.tag(view, &mut fields, depth);
        Value::Object(fields)
    }

    /// Makes a discriminated object name the variant that it was made as.
    fn tag(&self, view: &View, fields: &mut Object, depth: usize) {
        for discriminator in view.each("discriminator") {
            let Some(property) = discriminator["propertyName"].as_str() else { continue };
            let variants = || json::fields(&discriminator["mapping"]);
            let is_current = |variant: &Value| view.of([variant]).nodes.get(1).is_some_and(|target| view.has(target));
            let given = fields.get(property).and_then(Value::as_str).and_then(|tag| discriminator["mapping"].get(tag));
            let allowed = |tag: &str| validate::accepts(&view.property(property), &tag.into());
            match (given, variants().take(50).find(|(tag, variant)| is_current(variant) && allowed(tag))) {
                (Some(variant), _) if is_current(variant) => {}
                (_, Some((tag, _))) if fields.contains_key(property) => {
                    drop(fields.insert(property.to_owned(), tag.as_str().into()))
                }
                (Some(variant), _) => {
                    fields.extend(self.object(&view.and(variant), depth + 1).as_object().cloned().unwrap_or_default())
                }
                (None, _) => {}
            }
        }
    }

    fn array(&self, view: &View, name: &str, depth: usize) -> Value {
        let bound = |keyword: &str| view.get(keyword).and_then(Value::as_u64);
        let is_exhausted = depth > 8 || (self.optional_depth > 0 && (depth >= self.optional_depth || name == "errors"));
        let count = bound("minItems")
            .unwrap_or(0)
            .max(u64::from(!is_exhausted))
            .min(bound("maxItems").unwrap_or(MOST_ITEMS).min(MOST_ITEMS));
        let (leading, items) = (view.get("prefixItems").map_or(&[][..], json::items), view.items());
        let mut list: Vec<Value> = Vec::new();
        for position in 0..count as usize {
            let item = self.make(
                &leading.get(position).map_or_else(|| items.clone(), |schema| view.of([schema])),
                &crate::text::singular(name),
                depth + 1,
            );
            let other = || match &item {
                Value::String(text) if items.values().is_empty() => {
                    let longer = Value::from(format!("{text}{position}"));
                    let same_length =
                        || format!("{}{position}", text.get(..text.len().saturating_sub(1)).unwrap_or_default()).into();
                    if validate::accepts(&items, &longer) { longer } else { same_length() }
                }
                Value::Number(number) if items.values().is_empty() => {
                    (number.as_i64().unwrap_or(0).saturating_add(position as i64)).into()
                }
                _ => items.values().get(position).map_or_else(|| item.clone(), |value| (*value).clone()),
            };
            list.push(if view.is("uniqueItems") && list.contains(&item) { other() } else { item.clone() });
        }
        let is_needless = || {
            self.optional_depth == 0
                && bound("minItems").unwrap_or(0) == 0
                && !list.iter().all(|item| validate::accepts(&items, item))
        };
        if is_needless() { json!([]) } else { Value::Array(list) }
    }

    fn number(&self, view: &View) -> Value {
        let bound = |keywords: [&str; 2]| keywords.iter().find_map(|keyword| view.get(keyword)?.as_f64());
        let (low, high) = (bound(["minimum", "exclusiveMinimum"]), bound(["maximum", "exclusiveMaximum"]));
        let step = view.get("multipleOf").and_then(Value::as_f64).unwrap_or(1.0);
        let from_low = low.map(|low| (low / step).ceil() * step);
        let computed = [
            Some(1.0),
            from_low,
            from_low.map(|low| low + step),
            Some(step),
            high,
            high.map(|high| high - step),
            low.zip(high).map(|(low, high)| low.midpoint(high)),
        ];
        let computed = computed.into_iter().flatten().filter_map(|number| number.to_string().parse().ok());
        computed.chain(view.get("minimum").cloned()).find(|number| validate::accepts(view, number)).unwrap_or(1.into())
    }

    fn text(&self, view: &View, name: &str) -> String {
        let shortest = view.each("minLength").filter_map(Value::as_u64).max().unwrap_or(0).min(LONGEST_TEXT) as usize;
        let longest =
            view.each("maxLength").filter_map(Value::as_u64).min().map_or(usize::MAX, |longest| longest as usize);
        let own = crate::text::kebab(name);
        let typical = match view.text("format") {
            "binary" => EXAMPLE_FILE,
            "date-time" => "2027-03-01T09:00:00Z",
            "date" => "2027-03-01",
            "uuid" => "123e4567-e89b-42d3-a456-426614174000",
            "email" => "user@example.com",
            "uri" | "url" => "https://example.com",
            "ipv4" => "192.0.2.1",
            "byte" => "ZXhhbXBsZQ==",
            "int64" | "int32" | "uint64" => "1",
            _ if own.is_empty() => "text",
            _ => &own,
        };
        let sized = |text: &str| {
            text.chars()
                .chain(std::iter::repeat('x'))
                .take(text.chars().count().max(shortest).min(longest))
                .collect::<String>()
        };
        let from_patterns = view
            .each("pattern")
            .filter_map(|pattern| pattern::matching(pattern.as_str()?, shortest))
            .flat_map(|text| [sized(&text), text]);
        let mut candidates =
            std::iter::once(sized(typical)).chain(from_patterns).chain([sized("Aa1!aaaa"), sized("a1")]);
        candidates.find(|text| validate::accepts(view, &text.as_str().into())).unwrap_or_else(|| typical.to_owned())
    }
}
