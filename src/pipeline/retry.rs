//! Retries, only where they cannot duplicate anything.

use std::time::{Duration, Instant};

use super::exchange::{self, Fault};
use super::{Cleared, Session};
use crate::error::Kind;
use crate::model::{Call, Risk};
use crate::parallel;
use crate::transport::Reply;

const DEFAULT_RETRIES: u64 = 2;
const DEFAULT_LONGEST_WAIT: Duration = Duration::from_secs(30);
const FIRST_BACKOFF: Duration = Duration::from_millis(250);

/// The pause before retry number `attempt`: doubling, and spread by `jitter` in 0 to 1.
fn backoff(attempt: u64, jitter: f64) -> Duration {
    FIRST_BACKOFF.mul_f64(f64::from(1 << attempt.min(5)) * (0.5 + jitter / 2.0))
}

impl Session {
    /// The longest that a retry is waited for.
    pub fn longest_wait(&self) -> Duration {
        self.auth.profile.duration("max-retry-wait").unwrap_or(DEFAULT_LONGEST_WAIT)
    }
}

/// `is_keyed` says that the request carries a key that the API is known to honour.
pub fn send(session: &Session, call: &Call, cleared: &Cleared, is_keyed: bool) -> Result<Reply, Fault> {
    let profile = &session.auth.profile;
    let retries = session.settings.retries.map(u64::from).or(profile.count("retries")).unwrap_or(DEFAULT_RETRIES);
    let longest_wait = session.longest_wait();
    let window = call.operation.idempotency.as_ref().filter(|_| is_keyed).map(|rule| Duration::from_secs(rule.window));
    let quiet_until = || parallel::lock(&session.quiet_until);
    let (started, mut may_have_landed, mut attempt) = (Instant::now(), false, 0);
    loop {
        let pause = quiet_until().map(|until| until.saturating_duration_since(Instant::now()));
        std::thread::sleep(pause.unwrap_or_default());
        let mut fault = match exchange::attempt(session, call, cleared) {
            Ok(reply) => return Ok(reply),
            Err(fault) => fault,
        };
        may_have_landed |= fault.may_have_landed && cleared.risk != Risk::Read;
        fault.may_have_landed = may_have_landed;
        let asked = fault.error.retry_after.map(Duration::from_secs);
        let wait = asked.unwrap_or_else(|| {
            backoff(attempt, f64::from(uuid::Uuid::new_v4().as_bytes()[0]) / 255.0).min(longest_wait)
        });
        if wait > longest_wait && fault.error.kind.is_temporary() {
            fault.error.suggestion =
                format!("Wait {} seconds, as the server asks, and then run the same command.", wait.as_secs());
            fault.error.message += &format!(" (retry after {} seconds)", wait.as_secs());
            return Err(fault);
        }
        if fault.error.kind == Kind::RateLimited && (attempt < retries || asked.is_some()) {
            let mut until = quiet_until();
            *until = (*until).max(Some(Instant::now() + wait));
        }
        let is_safe = !may_have_landed || window.is_some_and(|window| started.elapsed() + wait < window);
        if attempt >= retries || !fault.error.kind.is_temporary() || !is_safe {
            return Err(fault);
        }
        tracing::info!("retrying in {wait:?}: {}", crate::secret::redact(&fault.error.message));
        let stderr = &session.home.world.stderr;
        if stderr.is_terminal && session.settings.shows_progress && wait >= Duration::from_secs(1) {
            let cause = crate::text::one_line(&crate::secret::redact(&fault.error.message));
            stderr.say(format!("{}; trying again in {} s", crate::text::shorten(&cause, 50), wait.as_secs()));
        }
        std::thread::sleep(wait);
        attempt += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backoff_doubles_to_a_ceiling() {
        let longest: Vec<_> = [0, 1, 2, 9].map(|attempt| backoff(attempt, 1.0).as_millis()).to_vec();
        assert_eq!(longest, [250, 500, 1000, 8000]);
        assert_eq!(backoff(0, 0.0).as_millis(), 125);
    }
}
