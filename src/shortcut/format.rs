//! A shortcut's file, as `docs/shortcuts.md` describes it.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::error::Kind;
use crate::pipeline::waiting::Until;

/// A jq expression, or a map or list whose strings are.
pub type Template = Value;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct File {
    #[serde(default, rename = "version")]
    _version: Option<u64>,
    pub summary: String,
    #[serde(default)]
    pub keywords: Vec<String>,
    pub identity: Option<Who>,
    #[serde(default)]
    pub flags: IndexMap<String, Flag>,
    #[serde(default)]
    pub exactly_one_of: Vec<Vec<String>>,
    #[serde(default)]
    pub at_most_one_of: Vec<Vec<String>>,
    #[serde(default)]
    pub at_least_one_of: Vec<Vec<String>>,
    #[serde(default)]
    pub checks: Vec<Check>,
    #[serde(default)]
    pub define: String,
    pub steps: Vec<Step>,
    pub result: Option<Template>,
    pub rows: Option<String>,
    pub more: Option<Template>,
    pub next_page: Option<NextPage>,
    #[serde(default)]
    pub columns: Vec<String>,
    #[serde(default)]
    pub examples: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NextPage {
    pub flag: String,
    pub value: Template,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Who {
    User,
    UserOnly,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Flag {
    #[serde(rename = "type")]
    pub kind: FlagType,
    pub help: String,
    pub required: bool,
    pub default: Option<Value>,
    #[serde(rename = "enum")]
    pub values: Vec<Value>,
    pub pattern: Option<String>,
    pub min: Option<serde_json::Number>,
    pub max: Option<serde_json::Number>,
    pub aliases: Vec<String>,
    pub or_text: Option<String>,
    pub end_of_day: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FlagType {
    #[default]
    String,
    Integer,
    Number,
    Boolean,
    Json,
    List,
    File,
    Files,
    Time,
    Date,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    pub assert: Template,
    pub message: String,
    pub error: Option<Kind>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Step {
    pub id: Option<String>,
    pub call: String,
    pub url: Option<Template>,
    pub params: Option<Template>,
    pub body: Option<Template>,
    #[serde(default)]
    pub files: IndexMap<String, Template>,
    pub body_file: Option<Template>,
    pub when: Option<Template>,
    pub for_each: Option<Template>,
    pub split: Option<Split>,
    #[serde(default)]
    pub page_all: bool,
    #[serde(default)]
    pub wait: bool,
    pub until: Option<Template>,
    pub fail_when: Option<Template>,
    #[serde(default)]
    pub allow: Vec<Kind>,
    #[serde(default)]
    pub expect: Vec<Check>,
    pub undo: Option<Undo>,
    #[serde(default)]
    pub download: bool,
    pub mock: Option<Template>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Split {
    pub on: Vec<Value>,
    pub into: Template,
}

pub enum Undo {
    /// An earlier step's undo removes this step's work too.
    Covered,
    Call(UndoCall),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UndoCall {
    pub call: String,
    pub params: Option<Template>,
    pub body: Option<Template>,
}

impl<'de> Deserialize<'de> for Undo {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            word if word == "covered" => Ok(Self::Covered),
            call => UndoCall::deserialize(call).map(Self::Call).map_err(serde::de::Error::custom),
        }
    }
}

impl Step {
    pub fn label(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.call)
    }

    pub fn waits(&self) -> bool {
        self.wait || self.until.is_some() || self.fail_when.is_some()
    }

    pub fn undo_call(&self) -> Option<&UndoCall> {
        if let Some(Undo::Call(call)) = &self.undo { Some(call) } else { None }
    }
}

impl File {
    /// Every jq expression, with its path of keys in the file.
    pub fn expressions(&self) -> Vec<(String, &str)> {
        let mut all: Vec<(String, Option<&Template>)> = vec![
            ("result".to_owned(), self.result.as_ref()),
            ("more".to_owned(), self.more.as_ref()),
            ("next-page/value".to_owned(), self.next_page.as_ref().map(|next| &next.value)),
        ];
        all.extend(
            self.checks
                .iter()
                .enumerate()
                .map(|(index, check)| (format!("checks/{index}/assert"), Some(&check.assert))),
        );
        for (index, step) in self.steps.iter().enumerate() {
            let undo = step.undo_call();
            let own = [
                ("url", step.url.as_ref()),
                ("params", step.params.as_ref()),
                ("body", step.body.as_ref()),
                ("body-file", step.body_file.as_ref()),
                ("when", step.when.as_ref()),
                ("for-each", step.for_each.as_ref()),
                ("split/into", step.split.as_ref().map(|split| &split.into)),
                ("undo/params", undo.and_then(|undo| undo.params.as_ref())),
                ("undo/body", undo.and_then(|undo| undo.body.as_ref())),
                ("until", step.until.as_ref().filter(|until| until.as_str().and_then(Until::named).is_none())),
                ("fail-when", step.fail_when.as_ref()),
                ("mock", step.mock.as_ref()),
            ];
            all.extend(own.map(|(key, template)| (format!("steps/{index}/{key}"), template)));
            all.extend(
                step.files.iter().map(|(field, template)| (format!("steps/{index}/files/{field}"), Some(template))),
            );
            all.extend(
                step.expect
                    .iter()
                    .enumerate()
                    .map(|(number, check)| (format!("steps/{index}/expect/{number}/assert"), Some(&check.assert))),
            );
        }
        all.into_iter().filter_map(|(path, template)| Some(expressions_in(path, template?))).flatten().collect()
    }

    /// Each rule on flags: its key, the flags, and how many of them may be given.
    pub fn choices(&self) -> impl Iterator<Item = (&'static str, &Vec<String>, std::ops::RangeInclusive<usize>)> {
        let rules = [
            ("exactly-one-of", &self.exactly_one_of, 1..=1),
            ("at-most-one-of", &self.at_most_one_of, 0..=1),
            ("at-least-one-of", &self.at_least_one_of, 1..=usize::MAX),
        ];
        rules.into_iter().flat_map(|(key, sets, allowed)| sets.iter().map(move |set| (key, set, allowed.clone())))
    }
}

pub fn expressions_in(path: String, template: &Template) -> Vec<(String, &str)> {
    match template {
        Value::String(code) => vec![(path, code)],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(index, item)| expressions_in(format!("{path}/{index}"), item)).collect()
        }
        _ => crate::json::fields(template)
            .flat_map(|(name, field)| expressions_in(format!("{path}/{name}"), field))
            .collect(),
    }
}

impl Flag {
    pub fn is_list(&self) -> bool {
        matches!(self.kind, FlagType::List | FlagType::Files)
    }

    pub fn schema(&self) -> Value {
        let (mut schema, bounds) = match self.kind {
            FlagType::Integer => (json!({"type": "integer"}), ["minimum", "maximum"]),
            FlagType::Number => (json!({"type": "number"}), ["minimum", "maximum"]),
            FlagType::Boolean => (json!({"type": "boolean"}), ["minimum", "maximum"]),
            FlagType::Json => (json!({"type": ["object", "array"]}), ["minItems", "maxItems"]),
            FlagType::File => (json!({"type": "string", "format": "binary"}), ["minLength", "maxLength"]),
            FlagType::Files => {
                (json!({"type": "array", "items": {"type": "string", "format": "binary"}}), ["minItems", "maxItems"])
            }
            FlagType::List => (json!({"type": "array", "items": {"type": "string"}}), ["minItems", "maxItems"]),
            FlagType::Time => (json!({"type": "string", "format": "time"}), ["minLength", "maxLength"]),
            FlagType::Date => (json!({"type": "string", "format": "date"}), ["minLength", "maxLength"]),
            FlagType::String => (json!({"type": "string"}), ["minLength", "maxLength"]),
        };
        schema["description"] = self.help.as_str().into();
        let given = json!({bounds[0]: self.min, bounds[1]: self.max, "default": self.default});
        crate::json::extend(&mut schema, crate::json::without_nulls(given));
        let each = if self.is_list() { &mut schema["items"] } else { &mut schema };
        if let Some(pattern) = &self.pattern {
            each["pattern"] = pattern.as_str().into();
        }
        if !self.values.is_empty() {
            let is_text = each["type"] == "string";
            each["enum"] = self
                .values
                .iter()
                .map(|value| if is_text { crate::json::to_text(value).into() } else { value.clone() })
                .collect();
        }
        schema
    }
}
