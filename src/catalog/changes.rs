//! What an update does to an API's commands, and to where its credentials go.

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexMap;
use serde::Serialize;

use crate::json;
use crate::model::{self, Info};
use crate::openapi::Compiled;

#[derive(Default, Serialize)]
pub struct Changes {
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub changed: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub new_origins: Vec<String>,
    /// The new names, by the old.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub renamed: IndexMap<String, String>,
    #[serde(skip)]
    pub loses_most: bool,
}

/// The origins of every server and token endpoint that the description names.
pub(super) fn credential_hosts(info: &Info) -> Vec<String> {
    let servers = || info.servers.iter().chain(&info.other_servers);
    let mut urls: Vec<String> = servers()
        .map(|server| {
            model::substitute(&server.url, |name| server.defaults.get(name).cloned().unwrap_or_else(|| name.to_owned()))
        })
        .collect();
    if info.servers.is_empty() {
        urls.push("/".to_owned());
    }
    urls.extend(servers().filter_map(|server| server.auth_origin.clone()));
    for scheme in info.schemes.values() {
        let oauth = &scheme.oauth;
        urls.extend(
            [
                &oauth.discovery,
                &oauth.token,
                &oauth.client_token,
                &oauth.password_token,
                &oauth.refresh,
                &oauth.device,
                &oauth.revocation,
            ]
            .into_iter()
            .flatten()
            .cloned(),
        );
        urls.extend(scheme.exchange.iter().map(|exchange| exchange.url.clone()));
    }
    let origins =
        urls.iter().filter_map(|url| model::absolute(url, info.source_url.as_deref())).map(|url| model::origin(&url));
    origins.collect::<BTreeSet<_>>().into_iter().collect()
}

pub(super) fn compare(before: &Compiled, after: &Compiled) -> Changes {
    let (old, new) = (Version::of(before), Version::of(after));
    let mut changes = Changes::default();
    for (operation, _) in &after.operations {
        let before =
            operation.earlier.iter().chain([&operation.name]).find_map(|name| old.operations.get(name.as_str()));
        if let Some(before) = before.filter(|before| before.name != operation.name) {
            changes.renamed.insert(before.name.clone(), operation.name.clone());
        }
        match before {
            None => changes.added.push(operation.name.clone()),
            Some(earlier) if old.contract(earlier) != new.contract(operation) => {
                changes.changed.push(operation.name.clone())
            }
            Some(_) => {}
        }
    }
    changes.removed = before
        .operations
        .iter()
        .map(|(operation, _)| operation.name.clone())
        .filter(|name| !new.operations.contains_key(name.as_str()) && !changes.renamed.contains_key(name))
        .collect();
    changes.loses_most = changes.removed.len() * 2 > before.operations.len();
    changes
}

struct Version<'a> {
    operations: HashMap<&'a str, &'a model::Operation>,
    shared: HashMap<&'a str, &'a [u8]>,
}

impl<'a> Version<'a> {
    fn of(compiled: &'a Compiled) -> Self {
        Self {
            operations: compiled.operations.iter().map(|(operation, _)| (operation.name.as_str(), operation)).collect(),
            shared: compiled.shared.iter().map(|(id, json)| (id.as_str(), &json[..])).collect(),
        }
    }

    /// What a caller depends on: the request's shape to a few references deep, without its prose.
    fn contract(&self, operation: &model::Operation) -> serde_json::Value {
        const REFERENCES: usize = 2;
        let parts = (
            operation.key(),
            operation.risk,
            &operation.parameters,
            &operation.bodies,
            operation.body_required,
            &operation.security,
        );
        let mut contract = serde_json::to_value(parts).unwrap_or_default();
        self.strip(&mut contract, REFERENCES);
        contract
    }

    fn strip(&self, value: &mut serde_json::Value, references: usize) {
        if let Some(fields) = value.as_object_mut() {
            fields.retain(|key, value| {
                !(key == "example" || key == "discriminator" || key == "description" && value.is_string())
            });
            if let Some(target) = fields.get_mut("$ref") {
                let json = self.shared.get(json::to_text(target).as_str()).filter(|_| references > 0);
                *target = json.and_then(|json| serde_json::from_slice(json).ok()).unwrap_or_default();
            }
            fields
                .iter_mut()
                .for_each(|(key, value)| self.strip(value, references.saturating_sub(usize::from(key == "$ref"))));
        }
        value.as_array_mut().into_iter().flatten().for_each(|item| self.strip(item, references));
    }
}
