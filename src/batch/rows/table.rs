//! A file's rows, as people and spreadsheets save them.

use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::{json, text};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How far down the header may stand.
const MOST_ROWS_ABOVE: usize = 30;

pub struct Table {
    text: String,
    pub layout: Layout,
    /// Each row's line, and where it is in the text.
    rows: Vec<(usize, std::ops::Range<usize>)>,
}

pub enum Layout {
    /// Each row is a JSON object.
    Objects,
    Cells {
        separator: u8,
        headings: Vec<String>,
        is_padded: bool,
    },
}

pub enum Cell {
    Text(String),
    Json(Value),
}

fn unusable(cause: impl std::fmt::Display, hint: &str) -> Error {
    Error::input(format!("the rows cannot be read: {cause}; nothing was sent")).suggest(hint)
}

fn decode(bytes: &[u8]) -> Result<String> {
    const AS_CSV: &str = "Save it as \"CSV UTF-8\".";
    match text::decode(bytes) {
        _ if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") => {
            Err(unusable("it is a workbook", AS_CSV))
        }
        Ok(text) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(unusable("it is neither UTF-8 nor UTF-16 with a byte-order mark", AS_CSV)),
    }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let small = text.len().clamp(64, 8192);
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(small)
        .from_reader(text.as_bytes())
}

/// Counts the lines up to places in a text, which must be asked for in order.
fn line_counter(text: &str) -> impl FnMut(usize) -> usize {
    let (mut line, mut counted) = (1, 0);
    move |place| {
        line += memchr::memchr_iter(if text.contains('\n') { b'\n' } else { b'\r' }, &text.as_bytes()[counted..place])
            .count();
        counted = place;
        line
    }
}

impl Table {
    /// `is_known` tells whether a heading names an input, by which the header and the separator are found.
    pub fn read(name: &str, bytes: &[u8], is_known: &dyn Fn(&str) -> bool) -> Result<Self> {
        let text = decode(bytes)?;
        let first =
            text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
        let is_json = json::looks_structured(&text) && (first.contains('{') || ["[", "[]"].contains(&first));
        if is_json {
            Self::of_objects(text)
        } else if [".yaml", ".yml"].iter().any(|ending| name.to_lowercase().ends_with(ending))
            || first.starts_with("- ")
            || first == "---"
        {
            let rows = json::parse_yaml(&text).map_err(|cause| unusable(cause, "Correct the YAML."))?;
            let mut table = Self::of_objects(rows.to_string())?;
            table.rows.iter_mut().for_each(|(line, _)| *line = 0);
            Ok(table)
        } else {
            Self::of_cells(text, is_known)
        }
    }

    /// A JSON array, or JSON objects one after another.
    fn of_objects(text: String) -> Result<Self> {
        let mut rows: Vec<&RawValue> = Vec::new();
        let wrong =
            |cause: serde_json::Error| unusable(cause, "Give one JSON object a line, or a JSON array of objects.");
        for value in serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>() {
            let value = value.map_err(wrong)?;
            rows.extend(if value.get().starts_with('[') {
                serde_json::from_str(value.get()).map_err(wrong)?
            } else {
                vec![value]
            });
        }
        let mut line_at = line_counter(&text);
        let start = |row: &RawValue| row.get().as_ptr() as usize - text.as_ptr() as usize;
        let rows =
            rows.into_iter().map(|row| (line_at(start(row)), start(row)..start(row) + row.get().len())).collect();
        drop(line_at);
        Ok(Self { text, layout: Layout::Objects, rows })
    }

    fn of_cells(text: String, is_known: &dyn Fn(&str) -> bool) -> Result<Self> {
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            let records = reader(&text, separator).into_records().map_while(Result::ok).take(MOST_ROWS_ABOVE);
            records.enumerate().map(move |(position, record)| (separator, position, record))
        });
        let fit = |(_, _, record): &(u8, usize, csv::StringRecord)| {
            record.iter().filter(|cell| !cell.trim().is_empty() && is_known(cell.trim())).count()
        };
        let header = candidates.min_by_key(|candidate| std::cmp::Reverse(fit(candidate)));
        let Some((separator, position, header)) = header.filter(|header| fit(header) > 0) else {
            let first = text.lines().find(|line| !line.trim().is_empty()).map(|line| text::shorten(line, 60));
            let cause = first.map_or("the file is empty".to_owned(), |first| {
                format!("no header names one of the command's flags, and the first line is {first:?}")
            });
            return Err(unusable(cause, "Put a header above the rows, with a flag's name for each column."));
        };
        let (mut records, mut record, mut rows, mut line_at) =
            (reader(&text, separator), csv::StringRecord::new(), Vec::new(), line_counter(&text));
        let mut read = 0;
        loop {
            let start = records.position().byte() as usize;
            if !records.read_record(&mut record).map_err(|cause| unusable(cause, "Correct that row."))? {
                break;
            }
            let (end, blank) = (
                records.position().byte() as usize,
                text[start..].len() - text[start..].trim_start_matches(['\r', '\n']).len(),
            );
            let line = line_at(start + blank);
            if end == text.len()
                && text[start..].matches('"').count() % 2 == 1
                && record.iter().next_back().is_some_and(|last| last.contains(['\n', '\r']))
            {
                return Err(unusable(
                    format!("a quote on line {line} is never closed"),
                    "Close it, or write it twice where it is part of the text.",
                ));
            }
            // An export of several pages repeats its header.
            let is_blank = |cell: &str| ["", "```"].contains(&cell.trim());
            if read > position && record != header && !record.iter().all(is_blank) {
                rows.push((line, start..end));
            }
            read += 1;
        }
        drop(line_at);
        let (headings, is_padded) =
            (header.iter().map(|cell| cell.trim().to_owned()).collect(), header.iter().any(|cell| cell != cell.trim()));
        Ok(Self { text, layout: Layout::Cells { separator, headings, is_padded }, rows })
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The line that a row starts on, where that is known.
    pub fn line(&self, index: usize) -> Option<usize> {
        Some(self.rows[index].0).filter(|line| *line > 0)
    }

    /// A row's cells that are not empty, each with its heading.
    pub fn row(&self, index: usize) -> Result<Vec<(String, Cell)>> {
        let written = &self.text[self.rows[index].1.clone()];
        let Layout::Cells { separator, headings, is_padded } = &self.layout else {
            let Value::Object(fields) = json::parse(written).map_err(Error::input)? else {
                return Err(Error::input("it is not an object"));
            };
            return Ok(fields.into_iter().map(|(name, value)| (name, Cell::Json(value))).collect());
        };
        let record = reader(written, *separator)
            .records()
            .next()
            .transpose()
            .map_err(|cause| Error::input(cause.to_string()))?
            .unwrap_or_default();
        let cell = |(position, cell): (usize, &str)| {
            let heading = headings.get(position).filter(|heading| !heading.is_empty());
            let heading = heading.ok_or_else(|| {
                Error::input(format!(
                    "its cell {} is under no heading: {:?}; a cell that holds the separator needs quotes",
                    position + 1,
                    text::shorten(cell, 40)
                ))
            })?;
            let cell = if *is_padded { cell.trim() } else { cell };
            // A quote that keeps a formula from running, and Excel's way to keep leading zeros.
            let bare = cell.strip_prefix('\'').filter(|rest| text::is_formula(rest.trim_start_matches('\'')));
            let bare = bare.or(cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')));
            Ok((heading.clone(), Cell::Text(bare.unwrap_or(cell).to_owned())))
        };
        record.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty()).map(cell).collect()
    }
}
