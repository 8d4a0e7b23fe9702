//! Errors and notices: one line of JSON in a pipe, and prose on a terminal.

use anstyle::{AnsiColor, Style};
use serde_json::{Value, json};

use crate::error::Error;
use crate::transport::Notice;
use crate::world::World;
use crate::{json, secret, text};

fn label(world: &World, word: &str, colour: AnsiColor) -> String {
    let style = if world.colours(&world.stderr) { colour.on_default().bold() } else { Style::new() };
    format!("{style}{word}{style:#}")
}

pub fn error(world: &World, error: &Error) {
    let report = error.to_json();
    if !world.stderr.is_terminal {
        return world.stderr.say(report);
    }
    let field = |key: &str| text::printable(&json::to_text(&report[key])).into_owned();
    let mut lines =
        vec![format!("{} {}", label(world, "error:", AnsiColor::Red), field("message").replace("; ", "\n       "))];
    let facts = [("status", "HTTP "), ("request_id", "request "), ("idempotency_key", "idempotency key ")];
    let facts: Vec<_> = facts
        .iter()
        .filter(|(key, _)| !report[key].is_null())
        .map(|(key, name)| format!("{name}{}", field(key)))
        .collect();
    if !facts.is_empty() {
        lines.push(format!("       {} ({})", field("error").replace('_', " "), facts.join(", ")));
    }
    // A body that holds only the message again would be noise.
    if json::fields(&report["details"]).any(|(_, value)| value.is_array() && value != &json!([]) || value.is_object()) {
        lines.push(format!("       {}", text::shorten(&field("details"), 400)));
    }
    lines.push(format!("{}  {}", label(world, "next:", AnsiColor::Green), field("suggestion")));
    world.stderr.say(lines.join("\n"));
}

pub fn notice_json(notice: &Notice, next: Option<String>) -> Value {
    let mut report = json!({"notice": notice.kind, "message": notice.message});
    if let Some(next) = next {
        report["next"] = next.into();
    }
    secret::redact_json(&mut report);
    report
}

/// `next` is the command that gets the rest.
pub fn notice(world: &World, notice: &Notice, next: Option<String>) {
    let report = notice_json(notice, next);
    if !world.stderr.is_terminal {
        return world.stderr.say(report);
    }
    world.stderr.say(format!(
        "{} {}",
        label(world, "note:", AnsiColor::Yellow),
        text::one_line(&json::to_text(&report["message"]))
    ));
    if let Some(next) = report["next"].as_str() {
        world.stderr.say(format!("{} {}", label(world, "next:", AnsiColor::Green), text::printable(next)));
    }
}
