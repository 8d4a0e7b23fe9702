//! The columns of a list's rows.

use std::borrow::Cow;

use serde_json::Value;

use crate::error::{Error, Result};
use crate::model::{Notice, NoticeKind};
use crate::{json, text};

/// A row's value at a dotted path. Through a list, as in `labels.name`, it is the list of each item's.
fn find<'a>(row: &'a Value, column: &str) -> Option<Cow<'a, Value>> {
    if let Some(value) = json::find(row, column) {
        return Some(Cow::Borrowed(value));
    }
    let is_position = |dot: usize| column[dot + 1..].starts_with(|first: char| first.is_ascii_digit());
    column.match_indices('.').filter(|(dot, _)| !is_position(*dot)).find_map(|(dot, _)| {
        let items = json::find(row, column[..dot].trim_end_matches("[]"))?.as_array()?;
        let each: Vec<_> =
            items.iter().filter_map(|item| find(item, &column[dot + 1..])).map(Cow::into_owned).collect();
        (items.is_empty() || !each.is_empty()).then(|| Cow::Owned(each.into()))
    })
}

/// A row with only these columns.
pub fn narrow(row: &Value, columns: &[String]) -> Value {
    Value::Object(
        columns.iter().map(|column| (column.clone(), find(row, column).unwrap_or_default().into_owned())).collect(),
    )
}

/// Refuses a wrong guess, which would print as blanks. One absent column may only be unset in these
/// rows, so it counts as wrong where the rows have the same letters in another order or case.
pub fn check(rows: &[Value], columns: &[String]) -> Result<()> {
    let absent: Vec<_> = columns.iter().filter(|column| rows.iter().all(|row| find(row, column).is_none())).collect();
    let Some(first) = rows.first().filter(|_| !absent.is_empty()) else { return Ok(()) };
    let known: Vec<_> = json::fields(first).map(|(name, _)| name).collect();
    let letters = |name: &str| {
        let mut letters: Vec<char> = text::squash(name).chars().collect();
        letters.sort_unstable();
        letters
    };
    let is_slip = |column: &str, name: &str| {
        letters(name) == letters(column) && !column.contains(|letter: char| letter.is_ascii_digit())
    };
    if let Some((column, meant)) =
        absent.iter().find_map(|column| Some((column, known.iter().find(|name| is_slip(column, name))?)))
    {
        return Err(Error::usage(format!("--columns: no row has {column}")).suggest(format!("Did you mean {meant}?")));
    }
    if absent.len() < columns.len() {
        return Ok(());
    }
    Err(Error::usage(format!("--columns: no row has {}", columns.join(" or ")))
        .suggest(format!("The rows have {}.", text::listing(&known, 30))))
}

/// The columns that no row so far has had, each with the field that was probably meant.
#[derive(Default)]
pub struct Absent(Option<Vec<(String, String)>>);

impl Absent {
    pub fn note(&mut self, rows: &[Value], columns: &[String]) {
        let Some(first) = rows.first() else { return };
        let with_hint = |column: &String| {
            let (holder, own) = column.rsplit_once('.').unwrap_or(("", column));
            let known = json::find(first, holder).into_iter().flat_map(json::fields).map(|(name, _)| name.as_str());
            (column.clone(), text::did_you_mean(own, known))
        };
        let absent = self.0.get_or_insert_with(|| columns.iter().map(with_hint).collect());
        // A path through null is unset, and not unknown.
        let is_unset = |row: &Value, column: &str| {
            column.match_indices('.').any(|(dot, _)| json::find(row, &column[..dot]).is_some_and(Value::is_null))
        };
        absent.retain(|(column, _)| rows.iter().all(|row| find(row, column).is_none() && !is_unset(row, column)));
    }

    pub fn notice(&self) -> Option<Notice> {
        let names: Vec<String> = self.0.iter().flatten().map(|(column, hint)| format!("{column}{hint}")).collect();
        (!names.is_empty())
            .then(|| Notice::new(NoticeKind::Omitted, format!("--columns: no row has {}", names.join(" or "))))
    }
}

/// Every top-level key of any row, in the order first seen. `.` stands for a row that is no object.
pub fn all(rows: &[Value]) -> Vec<String> {
    let mut columns = indexmap::IndexSet::new();
    for row in rows {
        columns.extend(json::fields(row).map(|(name, _)| name.as_str()).chain((!row.is_object()).then_some(".")));
    }
    columns.into_iter().map(str::to_owned).collect()
}

pub fn cell<'a>(row: &'a Value, column: &str) -> Cow<'a, Value> {
    find(row, column).filter(|_| column != "." || !row.is_object()).unwrap_or_default()
}

pub fn heading(column: &str) -> &str {
    if column == "." { "value" } else { column }
}
