//! The documents of one API, read on demand as references lead to them.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use bytes::Bytes;
use elsa::FrozenMap;
use serde_json::Value;
use url::Url;

use super::entries::dialect_of;
use super::node::{Dialect, Document, Node, Resolved, local_key, pointer_of, walk};
use crate::error::{Control, Error, Phrase, Result, Task, phrase};
use crate::model::{self, Finding, FindingKind};
use crate::{json, text};

/// For all of a description's files together.
pub const MAX_DESCRIPTION_BYTES: u64 = 512 << 20;
const MAX_FILES: usize = 20_000;
const MAX_REFERENCE_CHAIN: usize = 64;

/// Where documents come from: the disk and the network, or a stored copy.
pub trait Reader {
    fn read(&self, url: &Url) -> Result<Bytes>;

    /// Where reading `url` was redirected to, which is what its references are relative to.
    fn moved_to(&self, _url: &Url) -> Option<Url> {
        None
    }
}

struct Note {
    address: usize,
    document: Url,
    kind: FindingKind,
    message: Phrase,
}

pub struct Documents<'r> {
    reader: &'r dyn Reader,
    allowed_origins: &'r [String],
    loaded: FrozenMap<Url, Box<Result<Document>>>,
    /// Fragments take the dialect of the document that the API starts from.
    dialect: Cell<Dialect>,
    bytes: Cell<u64>,
    over_limit: OnceCell<Error>,
    notes: RefCell<Vec<Note>>,
    other_findings: RefCell<Vec<Finding>>,
}

/// A document's path or URL, as a user would write it.
pub fn display(url: &Url) -> String {
    let mut bare = url.clone();
    bare.set_query(None);
    url.to_file_path()
        .ok()
        .filter(|_| url.scheme() == "file")
        .map_or_else(|| bare.to_string(), |path| path.display().to_string())
}

impl<'r> Documents<'r> {
    pub fn new(reader: &'r dyn Reader, allowed_origins: &'r [String]) -> Self {
        Self {
            reader,
            allowed_origins,
            loaded: FrozenMap::new(),
            dialect: Cell::new(Dialect::OpenApi30),
            bytes: Cell::new(0),
            over_limit: OnceCell::new(),
            notes: RefCell::default(),
            other_findings: RefCell::default(),
        }
    }

    /// Takes in a document that the API starts from, and gives its root.
    pub fn keep_entry(&self, document: Document) -> Option<Node<'_>> {
        self.dialect.set(document.dialect);
        let document = self.loaded.insert(document.url.clone(), Box::new(Ok(document))).as_ref().ok()?;
        Some(Node { document, value: &document.root })
    }

    pub fn read(&self, url: &Url) -> Result<Bytes> {
        self.reader.read(url)
    }

    pub fn parse(&self, url: &Url) -> Result<Value> {
        self.check_limits()?;
        let bytes = self.reader.read(url);
        self.bytes.set(self.bytes.get() + bytes.as_ref().map_or(0, Bytes::len) as u64);
        let excess = if self.bytes.get() > MAX_DESCRIPTION_BYTES {
            Some(format!("is larger than the limit of {} MB", MAX_DESCRIPTION_BYTES >> 20))
        } else {
            (self.loaded.len() >= MAX_FILES).then(|| format!("has more than the limit of {MAX_FILES} files"))
        };
        if let Some(excess) = excess {
            let error =
                Error::description(format!("the description {excess}")).suggest("Register its parts as separate APIs.");
            return Err(self.over_limit.get_or_init(|| error).clone());
        }
        let refuse = |cause: &str| Error::description(format!("cannot read {}: {cause}", display(url)));
        let bytes = bytes?;
        let text = text::decode(&bytes).map_err(refuse)?;
        if [".md", ".markdown", ".txt"].iter().any(|ending| url.path().ends_with(ending)) && !text.contains("paths") {
            return Ok(Value::String(text.into_owned()));
        }
        if text.trim_start().starts_with('<') {
            let hint =
                "Give the URL of the JSON or YAML document. For one behind a login, set the API's token or pass ";
            return Err(refuse("it is an HTML or XML page, such as a login or error page, and not a description")
                .suggest(phrase!(hint, Control::Header, ".")));
        }
        super::parse::parse(&text).map_err(|cause| refuse(&cause).suggest("Correct the document there."))
    }

    pub fn check_limits(&self) -> Result<()> {
        self.over_limit.get().cloned().map_or(Ok(()), Err)
    }

    fn document(&self, from: &Url, url: Url) -> Result<&Document, Phrase> {
        let is_remote = |url: &Url| matches!(url.scheme(), "http" | "https");
        if is_remote(from) && !is_remote(&url) {
            return Err("a remote document may not read a local file".into());
        }
        let origin = model::origin(&url);
        if is_remote(from) && from.origin() != url.origin() && !self.allowed_origins.contains(&origin) {
            return Err(phrase!("it is on another origin; to allow that: ", Task::AllowOrigin(origin)));
        }
        let loaded = self.loaded.get(&url).unwrap_or_else(|| {
            let document = self.parse(&url).map(|root| {
                let dialect = dialect_of(&url, &root).unwrap_or(self.dialect.get());
                Document::new(url.clone(), root, dialect)
            });
            self.loaded.insert(url, Box::new(document))
        });
        loaded.as_ref().map_err(|error| error.message())
    }

    /// The node that one reference names.
    pub fn follow<'a>(&'a self, from: Node<'a>, reference: &str) -> Result<Node<'a>, Phrase> {
        let unresolved = |cause: Phrase| phrase!("cannot resolve $ref {reference:?}: ", cause);
        let (file, fragment) = reference.trim().split_once('#').unwrap_or((reference.trim(), ""));
        let has_ids = !file.is_empty() && from.document.dialect == Dialect::OpenApi31;
        let root = match (file, has_ids.then(|| from.document.anchor(file)).flatten()) {
            ("", _) => from.root(),
            (_, Some(embedded)) => from.at(embedded),
            _ => {
                let base = self.reader.moved_to(&from.document.url).unwrap_or_else(|| from.document.url.clone());
                let url = base.join(file).map_err(|cause| unresolved(cause.to_string().into()))?;
                let document = self.document(&base, url).map_err(unresolved)?;
                Node { document, value: &document.root }
            }
        };
        let decoded = text::percent_decode(fragment);
        let found = root.value.pointer(&decoded).or_else(|| root.value.pointer(fragment));
        let found = found
            .or_else(|| root.document.anchor(&local_key(reference)))
            .or_else(|| root.document.anchor(&format!("#{decoded}")))
            .or_else(|| {
                // Documents converted between dialects often keep the other one's prefix.
                let name = decoded.rsplit('/').next()?;
                let value =
                    ["/components/schemas", "/definitions"].iter().find_map(|home| root.value.pointer(home)?.get(name));
                let value = value.filter(|_| decoded.contains("schemas/") || decoded.contains("definitions/"))?;
                self.repair(from, format!("read $ref {reference:?} as the schema named {name}"));
                Some(value)
            });
        found.map(|value| root.at(value)).ok_or_else(|| unresolved("nothing is there".into()))
    }

    /// Follows a chain of references to its end.
    pub fn resolve<'a>(&'a self, written: Node<'a>) -> Result<Resolved<'a>, Phrase> {
        let mut resolved = Resolved { written, targets: Vec::new() };
        while let Some(reference) = json::field(resolved.target().value, "$ref").and_then(Value::as_str) {
            if resolved.targets.len() == MAX_REFERENCE_CHAIN {
                return Err(phrase!("$ref {reference:?} is part of a loop of references"));
            }
            resolved.targets.push(self.follow(resolved.target(), reference)?);
        }
        Ok(resolved)
    }

    /// As `resolve`, reporting a failure as the loss of `what`.
    pub fn resolve_or_skip<'a>(&'a self, node: Node<'a>, what: &str) -> Option<Resolved<'a>> {
        self.resolve(node).map_err(|cause| self.skip(node, phrase!("left out {what}: ", cause))).ok()
    }

    /// A summary or description, which may itself be a reference.
    pub fn prose<'a>(&'a self, node: Option<Node<'a>>) -> &'a str {
        match node {
            Some(node) if node.value.is_object() => self
                .resolve_or_skip(node, "this text")
                .and_then(|text| text.target().value.as_str())
                .unwrap_or_default(),
            _ => node.and_then(|node| node.value.as_str()).unwrap_or_default(),
        }
    }

    pub fn repair(&self, node: Node, message: impl Into<Phrase>) {
        self.note(node, FindingKind::Repair, message.into());
    }

    pub fn skip(&self, node: Node, message: impl Into<Phrase>) {
        self.note(node, FindingKind::Skip, message.into());
    }

    fn note(&self, node: Node, kind: FindingKind, message: Phrase) {
        self.notes.borrow_mut().push(Note {
            address: node.address(),
            document: node.document.url.clone(),
            kind,
            message,
        });
    }

    pub fn report(&self, kind: FindingKind, file: String, pointer: String, message: impl Into<Phrase>) {
        self.other_findings.borrow_mut().push(Finding { kind, file, pointer, message: message.into() });
    }

    /// Every repair and skip. Pointers are worked out here, in one walk, so that lowering carries none.
    pub fn findings(&self) -> Vec<Finding> {
        let notes = self.notes.borrow();
        let mut pointers: HashMap<usize, String> = notes.iter().map(|note| (note.address, String::new())).collect();
        for url in notes.iter().map(|note| &note.document).collect::<HashSet<_>>() {
            if let Some(Ok(document)) = self.loaded.get(url) {
                walk(&document.root, &mut Vec::new(), &mut |value, path| {
                    if let Some(pointer) = pointers.get_mut(&(std::ptr::from_ref(value) as usize)) {
                        *pointer = pointer_of(path);
                    }
                });
            }
        }
        let located = notes.iter().map(|note| Finding {
            kind: note.kind,
            file: display(&note.document),
            pointer: pointers.get(&note.address).cloned().unwrap_or_default(),
            message: note.message.clone(),
        });
        let all = self.other_findings.borrow().iter().cloned().chain(located).collect::<indexmap::IndexSet<_>>();
        all.into_iter().collect()
    }

    pub fn into_trees(self) -> Vec<Value> {
        self.loaded.into_map().into_values().filter_map(|document| Some(document.ok()?.root)).collect()
    }
}
