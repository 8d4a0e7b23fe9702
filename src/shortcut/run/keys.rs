//! The idempotency keys that a run's writes get unless `recall` knows better. They are part of the ledger's format.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Run;
use crate::files;
use crate::jq::{self, Val};
use crate::model::{Body, Call, Key, Location};

/// Gives the writes of one step their keys.
pub struct StepKeys<'a> {
    run: &'a Run,
    key: Option<&'a Key>,
    index: usize,
    /// How often each mark has been used.
    uses: HashMap<String, usize>,
}

impl<'a> StepKeys<'a> {
    pub fn new(run: &'a Run, key: Option<&'a Key>, index: usize) -> Self {
        Self { run, key, index, uses: HashMap::new() }
    }

    pub fn next(&mut self, item: &Val, call: &Call) -> Option<Key> {
        let (key, shortcut) = (self.key?, &self.run.shortcut);
        let mark = self.mark(item, call);
        let repeats = self.uses.entry(mark.clone()).and_modify(|uses| *uses += 1).or_default();
        let own = format!("{} {repeats} {mark}", self.index);
        let part = files::digest([key.part.as_deref().unwrap_or_default(), &shortcut.name, &own]);
        Some(Key { given: key.given.clone(), part: Some(part) })
    }

    /// What a rerun knows the write for an item by. It may find the list shorter, so that is never the
    /// position. It reads the list afresh, and by then its own writes have changed the objects in it.
    fn mark(&self, item: &Val, call: &Call) -> String {
        let is_read_afresh = self.run.shortcut.file.steps[self.index]
            .for_each
            .as_ref()
            .is_some_and(|each| self.run.expressions.reads_steps(each));
        let value = jq::to_json(item).unwrap_or_default();
        if !is_read_afresh || !(value.is_object() || value.is_array()) {
            return item.to_string();
        }
        let arguments = call.arguments.iter().map(|argument| (argument.location, &argument.name, &argument.value));
        let mark = match (&value["id"], &call.body) {
            (Value::Null, Body::Value(body)) => json!([arguments.collect::<Vec<_>>(), body]),
            (Value::Null, _) => json!([arguments.collect::<Vec<_>>(), null]),
            // A request for the same object and place that has changed is then refused, and not sent as a new one.
            (id, _) => {
                json!({"id": id, "at": arguments.filter(|(location, ..)| *location == Location::Path).collect::<Vec<_>>()})
            }
        };
        mark.to_string()
    }
}
