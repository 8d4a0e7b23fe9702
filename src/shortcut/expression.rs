//! A shortcut's jq. All of a file's expressions are compiled as one program, since jq's library
//! costs far more to compile than they do.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde_json::Value;

use super::format::{Template, expressions_in};
use super::{Defect, Flaw, Shortcut};
use crate::jq::{self, Program, Val};
use crate::text;

const VARIABLES: [&str; 7] = ["$flags", "$steps", "$item", "$now", "$zone", "$identity", "$__chosen"];

/// What expressions can see.
#[derive(Clone)]
pub struct Scope {
    pub flags: Val,
    pub steps: jaq_json::Map,
    pub item: Val,
    pub now: i64,
    pub zone: String,
    pub identity: &'static str,
    /// Whether `steps` holds made-up replies. An expression that fails on those gives a placeholder.
    pub is_made_up: bool,
}

pub struct Expressions {
    program: Program,
    codes: IndexSet<String>,
    /// The file's own functions that read `$steps`, directly or not.
    reading_steps: HashSet<String>,
}

/// The names of the functions and variables in some jq, without field names.
fn names_in(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !(letter.is_alphanumeric() || "_$.".contains(letter)))
        .filter_map(|token| token.split('.').next())
}

impl Expressions {
    pub fn compile(shortcut: &Shortcut) -> Result<Self, Defect> {
        let file = &shortcut.file;
        let expressions = file.expressions();
        let codes: IndexSet<String> = expressions.iter().map(|(_, code)| (*code).to_owned()).collect();
        let branches: String = codes
            .iter()
            .enumerate()
            .map(|(index, code)| format!("elif $__chosen == {index} then ({code}\n)\n"))
            .collect();
        let compile = |body: &str| Program::compile(&format!("{}\n{body}", file.define), &VARIABLES);
        let program = compile(&format!("if false then . {branches} end")).map_err(|cause| {
            // Compiled apart, they show which one is at fault.
            let own = expressions.iter().map(|(path, code)| (path.as_str(), *code));
            let (path, code, cause) = std::iter::once(("define", "."))
                .chain(own)
                .find_map(|(path, code)| Some((path, code, compile(code).err()?)))
                .unwrap_or(("steps", ".", cause));
            let is_word = code.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            let hint = if is_word {
                format!(" (every value is jq, so for this text write '\"{code}\"')")
            } else {
                String::new()
            };
            shortcut.flawed(Flaw {
                path: path.split('/').map(str::to_owned).collect(),
                message: format!("jq: {cause}{hint}").into(),
            })
        })?;
        let mut reading_steps = HashSet::from(["$steps".to_owned()]);
        for definition in format!("\n{}", file.define).split("\ndef ").skip(1) {
            if names_in(definition).any(|name| reading_steps.contains(name)) {
                reading_steps.extend(names_in(definition).next().map(str::to_owned));
            }
        }
        Ok(Self { program, codes, reading_steps })
    }

    pub fn reads_steps(&self, template: &Template) -> bool {
        expressions_in(String::new(), template)
            .into_iter()
            .flat_map(|(_, code)| names_in(code))
            .any(|name| self.reading_steps.contains(name))
    }

    fn run(&self, code: &str, scope: &Scope, input: &Val) -> Result<Option<Val>, String> {
        let chosen = self.codes.get_index_of(code).unwrap_or(usize::MAX);
        let now = jq::from_json(&scope.now.into());
        let variables = vec![
            scope.flags.clone(),
            Val::obj(scope.steps.clone()),
            scope.item.clone(),
            now,
            scope.zone.clone().into(),
            scope.identity.to_owned().into(),
            chosen.into(),
        ];
        let mut outputs = self.program.run(input.clone(), variables);
        let at = |cause: String| format!("{cause}, in `{}`", text::shorten(&text::one_line(code), 60));
        let first = outputs.next().transpose().map_err(at)?;
        if outputs.next().is_some() {
            Err(at("there is more than one value; collect them with [...]".to_owned()))
        } else {
            Ok(first)
        }
    }

    /// An expression that yields nothing is null, unless it is one field or item among others.
    pub fn evaluate(&self, template: &Template, scope: &Scope, input: &Val) -> Result<Val, String> {
        self.evaluate_part(template, scope, input, false)
    }

    fn evaluate_part(&self, template: &Template, scope: &Scope, input: &Val, is_member: bool) -> Result<Val, String> {
        let each = |template| self.evaluate_part(template, scope, input, true);
        let nothing = |code: &str| {
            format!("`{}` yields nothing; to leave its field out, give null", text::shorten(&text::one_line(code), 60))
        };
        match template {
            Value::String(code) => self
                .run(code, scope, input)
                .and_then(|value| value.or((!is_member).then_some(Val::Null)).ok_or_else(|| nothing(code)))
                .or_else(|cause| if scope.is_made_up { Ok(placeholder(code).into()) } else { Err(cause) }),
            Value::Array(items) => items.iter().map(each).collect(),
            Value::Object(fields) => fields
                .iter()
                .map(|(name, field)| Ok((name.clone().into(), each(field)?)))
                .collect::<Result<_, _>>()
                .map(Val::obj),
            constant => Ok(jq::from_json(constant)),
        }
    }
}

pub fn placeholder(what: &str) -> String {
    format!("{{{{{}}}}}", text::shorten(&text::one_line(what), 60))
}

pub fn is_true(value: &Val) -> bool {
    !matches!(value, Val::Null | Val::Bool(false))
}
