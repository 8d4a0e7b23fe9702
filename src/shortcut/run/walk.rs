//! The one walk through a shortcut's steps, for a rehearsal and a real run alike: which steps apply, for
//! which items, and with what calls. A `Performer` does the rest.

use std::collections::VecDeque;

use super::execute::Finished;
use super::keys::StepKeys;
use super::{Parts, Run};
use crate::error::{Error, Result};
use crate::jq::Val;
use crate::model::{Call, Key, Risk};
use crate::pipeline::Session;
use crate::shortcut::expression::{Scope, placeholder};
use crate::shortcut::format::{Step, Template};

/// Does something with each call of a walk.
pub(super) trait Performer {
    /// Whether its replies are made up, so that nothing may be decided by them.
    const MAKES_UP_REPLIES: bool;

    /// A step is about to write for these items.
    fn list(&mut self, _items: &[Val]) -> Result<()> {
        Ok(())
    }

    fn perform(&mut self, visit: Visit) -> Result<Performed>;
}

/// One step, for one item.
pub(super) struct Visit<'a> {
    pub index: usize,
    pub step: &'a Step,
    pub call: Call,
    pub scope: &'a Scope,
    /// How often the item has been split.
    pub splits: usize,
}

pub(super) enum Performed {
    Reply(Val),
    /// These items take the place of the one at hand.
    Split(Vec<Val>),
    /// No further step applies.
    End(Finished),
}

pub(super) enum Walked {
    /// With the last reply.
    Through(Val),
    Ended(Finished),
}

impl Run {
    /// Leaves each step's reply in `scope`. `key` is the run's, from which each call's is derived.
    pub(super) fn walk<P: Performer>(
        &self,
        session: &Session,
        key: Option<&Key>,
        scope: &mut Scope,
        performer: &mut P,
    ) -> Result<Walked> {
        let (steps, mut last) = (&self.shortcut.file.steps, Val::Null);
        for (index, step) in steps.iter().enumerate() {
            let decided = step.when.as_ref().filter(|when| !self.is_unknowable::<P>(when));
            let mut reply = Val::Null;
            if decided.map_or(Ok(true), |when| self.holds(when, scope))? {
                let in_step =
                    |error: Error| if steps.len() > 1 { error.within(format!("step {}", step.label())) } else { error };
                match self.walk_step(session, index, key, scope.clone(), performer).map_err(in_step)? {
                    Walked::Through(own) => (reply, last) = (own.clone(), own),
                    ended => return Ok(ended),
                }
            }
            scope.steps.extend(step.id.clone().map(|id| (id.into(), reply)));
        }
        Ok(Walked::Through(last))
    }

    fn walk_step<P: Performer>(
        &self,
        session: &Session,
        index: usize,
        key: Option<&Key>,
        mut scope: Scope,
        performer: &mut P,
    ) -> Result<Walked> {
        let (step, operation) = (&self.shortcut.file.steps[index], &self.operations[index]);
        let items = match &step.for_each {
            None => vec![Val::Null],
            Some(each) if self.is_unknowable::<P>(each) => {
                let guessed = self.items(each, &scope).ok().filter(|items| !items.is_empty());
                guessed.unwrap_or_else(|| vec![placeholder("item").into()])
            }
            Some(each) => self.items(each, &scope)?,
        };
        if operation.risk != Risk::Read {
            performer.list(&items)?;
        }
        let templates = [&step.url, &step.params, &step.body, &step.for_each, &step.when];
        scope.is_made_up = templates.into_iter().flatten().any(|template| self.is_unknowable::<P>(template));
        let mut pending: VecDeque<(Val, usize)> = items.into_iter().map(|item| (item, 0)).collect();
        let (mut replies, mut keys) = (Vec::new(), StepKeys::new(self, key, index));
        while let Some((item, splits)) = pending.pop_front() {
            scope.item = item;
            let mut call = self.call(session, operation, Parts::of(step), &scope, &Val::Null)?;
            call.key = keys.next(&scope.item, &call);
            match performer.perform(Visit { index, step, call, scope: &scope, splits })? {
                Performed::Reply(reply) => replies.push(reply),
                Performed::Split(parts) => {
                    parts.into_iter().rev().for_each(|part| pending.push_front((part, splits + 1)))
                }
                Performed::End(finished) => return Ok(Walked::Ended(finished)),
            }
        }
        Ok(Walked::Through(if step.for_each.is_some() {
            replies.into_iter().collect()
        } else {
            replies.pop().unwrap_or_default()
        }))
    }

    /// Whether a template's value rests on a reply that is made up.
    pub(super) fn is_unknowable<P: Performer>(&self, template: &Template) -> bool {
        P::MAKES_UP_REPLIES && self.expressions.reads_steps(template)
    }
}
