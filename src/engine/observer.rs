//! What a front end gives the engine: somewhere for data to go, and the files that it may read.

use serde_json::Value;

use super::{Reply, Response, Rows, Source, Watcher};
use crate::error::{Error, Result};

/// Takes an order's data. After `begin`, it gets one `reply`, one `value`, or `items` for each page. An error
/// from any of them ends the order.
pub trait Observer: Watcher {
    /// Opens a path that the input names, or `-`. A pipe may bring `limit` bytes at most. By default no file may
    /// be read.
    fn open(&self, _path: &str, _limit: u64) -> Result<Source> {
        Err(Error::input("local files cannot be read here").suggest("Upload files with ocli's command line."))
    }

    /// The input is in order, and nothing has been sent yet.
    fn begin(&mut self, _layout: &Layout) -> Result<()> {
        Ok(())
    }

    /// A server's reply, which may be large or endless, to be read as it comes.
    fn reply(&mut self, reply: &mut Reply) -> Result<()>;

    /// A shortcut's result.
    fn value(&mut self, value: &Value) -> Result<()>;

    /// One page of a list, with the response that it came in where it was one call.
    fn items(&mut self, items: Vec<Value>, response: Option<&Response>) -> Result<()>;
}

/// What is known of an order's data before it comes.
pub struct Layout {
    /// Whether it comes as `items`.
    pub is_paged: bool,
    /// Finds the list within a reply or a result.
    pub rows: Rows,
    /// The columns that the command prefers in a table.
    pub columns: Vec<String>,
}
