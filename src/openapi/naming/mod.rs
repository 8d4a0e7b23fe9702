//! Gives every operation one nouns-then-verb name, which never moves to another operation.

mod clash;
mod ending;
mod path;
mod twins;
mod verbs;

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::model::{self, Operation, Risk};
use crate::text;

/// Ends the name of an operation that only repeats another.
const TWIN: &str = "-twin";

/// What the description says about an operation that only its name and risk depend on.
#[derive(Default)]
pub struct Hints {
    pub given_name: Option<String>,
    /// In a directory, the file that it is in.
    pub document: Option<String>,
    pub returns_list: bool,
    pub risk: Option<Risk>,
    /// For a POST that only reads: its own verb.
    pub reading_verb: Option<&'static str>,
}

/// A name as it is stored with the API. It outlives its operation, so that it is never reused.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GivenName {
    pub name: String,
    pub method: String,
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub document: Option<String>,
    /// Names that it had before an extension renamed it, which still work.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<String>,
}

/// Names the operations, and gives the names to store: theirs in order, then the retired ones.
pub fn name_all(operations: &mut [&mut Operation], hints: &[Hints], stored: &[GivenName]) -> Vec<GivenName> {
    let view: Vec<&Operation> = operations.iter().map(|operation| &**operation).collect();
    let kept = recognise(&view, hints, stored);
    let mut taken: HashSet<String> =
        stored.iter().flat_map(|given| given.earlier.iter().chain([&given.name])).cloned().collect();
    let explicit: Vec<Option<String>> =
        hints.iter().map(|hints| dotted(hints.given_name.as_deref()?.split(['.', ' ', '/']))).collect();

    let mut twins = twins::find(&view);
    twins.retain(|twin, _| explicit[*twin].is_none());
    let mut wishes = Vec::new();
    if kept.iter().any(Option::is_none) {
        let survey = path::Survey::of(&view);
        for (index, hierarchy) in hierarchies(&view)
            .into_iter()
            .enumerate()
            .filter(|(index, _)| kept[*index].is_none() && !twins.contains_key(index))
        {
            let name = explicit[index].clone().or(hierarchy).unwrap_or_else(|| survey.name(view[index], &hints[index]));
            wishes.push(clash::Wish {
                index,
                operation: view[index],
                name,
                document: hints[index].document.as_deref(),
                is_explicit: explicit[index].is_some(),
                siblings: survey.siblings(view[index]),
            });
        }
    }
    let mut granted = clash::settle(wishes, &mut taken);
    twins.retain(|twin, _| kept[*twin].is_none_or(|position| stored[position].name.ends_with(TWIN)));
    for (twin, other) in twins.iter().filter(|(twin, _)| kept[**twin].is_none()) {
        let mut name =
            kept[*other].map_or_else(|| granted[other].clone(), |position| stored[position].name.clone()) + TWIN;
        while !taken.insert(name.clone()) {
            name += TWIN;
        }
        granted.insert(*twin, name);
    }

    let mut names = Vec::with_capacity(operations.len());
    for (index, operation) in operations.iter_mut().enumerate() {
        let before = kept[index].map(|position| &stored[position]);
        let mut earlier = before.map(|given| given.earlier.clone()).unwrap_or_default();
        operation.name = before.map(|given| given.name.clone()).or_else(|| granted.remove(&index)).unwrap_or_default();
        if let Some(renamed) = explicit[index]
            .clone()
            .filter(|name| before.is_some() && (earlier.contains(name) || taken.insert(name.clone())))
        {
            earlier.retain(|name| *name != renamed);
            earlier.push(std::mem::replace(&mut operation.name, renamed));
        }
        operation.hidden |= twins.contains_key(&index);
        operation.earlier.clone_from(&earlier);
        let Operation { name, method, path, id, .. } = &**operation;
        names.push(GivenName {
            name: name.clone(),
            method: method.clone(),
            path: path.clone(),
            id: id.clone(),
            document: hints[index].document.clone(),
            earlier,
        });
    }
    let in_use: HashSet<usize> = kept.into_iter().flatten().collect();
    names.extend(
        stored.iter().enumerate().filter(|(position, _)| !in_use.contains(position)).map(|(_, given)| given.clone()),
    );
    names
}

/// `names` as a new registration would give them, where `fresh` has those for the same operations in order. The
/// old ones go on working, and none moves to another operation.
pub fn rename(names: &mut [GivenName], fresh: &[GivenName]) {
    let taken: HashSet<String> =
        names.iter().flat_map(|given| given.earlier.iter().chain([&given.name])).cloned().collect();
    for (given, fresh) in names.iter_mut().zip(fresh) {
        if !taken.contains(&fresh.name) || given.earlier.contains(&fresh.name) {
            let old = std::mem::replace(&mut given.name, fresh.name.clone());
            given.earlier.retain(|name| *name != fresh.name);
            given.earlier.push(old);
        }
    }
}

/// For each operation, the stored name that is its own, by ever looser signs of being the same.
fn recognise(operations: &[&Operation], hints: &[Hints], stored: &[GivenName]) -> Vec<Option<usize>> {
    /// The path, the operationId and the document.
    type Marks<'a> = (&'a str, Option<&'a str>, Option<&'a str>);
    const SIGNS: [fn(Marks) -> Option<String>; 6] = [
        |(path, id, document)| Some(format!("{path} {id:?} {document:?}")),
        |(path, _, document)| Some(format!("{path} {document:?}")),
        |(path, id, _)| Some(format!("{path} {id:?}")),
        |(path, ..)| Some(path.to_owned()),
        |(path, ..)| Some(model::substitute(path, |_| "{}".to_owned())),
        |(path, id, _)| Some(format!("{} {}", id?, path::without_versions(path))),
    ];
    let mut kept = vec![None; operations.len()];
    let mut unclaimed: Vec<usize> = (0..stored.len()).collect();
    for sign in SIGNS {
        if unclaimed.is_empty() {
            break;
        }
        let mut by_sign: HashMap<(&str, Option<String>), Vec<usize>> = HashMap::new();
        for position in unclaimed.drain(..).rev() {
            let GivenName { method, path, id, document, .. } = &stored[position];
            by_sign.entry((method, sign((path, id.as_deref(), document.as_deref())))).or_default().push(position);
        }
        for ((operation, hints), kept) in operations.iter().zip(hints).zip(&mut kept).filter(|(_, kept)| kept.is_none())
        {
            let own = sign((&operation.path, operation.id.as_deref(), hints.document.as_deref()));
            *kept = own.and_then(|own| by_sign.get_mut(&(operation.method.as_str(), Some(own)))?.pop());
        }
        unclaimed.extend(by_sign.into_values().flatten());
        unclaimed.sort_unstable();
    }
    kept
}

fn dotted<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> Option<String> {
    let parts: Vec<_> =
        parts.into_iter().map(|part| text::kebab(part.as_ref())).filter(|part| !part.is_empty()).collect();
    Some(parts.join(".")).filter(|name| !name.is_empty())
}

/// The names of operations whose id or path is already a hierarchy, less the prefix that all share.
fn hierarchies(operations: &[&Operation]) -> Vec<Option<String>> {
    let all: Vec<Option<Vec<&str>>> = operations
        .iter()
        .map(|operation| operation.id.as_deref().and_then(id_parts).or_else(|| path::dotted_parts(operation)))
        .collect();
    let shared_at = |depth: &usize| {
        let first = all.first().and_then(|parts| parts.as_ref()?.get(*depth));
        all.len() > 1
            && all
                .iter()
                .all(|parts| parts.as_ref().is_some_and(|parts| parts.len() > depth + 2 && parts.get(*depth) == first))
    };
    let shared = (0..).take_while(shared_at).count();
    all.iter().map(|parts| dotted(&parts.as_ref()?[shared..])).collect()
}

fn id_parts(id: &str) -> Option<Vec<&str>> {
    let mut parts: Vec<&str> = id.split(['/', '.']).collect();
    if let ([_], Some((noun, verb))) = (&parts[..], id.split_once('_')) {
        // `Volumes_Create`, but not `Get_Volumes` or `VOLUMES_CREATE`.
        let is_noun = noun.starts_with(|first: char| first.is_ascii_uppercase()) && id.contains(char::is_lowercase);
        let leads_with_verb = text::words(noun).first().is_some_and(|word| verbs::is_basic(word));
        if is_noun && !leads_with_verb && !verb.contains('_') {
            let bare = ["Controller", "Service"]
                .iter()
                .find_map(|ending| noun.strip_suffix(ending))
                .filter(|bare| !bare.is_empty());
            parts = vec![bare.unwrap_or(noun), verb];
        }
    }
    // Generators also make ids out of the method and the path.
    let is_word =
        |part: &&str| !part.is_empty() && part.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    let leads_with_method = parts
        .first()
        .and_then(|first| text::words(first).into_iter().next())
        .is_some_and(|word| verbs::is_method(&word) && word != "post");
    let ends_oddly = parts
        .last()
        .is_some_and(|last| path::is_file_ending(last) || last.starts_with(|first: char| first.is_ascii_digit()));
    (parts.len() > 1 && parts.iter().all(is_word) && !leads_with_method && !ends_oddly).then_some(parts)
}
