//! Which part of a reply is its list.

use std::borrow::Cow;

use serde_json::Value;

use super::Operation;
use crate::json::{self, ReplyPath};
use crate::text;

#[rustfmt::skip]
const LIST_NAMES: &[&str] = &[
    "items", "data", "results", "result", "value", "values", "records", "entries", "entry", "hits", "list", "elements",
    "content", "resources", "member", "rows", "docs", "nodes", "edges",
];
/// What envelopes have beside the list. One of these is the list only where there is no other. `schemas` is
/// SCIM's, and `response_metadata` with its scopes Slack's.
#[rustfmt::skip]
const ASIDES: &[&str] = &[
    "warnings", "links", "_links", "scopes", "acceptedScopes", "meta", "metadata", "response_metadata",
    "pagination", "paging", "pageable", "schemas", "sort", "@context", "fields", "columns", "columnHeaders", "headers",
];
/// The same, where what they hold is data. `included` is JSON:API's, and `unreachable` Google's.
const SIDE_DATA: &[&str] = &["error", "errors", "included", "includes", "unreachable", "facets"];

/// A reply's list.
pub struct List<'a> {
    /// Dotted, and empty where the reply is the list.
    pub path: String,
    /// Of an object that holds records by their keys, each record with its `key`.
    pub items: Cow<'a, [Value]>,
}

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
        let is_listing = text::words(operation.verb()).iter().any(|word| {
            matches!(word.as_str(), "list" | "search" | "query" | "find" | "filter" | "range" | "history" | "all")
        });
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
        ASIDES.contains(&name) || SIDE_DATA.contains(&name)
    }

    pub fn expects_list(&self) -> bool {
        self.search == Search::Anywhere
    }

    /// Whether the key at the end of a path says that it holds the list.
    pub fn is_named(&self, path: &str) -> bool {
        let key = text::squash(path.rsplit(['.', ':']).next().unwrap_or_default());
        LIST_NAMES.contains(&key.as_str()) || key.ends_with("list") || key == self.noun
    }

    /// The list at one of these paths, and nowhere else.
    pub fn only_at<'a>(path: &ReplyPath, reply: &'a Value) -> Option<List<'a>> {
        // Servers written in Go give null for an empty list.
        let at = |path: &String| {
            let items = match json::find(reply, path)? {
                Value::Null if path.is_empty() => return None,
                Value::Null => Cow::Owned(Vec::new()),
                Value::Array(items) => Cow::Borrowed(&items[..]),
                Value::Object(members) if !path.is_empty() && members.values().all(Value::is_object) => {
                    keyed(members).into()
                }
                _ => return None,
            };
            Some(List { path: path.clone(), items })
        };
        path.choices().iter().filter_map(at).min_by_key(|list| json::find(reply, &list.path).is_none_or(Value::is_null))
    }

    pub fn find<'a>(&self, reply: &'a Value) -> Option<List<'a>> {
        let by_rule = self.path.as_ref().and_then(|path| Self::only_at(path, reply));
        match (self.search, reply) {
            (Search::Never, _) => return None,
            _ if by_rule.is_some() => return by_rule,
            (_, Value::Array(items)) => return Some(List { path: String::new(), items: items.into() }),
            (Search::RootOnly, _) => return None,
            (Search::Envelope, _) if !is_envelope(reply) => return None,
            _ => {}
        }
        let is_named = |path: &str| self.is_named(path);
        // What a resource in the reply holds, such as a repository's topics, is its own and not the reply's list.
        let is_in_resource = |path: &str| {
            path.match_indices('.').any(|(dot, _)| {
                !is_named(&path[..dot])
                    && json::find(reply, &path[..dot]).is_some_and(|holder| holder.get("id").is_some())
            })
        };
        let map = Self::keyed_records(reply);
        let is_in_map = |path: &str| {
            map.as_ref().is_some_and(|map| {
                map.path.is_empty()
                    || path.starts_with(&format!("{}.", map.path))
                    || path.contains('.') && !is_named(path)
            })
        };
        let mut arrays = arrays_in(reply);
        arrays
            .retain(|(path, items)| !is_in_map(path) && !is_links(items) && (is_named(path) || !is_in_resource(path)));
        let rank = |(path, items): &(String, &[Value])| {
            let is_aside = path.split('.').any(Self::is_aside);
            let depth = std::cmp::Reverse(path.matches('.').count());
            (
                is_named(path) && (!is_aside || !path.contains('.')),
                !is_aside,
                items.first().map(Value::is_object),
                depth,
                items.len(),
            )
        };
        // Beside a resource that is no list, an aside is not one either.
        let has_subject = json::fields(reply).any(|(name, field)| field.is_object() && !Self::is_aside(name));
        let best =
            arrays.into_iter().rev().max_by_key(rank).filter(|found| rank(found).0 || rank(found).1 || !has_subject);
        let beats_map = |found: &(String, &[Value])| map.is_none() || rank(found).0 || rank(found).2 == Some(true);
        best.filter(beats_map).map(|(path, items)| List { path, items: items.into() }).or(map)
    }

    /// The records of a reply that holds them by their keys, in itself or near its top.
    pub fn keyed_records<'a>(reply: &'a Value) -> Option<List<'a>> {
        let fields = json::fields(reply).filter(|(name, _)| !Self::is_aside(name) && reply.get("id").is_none());
        let with_inner = |(name, field): (&String, &'a Value)| {
            let is_wrapper = LIST_NAMES.contains(&name.as_str()) && field.get("id").is_none();
            let inner = json::fields(field).filter(|_| is_wrapper).map(|(key, inner)| (format!("{name}.{key}"), inner));
            inner.chain([(name.clone(), field)]).collect::<Vec<_>>()
        };
        let holders = fields.flat_map(with_inner).chain([(String::new(), reply)]);
        let maps =
            holders.filter_map(|(path, holder)| Some((path, holder.as_object().filter(|members| is_map(members))?)));
        let (path, members) = maps.max_by_key(|(_, members)| members.len())?;
        Some(List { path, items: keyed(members).into() })
    }

    /// Takes the rows of the list at `path` out of a reply.
    pub fn take(reply: &mut Value, path: &str) -> Vec<Value> {
        match json::find_mut(reply, path) {
            Some(Value::Array(items)) => std::mem::take(items),
            Some(Value::Object(members)) => keyed(members),
            _ => Vec::new(),
        }
    }

    pub fn put_back(reply: &mut Value, path: &str, rows: Vec<Value>) {
        if let Some(Value::Array(items)) = json::find_mut(reply, path) {
            *items = rows;
        }
    }

    /// The lists of a reply that have content, and are not the envelope's own.
    pub fn lists_of_data(reply: &Value) -> Vec<(String, &[Value])> {
        let is_in_record = |path: &str| {
            path.match_indices('.')
                .filter_map(|(dot, _)| json::find(reply, &path[..dot]))
                .any(|holder| holder.get("id").is_some() || holder.as_object().is_some_and(is_map))
        };
        let mut arrays = arrays_in(reply);
        arrays.retain(|(path, items)| {
            !items.is_empty()
                && !is_links(items)
                && !path.split('.').any(|key| ASIDES.contains(&key))
                && !is_in_record(path)
        });
        arrays
    }

    /// Whether a value is a thing of its own, and not a setting or a measurement.
    pub fn is_record(value: &Value) -> bool {
        const FEWEST_FIELDS_WITHOUT_ID: usize = 3;
        let is_id = |key: &str| {
            text::words(key).last().is_some_and(|last| {
                ["id", "uuid", "uid", "gid", "sha", "key", "name", "path", "prefix", "url"].contains(&last.as_str())
            })
        };
        value
            .as_object()
            .is_some_and(|fields| fields.len() >= FEWEST_FIELDS_WITHOUT_ID || fields.keys().any(|key| is_id(key)))
    }
}

fn is_links(items: &[Value]) -> bool {
    let is_link = |item: &Value| {
        ["rel", "relation"].iter().any(|key| item.get(key).is_some())
            && ["href", "url", "uri"].iter().any(|key| item.get(key).is_some())
    };
    !items.is_empty() && items.iter().all(is_link)
}

/// Whether an object's members are records of one kind, under keys that are data.
fn is_map(members: &json::Object) -> bool {
    let Some(first) = members.values().next().filter(|_| members.values().all(Value::is_object)) else { return false };
    let is_alike = |member: &Value| {
        json::fields(member)
            .filter(|(key, value)| {
                first
                    .get(key)
                    .is_some_and(|other| other.is_object() == value.is_object() || other.is_null() || value.is_null())
            })
            .count()
            * 2
            >= json::fields(member).count().max(1)
    };
    let is_data = |key: &String| {
        !key.starts_with(char::is_alphabetic) && !key.starts_with(['_', '@']) || key.contains(['/', ' '])
    };
    members.values().all(is_alike) && (members.len() > 1 || members.keys().all(is_data))
}

fn keyed(members: &json::Object) -> Vec<Value> {
    let row = |(key, member): (&String, &Value)| {
        let column = if member.get("key").is_some() { "_key" } else { "key" };
        let own = json::fields(member).map(|(name, value)| (name.clone(), value.clone()));
        Value::Object([(column.to_owned(), key.as_str().into())].into_iter().chain(own).collect())
    };
    members.iter().map(row).collect()
}

fn arrays_in(reply: &Value) -> Vec<(String, &[Value])> {
    let mut arrays = Vec::new();
    collect(reply, "", 0, &mut arrays);
    arrays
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
    for (name, field) in
        json::fields(value).filter(|(name, field)| field.is_array() || !ASIDES.contains(&name.as_str()))
    {
        let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
        match field {
            Value::Array(items) => arrays.push((path, items)),
            _ if depth < DEEPEST => collect(field, &path, depth + 1, arrays),
            _ => {}
        }
    }
}
