//! Sends a shortcut's steps, and keeps what a later failure must undo.

use super::Run;
use super::execute::Finished;
use super::recall::Recall;
use super::undo::Written;
use super::walk::{Performed, Performer, Visit};
use crate::error::{Effect, Error, Kind, Result, Task, phrase};
use crate::jq::{self, Val};
use crate::json;
use crate::model::{Call, Notice, NoticeKind, PageLimits, Risk};
use crate::pipeline::{Mode, Session, Watcher, repeat};
use crate::shortcut::format::{Step, Undo};
use crate::transport::Reply;

const MAX_SPLITS: usize = 10;

/// What a run has done so far.
pub(super) struct Performance<'a> {
    pub run: &'a Run,
    pub session: &'a Session,
    pub watcher: &'a mut dyn Watcher,
    pub written: Vec<Written>,
    /// A write whose outcome is unknown, and which an earlier step's undo would remove.
    pub covered_doubt: Option<Call>,
    /// For a live run that writes.
    pub recall: Option<Recall>,
    /// Whether a write was not waited for, which a rerun with the same key may still do.
    pub has_pending_job: bool,
    notice: Option<Notice>,
    has_sent_write: bool,
    is_confirmed: bool,
}

impl Performer for Performance<'_> {
    const MAKES_UP_REPLIES: bool = false;

    fn list(&mut self, items: &[Val]) -> Result<()> {
        self.recall.as_mut().map_or(Ok(()), |recall| recall.list(items))
    }

    fn perform(&mut self, mut visit: Visit) -> Result<Performed> {
        let (run, step, scope) = (self.run, visit.step, visit.scope);
        visit.call.confirmed = self.is_confirmed;
        if step.download {
            let reply = self.reply_to(&visit)?;
            return Ok(Performed::End(Finished::Download(Box::new(reply))));
        }
        let is_write = visit.call.operation.risk != Risk::Read;
        if is_write && self.watcher.is_asked_to_stop() {
            return Err(Error::failed("interrupted before it was sent").suggest("Run the same command again."));
        }
        let recall = self.recall.as_mut().filter(|_| is_write);
        let placed = recall.map_or(Ok(()), |recall| recall.place(self.session, &mut visit));
        let (mut reply, notice) = match placed.and_then(|()| self.send(&visit)) {
            Ok(answer) => answer,
            Err(error) => return self.recover(visit, error),
        };
        if let Some(mock) = step.mock.as_ref().filter(|_| self.session.settings.mode == Mode::Mock) {
            reply = run.evaluate_on(&reply, mock, scope)?;
        }
        match notice.as_ref().map(|notice| notice.kind) {
            // The later steps would build on something that was not made.
            Some(NoticeKind::Skipped) if step.for_each.is_none() => {
                return Ok(notice.map_or(Performed::Reply(reply), |notice| Performed::End(Finished::Skipped(notice))));
            }
            Some(NoticeKind::Skipped) => {}
            kind if is_write => {
                let is_replayed = kind == Some(NoticeKind::Replayed);
                self.has_sent_write |= !is_replayed;
                let Visit { index, call, .. } = visit;
                self.written.push(Written { index, call, scope: scope.clone(), reply: reply.clone(), is_replayed });
            }
            _ => {}
        }
        // What a result is made of is its author's choice.
        let is_about_reply =
            |notice: &Notice| matches!(notice.kind, NoticeKind::NoBody | NoticeKind::Omitted | NoticeKind::NotModified);
        self.notice =
            notice.filter(|notice| self.is_printed_whole(step) || !is_about_reply(notice)).or(self.notice.take());
        step.expect.iter().try_for_each(|check| run.test(check, scope, &reply, Kind::Failed))?;
        Ok(Performed::Reply(reply))
    }
}

impl<'a> Performance<'a> {
    pub fn new(run: &'a Run, session: &'a Session, watcher: &'a mut dyn Watcher, is_confirmed: bool) -> Self {
        Self {
            run,
            session,
            watcher,
            written: Vec::new(),
            covered_doubt: None,
            recall: None,
            has_pending_job: false,
            notice: None,
            has_sent_write: false,
            is_confirmed,
        }
    }

    /// What the steps said that holds for the run as a whole.
    pub fn take_notice(&mut self) -> Option<Notice> {
        self.notice.take().filter(|notice| notice.kind != NoticeKind::Replayed || !self.has_sent_write)
    }

    /// Whether a step's reply is the shortcut's result.
    fn is_printed_whole(&self, step: &Step) -> bool {
        let file = &self.run.shortcut.file;
        file.result.is_none() && file.steps.last().is_some_and(|last| std::ptr::eq(last, step))
    }

    /// The step's reply, or the end of the job that it starts. A write whose job does not end well is kept as written.
    fn reply_to(&mut self, Visit { index, call, scope, .. }: &Visit) -> Result<Reply> {
        let Self { run, session, .. } = *self;
        let Some(wait) = run.wait_of(*index) else {
            let mut reply = self.send_once(call)?;
            session.note_pending(call, &mut reply, false);
            self.has_pending_job |= call.operation.risk != Risk::Read && reply.is_pending;
            return Ok(reply);
        };
        let filters = run.filters(session, *index, &wait, scope)?;
        if call.operation.risk == Risk::Read || session.settings.mode == Mode::Mock {
            let finished = session.wait(call, &wait, filters, self.watcher);
            return finished.map(|finished| finished.reply).map_err(|error| self.taken_up(error));
        }
        let first = self.send_once(call)?;
        let is_replayed = first.notice.as_ref().is_some_and(|notice| notice.kind == NoticeKind::Replayed);
        let reply = first.first().and_then(|json| jq::parse(json).ok()).unwrap_or_default();
        session.follow(call, first, &wait, filters, false, self.watcher).map(|finished| finished.reply).map_err(
            |error| {
                self.written.push(Written {
                    index: *index,
                    call: call.clone(),
                    scope: (*scope).clone(),
                    reply,
                    is_replayed,
                });
                self.taken_up(error.with_effect(Effect::NotSent))
            },
        )
    }

    fn send_once(&mut self, call: &Call) -> Result<Reply> {
        let session = self.session;
        crate::resource::unless_it_exists(session, call, &[], None, self.watcher, |call, watcher| {
            session.send(call, watcher)
        })
    }

    /// Nothing is undone under a job that may still be running. The same run, with its key, goes on waiting.
    fn taken_up(&self, error: Error) -> Error {
        if error.kind == Kind::StillRunning && !self.written.is_empty() {
            error.with_effect(Effect::Resendable)
        } else {
            error
        }
    }

    fn send(&mut self, visit: &Visit) -> Result<(Val, Option<Notice>)> {
        let Visit { step, call, .. } = visit;
        if !step.page_all {
            let mut reply = self.reply_to(visit)?;
            let value = reply.value().map_err(|cause| match call.operation.risk {
                Risk::Read => Error::new(Kind::Unavailable, cause),
                _ => Error::new(Kind::OutcomeUnknown, cause).with_effect(Effect::InDoubt),
            })?;
            let is_heeded = self.is_printed_whole(step) && self.run.shortcut.file.more.is_none();
            let more = || {
                self.session
                    .page_notice(call, &reply)
                    .map(|_| Notice::more_pages("more results exist; narrow the search", None))
            };
            return Ok((jq::from_json(&value), reply.notice.clone().or_else(|| is_heeded.then(more)?)));
        }
        let (mut pages, mut all) =
            (self.session.pages(call, PageLimits { gives_bodies: false, ..self.run.controls.pages })?, Vec::new());
        while let Some(page) = pages.next_page(self.watcher).map_err(repeat::without_pages)? {
            all.extend(page.items.iter().map(jq::from_json));
        }
        // The step's own inputs are not the caller's, so it cannot be resumed.
        Ok((all.into_iter().collect(), pages.notice().map(|notice| Notice { next: None, ..notice })))
    }

    /// What the step's `allow` and `split` make of a failure.
    fn recover(&mut self, Visit { step, call, scope, splits, .. }: Visit, error: Error) -> Result<Performed> {
        let is_met = |code| error.vendor_codes.contains(&json::to_text(code));
        match step.split.as_ref().filter(|split| splits < MAX_SPLITS && split.on.iter().any(is_met)) {
            _ if step.allow.contains(&error.kind) && !error.is_from_ledger => Ok(Performed::Reply(Val::Null)),
            _ if error.kind == Kind::Conflict && error.is_from_ledger => Err(error.suggest(phrase!(
                "What the shortcut read has changed since its first run. A new key would repeat that run's writes, ",
                "so make the rest as single commands. To see what was done: ",
                Task::ListWrites
            ))),
            _ if error.kind == Kind::StillRunning => Err(error),
            _ if error.effect != Effect::NotSent => {
                self.covered_doubt = Some(call).filter(|_| matches!(step.undo, Some(Undo::Covered)));
                Err(error)
            }
            Some(split) => Ok(Performed::Split(self.run.items(&split.into, scope)?)),
            None => Err(error),
        }
    }
}
