//! The only HTTP client. It is asynchronous inside and blocking outside, so that the layers above
//! read as plain code and a call starts no thread.

use std::error::Error as _;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use http::HeaderMap;
use http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH};
use tokio::runtime::Runtime;

use super::cookies::Cookies;
use super::proxy::Proxies;
use super::tls::{self, Tls};
use super::wire::{Decoded, Wire};
use super::{Body, Failure, Purpose, Response, Transport, upload};
use crate::cancellation::Cancellation;
use crate::config::Profile;
use crate::error::{Control, Effect, Error, Result, Task, phrase};
use crate::model::Request;
use crate::secret::{self, Redactor};
use crate::world::World;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Network {
    patience: Option<Duration>,
    tls: Tls,
    proxies: Proxies,
    redactor: Redactor,
    cookies: Cookies,
    runtime: OnceLock<Result<Arc<Runtime>>>,
    /// Through any proxy, and past it.
    clients: [OnceLock<Result<reqwest::Client>>; 2],
}

/// How long an answer is waited for. `timeout` is the caller's own, and zero means no limit.
pub fn patience(profile: &Profile, timeout: Option<Duration>) -> Option<Duration> {
    Some(timeout.or(profile.duration("timeout")).unwrap_or(DEFAULT_TIMEOUT)).filter(|timeout| !timeout.is_zero())
}

impl Network {
    pub fn new(world: &World, profile: &Profile, timeout: Option<Duration>, redactor: Redactor) -> Self {
        Self {
            patience: patience(profile, timeout),
            tls: Tls::of(profile),
            proxies: Proxies::of(world, profile),
            redactor,
            cookies: Cookies::default(),
            runtime: OnceLock::new(),
            clients: Default::default(),
        }
    }

    fn client(&self, is_direct: bool) -> Result<reqwest::Client> {
        let mut builder = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .tls_backend_preconfigured(self.tls.config()?);
        if let Some(timeout) = self.patience {
            builder = builder.connect_timeout(timeout);
        }
        if let Some(proxy) = &self.proxies.own {
            let proxy =
                reqwest::Proxy::all(proxy).map_err(|cause| misconfigured("the proxy is not usable", causes(&cause)))?;
            builder = builder.proxy(proxy);
        } else if is_direct {
            builder = builder.no_proxy();
        }
        builder.build().map_err(|cause| misconfigured("cannot set up the connection", causes(&cause)))
    }

    fn log_headers(&self, direction: char, headers: &HeaderMap) {
        let shown =
            |name: &http::HeaderName, value: &http::HeaderValue| match self.redactor.is_sensitive_header(name.as_str())
            {
                true => secret::MASK.to_owned(),
                false => crate::text::one_line(&self.redactor.redact(&String::from_utf8_lossy(value.as_bytes()))),
            };
        headers.iter().for_each(|(name, value)| tracing::info!("{direction} {name}: {}", shown(name, value)));
    }
}

impl Transport for Network {
    fn send(&self, request: &Request, purpose: Purpose, uploaded: &mut dyn FnMut(u64)) -> Result<Response, Failure> {
        let (patience, cancellation) = match purpose {
            Purpose::Call(_, cancellation) => (request.patience.or(self.patience), cancellation),
            Purpose::Login => (self.patience.map(|timeout| timeout.max(DEFAULT_TIMEOUT)), None),
        };
        let runtime = self.runtime.get_or_init(start_runtime).clone().map_err(Failure::Refused)?;
        let is_direct = self.proxies.is_direct(&request.url);
        let client = self.clients[usize::from(is_direct)].get_or_init(|| self.client(is_direct));
        let client = client.clone().map_err(Failure::Refused)?;
        let (mut outgoing, sent) = upload::build(&client, request).map_err(Failure::Refused)?;
        self.cookies.attach(&request.url, outgoing.headers_mut());
        // A range of a compressed body cannot be decoded.
        let codings = if request.header("range").is_some() { "identity" } else { "gzip" };
        outgoing.headers_mut().entry(ACCEPT_ENCODING).or_insert(http::HeaderValue::from_static(codings));
        tracing::info!("> {} {}", request.method, self.redactor.masked_url(&request.url));
        self.log_headers('>', outgoing.headers());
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
                if cancellation.is_some_and(Cancellation::is_set) {
                    return Err(Failure::Lost(phrase!("{place} had not answered when the call was given up")));
                }
                // The wait for a reply starts when the upload stops moving.
                let now_sent = sent.load(Ordering::Relaxed);
                if now_sent > progress {
                    (progress, since) = (now_sent, std::time::Instant::now());
                    uploaded(progress);
                } else if limit.is_some_and(|limit| since.elapsed() > limit) {
                    let waited = patience.unwrap_or_default();
                    return Err(Failure::Lost(phrase!(
                        "{place} did not answer within {waited:?} (",
                        Control::Timeout,
                        ")"
                    )));
                }
            }
        });
        let mut reply = reply?;
        let (status, mut length) = (reply.status().as_u16(), reply.content_length());
        let mut headers = std::mem::take(reply.headers_mut());
        tracing::info!("< {status}");
        self.log_headers('<', &headers);
        self.cookies.keep(&request.url, &headers);
        let is_coded = status != 206 && length != Some(0) && request.method != "HEAD";
        let coding = headers.get(CONTENT_ENCODING).filter(|_| is_coded).and_then(|coding| coding.to_str().ok());
        let coding = coding.unwrap_or_default().trim().to_ascii_lowercase();
        let was_asked_for = request.header("accept-encoding").is_some_and(|asked| asked.contains(&coding))
            && !["gzip", "deflate"].contains(&coding.as_str());
        let body = match Decoded::new(Wire::new(reply, runtime), if was_asked_for { "" } else { &coding }) {
            Some(source) => {
                if !matches!(source, Decoded::Plain(_)) {
                    (_, _, length) = (headers.remove(CONTENT_ENCODING), headers.remove(CONTENT_LENGTH), None);
                }
                Body::live(source, length, patience)
            }
            None if (200..300).contains(&status) => {
                let error = Error::failed(format!(
                    "the reply is compressed as {coding:?}, which was not asked for and cannot be read"
                ));
                let as_it_is = Control::Header.set_to(format!("Accept-Encoding: {coding}"));
                return Err(Failure::Refused(
                    error
                        .suggest(phrase!("To take its bytes as they are, add ", as_it_is, "."))
                        .with_effect(Effect::InDoubt),
                ));
            }
            None => Body::whole(Vec::new()),
        };
        Ok(Response { status, headers, url: request.url.clone(), body })
    }
}

pub(super) fn misconfigured(what: &str, cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("{what}: {cause}")).suggest(phrase!("Check the API's settings: ", Task::ListSettings))
}

fn start_runtime() -> Result<Arc<Runtime>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map(Arc::new).map_err(|cause| Error::failed(format!("cannot start networking: {cause}")))
}

/// The innermost cause, which says the most and holds no URL.
pub(super) fn causes(error: &reqwest::Error) -> String {
    std::iter::successors(error.source(), |cause| (*cause).source())
        .last()
        .map_or_else(|| "it failed".to_owned(), ToString::to_string)
}

fn failure(place: &str, error: reqwest::Error) -> Failure {
    let cause = causes(&error);
    if tls::is_cause_of(&error) {
        let hint = "Check the URL's scheme, and the API's ca-file, client-cert and client-key: ";
        let failed = Error::failed(format!("TLS with {place} failed: {cause}"));
        return Failure::Refused(failed.suggest(phrase!(hint, Task::ExplainSettings)));
    }
    // The client has no type for a proxy's refusal.
    if error.is_connect() && cause.contains("proxy auth") {
        let refused = Error::failed(format!("the proxy wants a login before it connects to {place}"));
        return Failure::Refused(refused.suggest("Put the user and password in the proxy's URL."));
    }
    let mut causes = std::iter::successors(error.source(), |cause| (*cause).source());
    if causes.any(|cause| cause.downcast_ref::<hyper::Error>().is_some_and(hyper::Error::is_parse)) {
        let failed =
            Error::failed(format!("{place} did not answer in HTTP/1.1, which is all that ocli speaks: {cause}"));
        let hint = "Check the URL's scheme and port. A server that speaks only HTTP/2 needs a proxy in front of it.";
        return Failure::Refused(failed.suggest(hint).with_effect(Effect::InDoubt));
    }
    if error.is_connect() {
        return Failure::NotSent(phrase!("cannot connect to {place}: {cause}"));
    }
    Failure::Lost(phrase!("the connection to {place} was lost: {cause}"))
}
