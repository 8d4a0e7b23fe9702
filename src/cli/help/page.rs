//! A help page, which never exceeds its lines or columns.

use crate::text;

pub const MAX_LINES: usize = 50;
pub const MAX_COLUMNS: usize = 100;
/// The widest that the left column of a list gets.
const LEFT_COLUMN: usize = 34;

#[derive(Default)]
pub struct Page(Vec<String>);

impl Page {
    pub fn new(about: &str) -> Self {
        let mut page = Self::default();
        page.line(text::one_line(about));
        page
    }

    pub fn room(&self) -> usize {
        MAX_LINES.saturating_sub(self.0.len())
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.0.push(
            text::shorten(&text::printable(line.as_ref().trim_end()).replace(['\n', '\t'], " "), MAX_COLUMNS)
                .into_owned(),
        );
    }

    pub fn heading(&mut self, heading: &str) {
        self.0.extend([String::new(), heading.to_owned()]);
    }

    /// Words over at most `lines` lines. Gives how many of them fitted.
    pub fn flow<T: AsRef<str>>(&mut self, indent: &str, words: &[T], lines: usize) -> usize {
        let mut placed = 0;
        for _ in 0..lines {
            let (mut line, before) = (indent.to_owned(), placed);
            while let Some(word) = words
                .get(placed)
                .map(AsRef::as_ref)
                .filter(|word| placed == before || text::width(&line) + text::width(word) <= MAX_COLUMNS)
            {
                line.extend([word, " "]);
                placed += 1;
            }
            if placed > before {
                self.line(line);
            }
        }
        placed
    }

    /// A command that runs when pasted, continued with `\` where it is long. One over `lines` is left out.
    pub fn example<T: AsRef<str>>(&mut self, words: &[T], lines: usize) -> bool {
        const ROOM: usize = MAX_COLUMNS - 2;
        let mut written = vec!["  ".to_owned()];
        let quoted: Vec<_> = words.iter().map(|word| text::quote(word.as_ref())).collect();
        for (position, word) in quoted.iter().enumerate() {
            // A flag stays on a line with its value.
            let value = quoted
                .get(position + 1)
                .filter(|next| word.starts_with("--") && !next.starts_with("--"))
                .map_or(0, |value| text::width(value) + 1);
            let Some(line) = written.last_mut() else { break };
            if position > 0 && text::width(line) + 1 + text::width(word) + if value < 60 { value } else { 0 } > ROOM {
                line.push_str(" \\");
                written.push("    ".to_owned());
            } else if position > 0 {
                line.push(' ');
            }
            // A shell joins quoted pieces that only a line continuation separates.
            let mut rest = words[position].as_ref();
            while let Some(line) =
                written.last_mut().filter(|line| text::width(line) + text::width(&text::quote(rest)) > ROOM)
            {
                let room = ROOM.saturating_sub(text::width(line));
                let piece = (1..room)
                    .rev()
                    .map(|columns| text::fitting(rest, columns))
                    .find(|piece| text::width(&text::quote(piece)) <= room)
                    .unwrap_or_default();
                line.extend([&*text::quote(piece), "\\"]);
                rest = &rest[piece.len()..];
                written.push(String::new());
            }
            if let Some(line) = written.last_mut() {
                line.push_str(&text::quote(rest));
            }
        }
        let fits = written.len() <= lines && !quoted.iter().any(|word| word.contains(text::is_unprintable));
        self.0.extend(written.into_iter().filter(|_| fits));
        fits
    }

    /// Two aligned columns.
    pub fn rows(&mut self, rows: &[(String, String)]) {
        let width = rows
            .iter()
            .map(|(left, _)| text::width(left))
            .filter(|width| *width <= LEFT_COLUMN)
            .max()
            .unwrap_or(LEFT_COLUMN);
        rows.iter().for_each(|(left, right)| self.line(format!("  {}  {right}", text::pad(left, width))));
    }

    /// As many rows as fit in `lines`, then the others' names, then a count with the command that lists them.
    pub fn listing(&mut self, rows: &[(String, String)], lines: usize, lister: &str) {
        if rows.len() <= lines {
            return self.rows(rows);
        }
        let name = |(left, _): &(String, String)| left.split(' ').next().unwrap_or_default().to_owned();
        let lines_for_names = |shown: usize| {
            rows[shown..].iter().map(|row| text::width(&name(row)) + 1).sum::<usize>().div_ceil(MAX_COLUMNS - 20)
        };
        let shown = (lines / 2..lines).rev().find(|shown| shown + lines_for_names(*shown) < lines).unwrap_or(lines / 2);
        self.rows(&rows[..shown]);
        let names: Vec<String> = rows[shown..].iter().map(name).collect();
        self.flow("  ", &names, lines.saturating_sub(shown + 1));
        self.line(format!("  {} more: {lister}", rows.len() - shown));
    }

    pub fn finish(mut self) -> String {
        self.0.truncate(MAX_LINES);
        self.0.join("\n") + "\n"
    }
}
