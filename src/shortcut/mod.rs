//! Tier 1: shortcuts are data. One is loaded from YAML, bound to its flags, and run step by step
//! through the pipeline, which is the only thing that it can reach.

mod bind;
mod check;
mod expression;
mod format;
pub(crate) mod library;
mod run;

use serde_json::Value;

use bind::Bound;
pub(crate) use check::check_all;
pub(crate) use run::{Finished, Run};

use std::sync::Arc;

use crate::catalog::Api;
use crate::error::{Error, Phrase, Result, Task, phrase};
use crate::model::{Operation, Risk};
use crate::{json, text};
use format::File;

const VERSION: u64 = 1;

pub struct Shortcut {
    /// Dotted, with `+` before its last word.
    pub name: String,
    /// The file, for messages.
    pub place: String,
    text: String,
    pub(crate) file: File,
    /// A JSON Schema for each flag, so that flags are read and shown as an operation's are.
    flag_schemas: Vec<Value>,
}

/// Something wrong with a file, at a path of keys within it.
struct Flaw {
    path: Vec<String>,
    message: Phrase,
}

/// Why a shortcut cannot be used.
#[derive(Debug)]
pub(crate) struct Defect {
    pub file: String,
    pub line: Option<usize>,
    pub message: Phrase,
}

impl Flaw {
    fn at(path: &[&dyn ToString], message: impl Into<Phrase>) -> Self {
        Self { path: path.iter().map(|step| step.to_string()).collect(), message: message.into() }
    }

    fn in_file(self, file: &str, text: &str) -> Defect {
        Defect { file: file.to_owned(), line: Some(json::line_of(text, &self.path)), message: self.message }
    }
}

impl From<Defect> for Error {
    fn from(Defect { file, line, message }: Defect) -> Self {
        let place = line.map(|line| format!("{file}:{line}")).unwrap_or(file);
        Self::description(message)
            .within(place)
            .suggest(phrase!("Correct the shortcut's file. To list every fault: ", Task::CheckApi))
    }
}

impl Shortcut {
    fn parse(name: &str, place: &str, bytes: &[u8]) -> Result<Self, Defect> {
        let defect = |line, message: Phrase| Defect { file: place.to_owned(), line, message };
        let text = text::decode(bytes).map_err(|cause| defect(None, cause.into()))?.into_owned();
        let document =
            json::parse_yaml_located(&text).map_err(|error| defect(Some(error.line), error.message.into()))?;
        if let Some(newer) = document["version"].as_u64().filter(|version| *version > VERSION) {
            let message =
                format!("it has format version {newer}, and this ocli reads version {VERSION}, so upgrade ocli");
            return Err(Flaw::at(&[&"version"], message).in_file(place, &text));
        }
        let file: File = serde_path_to_error::deserialize(&document).map_err(|cause| {
            let path = cause.path().iter().map(|step| step.to_string().trim_matches(['[', ']']).to_owned()).collect();
            Flaw { path, message: cause.inner().to_string().into() }.in_file(place, &text)
        })?;
        if let Some(flaw) = check::structure(&file).into_iter().next() {
            return Err(flaw.in_file(place, &text));
        }
        let flag_schemas = file.flags.values().map(format::Flag::schema).collect();
        Ok(Self { name: name.to_owned(), place: place.to_owned(), text, file, flag_schemas })
    }

    fn flawed(&self, flaw: Flaw) -> Defect {
        flaw.in_file(&self.place, &self.text)
    }

    /// The operation of each step.
    pub(crate) fn operations(&self, api: &Api) -> Result<Vec<Arc<Operation>>> {
        let each = self.file.steps.iter().enumerate().map(|(index, step)| {
            find(api, &step.call).map_err(|message| self.flawed(Flaw::at(&[&"steps", &index, &"call"], message)))
        });
        Ok(each.collect::<Result<_, _>>()?)
    }

    /// What its steps need, and their undos.
    pub(crate) fn scopes(&self, api: &Api) -> Vec<String> {
        let calls = self
            .file
            .steps
            .iter()
            .flat_map(|step| std::iter::once(&step.call).chain(step.undo_call().map(|undo| &undo.call)));
        let all: indexmap::IndexSet<String> =
            calls.filter_map(|call| find(api, call).ok()).flat_map(|operation| operation.scopes()).collect();
        all.into_iter().collect()
    }

    pub(crate) fn risk(&self, api: &Api) -> Result<Risk> {
        Ok(highest_risk(&self.operations(api)?))
    }

    pub(crate) fn examples(&self) -> Vec<Vec<String>> {
        self.file.examples.iter().filter_map(|line| shlex::split(line)).collect()
    }
}

fn highest_risk(operations: &[Arc<Operation>]) -> Risk {
    operations.iter().map(|operation| operation.risk).max().unwrap_or_default()
}

/// The operation that a step's `call` names.
fn find(api: &Api, call: &str) -> Result<Arc<Operation>, Phrase> {
    // Search gives names with the API's in front.
    let within_api = || call.strip_prefix(&format!("{}.", api.name)).map_or(Ok(None), |name| api.find(name));
    api.referred_to(call)
        .and_then(|found| found.map_or_else(within_api, |found| Ok(Some(found))))
        .map_err(|error| error.message())?
        .ok_or_else(|| {
            let near = api.search(call, &[], 1).ok().and_then(|hits| hits.into_iter().next());
            format!(
                "the API has no operation {call:?}{}",
                near.map(|hit| format!(" (did you mean {}?)", hit.name)).unwrap_or_default()
            )
            .into()
        })
}
