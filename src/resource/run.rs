//! A derived shortcut that is ready to run: what `+ensure` and `+edit` share.

use std::sync::Arc;

use serde_json::{Value, json};

use super::look::Look;
use super::shape::Shape;
use super::update::{self, Current};
use super::{Listings, Resource, compare};
use crate::error::{Control, Effect, Error, Kind, Result, phrase};
use crate::model::{Call, Controls, Location, Notice, NoticeKind, Payload, Request, Risk};
use crate::pipeline::{Mode, Past, Preview, Session, StoredReply, Watcher};
use crate::request::{Extent, Input, Opener};
use crate::transport::Reply;
use crate::{json, text};

pub struct Run {
    pub resource: Arc<Resource>,
    /// The create, or the update with only the fields that were given.
    pub(super) call: Call,
    pub(super) controls: Controls,
    pub(super) may_lose: bool,
    pub(super) listings: Option<Arc<Listings>>,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Created,
    Updated,
    Unchanged,
}

/// What a run has done, or under a diff would do.
pub struct Done {
    pub action: Action,
    pub changes: Vec<Value>,
    pub resource: Value,
    pub notice: Option<Notice>,
    /// The write that a diff would have sent.
    pub unsent: Option<Call>,
}

impl Done {
    pub fn unchanged(resource: Value) -> Self {
        Self { action: Action::Unchanged, changes: Vec::new(), resource, notice: None, unsent: None }
    }

    fn to_json(&self) -> Value {
        json!({"action": self.action, "changes": self.changes, "resource": self.resource})
    }
}

impl Run {
    pub fn new(
        session: &Session,
        resource: Arc<Resource>,
        input: &Input,
        open: Opener,
        controls: Controls,
        listings: Option<Arc<Listings>>,
    ) -> Result<Self> {
        let extent = if resource.is_edit() { Extent::Patch } else { Extent::Whole };
        let call =
            Call { confirmed: controls.confirmed, ..session.binder(open).bind_to(extent, &resource.own, input)? };
        let fault = match (&call.body, call.uploads.is_empty()) {
            _ if controls.all_pages => Some(phrase!(Control::PageAll, " is for lists")),
            _ if !resource.is_edit() && controls.edit_with.is_some() => {
                Some(phrase!(Control::EditWith, " is for +edit"))
            }
            _ if resource.is_edit() && !controls.match_on.is_empty() => {
                Some(phrase!(Control::MatchOn, " is for +ensure"))
            }
            (crate::model::Body::None | crate::model::Body::Value(Value::Object(_)), true) => None,
            _ => Some(phrase!(
                "only fields can be compared, and no file or other body: use ",
                resource.pairing.own.as_str()
            )),
        };
        fault.map_or(Ok(()), |fault| Err(Error::usage(fault)))?;
        let run = Self {
            resource,
            call,
            controls,
            may_lose: input.no_validate || session.settings.mode == Mode::Mock,
            listings,
        };
        session.check_shortcut(&run.resource.pairing.name)?;
        if run.resource.is_edit() { run.filter(session).map(drop) } else { run.look(session).map(drop) }?;
        Ok(run)
    }

    pub(super) fn look<'a>(&'a self, session: &'a Session) -> Result<Look<'a>> {
        let Controls { match_on, known_id, .. } = &self.controls;
        Look::new(session, &self.resource, &self.call, match_on, known_id.as_ref(), self.listings.as_deref())
    }

    /// For an ensure: what tells its resource from every other, and the same in words.
    pub fn identity(&self, session: &Session) -> Result<Option<(String, String)>> {
        let look = (!self.resource.is_edit()).then(|| self.look(session)).transpose()?;
        look.map(|look| Ok((look.identity()?, look.describe()))).transpose()
    }

    /// The read and the write that it starts from, held against policy.
    pub fn check(&self, session: &Session) -> Result<Risk> {
        session.check(&self.call)
    }

    /// What tells it from any other run.
    pub fn fingerprint(&self, session: &Session) -> Result<String> {
        let Controls { match_on, edit_with, .. } = &self.controls;
        Ok(crate::files::digest([
            session.fingerprint(&self.call)?,
            json!([self.resource.pairing.name, match_on, edit_with]).to_string(),
        ]))
    }

    /// A dry run's requests. Under a diff it reads, and tells the plan.
    pub fn preview(&self, session: &Session, watcher: &mut dyn Watcher) -> Result<Vec<Preview>> {
        let reads = if self.resource.is_edit() { vec![self.read(session)?] } else { self.look(session)?.reads()? };
        let mut previews = reads.iter().map(|read| session.preview_alone(read)).collect::<Result<Vec<_>>>()?;
        if session.settings.mode != Mode::Diff {
            let mut write = session.preview_alone(&self.call)?;
            let note = if self.resource.is_edit() {
                "with the other fields that must be kept"
            } else {
                "unless it exists, and then an update if it differs"
            };
            write.notes.insert("when".to_owned(), note.into());
            return Ok(previews.into_iter().chain([write]).collect());
        }
        let mut done = self.carry_out(session, watcher)?;
        previews.extend(done.unsent.as_ref().map(|write| session.preview_alone(write)).transpose()?);
        session.redactor().mask_fields("", &mut done.resource);
        previews.first_mut().into_iter().for_each(|first| first.plan = Some(done.to_json()));
        Ok(previews)
    }

    fn carry_out(&self, session: &Session, watcher: &mut dyn Watcher) -> Result<Done> {
        let mut done =
            if self.resource.is_edit() { self.edit(session, watcher) } else { self.ensure(session, watcher) }?;
        session.mask_changes(&mut done.changes);
        Ok(done)
    }

    /// With a key, a run that has ended is replayed.
    pub fn execute(&self, session: &Session, watcher: &mut dyn Watcher) -> Result<(Value, Option<Notice>)> {
        self.check(session)?;
        let Some(key) = self.controls.key.as_ref().filter(|_| session.settings.mode == Mode::Live) else {
            return self.carry_out(session, watcher).map(|done| (done.to_json(), done.notice));
        };
        let mut whole = Request {
            payload: Payload::Whole(self.fingerprint(session)?.into_bytes().into()),
            ..Request::new("RUN", session.url_of(&self.call)?)
        };
        let identity = session.auth.identity(&self.call.operation.identities)?;
        self.call.headers.iter().for_each(|(name, value)| whole.set_header(name, value));
        let mut entry = session.ledger(key, &whole, identity)?;
        // Only a filter can make a second run change the resource again.
        match entry.past(&whole, self.controls.edit_with.is_none().then_some(u64::MAX))? {
            Past::Done(mut reply) => return Ok((reply.value().map_err(Error::failed)?, reply.notice)),
            Past::InDoubt => {}
            Past::Nothing => entry.begin(&whole, session.clock().unix_now())?,
        }
        let done = self.carry_out(session, watcher).inspect_err(|error| {
            if error.effect == Effect::NotSent {
                entry.free();
            }
        })?;
        entry.complete_with(StoredReply::of_json(&done.to_json(), session.redactor()));
        Ok((done.to_json(), done.notice))
    }

    /// Sends a write, and gives the resource in its reply.
    pub(super) fn send(
        &self,
        session: &Session,
        call: &Call,
        watcher: &mut dyn Watcher,
    ) -> Result<(Value, Option<Notice>)> {
        let wait = &self.controls.wait;
        let mut reply: Reply = session.send(call, watcher)?;
        if wait.follows_job && session.settings.mode == Mode::Live {
            reply = session.follow(call, reply, wait, session.filters(wait)?, false, watcher)?.reply;
        } else {
            session.note_pending(call, &mut reply, false);
        }
        let body = reply.value().unwrap_or_default();
        let (resource, _) = Shape::of(&body, self.resource.written(session), self.resource.replied(session));
        // What an envelope has beside the resource, such as its one-time password, cannot be had again.
        let mut resource = if resource.is_object() { resource } else { Value::Null };
        let secrets =
            json::fields(&body).filter(|(key, value)| value.is_string() && session.redactor().is_sensitive_field(key));
        secrets.for_each(|(key, secret)| resource[key] = secret.clone());
        Ok((resource, reply.notice.filter(|notice| notice.kind != NoticeKind::NoBody)))
    }

    /// Writes back a resource as it is `wanted`, which is its draft with changes.
    pub(super) fn write_back(
        &self,
        session: &Session,
        current: &Current,
        update: Call,
        wanted: &Value,
        watcher: &mut dyn Watcher,
    ) -> Result<Done> {
        let changes = compare::changes(&current.draft(), wanted);
        if changes.is_empty() {
            return Ok(Done::unchanged(current.resource.clone()));
        }
        let is_own_tag = update.get(Location::Header, "If-Match").is_none() && !update::declares_if_match(&update);
        let mut call = current.write(update, wanted, self.may_lose)?;
        let mut expected = current.resource.clone();
        json::extend(&mut expected, wanted.clone());
        if session.settings.mode == Mode::Diff {
            return Ok(Done { action: Action::Updated, changes, resource: expected, notice: None, unsent: Some(call) });
        }
        let mut sent = self.send(session, &call, watcher);
        // GitHub tags its replies, and refuses a write that names the tag.
        if is_own_tag
            && call.get(Location::Header, "If-Match").is_some()
            && sent.as_ref().is_err_and(|error| matches!(error.status, Some(400 | 501)))
        {
            call.headers.retain(|(name, _)| name != "If-Match");
            sent = self.send(session, &call, watcher);
        }
        let (replied, notice) = sent.map_err(|error| match error.kind {
            Kind::Conflict if error.status == Some(412) || current.is_guarded(&call) => changed_meanwhile(error),
            _ => error,
        })?;
        let is_whole = json::fields(&current.resource).filter(|(key, _)| replied.get(key).is_some()).count() * 2
            > json::fields(&current.resource).count();
        let reread = || Some(Current::read(session, &self.resource, current.read.clone()?, watcher).ok()?.resource);
        let resource = if is_whole { Some(replied) } else { notice.is_none().then(reread).flatten() };
        let now = resource.as_ref().filter(|_| session.settings.mode == Mode::Live).map(|now| current.shape.draft(now));
        let is_ignored = |change: &&Value| {
            let path = change["path"].as_str().unwrap_or_default();
            now.as_ref().is_some_and(|now| match json::find(now, path) {
                Some(now) => *now == change["from"] && !compare::satisfies(now, &change["to"]),
                None => {
                    change["from"].is_null()
                        && !json::is_blank(&change["to"])
                        && current.shape.declares(path)
                        && current.shape.shows(path)
                }
            })
        };
        let ignored: Vec<String> =
            changes.iter().filter(is_ignored).map(|change| json::to_text(&change["path"])).collect();
        let ignored: Vec<_> = ignored.iter().filter(|path| !session.redactor().is_sensitive_field(path)).collect();
        let kept_old = format!("the server took the write, and still shows the old {}", text::listing(&ignored, 8));
        // A read after the write may only lag behind it.
        if is_whole && notice.is_none() && !ignored.is_empty() {
            let hint = "Leave that field out, or change it with another of the group's commands.";
            return Err(Error::new(Kind::Incomplete, kept_old).suggest(hint).with_effect(Effect::Done));
        }
        let kept_old = (!ignored.is_empty()).then(|| Notice::new(NoticeKind::Omitted, kept_old));
        Ok(Done {
            action: Action::Updated,
            changes,
            resource: resource.unwrap_or(expected),
            notice: notice.or(kept_old),
            unsent: None,
        })
    }
}

pub fn changed_meanwhile(error: Error) -> Error {
    error
        .within("it was changed after it was read, so nothing was written")
        .suggest("Run the same command again, to change it as it is now.")
}
