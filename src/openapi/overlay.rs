//! OpenAPI Overlay 1.0 and 1.1, and the overlays that ship with ocli.

use serde_json::Value;
use serde_json_path::{JsonPath, PathElement};
use wildmatch::WildMatch;

use crate::error::{Error, Result};
use crate::{bundle, json};

pub struct Overlay {
    pub name: String,
    actions: Vec<(JsonPath, Change)>,
}

enum Change {
    Remove,
    Update(Value),
    Copy(JsonPath),
    None,
}

impl Overlay {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::from_value(name, &json::parse_file(bytes).map_err(|cause| invalid(name, &cause))?)
    }

    fn from_value(name: &str, document: &Value) -> Result<Self> {
        if !json::to_text(&document["overlay"]).starts_with('1') || !document["actions"].is_array() {
            return Err(invalid(name, "an overlay needs `overlay: 1.1.0` and a list of `actions`"));
        }
        let action = |(index, action): (usize, &Value)| {
            let query = |key: &str| {
                let written =
                    action[key].as_str().ok_or_else(|| invalid(name, &format!("/actions/{index} needs a {key}")))?;
                JsonPath::parse(written.trim()).map_err(|cause| {
                    invalid(name, &format!("/actions/{index}/{key} is not JSONPath (RFC 9535): {cause}"))
                })
            };
            let change = match (action["remove"] == true, action.get("update"), action.get("copy")) {
                (true, ..) => Change::Remove,
                (_, Some(update), _) => Change::Update(update.clone()),
                (_, _, Some(_)) => Change::Copy(query("copy")?),
                _ => Change::None,
            };
            Ok((query("target")?, change))
        };
        let actions = json::items(&document["actions"]).iter().enumerate().map(action).collect::<Result<_>>()?;
        Ok(Self { name: name.to_owned(), actions })
    }

    pub(super) fn len(&self) -> usize {
        self.actions.len()
    }

    /// Applies each action in turn, and gives the numbers of those that did something.
    pub fn apply(&self, root: &mut Value) -> Result<Vec<usize>> {
        let mut matched = Vec::new();
        for (index, (target, change)) in self.actions.iter().enumerate() {
            let wrong = |cause: &str| invalid(&self.name, &format!("/actions/{index}: {cause}"));
            let mut places = locate(target, root);
            if places.is_empty() || matches!(change, Change::None) {
                continue;
            }
            matched.push(index);
            let update = match change {
                Change::None => continue,
                Change::Remove => {
                    // From the back, so that no removal shifts another's index.
                    places.iter().rev().for_each(|place| remove(root, place));
                    continue;
                }
                Change::Update(update) => update.clone(),
                Change::Copy(source) => {
                    source.query(root).exactly_one().map_err(|_| wrong("`copy` must match exactly one node"))?.clone()
                }
            };
            for place in places.drain(..) {
                match (at(root, &place), &update) {
                    (Some(Value::Array(items)), item) if !item.is_array() => items.push(item.clone()),
                    (Some(node), _) if node.is_object() != update.is_object() && !node.is_null() => {
                        return Err(wrong("an object can only be updated with an object"));
                    }
                    (Some(node), _) => merge(node, &update),
                    (None, _) => {}
                }
            }
        }
        Ok(matched)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Key(String),
    Index(usize),
}

/// The distinct places that a query matches, sorted.
fn locate(query: &JsonPath, root: &Value) -> Vec<Vec<Step>> {
    let step = |element: &PathElement| match element {
        PathElement::Name(key) => Step::Key((*key).to_owned()),
        PathElement::Index(index) => Step::Index(*index),
    };
    let mut places: Vec<Vec<_>> =
        query.query_located(root).locations().map(|place| place.iter().map(step).collect()).collect();
    places.sort();
    places.dedup();
    places
}

fn at<'a>(root: &'a mut Value, place: &[Step]) -> Option<&'a mut Value> {
    place.iter().try_fold(root, |node, step| match step {
        Step::Key(key) => node.get_mut(key),
        Step::Index(index) => node.get_mut(index),
    })
}

fn remove(root: &mut Value, place: &[Step]) {
    let Some((last, parent)) = place.split_last() else { return };
    match (at(root, parent), last) {
        (Some(Value::Object(fields)), Step::Key(key)) => drop(fields.shift_remove(key)),
        (Some(Value::Array(items)), Step::Index(index)) if *index < items.len() => drop(items.remove(*index)),
        _ => {}
    }
}

fn merge(node: &mut Value, update: &Value) {
    match (node, update) {
        (Value::Object(fields), Value::Object(changes)) => {
            changes.iter().for_each(|(key, change)| merge(fields.entry(key).or_insert(Value::Null), change));
        }
        (Value::Array(items), Value::Array(more)) => items.extend(more.iter().cloned()),
        (node, _) => *node = update.clone(),
    }
}

fn invalid(name: &str, cause: &str) -> Error {
    Error::description(format!("overlay {name}: {cause}")).suggest("Correct the overlay there.")
}

/// The bundled overlays whose `x-ocli-match` recognises a description, with their names.
pub(super) fn bundled_for(root: &Value) -> Result<Vec<(String, Overlay)>> {
    let title = root["info"]["title"].as_str().unwrap_or_default();
    let servers = json::items(&root["servers"])
        .iter()
        .filter_map(|server| Some(url::Url::parse(server["url"].as_str()?).ok()?.host_str()?.to_owned()));
    let hosts: Vec<String> = servers.chain(root["host"].as_str().map(str::to_owned)).collect();
    let mut found = Vec::new();
    for (file, text) in bundle::files("openapi/overlays") {
        let document = json::parse_yaml(text).map_err(|cause| invalid(file, &cause))?;
        let matches = |key: &str, text: &str| {
            json::strings(&document["x-ocli-match"][key]).iter().any(|pattern| WildMatch::new(pattern).matches(text))
        };
        if matches("titles", title) || hosts.iter().any(|host| matches("servers", host)) {
            found.push((file.trim_end_matches(".yaml").to_owned(), Overlay::from_value(file, &document)?));
        }
    }
    Ok(found)
}
