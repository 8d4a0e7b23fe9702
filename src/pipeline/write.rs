//! What only a write goes through: the ledger, the breaker and the audit log.

use std::time::Duration;

use super::books::Books;
use super::breaker::{self, Limit};
use super::{Cleared, Ledger, Past, audit, key};
use crate::error::{Again, Control, Effect, Error, Kind, Result};
use crate::model::{Call, Key, Request};
use crate::transport::Reply;

pub(super) struct Write<'a> {
    pub books: Books<'a>,
    pub call: &'a Call,
    pub cleared: &'a Cleared,
    /// The breaker's limits, and the host that it counts for.
    pub limits: Vec<Limit>,
    pub host: String,
    /// Encodes the call again, once it has been given its key.
    pub encode: &'a dyn Fn(&Call) -> Result<Request>,
}

impl Write<'_> {
    /// `next` sends the request. It is told how long the API honours the key in it, if there is one.
    pub fn run(&self, next: impl FnOnce(Request, Option<Duration>) -> Result<Reply>) -> Result<Reply> {
        let (Self { books, call, .. }, Cleared { request: plain, risk, identity }) = (self, self.cleared);
        let mut ledger = call.key.as_ref().map(|key| books.ledger(key, plain, *identity)).transpose()?;
        let placed = key::place(call, ledger.as_ref().map_or(0, Ledger::generation));
        let keyed = placed.as_ref().and_then(|placed| placed.call.as_ref());
        let request = keyed.map_or_else(|| Ok(plain.clone()), self.encode)?;
        let window = call.operation.idempotency.as_ref().filter(|_| placed.is_some()).map(|rule| rule.window);
        let shown_key =
            call.key.as_ref().map(|key| key.given.clone()).or(placed.as_ref().map(|placed| placed.value.clone()));
        let with_key = |mut error: Error| {
            error.idempotency_key.clone_from(&shown_key);
            error
        };

        let was_in_doubt =
            match ledger.as_mut().map(|ledger| ledger.past(plain, window)).transpose().map_err(with_key)? {
                Some(Past::Done(reply)) => return Ok(*reply),
                Some(Past::InDoubt) => true,
                Some(Past::Nothing) | None => false,
            };
        let started = books.home.world.clock.unix_now();
        breaker::count(&books.home.paths, &self.limits, &self.host, *risk, started)?;
        let attempt = audit::begin(books, &call.operation, &request, shown_key.as_deref(), started)?;
        if let Some(ledger) = ledger.as_mut().filter(|_| !was_in_doubt) {
            ledger.begin(plain, started).inspect_err(|error| attempt.end(Err(error)))?;
        }

        let outcome = match next(request, window.map(Duration::from_secs)) {
            Ok(mut reply) => {
                ledger.iter_mut().for_each(|ledger| ledger.complete(plain, &mut reply));
                Ok(reply)
            }
            Err(error) if error.effect == Effect::NotSent && !was_in_doubt => {
                ledger.iter_mut().for_each(Ledger::free);
                Err(with_key(error))
            }
            Err(error) => {
                let made = placed.filter(|placed| placed.call.is_some() && ledger.is_none());
                let can_resend = window.is_some() && (made.is_some() || ledger.is_some());
                made.into_iter().for_each(|made| self.record_made_key(made.value, started));
                Err(with_key(unknown_outcome(error, shown_key.clone().filter(|_| can_resend))))
            }
        };
        attempt.end(outcome.as_ref().map(|reply| reply.response.status));
        outcome
    }

    /// A rerun with a key that ocli made must know when the API's window for it opened.
    fn record_made_key(&self, given: String, started: i64) {
        let Cleared { request, identity, .. } = self.cleared;
        let entry = self.books.ledger(&Key { given, part: None }, request, *identity);
        if let Err(cause) = entry.and_then(|mut entry| entry.begin(request, started)) {
            tracing::info!("the key is not in the ledger: {cause}");
        }
    }
}

fn unknown_outcome(cause: Error, resend_key: Option<String>) -> Error {
    let error = cause.within("the write may or may not have happened").into_kind(Kind::OutcomeUnknown);
    match resend_key {
        Some(key) => error.with_effect(Effect::Resendable).suggest(Again::with(Control::IdempotencyKey.set_to(key))),
        None => error
            .with_effect(Effect::InDoubt)
            .suggest("Read the resource to see whether it happened before you send it again."),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::clock::{Clock, TestClock};
    use crate::config::Home;
    use crate::model::{Idempotency, Identity, Operation, Risk};
    use crate::secret::Redactor;
    use crate::world::World;

    #[test]
    fn a_write_in_doubt_is_resent_only_while_the_api_honours_its_key() {
        let (folder, clock) = (tempfile::tempdir().unwrap(), Arc::new(TestClock::new()));
        let world = World::piped(Default::default(), std::io::sink(), std::io::sink()).with_clock(clock.clone());
        let home = Home::open(Arc::new(world.with_variable("OCLI_HOME", folder.path().to_str().unwrap()))).unwrap();
        let rule = Idempotency { window: 300, ..Idempotency::default() };
        let mut call = Call::new(Arc::new(Operation { idempotency: Some(rule), ..Operation::default() }));
        call.key = Some(Key { given: "k".to_owned(), part: None });
        let request = Request::new("POST", "http://api.test/things".parse().unwrap());
        let write = Write {
            books: Books { home: &home, api: None, profile: "default", redactor: &Redactor::default(), auth: None },
            call: &call,
            cleared: &Cleared { request: request.clone(), risk: Risk::Write, identity: Identity::User },
            limits: Vec::new(),
            host: "api.test".to_owned(),
            encode: &|_| Ok(request.clone()),
        };
        let after = |seconds| {
            clock.sleep(Duration::from_secs(seconds));
            let lose = |_, _| Err(Error::new(Kind::Unavailable, "lost").with_effect(Effect::InDoubt));
            let error = write.run(lose).err().unwrap();
            (error.effect, error.is_from_ledger)
        };
        assert_eq!(
            [0, 299, 1].map(after),
            [(Effect::Resendable, false), (Effect::Resendable, false), (Effect::InDoubt, true)]
        );
    }
}
