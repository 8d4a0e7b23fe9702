//! Runs a command of any tier from a line, and prints what comes of it.

use std::sync::Arc;

use serde_json::Value;

use super::local::LocalFiles;
use super::{Exit, Invocation, help};
use crate::catalog::Api;
use crate::command::{Command, Job};
use crate::error::{Error, Kind, Result};
use crate::model::{Call, Notice, NoticeKind, Risk, Rows};
use crate::output::{self, Format, ListPrinter, Printer, report};
use crate::pipeline::{self, Session};
use crate::request::{self, GivenFlag};
use crate::shortcut::Finished;
use crate::text;

/// `words_used` of the line's words named the command.
pub fn run(invocation: &Invocation, api: Arc<Api>, command: &Command, words_used: usize) -> Result<Exit> {
    let Invocation { line, options, selection } = invocation;
    if options.help {
        return invocation.show(&help::command(selection, &api, command)?);
    }
    let files = LocalFiles::new(&selection.home.paths);
    let open = |name: &str| files.open(name);
    let mut input = options.input.clone();
    input
        .flags
        .splice(..0, line.own_flags().map(|(name, value)| GivenFlag { name: name.clone(), value: value.clone() }));
    input.strays = line.all_words().skip(words_used).cloned().collect();
    input.params = match request::read_structured("--params", &options.params, &open)? {
        None => Default::default(),
        Some(Value::Object(params)) => params,
        Some(_) => {
            return Err(Error::input("--params must be a JSON object").suggest(r#"Write --params '{"name":"value"}'."#));
        }
    };
    let session = Session::new(&selection.home, api, options.settings.clone())?;
    let job = Job::bind(&session, command, &input, &options.controls, &open).map_err(|error| {
        let words = if let Command::Raw { .. } = command {
            vec!["ocli".to_owned(), "api".to_owned()]
        } else {
            selection.words(&session.api, command.name())
        };
        if error.kind.exit_code() == 2 {
            error.or_suggest(format!("{} --help", text::command_line(words)))
        } else {
            error
        }
    })?;

    let mut printer = invocation.printer()?;
    if options.settings.mode.is_dry() {
        let previews = job.preview(&session)?;
        match printer.format() {
            Format::Curl => printer.text(&pipeline::as_curl(&previews))?,
            _ => printer.value(&pipeline::dry_run_report(&previews))?,
        }
        return Ok(Exit::DryRun);
    }
    printer.suggested_columns = job.columns().to_vec();
    let notice = match &job {
        _ if job.is_paged() => all_pages(&session, &job, printer),
        Job::Single(call) | Job::AllPages(call, _) => single(&session, call, printer),
        Job::Shortcut(run) => match run.execute(&session)? {
            Finished::Download(mut reply) => {
                printer.reply(&mut reply).and_then(|()| printer.finish()).map(|()| reply.notice)
            }
            Finished::Value(value, notice) => {
                printer.rows = Rows::at(run.shortcut.file.rows.as_deref());
                let risk = run.shortcut.risk(&session.api)?;
                let is_skipped =
                    value.is_null() && notice.as_ref().is_some_and(|notice| notice.kind == NoticeKind::Skipped);
                let printed = if is_skipped { Ok(()) } else { printer.value(&value) };
                printed
                    .and_then(|()| printer.finish())
                    .map(|()| notice)
                    .map_err(|error| after_success(error, risk, Some(value.to_string())))
            }
        },
    }?;
    if let Some(notice) = notice {
        report::notice(invocation.world(), &notice, notice.next.as_ref().and_then(|next| line.again(next)));
    }
    Ok(Exit::Done)
}

/// A failure to print the result of a write must not read as a reason to send it again.
fn after_success(mut error: Error, risk: Risk, reply: Option<String>) -> Error {
    if risk == Risk::Read || error.kind == Kind::OutputClosed {
        return error;
    }
    error.again = None;
    error.details = reply
        .map(|reply| text::shorten(&reply, 4000).into_owned())
        .map(|reply| reply.parse().unwrap_or(Value::String(reply)));
    error
        .within("the call succeeded, but its result could not be printed")
        .into_kind(Kind::Incomplete)
        .suggest("Do not send it again: it has taken effect.")
}

fn single(session: &Session, call: &Call, mut printer: Printer) -> Result<Option<Notice>> {
    let mut reply = session.send(call)?;
    printer.rows = Rows::of(&call.operation);
    let (risk, is_filtered) = (call.operation.risk, printer.is_filtered());
    let kept = reply.first().filter(|_| risk != Risk::Read).map(|first| String::from_utf8_lossy(first).into_owned());
    reply.needs_outline = reply.outline.is_none() && session.may_page_in_body(call, &reply);
    printer.reply(&mut reply).and_then(|()| printer.finish()).map_err(|error| after_success(error, risk, kept))?;
    let page_notice = || {
        session.page_notice(call, &reply).map(|notice| match notice.next {
            // The same line with --page-all would fail, since this filter starts at the envelope.
            Some(_) if is_filtered && !reply.is_bare_list => {
                Notice::more_pages(format!("{} (--jq then sees one array of the items)", notice.message), None)
            }
            _ => notice,
        })
    };
    Ok(reply.notice.clone().or_else(page_notice))
}

fn all_pages(session: &Session, job: &Job, mut printer: Printer) -> Result<Option<Notice>> {
    let mut list = ListPrinter::new(&mut printer);
    let outcome = job.all_pages(session, &mut |items, response| {
        list.envelope = list.envelope.take().or_else(|| response.map(output::envelope));
        list.push(items)
    });
    match outcome {
        Ok(notice) => list.finish().and_then(|()| printer.finish()).map(|()| notice),
        Err(mut error) if error.kind == Kind::Incomplete => {
            list.finish()?;
            error.message.extend(printer.keep_partial().map(|path| format!(". What came is in {}", path.display())));
            Err(error)
        }
        Err(error) => Err(error),
    }
}
