//! One attempt: the credential goes on, redirects are followed, and the reply is judged.

use url::Url;

use super::{Cleared, Mode, Session, classify};
use crate::auth::{self, Attached, Auth};
use crate::error::{Error, Kind, Result};
use crate::model::{self, Body, Call, Identity, Operation, Payload, Request, Risk};
use crate::output::Progress;
use crate::text;
use crate::transport::{Failure, Reply, Response};

const MAX_REDIRECTS: usize = 10;

pub struct Fault {
    pub error: Error,
    /// Whether the server may have acted on the request.
    pub may_have_landed: bool,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { error, may_have_landed: false }
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self { may_have_landed: matches!(failure, Failure::Lost(_)), error: failure.into_error() }
    }
}

pub fn attempt(session: &Session, call: &Call, cleared: &Cleared) -> Result<Reply, Fault> {
    if session.settings.mode != Mode::Live && !(session.settings.mode == Mode::Diff && cleared.risk == Risk::Read) {
        return Err(Error::failed("a dry run cannot send").into());
    }
    let once = |attached: &mut Attached| {
        let size = cleared.request.sources().iter().map(|source| source.size()).sum();
        let progress = Progress::bytes(&session.home.world, Some(size), session.settings.shows_progress);
        let check = |next: &Request| {
            let operation = crate::request::operation_at(&session.api, &session.auth.servers, &next.method, &next.url)?;
            session.policies()?.judge(session, &operation, next).map(drop)
        };
        let trip = Trip {
            auth: &session.auth,
            operation: &call.operation,
            identity: cleared.identity,
            check: &check,
            uploaded: &|sent| progress.set(sent),
        };
        let (response, was_accepted) = trip.run(cleared.request.clone(), attached)?;
        let judged = classify::judge(
            session,
            call,
            response,
            expects_stream(call, &cleared.request.url),
            attached,
            cleared.identity,
        );
        judged.map_err(|fault| if was_accepted { after_acceptance(fault.error) } else { fault })
    };
    let mut attached = Attached::default();
    match (once(&mut attached), attached) {
        (Err(fault), Attached::Sent(Some(token)))
            if fault.error.kind == Kind::Unauthenticated && !fault.may_have_landed =>
        {
            if session.auth.renew(cleared.identity, &token)? { once(&mut Attached::default()) } else { Err(fault) }
        }
        (outcome, _) => outcome,
    }
}

/// A failure in fetching the result of a write that the server took. Sending it again would repeat it.
fn after_acceptance(error: Error) -> Fault {
    Fault {
        error: error.within("the server redirected to the result, which could not be fetched").into_kind(Kind::Failed),
        may_have_landed: true,
    }
}

/// Whether the request asks for a reply that may be silent for a long time.
fn expects_stream(call: &Call, url: &Url) -> bool {
    let is_sign = |word: &str| ["watch", "follow", "stream", "events", "wait", "attach", "subscribe"].contains(&word);
    let in_query = url.query_pairs().any(|(name, value)| is_sign(&name) && !matches!(&*value, "false" | "0"));
    let in_body = matches!(&call.body, Body::Value(body) if body["stream"] == true);
    in_query
        || in_body
        || url.path().split('/').any(|segment| is_sign(segment) && segment != "events")
        || call.operation.produces.iter().all(|name| model::media::Media::of(name).is_stream())
            && !call.operation.produces.is_empty()
}

/// A request and the redirects that it leads to.
pub struct Trip<'a> {
    pub auth: &'a Auth,
    pub operation: &'a Operation,
    pub identity: Identity,
    /// May refuse a redirected request.
    pub check: &'a dyn Fn(&Request) -> Result<()>,
    pub uploaded: &'a dyn Fn(u64),
}

impl Trip<'_> {
    /// The last response, and whether a write was accepted on the way to it.
    pub fn run(&self, mut request: Request, attached: &mut Attached) -> Result<(Response, bool), Fault> {
        let (mut has_left, mut was_accepted) = (false, false);
        for hop in 0..=MAX_REDIRECTS {
            let mut send = || {
                if hop > 0 {
                    (self.check)(&request)?;
                }
                let mut signed = request.clone();
                // A way back from another origin must not borrow the credential.
                *attached = if has_left {
                    Attached::NotNeeded
                } else {
                    self.auth.attach(&mut signed, self.operation, self.identity, false)?
                };
                Ok::<_, Fault>(self.auth.transport.send(&signed, self.uploaded)?)
            };
            let mut response =
                send().map_err(|fault| if was_accepted { after_acceptance(fault.error) } else { fault })?;
            response.url = request.url.clone();
            let Some(location) =
                response.header("location").filter(|_| matches!(response.status, 301 | 302 | 303 | 307 | 308))
            else {
                return Ok((response, was_accepted));
            };
            let target = request
                .url
                .join(location)
                .map_err(|cause| cause.to_string())
                .and_then(|url| model::http_url(url.as_str()));
            let is_write = Risk::of_method(&request.method) != Risk::Read;
            let mut target = target.map_err(|cause| Fault {
                error: Error::failed(cause).within("the server's redirect cannot be followed"),
                may_have_landed: is_write,
            })?;
            auth::scrub(&mut target);
            let is_same_place = target.path().trim_end_matches('/') == request.url.path().trim_end_matches('/');
            match response.status {
                // Following with a GET, as browsers do, would report success for a write that never happened.
                301 | 302
                    if is_write
                        && (response.status == 301 || is_same_place && target.origin() != request.url.origin()) =>
                {
                    let mut error = Error::failed(format!(
                        "the server has moved this endpoint to {target}, so the write was not made"
                    ));
                    error.status = Some(response.status);
                    return Err(error.suggest("Use the new address: correct the path, or the API's base-url.").into());
                }
                302 | 303 if request.method != "HEAD" && (is_write || response.status == 303) => {
                    was_accepted |= is_write;
                    (request.method, request.payload) = ("GET".to_owned(), Payload::None);
                    request.headers.retain(|(name, _)| name != "content-type");
                }
                _ => {}
            }
            if target.origin() != request.url.origin() {
                request.make_anonymous();
                has_left |= !self.auth.trusts(&target, true);
            }
            request.url = target;
        }
        let message =
            format!("more than {MAX_REDIRECTS} redirects, the last to {}", text::shorten(request.url.as_str(), 200));
        Err(Fault { error: Error::failed(message).suggest("Check the API's base-url."), may_have_landed: was_accepted })
    }
}
