//! Everything wrong with one call's input, gathered so that it is reported at once.

use serde_json::json;

use super::dotted::Nested;
use super::validate::Violation;
use super::{Flag, GivenFlag, misspelling};
use crate::error::{Again, Control, Correction, Error, Fault, Hint, Kind, Name, Phrase, Result, Slip, phrase};
use crate::model::Location;
use crate::{json, text};

#[derive(Default)]
pub struct Problems {
    faults: Vec<Fault>,
    corrections: Vec<Correction>,
    /// How many of the faults the corrections answer.
    corrected: usize,
    /// Whether turning validation off would lift any of them.
    violates_schema: bool,
    /// Flags already complained of, which are not also called missing.
    explained: Vec<String>,
    hint: Option<Hint>,
    is_usage: bool,
}

fn about(flag: &Flag, rest: impl Into<Phrase>) -> Fault {
    Fault { text: phrase!(flag.named(), rest.into()), input: Some(flag.input_name()) }
}

impl Problems {
    pub fn add(&mut self, fault: impl Into<Fault>) {
        self.faults.push(fault.into());
    }

    pub fn add_error(&mut self, error: Error) {
        self.hint = self.hint.take().or(error.hint.clone());
        self.add(error.message());
    }

    fn add_corrected(&mut self, fault: impl Into<Fault>, corrections: impl IntoIterator<Item = Correction>) {
        let before = self.corrections.len();
        self.corrections.extend(corrections);
        self.corrected += usize::from(self.corrections.len() > before);
        self.add(fault);
    }

    pub fn bad_value(&mut self, flag: &Flag, cause: impl Into<Phrase>) {
        self.explained.push(flag.name.clone());
        self.add(about(flag, phrase!(": ", cause.into())));
    }

    pub fn bad_field(&mut self, field: &Nested, cause: String) {
        self.explained.push(field.parent.name.clone());
        self.add(Fault {
            text: phrase!(Name::given(&field.leaf.name), ": {cause}"),
            input: Some(field.leaf.input_name()),
        });
    }

    /// A dotted flag that starts with one of `flags`, and leads to no field.
    pub fn unknown_field(&mut self, typed: &str, flags: &[Flag], hint: &str) {
        self.explained
            .extend(Flag::find(flags, typed.split('.').next().unwrap_or_default()).map(|flag| flag.name.clone()));
        self.usage(phrase!("unknown flag ", Name::given(typed), " ({hint})"), Vec::new());
    }

    pub fn usage(&mut self, fault: impl Into<Fault>, corrections: Vec<Correction>) {
        self.is_usage = true;
        self.explained.extend(corrections.iter().map(|correction| correction.meant.name.flag().to_owned()));
        self.add_corrected(fault, corrections);
    }

    /// `given` is every flag of the call.
    pub fn unknown_flag(&mut self, typed: &GivenFlag, flags: &[Flag], given: &[GivenFlag]) {
        let (hint, correction) = misspelling::of_flag(typed, flags, given);
        self.usage(
            phrase!("unknown flag ", Name::given(&typed.name), " (", hint, ")"),
            correction.into_iter().collect(),
        );
    }

    pub fn unknown_parameter(&mut self, name: &str, flags: &[Flag]) {
        let parameters = || flags.iter().filter(|flag| flag.location != Location::Body);
        let wires: Vec<&str> = parameters().map(|flag| flag.wire).collect();
        let hint = match misspelling::nearest_parameter(name, &wires) {
            _ if flags.iter().any(|flag| flag.wire == name) => {
                phrase!("it is a body field, which goes in ", Control::Data)
            }
            Some(near) => {
                self.explained.extend(parameters().filter(|flag| flag.wire == near).map(|flag| flag.name.clone()));
                phrase!("did you mean {near}?")
            }
            None if wires.is_empty() => phrase!("the command has none"),
            None => phrase!("the parameters are ", text::listing(&wires, 15)),
        };
        self.undescribed(phrase!("unknown parameter {name:?} (", hint, ")"));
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
            let slips = std::iter::once(Slip::Word(word.clone())).chain(std::iter::repeat(Slip::Omission));
            let correct =
                |(slip, (value, flag)): (Slip, (&str, &&&Flag))| Correction::new(slip, flag.named(), Some(value));
            let corrections: Vec<_> = slips.zip(values.into_iter().zip(&mut open)).map(correct).collect();
            let meant = Phrase::join(corrections.iter().map(|correction| correction.meant.clone()), " ");
            let hint = (!corrections.is_empty()).then(|| phrase!(" (did you mean ", meant, "?)"));
            self.usage(phrase!("unexpected word {word:?}: every value needs its flag", hint), corrections);
        }
    }

    /// Tells whether that had not been said yet.
    pub fn missing(&mut self, flag: &Flag) -> bool {
        let is_news = !self.explained.contains(&flag.name);
        if is_news {
            let values: Vec<_> = flag.values().into_iter().map(json::to_text).collect();
            let choices = (!values.is_empty()).then(|| format!(" (one of {})", text::listing(&values, 8)));
            self.explained.push(flag.name.clone());
            self.add(about(flag, phrase!(" is required", choices)));
        }
        is_news
    }

    /// Something that the description forbids, and that is let through when validation is off.
    pub fn undescribed(&mut self, fault: impl Into<Fault>) {
        self.violates_schema = true;
        self.add(fault);
    }

    /// One item of a list that also reads as several. Servers tend to ignore such an item without a word.
    pub fn comma_list(&mut self, flag: &Flag, item: &str) {
        let list = json!(item.split(',').map(str::trim).collect::<Vec<_>>()).to_string();
        let alone = text::quote(&json!([item]).to_string()).into_owned();
        let several = text::quote(&list);
        let cause = phrase!(": a comma is ambiguous here; several items are {several}, and one item is {alone}");
        self.add_corrected(
            about(flag, cause),
            [Correction::new(Slip::Value(item.to_owned()), flag.named(), Some(&list))],
        );
    }

    /// `violation` is relative to the flag's value, or with no flag to the body.
    pub fn violation(&mut self, flag: Option<&Flag>, violation: &Violation) {
        let path = violation.path.join(".");
        if let Some(flag) = flag.filter(|_| violation.is_missing() && path.is_empty()) {
            self.violates_schema |= self.missing(flag);
            return;
        }
        let meant = violation.meant();
        let said = violation.predicate();
        let fault = match flag {
            Some(flag) if path.is_empty() => about(flag, said),
            Some(flag) => about(flag, phrase!(" at {path}", said)),
            None if path.is_empty() => phrase!("the body", said).into(),
            None => phrase!("the body's {path}", said).into(),
        };
        let correction = flag
            .zip(meant)
            .map(|(flag, (given, meant))| Correction::new(Slip::Value(given), flag.named(), Some(&meant)));
        self.violates_schema = true;
        self.add_corrected(fault, correction);
    }

    pub fn is_empty(&self) -> bool {
        self.faults.is_empty()
    }

    /// For rules that are no vendor's, and so are not suspected of being wrong.
    pub fn finish_without_bypass(self) -> Result<()> {
        Self { violates_schema: false, ..self }.finish()
    }

    pub fn finish(self) -> Result<()> {
        if self.faults.is_empty() {
            return Ok(());
        }
        let is_corrected = self.corrected == self.faults.len();
        let mut error = Error::of_faults(if self.is_usage { Kind::Usage } else { Kind::InvalidInput }, self.faults);
        if self.violates_schema && !self.is_usage {
            error.remarks.push(phrase!("If the description is wrong, ", Control::NoValidate, " sends it anyway"));
        }
        error.hint = if is_corrected { Some(Again::Corrected(self.corrections).into()) } else { self.hint };
        Err(error)
    }
}
