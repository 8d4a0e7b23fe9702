//! Paging. A name may propose how a list goes on, and only a reply confirms it. A list is called whole only on
//! proof of its end.
//!
//! `signs` reads what a reply says, `leads` proposes ways to go on, `trial` tries them, and `walk` follows the
//! one that is confirmed. `tally` holds the rows against the server's own count.

mod asker;
mod fields;
mod inputs;
mod leads;
mod links;
mod names;
mod omitted;
mod page;
mod signs;
mod tally;
mod trial;
mod walk;

use serde_json::Value;

use super::repeat::Repeat;
use super::{Mode, Session};
use crate::error::{Again, Control, Error, Result, phrase};
use crate::json;
use crate::model::{Call, Notice, PageLimits, PagingStyle, Risk};
use crate::transport::{Reply, Response};
use inputs::{Input, Inputs, Role, Slot};
use leads::{Opening, Trust};
use names::Said;
use signs::Signs;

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
        let (mut first, inputs) = (call.clone(), Inputs::of(&self.api, call));
        let is_by_number = !call.operation.never_pages
            && call.operation.paging.as_ref().is_none_or(|rule| rule.style == PagingStyle::Page)
            && inputs.with(Role::Cursor).next().is_none();
        let unset = inputs.with(Role::Page).next().filter(|page| is_by_number && page.number().is_none());
        if let Some((page, number)) = unset.and_then(|page| Some((page, page.first?))) {
            page.slot.set(&mut first, number.into());
        }
        Ok(first)
    }

    /// Every page of a call, as far as `limits` allow.
    pub fn pages(&self, call: &Call, limits: PageLimits) -> Result<Repeat<'_>> {
        Ok(Repeat::new(walk::Walk::new(self, call, limits.gives_bodies)?, limits, self.clock()))
    }

    /// The notice for a reply that has been read, and is one page of several.
    pub fn page_notice(&self, call: &Call, whole: &Reply) -> Option<Notice> {
        if call.operation.never_pages || self.settings.mode == Mode::Mock {
            return None;
        }
        let outline = whole.outline.as_ref().and_then(|outline| json::parse_reply(outline).ok());
        self.more_pages(call, &outline.unwrap_or_default(), &whole.response)
    }

    /// Whether a large reply must be scanned to learn if more pages exist. A bare list can only be counted.
    pub fn may_page_in_body(&self, call: &Call, reply: &Reply) -> bool {
        !call.operation.never_pages && (!reply.is_bare_list || Inputs::of(&self.api, call).pages())
    }

    /// What a lone reply offers beyond itself.
    fn more_pages(&self, call: &Call, body: &Value, response: &Response) -> Option<Notice> {
        let inputs = Inputs::of(&self.api, call);
        let (list, signs) = page::read_first(call, &inputs, body, response);
        let is_read = call.operation.risk == Risk::Read;
        let notice = |sign: &str| match is_read {
            true => Notice::one_page(sign, Some(Again::with(Control::PageAll))),
            false => Notice::more_pages(sign, None),
        };
        let in_headers = links::in_headers(response).next.is_some();
        let Some(list) = list.filter(|_| is_read || signs.is_clearly_paged) else {
            let is_page = inputs.pages() || signs.is_clearly_paged && body.get("id").is_none();
            let is_offered = signs.flag == Some(Said::More)
                || signs.handed(&inputs).iter().any(|handed| handed.is_stated)
                || signs.link.is_some();
            return (in_headers
                || is_page && is_offered && signs.flag != Some(Said::End) && (is_read || signs.is_clearly_paged))
                .then(|| notice("more pages exist"));
        };
        if signs.flag == Some(Said::End) && !in_headers {
            return None;
        }
        let count = list.items.len() as u64;
        let passed = rows_before(call, &inputs, &signs, count);
        let counts_more = passed.zip(signs.total).is_some_and(|(passed, total)| total > passed.saturating_add(count));
        let is_from_start = passed == Some(0);
        let page = inputs.with(Role::Page).find_map(Input::number).map_or(1, |page| page.max(1));
        let has_pages_left =
            passed.is_some() && signs.total.is_none() && signs.page_count.is_some_and(|pages| pages > page);
        let has_more = signs.flag == Some(Said::More) || counts_more && (count > 0 || is_from_start) || has_pages_left;
        let opening = Opening {
            call,
            inputs: &inputs,
            signs: &signs,
            response,
            is_bare: list.path.is_empty(),
            rows: &list.items,
            has_more,
        };
        let is_counted = is_from_start && signs.total == Some(count);
        let by_rule = call.operation.paging.as_ref().filter(|_| inputs.is_described);
        let is_offered = match by_rule.map(|rule| (rule.style, &rule.next)) {
            Some((PagingStyle::Cursor | PagingStyle::Url, Some(next))) => {
                next.first(body).is_some_and(|next| next != "" && !next.is_boolean())
            }
            _ => {
                let has_cursor = || {
                    signs.cursors().any(|field| {
                        !fields::means_none(&field.value)
                            && !inputs.all.iter().any(|input| signs::is_echo(field, input))
                    })
                };
                let is_lead = |lead: &leads::Lead| {
                    lead.trust == Trust::Alike
                        || lead.trust == Trust::Stated && !signs.cursors().any(|field| fields::means_none(&field.value))
                };
                signs.link.is_some()
                    || !is_counted && (signs.flag.is_none() && has_cursor() || opening.offered().iter().any(is_lead))
            }
        };
        if has_more || is_offered {
            return Some(notice("more pages exist"));
        }
        let ends_by_absence = by_rule
            .is_some_and(|rule| matches!(rule.style, PagingStyle::Link | PagingStyle::Url | PagingStyle::Cursor));
        let has_ended = signs.flag.is_some()
            || signs.total.is_some_and(|total| {
                passed.is_some_and(|passed| total <= passed + count)
                    && (total > count || !inputs.has_position() || inputs.size().and_then(Input::number) != Some(count))
            })
            || signs.page_count.is_some() && passed.is_some()
            || signs.has_empty_next
            || ends_by_absence
            || opening.ends_without_cursor();
        (!has_ended && looks_full(&inputs, count)).then(|| notice("this page looks full, so more may exist"))
    }
}

/// Whether a page has as many rows as were asked for, or the round number that a server would stop at.
fn looks_full(inputs: &Inputs, count: u64) -> bool {
    const SMALLEST_CAP: u64 = 10;
    let is_round = count >= SMALLEST_CAP && (count.is_multiple_of(10) || count.is_multiple_of(25));
    let size = inputs.size().and_then(Input::number);
    count > 0
        && (size == Some(count)
            || is_round && (inputs.pages() || inputs.size().is_some()) && size.is_none_or(|size| size > count))
}

/// How many rows come before a page of `count`, where the call shows that.
fn rows_before(call: &Call, inputs: &Inputs, signs: &Signs, count: u64) -> Option<u64> {
    if is_from_start(call, inputs, signs) {
        return Some(0);
    }
    let size = inputs.size().and_then(Input::number).unwrap_or(count);
    let by_page = |page: &Input| Some(page.number()?.saturating_sub(page.first.unwrap_or(0)).saturating_mul(size));
    inputs.with(Role::Offset).find_map(Input::number).or_else(|| inputs.with(Role::Page).find_map(by_page))
}

/// Whether a first reply is the start of its list, so that a count is of the rows from there on.
fn is_from_start(call: &Call, inputs: &Inputs, signs: &Signs) -> bool {
    let rule = call.operation.paging.as_ref().filter(|rule| rule.style != PagingStyle::Link);
    let ruled = rule.and_then(|rule| Some((inputs.at(&Slot::new(rule.location, rule.param.as_ref()?))?, rule.style)));
    let is_ruled_later = ruled.is_some_and(|(input, style)| {
        input.is_past_start() && !(style == PagingStyle::Page && input.number() == Some(1))
    });
    let is_handed_later = signs.handed(inputs).iter().any(|handed| handed.is_stated && handed.input.is_past_start());
    inputs.is_at_start() && !signs.has_previous() && !is_ruled_later && !is_handed_later
}
