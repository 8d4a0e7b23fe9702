//! One operation, the same whichever dialect described it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wildmatch::WildMatch;

use super::media::Media;
use super::{Idempotency, Identity, Paging, Requirement, Server, is_default, media};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Operation {
    /// Dotted. Empty for a raw call that matches no operation.
    pub name: String,
    pub id: Option<String>,
    pub method: String,
    /// As the description spells it, which may include a `?query` or a `#fragment`.
    pub path: String,
    pub summary: String,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    pub risk: Risk,
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub servers: Vec<Server>,
    pub parameters: Vec<Parameter>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bodies: Vec<Content>,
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<String>,
    /// Why it cannot be called, where its description is beyond repair.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub broken: Option<String>,
}

impl Operation {
    /// The path that is sent, and the query that the path's key fixes.
    pub fn path_and_query(&self) -> (&str, &str) {
        // `{?a,b}` only repeats the query parameters.
        let sent = self.path.split('#').next().and_then(|sent| sent.split("{?").next()).unwrap_or_default();
        sent.split_once('?').unwrap_or((sent, ""))
    }

    /// What stays the same about an operation when its description is updated.
    pub fn key(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    pub fn verb(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// The body that a command has unless it is told otherwise.
    pub fn preferred_content(&self) -> Option<&Content> {
        self.bodies.iter().min_by_key(|content| match Media::of(&content.media_type) {
            // It takes an array, so it is chosen when one is given.
            Media::JsonPatch => (Media::OtherJson, true),
            media => (media.min(Media::JsonLines), content.media_type.contains('*')),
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

    /// The method's risk, raised by a destructive verb in the name, the id or the end of the path.
    pub fn inferred_risk(&self) -> Risk {
        let by_method = Risk::of_method(&self.method);
        let id_verb =
            self.id.as_deref().and_then(|id| crate::text::words(id.rsplit(['/', '.']).next()?).into_iter().next());
        let last_word = self
            .path_and_query()
            .0
            .rsplit(['/', ':', '.'])
            .next()
            .filter(|last| !last.contains('{'))
            .unwrap_or_default();
        let is_destructive = Risk::sounds_destructive(self.verb())
            || id_verb.is_some_and(|verb| Risk::is_destructive_verb(&verb))
            || if by_method == Risk::Read {
                Risk::is_destructive_verb(last_word)
            } else {
                Risk::sounds_destructive(last_word)
            };
        if is_destructive { Risk::Destructive } else { by_method }
    }

    /// The scopes of the first alternative that names any.
    pub fn scopes(&self) -> Vec<String> {
        let each = self.security.iter().flatten().map(|needed| needed.values().flatten().cloned().collect::<Vec<_>>());
        each.into_iter().find(|scopes| !scopes.is_empty()).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    #[default]
    Read,
    Write,
    Destructive,
}

impl Risk {
    pub fn of_method(method: &str) -> Self {
        match method {
            "GET" | "HEAD" | "OPTIONS" | "TRACE" | "QUERY" => Self::Read,
            "DELETE" | "PURGE" => Self::Destructive,
            _ => Self::Write,
        }
    }

    pub fn is_destructive_verb(word: &str) -> bool {
        matches!(
            word,
            "delete"
                | "del"
                | "remove"
                | "revoke"
                | "purge"
                | "destroy"
                | "erase"
                | "wipe"
                | "prune"
                | "terminate"
                | "uninstall"
        )
    }

    /// Whether a command's verb or a path's last segment, such as `batch-delete`, says to destroy.
    pub fn sounds_destructive(action: &str) -> bool {
        const READS: [&str; 7] = ["get", "list", "check", "can", "preview", "search", "is"];
        let words = crate::text::words(action);
        let is_manner = |first: &String| {
            ["batch", "bulk", "force", "mass", "hard", "soft", "permanently"].contains(&first.as_str())
        };
        let edges = [words.first(), words.get(1).filter(|_| words.first().is_some_and(is_manner)), words.last()];
        !words.first().is_some_and(|first| READS.contains(&first.as_str()))
            && edges.into_iter().flatten().any(|word| Self::is_destructive_verb(word))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Destructive => "destructive",
        }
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
}

/// What a call does not need, and so is stored apart: the successful reply and the examples.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Samples {
    pub status: u16,
    pub media_type: Option<String>,
    pub schema: Value,
    /// The id under which the reply's example is stored.
    pub example: Option<String>,
    /// The media type and id of each example of the request body.
    pub request_examples: Vec<(String, String)>,
}

/// The `{names}` in a path or URL template.
pub fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// A placeholder's parameter, without the marks of `{+name}`, `{name*}`, `{name=**}` or `{name:.*}`.
pub fn placeholder_name(placeholder: &str) -> &str {
    placeholder.split(['=', ':']).next().unwrap_or_default().trim_matches(['+', '*', ' '])
}

/// Fills a template in one pass, so that no value is read as a placeholder.
pub fn fill<E>(template: &str, mut value_of: impl FnMut(&str) -> Result<String, E>) -> Result<String, E> {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}') {
            Some((name, literal)) => filled.extend([value_of(name)?.as_str(), literal]),
            None => filled.extend(["{", piece]),
        }
    }
    Ok(filled)
}

/// A template with each placeholder replaced by what `value_of` gives.
pub fn substitute(template: &str, mut value_of: impl FnMut(&str) -> String) -> String {
    let Ok(filled) = fill(template, |name| Ok::<_, std::convert::Infallible>(value_of(name)));
    filled
}
