//! A shortcut's flags, from what was typed to what `$flags` holds.

use indexmap::IndexMap;
use jiff::Zoned;
use serde_json::{Value, json};

use super::Shortcut;
use super::format::{self, FlagType};
use crate::error::{Control, Phrase, Result, phrase};
use crate::model::schema::Schemas;
use crate::model::{Location, Source};
use crate::request::{self, Binder, Flag, Form, Input, Opener, Owner, Problems};
use crate::{json, time};

#[derive(Clone)]
pub struct Bound {
    pub(super) flags: json::Object,
    /// The files that the caller named, which are all that a step may upload.
    pub(super) files: Vec<(String, Source)>,
    pub(super) now: Zoned,
    /// The caller's own body.
    pub(super) base_body: Option<Value>,
    pub(super) headers: Vec<(String, String)>,
    pub(super) no_validate: bool,
}

impl Shortcut {
    pub(crate) fn flags<'a>(&'a self, schemas: &'a dyn Schemas) -> Vec<Flag<'a>> {
        let flag = |((name, flag), schema): ((&'a String, &'a format::Flag), &'a Value)| Flag {
            name: name.clone(),
            wire: name,
            aliases: flag.aliases.iter().map(String::as_str).collect(),
            location: Location::Query,
            required: flag.required && flag.default.is_none(),
            declarations: vec![schema],
            schemas,
            file: request::FileRule::BySchema,
            is_joined_by_commas: false,
            owner: Owner::Shortcut { splits_commas: flag.kind == FlagType::List },
        };
        self.file.flags.iter().zip(&self.flag_schemas).map(flag).collect()
    }

    /// `now` is what `today` and `+2h` are reckoned from.
    pub(super) fn bind(&self, binder: &Binder, input: &Input, now: Zoned) -> Result<Bound> {
        let (flags, mut problems) = (self.flags(binder.api), Problems::default());
        let (filler, mut values) = (binder.filler(&flags, input), Values::default());
        filler.take_given(&mut values, &mut problems);
        if problems.is_empty() {
            self.check_choices(&flags, &values, &mut problems);
        }
        filler.complete(&mut values, &mut problems);
        let base_body = request::read_structured(Control::Data, &input.data, binder.open);
        let mut bound = Bound {
            flags: json::Object::new(),
            files: Vec::new(),
            now,
            base_body: base_body.map_err(|error| problems.add_error(error)).unwrap_or_default(),
            headers: input.headers.clone(),
            no_validate: input.no_validate,
        };
        for flag in &flags {
            let given = values.0.get(&flag.name).into_iter().collect();
            request::secrets::remember_under(&flag.name, given, &flag.view(), binder.redactor);
            bound.set(
                flag,
                &self.file.flags[&flag.name],
                values.0.shift_remove(&flag.name),
                binder.open,
                &mut problems,
            );
        }
        problems.finish_without_bypass().map(|()| bound)
    }

    /// `bound` with one flag changed, exactly as if the caller had given it so.
    pub(super) fn rebind(&self, binder: &Binder, bound: &Bound, flag: &Flag, value: Value) -> Result<Bound> {
        let (mut problems, mut values) = (Problems::default(), Values::default());
        let params = [(flag.name.clone(), value)].into_iter().collect();
        let input = Input { params, no_validate: bound.no_validate, ..Input::default() };
        let filler = binder.filler(std::slice::from_ref(flag), &input);
        filler.take_given(&mut values, &mut problems);
        filler.complete(&mut values, &mut problems);
        let mut changed = bound.clone();
        changed.set(flag, &self.file.flags[&flag.name], values.0.shift_remove(&flag.name), binder.open, &mut problems);
        problems.finish_without_bypass().map(|()| changed)
    }

    fn check_choices(&self, flags: &[Flag], given: &Values, problems: &mut Problems) {
        for (key, names, allowed) in self.file.choices() {
            let chosen = names.iter().filter(|name| given.0.get(*name).is_some_and(|value| value != false));
            if !allowed.contains(&chosen.count()) {
                let choices = names.iter().filter_map(|name| Flag::find(flags, name)).map(Flag::named);
                problems.add(phrase!("give ", key.replace('-', " "), " ", Phrase::join(choices, ", ")));
            }
        }
    }
}

/// Each flag's value, by its name.
#[derive(Default)]
struct Values(IndexMap<String, Value>);

impl Form for Values {
    fn has(&self, flag: &Flag) -> bool {
        self.0.contains_key(&flag.name)
    }

    fn parameter(&self, flag: &Flag) -> Option<&Value> {
        self.0.get(&flag.name)
    }

    fn put(&mut self, flag: &Flag, value: Value) -> Result<(), Phrase> {
        self.0.insert(flag.name.clone(), value);
        Ok(())
    }
}

impl Bound {
    fn set(
        &mut self,
        flag: &Flag,
        written: &format::Flag,
        value: Option<Value>,
        open: Opener,
        problems: &mut Problems,
    ) {
        let unset = if written.is_list() { json!([]) } else { Value::Null };
        let read = value.map_or(Ok(unset), |value| self.read(written, value, open));
        let held = read.map_err(|cause| problems.bad_value(flag, cause)).unwrap_or_default();
        self.flags.insert(flag.name.replace('-', "_"), held);
    }

    /// Opens a file, or reads a time.
    fn read(&mut self, written: &format::Flag, value: Value, open: Opener) -> Result<Value, Phrase> {
        let mut file = |path: &Value| {
            let path = json::to_text(path);
            let is_text = |pattern: &String| {
                request::compile_pattern(pattern).is_some_and(|regex| regex.is_match(&path).unwrap_or(false))
            };
            let source = match open(&path, crate::request::MAX_PIPED_UPLOAD) {
                Err(_) if written.or_text.as_ref().is_some_and(is_text) => return Ok(path.into()),
                opened => opened.map_err(|error| error.message())?,
            };
            let described = json!({"path": path, "name": request::file_name(&path), "size": source.size()});
            self.files.push((path, source));
            Ok(described)
        };
        match written.kind {
            FlagType::File => file(&value),
            FlagType::Files => json::items(&value).iter().map(file).collect(),
            FlagType::Date => Ok(time::parse(&json::to_text(&value), &self.now)?.at.date().to_string().into()),
            FlagType::Time => {
                let time::Moment { mut at, has_time } = time::parse(&json::to_text(&value), &self.now)?;
                if written.end_of_day && !has_time {
                    at = at.end_of_day().map_err(|cause| cause.to_string())?;
                }
                Ok(json!({
                    "unix": at.timestamp().as_second(),
                    "rfc3339": time::rfc3339(&at),
                    "date": at.date().to_string(),
                    "has_time": has_time,
                }))
            }
            _ => Ok(value),
        }
    }
}
