//! What comes back: pages, formats, streams, files, errors, and the ways to find a command.

mod bad_servers;
mod completion;
mod conventions;
mod csv_output;
mod downloads;
mod errors;
mod filters;
mod fixtures;
mod formats;
mod guesses;
mod help;
mod interruptions;
mod list_ends;
mod list_items;
mod mcp;
mod mock;
mod notices;
mod paging;
mod resuming;
mod schema;
mod search;
pub mod shop;
mod streams;
