//! Vendors' Markdown and HTML as plain text.

use super::{fitting, one_line, shorten};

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
