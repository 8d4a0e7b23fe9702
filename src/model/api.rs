//! What holds for a whole API: its servers, security schemes and rules.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ErrorRules, Idempotency, Location, Paging, RequestRule};
use crate::error::Phrase;
use crate::json::ReplyPath;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Info {
    pub title: String,
    pub version: String,
    pub operations: usize,
    /// The URL that the description was fetched from.
    pub source_url: Option<String>,
    pub servers: Vec<Server>,
    /// The servers that only some operations use.
    pub other_servers: Vec<Server>,
    pub schemes: IndexMap<String, Scheme>,
    pub security: Option<Vec<Requirement>>,
    /// Whether some operations name their own schemes, so that one with none is probably public.
    pub declares_per_operation: bool,
    pub login_required: bool,
    pub errors: ErrorRules,
    pub paging: Option<Paging>,
    pub idempotency: Option<Idempotency>,
    pub requests: Vec<RequestRule>,
    /// The name under which AWS knows the service.
    pub signing_name: Option<String>,
    /// Patterns for the names that sound like a secret's, and are none.
    pub public_names: Vec<String>,
    /// The bundled overlays that recognised the description.
    pub bundles: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Server {
    /// May be relative, and may hold `{variables}`.
    pub url: String,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub defaults: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auth_origin: Option<String>,
}

/// Schemes that are needed together, each with its scopes.
pub type Requirement = IndexMap<String, Vec<String>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scheme {
    pub place: Place,
    pub prefix: Option<String>,
    /// Whether its tokens are said to be JWTs.
    pub takes_jwt: bool,
    /// Whether it is an API key named `Authorization`, which leaves open what word goes before the token.
    pub is_bare_key: bool,
    pub oauth: Endpoints,
    pub exchange: Option<Exchange>,
}

/// Where a credential goes in a request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Place {
    #[default]
    Bearer,
    Basic,
    Key(Location, String),
    /// The credential is the connection's client certificate.
    Certificate,
    /// The request is signed, by AWS's Signature Version 4.
    Signature,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Endpoints {
    pub discovery: Option<String>,
    pub authorization: Option<String>,
    pub token: Option<String>,
    pub refresh: Option<String>,
    pub device: Option<String>,
    pub revocation: Option<String>,
    /// The token URLs of the flows that have one of their own.
    pub client_token: Option<String>,
    pub password_token: Option<String>,
    pub client_credentials: bool,
    pub client_auth: Option<ClientAuth>,
    pub device_client_auth: Option<ClientAuth>,
    pub login_scopes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClientAuth {
    #[default]
    Basic,
    Body,
}

/// `x-ocli-exchange`: how an app's id and secret become its token.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Exchange {
    pub url: String,
    pub body: IndexMap<String, Value>,
    pub token: ReplyPath,
    pub expires_in: Option<ReplyPath>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Identity {
    User,
    Bot,
}

impl Identity {
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Bot => "bot",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::User, Self::Bot].into_iter().find(|identity| identity.name() == name)
    }
}

/// A repair or a skip, as `spec check` lists it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Finding {
    pub kind: FindingKind,
    pub file: String,
    pub pointer: String,
    pub message: Phrase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FindingKind {
    Repair,
    Skip,
}
