//! Pages that are asked for by position shift when the list changes meanwhile, and then repeat or skip
//! items. The signs of it are that the server's count changes, or that an item comes twice.

use std::collections::HashMap;

use serde_json::Value;

use crate::model::Notice;
use crate::pipeline::repeat::digest;

#[derive(Default)]
pub struct Drift {
    first_total: Option<u64>,
    /// The latest count that was not the first.
    other_total: Option<u64>,
    /// The digest of each item so far, by that of its id.
    seen: HashMap<u64, u64>,
    has_repeated: bool,
}

impl Drift {
    /// Takes in a page, and drops the items that only a shift has brought round again.
    pub fn mend(&mut self, total: Option<u64>, items: &mut Vec<Value>) {
        // A count no larger than the page may be of the page alone.
        let total = total.filter(|total| *total > items.len() as u64);
        self.first_total = self.first_total.or(total);
        self.other_total = total.filter(|total| Some(*total) != self.first_total).or(self.other_total);
        let id = |item: &Value| item.get("id").or(item.get("sha")).filter(|id| !id.is_null()).map(digest);
        let count = items.len();
        // Until the count changes, items that differ may only share an id.
        items.retain(|item| {
            let earlier = id(item).and_then(|id| self.seen.get(&id));
            earlier.is_none_or(|earlier| self.other_total.is_none() && *earlier != digest(item))
        });
        self.has_repeated |= items.len() < count;
        if total.is_some() {
            self.seen.extend(items.iter().filter_map(|item| Some((id(item)?, digest(item)))));
        }
    }

    pub fn notice(&self) -> Option<Notice> {
        let counts =
            self.first_total.zip(self.other_total).map(|(first, other)| format!(" from {first} to {other} items"));
        let counts = counts.or(self.has_repeated.then(String::new))?;
        Some(Notice::more_pages(
            format!("the list changed{counts} while it was read, so some may be missing; read it again"),
            None,
        ))
    }
}
