//! The command line as the engine's observer: it prints data, draws progress, asks, and opens local files.

use std::time::Duration;

use serde_json::Value;

use super::Invocation;
use super::editor::Draft;
use super::local::LocalFiles;
use super::output::{self, ListPrinter, Printer, Progress};
use crate::engine::{Cancellation, Consent, Layout, Notice, Observer, Reply, Response, Source, Watcher};
use crate::error::{Again, Control, Error, Kind, Result, phrase};
use crate::interrupt::{self, WindDown};
use crate::text;

pub struct Terminal<'a> {
    invocation: &'a Invocation<'a>,
    files: LocalFiles<'a>,
    output: Output,
    upload: Option<Progress>,
    wind_down: Option<WindDown>,
    /// While a job is waited for, Ctrl-C only ends the wait.
    wait: Option<(Progress, WindDown)>,
    /// Whether `--jq` was given a reply that is no bare list.
    has_filtered_envelope: bool,
    /// What the printing has to add.
    notice: Option<Notice>,
    draft: Option<Draft>,
}

enum Output {
    Unopened,
    One(Box<Printer>),
    List(Box<ListPrinter>),
    Finished,
}

impl<'a> Terminal<'a> {
    pub fn new(invocation: &'a Invocation) -> Self {
        let files = LocalFiles::new(&invocation.selection.home);
        Self {
            invocation,
            files,
            output: Output::Unopened,
            upload: None,
            wind_down: None,
            wait: None,
            has_filtered_envelope: false,
            notice: None,
            draft: None,
        }
    }

    pub fn has_begun(&self) -> bool {
        !matches!(self.output, Output::Unopened)
    }

    /// The printer for the one thing that is printed.
    pub fn printer(&mut self) -> Result<Printer> {
        match std::mem::replace(&mut self.output, Output::Finished) {
            Output::One(printer) => Ok(*printer),
            _ => self.invocation.printer(),
        }
    }

    /// Ends the output after a success, and gives the notice as it holds for this line.
    pub fn finish(mut self, notice: Option<Notice>) -> Result<Option<Notice>> {
        self.draft.take().into_iter().for_each(Draft::discard);
        // Where nothing was printed, nothing takes a file's place.
        if let Output::List(list) = std::mem::replace(&mut self.output, Output::Finished) {
            self.close(list.finish()?)?;
        }
        let notice = notice.map(|notice| {
            match self.has_filtered_envelope && notice.next == Some(Again::with(Control::PageAll)) {
                // The same line with --page-all would fail, since this filter starts at the envelope.
                true => Notice::more_pages(phrase!(notice.message, " (--jq then sees one array of the items)"), None),
                false => notice,
            }
        });
        Ok(notice.into_iter().chain(self.notice).reduce(|first, second| first.and(Some(second))))
    }

    fn close(&mut self, printer: Printer) -> Result<()> {
        self.notice = printer.notice();
        printer.finish()
    }

    /// Ends the output after a failure. The pages of a list that came before it are kept.
    pub fn abandon(self, mut error: Error) -> Error {
        error.remarks.extend(self.draft.map(|draft| format!("Your edit is kept in {}", draft.0.display()).into()));
        let (Output::List(list), Kind::Incomplete) = (self.output, error.kind) else { return error };
        match list.finish() {
            Ok(printer) => error
                .remarks
                .extend(printer.keep_partial().map(|path| format!("What came is in {}", path.display()).into())),
            Err(unprinted) => return unprinted,
        }
        error
    }
}

impl Watcher for Terminal<'_> {
    fn confirm(&mut self, what: &str) -> Consent {
        ask(self.invocation.world(), &format!("{} is destructive. Go ahead?", text::one_line(what)))
    }

    fn can_edit(&self) -> bool {
        self.invocation.world().is_interactive()
    }

    fn edit(&mut self, resource: &Value) -> Result<Value> {
        self.draft.insert(Draft::of(resource)?).edit(self.invocation.world())
    }

    fn uploading(&mut self, sent: u64, total: u64) {
        self.upload.get_or_insert_with(|| Progress::bytes(self.invocation.world(), Some(total), true)).set(sent);
    }

    fn attempted(&mut self) {
        self.upload = None;
    }

    fn retrying(&mut self, cause: &Error, pause: Duration) {
        let stderr = &self.invocation.world().stderr;
        if stderr.is_terminal && pause >= Duration::from_secs(1) {
            let cause = text::one_line(&cause.message().spell(&self.invocation.spelling()));
            stderr.say(format!("{}; trying again in {} s", text::shorten(&cause, 50), pause.as_secs()));
        }
    }

    fn waiting(&mut self, state: &str, _: Duration) {
        let world = self.invocation.world();
        let (progress, _) = self.wait.get_or_insert_with(|| (Progress::waiting(world), WindDown::allow()));
        progress.say(text::shorten(&world.redactor.redact(state), 50).into_owned());
    }

    fn waited(&mut self) {
        self.wait = None;
    }

    fn cancellation(&self) -> Option<Cancellation> {
        self.wait.as_ref().map(|_| Cancellation::when(interrupt::is_asked_to_stop))
    }

    fn writes_begin(&mut self) {
        self.wind_down = Some(WindDown::allow());
    }

    fn is_asked_to_stop(&self) -> bool {
        interrupt::is_asked_to_stop()
    }
}

impl Observer for Terminal<'_> {
    fn open(&self, path: &str, limit: u64) -> Result<Source> {
        self.files.open(path, limit)
    }

    /// A filter that does not compile, or a file that cannot be written, stops the call unsent.
    fn begin(&mut self, layout: &Layout) -> Result<()> {
        self.output = Output::Finished;
        let mut printer = self.invocation.printer()?;
        // A dry run prints its own report in place of the data.
        let is_data = !self.invocation.options.settings.mode.is_dry();
        if is_data {
            (printer.rows, printer.suggested_columns) = (layout.rows.clone(), layout.columns.clone());
        }
        self.output = match is_data && layout.is_paged {
            true => {
                Output::List(Box::new(ListPrinter::new(printer, self.invocation.options.controls.pages.gives_bodies)))
            }
            false => Output::One(Box::new(printer)),
        };
        Ok(())
    }

    fn reply(&mut self, reply: &mut Reply) -> Result<()> {
        self.wind_down = None;
        let mut printer = self.printer()?;
        self.has_filtered_envelope = printer.is_filtered() && !reply.is_bare_list;
        printer.reply(reply).and_then(|()| self.close(printer))
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        self.wind_down = None;
        let mut printer = self.printer()?;
        printer.value(value).and_then(|()| self.close(printer))
    }

    fn items(&mut self, items: Vec<Value>, response: Option<&Response>) -> Result<()> {
        let Output::List(list) = &mut self.output else { return Err(Error::failed("a page came where none was due")) };
        let redactor = &self.invocation.world().redactor;
        list.envelope = list.envelope.take().or_else(|| response.map(|response| output::envelope(response, redactor)));
        list.push(items)
    }
}

/// Puts a question of yes or no to the person, where there is one.
pub fn ask(world: &crate::world::World, question: &str) -> Consent {
    if !world.is_interactive() || world.stderr.write(format!("{question} [y/N] ")).is_err() {
        return Consent::NobodyToAsk;
    }
    let mut answer = String::new();
    let is_yes =
        world.stdin.read(|input| input.read_line(&mut answer)).is_ok() && matches!(answer.trim(), "y" | "Y" | "yes");
    if is_yes { Consent::Given } else { Consent::Refused }
}
