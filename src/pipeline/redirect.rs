//! Follows redirects. The HTTP client would forward an API's own key headers to another origin.

use url::Url;

use super::sign_in;
use crate::error::{Effect, Error, Kind, Result};
use crate::model::{self, Payload, Request, Risk};
use crate::secret::Redactor;
use crate::transport::Response;
use crate::{auth, text};

const MAX_REDIRECTS: usize = 10;

pub struct Redirects<'a> {
    /// May refuse a redirected request.
    pub check: &'a dyn Fn(&Request) -> Result<()>,
    /// Whether a URL is one of the API's own.
    pub trusts: &'a dyn Fn(&Url) -> bool,
    pub redactor: &'a Redactor,
}

/// A failure in fetching the result of a write that the server took. Sending it again would repeat it.
pub fn after_acceptance(error: Error) -> Error {
    let error = error.within("the server redirected to the result, which could not be fetched");
    error.into_kind(Kind::Failed).with_effect(Effect::InDoubt)
}

impl Redirects<'_> {
    /// The last response, and whether a write was accepted on the way to it. `next` sends a request, and is
    /// told whether it may add the credential.
    pub fn follow(
        &self,
        mut request: Request,
        mut next: impl FnMut(Request, bool) -> Result<Response>,
    ) -> Result<(Response, bool)> {
        // A way back from another origin must not borrow the credential.
        let (mut has_left, mut was_accepted) = (false, false);
        for hop in 0..=MAX_REDIRECTS {
            let checked = if hop > 0 { (self.check)(&request) } else { Ok(()) };
            let sent = checked.and_then(|()| next(request.clone(), !has_left));
            let mut response = sent.map_err(|error| if was_accepted { after_acceptance(error) } else { error })?;
            response.url = request.url.clone();
            let is_redirect = matches!(response.status, 301 | 302 | 303 | 307 | 308);
            let Some(location) = response.header("location").filter(|_| is_redirect) else {
                return Ok((response, was_accepted));
            };
            let is_write = Risk::of_method(&request.method) != Risk::Read;
            let mut target = model::join_url(&request.url, location).map_err(|cause| {
                let effect = if is_write || was_accepted { Effect::InDoubt } else { Effect::NotSent };
                Error::failed(cause).within("the server's redirect cannot be followed").with_effect(effect)
            })?;
            auth::scrub(&mut target, &request.url, self.redactor);
            let is_elsewhere = target.origin() != request.url.origin();
            let is_same_place = tidy_path(&target) == tidy_path(&request.url);
            let is_respelled = is_same_place && (is_elsewhere || target.path() != request.url.path());
            let is_turned_away = sign_in::leads_back(&target, &request.url);
            if sign_in::is_at(&target, &request.url) && (is_write || was_accepted || is_turned_away) {
                let is_untouched =
                    !was_accepted && (is_turned_away || !is_write || matches!(response.status, 307 | 308));
                return Err(to_sign_in(&target, response.status, is_untouched));
            }
            // A gateway may set its cookie and send the caller round again, before anything is done.
            let is_sent_round = is_same_place && response.headers.contains_key("set-cookie");
            match response.status {
                // Following with a GET, as browsers do, would report success for a write that never happened.
                301 | 302 if is_write && (response.status == 301 || is_respelled) => {
                    return Err(moved(&target, response.status));
                }
                302 if is_write && (request.method != "POST" || is_sent_round || is_turned_away) => {
                    let mut error = Error::failed(format!(
                        "the server redirected it to {target}, which does not show that it was made"
                    ));
                    error.status = Some(302);
                    return Err(error.with_effect(Effect::InDoubt));
                }
                302 | 303 if request.method != "HEAD" && (is_write || response.status == 303) => {
                    was_accepted |= is_write;
                    (request.method, request.payload) = ("GET".to_owned(), Payload::None);
                    request.headers.retain(|(name, _)| name != "content-type");
                }
                _ => {}
            }
            if is_elsewhere {
                request.make_anonymous();
                has_left |= !(self.trusts)(&target);
            }
            request.url = target;
        }
        let message =
            format!("more than {MAX_REDIRECTS} redirects, the last to {}", text::shorten(request.url.as_str(), 200));
        let effect = if was_accepted { Effect::InDoubt } else { Effect::NotSent };
        Err(Error::failed(message).suggest("Check the API's base-url.").with_effect(effect))
    }
}

fn tidy_path(url: &Url) -> Vec<String> {
    url.path().split('/').filter(|segment| !segment.is_empty()).map(str::to_lowercase).collect()
}

fn to_sign_in(target: &Url, status: u16, is_untouched: bool) -> Error {
    let place = format!("{}{}", model::origin(target), target.path());
    let mut error = Error::new(Kind::Unauthenticated, format!("the server redirected to a sign-in at {place}"));
    error.status = Some(status);
    let error = error.suggest("Check the credential, and any proxy or sign-in before the API.");
    error.with_effect(if is_untouched { Effect::NotSent } else { Effect::InDoubt })
}

fn moved(target: &Url, status: u16) -> Error {
    let mut error = Error::failed(format!("the server has moved this endpoint to {target}, so the write was not made"));
    error.status = Some(status);
    error.suggest("Use the new address: correct the path, or the API's base-url.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_way_back_from_another_origin_is_not_signed() {
        let trusts = |url: &Url| url.host_str() == Some("api.test");
        let redirects = Redirects { check: &|_| Ok(()), trusts: &trusts, redactor: &Redactor::default() };
        let (mut targets, mut sent) = (["/b", "http://other.test/c", "http://api.test/d"].into_iter(), Vec::new());
        let outcome =
            redirects.follow(Request::new("GET", "http://api.test/a".parse().unwrap()), |request, may_sign| {
                sent.push((request.url.path().to_owned(), may_sign));
                let mut response = Response::local(302, request.url, None, Vec::new());
                response.headers.extend(targets.next().map(|target| (http::header::LOCATION, target.parse().unwrap())));
                Ok(response)
            });
        assert!(outcome.is_ok());
        assert_eq!(
            sent,
            [("/a", true), ("/b", true), ("/c", false), ("/d", false)].map(|(path, is)| (path.to_owned(), is))
        );
    }
}
