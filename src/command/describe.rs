//! `schema`: what a command takes, returns and needs, as compact JSON.

use serde_json::{Value, json};

use super::{Command, Selection, discover, shape};
use crate::catalog::{Api, Entry};
use crate::error::{ApiChoice, Error, Plain, Result, Setting, Task};
use crate::json::{self, Object};
use crate::model::schema::{Type, View};
use crate::model::{Location, Operation, Pairing, Risk, member_name};
use crate::request::{Flag, example};
use crate::shortcut::{Shortcut, library};
use crate::text;

pub use shape::variants;

/// In bytes of JSON.
const FIELD_BUDGET: usize = 400;
const RESPONSE_BUDGET: usize = 1200;
const OPENED_BUDGET: usize = 3000;

const LIMITS: [&str; 11] = [
    "default",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "pattern",
    "format",
];

/// How a schema shows the way to give a command, which is the front end's to say.
pub trait Usage: Sync {
    /// What runs the command with this dotted name.
    fn command(&self, selection: &Selection, api: &Api, name: &str) -> String;

    /// What sets an input, followed by its value if it has one.
    fn words(&self, setting: &Setting) -> Vec<String>;
}

pub struct Describer<'a> {
    pub selection: &'a Selection,
    pub usage: &'a dyn Usage,
}

impl Describer<'_> {
    fn generated_entry(&self, api: &Api, entry: &Entry) -> Value {
        json!({
            "name": entry.name,
            "command": self.usage.command(self.selection, api, &entry.name),
            "tier": 2,
            "operation_id": entry.id,
            "method": entry.method,
            "path": entry.path,
            "summary": entry.summary,
            "risk": entry.risk,
        })
    }

    fn shortcut_entry(&self, api: &Api, shortcut: &Shortcut) -> Result<Value> {
        Ok(json!({
            "name": shortcut.name,
            "command": self.usage.command(self.selection, api, &shortcut.name),
            "tier": 1,
            "operation_id": null,
            "method": null,
            "path": null,
            "summary": shortcut.file.summary,
            "risk": shortcut.risk(api)?,
        }))
    }

    fn derived_entry(&self, api: &Api, pairing: &Pairing) -> Value {
        json!({
            "name": pairing.name,
            "command": self.usage.command(self.selection, api, &pairing.name),
            "tier": 1,
            "operation_id": null,
            "method": null,
            "path": null,
            "summary": pairing.summary(),
            "risk": Risk::Write,
        })
    }

    /// Every command in a group, or with the empty name in the API.
    pub fn all_commands(&self, api: &Api, group: &str) -> Result<Vec<Value>> {
        let prefix = member_name(group, "");
        let shortcuts = library::load_under(&self.selection.home, api, &prefix);
        let entries = api.entries()?;
        let generated = entries
            .iter()
            .filter(|entry| entry.name.starts_with(&prefix) || entry.name == group)
            .map(|entry| self.generated_entry(api, entry));
        let mut pairings = api.pairings()?;
        pairings.retain(|pairing| {
            pairing.name.starts_with(&prefix) && shortcuts.iter().all(|own| own.name != pairing.name)
        });
        let derived = pairings.iter().map(|pairing| self.derived_entry(api, pairing));
        Ok(shortcuts
            .iter()
            .filter_map(|shortcut| self.shortcut_entry(api, shortcut).ok())
            .chain(derived)
            .chain(generated)
            .collect())
    }

    /// A command, or a group's members, by dotted name. `field` opens one nested field.
    pub fn schema(&self, name: &str, field: Option<&str>) -> Result<Value> {
        let dotted = name.split_whitespace().collect::<Vec<_>>().join(".");
        let (api, rest) = self.selection.split(&dotted)?;
        match (self.selection.lookup(&api, rest)?, field) {
            (Some(command), None) => self.describe(&api, &command),
            (Some(command), Some(field)) => open_field(&api, &command, field),
            (None, _) => self
                .members(&api, rest)?
                .map_or_else(|| self.selection.find(name).and_then(|(api, command)| self.describe(&api, &command)), Ok),
        }
    }

    fn members(&self, api: &Api, name: &str) -> Result<Option<Value>> {
        let children = discover::children(&self.selection.home, api, name)?;
        let group = api.group(name)?.unwrap_or_default();
        let member = |(word, about): &(String, String)| {
            let full = member_name(name, word);
            let shortcut =
                word.starts_with('+').then(|| library::find(&self.selection.home, api, &full).ok()?).flatten();
            let summary = shortcut.as_ref().map_or(about, |shortcut| &shortcut.file.summary);
            let commands = group.groups.get(word).map(|(count, _)| count);
            json::without_nulls(
                json!({"name": self.selection.qualified(api, &full), "summary": summary, "commands": commands}),
            )
        };
        Ok((!children.is_empty()).then(|| children.iter().map(member).collect()))
    }

    fn describe(&self, api: &Api, command: &Command) -> Result<Value> {
        let parameters: Vec<Value> = command.flags(api).iter().map(|flag| parameter(flag, self.usage)).collect();
        let (mut described, details) = match command {
            Command::Raw { .. } => {
                return Err(Error::usage("a raw call has no schema").suggest(Task::Search(None, ApiChoice::Implied)));
            }
            Command::Generated(operation) => {
                (self.generated_entry(api, &Entry::of(operation)), generated(api, operation, parameters, self.usage)?)
            }
            Command::Derived(resource) => {
                let steps: Vec<&str> = resource.operations().map(|operation| operation.name.as_str()).collect();
                let scopes: indexmap::IndexSet<String> =
                    resource.operations().flat_map(|operation| operation.scopes()).collect();
                let example: Vec<String> =
                    resource.example(api).iter().flat_map(|setting| self.usage.words(setting)).collect();
                let response = json!({"action": "created|updated|unchanged", "changes": [{"path": "string", "from": "any", "to": "any"}], "resource": "object"});
                let details = json!({
                    "parameters": parameters,
                    "steps": steps,
                    "body": body(api, &resource.own, true),
                    "response": response,
                    "scopes": scopes,
                    "example": example,
                });
                (self.derived_entry(api, &resource.pairing), details)
            }
            Command::Shortcut(shortcut) => {
                let operations = shortcut.operations(api)?;
                let scopes = shortcut.scopes(api);
                let mut details = json!({"parameters": parameters});
                for (key, names, _) in shortcut.file.choices() {
                    let rule = &mut details[key.replace('-', "_")];
                    *rule = json::items(rule).iter().cloned().chain([json!(names)]).collect();
                }
                let steps: Vec<&str> = operations.iter().map(|operation| operation.name.as_str()).collect();
                let response =
                    Some(json!({"columns": shortcut.file.columns})).filter(|_| !shortcut.file.columns.is_empty());
                let example = shortcut.examples().into_iter().next().unwrap_or_default();
                json::extend(
                    &mut details,
                    json!({"steps": steps, "body": null, "response": response, "scopes": scopes, "example": example}),
                );
                (self.shortcut_entry(api, shortcut)?, details)
            }
        };
        json::extend(&mut described, details);
        Ok(described)
    }
}

fn body(api: &Api, operation: &Operation, has_flags: bool) -> Option<Value> {
    let content = operation.preferred_content()?;
    let view = View::all(api, [&content.schema]);
    let others = operation.bodies.iter().map(|other| &other.media_type).filter(|other| **other != content.media_type);
    Some(json::without_nulls(json!({
        "media_type": content.media_type,
        "required": operation.body_required,
        "other_media_types": unless_empty(others.collect()),
        "variants": unless_empty(variants(&view)),
        // Fields that have flags are under `parameters` already.
        "shape": (!has_flags).then(|| shape::within(&view, RESPONSE_BUDGET)),
    })))
}

fn unless_empty<T>(items: Vec<T>) -> Option<Vec<T>> {
    Some(items).filter(|items| !items.is_empty())
}

fn generated(api: &Api, operation: &Operation, parameters: Vec<Value>, usage: &dyn Usage) -> Result<Value> {
    let samples = api.samples(operation)?;
    let shape = (!samples.schema.is_null()).then(|| shape::within(&View::all(api, [&samples.schema]), RESPONSE_BUDGET));
    let description = &operation.description;
    let adds_something = !description.is_empty() && description.trim_end_matches('.') != operation.summary;
    let mut details = json::without_nulls(json!({
        "description": adds_something.then_some(description),
        "deprecated": operation.deprecated.then_some(true),
        "starts_job": crate::pipeline::waiting::starts_a_job(api, operation).then_some(true),
        "broken": operation.broken.as_ref().map(|cause| cause.spell(&Plain)),
    }));
    let always = json!({
        "parameters": parameters,
        "body": body(api, operation, parameters.iter().any(|parameter| parameter["in"] == "body")),
        "response": shape.or(samples.media_type.map(Value::from)),
        "scopes": operation.scopes(),
        "example": example::settings(api, operation).iter().flat_map(|setting| usage.words(setting)).collect::<Vec<_>>(),
    });
    json::extend(&mut details, always);
    Ok(details)
}

/// A value's allowed values, limits and purpose.
fn facts(view: &View, description_columns: usize) -> Object {
    let wide = view.widened();
    let mut facts = Object::new();
    let values =
        Some(wide.values()).filter(|values| !values.is_empty()).unwrap_or_else(|| wide.items().widened().values());
    facts.extend((!values.is_empty()).then(|| ("values".to_owned(), json!(values))));
    let is_telling = |keyword: &str, value: &Value| {
        keyword != "format" || !["int32", "int64", "double", "float", "binary"].iter().any(|format| value == format)
    };
    facts.extend(LIMITS.iter().filter_map(|keyword| {
        Some(((*keyword).to_owned(), wide.get(keyword).filter(|value| is_telling(keyword, value))?.clone()))
    }));
    facts.extend(wide.is("deprecated").then(|| ("deprecated".to_owned(), true.into())));
    let about = text::plain(wide.text("description"), description_columns);
    facts.extend((!about.is_empty()).then(|| ("description".to_owned(), about.into())));
    facts
}

fn nests(view: &View) -> bool {
    let wide = view.widened();
    wide.get("properties").is_some()
        || wide.items().widened().get("properties").is_some()
        || wide.items().types() == [Type::Array]
}

fn parameter(flag: &Flag, usage: &dyn Usage) -> Value {
    let view = flag.constraints();
    let place = if flag.is_shortcuts() { "shortcut" } else { flag.location.name() };
    let mut described = json!({
        "name": flag.wire,
        "flag": usage.words(&flag.named().into()).concat(),
        "in": place,
        "type": flag.type_name(),
        "required": flag.required,
    });
    json::extend(&mut described, facts(&view, 160).into());
    if nests(&view) {
        described["shape"] = shape::within(&view, FIELD_BUDGET);
    }
    described
}

/// One nested field in full: `response.user`, `body.items.price`, or a path from a flag's name.
fn open_field(api: &Api, command: &Command, path: &str) -> Result<Value> {
    let flags = command.flags(api);
    let operation = command.operation();
    let samples = operation.map(|operation| api.samples(operation)).transpose()?.unwrap_or_default();
    let mut steps =
        path.trim_start_matches('-').split('.').map(|step| step.trim_end_matches("[]").trim_end_matches('*'));
    let first = steps.next().unwrap_or_default();
    let missing = |step: &str, known: Vec<&str>| {
        let hint = text::nearest(step, known.iter().copied())
            .first()
            .map_or_else(|| format!("It has {}.", text::listing(&known, 40)), |near| format!("Did you mean {near}?"));
        Error::usage(format!("{path} has no field {step:?}")).suggest(hint)
    };
    let has_more_steps = path.contains('.');
    let mut view =
        match (first, Flag::find(&flags, first), operation.and_then(|operation| operation.preferred_content())) {
            ("response", ..) => View::all(api, [&samples.schema]),
            ("body", flag, Some(content))
                if has_more_steps || flag.is_none_or(|flag| flag.location != Location::Body) =>
            {
                View::with_subtypes(api, &content.schema)
            }
            (_, Some(flag), _) => flag.constraints(),
            _ => {
                return Err(missing(
                    first,
                    ["body", "response"].into_iter().chain(flags.iter().map(|flag| flag.name.as_str())).collect(),
                ));
            }
        };
    let members = |view: &View<'_>| view.widened().get("properties").is_some();
    for step in steps {
        let holder = if members(&view) { view.widened() } else { view.widened().items().widened() };
        let properties = holder.properties();
        view = holder.of(properties
            .get(step)
            .ok_or_else(|| missing(step, properties.keys().copied().collect()))?
            .iter()
            .copied());
    }
    let mut opened = json!({"field": path, "type": view.type_name()});
    json::extend(&mut opened, facts(&view, 600).into());
    let holder = if members(&view) { view } else { view.widened().items() };
    let (required, properties) = (holder.required(), holder.widened().properties());
    let budget = (OPENED_BUDGET / properties.len().max(1)).min(FIELD_BUDGET);
    for (name, schemas) in properties {
        let field = holder.of(schemas);
        let mut described = json!({"type": field.type_name(), "required": required.contains(&name)});
        json::extend(&mut described, facts(&field, 160).into());
        if nests(&field) && budget > 100 {
            described["shape"] = shape::within(&field, budget);
        }
        opened["fields"][name] = described;
    }
    if let Some(variants) = unless_empty(variants(&holder)) {
        opened["variants"] = variants.into();
    }
    Ok(opened)
}
