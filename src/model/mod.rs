//! Plain data: what a description is lowered to, and what travels down the pipeline.

mod api;
pub mod brief;
mod call;
mod job;
pub mod media;
mod notice;
mod operation;
mod reads;
mod request;
mod resource;
mod risk;
mod rows;
mod rules;
pub mod schema;
mod template;

pub use api::*;
pub use call::*;
pub use job::*;
pub use notice::*;
pub use operation::*;
pub use reads::*;
pub use request::*;
pub use resource::*;
pub use risk::*;
pub use rows::*;
pub use rules::*;
pub use template::*;

/// The first words that are ocli's own, which no API may be named.
pub const BUILT_INS: [&str; 16] = [
    "init",
    "trust",
    "doctor",
    "api",
    "run",
    "schema",
    "search",
    "spec",
    "auth",
    "config",
    "batch",
    "audit",
    "completion",
    "skill",
    "mcp",
    "help",
];

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The built-ins that are newer than the first release, and so yield to an API or a command of the same name.
pub const NEWER_BUILT_INS: [&str; 3] = ["init", "trust", "doctor"];
