//! Tables: the columns that tell the most, fitted to the terminal.

use std::borrow::Cow;

use serde_json::Value;

use super::columns;
use crate::{json, text};

const GAP: usize = 2;
const MOST_COLUMNS: usize = 8;
/// A column is cut to no less than this.
const NARROWEST: usize = 12;
const SAMPLE: usize = 50;

/// Objects that hold a row's own fields.
const WRAPPERS: [&str; 6] = ["metadata", "attributes", "fields", "status", "properties", "spec"];

/// The names that people look for, the most telling first.
const TELLING: [&str; 27] = [
    "number",
    "id",
    "sid",
    "uid",
    "key",
    "fullname",
    "name",
    "login",
    "username",
    "title",
    "summary",
    "subject",
    "displayname",
    "email",
    "state",
    "status",
    "phase",
    "type",
    "namespace",
    "amount",
    "text",
    "message",
    "description",
    "updatedat",
    "createdat",
    "created",
    "creationtimestamp",
];

pub fn render(items: &[Value], asked: &[String], suggested: &[String], width: Option<usize>, styled: bool) -> String {
    let present: Vec<String> = suggested
        .iter()
        .filter(|column| items.iter().any(|row| !columns::cell(row, column).is_null()))
        .cloned()
        .collect();
    let columns =
        [asked.to_vec(), present].into_iter().find(|columns| !columns.is_empty()).unwrap_or_else(|| choose(items));
    let heading = |column: &String| {
        // A chosen column needs only as much of its path as tells it apart.
        let (parent, last) = column.rsplit_once('.').filter(|(_, last)| !last.is_empty()).unwrap_or(("", column));
        let is_clear = asked.is_empty()
            && WRAPPERS.contains(&parent)
            && columns.iter().filter(|other| other.ends_with(&format!(".{last}")) || *other == last).count() == 1;
        text::one_line(&columns::heading(if is_clear { last } else { column }).to_uppercase())
    };
    let cells = |column: &String| {
        let texts = items.iter().map(|row| columns::cell(row, column));
        let texts = texts.map(|cell| width.and_then(|_| local_time(column, &cell)).unwrap_or_else(|| cell_text(&cell)));
        std::iter::once(heading(column)).chain(texts).collect::<Vec<_>>()
    };
    let mut grid: Vec<Vec<String>> = columns.iter().map(cells).collect();
    let mut widths: Vec<usize> =
        grid.iter().map(|cells| cells.iter().map(|cell| text::width(cell)).max().unwrap_or(0)).collect();
    if let Some(width) = width {
        // An id is there to be copied, so it is shown whole or not at all.
        let is_id = |column: &String| {
            text::words(column)
                .last()
                .is_some_and(|last| ["id", "sid", "uid", "guid", "uuid", "token"].contains(&last.as_str()))
        };
        let mut sized: Vec<_> =
            widths.iter().zip(&columns).map(|(own, column)| (*own, is_id(column) && *own <= width / 2)).collect();
        fit(&mut sized, width, asked.is_empty());
        widths = sized.into_iter().map(|(width, _)| width).collect();
        grid.truncate(widths.len());
    }
    let bold = if styled { anstyle::Style::new().bold() } else { anstyle::Style::new() };
    let line = |row: usize| {
        let cells =
            grid.iter().zip(&widths).map(|(cells, width)| text::pad(&text::shorten(&cells[row], *width), width + GAP));
        let line = cells.collect::<String>();
        if row == 0 { format!("{bold}{}{bold:#}\n", line.trim_end()) } else { format!("{}\n", line.trim_end()) }
    };
    if grid.is_empty() { String::new() } else { (0..=items.len()).map(line).collect() }
}

/// Narrows the widest columns that are not rigid until the table fits. With `may_drop`, the last ones go first.
fn fit(columns: &mut Vec<(usize, bool)>, available: usize, may_drop: bool) {
    const COMFORTABLE: usize = 24;
    let capped = |&(width, is_rigid): &(usize, bool), cap: usize| if is_rigid { width } else { width.min(cap) };
    let total = |columns: &[(usize, bool)], cap: usize| {
        columns.iter().map(|column| capped(column, cap) + GAP).sum::<usize>().saturating_sub(GAP)
    };
    while may_drop && columns.len() > 2 && total(columns, COMFORTABLE) > available {
        columns.pop();
    }
    let floor = if may_drop { NARROWEST } else { 3 };
    let cap = (floor..=available).rev().find(|cap| total(columns, *cap) <= available).unwrap_or(floor);
    columns.iter_mut().for_each(|column| column.0 = capped(column, cap));
}

/// A timestamp to the minute in the local zone, as `ls` shows it.
fn local_time(column: &str, value: &Value) -> Option<String> {
    let is_dated =
        || text::words(column).iter().any(|word| ["created", "updated", "at", "time"].contains(&word.as_str()));
    let in_seconds = || {
        jiff::Timestamp::from_second(
            value.as_i64().filter(|seconds| (1_000_000_000..4_000_000_000).contains(seconds) && is_dated())?,
        )
        .ok()
    };
    let at = value.as_str().and_then(|text| text.parse::<jiff::Timestamp>().ok()).or_else(in_seconds)?;
    Some(at.to_zoned(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M").to_string())
}

fn cell_text(value: &Value) -> String {
    let named =
        |value: &Value| ["name", "login", "title", "id"].iter().find_map(|key| value.get(key)).map(json::to_text);
    match value {
        Value::Array(items) => items.iter().map(cell_text).collect::<Vec<_>>().join(", "),
        other => text::one_line(&named(other).unwrap_or_else(|| json::to_text(other))),
    }
}

/// Small rows show everything in their own order. Large ones show what identifies and describes them.
fn choose(items: &[Value]) -> Vec<String> {
    let sample = &items[..items.len().min(SAMPLE)];
    let all = columns::all(sample);
    let is_flat = |column: &String| sample.iter().all(|row| !columns::cell(row, column).is_object());
    if all.len() <= MOST_COLUMNS && all.iter().all(is_flat) {
        return all;
    }
    let inner = |column: &String| {
        let objects: Vec<Value> = sample
            .iter()
            .map(|row| columns::cell(row, column))
            .filter(|cell| cell.is_object())
            .take(3)
            .map(Cow::into_owned)
            .collect();
        columns::all(&objects).into_iter().map(|key| format!("{column}.{key}")).collect::<Vec<_>>()
    };
    let rank = |column: &String| {
        let values: Vec<Cow<Value>> = sample.iter().map(|row| columns::cell(row, column)).collect();
        let is_empty = |value: &Cow<Value>| cell_text(value).is_empty();
        if values.iter().any(|value| value.is_object() || value.as_str().is_some_and(|text| text.starts_with("http")))
            || values.iter().all(is_empty)
        {
            return None;
        }
        let (parent, name) = column.rsplit_once('.').unwrap_or(("", column));
        let is_own = parent.is_empty() || WRAPPERS.contains(&parent);
        let telling = TELLING
            .iter()
            .position(|known| *known == text::squash(name))
            .or(name.ends_with("_id").then_some(TELLING.len()));
        let is_constant = values.len() > 1 && values.iter().all(|value| *value == values[0]);
        Some(match telling {
            Some(position) if is_own => (0, position),
            Some(_) if ["login", "name"].contains(&name) && !is_constant => (1, 0),
            _ => (2 + usize::from(is_constant) * 2 + usize::from(!is_own), usize::from(values[0].is_array())),
        })
    };
    let candidates = all.iter().flat_map(|column| std::iter::once(column.clone()).chain(inner(column)));
    let mut ranked: Vec<_> = candidates.filter_map(|column| Some((rank(&column)?, column))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    if ranked.is_empty() { all } else { ranked.into_iter().take(MOST_COLUMNS).map(|(_, column)| column).collect() }
}
