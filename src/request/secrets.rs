//! Finds the secrets among a call's input, so that nothing shows them later.

use indexmap::IndexMap;
use serde_json::Value;

use super::Flag;
use crate::json;
use crate::model::schema::View;
use crate::model::{Body, Call, Location, Target};
use crate::secret::Redactor;

/// `body` is the schema of the body as a whole.
pub fn remember(call: &Call, flags: &[Flag], body: &View, redactor: &Redactor) {
    let view = |location: Location, name: &str| {
        let flag = flags.iter().find(|flag| flag.location == location && flag.wire == name);
        flag.map_or_else(|| body.of([]), Flag::view)
    };
    for argument in &call.arguments {
        let name = &argument.name;
        match argument.value.as_str() {
            Some(text) if argument.location == Location::Header => redactor.remember_header(name, text),
            Some(text) if argument.location != Location::Path && redactor.is_key_name(name) => redactor.remember(text),
            _ => {}
        }
        remember_under(name, vec![&argument.value], &view(argument.location, name), redactor);
    }
    if let Target::Url(url) = &call.target {
        url.query_pairs()
            .filter(|(name, _)| redactor.is_sensitive(name))
            .for_each(|(_, text)| redactor.remember(&text));
    }
    match &call.body {
        Body::Value(Value::Object(fields)) => fields
            .iter()
            .for_each(|(name, field)| remember_under(name, vec![field], &view(Location::Body, name), redactor)),
        Body::Value(other) => remember_under("", vec![other], body, redactor),
        _ => {}
    }
}

/// `values` all stand under one name and schema, as the same field of each row of a list does.
pub fn remember_under(name: &str, values: Vec<&Value>, view: &View, redactor: &Redactor) {
    let mut texts = values.iter().filter_map(|value| value.as_str()).peekable();
    if texts.peek().is_some() {
        if view.text("format") == "password" {
            redactor.remember_name(name);
        }
        if redactor.is_sensitive_field(name) && view.values().is_empty() {
            texts.for_each(|text| redactor.remember(text));
        }
    }
    let items: Vec<&Value> = values.iter().flat_map(|value| json::items(value)).collect();
    if !items.is_empty() {
        remember_under(name, items, &view.items().widened(), redactor);
    }
    let mut fields: IndexMap<&str, Vec<&Value>> = IndexMap::new();
    for (key, field) in values.iter().flat_map(|value| json::fields(value)) {
        fields.entry(key).or_default().push(field);
    }
    for (key, values) in fields {
        remember_under(key, values, &view.property(key).widened(), redactor);
    }
}
