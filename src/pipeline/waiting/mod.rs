//! Waiting for a job. Only a state that is known to be success, or a caller's own filter, ends a wait well.
//!
//! `track` finds what to poll from the write's reply (`start`), among the `reads` that could be made. `follow` makes
//! each poll, whose `state` is read from its `words` or judged by `filters`, and `polls` paces them. `result` finds
//! what to print, `resume` the command that goes on waiting, and `foresight` what a dry run can tell.

mod filters;
mod follow;
mod foresight;
mod polls;
mod reads;
mod result;
mod resume;
mod start;
mod state;
mod track;
mod words;

use serde_json::Value;

pub use filters::{Filters, Test, Until};
pub use foresight::starts_a_job;
pub use polls::Pace;

use super::{Mode, Session, Watcher, classify};
use crate::error::{Again, Control, Effect, Error, Kind, Result, phrase};
use crate::json::ReplyPath;
use crate::model::{Call, Notice, NoticeKind, Operation, Risk, Wait};
use crate::text;
use crate::transport::{Reply, Response};
use follow::{Answer, Follower};
use polls::Look;
use start::{Start, subject_of};
use track::{Finder, Finding, Track, Watched};
use words::Meaning;

/// The end of a wait that went well.
pub struct Finished {
    pub reply: Reply,
    /// The call that gave that reply.
    pub call: Call,
}

/// The `until` and `fail` that hold: the caller's, or else those of the write's rule, or else the poll's.
fn conditions<'a>(wait: &'a Wait, write: &'a Operation, poll: &'a Operation) -> (Option<&'a str>, Option<&'a str>) {
    let rule = [write, poll]
        .into_iter()
        .filter_map(|operation| operation.job.rule.as_deref())
        .find(|rule| rule.until.is_some() || rule.fail.is_some());
    let rule = rule.filter(|_| wait.until.is_none());
    (
        wait.until.as_deref().or(rule.and_then(|rule| rule.until.as_deref())),
        wait.fail.as_deref().or(rule.and_then(|rule| rule.fail.as_deref())),
    )
}

impl Session {
    /// Refuses a wait that cannot be had, before anything is sent.
    pub fn check_wait(&self, wait: &Wait, writes: bool) -> Result<()> {
        let conditions = phrase!(Control::WaitUntil, " and ", Control::WaitFail);
        match (wait.is_asked(), wait.follows_job) {
            (false, _) if wait.timeout.is_some() => {
                Err(Error::usage(phrase!(Control::WaitTimeout, " is the limit of a wait, and none is asked for"))
                    .suggest(Again::with(Control::Wait)))
            }
            (true, false) if writes => {
                let message = phrase!(
                    conditions,
                    " repeat a read, and this is a write; with ",
                    Control::Wait,
                    " they judge its job"
                );
                Err(Error::usage(message).suggest(Again::with(Control::Wait)))
            }
            _ => self.filters(wait).map(drop),
        }
    }

    /// The caller's own filters.
    pub fn filters(&self, wait: &Wait) -> Result<Filters<'static>> {
        let (world, limit) = (&*self.home.world, wait.limit());
        let wrong = |control: Control| move |cause: String| Error::usage(cause).within(control);
        let until =
            wait.until.as_ref().map(|code| Until::compile(world, code, limit).map_err(wrong(Control::WaitUntil)));
        let fail = wait
            .fail
            .as_ref()
            .map(|code| filters::compile(world, code, false, limit).map_err(wrong(Control::WaitFail)));
        Ok(Filters { until: until.transpose()?, fail: fail.transpose()? })
    }

    /// `filters`, with what the operations' rules add.
    fn with_rules<'f>(
        &self,
        mut filters: Filters<'f>,
        wait: &Wait,
        write: &Operation,
        poll: &Operation,
    ) -> Result<Filters<'f>> {
        if filters.until.is_none() {
            let unasked = Wait::default();
            let (until, fail) = conditions(&unasked, write, poll);
            let (until, fail) = (until.map(str::to_owned), fail.map(str::to_owned));
            let of_rule = self.filters(&Wait { until, fail, ..wait.clone() }).map_err(|error| {
                Error::of_faults(Kind::InvalidDescription, error.faults.clone())
                    .within("x-ocli-wait")
                    .suggest("Correct the overlay's filter.")
            })?;
            (filters.until, filters.fail) = (of_rule.until, filters.fail.or(of_rule.fail));
        }
        Ok(filters)
    }

    /// Sends a call, and waits until what it reads or starts has ended.
    pub fn wait(&self, call: &Call, wait: &Wait, filters: Filters, watcher: &mut dyn Watcher) -> Result<Finished> {
        let is_read = self.check(call)? == Risk::Read
            && !(call.operation.is_guessed_read && wait.follows_job && call.operation.job.may_accept);
        match self.settings.mode {
            Mode::Mock => Ok(Finished { reply: self.send(call, watcher)?, call: call.clone() }),
            _ if is_read => self.repeat_read(call, wait, filters, watcher),
            _ => {
                // A rule that does not compile must not be found out after the write.
                self.with_rules(Filters::default(), wait, &call.operation, &call.operation)?;
                let reply = self.send(call, watcher)?;
                self.follow(call, reply, wait, filters, true, watcher)
            }
        }
    }

    fn repeat_read(&self, call: &Call, wait: &Wait, filters: Filters, watcher: &mut dyn Watcher) -> Result<Finished> {
        let filters = self.with_rules(filters, wait, &call.operation, &call.operation)?;
        let mut follower =
            Follower::new(self, None, Track { read: call.clone(), watched: Watched::Location, sign: "" }, filters);
        let ended = polls::until_ended(&self.home.world.clock, wait.limit(), None, watcher, &mut |watcher| {
            follower.look(watcher)
        });
        let Follower { track, last, state, .. } = follower;
        match ended {
            Ok(look) if look.meaning == Meaning::Failed => {
                Err(self.job_failed(&look, state, reason_of(&[&call.operation])))
            }
            Ok(_) => Ok(Finished {
                reply: last.map_or_else(|| self.nothing(call), |last| Ok(last.reply))?,
                call: track.read,
            }),
            Err(error) if error.kind == Kind::StillRunning => {
                Err(classify::with_details(error, state, self.redactor()).suggest(Again::WithAll(Vec::new())))
            }
            Err(error) => Err(error),
        }
    }

    /// Makes a value again and again, as a shortcut that only reads does, until the filters say that it has ended.
    pub fn repeat_value<T>(
        &self,
        wait: &Wait,
        watcher: &mut dyn Watcher,
        mut make: impl FnMut(&mut dyn Watcher) -> Result<(T, Value)>,
    ) -> Result<T> {
        let (mut filters, mut last) = (self.filters(wait)?, None);
        let ended = polls::until_ended(&self.home.world.clock, wait.limit(), None, watcher, &mut |watcher| {
            let (_, value) = &*last.insert(make(watcher)?);
            let state = state::read(value, &subject_of(&Operation::default(), "", value), &|_| Vec::new());
            let (meaning, said) =
                state.map_or((Meaning::Steady, "not yet".to_owned()), |state| (state.meaning, state.word));
            Ok(filters.judge(value, &said).unwrap_or_else(|| Look::new(meaning, said)))
        });
        match (ended, last) {
            (Ok(look), Some((_, state))) if look.meaning == Meaning::Failed => Err(self.job_failed(&look, state, None)),
            (Ok(_), last) => last.map(|(made, _)| made).ok_or_else(|| Error::failed("it was never run")),
            (Err(error), _) if error.kind == Kind::StillRunning => Err(error.suggest(Again::WithAll(Vec::new()))),
            (Err(error), _) => Err(error),
        }
    }

    /// The error for a job that has failed in this `state`.
    fn job_failed(&self, look: &Look, state: Value, reason: Option<&ReplyPath>) -> Error {
        let by_rule = reason.and_then(|path| path.first(&state)).map(crate::json::to_text);
        let reason = by_rule.or_else(|| state::reason(&state)).filter(|reason| *reason != look.said);
        let reason =
            reason.map(|reason| format!(": {}", text::shorten(&text::one_line(&reason), 1000))).unwrap_or_default();
        let error = Error::new(Kind::JobFailed, format!("the job did not succeed ({}){reason}", look.said));
        classify::with_details(error, state, self.redactor())
            .suggest("Mend the cause before you start it again. What the job had done by then may stand.")
    }

    /// The reply of what is gone.
    fn nothing(&self, call: &Call) -> Result<Reply> {
        Reply::begin(Response::local(204, self.encode(call)?.url, None, Vec::new()), false).map_err(Error::failed)
    }

    /// Follows the job that a write's `reply` tells of. Every error says that the write was made. With `may_enter`,
    /// a write that has no key may be entered in the ledger, so that the wait can be taken up again.
    pub fn follow(
        &self,
        call: &Call,
        reply: Reply,
        wait: &Wait,
        filters: Filters,
        may_enter: bool,
        watcher: &mut dyn Watcher,
    ) -> Result<Finished> {
        if reply.notice.as_ref().is_some_and(|notice| notice.kind == NoticeKind::Skipped) {
            return Ok(Finished { reply, call: call.clone() });
        }
        let mut raw = None;
        let (mut first, ended) = match Answer::of(reply) {
            Ok(first) => {
                let ended = self.follow_from(call, &first, wait, filters, &mut raw, watcher);
                (Some(first), ended)
            }
            Err(error) => (None, Err(error)),
        };
        match (ended, first.take()) {
            (Ok(Some(finished)), _) => Ok(finished),
            (Ok(None), Some(Answer { mut reply, .. })) => {
                reply.is_stand_in = reply.is_empty && reply.is_stand_in;
                Ok(Finished { reply, call: call.clone() })
            }
            (Ok(None), None) => Err(Error::failed("the reply is lost")),
            (Err(error), _) if error.kind == Kind::JobFailed => Err(error.with_effect(Effect::Done)),
            (Err(error), first) => {
                let error = match error.kind {
                    Kind::StillRunning => error,
                    _ => {
                        error.within("the write was accepted, and its job cannot be read").into_kind(Kind::StillRunning)
                    }
                };
                let mut error = error.with_effect(Effect::Done);
                let keyed = |mut first: Answer| may_enter.then(|| self.as_keyed_wait(call, &mut first.reply))?;
                error.hint = match raw {
                    Some(raw) => raw.filter(|_| call.key.is_none()).or_else(|| first.and_then(keyed)).map(Into::into),
                    None => None,
                };
                Err(error.or_suggest("Do not send it again: it was accepted. Read the resource to see how it ends."))
            }
        }
    }

    /// `None` where the first reply is the result. `raw` is set once there is a track, to its command if it has one.
    fn follow_from(
        &self,
        call: &Call,
        first: &Answer,
        wait: &Wait,
        mut filters: Filters,
        raw: &mut Option<Option<Again>>,
        watcher: &mut dyn Watcher,
    ) -> Result<Option<Finished>> {
        let (operation, response) = (&call.operation, &first.reply.response);
        let start = Start { call, url: self.encode(call)?.url, response, body: &first.body };
        let finder = Finder::new(self, &start);
        let said =
            finder.state.as_ref().map_or_else(|| format!("HTTP {}", response.status), |state| state.word.clone());
        let track = match finder.find(self.has_begun(&start), filters.until.is_some()) {
            Finding::Follow(track) => *track,
            finding => {
                let judged =
                    filters.judge(&first.body, &said).filter(|_| !start.is_accepted() || finder.state.is_some());
                return match (judged.map(|look| look.meaning), finding) {
                    (Some(Meaning::Failed), _) | (None, Finding::Failed) => Err(self.job_failed(
                        &Look::new(Meaning::Failed, said),
                        first.body.clone(),
                        reason_of(&[operation]),
                    )),
                    (Some(Meaning::Succeeded), _) | (None, Finding::Complete) => Ok(None),
                    _ => {
                        let message =
                            format!("the write was accepted ({said}), and nothing shows how to follow it to its end");
                        let hint = phrase!(
                            "Do not send it again. Read the resource with ",
                            Control::WaitUntil.set_to("JQ"),
                            ", or describe the job with x-ocli-wait."
                        );
                        Err(classify::with_details(
                            Error::new(Kind::StillRunning, message),
                            first.body.clone(),
                            self.redactor(),
                        )
                        .suggest(hint))
                    }
                };
            }
        };
        let secrets = result::secrets(&first.body, self.redactor());
        let filters = self.with_rules(filters, wait, operation, &track.read.operation)?;
        let mut follower = Follower::new(self, Some(&start), track, filters);
        if finder.state.as_ref().is_some_and(|state| state.meaning == Meaning::Running)
            && state::holders(&first.body).iter().any(|holder| state::is_record(holder.value))
        {
            follower.saw_running();
        }
        let retry_after = classify::wait(&self.api.info.errors, response, false, self.clock().now());
        let given = Some(Look { retry_after, ..Look::new(Meaning::Running, said) });
        let ended = polls::until_ended(&self.home.world.clock, wait.limit(), given, watcher, &mut |watcher| {
            follower.look(watcher)
        });
        let (track, Follower { last, state, .. }) = (follower.track_so_far(), follower);
        // Only the ledger keeps a secret that the first reply had.
        *raw = Some(self.as_raw_wait(&start, &track, wait).filter(|_| secrets.is_empty()));
        let look = ended.map_err(|error| {
            if error.details.is_none() { classify::with_details(error, state.clone(), self.redactor()) } else { error }
        })?;
        if look.meaning == Meaning::Failed {
            return Err(self.job_failed(&look, state, reason_of(&[operation, &track.read.operation])));
        }
        let prints_reply = operation.job.rule.as_ref().is_some_and(|rule| rule.prints_reply);
        let Some(last) = last.filter(|_| !prints_reply && track.watched != Watched::Removal) else {
            return Ok(if prints_reply {
                None
            } else {
                Some(Finished { reply: self.nothing(call)?, call: call.clone() })
            });
        };
        let fetched = finder.reads.of_result(&track, &last.body, Some(&last.reply.response));
        let fetched = fetched.map(|read| self.send(&read, watcher).and_then(Answer::of).map(|answer| (answer, read)));
        let (Answer { mut reply, body }, read, omitted) = match fetched {
            Some(Ok((answer, read))) => (answer, read, None),
            Some(Err(cause)) => (
                last,
                track.read,
                Some(Notice::new(
                    NoticeKind::Omitted,
                    format!("the job succeeded, and this is its state: its result could not be read ({cause})"),
                )),
            ),
            None => (last, track.read, None),
        };
        let unwrapped =
            (state::is_google_operation(&body) && body["response"].is_object()).then(|| body["response"].clone());
        if let Some(result) = result::with_secrets(unwrapped.as_ref().unwrap_or(&body), &secrets).or(unwrapped) {
            reply = reply.holding(&result).map_err(Error::failed)?;
        }
        let replayed = first.reply.notice.as_ref().filter(|notice| notice.kind == NoticeKind::Replayed);
        let replayed = replayed.map(|_| {
            Notice::new(
                NoticeKind::Replayed,
                "this key was used before, so no write was sent; this is the end of that job",
            )
        });
        (reply.notice, reply.is_stand_in) = (omitted.or(replayed), false);
        Ok(Some(Finished { reply, call: read }))
    }
}

fn reason_of<'a>(operations: &[&'a Operation]) -> Option<&'a ReplyPath> {
    operations.iter().find_map(|operation| operation.job.rule.as_ref()?.reason.as_ref())
}
