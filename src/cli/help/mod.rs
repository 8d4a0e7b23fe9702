//! Help at every level: a line on what it does, examples that run, and then what it takes.

mod page;

use serde_json::Value;

pub use page::Page;

use super::builtin;
use super::options::RESERVED;
use crate::catalog::{Api, registry};
use crate::command::{Command, Selection, describe, discover};
use crate::error::Result;
use crate::model::schema::{Type, View};
use crate::model::{Location, Operation, Risk};
use crate::request::{Flag, example};
use crate::shortcut::library;
use crate::{json, text};

pub fn root(selection: &Selection) -> String {
    let mut page = Page::new("ocli turns an API's OpenAPI description into commands.");
    page.heading("Examples:");
    let api = selection.default_api().ok();
    if let Some(api) = &api {
        let _ = group_examples(&mut page, selection, api, "");
    }
    page.example(&["ocli", "search", "create", "event"], 1);
    page.example(&["ocli", "spec", "add", "--help"], 1);
    page.heading("Usage:");
    page.rows(&[
        ("ocli [API] GROUP... +SHORTCUT".to_owned(), "A hand-written job, with smart defaults".to_owned()),
        ("ocli [API] GROUP... VERB".to_owned(), "One operation of the description".to_owned()),
    ]);
    page.heading("Built-in commands:");
    page.rows(&builtin::summaries());
    page.heading("APIs:");
    page.flow("  ", &registry::names(&selection.home), 2);
    if let Some(api) = &api {
        page.heading(&format!("Groups of {}, the default API:", api.name));
        let groups: Vec<String> = discover::children(&selection.home, api, "")
            .unwrap_or_default()
            .into_iter()
            .map(|(word, _)| word)
            .collect();
        let shown = page.flow("  ", &groups, 4);
        if shown < groups.len() {
            page.line(format!("  {} more: ocli schema", groups.len() - shown));
        }
    }
    page.line("");
    page.line("Every command takes --help, --dry-run, --mock, --jq and --format. All such flags: ocli help flags");
    page.line("Exit: 2 bad input, 3 not found, 4 auth, 5 conflict, 6 retry, 7 stopped, 8 partial, 10 dry run");
    page.finish()
}

pub fn reserved_flags() -> String {
    let mut page = Page::new("The flags that work on every command, anywhere on the line.");
    page.heading("Examples:");
    page.example(&["ocli", "feishu", "calendar", "+agenda", "--mock", "--format", "table"], 1);
    page.example(&["ocli", "feishu", "calendar", "+agenda", "--dry-run", "--format", "curl"], 1);
    page.heading("Flags:");
    page.rows(
        &RESERVED.map(|flag| (format!("--{} {}", flag.name, flag.value).trim_end().to_owned(), flag.about.to_owned())),
    );
    page.finish()
}

fn group_examples(page: &mut Page, selection: &Selection, api: &Api, group: &str) -> Result<()> {
    let prefix = if group.is_empty() { String::new() } else { format!("{group}.") };
    let places = library::places(&selection.home, api);
    let mut shortcuts =
        places.iter().filter(|(name, _)| name.starts_with(&prefix)).filter_map(|(name, place)| place.load(name).ok());
    if let Some((shortcut, words)) = shortcuts.find_map(|shortcut| {
        shortcut.operations(api).ok().and(shortcut.examples().into_iter().next()).map(|words| (shortcut, words))
    }) {
        page.example(&[selection.words(api, &shortcut.name), words].concat(), 2);
    }
    if let Some(operation) =
        api.group(group)?.and_then(|group| group.example).map(|name| api.operation(&name)).transpose()?.flatten()
    {
        let words = selection.words(api, &operation.name);
        if operation.broken.is_some() || !page.example(&[words.clone(), example::words(api, &operation)].concat(), 3) {
            page.example(&[words, vec!["--help".to_owned()]].concat(), 3);
        }
    }
    Ok(())
}

pub fn group(selection: &Selection, api: &Api, name: &str) -> Result<String> {
    let group = api.group(name)?.unwrap_or_default();
    let title = format!("{} {}", api.info.title, api.info.version);
    let about = if name.is_empty() {
        format!("{}: {} operations", title.trim(), api.info.operations)
    } else {
        format!("The {} commands of {}", name.replace('.', " "), api.info.title)
    };
    let mut page = Page::new(if group.about.is_empty() { &about } else { &group.about });
    page.heading("Examples:");
    group_examples(&mut page, selection, api, name)?;

    let (mut shortcuts, mut commands, mut groups) = (Vec::new(), Vec::new(), Vec::new());
    for (word, about) in discover::children(&selection.home, api, name)? {
        let count = group.groups.get(&word).map(|(count, _)| format!("({count}) ")).unwrap_or_default();
        if word.starts_with('+') {
            let shortcut = library::find(&selection.home, api, format!("{name}.{word}").trim_start_matches('.'));
            shortcuts.push((
                word,
                shortcut
                    .ok()
                    .flatten()
                    .map_or_else(|| "(broken: ocli spec check)".to_owned(), |shortcut| shortcut.file.summary),
            ));
        } else if group.commands.iter().any(|(command, _)| *command == word) {
            commands.push((word, format!("{count}{about}")));
        } else {
            groups.push((word, format!("{count}{about}")));
        }
    }
    let lister =
        selection.built_in_line(api, &["schema", name].into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>());
    let mut sections: Vec<_> = [("Shortcuts:", shortcuts), ("Commands:", commands), ("Groups:", groups)]
        .into_iter()
        .filter(|(_, rows)| !rows.is_empty())
        .collect();
    while !sections.is_empty() {
        let (heading, rows) = sections.remove(0);
        // Later sections keep a share of the room, and the footer its two lines.
        let reserved: usize = sections.iter().map(|(_, rows)| rows.len().min(12) + 2).sum::<usize>() + 2;
        page.heading(heading);
        page.listing(&rows, page.room().saturating_sub(reserved).max(2), &lister);
    }
    page.line("");
    page.line(format!("Add --help to any of them, or search: {}", selection.built_in_line(api, &["search", "WORDS"])));
    Ok(page.finish())
}

pub fn command(selection: &Selection, api: &Api, command: &Command) -> Result<String> {
    let start = selection.words(api, command.name());
    let flags = command.flags(api);
    let lister = selection.built_in_line(api, &["schema", command.name()]);
    let mut notes = Vec::new();
    let (mut page, risk) = match command {
        Command::Raw { .. } => return Ok(builtin::page(&["api".to_owned()])),
        Command::Generated(operation) => {
            let mut page =
                Page::new(&if operation.summary.is_empty() { operation.key() } else { operation.summary.clone() });
            page.heading("Examples:");
            generated_examples(&mut page, api, operation, &flags, &start, &lister);
            notes = generated_notes(api, operation, &flags);
            (page, operation.risk)
        }
        Command::Shortcut(shortcut) => {
            let mut page = Page::new(&shortcut.file.summary);
            page.heading("Examples:");
            for words in shortcut.examples().into_iter().take(4) {
                page.example(&[start.clone(), words].concat(), 3);
            }
            notes.extend(
                shortcut
                    .file
                    .choices()
                    .map(|(key, names, _)| format!("Give {} --{}", key.replace('-', " "), names.join(", --"))),
            );
            if flags.iter().any(|flag| flag.view().text("format") == "time") {
                notes.push(
                    "A time is 2027-03-01, '2027-03-01 14:00', RFC 3339, today, tomorrow or +2d, in the local zone"
                        .to_owned(),
                );
            }
            (page, shortcut.risk(api)?)
        }
    };
    notes.push(
        match risk {
            Risk::Read => "Reads only. --jq, --format, --page-all and the rest: ocli help flags",
            Risk::Write => "Writes. --dry-run, --idempotency-key, --data, --jq and the rest: ocli help flags",
            Risk::Destructive => "Destructive: needs --yes. --dry-run, --diff and the rest: ocli help flags",
        }
        .to_owned(),
    );

    let mut ordered: Vec<&Flag> = flags.iter().collect();
    ordered.sort_by_cached_key(|flag| {
        (
            !flag.required,
            flag.declarations.iter().any(|schema| schema["deprecated"] == true),
            flag.location == Location::Header,
        )
    });
    // Only the rows that can be shown are worth loading schemas for.
    let row = |(position, flag): (usize, &&Flag)| {
        if position < page::MAX_LINES { flag_row(flag) } else { (format!("--{}", flag.name), String::new()) }
    };
    if !ordered.is_empty() {
        page.heading("Flags (optional unless marked):");
        page.listing(
            &ordered.iter().enumerate().map(row).collect::<Vec<_>>(),
            page.room().saturating_sub(notes.len() + 1).max(2),
            &lister,
        );
    }
    page.line("");
    notes.iter().for_each(|note| page.line(note));
    Ok(page.finish())
}

fn generated_examples(
    page: &mut Page,
    api: &Api,
    operation: &Operation,
    flags: &[Flag],
    start: &[String],
    lister: &str,
) {
    let words = [start, &example::words(api, operation)].concat();
    let lines_before = page.room();
    if operation.broken.is_some() || !page.example(&words, 14) {
        page.example(&shlex::split(lister).unwrap_or_default(), 3);
        return;
    }
    let is_list = operation.risk == Risk::Read
        && crate::output::Rows::of(operation).expects_list()
        && flags.iter().any(|flag| !flag.required);
    let addition = match operation.risk {
        Risk::Read if is_list => "--page-all",
        Risk::Read => return,
        Risk::Write => "--dry-run",
        Risk::Destructive => "--yes",
    };
    if lines_before - page.room() == 1 {
        page.example(&[words, vec![addition.to_owned()]].concat(), 2);
    }
}

fn generated_notes(api: &Api, operation: &Operation, flags: &[Flag]) -> Vec<String> {
    let mut notes = vec![format!("{}{}", operation.key(), if operation.deprecated { " (deprecated)" } else { "" })];
    notes.extend(operation.broken.as_ref().map(|cause| format!("It cannot be called: {cause}")));
    if let Some(content) = operation.preferred_content() {
        let view = View::all(api, [&content.schema]);
        let variants = describe::variants(&view);
        notes.extend((!variants.is_empty()).then(|| format!("The body is one of: {}", text::listing(&variants, 8))));
        let is_idle = operation.risk == Risk::Read && !operation.body_required;
        if !is_idle && !flags.iter().any(|flag| flag.location == Location::Body) {
            notes.push(format!(
                "The body is {} ({}): give it with --data JSON, @FILE or -",
                content.media_type,
                view.type_name()
            ));
        }
    }
    notes.extend(
        Some(operation.scopes())
            .filter(|scopes| !scopes.is_empty())
            .map(|scopes| format!("Scopes: {}", text::listing(&scopes, 4))),
    );
    notes
}

fn flag_row(flag: &Flag) -> (String, String) {
    let view = flag.view();
    let kind = match view.text("format") {
        _ if flag.is_switch() => String::new(),
        format @ ("time" | "date" | "date-time") => format.to_owned(),
        _ => flag.type_name(),
    };
    let bound = |keywords: [&str; 2]| {
        keywords
            .iter()
            .find_map(|keyword| view.get(keyword))
            .filter(|bound| bound.as_f64().is_some_and(|bound| bound.abs() < 2e9))
            .map(Value::to_string)
    };
    let is_number = view.types().iter().all(|kind| matches!(kind, Type::Integer | Type::Number));
    let range = match (bound(["minimum", "exclusiveMinimum"]), bound(["maximum", "exclusiveMaximum"])) {
        (None, None) => None,
        (low, high) => is_number.then(|| format!("{}..{}", low.unwrap_or_default(), high.unwrap_or_default())),
    };
    let values: Vec<String> = flag.values().into_iter().map(json::to_text).filter(|value| !value.is_empty()).collect();
    let fitting = (1..=values.len()).take_while(|count| values[..*count].join("|").len() <= 56).last().unwrap_or(0);
    let values =
        (!values.is_empty()).then(|| values[..fitting].join("|") + if fitting < values.len() { "|…" } else { "" });
    let default = view.get("default").map(json::to_text).filter(|default| !default.is_empty());
    let is_required = flag.required && (default.is_none() || flag.location == Location::Body);
    let default = default.map(|default| format!("default {}", text::shorten(&default, 24)));
    let facts: Vec<String> = [
        is_required.then(|| "required".to_owned()),
        view.is("deprecated").then(|| "deprecated".to_owned()),
        values,
        range,
        default,
    ]
    .into_iter()
    .flatten()
    .collect();
    let about = text::plain(view.text("description"), 120);
    let facts = if facts.is_empty() { String::new() } else { format!("({}) ", facts.join(", ")) };
    (format!("--{} {kind}", flag.name).trim_end().to_owned(), format!("{facts}{}", text::first_sentence(&about)))
}
