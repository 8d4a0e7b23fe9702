//! Takes back a shortcut's finished writes when a later step fails.

use super::perform::Performance;
use crate::error::{Again, Control, Effect, Error, Kind, Phrase, Task, phrase};
use crate::jq::Val;
use crate::model::{Call, Key};
use crate::shortcut::expression::Scope;
use crate::shortcut::format::{Step, Undo};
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
            let Written { index, scope, reply, .. } = written;
            let undo = |undo| {
                session.send(&run.undo_call(session, *index, undo, scope, reply)?, &mut crate::pipeline::Unwatched)
            };
            match (&steps[*index].undo, steps[*index].undo_call().map(undo)) {
                (Some(Undo::Covered), _) => covered.push(written),
                (_, Some(Ok(_))) => undone.extend(covered.drain(..).chain([written])),
                (_, outcome) => standing.push((written, outcome.and_then(Result::err))),
            }
        }
        standing.extend(covered.into_iter().map(|written| (written, None)));
        let is_forgotten = undone.iter().all(|written| session.forget(&written.call, true).is_ok());
        if !undone.is_empty() {
            let labels: indexmap::IndexSet<_> = undone.iter().map(|written| steps[written.index].label()).collect();
            error.add_aside(format!("undone: {}", Vec::from_iter(labels).join(", ")));
        }
        if standing.is_empty() && is_forgotten {
            if self.covered_doubt.as_ref().is_some_and(|call| !undone.is_empty() && session.forget(call, true).is_ok())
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
            _ if error.effect != Effect::NotSent => error,
            Some(key) => error
                .into_kind(Kind::Incomplete)
                .with_effect(Effect::Resendable)
                .suggest(Again::with(Control::IdempotencyKey.set_to(&key.given))),
            None => error.into_kind(Kind::Incomplete).with_effect(Effect::Done),
        }
    }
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
