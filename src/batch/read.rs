//! Reads a batch's lines, and checks each.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Entry, Shared};
use crate::engine::{Controls, Data, Engine, Found, Input, Key, Observer, Order};
use crate::error::{Error, Result};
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
    #[serde(default)]
    page_all: bool,
    #[serde(default)]
    page_bodies: bool,
}

struct Reader<'a> {
    engine: Engine,
    observer: &'a dyn Observer,
    commands: HashMap<String, Found>,
    /// How often each key part has been seen.
    parts: HashMap<String, usize>,
}

impl Reader<'_> {
    fn entry(&mut self, shared: &Shared, number: usize, text: &str) -> Result<Entry> {
        let line: Line = serde_json::from_str(text)
            .map_err(|cause| Error::input(cause.to_string().replace(" at line 1 ", " at ")))?;
        if !self.commands.contains_key(&line.command) {
            self.commands.insert(line.command.clone(), shared.selection.find(&line.command)?.into());
        }
        let command = self.commands[&line.command].clone();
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
            Some(own) => Some(Key { given: own.clone(), part: None }),
            None => shared.controls.key.as_ref().map(&mut key_of_batch).transpose()?,
        };
        let input = Input {
            params: line.params.unwrap_or_default(),
            data: line.data.map_or(Data::None, Data::Value),
            ..shared.input.clone()
        };
        // The batch is confirmed as a whole, before any line is sent.
        let mut controls = Controls { key, confirmed: true, ..shared.controls.clone() };
        controls.all_pages |= line.page_all || line.page_bodies;
        controls.pages.gives_bodies |= line.page_bodies;
        let order = Order { command, input, controls, settings: shared.selection.settings.clone() };
        let plan = self.engine.plan(&order, self.observer)?;
        let risk = plan.check()?;
        let has_batch_key = line.idempotency_key.is_none() && shared.controls.key.is_some();
        Ok(Entry { id: if line.id.is_null() { number.into() } else { line.id }, plan, risk, has_batch_key })
    }
}

/// Every line, ready to run, or else one error for all that is wrong.
pub(super) fn entries(shared: &Shared, text: &str, observer: &dyn Observer) -> Result<Vec<Entry>> {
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
    let engine = Engine::at(shared.selection.home.clone());
    let (mut reader, mut entries) =
        (Reader { engine, observer, commands: HashMap::new(), parts: HashMap::new() }, Vec::new());
    // The lines that have each fault.
    let mut faults: IndexMap<String, (Error, Vec<String>)> = IndexMap::new();
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let mut count = 0;
    for (number, line) in lines.by_ref() {
        match reader.entry(shared, number, line) {
            Ok(entry) => entries.push(entry),
            Err(error) => {
                faults
                    .entry(error.message().spell(&shared.spelling()))
                    .or_insert((error, Vec::new()))
                    .1
                    .push(number.to_string());
                count += 1;
            }
        }
        if count == MOST_FAULTS_SHOWN {
            break;
        }
    }
    let errors = || faults.values().map(|(error, _)| error);
    let Some(first) = errors().find(|error| !error.kind.is_mistake()).or(errors().next()) else {
        return Ok(entries);
    };
    let describe = |(message, (_, numbers)): (&String, &(Error, Vec<String>))| {
        format!(
            "line{} {}: {}",
            if numbers.len() > 1 { "s" } else { "" },
            numbers.join(", "),
            text::shorten(message, 300)
        )
    };
    let unchecked = lines.next().map(|_| "the later lines were not checked".to_owned());
    let all = faults.iter().map(describe).chain(unchecked).map(Into::into).collect();
    let error = Error::of_faults(first.kind, all).within("nothing was sent");
    Err(match first.kind.is_mistake() {
        true => error.suggest(format!("{SHAPE}; ocli schema NAME shows what a command takes.")),
        false => error.suggest(first.suggestion(&shared.spelling())),
    })
}
