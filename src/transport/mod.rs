//! The only HTTP client. It is asynchronous inside and blocking outside, so that the layers above
//! read as plain code and a call starts no thread. It follows no redirect and adds no credential.

mod body;
mod events;
mod reply;
mod tls;
mod upload;

use std::error::Error as _;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use http::HeaderMap;
use tokio::runtime::Runtime;
use url::Url;

pub use body::Body;
pub use reply::{Reply, Shape};

use crate::config::Profile;
use crate::error::{Error, Result};
use crate::model::Request;
use crate::secret;
use tls::Tls;

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    /// Where it came from, without any credential.
    pub url: Url,
    pub body: Body,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// A reply that no server sent.
    pub fn local(status: u16, url: Url, media_type: Option<&str>, body: Vec<u8>) -> Self {
        let headers = media_type.and_then(|name| name.parse().ok()).map(|value| (http::header::CONTENT_TYPE, value));
        Self { status, headers: headers.into_iter().collect(), url, body: Body::whole(body) }
    }
}

/// Why there is no whole reply. What matters above is whether the request can have arrived.
#[derive(Debug)]
pub enum Failure {
    /// It did not leave, and trying again may help.
    NotSent(String),
    /// It did not leave, and will not until something is changed.
    Refused(Error),
    /// It may have arrived.
    Lost(String),
}

impl Failure {
    /// The error for a request that is safe to repeat.
    pub fn into_error(self) -> Error {
        match self {
            Self::Refused(error) => error,
            Self::NotSent(cause) | Self::Lost(cause) => Error::new(crate::error::Kind::Unavailable, cause),
        }
    }
}

pub struct Transport {
    /// Zero means no limit.
    timeout: Duration,
    tls: Tls,
    proxy: Option<String>,
    runtime: OnceLock<Result<Arc<Runtime>>>,
    client: OnceLock<Result<reqwest::Client>>,
}

impl Transport {
    pub fn new(profile: &Profile, timeout: Option<Duration>) -> Self {
        Self {
            timeout: timeout.or(profile.duration("timeout")).unwrap_or(DEFAULT_TIMEOUT),
            tls: Tls::of(profile),
            proxy: profile.text("proxy").map(str::to_owned),
            runtime: OnceLock::new(),
            client: OnceLock::new(),
        }
    }

    fn patience(&self) -> Option<Duration> {
        Some(self.timeout).filter(|timeout| !timeout.is_zero())
    }

    /// Sends one request and waits for its status and headers. `uploaded` hears the bytes sent so far.
    pub fn send(&self, request: &Request, uploaded: &dyn Fn(u64)) -> Result<Response, Failure> {
        self.send_within(self.patience(), request, uploaded)
    }

    /// Waits at least the default time, for a reply that cannot be asked for again, such as a new token.
    pub fn send_patiently(&self, request: &Request) -> Result<Response, Failure> {
        self.send_within(self.patience().map(|timeout| timeout.max(DEFAULT_TIMEOUT)), request, &|_| {})
    }

    fn send_within(
        &self,
        patience: Option<Duration>,
        request: &Request,
        uploaded: &dyn Fn(u64),
    ) -> Result<Response, Failure> {
        let runtime = self.runtime.get_or_init(start_runtime).clone().map_err(Failure::Refused)?;
        let client = self.client.get_or_init(|| self.client()).clone().map_err(Failure::Refused)?;
        let (outgoing, sent) = upload::build(&client, request).map_err(Failure::Refused)?;
        tracing::info!("> {} {}", request.method, secret::masked_url(&request.url));
        log_headers('>', outgoing.headers());
        let place = crate::model::origin(&request.url);
        let reply = runtime.block_on(async {
            const TICK: Duration = Duration::from_millis(100);
            // A little longer than the connection's own limit, which tells that nothing was sent.
            let limit = patience.map(|timeout| timeout + TICK / 2);
            let mut pending = std::pin::pin!(client.execute(outgoing));
            let (mut progress, mut since) = (0, std::time::Instant::now());
            loop {
                if let Ok(reply) = tokio::time::timeout(TICK, &mut pending).await {
                    return reply.map_err(|cause| failure(&place, cause));
                }
                // The wait for a reply starts when the upload stops moving.
                let now_sent = sent.load(Ordering::Relaxed);
                if now_sent > progress {
                    (progress, since) = (now_sent, std::time::Instant::now());
                    uploaded(progress);
                } else if limit.is_some_and(|limit| since.elapsed() > limit) {
                    return Err(Failure::Lost(format!(
                        "{place} did not answer within {:?} (--timeout)",
                        patience.unwrap_or_default()
                    )));
                }
            }
        });
        let mut reply = reply?;
        let (status, length) = (reply.status().as_u16(), reply.content_length());
        let headers = std::mem::take(reply.headers_mut());
        tracing::info!("< {status}");
        log_headers('<', &headers);
        Ok(Response { status, headers, url: request.url.clone(), body: Body::live(runtime, reply, length, patience) })
    }

    fn client(&self) -> Result<reqwest::Client> {
        let mut builder = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .tls_backend_preconfigured(self.tls.config()?);
        if let Some(timeout) = self.patience() {
            builder = builder.connect_timeout(timeout);
        }
        if let Some(proxy) = &self.proxy {
            let proxy =
                reqwest::Proxy::all(proxy).map_err(|cause| misconfigured("the proxy is not usable", causes(&cause)))?;
            builder = builder.proxy(proxy);
        }
        builder.build().map_err(|cause| misconfigured("cannot set up the connection", causes(&cause)))
    }
}

fn misconfigured(what: &str, cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("{what}: {cause}")).suggest("Check the API's settings: ocli config list")
}

fn start_runtime() -> Result<Arc<Runtime>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().on_thread_park(tls::use_idle_time).build();
    runtime.map(Arc::new).map_err(|cause| Error::failed(format!("cannot start networking: {cause}")))
}

fn log_headers(direction: char, headers: &HeaderMap) {
    for (name, value) in headers {
        tracing::info!(
            "{direction} {name}: {}",
            if secret::is_sensitive_name(name.as_str()) {
                secret::MASK.to_owned()
            } else {
                crate::text::one_line(&secret::redact(&String::from_utf8_lossy(value.as_bytes())))
            }
        );
    }
}

/// The innermost cause, which says the most and holds no URL.
fn causes(error: &reqwest::Error) -> String {
    std::iter::successors(error.source(), |cause| (*cause).source())
        .last()
        .map_or_else(|| "it failed".to_owned(), ToString::to_string)
}

fn failure(place: &str, error: reqwest::Error) -> Failure {
    let cause = causes(&error);
    let is_tls =
        ["certificate", "fatal alert", "corrupt message"].iter().any(|sign| cause.to_lowercase().contains(sign));
    if is_tls && (error.is_connect() || cause.contains("Certificate")) {
        let hint = "Check the URL's scheme, and the API's ca-file, client-cert and client-key: ocli config set --help";
        return Failure::Refused(Error::failed(format!("TLS with {place} failed: {cause}")).suggest(hint));
    }
    if error.is_connect() {
        return Failure::NotSent(format!("cannot connect to {place}: {cause}"));
    }
    Failure::Lost(format!("the connection to {place} was lost: {cause}"))
}
