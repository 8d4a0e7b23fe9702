//! Sends a shortcut's steps.

use std::collections::VecDeque;

use serde_json::Value;

use super::keys::StepKeys;
use super::undo::Written;
use super::{Parts, Run};
use crate::error::{Again, Error, Kind, Result};
use crate::interrupt::{self, WindDown};
use crate::jq::{self, Val};
use crate::json;
use crate::model::{Call, Key, Notice, NoticeKind, Part, Payload, Request, Risk};
use crate::pipeline::{self, Mode, Past, Session, StoredReply};
use crate::shortcut::expression::Scope;
use crate::shortcut::format::{Step, Undo};
use crate::transport::Reply;

const MAX_SPLITS: usize = 10;

pub enum Finished {
    Value(Box<Value>, Option<Notice>),
    Download(Box<Reply>),
}

/// What a run has done so far.
#[derive(Default)]
pub(super) struct Trail<'a> {
    pub written: Vec<Written<'a>>,
    /// A write whose outcome is unknown, and which an earlier step's undo would remove.
    pub covered_doubt: Option<Call>,
    notice: Option<Notice>,
    has_sent_write: bool,
    is_confirmed: bool,
}

impl Run {
    pub(super) fn new_trail(&self) -> Trail<'_> {
        Trail { is_confirmed: self.controls.confirmed, ..Trail::default() }
    }

    pub fn execute(&self, session: &Session) -> Result<Finished> {
        let is_live = session.settings.mode == Mode::Live;
        let writes = self.writes();
        let mut trail = self.new_trail();
        if writes || session.has_policy()? {
            let is_destructive = self.rehearse(session)?.iter().any(|preview| preview.risk == Risk::Destructive);
            if is_destructive && is_live && !trail.is_confirmed {
                session.confirm(&self.shortcut.name.replace('.', " "))?;
                trail.is_confirmed = true;
            }
        }
        if !(writes && is_live) {
            return self
                .steps(session, None, self.scope(), &mut trail)
                .map_err(|error| self.roll_back(session, None, &trail, error));
        }

        // An interrupt then counts as a failed step, so that the steps before it are undone.
        let _wind_down = WindDown::allow();
        // With a key, a run that stops midway can be taken up again without repeating a write.
        let key =
            self.controls.key.clone().unwrap_or_else(|| Key { given: uuid::Uuid::new_v4().to_string(), part: None });
        let (mut entry, whole) = (super::own_entry(session, &key, self.identity)?, self.as_request(session)?);
        let with_key = |mut error: Error| {
            error.idempotency_key = Some(key.given.clone());
            error
        };
        let is_resumed = match entry.past(&whole, Some(u64::MAX)).map_err(with_key)? {
            Past::Done(mut reply) => {
                return Ok(Finished::Value(Box::new(reply.value().map_err(Error::failed)?), reply.notice));
            }
            Past::InDoubt => true,
            Past::Nothing => entry.begin(&whole, self.bound.now.timestamp().as_second()).map(|()| false)?,
        };
        let outcome = self
            .steps(session, Some(&key), self.scope(), &mut trail)
            .map_err(|error| self.roll_back(session, Some(&key), &trail, error));
        match (&outcome, self.controls.key.is_some()) {
            (Err(error), _) if error.kind.exit_code() == 8 || is_resumed => {}
            (Err(_), true) => entry.free(),
            (Ok(Finished::Value(result, notice)), true)
                if notice.as_ref().is_none_or(|notice| notice.kind != NoticeKind::Skipped) =>
            {
                entry.complete_with(StoredReply::of_json(result));
            }
            (Ok(_), true) => {}
            // Nobody has been told the key. An entry that stays is only an old file.
            (_, false) => drop((
                entry.discard(),
                trail.written.iter().try_for_each(|written| session.forget(&written.call, false)),
            )),
        }
        outcome
    }

    /// The run as one request, by which the ledger tells it from another with the same key.
    fn as_request(&self, session: &Session) -> Result<Request> {
        let said =
            serde_json::json!([self.shortcut.name, self.bound.flags, self.bound.base_body]).to_string().into_bytes();
        let sources = std::iter::once(said.into()).chain(self.bound.files.iter().map(|(_, source)| source.clone()));
        let part = |(position, source): (usize, _)| Part {
            name: position.to_string(),
            file_name: None,
            media_type: None,
            source,
        };
        Ok(Request {
            payload: Payload::Parts(sources.enumerate().map(part).collect()),
            ..Request::new("RUN", session.auth.servers.base(&[])?)
        })
    }

    pub(super) fn steps<'a>(
        &'a self,
        session: &Session,
        key: Option<&Key>,
        mut scope: Scope,
        trail: &mut Trail<'a>,
    ) -> Result<Finished> {
        let (file, mut last) = (&self.shortcut.file, Val::Null);
        for (index, (step, operation)) in file.steps.iter().zip(&self.operations).enumerate() {
            scope.item = Val::Null;
            let is_wanted = step.when.as_ref().map_or(Ok(true), |when| self.holds(when, &scope))?;
            let in_step = |error: Error| {
                if file.steps.len() > 1 { error.within(format!("step {}", step.label())) } else { error }
            };
            if is_wanted && step.download {
                let mut call = self.call(session, operation, Parts::of(step), &scope, &Val::Null).map_err(in_step)?;
                (call.key, call.confirmed) =
                    (StepKeys::new(self, key, index).next(&Val::Null, &call), trail.is_confirmed);
                return session.send(&call).map(|reply| Finished::Download(Box::new(reply))).map_err(in_step);
            }
            let reply =
                if is_wanted { self.step(session, index, key, &mut scope, trail).map_err(in_step)? } else { Val::Null };
            // The later steps would build on something that was not made.
            if let Some(skipped) =
                trail.notice.take_if(|notice| notice.kind == NoticeKind::Skipped && step.for_each.is_none())
            {
                return Ok(Finished::Value(Box::default(), Some(skipped)));
            }
            if is_wanted {
                last = reply.clone();
            }
            scope.steps.extend(step.id.clone().map(|id| (id.into(), reply)));
        }
        scope.item = Val::Null;
        // Every step is done, so a fault from here on undoes nothing.
        let done = std::mem::take(&mut trail.written);
        let (result, more) = self.result(last, &scope).map_err(|error| {
            if done.is_empty() {
                error
            } else {
                error.within("every step was done, but the result could not be made").into_kind(Kind::Incomplete)
            }
        })?;
        trail.written = done;
        let notice = trail.notice.take().filter(|notice| notice.kind != NoticeKind::Replayed || !trail.has_sent_write);
        Ok(Finished::Value(
            Box::new(result),
            if session.settings.mode == Mode::Mock { Some(pipeline::mock_notice()) } else { notice.or(more) },
        ))
    }

    /// The shortcut's result, which is by default the `last` reply, and the notice that there is more.
    fn result(&self, last: Val, scope: &Scope) -> Result<(Value, Option<Notice>)> {
        let file = &self.shortcut.file;
        let as_json = |value: Val| jq::to_json(&value).map_err(Error::failed);
        let result = as_json(file.result.as_ref().map_or(Ok(last), |result| self.evaluate(result, scope))?)?;
        if !file.more.as_ref().map_or(Ok(false), |more| self.holds(more, scope))? {
            return Ok((result, None));
        }
        let notice = match &file.next_page {
            Some(next) => {
                let value = json::to_text(&as_json(self.evaluate(&next.value, scope)?)?);
                Notice::more_pages(
                    "more pages exist; add --page-all to get them all",
                    Some(Again::With(next.flag.clone(), Some(value))),
                )
            }
            None => Notice::more_pages("more results exist; narrow the search", None),
        };
        Ok((result, Some(notice)))
    }

    fn step<'a>(
        &'a self,
        session: &Session,
        index: usize,
        key: Option<&Key>,
        scope: &mut Scope,
        trail: &mut Trail<'a>,
    ) -> Result<Val> {
        let (step, operation) = (&self.shortcut.file.steps[index], &self.operations[index]);
        let items = step.for_each.as_ref().map_or_else(|| Ok(vec![Val::Null]), |each| self.items(each, scope))?;
        let mut pending: VecDeque<(Val, usize)> = items.into_iter().map(|item| (item, 0)).collect();
        let (mut replies, mut keys) = (Vec::new(), StepKeys::new(self, key, index));
        while let Some((item, splits)) = pending.pop_front() {
            scope.item = item.clone();
            let mut call = self.call(session, operation, Parts::of(step), scope, &Val::Null)?;
            call.confirmed = trail.is_confirmed;
            if operation.risk != Risk::Read {
                if interrupt::is_asked_to_stop() {
                    return Err(Error::failed("interrupted before it was sent").suggest("Run the same command again."));
                }
                call.key = keys.next(&item, &call);
            }
            let split = |error: &Error| {
                step.split.as_ref().filter(|split| {
                    splits < MAX_SPLITS && split.on.iter().any(|code| error.vendor_codes.contains(&json::to_text(code)))
                })
            };
            let (mut reply, notice) = match self.send(session, step, &call) {
                Ok(answer) => answer,
                Err(error) if step.allow.contains(&error.kind) => {
                    replies.push(Val::Null);
                    continue;
                }
                Err(error) if error.kind == Kind::Conflict && error.is_from_ledger => {
                    const HINT: &str = "What the shortcut read has changed since its first run. A new key would repeat that \
                                        run's writes, so make the rest as single commands; ocli audit lists what was done.";
                    return Err(error.suggest(HINT));
                }
                Err(error) if error.kind == Kind::OutcomeUnknown => {
                    trail.covered_doubt = Some(call).filter(|_| matches!(step.undo, Some(Undo::Covered)));
                    return Err(error);
                }
                Err(error) => {
                    let parts = self.items(&split(&error).ok_or(error.clone())?.into, scope)?;
                    parts.into_iter().rev().for_each(|part| pending.push_front((part, splits + 1)));
                    continue;
                }
            };
            let kind = notice.as_ref().map(|notice| notice.kind);
            if let Some(mock) = step.mock.as_ref().filter(|_| session.settings.mode == Mode::Mock) {
                reply = self.evaluate_on(&reply, mock, scope)?;
            }
            if operation.risk != Risk::Read && kind != Some(NoticeKind::Skipped) {
                trail.has_sent_write |= kind.is_none();
                trail.written.push(Written {
                    step,
                    call,
                    scope: scope.clone(),
                    reply: reply.clone(),
                    is_replayed: kind == Some(NoticeKind::Replayed),
                });
            }
            trail.notice = notice.or(trail.notice.take());
            step.expect.iter().try_for_each(|check| self.test(check, scope, &reply, Kind::Failed))?;
            replies.push(reply);
        }
        Ok(if step.for_each.is_some() { replies.into_iter().collect() } else { replies.pop().unwrap_or_default() })
    }

    fn send(&self, session: &Session, step: &Step, call: &Call) -> Result<(Val, Option<Notice>)> {
        if !step.page_all {
            let mut reply = session.send(call)?;
            let lost = if call.operation.risk == Risk::Read { Kind::Unavailable } else { Kind::OutcomeUnknown };
            return Ok((jq::from_json(&reply.value().map_err(|cause| Error::new(lost, cause))?), reply.notice));
        }
        let mut all = Vec::new();
        let outcome = session.all_pages(call, self.controls.pages, &mut |items, _| {
            all.extend(items.iter().map(jq::from_json));
            Ok(())
        });
        let notice = outcome.map_err(Error::without_pages)?;
        Ok((all.into_iter().collect(), notice.map(|notice| Notice { next: None, ..notice })))
    }
}
