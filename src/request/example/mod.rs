//! Values made from schemas: the smallest valid input for examples, and a full reply for mocks.

mod maker;
mod pattern;

use serde_json::{Value, json};

use super::{Flag, body, coerce, flags_of, validate};
use crate::catalog::Api;
use crate::error::{Control, Setting};
use crate::json;
use crate::model::schema::{Schemas, View};
use crate::model::{Location, Operation};

pub use maker::reply;

pub const EXAMPLE_FILE: &str = "example.bin";

/// A required parameter's default, unless the description's own schema refuses it.
pub(crate) fn usable_default(flag: &Flag) -> Option<Value> {
    let view = flag.constraints();
    let default = coerce::from_json(flag, view.get("default")?.clone());
    (is_presentable(&default) && validate::accepts(&view, &default)).then_some(default)
}

/// The input of a valid call.
pub(crate) fn settings(api: &Api, operation: &Operation) -> Vec<Setting> {
    let schemas: &dyn Schemas = api;
    let make = |schema: &Value, name: &str| maker::input(schemas, schema, name);
    let content = operation.preferred_content();
    let flags = flags_of(schemas, operation, content);
    let mut settings = Vec::new();
    for flag in
        flags.iter().filter(|flag| flag.required && flag.location != Location::Body && usable_default(flag).is_none())
    {
        let value = flag.declarations.first().map(|schema| make(schema, flag.wire)).unwrap_or_default();
        // An empty object would put nothing in the URL.
        let value = if value == json!({}) { filled_object(&flag.view(), make) } else { value };
        settings.extend(
            flag_settings(flag, &value)
                .unwrap_or_else(|| vec![Control::Params.set_to(json!({flag.wire: value}).to_string())]),
        );
    }
    let Some(content) = content else { return settings };
    if !body::is_structured(schemas, content) {
        settings.push(Control::Data.set_to(format!("@{EXAMPLE_FILE}")));
        return settings;
    }
    let mut value = make(&content.schema, "value");
    if value.is_string() && View::any(schemas, [&content.schema]).types().is_empty() {
        value = json!({});
    }
    let samples = api.samples(operation).unwrap_or_default();
    let written = samples
        .request_examples
        .iter()
        .filter(|(media_type, _)| *media_type == content.media_type)
        .filter_map(|(_, id)| api.schema(id));
    let view = View::all(schemas, [&content.schema]);
    let is_flag = |name: &String| flags.iter().any(|flag| flag.location == Location::Body && flag.wire == name);
    let fits = |mixed: &Value| validate::accepts(&view, mixed) && json::fields(mixed).all(|(name, _)| is_flag(name));
    value = written.filter_map(|example| borrowed(&value, example)).find(fits).unwrap_or(value);
    let field = |name: &str| flags.iter().find(|flag| flag.location == Location::Body && flag.wire == name);
    if let Value::Object(fields) = &mut value {
        fields.retain(|name, _| !operation.idempotency.as_ref().is_some_and(|key| key.is_at(Location::Body, name)));
        fields.iter_mut().filter(|(name, _)| field(name).is_some_and(Flag::is_file)).for_each(|(_, file)| {
            *file = if file.is_array() { json!([EXAMPLE_FILE]) } else { json!(EXAMPLE_FILE) };
        });
    }
    let as_flags = value.as_object().and_then(|fields| {
        fields.iter().map(|(name, value)| flag_settings(field(name)?, value)).collect::<Option<Vec<_>>>()
    });
    settings.extend(as_flags.map_or_else(|| vec![Control::Data.set_to(value.to_string())], |each| each.concat()));
    settings
}

/// A valid value for one field.
pub(crate) fn of_field(api: &Api, flag: &Flag) -> Option<Vec<Setting>> {
    let value = maker::input(api, flag.declarations.first()?, flag.wire);
    (is_presentable(&value) && validate::accepts(&flag.constraints(), &value)).then(|| flag_settings(flag, &value))?
}

/// A made body with the short values of the description's own example in its fields. One that needs no
/// field takes the example's first, since an empty body shows nothing.
fn borrowed(made: &Value, example: &Value) -> Option<Value> {
    let mut fields = made.as_object()?.clone();
    let is_empty = fields.is_empty();
    let usable = example.as_object()?.iter().filter(|(_, value)| is_short(value) && is_presentable(value));
    for (name, value) in usable.take(if is_empty { 1 } else { usize::MAX }) {
        if is_empty || fields.contains_key(name) {
            fields.insert(name.clone(), value.clone());
        }
    }
    Some(fields.into())
}

fn is_short(value: &Value) -> bool {
    value.to_string().len() <= if value.is_string() { 50 } else { 130 }
}

fn filled_object(view: &View, make: impl Fn(&Value, &str) -> Value) -> Value {
    let first = view
        .properties()
        .into_iter()
        .next()
        .and_then(|(name, schemas)| Some(json!({name: make(schemas.first()?, name)})));
    first.unwrap_or_else(|| json!({"key": "value"}))
}

/// The texts that give `flag` this value, if any do.
fn flag_settings(flag: &Flag, value: &Value) -> Option<Vec<Setting>> {
    let repeated: Vec<String> = json::items_or_self(value).iter().map(json::to_text).collect();
    let gives_value = |texts: &Vec<String>| {
        let is_refused =
            texts.is_empty() || (value.is_array() && matches!(&texts[..], [only] if coerce::reads_as_list(only)));
        !is_refused
            && coerce::from_texts(flag, texts).is_ok_and(|read| {
                read == *value || (flag.location != Location::Body && json::to_text(&read) == json::to_text(value))
            })
    };
    let texts = [repeated, vec![value.to_string()]].into_iter().find(gives_value)?;
    let setting = |text: String| Setting {
        name: flag.named(),
        value: Some(text).filter(|text| !flag.is_switch() || text != "true"),
    };
    Some(texts.into_iter().map(setting).collect())
}

/// Whether a value reads well in an example, and is allowed in every place of a request.
fn is_presentable(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            !matches!(text.trim(), "" | "." | ".." | "-" | "/")
                && !text.contains(crate::text::is_unprintable)
                && !text.contains("..")
                && !text.contains(';')
        }
        Value::Array(items) => !items.is_empty() && items.iter().all(is_presentable),
        other => !other.is_null(),
    }
}
