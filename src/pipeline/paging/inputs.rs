//! The inputs of a call, by what each may have to do with paging.

use serde_json::Value;

use super::names::Name;
use crate::catalog::Api;
use crate::json;
use crate::model::schema::{Type, View};
use crate::model::{Body, Call, Location, Target};

/// How far into a body or an object parameter inputs are looked for.
const DEEPEST: usize = 2;
const MOST_INPUTS: usize = 500;

/// Where in a request a value goes.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub location: Location,
    /// A parameter, or a dotted path in the body.
    pub name: String,
    /// A dotted path within an object parameter.
    pub inner: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Size,
    Page,
    Offset,
    /// It takes an opaque value that the server handed out.
    Cursor,
    /// It may take a row's id or a position, as `since` and `from` do, or may be a filter.
    Keyset,
    Unknown,
    Filter,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    Number,
    Text,
    Structure,
    Anything,
}

pub struct Input {
    pub slot: Slot,
    /// Its own name, without those of the objects that it is in.
    pub name: Name,
    pub role: Role,
    pub takes: Takes,
    /// What the caller gave.
    pub given: Option<Value>,
    pub default: Option<Value>,
    pub maximum: Option<u64>,
    /// The number of the first page or row, where the description tells.
    pub first: Option<u64>,
}

pub struct Inputs {
    /// The shallowest first.
    pub all: Vec<Input>,
    /// Whether there is a description, so that what is not listed is unlikely to exist.
    pub is_described: bool,
}

pub fn number(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| value.as_str()?.trim().parse().ok())
}

/// Whether an input's description, in lower case, has one of these.
fn says(about: &str, signs: &[&str]) -> bool {
    signs.iter().any(|sign| about.contains(sign))
}

/// Whether counting starts at 0 or at 1, where the description tells.
fn first_number(view: &View, about: &str) -> Option<u64> {
    let from_zero =
        says(about, &["0-based", "zero-based", "zero based", "0-indexed", "zero-indexed", "at 0", "from 0"]);
    let from_one = says(about, &["1-based", "one-based", "1-indexed", "at 1", "from 1"]);
    let minimum = view.get("minimum").and_then(number).filter(|minimum| *minimum == 1);
    let in_words = from_zero.then_some(0).or(from_one.then_some(1));
    view.get("default").and_then(number).or(in_words).or(minimum).filter(|first| *first <= 1)
}

impl Takes {
    /// `value` is one that the input has been given.
    fn of(view: &View, value: Option<&Value>) -> Self {
        let types = view.types();
        let is = |kind| types.contains(&kind);
        match value {
            _ if is(Type::Integer) || is(Type::Number) => Self::Number,
            _ if is(Type::Object) || is(Type::Array) => Self::Structure,
            Some(value) if types.is_empty() && number(value).is_some() => Self::Number,
            _ if is(Type::String) => Self::Text,
            _ => Self::Anything,
        }
    }
}

impl Slot {
    pub fn new(location: Location, name: &str) -> Self {
        Self { location, name: name.to_owned(), inner: None }
    }

    /// For an input that no description lists.
    pub fn guessed(call: &Call, name: &str) -> Self {
        Self::new(if matches!(call.body, Body::Value(_)) { Location::Body } else { Location::Query }, name)
    }

    fn within(&self, key: &str) -> Self {
        match (self.location, &self.inner) {
            (Location::Body, _) if self.name.is_empty() => Self::new(Location::Body, key),
            (Location::Body, _) => Self::new(Location::Body, &format!("{}.{key}", self.name)),
            (_, Some(inner)) => Self { inner: Some(format!("{inner}.{key}")), ..self.clone() },
            (_, None) => Self { inner: Some(key.to_owned()), ..self.clone() },
        }
    }

    pub fn get(&self, call: &Call) -> Option<Value> {
        let whole = call.get(self.location, &self.name)?;
        json::find(&whole, self.inner.as_deref().unwrap_or_default()).filter(|value| !value.is_null()).cloned()
    }

    pub fn set(&self, call: &mut Call, mut value: Value) {
        if let Some(inner) = &self.inner {
            let mut whole = call.get(self.location, &self.name).unwrap_or_default();
            json::set(&mut whole, inner, value);
            value = whole;
        }
        call.set(self.location, &self.name, value);
    }
}

impl Input {
    /// `key` is its own name, and `parent` that of the object that it is in.
    fn new(slot: Slot, key: &str, parent: &Name, view: &View, call: &Call) -> Self {
        // `page[after]` and `pagination.key` are written as one name.
        let (outer, own) = key.trim_end_matches(']').rsplit_once(['[', '.']).unwrap_or(("", key));
        let (given, default) = (slot.get(call), view.get("default").filter(|value| !value.is_null()).cloned());
        let about = view.text("description").to_ascii_lowercase();
        let takes = Takes::of(view, given.as_ref().or(default.as_ref()));
        let (first, maximum) = (first_number(view, &about), view.get("maximum").and_then(number));
        let mut input = Self { slot, name: Name::of(own), role: Role::Unknown, takes, given, default, maximum, first };
        input.role = input.likely_role(&Name::of(outer).under(parent), view, &about);
        input
    }

    fn likely_role(&self, parent: &Name, view: &View, about: &str) -> Role {
        let Self { name, takes, .. } = self;
        let whole = if parent.is_about_paging() || name.is_keyset() { name.under(parent) } else { name.clone() };
        let is_page_number = name.is_page_number() || whole.is_page_number();
        let is_given_as_text = self.given.as_ref().is_some_and(|given| number(given).is_none());
        let is_opaque = *takes != Takes::Number && (is_given_as_text || says(about, &["cursor", "token", "opaque"]));
        let is_time =
            view.text("format").starts_with("date") || says(about, &["timestamp", " date", "epoch", "unix", "8601"]);
        let is_described_as_cursor =
            is_opaque && says(about, &["next page", "pagination", "paging", "cursor"]) && !name.leads_elsewhere();
        let is_described_as_offset =
            *takes == Takes::Number && says(about, &["offset", "to skip"]) && !is_time && !name.is_about_time();
        // The first that holds counts.
        let readings = [
            (
                view.types().contains(&Type::Boolean) || view.get("properties").is_some() && !name.is_cursor(),
                Role::Filter,
            ),
            (name.is_size(), Role::Size),
            (!view.values().is_empty(), Role::Filter),
            ((is_page_number || name.is_offset()) && is_opaque, Role::Cursor),
            (is_page_number && !name.is_offset(), Role::Page),
            (name.is_offset() && !(is_time && name.has(&["at"])), Role::Offset),
            (whole.is_keyset() && name.has(&["id"]), Role::Keyset),
            (whole.is_cursor() || name.is_next_page() || is_described_as_cursor, Role::Cursor),
            (is_described_as_offset, Role::Keyset),
            (is_time, Role::Filter),
            (whole.is_keyset(), Role::Keyset),
            (name.is_plain() || *takes == Takes::Structure || name.has(&["id", "min", "max"]), Role::Filter),
        ];
        readings.into_iter().find(|(holds, _)| *holds).map_or(Role::Unknown, |(_, role)| role)
    }

    /// The number that is in force: the caller's, or else the default.
    pub fn number(&self) -> Option<u64> {
        number(self.given.as_ref().or(self.default.as_ref())?)
    }

    pub fn can_take(&self, value: &Value) -> bool {
        match self.takes {
            Takes::Number => number(value).is_some() || value.is_number(),
            Takes::Text => !value.is_object() && !value.is_array(),
            Takes::Structure => value.is_object() || value.is_array(),
            Takes::Anything => self.slot.location == Location::Body || !value.is_object() && !value.is_array(),
        }
    }

    /// Whether the caller has used it to ask for a later part of the list.
    pub fn is_past_start(&self) -> bool {
        let first = self.first.unwrap_or(u64::from(self.role == Role::Page));
        self.given.as_ref().is_some_and(|given| given != "" && number(given).is_none_or(|number| number > first))
    }
}

impl Inputs {
    pub fn of(api: &Api, call: &Call) -> Self {
        let operation = &call.operation;
        let nothing = || View::any(api, []);
        let mut level: Vec<(Slot, String, Name, View)> = Vec::new();
        let mut add = |slot: Slot, key: &str, view| {
            if !level.iter().any(|(known, ..)| *known == slot) {
                level.push((slot, key.to_owned(), Name::default(), view));
            }
        };
        for parameter in &operation.parameters {
            if matches!(parameter.location, Location::Query | Location::Header) {
                add(
                    Slot::new(parameter.location, &parameter.name),
                    &parameter.name,
                    View::any(api, [&parameter.schema]),
                );
            }
        }
        let content = call.content_type.as_deref().and_then(|name| operation.content(name));
        if let Some(content) = content.or(operation.preferred_content()).filter(|_| !matches!(call.body, Body::Raw(_)))
        {
            for (name, schemas) in View::any(api, [&content.schema]).properties() {
                add(Slot::new(Location::Body, name), name, View::any(api, schemas));
            }
        }
        // What the caller sent counts too, which is all that an undescribed call has.
        for argument in call.arguments.iter().filter(|argument| argument.location == Location::Query) {
            add(Slot::new(Location::Query, &argument.name), &argument.name, nothing());
        }
        if let Target::Url(url) = &call.target {
            url.query_pairs().for_each(|(name, _)| add(Slot::new(Location::Query, &name), &name, nothing()));
        }
        if let Body::Value(body) = &call.body {
            json::fields(body).for_each(|(name, _)| add(Slot::new(Location::Body, name), name, nothing()));
        }

        let mut all = Vec::new();
        for depth in 0..=DEEPEST {
            let mut deeper = Vec::new();
            for (slot, key, parent, view) in level.into_iter().take(MOST_INPUTS.saturating_sub(all.len())) {
                let mut input = Input::new(slot, &key, &parent, &view, call);
                let mut members = view.properties();
                let given = input.given.iter().flat_map(json::fields).map(|(key, _)| key.as_str());
                let keys: Vec<String> = members.keys().copied().chain(given).map(str::to_owned).collect();
                for key in indexmap::IndexSet::<String>::from_iter(keys) {
                    let view = View::any(api, members.swap_remove(key.as_str()).unwrap_or_default());
                    deeper.push((input.slot.within(&key), key, input.name.clone(), view));
                }
                // The members of a filter are filters, whatever they are called.
                let is_in_filter =
                    parent.is_plain() && !matches!(input.role, Role::Cursor | Role::Page | Role::Offset | Role::Size);
                if is_in_filter || depth == DEEPEST && matches!(input.role, Role::Unknown | Role::Keyset) {
                    input.role = Role::Filter;
                }
                all.push(input);
            }
            level = deeper;
        }
        Self { all, is_described: !operation.name.is_empty() }
    }

    pub fn with(&self, role: Role) -> impl Iterator<Item = &Input> {
        self.all.iter().filter(move |input| input.role == role)
    }

    pub fn at(&self, slot: &Slot) -> Option<&Input> {
        self.all.iter().find(|input| input.slot == *slot)
    }

    /// The input that sets a page's size.
    pub fn size(&self) -> Option<&Input> {
        self.with(Role::Size).find(|input| input.given.is_some()).or(self.with(Role::Size).next())
    }

    /// The inputs that take the number of a page or of a row.
    pub fn numbered(&self) -> impl Iterator<Item = &Input> {
        self.all.iter().filter(|input| matches!(input.role, Role::Page | Role::Offset))
    }

    /// Whether some input is named as a place in a list.
    pub fn has_position(&self) -> bool {
        self.all.iter().any(|input| matches!(input.role, Role::Page | Role::Offset | Role::Cursor))
    }

    /// Whether the call looks paged.
    pub fn pages(&self) -> bool {
        let is_clear_size = |input: &Input| input.name.has(&["limit", "page", "results", "items", "top"]);
        self.has_position() || self.with(Role::Size).any(is_clear_size)
    }

    /// Whether the caller has not asked for a later part of the list.
    pub fn is_at_start(&self) -> bool {
        let is_place = |input: &&Input| matches!(input.role, Role::Page | Role::Offset | Role::Cursor | Role::Keyset);
        !self.all.iter().filter(is_place).any(Input::is_past_start)
    }
}
