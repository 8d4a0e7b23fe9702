//! An operation's paging and idempotency: from its own extensions, the API's, or the names of its inputs.

use serde_json::Value;

use super::documents::Documents;
use super::node::{Node, Resolved};
use super::operation::Located;
use super::{Context, extensions};
use crate::model::{Idempotency, Location, Operation, Paging, PagingStyle, Risk};
use crate::{json, text};

/// Tells whether the operation takes a place in a list.
pub fn lower<'a>(
    context: &Context<'a>,
    place: &Located<'a>,
    written: &Resolved<'a>,
    in_body: &[Resolved<'a>],
    operation: &mut Operation,
) -> bool {
    let documents = context.documents;
    let inherited = |key: &str| written.get(key).or(place.item.get(key));
    let fields = body_fields(documents, written, in_body);
    let rule = |key: &str| inherited(key).or(place.root.get(key).filter(|rule| rule.value == false));
    operation.never_pages = rule("x-ocli-paging").is_some_and(|rule| rule.value == false);
    if !operation.never_pages {
        let own = inherited("x-ocli-paging").and_then(|rule| extensions::read(documents, rule));
        let general = context.info.paging.as_ref().filter(|rule| takes_paging_parameter(operation, &fields, rule));
        operation.paging =
            own.or_else(|| microsoft_paging(written.get("x-ms-pageable")?.value)).or_else(|| general.cloned());
    }
    operation.idempotency = match rule("x-ocli-idempotency") {
        Some(rule) if rule.value == false => None,
        Some(rule) => extensions::read(documents, rule),
        None if Risk::of_method(&operation.method) == Risk::Read => None,
        None => context
            .info
            .idempotency
            .clone()
            .filter(|rule| rule.covers(&operation.method))
            .or_else(|| inferred_key(operation, &fields)),
    };
    takes_a_place(operation, &fields)
}

/// The names and raw schemas of the body's top-level fields.
fn body_fields<'a>(
    documents: &'a Documents,
    operation: &Resolved<'a>,
    in_body: &[Resolved<'a>],
) -> Vec<(&'a str, &'a Value)> {
    let resolved = |node: Node<'a>| documents.resolve(node).ok();
    let content =
        operation.get("requestBody").and_then(|body| resolved(body)?.get("content")?.fields().next()?.1.get("schema"));
    let Some(schema) =
        content.or_else(|| in_body.iter().find_map(|parameter| parameter.get("schema"))).and_then(resolved)
    else {
        return in_body.iter().filter_map(|field| Some((field.text("name")?, field.target().value))).collect();
    };
    let parts = schema.get("allOf").into_iter().flat_map(Node::items).filter_map(resolved).chain([schema.clone()]);
    let field = |(name, field): (&'a str, Node<'a>)| (name, field.value);
    parts.filter_map(|part| part.get("properties")).flat_map(Node::fields).map(field).collect()
}

fn takes_paging_parameter(operation: &Operation, fields: &[(&str, &Value)], rule: &Paging) -> bool {
    let Some(name) = &rule.param else { return true };
    operation.parameters.iter().any(|parameter| parameter.location == rule.location && parameter.name == *name)
        || (rule.location == Location::Body && fields.iter().any(|(field, _)| name.split('.').next() == Some(field)))
}

/// AutoRest's `x-ms-pageable`. Its clients send their own `api-version` with every link.
fn microsoft_paging(pageable: &Value) -> Option<Paging> {
    let path = |key: &str| pageable[key].as_str().map(|key| json::ReplyPath::One(key.to_owned()));
    Some(Paging {
        style: PagingStyle::Url,
        items: path("itemName").or(Some(json::ReplyPath::One("value".to_owned()))),
        // A name of null says that there is only one page.
        next: path("nextLinkName").or(pageable.get("nextLinkName").map(|_| json::ReplyPath::FirstOf(Vec::new()))),
        operation: pageable["operationName"].as_str().map(str::to_owned),
        keep: vec!["api-version".to_owned()],
        ..Paging::default()
    })
    .filter(|rule| rule.next.is_some())
}

/// Whether some input is named as a place in a list.
fn takes_a_place(operation: &Operation, fields: &[(&str, &Value)]) -> bool {
    const SIGNS: [&str; 9] =
        ["page", "paging", "pagination", "cursor", "offset", "skip", "marker", "nexttoken", "continuation"];
    let names = operation
        .parameters
        .iter()
        .map(|parameter| parameter.name.as_str())
        .chain(fields.iter().map(|(name, _)| *name));
    let is_place = |name: String| {
        SIGNS.iter().any(|sign| name.starts_with(sign) || name.ends_with(sign)) || name.ends_with("startkey")
    };
    operation.paging.is_some() || names.map(text::squash).any(is_place)
}

/// A parameter or field whose name says that it is an idempotency key.
fn inferred_key(operation: &Operation, fields: &[(&str, &Value)]) -> Option<Idempotency> {
    let parameters = operation
        .parameters
        .iter()
        .filter(|parameter| matches!(parameter.location, Location::Header | Location::Query));
    let candidates = parameters.map(|parameter| (parameter.location, parameter.name.as_str(), &parameter.schema));
    candidates.chain(fields.iter().map(|(name, schema)| (Location::Body, *name, *schema))).find_map(
        |(location, name, schema)| {
            let squashed = text::squash(name);
            let about = || schema["description"].as_str().unwrap_or_default().to_lowercase();
            let says_so = || ["idempoten", "幂等"].iter().any(|sign| about().contains(sign));
            let is_key = match squashed.trim_start_matches('x') {
                // These mean other things too, so a description must not suggest otherwise.
                "clienttoken" | "clientrequesttoken" => about().is_empty() || says_so(),
                name => name.ends_with("idempotencykey") || name.ends_with("idempotencytoken"),
            };
            let length = |key: &str| schema[key].as_u64().map(|length| length as usize);
            let fits_uuid = length("maxLength").is_none_or(|longest| longest >= 16)
                && schema.get("type").is_none_or(|kind| kind != "integer");
            (is_key && fits_uuid).then(|| Idempotency {
                name: name.to_owned(),
                location,
                min_length: length("minLength").unwrap_or(1),
                max_length: length("maxLength"),
                format: schema["format"].as_str().map(str::to_owned),
                ..Idempotency::default()
            })
        },
    )
}
