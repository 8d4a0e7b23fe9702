//! Errors for words that name no command, with the line that was probably meant.

use indexmap::IndexSet;

use super::{Invocation, spelling, vetting};
use crate::catalog::{Api, registry};
use crate::command::{Command, Selection, discover, guess};
use crate::error::{Error, Hint, Result};
use crate::model::{BUILT_INS, member_name};
use crate::text;

/// Words to put in place of the line's first `count`.
struct Rewording {
    count: usize,
    words: Vec<String>,
    /// Whether to suggest the reworded line itself, and not its help.
    is_safe_to_run: bool,
}

impl Rewording {
    fn of(count: usize, words: &[impl AsRef<str>]) -> Self {
        Self { count, words: words.iter().map(|word| word.as_ref().to_owned()).collect(), is_safe_to_run: true }
    }

    fn to_command(selection: &Selection, api: &Api, name: &str, count: usize) -> Self {
        Self::of(count, &spelling::words(selection, api, name)[1..])
    }

    fn suggestion(&self, invocation: &Invocation) -> Hint {
        if !self.is_safe_to_run {
            return spelling::run(format!("ocli {} --help", text::command_line(&self.words)));
        }
        let mut line = invocation.line.with_words(self.count, &self.words);
        // The words say which API it is.
        if self.words.iter().any(|word| word == "--spec") {
            line.tokens.retain(|token| !token.is("spec"));
        }
        vetting::vetted(invocation, line)
    }
}

/// The error for a group with no command after it.
pub fn incomplete(invocation: &Invocation, api: &Api, group: &str) -> Result<Error> {
    let (selection, typed) = (&invocation.selection, invocation.line.words());
    let members = discover::member_words(&selection.home, api, group)?;
    let start = text::command_line(spelling::words(selection, api, group));
    let suggestion = match &members[..] {
        [only] => {
            let name = member_name(group, only);
            let is_safe_to_run = guess::is_safe_to_run(&selection.home, api, &[], &name);
            Rewording { is_safe_to_run, ..Rewording::to_command(selection, api, &name, typed.len()) }
                .suggestion(invocation)
        }
        _ => spelling::run(format!("{start} --help")),
    };
    let listed = text::listing(&members, 20);
    Ok(Error::usage(format!("`{start}` needs one more word, before any flag of the command's own: {listed}"))
        .suggest(suggestion))
}

/// `start` is 1 where the first of `words` named the API.
pub fn command(invocation: &Invocation, api: &Api, words: &[String], start: usize) -> Result<Error> {
    let (selection, home) = (&invocation.selection, &invocation.selection.home);
    let own: Vec<String> = words[start..].iter().flat_map(|word| word.split('.').map(str::to_owned)).collect();
    // A dotted word is replaced whole.
    let count = |used: usize| if own.len() == words.len() - start { start + used } else { words.len() };
    let mut guesses = Vec::new();
    // A name as search prints it.
    if let [name] = words
        && name.contains('.')
        && let Ok((api, command)) = selection.find(name)
    {
        guesses.push(Rewording::to_command(selection, &api, command.name(), 1));
    }
    if start == 0 && selection.spec.is_none() && discover::member_words(&selection.home, api, &own[0])?.is_empty() {
        for other in
            registry::names(home).iter().filter(|name| **name != api.name).filter_map(|name| Api::open(home, name).ok())
        {
            let fits = (1..=own.len())
                .rfind(|used| matches!(Command::named(home, &other, &own[..*used].join(".")), Ok(Some(_))));
            guesses
                .extend(fits.map(|used| Rewording::to_command(selection, &other, &own[..used].join("."), count(used))));
        }
        guesses.extend(other_first_words(selection, &own[0], words.get(1)));
    }
    if let [id] = &words[start..]
        && let Ok(Some(operation)) = api.find(id)
    {
        guesses.push(Rewording::to_command(selection, api, &operation.name, words.len()));
    }
    let flags: Vec<&str> = invocation.line.own_flags().map(|(name, _)| name.as_str()).collect();
    guesses.extend(guess::nearest(home, api, &own, &flags)?.iter().map(|near| Rewording {
        is_safe_to_run: guess::is_safe_to_run(home, api, &own, &near.name),
        ..Rewording::to_command(selection, api, &near.name, count(near.words_used))
    }));
    // The words as they stand have just failed.
    for guess in guesses.iter_mut().filter(|guess| words.get(..guess.count) == Some(&guess.words[..])) {
        guess.count = words.len();
    }

    let mut groups = (0..own.len()).rev().map(|used| own[..used].join("."));
    let known = groups
        .find(|group| discover::member_words(&selection.home, api, group).is_ok_and(|members| !members.is_empty()))
        .unwrap_or_default();
    let group = text::command_line(spelling::words(selection, api, &known));
    let near: IndexSet<String> = guesses.iter().map(|guess| text::command_line(&guess.words)).collect();
    let near = near.into_iter().take(3).collect::<Vec<_>>().join("` or `");
    let hint = if near.is_empty() { near } else { format!(" (did you mean `{near}`?)") };
    let (typed, listed) =
        (text::command_line(words), text::listing(&discover::member_words(&selection.home, api, &known)?, 12));
    let suggestion =
        guesses.first().map_or_else(|| spelling::run(format!("{group} --help")), |best| best.suggestion(invocation));
    Ok(Error::usage(format!("unknown command `{typed}`{hint}. After `{group}` come {listed}")).suggest(suggestion))
}

/// A built-in or an API's name misspelt, or what other tools call a built-in.
fn other_first_words(selection: &Selection, typed: &str, second: Option<&String>) -> Vec<Rewording> {
    let apis = registry::names(&selection.home);
    let is_slip = |word: &&str| strsim::damerau_levenshtein(word, typed) <= 1 + word.len() / 6;
    let slips = BUILT_INS.into_iter().chain(apis.iter().map(String::as_str)).filter(is_slip);
    let is_method = ["GET", "POST", "PUT", "PATCH", "DELETE"].contains(&typed.to_uppercase().as_str());
    let habit = match typed {
        "login" | "logout" => Some(Rewording::of(1, &["auth", typed])),
        "whoami" => Some(Rewording::of(1, &["auth", "status"])),
        "version" => Some(Rewording::of(1, &["--version"])),
        _ => (is_method && second.is_some_and(|path| path.starts_with('/'))).then(|| Rewording::of(1, &["api", typed])),
    };
    slips.map(|word| Rewording::of(1, &[word])).chain(habit).collect()
}
