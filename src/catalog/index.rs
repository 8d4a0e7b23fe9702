//! What the index holds under which key.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::source::Stamp;
use super::{job_reads, pairing, routes, search, store};
use crate::model::schema::Schemas;
use crate::model::{Derivation, Info, Operation, Risk};
use crate::openapi::Compiled;
use crate::{parallel, text};

/// In operations.
pub const WORTH_THREADS: usize = 200;

pub const HEAD: &str = "head";
pub const LISTING: &str = "listing";
pub const FINDINGS: &str = "findings";
pub const OPERATION: &str = "op:";
/// An operationId or an earlier name, which leads to a name.
pub const ALIAS: &str = "alias:";
pub const SAMPLES: &str = "samples:";
pub const SHARED: &str = "shared:";
pub const GROUP: &str = "group:";

/// What every call reads first.
#[derive(Serialize, Deserialize)]
pub struct Head {
    pub info: Info,
    /// What the index was made from. It is stale once any of these differs.
    pub stamps: Vec<Stamp>,
    pub source: String,
}

/// A command, as lists show it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<String>,
    pub id: Option<String>,
    pub method: String,
    pub path: String,
    pub summary: String,
    pub risk: Risk,
}

impl Entry {
    pub fn of(operation: &Operation) -> Self {
        let Operation { name, earlier, id, method, path, summary, risk, .. } = operation;
        Self {
            name: name.clone(),
            earlier: earlier.clone(),
            id: id.clone(),
            method: method.clone(),
            path: path.clone(),
            summary: summary.clone(),
            risk: *risk,
        }
    }
}

/// The words that may follow a group's own.
#[derive(Default, Serialize, Deserialize)]
pub struct Group {
    pub about: String,
    /// Each command's last word and summary, the plainest first.
    pub commands: Vec<(String, String)>,
    /// Each subgroup's word, with its number of commands and what it is about.
    pub groups: BTreeMap<String, (usize, String)>,
    /// The full name of a simple command below it.
    pub example: Option<String>,
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    // These types have only text keys, so this cannot fail.
    serde_json::to_vec(value).unwrap_or_default()
}

pub fn build(compiled: &Compiled, stamps: Vec<Stamp>, source: String) -> Vec<u8> {
    Contents::of(compiled).into_index(stamps, source)
}

/// The shared schemas of a description that has no index yet, each parsed when it is first needed.
struct Shared<'a>(HashMap<&'a str, (&'a [u8], OnceLock<Option<Value>>)>);

impl<'a> Shared<'a> {
    fn of(compiled: &'a Compiled) -> Self {
        Self(compiled.shared.iter().map(|(id, json)| (id.as_str(), (&json[..], OnceLock::new()))).collect())
    }
}

impl Schemas for Shared<'_> {
    fn schema(&self, id: &str) -> Option<&Value> {
        let (json, parsed) = self.0.get(id)?;
        parsed.get_or_init(|| serde_json::from_slice(json).ok()).as_ref()
    }
}

/// Everything that does not depend on where the description is kept.
pub struct Contents<'a> {
    compiled: &'a Compiled,
    entries: Vec<(String, Vec<u8>)>,
}

impl<'a> Contents<'a> {
    pub fn of(compiled: &'a Compiled) -> Self {
        let operations: Vec<&Operation> = compiled.operations.iter().map(|(operation, _)| operation).collect();
        let mut entries = vec![
            (LISTING.to_owned(), encode(&operations.iter().copied().map(Entry::of).collect::<Vec<_>>())),
            (FINDINGS.to_owned(), encode(&compiled.findings)),
        ];
        let encoded = parallel::map(&compiled.operations, operations.len() > WORTH_THREADS, |(operation, samples)| {
            let name = &operation.name;
            [(format!("{OPERATION}{name}"), encode(operation)), (format!("{SAMPLES}{name}"), encode(samples))]
        });
        entries.extend(encoded.into_iter().flatten());
        let mut aliases: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for operation in &operations {
            for alias in operation.earlier.iter().chain(&operation.id) {
                aliases.entry(alias).or_default().push(&operation.name);
            }
        }
        entries.extend(aliases.iter().map(|(alias, names)| (format!("{ALIAS}{alias}"), encode(names))));
        let pairings = pairing::pair(&operations, &Shared::of(compiled));
        let mut groups = groups(&operations, &compiled.topics);
        for pairing in pairings.iter().rev() {
            let (group, word) = pairing.name.rsplit_once('.').unwrap_or(("", &pairing.name));
            groups
                .get_mut(group)
                .into_iter()
                .for_each(|group| group.commands.insert(0, (word.to_owned(), pairing.summary().to_owned())));
            entries.push((format!("{}{}", pairing::DERIVED, pairing.name), encode(pairing)));
            if pairing.derivation == Derivation::Ensure {
                entries.push((format!("{}{}", pairing::MADE_BY, pairing.own), encode(&pairing.name)));
            }
        }
        entries.push((pairing::ALL_DERIVED.to_owned(), encode(&pairings)));
        entries.extend(groups.iter().map(|(name, group)| (format!("{GROUP}{name}"), encode(group))));
        entries.extend(routes::build(&operations));
        entries.extend(job_reads::build(&operations));
        entries.extend(search::build(&operations, &pairings));
        Self { compiled, entries }
    }

    pub fn into_index(self, stamps: Vec<Stamp>, source: String) -> Vec<u8> {
        let head = encode(&Head { info: self.compiled.info.clone(), stamps, source });
        let own = self.entries.iter().map(|(key, value)| (key.into(), &value[..]));
        let shared = self.compiled.shared.iter().map(|(id, json)| (format!("{SHARED}{id}").into(), &json[..]));
        store::build(&own.chain(shared).chain([(HEAD.into(), &head[..])]).collect::<Vec<_>>())
    }
}

fn groups<'a>(operations: &[&'a Operation], topics: &BTreeMap<String, String>) -> BTreeMap<&'a str, Group> {
    const FIRST_VERBS: [&str; 6] = ["list", "get", "create", "update", "delete", "search"];
    let about = |word: &str| {
        [word, &text::singular(word)].iter().find_map(|name| topics.get(*name)).cloned().unwrap_or_default()
    };
    let mut visible: Vec<_> = operations.iter().filter(|operation| !operation.hidden).collect();
    visible.sort_by_cached_key(|operation| {
        let rank = FIRST_VERBS.iter().position(|verb| *verb == operation.verb()).unwrap_or(FIRST_VERBS.len());
        (operation.deprecated, rank, operation.verb().matches('-').count(), operation.name.as_str())
    });
    let mut groups: BTreeMap<&str, Group> = BTreeMap::from([("", Group::default())]);
    let mut simplest: BTreeMap<&str, (bool, usize)> = BTreeMap::new();
    for operation in visible {
        let name = operation.name.as_str();
        let needs = operation.parameters.iter().filter(|parameter| parameter.required).count();
        let effort =
            (operation.risk != Risk::Read || operation.broken.is_some(), needs + name.matches(['.', '-']).count());
        let mut start = 0;
        for word in name.split('.') {
            let prefix = &name[..start.max(1) - 1];
            let group = groups.entry(prefix).or_insert_with(|| Group { about: about(prefix), ..Group::default() });
            start += word.len() + 1;
            if start > name.len() {
                group.commands.push((word.to_owned(), operation.summary.clone()));
            } else {
                group.groups.entry(word.to_owned()).or_insert_with(|| (0, about(&name[..start - 1]))).0 += 1;
            }
            if simplest.get(prefix).is_none_or(|least| effort < *least) {
                simplest.insert(prefix, effort);
                group.example = Some(name.to_owned());
            }
        }
    }
    groups
}
