//! Scores. The points are a linear model, fitted to `tests/search/tune.tsv` and rounded.

use super::query::{Intent, Query};
use super::terms::{self, Term};

pub const FIELDS: usize = 7;
const NAME: usize = 0;
const SUMMARY: usize = 1;
const PATH: usize = 2;
/// The last noun of the path: the thing acted on.
const NOUN: usize = 5;
const VERB: usize = 6;
/// How far a word counts in each field. The fourth holds ids and keywords, the fifth description and inputs.
const FIELD_WEIGHTS: [f32; FIELDS] = [1.0, 1.0, 0.9, 0.9, 0.48, 0.0, 0.0];

pub struct Candidate<'a> {
    pub intent: u32,
    /// The points that it has whatever the query.
    pub standing: f32,
    pub fields: [&'a [Term]; FIELDS],
}

pub struct Ranked {
    pub position: usize,
    pub score: f32,
    pub coverage: f32,
}

/// How closely each field meets one word of the query.
type Closeness = [f32; FIELDS];

/// The query's terms by their low bits, so that most of a command's terms cost one look.
struct Asked(Vec<Vec<(Term, usize, f32)>>);

impl Asked {
    const SLOTS: usize = 1024;

    fn slot(term: Term) -> usize {
        u32::from_le_bytes(term) as usize % Self::SLOTS
    }

    fn new(query: &Query) -> Self {
        let mut slots = vec![Vec::new(); Self::SLOTS];
        for (index, concept) in query.concepts.iter().enumerate() {
            for &(term, closeness) in &concept.terms {
                slots[Self::slot(term)].push((term, index, closeness));
            }
        }
        Self(slots)
    }

    fn matches(&self, term: Term) -> impl Iterator<Item = (usize, f32)> {
        let slot = self.0[Self::slot(term)].iter();
        slot.filter(move |(own, ..)| *own == term).map(|&(_, concept, closeness)| (concept, closeness))
    }

    fn measure(&self, candidate: &Candidate, concepts: &mut [Closeness]) {
        concepts.fill([0.0; FIELDS]);
        for (field, terms) in candidate.fields.iter().enumerate() {
            for term in *terms {
                for &(own, concept, closeness) in &self.0[Self::slot(*term)] {
                    if own == *term {
                        concepts[concept][field] = closeness.max(concepts[concept][field]);
                    }
                }
            }
        }
    }

    /// The share of a field that the query accounts for, which is low for a command's special cases.
    fn explained(&self, field: &[Term]) -> f32 {
        let (mut hits, mut count) = (0.0, 0.0);
        for term in field.iter().filter(|term| !terms::is_plain_verb(**term)) {
            hits += self.matches(*term).map(|(_, closeness)| closeness).fold(0.0, f32::max);
            count += 1.0;
        }
        hits / f32::max(count, 1.0)
    }
}

fn strength(closeness: &Closeness) -> f32 {
    closeness.iter().zip(FIELD_WEIGHTS).map(|(closeness, weight)| closeness * weight).fold(0.0, f32::max)
}

/// Each word's share of the query: rare words count for more.
fn shares(query: &Query, holders: &[f32], commands: usize) -> Vec<f32> {
    let weights = query.concepts.iter().zip(holders).map(|(concept, holders)| {
        let rarity = if *holders == 0.0 { 0.5 } else { (2.0 + commands as f32 / (holders + 2.0)).ln().sqrt() };
        rarity * if concept.is_weak { 0.45 } else { 1.0 }
    });
    let total: f32 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}

/// The commands that have something to do with the query, in no order.
pub fn rank<'a>(query: &Query, candidates: impl Iterator<Item = Candidate<'a>> + Clone) -> Vec<Ranked> {
    let (asked, concepts) = (Asked::new(query), &query.concepts);
    let mut met = vec![[0.0; FIELDS]; concepts.len()];
    let (mut holders, mut related) = (vec![0.0; concepts.len()], Vec::new());
    let is_all_weak = concepts.iter().all(|concept| concept.is_weak);
    for candidate in candidates.clone() {
        asked.measure(&candidate, &mut met);
        let mut is_related = false;
        for ((concept, met), holders) in concepts.iter().zip(&met).zip(&mut holders) {
            let strength = strength(met);
            *holders += strength;
            is_related |= strength > 0.0 && (is_all_weak || !concept.is_weak);
        }
        related.push(is_related);
    }
    let shares = shares(query, &holders, related.len());
    let object_share: f32 =
        concepts.iter().zip(&shares).filter(|(concept, _)| concept.is_object).map(|(_, share)| share).sum();
    let object_noun = concepts.iter().rposition(|concept| concept.is_object);
    let score = |(position, candidate): (usize, Candidate)| {
        asked.measure(&candidate, &mut met);
        let (mut coverage, mut score) = (0.0, candidate.standing + query.agreement(candidate.intent));
        for ((concept, met), share) in concepts.iter().zip(&met).zip(&shares) {
            coverage += share * strength(met);
            score += 0.6 * share * (met[NAME] + met[SUMMARY]);
            score += if concept.is_object { 0.7 * share / object_share * strength(met) } else { 0.0 };
        }
        score += 8.5 * coverage + object_noun.map_or(0.0, |noun| 0.7 * met[noun][NOUN]);
        for (field, points) in [(NAME, 0.6), (SUMMARY, 1.3), (PATH, 2.5)] {
            score += points * asked.explained(candidate.fields[field]);
        }
        // A first word that is not known as a verb may still be this command's: "fork repo".
        score += met[0][VERB]
            * match query.intent {
                Some(_) => 0.6,
                None if candidate.intent > Intent::Get as u32 => 2.2,
                None => 0.0,
            };
        Ranked { position, score, coverage }
    };
    candidates.enumerate().filter(|(position, _)| related[*position]).map(score).collect()
}
