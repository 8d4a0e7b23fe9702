//! How a parameter's value is written: OpenAPI's table of styles, and nested form fields.

use percent_encoding::AsciiSet;
use serde_json::Value;

use crate::model::media::Media;
use crate::model::{Encoding, Location, Style};
use crate::{json, text};

/// With `allowReserved`. What would end the value or change its meaning (`#`, `&`, `+`) is still escaped.
const KEEPING_RESERVED: &AsciiSet = &text::URL_UNSAFE
    .remove(b':')
    .remove(b'/')
    .remove(b'?')
    .remove(b'@')
    .remove(b'!')
    .remove(b'$')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')')
    .remove(b'*')
    .remove(b',')
    .remove(b';')
    .remove(b'=');

type Escape = fn(&str) -> String;

fn keeping_reserved(text: &str) -> String {
    let escaped = percent_encoding::utf8_percent_encode(text, KEEPING_RESERVED).to_string();
    // What was escaped already stays as it is.
    let mut pieces = escaped.split("%25");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |joined, piece| {
        let was_escape = piece.as_bytes().get(..2).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit));
        joined + if was_escape { "%" } else { "%25" } + piece
    })
}

/// One value as the text that stands for it in a location: `a,b` in a path, `x=a&x=b` in a query.
pub fn write(name: &str, value: &Value, location: Location, encoding: &Encoding) -> String {
    let is_named = matches!(location, Location::Query | Location::Cookie | Location::Body);
    let style = encoding.style.unwrap_or(if is_named { Style::Form } else { Style::Simple });
    let escape: Escape = match (location, style) {
        (Location::Header, _) | (_, Style::Cookie) => str::to_owned,
        (Location::Query | Location::Body, _) if encoding.allow_reserved => keeping_reserved,
        _ => text::percent_encode,
    };
    let serialised;
    let value = match &encoding.media_type {
        Some(media_type) if Media::of(media_type).is_json() => {
            serialised = Value::String(value.to_string());
            &serialised
        }
        _ => value,
    };
    let name = if location == Location::Cookie { name.to_owned() } else { escape_name(name, location) };
    if style == Style::DeepObject && is_named {
        let mut pairs = Vec::new();
        nest(name, value, location, escape, &mut pairs);
        return pairs.join("&");
    }
    let explode = encoding.explode.unwrap_or(matches!(style, Style::Form | Style::Cookie));
    let text = |value: &Value| escape(&json::to_text(value));
    let (opening, between) = match (style, location) {
        (_, Location::Cookie) => ("", "; "),
        _ if is_named => ("", "&"),
        (Style::Label, _) => (".", "."),
        (Style::Matrix, _) => (";", ";"),
        _ => ("", ","),
    };
    let named = |text: String| match style {
        Style::Matrix if text.is_empty() && !is_named => name.clone(),
        _ if is_named || style == Style::Matrix => format!("{name}={text}"),
        _ => text,
    };
    let delimiter = escape(match style {
        Style::SpaceDelimited => " ",
        Style::PipeDelimited => "|",
        Style::TabDelimited => "\t",
        _ => "",
    });
    let joined = |texts: Vec<String>| vec![named(texts.join(if delimiter.is_empty() { "," } else { &delimiter }))];
    let pieces: Vec<String> = match value {
        Value::Array(items) if explode => items.iter().map(text).map(named).collect(),
        Value::Object(fields) if explode => {
            fields.iter().map(|(key, field)| format!("{}={}", escape(key), text(field))).collect()
        }
        Value::Array(items) => joined(items.iter().map(text).collect()),
        Value::Object(fields) => joined(fields.iter().flat_map(|(key, field)| [escape(key), text(field)]).collect()),
        scalar => vec![named(text(scalar))],
    };
    format!("{opening}{}", pieces.join(between))
}

/// `$filter` is commonly matched as it is written, and brackets are legal in a form.
fn escape_name(name: &str, location: Location) -> String {
    let escaped = text::percent_encode(name).replace("%24", "$");
    if location == Location::Body { escaped.replace("%5B", "[").replace("%5D", "]") } else { escaped }
}

/// `a[b][0]=x`. An empty list or object is `a=`, which is how such APIs are told to clear one.
fn nest(name: String, value: &Value, location: Location, escape: Escape, pairs: &mut Vec<String>) {
    let before = pairs.len();
    let items = json::items(value).iter().enumerate().map(|(index, item)| (index.to_string(), item));
    for (key, child) in items.chain(json::fields(value).map(|(key, child)| (text::percent_encode(key), child))) {
        let name = if location == Location::Body { format!("{name}[{key}]") } else { format!("{name}%5B{key}%5D") };
        nest(name, child, location, escape, pairs);
    }
    if pairs.len() == before {
        let scalar = if value.is_array() || value.is_object() { String::new() } else { escape(&json::to_text(value)) };
        pairs.push(format!("{name}={scalar}"));
    }
}

/// A field of a form body. With no encoding of its own, one that nests is written with brackets.
pub fn form_field(name: &str, value: &Value, encoding: Option<&Encoding>) -> String {
    let nests = value.is_object() || json::items(value).iter().any(|item| item.is_object() || item.is_array());
    let mut encoding = encoding.cloned().unwrap_or_default();
    if nests && encoding.style.is_none() && encoding.explode.is_none() {
        encoding.style = Some(Style::DeepObject);
    }
    if value.is_string() {
        encoding.media_type = None;
    }
    write(name, value, Location::Body, &encoding)
}

pub fn form(body: &Value, encodings: &indexmap::IndexMap<String, Encoding>) -> String {
    let fields = json::fields(body).map(|(name, value)| form_field(name, value, encodings.get(name)));
    fields.filter(|field| !field.is_empty()).collect::<Vec<_>>().join("&")
}
