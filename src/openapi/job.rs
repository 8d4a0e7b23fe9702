//! What an operation's description says of a job that it starts.

use super::documents::Documents;
use super::extensions;
use super::node::{Node, Resolved};
use crate::model::{JOB_HEADERS, JobSigns, Link};
use crate::{json, text};

/// `rule` is the operation's `x-ocli-wait`, or its path's.
pub fn lower<'a>(documents: &'a Documents, operation: &Resolved<'a>, rule: Option<Node<'a>>) -> JobSigns {
    let is_ruled_out = rule.is_some_and(|rule| rule.value == false);
    let final_state = operation.get("x-ms-long-running-operation-options").and_then(|all| all.get("final-state-via"));
    let mut signs = JobSigns {
        rule: rule.filter(|_| !is_ruled_out).and_then(|rule| extensions::read(documents, rule)),
        is_ruled_out,
        is_long_running: operation.is("x-ms-long-running-operation"),
        status_is_result: final_state.is_some_and(|via| via.value == "azure-async-operation"),
        ..JobSigns::default()
    };
    let resolved = |node: Node<'a>| documents.resolve(node).ok();
    let responses = operation.get("responses").and_then(resolved).into_iter().flat_map(|all| all.target().fields());
    for (status, response) in responses.filter(|(status, _)| status.starts_with('2')) {
        signs.may_accept |= status == "202";
        let Some(response) = resolved(response) else { continue };
        let members = |key: &str| response.get(key).into_iter().flat_map(Node::fields);
        let headers = members("headers").map(|(name, _)| name.to_ascii_lowercase());
        signs.headers.extend(headers.filter(|name| name == "location" || JOB_HEADERS.contains(&name.as_str())));
        signs.links.extend(members("links").filter_map(|(name, written)| link(name, &resolved(written)?)));
    }
    signs
}

fn link(name: &str, written: &Resolved) -> Option<Link> {
    let by_reference = || {
        let (path, method) = written.text("operationRef")?.split_once("#/paths/")?.1.rsplit_once('/')?;
        let path = text::percent_decode(path).replace("~1", "/").replace("~0", "~");
        Some(format!("{} {path}", method.to_ascii_uppercase()))
    };
    let params = written.get("parameters").into_iter().flat_map(Node::fields);
    Some(Link {
        name: name.to_owned(),
        operation: written.text("operationId").map(str::to_owned).or_else(by_reference)?,
        params: params.map(|(name, value)| (name.to_owned(), json::to_text(value.value))).collect(),
    })
}
