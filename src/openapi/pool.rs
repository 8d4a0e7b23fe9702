//! The schemas and examples that operations share, each stored once under an id.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::Value;
use url::Url;

use super::documents::Documents;
use super::node::Node;
use crate::error::{Phrase, phrase};
use crate::parallel;

/// A node's document, and its JSON pointer there.
type Address<'a> = (&'a Url, String);

fn address(node: Node<'_>) -> Address<'_> {
    (&node.document.url, node.pointer())
}

#[derive(PartialEq, Eq, Hash)]
enum Use {
    Schema,
    Example,
}

type Named<'a> = Vec<(&'a str, Node<'a>)>;

pub struct Pool<'a> {
    pub(super) documents: &'a Documents<'a>,
    ids: HashMap<(Use, Address<'a>), String>,
    uses: HashMap<String, usize>,
    taken: HashSet<String>,
    pending: Vec<(String, Node<'a>)>,
    examples: Vec<(String, &'a Value)>,
    /// For each document that was asked about, the schemas that extend each schema through `allOf`.
    subtypes: HashMap<&'a Url, HashMap<Address<'a>, Named<'a>>>,
}

impl<'a> Pool<'a> {
    pub fn new(documents: &'a Documents<'a>) -> Self {
        Self {
            documents,
            ids: HashMap::new(),
            uses: HashMap::new(),
            taken: HashSet::new(),
            pending: Vec::new(),
            examples: Vec::new(),
            subtypes: HashMap::new(),
        }
    }

    /// Every shared schema and example, as JSON by id.
    pub fn finish(mut self) -> Vec<(String, Vec<u8>)> {
        const WORTH_THREADS: usize = 100;
        let is_large = self.pending.len() + self.examples.len() > WORTH_THREADS;
        let produce = |give: &mut dyn FnMut((String, Cow<'a, Value>))| {
            self.examples.drain(..).for_each(|(id, example)| give((id, Cow::Borrowed(example))));
            while let Some((id, node)) = self.pending.pop() {
                give((id, Cow::Owned(self.lower(node))));
            }
        };
        parallel::map_produced(is_large, produce, |(id, value)| (id, serde_json::to_vec(&value).unwrap_or_default()))
    }

    /// Stores an example as it is, and gives its id.
    pub fn example(&mut self, node: Node<'a>) -> String {
        let (id, is_new) = self.id_for((Use::Example, address(node)), "example");
        if is_new {
            self.examples.push((id.clone(), node.value));
        }
        id
    }

    fn id_for(&mut self, key: (Use, Address<'a>), name: &str) -> (String, bool) {
        if let Some(id) = self.ids.get(&key) {
            return (id.clone(), false);
        }
        let uses = self.uses.entry(name.to_owned()).or_default();
        let id = loop {
            *uses += 1;
            let id = if *uses == 1 { name.to_owned() } else { format!("{name}-{uses}") };
            if self.taken.insert(id.clone()) {
                break id;
            }
        };
        self.ids.insert(key, id.clone());
        (id, true)
    }

    pub(super) fn share(&mut self, name: &str, node: Node<'a>) -> Value {
        let (id, is_new) = self.id_for((Use::Schema, address(node)), name);
        if is_new {
            self.pending.push((id.clone(), node));
        }
        id.into()
    }

    pub(super) fn reference(&mut self, from: Node<'a>, reference: &str) -> Option<Value> {
        let report = |cause: Phrase| self.documents.repair(from, phrase!("accepts any value here: ", cause));
        let target = self.documents.follow(from, reference).map_err(report).ok()?;
        let name = reference.rsplit(['/', '#']).find(|part| !part.is_empty()).unwrap_or("schema");
        Some(
            self.share(
                [".json", ".yaml", ".yml"].iter().fold(name, |name, ending| name.trim_end_matches(ending)),
                target,
            ),
        )
    }

    pub(super) fn subtypes_of(&mut self, parent: Node<'a>) -> Named<'a> {
        let (root, documents) = (parent.root(), self.documents);
        let by_parent = self.subtypes.entry(&root.document.url).or_insert_with(|| {
            let mut by_parent: HashMap<_, Vec<_>> = HashMap::new();
            let home = root.get("definitions").or_else(|| root.get("components")?.get("schemas"));
            for (name, schema) in home.into_iter().flat_map(Node::fields) {
                for part in schema
                    .get("allOf")
                    .into_iter()
                    .flat_map(Node::items)
                    .filter_map(|part| documents.resolve(part).ok())
                {
                    by_parent.entry(address(part.target())).or_default().push((name, schema));
                }
            }
            by_parent
        });
        by_parent.get(&address(parent)).cloned().unwrap_or_default()
    }
}
