//! Errors and notices: one line of JSON in a pipe, and prose on a terminal.

use anstyle::{AnsiColor, Style};
use serde_json::Value;

use super::yaml;
use crate::error::{Error, Hint, Spelling};
use crate::model::Notice;
use crate::world::World;
use crate::{json, text};

fn label(world: &World, word: &str, colour: AnsiColor) -> String {
    let style = if world.colours(&world.stderr) { colour.on_default().bold() } else { Style::new() };
    format!("{style}{word}{style:#}")
}

pub fn error(world: &World, error: &Error, spelling: &dyn Spelling) {
    let report = error.to_json(spelling, &world.redactor);
    if !world.stderr.is_terminal {
        return world.stderr.say(report);
    }
    let field = |key: &str| text::printable(&json::to_text(&report[key])).into_owned();
    let mut lines = wrapped(&text::printable(&world.redactor.redact(&error.message_in_lines().spell(spelling))));
    let facts = [
        ("status", "HTTP "),
        ("request_id", "request "),
        ("retry_after", "seconds to wait: "),
        ("idempotency_key", "idempotency key "),
    ];
    let facts: Vec<_> = facts
        .iter()
        .filter(|(key, _)| !report[key].is_null())
        .map(|(key, name)| format!("{name}{}", field(key)))
        .collect();
    lines.extend(wrapped(&facts.join(", ")));
    // The rest of the vendor's body only repeats the message.
    let is_telling = |(_, value): &(&String, &Value)| json::items(value).len() + json::fields(value).count() > 0;
    let details: json::Object =
        json::fields(&report["details"]).filter(is_telling).map(|(key, value)| (key.clone(), value.clone())).collect();
    if !details.is_empty() {
        lines.extend(
            yaml::render(&details.into(), yaml::Look::Reading { styled: false }).lines().take(20).map(str::to_owned),
        );
    }
    world.stderr.say(format!("{} {}", label(world, "error:", AnsiColor::Red), lines.join("\n       ")));
    // A command stays on one line, so that it can be copied.
    let is_command = |hint: &Hint| !matches!(hint, Hint::Advice(_)) && hint.spell(spelling).is_some();
    let next = if error.hint.as_ref().is_some_and(is_command) {
        vec![field("suggestion")]
    } else {
        wrapped(&field("suggestion"))
    };
    world.stderr.say(format!("{}  {}", label(world, "next:", AnsiColor::Green), next.join("\n       ")));
}

/// Lines that fit the terminal beside a label.
fn wrapped(prose: &str) -> Vec<String> {
    const LABEL: usize = 8;
    let room = super::sink::terminal_width().saturating_sub(LABEL);
    let mut lines: Vec<String> = Vec::new();
    for (position, word) in prose.lines().flat_map(|paragraph| paragraph.split(' ').enumerate()) {
        match lines.last_mut().filter(|line| position > 0 && text::width(line) + text::width(word) < room) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

pub fn notice(world: &World, notice: &Notice, spelling: &dyn Spelling) {
    let report = notice.to_json(spelling, &world.redactor);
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
