//! `ocli spec add` and `ocli spec update`.

use serde_json::{Value, json};

use super::grammar::Reading;
use super::spec::summary;
use crate::catalog::registry::Draft;
use crate::cli::{Exit, Invocation};
use crate::engine::Registration;
use crate::engine::register::Pending;
use crate::error::Result;
use crate::json;
use crate::model::FindingKind;

pub(super) fn registration(invocation: &Invocation, name: String, source: String, reading: Reading) -> Registration {
    let options = &invocation.options;
    Registration {
        name,
        source,
        overlays: reading.overlays,
        allowed_origins: reading.allowed_origins,
        headers: options.input.headers.clone(),
        settings: options.settings.clone(),
        confirmed: options.controls.confirmed,
        renames: false,
    }
}

pub(super) fn commit(invocation: &Invocation, name: &str, pending: Pending) -> Result<Exit> {
    let home = &invocation.selection.home;
    let report =
        report(summary(home, &pending.settings, name, pending.draft.info(), &pending.source), &pending.draft, name);
    invocation.change(report.clone(), || {
        invocation.tell(pending.commit(home)?);
        Ok(report)
    })
}

/// The API's `summary`, with what reading it found and what to do next.
fn report(mut summary: Value, draft: &Draft, name: &str) -> Value {
    let count =
        |kind| Some(draft.findings().iter().filter(|finding| finding.kind == kind).count()).filter(|count| *count > 0);
    let (repairs, skips) = (count(FindingKind::Repair), count(FindingKind::Skip));
    if let Value::Object(fields) = &mut summary {
        fields.shift_remove("default");
    }
    json::extend(&mut summary, json::without_nulls(json!({"repairs": repairs, "skips": skips})));
    json::extend(&mut summary, json!(draft.changes));
    summary["next"] = match (&summary["base_url"], skips) {
        (Value::Null, _) => format!("ocli config set {name}.base-url https://HOST"),
        (_, Some(_)) => format!("ocli spec check {name}"),
        (_, None) => format!("ocli {name} --help"),
    }
    .into();
    summary
}
