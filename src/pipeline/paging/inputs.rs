//! The inputs of a call that may steer paging.

use serde_json::Value;

use super::signs::{
    CLEAR_OFFSET_INPUTS, CLEAR_SIZE_INPUTS, CURSOR_INPUTS, FIRST_ID_INPUTS, LAST_ID_INPUTS, PAGE_INPUTS,
    VAGUE_OFFSET_INPUTS, number, offset_inputs, size_inputs,
};
use crate::catalog::Api;
use crate::model::schema::{Type, View};
use crate::model::{Body, Call, Location, PagingStyle, Target};
use crate::{json, text};

/// A parameter or body field that may steer paging.
pub struct Input {
    pub location: Location,
    pub name: String,
    key: String,
    pub given: Option<Value>,
    default: Option<u64>,
    minimum: Option<u64>,
    about: String,
    pub is_numeric: bool,
}

pub struct Inputs {
    all: Vec<Input>,
    /// Whether there is a description, so that what is not listed does not exist.
    pub is_described: bool,
    /// The parameter that the API's rule counts by, and its first value.
    ruled: Option<(String, u64)>,
}

impl Input {
    pub fn number(&self) -> Option<u64> {
        number(self.given.as_ref()?)
    }

    /// The number of the first page, where the description tells.
    pub fn first_page(&self) -> Option<u64> {
        let says = |signs: &[&str]| signs.iter().any(|sign| self.about.contains(sign));
        let from_zero = says(&["0-based", "zero-based", "zero based", "0-indexed", "zero-indexed", "at 0", "from 0"]);
        let from_one = says(&["1-based", "one-based", "1-indexed", "at 1", "from 1"]);
        let in_words = from_zero.then_some(0).or(from_one.then_some(1));
        self.default.or(in_words).or(self.minimum.filter(|minimum| *minimum == 1)).filter(|first| *first <= 1)
    }

    /// Where counting starts, for an offset.
    pub fn origin(&self) -> u64 {
        self.default.filter(|default| *default == 1).unwrap_or(0)
    }
}

impl Inputs {
    pub fn of(api: &Api, call: &Call) -> Self {
        let operation = &call.operation;
        let wanted =
            [CURSOR_INPUTS, LAST_ID_INPUTS, FIRST_ID_INPUTS, PAGE_INPUTS, &offset_inputs(), &size_inputs()].concat();
        let mut all: Vec<Input> = Vec::new();
        let mut add = |location, name: &str, schemas: &[&Value]| {
            let key = text::squash(name.rsplit('.').next().unwrap_or_default());
            if all.iter().any(|input| input.location == location && input.name == name) {
                return;
            }
            let view = View::any(api, schemas.iter().copied().filter(|_| wanted.contains(&key.as_str())));
            let (given, types) = (call.get(location, name), view.types());
            let about = view.text("description").to_lowercase();
            // A position is often described as text. A cursor by the same name says that it is one.
            let is_position = [PAGE_INPUTS, CLEAR_OFFSET_INPUTS].concat().contains(&key.as_str())
                && given.is_none()
                && !["cursor", "token", "opaque"].iter().any(|word| about.contains(word));
            let is_numeric = is_position
                || types.contains(&Type::Integer)
                || types.contains(&Type::Number)
                || view.get("default").or(given.as_ref()).and_then(number).is_some();
            let (default, minimum) = (view.get("default").and_then(number), view.get("minimum").and_then(number));
            all.push(Input { location, name: name.to_owned(), key, given, default, minimum, about, is_numeric });
        };
        for parameter in operation
            .parameters
            .iter()
            .filter(|parameter| matches!(parameter.location, Location::Query | Location::Header))
        {
            add(parameter.location, &parameter.name, &[&parameter.schema]);
        }
        if let Some(content) = call.content_type.as_deref().and_then(|name| operation.content(name)) {
            let view = View::any(api, [&content.schema]);
            for (name, schemas) in view.properties() {
                add(Location::Body, name, &schemas);
                if ["page", "paging", "pagination", "options"].contains(&name) {
                    View::any(api, schemas)
                        .properties()
                        .iter()
                        .for_each(|(inner, schemas)| add(Location::Body, &format!("{name}.{inner}"), schemas));
                }
            }
        }
        // What the caller sent counts too, which is all that an undescribed call has.
        call.arguments
            .iter()
            .filter(|argument| argument.location == Location::Query)
            .for_each(|argument| add(Location::Query, &argument.name, &[]));
        if let Target::Url(url) = &call.target {
            url.query_pairs().for_each(|(name, _)| add(Location::Query, &name, &[]));
        }
        if let Body::Value(body) = &call.body {
            json::fields(body).for_each(|(name, _)| add(Location::Body, name, &[]));
        }
        let ruled = operation.paging.as_ref().filter(|rule| rule.style != PagingStyle::Link);
        let ruled = ruled.and_then(|rule| Some((rule.param.clone()?, u64::from(rule.style == PagingStyle::Page))));
        Self { all, is_described: !operation.name.is_empty(), ruled }
    }

    /// The input with the first of these names.
    pub fn named(&self, names: &[&str]) -> Option<&Input> {
        names.iter().find_map(|name| {
            self.all.iter().find(|input| input.key == *name || input.key.strip_prefix('x') == Some(name))
        })
    }

    pub fn page_number(&self) -> Option<&Input> {
        self.named(PAGE_INPUTS).filter(|input| input.is_numeric)
    }

    pub fn offset(&self) -> Option<&Input> {
        let is_clear = |input: &Input| {
            !VAGUE_OFFSET_INPUTS.contains(&input.key.as_str())
                || (self.named(&size_inputs()).is_some()
                    && !["time", "date", "epoch"].iter().any(|word| input.about.contains(word)))
        };
        offset_inputs().iter().filter_map(|name| self.named(&[name])).find(|input| input.is_numeric && is_clear(input))
    }

    pub fn size(&self) -> Option<u64> {
        self.named(&size_inputs()).and_then(|input| input.number().or(input.default))
    }

    /// Whether the call looks paged.
    pub fn pages(&self) -> bool {
        self.named(CURSOR_INPUTS)
            .or(self.named(PAGE_INPUTS))
            .or(self.offset())
            .or(self.named(CLEAR_SIZE_INPUTS))
            .is_some()
            || (self.is_described && self.ruled.is_some())
    }

    pub fn is_full(&self, count: usize) -> bool {
        count > 0 && self.size().is_some_and(|size| count as u64 >= size)
    }

    /// Whether the caller has not asked for a later page.
    pub fn is_at_start(&self) -> bool {
        let is_later =
            |input: &Input, first: u64| input.given.is_some() && input.number().is_none_or(|number| number > first);
        let cursors = self.all.iter().filter(|input| CURSOR_INPUTS.contains(&input.key.as_str()) && !input.is_numeric);
        !self.page_number().is_some_and(|input| is_later(input, input.first_page().unwrap_or(1)))
            && !self.offset().is_some_and(|input| is_later(input, input.origin()))
            && cursors.into_iter().all(|input| input.given.is_none())
            && !self.all.iter().any(|input| {
                self.ruled.as_ref().is_some_and(|(name, first)| *name == input.name && is_later(input, *first))
            })
    }

    /// The page parameter and its first value, where numbers are the only way to page and none is given.
    pub fn unset_first_page(&self) -> Option<(Location, String, u64)> {
        let has_other_way = self
            .all
            .iter()
            .any(|input| CURSOR_INPUTS.contains(&input.key.as_str()) && !PAGE_INPUTS.contains(&input.key.as_str()));
        let input =
            self.page_number().filter(|input| input.given.is_none() && input.default.is_none() && !has_other_way)?;
        Some((input.location, input.name.clone(), input.first_page()?))
    }
}
