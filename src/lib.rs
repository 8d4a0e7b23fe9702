//! ocli turns an OpenAPI description into a command line.
//!
//! The modules are listed in layers from the top down, and each uses only the layers below it.
//! `docs/architecture.md` explains the flow.

#![forbid(unsafe_code)]
#![deny(clippy::print_stdout, clippy::print_stderr)]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

pub mod cli;

// Commands from JSON.
mod batch;
mod mcp;

mod command;

pub mod shortcut;

mod pipeline;

mod auth;
mod output;
pub mod request;

mod catalog;

pub mod openapi;
mod transport;

mod config;

pub mod model;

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
