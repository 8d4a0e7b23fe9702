//! Prints values that come one by one: a stream's events, or a batch's outcomes.

use serde_json::Value;

use super::{Format, Printer};
use crate::error::{Error, Result};
use crate::model::Rows;
use crate::{jq, json};

pub struct StreamPrinter<'a> {
    printer: &'a mut Printer,
    /// A table needs every row. Otherwise each value is a line of JSON as it comes.
    held: Option<Vec<Value>>,
}

impl Printer {
    pub fn stream(&mut self) -> StreamPrinter<'_> {
        let needs_all = matches!(self.options.format, Some(Format::Table | Format::Csv | Format::Yaml));
        if self.format != Format::Json && !needs_all {
            (self.format, self.rows) = (Format::Json, Rows::none());
        }
        StreamPrinter { printer: self, held: needs_all.then(Vec::new) }
    }
}

impl StreamPrinter<'_> {
    pub fn push(&mut self, value: &Value) -> Result<()> {
        let Some(held) = &mut self.held else { return self.printer.value(value) };
        let Some(filter) = &mut self.printer.filter else {
            held.push(value.clone());
            return Ok(());
        };
        let outputs = filter.run(jq::from_json(value)).map(|output| jq::to_json(&output?));
        held.extend(
            outputs
                .collect::<Result<Vec<_>, _>>()
                .map_err(|cause| super::filter_failed(cause, self.printer.filter_advice))?,
        );
        Ok(())
    }

    pub fn push_json(&mut self, json: &[u8]) -> Result<()> {
        if self.held.is_some() {
            self.push(&json::parse_reply(json).map_err(Error::failed)?)
        } else {
            self.printer.document(json)
        }
    }

    pub fn finish(self) -> Result<()> {
        self.held.map_or(Ok(()), |rows| self.printer.render(&rows.into(), Rows::default()))
    }
}
