//! Which part of a reply is its list.

use serde_json::Value;

use super::Operation;
use crate::json::{self, ReplyPath};
use crate::text;

const LIST_NAMES: [&str; 12] = [
    "items", "data", "results", "result", "value", "values", "records", "entries", "hits", "list", "elements",
    "content",
];
/// What envelopes have beside the list. One of these is the list only where there is no other. `included` is
/// JSON:API's, `unreachable` Google's, and `response_metadata` with its scopes Slack's.
const ASIDES: [&str; 14] = [
    "errors",
    "warnings",
    "links",
    "_links",
    "included",
    "includes",
    "scopes",
    "acceptedScopes",
    "unreachable",
    "meta",
    "metadata",
    "response_metadata",
    "pagination",
    "paging",
];

#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// Where a rule says that the list is.
    pub path: Option<ReplyPath>,
    search: Search,
    /// The last word of the operation's path, which often names the list.
    noun: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Search {
    /// Not even a root array is a list.
    Never,
    #[default]
    RootOnly,
    /// Only where the reply looks like an envelope and not like a resource.
    Envelope,
    Anywhere,
}

impl Rows {
    pub fn none() -> Self {
        Self { search: Search::Never, ..Self::default() }
    }

    pub fn at(path: Option<&str>) -> Self {
        Self { path: path.map(|path| ReplyPath::One(path.to_owned())), ..Self::default() }
    }

    pub fn of(operation: &Operation) -> Self {
        let is_listing = text::words(operation.verb())
            .iter()
            .any(|word| matches!(word.as_str(), "list" | "search" | "query" | "find" | "history" | "all"));
        let takes_pages =
            |name: &str| ["page", "limit", "cursor", "offset"].iter().any(|sign| name.to_lowercase().contains(sign));
        let has_rule = operation.paging.as_ref().is_some_and(|rule| rule.param.is_some() || rule.items.is_some())
            && !operation.name.is_empty();
        Self {
            path: operation.paging.as_ref().and_then(|rule| rule.items.clone()),
            search: if is_listing || has_rule || !operation.columns.is_empty() {
                Search::Anywhere
            } else if operation.name.is_empty()
                || operation.parameters.iter().any(|parameter| takes_pages(&parameter.name))
            {
                Search::Envelope
            } else {
                Search::RootOnly
            },
            noun: text::squash(
                operation.path_and_query().0.trim_end_matches(".json").rsplit('/').next().unwrap_or_default(),
            ),
        }
    }

    /// For a call that is known to page, whose reply must therefore hold a list.
    #[must_use]
    pub fn insisting(self) -> Self {
        Self { search: Search::Anywhere, ..self }
    }

    pub fn is_aside(name: &str) -> bool {
        ASIDES.contains(&name)
    }

    pub fn expects_list(&self) -> bool {
        self.search == Search::Anywhere
    }

    /// The list's dotted path and its items.
    pub fn find<'a>(&self, reply: &'a Value) -> Option<(String, &'a [Value])> {
        // Servers written in Go give null for an empty list.
        let at = |path: &String| {
            json::find(reply, path).filter(|list| list.is_array() || list.is_null()).map(|list| (path.clone(), list))
        };
        let by_rule =
            self.path.iter().flat_map(ReplyPath::choices).filter_map(at).min_by_key(|(_, list)| list.is_null());
        let by_rule = by_rule.map(|(path, list)| (path, json::items(list)));
        match (self.search, reply) {
            (Search::Never, _) => return None,
            _ if by_rule.is_some() => return by_rule,
            (_, Value::Array(items)) => return Some((String::new(), items)),
            (Search::RootOnly, _) => return None,
            _ => {}
        }
        let mut arrays = Vec::new();
        collect(reply, "", 0, &mut arrays);
        if self.search == Search::Envelope && !is_envelope(reply) {
            return None;
        }
        let is_named = |path: &str| {
            let name = text::squash(path.rsplit('.').next().unwrap_or_default());
            LIST_NAMES.contains(&name.as_str()) || name == self.noun
        };
        // What a resource in the reply holds, such as a repository's topics, is its own and not the reply's list.
        let is_in_resource = |path: &str| {
            path.match_indices('.').any(|(dot, _)| {
                !is_named(&path[..dot])
                    && json::find(reply, &path[..dot]).is_some_and(|holder| holder.get("id").is_some())
            })
        };
        arrays.retain(|(path, _)| is_named(path) || !is_in_resource(path));
        let rank = |(path, items): &(String, &[Value])| {
            let is_aside = Self::is_aside(path.rsplit('.').next().unwrap_or_default());
            (is_named(path), !is_aside, !items.is_empty(), std::cmp::Reverse(path.matches('.').count()), items.len())
        };
        // Beside a resource that is no list, an aside is not one either.
        let has_subject = json::fields(reply).any(|(name, field)| field.is_object() && !Self::is_aside(name));
        arrays.into_iter().rev().max_by_key(rank).filter(|found| rank(found).0 || rank(found).1 || !has_subject)
    }
}

/// Whether an object is there to carry a list: it has a paging field, and nothing that names a resource.
fn is_envelope(reply: &Value) -> bool {
    const SIGNS: [&str; 9] = ["hasmore", "next", "cursor", "total", "pag", "continu", "count", "embedded", "odata"];
    let names = |depth: usize| {
        let inner = json::fields(reply).filter(move |_| depth > 0).flat_map(|(_, child)| json::fields(child));
        json::fields(reply).chain(inner).map(|(name, _)| text::squash(name))
    };
    let is_only_a_list =
        json::fields(reply).filter(|(_, field)| field.is_array()).count() == 1 && names(0).count() == 1;
    !names(1).any(|name| matches!(name.as_str(), "id" | "name" | "uuid" | "sha"))
        && (is_only_a_list || names(1).any(|name| SIGNS.iter().any(|sign| name.starts_with(sign))))
}

fn collect<'a>(value: &'a Value, path: &str, depth: usize, arrays: &mut Vec<(String, &'a [Value])>) {
    const DEEPEST: usize = 4;
    for (name, field) in json::fields(value).filter(|(name, field)| field.is_array() || !Rows::is_aside(name)) {
        let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
        match field {
            Value::Array(items) => arrays.push((path, items)),
            _ if depth < DEEPEST => collect(field, &path, depth + 1, arrays),
            _ => {}
        }
    }
}
