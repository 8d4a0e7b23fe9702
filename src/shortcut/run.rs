//! Runs a shortcut's steps, or rehearses them with placeholders for a dry run.

use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::Value;

use super::expression::{Expressions, Scope, is_true, placeholder};
use super::format::{Check, Step, Template, Undo, Who};
use super::{Bound, Flaw, Shortcut, find};
use crate::error::{Again, Error, Kind, Result};
use crate::jq::{self, Val};
use crate::model::{Call, Controls, Identity, Key, Location, Operation, Risk};
use crate::pipeline::{self, Mode, Preview, Session};
use crate::request::{Data, GivenFlag, Input, Typed};
use crate::transport::{Notice, NoticeKind, Reply};
use crate::{files, json};

const MAX_SPLITS: usize = 10;

pub enum Finished {
    Value(Box<Value>, Option<Notice>),
    Download(Box<Reply>),
}

/// A shortcut whose flags, checks and identity are in order.
pub struct Run {
    pub shortcut: Arc<Shortcut>,
    bound: Bound,
    expressions: Expressions,
    operations: Vec<Arc<Operation>>,
    identity: Identity,
    controls: Controls,
}

/// A write that went through.
struct Written<'a> {
    step: &'a Step,
    call: Call,
    scope: Scope,
    reply: Val,
}

#[derive(Default)]
struct Trail<'a> {
    written: Vec<Written<'a>>,
    notice: Option<Notice>,
    has_sent_write: bool,
}

impl Run {
    pub fn new(session: &Session, shortcut: Arc<Shortcut>, bound: Bound, controls: Controls) -> Result<Self> {
        let identity = match (shortcut.file.identity, session.auth.asked_identity()) {
            (Some(Who::UserOnly), _) => session.auth.identity(&[Identity::User])?,
            (Some(Who::User), None) => Identity::User,
            _ => session.auth.identity(&[])?,
        };
        let (expressions, operations) = (Expressions::compile(&shortcut)?, shortcut.operations(&session.api)?);
        let run = Self { shortcut, bound, expressions, operations, identity, controls };
        let failed = run
            .shortcut
            .file
            .checks
            .iter()
            .filter_map(|check| run.test(check, &run.scope(), &Val::Null, Kind::InvalidInput).err());
        if let Some(mut error) = failed.reduce(|first, next| Error::new(first.kind, format!("{first}; {next}"))) {
            error.suggestion.clear();
            return Err(error);
        }
        if run.bound.base_body.is_some()
            && run.operations.iter().filter(|operation| operation.risk != Risk::Read).count() != 1
        {
            return Err(Error::usage("--data is for a shortcut with exactly one write; use this one's flags"));
        }
        session.check_shortcut(&run.shortcut.name)?;
        Ok(run)
    }

    fn scope(&self) -> Scope {
        Scope {
            flags: jq::from_json(&Value::Object(self.bound.flags.clone())),
            steps: jaq_json::Map::default(),
            item: Val::Null,
            now: self.bound.now.timestamp().as_second(),
            zone: self.bound.now.time_zone().iana_name().unwrap_or("UTC").to_owned(),
            identity: self.identity.name(),
        }
    }

    fn evaluate(&self, template: &Template, scope: &Scope, input: &Val, is_rehearsal: bool) -> Result<Val> {
        self.expressions.evaluate(template, scope, input, is_rehearsal).map_err(|cause| {
            Error::failed(cause)
                .within(&self.shortcut.place)
                .suggest("Check the shortcut's file against the API's reply.")
        })
    }

    fn test(&self, check: &Check, scope: &Scope, input: &Val, kind: Kind) -> Result<()> {
        let holds = is_true(&self.evaluate(&check.assert, scope, input, false)?);
        if holds { Ok(()) } else { Err(Error::new(check.error.unwrap_or(kind), &check.message)) }
    }

    fn items(&self, template: &Template, scope: &Scope) -> Result<Vec<Val>> {
        match self.evaluate(template, scope, &Val::Null, false)? {
            Val::Arr(items) => Ok(items.to_vec()),
            Val::Null => Ok(Vec::new()),
            _ => Err(Error::failed("`for-each` and `split` must give an array").within(&self.shortcut.place)),
        }
    }

    /// The call for a step, or for its undo. In a rehearsal, what depends on a reply is not validated.
    fn call(
        &self,
        session: &Session,
        operation: &Arc<Operation>,
        parts: Parts,
        scope: &Scope,
        input: &Val,
        is_rehearsal: bool,
    ) -> Result<Call> {
        let value = |template: &Template| {
            jq::to_json(&self.evaluate(template, scope, input, is_rehearsal)?).map_err(Error::failed)
        };
        let without_nulls = |mut value: Value| {
            value.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, field| !field.is_null()));
            value
        };
        let mut given = Input {
            headers: self.bound.headers.clone(),
            no_validate: self.bound.no_validate || is_rehearsal,
            ..Input::default()
        };
        match parts.params.map(value).transpose()?.map(without_nulls) {
            Some(Value::Object(params)) => given.params = params,
            Some(other) if !is_rehearsal && !other.is_null() => {
                return Err(Error::failed("`params` must give an object").within(&self.shortcut.place));
            }
            _ => {}
        }
        for parameter in
            operation.parameters.iter().filter(|parameter| is_rehearsal && parameter.location == Location::Path)
        {
            given.params.entry(&parameter.name).or_insert_with(|| placeholder(&parameter.name).into());
        }
        let mut body = parts.body.map(value).transpose()?.map(without_nulls).filter(|body| !body.is_null());
        if let Some(base) =
            self.bound.base_body.as_ref().filter(|_| operation.risk != Risk::Read && parts.step.is_some())
        {
            let mut merged = base.clone();
            merged.as_object_mut().into_iter().for_each(|fields| {
                fields.extend(body.iter().flat_map(json::fields).map(|(name, field)| (name.clone(), field.clone())))
            });
            body = Some(merged);
        }
        given.data = body.map_or(Data::None, Data::Value);
        if let Some(step) = parts.step {
            let paths = |template| {
                value(template).map(|files| {
                    json::items_or_self(&files)
                        .iter()
                        .filter_map(|file| file["path"].as_str().map(str::to_owned))
                        .collect::<Vec<_>>()
                })
            };
            for (field, template) in &step.files {
                given.flags.extend(
                    paths(template)?
                        .into_iter()
                        .map(|path| GivenFlag { name: field.clone(), value: Typed::File(path) }),
                );
            }
            if let Some(path) =
                step.body_file.as_ref().map(paths).transpose()?.and_then(|paths| paths.into_iter().next())
            {
                given.data = Data::File(path);
            }
        }
        let open = |path: &str| {
            let named = self.bound.files.iter().find(|(named, _)| named == path).map(|(_, source)| source.clone());
            named.ok_or_else(|| {
                Error::input(format!("a step may upload only a file that was given to a flag, and {path:?} was not"))
            })
        };
        let mut call = session.binder(&open).bind(operation, &given)?;
        call.identity =
            Some(self.identity).filter(|_| self.shortcut.file.identity.is_some() || operation.identities.is_empty());
        // The shortcut as a whole was confirmed before its first step.
        (call.confirmed, call.if_not_exists) = (true, self.controls.if_not_exists);
        Ok(call)
    }

    /// Every request that a run would make, checked against validation and policy, with nothing sent.
    pub fn rehearse(&self, session: &Session) -> Result<Vec<Preview>> {
        let (mut scope, mut previews) = (self.scope(), Vec::new());
        for (index, (step, operation)) in self.shortcut.file.steps.iter().zip(&self.operations).enumerate() {
            let is_open = |template: &Option<Template>| {
                template.as_ref().is_some_and(|template| self.expressions.reads_steps(template))
            };
            let is_skipped = match step.when.as_ref().filter(|_| !is_open(&step.when)) {
                Some(when) => !is_true(&self.evaluate(when, &scope, &Val::Null, false)?),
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
            for (position, item) in items.iter().enumerate() {
                scope.item = item.clone();
                let mut call = self
                    .call(session, operation, Parts::of(step), &scope, &Val::Null, is_uncertain)
                    .map_err(|error| error.within(format!("step {}", step.label())))?;
                call.key = self.key(self.controls.key.as_ref(), index, &items[..position], item);
                let first = if step.page_all { session.first_page(&call)? } else { call };
                let mut preview = session.preview(&first, !is_uncertain)?;
                preview.notes.insert("step".to_owned(), step.label().into());
                preview
                    .notes
                    .extend(step.when.clone().filter(|_| is_open(&step.when)).map(|when| ("when".to_owned(), when)));
                previews.push(preview);
                if let Some(undo) = step.undo_call() {
                    let call = self.undo_call(session, index, undo, &scope, &stand_in, true)?;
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

    fn undo_call(
        &self,
        session: &Session,
        index: usize,
        undo: &super::format::UndoCall,
        scope: &Scope,
        reply: &Val,
        is_rehearsal: bool,
    ) -> Result<Call> {
        let operation = find(&session.api, &undo.call)
            .map_err(|message| self.shortcut.flawed(Flaw::at(&[&"steps", &index, &"undo"], message)))?;
        self.call(
            session,
            &operation,
            Parts { params: undo.params.as_ref(), body: undo.body.as_ref(), step: None },
            scope,
            reply,
            is_rehearsal,
        )
    }

    /// A step's own key. An item is known by its value, since a rerun may find the list shorter.
    fn key(&self, key: Option<&Key>, step: usize, earlier: &[Val], item: &Val) -> Option<Key> {
        let repeats = earlier.iter().filter(|other| *other == item).count();
        let part = |key: &Key| {
            files::digest([
                key.part.clone().unwrap_or_default(),
                self.shortcut.name.clone(),
                format!("{step} {repeats} {item}"),
            ])
        };
        key.map(|key| Key { given: key.given.clone(), part: Some(part(key)) })
    }

    pub fn execute(&self, session: &Session) -> Result<Finished> {
        let is_live = session.settings.mode == Mode::Live;
        let writes = self.operations.iter().any(|operation| operation.risk != Risk::Read);
        if writes || session.has_policy()? {
            let is_destructive = self.rehearse(session)?.iter().any(|preview| preview.risk == Risk::Destructive);
            if is_destructive && is_live && !self.controls.confirmed {
                session.confirm(&self.shortcut.name.replace('.', " "))?;
            }
        }
        // With a key, a run that stops midway can be taken up again without repeating a write.
        let made = (writes && self.controls.key.is_none())
            .then(|| Key { given: uuid::Uuid::new_v4().to_string(), part: None });
        let key = self.controls.key.as_ref().or(made.as_ref());
        let mut trail = Trail::default();
        let finished =
            self.steps(session, key, &mut trail).map_err(|error| self.roll_back(session, key, &trail, error))?;
        for written in trail.written.iter().filter(|_| made.is_some()) {
            // An entry that stays is only an old file.
            let _ = session.forget(&written.call, false);
        }
        Ok(finished)
    }

    fn steps<'a>(&'a self, session: &Session, key: Option<&Key>, trail: &mut Trail<'a>) -> Result<Finished> {
        let (file, mut scope, mut last) = (&self.shortcut.file, self.scope(), Val::Null);
        for (index, (step, operation)) in file.steps.iter().zip(&self.operations).enumerate() {
            scope.item = Val::Null;
            let is_wanted = step
                .when
                .as_ref()
                .map_or(Ok(true), |when| self.evaluate(when, &scope, &Val::Null, false).map(|value| is_true(&value)))?;
            let in_step = |error: Error| {
                if file.steps.len() > 1 { error.within(format!("step {}", step.label())) } else { error }
            };
            if is_wanted && step.download {
                let call =
                    self.call(session, operation, Parts::of(step), &scope, &Val::Null, false).map_err(in_step)?;
                return session.send(&call).map(|reply| Finished::Download(Box::new(reply))).map_err(in_step);
            }
            let reply =
                if is_wanted { self.step(session, index, key, &mut scope, trail).map_err(in_step)? } else { Val::Null };
            if is_wanted {
                last = reply.clone();
            }
            scope.steps.extend(step.id.clone().map(|id| (id.into(), reply)));
        }
        scope.item = Val::Null;
        // Every step is done, so a fault from here on undoes nothing.
        let done = std::mem::take(&mut trail.written);
        let finish = || {
            let result =
                file.result.as_ref().map_or(Ok(last), |result| self.evaluate(result, &scope, &Val::Null, false))?;
            let has_more = file.more.as_ref().map_or(Ok(false), |more| {
                self.evaluate(more, &scope, &Val::Null, false).map(|value| is_true(&value))
            })?;
            Ok::<_, Error>((jq::to_json(&result).map_err(Error::failed)?, has_more))
        };
        let (result, has_more) = finish().map_err(|error| {
            if done.is_empty() {
                error
            } else {
                error.within("every step was done, but the result could not be made").into_kind(Kind::Incomplete)
            }
        })?;
        trail.written = done;
        let more = has_more.then(|| {
            Notice::new(NoticeKind::MorePages, "more pages exist; --help shows the flag that asks for the next one")
        });
        let notice = trail.notice.take().filter(|notice| notice.kind != NoticeKind::Replayed || !trail.has_sent_write);
        Ok(Finished::Value(
            Box::new(result),
            if session.settings.mode == Mode::Mock { Some(pipeline::mock_notice()) } else { notice.or(more) },
        ))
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
        let (mut replies, mut earlier) = (Vec::new(), Vec::new());
        while let Some((item, splits)) = pending.pop_front() {
            scope.item = item.clone();
            let mut call = self.call(session, operation, Parts::of(step), scope, &Val::Null, false)?;
            if operation.risk != Risk::Read {
                call.key = self.key(key, index, &earlier, &item);
                earlier.push(item);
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
                Err(error) => {
                    let parts = self.items(&split(&error).ok_or(error.clone())?.into, scope)?;
                    parts.into_iter().rev().for_each(|part| pending.push_front((part, splits + 1)));
                    continue;
                }
            };
            let kind = notice.as_ref().map(|notice| notice.kind);
            if let Some(mock) = step.mock.as_ref().filter(|_| session.settings.mode == Mode::Mock) {
                reply = self.evaluate(mock, scope, &reply, false)?;
            }
            if operation.risk != Risk::Read && kind != Some(NoticeKind::Skipped) {
                trail.has_sent_write |= kind.is_none();
                trail.written.push(Written { step, call, scope: scope.clone(), reply: reply.clone() });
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
        // A step's cursor means nothing on the shortcut's own command line.
        let notice = outcome.map_err(|mut error| {
            error.again = None;
            if error.kind == Kind::Incomplete {
                error.suggest("Nothing was printed. Run the command again.")
            } else {
                error
            }
        })?;
        Ok((all.into_iter().collect(), notice.map(|notice| Notice { next: None, ..notice })))
    }

    /// Undoes the finished writes, the last first, and says what is left standing.
    fn roll_back(&self, session: &Session, key: Option<&Key>, trail: &Trail, mut error: Error) -> Error {
        let steps = &self.shortcut.file.steps;
        let (mut standing, mut covered, mut undone) = (Vec::new(), Vec::new(), Vec::new());
        for written in trail.written.iter().rev() {
            let index = steps.iter().position(|step| std::ptr::eq(step, written.step)).unwrap_or(0);
            let undo =
                |undo| session.send(&self.undo_call(session, index, undo, &written.scope, &written.reply, false)?);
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
            if error.kind != Kind::OutcomeUnknown && self.controls.key.is_none() {
                error.idempotency_key = None;
            }
            return error;
        }
        let describe = |(written, failure): &(&Written, Option<Error>)| {
            let reply = crate::text::shorten(&written.reply.to_string(), 200).into_owned();
            format!(
                "{} gave {reply}{}",
                written.step.label(),
                failure.as_ref().map(|failure| format!(", and its undo failed: {failure}")).unwrap_or_default()
            )
        };
        error.message +=
            &format!(". Left standing: {}", standing.iter().map(describe).collect::<Vec<_>>().join(" and "));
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

/// The templates that a call is made from.
#[derive(Clone, Copy)]
struct Parts<'a> {
    params: Option<&'a Template>,
    body: Option<&'a Template>,
    /// `None` for an undo.
    step: Option<&'a Step>,
}

impl<'a> Parts<'a> {
    fn of(step: &'a Step) -> Self {
        Self { params: step.params.as_ref(), body: step.body.as_ref(), step: Some(step) }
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
    let sample = session.api.sample_reply(operation)?.unwrap_or_default();
    let items = step.page_all.then(|| {
        crate::output::Rows::of(operation).insisting().find(&sample).map_or(&[][..], |(_, items)| items).into()
    });
    Ok(jq::from_json(&mark(items.as_ref().unwrap_or(&sample), step.label())))
}
