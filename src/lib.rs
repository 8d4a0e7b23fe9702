//! ocli turns an OpenAPI description into commands. The `ocli` binary is one front end of this library.
//! A program of your own starts at [`engine::Engine`], as `examples/list_pets.rs` does.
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

#[warn(missing_docs)]
pub mod engine;

mod command;

mod shortcut;

mod resource;

mod pipeline;

mod auth;
mod request;

mod catalog;

pub mod openapi;
mod transport;

mod config;

pub mod model;

// Foundations.
mod bundle;
mod cancellation;
mod clock;
#[warn(missing_docs)]
pub mod error;
mod files;
mod html;
mod interrupt;
mod jq;
pub mod json;
mod parallel;
mod secret;
#[doc(hidden)]
pub mod sigv4;
mod text;
mod time;
#[warn(missing_docs)]
pub mod world;
