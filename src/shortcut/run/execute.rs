//! A real run of a shortcut as a whole: its confirmation, its entry in the ledger, and its result.

use serde_json::Value;

use super::Run;
use super::perform::Performance;
use super::recall::Recall;
use super::walk::Walked;
use crate::error::{Again, Effect, Error, Kind, Result};
use crate::jq::{self, Val};
use crate::json;
use crate::model::{Key, Notice, NoticeKind, Part, Payload, Request, Risk};
use crate::pipeline::{Mode, Past, Session, StoredReply, Watcher, require_consent};
use crate::shortcut::expression::Scope;
use crate::transport::Reply;

pub enum Finished {
    Value(Box<Made>),
    /// A step found its resource there already.
    Skipped(Notice),
    Download(Box<Reply>),
}

/// A shortcut's result.
pub struct Made {
    pub value: Value,
    pub notice: Option<Notice>,
    /// The value of the `next-page` flag that gives the next page, if there is one.
    pub next_page: Option<Value>,
    /// The digest of the last step's reply.
    pub last_reply: u64,
}

impl Run {
    pub fn execute(&self, session: &Session, watcher: &mut dyn Watcher) -> Result<Finished> {
        let (is_live, writes) = (session.settings.mode == Mode::Live, self.risk() != Risk::Read);
        let mut is_confirmed = self.controls.confirmed;
        if writes || session.has_policy()? {
            let is_destructive = self.rehearse(session)?.iter().any(|preview| preview.risk == Risk::Destructive);
            if is_destructive && is_live && !is_confirmed {
                require_consent(watcher, &self.shortcut.name.replace('.', " "))?;
                is_confirmed = true;
            }
        }
        if !writes && is_live && self.controls.wait.is_asked() {
            return session.repeat_value(&self.controls.wait, watcher, |watcher| {
                let finished =
                    self.perform(&mut Performance::new(self, session, watcher, false), None, self.scope())?;
                let value = if let Finished::Value(made) = &finished { made.value.clone() } else { Value::Null };
                Ok((finished, value))
            });
        }
        let mut performance = Performance::new(self, session, watcher, is_confirmed);
        if writes && is_live {
            self.recorded(&mut performance)
        } else {
            self.perform(&mut performance, None, self.scope())
        }
    }

    /// With a key, a run that stops midway can be taken up again without repeating a write.
    fn recorded(&self, performance: &mut Performance) -> Result<Finished> {
        let session = performance.session;
        // An interrupt then counts as a failed step, so that the steps before it are undone.
        performance.watcher.writes_begin();
        let key =
            self.controls.key.clone().unwrap_or_else(|| Key { given: uuid::Uuid::new_v4().to_string(), part: None });
        let (mut entry, whole) =
            (super::own_entry(session, &key, &self.bound.headers, self.identity)?, self.as_request(session)?);
        let with_key = |mut error: Error| {
            error.idempotency_key = Some(key.given.clone());
            error
        };
        let is_resumed = match entry.past(&whole, Some(u64::MAX)).map_err(with_key)? {
            Past::Done(reply) if reply.is_stand_in => return Ok(Finished::Download(reply)),
            Past::Done(mut reply) => {
                let value = reply.value().map_err(Error::failed)?;
                return Ok(Finished::Value(Box::new(Made {
                    value,
                    notice: reply.notice,
                    next_page: None,
                    last_reply: 0,
                })));
            }
            Past::InDoubt => true,
            Past::Nothing => entry.begin(&whole, self.bound.now.timestamp().as_second()).map(|()| false)?,
        };
        performance.recall = Some(Recall::open(self, session, &key)?);
        let outcome = self.perform(performance, Some(&key), self.scope());
        match (&outcome, self.controls.key.is_some()) {
            (Err(error), _) if error.effect != Effect::NotSent || is_resumed => {}
            (Err(_), true) => entry.free(),
            (Ok(Finished::Value(made)), true)
                if made.notice.as_ref().is_none_or(|notice| notice.kind != NoticeKind::Skipped)
                    && !performance.has_pending_job =>
            {
                entry.complete_with(StoredReply::of_json(&made.value, session.redactor()));
            }
            (Ok(_), true) => {}
            // Nobody has been told the key. An entry that stays is only an old file.
            (_, false) => drop((
                entry.discard(),
                performance.written.iter().try_for_each(|written| session.forget(&written.call)),
                performance.recall.take().map(Recall::discard),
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
            ..Request::new("RUN", session.servers().base(&[])?)
        })
    }

    /// Sends every step and makes the result. Where a step fails, those before it are undone.
    pub(super) fn perform(
        &self,
        performance: &mut Performance,
        key: Option<&Key>,
        mut scope: Scope,
    ) -> Result<Finished> {
        let session = performance.session;
        let last = match self.walk(session, key, &mut scope, performance) {
            Ok(Walked::Through(last)) => last,
            Ok(Walked::Ended(finished)) => return Ok(finished),
            Err(error) => return Err(performance.roll_back(key, error)),
        };
        // Every step is done, so a fault from here on undoes nothing.
        let mut made = self.result(session, last, &scope).map_err(|error| match performance.written.is_empty() {
            true => error,
            false => error
                .within("every step was done, but the result could not be made")
                .into_kind(Kind::Incomplete)
                .with_effect(Effect::Done),
        })?;
        if let Some(notice) = performance.take_notice() {
            (made.notice, made.next_page) = (Some(notice), None);
        }
        Ok(Finished::Value(Box::new(made)))
    }

    /// The result is by default the `last` reply.
    fn result(&self, session: &Session, last: Val, scope: &Scope) -> Result<Made> {
        let file = &self.shortcut.file;
        let as_json = |value: Val| jq::to_json(&value).map_err(Error::failed);
        let last_reply = if self.is_paged() { crate::pipeline::repeat::digest(&last) } else { 0 };
        let value = as_json(file.result.as_ref().map_or(Ok(last), |result| self.evaluate(result, scope))?)?;
        let more = file.more.as_ref().filter(|_| session.settings.mode != Mode::Mock);
        if !more.map_or(Ok(false), |more| self.holds(more, scope))? {
            return Ok(Made { value, notice: None, next_page: None, last_reply });
        }
        let Some((next, flag)) = file.next_page.as_ref().zip(self.page_flag(session)) else {
            let notice = Notice::more_pages("more results exist; narrow the search", None);
            return Ok(Made { value, notice: Some(notice), next_page: None, last_reply });
        };
        let next_page = as_json(self.evaluate(&next.value, scope)?)?;
        let resume = Again::with(flag.named().set_to(json::to_text(&next_page)));
        Ok(Made {
            value,
            notice: Some(Notice::one_page("more pages exist", Some(resume))),
            next_page: Some(next_page),
            last_reply,
        })
    }
}
