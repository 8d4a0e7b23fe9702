//! Takes back a shortcut's finished writes when a later step fails.

use super::Run;
use super::execute::Trail;
use crate::error::{Again, Error, Kind, Result};
use crate::jq::Val;
use crate::model::{Call, Key};
use crate::pipeline::Session;
use crate::shortcut::expression::Scope;
use crate::shortcut::format::{Step, Undo};

const MOST_NAMED: usize = 5;

/// A write that went through.
pub(super) struct Written<'a> {
    pub step: &'a Step,
    pub call: Call,
    pub scope: Scope,
    pub reply: Val,
    /// Whether an earlier run made it, so that this one may not undo it.
    pub is_replayed: bool,
}

impl Run {
    /// Undoes the finished writes, the last first, and says what is left standing.
    pub(super) fn roll_back(&self, session: &Session, key: Option<&Key>, trail: &Trail, mut error: Error) -> Error {
        let steps = &self.shortcut.file.steps;
        let (mut standing, mut covered, mut undone) = (Vec::new(), Vec::new(), Vec::new());
        // A rerun can settle a write in doubt only while what that write builds on still stands.
        let can_be_settled = error.kind == Kind::OutcomeUnknown && error.again.is_some();
        for written in trail.written.iter().rev() {
            if written.is_replayed || can_be_settled {
                standing.push((written, None));
                continue;
            }
            let index = steps.iter().position(|step| std::ptr::eq(step, written.step)).unwrap_or(0);
            let undo = |undo| session.send(&self.undo_call(session, index, undo, &written.scope, &written.reply)?);
            match (&written.step.undo, written.step.undo_call().map(undo)) {
                (Some(Undo::Covered), _) => covered.push(written),
                (_, Some(Ok(_))) => undone.extend(covered.drain(..).chain([written])),
                (_, outcome) => standing.push((written, outcome.and_then(Result::err))),
            }
        }
        standing.extend(covered.into_iter().map(|written| (written, None)));
        let is_forgotten = undone.iter().all(|written| session.forget(&written.call, true).is_ok());
        if !undone.is_empty() {
            let labels: indexmap::IndexSet<_> = undone.iter().map(|written| written.step.label()).collect();
            error.message += &format!(" (undone: {})", labels.into_iter().collect::<Vec<_>>().join(", "));
        }
        if standing.is_empty() && is_forgotten {
            if trail.covered_doubt.as_ref().is_some_and(|call| !undone.is_empty() && session.forget(call, true).is_ok())
            {
                error =
                    error.into_kind(Kind::Unavailable).suggest("Nothing is left of it, so run the same command again.");
            }
            if error.kind != Kind::OutcomeUnknown && self.controls.key.is_none() {
                error.idempotency_key = None;
            }
            return error;
        }
        let describe = |(written, failure): &(&Written, Option<Error>)| {
            let brief = |value: &Val, columns| crate::text::shorten(&value.to_string(), columns).into_owned();
            let (item, reply) = match written.step.for_each {
                Some(_) => (format!(" for {}", brief(&written.scope.item, 60)), brief(&written.reply, 60)),
                None => (String::new(), brief(&written.reply, 200)),
            };
            format!(
                "{}{item} gave {reply}{}",
                written.step.label(),
                failure.as_ref().map(|failure| format!(", and its undo failed: {failure}")).unwrap_or_default()
            )
        };
        let shown = standing.iter().take(MOST_NAMED).map(describe).collect::<Vec<_>>().join(" and ");
        error.message += &match standing.len().saturating_sub(MOST_NAMED) {
            0 => format!(". Left standing: {shown}"),
            more => format!(". Left standing: {shown}, and {more} earlier writes, which ocli audit lists"),
        };
        error.idempotency_key = key.map(|key| key.given.clone());
        if error.kind != Kind::OutcomeUnknown {
            error.kind = Kind::Incomplete;
            error.again = key
                .filter(|_| is_forgotten)
                .map(|key| Again::With("idempotency-key".to_owned(), Some(key.given.clone())));
        }
        error
    }
}
