//! An observer that keeps the whole answer in memory.

use std::time::Duration;

use serde_json::Value;

use super::{Cancellation, Layout, Notice, Observer, Outcome, Reply, Response, Watcher, dry_run_report};
use crate::error::{Effect, Error, Kind, Result};
use crate::interrupt::{self, WindDown};
use crate::pipeline::repeat;

/// Gathers an order's data as one JSON value. It reads no file and agrees to nothing.
#[derive(Default)]
pub struct Collector {
    value: Value,
    is_paged: bool,
    heeds_signals: bool,
    wind_down: Option<WindDown>,
    cancellation: Option<Cancellation>,
    waiting: Option<WindDown>,
    report: Option<Report>,
}

/// Hears a job's state, and how long it has been waited for.
type Report = Box<dyn FnMut(&str, Duration) + Send>;

/// An order's whole answer.
#[derive(Debug)]
pub struct Collected {
    /// The reply, the shortcut's result, every page's items as one array, or a dry run's report.
    pub value: Value,
    /// Says that it is not the whole, live answer.
    pub notice: Option<Notice>,
}

impl Collector {
    /// One that has a shortcut undo its steps on Ctrl-C. That is for a front end which owns the process.
    pub(crate) fn heeding_signals() -> Self {
        Self { heeds_signals: true, ..Self::default() }
    }

    /// The same, which gives up once it is cancelled.
    #[must_use]
    pub fn until(self, cancellation: Cancellation) -> Self {
        Self { cancellation: Some(cancellation), ..self }
    }

    /// The same, which tells `report` the state of a job that it waits for, and for how long it has.
    #[must_use]
    pub fn reporting(self, report: impl FnMut(&str, Duration) + Send + 'static) -> Self {
        Self { report: Some(Box::new(report)), ..self }
    }

    /// Observes `run`, which is [`Engine::run`](super::Engine::run) or [`Plan::run`](super::Plan::run).
    /// A list that fails midway gives only the error.
    pub fn collect(mut self, run: impl FnOnce(&mut dyn Observer) -> Result<Outcome>) -> Result<Collected> {
        match run(&mut self) {
            Ok(Outcome::Done(notice)) => Ok(Collected { value: self.value, notice }),
            Ok(Outcome::Previewed(previews)) => Ok(Collected { value: dry_run_report(&previews), notice: None }),
            Err(error) if self.is_paged && error.effect == Effect::NotSent => Err(repeat::without_pages(error)),
            Err(error) => Err(error),
        }
    }
}

impl Watcher for Collector {
    fn waiting(&mut self, state: &str, waited: Duration) {
        self.waiting = self.waiting.take().or_else(|| self.heeds_signals.then(WindDown::allow));
        self.report.iter_mut().for_each(|report| report(state, waited));
    }

    fn waited(&mut self) {
        self.waiting = None;
    }

    fn writes_begin(&mut self) {
        self.wind_down = self.heeds_signals.then(WindDown::allow);
    }

    fn is_asked_to_stop(&self) -> bool {
        self.heeds_signals && interrupt::is_asked_to_stop()
            || self.cancellation.as_ref().is_some_and(Cancellation::is_set)
    }

    fn cancellation(&self) -> Option<Cancellation> {
        let own = self.cancellation.clone();
        let is_stopped = |own: Option<Cancellation>| {
            move || interrupt::is_asked_to_stop() || own.as_ref().is_some_and(Cancellation::is_set)
        };
        if self.waiting.is_some() { Some(Cancellation::when(is_stopped(own))) } else { own }
    }
}

impl Observer for Collector {
    fn begin(&mut self, layout: &Layout) -> Result<()> {
        self.is_paged = layout.is_paged;
        if layout.is_paged {
            self.value = Value::Array(Vec::new());
        }
        Ok(())
    }

    fn reply(&mut self, reply: &mut Reply) -> Result<()> {
        reply.response.body.cancel_on(self.cancellation.clone());
        self.value = reply.value().map_err(|cause| Error::new(Kind::Incomplete, cause).within("the reply is lost"))?;
        Ok(())
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        self.value = value.clone();
        Ok(())
    }

    fn items(&mut self, items: Vec<Value>, _: Option<&Response>) -> Result<()> {
        if let Value::Array(all) = &mut self.value {
            all.extend(items);
        }
        Ok(())
    }
}
