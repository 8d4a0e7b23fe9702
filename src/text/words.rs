//! The words of identifiers, and their spellings.

use std::borrow::Cow;

use super::fitting;

/// The words of an identifier in any style, as they are written: `listHTTPRoutes_v2` has four.
pub fn written_words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphanumeric());
        let (word, after) = rest.split_at(first_word_length(rest));
        rest = after;
        Some(word).filter(|word| !word.is_empty())
    })
}

fn first_word_length(text: &str) -> usize {
    /// Names with a capital inside, which would otherwise be cut in two.
    const ONE_WORD: [&str; 5] = ["OAuth", "IPv", "GitHub", "GitLab", "GraphQL"];
    let name_at = |index: usize| ONE_WORD.iter().find(|name| text[index..].starts_with(**name));
    let start = text.starts_with(char::is_uppercase).then(|| name_at(0)).flatten().map_or(0, |name| name.len());
    let mut follows_capital = false;
    for (index, letter) in text[start..].char_indices().map(|(index, letter)| (start + index, letter)) {
        let ends_acronym = || {
            let mut next = text[index..].chars().skip(1);
            let (second, third) = (next.next(), next.next());
            let is_plural = second == Some('s') && !third.is_some_and(char::is_lowercase);
            second.is_some_and(char::is_lowercase) && !is_plural || name_at(index).is_some()
        };
        if !letter.is_alphanumeric() || (index > 0 && letter.is_uppercase() && (!follows_capital || ends_acronym())) {
            return index;
        }
        follows_capital = letter.is_uppercase();
    }
    text.len()
}

pub fn lower_case(word: &str) -> Cow<'_, str> {
    match word.is_ascii() {
        true if !word.bytes().any(|byte| byte.is_ascii_uppercase()) => word.into(),
        true => word.to_ascii_lowercase().into(),
        false => word.chars().flat_map(char::to_lowercase).collect(),
    }
}

/// `written_words` in lower case.
pub fn words(text: &str) -> Vec<String> {
    written_words(text).map(|word| lower_case(word).into_owned()).collect()
}

pub fn kebab(text: &str) -> String {
    written_words(text).map(lower_case).collect::<Vec<_>>().join("-")
}

/// A name with its case and punctuation gone, so that `next_page`, `nextPage` and `Next-Page` agree.
pub fn squash(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// An English word without its plural ending.
pub fn singular(word: &str) -> Cow<'_, str> {
    if word.as_bytes().last() != Some(&b's') {
        return word.into();
    }
    if let Some(stem) = word.strip_suffix("ies").filter(|stem| stem.len() > 2) {
        return format!("{stem}y").into();
    }
    if ["sses", "xes", "nches", "tches", "rches", "shes", "tuses", "iases"].iter().any(|ending| word.ends_with(ending))
    {
        return word[..word.len() - 2].into();
    }
    let keeps_its_s = word.len() < 3
        || ["ss", "us", "sis", "lias", "dns", "tls", "exists"].iter().any(|ending| word.ends_with(ending));
    word.strip_suffix('s').filter(|_| !keeps_its_s).unwrap_or(word).into()
}

/// ` (did you mean NAME?)` for the nearest of `candidates`, or nothing.
pub fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, candidates).first().map(|near| format!(" (did you mean {near}?)")).unwrap_or_default()
}

/// Up to three of `candidates` that `typed` may be a slip for, nearest first.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let typed = squash(fitting(typed, 100));
    let likeness = |candidate: &str| {
        let candidate = squash(candidate);
        let (short, long) = if typed.len() < candidate.len() { (&typed, &candidate) } else { (&candidate, &typed) };
        let spelling = strsim::normalized_damerau_levenshtein(&typed, &candidate);
        let is_part = short.len() > 1 && (long.starts_with(short) || long.ends_with(short));
        if is_part { spelling.max(0.6 + spelling / 4.0) } else { spelling }
    };
    let mut scored: Vec<_> = candidates
        .into_iter()
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|(score, _)| *score >= 0.55)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(3).map(|(_, candidate)| candidate).collect()
}
