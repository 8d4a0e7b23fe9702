//! The documents that an API starts from: telling descriptions from other files, and overlaying them.

use std::collections::HashSet;

use bytes::Bytes;
use serde_json::Value;
use url::Url;

use super::documents::{Documents, display};
use super::node::{Dialect, Document, Node};
use super::{Input, overlay};
use crate::error::{Error, Result, phrase};
use crate::model::FindingKind;
use crate::{json, text};

impl Documents<'_> {
    /// Loads and overlays the descriptions among the entries. Also names the bundled overlays that applied.
    pub fn load_entries(&self, input: &Input) -> Result<(Vec<Node<'_>>, Vec<String>)> {
        let (mut roots, mut bundles, mut matched) = (Vec::new(), Vec::new(), HashSet::new());
        for url in input.entries {
            let parsed = self.parse(url).and_then(|root| Ok((dialect_of(url, &root)?, root)));
            self.check_limits()?;
            let (dialect, mut root) = match parsed {
                Ok(found) => found,
                Err(error) if input.folder.is_none() => return Err(error),
                Err(error) => {
                    // A fragment is no fault, but a description that does not parse is lost.
                    let names_a_version = |bytes: Bytes| {
                        ["openapi", "swagger"].iter().any(|key| memchr::memmem::find(&bytes, key.as_bytes()).is_some())
                    };
                    if self.read(url).map_or(true, names_a_version) {
                        self.report(FindingKind::Skip, display(url), String::new(), error.message());
                    }
                    continue;
                }
            };
            // Vendors often publish one description as both JSON and YAML.
            let stem = |url: &Url| url.path().rsplit_once('.').map(|(stem, _)| stem.to_owned());
            if let Some(twin) = roots.iter().map(|root: &Node| &root.document.url).find(|twin| stem(twin) == stem(url))
            {
                self.report(
                    FindingKind::Repair,
                    display(url),
                    String::new(),
                    format!("left out as another form of {}", display(twin)),
                );
                continue;
            }
            for (name, bundled) in overlay::bundled_for(&root)? {
                bundled.apply(&mut root)?;
                bundles.extend(Some(name).filter(|name| !bundles.contains(name)));
            }
            for (index, own) in input.overlays.iter().enumerate() {
                matched.extend(own.apply(&mut root)?.into_iter().map(|action| (index, action)));
            }
            roots.extend(self.keep_entry(Document::new(url.clone(), root, dialect)));
        }
        for (index, own) in input.overlays.iter().enumerate() {
            for action in (0..own.len()).filter(|action| !matched.contains(&(index, *action))) {
                self.report(
                    FindingKind::Skip,
                    own.name.clone(),
                    format!("/actions/{action}"),
                    "it did nothing: its target matched nothing, or it has no update, copy or remove".to_owned(),
                );
            }
        }
        if roots.is_empty() {
            let cause = self.findings().first().map(|finding| phrase!(" (", finding.message.clone(), ")"));
            return Err(Error::description(phrase!("the directory holds no OpenAPI description", cause))
                .suggest("Give a folder with .json or .yaml files that have an `openapi` or `swagger` version."));
        }
        Ok((roots, bundles))
    }
}

pub(super) fn dialect_of(url: &Url, root: &Value) -> Result<Dialect> {
    let version = |key: &str| root.get(key).map(json::to_text);
    let cause = match (version("openapi"), version("swagger")) {
        (Some(version), _) if version == "3" || version.starts_with("3.0") => return Ok(Dialect::OpenApi30),
        (Some(version), _) if version.starts_with("3.") => return Ok(Dialect::OpenApi31),
        (Some(version), _) | (_, Some(version)) if version.starts_with('2') => return Ok(Dialect::Swagger),
        (Some(version), _) | (_, Some(version)) => {
            format!("its version is {}, and ocli reads 2.0, 3.0, 3.1 and 3.2", text::shorten(&version, 20))
        }
        _ if root.get("swaggerVersion").is_some() => "it is Swagger 1, and ocli reads 2.0, 3.0, 3.1 and 3.2".to_owned(),
        _ => format!("it has no `openapi` or `swagger` version, and starts {}", text::shorten(&opening(root), 120)),
    };
    Err(Error::description(format!("{} is not an OpenAPI description: {cause}", display(url)))
        .suggest("Give the API's OpenAPI or Swagger document, often at /openapi.json or /swagger.json."))
}

/// The first few fields, which show what a document is.
fn opening(root: &Value) -> String {
    let shallow =
        |value: &Value| if value.is_object() || value.is_array() { "…".to_owned() } else { value.to_string() };
    match root {
        Value::Object(fields) => format!(
            "{{{}}}",
            fields
                .iter()
                .take(4)
                .map(|(key, value)| format!("{key:?}: {}", shallow(value)))
                .collect::<Vec<_>>()
                .join(", ")
        ),
        Value::Array(_) => "with a list".to_owned(),
        other => shallow(other),
    }
}
