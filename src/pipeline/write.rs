//! What only a write goes through: confirmation, the ledger, the breaker and the audit log.

use super::{Cleared, Ledger, Mode, Past, Session, audit, breaker, key, retry};
use crate::error::{Again, Error, Kind, Result};
use crate::model::{self, Call, Identity, Key, Request};
use crate::text;
use crate::transport::Reply;

impl Session {
    /// Gets agreement to something destructive: a terminal asks, and anything else is refused.
    pub fn confirm(&self, what: &str) -> Result<()> {
        let refusal = |message: String| {
            Error::new(Kind::ConfirmationRequired, message).again(Again::With("yes".to_owned(), None))
        };
        let world = &self.home.world;
        if !(self.settings.may_ask && world.is_interactive()) {
            return Err(refusal(format!("{what} is destructive and needs --yes; nothing was sent")));
        }
        world
            .stderr
            .write(format!("{} is destructive. Go ahead? [y/N] ", text::one_line(&crate::secret::redact(what))))?;
        let answer = std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
        if matches!(answer.trim(), "y" | "Y" | "yes") {
            Ok(())
        } else {
            Err(refusal("not confirmed; nothing was sent".to_owned()))
        }
    }

    /// The entry of a key, for calls to `url`'s origin.
    pub fn ledger(&self, key: &Key, url: &url::Url, identity: Identity) -> Result<Ledger> {
        Ledger::open(&self.home.paths, [&model::origin(url), &self.auth.profile.name, identity.name()], key)
    }

    pub(super) fn write(&self, call: &Call, mut cleared: Cleared) -> Result<Reply> {
        if self.settings.mode != Mode::Live {
            return Err(Error::failed("a dry run cannot write"));
        }
        let plain = cleared.request.clone();
        let rule = call.operation.idempotency.as_ref();
        let mut ledger = call.key.as_ref().map(|key| self.ledger(key, &plain.url, cleared.identity)).transpose()?;
        let generation = ledger.as_ref().map_or(0, Ledger::generation);
        let placed = key::place(call, generation);
        if let Some(keyed) = placed.as_ref().and_then(|placed| placed.call.as_ref()) {
            cleared.request = self.encode(keyed)?;
        }
        let window = rule.filter(|_| placed.is_some()).map(|rule| rule.window);
        let shown_key =
            call.key.as_ref().map(|key| key.given.clone()).or(placed.as_ref().map(|placed| placed.value.clone()));
        let with_key = |mut error: Error| {
            error.idempotency_key.clone_from(&shown_key);
            error
        };

        let mut was_in_doubt = false;
        if let Some(ledger) = &mut ledger {
            match ledger.past(&plain, window).map_err(with_key)? {
                Past::Done(reply) => return Ok(*reply),
                Past::InDoubt => was_in_doubt = true,
                Past::Nothing => {}
            }
        }
        breaker::count(self, &cleared)?;
        let attempt = audit::begin(self, &call.operation, &cleared.request, shown_key.as_deref())?;
        let started = crate::time::unix_now();
        if let Some(ledger) = ledger.as_mut().filter(|_| !was_in_doubt) {
            ledger.begin(&plain, started).inspect_err(|error| attempt.end(Err(error)))?;
        }

        let outcome = match retry::send(self, call, &cleared, window.is_some()) {
            Ok(mut reply) => {
                if let Some(ledger) = &mut ledger {
                    ledger.complete(&mut reply);
                }
                Ok(reply)
            }
            Err(fault) if !fault.may_have_landed && !was_in_doubt => {
                if let Some(ledger) = &mut ledger {
                    ledger.free();
                }
                Err(with_key(fault.error))
            }
            Err(fault) => {
                let made = placed.filter(|placed| placed.call.is_some() && ledger.is_none());
                let can_resend = window.is_some() && (made.is_some() || ledger.is_some());
                if let Some(made) = made {
                    self.record_made_key(made.value, &plain, cleared.identity, started);
                }
                Err(with_key(unknown_outcome(fault.error, shown_key.clone().filter(|_| can_resend))))
            }
        };
        attempt.end(outcome.as_ref().map(|reply| reply.response.status));
        outcome
    }

    /// A rerun with a key that ocli made must know when the API's window for it opened.
    fn record_made_key(&self, given: String, request: &Request, identity: Identity, started: i64) {
        let entry = self.ledger(&Key { given, part: None }, &request.url, identity);
        if let Err(cause) = entry.and_then(|mut entry| entry.begin(request, started)) {
            tracing::info!("the key is not in the ledger: {cause}");
        }
    }

    /// After a finished write was undone: its key may be used again, and the API must see it as new.
    pub fn forget(&self, call: &Call, was_undone: bool) -> Result<()> {
        let Some(key) = call.key.as_ref().filter(|_| self.settings.mode == Mode::Live) else { return Ok(()) };
        let Cleared { request, identity, .. } = self.clear(call)?;
        let ledger = self.ledger(key, &request.url, identity)?;
        if was_undone { ledger.undo() } else { ledger.discard() }
    }
}

fn unknown_outcome(cause: Error, resend_key: Option<String>) -> Error {
    let error = cause.within("the write may or may not have happened").into_kind(Kind::OutcomeUnknown);
    match resend_key {
        Some(key) => error.again(Again::With("idempotency-key".to_owned(), Some(key))),
        None => error.suggest("Read the resource to see whether it happened before you send it again."),
    }
}
