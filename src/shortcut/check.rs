//! Verifies shortcuts: on their own when they load, and against their API for `spec check`.

use serde_json::Value;

use super::expression::Expressions;
use super::format::{File, Template};
use super::library::{self, Place};
use super::{Defect, Flaw, Shortcut, find};
use crate::catalog::Api;
use crate::config::Home;
use crate::error::{Control, Name, Phrase, phrase};
use crate::model::Location;
use crate::{json, request, text};

pub fn structure(file: &File) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for (name, flag) in &file.flags {
        for control in std::iter::once(name).chain(&flag.aliases).filter_map(|spelling| Control::reserving(spelling)) {
            flaws.push(Flaw::at(&[&"flags", name], phrase!(control, " is a reserved flag")));
        }
        if text::kebab(name) != *name {
            flaws.push(Flaw::at(
                &[&"flags", name],
                format!("a flag's name is in kebab-case, such as {}", text::kebab(name)),
            ));
        }
    }
    for (key, names, _) in file.choices() {
        flaws.extend(
            names
                .iter()
                .filter(|name| !file.flags.contains_key(*name))
                .map(|name| Flaw::at(&[&key], format!("there is no flag {name:?}"))),
        );
    }
    if file.next_page.as_ref().is_some_and(|next| file.more.is_none() || !file.flags.contains_key(&next.flag)) {
        flaws.push(Flaw::at(&[&"next-page"], "`next-page` needs `more`, and one of the shortcut's flags"));
    }
    if file.steps.is_empty() {
        flaws.push(Flaw::at(&[&"steps"], "a shortcut needs a step"));
    }
    for (index, step) in file.steps.iter().enumerate() {
        let mut flaw = |key: &str, message: &str| flaws.push(Flaw::at(&[&"steps", &index, &key], message));
        if step.id.is_some() && file.steps[..index].iter().any(|earlier| earlier.id == step.id) {
            flaw("id", "an earlier step has this id");
        }
        if step.download
            && (index + 1 < file.steps.len() || file.result.is_some() || step.for_each.is_some() || step.page_all)
        {
            flaw("download", "a download is the last step, runs once, and leaves no `result`");
        }
        if step.page_all && step.waits() {
            flaw("page-all", "a step that waits reads one reply, so it cannot have `page-all`");
        }
        if step.split.is_some() && step.for_each.is_none() {
            flaw("split", "`split` needs `for-each`");
        }
        if step.body_file.is_some() && (step.body.is_some() || !step.files.is_empty()) {
            flaw("body-file", "`body-file` is the whole body, so it cannot go with `body` or `files`");
        }
    }
    flaws
}

/// A defect in one of an API's shortcuts.
pub struct Finding {
    pub shortcut: String,
    /// A bundled shortcut may be for another release of the description, which is no fault of the user's.
    pub is_bundled: bool,
    pub defect: Defect,
}

pub fn check_all(home: &Home, api: &Api) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (name, place) in library::places(home, api) {
        let defects: Vec<Defect> = match place.load(&name) {
            Ok(shortcut) => {
                let flaws = against(&shortcut, api).into_iter().map(|flaw| shortcut.flawed(flaw));
                Expressions::compile(&shortcut).err().into_iter().chain(flaws).collect()
            }
            Err(defect) => vec![defect],
        };
        let is_bundled = matches!(place, Place::Bundled(..));
        findings.extend(defects.into_iter().map(|defect| Finding { shortcut: name.clone(), is_bundled, defect }));
    }
    findings
}

fn against(shortcut: &Shortcut, api: &Api) -> Vec<Flaw> {
    let file = &shortcut.file;
    let mut flaws = Vec::new();
    for (index, step) in file.steps.iter().enumerate() {
        let path = vec!["steps".to_owned(), index.to_string()];
        flaws.extend(call(api, &path, &step.call, step.params.as_ref(), step.body.as_ref()));
        flaws.extend(step.undo_call().into_iter().flat_map(|undo| {
            call(api, &[&path[..], &["undo".to_owned()]].concat(), &undo.call, undo.params.as_ref(), undo.body.as_ref())
        }));
    }
    flaws.extend(unknown_variables(file));
    let own = shortcut.flags(api);
    for (flag, written) in own.iter().zip(file.flags.values()) {
        let default = request::declared_default(flag);
        for violation in
            default.iter().flat_map(|default| request::check(&flag.constraints(), default, request::Extent::Whole))
        {
            flaws.push(Flaw::at(
                &[&"flags", &flag.name, &"default"],
                format!("the default does not fit{}", violation.predicate()),
            ));
        }
        for (key, pattern) in [("pattern", &written.pattern), ("or-text", &written.or_text)] {
            if pattern.as_ref().is_some_and(|pattern| request::compile_pattern(pattern).is_none()) {
                flaws.push(Flaw::at(&[&"flags", &flag.name, &key], "the pattern is not a regular expression"));
            }
        }
    }
    for (index, example) in file.examples.iter().enumerate() {
        let words = shlex::split(example).unwrap_or_default();
        let used = words.iter().filter_map(|word| word.strip_prefix("--")?.split('=').next());
        let unknown = used.filter(|name| Control::named(name).is_none() && request::Flag::find(&own, name).is_none());
        flaws.extend(unknown.map(|name| {
            Flaw::at(&[&"examples", &index], phrase!("the example has the unknown flag ", Name::given(name)))
        }));
    }
    flaws
}

/// A misspelt flag or step would be null, and the run would go on without it.
pub fn unknown_variables(file: &File) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    let flags: Vec<String> = file.flags.keys().map(|name| name.replace('-', "_")).collect();
    for (path, code) in file.expressions().into_iter().chain([("define".to_owned(), file.define.as_str())]) {
        // A step's own expressions see only the steps before it.
        let step = path.strip_prefix("steps/").and_then(|rest| rest.split('/').next()?.parse().ok());
        let ids: Vec<String> =
            file.steps.iter().take(step.unwrap_or(usize::MAX)).filter_map(|step| step.id.clone()).collect();
        for (variable, known) in [("$flags.", &flags), ("$steps.", &ids)] {
            let used = code
                .split(variable)
                .skip(1)
                .filter_map(|rest| rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next());
            let unknown = used.filter(|name| !name.is_empty() && !known.iter().any(|known| known == name));
            flaws.extend(unknown.map(|name| {
                Flaw {
                    path: path.split('/').map(str::to_owned).collect(),
                    message: format!(
                        "{variable}{name} does not exist at this point; there are {}",
                        text::listing(known, 12)
                    )
                    .into(),
                }
            }));
        }
    }
    flaws
}

fn call(api: &Api, path: &[String], name: &str, params: Option<&Template>, body: Option<&Template>) -> Vec<Flaw> {
    let flaw = |keys: &[&str], message: Phrase| Flaw {
        path: path.iter().cloned().chain(keys.iter().map(|key| (*key).to_owned())).collect(),
        message,
    };
    let operation = match find(api, name) {
        Ok(operation) => operation,
        Err(message) => return vec![flaw(&["call"], message)],
    };
    let flags = request::flags_of(api, &operation, operation.preferred_content());
    let mut flaws = Vec::new();
    for (key, template, is_body) in [("params", params, false), ("body", body, true)] {
        let known: Vec<&str> =
            flags.iter().filter(|flag| (flag.location == Location::Body) == is_body).map(|flag| flag.wire).collect();
        let given = template.into_iter().flat_map(json::fields).map(|(name, _)| name.as_str());
        for name in given.filter(|name| !(known.contains(name) || is_body && known.is_empty())) {
            let hint = text::did_you_mean(name, known.iter().copied());
            flaws.push(flaw(&[key, name], phrase!(&operation.name, " takes no {name:?} in its {key}{hint}")));
        }
    }
    if params.is_none_or(Value::is_object) {
        let needed = flags
            .iter()
            .filter(|flag| flag.required && flag.location != Location::Body && flag.view().get("default").is_none());
        let missing = needed.filter(|flag| params.is_none_or(|params| params.get(flag.wire).is_none()));
        flaws.extend(
            missing.map(|flag| {
                flaw(&["params"], format!("{} needs the parameter {:?}", operation.name, flag.wire).into())
            }),
        );
    }
    flaws
}
