//! The built-ins as help pages, schemas, completions and the reference, all from their one grammar.

use clap::{Arg, Command, CommandFactory};
use serde_json::{Value, json};

use super::grammar::BuiltIn;
use crate::cli::help::{self, Page};
use crate::config::Key;
use crate::model::member_name;

/// The deepest built-in that `words` start with, and how many of them name it.
pub fn find(words: &[String]) -> (Command, usize) {
    let (root, mut depth) = (BuiltIn::command(), 0);
    let mut node = &root;
    while let Some(child) = words.get(depth).and_then(|word| node.find_subcommand(word)) {
        (node, depth) = (child, depth + 1);
    }
    (node.clone(), depth)
}

fn about(node: &Command) -> String {
    node.get_about().map(ToString::to_string).unwrap_or_default()
}

fn members(node: &Command) -> Vec<(String, String)> {
    node.get_subcommands().map(|child| (child.get_name().to_owned(), about(child))).collect()
}

pub fn summaries() -> Vec<(String, String)> {
    members(&BuiltIn::command())
}

fn choices(argument: &Arg) -> Vec<String> {
    let listed = argument.get_possible_values().into_iter().map(|value| value.get_name().to_owned());
    listed.filter(|_| argument.get_action().takes_values()).collect()
}

fn row(argument: &Arg) -> (String, String) {
    let named = argument
        .get_value_names()
        .and_then(<[_]>::first)
        .map_or_else(|| argument.get_id().as_str().to_uppercase(), ToString::to_string);
    let value = Some(choices(argument).join("|")).filter(|choices| !choices.is_empty()).unwrap_or(named);
    let left = match argument.get_long() {
        Some(flag) if argument.get_action().takes_values() => format!("--{flag} {value}"),
        Some(flag) => format!("--{flag}"),
        None if argument.is_required_set() => value,
        None => format!("[{value}]"),
    };
    let default = argument
        .get_default_values()
        .first()
        .map(|default| format!(" (default {})", default.display()))
        .unwrap_or_default();
    (left, format!("{}{default}", argument.get_help().map(ToString::to_string).unwrap_or_default()))
}

fn examples_and_notes(node: &Command) -> (Vec<Vec<String>>, String) {
    let after = node.get_after_help().map(ToString::to_string).unwrap_or_default();
    let (examples, notes) = after.split_once("\n\n").unwrap_or((&after, ""));
    (examples.lines().filter_map(shlex::split).collect(), notes.to_owned())
}

pub fn page(words: &[String]) -> String {
    let (node, depth) = find(words);
    let (examples, notes) = examples_and_notes(&node);
    let mut page = Page::new(&about(&node));
    page.heading("Examples:");
    for words in &examples {
        page.example(words, 3);
    }
    let rows = if node.has_subcommands() { members(&node) } else { node.get_arguments().map(row).collect() };
    if !rows.is_empty() {
        page.heading(if node.has_subcommands() { "Commands:" } else { "Takes:" });
        page.rows(&rows);
    }
    if words[..depth] == ["config", "set"] {
        page.heading("Keys (one that ends in a dot takes a name after it):");
        page.flow("  ", &Key::names().collect::<Vec<_>>(), 8);
    }
    if !notes.is_empty() {
        page.line("");
        notes.lines().for_each(|note| page.line(note));
    }
    page.finish()
}

/// The rows of `schema --all` for the built-ins below `node`.
pub fn entries(node: &Command, name: &str) -> Vec<Value> {
    if node.has_subcommands() {
        return node.get_subcommands().flat_map(|child| entries(child, &member_name(name, child.get_name()))).collect();
    }
    let is_local_change =
        ["add", "update", "remove", "use", "login", "logout", "set", "unset"].contains(&node.get_name());
    // What a raw call, `run`, a batch or MCP does depends on the calls that it is given.
    let risk = match name {
        "api" | "run" | "batch" | "mcp" => None,
        _ => Some(if is_local_change { "write" } else { "read" }),
    };
    vec![json!({
        "name": name,
        "command": format!("ocli {}", name.replace('.', " ")),
        "tier": if name == "api" { 3 } else { 0 },
        "operation_id": null,
        "method": null,
        "path": null,
        "summary": about(node),
        "risk": risk,
    })]
}

/// `schema NAME` for a built-in.
pub fn describe(name: &str) -> Option<Value> {
    let words: Vec<String> = name.split([' ', '.']).map(str::to_owned).collect();
    let (node, _) = Some(find(&words)).filter(|(_, depth)| *depth == words.len())?;
    let mut entries = entries(&node, &words.join("."));
    let [described] = &mut entries[..] else { return Some(entries.into()) };
    let parameter = |argument: &Arg| {
        let kind = if argument.get_action().takes_values() { "string" } else { "boolean" };
        json!({
            "name": argument.get_id().as_str(),
            "flag": argument.get_long().map(|flag| format!("--{flag}")),
            "in": if argument.is_positional() { "position" } else { "flag" },
            "type": kind,
            "required": argument.is_required_set(),
            "values": choices(argument),
            "description": row(argument).1,
        })
    };
    described["parameters"] = node.get_arguments().map(parameter).collect();
    described["example"] =
        json!(examples_and_notes(&node).0.first().and_then(|example| example.get(words.len() + 1..)));
    entries.pop()
}

/// What may come next after a built-in's `words`: the value of the flag `awaiting` one, a flag, or a word.
pub fn completions(words: &[String], awaiting: Option<&str>, wants_flag: bool) -> Vec<(String, String)> {
    let (node, _) = find(words);
    if wants_flag {
        return node
            .get_arguments()
            .filter_map(|argument| Some((format!("--{}", argument.get_long()?), row(argument).1)))
            .collect();
    }
    let values = node.get_arguments().filter(|argument| argument.get_long() == awaiting).flat_map(choices);
    values.map(|value| (value, String::new())).chain(members(&node)).collect()
}

/// `docs/reference.md`.
pub fn reference() -> String {
    const OPENING: &str = "# Command reference

Generated from the program's own help; a test keeps it current. For an API's commands, use
`--help`, `ocli schema` and `ocli search`.
";
    let mut text = OPENING.to_owned();
    let mut section = |title: &str, page: String| text.push_str(&format!("\n## {title}\n\n```text\n{page}```\n"));
    section("Flags on every command", help::reserved_flags());
    for entry in entries(&BuiltIn::command(), "") {
        let words: Vec<String> = crate::json::to_text(&entry["name"]).split('.').map(str::to_owned).collect();
        section(&format!("ocli {}", words.join(" ")), page(&words));
    }
    text
}
