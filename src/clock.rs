//! The time and waiting, behind a trait so that a test or an embedding program can supply its own.

use std::time::{Duration, Instant};

use jiff::Timestamp;

/// Tells the time, and waits.
pub trait Clock: Send + Sync {
    /// The time of day, which may jump.
    fn now(&self) -> Timestamp;

    /// A time that only goes forward, for measuring waits.
    fn instant(&self) -> Instant;

    /// Blocks the calling thread.
    fn sleep(&self, pause: Duration);

    /// The time of day in Unix seconds.
    fn unix_now(&self) -> i64 {
        self.now().as_second()
    }
}

pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Timestamp {
        Timestamp::now()
    }

    fn instant(&self) -> Instant {
        Instant::now()
    }

    fn sleep(&self, pause: Duration) {
        std::thread::sleep(pause);
    }
}

/// A clock that moves only by being slept on, and keeps each pause.
#[cfg(test)]
pub struct TestClock {
    start: Instant,
    pauses: std::sync::Mutex<Vec<Duration>>,
}

#[cfg(test)]
impl TestClock {
    pub const START: i64 = 1_800_000_000;

    pub fn new() -> Self {
        Self { start: Instant::now(), pauses: Default::default() }
    }

    pub fn pauses(&self) -> Vec<Duration> {
        self.pauses.lock().unwrap().clone()
    }
}

#[cfg(test)]
impl Clock for TestClock {
    fn now(&self) -> Timestamp {
        Timestamp::from_second(Self::START).unwrap() + self.pauses().iter().sum::<Duration>()
    }

    fn instant(&self) -> Instant {
        self.start + self.pauses().iter().sum::<Duration>()
    }

    fn sleep(&self, pause: Duration) {
        self.pauses.lock().unwrap().extend(Some(pause).filter(|pause| !pause.is_zero()));
    }
}
