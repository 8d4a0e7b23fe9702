//! Prints the items of many pages as one list, page by page where the format allows it.

use std::sync::Arc;

use serde_json::Value;

use super::{Format, Printer, Progress, columns};
use crate::error::Result;
use crate::interrupt::{self, Guard};
use crate::model::Rows;

pub struct ListPrinter {
    printer: Printer,
    /// The items so far, for a filter or format that needs them all.
    held: Option<Vec<Value>>,
    count: u64,
    progress: Progress,
    /// Closes the array if the process is interrupted.
    open_array: Option<Guard>,
    /// The first page's status and headers.
    pub envelope: Option<Value>,
    are_pages: bool,
}

impl ListPrinter {
    /// Whole pages are printed one a line, and a filter gets each in turn.
    pub fn new(mut printer: Printer, are_pages: bool) -> Self {
        if are_pages {
            let progress = Progress::count(&printer.world, "pages", None, !printer.sink.is_terminal());
            (printer.format, printer.rows) = (Format::Json, Rows::none());
            return Self { printer, held: None, count: 0, progress, open_array: None, envelope: None, are_pages };
        }
        let streams = matches!(printer.format, Format::Json | Format::Ndjson)
            && printer.filter.is_none()
            && !printer.options.include_headers;
        let progress = Progress::count(&printer.world, "items", None, !streams || !printer.sink.is_terminal());
        printer.rows = Rows::default();
        Self {
            printer,
            held: (!streams).then(Vec::new),
            count: 0,
            progress,
            open_array: None,
            envelope: None,
            are_pages,
        }
    }

    pub fn push(&mut self, items: Vec<Value>) -> Result<()> {
        let before = self.count;
        self.count += items.len() as u64;
        self.progress.set(self.count);
        if self.are_pages {
            return items.iter().try_for_each(|page| self.printer.value(page));
        }
        if let Some(held) = &mut self.held {
            held.extend(items);
            return Ok(());
        }
        let (columns, is_array) = (&self.printer.options.columns, self.printer.format == Format::Json);
        let mut json = Vec::new();
        for (position, item) in items.iter().enumerate() {
            json.extend(is_array.then_some(if before == 0 && position == 0 { b'[' } else { b',' }));
            let narrowed = (!columns.is_empty()).then(|| columns::narrow(item, columns));
            // Writing a value to memory cannot fail.
            let _ = serde_json::to_writer(&mut json, narrowed.as_ref().unwrap_or(item));
            json.extend((!is_array).then_some(b'\n'));
        }
        self.printer.absent.note(&items, columns);
        if before == 0 && !items.is_empty() {
            columns::check(&items, columns)?;
            let (world, closing) = (
                Arc::clone(&self.printer.world),
                if is_array && self.printer.options.file.is_none() { "]\n" } else { "" },
            );
            self.open_array = Some(interrupt::on_interrupt(move || drop(world.stdout.write(closing))));
        }
        interrupt::uninterrupted(|| self.printer.sink.write_text(&json))
    }

    /// Ends the list, and gives the printer back for its file to be kept.
    pub fn finish(self) -> Result<Printer> {
        let Self { mut printer, held, open_array, progress, envelope, are_pages, .. } = self;
        drop(progress);
        match (held, envelope.filter(|_| printer.options.include_headers), open_array) {
            (Some(items), Some(mut envelope), _) => {
                envelope["body"] = items.into();
                printer.value(&envelope)
            }
            (Some(items), None, _) => {
                printer.filter_advice =
                    "With --page-all the filter sees one array of all the items, so start it with .[]";
                printer.value(&items.into())
            }
            _ if printer.format == Format::Ndjson || are_pages => Ok(()),
            (None, _, Some(guard)) => guard.finish(|| printer.text("]\n")),
            (None, _, None) => printer.text("[]\n"),
        }?;
        Ok(printer)
    }
}
