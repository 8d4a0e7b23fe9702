//! What a description says about its whole API: servers, security and root extensions.

use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::documents::Documents;
use super::node::{Dialect, Node, Resolved};
use super::{extensions, security};
use crate::model::{Info, Requirement, Server};
use crate::{json, text};

/// In a directory, each setting comes from the first document that has it.
pub fn info(documents: &Documents, roots: &[Node]) -> Info {
    let first = |key: &str| roots.iter().find_map(|root| root.get(key));
    let rule = |key: &str| first(key).filter(|node| node.value != false);
    let about =
        |key: &str| first("info").map(|info| text::one_line(&json::to_text(&info.value[key]))).unwrap_or_default();
    let mut schemes = IndexMap::new();
    for root in roots {
        let homes = [
            root.get("securityDefinitions"),
            root.get("components").and_then(|components| components.get("securitySchemes")),
        ];
        for home in
            homes.into_iter().flatten().filter_map(|home| documents.resolve_or_skip(home, "the security schemes"))
        {
            for (name, node) in home.layers().flat_map(Node::fields).filter(|(name, _)| *name != "$ref") {
                if let Some(scheme) =
                    documents.resolve_or_skip(node, "this scheme").and_then(|node| security::scheme(documents, &node))
                {
                    schemes.entry(name.to_owned()).or_insert(scheme);
                }
            }
        }
    }
    Info {
        title: about("title"),
        version: about("version"),
        source_url: roots
            .first()
            .map(|root| &root.document.url)
            .filter(|url| url.scheme().starts_with("http"))
            .map(super::display),
        servers: roots
            .iter()
            .map(|root| document_servers(documents, *root))
            .find(|servers| !servers.is_empty())
            .unwrap_or_default(),
        schemes,
        security: roots.iter().find_map(|root| document_security(*root)),
        login_required: rule("x-ocli-login-required").is_some(),
        errors: rule("x-ocli-errors").and_then(|node| extensions::read(documents, node)).unwrap_or_default(),
        paging: rule("x-ocli-paging").and_then(|node| extensions::read(documents, node)),
        idempotency: rule("x-ocli-idempotency").and_then(|node| extensions::read(documents, node)),
        requests: rule("x-ocli-requests").and_then(|node| extensions::read(documents, node)).unwrap_or_default(),
        signing_name: Some(about("x-serviceName")).filter(|name| !name.is_empty()),
        public_names: rule("x-ocli-public-names").map(|names| json::strings(names.value)).unwrap_or_default(),
        ..Info::default()
    }
}

pub fn topics<'a>(documents: &'a Documents, root: Node<'a>) -> impl Iterator<Item = (String, String)> {
    root.get("tags").into_iter().flat_map(Node::items).filter_map(move |tag| {
        let about = text::plain(documents.prose(tag.get("description").or(tag.get("summary"))), 200);
        Some((text::kebab(tag.value["name"].as_str()?), text::first_sentence(&about).to_owned()))
    })
}

/// An empty list at the root is a linter's placeholder, and says nothing.
pub fn document_security(root: Node) -> Option<Vec<Requirement>> {
    root.get("security").map(requirements).filter(|alternatives| !alternatives.is_empty())
}

pub fn requirements(node: Node) -> Vec<Requirement> {
    let scopes = |scopes: &Value| json::strings(scopes).into_iter().filter(|scope| scope != "none").collect();
    let requirement =
        |needed: &Value| json::fields(needed).map(|(name, wanted)| (name.clone(), scopes(wanted))).collect();
    json::items_or_self(node.value).iter().map(requirement).collect()
}

pub fn document_servers(documents: &Documents, root: Node) -> Vec<Server> {
    if root.document.dialect != Dialect::Swagger || root.get("servers").is_some() {
        return servers(documents, root.get("servers"));
    }
    let written = |key: &str| root.get(key).map(|node| without_templates(documents, node)).unwrap_or_default();
    let (host, base_path) = (written("host"), written("basePath"));
    let path = format!("/{}", base_path.trim_matches('/'));
    let url = match (host.trim_end_matches('/'), json::strings(&root.value["schemes"])) {
        ("", _) if path == "/" => return Vec::new(),
        ("", _) => path,
        (host, _) if host.contains("://") => format!("{host}{path}"),
        (host, schemes) if schemes.is_empty() => format!("//{host}{path}"),
        (host, schemes) if schemes.iter().any(|scheme| scheme == "https") => format!("https://{host}{path}"),
        (host, _) => format!("http://{host}{path}"),
    };
    vec![Server { url, ..Server::default() }]
}

/// A URL without the `{{...}}` that a template engine was meant to fill.
fn without_templates(documents: &Documents, node: Node) -> String {
    let mut url = json::to_text(node.value).trim().to_owned();
    while let Some((start, end)) = url.find("{{").and_then(|start| Some((start, start + url[start..].find("}}")?))) {
        url.replace_range(start..end + 2, "");
        documents.repair(node, "dropped an unfilled {{template}}");
    }
    url
}

pub fn servers(documents: &Documents, list: Option<Node>) -> Vec<Server> {
    let server = |node: Node| {
        let node = documents.resolve_or_skip(node, "this server")?;
        let typed: openapiv3::Server = typed(documents, &node, "this server", repaired_server(documents, &node))?;
        Some(Server {
            url: typed.url,
            defaults: typed.variables.into_iter().flatten().map(|(name, variable)| (name, variable.default)).collect(),
            auth_origin: typed.extensions.get("x-ocli-auth-origin").and_then(Value::as_str).map(str::to_owned),
        })
    };
    let list = list.and_then(|list| documents.resolve_or_skip(list, "these servers")).map(|list| list.target());
    list.into_iter().flat_map(Node::items_or_self).filter_map(server).collect()
}

/// A server as OpenAPI 3.0 wants it: an object, whose every variable has text as its default.
fn repaired_server(documents: &Documents, node: &Resolved) -> Value {
    let mut server = node.without_prose();
    if let Some(url) = node.get("url").or(Some(node.target()).filter(|node| node.value.is_string())) {
        server["url"] = without_templates(documents, url).into();
    }
    let variable = |(name, variable): (&String, &Value)| {
        let default = variable.get("default").filter(|default| !default.is_null()).or(variable["enum"].get(0))?;
        Some((name.clone(), json!({"default": json::to_text(default)})))
    };
    server["variables"] = Value::Object(json::fields(&server["variables"]).filter_map(variable).collect());
    server
}

/// Reads a repaired node into `openapiv3`'s type for it. `what` is lost if it still does not fit.
pub(super) fn typed<T: DeserializeOwned>(
    documents: &Documents,
    node: &Resolved,
    what: &str,
    repaired: Value,
) -> Option<T> {
    serde_json::from_value(repaired)
        .map_err(|cause| documents.skip(node.written, format!("left out {what}: {cause}")))
        .ok()
}
