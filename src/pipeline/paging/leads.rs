//! The ways in which a list may go on from its first page, the likeliest first. None is believed until a
//! reply has confirmed it.

use serde_json::Value;

use super::fields::{Field, Place};
use super::inputs::{Input, Inputs, Role, Slot, Takes, number};
use super::links;
use super::names::Name;
use super::signs::{self, Handed, Signs};
use crate::json::{self, ReplyPath};
use crate::model::{Call, Paging, PagingStyle};
use crate::transport::Response;

/// Each guess costs a request.
const MOST_GUESSES: usize = 12;
const SMALLEST_NUMERIC_CURSOR: u64 = 1_000_000;

/// How each page leads to the next.
#[derive(Clone, Debug, PartialEq)]
pub enum Way {
    /// The link that the reply calls next.
    Link,
    LinkAt(Source),
    /// Values of the reply that go back in inputs.
    Handed(Vec<(Source, Slot)>),
    /// A field of the last row, or with `is_backwards` of the first.
    Row {
        slot: Slot,
        key: String,
        is_backwards: bool,
    },
    /// `first` is the number of the first page or row, where that is known.
    Number {
        slot: Slot,
        first: Option<u64>,
    },
    Offset {
        slot: Slot,
        first: Option<u64>,
    },
}

/// Where in each reply a value is.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Field(String),
    Ruled(ReplyPath),
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Trust {
    /// Only new rows confirm it, and its failure means nothing.
    Guess,
    /// The same, where the names suggest the way. Its failure leaves a doubt.
    Alike,
    /// The input's name says that it is a place in the list, so an empty page is the end.
    Named,
    /// The server or a rule says so.
    Stated,
}

#[derive(Clone, Debug)]
pub struct Lead {
    pub way: Way,
    pub trust: Trust,
    /// Whether each page is asked for one row early, so that it must start with the last row again.
    pub overlaps: bool,
}

impl Lead {
    fn new(way: Way, trust: Trust) -> Self {
        Self { way, trust, overlaps: false }
    }

    fn overlapping(way: Way, trust: Trust) -> Self {
        Self { way, trust, overlaps: true }
    }
}

impl Way {
    /// Whether the next page is worked out here, and not named by the server.
    pub fn is_arithmetic(&self) -> bool {
        self.is_numbered() || matches!(self, Self::Row { .. })
    }

    /// Whether a page is asked for by its number, or by that of its first row.
    pub fn is_numbered(&self) -> bool {
        matches!(self, Self::Number { .. } | Self::Offset { .. })
    }

    pub fn slot(&self) -> Option<&Slot> {
        match self {
            Self::Row { slot, .. } | Self::Number { slot, .. } | Self::Offset { slot, .. } => Some(slot),
            Self::Handed(pairs) => pairs.first().map(|(_, slot)| slot),
            Self::Link | Self::LinkAt(_) => None,
        }
    }
}

/// The first page, as leads are drawn from it.
#[derive(Clone, Copy)]
pub struct Opening<'a> {
    pub call: &'a Call,
    pub inputs: &'a Inputs,
    pub signs: &'a Signs,
    pub response: &'a Response,
    /// Whether the list has no envelope.
    pub is_bare: bool,
    pub rows: &'a [Value],
    /// Whether a flag or a count says that there is more.
    pub has_more: bool,
}

impl Opening<'_> {
    pub fn leads(&self) -> Vec<Lead> {
        let (ruled, offered) = (self.by_rule(), self.offered());
        // A rule for the whole API is only a guess about a path that the description lacks.
        let mut leads = match (self.inputs.is_described, ruled) {
            (true, Some(ruled)) if !self.has_more || matches!(ruled.way, Way::Row { .. }) && offered.is_empty() => {
                return vec![ruled];
            }
            (true, ruled) if !matches!(ruled, Some(Lead { way: Way::Row { .. }, .. })) => {
                ruled.into_iter().chain(offered).collect()
            }
            (_, ruled) => offered.into_iter().chain(ruled).collect::<Vec<_>>(),
        };
        if self.signs.has_empty_next && !self.has_more {
            leads.retain(|lead| lead.trust == Trust::Stated);
            return leads;
        }
        leads.extend(self.by_position());
        let is_explained = leads.iter().any(|lead| lead.trust >= Trust::Named) || self.ends_without_cursor();
        if self.has_more || !is_explained && !self.looks_whole() {
            leads.extend(self.guesses().into_iter().take(MOST_GUESSES));
        }
        leads
    }

    /// An envelope without a cursor, from a call that takes one, is how such lists end.
    pub fn ends_without_cursor(&self) -> bool {
        let takes_cursor = self.inputs.with(Role::Cursor).next().is_some();
        takes_cursor
            && !self.is_bare
            && self.signs.cursors().next().is_none()
            && self.unexplained(false).next().is_none()
    }

    fn looks_whole(&self) -> bool {
        self.signs.flag.is_some()
            || self.signs.total == Some(self.rows.len() as u64)
            || self.signs.page_count == Some(1)
    }

    fn by_rule(&self) -> Option<Lead> {
        let rule: &Paging = self.call.operation.paging.as_ref()?;
        let (slot, next) = (rule.param.as_deref().map(|name| Slot::new(rule.location, name)), rule.next.clone());
        let first = slot.as_ref().and_then(|slot| self.inputs.at(slot)?.first);
        let way = match rule.style {
            PagingStyle::Link => Way::Link,
            PagingStyle::Url => next.map_or(Way::Link, |next| Way::LinkAt(Source::Ruled(next))),
            PagingStyle::Cursor => Way::Handed(vec![(Source::Ruled(next?), slot?)]),
            PagingStyle::LastId => {
                let key = next.and_then(|path| path.choices().first().cloned()).unwrap_or("id".to_owned());
                let backwards = self.backwards().map(|input| input.slot.clone());
                Way::Row { is_backwards: backwards.is_some(), slot: backwards.or(slot)?, key }
            }
            PagingStyle::Page => Way::Number { slot: slot?, first: first.or(Some(1)) },
            PagingStyle::Offset => Way::Offset { slot: slot?, first: first.or(Some(0)) },
        };
        let trust = if way.is_arithmetic() { Trust::Named } else { Trust::Stated };
        Some(Lead::new(way, trust))
    }

    /// The links and values that the reply hands out.
    pub fn offered(&self) -> Vec<Lead> {
        let Self { signs, inputs, .. } = *self;
        let mut leads: Vec<Lead> = signs.link.iter().map(|_| Lead::new(Way::Link, Trust::Stated)).collect();
        let handed = signs.handed(inputs);
        let pair = |handed: &Handed| (Source::Field(handed.field.path.clone()), handed.input.slot.clone());
        // Some lists go on by several values at once, such as a name and a version.
        let is_part = |handed: &&Handed| {
            let is_named = handed.field.full_name().says_next() && handed.field.name.answers(&handed.input.name);
            handed.is_stated && is_named && !matches!(handed.input.role, Role::Page | Role::Offset)
        };
        let parts: Vec<_> = handed.iter().filter(is_part).map(pair).collect();
        leads.extend((parts.len() > 1).then(|| Lead::new(Way::Handed(parts), Trust::Stated)));
        let is_cursor = |path: &str| signs.cursors().any(|cursor| cursor.path == path);
        for handed in &handed {
            let trust = match (handed.is_stated, is_cursor(&handed.field.path)) {
                (true, _) => Trust::Stated,
                (false, true) => Trust::Guess,
                (false, false) if signs.flag.is_some() && !self.has_more || self.ends_without_cursor() => continue,
                (false, false) => Trust::Alike,
            };
            leads.push(Lead::new(Way::Handed(vec![pair(handed)]), trust));
        }
        for cursor in signs.cursors().filter(|cursor| cursor.value.is_string() || cursor.value.is_number()) {
            let slots = signs::guessed_slots(self.call, cursor)
                .into_iter()
                .filter(|slot| inputs.at(slot).is_none_or(|_| !inputs.is_described));
            let is_echo = |slot: &Slot| inputs.at(slot).is_some_and(|input| signs::is_echo(cursor, input));
            for (rank, slot) in
                slots.take(if inputs.is_described { 1 } else { usize::MAX }).filter(|slot| !is_echo(slot)).enumerate()
            {
                let is_likely = rank == 0 && !inputs.is_described && cursor.key.len() > "next".len();
                let way = Way::Handed(vec![(Source::Field(cursor.path.clone()), slot)]);
                leads.push(Lead::new(way, if is_likely { Trust::Stated } else { Trust::Guess }));
            }
        }
        let to_this_list = signs.fields.iter().filter(|field| {
            let (name, from) = (field.full_name(), &self.response.url);
            let url = field.value.as_str().filter(|text| links::is_url(text)).and_then(|text| from.join(text).ok());
            let is_own = name.leads_elsewhere()
                || name.has(&["last", "id", "context", "location"])
                || name.is_link() && !field.parent.says_next();
            !is_own
                && url.is_some_and(|url| {
                    url.path() == from.path() && url.query().is_some() && url.query() != from.query()
                })
        });
        let unnamed = to_this_list.filter(|_| signs.link.is_none() && !signs.has_empty_next);
        leads.extend(unnamed.map(|field| Lead::new(Way::LinkAt(Source::Field(field.path.clone())), Trust::Alike)));
        leads
    }

    /// The input with which the caller is paging towards the start.
    fn backwards(&self) -> Option<&Input> {
        let takes_id = |input: &&Input| input.name.has(&["ending", "id"]) || self.inputs.with(Role::Keyset).count() > 1;
        self.inputs.with(Role::Keyset).filter(takes_id).find(|input| input.name.is_backwards() && input.given.is_some())
    }

    /// The field of a row that an input would take: one named like it, or else the row's id.
    fn row_key(&self, input: &Input) -> Option<String> {
        let keys = || json::fields(self.rows.last().unwrap_or(&Value::Null)).filter(|(_, value)| input.can_take(value));
        let is_own_cursor = |key: &str| Name::of(key).is_cursor() || Name::of(key).answers(&input.name);
        let by_name = |wanted: &str| keys().find(|(key, _)| key.trim_start_matches('_').eq_ignore_ascii_case(wanted));
        let found = keys()
            .find(|(key, _)| is_own_cursor(key))
            .or_else(|| ["id", "uuid", "key", "name"].into_iter().find_map(by_name))
            .or_else(|| keys().find(|(key, _)| Name::of(key).has(&["id"])));
        found.map(|(key, _)| key.clone())
    }

    fn by_row(&self, input: &Input, is_backwards: bool) -> Option<Lead> {
        let way = Way::Row { slot: input.slot.clone(), key: self.row_key(input)?, is_backwards };
        let is_named = self.has_more && (is_backwards || input.name.has(&["after"]) && input.takes != Takes::Number);
        let trust = match is_named {
            true => Trust::Named,
            false if input.role != Role::Unknown && input.name.is_past_a_row() => Trust::Alike,
            false => Trust::Guess,
        };
        Some(Lead { way, trust, overlaps: !is_named })
    }

    /// By the inputs whose names say that they are a place in the list.
    fn by_position(&self) -> Vec<Lead> {
        let Self { inputs, signs, .. } = *self;
        let first = |input: &Input| {
            input.first.or_else(|| signs.echo_of(&input.name).filter(|first| *first <= 1 && input.given.is_none()))
        };
        let mut leads: Vec<Lead> = self.backwards().and_then(|input| self.by_row(input, true)).into_iter().collect();
        let takes_row = |input: &&Input| {
            input.role == Role::Keyset
                || input.role == Role::Cursor && (self.has_more || self.is_bare || input.name.has(&["marker", "after"]))
        };
        let by_row =
            inputs.all.iter().filter(takes_row).filter(|input| input.given.is_none() || !input.name.is_backwards());
        let (named, guessed): (Vec<_>, Vec<_>) =
            by_row.filter_map(|input| self.by_row(input, false)).partition(|lead| lead.trust == Trust::Named);
        leads.extend(named);
        let number =
            |input: &Input, trust| Lead::new(Way::Number { slot: input.slot.clone(), first: first(input) }, trust);
        leads.extend(inputs.with(Role::Page).map(|input| number(input, Trust::Named)));
        for input in inputs.with(Role::Offset) {
            let way = Way::Offset { slot: input.slot.clone(), first: first(input) };
            // Without a count, nothing else would show an "offset" that counts pages.
            let is_counted = self.has_more && signs.total.is_some();
            leads.extend((!is_counted).then(|| Lead::overlapping(way.clone(), Trust::Named)));
            leads.push(Lead::new(way, Trust::Named));
            leads.push(number(input, Trust::Guess));
            // Some servers mean by an offset the id to go on from.
            leads.extend(self.by_row(input, false));
        }
        if self.has_more || leads.is_empty() && !self.looks_whole() {
            let numeric =
                inputs.with(Role::Keyset).filter(|input| input.takes != Takes::Text && input.takes != Takes::Structure);
            leads.extend(numeric.map(|input| {
                let is_likely = input.takes == Takes::Number && input.name.is_start();
                let way = Way::Offset { slot: input.slot.clone(), first: first(input) };
                Lead::overlapping(way, if is_likely { Trust::Alike } else { Trust::Guess })
            }));
            leads.extend(guessed);
        }
        // A reply that names its own page or offset takes that name back, described or not.
        for field in signs.fields.iter().filter(|field| field.place == Place::Envelope && !inputs.has_position()) {
            let (slot, first) = (Slot::guessed(self.call, &field.key), number_at_most_one(&field.value));
            let trust = if inputs.is_described { Trust::Guess } else { Trust::Named };
            match first {
                Some(_) if field.name.is_offset() => leads.push(Lead::new(Way::Offset { slot, first }, trust)),
                Some(_) if field.name.is_page_number() => leads.push(Lead::new(Way::Number { slot, first }, trust)),
                _ => {}
            }
        }
        leads
    }

    /// The values of the envelope, or else of the headers, that nothing accounts for and that could be a cursor.
    fn unexplained(&self, in_headers: bool) -> impl Iterator<Item = &Field> {
        self.signs.fields.iter().filter(move |field| {
            let is_opaque = field.value.as_str().is_some_and(|text| {
                !links::is_url(text) && !text.contains(' ') && !text.chars().all(char::is_alphabetic)
                    || text.len() > 12 && !text.contains([' ', '/'])
            });
            let name = &field.name;
            let is_known = name.is_plain()
                || name.has(&["id"])
                || name.is_total()
                || name.is_size()
                || name.is_link()
                || field.full_name().leads_elsewhere();
            // A small number, fed to an offset, would pass over rows.
            let is_small_number = number(&field.value).is_some_and(|number| number < SMALLEST_NUMERIC_CURSOR);
            (field.place == Place::Header) == in_headers && is_opaque && !is_known && !is_small_number
        })
    }

    /// By inputs and fields whose names say nothing.
    fn guesses(&self) -> Vec<Lead> {
        let open = |input: &&Input| input.given.is_none() || input.number().is_some();
        let unknown = || self.inputs.with(Role::Unknown).filter(open);
        let handing_back = |field: &Field| -> Vec<Lead> {
            let inputs = self.inputs.with(Role::Cursor).chain(self.inputs.with(Role::Keyset)).chain(unknown());
            let takes_it =
                |input: &&Input| input.can_take(&field.value) && (input.given.is_none() || input.role == Role::Cursor);
            let way = |input: &Input| Way::Handed(vec![(Source::Field(field.path.clone()), input.slot.clone())]);
            inputs.filter(takes_it).map(|input| Lead::new(way(input), Trust::Guess)).collect()
        };
        let mut leads: Vec<Lead> = self.unexplained(false).flat_map(handing_back).collect();
        let is_numeric = |input: &&Input| matches!(input.takes, Takes::Number | Takes::Anything);
        let may_be_first = |input: &&Input| input.default.is_none() || input.first.is_some();
        for input in unknown().filter(is_numeric).filter(may_be_first) {
            let (slot, first) = (input.slot.clone(), input.first);
            leads.push(Lead::overlapping(Way::Offset { slot: slot.clone(), first }, Trust::Guess));
            leads.extend(input.given.is_none().then(|| Lead::new(Way::Number { slot, first }, Trust::Guess)));
        }
        leads.extend(unknown().filter(|input| input.given.is_none()).filter_map(|input| self.by_row(input, false)));
        if self.has_more && !self.inputs.is_described {
            let slot = |name| Slot::guessed(self.call, name);
            leads.push(Lead::new(Way::Number { slot: slot("page"), first: None }, Trust::Guess));
            leads.push(Lead::overlapping(Way::Offset { slot: slot("offset"), first: None }, Trust::Guess));
        }
        // Most headers that say nothing are a proxy's, so they come last.
        leads.extend(self.unexplained(true).flat_map(handing_back));
        leads
    }
}

fn number_at_most_one(value: &Value) -> Option<u64> {
    number(value).filter(|number| *number <= 1)
}
