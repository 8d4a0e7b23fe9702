//! Everything wrong with one call's input, gathered so that it is reported at once.

use super::Flag;
use super::validate::Violation;
use crate::error::{Again, Correction, Error, Kind, Result};
use crate::model::RESERVED_FLAGS;
use crate::text;

/// Flags and values that people mix up, in rows that mean the same.
const SAME_MEANING: &str = "
limit per-page page-size max-results count size top max first
query q search keyword filter term
body description text content message comment
title name summary subject
state status
owner org organization user username
repo repository
id number index issue-number pull-number
start from since after start-time begin
end to until before end-time
sort order order-by sort-by
labels tags
file path attachment
page-token cursor
open opened active
closed close done completed
asc ascending
desc descending
yes force confirm y no-confirm
page-all all paginate all-pages
output out o save
dry-run preview dry
base-url url host server endpoint
verbose debug v
columns fields select
data json d payload
header H headers";

pub fn same_meaning(word: &str) -> impl Iterator<Item = &'static str> {
    SAME_MEANING.lines().filter(move |row| row.split(' ').any(|known| known == word)).flat_map(|row| row.split(' '))
}

/// The real flags that `typed` may stand for, the likeliest first. Reserved flags count too.
pub fn nearest_flag<'a>(typed: &str, own: &[&'a str]) -> Vec<&'a str> {
    let all = || own.iter().copied().chain(RESERVED_FLAGS);
    let kebab = text::kebab(typed);
    let respelled = all().filter(|name| {
        text::squash(name) == text::squash(typed)
            || *name == format!("{kebab}s")
            || name.strip_suffix(&format!("-{kebab}")).is_some_and(|place| ["query", "body", "header"].contains(&place))
    });
    let meant = same_meaning(typed).filter_map(|word| all().find(|name| *name == word));
    let found: indexmap::IndexSet<_> = respelled
        .chain(meant)
        .chain(text::nearest(typed, own.iter().copied()))
        .chain(text::nearest(typed, RESERVED_FLAGS))
        .collect();
    found.into_iter().take(3).collect()
}

#[derive(Default)]
pub struct Problems {
    messages: Vec<String>,
    corrections: Vec<Correction>,
    /// Flags already complained of, which are not also called missing.
    explained: Vec<String>,
    suggestion: Option<String>,
    is_usage: bool,
    violates_schema: bool,
}

impl Problems {
    pub fn add(&mut self, message: impl Into<String>) {
        self.messages.push(message.into());
    }

    pub fn add_error(&mut self, error: Error) {
        self.suggestion =
            self.suggestion.take().or(Some(error.suggestion.clone()).filter(|suggestion| !suggestion.is_empty()));
        self.add(error.message.clone());
    }

    pub fn bad_value(&mut self, flag: &Flag, cause: &str) {
        self.explained.push(flag.name.clone());
        self.add(format!("--{}: {cause}", flag.name));
    }

    pub fn usage(&mut self, message: String, correction: Option<Correction>) {
        self.is_usage = true;
        self.explained.extend(correction.iter().map(|correction| correction.flag.clone()));
        self.corrections.extend(correction);
        self.add(message);
    }

    pub fn unknown_flag(&mut self, typed: &str, flags: &[Flag]) {
        let names: Vec<&str> = flags.iter().map(|flag| flag.name.as_str()).collect();
        let correction = |flag: &str, value: Option<&str>| Correction {
            typed: (typed.to_owned(), None),
            flag: flag.to_owned(),
            value: value.map(str::to_owned),
        };
        if ["json", "csv", "yaml", "table", "ndjson", "pretty"].contains(&typed) {
            return self.usage(
                format!("unknown flag --{typed} (did you mean --format {typed}?)"),
                Some(correction("format", Some(typed))),
            );
        }
        if let Some(flag) =
            typed.strip_prefix("no-").and_then(|name| Flag::find(flags, name)).filter(|flag| flag.is_switch())
        {
            return self.usage(
                format!("unknown flag --{typed} (did you mean --{}=false?)", flag.name),
                Some(correction(&flag.name, Some("false"))),
            );
        }
        let near = nearest_flag(typed, &names);
        let hint = match (&near[..], &names[..]) {
            ([], []) => "the command has none of its own".to_owned(),
            ([], names) => format!("the flags are --{}", text::listing(names, 15).replace(", ", ", --")),
            (near, _) => format!("did you mean --{}?", near.join(" or --")),
        };
        self.usage(format!("unknown flag --{typed} ({hint})"), near.first().map(|flag| correction(flag, None)));
    }

    /// Words with no flag. Where as many required flags are missing, they are probably those.
    pub fn strays(&mut self, words: &[String], missing: &[&Flag]) {
        let open: Vec<_> = missing.iter().filter(|flag| !self.explained.contains(&flag.name)).collect();
        for (position, word) in words.iter().enumerate() {
            let flag = open.get(position).filter(|_| words.len() <= open.len());
            let correction = flag.map(|flag| Correction {
                typed: (String::new(), Some(word.clone())),
                flag: flag.name.clone(),
                value: None,
            });
            let hint =
                flag.map(|flag| format!(" (did you mean --{} {}?)", flag.name, text::quote(word))).unwrap_or_default();
            self.usage(format!("unexpected word {word:?}: every value needs its flag{hint}"), correction);
        }
    }

    pub fn missing(&mut self, flag: &Flag) {
        if !self.explained.contains(&flag.name) {
            self.explained.push(flag.name.clone());
            self.add(format!("--{} is required", flag.name));
        }
    }

    /// Something that the description forbids, and that `--no-validate` lets through.
    pub fn undescribed(&mut self, message: String) {
        self.violates_schema = true;
        self.add(message);
    }

    /// `violation` is relative to the flag's value, or with no flag to the body.
    pub fn violation(&mut self, flag: Option<&Flag>, violation: &Violation) {
        self.violates_schema = true;
        let place = match (flag, violation.path.join(".")) {
            (Some(flag), _) if violation.path.is_empty() && violation.message == "is required" => {
                return self.missing(flag);
            }
            (Some(flag), path) if path.is_empty() => format!("--{}", flag.name),
            (Some(flag), path) => format!("--{} at {path}", flag.name),
            (None, path) => format!("the body{}{path}", if path.is_empty() { "" } else { "'s " }),
        };
        let hint = violation.meant.as_ref().map(|(_, meant)| format!(" (did you mean {meant}?)")).unwrap_or_default();
        if let (Some(flag), Some((given, meant))) = (flag, &violation.meant) {
            self.corrections.push(Correction {
                typed: (flag.name.clone(), Some(given.clone())),
                flag: flag.name.clone(),
                value: Some(meant.clone()),
            });
        }
        let separator = if violation.message.starts_with("is ") { "" } else { ":" };
        self.add(format!("{place}{separator} {}{hint}", violation.message));
    }

    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    /// For rules that are no vendor's, and so are not suspected of being wrong.
    pub fn finish_without_bypass(self) -> Result<()> {
        Self { violates_schema: false, ..self }.finish()
    }

    pub fn finish(self) -> Result<()> {
        if self.messages.is_empty() {
            return Ok(());
        }
        let bypass = if self.violates_schema && !self.is_usage {
            ". If the description is wrong, --no-validate sends it anyway"
        } else {
            ""
        };
        let mut error = Error::new(
            if self.is_usage { Kind::Usage } else { Kind::InvalidInput },
            format!("{}{bypass}", self.messages.join("; ")),
        );
        error.suggestion = self.suggestion.unwrap_or_default();
        Err(if self.corrections.len() == self.messages.len() {
            error.again(Again::Corrected(self.corrections))
        } else {
            error
        })
    }
}
