//! Other people's test suites, from the folder that `OCLI_SUITES` names.

mod jq;
mod json_schema;
mod sigv4;

use std::path::PathBuf;

fn suite(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("OCLI_SUITES").expect("OCLI_SUITES names the folder of outside suites")).join(name)
}
