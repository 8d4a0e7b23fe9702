//! One operation, the same whichever dialect described it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wildmatch::WildMatch;

use super::media::Media;
use super::{Idempotency, Identity, JobSigns, Paging, Requirement, ResourceRule, Risk, Server, is_default, media};
use crate::error::Phrase;

/// The dotted name of `word` within a group. The API's top level is the empty group, and with an empty
/// `word` this is what the names of all the group's members start with.
pub fn member_name(group: &str, word: &str) -> String {
    if group.is_empty() { word.to_owned() } else { format!("{group}.{word}") }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Operation {
    /// Dotted. Empty for a raw call that matches no operation.
    pub name: String,
    /// The names that it had before, which still work and which a policy may use.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<String>,
    pub id: Option<String>,
    pub method: String,
    /// As the description spells it, which may include a `?query` or a `#fragment`.
    pub path: String,
    pub summary: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    pub risk: Risk,
    /// Whether it is a POST that counts as a read only by its words. No guard rests on that.
    #[serde(skip_serializing_if = "is_default")]
    pub is_guessed_read: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub servers: Vec<Server>,
    pub parameters: Vec<Parameter>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bodies: Vec<Content>,
    /// The media type among them that an extension prefers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_type: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub body_required: bool,
    /// The media types of its successful replies.
    pub produces: Vec<String>,
    /// Alternatives. `None` where the description says nothing; empty for a public operation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub security: Option<Vec<Requirement>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub identities: Vec<Identity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paging: Option<Paging>,
    #[serde(skip_serializing_if = "is_default")]
    pub never_pages: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idempotency: Option<Idempotency>,
    #[serde(skip_serializing_if = "is_default")]
    pub job: JobSigns,
    /// Whether it may answer 409.
    #[serde(skip_serializing_if = "is_default")]
    pub may_conflict: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<Box<ResourceRule>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<String>,
    /// Why it cannot be called, where its description is beyond repair.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broken: Option<Phrase>,
}

impl Operation {
    /// The path that is sent, and the query that the path's key fixes.
    pub fn path_and_query(&self) -> (&str, &str) {
        // `{?a,b}` only repeats the query parameters.
        let sent = self.path.split('#').next().and_then(|sent| sent.split("{?").next()).unwrap_or_default();
        sent.split_once('?').unwrap_or((sent, ""))
    }

    /// The value of a path parameter in a URL of this operation.
    pub fn path_value(&self, url: &url::Url, name: &str) -> Option<Value> {
        let template = self.path_and_query().0.trim_end_matches('/').rsplit('/');
        let mut pairs = template.zip(url.path().trim_end_matches('/').rsplit('/'));
        let (_, value) = pairs.find(|(own, _)| *own == format!("{{{name}}}"))?;
        Some(crate::text::percent_decode(value).into())
    }

    /// What stays the same about an operation when its description is updated.
    pub fn key(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    pub fn verb(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// The body that a command has unless it is told otherwise.
    pub fn takes_files(&self) -> bool {
        self.preferred_content().is_some_and(|content| Media::of(&content.media_type) == Media::Multipart)
    }

    pub fn preferred_content(&self) -> Option<&Content> {
        let named = self.bodies.iter().find(|content| Some(&content.media_type) == self.content_type.as_ref());
        named.or_else(|| {
            self.bodies.iter().min_by_key(|content| match Media::of(&content.media_type) {
                // It takes an array, so it is chosen when one is given.
                Media::JsonPatch => (Media::OtherJson, true),
                media => (media.min(Media::JsonLines), content.media_type.contains('*')),
            })
        })
    }

    /// The declared body that a media type belongs to. Fields are the same in any type that has them.
    pub fn content(&self, media_type: &str) -> Option<&Content> {
        let essence = media::essence(media_type);
        let matching = |fits: &dyn Fn(&str) -> bool| self.bodies.iter().find(|content| fits(&content.media_type));
        matching(&|declared| media::essence(declared) == essence)
            .or_else(|| matching(&|declared| WildMatch::new(&media::essence(declared)).matches(&essence)))
            .or_else(|| {
                self.preferred_content().filter(|content| {
                    Media::of(&content.media_type).is_structured() && Media::of(media_type).is_structured()
                })
            })
    }

    /// The scopes of the first alternative that names any.
    pub fn scopes(&self) -> Vec<String> {
        let each = self.security.iter().flatten().map(|needed| needed.values().flatten().cloned().collect::<Vec<_>>());
        each.into_iter().find(|scopes| !scopes.is_empty()).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Location {
    Path,
    #[default]
    Query,
    /// The whole query string, as one value.
    Querystring,
    Header,
    Cookie,
    Body,
}

impl Location {
    pub fn name(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Query => "query",
            Self::Querystring => "querystring",
            Self::Header => "header",
            Self::Cookie => "cookie",
            Self::Body => "body",
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "in")]
    pub location: Location,
    /// The flag that an extension asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flag: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub required: bool,
    /// Holds the parameter's description and example too.
    pub schema: Value,
    #[serde(skip_serializing_if = "is_default")]
    pub encoding: Encoding,
    #[serde(skip_serializing_if = "is_default")]
    pub multi_segment: bool,
}

/// How a parameter or a form field is written. What is unset takes its location's default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Encoding {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub style: Option<Style>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explode: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub allow_reserved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub media_type: Option<String>,
}

impl Encoding {
    /// Whether a list is written as `a,b` in this location.
    pub fn joins_by_commas(&self, location: Location) -> bool {
        let is_named = matches!(location, Location::Query | Location::Cookie | Location::Body);
        self.media_type.is_none()
            && match self.style.unwrap_or(if is_named { Style::Form } else { Style::Simple }) {
                Style::Simple => true,
                Style::Form | Style::Cookie => self.explode == Some(false),
                Style::Label | Style::Matrix => self.explode != Some(true),
                _ => false,
            }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Style {
    Simple,
    Label,
    Matrix,
    Form,
    Cookie,
    SpaceDelimited,
    PipeDelimited,
    TabDelimited,
    DeepObject,
}

/// A request body in one media type.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Content {
    pub media_type: String,
    pub schema: Value,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub encodings: IndexMap<String, Encoding>,
    /// For XML: the name of its schema, which is the root element's unless the schema gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema_name: Option<String>,
}

/// What a call does not need, and so is stored apart: the successful reply and the examples.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Samples {
    pub status: u16,
    pub media_type: Option<String>,
    pub schema: Value,
    /// The schema of its 202, where that is not the first reply.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub accepted: Value,
    /// The id under which the reply's example is stored.
    pub example: Option<String>,
    /// The media type and id of each example of the request body.
    pub request_examples: Vec<(String, String)>,
}
