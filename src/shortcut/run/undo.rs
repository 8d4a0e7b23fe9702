//! Takes back a shortcut's finished writes when a later step fails.

use super::perform::Performance;
use crate::error::{Again, Control, Effect, Error, Kind, Phrase, Result, Task, phrase};
use crate::jq::Val;
use crate::model::{Call, Key};
use crate::pipeline::{State, Unwatched};
use crate::shortcut::expression::Scope;
use crate::shortcut::format::{Step, Undo, UndoCall};
use crate::text;

const MOST_NAMED: usize = 5;

/// A write that went through.
pub(super) struct Written {
    /// Its step's position.
    pub index: usize,
    pub call: Call,
    pub scope: Scope,
    pub reply: Val,
    /// Whether an earlier run made it, so that this one may not undo it.
    pub is_replayed: bool,
}

impl Performance<'_> {
    /// Undoes the finished writes, the last first, and says what is left standing.
    pub(super) fn roll_back(&mut self, key: Option<&Key>, mut error: Error) -> Error {
        let Self { run, session, .. } = *self;
        let steps = &run.shortcut.file.steps;
        let (mut standing, mut covered, mut undone) = (Vec::new(), Vec::new(), Vec::new());
        // A rerun can settle a write in doubt only while what that write builds on still stands.
        let can_be_settled = error.effect == Effect::Resendable;
        for written in self.written.iter().rev() {
            if written.is_replayed || can_be_settled {
                standing.push((written, None));
                continue;
            }
            match (&steps[written.index].undo, steps[written.index].undo_call()) {
                (Some(Undo::Covered), _) => covered.push(written),
                (_, None) => standing.push((written, None)),
                (_, Some(undo)) => match self.undo(written, undo, &covered) {
                    Ok(()) => undone.extend(covered.drain(..).chain([written])),
                    Err(failure) => standing.push((written, Some(failure))),
                },
            }
        }
        standing.extend(covered.into_iter().map(|written| (written, None)));
        let is_forgotten = undone.iter().all(|written| session.amend(&written.call, State::Undone).is_ok());
        if !undone.is_empty() {
            let labels: indexmap::IndexSet<_> = undone.iter().map(|written| steps[written.index].label()).collect();
            error.add_aside(format!("undone: {}", Vec::from_iter(labels).join(", ")));
        }
        if standing.is_empty() && is_forgotten {
            if self
                .covered_doubt
                .as_ref()
                .is_some_and(|call| !undone.is_empty() && session.amend(call, State::Undone).is_ok())
            {
                error = error.into_kind(Kind::Unavailable).with_effect(Effect::NotSent);
                error = error.suggest("Nothing is left of it, so run the same command again.");
            }
            if error.effect == Effect::NotSent && run.controls.key.is_none() {
                error.idempotency_key = None;
            }
            return error;
        }
        error.remarks.push(left_standing(steps, &standing));
        error.idempotency_key = key.map(|key| key.given.clone());
        match key.filter(|_| is_forgotten) {
            _ if standing.iter().any(|(_, failure)| failure.as_ref().is_some_and(may_have_undone)) => error
                .into_kind(Kind::OutcomeUnknown)
                .with_effect(Effect::InDoubt)
                .suggest("Read what the run made, remove what is left of it, and start again with a new key."),
            Some(key) if error.kind == Kind::StillRunning => {
                error.suggest(Again::with(Control::IdempotencyKey.set_to(&key.given)))
            }
            // A rerun with the key would only be told of the same failure.
            _ if error.kind == Kind::JobFailed => error.with_effect(Effect::Done),
            _ if error.effect != Effect::NotSent || error.is_from_ledger => error,
            Some(key) => error
                .into_kind(Kind::Incomplete)
                .with_effect(Effect::Resendable)
                .suggest(Again::with(Control::IdempotencyKey.set_to(&key.given))),
            None => error.into_kind(Kind::Incomplete).with_effect(Effect::Done),
        }
    }

    /// Sends the undo of a write, which also takes back those that it `covers`. Until the answer has come, the
    /// ledger holds them all in doubt.
    fn undo(&self, written: &Written, undo: &UndoCall, covers: &[&Written]) -> Result<()> {
        let Self { run, session, .. } = *self;
        let call = run.undo_call(session, written.index, undo, &written.scope, &written.reply)?;
        let amend = |state| covers.iter().chain([&written]).try_for_each(|each| session.amend(&each.call, state));
        let outcome = amend(State::Undoing).and_then(|()| session.send(&call, &mut Unwatched));
        if outcome.as_ref().is_err_and(|failure| !may_have_undone(failure)) {
            amend(State::Kept)?;
        }
        outcome.map(drop)
    }
}

/// Whether a write may be gone although its undo failed.
fn may_have_undone(failure: &Error) -> bool {
    failure.effect != Effect::NotSent || failure.kind == Kind::NotFound
}

/// Each write comes with the failure of its undo, if one was tried.
fn left_standing(steps: &[Step], standing: &[(&Written, Option<Error>)]) -> Phrase {
    let describe = |(written, failure): &(&Written, Option<Error>)| {
        let step = &steps[written.index];
        let brief = |value: &Val, columns| text::shorten(&value.to_string(), columns).into_owned();
        let (item, reply) = match step.for_each {
            Some(_) => (format!(" for {}", brief(&written.scope.item, 60)), brief(&written.reply, 60)),
            None => (String::new(), brief(&written.reply, 200)),
        };
        let failure = failure.as_ref().map(|failure| phrase!(", and its undo failed: ", failure.message()));
        phrase!(step.label(), "{item} gave {reply}", failure)
    };
    let more = standing.len().saturating_sub(MOST_NAMED);
    let rest = (more > 0).then(|| phrase!(", and {more} earlier writes (", Task::ListWrites, ")"));
    phrase!("Left standing: ", Phrase::join(standing.iter().take(MOST_NAMED).map(describe), " and "), rest)
}
