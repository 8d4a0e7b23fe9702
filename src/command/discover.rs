//! Finding a command: by plain words, or from a guess that was nearly right.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Command, Selection};
use crate::catalog::search::{Hit, Subject};
use crate::catalog::{Api, registry};
use crate::config::Home;
use crate::error::{Error, Result};
use crate::shortcut::library;
use crate::text;

/// Verbs that people use for one another.
const SAME_VERB: [&[&str]; 5] = [
    &["list", "ls", "all", "index", "search", "find"],
    &["get", "show", "view", "read", "retrieve", "fetch", "info", "describe"],
    &["create", "new", "add", "make", "insert", "post", "send"],
    &["update", "edit", "modify", "patch", "set", "replace", "put"],
    &["delete", "remove", "rm", "del", "destroy"],
];

fn ranked(home: &Home, api: &Api, query: &str, limit: usize) -> Result<Vec<Hit>> {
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
        standing: SHORTCUT_STANDING,
    });
    api.search(query, &subjects.collect::<Vec<_>>(), limit)
}

/// `{name, summary}` for the best commands: in the chosen API, or in all where none is chosen.
pub fn search(selection: &Selection, query: &str, in_all: bool, limit: usize) -> Result<Value> {
    let home = &selection.home;
    let (first, rest) = query.trim().split_once(' ').unwrap_or_default();
    let (apis, query) = match () {
        () if selection.api.is_none() && selection.is_api(first) => (vec![Api::open(home, first)?], rest),
        () if selection.spec.is_some() || (selection.chosen().is_some() && !in_all) => {
            (vec![selection.default_api()?], query)
        }
        () => (registry::names(home).iter().map(|name| Api::open(home, name)).collect::<Result<_>>()?, query),
    };
    if query.trim().is_empty() {
        return Err(Error::usage("search needs words").suggest("ocli search create event"));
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
    Ok(hits.iter().take(limit).map(|hit| json!({"name": hit.name, "summary": hit.summary})).collect())
}

/// The words that may follow `group`, each with what it does. Shortcuts come first.
pub fn children(home: &Home, api: &Api, group: &str) -> Result<Vec<(String, String)>> {
    let prefix = if group.is_empty() { String::new() } else { format!("{group}.") };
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

pub struct Guess {
    pub name: String,
    /// How many of the typed words it accounts for. The rest were values.
    pub words_used: usize,
}

/// How likely it is that `typed` was meant as `word`, from 0 to 1.
fn likeness(typed: &str, word: &str, is_near: bool) -> f32 {
    let (typed, own) = (text::kebab(typed), word.trim_start_matches('+'));
    let is_same_verb =
        |own: &str| SAME_VERB.iter().any(|verbs| verbs.contains(&typed.as_str()) && verbs.contains(&own));
    match () {
        () if typed == own => 1.0,
        () if text::singular(&text::squash(&typed)) == text::singular(&text::squash(own)) => 0.95,
        () if is_same_verb(own) => 0.8,
        () if strsim::damerau_levenshtein(&typed, own) <= 1 + own.len() / 6 => 0.85,
        () if is_near => 0.5,
        () => 0.0,
    }
}

/// Whether a guess may be offered as a line to run: it only reads, or its verb is one that was typed.
pub fn is_safe_guess(home: &Home, api: &Api, typed: &[String], name: &str) -> bool {
    let risk = match Command::named(home, api, name) {
        Ok(Some(Command::Generated(operation))) => Some(operation.risk),
        Ok(Some(Command::Shortcut(shortcut))) => shortcut.risk(api).ok(),
        _ => None,
    };
    let last = name.rsplit('.').next().unwrap_or_default();
    let verbs = || {
        std::iter::once(last.to_owned())
            .chain(text::words(last).into_iter().filter(|word| SAME_VERB.concat().contains(&word.as_str())))
    };
    risk == Some(crate::model::Risk::Read)
        || typed
            .iter()
            .flat_map(|word| text::words(word).into_iter().chain([word.clone()]))
            .any(|word| verbs().any(|verb| likeness(&word, &verb, false) > 0.0))
}

/// The real commands nearest to `words`: by spelling, with a verb put first, and then by meaning.
pub fn nearest(home: &Home, api: &Api, words: &[String]) -> Result<Vec<Guess>> {
    const MOST_WORDS: usize = 8;
    const BEAM: usize = 4;
    let words = &words[..words.len().min(MOST_WORDS)];
    let mut orders = vec![words.to_vec()];
    // `list issues`, and `repos create issue`.
    for (verb, end) in (0..words.len()).flat_map(|verb| (verb + 2..=words.len()).map(move |end| (verb, end))) {
        if verb == 0 || end == words.len() {
            let mut order = words.to_vec();
            order[verb..end].rotate_left(1);
            orders.push(order);
        }
    }
    let (mut found, mut known) = (Vec::new(), BTreeMap::<String, Vec<String>>::new());
    for (attempt, order) in orders.iter().enumerate() {
        let mut beam = vec![(if attempt == 0 { 1.0 } else { 0.9 }, String::new())];
        for (position, typed) in order.iter().enumerate() {
            let mut next = Vec::new();
            for (score, group) in &beam {
                if !known.contains_key(group) {
                    known
                        .insert(group.clone(), children(home, api, group)?.into_iter().map(|(word, _)| word).collect());
                }
                let options = known.get(group).map_or(&[][..], Vec::as_slice);
                let near = text::nearest(typed, options.iter().map(String::as_str));
                let scored =
                    options.iter().map(|word| (score * likeness(typed, word, near.contains(&word.as_str())), word));
                next.extend(scored.filter(|(score, _)| *score > 0.3).map(|(score, word)| {
                    (score, if group.is_empty() { word.clone() } else { format!("{group}.{word}") })
                }));
            }
            next.sort_by(|a, b| b.0.total_cmp(&a.0));
            next.truncate(BEAM);
            for (score, name) in next.iter().filter(|(_, name)| matches!(Command::named(home, api, name), Ok(Some(_))))
            {
                found.push((
                    score * 0.8_f32.powi((order.len() - position - 1) as i32),
                    Guess { name: name.clone(), words_used: position + 1 },
                ));
            }
            beam = next;
        }
    }
    // A close spelling needs no search, and meaning outranks a distant one.
    let is_close = found.iter().any(|(score, _)| *score >= 0.75);
    found.retain(|(score, _)| !is_close || *score >= 0.65);
    let by_meaning = if is_close { Vec::new() } else { ranked(home, api, &words.join(" "), 3)? }
        .into_iter()
        .filter(|hit| hit.coverage > 0.45);
    found.extend(
        by_meaning
            .map(|hit| (0.45 + (hit.score / 15.0).min(1.0) / 5.0, Guess { name: hit.name, words_used: words.len() })),
    );
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = std::collections::HashSet::new();
    Ok(found.into_iter().map(|(_, guess)| guess).filter(|guess| seen.insert(guess.name.clone())).take(3).collect())
}
