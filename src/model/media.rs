//! Media types, by how ocli treats them.

pub const JSON: &str = "application/json";
pub const FORM: &str = "application/x-www-form-urlencoded";
pub const MULTIPART: &str = "multipart/form-data";
pub const BINARY: &str = "application/octet-stream";

/// In the order that a request body prefers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Media {
    Json,
    MergePatch,
    JsonPatch,
    OtherJson,
    Form,
    Multipart,
    JsonLines,
    Events,
    Text,
    Binary,
}

/// A media type without its parameters, in lower case.
pub fn essence(media_type: &str) -> String {
    media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

pub fn is_xml(media_type: &str) -> bool {
    essence(media_type).ends_with("xml")
}

/// Whether a media type is that of a stream, as Kubernetes' `application/json;stream=watch` is.
pub fn names_a_stream(media_type: &str) -> bool {
    Media::of(media_type).is_stream() || media_type.contains("stream") && essence(media_type) != BINARY
}

impl Media {
    pub fn of(media_type: &str) -> Self {
        let essence = essence(media_type);
        let ends_with = |endings: &[&str]| endings.iter().any(|ending| essence.ends_with(ending));
        match essence.as_str() {
            JSON | "*/*" | "application/*" | "application/*+json" => Self::Json,
            _ if ends_with(&["merge-patch+json"]) => Self::MergePatch,
            "application/json-patch+json" => Self::JsonPatch,
            FORM => Self::Form,
            "text/event-stream" => Self::Events,
            _ if ends_with(&["ndjson", "jsonl", "jsonlines", "json-seq", "stream+json", "json-stream"]) => {
                Self::JsonLines
            }
            _ if ends_with(&["+json", "/json"]) || essence.contains("-json-") => Self::OtherJson,
            _ if essence.starts_with("multipart/") => Self::Multipart,
            _ if essence.starts_with("text/") || ends_with(&["xml", "yaml", "javascript", "graphql"]) => Self::Text,
            _ => Self::Binary,
        }
    }

    pub fn is_json(self) -> bool {
        self <= Self::OtherJson
    }

    /// Whether a body of this type is built from fields, and not sent as it is.
    pub fn is_structured(self) -> bool {
        self <= Self::Multipart
    }

    pub fn is_stream(self) -> bool {
        matches!(self, Self::JsonLines | Self::Events)
    }
}
