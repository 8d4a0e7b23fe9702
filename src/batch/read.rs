//! Reads a batch's lines, and checks each.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::keys::{self, Keyed};
use super::{Entry, Shared};
use crate::engine::{Controls, Data, Engine, Found, Input, Key, Mode, Observer, Order, Wait};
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
    wait: Option<bool>,
    wait_until: Option<String>,
    wait_fail: Option<String>,
    wait_timeout: Option<Value>,
}

struct Reader<'a> {
    engine: Engine,
    observer: &'a dyn Observer,
    commands: HashMap<String, Found>,
    /// For each line that writes under the batch's key, by its number: its part of that key.
    parts: HashMap<usize, String>,
    ids: HashSet<String>,
}

impl Line {
    fn parse(text: &str) -> Result<Self> {
        serde_json::from_str(text).map_err(|cause| Error::input(cause.to_string().replace(" at line 1 ", " at ")))
    }

    fn id(&self) -> Option<String> {
        (!self.id.is_null()).then(|| json::to_text(&self.id))
    }

    /// The start of the part that it gets where no earlier run knows it. This is part of the ledger's format.
    fn digest(&self) -> String {
        let mut said = json!([self.command, self.params, self.data]);
        said.sort_all_objects();
        files::digest([if self.id.is_null() { said.to_string() } else { self.id.to_string() }])
    }
}

impl Reader<'_> {
    fn order(&mut self, shared: &Shared, line: Line, key: Option<Key>) -> Result<Order> {
        if !self.commands.contains_key(&line.command) {
            self.commands.insert(line.command.clone(), shared.selection.find(&line.command)?.into());
        }
        let input = Input {
            params: line.params.unwrap_or_default(),
            data: line.data.map_or(Data::None, Data::Value),
            ..shared.input.clone()
        };
        // The batch is confirmed as a whole, before any line is sent.
        let mut controls = Controls { key, confirmed: true, ..shared.controls.clone() };
        controls.all_pages |= line.page_all || line.page_bodies;
        controls.pages.gives_bodies |= line.page_bodies;
        let own = Wait::of_json(line.wait, line.wait_until, line.wait_fail, line.wait_timeout)?;
        let of_batch = if line.wait == Some(false) { Wait::default() } else { controls.wait };
        controls.wait = Wait {
            follows_job: own.follows_job || of_batch.follows_job,
            until: own.until.or(of_batch.until),
            fail: own.fail.or(of_batch.fail),
            timeout: own.timeout.or(of_batch.timeout),
        };
        // The batch's limit is for the lines that wait.
        if !controls.wait.is_asked() {
            controls.wait.timeout = own.timeout;
        }
        let (command, settings) = (self.commands[&line.command].clone(), shared.selection.settings.clone());
        Ok(Order { command, input, controls, settings })
    }

    /// Shares out the batch's key. A line that is wrong is passed over, and is reported as an `entry`.
    fn share_key(&mut self, shared: &Shared, key: &Key, text: &str) -> Result<()> {
        let mut seen = HashMap::<String, usize>::new();
        let keyed = |(number, text): (usize, &str)| {
            let line = Line::parse(text).ok().filter(|line| line.idempotency_key.is_none())?;
            let (id, digest) = (line.id(), line.digest());
            let part = format!("{digest} {}", seen.entry(digest.clone()).and_modify(|seen| *seen += 1).or_default());
            let order = self.order(shared, line, None).ok()?;
            let request = self.engine.plan(&order, self.observer).ok()?.fingerprint(&order.input).ok()??;
            Some((number, Keyed { id, request, part }))
        };
        let (numbers, mut lines): (Vec<_>, Vec<_>) = (1..).zip(text.lines()).filter_map(keyed).unzip();
        keys::settle(&shared.selection.home.paths, key, &mut lines, shared.selection.settings.mode == Mode::Live)?;
        self.parts = numbers.into_iter().zip(lines.into_iter().map(|line| line.part)).collect();
        Ok(())
    }

    fn entry(&mut self, shared: &Shared, number: usize, text: &str) -> Result<Entry> {
        let line = Line::parse(text)?;
        let of_batch = shared.controls.key.as_ref().filter(|_| line.idempotency_key.is_none());
        if of_batch.is_some() && line.id().is_some_and(|id| !self.ids.insert(id)) {
            let id = &line.id;
            return Err(Error::input(format!(
                "the id {id} is used twice, so --idempotency-key cannot tell the lines apart"
            )));
        }
        let key = match of_batch {
            Some(key) => self.parts.remove(&number).map(|part| Key { given: key.given.clone(), part: Some(part) }),
            None => line.idempotency_key.clone().map(|given| Key { given, part: None }),
        };
        let id = if line.id.is_null() { number.into() } else { line.id.clone() };
        let order = self.order(shared, line, key)?;
        let plan = self.engine.plan(&order, self.observer)?;
        if of_batch.is_some() && order.controls.key.is_none() && plan.fingerprint(&order.input)?.is_some() {
            return Err(Error::input("its files could not be read twice, which a batch with a key needs"));
        }
        Ok(Entry { id, risk: plan.check()?, plan, has_batch_key: of_batch.is_some() })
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
        (Reader { engine, observer, commands: HashMap::new(), parts: HashMap::new(), ids: HashSet::new() }, Vec::new());
    shared.controls.key.iter().try_for_each(|key| reader.share_key(shared, key, text))?;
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
