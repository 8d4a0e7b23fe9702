//! A schema as a compact sketch of its values: `{"title*": "string", "labels": ["string"]}`.

use serde_json::{Value, json};

use crate::json::{self, Object};
use crate::model::schema::{Type, View};
use crate::text;

/// The deepest sketch whose JSON is within `budget` bytes, or else the shallowest.
pub fn within(view: &View, budget: usize) -> Value {
    const DEEPEST: usize = 5;
    let mut best = sketch(view, 1, &mut Vec::new());
    for depth in 2..=DEEPEST {
        if best.to_string().len() * 3 > budget * 2 {
            break;
        }
        let deeper = sketch(view, depth, &mut Vec::new());
        if deeper == best || deeper.to_string().len() > budget {
            break;
        }
        best = deeper;
    }
    best
}

/// Required fields end in `*`, an unopened object is `"object"`, and a repeat is `"recursive NAME"`.
fn sketch<'a>(view: &View<'a>, depth: usize, open: &mut Vec<&'a str>) -> Value {
    let wide = view.widened();
    let id = wide.get("$ref").and_then(Value::as_str);
    if let Some(id) =
        id.filter(|id| open.contains(id) && (wide.get("properties").is_some() || wide.get("items").is_some()))
    {
        return format!("recursive {id}").into();
    }
    let (types, values, properties) = (wide.types(), wide.values(), wide.properties());
    let before = open.len();
    open.extend(id);
    let sketched = if !properties.is_empty() && depth > 0 {
        let required = view.required();
        let field = |(name, schemas): (&str, Vec<&'a Value>)| {
            (
                format!("{name}{}", if required.contains(&name) { "*" } else { "" }),
                sketch(&view.of(schemas), depth - 1, open),
            )
        };
        Value::Object(properties.into_iter().map(field).collect::<Object>())
    } else if types == [Type::Array] && open.len() < json::MAX_DEPTH {
        open.push("");
        json!([sketch(&wide.items(), depth, open)])
    } else if !values.is_empty() && types.len() == 1 {
        text::listing(&values.iter().map(|value| json::to_text(value)).collect::<Vec<_>>(), 12)
            .replace(", ", "|")
            .into()
    } else {
        view.type_name().into()
    };
    open.truncate(before);
    sketched
}

/// The variants of a union or a discriminator, each by its name or the fields that it needs.
pub fn variants(view: &View) -> Vec<String> {
    if let Some((property, mapping)) = view.discriminator().filter(|(_, mapping)| !mapping.is_empty()) {
        return mapping.keys().map(|value| format!("{property}={value}")).collect();
    }
    let branches = view.nodes.iter().flat_map(|node| crate::model::schema::unions(node)).flatten();
    let label = |branch: &Value| {
        let needs = view.of([branch]).required().join(" + ");
        Some(needs).filter(|needs| !needs.is_empty()).or(branch["$ref"].as_str().map(str::to_owned))
    };
    let labels: indexmap::IndexSet<String> = branches.filter_map(label).collect();
    if labels.len() > 1 { labels.into_iter().collect() } else { Vec::new() }
}
