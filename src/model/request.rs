//! An encoded request: what a dry run prints, and what the transport sends.

use std::borrow::Cow;
use std::path::PathBuf;

use bytes::Bytes;
use url::Url;

use crate::text;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub url: Url,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub payload: Payload,
    /// How long the API is known to take over it, where that is longer than usual.
    pub patience: Option<std::time::Duration>,
}

#[derive(Clone, Debug, Default)]
pub enum Payload {
    #[default]
    None,
    Whole(Source),
    Parts(Vec<Part>),
}

#[derive(Clone, Debug)]
pub enum Source {
    Bytes(Bytes),
    /// Streamed from disk each time that it is sent.
    File {
        path: PathBuf,
        size: u64,
    },
}

#[derive(Clone, Debug)]
pub struct Part {
    pub name: String,
    pub file_name: Option<String>,
    pub media_type: Option<String>,
    pub source: Source,
}

impl Request {
    pub fn new(method: &str, url: Url) -> Self {
        let agent = concat!("ocli/", env!("CARGO_PKG_VERSION"));
        Self {
            method: method.to_owned(),
            url,
            headers: vec![("user-agent".to_owned(), agent.to_owned())],
            payload: Payload::None,
            patience: None,
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn set_header(&mut self, name: &str, value: impl Into<String>) {
        let name = name.to_ascii_lowercase();
        self.headers.retain(|(key, _)| *key != name);
        self.headers.push((name, value.into()));
    }

    pub fn add_cookie(&mut self, pair: &str) {
        let cookies = self.header("cookie").map_or_else(|| pair.to_owned(), |earlier| format!("{earlier}; {pair}"));
        self.set_header("cookie", cookies);
    }

    /// Keeps only the headers that say nothing about the caller, for a request to another origin.
    pub fn make_anonymous(&mut self) {
        self.headers.retain(|(name, _)| matches!(name.as_str(), "user-agent" | "accept" | "content-type" | "range"));
    }

    pub fn sources(&self) -> Vec<&Source> {
        match &self.payload {
            Payload::None => Vec::new(),
            Payload::Whole(source) => vec![source],
            Payload::Parts(parts) => parts.iter().map(|part| &part.source).collect(),
        }
    }
}

impl Source {
    pub fn size(&self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::File { size, .. } => *size,
        }
    }
}

impl From<Vec<u8>> for Source {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

/// The decoded name in one `name=value` of a query.
pub fn name_in_pair(pair: &str) -> Cow<'_, str> {
    text::percent_decode(pair.split_once('=').map_or(pair, |(name, _)| name))
}

/// Keeps the pairs of a URL's query that `is_kept` accepts, spelled as they were.
pub fn retain_query(url: &mut Url, is_kept: impl Fn(&str) -> bool) {
    let kept = url.query().unwrap_or_default().split('&').filter(|pair| is_kept(pair)).collect::<Vec<_>>().join("&");
    url.set_query(Some(kept.as_str()).filter(|kept| !kept.is_empty()));
}

/// `scheme://host[:port]`.
pub fn origin(url: &Url) -> String {
    url.origin().ascii_serialization()
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(url::Host::Domain(name)) => name.trim_end_matches('.') == "localhost" || name.ends_with(".localhost"),
        Some(url::Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(url::Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

/// Parses a URL that ocli is willing to call.
pub fn http_url(text: &str) -> Result<Url, String> {
    if text.contains(char::is_control) {
        return Err("the URL holds a control character".to_owned());
    }
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    match url {
        Some(url) if url.username().is_empty() && url.password().is_none() => Ok(url),
        // The text is left out, since it holds a secret.
        _ if text.contains('@') => Err("a URL must be http(s) and must not hold credentials".to_owned()),
        _ => Err(format!("{text:?} is not an http or https URL")),
    }
}

/// Where a link that a server gave leads.
pub fn join_url(from: &Url, link: &str) -> Result<Url, String> {
    http_url(from.join(link).map_err(|cause| cause.to_string())?.as_str())
}

/// A server or endpoint URL, made absolute against `base` where it is relative.
pub fn absolute(url: &str, base: Option<&str>) -> Option<Url> {
    let first = url.split('/').next().unwrap_or_default();
    let is_bare_host =
        !url.contains("://") && !first.starts_with('.') && (first.contains('.') || first.starts_with("localhost"));
    let joined = match base.and_then(|base| Url::parse(base).ok()) {
        _ if is_bare_host => format!("https://{url}"),
        Some(base) => base.join(url).ok()?.into(),
        None if url.starts_with("//") => format!("https:{url}"),
        None => url.to_owned(),
    };
    http_url(&joined).ok()
}
