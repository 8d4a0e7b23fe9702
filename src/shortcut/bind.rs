//! A shortcut's flags, from what was typed to what `$flags` holds.

use jiff::Zoned;
use serde_json::{Value, json};

use super::Shortcut;
use super::format::{self, FlagType};
use crate::error::Result;
use crate::model::schema::Schemas;
use crate::model::{Location, Source};
use crate::pipeline::Session;
use crate::request::{self, Flag, GivenFlag, Input, Opener, Problems, Typed, Validator};
use crate::{json, text, time};

pub struct Bound {
    pub(super) flags: json::Object,
    /// The files that the caller named, which are all that a step may upload.
    pub(super) files: Vec<(String, Source)>,
    pub(super) now: Zoned,
    /// From `--data`.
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
            location: Location::Body,
            required: flag.required && flag.default.is_none(),
            declarations: vec![schema],
            schemas,
            file: request::FileRule::BySchema,
        };
        self.file.flags.iter().zip(&self.flag_schemas).map(flag).collect()
    }

    /// `now` is what `today` and `+2h` are reckoned from.
    pub(super) fn bind(&self, session: &Session, input: &Input, open: Opener, now: Zoned) -> Result<Bound> {
        let (flags, validator, mut problems) = (self.flags(&*session.api), Validator::default(), Problems::default());
        let mut given = request::bind_flags(&flags, input, open, &validator, &mut problems);
        // Batch lines and MCP calls give flags as `params`.
        for (name, value) in input.params.iter().filter(|(_, value)| !value.is_null()) {
            match flags.iter().position(|flag| flag.name == text::kebab(name) || flag.aliases.contains(&name.as_str()))
            {
                Some(position) => drop(
                    given
                        .entry(position)
                        .or_insert_with(|| request::from_json(&flags[position], value.clone(), &validator)),
                ),
                None => problems.unknown_flag(
                    &GivenFlag { name: name.clone(), value: Typed::Nothing },
                    &flags,
                    &input.flags,
                ),
            }
        }
        let is_chosen = |name: &String| {
            self.file
                .flags
                .get_index_of(name)
                .is_some_and(|position| given.get(&position).is_some_and(|value| value != false))
        };
        for (key, names, allowed) in self.file.choices().filter(|_| problems.is_empty()).collect::<Vec<_>>() {
            if !allowed.contains(&names.iter().filter(|name| is_chosen(name)).count()) {
                problems.add(format!("give {} --{}", key.replace('-', " "), names.join(", --")));
            }
        }
        for (name, value) in session.auth.profile.family("default.") {
            if let Some(position) = flags
                .iter()
                .position(|flag| flag.name == name)
                .filter(|_| !self.file.choices().any(|(_, names, _)| names.iter().any(|choice| choice == name)))
            {
                given.entry(position).or_insert_with(|| request::from_json(&flags[position], value.into(), &validator));
            }
        }

        let base_body = request::read_structured("--data", &input.data, open)
            .map_err(|error| problems.add_error(error))
            .unwrap_or_default();
        let mut bound = Bound {
            flags: json::Object::new(),
            files: Vec::new(),
            now,
            base_body,
            headers: input.headers.clone(),
            no_validate: input.no_validate,
        };
        let missing: Vec<&Flag> = flags
            .iter()
            .enumerate()
            .filter(|(position, flag)| flag.required && !given.contains_key(position))
            .map(|(_, flag)| flag)
            .collect();
        problems.strays(&input.strays, &missing);
        for flag in missing {
            problems.missing(flag);
        }
        for (position, (flag, written)) in flags.iter().zip(self.file.flags.values()).enumerate() {
            let default = || written.default.clone().map(|default| request::from_json(flag, default, &validator));
            let mut value = given.shift_remove(&position).or_else(default);
            let is_typed_as_json = |given: &GivenFlag| {
                Flag::find(std::slice::from_ref(flag), &given.name).is_some()
                    && matches!(&given.value, Typed::Joined(text) | Typed::Following(text) if text.starts_with('['))
            };
            let is_json = input.flags.iter().any(is_typed_as_json)
                || input.params.iter().any(|(name, value)| text::kebab(name) == flag.name && value.is_array());
            if let (Some(list), FlagType::List, false) = (&mut value, written.kind, is_json) {
                *list = json::items(list)
                    .iter()
                    .map(json::to_text)
                    .flat_map(|item| item.split(',').map(|part| part.trim().to_owned()).collect::<Vec<_>>())
                    .filter(|item| !item.is_empty())
                    .collect();
            }
            for violation in value
                .iter()
                .filter(|_| !input.no_validate)
                .flat_map(|value| validator.check(&flag.constraints(), value))
            {
                problems.violation(Some(flag), &violation);
            }
            let unset = if written.is_list() { json!([]) } else { Value::Null };
            let read = value.map_or(Ok(unset), |value| bound.read(written, value, open));
            bound.flags.insert(
                flag.name.replace('-', "_"),
                read.map_err(|cause| problems.bad_value(flag, &cause)).unwrap_or_default(),
            );
        }
        problems.finish_without_bypass().map(|()| bound)
    }
}

impl Bound {
    fn read(&mut self, written: &format::Flag, value: Value, open: Opener) -> Result<Value, String> {
        let mut file = |path: &Value| {
            let path = json::to_text(path);
            let is_text = |pattern: &String| {
                request::compile_pattern(pattern).is_some_and(|regex| regex.is_match(&path).unwrap_or(false))
            };
            let source = match open(&path) {
                Err(_) if written.or_text.as_ref().is_some_and(is_text) => return Ok(path.into()),
                opened => opened.map_err(|error| error.message.clone())?,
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
