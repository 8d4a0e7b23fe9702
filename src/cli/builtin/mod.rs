//! ocli's own commands.

mod auth;
mod config;
mod doctor;
mod grammar;
mod login;
mod misuse;
mod pages;
mod project;
mod register;
mod spec;

use clap::{CommandFactory, Parser};
use serde_json::{Value, json};

pub use pages::{completions, page, reference, summaries};

use super::line::Token;
use super::spelling::{self, AsTyped};
use super::{Exit, Invocation, call};
use crate::command::describe::Describer;
use crate::command::{Command, discover};
use crate::error::{Error, Result};
use crate::mcp;
use crate::pipeline::audit;
use grammar::BuiltIn;

const SKILL: &str = include_str!("SKILL.md");

pub fn run(invocation: &Invocation) -> Result<Exit> {
    let Invocation { line, options, selection } = invocation;
    let words = line.words();
    let spoken: Vec<&str> = words.iter().map(String::as_str).collect();
    // These two take the flags of the command that they run.
    match spoken[..] {
        ["run", name, ..] => {
            let (api, command) = selection.find(name)?;
            return call::run(invocation, api, &command, 2);
        }
        ["api", "call", method, path, ..] | ["api", method, path, ..]
            if !options.help && spoken != ["api", "call", path] =>
        {
            let command = Command::Raw { method: method.to_owned(), path: path.to_owned() };
            return call::run(invocation, selection.default_api()?, &command, if spoken[1] == "call" { 4 } else { 3 });
        }
        _ => {}
    }
    let (node, depth) = pages::find(&words);
    if let Some(word) = words.get(depth).filter(|_| node.has_subcommands()) {
        return Err(misuse::unknown_member(invocation, &node, &words[..depth], word));
    }
    if options.help {
        return invocation.show(&page(&words));
    }
    let arguments = line.tokens.iter().filter(|token| !token.is_reserved()).flat_map(Token::arguments);
    let help = spelling::run(format!("ocli {} --help", words[..depth].join(" ")));
    let built_in = BuiltIn::try_parse_from(std::iter::once("ocli".to_owned()).chain(arguments))
        .map_err(|cause| misuse::refused_by_grammar(&cause, &node).or_suggest(help.clone()))?;
    if let Some(flag) = misuse::unusable_flag(invocation, &built_in) {
        return Err(Error::usage(format!(
            "--{} does not apply to `ocli {}`",
            flag.trim_start_matches(super::line::OWN_PREFIX),
            words[..depth].join(" ")
        ))
        .suggest(help));
    }
    match built_in {
        BuiltIn::Api { .. } | BuiltIn::Run { .. } => Err(Error::usage(format!(
            "`ocli {}` needs its words before any of the command's own flags, as in `ocli api GET /path`",
            words[0]
        ))
        .suggest(help)),
        BuiltIn::Schema { name, all, field } => schema(invocation, &name.join(" "), all, field.as_deref()),
        BuiltIn::Search { words, all, limit } => {
            invocation.print(&discover::search(selection, &words.join(" "), all, limit)?)
        }
        BuiltIn::Spec(command) => spec::run(invocation, command),
        BuiltIn::Auth(command) => auth::run(invocation, command),
        BuiltIn::Config(command) => config::run(invocation, command),
        BuiltIn::Doctor => doctor::run(invocation),
        BuiltIn::Init => project::init(invocation),
        BuiltIn::Trust => project::trust(invocation),
        BuiltIn::Batch { file, concurrency } => super::batch::of_lines(invocation, &file, concurrency.into()),
        BuiltIn::Audit { limit } => {
            let mut attempts = audit::read(&selection.home.paths)?;
            attempts.retain(|attempt| options.api.as_ref().is_none_or(|api| attempt["api"] == *api));
            let skipped = attempts.len().saturating_sub(limit.unwrap_or(usize::MAX));
            invocation.print_table(
                &attempts.split_off(skipped).into(),
                &["time", "api", "command", "status", "outcome", "url"],
            )
        }
        BuiltIn::Completion { shell } => invocation.print_text(shell.script()),
        BuiltIn::Skill => invocation.print_text(SKILL),
        BuiltIn::Mcp => mcp::serve(selection.clone(), options.controls.confirmed, &AsTyped).map(|()| Exit::Done),
    }
}

fn schema(invocation: &Invocation, name: &str, all: bool, field: Option<&str>) -> Result<Exit> {
    let selection = &invocation.selection;
    let describer = Describer { selection, usage: &AsTyped };
    if all {
        let dotted = name.replace(' ', ".");
        let (api, group) = selection.split(&dotted)?;
        let mut commands = describer.all_commands(&api, group)?;
        if commands.is_empty() && !group.is_empty() {
            return Err(selection.unknown(&api, group)?);
        }
        commands.extend(pages::entries(&BuiltIn::command(), "").into_iter().filter(|_| name.is_empty()));
        return invocation.print_table(&commands.into(), &["name", "method", "risk", "summary"]);
    }
    let described = describer.schema(name, field).or_else(|error| pages::describe(name).ok_or(error))?;
    invocation.print(&described)
}

impl Invocation<'_> {
    fn print_table(&self, rows: &Value, columns: &[&str]) -> Result<Exit> {
        let mut printer = self.printer()?;
        printer.suggested_columns = columns.iter().map(|column| (*column).to_owned()).collect();
        printer.value(rows)?;
        printer.finish().map(|()| Exit::Done)
    }

    fn print_text(&self, text: &str) -> Result<Exit> {
        let mut printer = self.printer()?;
        printer.text(text)?;
        printer.finish().map(|()| Exit::Done)
    }

    /// Makes a change to ocli's own files and prints its report. A dry run only says what it `would` do.
    fn change(&self, would: Value, make: impl FnOnce() -> Result<Value>) -> Result<Exit> {
        let mut printer = self.printer()?;
        if self.options.settings.mode.is_dry() {
            return printer.value(&json!({"dry_run": true, "requests": [], "would": would})).map(|()| Exit::DryRun);
        }
        printer.value(&make()?)?;
        printer.finish().map(|()| Exit::Done)
    }
}
