//! Runs a batch, or a command for each row, and prints a line for each outcome.

use super::output::Progress;
use super::terminal::Terminal;
use super::{Exit, Invocation};
use crate::batch::{Batch, Lines, Rows, Shared, Source};
use crate::engine::{Key, Observer, Order, Risk};
use crate::error::{Again, Control, Result};
use crate::request;

pub fn of_lines(invocation: &Invocation, file: &str, concurrency: usize) -> Result<Exit> {
    let mut terminal = Terminal::new(invocation);
    let text = request::read_text(file, &|path, limit| terminal.open(path, limit))?;
    run(invocation, &mut terminal, &Lines::of(&text)?, invocation.options.controls.key.as_ref(), concurrency)
}

pub fn of_rows(invocation: &Invocation, terminal: &mut Terminal, order: Order, file: &str) -> Result<Exit> {
    let Invocation { options, .. } = invocation;
    let bytes = request::read_bytes(file, &|path, limit| terminal.open(path, limit))?;
    let is_brief = options.output.jq.is_none() && options.output.columns.is_empty();
    let rows = Rows::of(order, file, bytes, is_brief, invocation.world())?;
    // Rows that are not safe to repeat get a key, so that a run which stops can be taken up again.
    let made = || Key { given: uuid::Uuid::new_v4().to_string(), part: None };
    let made = (options.controls.key.is_none() && rows.risk_of_repeating()? != Risk::Read).then(made);
    let outcome = run(invocation, terminal, &rows, options.controls.key.as_ref().or(made.as_ref()), 1);
    outcome.map_err(|error| match made.filter(|_| error.kind.is_partial()) {
        Some(key) => {
            let mut error = error.suggest(Again::with(Control::IdempotencyKey.set_to(&key.given)));
            error.remarks.push("With its key, a rerun sends only what is left".into());
            error.idempotency_key = Some(key.given);
            error
        }
        None => error,
    })
}

fn run(
    invocation: &Invocation,
    terminal: &mut Terminal,
    source: &dyn Source,
    key: Option<&Key>,
    concurrency: usize,
) -> Result<Exit> {
    let (Invocation { options, selection, .. }, spelling) = (invocation, invocation.spelling());
    let mut printer = invocation.printer()?;
    let shared = Shared { selection, input: &options.input, controls: &options.controls, key, command_line: &spelling };
    let batch = Batch::prepare(&shared, source, terminal)?;
    let progress =
        Progress::count(invocation.world(), &format!("{}s", source.unit()), Some(source.count() as u64), true);
    let (mut stream, mut done) = (printer.stream(), 0);
    let outcome = batch.run(concurrency, terminal, &mut |line| {
        done += 1;
        progress.set(done);
        progress.aside(|| stream.push(line))
    });
    drop(progress);
    // The outcomes are the record of what was done, so they are kept even when some lines failed.
    let printed = stream.finish().and_then(|()| printer.finish());
    invocation.tell(outcome.and_then(|notice| printed.map(|()| notice))?);
    Ok(if options.settings.mode.is_dry() { Exit::DryRun } else { Exit::Done })
}
