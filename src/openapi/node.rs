//! Places in a loaded document, and objects seen through their references.

use std::cell::OnceCell;

use bumpalo::Bump;
use serde_json::Value;
use url::Url;

use super::resources::Resources;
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
    resources: OnceCell<Resources>,
    /// Holds the places of the nodes that have been descended from.
    places: Bump,
}

/// A value, with its document and its place there.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub document: &'a Document,
    pub value: &'a Value,
    place: Place<'a>,
}

/// The way to a node. It is written out as a JSON pointer only for the few nodes that are named.
#[derive(Clone, Copy)]
enum Place<'a> {
    Pointer(&'a str),
    Field(&'a Place<'a>, &'a str),
    Item(&'a Place<'a>, usize),
}

impl Place<'_> {
    fn pointer(self) -> String {
        match self {
            Self::Pointer(pointer) => pointer.to_owned(),
            Self::Field(parent, key) => parent.pointer() + "/" + &json::pointer_step(key),
            Self::Item(parent, index) => parent.pointer() + "/" + &index.to_string(),
        }
    }
}

impl<'a> Node<'a> {
    pub fn root(self) -> Self {
        self.document.root()
    }

    /// From its document's root.
    pub fn pointer(self) -> String {
        self.place.pointer()
    }

    /// The node at a JSON pointer below this one.
    pub fn below(self, pointer: &str) -> Option<Self> {
        let value = self.value.pointer(pointer)?;
        Some(Self { value, place: Place::Pointer(self.document.places.alloc_str(&(self.pointer() + pointer))), ..self })
    }

    fn as_parent(self) -> &'a Place<'a> {
        self.document.places.alloc(self.place)
    }

    /// A field. Null counts as absent.
    pub fn get(self, key: &str) -> Option<Self> {
        let (key, value) = json::member(self.value, key).filter(|(_, value)| !value.is_null())?;
        Some(Self { value, place: Place::Field(self.as_parent(), key), ..self })
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        let parent = self.as_parent();
        let item = move |(index, value)| Self { value, place: Place::Item(parent, index), ..self };
        json::items(self.value).iter().enumerate().map(item)
    }

    /// The items of a list, or else the node itself.
    pub fn items_or_self(self) -> impl Iterator<Item = Self> {
        self.items().chain((!self.value.is_array()).then_some(self))
    }

    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        let parent = self.as_parent();
        json::fields(self.value)
            .map(move |(key, value)| (key.as_str(), Self { value, place: Place::Field(parent, key), ..self }))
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

    /// The fields of all its layers as one object, less the prose, which may be of any shape and is not needed.
    pub fn without_prose(&self) -> Value {
        let mut merged = json::Object::new();
        for (key, node) in self.layers().flat_map(Node::fields) {
            if !node.value.is_null() && !["$ref", "description"].contains(&key) {
                merged.entry(key).or_insert_with(|| node.value.clone());
            }
        }
        merged.into()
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
        Self { url, root, dialect, resources: OnceCell::new(), places: Bump::new() }
    }

    pub fn root(&self) -> Node<'_> {
        Node { document: self, value: &self.root, place: Place::Pointer("") }
    }

    pub fn resources(&self) -> &Resources {
        self.resources.get_or_init(|| Resources::of(&self.url, &self.root))
    }
}
