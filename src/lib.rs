//! ocli turns an OpenAPI description into a command line.
//!
//! The modules are listed from the top layer down, and each uses only those below it.
//! `docs/architecture.md` explains the flow.

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr)]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

// Interfaces.
pub mod cli;
mod mcp;

// Many calls from one command.
mod batch;
mod command;
pub mod shortcut;

mod pipeline;

mod auth;
mod catalog;
mod output;
pub mod request;

pub mod openapi;

mod config;
pub mod model;
mod transport;

// Foundations.
mod bundle;
pub mod error;
mod files;
mod interrupt;
mod jq;
pub mod json;
mod parallel;
mod secret;
mod text;
mod time;
pub mod world;
