//! Asks for the page that a step leads to. Every page keeps the caller's filters, unless the server refuses them.

use std::collections::HashSet;

use super::inputs::{Input, Inputs, Role};
use super::leads::Way;
use super::links::{self, Follower};
use super::page::{Page, Step};
use crate::error::{Again, Control, Error, Kind, Result, phrase};
use crate::model::{Body, Call, Location, Target};
use crate::pipeline::{Session, Watcher};
use crate::transport::Shape;
use crate::{json, request, text};

pub struct Asker<'a> {
    pub session: &'a Session,
    pub first: Call,
    pub inputs: Inputs,
    /// Where the pages have their list, once one has had rows.
    pub list_path: Option<String>,
    /// The filters that the server refuses beside its cursor, by their names in lower case.
    refused: HashSet<String>,
}

/// Whether an error may only say that the request was not one that the server takes.
pub fn is_refusal(error: &Error) -> bool {
    matches!(error.kind, Kind::InvalidInput | Kind::NotFound) || error.status == Some(416)
}

impl<'a> Asker<'a> {
    pub fn new(session: &'a Session, first: Call) -> Self {
        Self { session, inputs: Inputs::of(&session.api, &first), first, list_path: None, refused: HashSet::new() }
    }

    pub fn fetch(&self, call: Call, watcher: &mut dyn Watcher) -> Result<Page> {
        let has_no_pages = |what: &str| {
            Error::usage(format!("the reply {what}, so it cannot be paged")).suggest(phrase!(
                "Leave out ",
                Control::PageAll,
                "."
            ))
        };
        let mut reply = self.session.send(&call, watcher)?;
        if reply.shape == Shape::Events {
            return Err(has_no_pages("is a stream"));
        }
        let body = reply.value().map_err(|cause| Error::new(Kind::Unavailable, cause))?;
        if body.is_string() {
            return Err(has_no_pages("is not JSON"));
        }
        Ok(Page::new(call, &self.inputs, self.list_path.as_deref(), body, reply.response, reply.notice))
    }

    /// The call that `step` makes from the page at `from`.
    pub fn call(&self, from: &url::Url, step: &Step) -> Result<Call> {
        let is_refused = |name: &str| self.refused.contains(&name.to_lowercase());
        let values = match step {
            Step::Link(link) => {
                return Follower { session: self.session, first: &self.first, inputs: &self.inputs }
                    .call(from, link, is_refused);
            }
            Step::Set(values) => values,
        };
        let mut next = self.first.clone();
        self.inputs
            .all
            .iter()
            .filter(|input| is_refused(&input.slot.name))
            .for_each(|input| next.unset(input.slot.location, &input.slot.name));
        for (slot, value) in values {
            // A number that came in a header is text, and a JSON body has types.
            let is_number = self.inputs.at(slot).is_some_and(|input| input.takes == super::inputs::Takes::Number);
            match value.as_str().and_then(|text| text.parse::<u64>().ok()).filter(|_| is_number) {
                _ if value.is_null() => next.unset(slot.location, &slot.name),
                Some(number) => slot.set(&mut next, number.into()),
                None => slot.set(&mut next, value.clone()),
            }
        }
        Ok(next)
    }

    /// The page that `step` leads to. Where the server `has_offered` the step and then refuses it, it is asked
    /// again without the filters that it may object to.
    pub fn ask(&mut self, from: &url::Url, step: &Step, has_offered: bool, watcher: &mut dyn Watcher) -> Result<Page> {
        let (before, mut first_error, mut was_repeated) = (self.refused.clone(), None, false);
        loop {
            let call = self.call(from, step)?;
            let error = match self.fetch(call.clone(), watcher) {
                Err(error) if has_offered && matches!(error.kind, Kind::InvalidInput | Kind::PermissionDenied) => error,
                outcome => return outcome,
            };
            let filters = self.filters(&call, step)?;
            let said =
                text::squash(&format!("{error} {}", error.details.as_ref().map(json::to_text).unwrap_or_default()));
            let named: Vec<String> =
                filters.iter().filter(|name| said.contains(&text::squash(name))).cloned().collect();
            let first_error = first_error.get_or_insert(error);
            match (named.is_empty(), was_repeated) {
                _ if filters.is_empty() => {
                    self.refused = before;
                    return Err(first_error.clone());
                }
                (false, _) => self.refused.extend(named),
                // Dropping filters for a passing fault would bring rows that the caller did not ask for.
                (true, false) => was_repeated = true,
                (true, true) => self.refused.extend(filters),
            }
        }
    }

    /// The digests of the rows that `step` leads to. A refusal has none.
    pub fn peek(&mut self, from: &url::Url, step: &Step, watcher: &mut dyn Watcher) -> Result<Vec<u64>> {
        match self.ask(from, step, false, watcher) {
            Err(error) if is_refusal(&error) => Ok(Vec::new()),
            outcome => outcome.map(|page| page.digests),
        }
    }

    /// The same for a place far past any end. A server that ignores the place gives a page that it gave before.
    pub fn peek_far(&mut self, from: &url::Url, step: &Step, watcher: &mut dyn Watcher) -> Result<Vec<u64>> {
        const FAR: u64 = 1_000_000;
        self.peek(from, &step.with_number(step.number().unwrap_or(0).saturating_add(FAR)), watcher)
    }

    /// Whether a page that was not found is past the end. A server that ends its lists so refuses the next one too.
    pub fn is_end_at(
        &mut self,
        from: &url::Url,
        way: &Way,
        step: &Step,
        rows: usize,
        watcher: &mut dyn Watcher,
    ) -> Result<bool> {
        let stride = match way {
            Way::Number { .. } => 1,
            Way::Offset { .. } => rows as u64,
            _ => return Ok(false),
        };
        match self.ask(from, &step.with_number(step.number().unwrap_or(0).saturating_add(stride)), false, watcher) {
            Err(error) if is_refusal(&error) => Ok(true),
            outcome => outcome.map(|_| false),
        }
    }

    /// The caller's filters that `call` has on ocli's own account, by their names in lower case.
    fn filters(&self, call: &Call, step: &Step) -> Result<Vec<String>> {
        let mut names = match step {
            Step::Link(link) => links::added(&self.session.encode(call)?.url, link),
            Step::Set(values) => {
                let is_filter = |input: &&Input| {
                    let is_set_here = values.iter().any(|(slot, _)| {
                        slot.name == input.slot.name || slot.name.starts_with(&format!("{}.", input.slot.name))
                    });
                    input.given.is_some()
                        && input.role != Role::Size
                        && input.slot.location != Location::Header
                        && !is_set_here
                };
                self.inputs.all.iter().filter(is_filter).map(|input| input.slot.name.to_lowercase()).collect()
            }
        };
        names.retain(|name| !self.refused.contains(name));
        Ok(names)
    }

    /// How a user would ask for the page that `step` leads to.
    pub fn resume(&self, from: &url::Url, step: &Step) -> Result<Again> {
        let (session, next) = (self.session, self.call(from, step)?);
        if let (Step::Set(values), Target::Operation, true) = (step, &next.target, self.refused.is_empty())
            && let [(slot, _)] = &values[..]
        {
            let content = next.content_type.as_deref().and_then(|name| next.operation.content(name));
            let flags = request::flags_of(&*session.api, &next.operation, content);
            let flag = flags.iter().find(|flag| flag.location == slot.location && flag.wire == slot.name);
            if let Some((flag, value)) = flag.zip(next.get(slot.location, &slot.name)) {
                return Ok(Again::with(flag.named().set_to(json::to_text(&value))));
            }
        }
        let headers = next.arguments.iter().filter(|argument| argument.location == Location::Header);
        Ok(Again::Raw {
            with: Vec::new(),
            api: session.api.registered_name().map(str::to_owned),
            method: next.operation.method.clone(),
            url: session.encode(&next)?.url.into(),
            headers: headers.map(|argument| (argument.name.clone(), json::to_text(&argument.value))).collect(),
            body: if let Body::Value(body) = &next.body { Some(body.to_string()) } else { None },
        })
    }
}
