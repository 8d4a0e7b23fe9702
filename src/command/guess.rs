//! From words that are no command to the commands that were probably meant.

use std::collections::{BTreeMap, HashSet};

use super::Command;
use super::discover::{member_words, ranked};
use crate::catalog::Api;
use crate::config::Home;
use crate::error::Result;
use crate::model::{Risk, member_name};
use crate::request::Flag;
use crate::text;

/// Verbs that people use for one another, with whether they write.
const SAME_VERB: [(&[&str], bool); 5] = [
    (&["list", "ls", "all", "index", "search", "find"], false),
    (&["get", "show", "view", "read", "retrieve", "fetch", "info", "describe"], false),
    (&["create", "new", "add", "make", "insert", "post", "send"], true),
    (&["update", "edit", "modify", "patch", "set", "replace", "put"], true),
    (&["delete", "remove", "rm", "del", "destroy"], true),
];

// How likely it is that a word was meant, from 0 to 1, by how it differs from what was typed.
const OTHER_NUMBER: f32 = 0.95;
const SAME_METHOD: f32 = 0.9;
const TYPO: f32 = 0.85;
const SYNONYM: f32 = 0.8;
const SIMILAR: f32 = 0.5;
// What a guess's score is multiplied by.
const MOVED_VERB: f32 = 0.9;
const LEFT_OVER_VALUE: f32 = 0.8;
const LEFT_OVER_VERB: f32 = 0.6;
/// A walk down the groups is given up below this score.
const WORTH_FOLLOWING: f32 = 0.3;
/// A guess by spelling this good needs no search, and rules out those that are not `FAIR`.
const CLOSE: f32 = 0.75;
const FAIR: f32 = 0.65;
/// A search's hit counts from this share of the words. It scores from `FOUND` up to `FAIR`, which it reaches
/// with `BEST_POINTS`.
const LEAST_COVERAGE: f32 = 0.45;
const FOUND: f32 = 0.45;
const BEST_POINTS: f32 = 15.0;

const MOST_WORDS: usize = 8;
const MOST_GUESSES: usize = 3;
/// How many guesses have their flags looked at.
const MOST_COMPARED: usize = 5;

pub struct Guess {
    pub name: String,
    /// How many of the typed words it accounts for. The rest were values.
    pub words_used: usize,
    score: f32,
}

fn verb_row(word: &str) -> Option<usize> {
    SAME_VERB.iter().position(|(verbs, _)| verbs.contains(&word))
}

fn is_writing_verb(word: &str) -> bool {
    SAME_VERB.iter().any(|(verbs, writes)| *writes && verbs.contains(&word))
}

/// How likely it is that `typed` was meant as `word`, from 0 to 1.
fn likeness(typed: &str, word: &str, is_near: bool) -> f32 {
    let (typed, own) = (text::kebab(typed), word.trim_start_matches('+'));
    if typed == own {
        1.0
    } else if text::singular(&text::squash(&typed)) == text::singular(&text::squash(own)) {
        OTHER_NUMBER
    } else if ["replace", "put"].contains(&typed.as_str()) && (own == "replace" || own.ends_with("-put")) {
        SAME_METHOD
    } else if verb_row(own).is_some_and(|row| verb_row(&typed) == Some(row)) {
        if own == word { SYNONYM } else { SYNONYM * MOVED_VERB }
    } else if strsim::damerau_levenshtein(&typed, own) <= 1 + own.len() / 6 {
        TYPO
    } else if is_near {
        SIMILAR
    } else {
        0.0
    }
}

/// Whether a guess may be offered as a line to run. Whoever follows it blindly must not be led from reading
/// into writing, nor take a read's success for that of the write that was meant.
pub fn is_safe_to_run(home: &Home, api: &Api, typed: &[String], name: &str) -> bool {
    let risk = match Command::named(home, api, name) {
        Ok(Some(Command::Generated(operation))) => Some(operation.risk),
        Ok(Some(Command::Shortcut(shortcut))) => shortcut.risk(api).ok(),
        Ok(Some(Command::Derived(resource))) => Some(resource.own.risk),
        _ => None,
    };
    let typed: Vec<String> =
        typed.iter().flat_map(|word| text::words(word).into_iter().chain([word.clone()])).collect();
    let last = name.rsplit('.').next().unwrap_or_default();
    let mut verbs = text::words(last);
    verbs.retain(|word| verb_row(word).is_some());
    verbs.push(last.to_owned());
    let is_own = |word: &String| text::words(name).iter().any(|own| text::singular(own) == word.as_str());
    let meant_a_write = typed.iter().any(|word| is_writing_verb(word) && !is_own(word));
    (risk == Some(Risk::Read) && !meant_a_write)
        || typed.iter().any(|word| verbs.iter().any(|verb| likeness(word, verb, false) > 0.0))
}

/// The real commands nearest to `words`: by spelling, and then by meaning. Those that have the typed `flags`
/// come first.
pub fn nearest(home: &Home, api: &Api, words: &[String], flags: &[&str]) -> Result<Vec<Guess>> {
    let words = &words[..words.len().min(MOST_WORDS)];
    let mut found = by_spelling(home, api, words)?;
    let unknown_flags = |guess: &Guess| match Command::named(home, api, &guess.name) {
        Ok(Some(command)) => {
            let own = command.flags(api);
            flags.iter().filter(|typed| Flag::find(&own, typed).is_none()).count()
        }
        _ => 0,
    };
    // A close spelling needs no search, and meaning outranks a distant one.
    if found.iter().any(|guess| guess.score >= CLOSE) {
        found.retain(|guess| guess.score >= FAIR);
    } else {
        let hits = ranked(home, api, &words.join(" "), if flags.is_empty() { MOST_GUESSES } else { MOST_COMPARED })?
            .into_iter()
            .filter(|hit| hit.coverage > LEAST_COVERAGE);
        found.extend(hits.map(|hit| Guess {
            score: FOUND + (hit.score / BEST_POINTS).min(1.0) * (FAIR - FOUND),
            name: hit.name,
            words_used: words.len(),
        }));
    }
    found.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut seen = HashSet::new();
    found.retain(|guess| seen.insert(guess.name.clone()));
    found.truncate(MOST_COMPARED);
    if !flags.is_empty() {
        found.sort_by_cached_key(unknown_flags);
    }
    found.truncate(MOST_GUESSES);
    Ok(found)
}

/// The words as typed, and with a verb moved behind its nouns, as in `list issues` and `repos create issue`.
/// With each comes how many of its words a guess must use, which is all that were moved.
fn orders(words: &[String]) -> Vec<(Vec<String>, usize)> {
    let spans = (0..words.len()).flat_map(|verb| (verb + 2..=words.len()).map(move |end| (verb, end)));
    let moved = spans.filter(|(verb, end)| *verb == 0 || *end == words.len()).map(|(verb, end)| {
        let mut order = words.to_vec();
        order[verb..end].rotate_left(1);
        (order, end)
    });
    std::iter::once((words.to_vec(), 1)).chain(moved).collect()
}

/// Walks down the groups, keeping the few that best match the words so far.
fn by_spelling(home: &Home, api: &Api, words: &[String]) -> Result<Vec<Guess>> {
    const BEAM: usize = 4;
    let (mut found, mut members) = (Vec::new(), BTreeMap::<String, Vec<String>>::new());
    for (attempt, (order, fewest)) in orders(words).iter().enumerate() {
        let mut beam = vec![(if attempt == 0 { 1.0 } else { MOVED_VERB }, String::new())];
        for (position, typed) in order.iter().enumerate() {
            let mut next = Vec::new();
            for (score, group) in &beam {
                if !members.contains_key(group) {
                    members.insert(group.clone(), member_words(home, api, group)?);
                }
                let options = &members[group];
                let near = text::nearest(typed, options.iter().map(String::as_str));
                let scored =
                    options.iter().map(|word| (score * likeness(typed, word, near.contains(&word.as_str())), word));
                next.extend(
                    scored
                        .filter(|(score, _)| *score > WORTH_FOLLOWING)
                        .map(|(score, word)| (score, member_name(group, word))),
                );
            }
            next.sort_by(|a, b| b.0.total_cmp(&a.0));
            next.truncate(BEAM);
            // Words that are left over may be values, but a verb among them is none.
            let rest = &order[position + 1..];
            let has_verb =
                rest.iter().any(|word| text::words(word).first().is_some_and(|first| verb_row(first).is_some()));
            let (share, words_used) = if has_verb {
                (LEFT_OVER_VERB, order.len())
            } else {
                (LEFT_OVER_VALUE.powi(rest.len() as i32), position + 1)
            };
            let commands = next
                .iter()
                .filter(|(_, name)| position + 1 >= *fewest && matches!(Command::named(home, api, name), Ok(Some(_))));
            found.extend(commands.map(|(score, name)| Guess { name: name.clone(), words_used, score: score * share }));
            beam = next;
        }
    }
    Ok(found)
}
