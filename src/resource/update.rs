//! Reads a resource, and writes it back with some fields changed and no other lost.

use serde_json::Value;

use super::shape::Shape;
use super::{Resource, compare};
use crate::error::{Control, Error, Kind, Result, phrase};
use crate::model::media::Media;
use crate::model::schema::View;
use crate::model::{Body, Call, Location};
use crate::pipeline::{Mode, Session, Watcher};
use crate::{json, text};

/// The fields by which a server knows that a write rests on an old reading.
const VERSIONS: [&str; 9] = [
    "metadata.resourceVersion",
    "version",
    "_rev",
    "etag",
    "lock_version",
    "lockVersion",
    "revision",
    "rowVersion",
    "fingerprint",
];

/// A resource as it was read.
pub struct Current<'a> {
    /// The call that read it.
    pub read: Option<Call>,
    pub resource: Value,
    pub shape: Shape<'a>,
    etag: Option<String>,
}

impl<'a> Current<'a> {
    pub fn read(session: &'a Session, resource: &'a Resource, get: Call, watcher: &mut dyn Watcher) -> Result<Self> {
        let mut reply = session.send(&get, watcher)?;
        let body = reply.value().map_err(|cause| Error::new(Kind::Unavailable, cause))?;
        let (mut found, shape) = Shape::of(&body, resource.written(session), resource.replied(session));
        if session.settings.mode == Mode::Mock && !found.is_object() {
            found = json::Object::new().into();
        }
        if !found.is_object() {
            return Err(Error::failed(format!(
                "{} did not give one object, so nothing was written",
                get.operation.name
            ))
            .suggest("Correct the pairing with x-ocli-resource."));
        }
        let etag = found["@odata.etag"].as_str().or(reply.response.header("etag")).map(str::to_owned);
        Ok(Self { read: Some(get), resource: found, shape, etag })
    }

    /// A row of a list, where there is no read of one.
    pub fn listed(session: &'a Session, resource: &'a Resource, record: Value) -> Self {
        let shape = Shape { written: resource.written(session), read: resource.listed(session) };
        Self { read: None, resource: record, shape, etag: None }
    }

    fn version(&self) -> Option<&'static str> {
        let is_taken =
            |path: &str| self.shape.written.properties().contains_key(path.split('.').next().unwrap_or_default());
        VERSIONS
            .into_iter()
            .find(|path| json::find(&self.resource, path).is_some_and(|version| !version.is_null()) && is_taken(path))
    }

    /// A weak tag never matches by the standard, so it goes only where the API asks for one.
    fn precondition(&self, update: &Call) -> Option<&str> {
        let is_asked_for = declares_if_match(update) || self.resource.get("@odata.etag").is_some();
        self.etag.as_deref().filter(|etag| is_asked_for || !etag.starts_with("W/"))
    }

    /// Whether the server itself will refuse a write that rests on an old reading.
    pub fn is_guarded(&self, update: &Call) -> bool {
        self.precondition(update).is_some() || self.version().is_some_and(|path| path != "version")
    }

    /// The fields that can be written, as they are.
    pub fn draft(&self) -> Value {
        self.shape.draft(&self.resource)
    }

    /// The fields that a whole body would clear, since the reply does not show them.
    fn lacking(&self, body: &Value) -> Vec<&'a str> {
        let is_lacking = |key: &&str| {
            body.get(key).is_none()
                && self.resource.get(key).is_none()
                && self.shape.takes(key)
                && !self.shape.shows(key)
        };
        self.shape.written.properties().into_keys().filter(is_lacking).collect()
    }

    /// `update` with the body that turns the resource into `wanted`, which is a changed `draft`.
    pub fn write(&self, mut update: Call, wanted: &Value, may_lose: bool) -> Result<Call> {
        let (draft, operation) = (self.draft(), &update.operation);
        let media = update.content_type.as_deref().map(Media::of);
        let is_partial = operation.method == "PATCH"
            || media == Some(Media::Form) && operation.method == "POST"
            || operation.resource.as_ref().is_some_and(|rule| rule.partial);
        let patch = compare::merge_patch(&draft, wanted);
        let mut body = match (is_partial, media) {
            (true, Some(Media::MergePatch)) => patch.clone(),
            (true, Some(Media::Form)) => as_form(&self.shape.changed_members(&patch, wanted), &patch),
            (true, _) => without_unset_within(&self.shape.written, &self.shape.changed_members(&patch, wanted)),
            (false, _) => without_unset(&self.shape.written, wanted),
        };
        let lacking = self.lacking(wanted);
        let replaces = operation.method == "PUT" || !self.shape.written.required().is_empty();
        if !is_partial && replaces && !lacking.is_empty() && !may_lose {
            let message = format!(
                "this write replaces the whole, and would clear {}, which the reply does not show; nothing was written",
                text::listing(&lacking, 8)
            );
            return Err(Error::input(message).suggest(phrase!(
                "Give those fields too. If the server keeps what it is not sent, add ",
                Control::NoValidate,
                "."
            )));
        }
        let masked = masks("", &body, &draft);
        if !masked.is_empty() && !may_lose {
            let message = format!(
                "the server shows {} masked, and this write would put the mask in its place; nothing was written",
                text::listing(&masked, 8)
            );
            return Err(Error::input(message).suggest(phrase!(
                "Give the real value too. If the server keeps it when it is sent the mask, add ",
                Control::NoValidate,
                "."
            )));
        }
        let required = self.shape.written.required().into_iter().filter(|_| media != Some(Media::MergePatch));
        for path in required.chain(self.version()) {
            let kept = json::find(wanted, path)
                .or(json::find(&self.resource, path))
                .filter(|_| json::find(&body, path).is_none());
            kept.cloned().into_iter().for_each(|kept| json::set(&mut body, path, kept));
        }
        let is_mask =
            |name: &&String| text::squash(name) == "updatemask" && update.get(Location::Query, name).is_none();
        let mask = operation.parameters.iter().map(|parameter| &parameter.name).find(is_mask).cloned();
        if let Some(mask) = mask {
            update.set(
                Location::Query,
                &mask,
                Vec::from_iter(json::fields(&patch).map(|(key, _)| key.as_str())).join(",").into(),
            );
        }
        if let Some(etag) = self.precondition(&update).filter(|_| update.get(Location::Header, "If-Match").is_none()) {
            update.headers.push(("If-Match".to_owned(), etag.to_owned()));
        }
        Ok(Call { body: Body::Value(body), ..update })
    }
}

pub fn declares_if_match(update: &Call) -> bool {
    update.operation.parameters.iter().any(|parameter| parameter.name.eq_ignore_ascii_case("if-match"))
}

/// The paths in a body that hold the mask under which the server has shown a secret.
fn masks(path: &str, body: &Value, read: &Value) -> Vec<String> {
    let is_mask = |shown: &str| {
        let is_secret = crate::secret::is_sensitive_name(path.rsplit('.').next().unwrap_or_default());
        let has_run = ["***", "•••", "xxxxxx", "XXXXXX", "..."].iter().any(|run| shown.contains(run));
        let is_word = ["redacted", "hidden", "masked", "filtered"].contains(&text::squash(shown).as_str());
        is_secret && (has_run || is_word)
            || shown.len() > 5 && shown.chars().all(|letter| "*•".contains(letter))
            || is_word && shown.starts_with(['[', '<', '_', '*'])
    };
    let within = |step: &str, body: &Value, read: &Value| masks(&crate::model::member_name(path, step), body, read);
    match body {
        Value::String(shown) if body == read && is_mask(shown) => vec![path.to_owned()],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(at, item)| within(&at.to_string(), item, &read[at])).collect()
        }
        _ => json::fields(body).flat_map(|(key, field)| within(key, field, &read[key])).collect(),
    }
}

/// A form clears a field, a list or a key by giving it empty text.
fn as_form(changed: &Value, patch: &Value) -> Value {
    let is_empty = |value: &Value| json::fields(value).count() + json::items(value).len() == 0;
    match changed {
        Value::Object(_) if !is_empty(patch) => {
            let kept = json::fields(changed).filter(|(_, field)| !field.is_null());
            let removed =
                json::fields(patch).filter(|(_, field)| field.is_null()).map(|(key, _)| (key.clone(), "".into()));
            let field = |(key, field): (&String, &Value)| {
                (key.clone(), patch.get(key).map_or_else(|| field.clone(), |patch| as_form(field, patch)))
            };
            kept.map(field).chain(removed).collect()
        }
        Value::Array(_) if is_empty(changed) => "".into(),
        _ => changed.clone(),
    }
}

/// The same as `without_unset`, but a null at the top is a change.
fn without_unset_within(view: &View, changed: &Value) -> Value {
    json::fields(changed)
        .map(|(key, field)| (key.clone(), without_unset(&view.property(key).widened(), field)))
        .collect()
}

/// A reply gives null for what is unset, and a body may not take that.
fn without_unset(view: &View, value: &Value) -> Value {
    let field = |(key, field): (&String, &Value)| {
        let view = view.property(key).widened();
        let takes_null = view.types().is_empty()
            || view.is("nullable")
            || view.each("type").any(|kind| kind.to_string().contains("null"));
        (!field.is_null() || takes_null).then(|| (key.clone(), without_unset(&view, field)))
    };
    if value.is_object() { json::fields(value).filter_map(field).collect() } else { value.clone() }
}
