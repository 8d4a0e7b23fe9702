//! Security schemes. Each is repaired into OpenAPI 3.0's shape, and then read by `openapiv3`.

use openapiv3::{APIKeyLocation, OAuth2Flows, SecurityScheme};
use serde_json::{Value, json};

use super::documents::Documents;
use super::node::Resolved;
use super::{extensions, root};
use crate::json;
use crate::model::{Endpoints, Location, Place, Scheme};

/// The flows that ocli can use and OpenAPI 3.0 has, each with its name in Swagger 2.0.
const FLOWS: [(&str, &str); 3] =
    [("password", "password"), ("authorizationCode", "accessCode"), ("clientCredentials", "application")];

pub fn scheme(documents: &Documents, node: &Resolved) -> Option<Scheme> {
    // It came with 3.1, and has nothing to read.
    if node.text("type").is_some_and(|kind| kind.eq_ignore_ascii_case("mutualTLS")) {
        return Some(Scheme { place: Place::Certificate, ..Scheme::default() });
    }
    if node.text("x-amazon-apigateway-authtype").is_some_and(|kind| kind.eq_ignore_ascii_case("awsSigv4")) {
        return Some(Scheme { place: Place::Signature, ..Scheme::default() });
    }
    let typed = root::typed(documents, node, "this scheme", repaired(node))?;
    let mut scheme = Scheme {
        prefix: node.text("x-ocli-prefix").map(str::to_owned),
        takes_jwt: node.text("bearerFormat").is_some_and(|format| format.eq_ignore_ascii_case("jwt")),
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
            } else {
                scheme.prefix = scheme.prefix.or_else(|| stated_prefix(node.text("description")?));
                scheme.is_bare_key = scheme.prefix.is_none();
            }
        }
        SecurityScheme::HTTP { scheme: word, .. } => match word.to_ascii_lowercase().as_str() {
            "basic" => scheme.place = Place::Basic,
            "bearer" | "" => {}
            _ => scheme.prefix = scheme.prefix.or(Some(word)),
        },
        SecurityScheme::OAuth2 { flows, .. } => scheme.oauth = endpoints(documents, node, flows),
        SecurityScheme::OpenIDConnect { open_id_connect_url, .. } => {
            // Flows do not belong here, and are heeded all the same.
            let flows = root::typed(documents, node, "these flows", repaired(node)["flows"].take()).unwrap_or_default();
            scheme.oauth = Endpoints { discovery: Some(open_id_connect_url), ..endpoints(documents, node, flows) };
        }
    }
    Some(scheme)
}

/// The word that a scheme's description puts before the token, as in `prefix "Token"` or `Token <your key>`.
fn stated_prefix(description: &str) -> Option<String> {
    const FORMS: [&str; 4] = [
        r#"(?i)\bauthorization: ?([a-z][\w-]*) +[<{$\[]"#,
        r#"(?i)\b(?:prefix(?:ed)?|prepend(?:ed)?|preceded)(?: it)?(?: with| by)?(?: the word)? ["'`]([a-z][\w-]*) ?["'`]"#,
        r#"(?i)["'`]([a-z][\w-]*) ?["'`] prefix"#,
        r#"(?i)["'`]([a-z][\w-]*) [<{$\[]"#,
    ];
    let stated = |form: &&str| Some(fancy_regex::Regex::new(form).ok()?.captures(description).ok()??[1].to_owned());
    // Such a token works under `Bearer` as well, where the description names both.
    FORMS.iter().filter(|_| !description.to_lowercase().contains("bearer")).find_map(stated)
}

fn repaired(node: &Resolved) -> Value {
    let mut scheme = node.without_prose();
    let lower = |key: &str| node.text(key).unwrap_or_default().to_ascii_lowercase();
    let mends = match lower("type").as_str() {
        "apikey" => {
            json!({"type": "apiKey", "in": Some(lower("in")).filter(|place| !place.is_empty()).unwrap_or("header".into())})
        }
        "http" => json!({"type": "http", "scheme": node.text("scheme").unwrap_or_default(), "bearerFormat": null}),
        word @ ("basic" | "bearer") => json!({"type": "http", "scheme": word, "bearerFormat": null}),
        "openidconnect" => {
            json!({"type": "openIdConnect", "openIdConnectUrl": node.text("openIdConnectUrl").unwrap_or_default()})
        }
        other => json!({"type": other}),
    };
    json::extend(&mut scheme, mends);
    let flow = |(name, in_swagger): (&str, &str)| {
        // Swagger names its one flow, and keeps the URLs beside the name.
        let written = scheme["flows"]
            .get(name)
            .filter(|flow| flow.is_object())
            .or((scheme["flow"] == in_swagger).then_some(&scheme))?;
        let url = |key: &str| written[key].as_str().unwrap_or_default();
        let flow = json!({"authorizationUrl": url("authorizationUrl"), "tokenUrl": url("tokenUrl"), "refreshUrl": url("refreshUrl"), "scopes": {}});
        Some((name.to_owned(), flow))
    };
    scheme["flows"] = Value::Object(FLOWS.into_iter().filter_map(flow).collect());
    scheme
}

fn endpoints(documents: &Documents, scheme: &Resolved, flows: OAuth2Flows) -> Endpoints {
    // The device flow came with 3.2, and `openapiv3` has no type for it.
    let device = scheme.get("flows").and_then(|flows| flows.get("deviceAuthorization"));
    let of_device = |key: &str| device.and_then(|flow| flow.value[key].as_str());
    let first = |urls: &[Option<&str>]| urls.iter().flatten().find(|url| !url.is_empty()).map(|url| (*url).to_owned());
    let (code, client) = (flows.authorization_code.as_ref(), flows.client_credentials.as_ref());
    let password = flows.password.as_ref().map(|flow| &*flow.token_url);
    Endpoints {
        discovery: scheme.text("oauth2MetadataUrl").map(str::to_owned),
        authorization: first(&[code.map(|flow| &*flow.authorization_url)]),
        token: first(&[
            code.map(|flow| &*flow.token_url),
            of_device("tokenUrl"),
            client.map(|flow| &*flow.token_url),
            password,
        ]),
        client_token: first(&[client.map(|flow| &*flow.token_url)]),
        password_token: first(&[password]),
        refresh: first(&[code.and_then(|flow| flow.refresh_url.as_deref()), of_device("refreshUrl")]),
        device: first(&[of_device("deviceAuthorizationUrl")]),
        revocation: scheme.text("x-ocli-revocation-url").map(str::to_owned),
        client_credentials: client.is_some(),
        client_auth: scheme.get("x-ocli-client-auth").and_then(|node| extensions::read(documents, node)),
        device_client_auth: device.and_then(|flow| extensions::read(documents, flow.get("x-ocli-client-auth")?)),
        login_scopes: scheme.get("x-ocli-login-scopes").map(|node| json::strings(node.value)).unwrap_or_default(),
    }
}
