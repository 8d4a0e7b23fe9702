//! When operations want one name, the plainest keeps it and the others add what tells them apart.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::{path, verbs};
use crate::model::{self, Operation};
use crate::{files, text};

pub struct Wish<'a> {
    pub index: usize,
    pub operation: &'a Operation,
    pub name: String,
    pub document: Option<&'a str>,
    pub is_explicit: bool,
    /// The operations on its path. The path with the most is where the resource lives.
    pub siblings: usize,
}

/// The name of each wish by its index. The result does not depend on the document's order.
pub fn settle(wishes: Vec<Wish>, taken: &mut HashSet<String>) -> HashMap<usize, String> {
    let mut by_name: BTreeMap<String, Vec<Wish>> = BTreeMap::new();
    for wish in wishes {
        by_name.entry(wish.name.clone()).or_default().push(wish);
    }
    let mut granted = HashMap::new();
    for (name, rivals) in &mut by_name {
        if rivals.len() > 1 {
            rivals.sort_by_cached_key(plainness);
        }
        if let Some(first) = rivals.first().filter(|_| taken.insert(name.clone())) {
            granted.insert(first.index, name.clone());
        }
    }
    for rivals in by_name.values() {
        // A name that an earlier version gave away has no holder here to compare with.
        let holder = rivals.first().filter(|first| granted.contains_key(&first.index)).map(|first| first.operation);
        for wish in &rivals[usize::from(holder.is_some())..] {
            let mut name = wish.name.clone();
            let is_beside_patch =
                wish.operation.method == "PUT" && holder.is_some_and(|holder| holder.method == "PATCH");
            let replace =
                name.strip_suffix("update").filter(|_| is_beside_patch).map(|group| format!("{group}replace"));
            if let Some(replace) = replace.filter(|replace| taken.insert(replace.clone())) {
                granted.insert(wish.index, replace);
                continue;
            }
            let is_free = differences(wish, holder).into_iter().filter(|suffix| !suffix.is_empty()).any(|suffix| {
                name = format!("{name}-{suffix}");
                !taken.contains(&name)
            });
            if !is_free {
                let hashed = |salt: usize| {
                    format!(
                        "{}-{}",
                        wish.name,
                        &files::digest([wish.operation.key(), salt.to_string()])[..4 + salt.min(8)]
                    )
                };
                name = (0..).map(hashed).find(|name| !taken.contains(name)).unwrap_or_default();
            }
            taken.insert(name.clone());
            granted.insert(wish.index, name);
        }
    }
    granted
}

fn parameters(operation: &Operation) -> Vec<String> {
    model::placeholders(&operation.path).map(|name| text::kebab(model::placeholder_name(name))).collect()
}

/// The words of an operation's id that neither its name nor its path already says.
fn own_words(operation: &Operation, name: &str) -> Vec<String> {
    let known: Vec<String> = text::words(name).iter().map(|word| text::singular(word).into_owned()).collect();
    let is_filler = |word: &str| {
        verbs::is_basic(word) || path::is_version(word) || ["a", "an", "the", "api", "using"].contains(&word)
    };
    let mut words = text::words(operation.id.as_deref().unwrap_or_default());
    words.retain(|word| !is_filler(word) && !known.iter().any(|known| *known == text::singular(word)));
    words
}

fn plainness(wish: &Wish) -> impl Ord + use<> {
    let operation = wish.operation;
    let version = path::version(&operation.path).unwrap_or_default();
    let stage = ["beta", "preview", "alpha"].iter().position(|stage| version.contains(stage));
    let numbers: Vec<u32> =
        version.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect();
    let method =
        ["GET", "POST", "PATCH", "PUT", "DELETE"].iter().position(|method| *method == operation.method).unwrap_or(9);
    // `get`, `update` and `delete` are about one item, and the other verbs about the collection.
    let is_for_one =
        ["get", "update", "delete", "patch", "replace"].contains(&wish.name.rsplit('.').next().unwrap_or_default());
    let misfits =
        is_for_one != operation.path_and_query().0.trim_end_matches(".json").trim_end_matches('/').ends_with('}');
    let rank = (!wish.is_explicit, operation.deprecated, stage, Reverse(numbers), misfits, method);
    let wordiness =
        (own_words(operation, &wish.name).len(), text::words(operation.id.as_deref().unwrap_or_default()).len());
    (
        rank,
        operation.path.contains(['?', '#']),
        Reverse(wish.siblings),
        wordiness,
        parameters(operation).len(),
        operation.path.len(),
        operation.key(),
        operation.id.clone(),
    )
}

/// What sets an operation apart from the one that holds its name, in the order tried.
fn differences(wish: &Wish, holder: Option<&Operation>) -> Vec<String> {
    const MOST_WORDS: usize = 4;
    let operation = wish.operation;
    let version = path::version(&operation.path)
        .filter(|version| holder.is_none_or(|holder| path::version(&holder.path) != Some(version)));
    let method = holder.is_some_and(|holder| holder.method != operation.method).then(|| text::kebab(&operation.method));
    let theirs = holder.map(|holder| own_words(holder, &wish.name)).unwrap_or_default();
    let their_parameters = holder.map(parameters).unwrap_or_default();
    let mut own_parameters = parameters(operation);
    own_parameters.retain(|parameter| !their_parameters.contains(parameter));
    let mut words = own_words(operation, &wish.name);
    words.retain(|word| !theirs.contains(word));
    words.pop_if(|last| ["and", "or", "for", "with", "of", "to", "in"].contains(&last.as_str()));
    // An id that was made from the path says nothing that `-by-PARAM` does not say better.
    let repeats_parameters = words
        .iter()
        .all(|word| word == "by" || parameters(operation).iter().any(|parameter| parameter.contains(word.as_str())));
    if words.len() > MOST_WORDS || (repeats_parameters && !own_parameters.is_empty()) {
        words.clear();
    }
    let said: Vec<String> = text::words(&wish.name)
        .into_iter()
        .chain(holder.into_iter().flat_map(|holder| text::words(&holder.path)))
        .collect();
    let mut in_path = text::words(&model::substitute(&operation.path, |_| String::new()));
    in_path.retain(|word| !said.contains(word) && !path::is_version(word) && word != "api");
    let is_wider = parameters(operation).len() < their_parameters.len();
    let mut in_key = text::words(operation.path.split_once(['?', '#']).map_or("", |(_, key)| key));
    in_key.retain(|word| word != "true");
    in_key.truncate(MOST_WORDS);
    let mut all = vec![
        version.map(text::kebab).unwrap_or_default(),
        method.unwrap_or_default(),
        in_key.join("-"),
        words.join("-"),
    ];
    all.extend(own_parameters.iter().rev().take(2).map(|parameter| format!("by-{parameter}")));
    all.push(
        wish.document
            .and_then(|file| file.split('.').next())
            .map(text::kebab)
            .filter(|_| holder.is_some_and(|holder| holder.key() == operation.key()))
            .unwrap_or_default(),
    );
    all.extend([in_path[..in_path.len().min(MOST_WORDS)].join("-"), if is_wider { "all" } else { "" }.to_owned()]);
    all
}
