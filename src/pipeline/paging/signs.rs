//! What one reply says about the rest of its list.

use serde_json::Value;

use super::fields::{self, Field, Place};
use super::inputs::{Input, Inputs, Role, Slot, Takes, number};
use super::links;
use super::names::{Name, Said};
use crate::json::ReplyPath;
use crate::model::{Call, List, Paging, PagingStyle};
use crate::transport::Response;

pub struct Signs {
    pub fields: Vec<Field>,
    pub flag: Option<Said>,
    /// How many rows the whole list has, and how many pages.
    pub total: Option<u64>,
    pub page_count: Option<u64>,
    pub link: Option<String>,
    /// Whether it has the place for a next link or cursor, and leaves that empty.
    pub has_empty_next: bool,
    /// Whether it has something that only a page of a list would have.
    pub is_clearly_paged: bool,
    rows: u64,
}

/// A value of the reply, and an input that may take it back.
pub struct Handed<'a> {
    pub field: &'a Field,
    pub input: &'a Input,
    /// Whether the names say that the value leads on. Otherwise they are only alike.
    pub is_stated: bool,
}

impl Signs {
    pub fn read(call: &Call, body: &Value, list: Option<&List>, response: &Response) -> Self {
        let (list_path, rows) = (list.map(|list| list.path.as_str()), list.map_or(0, |list| list.items.len() as u64));
        let mut fields = fields::of(body, list_path, response);
        fields.retain(|field| field.place != Place::Resource);
        // `total_pets` and `has_more_pets` are read as `total_items` and `has_more_items`.
        let last_segment = call.operation.path_and_query().0.rsplit('/').next().unwrap_or_default();
        let nouns = Name::of(last_segment).under(&Name::of(list_path.unwrap_or_default()));
        let name = |field: &Field| {
            if field.place == Place::Header { without_vendor(field) } else { field.name.generalised(&nouns) }
        };
        let named: Vec<Named> = fields.iter().map(|field| (field, name(field))).collect();
        let of_list = || named.iter().filter(|(field, _)| field.place != Place::Aside);

        let rule = call.operation.paging.as_ref();
        let ruled = |path: fn(&Paging) -> &Option<ReplyPath>| Some(path(rule?).as_ref()?.first(body));
        let flag = match ruled(|rule| &rule.more).flatten().and_then(fields::as_flag) {
            Some(is_more) => Some(if is_more { Said::More } else { Said::End }),
            None => named.iter().filter_map(said_by).min(),
        };
        let total = match ruled(|rule| &rule.total) {
            Some(total) => total.and_then(number),
            None => total_in(of_list()).or_else(|| total_in_range(response)),
        };
        let page_count = of_list().filter(|(_, name)| name.is_page_count()).find_map(|(field, name)| {
            // Some servers mean by `pageCount` the rows of this page.
            number(&field.value).filter(|count| *count != rows || !name.has(&["count"]) || name.has(&["total"]))
        });

        let header = links::in_headers(response);
        let link = header.next.or_else(|| fields.iter().find_map(|field| next_url(field, response)));
        let is_empty_next =
            |(field, _): &Named| field.full_name().is_next_page() && !field.is_set() && field.value != true;
        let has_empty_next = header.is_paged || of_list().any(is_empty_next);
        let is_clearly_paged = header.is_paged || link.is_some() || of_list().any(is_only_of_pages);
        Self { fields, flag, total, page_count, link, has_empty_next, is_clearly_paged, rows }
    }

    pub fn at(&self, path: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.path == path)
    }

    /// The values that say, by their names, that they lead to the next page.
    pub fn cursors(&self) -> impl Iterator<Item = &Field> {
        let is_cursor = |field: &&Field| {
            let name = field.full_name();
            let is_after = field.key == "after" || name.has(&["after"]) && field.parent.is_about_paging();
            let is_start = name.has(&["start"]) && !name.says_next();
            let is_named = name.is_next_page() || is_after || name.is_cursor() && !is_start;
            let is_of_list = field.place != Place::Aside || name.is_next_page() || name.has(&["continuation"]);
            is_named && is_of_list && field.is_set() && !field.value.as_str().is_some_and(links::is_url)
        };
        let mut found: Vec<&Field> = self.fields.iter().filter(is_cursor).collect();
        // An object counts only where none of its members does.
        let all = found.clone();
        found.retain(|field| {
            field.name.is_cursor() || !all.iter().any(|inner| inner.path.starts_with(&format!("{}.", field.path)))
        });
        found.sort_by_key(|field| !field.full_name().says_next());
        found.into_iter()
    }

    /// The values that some input may take back, the likeliest pairing first.
    pub fn handed<'a>(&'a self, inputs: &'a Inputs) -> Vec<Handed<'a>> {
        let cursors: Vec<&Field> = self.cursors().collect();
        let is_cursor = |field: &Field| cursors.iter().any(|cursor| cursor.path == field.path);
        let mut found = Vec::new();
        for field in self.fields.iter().filter(|field| field.is_set()) {
            let name = field.full_name();
            let answers = |input: &&Input| field.name.answers(&input.name) || name.answers(&input.name);
            for input in inputs.all.iter().filter(answers).filter(|_| !name.leads_elsewhere()) {
                let is_token = matches!(input.role, Role::Page | Role::Offset) && number(&field.value).is_none();
                let is_stated = name.says_next() && !name.is_about_time()
                    || is_cursor(field)
                    || input.role == Role::Cursor
                    || is_token;
                let is_alike = matches!(input.role, Role::Unknown | Role::Keyset) || name.says_next();
                // A reply that repeats where it starts has said nothing about where the next one does.
                let is_own_place = input.takes == Takes::Number && input.role == Role::Keyset && !name.says_next();
                if (is_stated || is_alike && !is_own_place) && input.role != Role::Size {
                    found.push(Handed { field, input, is_stated });
                }
            }
        }
        found.sort_by_key(|handed| {
            (!handed.is_stated, !handed.field.full_name().says_next(), handed.input.role != Role::Cursor)
        });
        let stated = found.iter().take_while(|handed| handed.is_stated).count();
        let alike = found.split_off(stated);
        // Only a cursor input is sure to take a cursor of another name. Any other must show that it does.
        for role in [Role::Cursor, Role::Keyset, Role::Page, Role::Offset, Role::Unknown] {
            for (field, input) in cursors.iter().flat_map(|field| inputs.with(role).map(move |input| (*field, input))) {
                let fits = !input.name.is_backwards() && self.could_follow(input, &field.value);
                let is_new =
                    !found.iter().any(|known| known.field.path == field.path && known.input.slot == input.slot);
                if fits && is_new {
                    found.push(Handed { field, input, is_stated: role == Role::Cursor });
                }
            }
        }
        found.extend(alike);
        found.retain(|Handed { field, input, .. }| input.can_take(&field.value) && !is_echo(field, input));
        found
    }

    /// Whether a value could be the place after this page. Any other number would pass over rows.
    fn could_follow(&self, input: &Input, value: &Value) -> bool {
        let stride = match input.role {
            Role::Page => 1,
            Role::Offset => self.rows,
            _ => return true,
        };
        let next = input.number().unwrap_or(0).saturating_add(stride);
        number(value).map_or(input.takes != Takes::Number, |value| value == next || value.saturating_sub(1) == next)
    }

    /// The number that the reply gives as its own place, under this name.
    pub fn echo_of(&self, name: &Name) -> Option<u64> {
        self.fields.iter().filter(|field| field.name == *name).find_map(|field| number(&field.value))
    }

    /// A cursor that is neither an echo of the caller's nor a way to write "none".
    pub fn offered_cursor(&self, inputs: &Inputs) -> Option<&Field> {
        self.cursors()
            .find(|field| !fields::means_none(&field.value) && !inputs.all.iter().any(|input| is_echo(field, input)))
    }

    /// Whether this first reply is the start of its list, so that a count is of the rows from there on.
    pub fn is_from_start(&self, call: &Call, inputs: &Inputs) -> bool {
        let is_ruled_later = |rule: &Paging| {
            let input = rule.param.as_ref().and_then(|name| inputs.at(&Slot::new(rule.location, name)));
            let is_first_page = |input: &Input| rule.style == PagingStyle::Page && input.number() == Some(1);
            rule.style != PagingStyle::Link && input.is_some_and(|input| input.is_past_start() && !is_first_page(input))
        };
        let is_handed_later = self.handed(inputs).iter().any(|handed| handed.is_stated && handed.input.is_past_start());
        inputs.is_at_start()
            && !self.has_previous()
            && !is_handed_later
            && !call.operation.paging.as_ref().is_some_and(is_ruled_later)
    }

    /// Whether the reply says that rows come before it, so that the count is not of those from here on.
    fn has_previous(&self) -> bool {
        let is_previous = |field: &&Field| field.full_name().has(&["prev", "previous"]);
        self.fields.iter().filter(is_previous).any(|field| field.as_flag().unwrap_or(field.is_set()))
    }
}

/// A field, with its name as it is read.
type Named<'a> = (&'a Field, Name);

fn said_by((field, name): &Named) -> Option<Said> {
    let may_be_number = !name.is_question() && (name.is_next_page() || name.has(&["last", "end"]));
    match number(&field.value) {
        Some(left) if name.is_remainder() => Some(if left > 0 { Said::More } else { Said::Whole }),
        // `last_page: 1` and `next: 0` are no flags.
        Some(_) if may_be_number => None,
        _ if field.place == Place::Aside && !name.is_clear_flag() => None,
        _ => name.as_flag(field.as_flag()?),
    }
}

fn total_in<'a>(fields: impl Iterator<Item = &'a Named<'a>> + Clone) -> Option<u64> {
    let is_price = fields.clone().any(|(_, name)| name.has(&["currency", "subtotal", "tax"]));
    let totals = fields.filter(|(field, name)| match field.key.as_str() {
        // Elasticsearch writes `total: {value: N}`.
        "value" => field.parent.is_total(),
        "total" => !is_price,
        _ => name.is_total(),
    });
    // A count of what the filters leave beats one of everything. Of the rest, one may be of this page alone.
    let ranked = totals.filter_map(|(field, name)| Some((name.has(&["filter", "filtered"]), number(&field.value)?)));
    ranked.max().map(|(_, total)| total)
}

/// As in `Content-Range: items 0-9/95`.
fn total_in_range(response: &Response) -> Option<u64> {
    let range = response.header("content-range").filter(|range| !range.starts_with("bytes"))?;
    range.rsplit('/').next()?.trim().parse().ok()
}

fn is_only_of_pages((field, name): &Named) -> bool {
    let is_cursor = field.full_name().is_next_page() && (name.is_cursor() || name.is_about_paging());
    let is_flag = name.is_clear_flag() && field.value.is_boolean() || name.has(&["more"]) && field.as_flag().is_some();
    is_cursor || is_flag || name.has(&["continuation"])
}

/// A header's name without the vendor's word in front, as in `X-WP-Total`.
fn without_vendor(field: &Field) -> Name {
    let rest = field.key.trim_start_matches("x-").split_once('-').map(|(_, rest)| Name::of(rest));
    let is_count = |rest: &Name| rest.has(&["total"]) && (rest.is_total() || rest.is_page_count());
    rest.filter(|rest| is_count(rest) && !field.name.leads_elsewhere()).unwrap_or(field.name.clone())
}

pub fn is_echo(field: &Field, input: &Input) -> bool {
    let sent = input.given.as_ref().or(input.default.as_ref());
    sent.is_some_and(|sent| crate::json::to_text(sent) == crate::json::to_text(&field.value))
}

/// A URL that the field offers as the next page.
fn next_url(field: &Field, response: &Response) -> Option<String> {
    let (name, text) = (field.full_name(), field.value.as_str().filter(|text| !text.is_empty())?);
    let is_same_list = || response.url.join(text).is_ok_and(|url| url.path() == response.url.path());
    let is_next = name.is_next_page() || name.says_next() && is_same_list();
    let is_url = links::is_url(text) && !name.has(&["token", "cursor", "marker"]) || field.name.is_link();
    let says_more = name.has(&["more", "continuation", "continue"]) && links::is_url(text) && is_same_list();
    (is_next && is_url || says_more).then(|| text.to_owned())
}

/// Where an undescribed call most likely takes a cursor back: `next_cursor` as `cursor`, or else as it is.
pub fn guessed_slots(call: &Call, field: &Field) -> Vec<Slot> {
    let rest = field.key.get(4..).filter(|_| field.key.to_lowercase().starts_with("next"));
    let rest = rest.map(|rest| rest.trim_start_matches(['_', '-'])).filter(|rest| !rest.is_empty());
    let stem = rest.map(|rest| {
        let (first, others) = rest.split_at(rest.chars().next().map_or(0, char::len_utf8));
        if field.key.starts_with('n') { first.to_lowercase() + others } else { rest.to_owned() }
    });
    let mut names: Vec<String> = stem.into_iter().chain([field.key.clone()]).collect();
    if Name::of(&field.key) == Name::of("next token") {
        names.reverse();
    }
    names.extend(["cursor", "after"].map(str::to_owned));
    indexmap::IndexSet::<String>::from_iter(names).iter().map(|name| Slot::guessed(call, name)).collect()
}
