//! The other lists of a page, which joining the pages' rows leaves out.

use indexmap::IndexMap;
use serde_json::Value;

use crate::error::{Again, Control, phrase};
use crate::model::{Notice, NoticeKind, Rows};
use crate::pipeline::repeat::digest;
use crate::text;

/// A list of plain values that is this long, and no shorter than the rows, may be what was wanted.
const LONGEST_SETTING: usize = 5;

#[derive(Default)]
pub struct Omitted {
    /// Each list by its path: its digest on the first page that had it, and whether it is the pages' content.
    lists: IndexMap<String, (u64, bool)>,
}

impl Omitted {
    /// Takes in a page whose `own_rows` have been taken out, and gives the number of records that are left in it.
    pub fn add(&mut self, body: &Value, own_rows: usize) -> u64 {
        let mut records = 0;
        for (path, items) in Rows::lists_of_data(body) {
            // These say that part of the answer could not be had.
            let is_gap = ["errors", "unreachable"].contains(&path.as_str());
            let (first, is_content) = self.lists.entry(path).or_insert((digest(&items), is_gap));
            let has_records = items.iter().all(Rows::is_record);
            // Settings that every page repeats are not part of the list.
            *is_content |=
                has_records || own_rows > 0 && items.len() >= own_rows.max(LONGEST_SETTING) || *first != digest(&items);
            records += if has_records { items.len() as u64 } else { 0 };
        }
        records
    }

    /// Whether an earlier page had content at this path.
    pub fn knows(&self, path: &str) -> bool {
        self.lists.get(path).is_some_and(|(_, is_content)| *is_content)
    }

    pub fn notice(&self) -> Option<Notice> {
        let names: Vec<_> =
            self.lists.iter().filter(|(_, (_, is_content))| *is_content).map(|(path, _)| path).collect();
        let listed = Some(text::listing(&names, 10)).filter(|_| !names.is_empty())?;
        let message = phrase!("the pages also hold {listed}; ", Control::PageBodies, " prints each page whole");
        Some(Notice { next: Some(Again::with(Control::PageBodies)), ..Notice::new(NoticeKind::Omitted, message) })
    }
}
