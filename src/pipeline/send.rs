//! The stages of sending one call, nested.

use std::time::Duration;

use super::classify::{self, Judge};
use super::redirect::{self, Redirects};
use super::retry::Retry;
use super::write::Write;
use super::{Cleared, Mode, Session, Watcher, advice, policy, require_consent, unfinished};
use crate::auth::Attached;
use crate::error::{Effect, Error, Kind, Result, phrase};
use crate::model::{Call, Notice, NoticeKind, Request, Risk};
use crate::request;
use crate::transport::{Purpose, Reply, Response};

impl Session {
    pub fn send(&self, call: &Call, watcher: &mut dyn Watcher) -> Result<Reply> {
        let cleared = self.clear(call)?;
        match (self.settings.mode, cleared.risk) {
            // A POST that is asked again could start its job again.
            (Mode::Live | Mode::Diff, Risk::Read) if cleared.request.method != "POST" => {
                let patience = crate::transport::patience(&self.connection.profile, self.settings.timeout);
                unfinished::until_ready(self.clock(), patience, watcher, |watcher| {
                    self.retried(call, &cleared, None, watcher)
                })
            }
            (Mode::Mock, _) | (Mode::Live | Mode::Diff, Risk::Read) => self.retried(call, &cleared, None, watcher),
            (Mode::Live, _) => self.written(call, &cleared, watcher),
            (Mode::DryRun | Mode::Diff, _) => Err(Error::failed("a dry run cannot send")),
        }
    }

    fn written(&self, call: &Call, cleared: &Cleared, watcher: &mut dyn Watcher) -> Result<Reply> {
        let Cleared { request, risk, identity } = cleared;
        if *risk == Risk::Destructive && !call.confirmed {
            require_consent(watcher, &format!("{} {}", request.method, self.redactor().masked_url(&request.url)))?;
        }
        let write = Write {
            books: self.books(),
            call,
            cleared,
            limits: self.policies()?.limits(request),
            host: policy::host_of(&request.url),
            encode: &|keyed| self.encode(keyed),
        };
        // Azure promises that the PUT or DELETE of a long-running operation may be repeated.
        let is_idempotent = call.operation.job.is_long_running && ["PUT", "DELETE"].contains(&request.method.as_str());
        let outcome = write.run(|request, window| {
            let window = window.or(is_idempotent.then_some(Duration::MAX));
            self.retried(call, &Cleared { request, risk: *risk, identity: *identity }, window, watcher)
        });
        match outcome {
            Err(error) if call.if_not_exists && classify::says_exists(&error, &call.operation) => {
                let message = phrase!("it exists already, so nothing was created (", error.message(), ")");
                let response = Response::local(error.status.unwrap_or(409), request.url.clone(), None, Vec::new());
                let mut reply = Reply::local(response, Notice::new(NoticeKind::Skipped, message));
                reply.is_stand_in = true;
                Ok(reply)
            }
            outcome => outcome,
        }
    }

    /// `window` is how long the API honours the key that the request carries, if it carries one.
    pub(super) fn retried(
        &self,
        call: &Call,
        cleared: &Cleared,
        window: Option<Duration>,
        watcher: &mut dyn Watcher,
    ) -> Result<Reply> {
        let retry = Retry { window, ..self.retry(cleared.risk) };
        retry.run(watcher, |watcher| {
            self.renewing(call, cleared, watcher).map_err(|error| error.masked(self.redactor()))
        })
    }

    fn retry(&self, risk: Risk) -> Retry<'_> {
        Retry::new(&self.connection.profile, self.settings.retries, risk, self.clock(), &self.quiet)
    }

    /// The longest that a retry is waited for.
    pub fn longest_wait(&self) -> Duration {
        self.retry(Risk::Read).longest_wait
    }

    /// One attempt, and a second with a new token where the server rejected the first one.
    pub(super) fn renewing(&self, call: &Call, cleared: &Cleared, watcher: &mut dyn Watcher) -> Result<Reply> {
        let mut attached = Attached::default();
        match (self.attempt(call, cleared, &mut attached, watcher), &attached) {
            (Err(error), Attached::Sent(Some(token)))
                if error.kind == Kind::Unauthenticated
                    && error.effect == Effect::NotSent
                    && self.auth.renew(cleared.identity, token)? =>
            {
                self.attempt(call, cleared, &mut Attached::default(), watcher)
            }
            (outcome, _) => outcome,
        }
    }

    fn attempt(
        &self,
        call: &Call,
        cleared: &Cleared,
        attached: &mut Attached,
        watcher: &mut dyn Watcher,
    ) -> Result<Reply> {
        let Cleared { request, identity, .. } = cleared;
        let size = request.sources().iter().map(|source| source.size()).sum();
        let cancellation = watcher.cancellation().filter(|_| cleared.risk == Risk::Read);
        let redirects = Redirects {
            check: &|next| self.check_redirect(next),
            trusts: &|url| self.auth.trusts(url, true),
            redactor: self.redactor(),
        };
        let mut whole = request.clone();
        self.apply_rules(&mut whole);
        let arrived = redirects.follow(whole, |mut request, may_sign| {
            *attached = match may_sign && self.settings.mode != Mode::Mock {
                true => self.auth.attach(&mut request, &call.operation, *identity, false)?,
                false => Attached::NotNeeded,
            };
            let purpose = Purpose::Call(&call.operation, cancellation.as_ref());
            Ok(self.connection.transport.send(&request, purpose, &mut |sent| watcher.uploading(sent, size))?)
        });
        watcher.attempted();
        let (mut response, was_accepted) = arrived?;
        response.body.cancel_on(cancellation);
        let judge = Judge {
            api: &self.api,
            redactor: self.redactor(),
            now: self.clock().now(),
            is_mock: self.settings.mode == Mode::Mock,
        };
        let judged = judge.reply(call, request, response, |error, response| {
            advice::advise(error, &self.auth, &self.api.info.errors, &call.operation, response, attached, *identity);
        });
        judged.map_err(|error| if was_accepted { redirect::after_acceptance(error) } else { error })
    }

    /// A GET with no credential, and whatever it is answered: for seeing whether the server can be reached.
    pub fn knock(&self, url: url::Url) -> Result<Response> {
        let request = Request::new("GET", url);
        self.policies()?.judge_download(&request)?;
        Ok(self.connection.transport.send(&request, Purpose::Call(&Default::default(), None), &mut |_| {})?)
    }

    fn check_redirect(&self, next: &Request) -> Result<()> {
        let operation = request::operation_at(&self.api, self.servers(), &next.method, &next.url)?;
        self.policies()?.judge(self.as_caller(), &operation, next).map(drop)
    }
}
