//! Makes a text that matches a regular expression, for examples and mocks.

use regex_syntax::hir::{Class, Hir, HirKind};

/// A short match, with repetitions drawn out until it has `min_length` characters.
pub fn matching(pattern: &str, min_length: usize) -> Option<String> {
    const LONGEST: usize = 4096;
    let parse = |pattern: &str| regex_syntax::Parser::new().parse(pattern).ok();
    let spellings = [(r"\_", "_"), (r"\w-", r"\w\-"), (r"\p{Alnum}", "[a-zA-Z0-9]")];
    let pattern = spellings.iter().fold(pattern.to_owned(), |pattern, (foreign, own)| pattern.replace(foreign, own));
    let hir = parse(&without_lookaround(&pattern))?;
    let shortest = hir.properties().minimum_len().filter(|length| *length <= LONGEST)?;
    let mut text = String::new();
    write(&hir, &mut min_length.clamp(1, LONGEST).saturating_sub(shortest), &mut text);
    Some(text)
}

/// The pattern less its `(?=...)` and `(?!...)`, which the parser does not know. The caller checks the result.
fn without_lookaround(pattern: &str) -> String {
    let Some(start) = ["(?=", "(?!", "(?<=", "(?<!"].iter().filter_map(|opening| pattern.find(opening)).min() else {
        return pattern.to_owned();
    };
    let (mut depth, mut escaped) = (0, false);
    let end = pattern[start..].find(|letter| {
        depth += if escaped { 0 } else { i32::from(letter == '(') - i32::from(letter == ')') };
        escaped = !escaped && letter == '\\';
        depth == 0
    });
    end.map_or_else(
        || pattern.to_owned(),
        |end| pattern[..start].to_owned() + &without_lookaround(&pattern[start + end + 1..]),
    )
}

fn write(hir: &Hir, wanted: &mut usize, text: &mut String) {
    match hir.kind() {
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let holds = |letter: &char| class.iter().any(|range| (range.start()..=range.end()).contains(letter));
            text.extend("a1A".chars().chain('!'..='~').find(holds).or(class.iter().next().map(|range| range.end())));
        }
        HirKind::Class(Class::Bytes(class)) => text.extend(class.iter().next().map(|range| char::from(range.start()))),
        HirKind::Capture(capture) => write(&capture.sub, wanted, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| write(part, wanted, text)),
        HirKind::Alternation(choices) => {
            if let Some(filled) = choices.iter().find(|choice| choice.properties().maximum_len() != Some(0)) {
                write(filled, wanted, text);
            }
        }
        HirKind::Repetition(repetition) => {
            for count in 0..repetition.max.unwrap_or(u32::MAX) {
                let before = text.len();
                if count >= repetition.min && *wanted == 0 {
                    break;
                }
                let mut nothing = 0;
                write(&repetition.sub, if count < repetition.min { wanted } else { &mut nothing }, text);
                if text.len() == before {
                    break;
                }
                if count >= repetition.min {
                    *wanted = wanted.saturating_sub(text.len() - before);
                }
            }
        }
        HirKind::Empty | HirKind::Look(_) => {}
    }
}
