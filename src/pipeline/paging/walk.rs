//! An operation's pages as a series: nothing is lost, and nothing is given twice.

use serde_json::Value;

use super::drift::Drift;
use super::infer::{self, Page};
use super::inputs::Inputs;
use super::rows_of;
use crate::error::{Control, Error, Kind, Result, phrase};
use crate::json::{self, ReplyPath};
use crate::model::{Call, Notice, Rows};
use crate::pipeline::repeat::{self, Next, Novelty, Onward, Progress, Series, Turn, digest};
use crate::pipeline::{Mode, Session, Watcher};
use crate::text;
use crate::transport::{Reply, Shape};

pub struct Walk<'a> {
    session: &'a Session,
    /// The call for the next page, and the digest of its request.
    call: Call,
    position: u64,
    rows: Rows,
    is_from_start: bool,
    /// The first page's items that a probe may still repeat, the next one last.
    overlap: Vec<u64>,
    drift: Drift,
}

struct Fetched {
    reply: Reply,
    /// Without what an earlier page gave.
    items: Vec<Value>,
    novelty: Novelty,
    next: infer::Next,
}

impl Series for Walk<'_> {
    fn position(&self) -> u64 {
        self.position
    }

    fn turn(&mut self, progress: &mut Progress, watcher: &mut dyn Watcher) -> Result<Turn> {
        let is_guess = progress.pages > 0 && !progress.is_promised;
        let past_the_end =
            |notice| Turn { page: repeat::Page::default(), novelty: Novelty::Nothing, next: Next::End(notice) };
        let Fetched { reply, items, novelty, next } = match self.fetch(progress, watcher) {
            Ok(fetched) => fetched,
            // A page past the end may be a 404, as Django REST Framework's is, or a 400, as WordPress's is.
            Err(error) if is_guess && error.kind == Kind::NotFound => return Ok(past_the_end(None)),
            Err(error) if is_guess && error.kind == Kind::InvalidInput => {
                let message =
                    phrase!("the server refused a further page, so this is probably all (", error.message(), ")");
                return Ok(past_the_end(Some(Notice::more_pages(message, None))));
            }
            Err(error) => return Err(error),
        };
        let next = match next {
            infer::Next::End => Next::End(reply.notice),
            infer::Next::Unknown { is_certain: true, cause } => Next::Stuck(Error::failed(cause)),
            infer::Next::Unknown { cause, .. } => Next::End(Some(Notice::more_pages(cause, None))),
            infer::Next::Step { step, is_certain, is_probe } => {
                if is_probe {
                    self.overlap = items.iter().rev().map(digest).collect();
                }
                self.advance(step, is_certain, items.is_empty()).unwrap_or_else(Next::Stuck)
            }
        };
        Ok(Turn { page: repeat::Page { items, response: Some(reply.response) }, novelty, next })
    }

    fn doubt(&self) -> Option<Notice> {
        self.drift.notice()
    }
}

fn position_of(session: &Session, call: &Call) -> Result<u64> {
    let request = session.encode(call)?;
    Ok(digest(&(request.url, request.headers, format!("{:?}", call.body))))
}

impl<'a> Walk<'a> {
    pub fn new(session: &'a Session, call: &Call) -> Result<Self> {
        let first = session.first_page(call)?;
        Ok(Self {
            session,
            position: position_of(session, &first)?,
            call: first,
            rows: Rows::of(&call.operation),
            is_from_start: Inputs::of(&session.api, call).is_at_start(),
            overlap: Vec::new(),
            drift: Drift::default(),
        })
    }

    fn advance(&mut self, step: infer::Step, is_certain: bool, was_empty: bool) -> Result<Next> {
        let (call, resume) = self.session.advance(&self.call, step)?;
        let position = position_of(self.session, &call)?;
        // CloudWatch Logs marks its end by handing the same cursor back with nothing in the page.
        if was_empty && position == self.position {
            return Ok(Next::End(None));
        }
        (self.call, self.position) = (call, position);
        Ok(Next::Go(Onward { is_certain, is_probe: !self.overlap.is_empty(), resume }))
    }

    fn fetch(&mut self, progress: &mut Progress, watcher: &mut dyn Watcher) -> Result<Fetched> {
        let call = &self.call;
        let has_no_pages = |what: &str| {
            Error::usage(format!("the reply {what}, so it cannot be paged")).suggest(phrase!(
                "Leave out ",
                Control::PageAll,
                "."
            ))
        };
        let mut reply = self.session.send(call, watcher)?;
        if reply.shape == Shape::Events {
            return Err(has_no_pages("is a stream"));
        }
        let mut body = reply.value().map_err(|cause| Error::new(Kind::Unavailable, cause))?;
        if body.is_string() {
            return Err(has_no_pages("is not JSON"));
        }
        let inputs = Inputs::of(&self.session.api, call);
        let (rows, looks_paged) = rows_of(self.rows.clone(), &inputs, &body, &reply.response);
        let rows = if progress.pages > 0 { rows.insisting() } else { rows };
        let list =
            rows.find(&body).filter(|(path, _)| progress.pages == 0 || path != "errors" || self.rows.path.is_some());
        let found = list.as_ref().map(|(_, items)| *items);
        if found.is_none() {
            if let Some(said) = ["error", "errors"].iter().filter_map(|key| body.get(key)).find(|said| {
                progress.pages > 0 && !["", "false", "0", "[]", "{}"].contains(&json::to_text(said).as_str())
            }) {
                return Err(Error::failed(format!("the server answered {}", text::shorten(&said.to_string(), 200))));
            }
            let is_map = |field: &Value| {
                json::fields(field).count() > 0 && json::fields(field).all(|(_, member)| member.is_object())
            };
            if looks_paged && json::fields(&body).any(|(name, field)| is_map(field) && !Rows::is_aside(name)) {
                return Err(has_no_pages("holds its items in an object and not in a list"));
            }
        }

        let all = found.unwrap_or_default();
        let repeated =
            all.iter().take_while(|item| self.overlap.pop_if(|next| *next == digest(item)).is_some()).count();
        let is_overlap = repeated > 0 && repeated == all.len();
        if !is_overlap {
            self.overlap.clear();
        }
        let is_repeat = progress.has_seen(all) && !is_overlap;
        let skipped = if is_repeat { all.len() } else { repeated };
        let seen = progress.items + (all.len() - skipped) as u64;
        let page = Page {
            call,
            inputs: &inputs,
            response: &reply.response,
            reply: &body,
            items: found,
            seen,
            is_outline: false,
            is_from_start: self.is_from_start,
        };
        let next = if self.session.settings.mode == Mode::Mock || call.operation.never_pages {
            infer::Next::End
        } else {
            page.next()
        };

        let is_by_position =
            inputs.page_number().or(inputs.offset()).is_some_and(|input| progress.pages == 0 || input.given.is_some());
        let total = is_by_position.then(|| page.total()).flatten();
        let mut items = match list {
            Some((path, items)) if !items.is_empty() => {
                let items = take(&mut body, &path).split_off(skipped);
                self.rows.path = Some(ReplyPath::One(path));
                items
            }
            None if progress.pages == 0 && !looks_paged && !body.is_null() && body != serde_json::json!({}) => {
                vec![body]
            }
            _ => Vec::new(),
        };
        self.drift.mend(total, &mut items);
        let novelty = match (is_overlap, is_repeat) {
            (true, _) => Novelty::Nothing,
            (_, true) => Novelty::Repeat,
            _ => Novelty::New,
        };
        Ok(Fetched { reply, items, novelty, next })
    }
}

fn take(reply: &mut Value, path: &str) -> Vec<Value> {
    let pointer: String =
        path.split('.').filter(|key| !key.is_empty()).map(|key| format!("/{}", json::pointer_step(key))).collect();
    match reply.pointer_mut(&pointer) {
        Some(Value::Array(items)) => std::mem::take(items),
        _ => json::find(reply, path).map(json::items).unwrap_or_default().to_vec(),
    }
}
