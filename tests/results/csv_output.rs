//! CSV that any reader parses back, and that no spreadsheet runs.

use serde_json::{Value, json};

use super::fixtures::answering;

fn records(rows: Value) -> Vec<Vec<String>> {
    let (ocli, _server) = answering(rows);
    let bytes = ocli.run("things list --format csv").ok().bytes;
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(&bytes[..]);
    reader.into_records().map(|record| record.unwrap().iter().map(str::to_owned).collect()).collect()
}

#[test]
fn commas_quotes_and_line_breaks_read_back_unchanged() {
    let texts = ["a,b", "say \"hi\"", "one\ntwo", "one\r\ntwo", " padded ", "中文，逗号", ""];
    let read = records(texts.iter().map(|text| json!({"a,\"b": text})).collect());
    assert_eq!(read[0], ["a,\"b"]);
    assert_eq!(read[1..].concat(), texts);
}

#[test]
fn the_columns_are_the_union_of_every_row() {
    let mut rows = vec![json!({"a": 1}); 200];
    rows.push(json!({"b": true, "a": null, "c.d": {"e": [1]}}));
    let read = records(rows.into());
    assert_eq!(read[0], ["a", "b", "c.d"]);
    assert_eq!(read[1], ["1", "", ""]);
    assert_eq!(read[201], ["", "true", r#"{"e":[1]}"#]);
}

#[test]
fn formulas_are_made_inert_in_cells_and_headings() {
    let formulas = ["=1+1", "+SUM(A1)", "-2+3", "@NOW()", "\t=1", "\r=1", " =1"];
    let read = records(formulas.iter().map(|formula| json!({"=A1": formula})).collect());
    assert_eq!(read[0], ["'=A1"]);
    assert_eq!(read[1..].concat(), formulas.map(|formula| format!("'{formula}")));
}

#[test]
fn negative_numbers_stay_numbers() {
    assert_eq!(records(json!([{"a": -5, "b": -0.25, "c": "-7"}]))[1], ["-5", "-0.25", "-7"]);
}

#[test]
fn a_list_of_plain_values_is_one_column() {
    assert_eq!(records(json!(["a", 2])).concat(), ["value", "a", "2"]);
}
