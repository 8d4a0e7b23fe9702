//! Ranked search over commands. The index keeps each command's terms as numbers, so a query is one
//! pass over a few bytes a command, with no parsing.

mod query;
mod rank;
mod terms;

use super::Api;
use crate::error::Result;
use crate::json;
use crate::model::{self, Location, Operation};
use query::{Intent, Query};
use rank::{Candidate, FIELDS};

const TERMS: &str = "search-terms";
const LABELS: &str = "search-labels";

/// The texts that a command is found by.
pub struct Subject<'a> {
    pub name: &'a str,
    pub summary: &'a str,
    pub method: &'a str,
    /// The fixed segments of its path.
    pub path: Vec<&'a str>,
    pub keywords: String,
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
    fn encode(&self, numbers: &mut Vec<u32>) {
        let verb = self.name.rsplit('.').next().unwrap_or_default();
        let (path, noun) = (self.path.join(" "), self.path.last().copied().unwrap_or_default());
        // Acting for the caller is a command's plain case, so saying so does not make it a special one.
        let (name, summary) = (
            self.name.trim_end_matches("-for-authenticated-user"),
            self.summary.trim_end_matches(" for the authenticated user"),
        );
        let keywords = [&self.keywords, &self.name[name.len()..], &self.summary[summary.len()..]].join(" ");
        let mut fields = [name, summary, &path, &keywords, &self.detail, noun, verb].map(terms::of_text);
        let [name, summary, .., verbs] = &mut fields;
        verbs.truncate(1);
        verbs.extend(summary.first());
        let standing = self.standing - 2.6 * (name.len() as f32 / 2.0 + 0.5).ln();
        numbers.extend([Intent::of_command(verb, self.summary, self.method) as u32, standing.to_bits()]);
        numbers.extend(fields.iter().map(|field| field.len() as u32));
        numbers.extend(fields.iter().flatten());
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

pub fn build(operations: &[&Operation]) -> [(String, Vec<u8>); 2] {
    let (mut numbers, mut labels) = (Vec::new(), String::new());
    for operation in operations.iter().filter(|operation| !operation.hidden && operation.broken.is_none()) {
        let path = model::substitute(&operation.path, |_| String::new());
        let path: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
        let is_draft = ["alpha", "beta", "preview"].iter().any(|stage| operation.path.contains(stage));
        let subject = Subject {
            name: &operation.name,
            summary: &operation.summary,
            method: &operation.method,
            keywords: format!("{} {}", operation.id.as_deref().unwrap_or_default(), operation.keywords.join(" ")),
            detail: detail(operation),
            standing: -0.8 * f32::from(operation.deprecated) - 2.0 * f32::from(is_draft) - 0.15 * path.len() as f32,
            path,
        };
        subject.encode(&mut numbers);
        labels.extend([&operation.name, "\t", &operation.summary, "\n"]);
    }
    [
        (TERMS.to_owned(), numbers.iter().flat_map(|number| number.to_le_bytes()).collect()),
        (LABELS.to_owned(), labels.into_bytes()),
    ]
}

fn candidates(mut numbers: &[u32]) -> impl Iterator<Item = Candidate<'_>> {
    std::iter::from_fn(move || {
        let head = numbers.split_off(..2 + FIELDS)?;
        let fields = std::array::from_fn(|field| numbers.split_off(..head[2 + field] as usize).unwrap_or_default());
        Some(Candidate { intent: head[0], standing: f32::from_bits(head[1]), fields })
    })
}

impl Api {
    /// The best `limit` commands for a query, among the operations and `others`.
    pub fn search(&self, query: &str, others: &[Subject], limit: usize) -> Result<Vec<Hit>> {
        let mut numbers = Vec::new();
        others.iter().for_each(|subject| subject.encode(&mut numbers));
        let stored = self.bytes(TERMS, "")?.unwrap_or_default();
        numbers.extend(stored.as_chunks::<4>().0.iter().map(|bytes| u32::from_le_bytes(*bytes)));
        let mut ranked = rank::rank(&Query::read(query), &candidates(&numbers).collect::<Vec<_>>());
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        ranked.truncate(limit);

        let labels = self.bytes(LABELS, "")?.unwrap_or_default();
        let ends: Vec<usize> = memchr::memchr_iter(b'\n', &labels).collect();
        let label = |position: usize| {
            let Some(line) = position.checked_sub(others.len()) else {
                return Some((others[position].name, others[position].summary));
            };
            let start = line.checked_sub(1).map_or(Some(0), |before| Some(ends.get(before)? + 1))?;
            std::str::from_utf8(&labels[start..*ends.get(line)?]).ok()?.split_once('\t')
        };
        let hit = |rank::Ranked { position, score, coverage }| {
            label(position).map(|(name, summary)| Hit { name: name.into(), summary: summary.into(), score, coverage })
        };
        Ok(ranked.into_iter().filter_map(hit).collect())
    }
}
