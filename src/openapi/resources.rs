//! The schemas that a document names with `$id` and `$anchor`, each known by its JSON pointer.

use std::collections::HashMap;

use serde_json::Value;
use url::Url;

use super::node::Node;
use crate::json;

#[derive(Default)]
pub struct Resources {
    /// The URI of each schema that has an `$id`.
    uris: HashMap<String, Url>,
    /// The same schemas, by that URI and by the `$id` as it is written.
    by_id: HashMap<String, String>,
    /// By the schema with an `$id` that they are in, or the empty pointer, and their name.
    anchors: HashMap<(String, String), String>,
    /// The name and pointer of each `$dynamicAnchor`, by the schema that it is in.
    dynamic: HashMap<String, Vec<(String, String)>>,
}

/// The pointers from `pointer` itself up to the root's.
pub fn ancestors(pointer: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(pointer), |pointer| Some(pointer.rsplit_once('/')?.0))
}

impl Resources {
    pub fn of(url: &Url, root: &Value) -> Self {
        let mut resources = Self::default();
        resources.visit(root, &mut Vec::new(), url, "");
        resources
    }

    /// `base` and `holder` are the URI and the pointer of the nearest schema around `value` that has an `$id`.
    fn visit<'a>(&mut self, value: &'a Value, path: &mut Vec<Step<'a>>, base: &Url, holder: &str) {
        let text = |key: &str| json::member(value, key)?.1.as_str();
        let own = text("$id").and_then(|id| {
            let (mut uri, pointer) = (base.join(id).ok()?, pointer_of(path));
            uri.set_fragment(None);
            for name in [uri.as_str(), id] {
                self.by_id.entry(name.to_owned()).or_insert_with(|| pointer.clone());
            }
            self.uris.insert(pointer.clone(), uri.clone());
            Some((uri, pointer))
        });
        let (base, holder) = own.as_ref().map_or((base, holder), |(uri, pointer)| (uri, pointer));
        for name in ["$anchor", "$dynamicAnchor"].into_iter().filter_map(text) {
            self.anchors.entry((holder.to_owned(), name.to_owned())).or_insert_with(|| pointer_of(path));
        }
        if let Some(name) = text("$dynamicAnchor") {
            self.dynamic.entry(holder.to_owned()).or_default().push((name.to_owned(), pointer_of(path)));
        }
        let holds_names =
            matches!(path.last(), Some(Step::Key("properties" | "$defs" | "definitions" | "schemas" | "responses")));
        let is_data = |key: &str| !holds_names && ["enum", "const", "default", "example", "examples"].contains(&key);
        let fields = json::fields(value).filter(|(key, _)| !is_data(key)).map(|(key, field)| (Step::Key(key), field));
        let items = json::items(value).iter().enumerate().map(|(index, item)| (Step::Index(index), item));
        for (step, child) in fields.chain(items).filter(|(_, child)| child.is_object() || child.is_array()) {
            path.push(step);
            self.visit(child, path, base, holder);
            path.pop();
        }
    }

    pub fn has_ids(&self) -> bool {
        !self.uris.is_empty()
    }

    /// The pointer and URI of the nearest schema with an `$id`, at or around `pointer`.
    pub fn around<'p>(&self, pointer: &'p str) -> Option<(&'p str, &Url)> {
        ancestors(pointer).find_map(|holder| Some((holder, self.uris.get(holder)?)))
    }

    /// The dynamic anchors that come into scope at a node, each with its pointer.
    pub fn dynamic_anchors(&self, node: Node) -> &[(String, String)] {
        if self.dynamic.is_empty() {
            return &[];
        }
        self.dynamic.get(self.around(&node.pointer()).map_or("", |(holder, _)| holder)).map_or(&[], Vec::as_slice)
    }

    pub fn with_id(&self, id: &str) -> Option<&str> {
        self.by_id.get(id).map(String::as_str)
    }

    /// The anchor of this name within the schema at `holder`, or else anywhere in the document.
    pub fn anchor(&self, holder: &str, name: &str) -> Option<&str> {
        let anywhere = || self.anchors.iter().filter(|((_, own), _)| own == name).map(|(_, pointer)| pointer).min();
        self.anchors.get(&(holder.to_owned(), name.to_owned())).or_else(anywhere).map(String::as_str)
    }
}

enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

fn pointer_of(path: &[Step]) -> String {
    let step = |step: &Step| match step {
        Step::Key(key) => format!("/{}", json::pointer_step(key)),
        Step::Index(index) => format!("/{index}"),
    };
    path.iter().map(step).collect()
}
