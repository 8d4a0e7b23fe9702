//! Paging: repeats a whole call until the server offers no more, and says so whenever it stops short.

mod drift;
mod fields;
mod infer;
mod inputs;
mod signs;
mod walk;

use serde_json::Value;

use super::repeat::Repeat;
use super::{Mode, Session};
use crate::error::{Again, Control, Error, Result, phrase};
use crate::model::{Body, Call, Location, Notice, PageLimits, Risk, Rows, Target};
use crate::transport::{Reply, Response};
use crate::{json, request};
use infer::{Next, Page, Step};
use inputs::Inputs;

impl Session {
    /// The first request of `pages`. A page number is made explicit, since a server may size its
    /// pages differently without one, as Gitea does, and the second page would then not start where the first ended.
    pub fn first_page(&self, call: &Call) -> Result<Call> {
        if self.check(call)? != Risk::Read {
            return Err(Error::usage(phrase!(
                Control::PageAll,
                " repeats a call, so it is only for reads, and this is a write"
            ))
            .suggest("If the call only reads, mark it with `x-ocli-risk: read` in an overlay."));
        }
        let mut first = call.clone();
        let is_by_number = !call.operation.never_pages
            && call.operation.paging.as_ref().is_none_or(|rule| rule.style == crate::model::PagingStyle::Page);
        if let Some((location, name, number)) = Inputs::of(&self.api, call).unset_first_page().filter(|_| is_by_number)
        {
            first.set(location, &name, number.into());
        }
        Ok(first)
    }

    /// The notice for a reply that has been read, and is one page of several.
    pub fn page_notice(&self, call: &Call, whole: &Reply) -> Option<Notice> {
        if call.operation.risk != Risk::Read || call.operation.never_pages || self.settings.mode == Mode::Mock {
            return None;
        }
        let (reply, response) = (
            whole.outline.as_ref().and_then(|outline| json::parse_reply(outline).ok()).unwrap_or_default(),
            &whole.response,
        );
        let inputs = Inputs::of(&self.api, call);
        let (rows, _) = rows_of(Rows::of(&call.operation), &inputs, &reply, response);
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
        let all = Some(Again::with(Control::PageAll));
        match page.next() {
            Next::Step { is_certain: true, .. } => Some(Notice::one_page("more pages exist", all)),
            Next::Step { .. } if inputs.is_full(items?.len()) => {
                Some(Notice::one_page("this page is full, so more may exist", all))
            }
            Next::Unknown { is_certain, cause } if is_certain || inputs.is_full(items?.len()) => {
                Some(Notice::more_pages(cause, None))
            }
            _ => None,
        }
    }

    /// Whether a large reply must be scanned to learn if more pages exist. A bare list cannot say.
    pub fn may_page_in_body(&self, call: &Call, reply: &Reply) -> bool {
        let inputs = Inputs::of(&self.api, call);
        call.operation.risk == Risk::Read
            && !reply.is_bare_list
            && (inputs.pages() || !inputs.is_described || call.operation.paging.is_some())
    }

    /// Every page of a call, as far as `limits` allow.
    pub fn pages(&self, call: &Call, limits: PageLimits) -> Result<Repeat<'_>> {
        Ok(Repeat::new(walk::Walk::new(self, call)?, limits, self.clock()))
    }

    /// The call for the next page, and how a user would ask for it.
    fn advance(&self, call: &Call, step: Step) -> Result<(Call, Again)> {
        let mut next = call.clone();
        let mut by_flag = None;
        match step {
            Step::Url(mut url) => {
                crate::auth::scrub(&mut url, self.redactor());
                // A server behind a proxy or a base URL builds its links from the address that it believes it has.
                let base = self.servers().base(&call.operation.servers)?;
                let same_machine = super::policy::host_of(&url) == super::policy::host_of(&base);
                let is_declared = || {
                    self.servers().replacement().is_some()
                        && self.servers().declared_urls().iter().any(|server| server.origin() == url.origin())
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
                by_flag = flag.map(|flag| Again::with(flag.named().set_to(json::to_text(&value))));
                next.set(location, &name, value);
            }
        }
        let as_raw = || {
            let headers = next.arguments.iter().filter(|argument| argument.location == Location::Header);
            Ok::<_, Error>(Again::Raw {
                api: self.api.registered_name().map(str::to_owned),
                method: next.operation.method.clone(),
                url: self.encode(&next)?.url.into(),
                headers: headers.map(|argument| (argument.name.clone(), json::to_text(&argument.value))).collect(),
                body: if let Body::Value(body) = &next.body { Some(body.to_string()) } else { None },
            })
        };
        let again = by_flag.map_or_else(as_raw, Ok)?;
        Ok((next, again))
    }
}

/// Where to look for a reply's list, and whether the call or the reply shows any sign of paging.
fn rows_of(rows: Rows, inputs: &Inputs, reply: &Value, response: &Response) -> (Rows, bool) {
    let looks_paged = inputs.pages() || fields::speaks_of_pages(reply, response);
    (if looks_paged { rows.insisting() } else { rows }, looks_paged)
}
