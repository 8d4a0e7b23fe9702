//! YAML that keeps every digit, and the same layout, coloured and unquoted, for reading.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use serde_json::Value;

use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Exact,
    Reading { styled: bool },
}

pub fn render(value: &Value, look: Look) -> String {
    let mut out = String::new();
    write_node(&mut out, value, 0, look);
    out
}

fn is_block(value: &Value) -> bool {
    value.as_array().is_some_and(|items| !items.is_empty())
        || value.as_object().is_some_and(|fields| !fields.is_empty())
}

/// Writes a node whose first line has been indented already.
fn write_node(out: &mut String, value: &Value, indent: usize, look: Look) {
    let paint =
        |colour: AnsiColor| if look == (Look::Reading { styled: true }) { colour.on_default() } else { Style::new() };
    let margin = |position: usize| " ".repeat(if position == 0 { 0 } else { indent });
    // Writing to a string cannot fail.
    match value {
        Value::Array(items) if is_block(value) => {
            for (position, item) in items.iter().enumerate() {
                let _ = write!(out, "{}- ", margin(position));
                write_node(out, item, indent + 2, look);
            }
        }
        Value::Object(fields) if is_block(value) => {
            for (position, (key, field)) in fields.iter().enumerate() {
                let style = paint(AnsiColor::Cyan);
                let gap = if is_block(field) { format!("\n{}", " ".repeat(indent + 2)) } else { " ".to_owned() };
                let _ = write!(out, "{}{style}{}{style:#}:{gap}", margin(position), string(key, indent, look));
                write_node(out, field, indent + 2, look);
            }
        }
        Value::String(text) => drop(writeln!(out, "{}", string(text, indent, look))),
        other => {
            let style =
                paint(if other.is_number() || other.is_boolean() { AnsiColor::Yellow } else { AnsiColor::BrightBlack });
            let _ = writeln!(out, "{style}{other}{style:#}");
        }
    }
}

/// Bare only where no YAML version would read it as anything but this text.
fn string(text: &str, indent: usize, look: Look) -> String {
    const OTHER_THINGS: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
    if look != Look::Exact && !text.is_empty() {
        return text::printable(text.trim_end()).replace('\n', &format!("\n{}", " ".repeat(indent)));
    }
    let is_safe = text.starts_with(char::is_alphabetic)
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && text.chars().all(|letter| letter.is_alphanumeric() || " _-./@:+=?()".contains(letter))
        && !OTHER_THINGS.contains(&text.to_ascii_lowercase().as_str());
    if is_safe {
        return text.to_owned();
    }
    let escape = |letter: char| match letter {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", letter as u32)
        }
        other => other.to_string(),
    };
    Value::from(text).to_string().chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_value(random: &mut fastrand::Rng, depth: usize) -> Value {
        const TEXTS: [&str; 14] = [
            "",
            "no",
            "1",
            "a: b",
            "a #b",
            "- x",
            "中文",
            "line\nline",
            " x",
            "null",
            "<<x",
            "\u{85}",
            "a b",
            "http://x/y?z",
        ];
        let text = |random: &mut fastrand::Rng| TEXTS[random.usize(..TEXTS.len())].to_owned();
        match random.usize(..if depth == 0 { 3 } else { 5 }) {
            0 => ["null", "true", "1.50", "123456789012345678901234567890"][random.usize(..4)].parse().unwrap(),
            1 | 2 => text(random).into(),
            3 => (0..random.usize(..3)).map(|_| random_value(random, depth - 1)).collect(),
            _ => {
                Value::Object((0..random.usize(..3)).map(|_| (text(random), random_value(random, depth - 1))).collect())
            }
        }
    }

    #[test]
    fn what_is_written_reads_back_the_same() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..1000 {
            let value = serde_json::json!([random_value(&mut random, 3)]);
            let written = render(&value, Look::Exact);
            assert_eq!(crate::json::parse_yaml(&written).as_ref(), Ok(&value), "{written}");
        }
    }
}
