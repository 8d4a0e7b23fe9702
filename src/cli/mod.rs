//! The command line: words in, and data, one error or notice, and an exit code out.

mod batch;
mod builtin;
mod call;
mod complete;
mod curl;
mod editor;
mod help;
mod line;
mod local;
mod options;
mod output;
mod resolve;
mod spelling;
mod terminal;
mod unknown;
mod vetting;

use std::ffi::OsString;
use std::sync::Arc;

use crate::auth::listener;
use crate::catalog::Api;
use crate::command::{Command, Selection};
use crate::config::Home;
use crate::error::{Control, Error, Kind, Result};
use crate::model::{BUILT_INS, NEWER_BUILT_INS};
use crate::world::World;
use crate::{jq, text};
use line::Line;
use options::Options;
use output::{Printer, report};
use resolve::Resolved;
use spelling::Flags;

pub use builtin::reference;

#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Done = 0,
    DryRun = 10,
}

/// One run of the program, once its line is read.
struct Invocation<'a> {
    line: &'a Line,
    options: Options,
    selection: Selection,
}

/// Runs one command line, without the program's name, and gives its exit code.
pub fn main(arguments: impl IntoIterator<Item = OsString>, world: World) -> u8 {
    let world = Arc::new(world);
    let not_text = |argument: OsString| {
        Error::usage(format!("the argument {argument:?} is not UTF-8 text"))
            .suggest("Rename the file, or pass the value with --from-file FLAG=PATH.")
    };
    let arguments: Result<Vec<String>> =
        arguments.into_iter().map(|argument| argument.into_string().map_err(not_text)).collect();
    let line = read_line(&world, arguments.as_deref().unwrap_or_default());
    match arguments.and_then(|arguments| run(&world, &arguments, &line)) {
        Ok(exit) => exit as u8,
        Err(error) => {
            if error.kind != Kind::OutputClosed {
                report::error(&world, &error, &Flags { line: &line, redactor: &world.redactor });
            }
            exit_code(error.kind)
        }
    }
}

fn exit_code(kind: Kind) -> u8 {
    match kind {
        Kind::OutputClosed => 0,
        Kind::Failed | Kind::JobFailed | Kind::CredentialStore => 1,
        Kind::Usage | Kind::InvalidInput | Kind::InvalidDescription => 2,
        Kind::NotFound => 3,
        Kind::Unauthenticated | Kind::PermissionDenied => 4,
        Kind::Conflict | Kind::AlreadyExists => 5,
        Kind::RateLimited | Kind::Unavailable => 6,
        Kind::ConfirmationRequired | Kind::PolicyDenied | Kind::BreakerOpen => 7,
        Kind::OutcomeUnknown | Kind::Incomplete | Kind::StillRunning => 8,
    }
}

fn run(world: &Arc<World>, arguments: &[String], line: &Line) -> Result<Exit> {
    match arguments {
        [word] if word == "--version" || word == "-V" => {
            return world.stdout.write(concat!("ocli ", env!("CARGO_PKG_VERSION"), "\n")).map(|()| Exit::Done);
        }
        [word, address, file] if word == listener::COMMAND => {
            listener::serve(world, address, file.as_ref());
            return Ok(Exit::Done);
        }
        [word] if word == jq::apart::COMMAND => {
            jq::apart::serve(world);
            return Ok(Exit::Done);
        }
        [word, typed @ ..] if word == complete::COMMAND => return complete::print(world, typed).map(|()| Exit::Done),
        _ => {}
    }
    let options = Options::read(world, line)?;
    start_logging(world, options.verbose);
    let home = Home::open(Arc::clone(world))?;
    let selection = options.selection(home);
    let invocation = Invocation { line, options, selection };
    let words = line.words();
    match words.first().map(String::as_str) {
        Some("help") if words[1..] == ["flags"] => invocation.show(&help::reserved_flags()),
        Some("help") => run(world, &[], &line.as_help()),
        Some(_) if is_built_in(&invocation.selection, &words) => builtin::run(&invocation),
        None if invocation.selection.spec.is_none()
            && invocation.options.api.is_none()
            && line.own_flags().next().is_none() =>
        {
            invocation.show(&help::root(&invocation.selection))
        }
        _ => match resolve::resolve(&invocation.selection, &words)? {
            Resolved::Command { api, command, words_used } => call::run(&invocation, api, &command, words_used),
            Resolved::Group { api, name }
                if invocation.options.help
                    || (words.len() < 2 && name.is_empty() && line.own_flags().next().is_none()) =>
            {
                invocation.show(&help::group(&invocation.selection, &api, &name)?)
            }
            Resolved::Group { api, name } => Err(unknown::incomplete(&invocation, &api, &name)?),
            Resolved::Unknown { api, start } => {
                let home = &invocation.selection.home;
                let of_project =
                    home.project.iter().filter(|_| start == 0).flat_map(|project| &project.config.default_api);
                of_project.into_iter().try_for_each(|name| home.check_trusted(name))?;
                Err(unknown::command(&invocation, &api, &words, start)?)
            }
        },
    }
}

fn is_built_in(selection: &Selection, words: &[String]) -> bool {
    let first = words.first().map_or("", String::as_str);
    let is_users = || {
        let home = selection.home.without_project();
        let own = Selection { home, ..selection.clone() };
        let is_command = || own.default_api().is_ok_and(|api| api.operation(first).is_ok_and(|found| found.is_some()));
        words.len() > 1 || own.is_api(first) || own.api.is_none() && is_command()
    };
    BUILT_INS.contains(&first) && !(NEWER_BUILT_INS.contains(&first) && is_users())
}

/// A flag that is both a control and one of its command's inputs is read as the input.
fn read_line(world: &Arc<World>, arguments: &[String]) -> Line {
    let line = Line::read(arguments, &[]);
    let in_doubt: Vec<Control> =
        line.tokens.iter().filter_map(line::Token::control).filter(|control| control.yields()).collect();
    let taken = || {
        let as_inputs = Line::read(arguments, Some(&in_doubt).filter(|controls| !controls.is_empty())?);
        let selection = Options::read(world, &as_inputs).ok()?.selection(Home::open(Arc::clone(world)).ok()?);
        match resolve::resolve(&selection, &as_inputs.words()).ok()? {
            Resolved::Command { api, command, .. } => Some(taken_controls(&api, &command)),
            _ => None,
        }
    };
    taken().map_or(line, |taken| Line { taken: taken.clone().into(), ..Line::read(arguments, &taken) })
}

/// The controls whose names are those of the command's own inputs.
fn taken_controls(api: &Api, command: &Command) -> Vec<Control> {
    command.flags(api).iter().filter_map(|flag| Control::named(&flag.name)).collect()
}

impl Invocation<'_> {
    fn world(&self) -> &Arc<World> {
        &self.selection.home.world
    }

    fn spelling(&self) -> Flags<'_> {
        Flags { line: self.line, redactor: &self.world().redactor }
    }

    /// The text of a line that the user may run next.
    fn render(&self, line: &Line) -> String {
        self.spelling().offer(line)
    }

    fn tell(&self, notice: Option<crate::engine::Notice>) {
        notice.iter().for_each(|notice| report::notice(self.world(), notice, &self.spelling()));
    }

    fn show(&self, page: &str) -> Result<Exit> {
        self.world().stdout.write(text::printable(page).as_bytes()).map(|()| Exit::Done)
    }

    /// A dry run writes no file, and a mock replaces none, so what they give goes to standard output.
    fn printer(&self) -> Result<Printer> {
        let mut options = self.options.output.clone();
        options.file.iter().try_for_each(|path| self.selection.home.paths.guard(path))?;
        let mode = self.options.settings.mode;
        options.file.take_if(|file| mode.is_dry() || mode == crate::engine::Mode::Mock && file.is_file());
        Printer::new(Arc::clone(self.world()), options)
    }

    fn print(&self, value: &serde_json::Value) -> Result<Exit> {
        let mut printer = self.printer()?;
        printer.value(value)?;
        printer.finish().map(|()| Exit::Done)
    }
}

fn start_logging(world: &Arc<World>, is_verbose: bool) {
    struct Log(Arc<World>);

    impl std::io::Write for Log {
        fn write(&mut self, line: &[u8]) -> std::io::Result<usize> {
            let _ = self
                .0
                .stderr
                .write(text::printable(&self.0.redactor.redact(&String::from_utf8_lossy(line))).as_bytes());
            Ok(line.len())
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }

    let asked = world.variable("OCLI_LOG").map(|level| {
        level
            .rsplit('=')
            .next()
            .and_then(|level| level.parse().ok())
            .unwrap_or(tracing::level_filters::LevelFilter::INFO)
    });
    if let Some(level) = asked.or(is_verbose.then_some(tracing::level_filters::LevelFilter::INFO)) {
        let world = Arc::clone(world);
        let format = tracing_subscriber::fmt().without_time().with_level(false).with_target(false);
        // Fails only where an earlier run in this process has started it.
        let _ = format.with_max_level(level).with_writer(move || Log(Arc::clone(&world))).try_init();
    }
}
