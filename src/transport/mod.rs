//! How a request leaves and its reply comes back. A transport follows no redirect and adds no credential.

mod body;
mod cookies;
mod ending;
mod events;
mod network;
mod proxy;
mod reply;
mod tls;
mod upload;
mod wire;

use http::HeaderMap;
use url::Url;

pub use body::Body;
pub use network::{Network, patience};
pub use proxy::{Proxies, is_listening};
pub use reply::{Reply, Shape};

use crate::cancellation::Cancellation;
use crate::config::{Profile, Servers};
use crate::error::{Effect, Error, Kind, Phrase};
use crate::model::{Operation, Request};
use crate::secret::Redactor;

/// Sends one request, and waits for its status and headers. The network is one, and a mock another.
pub trait Transport: Send + Sync {
    /// `uploaded` hears how many bytes of the body have left.
    fn send(&self, request: &Request, purpose: Purpose, uploaded: &mut dyn FnMut(u64)) -> Result<Response, Failure>;
}

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// A call, with what may end the wait for its reply.
    Call(&'a Operation, Option<&'a Cancellation>),
    /// A request to a login's provider. A new token cannot be asked for again, so a short timeout is ignored.
    Login,
}

/// The way to one API under one profile.
pub struct Connection {
    pub profile: Profile,
    pub servers: Servers,
    pub transport: Box<dyn Transport>,
    /// Knows the secrets that travel this way.
    pub redactor: Redactor,
}

/// A status and headers, with the body still to be read.
pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    /// Where it came from, without any credential.
    pub url: Url,
    pub(crate) body: Body,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The charset that its label declares, or else UTF-8.
    pub(crate) fn charset(&self) -> &'static encoding_rs::Encoding {
        let mut parameters =
            self.header("content-type").unwrap_or_default().split(';').filter_map(|part| part.split_once('='));
        let label = parameters
            .find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))
            .map(|(_, label)| label.trim_matches([' ', '"']));
        label
            .and_then(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()))
            .unwrap_or(encoding_rs::UTF_8)
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// A reply that no server sent.
    pub(crate) fn local(status: u16, url: Url, media_type: Option<&str>, body: Vec<u8>) -> Self {
        let headers = media_type.and_then(|name| name.parse().ok()).map(|value| (http::header::CONTENT_TYPE, value));
        Self { status, headers: headers.into_iter().collect(), url, body: Body::whole(body) }
    }
}

/// Why there is no whole reply. What matters above is whether the request can have arrived.
#[derive(Debug)]
pub enum Failure {
    /// It did not leave, and trying again may help.
    NotSent(Phrase),
    /// It did not leave, and will not until something is changed.
    Refused(Error),
    /// It may have arrived.
    Lost(Phrase),
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused(error) => error,
            Failure::NotSent(cause) => Self::new(Kind::Unavailable, cause),
            Failure::Lost(cause) => Self::new(Kind::Unavailable, cause).with_effect(Effect::InDoubt),
        }
    }
}
