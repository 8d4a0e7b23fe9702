//! The keys of a batch's lines. A rerun knows a line by its id or by what it asks for, and never by its place in
//! the file or its spelling.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::config::Paths;
use crate::error::Result;
use crate::files::Durability;
use crate::model::Key;
use crate::pipeline::Journal;

/// A line that writes under the batch's key.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Keyed {
    /// As text, so that `1` and `"1"` are the same.
    pub id: Option<String>,
    /// A digest of what it asks for.
    pub request: String,
    /// Of its key.
    pub part: String,
}

/// Gives each line the part that it had in an earlier run, or else one that no other line has. With `is_live`,
/// they are recorded for the next.
pub fn settle(paths: &Paths, key: &Key, lines: &mut [Keyed], is_live: bool) -> Result<()> {
    let path = Journal::path(paths, ["batch", &key.given]);
    if lines.is_empty() || !is_live && !Journal::has_lines(&path) {
        return Ok(());
    }
    let (mut journal, earlier) = Journal::open::<Keyed>(path)?;
    recognise(lines, &earlier);
    let known: HashSet<&Keyed> = earlier.iter().collect();
    let mut new = lines.iter().filter(|line| is_live && !known.contains(line));
    new.try_for_each(|line| journal.append(line, Durability::Cached))
}

fn recognise(lines: &mut [Keyed], earlier: &[Keyed]) {
    let ids: HashSet<Option<String>> = lines.iter().map(|line| line.id.clone()).collect();
    // A line under a new id is a new one, unless its old id has gone to another, as when lines are renumbered.
    let may_be = |line: &Keyed, old: &Keyed| line.id.is_none() || old.id.is_none() || ids.contains(&old.id);
    let is_same = |line: &Keyed, old: &Keyed| line.id == old.id;
    let mut by_request: HashMap<&str, Vec<&Keyed>> = HashMap::new();
    earlier.iter().for_each(|old| by_request.entry(&old.request).or_default().push(old));

    let (mut taken, mut found) = (HashSet::new(), vec![None; lines.len()]);
    for fits in [&is_same as &dyn Fn(&Keyed, &Keyed) -> bool, &may_be] {
        for (line, found) in lines.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
            let mut alike = by_request.get(line.request.as_str()).into_iter().flatten();
            *found = alike.find(|old| fits(line, old) && taken.insert(&old.part)).map(|old| old.part.clone());
        }
    }
    let by_id: HashMap<_, _> = earlier.iter().filter_map(|old| Some((old.id.as_ref()?, &old.part))).collect();
    let mut used: HashSet<String> = earlier.iter().map(|old| old.part.clone()).collect();
    for (line, found) in lines.iter_mut().zip(found) {
        // Where a known id now asks for something else, the ledger refuses it.
        let changed = line.id.as_ref().and_then(|id| by_id.get(id)).filter(|part| !taken.contains(*part));
        match found.or(changed.map(|part| (*part).clone())) {
            Some(part) => line.part = part,
            None => {
                while !used.insert(line.part.clone()) {
                    line.part = crate::files::digest([&line.part]);
                }
            }
        }
    }
}
