//! Replies with a good status that are not the answer: the work goes on, or the answer is elsewhere.

use std::time::Duration;

use serde_json::Value;

use super::envelope;
use super::watcher::{self, Watcher};
use crate::clock::Clock;
use crate::error::{Again, Control, Error, Kind, Result, phrase};
use crate::model::media::Media;
use crate::model::{self, Call, Notice, NoticeKind, Risk};
use crate::secret::Redactor;
use crate::transport::{Reply, Response};

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// Headers that name a job, and then those that name a result.
const JOB_HEADERS: [&str; 2] = ["azure-asyncoperation", "operation-location"];
const RESULT_HEADERS: [&str; 3] = ["location", "content-location", "odata-entityid"];

/// Asks a read again for as long as it is answered 202, up to `patience`.
pub fn until_ready(
    clock: &dyn Clock,
    patience: Option<Duration>,
    watcher: &mut dyn Watcher,
    mut next: impl FnMut(&mut dyn Watcher) -> Result<Reply>,
) -> Result<Reply> {
    let (started, mut own_pause) = (clock.instant(), FIRST_PAUSE);
    loop {
        let reply = next(watcher)?;
        if reply.response.status != 202 {
            return Ok(reply);
        }
        let asked = reply.response.header("retry-after").and_then(|seconds| seconds.trim().parse().ok());
        let pause = asked.map_or(own_pause, |seconds: u32| Duration::from_secs(seconds.into()).max(FIRST_PAUSE));
        let mut error = Error::new(Kind::Unavailable, "the server is still preparing the answer");
        (error.status, error.retry_after) = (Some(202), asked.map(u64::from));
        if patience.is_some_and(|patience| clock.instant() - started + pause > patience) {
            return Err(error.suggest(phrase!(
                "Run the same command again later, or with a longer ",
                Control::Timeout,
                "."
            )));
        }
        watcher.retrying(&error, pause);
        watcher::pause(watcher, clock, pause)?;
        own_pause = LONGEST_PAUSE.min(own_pause * 2);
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
    let (job, result) = (place(response, &JOB_HEADERS, redactor), place(response, &RESULT_HEADERS, redactor));
    // Google's long-running operations, which leave `done` out until it is true.
    let is_operation =
        outline["name"].as_str().is_some_and(|name| name.contains("operations/")) && outline["done"] != true;
    let is_running = ["PENDING", "RUNNING"].iter().any(|state| outline["status"] == *state);
    let is_operation =
        is_operation || is_running && outline["kind"].as_str().is_some_and(|kind| kind.ends_with("#operation"));
    let is_pending = !is_read && (response.status == 202 || job.is_some() || is_operation)
        || is_read && response.status == 202 && call.operation.is_guessed_read;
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
        _ if is_pending => {
            (NoticeKind::Pending, "the server has accepted this, and has not finished it", job.or(result))
        }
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
    });
    Some(Notice { next, status: Some(response.status), location, ..Notice::new(kind, message) })
}
