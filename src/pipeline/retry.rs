//! Retries, only where they cannot duplicate anything.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{Watcher, watcher};
use crate::clock::Clock;
use crate::config::Profile;
use crate::error::{Effect, Kind, Result};
use crate::model::Risk;
use crate::parallel;

const DEFAULT_RETRIES: u64 = 2;
const DEFAULT_LONGEST_WAIT: Duration = Duration::from_secs(30);
const FIRST_BACKOFF: Duration = Duration::from_millis(250);

/// After a rate limit, no thread sends before this.
pub type Quiet = Mutex<Option<Instant>>;

pub struct Retry<'a> {
    pub retries: u64,
    pub longest_wait: Duration,
    pub risk: Risk,
    /// How long the API honours the request's idempotency key, if it has one.
    pub window: Option<Duration>,
    pub clock: &'a dyn Clock,
    pub quiet: &'a Quiet,
}

/// The pause before retry number `attempt`: doubling, and spread by `jitter` in 0 to 1.
fn backoff(attempt: u64, jitter: f64) -> Duration {
    FIRST_BACKOFF.mul_f64(f64::from(1 << attempt.min(5)) * (0.5 + jitter / 2.0))
}

impl<'a> Retry<'a> {
    /// `retries` is the caller's own number, which outranks the profile's.
    pub fn new(profile: &Profile, retries: Option<u32>, risk: Risk, clock: &'a dyn Clock, quiet: &'a Quiet) -> Self {
        Self {
            retries: retries.map(u64::from).or(profile.count("retries")).unwrap_or(DEFAULT_RETRIES),
            longest_wait: profile.duration("max-retry-wait").unwrap_or(DEFAULT_LONGEST_WAIT),
            risk,
            window: None,
            clock,
            quiet,
        }
    }

    /// The error's effect is that of all the attempts together.
    pub fn run<T>(&self, watcher: &mut dyn Watcher, mut next: impl FnMut(&mut dyn Watcher) -> Result<T>) -> Result<T> {
        let (started, mut is_in_doubt, mut attempt) = (self.clock.instant(), false, 0);
        loop {
            let quiet_until = *parallel::lock(self.quiet);
            let effect = if is_in_doubt { Effect::InDoubt } else { Effect::NotSent };
            if let Some(until) = quiet_until {
                let left = until.saturating_duration_since(self.clock.instant());
                watcher::pause(watcher, self.clock, left).map_err(|error| error.with_effect(effect))?;
            }
            let mut error = match next(watcher) {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            is_in_doubt |= error.effect != Effect::NotSent && self.risk != Risk::Read;
            error.effect = if is_in_doubt { Effect::InDoubt } else { Effect::NotSent };
            if !error.kind.is_temporary() || error.is_final {
                return Err(error);
            }
            let asked = error.retry_after.map(Duration::from_secs);
            let jitter = f64::from(uuid::Uuid::new_v4().as_bytes()[0]) / 255.0;
            let pause = asked.unwrap_or_else(|| backoff(attempt, jitter).min(self.longest_wait));
            if pause > self.longest_wait {
                let seconds = pause.as_secs();
                error.add_aside(format!("retry after {seconds} seconds"));
                return Err(error
                    .suggest(format!("Wait {seconds} seconds, as the server asks, and then run the same command.")));
            }
            let resumes_at = self.clock.instant() + pause;
            if error.kind == Kind::RateLimited && (attempt < self.retries || asked.is_some()) {
                let mut until = parallel::lock(self.quiet);
                *until = (*until).max(Some(resumes_at));
            }
            let is_safe = !is_in_doubt || self.window.is_some_and(|window| resumes_at - started < window);
            if attempt >= self.retries || !is_safe {
                return Err(error);
            }
            tracing::info!("retrying in {pause:?}: {error}");
            watcher.retrying(&error, pause);
            watcher::pause(watcher, self.clock, pause).map_err(|cancelled| cancelled.with_effect(error.effect))?;
            attempt += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clock::TestClock;
    use crate::error::Error;
    use crate::pipeline::watcher::Unwatched;

    /// The pauses in seconds, and the last error's effect, when every attempt fails in the same way.
    fn failing(risk: Risk, window: Option<u64>, effect: Effect, retry_after: u64) -> (Vec<u64>, Effect) {
        let (clock, quiet) = (TestClock::new(), Quiet::default());
        let retry = Retry {
            window: window.map(Duration::from_secs),
            ..Retry::new(&Profile::empty(), Some(3), risk, &clock, &quiet)
        };
        let mut error = Error::new(Kind::Unavailable, "down").with_effect(effect);
        error.retry_after = Some(retry_after);
        let last = retry.run(&mut Unwatched, |_| Err::<(), _>(error.clone())).unwrap_err();
        (clock.pauses().iter().map(Duration::as_secs).collect(), last.effect)
    }

    #[test]
    fn only_what_cannot_duplicate_is_retried() {
        assert_eq!(failing(Risk::Read, None, Effect::InDoubt, 20), (vec![20; 3], Effect::NotSent));
        assert_eq!(failing(Risk::Write, None, Effect::NotSent, 20), (vec![20; 3], Effect::NotSent));
        assert_eq!(failing(Risk::Write, None, Effect::InDoubt, 20), (vec![], Effect::InDoubt));
        assert_eq!(failing(Risk::Write, Some(50), Effect::InDoubt, 20), (vec![20; 2], Effect::InDoubt));
    }

    #[test]
    fn a_wait_past_the_cap_is_not_begun() {
        assert_eq!(failing(Risk::Read, None, Effect::NotSent, 31).0, [] as [u64; 0]);
    }

    #[test]
    fn backoff_doubles_to_a_ceiling() {
        let longest: Vec<_> = [0, 1, 2, 9].map(|attempt| backoff(attempt, 1.0).as_millis()).to_vec();
        assert_eq!(longest, [250, 500, 1000, 8000]);
        assert_eq!(backoff(0, 0.0).as_millis(), 125);
    }
}
