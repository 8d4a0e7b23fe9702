//! From text to terms: words, their stems, and pairs of Chinese characters.

use std::borrow::Cow;
use std::sync::LazyLock;

use crate::text;

/// A stem's hash, as the index holds it.
pub type Term = [u8; 4];

#[rustfmt::skip]
pub fn is_filler(word: &str) -> bool {
    matches!(word,
        "a" | "an" | "the" | "of" | "to" | "for" | "in" | "on" | "at" | "by" | "with" | "from" | "into" | "and" | "or"
        | "is" | "are" | "be" | "was" | "were" | "been" | "this" | "that" | "these" | "it" | "its" | "i" | "do"
        | "does" | "did" | "can" | "how" | "some" | "as" | "if" | "please" | "want" | "need" | "api" | "s" | "your"
        | "you" | "up" | "one" | "there" | "has" | "have" | "we" | "our" | "about" | "using" | "via" | "specific"
        | "specified" | "given" | "so" | "them" | "they" | "their" | "any" | "just" | "yet" | "another" | "other"
        | "every"
    )
}

fn is_chinese(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{9fff}')
}

/// Words, with Chinese, which has no spaces, as each pair of neighbouring characters.
pub fn tokens(text: &str) -> Vec<Cow<'_, str>> {
    let mut tokens = Vec::new();
    for word in text::written_words(text).map(text::lower_case) {
        if word.is_ascii() {
            tokens.push(word);
            continue;
        }
        let letters: Vec<char> = word.chars().collect();
        for run in letters.chunk_by(|a, b| is_chinese(*a) == is_chinese(*b)) {
            let size = if is_chinese(run[0]) { run.len().min(2) } else { run.len() };
            tokens.extend(run.windows(size).map(|pair| String::from_iter(pair).into()));
        }
    }
    tokens
}

/// A light stem, so that `merges`, `merged` and `merging` meet `merge`.
pub fn term(word: &str) -> Term {
    let word = text::singular(word);
    let stem = ["ing", "ed"].iter().find_map(|ending| word.strip_suffix(ending));
    // Stripe's Issuing is about cards, and has nothing to do with issues.
    let stem = stem.filter(|stem| stem.len() > 3 && word != "issuing").map(|stem| match stem.as_bytes() {
        [.., a, b] if a == b && b.is_ascii() && !b"lsfz".contains(b) => &stem[..stem.len() - 1],
        _ => stem,
    });
    let stem = stem.unwrap_or_else(|| word.strip_suffix('e').filter(|stem| stem.len() > 3).unwrap_or(&word));
    crc32fast::hash(stem.as_bytes()).to_le_bytes()
}

pub fn of_text(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    for term in tokens(text).iter().filter(|token| !is_filler(token)).map(|token| term(token)) {
        if !terms.contains(&term) {
            terms.push(term);
        }
    }
    terms
}

/// Verbs that nearly every command has, which say nothing about how special it is.
pub fn is_plain_verb(candidate: Term) -> bool {
    static VERBS: LazyLock<[Term; 7]> =
        LazyLock::new(|| ["list", "get", "create", "update", "delete", "retrieve", "read"].map(term));
    VERBS.contains(&candidate)
}
