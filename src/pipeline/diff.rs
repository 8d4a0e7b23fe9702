//! `--dry-run --diff`: reads the resource, and says field by field what a write would do to it.

use serde_json::{Value, json};

use super::watcher::Unwatched;
use super::{Cleared, Session};
use crate::error::{Control, Kind, Result, phrase};
use crate::json::{self, Object};
use crate::model::media::Media;
use crate::model::schema::View;
use crate::model::{self, Body, Call, Location, Risk, Target};
use crate::request;

pub fn changes(session: &Session, call: &Call, cleared: &Cleared) -> Result<Vec<Value>> {
    let operation = &call.operation;
    let wanted = if let Body::Value(body) = &call.body { body } else { &Value::Null };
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
    } else if current.is_array() && wanted.is_object() {
        changes.push(change(".", current, wanted));
    } else {
        compare("", current, wanted, operation.method == "PUT", &mut changes);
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
    let wanted = if let Body::Value(body) = &call.body { body } else { &Value::Null };
    (cleared.risk != Risk::Read).then(|| change(".", &"{{unknown}}".into(), wanted)).into_iter().collect()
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
        Err(error) => Err(error.within(phrase!(Control::Diff, " could not read the resource"))),
    }
}

/// The resource within its envelope: the object that has the most of the body's fields.
fn resource<'a>(reply: &'a Value, wanted: &Value) -> &'a Value {
    let overlap = |fields: &Object| json::fields(wanted).filter(|(name, _)| fields.contains_key(*name)).count();
    let children = |value: &'a Value| json::fields(value).map(|(_, child)| child).filter(|child| child.is_object());
    let inner = children(reply).chain(children(reply).flat_map(children));
    let best = inner
        .filter(|_| reply.as_object().is_some_and(|fields| overlap(fields) == 0))
        .filter(|child| child.as_object().map(overlap) > Some(0));
    best.min_by_key(|child| std::cmp::Reverse(child.as_object().map(overlap))).unwrap_or(reply)
}
