//! The one binder: gives each flag of an operation or a shortcut its value, from the caller or a default.

use indexmap::IndexMap;
use serde_json::Value;

use super::dotted::Nested;
use super::input::{self, GivenFlag, Input, Opener, Typed};
use super::{Extent, Flag, Problems, bytes, coerce};
use crate::config::Profile;
use crate::error::{Correction, Phrase, Result, Slip, phrase};
use crate::model::Location;
use crate::model::schema::Type;
use crate::{json, text};

/// Where the values go: into an operation's call, or a shortcut's `$flags`.
pub trait Form {
    /// Whether the flag has a value, which may have come with the body or the headers.
    fn has(&self, flag: &Flag) -> bool;

    /// The value that `put` gave a flag that is no field of the body.
    fn parameter(&self, flag: &Flag) -> Option<&Value>;

    /// The value of any flag, where it has one.
    fn value(&self, flag: &Flag) -> Option<Value> {
        self.parameter(flag).cloned()
    }

    fn put(&mut self, flag: &Flag, value: Value) -> Result<(), Phrase>;

    /// Takes a parameter that no flag stands for, and tells whether it could.
    fn put_unlisted(&mut self, _name: &str, _value: &Value) -> bool {
        false
    }
}

pub struct Filler<'a> {
    pub flags: &'a [Flag<'a>],
    pub input: &'a Input,
    pub profile: &'a Profile,
    pub open: Opener<'a>,
}

/// What the caller gave for one flag.
struct Given<'a> {
    flag: Flag<'a>,
    nested: Option<Nested<'a>>,
    texts: Vec<String>,
    json: Option<Value>,
    is_from_file: bool,
}

impl Filler<'_> {
    /// Puts in what the caller gave.
    pub fn take_given(&self, form: &mut dyn Form, problems: &mut Problems) {
        for (name, value) in self.input.params.iter().filter(|(_, value)| !value.is_null()) {
            match self.parameter_named(name) {
                Some(flag) => {
                    let read = coerce::from_json(flag, value.clone());
                    value.as_str().into_iter().for_each(|given| self.check_commas(flag, given, &read, problems));
                    put(form, flag, Ok(read), problems);
                }
                None if form.put_unlisted(name, value) => {}
                None => problems.unknown_parameter(name, self.flags),
            }
        }
        let mut given: Vec<Given> = self.given(problems).into_values().collect();
        // An object comes before its fields, which then win over it.
        given.sort_by_key(|given| given.nested.as_ref().map(|nested| nested.path.len()));
        for Given { flag, nested, texts, json, is_from_file } in given {
            let value =
                json.map_or_else(|| coerce::from_texts(&flag, &texts), |json| Ok(coerce::retyped(&flag.view(), json)));
            // A file's text is one item.
            if let ([text], Ok(value), false) = (&texts[..], &value, is_from_file) {
                self.check_commas(&flag, text, value, problems);
            }
            let Some(nested) = nested else {
                put(form, &flag, value, problems);
                continue;
            };
            let mut whole = form.value(&nested.parent).unwrap_or_default();
            match value.and_then(|value| nested.set(&mut whole, value)) {
                Ok(()) => put(form, &nested.parent, Ok(whole), problems),
                Err(cause) => problems.bad_field(&nested, cause),
            }
        }
    }

    /// Puts in the defaults, and then checks that nothing is missing and that each parameter is valid.
    pub fn complete(&self, form: &mut dyn Form, problems: &mut Problems) {
        self.take_defaults(form, problems);
        let missing: Vec<&Flag> = self.flags.iter().filter(|flag| flag.required && !form.has(flag)).collect();
        problems.strays(&self.input.strays, &missing);
        // The body is checked as a whole, and without these there would be nothing to send.
        let is_demanded = |flag: &&Flag| {
            flag.location == Location::Path
                || flag.is_shortcuts()
                || (flag.location != Location::Body && !self.input.no_validate)
        };
        for flag in missing.into_iter().filter(is_demanded) {
            problems.missing(flag);
        }
        for flag in self.flags {
            form.parameter(flag).into_iter().for_each(|value| self.validate(flag, value, problems));
        }
    }

    pub fn validate(&self, flag: &Flag, value: &Value, problems: &mut Problems) {
        if !self.input.no_validate {
            let violations = super::check(&flag.constraints(), value, Extent::Whole);
            violations.iter().for_each(|violation| problems.violation(Some(flag), violation));
        }
    }

    fn parameter_named(&self, name: &str) -> Option<&Flag<'_>> {
        let parameters = || self.flags.iter().filter(|flag| flag.location != Location::Body);
        // A shortcut's flags have no wire spelling, so `page_token` and `page-token` are the same.
        let is_respelled =
            |flag: &&Flag| flag.is_shortcuts() && (flag.name == text::kebab(name) || flag.aliases.contains(&name));
        let by_wire = parameters().find(|flag| flag.wire == name);
        by_wire.or_else(|| parameters().find(|flag| flag.name == name)).or_else(|| parameters().find(is_respelled))
    }

    /// What was given for each flag or nested field, by its name.
    fn given(&self, problems: &mut Problems) -> IndexMap<String, Given<'_>> {
        let mut all: IndexMap<String, Given> = IndexMap::new();
        for given in &self.input.flags {
            let found = Flag::find(self.flags, &given.name).map(|flag| Ok((flag.clone(), None)));
            let nested =
                || Some(Nested::find(self.flags, &given.name)?.map(|nested| (nested.leaf.clone(), Some(nested))));
            let (flag, nested) = match found.or_else(nested) {
                Some(Ok(found)) => found,
                Some(Err(hint)) => {
                    problems.unknown_field(&given.name, self.flags, &hint);
                    continue;
                }
                None => {
                    problems.unknown_flag(given, self.flags, &self.input.flags);
                    continue;
                }
            };
            let name = nested.as_ref().map_or_else(|| flag.name.clone(), Nested::full_name);
            let blank = || Given { flag: flag.clone(), nested, texts: Vec::new(), json: None, is_from_file: false };
            let flag = &flag;
            let text = match &given.value {
                Typed::Following(word) if flag.is_switch() => {
                    word_after_switch(given, flag, word, problems);
                    continue;
                }
                Typed::Nothing if flag.view().types().contains(&Type::Boolean) => Ok("true".to_owned()),
                Typed::Nothing => Err(phrase!(
                    "it needs a value (one that starts with -- is written ",
                    flag.named().set_to("--VALUE"),
                    ")"
                )),
                Typed::Json(value) => {
                    all.entry(name).or_insert_with(blank).json = Some(value.clone());
                    continue;
                }
                Typed::Joined(text) | Typed::Following(text) => Ok(text.clone()),
                Typed::File(path) if flag.is_file() => Ok(path.clone()),
                Typed::File(path) => from_file(flag, path, self.open).map_err(|error| error.message()),
            };
            match text {
                Ok(text) => {
                    let own = all.entry(name).or_insert_with(blank);
                    own.texts.push(text);
                    own.is_from_file |= matches!(given.value, Typed::File(_));
                }
                Err(cause) => problems.bad_value(flag, cause),
            }
        }
        all
    }

    /// Text that was given once for a list, and may be one item or several.
    fn check_commas(&self, flag: &Flag, given: &str, value: &Value, problems: &mut Problems) {
        let is_kept_whole = matches!(json::items(value), [Value::String(item)] if item == given);
        let is_a_choice = || flag.values().iter().any(|choice| *choice == given);
        if is_kept_whole && given.contains(',') && !self.input.no_validate && !flag.is_file() && !is_a_choice() {
            problems.comma_list(flag, given);
        }
    }

    /// The profile's defaults, and then the declared ones.
    fn take_defaults(&self, form: &mut dyn Form, problems: &mut Problems) {
        // A null is a lookup that found nothing, and a default would turn the call to another resource.
        let is_null = |flag: &Flag| {
            flag.location != Location::Body
                && [flag.wire, &flag.name].iter().any(|name| self.input.params.get(*name).is_some_and(Value::is_null))
        };
        for (name, text) in self.profile.family("default.") {
            // An optional input would narrow a list, or be written over what a resource has.
            if let Some(flag) =
                Flag::find(self.flags, name).filter(|flag| flag.required && !form.has(flag) && !is_null(flag))
            {
                let value = coerce::from_texts(flag, &[text.to_owned()]);
                put(form, flag, value.map_err(|cause| format!("{cause}, in the profile's default.{name}")), problems);
            }
        }
        for flag in self.flags.iter().filter(|flag| flag.is_shortcuts() || !is_null(flag)) {
            if let Some(default) = (!form.has(flag)).then(|| declared_default(flag)).flatten() {
                put(form, flag, Ok(default), problems);
            }
        }
    }
}

/// A server applies its own defaults, so a description's is sent only for a required parameter.
pub fn declared_default(flag: &Flag) -> Option<Value> {
    if flag.is_shortcuts() {
        return Some(coerce::from_json(flag, flag.constraints().get("default")?.clone()));
    }
    (flag.required && flag.location != Location::Body).then(|| super::example::usable_default(flag))?
}

fn put(form: &mut dyn Form, flag: &Flag, value: Result<Value, String>, problems: &mut Problems) {
    if let Err(cause) = value.map_err(Phrase::from).and_then(|value| form.put(flag, value)) {
        problems.bad_value(flag, cause);
    }
}

fn word_after_switch(given: &GivenFlag, flag: &Flag, word: &str, problems: &mut Problems) {
    let correction =
        word.parse::<bool>().map(|_| Correction::new(Slip::Flag(given.name.clone()), flag.named(), Some(word)));
    let fault = phrase!("unexpected word {word:?}: write ", flag.named(), " or ", flag.named().set_to("false"));
    problems.usage(fault, correction.into_iter().collect());
}

/// A file's text as a flag's value. Free text in a body is exact; elsewhere a last line end is no part of it.
fn from_file(flag: &Flag, path: &str, open: Opener) -> Result<String> {
    let view = flag.view();
    let types = view.types();
    if bytes::is_bytes(&view) || types == [Type::Array] && bytes::is_bytes(&view.items()) {
        return Ok(format!("base64:{}", bytes::encode(&input::read_bytes(path, open)?)));
    }
    if types == [Type::Object] {
        return Ok(input::read_file(path, open)?.to_string());
    }

    let text = input::read_text(path, open)?;
    if let (Ok(list @ Value::Array(_)), [Type::Array]) = (json::parse_file(text.as_bytes()), &types[..]) {
        return Ok(list.to_string());
    }
    let is_free_text = (flag.location == Location::Body || flag.is_shortcuts())
        && view.values().is_empty()
        && (types.is_empty() || types.contains(&Type::String));
    Ok(if is_free_text { text } else { text.trim_end_matches(['\r', '\n']).to_owned() })
}
