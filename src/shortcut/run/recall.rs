//! Knows a rerun's writes again by what they are, also where the file or the lists that it reads have changed.
//! Where a write may be an earlier one in another form, the run stops.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Run;
use super::walk::Visit;
use crate::error::{Kind, Result};
use crate::files::{self, Durability};
use crate::jq::{self, Val};
use crate::json;
use crate::model::{Call, Key};
use crate::pipeline::{Journal, Session, refusal};
use crate::shortcut::format::Step;

/// A line of the run's journal.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Note {
    /// The marks of a step's items that have no id.
    listed: Vec<String>,
    /// The marks of ids that several items have, and that so tell none apart.
    shared: Vec<String>,
    write: Option<Write>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Write {
    /// Of its key.
    part: String,
    step: String,
    operation: String,
    item: Mark,
    request: String,
}

/// A digest of an item's id, or else of all of it.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Mark {
    digest: String,
    is_id: bool,
}

pub(super) struct Recall {
    journal: Journal,
    /// The earlier runs' writes that no write of this one has been taken for, by their items.
    earlier: HashMap<Mark, Vec<Write>>,
    listed_before: HashSet<String>,
    shared_ids: HashSet<String>,
    /// The items of earlier writes that have no id, and that the step at hand no longer lists.
    vanished: Vec<Mark>,
    parts: HashSet<String>,
    steps: HashSet<String>,
}

impl Mark {
    fn of(item: &Val, shared_ids: &HashSet<String>) -> Self {
        let mut value = jq::to_json(item).unwrap_or_default();
        value.sort_all_objects();
        let is_id = |name: &str| ["id", "uuid"].contains(&crate::text::squash(name).as_str());
        let digest = |value| files::digest([json::to_text(value)])[..32].to_owned();
        let id = json::fields(&value).find(|(name, id)| is_id(name) && !id.is_null()).map(|(_, id)| digest(id));
        let id = id.filter(|id| !shared_ids.contains(id));
        Self { is_id: id.is_some(), digest: id.unwrap_or_else(|| digest(&value)) }
    }
}

/// A step is known by its id, or else by what it says.
fn mark_of(step: &Step) -> String {
    let said = || files::digest([json!([step.call, step.params, step.body, step.for_each, step.when]).to_string()]);
    step.id.clone().unwrap_or_else(said)
}

impl Recall {
    pub fn open(run: &Run, session: &Session, key: &Key) -> Result<Self> {
        let origin = crate::model::origin(&session.servers().base(&[])?);
        let name = ["run", &origin, &run.shortcut.name, &key.given].into_iter().chain(key.part.as_deref());
        let (journal, notes) = Journal::open::<Note>(Journal::path(&session.home.paths, name))?;
        let (mut earlier, mut parts) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
        for write in notes.iter().filter_map(|note| note.write.clone()) {
            parts.insert(write.part.clone());
            earlier.entry(write.item.clone()).or_default().push(write);
        }
        let shared_ids = notes.iter().flat_map(|note| note.shared.clone()).collect();
        let listed_before = notes.into_iter().flat_map(|note| note.listed).collect();
        let steps = run.shortcut.file.steps.iter().map(mark_of).collect();
        Ok(Self { journal, earlier, listed_before, shared_ids, vanished: Vec::new(), parts, steps })
    }

    /// Takes note of the items that a step is about to write for.
    pub fn list(&mut self, items: &[Val]) -> Result<()> {
        let mut seen = HashSet::new();
        let ids = items.iter().map(|item| Mark::of(item, &self.shared_ids)).filter(|mark| mark.is_id);
        let shared: Vec<String> = ids.map(|mark| mark.digest).filter(|id| !seen.insert(id.clone())).collect();
        self.shared_ids.extend(shared.iter().cloned());
        let marks = items.iter().map(|item| Mark::of(item, &self.shared_ids));
        let marks: HashSet<Mark> = marks.filter(|mark| !mark.is_id).collect();
        self.vanished = self.earlier.keys().filter(|mark| !mark.is_id && !marks.contains(mark)).cloned().collect();
        // One that may be a vanished item in another form must not pass for a known one next time.
        let is_news = |digest: &String| self.vanished.is_empty() && !self.listed_before.contains(digest);
        let listed: Vec<String> = marks.into_iter().map(|mark| mark.digest).filter(is_news).collect();
        if listed.is_empty() && shared.is_empty() {
            Ok(())
        } else {
            self.journal.append(&Note { listed, shared, write: None }, Durability::Cached)
        }
    }

    /// Gives a write the key under which it was made before, or one that no other write has.
    pub fn place(&mut self, session: &Session, Visit { step, call, scope, .. }: &mut Visit) -> Result<()> {
        let Some(key) = call.key.clone() else { return Ok(()) };
        let mut write = Write {
            part: key.part.clone().unwrap_or_default(),
            step: mark_of(step),
            operation: call.operation.key(),
            item: Mark::of(&scope.item, &self.shared_ids),
            request: session.fingerprint(call)?,
        };
        let keyed = |part: &str| Some(Key { part: Some(part.to_owned()), ..key.clone() });
        let was_sent = |earlier: &Write| session.was_sent(&Call { key: keyed(&earlier.part), ..call.clone() });
        if let Some(Write { part, item, .. }) = self.earlier_form(&write, was_sent)? {
            self.earlier.entry(item).or_default().retain(|earlier| earlier.part != part);
            call.key = keyed(&part);
            return Ok(());
        }
        while !self.parts.insert(write.part.clone()) {
            write.part = files::digest([&write.part]);
        }
        call.key = keyed(&write.part);
        self.journal.append(&Note { write: Some(write), ..Note::default() }, Durability::Cached)
    }

    /// The earlier write that this one is, if any.
    fn earlier_form(&self, write: &Write, was_sent: impl Fn(&Write) -> Result<bool>) -> Result<Option<Write>> {
        let is_unknown = !write.item.is_id && !self.listed_before.contains(&write.item.digest);
        let marks = std::iter::once(&write.item).chain(self.vanished.iter().filter(|_| is_unknown));
        let is_of_this_step = |earlier: &&Write| {
            earlier.step == write.step || earlier.operation == write.operation && !self.steps.contains(&earlier.step)
        };
        let candidates = marks.filter_map(|mark| self.earlier.get(mark)).flatten().filter(is_of_this_step);
        let (same, others): (Vec<&Write>, Vec<&Write>) =
            candidates.partition(|earlier| earlier.request == write.request);
        for earlier in same.iter().chain(&others) {
            match was_sent(earlier)? {
                true if earlier.request == write.request => return Ok(Some((*earlier).clone())),
                true => {
                    return Err(refusal(
                        Kind::Conflict,
                        "an earlier run made what may be this write, as a different request",
                    ));
                }
                false => {}
            }
        }
        Ok(same.first().copied().cloned())
    }

    pub fn discard(self) -> Result<()> {
        self.journal.discard()
    }
}
