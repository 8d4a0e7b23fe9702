//! CSV by RFC 4180, with the union of the rows' columns.

use serde_json::Value;

use super::columns;
use crate::{json, text};

pub fn render(items: &[Value], asked: &[String]) -> String {
    let columns = if asked.is_empty() { columns::all(items) } else { asked.to_vec() };
    if columns.is_empty() {
        return String::new();
    }
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    let heading = columns.iter().map(|column| inert(columns::heading(column).to_owned())).collect::<Vec<_>>();
    let records = items
        .iter()
        .map(|row| columns.iter().map(|column| inert(json::to_text(&columns::cell(row, column)))).collect());
    // Every record has the same length and goes to memory, so writing cannot fail.
    let _ = std::iter::once(heading).chain(records).try_for_each(|record| writer.write_record(record));
    writer.into_inner().map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).unwrap_or_default()
}

/// Keeps a spreadsheet from running a cell as a formula. A plain number is none.
fn inert(cell: String) -> String {
    let is_number = || cell.strip_prefix(['+', '-']).is_some_and(|digits| digits.parse::<serde_json::Number>().is_ok());
    if text::is_formula(cell.trim_start_matches('\'')) && !is_number() { format!("'{cell}") } else { cell }
}
