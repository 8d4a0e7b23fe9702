//! The columns of a list's rows.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::json;
use crate::text;

/// A row with only these columns.
pub fn narrow(row: &Value, columns: &[String]) -> Value {
    Value::Object(
        columns.iter().map(|column| (column.clone(), json::find(row, column).cloned().unwrap_or_default())).collect(),
    )
}

/// Columns of which no row has any are a wrong guess, and would print as a blank table.
pub fn check(rows: &[Value], columns: &[String]) -> Result<()> {
    let is_present = |column: &String| rows.iter().any(|row| json::find(row, column).is_some());
    let Some(first) = rows.first().filter(|_| !columns.is_empty() && !columns.iter().any(is_present)) else {
        return Ok(());
    };
    let known: Vec<_> = json::fields(first).map(|(name, _)| name).collect();
    Err(Error::usage(format!("--columns: no row has {}", columns.join(" or ")))
        .suggest(format!("The rows have {}.", text::listing(&known, 30))))
}

/// Every top-level key of any row, in the order first seen. `.` stands for a row that is no object.
pub fn all(rows: &[Value]) -> Vec<String> {
    let mut columns = indexmap::IndexSet::new();
    for row in rows {
        columns.extend(json::fields(row).map(|(name, _)| name.as_str()).chain((!row.is_object()).then_some(".")));
    }
    columns.into_iter().map(str::to_owned).collect()
}

pub fn cell<'a>(row: &'a Value, column: &str) -> &'a Value {
    let by_path = || json::find(row, column).filter(|_| column != "." || !row.is_object());
    row.get(column).or_else(by_path).unwrap_or(&Value::Null)
}

pub fn heading(column: &str) -> &str {
    if column == "." { "value" } else { column }
}
