//! Whether a resource already has what is wanted, and what a write would change.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::json;
use crate::request::coerce::REFERENCES;

/// Whether two texts are one value as servers respell it: a time, a decimal or a colour.
fn is_respelled(one: &str, other: &str) -> bool {
    let decimal = |text: &str| {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        (text.parse::<f64>().is_ok() && fraction.bytes().all(|digit| digit.is_ascii_digit()))
            .then(|| (whole.to_owned(), fraction.trim_end_matches('0').to_owned()))
    };
    // `1.10` and `1.1` may be two versions, so only a server's two places or more count as padding.
    let is_padded = other.split_once('.').is_some_and(|(_, fraction)| fraction.len() > 1) && other.len() > one.len();
    let colour = |text: &str| {
        Some(text.trim_start_matches('#').to_lowercase())
            .filter(|hex| hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    let time = |text: &str| text.parse::<Timestamp>().ok();
    time(one).is_some() && time(one) == time(other)
        || is_padded && decimal(one).is_some() && decimal(one) == decimal(other)
        || colour(one).is_some() && colour(one) == colour(other) && one.starts_with('#') != other.starts_with('#')
}

/// Whether `current` has all that is `wanted`. It may have more fields, as a server adds its defaults.
pub fn satisfies(current: &Value, wanted: &Value) -> bool {
    match (current, wanted) {
        (Value::Null, wanted) => json::is_blank(wanted),
        (Value::Object(_), Value::Object(fields)) => fields.iter().all(|(key, field)| satisfies(&current[key], field)),
        (Value::Object(_), plain) => REFERENCES
            .iter()
            .filter_map(|key| current.get(key))
            .any(|known| !plain.is_null() && json::to_text(known) == json::to_text(plain)),
        (Value::Array(all), Value::Array(each)) => {
            let in_order = all.iter().zip(each).all(|(current, wanted)| satisfies(current, wanted));
            // Records that are referred to by id are a set.
            let is_set = each.iter().all(|wanted| !wanted.is_object()) && all.iter().all(Value::is_object);
            all.len() == each.len()
                && (in_order
                    || is_set && each.iter().all(|wanted| all.iter().any(|current| satisfies(current, wanted))))
        }
        (Value::String(current), Value::String(wanted)) => current == wanted || is_respelled(wanted, current),
        (Value::String(text), Value::Number(_)) => {
            text.parse().is_ok_and(|number| json::same(&Value::Number(number), wanted))
        }
        // A field with no type is given as text.
        (Value::Number(_) | Value::Bool(_), Value::String(text)) => {
            json::parse(text).is_ok_and(|read| json::same(current, &read))
        }
        (_, Value::Null) => current == "",
        _ => json::same(current, wanted),
    }
}

/// Puts what is `wanted` into a `draft`, field by field. `read` is the same place in the resource as it was read.
pub fn merge(draft: &mut Value, read: &Value, wanted: &Value) {
    match (&mut *draft, wanted) {
        (Value::Object(fields), Value::Object(changes)) => {
            for (key, wanted) in changes {
                match fields.get_mut(key) {
                    Some(field) => merge(field, &read[key], wanted),
                    None if wanted.is_null() => {}
                    None => drop(fields.insert(key.clone(), wanted.clone())),
                }
            }
        }
        (current, _)
            if !current.is_null() && (satisfies(current, wanted) || !read.is_null() && satisfies(read, wanted)) => {}
        (current @ (Value::Number(_) | Value::Bool(_)), Value::String(text)) => {
            let read = json::parse(text)
                .ok()
                .filter(|read| read.is_number() == current.is_number() && read.is_boolean() == current.is_boolean());
            *current = read.unwrap_or_else(|| wanted.clone());
        }
        (current, _) => *current = wanted.clone(),
    }
}

/// Each value that differs, as `{path, from, to}`.
pub fn changes(from: &Value, to: &Value) -> Vec<Value> {
    fn within(path: &str, from: &Value, to: &Value, found: &mut Vec<Value>) {
        match (from, to) {
            (Value::Object(_) | Value::Null, Value::Object(fields)) if from.is_object() || !fields.is_empty() => {
                let removed = json::fields(from).map(|(key, _)| key).filter(|key| !fields.contains_key(*key));
                for key in fields.keys().chain(removed) {
                    within(&crate::model::member_name(path, key), &from[key], &to[key], found);
                }
            }
            _ if json::same(from, to) => {}
            _ => found.push(json!({"path": path, "from": from, "to": to})),
        }
    }
    let mut found = Vec::new();
    within("", from, to, &mut found);
    found
}

/// The JSON Merge Patch that turns one object into another.
pub fn merge_patch(from: &Value, to: &Value) -> Value {
    let removed = json::fields(from)
        .filter(|(key, old)| to.get(key).is_none() && !old.is_null())
        .map(|(key, _)| (key.clone(), Value::Null));
    let changed = json::fields(to).filter(|(key, new)| !json::same(&from[key], new)).map(|(key, new)| {
        (key.clone(), if from[key].is_object() && new.is_object() { merge_patch(&from[key], new) } else { new.clone() })
    });
    changed.chain(removed).collect()
}
