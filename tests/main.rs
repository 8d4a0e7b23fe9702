//! The one integration-test binary. `corpus`, `directory` and `outside` need other people's files, and are
//! ignored unless asked for; `docs/architecture.md` says how to run them.

mod cases;
mod corpus;
mod directory;
mod docs;
mod fuzz;
mod input;
mod jobs;
mod layers;
mod library;
mod outside;
mod paging;
mod results;
mod shortcuts;
#[cfg(unix)]
mod snapshots;
mod support;
mod survey;
mod trust;
