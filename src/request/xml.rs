//! Writes a body as XML, by its schema's `xml` objects.

use quick_xml::Writer;
use quick_xml::events::BytesText;
use serde_json::Value;

use crate::json;
use crate::model::Content;
use crate::model::schema::{Schemas, View};

pub fn write(schemas: &dyn Schemas, content: &Content, body: &Value) -> Result<Vec<u8>, String> {
    let view = View::any(schemas, [&content.schema]);
    let mut fields = json::fields(body);
    let (name, body, view) =
        match (setting(&view, "name").or(content.schema_name.as_deref()), fields.next(), fields.next()) {
            (Some(name), ..) => (name, body, view.clone()),
            (None, Some((name, only @ Value::Object(_))), None) => (name.as_str(), only, view.property(name).widened()),
            _ => {
                return Err(
                    "the description names no root element: give the XML itself, or one object around the fields"
                        .to_owned(),
                );
            }
        };
    let mut writer = Writer::new(br#"<?xml version="1.0" encoding="UTF-8"?>"#.to_vec());
    element(&mut writer, name, &view, body).map_err(|cause| cause.to_string())?;
    Ok(writer.into_inner())
}

fn setting<'a>(view: &View<'a>, key: &str) -> Option<&'a str> {
    view.each("xml").find_map(|xml| xml[key].as_str())
}

fn is(view: &View, key: &str) -> bool {
    view.each("xml").any(|xml| xml[key] == true || xml["nodeType"] == key)
}

/// A name with its prefix, and the attribute that declares its namespace.
fn qualified(name: &str, view: &View) -> std::io::Result<(String, Option<(String, String)>)> {
    let prefix = setting(view, "prefix");
    let name = prefix.map_or_else(|| name.to_owned(), |prefix| format!("{prefix}:{name}"));
    let is_name = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|letter| letter.is_alphanumeric() || "_-.:".contains(letter));
    let declaration = prefix.map_or_else(|| "xmlns".to_owned(), |prefix| format!("xmlns:{prefix}"));
    let namespace = setting(view, "namespace").map(|namespace| (declaration, namespace.to_owned()));
    if is_name {
        Ok((name, namespace))
    } else {
        Err(std::io::Error::other(format!("{name:?} cannot be a name in XML")))
    }
}

fn text(value: &Value) -> std::io::Result<String> {
    let is_forbidden = |letter: char| letter < ' ' && !matches!(letter, '\n' | '\r' | '\t');
    let text = Some(json::to_text(value)).filter(|text| !text.contains(is_forbidden));
    text.ok_or_else(|| std::io::Error::other("XML cannot hold a control character"))
}

fn element(writer: &mut Writer<Vec<u8>>, name: &str, view: &View, value: &Value) -> std::io::Result<()> {
    let (name, namespace) = qualified(name, view)?;
    // XML's readers often need the order of the schema.
    let declared = view.properties();
    let mut members: Vec<_> = json::fields(value).filter(|(_, member)| !member.is_null()).collect();
    members.sort_by_key(|(key, _)| declared.get_index_of(key.as_str()).unwrap_or(usize::MAX));
    let members = members.into_iter().map(|(key, member)| (key, view.property(key).widened(), member));
    let (attributes, children): (Vec<_>, Vec<_>) = members.partition(|(_, view, _)| is(view, "attribute"));
    let mut pairs: indexmap::IndexMap<String, String> = namespace.into_iter().collect();
    for (key, view, member) in &attributes {
        let (name, namespace) = qualified(setting(view, "name").unwrap_or(key), view)?;
        pairs.extend(namespace.into_iter().chain([(name, text(member)?)]));
    }
    let start =
        writer.create_element(&name).with_attributes(pairs.iter().map(|(name, value)| (name.as_str(), value.as_str())));
    let content = |writer: &mut Writer<Vec<u8>>| match value {
        Value::Object(_) => children.iter().try_for_each(|(key, view, member)| field(writer, key, view, member)),
        Value::Array(_) => items(writer, name.rsplit(':').next().unwrap_or_default(), view, value),
        _ => writer.write_event(quick_xml::events::Event::Text(BytesText::new(&text(value)?))),
    };
    start.write_inner_content(content).map(drop)
}

fn items(writer: &mut Writer<Vec<u8>>, name: &str, view: &View, list: &Value) -> std::io::Result<()> {
    let each = view.items().widened();
    json::items(list).iter().try_for_each(|item| element(writer, setting(&each, "name").unwrap_or(name), &each, item))
}

fn field(writer: &mut Writer<Vec<u8>>, key: &str, view: &View, value: &Value) -> std::io::Result<()> {
    match value {
        Value::Array(_) if !is(view, "wrapped") && !is(view, "element") => items(writer, key, view, value),
        _ if is(view, "text") || is(view, "x-ms-text") => {
            writer.write_event(quick_xml::events::Event::Text(BytesText::new(&text(value)?)))
        }
        _ => element(writer, setting(view, "name").unwrap_or(key), view, value),
    }
}
