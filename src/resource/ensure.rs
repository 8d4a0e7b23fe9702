//! `+ensure`, and a create that is skipped where its resource exists.

use serde_json::Value;

use super::look::{Found, Look};
use super::run::{Action, Done};
use super::shape::{self, Shape};
use super::update::Current;
use super::{Listings, Resource, Run, compare};
use crate::error::{Control, Effect, Error, Kind, Result, phrase};
use crate::model::{Call, Notice, NoticeKind};
use crate::pipeline::{self, Mode, Session, Watcher};
use crate::transport::{Reply, Response};
use crate::{json, text};

/// The given fields of a create, by what a record makes of them.
#[derive(Default)]
struct Comparison<'a> {
    differing: Vec<&'a str>,
    /// The record lacks them, which does not show that they are unset.
    unseen: Vec<&'a str>,
}

fn compare<'a>(record: &Value, wanted: &'a Value, shape: &Shape) -> Comparison<'a> {
    let mut found = Comparison::default();
    for (key, wanted) in json::fields(wanted) {
        let is_secret = shape.written.property(key).widened().is("writeOnly") || crate::secret::is_sensitive_name(key);
        match record.get(key).cloned().or_else(|| shape::referred(record, key)) {
            Some(current) if compare::satisfies(&current, wanted) => {}
            // A secret is shown masked, if at all.
            None | Some(_) if is_secret => found.unseen.push(key),
            None if shape.is_described_as_read() && !shape.shows(key) => found.unseen.push(key),
            None if json::is_blank(wanted) => {}
            _ => found.differing.push(key),
        }
    }
    found
}

impl Run {
    pub(super) fn ensure(&self, session: &Session, watcher: &mut dyn Watcher) -> Result<Done> {
        let (look, mode, wanted) = (self.look(session)?, session.settings.mode, self.call.fields());
        let created = |resource, notice, unsent| Done {
            action: Action::Created,
            changes: compare::changes(&Value::Null, wanted),
            resource,
            notice,
            unsent,
        };
        if mode == Mode::Mock {
            return self.send(session, &self.call, watcher).map(|(resource, _)| created(resource, None, None));
        }
        let mut claim = match look.find(mode == Mode::Live, false, watcher)? {
            Found::One(record) => return self.bring_in_line(session, &look, record, watcher),
            Found::None(_) if mode == Mode::Diff => return Ok(created(wanted.clone(), None, Some(self.call.clone()))),
            Found::None(claim) => claim,
        };
        claim.record(&look, &Value::Null)?;
        let (resource, notice) = match self.send(session, &self.call, watcher) {
            Ok(made) => made,
            // Another machine may have been quicker.
            Err(error) if error.kind == Kind::AlreadyExists => {
                let [record] = <[Value; 1]>::try_from(look.matches(true, watcher)?).map_err(|_| error)?;
                return self.bring_in_line(session, &look, record, watcher);
            }
            Err(error) if error.kind == Kind::OutcomeUnknown => {
                return Err(error
                    .with_effect(Effect::Resendable)
                    .suggest("Run the same command again: it looks before it creates."));
            }
            Err(error) => return Err(error),
        };
        let mut whole = wanted.clone();
        json::extend(&mut whole, resource.clone());
        // It is made, whether or not that can be recorded.
        let _ = claim.record(&look, &whole);
        look.note(None, &whole);
        Ok(created(if resource.is_null() { whole } else { resource }, notice, None))
    }

    fn bring_in_line(&self, session: &Session, look: &Look, record: Value, watcher: &mut dyn Watcher) -> Result<Done> {
        let (resource, given) = (&*self.resource, self.call.fields());
        let given = &look.key.as_ref().map_or_else(|| given.clone(), |key| key.spelled_as(&record, given));
        let listed = Current::listed(session, resource, record.clone());
        let as_read = Shape { written: listed.shape.written.clone(), read: resource.replied(session) };
        let in_list = compare(&record, given, &listed.shape);
        let is_settled = in_list.differing.is_empty()
            && !in_list.unseen.iter().any(|key| resource.get.is_some() && as_read.shows(key));
        let current = match resource.get.as_ref().filter(|_| !is_settled) {
            Some(_) => look.read(&record, watcher)?.ok_or_else(|| {
                Error::new(
                    Kind::Conflict,
                    format!("the list has {}, and it cannot be read; nothing was written", look.describe()),
                )
                .suggest("Run the same command again. If it is still there, correct the pairing with x-ocli-resource.")
            })?,
            None => listed,
        };
        let Comparison { differing, unseen } = compare(&current.resource, given, &current.shape);
        let is_listed = |key: &str| {
            current.shape.written.properties().contains_key(key) || current.shape.written.get("properties").is_none()
        };
        let is_changeable = |key: &&str| resource.update.is_some() && current.shape.takes(key) && is_listed(key);
        let (changeable, fixed): (Vec<&str>, Vec<&str>) = differing.into_iter().partition(is_changeable);
        // A field that only a create takes, and that no reply has, says how to make it.
        if let Some(key) = fixed
            .iter()
            .find(|key| current.resource.get(**key).is_some() || resource.update.is_none() && current.shape.shows(key))
        {
            let shown = text::shorten(&current.resource[*key].to_string(), 60).into_owned();
            return Err(Error::new(
                Kind::Conflict,
                format!(
                    "the one with {} has {key} {shown}, which no update can change; nothing was written",
                    look.describe()
                ),
            )
            .suggest("Leave that field out, or remove the resource first."));
        }
        let unseen: Vec<&str> = unseen.into_iter().filter(is_changeable).collect();
        if changeable.is_empty() {
            let uncompared = format!(
                "the server does not show {}, so that was neither compared nor written",
                text::listing(&unseen, 8)
            );
            return Ok(Done {
                notice: (!unseen.is_empty()).then(|| Notice::new(NoticeKind::Omitted, uncompared)),
                ..Done::unchanged(current.resource)
            });
        }
        let mut wanted = current.draft();
        let changes: Value = changeable.iter().chain(&unseen).map(|key| (*key, given[key].clone())).collect();
        compare::merge(&mut wanted, &current.resource, &changes);
        let update = resource.update.as_ref().and_then(|update| match &current.read {
            Some(read) => resource.beside(session, read, update, json::Object::new()).ok(),
            None => resource.calls_for(session, &self.call, update, &record).into_iter().next(),
        });
        let update = update.ok_or_else(|| {
            Error::failed("it differs, and its record has no id that the update takes")
                .suggest("Correct the pairing with x-ocli-resource.")
        })?;
        let done = self.write_back(session, &current, update, &wanted, watcher)?;
        if done.unsent.is_none() {
            look.note(Some(&record), &done.resource);
        }
        Ok(done)
    }
}

fn resource_of(session: &Session, create: &Call) -> Result<Option<Resource>> {
    session.api.pairing_of(&create.operation)?.map(|pairing| Resource::of(&session.api, pairing)).transpose()
}

/// Refuses a create that is to be skipped if it exists, where nothing could tell.
pub fn check_can_look(session: &Session, create: &Call, match_on: &[String]) -> Result<()> {
    let is_refused_by_server = create.operation.may_conflict || session.api.info.errors.names_duplicates();
    let cause = match resource_of(session, create)?
        .map(|resource| Look::new(session, &resource, create, match_on, None, None).map(drop))
    {
        Some(Ok(())) => return Ok(()),
        Some(Err(error)) if !match_on.is_empty() => return Err(error),
        _ if is_refused_by_server || !pipeline::creates(&create.operation) => return Ok(()),
        Some(Err(error)) => error,
        None => Error::usage("no list is paired with this call").suggest(phrase!(
            "Use ",
            Control::IdempotencyKey,
            ", or name the list with x-ocli-resource."
        )),
    };
    Err(cause.within(phrase!(
        Control::IfNotExists,
        " cannot look first, and nothing shows that the server refuses duplicates"
    )))
}

/// Does `send` unless a look finds what the call would create. Where it cannot look, the server's refusal decides.
pub fn unless_it_exists(
    session: &Session,
    create: &Call,
    match_on: &[String],
    listings: Option<&Listings>,
    watcher: &mut dyn Watcher,
    send: impl FnOnce(&Call, &mut dyn Watcher) -> Result<Reply>,
) -> Result<Reply> {
    // What a key has made is replayed, and not found.
    let may_look = create.if_not_exists && session.settings.mode == Mode::Live && !session.was_sent(create)?;
    let resource = may_look.then(|| resource_of(session, create)).transpose()?.flatten();
    let Some(look) =
        resource.as_ref().and_then(|resource| Look::new(session, resource, create, match_on, None, listings).ok())
    else {
        return send(create, watcher);
    };
    session.check(create)?;
    let skipped = || {
        let notice = Notice::new(
            NoticeKind::Skipped,
            format!("one with {} exists already, so nothing was created", look.describe()),
        );
        let mut reply = Reply::local(Response::local(200, session.url_of(create)?, None, Vec::new()), notice);
        reply.is_stand_in = true;
        Ok(reply)
    };
    let Found::None(mut claim) = look.find(true, true, watcher)? else { return skipped() };
    claim.record(&look, &Value::Null)?;
    let reply = send(create, watcher)?;
    let mut made = create.fields().clone();
    json::extend(&mut made, reply.first().and_then(|json| json::parse_reply(json).ok()).unwrap_or_default());
    let _ = claim.record(&look, &made);
    look.note(None, &made);
    Ok(reply)
}
