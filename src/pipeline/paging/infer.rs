//! Where the next page is: by the API's rule, or else by what the description and the reply show.

use serde_json::Value;
use url::Url;

use super::fields::{self, Field};
use super::inputs::{Input, Inputs};
use super::signs;
use crate::json::{self, ReplyPath};
use crate::model::{self, Call, Location, Paging, PagingStyle};
use crate::text;
use crate::transport::Response;

pub struct Page<'a> {
    pub call: &'a Call,
    pub inputs: &'a Inputs,
    pub response: &'a Response,
    pub reply: &'a Value,
    pub items: Option<&'a [Value]>,
    /// The items so far, this page's included.
    pub seen: u64,
    /// Whether the items are stand-ins, which can only be counted.
    pub is_outline: bool,
    pub is_from_start: bool,
}

pub enum Step {
    Url(Url),
    Set(Location, String, Value),
}

pub enum Next {
    End,
    /// `is_certain` where the server said that there is more. A probe may repeat the first page.
    Step {
        step: Step,
        is_certain: bool,
        is_probe: bool,
    },
    /// It looks paged, in a way that is not recognised.
    Unknown {
        is_certain: bool,
        cause: String,
    },
}

fn certainly(step: Step) -> Next {
    Next::Step { step, is_certain: true, is_probe: false }
}

fn is_set(value: &Value) -> bool {
    !value.is_null() && !value.is_boolean() && value != ""
}

/// What a reply says about how much there is.
struct Extent {
    more: Option<bool>,
    total: Option<u64>,
    page_count: Option<u64>,
}

impl Page<'_> {
    pub fn next(&self) -> Next {
        let fields = fields::of(self.reply, self.response);
        let rule = self.call.operation.paging.as_ref();
        let extent = self.extent(&fields);
        if let Some(next) = rule.and_then(|rule| self.by_rule(rule, &extent)) {
            return next;
        }
        let (link, has_links) = fields::next_link(self.response);
        if let Some(link) = link {
            return self.follow(&link);
        }
        if has_links {
            return self.end(&extent);
        }
        if extent.more == Some(false) || (self.items.is_none() && !self.inputs.pages() && extent.more.is_none()) {
            return Next::End;
        }
        let is_url = |text: &&str| {
            text.starts_with("http://")
                || text.starts_with("https://")
                || text.starts_with('?')
                || (text.starts_with('/') && text.contains('?'))
        };
        let is_named_url = |field: &&Field| signs::URL_FIELDS.contains(&field.key.as_str());
        let in_body = fields.iter().filter(is_named_url).find_map(|field| {
            field.value.as_str().filter(|text| {
                is_url(text) || (!text.is_empty() && !["next", "nextpage"].contains(&field.key.as_str()))
            })
        });
        if let Some(url) = in_body {
            return self.follow(url);
        }
        let has_no_next_url =
            fields.iter().filter(is_named_url).any(|field| !is_set(&field.value)) && extent.more.is_none();
        self.by_cursor(&fields, &extent)
            .or_else(|| has_no_next_url.then_some(Next::End))
            .or_else(|| self.by_position(&fields, &extent))
            .unwrap_or_else(|| self.unrecognised(&fields, &extent))
    }

    /// How many items the server counts in the whole list.
    pub fn total(&self) -> Option<u64> {
        self.extent(&fields::of(self.reply, self.response)).total
    }

    fn extent(&self, fields: &[Field]) -> Extent {
        let rule = self.call.operation.paging.as_ref();
        let by_rule = |path: fn(&Paging) -> &Option<ReplyPath>| path(rule?).as_ref()?.first(self.reply);
        let named = |names: &'static [&str]| {
            names
                .iter()
                .flat_map(|name| fields.iter().filter(move |field| field.key == *name))
                .map(|field| &field.value)
        };
        let has_more = || {
            named(signs::MORE_FIELDS)
                .find_map(Value::as_bool)
                .or_else(|| named(signs::LAST_FIELDS).find_map(Value::as_bool).map(|is_last| !is_last))
        };
        Extent {
            more: by_rule(|rule| &rule.more).and_then(Value::as_bool).or_else(has_more),
            // One of these names may hold only the page's size, so the largest counts.
            total: match rule.and_then(|rule| rule.total.as_ref()) {
                Some(path) => path.first(self.reply).and_then(signs::number),
                None => {
                    let totals = fields
                        .iter()
                        .filter(|field| field.is_of_the_list && signs::TOTAL_FIELDS.contains(&field.key.as_str()));
                    // Where nothing else says that the call pages, a bare `total` is as likely a price.
                    let has_position = [signs::PAGE_INPUTS, signs::CLEAR_OFFSET_INPUTS, signs::VAGUE_OFFSET_INPUTS]
                        .into_iter()
                        .flat_map(named)
                        .next()
                        .is_some();
                    let totals = totals.filter(|field| {
                        self.inputs.pages() || (!self.inputs.is_described && (field.key != "total" || has_position))
                    });
                    totals.filter_map(|field| signs::number(&field.value)).max().filter(|total| *total >= self.seen)
                }
            },
            page_count: named(signs::PAGE_COUNT_FIELDS).find_map(signs::number),
        }
    }

    /// `None` leaves it to inference, as for a root rule that does not fit this reply.
    fn by_rule(&self, rule: &Paging, extent: &Extent) -> Option<Next> {
        let next = rule.next.as_ref().and_then(|path| path.first(self.reply)).filter(|value| is_set(value));
        let set = |value: Value| Some(certainly(Step::Set(rule.location, rule.param.clone()?, value)));
        let input = || self.inputs.named(&[&text::squash(rule.param.as_deref()?)]);
        if extent.more == Some(false) {
            return Some(Next::End);
        }
        match rule.style {
            PagingStyle::Link => {
                Some(fields::next_link(self.response).0.map_or_else(|| self.end(extent), |link| self.follow(&link)))
            }
            PagingStyle::Url => next
                .and_then(Value::as_str)
                .map(|url| self.follow(url))
                .or((rule.next.is_some() && extent.more.is_none()).then_some(Next::End)),
            PagingStyle::Cursor => next
                .cloned()
                .and_then(set)
                .or((rule.next.is_some() && extent.more.is_none() && self.inputs.is_described).then_some(Next::End)),
            PagingStyle::LastId
                if self.inputs.named(signs::FIRST_ID_INPUTS).is_some_and(|input| input.given.is_some()) =>
            {
                None
            }
            PagingStyle::LastId => {
                let key = rule.next.as_ref().and_then(|path| path.choices().first()).map_or("id", String::as_str);
                // Stripe's searches go on by `next_page`, though its lists go on by the last id.
                let is_search = fields::of(self.reply, self.response)
                    .iter()
                    .any(|field| field.key == "nextpage" && is_set(&field.value));
                let id = self.id_of(self.items?.last()?, key).filter(|_| !is_search)?;
                Some(Next::Step {
                    step: Step::Set(rule.location, rule.param.clone()?, id),
                    is_certain: extent.more.is_some(),
                    is_probe: false,
                })
            }
            PagingStyle::Page => Some(self.next_number(
                rule.location,
                rule.param.as_deref()?,
                input().and_then(Input::number).or(input().and_then(Input::first_page)).or(Some(1)),
                extent,
            )),
            PagingStyle::Offset => Some(self.next_offset(
                rule.location,
                rule.param.as_deref()?,
                input().and_then(Input::number).unwrap_or(0),
                0,
                extent,
            )),
        }
    }

    /// The server offers no further page. It may still have counted more than it gave, as capped searches do.
    fn end(&self, extent: &Extent) -> Next {
        let cause = format!("the server counts {} items and offers only {}", extent.total.unwrap_or(0), self.seen);
        if self.has_unseen(extent) && self.seen > 0 { Next::Unknown { is_certain: false, cause } } else { Next::End }
    }

    fn follow(&self, link: &str) -> Next {
        match model::join_url(&self.response.url, link) {
            Ok(url) => certainly(Step::Url(url)),
            Err(cause) => Next::Unknown {
                is_certain: true,
                cause: format!("the link to the next page cannot be followed: {cause}"),
            },
        }
    }

    fn id_of(&self, item: &Value, key: &str) -> Option<Value> {
        if self.is_outline { Some(item.clone()) } else { json::find(item, key).filter(|id| is_set(id)).cloned() }
    }

    fn has_unseen(&self, extent: &Extent) -> bool {
        extent.more == Some(true)
            || (self.is_from_start && self.items.is_some() && extent.total.is_some_and(|total| total > self.seen))
    }

    fn by_cursor(&self, fields: &[Field], extent: &Extent) -> Option<Next> {
        let bare = |field: &Field| field.key.strip_prefix("next").filter(|bare| !bare.is_empty()).map(str::to_owned);
        let known = signs::CURSOR_FIELDS.iter().flat_map(|name| fields.iter().filter(move |field| field.key == *name));
        // A sync token, as Google Calendar gives, asks for later changes, and not for the rest of this list.
        let paired = fields.iter().filter(|field| {
            bare(field).is_some_and(|bare| !bare.contains("sync") && self.inputs.named(&[&bare]).is_some())
        });
        let mut has_ended = false;
        for field in known.chain(paired) {
            let says_next = field.key.contains("next") || field.key.starts_with("continu");
            let own = self.inputs.named(&[bare(field).as_deref().unwrap_or(&field.key), &field.key]);
            let fits = |input: &&Input| input.is_numeric == signs::number(&field.value).is_some() || !input.is_numeric;
            let input =
                own.or_else(|| signs::CURSOR_INPUTS.iter().filter_map(|name| self.inputs.named(&[name])).find(fits));
            // Without `next` in its name, a field that equals what was sent is only an echo.
            let is_echo = !says_next
                && extent.more.is_none()
                && input.and_then(|input| input.given.as_ref()) == Some(&field.value);
            if !is_set(&field.value) || is_echo || signs::number(&field.value) == Some(0) && field.value.is_number() {
                has_ended |= says_next;
                continue;
            }
            let is_structure = field.value.is_object() || field.value.is_array();
            if is_structure && input.is_none_or(|input| input.location != Location::Body) {
                continue;
            }
            let (location, name) = match input {
                Some(input) => (input.location, input.name.clone()),
                None if says_next && field.key.len() > "next".len()
                    || extent.more == Some(true)
                    || field.key == "cursor" =>
                {
                    self.guessed_input(field)?
                }
                None => continue,
            };
            return Some(certainly(Step::Set(location, name, field.value.clone())));
        }
        (has_ended && extent.more.is_none()).then_some(Next::End)
    }

    /// For an undescribed call, `next_cursor` most likely goes back as `cursor`.
    fn guessed_input(&self, field: &Field) -> Option<(Location, String)> {
        let rest = field
            .name
            .get(4..)
            .filter(|_| field.key.starts_with("next") && field.key != "nexttoken")
            .map(|rest| rest.trim_start_matches(['_', '-']));
        let name = rest.filter(|rest| !rest.is_empty()).map_or_else(
            || field.name.clone(),
            |rest| {
                let (first, others) = rest.split_at(rest.chars().next().map_or(0, char::len_utf8));
                if field.name.starts_with('n') { first.to_lowercase() + others } else { rest.to_owned() }
            },
        );
        let location = if matches!(self.call.body, model::Body::Value(_)) { Location::Body } else { Location::Query };
        (!self.inputs.is_described).then_some((location, name))
    }

    fn by_position(&self, fields: &[Field], extent: &Extent) -> Option<Next> {
        let items = self.items.unwrap_or_default();
        let said = |names: &[&str]| {
            fields.iter().find(|field| names.contains(&field.key.as_str()) && signs::number(&field.value).is_some())
        };
        if extent.more == Some(true) {
            let backwards = self.inputs.named(signs::FIRST_ID_INPUTS).filter(|input| input.given.is_some());
            let way = backwards.zip(items.first()).or(self.inputs.named(signs::LAST_ID_INPUTS).zip(items.last()));
            let last_id = || {
                fields
                    .iter()
                    .find(|field| field.key == "lastid" && is_set(&field.value))
                    .map(|field| field.value.clone())
            };
            if let Some((input, id)) =
                way.and_then(|(input, item)| Some((input, self.id_of(item, "id").or_else(last_id)?)))
            {
                return Some(certainly(Step::Set(input.location, input.name.clone(), id)));
            }
        }
        let echoed = |names: &[&str]| said(names).and_then(|field| signs::number(&field.value));
        if let Some(input) = self.inputs.page_number() {
            return Some(self.next_number(
                input.location,
                &input.name,
                input.number().or(echoed(signs::PAGE_INPUTS)).or(input.first_page()),
                extent,
            ));
        }
        if let Some(input) = self.inputs.offset() {
            return Some(self.next_offset(
                input.location,
                &input.name,
                input.number().unwrap_or(input.origin()),
                input.origin(),
                extent,
            ));
        }
        // An undescribed reply that names its own page or offset takes that name back.
        let field = said(signs::PAGE_INPUTS)
            .or(said(signs::ECHOED_OFFSETS))
            .filter(|_| !self.inputs.is_described && self.items.is_some())?;
        let position = signs::number(&field.value)?;
        Some(match signs::PAGE_INPUTS.contains(&field.key.as_str()) {
            true => self.next_number(Location::Query, &field.name, Some(position), extent),
            false => self.next_offset(Location::Query, &field.name, position, 0, extent),
        })
    }

    /// Only an empty page or the server's own count ends a numbered list: a short page may be a capped one.
    fn next_number(&self, location: Location, name: &str, current: Option<u64>, extent: &Extent) -> Next {
        let is_empty = self.items.is_none_or(<[Value]>::is_empty);
        let is_zero_based = self.inputs.page_number().and_then(Input::first_page) == Some(0);
        let pages_left =
            extent.page_count.zip(current).map(|(count, current)| current + u64::from(is_zero_based) < count);
        let is_counted_out = self.is_from_start && extent.total.is_some_and(|total| total <= self.seen);
        if extent.more.is_none() && (pages_left == Some(false) || is_counted_out || (is_empty && pages_left.is_none()))
        {
            return self.end(extent);
        }
        // Where pages may start at 0 or at 1, page 1 is tried, and whatever it repeats is dropped.
        let step = Step::Set(location, name.to_owned(), current.map_or(1, |current| current.saturating_add(1)).into());
        Next::Step {
            step,
            is_certain: pages_left == Some(true) || self.has_unseen(extent),
            is_probe: current.is_none_or(|current| current == 0),
        }
    }

    fn next_offset(&self, location: Location, name: &str, current: u64, origin: u64, extent: &Extent) -> Next {
        let count = self.items.map_or(0, <[Value]>::len) as u64;
        // An empty page with more to come has passed over a page's worth of hidden items.
        let next = current.saturating_add(if count == 0 { self.inputs.size().unwrap_or(0) } else { count });
        let is_certain =
            extent.more == Some(true) || extent.total.is_some_and(|total| next.saturating_sub(origin) < total);
        if !is_certain && (count == 0 || extent.total.is_some()) {
            return Next::End;
        }
        Next::Step { step: Step::Set(location, name.to_owned(), next.into()), is_certain, is_probe: false }
    }

    fn unrecognised(&self, fields: &[Field], extent: &Extent) -> Next {
        let hints_at_more = |field: &&Field| {
            ["next", "cursor", "continuation", "resume", "scroll"].iter().any(|sign| field.key.contains(sign))
                && !field.key.contains("prev")
                && !field.key.contains("sync")
                && !field.value.is_number()
                && is_set(&field.value)
        };
        let is_certain = self.has_unseen(extent);
        // An envelope without a cursor, from a call that takes one, is how such lists end.
        let has_ended = self.inputs.named(signs::CURSOR_INPUTS).is_some() && !self.reply.is_array();
        let is_counted_out = extent.total.is_some_and(|total| total <= self.seen);
        let has_items = self.items.is_some_and(|items| !items.is_empty());
        match fields.iter().find(hints_at_more).filter(|_| has_items) {
            _ if is_certain => Next::Unknown {
                is_certain,
                cause: "more pages exist, and no paging scheme is recognised for them".to_owned(),
            },
            Some(field) => Next::Unknown {
                is_certain: false,
                cause: format!("the reply's {:?} suggests more pages, and no paging scheme is recognised", field.name),
            },
            None if has_items && self.inputs.pages() && !has_ended && !is_counted_out => Next::Unknown {
                is_certain: false,
                cause: "the call looks paged, and no paging scheme is recognised, so more may exist".to_owned(),
            },
            None => Next::End,
        }
    }
}
