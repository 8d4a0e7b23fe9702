//! The fields and headers of a reply that may tell about paging.

use serde_json::Value;

use super::links;
use super::names::{Name, Said};
use crate::json;
use crate::transport::Response;

const DEEPEST: usize = 6;
const MOST_FIELDS: usize = 2000;
/// A longer array is data, and no list of links.
const MOST_LINKS: usize = 30;

#[derive(Clone, Debug)]
pub struct Field {
    /// Where it is, which tells it from others of its name on every page.
    pub path: String,
    /// Its key as it is written.
    pub key: String,
    pub name: Name,
    /// The name of the object that it is in.
    pub parent: Name,
    pub value: Value,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// Where an envelope speaks of its list: beside it, above it, or in an object that is about paging.
    Envelope,
    Header,
    /// In some other object of the reply.
    Aside,
    /// In a resource that came along, which has an id of its own.
    Resource,
}

impl Field {
    /// Its name with its parent's, where that says how to read it, as in `next.after` and `cursors.after`.
    pub fn full_name(&self) -> Name {
        let is_place =
            self.name.has(&["after", "value", "id", "token", "key"]) && self.parent.has(&["cursor", "cursors"]);
        let is_extent = self.name.is_total() || self.name.is_size();
        let is_telling = self.parent.says_next() && !is_extent || is_place || self.parent.leads_elsewhere();
        if is_telling { self.name.under(&self.parent) } else { self.name.clone() }
    }

    pub fn is_set(&self) -> bool {
        let is_empty = json::items(&self.value).is_empty() && json::fields(&self.value).next().is_none();
        match &self.value {
            Value::String(text) => !text.is_empty(),
            Value::Number(_) => true,
            _ => !is_empty,
        }
    }

    /// Its value as a flag, however that is written.
    pub fn as_flag(&self) -> Option<bool> {
        as_flag(&self.value)
    }
}

/// Zero and -1 are how some servers write that there is no next page. To others, zero is the last id.
pub fn means_none(cursor: &Value) -> bool {
    *cursor == 0 || *cursor == -1 || *cursor == "0"
}

pub fn as_flag(value: &Value) -> Option<bool> {
    match json::to_text(Some(value).filter(|value| !value.is_object() && !value.is_array())?).to_lowercase().as_str() {
        "true" | "1" | "yes" | "y" => Some(true),
        "false" | "0" | "no" | "n" => Some(false),
        _ => None,
    }
}

/// Every field outside the list at `list_path`, the shallowest first, and then the headers.
pub fn of(body: &Value, list_path: Option<&str>, response: &Response) -> Vec<Field> {
    let mut found = Vec::new();
    gather(body, "", list_path, &mut found);
    for (name, value) in response.headers.iter().filter(|(name, _)| !is_standard(name.as_str())) {
        let (path, text) = (format!("header {name}"), String::from_utf8_lossy(value.as_bytes()));
        // Some servers put all that they say about paging in one header, as JSON.
        if let Ok(inner @ Value::Object(_)) = json::parse(&text) {
            gather(&inner, &path, None, &mut found);
            continue;
        }
        let (key, parent) = (name.to_string(), Name::default());
        found.push(Field { path, name: Name::of(&key), key, parent, value: text.into(), place: Place::Header });
    }
    found
}

/// Whether HTTP itself defines a header, as something other than a part of a list.
fn is_standard(header: &str) -> bool {
    const STARTS: [&str; 6] = ["content-", "accept-", "access-control-", "x-ratelimit-", "cache-", "strict-"];
    const NAMES: [&str; 10] = [
        "date",
        "server",
        "connection",
        "keep-alive",
        "transfer-encoding",
        "etag",
        "last-modified",
        "vary",
        "set-cookie",
        "link",
    ];
    NAMES.contains(&header) || STARTS.iter().any(|start| header.starts_with(start))
}

fn gather(root: &Value, root_path: &str, list_path: Option<&str>, found: &mut Vec<Field>) {
    let mut level = vec![(root, root_path.to_owned(), Name::default(), Place::Envelope)];
    for _ in 0..DEEPEST {
        let mut deeper = Vec::new();
        for (object, object_path, parent, place) in level {
            for (key, value) in json::fields(object).take(MOST_FIELDS.saturating_sub(found.len())) {
                let path = if object_path.is_empty() { key.clone() } else { format!("{object_path}.{key}") };
                if list_path == Some(&path) {
                    continue;
                }
                let name = Name::of(key);
                let field =
                    |path, name, value| Field { path, key: key.clone(), name, parent: parent.clone(), value, place };
                let listed = json::items_or_self(value).iter().take(MOST_LINKS).filter_map(links::in_object);
                found.extend(listed.map(|(rel, url)| field(format!("{path} {rel}"), Name::of(&rel), url.into())));
                if value.is_object() {
                    let holds_list = list_path.is_some_and(|list| list.starts_with(&format!("{path}.")));
                    deeper.push((value, path.clone(), name.clone(), place_within(value, &name, holds_list, place)));
                }
                let is_structure = value.is_object() || value.is_array();
                // `pageInfo` holds a cursor, and is none.
                if !is_structure || name.says_next() || name.is_cursor() && !name.is_about_paging() {
                    found.push(field(path, name, value.clone()));
                }
            }
        }
        level = deeper;
    }
}

fn place_within(object: &Value, name: &Name, holds_list: bool, outer: Place) -> Place {
    let is_paging = |key: &str| {
        let name = Name::of(key);
        name.is_about_paging()
            || name.is_next_page()
            || name.is_offset()
            || name.is_clear_flag()
            || name.is_clear_total()
            || name.as_flag(true) == Some(Said::End)
            || name.has(&["done"])
    };
    let is_holder = name.is_about_paging() || name.has(&["meta", "metadata", "info", "links", "total", "summary"]);
    match outer {
        _ if holds_list => Place::Envelope,
        Place::Resource => Place::Resource,
        _ if is_holder || name.says_next() => Place::Envelope,
        _ if object.get("id").is_some() => Place::Resource,
        _ if json::fields(object).any(|(key, _)| is_paging(key)) => Place::Envelope,
        _ => Place::Aside,
    }
}
