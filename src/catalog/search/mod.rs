//! Ranked search over commands. The index keeps each command's terms as numbers, so a query is one
//! pass over a few bytes a command, with no parsing.

mod terms;

use super::Api;
use crate::error::Result;
use crate::model::{self, Location, Operation};
use terms::{Concept, Intent, Term};

const TERMS: &str = "search-terms";
const LABELS: &str = "search-labels";

/// The name's nouns and verb, the summary, the path with the id and keywords, the description, the inputs.
const FIELDS: usize = 5;
const FIELD_WEIGHTS: [f32; FIELDS] = [1.0, 1.0, 0.8, 0.4, 0.35];
const NAME: usize = 0;
const SUMMARY: usize = 1;

/// The texts that a command is found by.
pub struct Subject<'a> {
    pub name: &'a str,
    pub summary: &'a str,
    pub keywords: String,
    pub description: &'a str,
    pub inputs: String,
    pub method: &'a str,
    /// How much it is preferred, in percent.
    pub standing: u32,
}

#[derive(Debug)]
pub struct Hit {
    pub name: String,
    pub summary: String,
    pub score: f32,
}

impl Subject<'_> {
    /// Appends the intent, the standing, each field's length, and then the fields' terms.
    fn encode(&self, numbers: &mut Vec<u32>) {
        let fields = [self.name, self.summary, &self.keywords, self.description, &self.inputs].map(terms::of_text);
        numbers.extend([Intent::of_command(self.name, self.summary, self.method) as u32, self.standing]);
        numbers.extend(fields.iter().map(|field| field.len() as u32));
        numbers.extend(fields.iter().flatten());
    }
}

pub fn build(operations: &[&Operation]) -> [(String, Vec<u8>); 2] {
    const DESCRIPTION_COLUMNS: usize = 240;
    let (mut numbers, mut labels) = (Vec::new(), String::new());
    for operation in operations.iter().filter(|operation| !operation.hidden && operation.broken.is_none()) {
        let path = model::substitute(&operation.path, |_| String::new());
        let inputs = operation
            .parameters
            .iter()
            .filter(|parameter| parameter.location != Location::Header)
            .map(|parameter| parameter.name.as_str());
        let fields = operation
            .bodies
            .first()
            .into_iter()
            .flat_map(|body| crate::json::fields(&body.schema["properties"]))
            .map(|(name, _)| name.as_str());
        let is_draft = ["alpha", "beta", "preview"].iter().any(|stage| operation.path.contains(stage));
        let subject = Subject {
            name: &operation.name,
            summary: &operation.summary,
            keywords: format!(
                "{path} {} {}",
                operation.id.as_deref().unwrap_or_default(),
                operation.keywords.join(" ")
            ),
            description: crate::text::fitting(&operation.description, DESCRIPTION_COLUMNS),
            inputs: inputs.chain(fields).take(40).collect::<Vec<_>>().join(" "),
            method: &operation.method,
            standing: 100
                - 25 * u32::from(operation.deprecated)
                - 8 * u32::from(is_draft)
                - 2 * operation.path.matches('/').count().min(8) as u32,
        };
        subject.encode(&mut numbers);
        labels.extend([&operation.name, "\t", &operation.summary, "\n"]);
    }
    [
        (TERMS.to_owned(), numbers.iter().flat_map(|number| number.to_le_bytes()).collect()),
        (LABELS.to_owned(), labels.into_bytes()),
    ]
}

struct Candidate<'a> {
    intent: u32,
    standing: u32,
    fields: [&'a [Term]; FIELDS],
}

fn candidates(mut numbers: &[u32]) -> impl Iterator<Item = Candidate<'_>> {
    std::iter::from_fn(move || {
        let head = numbers.split_off(..2 + FIELDS)?;
        let fields = std::array::from_fn(|field| numbers.split_off(..head[2 + field] as usize).unwrap_or_default());
        Some(Candidate { intent: head[0], standing: head[1], fields })
    })
}

impl Api {
    /// The best `limit` commands for a query, among the operations and `others`.
    pub fn search(&self, query: &str, others: &[Subject], limit: usize) -> Result<Vec<Hit>> {
        let mut numbers = Vec::new();
        others.iter().for_each(|subject| subject.encode(&mut numbers));
        let stored = self.bytes(TERMS, "")?.unwrap_or_default();
        numbers.extend(stored.as_chunks::<4>().0.iter().map(|bytes| u32::from_le_bytes(*bytes)));
        let mut ranked = rank(&terms::of_query(query), &candidates(&numbers).collect::<Vec<_>>());
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked.truncate(limit);

        let labels = self.bytes(LABELS, "")?.unwrap_or_default();
        let ends: Vec<usize> = memchr::memchr_iter(b'\n', &labels).collect();
        let label = |position: usize| {
            let Some(line) = position.checked_sub(others.len()) else {
                return Some((others[position].name.to_owned(), others[position].summary.to_owned()));
            };
            let start = line.checked_sub(1).map_or(Some(0), |before| Some(ends.get(before)? + 1))?;
            let (name, summary) = std::str::from_utf8(&labels[start..*ends.get(line)?]).ok()?.split_once('\t')?;
            Some((name.to_owned(), summary.to_owned()))
        };
        Ok(ranked
            .into_iter()
            .filter_map(|(position, score)| label(position).map(|(name, summary)| Hit { name, summary, score }))
            .collect())
    }
}

/// How well a concept is met, and whether by the very word.
fn strength(concept: &Concept, candidate: &Candidate) -> f32 {
    let in_field = |field: usize| {
        let best = concept.terms.iter().find(|(term, _)| candidate.fields[field].contains(term));
        best.map_or(0.0, |(_, closeness)| closeness * FIELD_WEIGHTS[field])
    };
    let strengths: [f32; FIELDS] = std::array::from_fn(in_field);
    // A word that is in both the name and the summary is what the command is about.
    strengths.iter().copied().fold(0.0, f32::max) + 0.15 * strengths[NAME].min(strengths[SUMMARY])
}

/// A score is how much of the query a command explains, then how much of the command the query
/// explains, which prefers the plain command to its many special cases, and whether the verbs agree.
fn rank(concepts: &[Concept], candidates: &[Candidate]) -> Vec<(usize, f32)> {
    if concepts.is_empty() {
        return Vec::new();
    }
    let strengths: Vec<f32> =
        candidates.iter().flat_map(|candidate| concepts.iter().map(|concept| strength(concept, candidate))).collect();
    let rarity = |(index, concept): (usize, &Concept)| {
        let holders: f32 = strengths.iter().skip(index).step_by(concepts.len()).map(|strength| strength.min(1.0)).sum();
        let rarity = (2.0 + candidates.len() as f32 / (holders + 2.0)).ln().sqrt();
        concept.weight * if holders == 0.0 { 0.5 } else { rarity }
    };
    let weights: Vec<f32> = concepts.iter().enumerate().map(rarity).collect();
    let total: f32 = weights.iter().sum();
    let intent = concepts.iter().find_map(|concept| concept.intent);
    let asked = |term: &Term| {
        concepts
            .iter()
            .find_map(|concept| concept.terms.iter().find(|(own, _)| own == term))
            .map(|(_, closeness)| closeness.sqrt())
    };
    let explained = |field: &[Term]| {
        let (hits, count) = field
            .iter()
            .filter(|term| !terms::is_plain_verb(**term))
            .fold((0.0, 0.0), |(hits, count), term| (hits + asked(term).unwrap_or(0.0), count + 1.0));
        hits / f32::max(count, 1.0)
    };
    let score = |(position, (candidate, strengths)): (usize, (&Candidate, &[f32]))| {
        let has_subject = concepts
            .iter()
            .zip(strengths)
            .any(|(concept, strength)| *strength > 0.0 && (concept.weight >= 0.5 || concepts.len() == 1));
        if !has_subject {
            return None;
        }
        let recall = strengths.iter().zip(&weights).map(|(strength, weight)| strength * weight).sum::<f32>() / total;
        let (name, summary) = (explained(candidate.fields[NAME]), explained(candidate.fields[SUMMARY]));
        let precision = 0.7 * name.max(summary) + 0.3 * name.min(summary);
        let agreement = Intent::agreement(intent, candidate.intent);
        Some((position, recall * (0.65 + 0.35 * precision) * agreement * (candidate.standing as f32 / 100.0).sqrt()))
    };
    candidates.iter().zip(strengths.chunks(concepts.len())).enumerate().filter_map(score).collect()
}
