//! Whether a lone reply offers more than it holds.

use serde_json::Value;

use super::fields::means_none;
use super::inputs::{Input, Inputs, Role};
use super::leads::{Lead, Opening, Trust};
use super::names::Said;
use super::signs::Signs;
use super::{links, page};
use crate::error::{Again, Control};
use crate::json;
use crate::model::{Call, Notice, PagingStyle, Risk};
use crate::transport::Response;

const MORE: &str = "more pages exist";

pub fn notice(call: &Call, inputs: &Inputs, body: &Value, response: &Response) -> Option<Notice> {
    let (list, signs) = page::read_first(call, inputs, body, response, false);
    let is_read = call.operation.risk == Risk::Read;
    let sign = match list {
        _ if links::in_headers(response).next.is_some() => MORE,
        _ if signs.flag == Some(Said::End) || !is_read && !signs.is_clearly_paged => return None,
        None => offers_without_list(inputs, body, &signs).then_some(MORE)?,
        Some(list) => {
            let (is_bare, rows) = (list.path.is_empty(), &list.items[..]);
            let opening = Opening { call, inputs, signs: &signs, response, is_bare, rows, has_more: false };
            let passed = rows_before(&opening);
            match counts_more(&opening, passed) || hands_on(&opening, body) {
                true => MORE,
                false => (!shows_end(&opening, passed) && looks_full(&opening))
                    .then_some("this page looks full, so more may exist")?,
            }
        }
    };
    Some(if is_read {
        Notice::one_page(sign, Some(Again::with(Control::PageAll)))
    } else {
        Notice::more_pages(sign, None)
    })
}

/// Whether some key or header has a word with which a reply that is not expected to be a page could say that it is.
pub fn is_hinted(body: &Value, response: &Response) -> bool {
    fn is_hint(name: &str) -> bool {
        const HINTS: [&str; 9] =
            ["more", "next", "truncated", "continu", "cursor", "marker", "link", "further", "remaining"];
        let name = name.to_ascii_lowercase();
        HINTS.iter().any(|hint| name.contains(hint)) && !name.contains("ratelimit")
    }
    fn has_hint(value: &Value) -> bool {
        json::fields(value).any(|(key, inner)| is_hint(key) || has_hint(inner))
    }
    has_hint(body) || response.headers.keys().any(|name| is_hint(name.as_str()))
}

/// A page may leave out a list that is empty, and still lead on.
fn offers_without_list(inputs: &Inputs, body: &Value, signs: &Signs) -> bool {
    let is_page = inputs.pages() || signs.is_clearly_paged && body.get("id").is_none();
    is_page
        && (signs.flag == Some(Said::More)
            || signs.link.is_some()
            || signs.handed(inputs).iter().any(|handed| handed.is_stated))
}

/// How many rows come before this page, where the call shows that.
fn rows_before(Opening { call, inputs, signs, rows, .. }: &Opening) -> Option<u64> {
    if signs.is_from_start(call, inputs) {
        return Some(0);
    }
    let size = inputs.size().and_then(Input::number).unwrap_or(rows.len() as u64);
    let by_page = |page: &Input| Some(page.number()?.saturating_sub(page.first.unwrap_or(0)).saturating_mul(size));
    inputs.with(Role::Offset).find_map(Input::number).or_else(|| inputs.with(Role::Page).find_map(by_page))
}

fn counts_more(Opening { inputs, signs, rows, .. }: &Opening, passed: Option<u64>) -> bool {
    let page = inputs.with(Role::Page).find_map(Input::number).map_or(1, |page| page.max(1));
    let is_counted_on = |passed: u64| match signs.total {
        Some(total) => total > passed.saturating_add(rows.len() as u64) && (passed == 0 || !rows.is_empty()),
        None => signs.page_count.is_some_and(|pages| pages > page),
    };
    signs.flag == Some(Said::More) || passed.is_some_and(is_counted_on)
}

/// Whether it has a link or a value that leads on.
fn hands_on(opening: &Opening, body: &Value) -> bool {
    let Opening { call, inputs, signs, rows, .. } = *opening;
    if let Some(rule) = call.operation.paging.as_ref().filter(|_| inputs.is_described)
        && let (PagingStyle::Cursor | PagingStyle::Url, Some(next)) = (rule.style, &rule.next)
    {
        return next.first(body).is_some_and(|next| next != "" && !next.is_boolean());
    }
    let is_open = signs.flag.is_none() && signs.total != Some(rows.len() as u64);
    let is_lead = |lead: &Lead| match lead.trust {
        Trust::Stated => !signs.cursors().any(|cursor| means_none(&cursor.value)),
        trust => trust == Trust::Alike && is_open,
    };
    signs.link.is_some() || is_open && signs.offered_cursor(inputs).is_some() || opening.offered().iter().any(is_lead)
}

fn shows_end(opening: &Opening, passed: Option<u64>) -> bool {
    let (Opening { call, inputs, signs, .. }, count) = (*opening, opening.rows.len() as u64);
    let rule = call.operation.paging.as_ref().filter(|_| inputs.is_described);
    let ends_by_absence =
        rule.is_some_and(|rule| matches!(rule.style, PagingStyle::Link | PagingStyle::Url | PagingStyle::Cursor));
    // A count that equals a full page may be of that page alone.
    let may_be_of_page =
        signs.total == Some(count) && inputs.has_position() && inputs.size().and_then(Input::number) == Some(count);
    let is_counted = passed.is_some()
        && (signs.page_count.is_some() || signs.total.is_some_and(|total| total >= count) && !may_be_of_page);
    signs.flag.is_some() || is_counted || signs.has_empty_next || ends_by_absence || opening.ends_without_cursor()
}

/// Whether a page has as many rows as were asked for, or the round number that a server would stop at.
fn looks_full(Opening { inputs, rows, .. }: &Opening) -> bool {
    const SMALLEST_CAP: u64 = 10;
    let (count, size) = (rows.len() as u64, inputs.size().and_then(Input::number));
    let is_round = count >= SMALLEST_CAP && (count.is_multiple_of(10) || count.is_multiple_of(25));
    let may_be_capped = is_round && (inputs.pages() || inputs.size().is_some()) && size.is_none_or(|size| size > count);
    count > 0 && (size == Some(count) || may_be_capped)
}
