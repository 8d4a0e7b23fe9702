//! Finding a command: by plain words, or among a group's members.

use serde_json::{Value, json};

use super::Selection;
use crate::catalog::search::{Hit, Subject};
use crate::catalog::{Api, registry};
use crate::config::Home;
use crate::error::{ApiChoice, Error, Result, Task};
use crate::model::member_name;
use crate::shortcut::library;

pub(super) fn ranked(home: &Home, api: &Api, query: &str, limit: usize) -> Result<Vec<Hit>> {
    const SHORTCUT_STANDING: f32 = 0.5;
    let shortcuts = library::load_under(home, api, "");
    let subjects = shortcuts.iter().map(|shortcut| Subject {
        name: &shortcut.name,
        summary: &shortcut.file.summary,
        keywords: shortcut.file.keywords.join(" "),
        path: shortcut.name.split('.').collect(),
        detail: shortcut.file.flags.keys().map(String::as_str).collect::<Vec<_>>().join(" "),
        method: if shortcut.file.steps.iter().any(|step| step.body.is_some() || step.body_file.is_some()) {
            "POST"
        } else {
            "GET"
        },
        cues: "",
        standing: SHORTCUT_STANDING,
    });
    api.search(query, &subjects.collect::<Vec<_>>(), limit)
}

/// `{name, summary}` for the best commands: in the chosen API, or in all where none is chosen.
pub fn search(selection: &Selection, query: &str, in_all: bool, limit: usize) -> Result<Value> {
    let home = &selection.home;
    let (first, rest) = query.trim().split_once(' ').unwrap_or_default();
    let (apis, query) = if selection.api.is_none() && selection.is_api(first) {
        (vec![Api::open(home, first)?], rest)
    } else if selection.spec.is_some() || (selection.chosen().is_some() && !in_all) {
        (vec![selection.default_api()?], query)
    } else {
        (registry::names(home).iter().map(|name| Api::open(home, name)).collect::<Result<_>>()?, query)
    };
    if query.trim().is_empty() {
        return Err(Error::usage("search needs words")
            .suggest(Task::Search(Some("create event".to_owned()), ApiChoice::Implied)));
    }
    let mut hits = Vec::new();
    for api in &apis {
        hits.extend(
            ranked(home, api, query, limit)?
                .into_iter()
                .map(|hit| Hit { name: selection.qualified(api, &hit.name), ..hit }),
        );
    }
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    // A hand-written shortcut takes the place of a derived one.
    let mut seen = std::collections::HashSet::new();
    hits.retain(|hit| seen.insert(hit.name.clone()));
    Ok(hits.iter().take(limit).map(|hit| json!({"name": hit.name, "summary": hit.summary})).collect())
}

/// The words of `children` alone.
pub fn member_words(home: &Home, api: &Api, group: &str) -> Result<Vec<String>> {
    Ok(children(home, api, group)?.into_iter().map(|(word, _)| word).collect())
}

/// The words that may follow `group`, each with what it does. Shortcuts come first.
pub fn children(home: &Home, api: &Api, group: &str) -> Result<Vec<(String, String)>> {
    let prefix = member_name(group, "");
    let own = library::places(home, api)
        .into_keys()
        .filter_map(|name| Some(name.strip_prefix(&prefix)?.split('.').next()?.to_owned()));
    let mut words: indexmap::IndexMap<String, String> = own.map(|word| (word, String::new())).collect();
    if let Some(group) = api.group(group)? {
        words.extend(group.commands);
        for (word, (_, about)) in group.groups {
            let known = words.entry(word).or_default();
            if known.is_empty() {
                *known = about;
            }
        }
    }
    Ok(words.into_iter().collect())
}
