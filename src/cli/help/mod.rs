//! Help at every level: a line on what it does, examples that run, and then what it takes.

mod command;
mod page;

pub use command::command;
pub use page::Page;

use super::line::Token;
use super::options::RESERVED;
use super::{builtin, spelling};
use crate::bundle::BUILT_IN_API;
use crate::catalog::{Api, registry};
use crate::command::{Selection, discover};
use crate::error::{Result, Task};
use crate::model::{Operation, member_name};
use crate::request::example;
use crate::shortcut::library;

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
        let groups = discover::member_words(&selection.home, api, "").unwrap_or_default();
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
    page.example(&["ocli", BUILT_IN_API, "calendar", "+agenda", "--mock", "--format", "table"], 1);
    page.example(&["ocli", BUILT_IN_API, "calendar", "+agenda", "--dry-run", "--format", "curl"], 1);
    page.heading("Flags:");
    page.rows(&RESERVED.map(|flag| {
        (format!("--{} {}", flag.control.name(), flag.value).trim_end().to_owned(), flag.about.to_owned())
    }));
    page.finish()
}

/// The words of a valid call, after the command's own.
fn example_words(api: &Api, operation: &Operation) -> Vec<String> {
    example::settings(api, operation).iter().flat_map(|setting| Token::of(setting).arguments()).collect()
}

fn group_examples(page: &mut Page, selection: &Selection, api: &Api, group: &str) -> Result<()> {
    let prefix = member_name(group, "");
    let places = library::places(&selection.home, api);
    let mut shortcuts =
        places.iter().filter(|(name, _)| name.starts_with(&prefix)).filter_map(|(name, place)| place.load(name).ok());
    if let Some((shortcut, words)) = shortcuts.find_map(|shortcut| {
        shortcut.operations(api).ok().and(shortcut.examples().into_iter().next()).map(|words| (shortcut, words))
    }) {
        page.example(&[spelling::words(selection, api, &shortcut.name), words].concat(), 2);
    }
    if let Some(operation) =
        api.group(group)?.and_then(|group| group.example).map(|name| api.operation(&name)).transpose()?.flatten()
    {
        let words = spelling::words(selection, api, &operation.name);
        if operation.broken.is_some() || !page.example(&[words.clone(), example_words(api, &operation)].concat(), 3) {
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
            let shortcut = library::find(&selection.home, api, &member_name(name, &word));
            shortcuts.push((
                word,
                shortcut.map_or_else(
                    |_| "(broken: ocli spec check)".to_owned(),
                    |own| own.map_or(about, |own| own.file.summary),
                ),
            ));
        } else if group.commands.iter().any(|(command, _)| *command == word) {
            commands.push((word, format!("{count}{about}")));
        } else {
            groups.push((word, format!("{count}{about}")));
        }
    }
    let lister = spelling::schema_line(selection, api, name);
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
    page.line(format!(
        "Add --help to any of them, or search: {}",
        spelling::command_of(&Task::Search(None, selection.choice(api, "")))
    ));
    Ok(page.finish())
}
