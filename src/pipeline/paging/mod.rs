//! Paging. A name may propose how a list goes on, and only a reply confirms it. A list is called whole only on
//! proof of its end.
//!
//! `signs` reads what a reply says, `leads` proposes ways to go on, `trial` tries them, and `walk` follows the
//! one that is confirmed. `tally` holds the rows against the server's own count. `offer` judges a lone reply.

mod asker;
mod fields;
mod inputs;
mod leads;
mod links;
mod names;
mod offer;
mod omitted;
mod page;
mod signs;
mod tally;
mod trial;
mod walk;

use super::repeat::Repeat;
use super::{Mode, Session};
use crate::error::{Control, Error, Result, phrase};
use crate::json;
use crate::model::{Call, Notice, PageLimits, PagingStyle, Risk};
use crate::transport::Reply;
use inputs::{Inputs, Role};

impl Session {
    /// The first request of `pages`. A page number is made explicit, since a server may size its
    /// pages differently without one, as Gitea does, and the second page would then not start where the first ended.
    pub fn first_page(&self, call: &Call) -> Result<Call> {
        let mut first = Call { key: None, ..call.clone() };
        if self.check(&first)? != Risk::Read {
            return Err(Error::usage(phrase!(
                Control::PageAll,
                " repeats a call, so it is only for reads, and this is a write"
            ))
            .suggest("If the call only reads, mark it with `x-ocli-risk: read` in an overlay."));
        }
        let inputs = Inputs::of(&self.api, call);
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
        let body = page::with_envelope(outline.unwrap_or_default());
        // Most replies are to a write or are one resource, and reading every name in those would double a call's work.
        let is_hinted = offer::is_hinted(&body, &whole.response);
        if !is_hinted && call.operation.risk != Risk::Read {
            return None;
        }
        let inputs = Inputs::of(&self.api, call);
        let is_resource = body.get("id").is_some() && !inputs.pages() && call.operation.paging.is_none();
        (is_hinted || !is_resource).then(|| offer::notice(call, &inputs, &body, &whole.response))?
    }

    /// Whether a large reply must be scanned to learn if more pages exist. A bare list can only be counted.
    pub fn may_page_in_body(&self, call: &Call, reply: &Reply) -> bool {
        !call.operation.never_pages && (!reply.is_bare_list || Inputs::of(&self.api, call).pages())
    }
}
