//! Batches: NDJSON in, NDJSON out in the same order. Every line is checked before any is sent.

mod keys;
mod read;
mod spelling;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::command::Selection;
use crate::engine::{Collected, Collector, Controls, Input, Mode, Notice, NoticeKind, Observer, Plan, Risk};
use crate::error::{Effect, Error, Kind, Result, Spelling, Task};
use crate::interrupt::{self, WindDown};
use crate::pipeline::{Demand, require_consent};
use crate::{parallel, text};
use spelling::Lines;

/// After this many failures in a row, the rest is not sent.
const MAX_FAILURES_IN_A_ROW: usize = 5;

struct Entry {
    id: Value,
    plan: Plan,
    risk: Risk,
    /// Whether its key is derived from the batch's.
    has_batch_key: bool,
}

pub struct Batch<'a> {
    shared: &'a Shared<'a>,
    entries: Vec<Entry>,
}

/// What every line starts from.
pub struct Shared<'a> {
    pub selection: &'a Selection,
    pub input: &'a Input,
    pub controls: &'a Controls,
    /// The spelling of the command that runs the batch.
    pub command_line: &'a dyn Spelling,
}

impl Shared<'_> {
    fn spelling(&self) -> Lines<'_> {
        Lines { command_line: self.command_line }
    }
}

/// What came of one line.
enum Outcome {
    Done(Box<Collected>),
    Failed(Error),
    /// With the reason.
    NotSent(String),
}

/// Decides when the rest of a batch is not to be sent.
#[derive(Default)]
struct Brake {
    failures_in_a_row: AtomicUsize,
    reason: OnceLock<String>,
}

impl Brake {
    fn note(&self, entry: &Entry, outcome: &Result<Collected>) {
        let Err(error) = outcome else { return self.failures_in_a_row.store(0, Ordering::Relaxed) };
        // Lines in doubt stand side by side after a kill, and must not bar the way to those behind them.
        if error.is_from_ledger {
            return;
        }
        let failures = self.failures_in_a_row.fetch_add(1, Ordering::Relaxed) + 1;
        if error.kind == Kind::BreakerOpen {
            self.apply("the breaker stopped the batch");
        } else if error.retry_after.is_some_and(|wait| wait > entry.plan.longest_wait().as_secs()) {
            self.apply("the server asked for a long wait");
        } else if failures >= MAX_FAILURES_IN_A_ROW {
            self.apply(&format!("the batch stopped after {failures} failures in a row"));
        }
    }

    fn apply(&self, reason: &str) {
        self.reason.get_or_init(|| reason.to_owned());
    }
}

#[derive(Default)]
struct Tally {
    succeeded: usize,
    errors: Vec<Error>,
    unsent: usize,
    /// The lines whose result is one page of several.
    partial: u64,
    /// The lines whose result is not the finished, whole answer in another way.
    unfinished: IndexMap<NoticeKind, u64>,
}

impl<'a> Batch<'a> {
    /// `observer` opens the files that the lines name, and is asked about the destructive ones.
    pub fn prepare(shared: &'a Shared, text: &str, observer: &mut dyn Observer) -> Result<Self> {
        let batch = Self { shared, entries: read::entries(shared, text, observer)? };
        let (home, mut demand) = (&shared.selection.home, Demand::default());
        let mut writing = batch.entries.iter().filter(|entry| entry.risk != Risk::Read);
        writing.try_for_each(|entry| entry.plan.add_demand(&mut demand))?;
        demand.check(&home.paths, home.world.clock.unix_now())?;
        let destructive = batch.live_risks().filter(|risk| *risk == Risk::Destructive).count();
        if destructive > 0 && !shared.controls.confirmed {
            require_consent(
                observer,
                &format!("this batch, with {},", crate::text::counted(destructive as u64, "such call")),
            )?;
        }
        Ok(batch)
    }

    /// The risk of each line, unless nothing is really sent.
    fn live_risks(&self) -> impl Iterator<Item = Risk> {
        self.entries.iter().map(|entry| entry.risk).filter(|_| self.shared.selection.settings.mode == Mode::Live)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Runs the lines, `concurrency` at a time, and hands each one's outcome to `print` in order.
    pub fn run(&self, concurrency: usize, print: &mut dyn FnMut(&Value) -> Result<()>) -> Result<Option<Notice>> {
        let writes = self.live_risks().any(|risk| risk != Risk::Read);
        // Writes that are cut off in flight would stay in doubt for good.
        let _wind_down = writes.then(WindDown::allow);
        let (brake, mut tally, mut printed) = (Brake::default(), Tally::default(), 0);
        let run_one = |entry: &Entry| {
            if interrupt::is_asked_to_stop() {
                brake.apply("the batch was interrupted");
            }
            if let Some(reason) = brake.reason.get() {
                return Outcome::NotSent(reason.clone());
            }
            let outcome = Collector::heeding_signals().collect(|observer| entry.plan.run(observer));
            brake.note(entry, &outcome);
            outcome.map(Box::new).map_or_else(Outcome::Failed, Outcome::Done)
        };
        let finished = parallel::in_order(&self.entries, concurrency, run_one, |entry, outcome| {
            printed += 1;
            tally.count(&outcome);
            print(&self.line_out(entry, outcome))
        });
        match finished {
            Ok(()) if self.shared.selection.settings.mode == Mode::Mock => {
                self.verdict(&tally).map(|()| Some(Notice::mock()))
            }
            Ok(()) => self.verdict(&tally).map(|()| tally.notice()),
            // Once outcomes cannot be printed the batch stops, and for writes that is no success.
            Err(error) if writes && (printed < self.len() || error.kind != Kind::OutputClosed) => {
                let stopped = format!("the batch stopped after line {printed} of {}", self.len());
                Err(error.within(stopped).into_kind(Kind::Incomplete).suggest(Task::ListWrites))
            }
            Err(error) => Err(error),
        }
    }

    /// With nothing done and nothing in doubt, the batch fails as its first line did.
    fn verdict(&self, Tally { succeeded, errors, unsent, .. }: &Tally) -> Result<()> {
        if *succeeded == self.len() {
            return Ok(());
        }
        let whole_failure =
            errors.first().filter(|_| *succeeded == 0 && errors.iter().all(|error| !error.kind.is_partial()));
        let counts = format!(
            "{succeeded} of {} lines succeeded, {} failed and {unsent} were not sent",
            self.len(),
            errors.len()
        );
        let spelling = self.shared.spelling();
        let cause = errors.first().map_or("The batch was interrupted".to_owned(), |first| {
            format!("The first failure: {}", first.message().spell(&spelling))
        });
        let hint = match (self.shared.controls.key.is_some(), whole_failure) {
            (true, _) if errors.iter().any(|error| error.effect == Effect::InDoubt) => {
                "Keep the key. Settle each line whose outcome is unknown, as it suggests, and run the same command."
                    .into()
            }
            (true, _) => "Mend the cause and run the same command: with its key, it sends only what is left.".into(),
            (false, None) if errors.iter().any(|error| error.kind == Kind::StillRunning) => {
                "Do not run it all again: some jobs are still running. Follow each line's own suggestion.".into()
            }
            (false, None) => {
                "Do not run it all again. Send only the lines that failed, after following each one's suggestion."
                    .into()
            }
            (false, Some(first)) => first.suggestion(&spelling),
        };
        let mut error = Error::new(whole_failure.map_or(Kind::Incomplete, |first| first.kind), counts).suggest(hint);
        error.remarks.push(cause.into());
        Err(error)
    }

    fn line_out(&self, entry: &Entry, outcome: Outcome) -> Value {
        let error = match outcome {
            Outcome::Done(collected) => {
                let Collected { value, notice } = *collected;
                let mut line = json!({"id": entry.id, "ok": true});
                line["result"] = value;
                if let Some(notice) = notice {
                    let redactor = &self.shared.selection.home.world.redactor;
                    line["notice"] = json!(notice.kind);
                    notice
                        .location
                        .into_iter()
                        .for_each(|location| line["location"] = redactor.redact_unmistakable(&location).into());
                }
                return line;
            }
            Outcome::Failed(error) => entry.advise(error),
            Outcome::NotSent(reason) => Error::new(Kind::Incomplete, format!("not sent: {reason}"))
                .suggest("Mend the cause, and send this line again."),
        };
        let redactor = &self.shared.selection.home.world.redactor;
        json!({"id": entry.id, "ok": false, "error": error.to_json(&self.shared.spelling(), redactor)})
    }
}

impl Tally {
    fn count(&mut self, outcome: &Outcome) {
        match outcome {
            Outcome::Done(collected) => {
                let notice = &collected.notice;
                self.succeeded += 1;
                self.partial += u64::from(notice.as_ref().is_some_and(|notice| notice.kind == NoticeKind::MorePages));
                let kind = notice
                    .as_ref()
                    .map(|notice| notice.kind)
                    .filter(|kind| matches!(kind, NoticeKind::Pending | NoticeKind::Omitted));
                kind.into_iter().for_each(|kind| *self.unfinished.entry(kind).or_default() += 1);
            }
            Outcome::Failed(error) => self.errors.push(error.clone()),
            Outcome::NotSent(_) => self.unsent += 1,
        }
    }

    /// A line's own notice is lost to `--jq` and `--columns`.
    fn notice(&self) -> Option<Notice> {
        let sign = format!("more pages exist for {}", text::counted(self.partial, "line"));
        let others = self.unfinished.iter().map(|(kind, lines)| {
            Notice::new(*kind, format!("{} had the notice {}", text::counted(*lines, "line"), json!(kind)))
        });
        (self.partial > 0)
            .then(|| Notice::one_page(&sign, None))
            .into_iter()
            .chain(others)
            .reduce(|all, next| all.and(Some(next)))
    }
}

impl Entry {
    /// Advice to use a new key would, for the batch's own, send every line again.
    fn advise(&self, error: Error) -> Error {
        const SETTLE: &str = "Read the resource. If it happened, remove this line; if not, give the line an \
                              idempotency_key of its own. Keep the batch's key.";
        const CHANGED: &str = "To send this line as a new request, give it a new id. Keep the batch's key.";
        match error.effect {
            _ if !self.has_batch_key || error.kind == Kind::JobFailed => error,
            Effect::Resendable => error.suggest("Run the same batch again, with the same --idempotency-key."),
            Effect::InDoubt => error.suggest(SETTLE),
            _ if error.kind == Kind::Conflict && error.is_from_ledger => error.suggest(CHANGED),
            _ => error,
        }
    }
}
