//! Plans a batch's items, and checks them all before any is sent.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::keys::{self, Keyed};
use super::{Entry, Item, Shared, Source};
use crate::engine::{Engine, Key, Mode, Observer};
use crate::error::{Error, Result};
use crate::pipeline::repeat::digest;
use crate::{json, text};

const MOST_FAULTS_SHOWN: usize = 20;

pub struct Planner<'a> {
    shared: &'a Shared<'a>,
    source: &'a dyn Source,
    engine: Engine,
    /// For each item that writes under the batch's key, by its index: its part of that key.
    parts: HashMap<usize, String>,
}

impl<'a> Planner<'a> {
    pub fn new(shared: &'a Shared, source: &'a dyn Source, observer: &dyn Observer) -> Result<Self> {
        let engine = Engine::sharing(shared.selection.home.clone(), source.listings());
        let mut planner = Self { shared, source, engine, parts: HashMap::new() };
        shared.key.iter().try_for_each(|key| planner.share_key(key, observer))?;
        Ok(planner)
    }

    /// Shares out the batch's key. An item that is wrong is passed over, and is reported by `check`.
    fn share_key(&mut self, key: &Key, observer: &dyn Observer) -> Result<()> {
        let (Self { shared, source, .. }, mut seen) = (&*self, HashMap::<String, usize>::new());
        let keyed = |index: usize| {
            let Item { id, digest, order } =
                source.item(shared, index).ok().filter(|item| item.order.controls.key.is_none())?;
            let part = format!("{digest} {}", seen.entry(digest.clone()).and_modify(|seen| *seen += 1).or_default());
            let request = self.engine.plan(&order, observer).ok()?.fingerprint(&order.input).ok()??;
            Some((index, Keyed { id: (!id.is_null()).then(|| json::to_text(&id)), request, part }))
        };
        let (indexes, mut lines): (Vec<_>, Vec<_>) = (0..source.count()).filter_map(keyed).unzip();
        keys::settle(&shared.selection.home.paths, key, &mut lines, shared.selection.settings.mode == Mode::Live)?;
        self.parts = indexes.into_iter().zip(lines.into_iter().map(|line| line.part)).collect();
        Ok(())
    }

    pub fn entry(&self, index: usize, observer: &dyn Observer) -> Result<Entry> {
        let Item { id, mut order, .. } = self.source.item(self.shared, index)?;
        let of_batch = self.shared.key.filter(|_| order.controls.key.is_none());
        if let Some(key) = of_batch {
            order.controls.key =
                self.parts.get(&index).map(|part| Key { given: key.given.clone(), part: Some(part.clone()) });
        }
        // The batch is confirmed as a whole, before any line is sent.
        order.controls.confirmed = true;
        let plan = self.engine.plan(&order, observer)?;
        if of_batch.is_some() && order.controls.key.is_none() && plan.fingerprint(&order.input)?.is_some() {
            return Err(Error::input("its files could not be read twice, which a batch with a key needs"));
        }
        let (has_own_id, id) = (!id.is_null(), if id.is_null() { self.source.number(index).into() } else { id });
        Ok(Entry { id, has_own_id, risk: plan.check()?, plan, has_batch_key: of_batch.is_some() })
    }

    /// Hands each entry to `take`, or else gives one error for all that is wrong.
    pub fn check(&self, observer: &dyn Observer, mut take: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        let (mut ids, mut wanted) = (HashSet::new(), HashMap::new());
        let mut checked = |index: usize| {
            let entry = self.entry(index, observer)?;
            if entry.has_batch_key && entry.has_own_id && !ids.insert(json::to_text(&entry.id)) {
                return Err(Error::input(format!(
                    "the id {} is used twice, so --idempotency-key cannot tell the lines apart",
                    entry.id
                )));
            }
            if let Some((identity, key)) =
                self.source.is_desired_state().then(|| entry.plan.identity()).transpose()?.flatten()
                && let Some(earlier) = wanted.insert(digest(&identity), index)
            {
                return Err(Error::input(format!(
                    "it has the same {key} as {} {}",
                    self.source.unit(),
                    self.source.number(earlier)
                )));
            }
            take(entry)
        };
        // The items that have each fault.
        let mut faults: IndexMap<String, (Error, Vec<String>)> = IndexMap::new();
        let mut indexes = 0..self.source.count();
        let failures = indexes.by_ref().filter_map(|index| Some((index, checked(index).err()?)));
        for (index, error) in failures.take(MOST_FAULTS_SHOWN) {
            let message = error.message().spell(&self.source.spelling(self.shared));
            faults.entry(message).or_insert((error, Vec::new())).1.push(self.source.place(index));
        }
        let errors = || faults.values().map(|(error, _)| error);
        let Some(first) = errors().find(|error| !error.kind.is_mistake()).or(errors().next()) else { return Ok(()) };
        let unit = self.source.unit();
        let describe = |(message, (_, places)): (&String, &(Error, Vec<String>))| {
            format!(
                "{unit}{} {}: {}",
                if places.len() > 1 { "s" } else { "" },
                places.join(", "),
                text::shorten(message, 300)
            )
        };
        let unchecked = indexes.next().map(|_| format!("the later {unit}s were not checked"));
        let all = faults.iter().map(describe).chain(unchecked).map(Into::into).collect();
        let error = Error::of_faults(first.kind, all).within("nothing was sent");
        Err(match first.kind.is_mistake() {
            true => error.suggest(self.source.advice()),
            false => error.suggest(first.suggestion(&self.source.spelling(self.shared))),
        })
    }
}
