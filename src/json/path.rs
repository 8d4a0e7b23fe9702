//! Dotted paths into a value: `data.items`, `errors[].code`, and `.` for the whole.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One path, or several of which the first that is present counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a dotted path or a list of them")]
pub enum ReplyPath {
    One(String),
    FirstOf(Vec<String>),
}

impl ReplyPath {
    pub fn choices(&self) -> &[String] {
        match self {
            Self::One(path) => std::slice::from_ref(path),
            Self::FirstOf(paths) => paths,
        }
    }

    /// Every value at the first path that has any. Null counts as absent.
    pub fn all<'a>(&self, root: &'a Value) -> Vec<&'a Value> {
        self.choices().iter().map(|path| find_all(root, path)).find(|found| !found.is_empty()).unwrap_or_default()
    }

    pub fn first<'a>(&self, root: &'a Value) -> Option<&'a Value> {
        self.all(root).into_iter().next()
    }
}

fn find_all<'a>(root: &'a Value, path: &str) -> Vec<&'a Value> {
    match path.split_once("[]") {
        None => find(root, path).filter(|value| !value.is_null()).into_iter().collect(),
        Some((list, rest)) => {
            find(root, list).map_or(&[][..], super::items).iter().flat_map(|item| find_all(item, rest)).collect()
        }
    }
}

/// The value at a path. A key may itself hold dots, as `@odata.nextLink` does.
pub fn find<'a>(root: &'a Value, path: &str) -> Option<&'a Value> {
    let path = path.trim_start_matches('.');
    if path.is_empty() {
        return Some(root);
    }
    let step = |key: &str| root.get(key).or_else(|| root.get(key.parse::<usize>().ok()?));
    step(path).or_else(|| path.match_indices('.').find_map(|(dot, _)| find(step(&path[..dot])?, &path[dot + 1..])))
}

/// As `find`, through objects only.
pub fn find_mut<'a>(root: &'a mut Value, path: &str) -> Option<&'a mut Value> {
    let path = path.trim_start_matches('.');
    if path.is_empty() {
        return Some(root);
    }
    let ends = [path.len()].into_iter().chain(path.match_indices('.').map(|(dot, _)| dot));
    let end =
        ends.into_iter().find(|end| root.get(&path[..*end]).and_then(|inner| find(inner, &path[*end..])).is_some())?;
    find_mut(root.get_mut(&path[..end])?, &path[end..])
}

/// Sets the value at a path, making objects on the way.
pub fn set(root: &mut Value, path: &str, value: Value) {
    let mut place = root;
    for key in path.split('.') {
        if !place.is_object() {
            *place = Value::Object(super::Object::new());
        }
        place = &mut place[key];
    }
    *place = value;
}
