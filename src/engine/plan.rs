//! An order with its input checked, ready to be previewed or run.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::{Layout, Observer, Order, Outcome};
use crate::command::Command;
use crate::error::{Control, Effect, Error, Kind, Result, phrase};
use crate::model::{Call, Location, Notice, PageLimits, Risk, Rows, Wait};
use crate::pipeline::repeat::Repeat;
use crate::pipeline::{Demand, Mode, Preview, Session, Unwatched, Watcher, waiting};
use crate::request::{self, Data, Input, Opener};
use crate::resource::{self, Listings};
use crate::shortcut::{Finished, Run};
use crate::{files, json, text};

/// An order with its input checked. [`Engine::plan`](super::Engine::plan) gives one.
pub struct Plan {
    session: Arc<Session>,
    job: Job,
    is_keyed: bool,
    wait: Wait,
    match_on: Vec<String>,
    listings: Option<Arc<Listings>>,
}

enum Job {
    Single(Call),
    AllPages(Call, PageLimits),
    Shortcut(Box<Run>),
    Derived(Box<resource::Run>),
}

impl Job {
    fn bind(
        session: &Session,
        Order { command, input, controls, .. }: &Order,
        open: Opener,
        listings: &Option<Arc<Listings>>,
    ) -> Result<Self> {
        if controls.key.as_ref().is_some_and(|key| key.given.trim().is_empty()) {
            return Err(Error::input(phrase!(Control::IdempotencyKey, " is empty")));
        }
        let (is_derived, looks) = (matches!(command.command, Command::Derived(_)), controls.if_not_exists);
        if !is_derived && (controls.edit_with.is_some() || !looks && !controls.match_on.is_empty()) {
            let message = phrase!(
                Control::EditWith,
                " is for +edit, and ",
                Control::MatchOn,
                " for +ensure or ",
                Control::IfNotExists
            );
            return Err(Error::usage(message));
        }
        let mut call = match &command.command {
            Command::Derived(resource) => {
                let run =
                    resource::Run::new(session, Arc::clone(resource), input, open, controls.clone(), listings.clone())?;
                return Ok(Self::Derived(Box::new(run)));
            }
            Command::Generated(operation) => session.binder(open).bind(operation, input)?,
            Command::Raw { method, path } => {
                let mut input = input.clone();
                let (operation, url) =
                    request::locate_raw(&session.api, session.servers(), method, path, &mut input.params)?;
                let is_labelled = input.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type"));
                if input.content_type.is_none() && !is_labelled && !operation.takes_files() {
                    input.content_type = session.rules_at(&url).iter().rev().find_map(|rule| rule.content_type.clone());
                }
                session.binder(open).bind_raw(&operation, url, &input)?
            }
            Command::Shortcut(shortcut) => {
                let run = Run::new(session, Arc::clone(shortcut), input, open, controls.clone())?;
                return Ok(Self::Shortcut(Box::new(run)));
            }
        };
        (call.key, call.confirmed, call.if_not_exists) =
            (controls.key.clone(), controls.confirmed, controls.if_not_exists);
        if looks {
            resource::check_can_look(session, &call, &controls.match_on)?;
        }
        let rule = call.operation.job.rule.clone().filter(|_| controls.wait.follows_job);
        for (name, value) in rule.into_iter().flat_map(|rule| rule.body) {
            if call.get(Location::Body, &name).is_none() {
                call.set(Location::Body, &name, value);
            }
        }
        Ok(if controls.all_pages { Self::AllPages(call, controls.pages) } else { Self::Single(call) })
    }

    fn risk(&self, session: &Session) -> Result<Risk> {
        match self {
            Self::Single(call) | Self::AllPages(call, _) => session.check(call),
            Self::Shortcut(run) => Ok(run.risk()),
            Self::Derived(run) => run.check(session),
        }
    }

    fn layout(&self) -> Layout {
        match self {
            Self::Single(call) | Self::AllPages(call, _) => Layout {
                is_paged: matches!(self, Self::AllPages(..)),
                rows: Rows::of(&call.operation),
                columns: call.operation.columns.clone(),
            },
            Self::Derived(_) => Layout { is_paged: false, rows: Rows::none(), columns: Vec::new() },
            Self::Shortcut(run) => Layout {
                is_paged: run.is_paged(),
                rows: Rows::at(run.shortcut.file.rows.as_deref()),
                columns: run.shortcut.file.columns.clone(),
            },
        }
    }
}

impl Plan {
    pub(super) fn new(
        session: Arc<Session>,
        order: &Order,
        open: Opener,
        listings: Option<Arc<Listings>>,
    ) -> Result<Self> {
        let job = Job::bind(&session, order, open, &listings).map_err(|error| error.masked(session.redactor()))?;
        let wait = order.controls.wait.clone();
        let only_limits_steps = !wait.is_asked() && matches!(&job, Job::Shortcut(run) if run.waits());
        if wait != Wait::default() && !only_limits_steps {
            session.check_wait(&wait, job.risk(&session)? != Risk::Read)?;
        }
        if order.controls.all_pages && (wait.until.is_some() || wait.fail.is_some()) {
            let filters = phrase!(Control::WaitUntil, " and ", Control::WaitFail);
            return Err(Error::usage(phrase!(filters, " judge one reply, so they cannot go with ", Control::PageAll)));
        }
        Ok(Self {
            session,
            job,
            is_keyed: order.controls.key.is_some(),
            wait,
            match_on: order.controls.match_on.clone(),
            listings,
        })
    }

    /// Applies every check that needs nothing sent, policy among them, and gives the highest risk.
    pub fn check(&self) -> Result<Risk> {
        let risk = match &self.job {
            Job::Single(call) => self.session.check(call),
            Job::Derived(run) => run.check(&self.session),
            _ => self
                .preview(&mut Unwatched)
                .map(|previews| previews.iter().map(|preview| preview.risk).max().unwrap_or_default()),
        };
        risk.map_err(|error| error.masked(self.session.redactor()))
    }

    /// What tells its write from any other, however the order's `input` spells it. `None` for a read.
    pub(crate) fn fingerprint(&self, input: &Input) -> Result<Option<String>> {
        Ok(match &self.job {
            Job::Single(call) | Job::AllPages(call, _)
                if (self.wait.follows_job || matches!(self.job, Job::Single(_)))
                    && (call.operation.risk != Risk::Read
                        || call.operation.is_guessed_read
                        || self.check()? != Risk::Read) =>
            {
                Some(self.session.fingerprint(call)?)
            }
            Job::Derived(run) => Some(run.fingerprint(&self.session)?),
            // Its bound flags may rest on the clock.
            Job::Shortcut(run) if run.risk() != Risk::Read => {
                let given = input.params.iter().filter(|(_, value)| !value.is_null());
                let flags: json::Object =
                    given.map(|(name, value)| (text::kebab(name), json::to_text(value).into())).collect();
                let data = if let Data::Value(data) = &input.data { data } else { &Value::Null };
                let mut said = serde_json::json!([self.session.api.name, run.shortcut.name, flags, data]);
                said.sort_all_objects();
                Some(files::digest([said.to_string()]))
            }
            _ => None,
        })
    }

    /// Adds the writes that it will send to what the breaker must allow. One that its key replays is none.
    pub(crate) fn add_demand(&self, demand: &mut Demand) -> Result<()> {
        let session = &self.session;
        match &self.job {
            _ if session.settings.mode == Mode::Mock => Ok(()),
            Job::Single(call) if !session.was_sent(call)? => session.add_call(demand, call),
            Job::Shortcut(run) if !run.is_resumed(session)? => {
                run.rehearse(session)?.iter().try_for_each(|each| session.add_demand(demand, &each.request, each.risk))
            }
            _ => Ok(()),
        }
    }

    /// For an ensure: what tells its resource from every other, and the same in words.
    pub(crate) fn identity(&self) -> Result<Option<(String, String)>> {
        if let Job::Derived(run) = &self.job { run.identity(&self.session) } else { Ok(None) }
    }

    /// The longest wait that a server may ask for before a call is given up.
    pub fn longest_wait(&self) -> Duration {
        self.session.longest_wait()
    }

    /// Carries it out, or in a dry run shows what that would send.
    pub fn run(&self, observer: &mut dyn Observer) -> Result<Outcome> {
        let outcome = observer.begin(&self.job.layout()).and_then(|()| match self.session.settings.mode {
            Mode::DryRun | Mode::Diff => self.preview(observer).map(Outcome::Previewed),
            Mode::Mock => self.send(observer).map(|_| Outcome::Done(Some(Notice::mock()))),
            Mode::Live => self.send(observer).map(Outcome::Done),
        });
        let keeps_listings_true = match &self.job {
            Job::Derived(run) => {
                !run.resource.is_edit() && outcome.as_ref().err().is_none_or(|error| error.effect == Effect::NotSent)
            }
            Job::Single(call) | Job::AllPages(call, _) => {
                call.operation.risk == Risk::Read || call.if_not_exists && call.operation.method == "POST"
            }
            Job::Shortcut(run) => run.risk() == Risk::Read,
        };
        self.listings.iter().filter(|_| !keeps_listings_true).for_each(|listings| listings.forget());
        outcome.map_err(|mut error| {
            if self.is_keyed && error.effect == Effect::Done {
                error.effect = Effect::Resendable;
            }
            error.masked(self.session.redactor())
        })
    }

    fn preview(&self, watcher: &mut dyn Watcher) -> Result<Vec<Preview>> {
        let session = &self.session;
        match &self.job {
            Job::Single(call) | Job::AllPages(call, _) if self.wait.is_asked() => {
                let mut preview = session.preview(call, true)?;
                preview.notes.insert("wait".to_owned(), session.foresee(call, &self.wait)?);
                Ok(vec![preview])
            }
            Job::Single(call) => Ok(vec![session.preview(call, true)?]),
            Job::AllPages(call, _) => Ok(vec![session.preview(&session.first_page(call)?, true)?]),
            Job::Shortcut(run) => run.rehearse(session),
            Job::Derived(run) => run.preview(session, watcher),
        }
    }

    fn send(&self, observer: &mut dyn Observer) -> Result<Option<Notice>> {
        let session = &self.session;
        match &self.job {
            Job::Single(call) => self.single(call, observer),
            Job::Derived(run) => {
                let (done, notice) = run.execute(session, observer)?;
                observer
                    .value(&done)
                    .map(|()| notice)
                    .map_err(|error| after_success(error, Risk::Write, Some(done.to_string())))
            }
            Job::AllPages(call, limits) if self.wait.is_asked() => {
                let mut result = session.wait(call, &self.wait, session.filters(&self.wait)?, observer)?.call;
                Arc::make_mut(&mut result.operation).paging.clone_from(&call.operation.paging);
                let listed = session.pages(&result, *limits).and_then(|pages| hand_over(pages, observer));
                listed.map_err(|error| after_success(error, call.operation.risk, None))
            }
            Job::AllPages(call, limits) => hand_over(session.pages(call, *limits)?, observer),
            Job::Shortcut(run) if run.is_paged() => hand_over(run.pages(session), observer),
            Job::Shortcut(run) => match run.execute(session, observer)? {
                Finished::Skipped(notice) => Ok(Some(notice)),
                Finished::Download(mut reply) => observer
                    .reply(&mut reply)
                    .map(|()| reply.notice)
                    .map_err(|error| after_success(error, run.risk(), None)),
                Finished::Value(made) => {
                    observer
                        .value(&made.value)
                        .map_err(|error| after_success(error, run.risk(), Some(made.value.to_string())))?;
                    Ok(made.notice)
                }
            },
        }
    }

    fn single(&self, call: &Call, observer: &mut dyn Observer) -> Result<Option<Notice>> {
        let (session, risk, finished) = (&self.session, call.operation.risk, OnceCell::new());
        let send = |call: &Call, watcher: &mut dyn Watcher| {
            if !self.wait.is_asked() {
                let mut reply = session.send(call, watcher)?;
                session.note_pending(call, &mut reply, true);
                return Ok(reply);
            }
            let waiting::Finished { reply, call } =
                session.wait(call, &self.wait, session.filters(&self.wait)?, watcher)?;
            finished.get_or_init(|| call);
            Ok(reply)
        };
        let mut reply =
            resource::unless_it_exists(session, call, &self.match_on, self.listings.as_deref(), observer, send)?;
        let call = finished.get().unwrap_or(call);
        let kept =
            reply.first().filter(|_| risk != Risk::Read).map(|first| String::from_utf8_lossy(first).into_owned());
        reply.needs_outline = reply.outline.is_none() && self.session.may_page_in_body(call, &reply);
        observer.reply(&mut reply).map_err(|error| after_success(error, risk, kept))?;
        Ok(reply.notice.take().or_else(|| self.session.page_notice(call, &reply)))
    }
}

fn hand_over(mut pages: Repeat, observer: &mut dyn Observer) -> Result<Option<Notice>> {
    while let Some(page) = pages.next_page(observer)? {
        observer.items(page.items, page.response.as_ref())?;
    }
    Ok(pages.notice())
}

/// A failure to hand over the result of a write must not read as a reason to send it again.
fn after_success(mut error: Error, risk: Risk, reply: Option<String>) -> Error {
    const LONGEST_KEPT: usize = 4000;
    if risk == Risk::Read || error.kind == Kind::OutputClosed {
        return error;
    }
    error.details = reply
        .map(|reply| text::shorten(&reply, LONGEST_KEPT).into_owned())
        .map(|reply| reply.parse().unwrap_or(Value::String(reply)));
    error
        .within("the call succeeded, but its result could not be printed")
        .into_kind(Kind::Incomplete)
        .with_effect(Effect::Done)
        .suggest("Do not send it again: it has taken effect.")
}
