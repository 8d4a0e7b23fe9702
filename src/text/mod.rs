//! Widths, quoting and escaping: the text handling that every layer shares.

mod markup;
mod words;

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub use markup::{first_sentence, plain};
pub use words::{did_you_mean, kebab, lower_case, nearest, singular, squash, words, written_words};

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

/// As much of the start of `text` as fits in `bytes`, in whole characters.
pub fn head(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rev().find(|end| text.is_char_boundary(*end));
    &text[..end.unwrap_or(0)]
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

/// Whether a spreadsheet would run this cell.
pub fn is_formula(cell: &str) -> bool {
    cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@'])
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
