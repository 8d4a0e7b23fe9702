//! `--dry-run --diff`: reads the resource, and says field by field what a write would do to it.

use serde_json::{Value, json};

use super::watcher::Unwatched;
use super::{Cleared, Session};
use crate::error::{Control, Kind, Result, phrase};
use crate::json;
use crate::model::media::Media;
use crate::model::schema::View;
use crate::model::{self, Body, Call, Location, Risk, Source, Target};
use crate::request;

const UNKNOWN: &str = "{{unknown}}";

pub fn changes(session: &Session, call: &Call, cleared: &Cleared) -> Result<Vec<Value>> {
    let operation = &call.operation;
    let wanted = call.fields();
    let is_create = operation.method == "POST"
        && !["update", "edit", "patch", "modify", "set"].iter().any(|verb| operation.verb().starts_with(verb));
    let mut changes = Vec::new();
    if cleared.risk == Risk::Read {
        return Ok(changes);
    }
    let reply = if is_create { None } else { read(session, call, cleared)? };
    let current = reply.as_ref().map_or(&Value::Null, |reply| resource(reply, wanted));
    let media = call.content_type.as_deref().map(Media::of);
    if operation.method == "DELETE" {
        let fields = json::fields(current)
            .filter(|(_, value)| !value.is_null())
            .map(|(name, value)| change(name, value, &Value::Null));
        changes.extend(
            fields.chain(reply.iter().filter(|_| !current.is_object()).map(|whole| change(".", whole, &Value::Null))),
        );
    } else if media == Some(Media::JsonPatch) {
        for step in json::items(wanted).iter().filter(|step| step["op"] != "test") {
            let at =
                |key: &str| step[key].as_str().and_then(|pointer| current.pointer(pointer)).unwrap_or(&Value::Null);
            changes.push(change(
                &json::to_text(&step["path"]).trim_start_matches('/').replace('/', "."),
                at("path"),
                step.get("value").unwrap_or(at("from")),
            ));
        }
    } else if let Body::Raw(source) = &call.body {
        changes.extend(Some(change(".", current, &as_text(source))).filter(|change| change["from"] != change["to"]));
    } else if reply.is_some() && wanted.is_object() && !current.is_array() && !could_be(current, wanted) {
        changes.extend(json::fields(wanted).map(|(name, value)| change(name, &UNKNOWN.into(), value)));
    } else if current.is_array() && wanted.is_object() {
        changes.push(change(".", current, wanted));
    } else {
        // Only a merge patch promises to keep what a nested object leaves out.
        let merges = call.content_type.as_deref().is_some_and(|name| name.contains("merge-patch"));
        let is_strategic = call.content_type.as_deref().is_some_and(|name| name.contains("strategic-merge-patch"));
        match is_strategic {
            true => compare("", &by_name(current), &by_name(wanted), false, &mut changes),
            false => compare("", current, wanted, !merges, &mut changes),
        }
        if operation.method == "PUT" {
            // A PUT drops what it leaves out, but only the fields that a caller can write.
            let content = call.content_type.as_deref().and_then(|name| operation.content(name));
            let view = content
                .map(|content| View::any(&*session.api, [&content.schema]))
                .filter(|view| view.get("properties").is_some());
            let is_writable = |name: &str| {
                view.as_ref().is_none_or(|view| view.properties().contains_key(name) && !view.is_read_only(name))
            };
            let dropped = json::fields(current)
                .filter(|(name, value)| wanted.get(name).is_none() && !value.is_null() && is_writable(name));
            changes.extend(dropped.map(|(name, value)| change(name, value, &Value::Null)));
        }
    }
    Ok(changes)
}

/// For a call that rests on an earlier reply. No change at all would say that it does nothing.
pub fn unknown(call: &Call, cleared: &Cleared) -> Vec<Value> {
    let wanted = call.fields();
    (cleared.risk != Risk::Read).then(|| change(".", &UNKNOWN.into(), wanted)).into_iter().collect()
}

/// A body that is sent as it is: its text, where that is short.
fn as_text(source: &Source) -> Value {
    const LONGEST_SHOWN: u64 = 64 << 10;
    let bytes = Some(source).filter(|source| source.size() <= LONGEST_SHOWN).and_then(|source| match source {
        Source::Bytes(bytes) => Some(bytes.to_vec()),
        Source::File { path, .. } => std::fs::read(path).ok(),
    });
    bytes
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .unwrap_or_else(|| format!("{{{{{} bytes}}}}", source.size()))
        .into()
}

/// Whether what was read may be the resource that `wanted` is for, so that a field which it lacks is unset.
fn could_be(current: &Value, wanted: &Value) -> bool {
    let has = |name: &str| current.get(name).is_some();
    has("id") || json::fields(wanted).any(|(name, _)| has(name)) || json::fields(wanted).next().is_none()
}

/// A value with each list of named items as an object, which is how Kubernetes' strategic patches merge most.
fn by_name(value: &Value) -> Value {
    let named = |item: &Value| Some((item["name"].as_str()?.to_owned(), by_name(item)));
    match value {
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), by_name(field))).collect(),
        Value::Array(items) if !items.is_empty() => {
            items.iter().map(named).collect::<Option<_>>().unwrap_or(value.clone())
        }
        _ => value.clone(),
    }
}

fn change(path: &str, from: &Value, to: &Value) -> Value {
    json!({"path": path, "from": from, "to": to})
}

fn compare(path: &str, from: &Value, to: &Value, replaces: bool, changes: &mut Vec<Value>) {
    match to {
        Value::Object(fields) if from.is_object() || path.is_empty() => {
            for (name, field) in fields {
                compare(
                    &if path.is_empty() { name.clone() } else { format!("{path}.{name}") },
                    &from[name],
                    field,
                    replaces,
                    changes,
                );
            }
            let dropped = json::fields(from)
                .filter(|(name, old)| replaces && !path.is_empty() && !fields.contains_key(*name) && !old.is_null());
            changes.extend(dropped.map(|(name, old)| change(&format!("{path}.{name}"), old, &Value::Null)));
        }
        _ if json::same(from, to) || (path.is_empty() && to.is_null()) => {}
        _ => changes.push(change(if path.is_empty() { "." } else { path }, from, to)),
    }
}

/// The resource as it is now, or `None` where it does not exist.
fn read(session: &Session, call: &Call, cleared: &Cleared) -> Result<Option<Value>> {
    let mut url = cleared.request.url.clone();
    let operation = request::operation_at(&session.api, session.servers(), "GET", &url)?;
    let is_taken = |name: &str| {
        operation.name.is_empty()
            || operation
                .parameters
                .iter()
                .any(|parameter| parameter.location == Location::Query && parameter.name == name)
    };
    model::retain_query(&mut url, |pair| is_taken(&model::name_in_pair(pair)));
    let mut headers = call.headers.clone();
    headers.retain(|(name, _)| !name.to_ascii_lowercase().starts_with("if-"));
    let read = Call { target: Target::Url(url), headers, ..Call::new(operation) };
    match session.send(&read, &mut Unwatched) {
        Ok(mut reply) => reply.value().map(Some).map_err(crate::error::Error::failed),
        Err(error) if error.kind == Kind::NotFound && call.operation.method != "PATCH" => Ok(None),
        Err(error) if matches!(error.status, Some(405 | 501)) => {
            let error = error.within(phrase!(Control::Diff, " needs a GET on this path, and the server has none"));
            Err(error.into_kind(Kind::Usage).suggest(phrase!("Leave out ", Control::Diff, ".")))
        }
        Err(error) => Err(error.within(phrase!(Control::Diff, " could not read the resource"))),
    }
}

/// The resource within its envelope: the object that has the most of the body's fields, or else one with an id.
fn resource<'a>(reply: &'a Value, wanted: &Value) -> &'a Value {
    fn children(value: &Value) -> impl Iterator<Item = &Value> {
        let alone = |child| if let [only] = json::items_or_self(child) { only } else { child };
        json::fields(value).map(move |(_, child)| alone(child)).filter(|child| child.is_object())
    }
    let fit = |object: &&Value| {
        (json::fields(wanted).filter(|(name, _)| object.get(name).is_some()).count(), object.get("id").is_some())
    };
    // What a resource holds, such as its owner, may have fields of the same names.
    let inner = children(reply).chain(children(reply).filter(|child| child.get("id").is_none()).flat_map(children));
    let candidates = std::iter::once(reply).chain(inner.filter(|_| reply.get("id").is_none() || fit(&reply).0 == 0));
    candidates.min_by_key(|object| std::cmp::Reverse(fit(object))).unwrap_or(reply)
}
