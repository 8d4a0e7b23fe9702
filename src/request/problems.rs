//! Everything wrong with one call's input, gathered so that it is reported at once.

use serde_json::json;

use super::validate::Violation;
use super::{Flag, GivenFlag, misspelling};
use crate::error::{Again, Correction, Error, Kind, Result, Slip};
use crate::model::Location;
use crate::{json, text};

#[derive(Default)]
pub struct Problems {
    messages: Vec<String>,
    corrections: Vec<Correction>,
    /// How many of the messages the corrections answer.
    corrected: usize,
    /// Whether `--no-validate` would lift any of them.
    violates_schema: bool,
    /// Flags already complained of, which are not also called missing.
    explained: Vec<String>,
    suggestion: Option<String>,
    is_usage: bool,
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

    fn add_corrected(&mut self, message: String, corrections: impl IntoIterator<Item = Correction>) {
        let before = self.corrections.len();
        self.corrections.extend(corrections);
        self.corrected += usize::from(self.corrections.len() > before);
        self.add(message);
    }

    pub fn bad_value(&mut self, flag: &Flag, cause: &str) {
        self.explained.push(flag.name.clone());
        self.add(format!("--{}: {cause}", flag.name));
    }

    pub fn usage(&mut self, message: String, corrections: Vec<Correction>) {
        self.is_usage = true;
        self.explained.extend(corrections.iter().map(|correction| correction.flag.clone()));
        self.add_corrected(message, corrections);
    }

    /// `given` is every flag of the call.
    pub fn unknown_flag(&mut self, typed: &GivenFlag, flags: &[Flag], given: &[GivenFlag]) {
        let (hint, correction) = misspelling::of_flag(typed, flags, given);
        self.usage(format!("unknown flag --{} ({hint})", typed.name), correction.into_iter().collect());
    }

    /// Words with no flag. Where as many required flags are missing, they are probably those, and
    /// `owner/name` is two of the path's.
    pub fn strays(&mut self, words: &[String], missing: &[&Flag]) {
        let open: Vec<_> = missing.iter().filter(|flag| !self.explained.contains(&flag.name)).collect();
        let segments = words.iter().flat_map(|word| word.split('/')).count();
        let splits = segments <= open.iter().take_while(|flag| flag.location == Location::Path).count();
        let mut open = open.iter().filter(|_| words.len() <= open.len());
        for word in words {
            let values: Vec<&str> = if splits { word.split('/').collect() } else { vec![word] };
            let meant: Vec<_> = values.into_iter().zip(&mut open).collect();
            let spelled: Vec<_> =
                meant.iter().map(|(value, flag)| format!("--{} {}", flag.name, text::quote(value))).collect();
            let hint = if meant.is_empty() { String::new() } else { format!(" (did you mean {}?)", spelled.join(" ")) };
            let slips = std::iter::once(Slip::Word(word.clone())).chain(std::iter::repeat(Slip::Omission));
            let corrections =
                slips.zip(meant).map(|(slip, (value, flag))| Correction::new(slip, &flag.name, Some(value)));
            self.usage(format!("unexpected word {word:?}: every value needs its flag{hint}"), corrections.collect());
        }
    }

    /// Tells whether that had not been said yet.
    pub fn missing(&mut self, flag: &Flag) -> bool {
        let is_news = !self.explained.contains(&flag.name);
        if is_news {
            let values: Vec<_> = flag.values().into_iter().map(json::to_text).collect();
            let choices =
                if values.is_empty() { String::new() } else { format!(" (one of {})", text::listing(&values, 8)) };
            self.explained.push(flag.name.clone());
            self.add(format!("--{} is required{choices}", flag.name));
        }
        is_news
    }

    /// Something that the description forbids, and that `--no-validate` lets through.
    pub fn undescribed(&mut self, message: String) {
        self.violates_schema = true;
        self.add(message);
    }

    /// One item of a list in a body that reads as several. Servers tend to ignore such an item without a word.
    pub fn comma_list(&mut self, flag: &Flag, item: &str) {
        let list = json!(item.split(',').collect::<Vec<_>>()).to_string();
        let message = format!(
            "--{}: a comma does not split, so repeat the flag or give JSON; one item with commas is {}",
            flag.name,
            text::quote(&json!([item]).to_string())
        );
        self.add_corrected(message, [Correction::new(Slip::Value(item.to_owned()), &flag.name, Some(&list))]);
    }

    /// `violation` is relative to the flag's value, or with no flag to the body.
    pub fn violation(&mut self, flag: Option<&Flag>, violation: &Violation) {
        let place = match (flag, violation.path.join(".")) {
            (Some(flag), _) if violation.path.is_empty() && violation.message == "is required" => {
                self.violates_schema |= self.missing(flag);
                return;
            }
            (Some(flag), path) if path.is_empty() => format!("--{}", flag.name),
            (Some(flag), path) => format!("--{} at {path}", flag.name),
            (None, path) => format!("the body{}{path}", if path.is_empty() { "" } else { "'s " }),
        };
        let hint = violation.meant.as_ref().map(|(_, meant)| format!(" (did you mean {meant}?)")).unwrap_or_default();
        let correction = flag
            .zip(violation.meant.as_ref())
            .map(|(flag, (given, meant))| Correction::new(Slip::Value(given.clone()), &flag.name, Some(meant)));
        let separator = if violation.message.starts_with("is ") { "" } else { ":" };
        self.violates_schema = true;
        self.add_corrected(format!("{place}{separator} {}{hint}", violation.message), correction);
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
        let may_bypass = self.violates_schema && !self.is_usage;
        let bypass = if may_bypass { ". If the description is wrong, --no-validate sends it anyway" } else { "" };
        let kind = if self.is_usage { Kind::Usage } else { Kind::InvalidInput };
        let error = Error::new(kind, format!("{}{bypass}", self.messages.join("; ")))
            .suggest(self.suggestion.unwrap_or_default());
        Err(if self.corrected == self.messages.len() { error.again(Again::Corrected(self.corrections)) } else { error })
    }
}
