//! Replies with a good status that are not the answer: it is not ready, or is elsewhere.

use std::time::Duration;

use serde_json::Value;

use super::waiting::Pace;
use super::watcher::{self, Watcher};
use super::{classify, envelope};
use crate::clock::Clock;
use crate::error::{Again, Control, Error, Kind, Result, phrase};
use crate::model::media::Media;
use crate::model::{self, Call, ErrorRules, Notice, NoticeKind, Risk};
use crate::secret::Redactor;
use crate::transport::{Reply, Response};

const RESULT_HEADERS: [&str; 3] = ["location", "content-location", "odata-entityid"];

/// Asks a read again for as long as it is answered 202, up to `patience`.
pub fn until_ready(
    clock: &dyn Clock,
    patience: Option<Duration>,
    watcher: &mut dyn Watcher,
    mut next: impl FnMut(&mut dyn Watcher) -> Result<Reply>,
) -> Result<Reply> {
    let (started, mut pace) = (clock.instant(), Pace::default());
    loop {
        let reply = next(watcher)?;
        if reply.response.status != 202 {
            return Ok(reply);
        }
        let asked = classify::wait(&ErrorRules::default(), &reply.response, false, clock.now());
        let pause = pace.next(asked);
        let mut error = Error::new(Kind::Unavailable, "the server is still preparing the answer");
        (error.status, error.retry_after) = (Some(202), asked);
        if patience.is_some_and(|patience| clock.instant() - started + pause > patience) {
            return Err(error.suggest(phrase!(
                "Run the same command again later, or with a longer ",
                Control::Timeout,
                "."
            )));
        }
        watcher.retrying(&error, pause);
        watcher::pause(watcher, clock, pause)?;
    }
}

/// The first of these headers that the reply has, as a whole URL with no credential in it.
fn place(response: &Response, names: &[&str], redactor: &Redactor) -> Option<String> {
    let written = names.iter().find_map(|name| response.header(name))?;
    let Ok(mut url) = model::join_url(&response.url, written) else { return Some(written.to_owned()) };
    crate::auth::scrub(&mut url, &response.url, redactor);
    Some(url.into())
}

/// What a reply with a good status must add to its body. `outline` is of that body.
pub fn notice(call: &Call, reply: &Reply, outline: &Value, api: Option<&str>, redactor: &Redactor) -> Option<Notice> {
    let (response, is_read) = (&reply.response, call.operation.risk == Risk::Read);
    let result = place(response, &RESULT_HEADERS, redactor);
    let made_id = || {
        let names_it = |name: &str| {
            ["resource-id", "entity-id", "object-id", "created-id", "-location"].iter().any(|end| name.ends_with(end))
        };
        response
            .headers
            .keys()
            .find(|name| !is_read && names_it(name.as_str()))
            .and_then(|name| response.header(name.as_str()))
            .map(str::to_owned)
    };
    let produces = &call.operation.produces;
    let promises_json = !produces.is_empty() && produces.iter().all(|name| Media::of(name).is_json());
    let (kind, message, location) = match response.status {
        304 => (NoticeKind::NotModified, "the server says that your copy is current, and sent no body", None),
        200 if reply.is_empty && result.is_none() && call.operation.method == "GET" && promises_json => {
            (NoticeKind::NoBody, "the reply has no body, where the description has one", None)
        }
        _ if reply.is_empty && call.operation.method != "HEAD" => {
            (NoticeKind::NoBody, "the reply has no body, and says where its result is", Some(result.or_else(made_id)?))
        }
        status if envelope::is_partial(outline) || status == 207 && !is_read => {
            return Some(Notice::new(NoticeKind::Omitted, "part of it may have failed; the reply says which"));
        }
        _ => return None,
    };
    let is_own = |location: &&String| model::http_url(location).is_ok_and(|url| url.origin() == response.url.origin());
    let next = location.as_ref().filter(is_own).map(|url| Again::Raw {
        api: api.map(str::to_owned),
        method: "GET".to_owned(),
        url: url.clone(),
        headers: Vec::new(),
        body: None,
        with: Vec::new(),
    });
    Some(Notice { next, status: Some(response.status), location, ..Notice::new(kind, message) })
}
