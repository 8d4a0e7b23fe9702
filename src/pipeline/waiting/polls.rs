//! The polls of a wait, as a series for the one loop: how often, for how long, and when to give up.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::words::Meaning;
use crate::cancellation::Cancellation;
use crate::clock::Clock;
use crate::error::{Control, Error, Kind, Result, phrase};
use crate::model::PageLimits;
use crate::pipeline::Watcher;
use crate::pipeline::repeat::{Next, Novelty, Page, Progress, Repeat, Series, Turn};
use crate::text;

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// A state that cannot be read may be a passing one, so it is given this long to change.
const PATIENCE_WITH_UNKNOWN: Duration = Duration::from_secs(5);
/// How long after the time limit the last poll may take.
const LAST_POLL: Duration = Duration::from_secs(2);

/// Pauses that grow by half, so that a short job is seen soon and a long one costs few calls.
#[derive(Default)]
pub struct Pace {
    pauses: i32,
}

impl Pace {
    /// `asked` is the server's own `Retry-After`, in seconds.
    pub fn next(&mut self, asked: Option<u64>) -> Duration {
        let own = FIRST_PAUSE.mul_f64(1.5_f64.powi((self.pauses - 1).clamp(0, 10))).min(LONGEST_PAUSE);
        self.pauses = self.pauses.saturating_add(1);
        asked.filter(|seconds| *seconds > 0).map_or(own, Duration::from_secs)
    }
}

/// What one look at a job showed.
pub struct Look {
    pub meaning: Meaning,
    /// The state, or why it cannot be read, in a few words.
    pub said: String,
    /// The seconds until the next look, where the server asks.
    pub retry_after: Option<u64>,
}

impl Look {
    pub fn new(meaning: Meaning, said: impl AsRef<str>) -> Self {
        Self { meaning, said: text::shorten(&text::one_line(said.as_ref()), 300).into_owned(), retry_after: None }
    }
}

struct Polls<'a> {
    look: &'a mut dyn FnMut(&mut dyn Watcher) -> Result<Look>,
    clock: &'a Arc<dyn Clock>,
    started: Instant,
    limit: Duration,
    pace: Pace,
    /// A look that was had before the first poll.
    given: Option<Look>,
    last: Option<Look>,
    changed_at: Duration,
}

/// The watcher of one poll, which is given up with the wait.
struct Poll(Cancellation);

impl Watcher for Poll {
    fn cancellation(&self) -> Option<Cancellation> {
        Some(self.0.clone())
    }
}

impl Polls<'_> {
    fn waited(&self) -> Duration {
        self.clock.instant() - self.started
    }

    fn poll(&mut self, watcher: &dyn Watcher) -> Result<Look> {
        let (clock, outer, end) =
            (Arc::clone(self.clock), watcher.cancellation(), self.started + self.limit + LAST_POLL);
        let is_over = move || outer.as_ref().is_some_and(Cancellation::is_set) || clock.instant() > end;
        match (self.look)(&mut Poll(Cancellation::when(is_over))) {
            Err(error) if error.kind.is_temporary() => {
                // A good status with a body that cannot be read does not pass with time.
                let is_garbled = error.kind == Kind::Unavailable && error.status.is_some_and(|status| status < 300);
                let meaning = if is_garbled { Meaning::Unknown } else { Meaning::Running };
                Ok(Look {
                    retry_after: error.retry_after,
                    ..Look::new(meaning, format!("the last poll failed: {error}"))
                })
            }
            outcome => outcome,
        }
    }

    fn still_running(&self, why: impl Into<crate::error::Phrase>) -> Error {
        let state = self.last.as_ref().map(|last| format!(" ({})", last.said));
        let mut error = Error::new(Kind::StillRunning, phrase!(why.into(), state));
        error.retry_after = self.last.as_ref().and_then(|last| last.retry_after);
        error
    }
}

impl Series for &mut Polls<'_> {
    fn position(&self) -> u64 {
        0
    }

    fn turn(&mut self, _: &mut Progress, watcher: &mut dyn Watcher) -> Result<Turn> {
        let look = self.given.take().map_or_else(|| self.poll(watcher), Ok)?;
        let (waited, meaning, asked) = (self.waited(), look.meaning, look.retry_after);
        watcher.waiting(&look.said, waited);
        if self.last.as_ref().is_none_or(|last| (last.meaning, &last.said) != (meaning, &look.said)) {
            self.changed_at = waited;
        }
        self.last = Some(look);
        let left = self.limit.saturating_sub(waited);
        let next = match meaning {
            Meaning::Succeeded | Meaning::Steady | Meaning::Failed => Next::End(None),
            Meaning::Unknown if left.is_zero() || waited - self.changed_at >= PATIENCE_WITH_UNKNOWN => {
                let mut error = self.still_running("cannot tell whether the job has ended");
                error.remarks.push(phrase!("To say what its end looks like, give ", Control::WaitUntil.set_to("JQ")));
                Next::Stuck(error)
            }
            _ if left.is_zero() || asked.is_some_and(|asked| Duration::from_secs(asked) > left) => {
                let limit = jiff::SignedDuration::try_from(self.limit).unwrap_or_default();
                Next::Stuck(self.still_running(format!("it has not ended within the limit of {limit:#}")))
            }
            _ => Next::Later(self.pace.next(asked).min(left)),
        };
        Ok(Turn { page: Page::default(), novelty: Novelty::Nothing, next })
    }
}

/// Looks until the work has ended, well or badly, and gives the last look. Where it is not seen to end, the error
/// is `StillRunning`, or else that of a look.
pub fn until_ended(
    clock: &Arc<dyn Clock>,
    limit: Duration,
    given: Option<Look>,
    watcher: &mut dyn Watcher,
    look: &mut dyn FnMut(&mut dyn Watcher) -> Result<Look>,
) -> Result<Look> {
    watcher.waiting(given.as_ref().map_or("", |given| &given.said), Duration::ZERO);
    let (started, pace) = (clock.instant(), Pace::default());
    let mut polls = Polls { look, clock, started, limit, pace, given, last: None, changed_at: Duration::ZERO };
    let mut repeat = Repeat::new(&mut polls, PageLimits::default(), &**clock);
    let outcome = std::iter::from_fn(|| repeat.next_page(watcher).transpose()).try_for_each(|page| page.map(drop));
    drop(repeat);
    let is_interrupted = watcher.cancellation().is_some_and(|cancellation| cancellation.is_set());
    watcher.waited();
    match outcome {
        Err(_) if is_interrupted => Err(polls.still_running("the wait was interrupted")),
        outcome => outcome.and_then(|()| polls.last.ok_or_else(|| Error::failed("the job was never looked at"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clock::TestClock;
    use crate::pipeline::Unwatched;

    /// The number of polls, and how late the end is seen, for a job that takes this long.
    fn follow(takes: Duration, retry_after: Option<u64>) -> (usize, Duration) {
        let clock: Arc<dyn Clock> = Arc::new(TestClock::new());
        let (start, mut polls) = (clock.instant(), 0);
        let look = |meaning| Look { retry_after, ..Look::new(meaning, "") };
        let mut poll = |_: &mut dyn Watcher| {
            polls += 1;
            Ok(look(if clock.instant() - start >= takes { Meaning::Succeeded } else { Meaning::Running }))
        };
        until_ended(&clock, Duration::from_secs(600), Some(look(Meaning::Running)), &mut Unwatched, &mut poll).unwrap();
        (polls, clock.instant() - start - takes)
    }

    #[test]
    fn a_short_job_is_seen_soon_and_a_long_one_costs_few_polls() {
        assert!(follow(Duration::from_secs(1), None).1 < Duration::from_millis(500));
        assert_eq!(follow(Duration::from_secs(60), None).0, 19);
        assert_eq!(follow(Duration::from_secs(60), Some(20)), (3, Duration::ZERO));
    }
}
