//! From typed text to a value. The schema decides the type, never the look of the text.

use serde_json::Value;

use super::{Flag, bytes, validate};
use crate::json;
use crate::model::schema::{Type, View};

/// The fields by which one record refers to another, the surest first.
pub const REFERENCES: [&str; 8] = ["id", "uuid", "uid", "key", "slug", "login", "username", "name"];

/// The value of a flag that was given once or more.
pub fn from_texts(flag: &Flag, texts: &[String]) -> Result<Value, String> {
    let view = flag.view();
    let types = view.types();
    let is_valid = |value: &Value| flag.declarations.iter().any(|schema| validate::accepts(&view.of([*schema]), value));
    let as_list = || {
        let items = view.items();
        let mut list = Vec::new();
        for text in texts {
            match json::parse(text) {
                Ok(Value::Array(more)) if texts.len() == 1 || !items.types().contains(&Type::Array) => {
                    list.extend(more)
                }
                // `[bug] Title` is text, and `[a,b]` is JSON that lost its quotes.
                Err(cause) if texts.len() == 1 && text.starts_with('[') && text.ends_with(']') => return Err(cause),
                _ if flag.splits_commas() => {
                    list.extend(text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(Value::from))
                }
                _ => {
                    let is_joined = flag.is_joined_by_commas && texts.len() == 1 && !json::looks_structured(text);
                    for item in if is_joined { text.split(',').collect() } else { vec![text.as_str()] } {
                        list.push(best(readings(&items.widened(), item)?, |item| validate::accepts(&items, item)));
                    }
                }
            }
        }
        Ok(Value::Array(list))
    };
    match texts {
        [_] if types == [Type::Array] => as_list(),
        [text] => {
            let listed = types.contains(&Type::Array).then(as_list);
            match (readings(&view, text), listed) {
                (Ok(plain), listed) => {
                    Ok(best(plain.into_iter().chain(listed.and_then(Result::ok)).collect(), is_valid))
                }
                (Err(_), Some(listed)) => listed,
                (Err(cause), None) => Err(cause),
            }
        }
        _ if types.contains(&Type::Array) => as_list(),
        _ => Err(format!("it takes one value, and was given {}", texts.len())),
    }
}

/// Whether a text is bare words with commas between, as in `read,write`. A name or an address with
/// commas in it also has spaces, `=` or the like.
pub fn reads_as_list(text: &str) -> bool {
    let is_word = |part: &str| {
        !part.is_empty() && part.chars().all(|letter| letter.is_alphanumeric() || "-_.:/@".contains(letter))
    };
    text.contains(',') && text.split(',').all(is_word)
}

/// A parameter's value that came as JSON, in the type that its schema has: `7` for a text id is `"7"`.
pub fn from_json(flag: &Flag, value: Value) -> Value {
    let types = flag.view().types();
    if let (Value::Array(items), [Type::Array]) = (&value, &types[..]) {
        let view = flag.view().items();
        let (wide, kinds) = (view.widened(), view.widened().types());
        let fits = |item: &Value| {
            item.is_null()
                || kinds.is_empty()
                || kinds.iter().any(|kind| kind.admits(item))
                || item.is_object()
                || item.is_array()
        };
        let reread = |item: &Value| {
            readings(&wide, &json::to_text(item)).ok().map(|all| best(all, |read| validate::accepts(&view, read)))
        };
        return items
            .iter()
            .map(|item| if fits(item) { None } else { reread(item) }.unwrap_or_else(|| item.clone()))
            .collect();
    }
    if let Some(encoded) = value.as_str().filter(|_| bytes::is_bytes(&flag.view())).and_then(bytes::marked) {
        return encoded.into();
    }
    if types.is_empty()
        || (value == "" && !flag.splits_commas())
        || value.is_array()
        || value.is_null()
        || types.iter().any(|kind| kind.admits(&value))
    {
        return value;
    }
    from_texts(flag, &[json::to_text(&value)])
        .ok()
        .filter(|read| !value.is_object() || read.is_array())
        .unwrap_or(value)
}

/// A value with each text in it converted to the type that its schema has there, where that is no text.
pub fn retyped(view: &View, value: Value) -> Value {
    let types = view.types();
    match value {
        Value::String(text) if bytes::is_bytes(view) => bytes::marked(&text).unwrap_or(text).into(),
        Value::String(text) if !types.is_empty() && !types.contains(&Type::String) => readings(view, &text)
            .map_or_else(|_| text.as_str().into(), |all| best(all, |read| validate::accepts(view, read))),
        Value::Array(items) => {
            let each = view.items().widened();
            items.into_iter().map(|item| retyped(&each, item)).collect()
        }
        Value::Object(fields) => {
            let field = |(name, field): (String, Value)| (retyped(&view.property(&name).widened(), field), name);
            fields.into_iter().map(field).map(|(field, name)| (name, field)).collect()
        }
        other => other,
    }
}

/// A value from a reply as a request takes it: where the schema wants a plain value, a whole record gives its id or name.
pub fn as_reference(view: &View, value: &Value) -> Value {
    let types = view.types();
    match value {
        Value::Array(items) => {
            let each = view.items().widened();
            items.iter().map(|item| as_reference(&each, item)).collect()
        }
        Value::Object(_) if !types.is_empty() && !types.contains(&Type::Object) => {
            let fits = |field: &&Value| types.iter().any(|kind| kind.admits(field));
            REFERENCES.iter().filter_map(|key| value.get(key)).find(fits).unwrap_or(value).clone()
        }
        _ => value.clone(),
    }
}

/// The first reading that the schema accepts, or else the first, for validation to explain.
fn best(mut readings: Vec<Value>, is_valid: impl Fn(&Value) -> bool) -> Value {
    let chosen = if readings.len() > 1 { readings.iter().position(is_valid) } else { None };
    readings.drain(..).nth(chosen.unwrap_or(0)).unwrap_or_default()
}

/// What one text may mean, in order of preference: structure, then text, then a number or boolean.
fn readings(view: &View, text: &str) -> Result<Vec<Value>, String> {
    if bytes::is_bytes(view) {
        return bytes::read(text).map(|encoded| vec![encoded.into()]);
    }
    let types = view.types();
    let allows = |value: &Value| types.is_empty() || types.iter().any(|kind| kind.admits(value));
    let parsed = json::parse(text);
    let (structured, scalar): (Vec<_>, Vec<_>) = parsed
        .iter()
        .filter(|value| !value.is_string() && !value.is_null() && allows(value))
        .cloned()
        .partition(|value| value.is_object() || value.is_array());
    let mut found = structured;
    found.extend(Some(Value::from(text)).filter(allows));
    found.extend(scalar);
    if types.contains(&Type::Integer) || types.contains(&Type::Number) {
        // JSON refuses `010` and `.5`, and servers refuse `1.0` and `1e3` for an integer.
        let typed = || {
            text.parse::<i64>()
                .ok()
                .map(Value::from)
                .or_else(|| Some(serde_json::Number::from_f64(text.parse().ok()?)?.into()))
        };
        found.extend(parsed.is_err().then(typed).flatten().filter(allows));
        for value in found.iter_mut().filter(|value| !types.contains(&Type::Number) && Type::of(value) == Type::Number)
        {
            *value = value.as_f64().and_then(|whole| format!("{whole:.0}").parse().ok()).unwrap_or_default();
        }
    }
    match (found.is_empty(), parsed) {
        (false, _) => Ok(found),
        (true, Err(cause)) if json::looks_structured(text) => Err(cause),
        (true, _) => {
            let expected = |kind: &Type| match kind {
                Type::Boolean => "true or false",
                Type::Integer => "an integer",
                Type::Number => "a number",
                Type::Array => "a JSON array",
                _ => "a JSON object",
            };
            let hint = if text.contains(',') { " (for a list, repeat the flag)" } else { "" };
            Err(format!(
                "{:?} is not {}{hint}",
                crate::text::shorten(text, 40),
                types.iter().map(expected).collect::<Vec<_>>().join(" or ")
            ))
        }
    }
}
