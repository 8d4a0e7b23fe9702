//! Words, widths and quoting: the text handling that every layer shares.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Everything but RFC 3986's unreserved characters.
pub const URL_UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn percent_encode(text: &str) -> String {
    percent_encoding::utf8_percent_encode(text, URL_UNSAFE).to_string()
}

pub fn percent_decode(text: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy()
}

/// Text from a file: UTF-8, unless a byte-order mark says otherwise.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, &'static str> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        _ => Err("it is not UTF-8 text"),
    }
}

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
    let start = name_at(0).map_or(0, |name| name.len());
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

/// Whether a terminal would act on this character instead of showing it.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text that is safe on a terminal: lines and tabs stay, and other controls are spelled as JSON would.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts = |letter: char| is_unprintable(letter) && !matches!(letter, '\n' | '\t');
    if !text.contains(acts) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for letter in text.replace("\r\n", "\n").chars() {
        if acts(letter) { safe.push_str(&format!("\\u{:04x}", letter as u32)) } else { safe.push(letter) }
    }
    safe.into()
}

pub fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

/// One word for a POSIX shell.
pub fn quote(word: &str) -> Cow<'_, str> {
    let bare = |letter: char| letter.is_alphanumeric() || "-_./:=@+,%".contains(letter);
    if !word.is_empty() && word.chars().all(bare) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}

pub fn command_line<T: AsRef<str>>(words: impl IntoIterator<Item = T>) -> String {
    words.into_iter().map(|word| quote(word.as_ref()).into_owned()).collect::<Vec<_>>().join(" ")
}

pub fn width(text: &str) -> usize {
    text.width()
}

/// The longest start of `text` that fills at most `columns`.
pub fn fitting(text: &str, columns: usize) -> &str {
    let mut used = 0;
    let overflow = text.char_indices().find(|(_, letter)| {
        // The emoji selector widens the character before it.
        used += if *letter == '\u{fe0f}' { 1 } else { letter.width().unwrap_or(0) };
        used > columns
    });
    overflow.map_or(text, |(index, _)| &text[..index])
}

pub fn shorten(text: &str, columns: usize) -> Cow<'_, str> {
    if fitting(text, columns).len() == text.len() {
        return text.into();
    }
    format!("{}…", fitting(text, columns.saturating_sub(1)).trim_end()).into()
}

pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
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

pub fn counted(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// The first `limit` of `items` with commas between, and a count of the rest.
pub fn listing<T: AsRef<str>>(items: &[T], limit: usize) -> String {
    let shown = items.iter().take(limit).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match items.len().saturating_sub(limit) {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

/// The first paragraph of a vendor's Markdown or HTML, as one plain line of at most `columns`.
pub fn plain(markup: &str, columns: usize) -> String {
    let is_aside = |paragraph: &&str| paragraph.starts_with(['>', '#', '|']) || paragraph.starts_with("```");
    let markup = markup.trim();
    let paragraph = markup.split("\n\n").map(str::trim).find(|paragraph| !is_aside(paragraph)).unwrap_or(markup);
    let mut rest = fitting(paragraph, columns * 6);
    let mut bare = String::with_capacity(rest.len());
    while let Some(start) = rest.find(['<', '[', ']', '`', '*', '&']) {
        bare.push_str(&rest[..start]);
        rest = &rest[start..];
        let (written, length) = markup_at(rest);
        bare.push_str(written);
        rest = &rest[length..];
    }
    bare.push_str(rest);
    shorten(&one_line(bare.trim_start_matches(['#', '>', ' '])), columns).into_owned()
}

/// What the markup at the start of `text` reads as, and how many bytes it takes.
fn markup_at(text: &str) -> (&str, usize) {
    const SIGNS: [(&str, &str); 8] = [
        ("`", ""),
        ("**", ""),
        ("&amp;", "&"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&nbsp;", " "),
    ];
    const INLINE_TAGS: [&str; 8] = ["a", "b", "i", "em", "strong", "code", "span", "tt"];
    const BLOCK_TAGS: [&str; 14] =
        ["p", "br", "div", "ul", "ol", "li", "h1", "h2", "h3", "h4", "pre", "note", "img", "important"];
    if let Some((sign, written)) = SIGNS.iter().find(|(sign, _)| text.starts_with(sign)) {
        return (written, sign.len());
    }
    if let Some(end) = text.strip_prefix("](").and_then(|link| link.find(')')) {
        return ("", end + 3);
    }
    if text.starts_with('[') && text.find(']').is_some_and(|end| text[end..].starts_with("](")) {
        return ("", 1);
    }
    if let Some((tag, _)) = text.strip_prefix('<').and_then(|tag| tag.split_once('>')) {
        let name = tag.trim_matches('/').split(' ').next().unwrap_or_default();
        if INLINE_TAGS.contains(&name) || BLOCK_TAGS.contains(&name) {
            return (if BLOCK_TAGS.contains(&name) { " " } else { "" }, tag.len() + 2);
        }
    }
    (&text[..1], 1)
}

pub fn first_sentence(text: &str) -> &str {
    let ends = |(index, mark): &(usize, &str)| {
        *mark != ". " || !["e.g", "i.e"].iter().any(|word| text[..*index].ends_with(word))
    };
    let end = text.match_indices(". ").chain(text.match_indices('。')).filter(ends).map(|(index, _)| index).min();
    text[..end.unwrap_or(text.len())].trim_end_matches('.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_of_every_style_become_kebab_case() {
        for (given, expected) in [
            ("listHTTPRoutes_v2", "list-http-routes-v2"),
            ("userIDs", "user-ids"),
            ("X-OAuth-Token", "x-oauth-token"),
            ("filter[created.at]", "filter-created-at"),
            ("$top", "top"),
            ("用户ID", "用户-id"),
        ] {
            assert_eq!(kebab(given), expected);
        }
    }

    #[test]
    fn markup_becomes_plain_text() {
        let markup =
            "> [!NOTE]\n> Aside\n\n<p>Lists **all** [repos](https://x.example/a) for `<user>` &amp; co.</p>\n\nMore.";
        assert_eq!(plain(markup, 80), "Lists all repos for <user> & co.");
    }

    #[test]
    fn quoted_words_survive_a_shell() {
        let mut random = fastrand::Rng::with_seed(1);
        let letters: Vec<char> = "a '\"$`\\;*\n中#~".chars().collect();
        for _ in 0..500 {
            let word: String = (0..random.usize(0..8)).map(|_| letters[random.usize(..letters.len())]).collect();
            assert_eq!(shlex::split(&quote(&word)), Some(vec![word]));
        }
    }
}
