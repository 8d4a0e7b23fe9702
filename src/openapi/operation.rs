//! Finds each operation and lowers it. Whatever is wrong with one costs no other.

use super::documents::Documents;
use super::naming::Hints;
use super::node::{Node, Resolved};
use super::{Context, body, extensions, job, parameter, root, rules};
use crate::error::{Phrase, phrase};
use crate::model::{Operation, ReadSigns, ResourceRule, Risk, Samples};
use crate::{json, text};

const METHODS: [&str; 9] = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

pub struct Located<'a> {
    pub root: Node<'a>,
    path: &'a str,
    method: String,
    pub item: Resolved<'a>,
    node: Node<'a>,
    pub operation: Result<Resolved<'a>, Phrase>,
}

pub fn locate<'a>(documents: &'a Documents, root: Node<'a>) -> Vec<Located<'a>> {
    extensions::report_unknown(documents, root);
    let mut found = Vec::new();
    let maps =
        ["paths", "x-ms-paths"].into_iter().filter_map(|key| documents.resolve_or_skip(root.get(key)?, "the paths"));
    let paths: Vec<_> = maps.flat_map(|map| map.layers().flat_map(Node::fields).collect::<Vec<_>>()).collect();
    for (path, item) in paths.into_iter().filter(|(path, _)| !path.starts_with("x-") && *path != "$ref") {
        let Some(item) = documents.resolve_or_skip(item, "this path").filter(|item| !item.is_ignored()) else {
            continue;
        };
        let standard = item
            .layers()
            .flat_map(Node::fields)
            .filter(|(key, _)| METHODS.iter().any(|method| method.eq_ignore_ascii_case(key)));
        let additional = item.get("additionalOperations").into_iter().flat_map(Node::fields);
        extensions::report_unknown(documents, item.written);
        let first = found.len();
        for (method, node) in standard.chain(additional) {
            let method = method.to_ascii_uppercase();
            if !node.value.is_object() || http::Method::from_bytes(method.as_bytes()).is_err() {
                documents.skip(node, "left out this operation: it needs an HTTP method and an object");
                continue;
            }
            extensions::report_unknown(documents, node);
            let operation = documents.resolve(node);
            let is_repeat = found[first..].iter().any(|earlier: &Located| earlier.method == method);
            if !is_repeat && !operation.as_ref().is_ok_and(Resolved::is_ignored) {
                found.push(Located { root, path, method, item: item.clone(), node, operation });
            }
        }
    }
    found
}

pub fn lower<'a>(context: &mut Context<'a>, place: &Located<'a>) -> (Operation, Samples, Hints) {
    let documents = context.documents;
    let mut path = place.path.trim();
    if let Some(rest) = ["http://", "https://"].iter().find_map(|scheme| path.strip_prefix(scheme)) {
        documents.repair(place.item.written, "dropped the origin from this path");
        path = rest.find('/').map_or("", |slash| &rest[slash..]);
    }
    let mut operation = Operation {
        method: place.method.clone(),
        path: if path.starts_with('/') { path.to_owned() } else { format!("/{path}") },
        ..Operation::default()
    };
    let mut samples = Samples { status: 200, ..Samples::default() };
    let disable = |operation: &mut Operation, node: Node, cause: &Phrase| {
        documents.skip(node, phrase!(operation.key(), " cannot be called: ", cause.clone()));
        let place = format!("{}#/paths/{}", super::display(&place.root.document.url), json::pointer_step(place.path));
        operation.broken = Some(phrase!(cause.clone(), " (at {place})"));
    };
    let written = match &place.operation {
        Ok(written) => written,
        Err(cause) => {
            disable(&mut operation, place.node, cause);
            return (operation, samples, Hints::default());
        }
    };
    let inherited = |key: &str| written.get(key).or(place.item.get(key));
    let media_types =
        |key: &str| written.get(key).or(place.root.get(key)).map(|list| json::strings(list.value)).unwrap_or_default();
    let list = |key: &str| written.get(key).map(|list| json::strings(list.value)).unwrap_or_default();

    operation.id =
        written.get("operationId").map(|id| json::to_text(id.value).trim().to_owned()).filter(|id| !id.is_empty());
    operation.description = text::plain(documents.prose(inherited("description")), 400);
    let summary = text::plain(documents.prose(written.get("summary")), 200);
    operation.summary =
        text::shorten(text::first_sentence(if summary.is_empty() { &operation.description } else { &summary }), 120)
            .into_owned();
    operation.deprecated = written.is("deprecated");
    operation.hidden = [written, &place.item].iter().any(|node| node.is("x-ocli-hidden") || node.is("x-cli-hidden"));
    // An overlay adds to a list, and so may repeat a column.
    operation.columns = indexmap::IndexSet::<_>::from_iter(list("x-ocli-columns")).into_iter().collect();
    operation.content_type = written.text("x-ocli-content-type").map(str::to_owned);
    operation.keywords = list("x-ocli-keywords");
    operation.identities =
        written.get("x-ocli-identities").and_then(|node| extensions::read(documents, node)).unwrap_or_default();
    operation.security = written
        .get("security")
        .map(root::requirements)
        .or_else(|| root::document_security(place.root))
        .or(context.info.security.clone());
    operation.servers = root::servers(
        documents,
        written.get("servers").filter(|list| list.items().next().is_some()).or(place.item.get("servers")),
    );
    if operation.servers.is_empty() {
        operation.servers = Some(root::document_servers(documents, place.root))
            .filter(|servers| *servers != context.info.servers)
            .unwrap_or_default();
    }

    let declared = parameter::declared(documents, place).unwrap_or_else(|(node, cause)| {
        disable(&mut operation, node, &cause);
        Vec::new()
    });
    let is_in_body = |parameter: &Resolved| {
        parameter.text("in").is_some_and(|place| place == "body" || place.eq_ignore_ascii_case("formData"))
    };
    let (in_body, others): (Vec<_>, Vec<_>) = declared.into_iter().partition(is_in_body);
    operation.parameters = others.iter().filter_map(|written| parameter::lower(context, &operation, written)).collect();
    parameter::match_path(documents, place.node, &mut operation);
    match written.get("requestBody") {
        Some(request) => body::request(context, request, &mut operation, &mut samples),
        None if !in_body.is_empty() => {
            body::from_parameters(context, &in_body, media_types("consumes"), &mut operation)
        }
        None => {}
    }
    let returns_list = written
        .get("responses")
        .is_some_and(|all| body::responses(context, all, &media_types("produces"), &mut operation, &mut samples));

    operation.job = job::lower(documents, written, inherited("x-ocli-wait"));
    operation.resource = written.get("x-ocli-resource").and_then(|rule| match rule.value.as_bool() {
        Some(is_on) => Some(Box::new(ResourceRule { none: !is_on, ..ResourceRule::default() })),
        None => extensions::read(documents, rule),
    });
    let takes_pages = rules::lower(context, place, written, &in_body, &mut operation);
    let risk = inherited("x-ocli-risk").and_then(|risk| extensions::read(documents, risk));
    let given_name = written.given_name().map(str::to_owned);
    let is_resource = ["put", "patch", "delete"].iter().any(|method| place.item.get(method).is_some());
    let signs = ReadSigns { given_name: given_name.as_deref(), takes_pages, is_resource, status: samples.status };
    let reading_verb = operation.reading_verb(&signs).filter(|_| risk.is_none_or(|risk| risk == Risk::Read));
    (operation, samples, Hints { given_name, document: None, returns_list, risk, reading_verb })
}
