//! A shortcut that is ready to run, and how its steps become calls.

mod execute;
mod keys;
mod pages;
mod perform;
mod recall;
mod rehearse;
mod undo;
mod waits;
mod walk;

use std::sync::Arc;

use serde_json::Value;

pub use execute::Finished;

use super::expression::{Expressions, Scope, is_true, placeholder};
use super::format::{Check, Step, Template, UndoCall, Who};
use super::{Bound, Flaw, Shortcut, check, find};
use crate::error::{Control, Error, Kind, Result, phrase};
use crate::jq::{self, Val};
use crate::model::{self, Call, Controls, Identity, Key, Location, Operation, Request, Risk, Target};
use crate::pipeline::{Ledger, Mode, Session};
use crate::request::{Data, GivenFlag, Input, Opener, Typed};
use crate::{json, text, time};

/// A shortcut whose flags, checks and identity are in order.
pub struct Run {
    pub shortcut: Arc<Shortcut>,
    bound: Bound,
    expressions: Expressions,
    operations: Vec<Arc<Operation>>,
    identity: Identity,
    controls: Controls,
}

impl Run {
    pub fn new(
        session: &Session,
        shortcut: Arc<Shortcut>,
        input: &Input,
        open: Opener,
        controls: Controls,
    ) -> Result<Self> {
        let identity = match (shortcut.file.identity, session.auth.asked_identity()) {
            (Some(Who::UserOnly), _) => session.auth.identity(&[Identity::User])?,
            (Some(Who::User), None) => Identity::User,
            _ => session.auth.identity(&[])?,
        };
        if let Some(flaw) = check::unknown_variables(&shortcut.file).into_iter().next() {
            return Err(shortcut.flawed(flaw).into());
        }
        if input.content_type.is_some() {
            return Err(Error::usage(phrase!(
                "a shortcut's steps choose their own media types, so ",
                Control::ContentType,
                " does not apply"
            )));
        }
        let (expressions, operations) = (Expressions::compile(&shortcut)?, shortcut.operations(&session.api)?);
        let writes = super::highest_risk(&operations) != Risk::Read;
        // A rerun with a key must ask for the very same things, so it keeps the first run's clock.
        let key = controls.key.as_ref().filter(|_| writes && session.settings.mode == Mode::Live);
        let started = key
            .map(|key| own_entry(session, key, &input.headers, identity))
            .transpose()?
            .and_then(|entry| entry.started_at());
        let now = time::at_second(started.unwrap_or_else(|| session.clock().unix_now()), &jiff::tz::TimeZone::system())
            .map_err(Error::failed)?;
        let bound = shortcut.bind(&session.binder(open), input, now)?;
        let run = Self { shortcut, bound, expressions, operations, identity, controls };
        let failed = run
            .shortcut
            .file
            .checks
            .iter()
            .filter_map(|check| run.test(check, &run.scope(), &Val::Null, Kind::InvalidInput).err());
        let failed: Vec<Error> = failed.collect();
        if let Some(first) = failed.first() {
            return Err(Error::of_faults(first.kind, failed.iter().map(|error| error.message().into()).collect()));
        }
        if run.bound.base_body.is_some()
            && run.operations.iter().filter(|operation| operation.risk != Risk::Read).count() != 1
        {
            return Err(Error::usage(phrase!(
                Control::Data,
                " is for a shortcut with exactly one write; use this one's flags"
            )));
        }
        let file = &run.shortcut.file;
        if run.controls.all_pages
            && (writes
                || (file.more.is_some() && file.next_page.is_none() && !file.steps.iter().any(|step| step.page_all)))
        {
            let controls = phrase!(Control::PageAll, " and ", Control::PageLimit);
            return Err(Error::usage(phrase!("this shortcut cannot be paged, so ", controls, " do not apply")));
        }
        session.check_shortcut(&run.shortcut.name)?;
        Ok(run)
    }

    /// Whether it is to be run again for each page.
    pub fn is_paged(&self) -> bool {
        self.controls.all_pages && self.shortcut.file.next_page.is_some()
    }

    fn scope(&self) -> Scope {
        self.scope_with(&self.bound)
    }

    fn scope_with(&self, bound: &Bound) -> Scope {
        Scope {
            flags: jq::from_json(&Value::Object(bound.flags.clone())),
            steps: jaq_json::Map::default(),
            item: Val::Null,
            now: self.bound.now.timestamp().as_second(),
            zone: self.bound.now.time_zone().iana_name().unwrap_or("UTC").to_owned(),
            identity: self.identity.name(),
            is_made_up: false,
        }
    }

    /// Whether an earlier run has begun under its key.
    pub fn is_resumed(&self, session: &Session) -> Result<bool> {
        let request = Request::new("RUN", session.servers().base(&[])?);
        self.controls.key.as_ref().map_or(Ok(false), |key| session.is_used(key, &request, self.identity))
    }

    /// That of its riskiest step.
    pub fn risk(&self) -> Risk {
        super::highest_risk(&self.operations)
    }

    fn evaluate_on(&self, input: &Val, template: &Template, scope: &Scope) -> Result<Val> {
        self.expressions.evaluate(template, scope, input).map_err(|cause| {
            Error::failed(cause)
                .within(&self.shortcut.place)
                .suggest("Check the shortcut's file against the API's reply.")
        })
    }

    fn evaluate(&self, template: &Template, scope: &Scope) -> Result<Val> {
        self.evaluate_on(&Val::Null, template, scope)
    }

    fn holds(&self, condition: &Template, scope: &Scope) -> Result<bool> {
        self.evaluate(condition, scope).map(|value| is_true(&value))
    }

    fn test(&self, check: &Check, scope: &Scope, input: &Val, kind: Kind) -> Result<()> {
        let holds = is_true(&self.evaluate_on(input, &check.assert, scope)?);
        if holds { Ok(()) } else { Err(Error::new(check.error.unwrap_or(kind), &check.message)) }
    }

    fn items(&self, template: &Template, scope: &Scope) -> Result<Vec<Val>> {
        match self.evaluate(template, scope)? {
            Val::Arr(items) => Ok(items.to_vec()),
            Val::Null => Ok(Vec::new()),
            _ => Err(Error::failed("`for-each` and `split` must give an array").within(&self.shortcut.place)),
        }
    }

    /// The call for a step, or for its undo. What depends on a made-up reply is not validated.
    fn call(
        &self,
        session: &Session,
        operation: &Arc<Operation>,
        parts: Parts,
        scope: &Scope,
        input: &Val,
    ) -> Result<Call> {
        let value =
            |template: &Template| jq::to_json(&self.evaluate_on(input, template, scope)?).map_err(Error::failed);
        let mut given = Input {
            headers: self.bound.headers.clone(),
            no_validate: self.bound.no_validate || scope.is_made_up,
            ..Input::default()
        };
        match parts.params.map(value).transpose()? {
            Some(Value::Object(params)) => given.params = params,
            Some(other) if !scope.is_made_up && !other.is_null() => {
                return Err(Error::failed("`params` must give an object").within(&self.shortcut.place));
            }
            _ => {}
        }
        let in_path = || {
            operation
                .parameters
                .iter()
                .filter(|parameter| parameter.location == Location::Path)
                .map(|parameter| &parameter.name)
        };
        given
            .params
            .retain(|name, value| !value.is_null() || in_path().any(|own| own == name || text::kebab(own) == *name));
        for name in in_path().filter(|_| scope.is_made_up) {
            if given.params.get(name).is_none_or(Value::is_null) {
                given.params.insert(name.clone(), placeholder(name).into());
            }
        }
        let mut body = parts.body.map(value).transpose()?.map(json::without_nulls).filter(|body| !body.is_null());
        if let Some(base) =
            self.bound.base_body.as_ref().filter(|_| operation.risk != Risk::Read && parts.step.is_some())
        {
            let mut merged = base.clone();
            if let Some(own) = body {
                if !(merged.is_object() && own.is_object()) {
                    return Err(Error::input(phrase!(
                        Control::Data,
                        " cannot be joined with this shortcut's own body: both must be objects"
                    )));
                }
                json::extend(&mut merged, own);
            }
            body = Some(merged);
        }
        given.data = body.map_or(Data::None, Data::Value);
        if let Some(step) = parts.step {
            let paths = |template| {
                value(template).map(|files| {
                    json::items_or_self(&files)
                        .iter()
                        .filter_map(|file| file["path"].as_str().map(str::to_owned))
                        .collect::<Vec<_>>()
                })
            };
            for (field, template) in &step.files {
                given.flags.extend(
                    paths(template)?
                        .into_iter()
                        .map(|path| GivenFlag { name: field.clone(), value: Typed::File(path) }),
                );
            }
            if let Some(path) =
                step.body_file.as_ref().map(paths).transpose()?.and_then(|paths| paths.into_iter().next())
            {
                given.data = Data::File(path);
            }
        }
        let open = |path: &str, _| {
            let named = self.bound.files.iter().find(|(named, _)| named == path).map(|(_, source)| source.clone());
            named.ok_or_else(|| {
                Error::input(format!("a step may upload only a file that was given to a flag, and {path:?} was not"))
            })
        };
        let mut call = session.binder(&open).bind(operation, &given)?;
        if let Some(url) = parts.step.and_then(|step| step.url.as_ref()).filter(|_| !scope.is_made_up) {
            let is_safe =
                |url: &url::Url| url.scheme() == "https" || model::is_loopback(url) || session.auth.trusts(url, true);
            let url = model::http_url(&json::to_text(&value(url)?)).ok().filter(is_safe);
            call.target = Target::Url(url.ok_or_else(|| Error::failed("the step's url is no https URL"))?);
            // The caller's headers are for the API.
            call.headers.clear();
        }
        call.identity =
            Some(self.identity).filter(|_| self.shortcut.file.identity.is_some() || operation.identities.is_empty());
        // An undo only takes back what this run has made.
        (call.confirmed, call.if_not_exists) = (parts.step.is_none(), self.controls.if_not_exists);
        Ok(call)
    }

    fn undo_call(&self, session: &Session, index: usize, undo: &UndoCall, scope: &Scope, reply: &Val) -> Result<Call> {
        let operation = find(&session.api, &undo.call)
            .map_err(|message| self.shortcut.flawed(Flaw::at(&[&"steps", &index, &"undo"], message)))?;
        self.call(
            session,
            &operation,
            Parts { params: undo.params.as_ref(), body: undo.body.as_ref(), step: None },
            scope,
            reply,
        )
    }
}

/// The ledger's entry for a run as a whole. Each of its writes has one too.
fn own_entry(session: &Session, key: &Key, headers: &[(String, String)], identity: Identity) -> Result<Ledger> {
    let mut request = Request::new("RUN", session.servers().base(&[])?);
    let given = headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    session.connection.profile.family("header.").chain(given).for_each(|(name, value)| request.set_header(name, value));
    session.ledger(key, &request, identity)
}

/// The templates that a call is made from.
#[derive(Clone, Copy)]
struct Parts<'a> {
    params: Option<&'a Template>,
    body: Option<&'a Template>,
    /// `None` for an undo.
    step: Option<&'a Step>,
}

impl<'a> Parts<'a> {
    fn of(step: &'a Step) -> Self {
        Self { params: step.params.as_ref(), body: step.body.as_ref(), step: Some(step) }
    }
}
