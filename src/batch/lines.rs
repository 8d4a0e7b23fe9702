//! A batch's lines: one JSON object each.

use std::cell::RefCell;
use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Item, Shared, Source};
use crate::engine::{Data, Found, Input, Key, Order, Settings, Wait};
use crate::error::{Error, Hint, Result};
use crate::{files, json};

const SHAPE: &str = r#"Each line is {"id":1,"command":"NAME","params":{},"data":{}}"#;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    #[serde(default)]
    id: Value,
    command: String,
    params: Option<json::Object>,
    data: Option<Value>,
    idempotency_key: Option<String>,
    profile: Option<String>,
    #[serde(default)]
    page_all: bool,
    #[serde(default)]
    page_bodies: bool,
    wait: Option<bool>,
    wait_until: Option<String>,
    wait_fail: Option<String>,
    wait_timeout: Option<Value>,
    if_not_exists: Option<bool>,
    match_on: Option<Value>,
    edit_with: Option<String>,
}

pub struct Lines<'a> {
    /// Those that are not blank, by their number.
    lines: Vec<(usize, &'a str)>,
    commands: RefCell<HashMap<String, Found>>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Result<Self> {
        if text.trim_start().starts_with('[') {
            return Err(Error::input("a batch is one JSON object a line, and this is a JSON array")
                .suggest("Convert it with: jq -c '.[]' FILE"));
        }
        if !text.trim().is_empty() && !text.lines().any(json::looks_structured) {
            return Err(Error::input("a batch is one JSON object a line, and this is not JSON")
                .suggest(format!("{SHAPE}. To run one command for each row of a table, give it --each-row FILE.")));
        }
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
        Ok(Self { lines, commands: RefCell::default() })
    }

    fn command(&self, shared: &Shared, name: &str) -> Result<Found> {
        let mut commands = self.commands.borrow_mut();
        if !commands.contains_key(name) {
            commands.insert(name.to_owned(), shared.selection.find(name)?.into());
        }
        Ok(commands[name].clone())
    }
}

impl Line {
    /// The start of the part of the key that it gets where no earlier run knows it. This is part of the ledger's format.
    fn digest(&self) -> String {
        let mut said = json!([self.command, self.params, self.data]);
        said.sort_all_objects();
        files::digest([if self.id.is_null() { said.to_string() } else { self.id.to_string() }])
    }

    /// Its own wait, filled from the batch's.
    fn wait(&self, of_batch: &Wait) -> Result<Wait> {
        let own = Wait::of_json(self.wait, self.wait_until.clone(), self.wait_fail.clone(), self.wait_timeout.clone())?;
        let of_batch = if self.wait == Some(false) { Wait::default() } else { of_batch.clone() };
        let (follows_job, until, fail) =
            (own.follows_job || of_batch.follows_job, own.until.or(of_batch.until), own.fail.or(of_batch.fail));
        let wait = Wait { follows_job, until, fail, timeout: own.timeout };
        // The batch's limit is for the lines that wait.
        Ok(Wait { timeout: own.timeout.or(of_batch.timeout.filter(|_| wait.is_asked())), ..wait })
    }
}

impl Source for Lines<'_> {
    fn count(&self) -> usize {
        self.lines.len()
    }

    fn unit(&self) -> &'static str {
        "line"
    }

    fn number(&self, index: usize) -> usize {
        self.lines[index].0
    }

    fn item(&self, shared: &Shared, index: usize) -> Result<Item> {
        let wrong = |cause: serde_json::Error| Error::input(cause.to_string().replace(" at line 1 ", " at "));
        let line: Line = serde_json::from_str(self.lines[index].1).map_err(wrong)?;
        let (mut controls, digest) = (shared.controls.clone(), shared.key.map(|_| line.digest()).unwrap_or_default());
        controls.wait = line.wait(&controls.wait)?;
        controls.key = line.idempotency_key.map(|given| Key { given, part: None });
        controls.all_pages |= line.page_all || line.page_bodies;
        controls.pages.gives_bodies |= line.page_bodies;
        controls.if_not_exists = line.if_not_exists.unwrap_or(controls.if_not_exists);
        controls.match_on = line.match_on.as_ref().map_or(controls.match_on, json::strings);
        controls.edit_with = line.edit_with.or(controls.edit_with);
        let (params, data) = (line.params.unwrap_or_default(), line.data.map_or(Data::None, Data::Value));
        let input = Input { params, data, converts_data: true, ..shared.input.clone() };
        let of_batch = &shared.selection.settings;
        if line.profile.is_some() && of_batch.profile.is_some() && line.profile != of_batch.profile {
            return Err(Error::input("it names another profile than the batch's --profile"));
        }
        let settings = Settings { profile: line.profile.or(of_batch.profile.clone()), ..of_batch.clone() };
        Ok(Item {
            id: line.id,
            digest,
            order: Order { command: self.command(shared, &line.command)?, input, controls, settings },
        })
    }

    fn advice(&self) -> Hint {
        format!("{SHAPE}; ocli schema NAME shows what a command takes.").into()
    }
}
