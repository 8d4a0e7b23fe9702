//! Reads a batch's lines, and checks each.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Entry, Shared};
use crate::command::{Command, Job};
use crate::error::{Error, Result};
use crate::model::{Controls, Key};
use crate::pipeline::Session;
use crate::request::{Data, Input};
use crate::{files, json, text};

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

/// Every line, ready to run, or else one error for all that is wrong.
pub(super) fn entries(shared: &Shared, text: &str) -> Result<Vec<Entry>> {
    const SHAPE: &str = r#"Each line is {"id":1,"command":"NAME","params":{},"data":{}}"#;
    if text.trim_start().starts_with('[') {
        return Err(Error::input("a batch is one JSON object a line, and this is a JSON array")
            .suggest("Convert it with: jq -c '.[]' FILE"));
    }
    if !text.trim().is_empty() && !text.lines().any(json::looks_structured) {
        return Err(
            Error::input("a batch is one JSON object a line, and this is not JSON").suggest(format!("{SHAPE}."))
        );
    }
    let (mut reader, mut entries) = (Reader::default(), Vec::new());
    // The lines that have each fault.
    let mut faults: IndexMap<String, (Error, Vec<String>)> = IndexMap::new();
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let mut count = 0;
    for (number, line) in lines.by_ref() {
        match reader.entry(shared, number, line) {
            Ok(entry) => entries.push(entry),
            Err(error) => {
                faults.entry(error.message.clone()).or_insert((error, Vec::new())).1.push(number.to_string());
                count += 1;
            }
        }
        if count == MOST_FAULTS_SHOWN {
            break;
        }
    }
    let errors = || faults.values().map(|(error, _)| error);
    let Some(first) = errors().find(|error| error.kind.exit_code() != 2).or(errors().next()) else {
        return Ok(entries);
    };
    let describe = |(error, numbers): &(Error, Vec<String>)| {
        format!(
            "line{} {}: {}",
            if numbers.len() > 1 { "s" } else { "" },
            numbers.join(", "),
            text::shorten(&error.message, 300)
        )
    };
    let described = faults.values().map(describe).collect::<Vec<_>>().join("; ");
    let more = if lines.next().is_some() { "; the later lines were not checked" } else { "" };
    let suggestion = match first.kind.exit_code() {
        2 => format!("{SHAPE}; ocli schema NAME shows what a command takes."),
        _ => first.suggestion.clone(),
    };
    Err(Error::new(first.kind, format!("nothing was sent: {described}{more}")).suggest(suggestion))
}
