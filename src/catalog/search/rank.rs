//! Scores each command against a query, by the points in `weights.rs`.

use super::query::{Intent, Query};
use super::terms::{self, Term};
use super::weights;

pub const FIELDS: usize = 8;
const NAME: usize = 0;
const SUMMARY: usize = 1;
const PATH: usize = 2;
/// The operationId too.
const KEYWORDS: usize = 3;
/// The description and the inputs.
const DETAIL: usize = 4;
const CUES: usize = 5;
/// The last noun of the path: the thing acted on.
const NOUN: usize = 6;
const VERB: usize = 7;

pub struct Candidate<'a> {
    pub intent: Intent,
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
                for (concept, closeness) in self.matches(*term) {
                    concepts[concept][field] = closeness.max(concepts[concept][field]);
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
    let counts = [
        (NAME, 1.0),
        (SUMMARY, 1.0),
        (PATH, weights::IN_PATH),
        (KEYWORDS, weights::IN_KEYWORDS),
        (DETAIL, weights::IN_DETAIL),
    ];
    counts.iter().map(|(field, weight)| closeness[*field] * weight).fold(0.0, f32::max)
}

/// Each word's share of the query: rare words count for more.
fn shares(query: &Query, holders: &[f32], commands: usize) -> Vec<f32> {
    let each = query.concepts.iter().zip(holders).map(|(concept, holders)| {
        let rarity =
            if *holders == 0.0 { weights::UNKNOWN_WORD } else { (2.0 + commands as f32 / (holders + 2.0)).ln().sqrt() };
        rarity * if concept.is_weak { weights::WEAK_WORD } else { 1.0 }
    });
    let total: f32 = each.clone().sum();
    each.map(|weight| weight / total).collect()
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
            score += weights::IN_NAME_OR_SUMMARY * share * (met[NAME] + met[SUMMARY]);
            score += if concept.is_object { weights::OBJECT * share / object_share * strength(met) } else { 0.0 };
        }
        score +=
            weights::COVERAGE * coverage + object_noun.map_or(0.0, |noun| weights::OBJECT_IS_NOUN * met[noun][NOUN]);
        for (field, points) in
            [(NAME, weights::NAME_EXPLAINED), (SUMMARY, weights::SUMMARY_EXPLAINED), (PATH, weights::PATH_EXPLAINED)]
        {
            score += points * asked.explained(candidate.fields[field]);
        }
        score += weights::CUE * f32::from(met.iter().any(|met| met[CUES] == 1.0));
        score += met[0][VERB]
            * match query.intent {
                Some(_) => weights::SAME_VERB,
                None if !candidate.intent.reads() => weights::SAME_UNKNOWN_VERB,
                None => 0.0,
            };
        Ranked { position, score, coverage }
    };
    candidates.enumerate().filter(|(position, _)| related[*position]).map(score).collect()
}
