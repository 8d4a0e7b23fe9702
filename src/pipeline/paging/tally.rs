//! The rows so far, against what the server counts. Pages that are asked for by position shift when the list
//! changes meanwhile, and then repeat or skip rows. The signs of that are a count that changes, or a row that
//! comes twice.

use std::collections::HashMap;

use serde_json::Value;

use super::names::Said;
use super::signs::Signs;
use crate::error::Error;
use crate::pipeline::repeat::digest;

#[derive(Default)]
pub struct Tally {
    /// Whether the first page was the list's first, so that its count is of the rows from there on.
    pub is_from_start: bool,
    pub rows: u64,
    /// The records of the pages' other lists, which a count may include.
    pub others: u64,
    pub pages: u64,
    pub largest_page: usize,
    first_total: Option<u64>,
    total: Option<u64>,
    page_count: Option<u64>,
    flag: Option<Said>,
    /// Whether the count is no more than the page that it came with, and so may be of that page alone.
    is_total_of_page: bool,
    /// The digest of each row so far, by that of its id. Kept only for counted lists that may shift.
    seen: HashMap<u64, u64>,
    pub has_repeated: bool,
}

impl Tally {
    pub fn new(is_from_start: bool) -> Self {
        Self { is_from_start, ..Self::default() }
    }

    /// Takes in a page's new rows, and tells for each whether to keep it. If pages `may_shift`, those that only a
    /// shift has brought round again are not kept.
    pub fn add(&mut self, signs: &Signs, rows: &[Value], may_shift: bool) -> Vec<bool> {
        let count = rows.len() as u64;
        // A count that is no more than its page may be of that page alone.
        match signs.total {
            Some(total) if total > count && total >= self.rows => {
                self.first_total = self.first_total.filter(|_| !self.is_total_of_page).or(Some(total));
                (self.total, self.is_total_of_page) = (Some(total), false);
            }
            Some(total) if total == count && self.pages == 0 => {
                (self.first_total, self.total, self.is_total_of_page) = (Some(total), Some(total), true);
            }
            _ => {}
        }
        let kept = if may_shift && self.total.is_some() { self.unseen(rows) } else { vec![true; rows.len()] };
        self.has_repeated |= kept.contains(&false);
        (self.flag, self.page_count) = (signs.flag, signs.page_count.or(self.page_count));
        self.rows += kept.iter().filter(|is_kept| **is_kept).count() as u64;
        self.pages += 1;
        kept
    }

    fn unseen(&mut self, rows: &[Value]) -> Vec<bool> {
        let id = |row: &Value| row.get("id").or(row.get("sha")).filter(|id| !id.is_null()).map(digest);
        // Until the count changes, rows that differ may only share an id.
        let has_changed = self.first_total != self.total;
        let is_unseen = |row: &Value| {
            id(row).and_then(|id| self.seen.get(&id)).is_none_or(|earlier| !has_changed && *earlier != digest(row))
        };
        let kept = rows.iter().map(is_unseen).collect();
        self.seen.extend(rows.iter().filter_map(|row| Some((id(row)?, digest(row)))));
        kept
    }

    /// The count that the rows fall short of. Rows that were added since the first page are not owed.
    fn unreached(&self) -> Option<u64> {
        let owed = self.total.min(self.first_total).filter(|_| self.is_from_start);
        owed.filter(|owed| *owed > self.rows + self.others)
    }

    fn has_pages_left(&self) -> bool {
        self.is_from_start && !self.is_counted_out() && self.page_count.is_some_and(|count| count > self.pages)
    }

    /// Whether a flag or a count says that there is more.
    pub fn has_more(&self) -> bool {
        self.flag == Some(Said::More) || self.unreached().is_some() || self.has_pages_left()
    }

    /// Whether the server says that further pages exist, and not only that further rows do.
    pub fn promises_pages(&self) -> bool {
        self.flag == Some(Said::More) || self.has_pages_left()
    }

    /// Whether as many rows have come as the server counts.
    pub fn is_counted_out(&self) -> bool {
        self.is_from_start
            && self.total.is_some_and(|total| total == self.rows || total == self.rows + self.others && self.pages > 1)
            && self.flag != Some(Said::More)
    }

    /// The same, by a count that cannot be of one page alone.
    pub fn is_proven_whole(&self) -> bool {
        self.is_counted_out() && (!self.is_total_of_page || self.page_count == Some(1) || self.rows == 0)
    }

    /// Why the rows cannot be called the whole list, once no further page is to be had.
    pub fn objection(&self, may_shift: bool) -> Option<Error> {
        let Self { rows, first_total, total, .. } = *self;
        let change = first_total.zip(total).filter(|(first, last)| first != last && !self.is_total_of_page);
        // A list that has only grown at its end has lost nothing.
        let has_shifted = self.has_repeated || change.is_some_and(|(first, last)| last < first || rows != last);
        let cause = match self.unreached() {
            _ if may_shift && has_shifted => {
                let change = change.map(|(first, last)| format!(" from {first} to {last} items")).unwrap_or_default();
                let cause = format!("the list changed{change} while it was read, so some may be missing");
                return Some(Error::failed(cause).suggest("Read it again."));
            }
            Some(owed) => format!("the server counts {owed} items and gives only {rows}"),
            None if self.has_more() => {
                "the server says that there is more, and no way to ask for it is known".to_owned()
            }
            None => return None,
        };
        Some(Error::failed(cause))
    }
}
