//! What a description says about its whole API: servers, security and root extensions.

use indexmap::IndexMap;
use openapiv3::{APIKeyLocation, SecurityScheme};
use serde::Deserialize;
use serde_json::{Value, json};

use super::documents::Documents;
use super::extensions;
use super::node::{Dialect, Node, Resolved};
use crate::model::{Endpoints, Info, Location, Place, Requirement, Scheme, Server};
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
                    documents.resolve_or_skip(node, "this scheme").and_then(|node| scheme(documents, &node))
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
        let url = without_templates(
            documents,
            node.get("url").or(Some(node.target()).filter(|node| node.value.is_string()))?,
        );
        let variable = |(name, variable): (&str, Node)| {
            let default = variable.get("default").map(|default| default.value).or(variable.value["enum"].get(0))?;
            Some((name.to_owned(), json!({"default": json::to_text(default)})))
        };
        let variables: json::Object =
            node.get("variables").into_iter().flat_map(Node::fields).filter_map(variable).collect();
        let typed = openapiv3::Server::deserialize(json!({"url": url, "variables": variables})).ok()?;
        Some(Server {
            url: typed.url,
            defaults: typed.variables.into_iter().flatten().map(|(name, variable)| (name, variable.default)).collect(),
            auth_origin: node.text("x-ocli-auth-origin").map(str::to_owned),
        })
    };
    let list = list.and_then(|list| documents.resolve_or_skip(list, "these servers")).map(|list| list.target());
    list.into_iter()
        .flat_map(|list| json::items_or_self(list.value).iter().map(move |item| list.at(item)))
        .filter_map(server)
        .collect()
}

fn scheme(documents: &Documents, node: &Resolved) -> Option<Scheme> {
    let lower = |key: &str| node.text(key).unwrap_or_default().to_ascii_lowercase();
    // Repaired into the shape that OpenAPI 3.0 gives it. Flows are read apart, since 3.2 adds one.
    let repaired = match lower("type").as_str() {
        "mutualtls" => return Some(Scheme { place: Place::Certificate, ..Scheme::default() }),
        "apikey" => {
            let place = Some(lower("in")).filter(|place| !place.is_empty()).unwrap_or("header".into());
            json!({"type": "apiKey", "name": node.text("name"), "in": place})
        }
        "http" => json!({"type": "http", "scheme": lower("scheme")}),
        kind @ ("basic" | "bearer") => json!({"type": "http", "scheme": kind}),
        "openidconnect" => {
            json!({"type": "openIdConnect", "openIdConnectUrl": node.text("openIdConnectUrl").unwrap_or_default()})
        }
        kind => json!({"type": kind, "flows": {}}),
    };
    let typed = SecurityScheme::deserialize(repaired)
        .map_err(|cause| documents.skip(node.written, format!("left out this scheme: {cause}")))
        .ok()?;
    let mut scheme = Scheme {
        prefix: node.text("x-ocli-prefix").map(str::to_owned),
        exchange: node.get("x-ocli-exchange").and_then(|node| extensions::read(documents, node)),
        ..Scheme::default()
    };
    match typed {
        SecurityScheme::APIKey { location, name, .. } => {
            let location = match location {
                APIKeyLocation::Query => Location::Query,
                APIKeyLocation::Header => Location::Header,
                APIKeyLocation::Cookie => Location::Cookie,
            };
            if location != Location::Header || !name.eq_ignore_ascii_case("authorization") {
                scheme.place = Place::Key(location, name);
            }
        }
        SecurityScheme::HTTP { scheme: word, .. } => match word.as_str() {
            "basic" => scheme.place = Place::Basic,
            "bearer" | "" => {}
            _ => scheme.prefix = scheme.prefix.or(node.text("scheme").map(str::to_owned)),
        },
        SecurityScheme::OAuth2 { .. } => scheme.oauth = endpoints(documents, node),
        SecurityScheme::OpenIDConnect { open_id_connect_url, .. } => {
            scheme.oauth = Endpoints { discovery: Some(open_id_connect_url), ..endpoints(documents, node) };
        }
    }
    Some(scheme)
}

fn endpoints(documents: &Documents, scheme: &Resolved) -> Endpoints {
    // Swagger names its one flow, and keeps the URLs beside the name.
    let flow = |name: &str, swagger_name: &str| {
        let declared = scheme.get("flows").and_then(|flows| flows.get(name));
        declared.or(Some(scheme.target()).filter(|_| scheme.text("flow") == Some(swagger_name)))
    };
    let (code, device, client) = (
        flow("authorizationCode", "accessCode"),
        flow("deviceAuthorization", ""),
        flow("clientCredentials", "application"),
    );
    let url = |flows: &[Option<Node>], key: &str| {
        flows
            .iter()
            .flatten()
            .find_map(|flow| flow.value[key].as_str().filter(|url| !url.is_empty()))
            .map(str::to_owned)
    };
    Endpoints {
        discovery: scheme.text("oauth2MetadataUrl").map(str::to_owned),
        authorization: url(&[code], "authorizationUrl"),
        token: url(&[code, device, client], "tokenUrl"),
        refresh: url(&[code, device], "refreshUrl"),
        device: url(&[device], "deviceAuthorizationUrl"),
        revocation: scheme.text("x-ocli-revocation-url").map(str::to_owned),
        client_credentials: client.is_some(),
        client_auth: scheme.get("x-ocli-client-auth").and_then(|node| extensions::read(documents, node)),
        device_client_auth: device.and_then(|flow| extensions::read(documents, flow.get("x-ocli-client-auth")?)),
        login_scopes: scheme.get("x-ocli-login-scopes").map(|node| json::strings(node.value)).unwrap_or_default(),
    }
}
