//! The documents of one API, read on demand as references lead to them.

use std::cell::{Cell, OnceCell, RefCell};

use bytes::Bytes;
use elsa::FrozenMap;
use indexmap::IndexSet;
use serde_json::Value;
use url::Url;

use super::entries::dialect_of;
use super::node::{Dialect, Document, Node, Resolved};
use super::resources::ancestors;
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

pub struct Documents<'r> {
    reader: &'r dyn Reader,
    allowed_origins: &'r [String],
    loaded: FrozenMap<Url, Box<Result<Document>>>,
    /// Fragments take the dialect of the document that the API starts from.
    dialect: Cell<Dialect>,
    bytes: Cell<u64>,
    over_limit: OnceCell<Error>,
    findings: RefCell<IndexSet<Finding>>,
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
            findings: RefCell::default(),
        }
    }

    /// Takes in a document that the API starts from, and gives its root.
    pub fn keep_entry(&self, document: Document) -> Option<Node<'_>> {
        self.dialect.set(document.dialect);
        let document = self.loaded.insert(document.url.clone(), Box::new(Ok(document))).as_ref().ok()?;
        Some(document.root())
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
        let start = self.start_of(from, file).map_err(unresolved)?;
        let (root, decoded) = (start.root(), text::percent_decode(fragment));
        let found = start
            .below(&decoded)
            .or_else(|| start.below(fragment))
            // Authors give a schema an `$id`, and still write its references from the document's root.
            .or_else(|| root.below(&decoded))
            .or_else(|| root.below(root.document.resources().anchor(&start.pointer(), &decoded)?))
            .or_else(|| own_definition(from, &decoded).filter(|_| file.is_empty()))
            .or_else(|| {
                // Documents converted between dialects often keep the other one's prefix.
                let name = decoded.rsplit('/').next()?;
                let named = ["/components/schemas", "/definitions"].iter().find_map(|home| root.below(home)?.get(name));
                let named = named.filter(|_| decoded.contains("schemas/") || decoded.contains("definitions/"))?;
                self.repair(from, format!("read $ref {reference:?} as the schema named {name}"));
                Some(named)
            });
        found.ok_or_else(|| unresolved("nothing is there".into()))
    }

    /// What a reference's fragment is relative to: a document, or in 3.1 a schema that has an `$id`.
    fn start_of<'a>(&'a self, from: Node<'a>, file: &str) -> Result<Node<'a>, Phrase> {
        let (document, root) = (from.document, from.root());
        let resources =
            (document.dialect == Dialect::OpenApi31).then(|| document.resources()).filter(|all| all.has_ids());
        let pointer = resources.map(|_| from.pointer()).unwrap_or_default();
        let holder = resources.and_then(|all| all.around(&pointer));
        if file.is_empty() {
            return Ok(holder.and_then(|(holder, _)| root.below(holder)).unwrap_or(root));
        }
        let by_id = holder.and_then(|(_, base)| base.join(file).ok());
        let embedded = by_id.iter().map(Url::as_str).chain([file]).find_map(|id| root.below(resources?.with_id(id)?));
        if let Some(embedded) = embedded {
            return Ok(embedded);
        }
        // An `$id` is more often a name than an address, so the file beside this one is tried first.
        let location = self.reader.moved_to(&document.url).unwrap_or_else(|| document.url.clone());
        let beside = self.document(&location, location.join(file).map_err(|cause| cause.to_string())?);
        let elsewhere = |cause| by_id.and_then(|url| self.document(&location, url).ok()).ok_or(cause);
        beside.or_else(elsewhere).map(Document::root)
    }

    /// Follows a chain of references to its end.
    pub fn resolve<'a>(&'a self, written: Node<'a>) -> Result<Resolved<'a>, Phrase> {
        let mut resolved = Resolved { written, targets: Vec::new() };
        while let Some(reference) =
            json::member(resolved.target().value, "$ref").and_then(|(_, reference)| reference.as_str())
        {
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
        self.report(kind, display(&node.document.url), node.pointer(), message);
    }

    pub fn report(&self, kind: FindingKind, file: String, pointer: String, message: impl Into<Phrase>) {
        self.findings.borrow_mut().insert(Finding { kind, file, pointer, message: message.into() });
    }

    /// Every repair and skip.
    pub fn findings(&self) -> Vec<Finding> {
        self.findings.borrow().iter().cloned().collect()
    }

    pub fn into_trees(self) -> Vec<Value> {
        self.loaded.into_map().into_values().filter_map(|document| Some(document.ok()?.root)).collect()
    }
}

/// A schema that was pasted in whole still means its own `$defs`.
fn own_definition<'a>(from: Node<'a>, fragment: &str) -> Option<Node<'a>> {
    let is_local = fragment.starts_with("/$defs/") || fragment.starts_with("/definitions/");
    ancestors(&from.pointer()).filter(|_| is_local).find_map(|holder| from.root().below(&format!("{holder}{fragment}")))
}
