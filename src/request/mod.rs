//! From what a caller gives to a checked `Call`, and from a `Call` to the bytes of a `Request`.

mod bind;
mod body;
mod bytes;
pub(crate) mod coerce;
pub(crate) mod dotted;
mod encode;
pub mod example;
mod fill;
mod flags;
mod input;
mod misspelling;
mod problems;
mod raw;
pub mod secrets;
pub mod style;
mod validate;
mod xml;

pub(crate) use bind::Binder;
pub(crate) use encode::encode;
pub(crate) use fill::{Filler, Form, declared_default};
pub(crate) use flags::{FileRule, Flag, Owner, flags_of};
pub use input::{Data, GivenFlag, Input, MAX_PIPED_UPLOAD, Typed};
pub(crate) use input::{Opener, file_name, no_files, read_bytes, read_structured, read_text};
pub(crate) use misspelling::nearest_flag;
pub(crate) use problems::Problems;
pub(crate) use raw::{locate as locate_raw, operation_at};
pub(crate) use validate::{Extent, check, compile_pattern};
