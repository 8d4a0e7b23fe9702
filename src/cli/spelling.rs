//! The command line's words for what the engine speaks of: flags, and whole commands.

use super::line::{Line, Token};
use crate::catalog::Api;
use crate::command::Selection;
use crate::command::describe::Usage;
use crate::error::{Again, ApiChoice, Hint, Login, LoginWay, Setting, Spelling, Task};
use crate::model::BUILT_INS;
use crate::secret::Redactor;
use crate::text;

/// Spells a next step from the line that was typed.
#[derive(Clone, Copy)]
pub struct Flags<'a> {
    pub line: &'a Line,
    pub redactor: &'a Redactor,
}

impl Spelling for Flags<'_> {
    fn setting(&self, setting: &Setting) -> String {
        match (&setting.value, self.line.spell(&Token::of(setting))) {
            // A name that was mistyped is shown as it was, and is not there to be pasted.
            (None, words) => words.concat(),
            (Some(_), words) => text::command_line(words),
        }
    }

    fn task(&self, task: &Task) -> String {
        command_of(task)
    }

    fn task_alone(&self, task: &Task) -> String {
        command_of(task)
    }

    fn again(&self, again: &Again) -> Option<String> {
        Some(self.offer(&self.line.again(again)?))
    }
}

impl Flags<'_> {
    /// A changed line as the next step. One that holds a secret is told by how it differs from the one that was typed.
    pub fn offer(&self, changed: &Line) -> String {
        if !changed.holds_secret(self.redactor) {
            return changed.render();
        }
        let only_in = |line: &Line, other: &Line| {
            let is_shared = |token: &Token| other.tokens.iter().any(|own| own.arguments() == token.arguments());
            let shown = |token: &Token| match token {
                _ if !token.holds_secret(self.redactor) => line.spell(token),
                Token::Flag(name, _) => vec![format!("--{name}")],
                Token::Word(_) => vec!["URL".to_owned()],
            };
            text::command_line(line.tokens.iter().filter(|token| !is_shared(token)).flat_map(shown))
        };
        match (only_in(changed, self.line), only_in(self.line, changed)) {
            (new, old) if new.is_empty() && old.is_empty() => "Run the same command again.".to_owned(),
            (new, old) if old.is_empty() => format!("Run the same command with {new} added."),
            (new, old) if new.is_empty() => format!("Run the same command without {old}."),
            (new, old) => format!("Run the same command with {new} in place of {old}."),
        }
    }
}

/// A whole command as a next step.
pub fn run(command: impl Into<String>) -> Hint {
    Hint::Command(command.into())
}

pub fn command_of(task: &Task) -> String {
    fn on<'a>(mut words: Vec<&'a str>, api: &'a ApiChoice) -> Vec<&'a str> {
        match api {
            ApiChoice::Implied => {}
            ApiChoice::Named(name) => words.extend(["--api", name]),
            ApiChoice::Source(source) => words.extend(["--spec", source]),
        }
        words
    }
    let words = match task {
        Task::LogIn(login) => login_words(login),
        Task::ExplainLogin => vec!["auth", "login", "--help"],
        Task::ShowLogin => vec!["auth", "status"],
        Task::Set(key, value) => vec!["config", "set", key, value],
        Task::ListSettings => vec!["config", "list"],
        Task::ExplainSettings => vec!["config", "set", "--help"],
        Task::ListApis => vec!["spec", "list"],
        Task::AddApi(name) => vec!["spec", "add", name, "FILE_OR_URL"],
        Task::UpdateApi(name, source) => vec!["spec", "update", name, source],
        Task::RemoveApi(name) => vec!["spec", "remove", name],
        Task::AllowOrigin(origin) => vec!["spec", "add", "NAME", "URL", "--allow-origin", origin],
        Task::CheckApi => vec!["spec", "check"],
        Task::Diagnose(name) => vec!["doctor", "--api", name],
        Task::Trust => vec!["trust"],
        Task::ListAvailable => vec!["spec", "list", "--available"],
        Task::ListWrites => vec!["audit"],
        Task::Search(words, api) => on(vec!["search", words.as_deref().unwrap_or("WORDS")], api),
        Task::Describe(name, api) => on(["schema", name].into_iter().filter(|word| !word.is_empty()).collect(), api),
        Task::CallRaw(method, path) => vec!["api", method, path],
    };
    text::command_line(std::iter::once("ocli").chain(words))
}

fn login_words(Login { api, profile, is_bot, way }: &Login) -> Vec<&str> {
    let mut words = vec!["auth", "login"];
    words.extend(api.iter().flat_map(|api| ["--api", api]));
    words.extend(profile.iter().flat_map(|profile| ["--profile", profile]));
    words.extend(is_bot.then_some(["--as", "bot"]).into_iter().flatten());
    match way {
        LoginWay::Usual => {}
        LoginWay::Scopes(scopes) => words.extend(scopes.iter().flat_map(|scope| ["--scope", scope])),
        LoginWay::Device => words.extend(["--flow", "device"]),
        LoginWay::Token => words.push("--with-token"),
        LoginWay::Password => words.extend(["--flow", "password"]),
        LoginWay::Via(command) => words.extend(["--via", command]),
        LoginWay::Resume => words.push("--resume"),
    }
    words
}

/// The words that start a line which runs the command or group `name`.
pub fn words(selection: &Selection, api: &Api, name: &str) -> Vec<String> {
    let own = name.split('.').filter(|word| !word.is_empty());
    let first = own.clone().next().unwrap_or_default();
    let start: Vec<&str> = match &selection.spec {
        Some(spec) if BUILT_INS.contains(&first) => {
            return ["ocli", "--spec", spec, "run", name].map(str::to_owned).to_vec();
        }
        Some(spec) => vec!["ocli", "--spec", spec],
        None if selection.is_default(api) && !BUILT_INS.contains(&first) && !selection.is_api(first) => vec!["ocli"],
        None => vec!["ocli", &api.name],
    };
    start.into_iter().chain(own).map(str::to_owned).collect()
}

/// The line that shows all of a command or a group.
pub fn schema_line(selection: &Selection, api: &Api, name: &str) -> String {
    command_of(&Task::Describe(name.to_owned(), selection.choice(api, name)))
}

/// A schema shows how a command is typed.
pub struct AsTyped;

impl Usage for AsTyped {
    fn command(&self, selection: &Selection, api: &Api, name: &str) -> String {
        text::command_line(words(selection, api, name))
    }

    fn words(&self, setting: &Setting) -> Vec<String> {
        Line::default().spell(&Token::of(setting))
    }
}
