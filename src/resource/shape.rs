//! Between a resource as it is read and as it is written.

use serde_json::Value;

use crate::model::schema::{Type, View};
use crate::request::coerce::{self, REFERENCES};
use crate::{json, secret, text};

/// Whether a field is one that servers keep for themselves, going by its name.
pub fn is_managed(key: &str) -> bool {
    let words = text::words(key);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    matches!(
        words[..],
        ["id" | "self" | "links" | "href" | "etag" | "object"]
            | ["created" | "updated" | "modified", ..]
            | ["date", "created" | "updated" | "modified"]
            | ["odata", _]
            | ["node", "id"]
    )
}

/// The schemas of a resource.
#[derive(Clone)]
pub struct Shape<'a> {
    /// Of the body that writes it.
    pub written: View<'a>,
    /// Of the resource in a reply.
    pub read: View<'a>,
}

/// The keys that lead to a resource within its envelope: to the object with the most fields that can be written.
pub fn locate<'v>(reply: &'v Value, written: &View) -> Vec<&'v str> {
    let fields = written.properties();
    let mut found = vec![(Vec::new(), reply)];
    for depth in 0..2 {
        let wrappers = found.iter().filter(|(path, value)| {
            path.len() == depth && value.get("id").is_none_or(|_| value.get("jsonrpc").is_some())
        });
        let inner = |(path, value): &(Vec<&'v str>, &'v Value)| {
            let objects =
                json::fields(value).filter(|(key, inner)| inner.is_object() && !fields.contains_key(key.as_str()));
            objects.map(|(key, inner)| ([&path[..], &[key.as_str()]].concat(), inner)).collect::<Vec<_>>()
        };
        found.extend(wrappers.flat_map(inner).collect::<Vec<_>>());
    }
    let fit = |(path, value): &(Vec<&str>, &Value)| {
        let is_wrapped = path.last().is_some_and(|key| ["data", "result"].contains(key));
        (
            json::fields(value).filter(|(key, _)| fields.contains_key(key.as_str())).count()
                + usize::from(value.get("id").is_some()),
            is_wrapped,
        )
    };
    found.into_iter().min_by_key(|each| std::cmp::Reverse(fit(each))).map(|(path, _)| path).unwrap_or_default()
}

impl<'a> Shape<'a> {
    /// The resource in a reply, laid out as its body is, and its shape.
    pub fn of(reply: &Value, written: View<'a>, whole: View<'a>) -> (Value, Self) {
        let path = locate(reply, &written);
        let resource = path.iter().fold(reply, |value, key| &value[key]).clone();
        let read = path.iter().fold(whole, |view, key| view.property(key).widened());
        (wrapped(resource, &written), Self { written, read })
    }

    pub fn field(&self, key: &str) -> Self {
        let is_wrapper = self.written.properties().len() == 1
            && !self.declares(key)
            && self.written.property(key).widened().types() == [Type::Object];
        let read = if is_wrapper { self.read.clone() } else { self.read.property(key).widened() };
        Self { written: self.written.property(key).widened(), read }
    }

    /// The one field of a body that only wraps the resource, as `user` does in `{"user": {...}}`.
    pub fn wrapper(&self) -> Option<&'a str> {
        let [key] = Vec::from_iter(self.written.properties().into_keys())[..] else { return None };
        Some(key).filter(|_| self.written.property(key).widened().get("properties").is_some())
    }

    /// The fields that a merge patch names, each whole, since a shallow PATCH replaces a nested object.
    pub fn changed_members(&self, patch: &Value, wanted: &Value) -> Value {
        let member = |(key, inner): (&String, &Value)| {
            let is_wrapper = self.wrapper() == Some(key) && self.is_described_as_read() && !self.declares(key);
            (
                key.clone(),
                if is_wrapper { self.field(key).changed_members(inner, &wanted[key]) } else { wanted[key].clone() },
            )
        };
        json::fields(patch).map(member).collect()
    }

    pub fn declares(&self, key: &str) -> bool {
        self.read.each("properties").any(|fields| fields.get(key).is_some())
    }

    fn lists(&self, key: &str) -> bool {
        self.written.each("properties").any(|fields| fields.get(key).is_some())
    }

    /// Whether the body can carry a field. One that neither schema has may be newer than the description.
    pub fn takes(&self, key: &str) -> bool {
        let is_closed = self.written.each("additionalProperties").any(|others| others == false);
        let is_map = self.written.get("properties").is_none()
            && self.read.get("properties").is_none()
            && self.written.get("additionalProperties").is_some();
        match self.lists(key) {
            true => !self.written.is_read_only(key),
            false if self.written.get("properties").is_none() => is_map || !self.read.is_read_only(key),
            false => !is_closed && !self.declares(key) && !is_managed(key),
        }
    }

    /// Whether a reply that lacks a field shows that it is unset.
    pub fn shows(&self, key: &str) -> bool {
        let is_hidden = self.written.property(key).widened().is("writeOnly") || secret::is_sensitive_name(key);
        !is_hidden && (self.declares(key) || self.read.get("properties").is_none() && !self.lists_only_in_body())
    }

    /// With no schema for the reply, nothing tells a field that is unset from one that is never shown.
    fn lists_only_in_body(&self) -> bool {
        self.read.get("properties").is_none() && self.written.get("properties").is_some()
    }

    pub fn is_described_as_read(&self) -> bool {
        self.read.get("properties").is_some()
    }

    /// The fields of a resource that its body takes, as it takes them.
    pub fn draft(&self, resource: &Value) -> Value {
        match coerce::as_reference(&self.written, resource) {
            Value::Object(fields) => {
                let kept = fields.iter().filter(|(key, _)| self.takes(key));
                let mut draft: json::Object =
                    kept.map(|(key, field)| (key.clone(), self.field(key).draft(field))).collect();
                for key in self.written.properties().into_keys().filter(|key| !fields.contains_key(*key)) {
                    draft.extend(referred(resource, key).map(|id| (key.to_owned(), id)));
                }
                draft.into()
            }
            Value::Array(items) => {
                let each = Self { written: self.written.items().widened(), read: self.read.items().widened() };
                items.iter().map(|item| each.draft(item)).collect()
            }
            plain => plain,
        }
    }
}

/// For `owner_id` or `label_ids`: the ids of the resource's `owner` or `labels`.
pub fn referred(resource: &Value, key: &str) -> Option<Value> {
    let mut words = text::words(key);
    let last = words.pop().filter(|last| last == "id" || last == "ids")?;
    let (_, record) = json::fields(resource).find(|(own, _)| text::singular(&text::squash(own)) == words.concat())?;
    match record {
        Value::Array(all) if last == "ids" => all.iter().map(|each| each.get("id").cloned()).collect(),
        Value::Null => Some(Value::Null),
        _ => record.get("id").cloned(),
    }
}

/// A body such as `{"user": {...}}` wraps what a reply may give bare, and a list may give names alone.
pub fn wrapped(resource: Value, written: &View) -> Value {
    let fields = written.properties();
    match (fields.first(), &resource) {
        (Some((key, _)), Value::Object(own))
            if fields.len() == 1
                && !own.contains_key(*key)
                && written.property(key).widened().types() == [Type::Object] =>
        {
            serde_json::json!({*key: resource})
        }
        (_, Value::String(_)) => REFERENCES
            .iter()
            .rfind(|key| fields.contains_key(**key))
            .map_or(resource.clone(), |key| serde_json::json!({*key: resource})),
        _ => resource,
    }
}
