//! Pages that are asked for by position shift when the list changes meanwhile, and then repeat or skip
//! items. The sign of it is that the server's count changes.

use std::collections::HashSet;

use serde_json::Value;

use super::walk::digest;
use crate::model::Notice;

#[derive(Default)]
pub struct Drift {
    first_total: Option<u64>,
    /// The latest count that was not the first.
    other_total: Option<u64>,
    ids: HashSet<u64>,
}

impl Drift {
    /// Takes in a page, and drops the items that only a shift has brought round again.
    pub fn mend(&mut self, total: Option<u64>, items: &mut Vec<Value>) {
        // Some servers count only the page at hand.
        let total = total.filter(|total| *total > items.len() as u64);
        self.first_total = self.first_total.or(total);
        self.other_total = total.filter(|total| Some(*total) != self.first_total).or(self.other_total);
        let id = |item: &Value| item.get("id").filter(|id| !id.is_null()).map(digest);
        if self.other_total.is_some() {
            items.retain(|item| id(item).is_none_or(|id| !self.ids.contains(&id)));
        }
        if total.is_some() {
            self.ids.extend(items.iter().filter_map(id));
        }
    }

    pub fn notice(&self) -> Option<Notice> {
        let (first, other) = self.first_total.zip(self.other_total)?;
        let message =
            format!("the list changed from {first} to {other} items while it was read, so some may be missing");
        Some(Notice::more_pages(format!("{message}; read it again"), None))
    }
}
