//! Batches: NDJSON in, NDJSON out in the same order. Every line is checked before any is sent.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::command::{Command, Job, Selection};
use crate::error::{Again, Error, Kind, Result};
use crate::model::{Controls, Key, Risk};
use crate::pipeline::{self, Mode, Session};
use crate::request::{Data, Input, Opener};
use crate::{files, json, text};

/// After this many failures in a row, the rest is not sent.
const MAX_FAILURES_IN_A_ROW: usize = 5;
const MOST_FAULTS_SHOWN: usize = 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    #[serde(default)]
    id: Value,
    command: String,
    params: Option<json::Object>,
    data: Option<Value>,
    idempotency_key: Option<String>,
}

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

#[derive(Default)]
struct Reader {
    commands: HashMap<String, (Arc<Session>, Command)>,
    sessions: HashMap<String, Arc<Session>>,
    /// How often each key part has been seen.
    parts: HashMap<String, usize>,
}

impl Reader {
    fn entry(&mut self, shared: &Shared, number: usize, text: &str) -> Result<Entry> {
        let line: Line = serde_json::from_str(text)
            .map_err(|cause| Error::input(cause.to_string().replace(" at line 1 ", " at ")))?;
        if !self.commands.contains_key(&line.command) {
            let (api, command) = shared.selection.find(&line.command)?;
            let session = match self.sessions.get(&api.name) {
                Some(session) => Arc::clone(session),
                None => Arc::new(Session::new(&shared.selection.home, api, shared.selection.settings.clone())?),
            };
            self.sessions.insert(session.api.name.clone(), Arc::clone(&session));
            self.commands.insert(line.command.clone(), (session, command));
        }
        let (session, command) = self.commands[&line.command].clone();
        // A line is known by its id, or else by what it says, so that a rerun of an edited file finds it.
        let mut key_of_batch = |key: &Key| {
            let mut said = json!([line.command, line.params, line.data]);
            said.sort_all_objects();
            let part = files::digest([if line.id.is_null() { said.to_string() } else { line.id.to_string() }]);
            let seen = self.parts.entry(part.clone()).and_modify(|seen| *seen += 1).or_default();
            if *seen > 0 && !line.id.is_null() {
                return Err(Error::input(format!(
                    "the id {} is used twice, so --idempotency-key cannot tell the lines apart",
                    line.id
                )));
            }
            Ok(Key { given: key.given.clone(), part: Some(format!("{part} {seen}")) })
        };
        let key = match &line.idempotency_key {
            Some(own) if own.trim().is_empty() => return Err(Error::input("idempotency_key is empty")),
            Some(own) => Some(Key { given: own.clone(), part: None }),
            None => shared.controls.key.as_ref().map(&mut key_of_batch).transpose()?,
        };
        let input = Input {
            params: line.params.unwrap_or_default(),
            data: line.data.map_or(Data::None, Data::Value),
            ..shared.input.clone()
        };
        // The batch is confirmed as a whole, before any line is sent.
        let job = Job::bind(
            &session,
            &command,
            &input,
            &Controls { key, confirmed: true, ..shared.controls.clone() },
            shared.open,
        )?;
        let risk = job.check(&session)?;
        let has_batch_key = line.idempotency_key.is_none() && shared.controls.key.is_some();
        Ok(Entry { id: if line.id.is_null() { number.into() } else { line.id }, session, job, risk, has_batch_key })
    }
}

impl Batch {
    pub fn prepare(shared: &Shared, text: &str) -> Result<Self> {
        if text.trim_start().starts_with('[') {
            return Err(Error::input("a batch is one JSON object a line, and this is a JSON array")
                .suggest("Convert it with: jq -c '.[]' FILE"));
        }
        let (mut reader, mut entries, mut faults) = (Reader::default(), Vec::new(), Vec::new());
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            match reader.entry(shared, number, line) {
                Ok(entry) => entries.push(entry),
                Err(error) => faults.push((number, error)),
            }
            if faults.len() > MOST_FAULTS_SHOWN {
                break;
            }
        }
        if let Some((_, first)) = faults.iter().find(|(_, error)| error.kind.exit_code() != 2).or(faults.first()) {
            let described: Vec<_> = faults
                .iter()
                .take(MOST_FAULTS_SHOWN)
                .map(|(number, error)| format!("line {number}: {}", text::shorten(&error.message, 300)))
                .collect();
            let more = if faults.len() > MOST_FAULTS_SHOWN { "; and more" } else { "" };
            let error = Error::new(first.kind, format!("nothing was sent: {}{more}", described.join("; ")));
            let shape = r#"Each line is {"id":1,"command":"NAME","params":{},"data":{}}; ocli schema NAME shows what a command takes."#;
            return Err(error.suggest(if first.kind.exit_code() == 2 { shape } else { &first.suggestion }));
        }
        let destructive = entries.iter().filter(|entry| entry.risk == Risk::Destructive).count();
        if let Some(entry) = entries
            .first()
            .filter(|entry| destructive > 0 && !shared.controls.confirmed && entry.session.settings.mode == Mode::Live)
        {
            entry.session.confirm(&format!("this batch, with {destructive} such calls,"))?;
        }
        Ok(Self { entries, is_keyed: shared.controls.key.is_some() })
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Runs the lines, `concurrency` at a time, and hands each one's outcome to `print` in order.
    pub fn run(&self, concurrency: usize, print: &mut dyn FnMut(&Value) -> Result<()>) -> Result<()> {
        let writes =
            self.entries.iter().any(|entry| entry.risk != Risk::Read && entry.session.settings.mode == Mode::Live);
        let mut count = 0;
        // Once outcomes cannot be printed the batch stops, and for writes that is no success.
        self.work(concurrency, &mut |line| {
            count += 1;
            print(line).map_err(|error| match writes && (count < self.len() || error.kind != Kind::OutputClosed) {
                true => error
                    .within(format!("the batch stopped after line {count} of {}", self.len()))
                    .into_kind(Kind::Incomplete)
                    .suggest("ocli audit"),
                false => error,
            })
        })
    }

    fn work(&self, concurrency: usize, print: &mut dyn FnMut(&Value) -> Result<()>) -> Result<()> {
        let (next, failures_in_a_row) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let stopped_by: Mutex<Option<String>> = Mutex::new(None);
        let stop_reason = || stopped_by.lock().unwrap_or_else(PoisonError::into_inner);
        let run_one = |entry: &Entry| {
            if let Some(reason) = stop_reason().clone() {
                return Err((
                    Error::new(Kind::Incomplete, format!("not sent: {reason}"))
                        .suggest("Mend the cause, and send this line again."),
                    false,
                ));
            }
            let outcome = entry.run();
            let failures = match &outcome {
                Ok(_) => {
                    failures_in_a_row.store(0, Ordering::Relaxed);
                    0
                }
                Err(_) => failures_in_a_row.fetch_add(1, Ordering::Relaxed) + 1,
            };
            match &outcome {
                Err(error) if error.kind == Kind::BreakerOpen => {
                    *stop_reason() = Some("the breaker stopped the batch".to_owned())
                }
                Err(error) if error.retry_after.is_some_and(|wait| wait > entry.session.longest_wait().as_secs()) => {
                    *stop_reason() = Some("the server asked for a long wait".to_owned())
                }
                _ if failures >= MAX_FAILURES_IN_A_ROW => {
                    *stop_reason() = Some(format!("the batch stopped after {failures} failures in a row"))
                }
                _ => {}
            }
            outcome.map_err(|error| (error, true))
        };
        let (mut succeeded, mut errors, mut unsent) = (0, Vec::new(), 0);
        let mut report = |entry: &Entry, outcome: Result<Value, (Error, bool)>| match outcome {
            Ok(line) => {
                succeeded += 1;
                print(&line)
            }
            Err((error, was_tried)) => {
                let shown = match entry.has_batch_key && error.again.is_some() {
                    true => error.clone().suggest("Run the same batch again, with the same --idempotency-key."),
                    false => spelled_out(error.clone()),
                };
                let line = json!({"id": entry.id, "ok": false, "error": shown.to_json()});
                if was_tried {
                    errors.push(error)
                } else {
                    unsent += 1
                }
                print(&line)
            }
        };
        if concurrency == 1 {
            self.entries.iter().try_for_each(|entry| report(entry, run_one(entry)))?;
        } else {
            std::thread::scope(|scope| {
                let (sender, receiver) = std::sync::mpsc::sync_channel(concurrency);
                for sender in std::iter::repeat_n(sender, concurrency.min(self.len())) {
                    let (next, run_one) = (&next, &run_one);
                    scope.spawn(move || {
                        let claimed = std::iter::from_fn(|| {
                            Some(next.fetch_add(1, Ordering::Relaxed)).filter(|index| *index < self.len())
                        });
                        // Sending fails once the printer has stopped, which ends the work.
                        let _ = claimed
                            .into_iter()
                            .try_for_each(|index| sender.send((index, run_one(&self.entries[index]))).map_err(drop));
                    });
                }
                let (mut waiting, mut printed) = (BTreeMap::new(), 0);
                for (index, outcome) in receiver {
                    waiting.insert(index, outcome);
                    while let Some(outcome) = waiting.remove(&printed) {
                        report(&self.entries[printed], outcome)?;
                        printed += 1;
                    }
                }
                Ok::<_, Error>(())
            })?;
        }
        self.verdict(succeeded, &errors, unsent)
    }

    /// With nothing done and nothing in doubt, the batch fails as its first line did.
    fn verdict(&self, succeeded: usize, errors: &[Error], unsent: usize) -> Result<()> {
        let Some(first) = errors.first() else { return Ok(()) };
        let is_partial = succeeded > 0 || errors.iter().any(|error| error.kind.exit_code() == 8);
        let message = format!(
            "{succeeded} of {} lines succeeded, {} failed and {unsent} were not sent. The first failure: {first}",
            self.len(),
            errors.len()
        );
        let suggestion = match (self.is_keyed, is_partial) {
            (true, _) => "Mend the cause and run the same command: with its key, it sends only what is left.",
            (false, true) => {
                "Do not run it all again. Send only the lines that failed, after following each one's suggestion."
            }
            (false, false) => &first.suggestion,
        };
        Err(Error::new(if is_partial { Kind::Incomplete } else { first.kind }, message).suggest(suggestion))
    }
}

impl Entry {
    fn run(&self) -> Result<Value> {
        if self.session.settings.mode.is_dry() {
            return Ok(
                json!({"id": self.id, "ok": true, "result": pipeline::dry_run_report(&self.job.preview(&self.session)?)}),
            );
        }
        let outcome = self.job.collect(&self.session)?;
        let mut line = json!({"id": self.id, "ok": true});
        line["result"] = outcome.value;
        outcome.notice.into_iter().for_each(|notice| line["notice"] = json!(notice.kind));
        Ok(line)
    }
}

/// Puts in words a next step that on a command line would be a flag.
pub fn spelled_out(error: Error) -> Error {
    match error.again.clone() {
        Some(Again::With(flag, Some(value))) if flag == "idempotency-key" => {
            error.suggest(format!("Send it again with the idempotency_key {value:?}."))
        }
        Some(Again::With(flag, value)) => {
            error.suggest(format!("Send it again with {flag} set to {}.", value.as_deref().unwrap_or("true")))
        }
        Some(Again::Raw { method, url, .. }) => error.suggest(format!("Continue with the command \"{method} {url}\".")),
        _ => error,
    }
}
