//! `+edit`: reads a resource, changes it by fields, a filter or an editor, and writes it back.

use serde_json::Value;

use super::run::{Done, changed_meanwhile};
use super::shape::Shape;
use super::update::Current;
use super::{Run, compare};
use crate::error::{Control, Error, Kind, Result, phrase};
use crate::jq::{self, Filter};
use crate::model::{self, Call};
use crate::pipeline::{Session, Watcher};
use crate::request::{self, Extent};
use crate::{json, text};

impl Run {
    pub(super) fn read(&self, session: &Session) -> Result<Call> {
        let get = self.resource.get.as_ref().ok_or_else(|| Error::failed("an edit needs a read"))?;
        self.resource.beside(session, &self.call, get, json::Object::new())
    }

    pub(super) fn filter(&self, session: &Session) -> Result<Option<Filter>> {
        let compile = |code: &String| {
            Filter::within(&session.home.world, code, None)
                .map_err(|cause| Error::usage(cause).within(Control::EditWith))
        };
        self.controls.edit_with.as_ref().map(compile).transpose()
    }

    pub(super) fn edit(&self, session: &Session, watcher: &mut dyn Watcher) -> Result<Done> {
        let (given, filter) = (self.call.fields(), self.filter(session)?);
        let is_by_hand = json::fields(given).next().is_none() && filter.is_none();
        if is_by_hand && !watcher.can_edit() {
            return Err(Error::usage(phrase!("nothing to change: give a field, or ", Control::EditWith.set_to("JQ"))));
        }
        let current = Current::read(session, &self.resource, self.read(session)?, watcher)?;
        let mut wanted = current.draft();
        if given.is_object() {
            compare::merge(&mut wanted, &current.resource, given);
        }
        if let Some(filter) = filter {
            wanted = self.filtered(&current, &wanted, filter)?;
        }
        if !is_by_hand {
            return self.write_back(session, &current, self.call.clone(), &wanted, watcher);
        }
        let edited = watcher.edit(&wanted)?;
        self.check_changes(&current, &wanted, &edited)?;
        if !current.is_guarded(&self.call)
            && edited != wanted
            && Current::read(session, &self.resource, self.read(session)?, watcher)?.draft() != wanted
        {
            return Err(changed_meanwhile(Error::new(Kind::Conflict, "the server now has other values")));
        }
        self.write_back(session, &current, self.call.clone(), &edited, watcher)
    }

    /// The filter sees the whole resource, and may change what can be written.
    fn filtered(&self, current: &Current, draft: &Value, mut filter: Filter) -> Result<Value> {
        let wrong = |cause: String| {
            Error::usage(cause)
                .within(Control::EditWith)
                .suggest("Give a filter that yields the changed resource, such as '.size += 1'.")
        };
        let mut whole = current.resource.clone();
        json::extend(&mut whole, draft.clone());
        let outputs = filter
            .run(jq::from_json(&whole))
            .take(2)
            .map(|output| jq::to_json(&output?))
            .collect::<Result<Vec<_>, _>>()
            .map_err(wrong)?;
        let [Value::Object(mut changed)] =
            <[Value; 1]>::try_from(outputs).map_err(|_| wrong("it must give exactly one value".to_owned()))?
        else {
            return Err(wrong("it must give an object".to_owned()));
        };
        let is_dropped = |key: &&String| !changed.contains_key(*key);
        let (writable, fixed): (Vec<_>, Vec<_>) =
            json::fields(&whole).map(|(key, _)| key).filter(is_dropped).partition(|key| draft.get(key).is_some());
        if writable.len() > 1 && !fixed.is_empty() && !self.may_lose {
            return Err(wrong(format!("it gives a new object, which would clear {}", text::listing(&writable, 8))));
        }
        changed.retain(|key, value| draft.get(key).is_some() || whole.get(key) != Some(value));
        let changed = Value::Object(changed);
        self.check_changes(current, draft, &changed).map(|()| changed)
    }

    fn check_changes(&self, current: &Current, draft: &Value, changed: &Value) -> Result<()> {
        if !changed.is_object() {
            return Err(Error::input("the resource must stay an object; nothing was written"));
        }
        let (patch, written) = (compare::merge_patch(draft, changed), &current.shape.written);
        let fixed = unwritable("", &current.shape, draft, &patch).into_iter();
        let violations = request::check(written, &patch, Extent::Patch)
            .into_iter()
            .map(|violation| format!("{}{}", violation.path.join("."), violation.predicate()));
        let faults: Vec<_> = fixed.chain(violations).filter(|_| !self.may_lose).map(Into::into).collect();
        if faults.is_empty() {
            Ok(())
        } else {
            Err(Error::of_faults(Kind::InvalidInput, faults).within("nothing was written"))
        }
    }
}

/// A fault for each field of a patch that the body does not take.
fn unwritable(path: &str, shape: &Shape, draft: &Value, patch: &Value) -> Vec<String> {
    let written = &shape.written;
    let is_known = |key: &str| {
        written.properties().contains_key(key)
            || written.get("properties").is_none()
            || draft.get(key).is_some()
            || written.get("additionalProperties").is_some_and(|others| others != false)
    };
    let faults = |(key, inner): (&String, &Value)| {
        let name = model::member_name(path, key);
        let hint = match shape.wrapper() {
            Some(wrapper) if wrapper == key => return unwritable(&name, &shape.field(key), &draft[key], inner),
            _ if shape.takes(key) && is_known(key) => return Vec::new(),
            Some(wrapper) => format!(" (the fields are within .{wrapper})"),
            None => text::did_you_mean(key, written.properties().into_keys().filter(|own| own != key)),
        };
        vec![format!("{name} cannot be written{hint}")]
    };
    json::fields(patch).flat_map(faults).collect()
}
