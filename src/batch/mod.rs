//! Batches: NDJSON in, NDJSON out in the same order. Every line is checked before any is sent.

mod read;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use crate::command::{Job, Selection};
use crate::error::{Error, Kind, Result};
use crate::interrupt::{self, WindDown};
use crate::model::{Controls, Notice, NoticeKind, Risk};
use crate::pipeline::{self, Mode, Session};
use crate::request::{Input, Opener};
use crate::{parallel, text};

/// After this many failures in a row, the rest is not sent.
const MAX_FAILURES_IN_A_ROW: usize = 5;

struct Entry {
    id: Value,
    session: Arc<Session>,
    job: Job,
    risk: Risk,
    /// Whether its key is derived from the batch's.
    has_batch_key: bool,
}

pub struct Batch {
    entries: Vec<Entry>,
    is_keyed: bool,
}

/// What every line starts from.
pub struct Shared<'a> {
    pub selection: &'a Selection,
    pub input: &'a Input,
    pub controls: &'a Controls,
    pub open: Opener<'a>,
}

/// What came of one line.
enum Outcome {
    Done(Value),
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
    fn note(&self, entry: &Entry, outcome: &Result<Value>) {
        let Err(error) = outcome else { return self.failures_in_a_row.store(0, Ordering::Relaxed) };
        // Lines in doubt stand side by side after a kill, and must not bar the way to those behind them.
        if error.is_from_ledger {
            return;
        }
        let failures = self.failures_in_a_row.fetch_add(1, Ordering::Relaxed) + 1;
        if error.kind == Kind::BreakerOpen {
            self.apply("the breaker stopped the batch");
        } else if error.retry_after.is_some_and(|wait| wait > entry.session.longest_wait().as_secs()) {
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
}

impl Batch {
    pub fn prepare(shared: &Shared, text: &str) -> Result<Self> {
        let entries = read::entries(shared, text)?;
        let destructive: Vec<_> =
            entries.iter().filter(|entry| entry.is_live_write() && entry.risk == Risk::Destructive).collect();
        if let Some(entry) = destructive.first().filter(|_| !shared.controls.confirmed) {
            entry.session.confirm(&format!("this batch, with {} such calls,", destructive.len()))?;
        }
        Ok(Self { entries, is_keyed: shared.controls.key.is_some() })
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Runs the lines, `concurrency` at a time, and hands each one's outcome to `print` in order.
    pub fn run(&self, concurrency: usize, print: &mut dyn FnMut(&Value) -> Result<()>) -> Result<Option<Notice>> {
        let writes = self.entries.iter().any(Entry::is_live_write);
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
            let outcome = entry.run();
            brake.note(entry, &outcome);
            outcome.map_or_else(Outcome::Failed, Outcome::Done)
        };
        let finished = parallel::in_order(&self.entries, concurrency, run_one, |entry, outcome| {
            printed += 1;
            print(&tally.count(entry, outcome))
        });
        match finished {
            Ok(()) => self.verdict(&tally).map(|()| tally.notice()),
            // Once outcomes cannot be printed the batch stops, and for writes that is no success.
            Err(error) if writes && (printed < self.len() || error.kind != Kind::OutputClosed) => {
                let stopped = format!("the batch stopped after line {printed} of {}", self.len());
                Err(error.within(stopped).into_kind(Kind::Incomplete).suggest("ocli audit"))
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
            errors.first().filter(|_| *succeeded == 0 && errors.iter().all(|error| error.kind.exit_code() != 8));
        let counts = format!(
            "{succeeded} of {} lines succeeded, {} failed and {unsent} were not sent",
            self.len(),
            errors.len()
        );
        let cause = errors
            .first()
            .map_or("The batch was interrupted".to_owned(), |first| format!("The first failure: {first}"));
        let suggestion = match (self.is_keyed, whole_failure) {
            (true, _) if errors.iter().any(needs_settling) => {
                "Keep the key. Settle each line whose outcome is unknown, as it suggests, and run the same command."
            }
            (true, _) => "Mend the cause and run the same command: with its key, it sends only what is left.",
            (false, None) => {
                "Do not run it all again. Send only the lines that failed, after following each one's suggestion."
            }
            (false, Some(first)) => &first.suggestion,
        };
        let kind = whole_failure.map_or(Kind::Incomplete, |first| first.kind);
        Err(Error::new(kind, format!("{counts}. {cause}")).suggest(suggestion))
    }
}

/// Whether only a look at the server can tell what became of a write.
fn needs_settling(error: &Error) -> bool {
    error.kind == Kind::OutcomeUnknown && error.again.is_none()
}

impl Tally {
    /// A line's own notice is lost to `--jq` and `--columns`.
    fn notice(&self) -> Option<Notice> {
        let message =
            format!("more pages exist for {}; add --page-all to get them all", text::counted(self.partial, "line"));
        (self.partial > 0).then(|| Notice::more_pages(message, None))
    }

    /// Gives the outcome as its line of output.
    fn count(&mut self, entry: &Entry, outcome: Outcome) -> Value {
        let error = match outcome {
            Outcome::Done(line) => {
                self.succeeded += 1;
                self.partial += u64::from(line["notice"] == json!(NoticeKind::MorePages));
                return line;
            }
            Outcome::Failed(error) => {
                self.errors.push(error.clone());
                entry.advise(error)
            }
            Outcome::NotSent(reason) => {
                self.unsent += 1;
                Error::new(Kind::Incomplete, format!("not sent: {reason}"))
                    .suggest("Mend the cause, and send this line again.")
            }
        };
        json!({"id": entry.id, "ok": false, "error": error.to_json()})
    }
}

impl Entry {
    fn is_live_write(&self) -> bool {
        self.risk != Risk::Read && self.session.settings.mode == Mode::Live
    }

    fn run(&self) -> Result<Value> {
        let mut line = json!({"id": self.id, "ok": true});
        if self.session.settings.mode.is_dry() {
            line["result"] = pipeline::dry_run_report(&self.job.preview(&self.session)?);
            return Ok(line);
        }
        let outcome = self.job.collect(&self.session)?;
        line["result"] = outcome.value;
        if let Some(notice) = outcome.notice {
            line["notice"] = json!(notice.kind);
        }
        Ok(line)
    }

    /// Advice to use a new key would, for the batch's own, send every line again.
    fn advise(&self, error: Error) -> Error {
        const SETTLE: &str = "Read the resource. If it happened, remove this line; if not, give the line an \
                              idempotency_key of its own. Keep the batch's key.";
        const CHANGED: &str = "To send this line as a new request, give it a new id. Keep the batch's key.";
        match (self.has_batch_key, error.kind) {
            (true, _) if error.again.is_some() => {
                error.suggest("Run the same batch again, with the same --idempotency-key.")
            }
            (true, Kind::OutcomeUnknown) => error.suggest(SETTLE),
            (true, Kind::Conflict) if error.is_from_ledger => error.suggest(CHANGED),
            _ => error.spelled_out(),
        }
    }
}
