//! A corrected line is tried before it is offered, since an agent runs whatever it is given.

use std::cell::Cell;

use super::line::Line;
use super::local::LocalFiles;
use super::options::Options;
use super::resolve::{self, Resolved};
use super::{Invocation, call, spelling};
use crate::engine::{Engine, Observer, Reply, Response, Source, Watcher};
use crate::error::{Again, Error, Hint, Result};
use crate::model::BUILT_INS;
use crate::text;

/// One correction may bring the next slip to light.
const MOST_ROUNDS: usize = 3;

/// Opens only what can be read again, and notes whether it was asked for anything else.
struct Onlooker<'a> {
    files: LocalFiles<'a>,
    has_met_pipe: Cell<bool>,
}

impl Watcher for Onlooker<'_> {}

impl Observer for Onlooker<'_> {
    fn open(&self, path: &str, limit: u64) -> Result<Source> {
        if path == "-" || std::fs::metadata(path).is_ok_and(|about| !about.is_file()) {
            self.has_met_pipe.set(true);
            return Err(Error::input("a pipe can be read only once"));
        }
        self.files.open(path, limit)
    }

    fn reply(&mut self, _reply: &mut Reply) -> Result<()> {
        Ok(())
    }

    fn value(&mut self, _value: &serde_json::Value) -> Result<()> {
        Ok(())
    }

    fn items(&mut self, _items: Vec<serde_json::Value>, _response: Option<&Response>) -> Result<()> {
        Ok(())
    }
}

/// The line as it binds, with any further corrections that it needs. Where it does not bind: its command's help.
pub fn vetted(invocation: &Invocation, mut line: Line) -> Hint {
    let mut help = None;
    for _ in 0..MOST_ROUNDS {
        let Some((start, error)) = fault_of(invocation, &line) else { return spelling::run(invocation.render(&line)) };
        help = Some(format!("{start} --help"));
        let Some(Hint::Again(again @ Again::Corrected(_))) = &error.hint else { break };
        let Some(corrected) = line.again(again) else { break };
        line = corrected;
    }
    spelling::run(help.unwrap_or_default())
}

/// What is wrong with a line's input, with the words of its command. `None` also where that cannot be told.
fn fault_of(invocation: &Invocation, line: &Line) -> Option<(String, Error)> {
    let (line, world) = (&super::read_line(invocation.world(), &line.arguments()), invocation.world());
    let options = match Options::read(world, line) {
        Ok(options) => options,
        Err(error) => return Some((format!("ocli {}", text::command_line(line.words())), error)),
    };
    let selection = options.selection(invocation.selection.home.clone());
    let words = line.words();
    let (api, command, words_used) = match &words[..] {
        [run, name, ..] if run == "run" => selection.find(name).ok().map(|(api, command)| (api, command, 2))?,
        [first, ..] if BUILT_INS.contains(&first.as_str()) => return None,
        _ => match resolve::resolve(&selection, &words).ok()? {
            Resolved::Command { api, command, words_used } => (api, command, words_used),
            _ => return None,
        },
    };
    let start = text::command_line(spelling::words(&selection, &api, command.name()));
    let tried = Invocation { line, options, selection };
    let onlooker = Onlooker { files: LocalFiles::new(&tried.selection.home), has_met_pipe: false.into() };
    let order = call::order(&tried, api, &command, words_used, &onlooker);
    let error = order.and_then(|order| Engine::at(tried.selection.home.clone()).plan(&order, &onlooker)).err()?;
    (error.kind.is_mistake() && !tried.options.help && !onlooker.has_met_pipe.get()).then_some((start, error))
}
