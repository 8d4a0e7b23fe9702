//! Runs a command of any tier from a line.

use std::sync::Arc;

use serde_json::Value;

use super::output::Format;
use super::terminal::Terminal;
use super::{Exit, Invocation, curl, help, spelling, vetting};
use crate::catalog::Api;
use crate::command::Command;
use crate::engine::{Engine, GivenFlag, Observer, Order, Outcome, dry_run_report};
use crate::error::{Again, Control, Error, Hint, Result};
use crate::{request, text};

/// `words_used` of the line's words named the command.
pub fn run(invocation: &Invocation, api: Arc<Api>, command: &Command, words_used: usize) -> Result<Exit> {
    let Invocation { options, selection, .. } = invocation;
    invocation.line.taken.get_or_init(|| super::taken_controls(&api, command));
    if options.help {
        return invocation.show(&help::command(selection, &api, command, &invocation.spelling())?);
    }
    let mut terminal = Terminal::new(invocation);
    let order = order(invocation, api, command, words_used, &terminal)?;
    if let Some(file) = &options.each_row {
        return super::batch::of_rows(invocation, &mut terminal, order, file);
    }
    let outcome = Engine::at(selection.home.clone()).run(&order, &mut terminal);
    let outcome =
        outcome.map_err(|error| if terminal.has_begun() { error } else { with_help(invocation, &order, error) });
    match outcome {
        Ok(Outcome::Previewed(previews)) => {
            let mut printer = terminal.printer()?;
            match printer.format() {
                Format::Curl => printer.text(&curl::as_curl(&previews))?,
                _ => printer.value(&dry_run_report(&previews))?,
            }
            Ok(Exit::DryRun)
        }
        Ok(Outcome::Done(notice)) => {
            invocation.tell(terminal.finish(notice)?);
            Ok(Exit::Done)
        }
        Err(error) => Err(terminal.abandon(error)),
    }
}

pub fn order(
    invocation: &Invocation,
    api: Arc<Api>,
    command: &Command,
    words_used: usize,
    files: &dyn Observer,
) -> Result<Order> {
    let Invocation { line, options, .. } = invocation;
    let mut input = options.input.clone();
    input
        .flags
        .splice(..0, line.own_flags().map(|(name, value)| GivenFlag { name: name.clone(), value: value.clone() }));
    input.strays = line.all_words().skip(words_used).cloned().collect();
    input.params = match request::read_structured(Control::Params, &options.params, &|path, limit| {
        files.open(path, limit)
    })? {
        None => Default::default(),
        Some(Value::Object(params)) => params,
        Some(_) => {
            return Err(Error::input("--params must be a JSON object").suggest(r#"Write --params '{"name":"value"}'."#));
        }
    };
    let (controls, settings) = (options.controls.clone(), options.settings.clone());
    Ok(Order { command: (api, command.clone()).into(), input, controls, settings })
}

/// For wrong input with no better next step, that is the command's own help.
fn with_help(invocation: &Invocation, order: &Order, error: Error) -> Error {
    if let Some(Hint::Again(again @ Again::Corrected(_))) = &error.hint
        && let Some(corrected) = invocation.line.again(again)
    {
        return error.suggest(vetting::vetted(invocation, corrected));
    }
    if !error.kind.is_mistake() || error.hint.as_ref().is_some_and(|hint| hint.spell(&invocation.spelling()).is_some())
    {
        return error;
    }
    let start = match &order.command.command {
        Command::Raw { .. } => "ocli api".to_owned(),
        command => text::command_line(spelling::words(&invocation.selection, &order.command.api, command.name())),
    };
    error.suggest(spelling::run(format!("{start} --help")))
}
