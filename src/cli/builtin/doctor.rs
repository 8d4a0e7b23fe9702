//! `ocli doctor`.

use serde_json::{Value, json};

use crate::cli::{Exit, Invocation};
use crate::engine::doctor::{self, Check};
use crate::error::Result;

pub fn run(invocation: &Invocation) -> Result<Exit> {
    let (selection, settings, spelling) = (&invocation.selection, &invocation.options.settings, invocation.spelling());
    let api = selection.default_api()?;
    if settings.mode.is_dry() {
        return invocation.change(json!({"check": api.name}), || Ok(Value::Null));
    }
    let checks = doctor::examine(&selection.home, api, settings)?;
    let row = |Check { name, outcome, is_minor }: &Check| match outcome
        .clone()
        .map_err(|error| error.masked(&invocation.world().redactor))
    {
        Ok(detail) => json!({"check": name, "status": "ok", "detail": detail}),
        Err(error) => json!({
            "check": name,
            "status": if *is_minor { "warning" } else { "failed" },
            "detail": error.message().spell(&spelling),
            "next": error.suggestion(&spelling),
        }),
    };
    invocation.print_table(&checks.iter().map(row).collect(), &["check", "status", "detail"])?;
    let first = checks
        .into_iter()
        .filter(|check| !check.is_minor)
        .find_map(|check| Some(check.outcome.err()?.within(check.name)));
    first.map_or(Ok(Exit::Done), Err)
}
