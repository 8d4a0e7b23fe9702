//! From raw documents to plain operations: load, overlay, lower, name. Nothing above reads a document.

mod body;
mod documents;
mod entries;
mod extensions;
mod job;
mod naming;
mod node;
mod operation;
pub mod overlay;
mod parameter;
mod parse;
mod pool;
mod resources;
mod root;
mod rules;
mod schemas;
mod security;

use std::collections::BTreeMap;

use url::Url;

pub use documents::{MAX_DESCRIPTION_BYTES, Reader, display};
pub use naming::{GivenName, rename};
pub(crate) use parse::parse;

use crate::error::{Error, Result, phrase};
use crate::model::{Finding, Info, Operation, Samples};
use documents::Documents;
use node::Node;
use overlay::Overlay;
use pool::Pool;

pub struct Input<'a> {
    /// The documents to start from.
    pub entries: &'a [Url],
    /// The directory whose files they are, if any. Some of those may be fragments, or no description at all.
    pub folder: Option<&'a Url>,
    pub overlays: &'a [Overlay],
    /// Origins other than its own that a remote document may refer to.
    pub allowed_origins: &'a [String],
    /// The names that earlier versions of this API gave.
    pub names: &'a [GivenName],
}

pub struct Compiled {
    pub info: Info,
    pub operations: Vec<(Operation, Samples)>,
    /// Shared schemas and examples, as JSON by id.
    pub shared: Vec<(String, Vec<u8>)>,
    /// What the description's tags say, by kebab-case name.
    pub topics: BTreeMap<String, String>,
    pub names: Vec<GivenName>,
    pub findings: Vec<Finding>,
    /// The parsed documents. Freeing them takes a third as long as parsing, so the caller chooses when.
    _trees: Vec<serde_json::Value>,
}

/// What lowering one node needs from the whole.
struct Context<'a> {
    documents: &'a Documents<'a>,
    pool: Pool<'a>,
    info: Info,
    /// Parameters that carry the credential without being declared as a scheme.
    token_parameters: Vec<&'static str>,
}

pub fn compile(input: &Input, reader: &dyn Reader) -> Result<Compiled> {
    let documents = Documents::new(reader, input.allowed_origins);
    let (roots, bundles) = documents.load_entries(input)?;
    let mut context = Context {
        documents: &documents,
        pool: Pool::new(&documents),
        info: root::info(&documents, &roots),
        token_parameters: Vec::new(),
    };
    context.info.bundles = bundles;
    if let Some(entry) = input.entries.first().filter(|_| context.info.source_url.is_some()) {
        // A redirect to another origin, such as a download host, says nothing of where the API is.
        let moved = reader.moved_to(entry).filter(|moved| moved.origin() == entry.origin());
        context.info.source_url = Some(display(moved.as_ref().unwrap_or(entry)));
    }

    let located: Vec<_> = roots.iter().flat_map(|root| operation::locate(&documents, *root)).collect();
    context.token_parameters = parameter::token_parameters(&context, &located);
    let (mut operations, mut hints) = (Vec::with_capacity(located.len()), Vec::with_capacity(located.len()));
    let folder = input.folder.map_or(0, |folder| folder.path().len());
    for place in &located {
        let (operation, samples, hint) = operation::lower(&mut context, place);
        operations.push((operation, samples));
        let document = place.root.document.url.path().get(folder..).filter(|_| input.folder.is_some());
        hints.push(naming::Hints { document: document.map(str::to_owned), ..hint });
    }
    let Context { pool, mut info, .. } = context;
    let shared = pool.finish();
    documents.check_limits()?;
    // One that says it has no paths, or has only webhooks, still gives raw calls a server and auth.
    let has_none = |root: &Node| {
        root.get("paths").map_or(root.get("webhooks").is_some(), |paths| *paths.value == serde_json::json!({}))
    };
    if operations.is_empty() && !roots.iter().any(has_none) {
        let cause = documents
            .findings()
            .first()
            .map(|finding| phrase!(" (", finding.pointer.as_str(), ": ", finding.message.clone(), ")"));
        let name = input.entries.first().map(display).unwrap_or_default();
        return Err(Error::description(phrase!("{name} describes no operations", cause))
            .suggest("Give the document that has the API's `paths`."));
    }

    let names = naming::name_all(
        &mut operations.iter_mut().map(|(operation, _)| operation).collect::<Vec<_>>(),
        &hints,
        input.names,
    );
    for ((operation, _), hint) in operations.iter_mut().zip(&hints) {
        match hint.risk {
            Some(risk) => operation.risk = risk,
            None => operation.infer_risk(hint.reading_verb.is_some()),
        }
        for server in &operation.servers {
            if !info.servers.contains(server) && !info.other_servers.contains(server) {
                info.other_servers.push(server.clone());
            }
        }
    }
    info.operations = operations.len();
    info.declares_per_operation =
        operations.iter().any(|(operation, _)| operation.security.as_ref().is_some_and(|named| !named.is_empty()));
    let topics = roots.iter().flat_map(|root| root::topics(&documents, *root)).collect();
    let findings = documents.findings();
    Ok(Compiled { info, operations, shared, topics, names, findings, _trees: documents.into_trees() })
}
