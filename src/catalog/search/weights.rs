//! The ranker's points: a linear model, fitted to `tests/search/tune.tsv` and rounded.

use super::query::Intent;

/// For meeting every word of the query.
pub const COVERAGE: f32 = 8.5;
/// More, for each word that is in the name or the summary.
pub const IN_NAME_OR_SUMMARY: f32 = 0.6;
/// More, for meeting the words that the query's verb acts on.
pub const OBJECT: f32 = 0.7;
/// For the last of those being the last noun of the path.
pub const OBJECT_IS_NOUN: f32 = 0.7;
/// For the query accounting for all of a field, which it does not for a command's special cases.
pub const NAME_EXPLAINED: f32 = 0.6;
pub const SUMMARY_EXPLAINED: f32 = 1.3;
pub const PATH_EXPLAINED: f32 = 2.5;
/// For the query's first word being the command's verb: one that is known as a verb, and one that is not, as
/// in "fork repo".
pub const SAME_VERB: f32 = 0.6;
pub const SAME_UNKNOWN_VERB: f32 = 2.2;
/// For a word that calls for this very command, as "upsert" does for `+ensure`. It is set, and not fitted.
pub const CUE: f32 = 6.0;
/// For a list where the query reads in the plural, and for a get where it reads in the singular.
pub const PLURAL_LIST: f32 = 3.0;
pub const SINGULAR_GET: f32 = 1.0;

// What a command has whatever the query.
pub const DEPRECATED: f32 = -0.8;
pub const DERIVED: f32 = -4.0;
pub const DRAFT: f32 = -2.0;
pub const PATH_SEGMENT: f32 = -0.15;
/// Times the logarithm of the name's length.
pub const LONG_NAME: f32 = -2.6;

// How far a word counts where it is found. In the name or the summary it counts whole.
pub const IN_PATH: f32 = 0.9;
pub const IN_KEYWORDS: f32 = 0.9;
pub const IN_DETAIL: f32 = 0.48;
pub const SYNONYM: f32 = 0.75;

// A word's share of the query, beside its rarity.
pub const WEAK_WORD: f32 = 0.45;
/// The rarity of a word that no command has.
pub const UNKNOWN_WORD: f32 = 0.5;

/// For a command's intent, given the query's. A query with no verb has none.
#[rustfmt::skip]
pub fn agreement(query: Option<Intent>, command: Intent) -> f32 {
    use Intent::*;
    let [list, get, create, update, delete, act] = match query {
        Some(List)   => [ 1.6,  0.8, -0.8, -0.6, -0.5, -0.5],
        Some(Get)    => [ 1.0,  1.6,  0.0, -0.9, -0.7, -1.1],
        Some(Create) => [-1.3, -1.2,  2.0,  0.0, -1.1,  1.6],
        Some(Update) => [-0.6, -0.9,  0.1,  1.9, -0.4,  0.0],
        Some(Delete) => [-0.8, -0.8, -0.8, -0.6,  2.0,  0.0],
        Some(Act)    => [-2.0, -1.1,  1.6,  0.9, -1.2,  1.9],
        None         => [ 0.0,  0.4,  1.2,  0.0, -0.6,  0.0],
    };
    match command { List => list, Get => get, Create => create, Update => update, Delete => delete, Act => act }
}
