//! The command that goes on waiting and sends no write, and the notice that offers it.

use serde_json::Value;

use super::filters::GONE;
use super::start::{Start, subject_of};
use super::track::{Finder, Finding, Track, Watched};
use super::{conditions, filters};
use crate::error::{Again, Control, Setting};
use crate::model::{self, Body, Call, Notice, NoticeKind, Risk, Wait};
use crate::pipeline::{Mode, Session};
use crate::transport::Reply;
use crate::{json, secret};

impl Session {
    /// The poll as a command of its own, where that judges the job as the write's wait would.
    pub(super) fn as_raw_wait(&self, start: &Start, track: &Track, wait: &Wait) -> Option<Again> {
        let (read, request) = (&track.read, self.encode(&track.read).ok()?);
        let (until, fail) = conditions(wait, start.operation(), start.operation());
        let until = until.or((track.watched == Watched::Removal).then_some(GONE));
        let stands_alone = until.is_some()
            || read.operation.job.rule.is_some()
            || match track.watched {
                Watched::Job => subject_of(&read.operation, request.url.path(), &Value::Null).is_job,
                Watched::Location | Watched::NewResource => true,
                Watched::Resource | Watched::Removal => false,
            };
        // The caller's own headers stay on the line, and a secret is never written into a suggestion.
        let mut headers: Vec<_> =
            read.headers.iter().filter(|header| !start.call.headers.contains(header)).cloned().collect();
        let own = read.arguments.iter().filter(|argument| argument.location == model::Location::Header);
        headers.extend(own.map(|argument| (argument.name.clone(), json::to_text(&argument.value))));
        let is_plain = !headers.iter().any(|(name, _)| secret::is_sensitive_header(name)) && read.identity.is_none();
        let conditions = [(Control::WaitUntil, until), (Control::WaitFail, fail)];
        let conditions = conditions.into_iter().filter_map(|(control, code)| Some(control.set_to(code?)));
        (stands_alone && is_plain && request.url.origin() == start.url.origin()).then(|| Again::Raw {
            api: self.api.registered_name().map(str::to_owned),
            method: request.method,
            url: request.url.into(),
            headers,
            body: if let Body::Value(body) = &read.body { Some(body.to_string()) } else { None },
            with: std::iter::once(Control::Wait.into()).chain(conditions).collect(),
        })
    }

    /// The same command under a key that the ledger knows, so that it replays the reply and waits.
    pub(super) fn as_keyed_wait(&self, call: &Call, reply: &mut Reply) -> Option<Again> {
        let made = match &call.key {
            Some(_) => None,
            None if call.operation.risk == Risk::Read && !call.operation.is_guessed_read => None,
            None => Some(
                self.enter(call, reply)
                    .inspect_err(|cause| tracing::info!("the write is not in the ledger: {cause}"))
                    .ok()?,
            ),
        };
        let key = made.map(|key| Control::IdempotencyKey.set_to(key.given));
        Some(Again::WithAll(std::iter::once(Setting::from(Control::Wait)).chain(key).collect()))
    }

    /// Gives a write's reply the notice that its job is not finished, where it shows that. With `may_enter`, the
    /// write is entered in the ledger if only that lets a later command wait for it.
    pub fn note_pending(&self, call: &Call, reply: &mut Reply, may_enter: bool) {
        let (operation, earlier) = (&call.operation, reply.notice.as_ref().map(|notice| notice.kind));
        let may_start = operation.risk != Risk::Read || operation.is_guessed_read && reply.response.status == 202;
        if !may_start || self.settings.mode != Mode::Live || earlier == Some(NoticeKind::Skipped) {
            return;
        }
        // A long reply is the result itself.
        const LONGEST_RECEIPT: usize = 64 << 10;
        let body =
            reply.first().filter(|json| json.len() <= LONGEST_RECEIPT).and_then(|json| json::parse_reply(json).ok());
        let (body, Ok(request)) = (body.unwrap_or_default(), self.encode(call)) else { return };
        let start = Start { call, url: request.url, response: &reply.response, body: &body };
        let finder = Finder::new(self, &start);
        let (is_pending, track) = match finder.find(self.has_begun(&start), false) {
            Finding::Complete | Finding::Failed => return,
            Finding::Lost => (finder.is_sure(None), None),
            Finding::Follow(track) => {
                (finder.is_sure(Some(&track)) && !self.is_over_by_rule(&start, &track), Some(track))
            }
        };
        if !is_pending {
            return;
        }
        let location = track.as_ref().and_then(|track| Some(self.encode(&track.read).ok()?.url.into()));
        let raw = track.as_ref().and_then(|track| self.as_raw_wait(&start, track, &Wait::default()));
        let (status, is_followable) = (Some(reply.response.status), track.is_some());
        let next = raw.or_else(|| (is_followable && may_enter).then(|| self.as_keyed_wait(call, reply))?);
        let pending = Notice::new(NoticeKind::Pending, "the server has accepted this, and has not finished it");
        let notice = match reply.notice.take().filter(|_| earlier == Some(NoticeKind::Replayed)) {
            Some(replayed) => replayed.and(Some(Notice::new(NoticeKind::Pending, "its job was not finished then"))),
            None => pending,
        };
        reply.notice = Some(Notice { next, status, location, ..notice });
        (reply.is_stand_in, reply.is_pending) = (true, true);
    }

    /// What the write's rule says of whether its reply has begun a job.
    pub(super) fn has_begun(&self, start: &Start) -> Option<bool> {
        self.holds(start.operation().job.rule.as_ref()?.when.as_ref()?, start.body)
    }

    /// Whether the reply is the resource, and its rule does not find it unfinished.
    fn is_over_by_rule(&self, start: &Start, track: &Track) -> bool {
        let until = conditions(&Wait::default(), start.operation(), &track.read.operation).0.map(str::to_owned);
        matches!(track.watched, Watched::Resource | Watched::NewResource)
            && until.is_some_and(|until| self.holds(&until, start.body) != Some(false))
    }

    fn holds(&self, code: &str, reply: &Value) -> Option<bool> {
        filters::compile(&self.home.world, code, true, Default::default()).and_then(|mut test| test(reply)).ok()
    }
}
