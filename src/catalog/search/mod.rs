//! Ranked search over commands. The index keeps each command's terms as numbers, so a query is one
//! pass over a few bytes a command, with no parsing.

mod query;
mod rank;
mod terms;
mod weights;

use super::{Api, index};
use crate::error::Result;
use crate::model::{self, Derivation, Location, Operation, Pairing};
use crate::{json, parallel};
use query::{Intent, Query};
use rank::{Candidate, FIELDS, Ranked};
use terms::Term;

const TERMS: &str = "search-terms";
/// Names and summaries, in blocks, so that a search reads only those that it shows.
const LABELS: &str = "search-labels:";
const LABELS_A_BLOCK: usize = 64;

/// The texts that a command is found by.
pub struct Subject<'a> {
    pub name: &'a str,
    pub summary: &'a str,
    pub method: &'a str,
    /// The fixed segments of its path.
    pub path: Vec<&'a str>,
    pub keywords: String,
    /// Words that call for this very command, and outweigh a low standing.
    pub cues: &'a str,
    /// Its description and inputs.
    pub detail: String,
    /// The points that it has whatever the query. Meeting every word of a query gives about ten.
    pub standing: f32,
}

#[derive(Debug)]
pub struct Hit {
    pub name: String,
    pub summary: String,
    pub score: f32,
    /// The share of the query that it meets.
    pub coverage: f32,
}

impl Subject<'_> {
    /// Appends the intent, the standing, each field's length, and then the fields' terms.
    fn encode(&self) -> Vec<u8> {
        let verb = self.name.rsplit('.').next().unwrap_or_default();
        let (path, noun) = (self.path.join(" "), self.path.last().copied().unwrap_or_default());
        // GitHub says so of every command that acts for the caller, which is the plain case and no special one.
        let (name, summary) = (
            self.name.trim_end_matches("-for-authenticated-user"),
            self.summary.trim_end_matches(" for the authenticated user"),
        );
        let keywords = [&self.keywords, &self.name[name.len()..], &self.summary[summary.len()..]].join(" ");
        let mut fields = [name, summary, &path, &keywords, &self.detail, self.cues, noun, verb].map(terms::of_text);
        let [name, summary, .., verbs] = &mut fields;
        verbs.truncate(1);
        verbs.extend(summary.first());
        let standing = self.standing + weights::LONG_NAME * (name.len() as f32 / 2.0 + 0.5).ln();
        let head = [Intent::of_command(verb, self.summary, self.method) as u32, standing.to_bits()];
        let lengths = fields.each_ref().map(|field| field.len() as u32);
        let numbers: Vec<Term> = head.into_iter().chain(lengths).map(u32::to_le_bytes).chain(fields.concat()).collect();
        numbers.into_flattened()
    }
}

/// The start of an operation's description, the names of its inputs, and the values that they take.
fn detail(operation: &Operation) -> String {
    const DESCRIPTION_COLUMNS: usize = 240;
    const MOST_INPUTS: usize = 40;
    const MOST_VALUES: usize = 12;
    let parameters = operation.parameters.iter().filter(|parameter| parameter.location != Location::Header);
    let fields = operation.bodies.first().into_iter().flat_map(|body| json::fields(&body.schema["properties"]));
    let inputs = parameters.map(|parameter| (&parameter.name, &parameter.schema)).chain(fields).take(MOST_INPUTS);
    let mut words = vec![crate::text::fitting(&operation.description, DESCRIPTION_COLUMNS)];
    for (name, schema) in inputs {
        words.push(name);
        words.extend(json::items(&schema["enum"]).iter().take(MOST_VALUES).filter_map(|value| value.as_str()));
    }
    words.join(" ")
}

fn encode(operation: &Operation) -> Vec<u8> {
    let path = model::substitute(&operation.path, |_| String::new());
    let path: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    let is_draft = ["alpha", "beta", "preview"].iter().any(|stage| operation.path.contains(stage));
    let subject = Subject {
        name: &operation.name,
        summary: &operation.summary,
        method: &operation.method,
        keywords: format!("{} {}", operation.id.as_deref().unwrap_or_default(), operation.keywords.join(" ")),
        detail: detail(operation),
        cues: "",
        standing: weights::DEPRECATED * f32::from(operation.deprecated)
            + weights::DRAFT * f32::from(is_draft)
            + weights::PATH_SEGMENT * path.len() as f32,
        path,
    };
    subject.encode()
}

/// A derived shortcut is found by what sets it apart, so that it does not crowd out its own operation.
fn encode_derived(pairing: &Pairing) -> Vec<u8> {
    let (method, cues) = match pairing.derivation {
        Derivation::Ensure => ("POST", "ensure upsert sure unless idempotent"),
        Derivation::Edit => ("PATCH", "keeping preserving losing"),
    };
    let (name, path) = (&pairing.name, pairing.name.split('.').filter(|word| !word.starts_with('+')).collect());
    Subject {
        name,
        summary: "",
        method,
        path,
        keywords: cues.to_owned(),
        cues,
        detail: String::new(),
        standing: weights::DERIVED,
    }
    .encode()
}

pub fn build(operations: &[&Operation], pairings: &[Pairing]) -> Vec<(String, Vec<u8>)> {
    let usable: Vec<_> =
        operations.iter().filter(|operation| !operation.hidden && operation.broken.is_none()).collect();
    let terms = parallel::map(&usable, usable.len() > index::WORTH_THREADS, |operation| encode(operation));
    let labels = usable.iter().map(|operation| (operation.name.as_str(), operation.summary.as_str()));
    let labels: Vec<_> =
        labels.chain(pairings.iter().map(|pairing| (pairing.name.as_str(), pairing.summary()))).collect();
    let blocks = labels
        .chunks(LABELS_A_BLOCK)
        .enumerate()
        .map(|(number, block)| (format!("{LABELS}{number}"), index::encode(&block)));
    let terms = terms.into_iter().chain(pairings.iter().map(encode_derived)).flatten().collect();
    blocks.chain([(TERMS.to_owned(), terms)]).collect()
}

fn candidates(encoded: &[u8]) -> impl Iterator<Item = Candidate<'_>> + Clone {
    let mut rest: &[Term] = encoded.as_chunks().0;
    std::iter::from_fn(move || {
        let (intent, standing) = (rest.split_off_first()?, rest.split_off_first()?);
        let lengths = rest.split_off(..FIELDS)?;
        let fields = std::array::from_fn(|field| {
            rest.split_off(..u32::from_le_bytes(lengths[field]) as usize).unwrap_or_default()
        });
        Some(Candidate {
            intent: *Intent::ALL.get(u32::from_le_bytes(*intent) as usize)?,
            standing: f32::from_le_bytes(*standing),
            fields,
        })
    })
}

impl Api {
    /// The best `limit` commands for a query, among the operations and `others`.
    pub fn search(&self, query: &str, others: &[Subject], limit: usize) -> Result<Vec<Hit>> {
        let given: Vec<u8> = others.iter().flat_map(Subject::encode).collect();
        let stored = self.bytes(TERMS, "")?.unwrap_or_default();
        let mut ranked = rank::rank(&Query::read(query), candidates(&given).chain(candidates(&stored)));
        let best_first = |a: &Ranked, b: &Ranked| b.score.total_cmp(&a.score).then(a.position.cmp(&b.position));
        if limit < ranked.len() {
            ranked.select_nth_unstable_by(limit, best_first);
            ranked.truncate(limit);
        }
        ranked.sort_by(best_first);
        let hit = |Ranked { position, score, coverage }| {
            let (name, summary) = match others.get(position) {
                Some(other) => (other.name.to_owned(), other.summary.to_owned()),
                None => self.label(position - others.len())?,
            };
            Ok(Hit { name, summary, score, coverage })
        };
        ranked.into_iter().map(hit).collect()
    }

    fn label(&self, position: usize) -> Result<(String, String)> {
        let block: Option<Vec<_>> = self.record(LABELS, &(position / LABELS_A_BLOCK).to_string())?;
        Ok(block.into_iter().flatten().nth(position % LABELS_A_BLOCK).unwrap_or_default())
    }
}
