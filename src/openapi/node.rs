//! Places in a loaded document, and objects seen through their references.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde_json::Value;
use url::Url;

use crate::json;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Swagger,
    OpenApi30,
    /// 3.1 and later, whose schemas are JSON Schema.
    OpenApi31,
}

pub struct Document {
    pub url: Url,
    pub root: Value,
    pub dialect: Dialect,
    /// The pointer of each `$id` and `$anchor`, and of what each reference to a nested `$defs` means.
    anchors: OnceCell<HashMap<String, String>>,
}

/// A value, with the document that its references are relative to.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub document: &'a Document,
    pub value: &'a Value,
}

impl<'a> Node<'a> {
    pub fn at(self, value: &'a Value) -> Self {
        Self { document: self.document, value }
    }

    pub fn root(self) -> Self {
        self.at(&self.document.root)
    }

    /// A field. Null counts as absent.
    pub fn get(self, key: &str) -> Option<Self> {
        json::field(self.value, key).filter(|value| !value.is_null()).map(|value| self.at(value))
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        json::items(self.value).iter().map(move |item| self.at(item))
    }

    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        json::fields(self.value).map(move |(key, value)| (key.as_str(), self.at(value)))
    }

    /// Identifies the node while its document is loaded.
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.value) as usize
    }
}

/// An object and those that its `$ref`s lead to. A field beside a `$ref` wins over the target's.
#[derive(Clone)]
pub struct Resolved<'a> {
    pub written: Node<'a>,
    pub targets: Vec<Node<'a>>,
}

impl<'a> Resolved<'a> {
    pub fn layers(&self) -> impl Iterator<Item = Node<'a>> {
        std::iter::once(self.written).chain(self.targets.iter().copied())
    }

    pub fn target(&self) -> Node<'a> {
        self.targets.last().copied().unwrap_or(self.written)
    }

    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.layers().find_map(|layer| layer.get(key))
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.get(key)?.value.as_str()
    }

    pub fn switch(&self, key: &str) -> Option<bool> {
        let value = self.get(key)?.value;
        value.as_bool().or_else(|| value.as_str()?.parse().ok())
    }

    pub fn is(&self, key: &str) -> bool {
        self.switch(key) == Some(true)
    }

    pub fn is_ignored(&self) -> bool {
        self.is("x-ocli-ignore") || self.is("x-cli-ignore")
    }

    pub fn given_name(&self) -> Option<&'a str> {
        self.text("x-ocli-name").or_else(|| self.text("x-cli-name"))
    }
}

impl Document {
    pub fn new(url: Url, root: Value, dialect: Dialect) -> Self {
        Self { url, root, dialect, anchors: OnceCell::new() }
    }

    pub fn anchor(&self, name: &str) -> Option<&Value> {
        let anchors = self.anchors.get_or_init(|| {
            let mut anchors = HashMap::new();
            walk(&self.root, &mut Vec::new(), &mut |value, path| {
                let (name, depth) = match (path, value.as_str()) {
                    ([.., Step::Key("$id")], Some(id)) => (id.to_owned(), path.len() - 1),
                    ([.., Step::Key("$anchor")], Some(anchor)) => (format!("#{anchor}"), path.len() - 1),
                    // A schema that was pasted in whole still means its own `$defs`.
                    ([.., Step::Key("$ref")], Some(reference))
                        if reference.starts_with("#/$defs/") || reference.starts_with("#/definitions/") =>
                    {
                        let mut nearest =
                            (1..path.len()).rev().map(|depth| pointer_of(&path[..depth]) + &reference[1..]);
                        anchors.extend(
                            nearest
                                .find(|pointer| self.root.pointer(pointer).is_some())
                                .map(|pointer| (local_key(reference), pointer)),
                        );
                        return;
                    }
                    _ => return,
                };
                anchors.entry(name).or_insert_with(|| pointer_of(&path[..depth]));
            });
            anchors
        });
        self.root.pointer(anchors.get(name)?)
    }
}

/// Tells apart references with the same text, by where in memory that text is.
pub fn local_key(reference: &str) -> String {
    format!("{:p}", reference.as_ptr())
}

pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

pub fn pointer_of(path: &[Step]) -> String {
    let step = |step: &Step| match step {
        Step::Key(key) => format!("/{}", json::pointer_step(key)),
        Step::Index(index) => format!("/{index}"),
    };
    path.iter().map(step).collect()
}

pub fn walk<'a>(value: &'a Value, path: &mut Vec<Step<'a>>, visit: &mut impl FnMut(&Value, &[Step])) {
    visit(value, path);
    let items = json::items(value).iter().enumerate().map(|(index, item)| (Step::Index(index), item));
    for (step, child) in items.chain(json::fields(value).map(|(key, child)| (Step::Key(key), child))) {
        path.push(step);
        walk(child, path, visit);
        path.pop();
    }
}
