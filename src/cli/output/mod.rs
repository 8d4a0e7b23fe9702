//! Rendering: replies and results on standard output, and errors and notices on standard error.

mod columns;
mod csv;
mod list;
mod progress;
mod reply;
pub mod report;
mod sink;
mod stream;
mod table;
pub mod yaml;

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

pub use list::ListPrinter;
pub use progress::Progress;
pub use reply::envelope;

use crate::error::{Error, Result};
use crate::jq;
use crate::json;
use crate::model::{Notice, Rows};
use crate::world::World;
use sink::Sink;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Json,
    Ndjson,
    Table,
    Csv,
    Yaml,
    Pretty,
    /// For dry runs.
    Curl,
}

impl Format {
    pub const NAMES: [(&str, Self); 7] = [
        ("json", Self::Json),
        ("ndjson", Self::Ndjson),
        ("table", Self::Table),
        ("csv", Self::Csv),
        ("yaml", Self::Yaml),
        ("pretty", Self::Pretty),
        ("curl", Self::Curl),
    ];
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub format: Option<Format>,
    pub jq: Option<String>,
    pub columns: Vec<String>,
    pub file: Option<PathBuf>,
    pub include_headers: bool,
}

pub struct Printer {
    world: Arc<World>,
    options: Options,
    format: Format,
    filter: Option<jq::Filter>,
    /// What to do when the filter fails on a result.
    filter_advice: &'static str,
    need: jq::Need,
    sink: Sink,
    pub rows: Rows,
    /// The columns that the command prefers in a table.
    pub suggested_columns: Vec<String>,
    absent: columns::Absent,
}

fn filter_failed(cause: String, advice: &'static str) -> Error {
    Error::usage(cause).within("--jq").suggest(advice)
}

impl Printer {
    /// Compiles the filter and opens the output now, so that a fault in either stops the call unsent.
    pub fn new(world: Arc<World>, options: Options) -> Result<Self> {
        let compile = |code: &String| {
            jq::Filter::compile(code, None).map_err(|cause| {
                Error::usage(cause).within("--jq").suggest("Correct the filter, as in --jq '.[] | {id, name}'.")
            })
        };
        let filter = options.jq.as_ref().map(compile).transpose()?;
        let sink = Sink::open(Arc::clone(&world), options.file.as_deref())?;
        let format = options.format.unwrap_or(if sink.is_terminal() { Format::Pretty } else { Format::Json });
        let need = options.jq.as_deref().map_or(jq::Need::Whole, jq::Need::of);
        let filter_advice = "Run the command without --jq to see the shape of its result.";
        Ok(Self {
            world,
            options,
            format,
            filter,
            filter_advice,
            need,
            sink,
            rows: Rows::default(),
            suggested_columns: Vec::new(),
            absent: columns::Absent::default(),
        })
    }

    /// Prints on standard output what is not the answer, so that it cannot take the file's place.
    pub fn spare_file(&mut self) {
        if matches!(self.sink, Sink::Pending(..)) {
            (self.sink, self.options.file) = (Sink::Stdout(Arc::clone(&self.world)), None);
        }
    }

    /// Says which of the columns that were asked for no row had.
    pub fn notice(&self) -> Option<Notice> {
        self.absent.notice()
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn is_filtered(&self) -> bool {
        self.filter.is_some()
    }

    /// Whether the user asked for anything but the reply as it is.
    fn transforms(&self) -> bool {
        self.filter.is_some()
            || !self.options.columns.is_empty()
            || self.options.format.is_some_and(|format| format != Format::Json)
    }

    /// Makes a file that was written take its place.
    pub fn finish(self) -> Result<()> {
        self.sink.finish()
    }

    /// Keeps what came before a failure without replacing an existing file, and says where.
    pub fn keep_partial(self) -> Option<PathBuf> {
        self.sink.keep_partial()
    }

    pub fn text(&mut self, text: &str) -> Result<()> {
        self.sink.write_text(text.as_bytes())
    }

    pub fn value(&mut self, value: &Value) -> Result<()> {
        match self.filter.is_some() {
            true => self.filtered(std::iter::once(Ok(jq::from_json(value)))),
            false => self.render(value, self.rows.clone()),
        }
    }

    fn document(&mut self, json: &[u8]) -> Result<()> {
        if self.filter.is_some() {
            return self.filtered(self.need.inputs(json));
        }
        if self.format == Format::Json && self.options.columns.is_empty() {
            return self.sink.write_line(json);
        }
        self.value(&json::parse_reply(json).map_err(Error::failed)?)
    }

    fn filtered(&mut self, inputs: impl Iterator<Item = Result<jq::Val, String>>) -> Result<()> {
        const FLUSH_AT: usize = 64 << 10;
        let Some(filter) = &mut self.filter else { return Ok(()) };
        let is_direct = self.format == Format::Json && self.options.columns.is_empty();
        let (mut lines, mut values) = (Vec::new(), Vec::new());
        for input in inputs {
            let input = input.map_err(|cause| Error::failed(format!("cannot read the reply: {cause}")))?;
            for output in filter.run(input) {
                let output = output.map_err(|cause| filter_failed(cause, self.filter_advice))?;
                if !is_direct {
                    values.push(jq::to_json(&output).map_err(|cause| filter_failed(cause, self.filter_advice))?);
                    continue;
                }
                if let Some(bytes) = jq::as_binary(&output) {
                    lines.extend(bytes);
                    continue;
                }
                match jq::as_text(&output) {
                    Some(text) => lines.extend(text.as_bytes()),
                    None => jq::write(&output, &mut lines),
                }
                lines.push(b'\n');
                if lines.len() > FLUSH_AT {
                    self.sink.write_text(&std::mem::take(&mut lines))?;
                }
            }
        }
        let is_scalar = |value: &Value| !value.is_object() && !value.is_array();
        match (self.format, &values[..]) {
            _ if is_direct => self.sink.write_text(&lines),
            (Format::Pretty, values) if values.iter().all(is_scalar) => self.text(
                &values
                    .iter()
                    .map(|value| value.as_str().map_or_else(|| format!("{value}\n"), |text| format!("{text}\n")))
                    .collect::<String>(),
            ),
            (Format::Json, values) => values.iter().try_for_each(|value| self.render(value, Rows::default())),
            (_, [only]) => self.render(only, Rows::default()),
            _ => self.render(&values.into(), Rows::default()),
        }
    }

    fn render(&mut self, value: &Value, rows: Rows) -> Result<()> {
        let is_tabular = matches!(self.format, Format::Table | Format::Csv);
        let found = rows.find(value).or_else(|| is_tabular.then(|| Rows::keyed_records(value))?);
        let list = found.as_ref().map(|list| &*list.items);
        let items = list.unwrap_or(std::slice::from_ref(value));
        // A grid, as spreadsheets' APIs give, has its cells by position.
        let is_grid = !items.is_empty() && items.iter().all(Value::is_array) && self.options.columns.is_empty();
        let widest = items.iter().map(|row| json::items(row).len()).max().unwrap_or(0);
        let positions: Vec<String> = (0..widest).map(|position| position.to_string()).collect();
        let columns = &self.options.columns;
        let shown = if is_grid { &positions } else { columns };
        columns::check(items, columns)?;
        self.absent.note(items, columns);
        let narrowed = |item: &Value| if columns.is_empty() { item.clone() } else { columns::narrow(item, columns) };
        let whole = || {
            if columns.is_empty() || list.is_none() { narrowed(value) } else { items.iter().map(narrowed).collect() }
        };
        let styled = self.sink.is_terminal() && self.world.colours(&self.world.stdout);
        let suggested = if self.filter.is_some() { &[][..] } else { &self.suggested_columns };
        let table = || table::render(items, shown, suggested, self.sink.width(), styled);
        let rendered = match self.format {
            Format::Json | Format::Curl => format!("{}\n", whole()),
            Format::Ndjson => items.iter().map(|item| format!("{}\n", narrowed(item))).collect(),
            Format::Csv => csv::render(items, shown),
            Format::Table => table(),
            Format::Pretty if list.is_some_and(<[Value]>::is_empty) => "(none)\n".to_owned(),
            Format::Pretty if list.is_some() && items.iter().any(|row| *row != json!({})) => table(),
            Format::Pretty => yaml::render(&whole(), yaml::Look::Reading { styled }),
            Format::Yaml => yaml::render(&whole(), yaml::Look::Exact),
        };
        // Each renderer has made its text safe for a terminal, and some add colour.
        match self.format {
            Format::Table | Format::Pretty => self.sink.write(rendered.as_bytes()),
            _ => self.sink.write_text(rendered.as_bytes()),
        }
    }
}
