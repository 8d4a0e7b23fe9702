//! Goes through a shortcut's steps with placeholders for their replies: a dry run, and the check before a real one.

use serde_json::Value;

use super::keys::StepKeys;
use super::{Parts, Run};
use crate::error::Result;
use crate::jq::{self, Val};
use crate::model::Operation;
use crate::pipeline::{self, Preview, Session};
use crate::shortcut::expression::{Scope, placeholder};
use crate::shortcut::format::{Step, Template};

impl Run {
    /// Every request that a run would make, checked against validation and policy, with nothing sent.
    pub fn rehearse(&self, session: &Session) -> Result<Vec<Preview>> {
        let (mut scope, mut previews) = (self.scope(), Vec::new());
        for (index, (step, operation)) in self.shortcut.file.steps.iter().zip(&self.operations).enumerate() {
            let is_open = |template: &Option<Template>| {
                template.as_ref().is_some_and(|template| self.expressions.reads_steps(template))
            };
            let is_skipped = match step.when.as_ref().filter(|_| !is_open(&step.when)) {
                Some(when) => !self.holds(when, &scope)?,
                None => false,
            };
            let items = match &step.for_each {
                _ if is_skipped => Vec::new(),
                Some(each) if is_open(&step.for_each) => self
                    .items(each, &scope)
                    .ok()
                    .filter(|items| !items.is_empty())
                    .unwrap_or_else(|| vec![placeholder("item").into()]),
                Some(each) => self.items(each, &scope)?,
                None => vec![Val::Null],
            };
            let is_uncertain = [&step.params, &step.body, &step.for_each, &step.when].into_iter().any(is_open);
            let stand_in = if items.is_empty() { Val::Null } else { stand_in(session, step, operation)? };
            let mut keys = StepKeys::new(self, self.controls.key.as_ref(), index);
            for item in &items {
                let scope = Scope { item: item.clone(), is_made_up: is_uncertain, ..scope.clone() };
                let mut call = self
                    .call(session, operation, Parts::of(step), &scope, &Val::Null)
                    .map_err(|error| error.within(format!("step {}", step.label())))?;
                call.key = keys.next(item, &call);
                let first = if step.page_all { session.first_page(&call)? } else { call };
                let mut preview = session.preview(&first, !is_uncertain)?;
                preview.notes.insert("step".to_owned(), step.label().into());
                preview
                    .notes
                    .extend(step.when.clone().filter(|_| is_open(&step.when)).map(|when| ("when".to_owned(), when)));
                previews.push(preview);
                if let Some(undo) = step.undo_call() {
                    let call = self.undo_call(session, index, undo, &Scope { is_made_up: true, ..scope }, &stand_in)?;
                    session.check(&call).map_err(|error| error.within(format!("the undo of step {}", step.label())))?;
                }
            }
            let reply = if step.for_each.is_some() && !is_skipped {
                items.iter().map(|_| stand_in.clone()).collect()
            } else {
                stand_in
            };
            scope.steps.extend(step.id.clone().map(|id| (id.into(), reply)));
        }
        Ok(previews)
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
        crate::model::Rows::of(operation).insisting().find(&sample).map_or(&[][..], |(_, items)| items).into()
    });
    Ok(jq::from_json(&mark(items.as_ref().unwrap_or(&sample), step.label())))
}
