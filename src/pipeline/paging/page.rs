//! One page as it came: its list, what it says of the rest, and the step that a way takes from it.

use serde_json::{Value, json};

use super::fields::{Field, Place, means_none};
use super::inputs::{Inputs, Role, Slot, number};
use super::leads::{Lead, Source, Way};
use super::names::{Name, Said};
use super::signs::Signs;
use crate::error::{Error, Kind};
use crate::json::{self, ReplyPath};
use crate::model::{Call, List, Notice, Rows};
use crate::pipeline::repeat::digest;
use crate::text;
use crate::transport::Response;

pub struct Page {
    pub call: Call,
    pub response: Response,
    pub notice: Option<Notice>,
    /// With its list taken out.
    pub body: Value,
    /// Whether `with_envelope` has made its body.
    pub is_pair: bool,
    /// `None` where it has no list.
    pub list_path: Option<String>,
    pub rows: Vec<Value>,
    pub digests: Vec<u64>,
    pub signs: Signs,
}

/// How the next page is asked for.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Link(String),
    Set(Vec<(Slot, Value)>),
}

impl Step {
    pub fn digest(&self) -> u64 {
        digest(&format!("{self:?}"))
    }

    /// The number that it asks for.
    pub fn number(&self) -> Option<u64> {
        let Self::Set(values) = self else { return None };
        number(&values.first()?.1)
    }

    /// The same step with another number.
    pub fn with_number(&self, number: u64) -> Self {
        let Self::Set(values) = self else { return self.clone() };
        Self::Set(values.iter().map(|(slot, _)| (slot.clone(), number.into())).collect())
    }
}

/// A pair of what is said about a list and that list, as the World Bank's replies are, as an envelope.
pub fn with_envelope(mut body: Value) -> Value {
    let is_about_paging = |said: &Value| json::fields(said).any(|(key, _)| Name::of(key).is_about_paging());
    match body.as_array_mut().map(Vec::as_mut_slice) {
        Some([said, rows @ (Value::Array(_) | Value::Null)]) if is_about_paging(said) => {
            json!({"meta": said.take(), "items": rows.take()})
        }
        _ => body,
    }
}

/// Undoes `with_envelope`.
pub fn as_pair(mut envelope: Value) -> Value {
    json!([envelope["meta"].take(), envelope["items"].take()])
}

/// The list of a first reply, and its signs. A reply that is no page of anything has no list. `is_list_wanted`
/// where the caller has asked for every page.
pub fn read_first<'a>(
    call: &Call,
    inputs: &Inputs,
    body: &'a Value,
    response: &Response,
    is_list_wanted: bool,
) -> (Option<List<'a>>, Signs) {
    let rows = Rows::of(&call.operation);
    let list = rows.clone().insisting().find(body);
    let signs = Signs::read(call, body, list.as_ref(), response);
    let is_handed_on = || signs.handed(inputs).iter().any(|handed| handed.is_stated);
    let is_resource = body.get("id").is_some() && rows.path.is_none();
    let may_take_a_place = inputs.all.iter().any(|input| input.role != Role::Filter);
    let is_counted =
        signs.total.is_some() && may_take_a_place || signs.fields.iter().any(|field| field.name.is_clear_total());
    let is_evident =
        |list: &List| rows.is_named(&list.path) || !is_resource && list.items.first().is_none_or(Value::is_object);
    let is_page = inputs.pages()
        || signs.is_clearly_paged
        || !is_resource && (is_counted || rows.find(body).is_some())
        || is_list_wanted && list.as_ref().is_some_and(is_evident)
        || is_handed_on();
    // An envelope that counts nothing may leave its list out, and still have others.
    let is_mistaken = |list: &List| signs.total == Some(0) && Rows::is_aside(&list.path) && !list.items.is_empty();
    (list.filter(|list| is_page && !is_mistaken(list)), signs)
}

impl Page {
    /// `path` is where earlier pages had their list.
    pub fn new(
        call: Call,
        inputs: &Inputs,
        path: Option<&str>,
        body: Value,
        response: Response,
        notice: Option<Notice>,
    ) -> Self {
        let was_array = body.is_array();
        let mut body = with_envelope(body);
        let is_pair = was_array && body.is_object();
        let (list, signs) = match path {
            None => read_first(&call, inputs, &body, &response, true),
            Some(path) => {
                let list = Rows::only_at(&ReplyPath::One(path.to_owned()), &body);
                let signs = Signs::read(&call, &body, list.as_ref(), &response);
                (list, signs)
            }
        };
        let list_path = list.map(|list| list.path);
        let rows = list_path.as_ref().map(|path| Rows::take(&mut body, path)).unwrap_or_default();
        Self {
            call,
            response,
            notice,
            body,
            is_pair,
            list_path,
            digests: rows.iter().map(digest).collect(),
            rows,
            signs,
        }
    }

    /// What a reply with no list says went wrong.
    pub fn complaint(&self) -> Option<Error> {
        let is_complaint = |(key, value): &(&String, &Value)| {
            let is_fine = ["", "false", "0", "[]", "{}", "ok", "success", "200"]
                .contains(&json::to_text(value).to_lowercase().as_str());
            Name::of(key).has(&["error", "errors", "message", "msg", "detail", "reason"]) && !is_fine
        };
        let (_, said) = json::fields(&self.body).find(is_complaint).filter(|_| self.list_path.is_none())?;
        Some(Error::new(
            Kind::Failed,
            format!("the server answered {} in place of a list", text::shorten(&said.to_string(), 200)),
        ))
    }

    /// Whether its rows can be told apart, so that one which comes again is the same row.
    pub fn has_distinct_rows(&self) -> bool {
        let mut digests = self.digests.clone();
        digests.sort_unstable();
        digests.dedup();
        digests.len() == self.rows.len() && (self.rows.len() > 1 || self.rows.iter().all(Rows::is_record))
    }

    /// The same, where each is also a thing of its own.
    pub fn has_distinct_records(&self) -> bool {
        self.has_distinct_rows() && self.rows.iter().all(Rows::is_record)
    }

    /// How many of its first rows are the last of `earlier`.
    pub fn overlap(&self, earlier: &[u64]) -> usize {
        let Some(first) = self.digests.first() else { return 0 };
        let starts = earlier.iter().enumerate().filter(|(_, digest)| *digest == first);
        starts.map(|(start, _)| &earlier[start..]).find(|tail| self.digests.starts_with(tail)).map_or(0, <[u64]>::len)
    }

    fn value_at(&self, source: &Source) -> Option<&Value> {
        let value = match source {
            Source::Field(path) => self.signs.at(path).filter(|field| field.is_set()).map(|field| &field.value),
            Source::Ruled(path) => path.first(&self.body),
        };
        value.filter(|value| !value.is_null() && !value.is_boolean() && *value != "")
    }

    /// The step to the next page, or `None` where this page offers none. `has_more` where a flag or a count
    /// says that there is one.
    pub fn step(&self, lead: &Lead, has_more: bool, size: Option<u64>) -> Option<Step> {
        let set = |slot: &Slot, value: Value| Some(Step::Set(vec![(slot.clone(), value)]));
        let asked = |slot: &Slot| slot.get(&self.call).as_ref().and_then(number);
        let (count, back) = (self.rows.len(), usize::from(lead.overlaps));
        match &lead.way {
            Way::Link => self.signs.link.clone().map(Step::Link),
            Way::LinkAt(source) => self.value_at(source)?.as_str().map(|link| Step::Link(link.to_owned())),
            Way::Handed(pairs) => {
                let value = |(source, slot): &(Source, Slot)| {
                    (slot.clone(), self.value_at(source).cloned().unwrap_or_default())
                };
                let values: Vec<_> = pairs.iter().map(value).collect();
                values
                    .iter()
                    .any(|(_, value)| !value.is_null() && (has_more || !means_none(value)))
                    .then_some(Step::Set(values))
            }
            Way::Row { slot, key, is_backwards } => {
                let row = if *is_backwards { self.rows.first() } else { self.rows.get(count.checked_sub(1 + back)?) };
                set(slot, json::find(row?, key).filter(|id| !id.is_null())?.clone())
            }
            Way::Number { .. } | Way::Offset { .. } if count == 0 && !has_more => None,
            // Where pages may start at 0 or at 1, page 1 is tried, and whatever it repeats is dropped.
            Way::Number { slot, first } => {
                set(slot, asked(slot).or(*first).map_or(1, |page| page.saturating_add(1)).into())
            }
            Way::Offset { slot, first } => {
                // An empty page with more to come has passed over a page's worth of hidden rows.
                let rows = if count == 0 { size? } else { count.checked_sub(back).filter(|rows| *rows > 0)? as u64 };
                set(slot, asked(slot).or(*first).unwrap_or(0).saturating_add(rows).into())
            }
        }
    }

    /// Whether it is the last of the numbered pages that the server counts.
    pub fn is_last_by_count(&self, way: &Way) -> bool {
        let Way::Number { slot, first } = way else { return false };
        let asked = slot.get(&self.call).as_ref().and_then(number).or(*first);
        asked.zip(self.signs.page_count).is_some_and(|(asked, count)| asked >= count)
    }

    /// Whether it has no content at all.
    pub fn is_blank(&self) -> bool {
        self.body.is_null() || self.body.as_object().is_some_and(|fields| fields.is_empty())
    }

    /// Whether it has an empty object, near its top, where records or their list could be.
    pub fn has_empty_object(&self) -> bool {
        let is_empty = |value: &Value| value.as_object().is_some_and(|fields| fields.is_empty());
        json::fields(&self.body)
            .any(|(_, outer)| is_empty(outer) || json::fields(outer).any(|(_, inner)| is_empty(inner)))
    }

    /// Whether, with no list, it has only what an envelope would have around one.
    pub fn is_envelope(&self) -> bool {
        let is_content = |field: &Field| {
            let name = field.full_name();
            let is_failure = name.has(&["status", "state"])
                && !["ok", "success", "200"].contains(&json::to_text(&field.value).to_lowercase().as_str());
            let is_wrapping = name.has(&[
                "kind", "etag", "object", "status", "code", "request", "context", "time", "version", "msg", "message",
            ]);
            let is_paging = name.is_about_paging()
                || name.is_cursor()
                || name.says_next()
                || name.is_total()
                || name.is_size()
                || name.is_offset()
                || name.is_keyset()
                || name.is_link()
                || name.leads_elsewhere();
            field.place != Place::Header
                && field.is_set()
                && (is_failure || field.place == Place::Aside && field.value != 0 || !is_wrapping && !is_paging)
        };
        self.body.is_object() && self.body.get("id").is_none() && !self.signs.fields.iter().any(is_content)
    }

    /// Whether it offers the very step that led to it, as a server does that ignores the step.
    pub fn offers_again(&self, lead: &Lead, taken: &Step) -> bool {
        self.step(lead, true, None).is_some_and(|step| step == *taken)
    }

    pub fn says_end(&self) -> bool {
        self.signs.flag == Some(Said::End)
    }
}
