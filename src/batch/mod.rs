//! Batches: NDJSON lines or a table's rows in, NDJSON out in the same order. Every one is checked before any is sent.

mod keys;
mod lines;
mod read;
mod rows;
mod spelling;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::command::Selection;
use crate::engine::{
    Collected, Collector, Controls, Input, Key, Mode, Notice, NoticeKind, Observer, Order, Plan, Risk,
};
use crate::error::{Effect, Error, Hint, Kind, Result, Spelling, Task};
use crate::interrupt::{self, WindDown};
use crate::pipeline::{Demand, require_consent};
use crate::resource::Listings;
use crate::{parallel, text};
pub use lines::Lines;
use read::Planner;
pub use rows::Rows;
use spelling::Words;

/// After this many failures in a row, the rest is not sent.
const MAX_FAILURES_IN_A_ROW: usize = 5;

struct Entry {
    id: Value,
    has_own_id: bool,
    plan: Plan,
    risk: Risk,
    /// Whether its key is derived from the batch's.
    has_batch_key: bool,
}

/// So many items are planned at a time, so that memory does not grow with their number.
const PLANNED_AT_ONCE: usize = 1000;

/// Where a batch's orders come from.
pub trait Source {
    fn count(&self) -> usize;

    /// What one of them is called.
    fn unit(&self) -> &'static str;

    /// The number by which the caller knows one.
    fn number(&self, index: usize) -> usize;

    /// The same, for a message.
    fn place(&self, index: usize) -> String {
        self.number(index).to_string()
    }

    fn item(&self, shared: &Shared, index: usize) -> Result<Item>;

    /// What to do about items that are wrong.
    fn advice(&self) -> Hint;

    fn spelling<'a>(&'a self, shared: &'a Shared) -> Words<'a> {
        Words { command_line: shared.command_line, columns: None }
    }

    /// Whether two items may not ask for one resource, and running them all again is safe.
    fn is_desired_state(&self) -> bool {
        false
    }

    fn listings(&self) -> Listings {
        Listings::default()
    }

    /// A result as it is printed.
    fn shown(&self, result: Value) -> Value {
        result
    }

    /// What the caller must know of how it was read.
    fn notice(&self) -> Option<Notice> {
        None
    }
}

pub struct Item {
    /// Null where it has none of its own.
    id: Value,
    /// Of what it says, where the batch has a key.
    digest: String,
    order: Order,
}

pub struct Batch<'a> {
    shared: &'a Shared<'a>,
    source: &'a dyn Source,
    planner: Planner<'a>,
    /// The first entries, as they were checked.
    first: Vec<Entry>,
    writes: bool,
}

/// What every line starts from.
pub struct Shared<'a> {
    pub selection: &'a Selection,
    pub input: &'a Input,
    pub controls: &'a Controls,
    pub key: Option<&'a Key>,
    /// The spelling of the command that runs the batch.
    pub command_line: &'a dyn Spelling,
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
    pub fn prepare(shared: &'a Shared, source: &'a dyn Source, observer: &mut dyn Observer) -> Result<Self> {
        let (planner, home) = (Planner::new(shared, source, observer)?, &shared.selection.home);
        let (mut first, mut demand, mut writes, mut destructive) = (Vec::new(), Demand::default(), false, 0);
        let is_live = shared.selection.settings.mode == Mode::Live;
        planner.check(observer, |entry| {
            if entry.risk != Risk::Read {
                entry.plan.add_demand(&mut demand)?;
                writes = is_live;
            }
            destructive += u64::from(is_live && entry.risk == Risk::Destructive);
            first.extend((first.len() < PLANNED_AT_ONCE).then_some(entry));
            Ok(())
        })?;
        demand.check(&home.paths, home.world.clock.unix_now())?;
        if destructive > 0 && !shared.controls.confirmed {
            require_consent(observer, &format!("this batch, with {},", text::counted(destructive, "such call")))?;
        }
        Ok(Self { shared, source, planner, first, writes })
    }

    fn len(&self) -> usize {
        self.source.count()
    }

    /// Runs the items, `concurrency` at a time, and hands each one's outcome to `print` in order.
    pub fn run(
        mut self,
        concurrency: usize,
        observer: &dyn Observer,
        print: &mut dyn FnMut(&Value) -> Result<()>,
    ) -> Result<Option<Notice>> {
        let (writes, mut first) = (self.writes, Some(std::mem::take(&mut self.first)));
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
        let finished = (0..self.len()).step_by(PLANNED_AT_ONCE).try_for_each(|start| {
            let planned = || {
                (start..self.len().min(start + PLANNED_AT_ONCE))
                    .map(|index| self.planner.entry(index, observer))
                    .collect()
            };
            parallel::in_order(&first.take().map_or_else(planned, Ok)?, concurrency, run_one, |entry, outcome| {
                printed += 1;
                tally.count(&outcome);
                print(&self.line_out(entry, outcome))
            })
        });
        match finished {
            Ok(()) if self.shared.selection.settings.mode == Mode::Mock => {
                self.verdict(&tally).map(|()| Some(Notice::mock()))
            }
            Ok(()) => self.verdict(&tally).map(|()| {
                tally
                    .notice(self.source.unit())
                    .into_iter()
                    .chain(self.source.notice())
                    .reduce(|all, next| all.and(Some(next)))
            }),
            // Once outcomes cannot be printed the batch stops, and for writes that is no success.
            Err(error) if writes && (printed < self.len() || error.kind != Kind::OutputClosed) => {
                let stopped = format!("the batch stopped after {} {printed} of {}", self.source.unit(), self.len());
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
            "{succeeded} of {} {}s succeeded, {} failed and {unsent} were not sent",
            self.len(),
            self.source.unit(),
            errors.len()
        );
        let spelling = self.source.spelling(self.shared);
        let cause = errors.first().map_or("The batch was interrupted".to_owned(), |first| {
            format!("The first failure: {}", first.message().spell(&spelling))
        });
        let hint = match (self.shared.key.is_some(), whole_failure) {
            (false, None) if self.source.is_desired_state() => {
                "Mend the cause and run the same command: it writes only what is left.".into()
            }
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
                line["result"] = self.source.shown(value);
                if let Some(notice) = notice {
                    let redactor = &self.shared.selection.home.world.redactor;
                    line["notice"] = json!(notice.kind);
                    let next = notice
                        .next
                        .as_ref()
                        .filter(|_| notice.kind == NoticeKind::Pending)
                        .and_then(|next| self.source.spelling(self.shared).again(next));
                    next.into_iter().for_each(|next| line["next"] = redactor.redact_unmistakable(&next).into());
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
        json!({"id": entry.id, "ok": false, "error": error.to_json(&self.source.spelling(self.shared), redactor)})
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
    fn notice(&self, unit: &str) -> Option<Notice> {
        let sign = format!("more pages exist for {}", text::counted(self.partial, unit));
        let others = self.unfinished.iter().map(|(kind, lines)| {
            Notice::new(*kind, format!("{} had the notice {}", text::counted(*lines, unit), json!(kind)))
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
