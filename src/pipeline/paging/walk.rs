//! The walk through a list's pages: nothing is lost, nothing is given twice, and no loop is endless.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use super::drift::Drift;
use super::infer::{Next, Page};
use super::inputs::Inputs;
use super::{Sink, rows_of};
use crate::error::{Again, Error, Kind, Result};
use crate::json::{self, ReplyPath};
use crate::model::{Call, Notice, PageLimits, Rows};
use crate::pipeline::{Mode, Session};
use crate::text;
use crate::transport::{Reply, Shape};

pub struct Walk<'a> {
    session: &'a Session,
    rows: Rows,
    is_from_start: bool,
    pages: u64,
    items: u64,
    requests: HashSet<u64>,
    contents: HashSet<u64>,
    /// The first page's items that a probe may still repeat, the next one last.
    overlap: Vec<u64>,
    /// Whether the server said that the page now asked for exists.
    is_promised: bool,
    resume: Option<Again>,
    drift: Drift,
}

struct Fetched {
    reply: Reply,
    /// Without what an earlier page gave.
    items: Vec<Value>,
    next: Next,
    /// Whether it only repeats the first page, as a probe may.
    is_overlap: bool,
    is_repeat: bool,
}

pub fn digest(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Walk<'a> {
    pub fn new(session: &'a Session, call: &Call) -> Self {
        Self {
            session,
            rows: Rows::of(&call.operation),
            is_from_start: Inputs::of(&session.api, call).is_at_start(),
            pages: 0,
            items: 0,
            requests: HashSet::new(),
            contents: HashSet::new(),
            overlap: Vec::new(),
            is_promised: false,
            resume: None,
            drift: Drift::default(),
        }
    }

    pub fn run(&mut self, first: Call, limits: PageLimits, sink: Sink) -> Result<Option<Notice>> {
        let notice = self.walk(first, limits, sink)?;
        let can_go_on = notice.as_ref().is_some_and(|notice| notice.next.is_some());
        Ok(self.drift.notice().filter(|_| !can_go_on).or(notice))
    }

    fn walk(&mut self, mut call: Call, limits: PageLimits, sink: Sink) -> Result<Option<Notice>> {
        self.is_new_request(&call)?;
        loop {
            // After a probe was set up, one more fetch tells where the list goes on.
            let is_at_limit = limits.pages.is_some_and(|limit| self.pages >= limit);
            if is_at_limit && self.overlap.is_empty() {
                return Ok(Some(self.limit_notice()));
            }
            let page = match self.fetch(&call) {
                Ok(page) => page,
                // Asking for a page past the end is how some servers are found to have no more.
                Err(error) if self.pages > 0 && !self.is_promised && error.kind == Kind::NotFound => return Ok(None),
                Err(error) if self.pages > 0 && !self.is_promised && error.kind == Kind::InvalidInput => {
                    return Ok(Some(Notice::more_pages(
                        format!("the server refused a further page, so this is probably all ({error})"),
                        None,
                    )));
                }
                Err(error) => return Err(self.stopped(error)),
            };
            let is_empty = page.items.is_empty();
            if is_at_limit && !is_empty {
                return Ok(Some(self.limit_notice()));
            }
            if let Next::Step { is_probe: true, .. } = page.next {
                self.overlap = page.items.iter().rev().map(digest).collect();
            }
            self.items += page.items.len() as u64;
            self.pages += u64::from(!page.is_overlap);
            sink(page.items, Some(&page.reply.response))?;

            self.resume = None;
            let step = match page.next {
                Next::End => return Ok(page.reply.notice),
                Next::Unknown { is_certain: true, cause } => return Err(self.stopped(Error::failed(cause))),
                Next::Unknown { cause, .. } => return Ok(Some(Notice::more_pages(cause, None))),
                // A server that ignores the page parameter, or that stays on its last page.
                Next::Step { is_certain: false, .. } if page.is_repeat => return Ok(None),
                Next::Step { .. } if page.is_repeat => {
                    return Err(self.stopped(Error::failed("the server gave the same page again")));
                }
                Next::Step { step, is_certain, .. } => {
                    self.is_promised = is_certain;
                    step
                }
            };
            let (next, resume) = self.session.advance(&call, step).map_err(|error| self.stopped(error))?;
            if !self.is_new_request(&next)? {
                // Some APIs mark their end by handing the same cursor back with nothing in the page.
                let is_end = is_empty && self.identify(&next)? == self.identify(&call)?;
                return if is_end {
                    Ok(None)
                } else {
                    Err(self.stopped(Error::failed("the server offered a page that it had given before")))
                };
            }
            (call, self.resume) = (next, Some(resume));
            if limits.pages.is_none_or(|limit| self.pages < limit) {
                std::thread::sleep(limits.delay);
            }
        }
    }

    fn identify(&self, call: &Call) -> Result<u64> {
        let request = self.session.encode(call)?;
        Ok(digest(&(request.url, request.headers, format!("{:?}", call.body))))
    }

    fn is_new_request(&mut self, call: &Call) -> Result<bool> {
        Ok(self.requests.insert(self.identify(call)?))
    }

    fn limit_notice(&mut self) -> Notice {
        let more = if self.is_promised { "exist" } else { "may exist" };
        Notice::more_pages(
            format!("stopped at the limit of {}, and more {more}", text::counted(self.pages, "page")),
            self.resume.take(),
        )
    }

    /// Once a page has come, any failure leaves the list incomplete.
    fn stopped(&self, cause: Error) -> Error {
        if self.pages == 0 {
            return cause;
        }
        let so_far =
            format!("stopped after {} and {}", text::counted(self.pages, "page"), text::counted(self.items, "item"));
        let mut error = cause.within(so_far).into_kind(Kind::Incomplete);
        error.again = self.resume.clone().filter(|_| self.overlap.is_empty());
        error.suggest("The output holds what came. If a rerun stops too, describe the paging with x-ocli-paging.")
    }

    fn fetch(&mut self, call: &Call) -> Result<Fetched> {
        let has_no_pages = |what: &str| {
            Error::usage(format!("the reply {what}, so it cannot be paged")).suggest("Leave out --page-all.")
        };
        let mut reply = self.session.send(call)?;
        if reply.shape == Shape::Events {
            return Err(has_no_pages("is a stream"));
        }
        let mut body = reply.value().map_err(|cause| Error::new(Kind::Unavailable, cause))?;
        if body.is_string() {
            return Err(has_no_pages("is not JSON"));
        }
        let inputs = Inputs::of(&self.session.api, call);
        let (rows, looks_paged) = rows_of(self.rows.clone(), &inputs, &body, &reply.response);
        let rows = if self.pages > 0 { rows.insisting() } else { rows };
        let list = rows.find(&body).filter(|(path, _)| self.pages == 0 || path != "errors" || self.rows.path.is_some());
        let found = list.as_ref().map(|(_, items)| *items);
        if found.is_none() {
            if let Some(said) = ["error", "errors"]
                .iter()
                .filter_map(|key| body.get(key))
                .find(|said| self.pages > 0 && !["", "false", "0", "[]", "{}"].contains(&json::to_text(said).as_str()))
            {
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
        let is_repeat = !all.is_empty() && !self.contents.insert(digest(&all)) && !is_overlap;
        let skipped = if is_repeat { all.len() } else { repeated };
        let seen = self.items + (all.len() - skipped) as u64;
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
            Next::End
        } else {
            page.next()
        };

        let is_by_position =
            inputs.page_number().or(inputs.offset()).is_some_and(|input| self.pages == 0 || input.given.is_some());
        let total = is_by_position.then(|| page.total()).flatten();
        let mut items = match list {
            Some((path, items)) if !items.is_empty() => {
                let items = take(&mut body, &path).split_off(skipped);
                self.rows.path = Some(ReplyPath::One(path));
                items
            }
            None if self.pages == 0 && !looks_paged && !body.is_null() && body != serde_json::json!({}) => vec![body],
            _ => Vec::new(),
        };
        self.drift.mend(total, &mut items);
        Ok(Fetched { reply, items, next, is_overlap, is_repeat })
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
