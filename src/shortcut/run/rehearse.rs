//! Goes through a shortcut's steps with placeholders for their replies: a dry run, and the check before a real one.

use std::collections::hash_map::{Entry, HashMap};

use serde_json::Value;

use super::Run;
use super::walk::{Performed, Performer, Visit};
use crate::error::Result;
use crate::jq::{self, Val};
use crate::model::Operation;
use crate::pipeline::{self, Preview, Session};
use crate::shortcut::expression::{Scope, placeholder};
use crate::shortcut::format::Step;

impl Run {
    /// Every request that a run would make, checked against validation and policy, with nothing sent.
    pub fn rehearse(&self, session: &Session) -> Result<Vec<Preview>> {
        let mut rehearsal = Rehearsal { run: self, session, previews: Vec::new(), stand_ins: HashMap::new() };
        self.walk(session, self.controls.key.as_ref(), &mut self.scope(), &mut rehearsal)?;
        Ok(rehearsal.previews)
    }
}

struct Rehearsal<'a> {
    run: &'a Run,
    session: &'a Session,
    previews: Vec<Preview>,
    /// Each step's made-up reply, by the step's position.
    stand_ins: HashMap<usize, Val>,
}

impl Performer for Rehearsal<'_> {
    const MAKES_UP_REPLIES: bool = true;

    fn perform(&mut self, Visit { index, step, call, scope, .. }: Visit) -> Result<Performed> {
        let Self { run, session, .. } = *self;
        let reply = match self.stand_ins.entry(index) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => place.insert(stand_in(session, step, &call.operation)?).clone(),
        };
        let first = if step.page_all { session.first_page(&call)? } else { call };
        let mut preview = session.preview(&first, !scope.is_made_up)?;
        preview.notes.insert("step".to_owned(), step.label().into());
        let condition = step.when.clone().filter(|when| run.is_unknowable::<Self>(when));
        preview.notes.extend(condition.map(|when| ("when".to_owned(), when)));
        if let Some(mut wait) = run.wait_of(index) {
            let code = |template: &Option<Value>| template.as_ref().map(crate::json::to_text);
            (wait.until, wait.fail) = (wait.until.or(code(&step.until)), wait.fail.or(code(&step.fail_when)));
            preview.notes.insert("wait".to_owned(), session.foresee(&first, &wait)?);
        }
        self.previews.push(preview);
        if let Some(undo) = step.undo_call() {
            let call = run.undo_call(session, index, undo, &Scope { is_made_up: true, ..scope.clone() }, &reply)?;
            session.check(&call).map_err(|error| error.within(format!("the undo of step {}", step.label())))?;
        }
        Ok(Performed::Reply(reply))
    }
}

/// A reply of the right shape, whose every value is a placeholder that says where it comes from.
fn stand_in(session: &Session, step: &Step, operation: &Operation) -> Result<Val> {
    fn mark(value: &Value, path: &str) -> Value {
        match value {
            Value::Object(fields) => Value::Object(
                fields.iter().map(|(name, field)| (name.clone(), mark(field, &format!("{path}.{name}")))).collect(),
            ),
            Value::Array(items) => items.iter().take(1).map(|item| mark(item, &format!("{path}.0"))).collect(),
            _ => placeholder(path).into(),
        }
    }
    let sample = pipeline::sample_reply(&session.api, operation)?.unwrap_or_default();
    let items = step.page_all.then(|| {
        crate::model::Rows::of(operation)
            .insisting()
            .find(&sample)
            .map(|list| list.items.into_owned())
            .unwrap_or_default()
            .into()
    });
    Ok(jq::from_json(&mark(items.as_ref().unwrap_or(&sample), step.label())))
}
