//! Paging: repeats a whole call until the server offers no more, and says so whenever it stops short.

mod infer;
mod signs;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use super::{Mode, Session};
use crate::error::{Again, Error, Kind, Result};
use crate::model::{Body, Call, Location, PageLimits, Risk, Target};
use crate::output::Rows;
use crate::transport::{Notice, NoticeKind, Reply, Response, Shape};
use crate::{json, request};
use infer::{Next, Page, Step};

/// Takes each page's items, and the response that they came in.
pub type Sink<'a> = &'a mut dyn FnMut(Vec<Value>, &Response) -> Result<()>;

fn digest(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn more_pages(message: &str, next: Option<Again>) -> Notice {
    Notice { next, ..Notice::new(NoticeKind::MorePages, message) }
}

impl Session {
    /// The first request of `all_pages`. A page number is made explicit, since some servers size their
    /// pages differently without one, and the second page would then not start where the first ended.
    pub fn first_page(&self, call: &Call) -> Result<Call> {
        if self.check(call)? != Risk::Read {
            return Err(Error::usage("--page-all repeats a call, so it is only for reads, and this is a write")
                .suggest("If the call only reads, mark it with `x-ocli-risk: read` in an overlay."));
        }
        let mut first = call.clone();
        let is_by_number = !call.operation.never_pages
            && call.operation.paging.as_ref().is_none_or(|rule| rule.style == crate::model::PagingStyle::Page);
        if let Some((location, name, number)) =
            signs::Inputs::of(&self.api, call).unset_first_page().filter(|_| is_by_number)
        {
            first.set(location, &name, number.into());
        }
        Ok(first)
    }

    /// The notice for a reply that is one page of several. `outline` is the reply's.
    pub fn page_notice(&self, call: &Call, response: &Response, outline: &[u8]) -> Option<Notice> {
        if call.operation.risk != Risk::Read || call.operation.never_pages || self.settings.mode == Mode::Mock {
            return None;
        }
        let reply = json::parse_reply(outline).unwrap_or_default();
        let inputs = signs::Inputs::of(&self.api, call);
        let rows = if inputs.pages() { Rows::of(&call.operation).insisting() } else { Rows::of(&call.operation) };
        let list = rows.find(&reply);
        let items = list.as_ref().map(|(_, items)| *items);
        let page = Page {
            call,
            inputs: &inputs,
            response,
            reply: &reply,
            items,
            seen: items.map_or(0, <[Value]>::len) as u64,
            is_outline: true,
            is_from_start: inputs.is_at_start(),
        };
        let all = Some(Again::With("page-all".to_owned(), None));
        match page.next() {
            Next::Step { is_certain: true, .. } => {
                Some(more_pages("more pages exist; add --page-all to get them all", all))
            }
            Next::Step { .. } if inputs.is_full(items?.len()) => {
                Some(more_pages("this page is full, so more may exist; add --page-all to get them all", all))
            }
            Next::Unknown { is_certain, cause } if is_certain || inputs.is_full(items?.len()) => {
                Some(more_pages(&cause, None))
            }
            _ => None,
        }
    }

    /// Whether a large reply must be scanned to learn if more pages exist. A bare list cannot say.
    pub fn may_page_in_body(&self, call: &Call, reply: &Reply) -> bool {
        let inputs = signs::Inputs::of(&self.api, call);
        call.operation.risk == Risk::Read
            && !reply.is_bare_list
            && (inputs.pages() || !inputs.is_described || call.operation.paging.is_some())
    }

    /// Fetches every page. Once one has come, a failure is `Incomplete` and says how to resume.
    pub fn all_pages(&self, call: &Call, limits: PageLimits, sink: Sink) -> Result<Option<Notice>> {
        let mut current = self.first_page(call)?;
        let is_from_start = signs::Inputs::of(&self.api, call).is_at_start();
        let (mut rows, mut resume) = (Rows::of(&call.operation), None::<Again>);
        let (mut asked, mut given, mut overlap) = (HashSet::new(), HashSet::new(), None::<HashSet<u64>>);
        let (mut pages, mut seen, mut was_certain) = (0, 0, false);
        loop {
            let stopped = |cause: Error, resume: &Option<Again>| {
                if pages == 0 || cause.kind == Kind::OutputClosed {
                    return cause;
                }
                let mut error =
                    cause.within(format!("stopped after {pages} pages and {seen} items")).into_kind(Kind::Incomplete);
                error.again.clone_from(resume);
                error.suggest("The output holds what came. The list cannot be continued from here.")
            };
            let is_new_request = asked
                .insert(digest(&(self.encode(&current)?.url, format!("{:?}{:?}", current.body, current.arguments))));
            if !is_new_request {
                return Err(stopped(Error::failed("the server offered a page that it had given before"), &None));
            }
            let mut reply = match self.send(&current) {
                // Asking for a page past the end is how some servers are found to have no more.
                Err(error) if pages > 0 && !was_certain && error.kind == Kind::NotFound => return Ok(None),
                outcome => outcome.map_err(|error| stopped(error, &resume))?,
            };
            if matches!(reply.shape, Shape::Events) {
                return Err(stopped(
                    Error::usage("the reply is a stream, which has no pages").suggest("Leave out --page-all."),
                    &None,
                ));
            }
            let mut body = reply.value().map_err(|cause| stopped(Error::new(Kind::Unavailable, cause), &resume))?;
            if body.is_string() {
                return Err(stopped(
                    Error::usage("the reply is not JSON, so it has no pages").suggest("Leave out --page-all."),
                    &None,
                ));
            }
            let inputs = signs::Inputs::of(&self.api, &current);
            if inputs.pages() || pages > 0 {
                rows = rows.insisting();
            }
            let list = rows.find(&body);
            let found = list.as_ref().map(|(_, items)| *items);
            let is_repeat = found.is_some_and(|items| !items.is_empty() && !given.insert(digest(&items)));
            let count = found.map_or(0, |items| {
                items
                    .iter()
                    .filter(|item| !is_repeat && overlap.as_ref().is_none_or(|first| !first.contains(&digest(item))))
                    .count()
            }) as u64;
            let page = Page {
                call: &current,
                inputs: &inputs,
                response: &reply.response,
                reply: &body,
                items: found,
                seen: seen + count,
                is_outline: false,
                is_from_start,
            };
            let next =
                if self.settings.mode == Mode::Mock || call.operation.never_pages { Next::End } else { page.next() };
            let path = list.filter(|(_, items)| !items.is_empty()).map(|(path, _)| path);
            let is_lone_object =
                found.is_none() && pages == 0 && !rows.expects_list() && matches!(next, Next::End) && !body.is_null();

            let mut items = if is_lone_object {
                vec![body]
            } else {
                path.as_deref().map(|path| take(&mut body, path)).unwrap_or_default()
            };
            items.retain(|item| !is_repeat && overlap.as_ref().is_none_or(|first| !first.contains(&digest(item))));
            let is_probing = overlap.is_some() && pages == 1;
            if matches!(next, Next::Step { is_probe: true, .. }) {
                overlap = Some(items.iter().map(digest).collect());
            }
            if let Some(path) = path {
                rows.path = Some(json::ReplyPath::One(path));
            }
            sink(items, &reply.response)?;
            (pages, seen) = (pages + 1, seen + count);
            let incomplete = |message: String| {
                Error::new(Kind::Incomplete, format!("stopped after {pages} pages and {seen} items: {message}"))
            };
            let step = match next {
                Next::End => return Ok(reply.notice),
                Next::Unknown { is_certain: true, cause } => {
                    return Err(incomplete(cause)
                        .suggest("Describe the paging with x-ocli-paging in an overlay, or page by hand."));
                }
                Next::Unknown { cause, .. } => return Ok(Some(more_pages(&cause, None))),
                // A server that ignores the page parameter, or that stays on its last page.
                Next::Step { is_certain: false, .. } if is_repeat && !is_probing => return Ok(None),
                Next::Step { .. } if is_repeat && !is_probing => {
                    return Err(incomplete("the server gave the same page again".to_owned())
                        .suggest("Check the paging parameters, or describe them with x-ocli-paging."));
                }
                Next::Step { step, is_certain, .. } => {
                    was_certain = is_certain;
                    step
                }
            };
            let (following, again) = self.advance(&current, step).map_err(|error| incomplete(error.message.clone()))?;
            // Some APIs mark their end by handing the same cursor back with nothing in the page.
            if count == 0
                && !is_probing
                && self.encode(&following)?.url == self.encode(&current)?.url
                && format!("{:?}{:?}", following.body, following.arguments)
                    == format!("{:?}{:?}", current.body, current.arguments)
            {
                return Ok(None);
            }
            (current, resume) = (following, Some(again));
            if limits.pages.is_some_and(|limit| pages >= limit) {
                let message = format!(
                    "stopped at the limit of {pages} pages, and more {}",
                    if was_certain { "exist" } else { "may exist" }
                );
                return Ok(Some(more_pages(&message, resume)));
            }
            std::thread::sleep(limits.delay);
        }
    }

    /// The call for the next page, and how a user would ask for it.
    fn advance(&self, call: &Call, step: Step) -> Result<(Call, Again)> {
        let mut next = call.clone();
        let mut by_flag = None;
        match step {
            Step::Url(mut url) => {
                crate::auth::scrub(&mut url);
                // A server behind a proxy or a base URL builds its links from the address that it believes it has.
                let base = self.auth.servers.base(&call.operation.servers)?;
                let same_machine = super::policy::host_of(&url) == super::policy::host_of(&base);
                let is_declared = || {
                    self.auth.servers.replacement().is_some()
                        && self.auth.servers.declared_urls().iter().any(|server| server.origin() == url.origin())
                };
                if url.origin() != base.origin() && (same_machine || is_declared()) {
                    url = base
                        .join(&url[url::Position::BeforePath..])
                        .ok()
                        .filter(|joined| joined.origin() == base.origin())
                        .unwrap_or(url);
                }
                next.arguments.retain(|argument| !matches!(argument.location, Location::Query | Location::Querystring));
                next.target = Target::Url(url);
            }
            Step::Set(location, name, value) => {
                let flags = request::flags_of(
                    &*self.api,
                    &call.operation,
                    call.content_type.as_deref().and_then(|name| call.operation.content(name)),
                );
                let flag = flags
                    .iter()
                    .find(|flag| flag.location == location && flag.wire == name)
                    .filter(|_| matches!(call.target, Target::Operation));
                by_flag = flag.map(|flag| Again::With(flag.name.clone(), Some(json::to_text(&value))));
                next.set(location, &name, value);
            }
        }
        let as_raw = || {
            let headers = next.arguments.iter().filter(|argument| argument.location == Location::Header);
            Ok::<_, Error>(Again::Raw {
                api: self.api.registered_name().map(str::to_owned),
                method: next.operation.method.clone(),
                url: self.encode(&next)?.url.into(),
                headers: headers
                    .map(|argument| format!("{}: {}", argument.name, json::to_text(&argument.value)))
                    .collect(),
                body: if let Body::Value(body) = &next.body { Some(body.to_string()) } else { None },
            })
        };
        let again = by_flag.map_or_else(as_raw, Ok)?;
        Ok((next, again))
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
