//! From a line's words to a command, and from wrong words to the nearest right ones.

use std::sync::Arc;

use super::Invocation;
use super::line::Token;
use crate::catalog::{Api, registry};
use crate::command::{Command, Selection, discover};
use crate::error::{Error, Result};
use crate::model::BUILT_INS;
use crate::text;

pub enum Resolved {
    Command {
        api: Arc<Api>,
        command: Command,
        words_used: usize,
    },
    Group {
        api: Arc<Api>,
        name: String,
    },
    /// `start` is 1 where the first word named the API.
    Unknown {
        api: Arc<Api>,
        start: usize,
    },
}

pub fn resolve(selection: &Selection, words: &[String]) -> Result<Resolved> {
    const DEEPEST: usize = 32;
    let (api, start) = match words.first().filter(|first| selection.is_api(first)) {
        Some(name) => (Api::open(&selection.home, name)?, 1),
        None => (selection.default_api()?, 0),
    };
    let own = &words[start..];
    let plain = own.iter().take(DEEPEST).take_while(|word| !word.is_empty() && !word.contains('.')).count();
    for count in (0..=plain).rev() {
        let name = own[..count].join(".");
        let renamed = || api.aliased(&name).map(|names| names.into_iter().next().filter(|_| count > 1));
        if let Some(command) = Command::named(&selection.home, &api, &name)?.map_or_else(
            || Command::named(&selection.home, &api, &renamed()?.unwrap_or_default()),
            |command| Ok(Some(command)),
        )? {
            // A word after a command that is also a group was meant as one of the group's.
            let is_wrong_member = count < own.len() && api.group(&name)?.is_some();
            return Ok(if is_wrong_member {
                Resolved::Unknown { api, start }
            } else {
                Resolved::Command { api, command, words_used: start + count }
            });
        }
        if count == own.len() && !discover::children(&selection.home, &api, &name)?.is_empty() {
            return Ok(Resolved::Group { api, name });
        }
    }
    Ok(if own.is_empty() { Resolved::Group { api, name: String::new() } } else { Resolved::Unknown { api, start } })
}

/// The error for a group with no command after it.
pub fn incomplete(selection: &Selection, api: &Api, group: &str) -> Result<Error> {
    let members: Vec<String> =
        discover::children(&selection.home, api, group)?.into_iter().map(|(word, _)| word).collect();
    let start = text::command_line(selection.words(api, group));
    Ok(Error::usage(format!(
        "`{start}` needs one more word, before any flag of the command's own: {}",
        text::listing(&members, 20)
    ))
    .suggest(format!("{start} --help")))
}

pub fn unknown(invocation: &Invocation, api: &Arc<Api>, words: &[String], start: usize) -> Result<Error> {
    let (selection, home) = (&invocation.selection, &invocation.selection.home);
    let typed = text::command_line(words);
    let own: Vec<String> = words[start..].iter().flat_map(|word| word.split('.').map(str::to_owned)).collect();
    let unsplit = |used: usize| if own.len() == words.len() - start { start + used } else { words.len() };
    let corrected = |count: usize, new: &[String]| {
        let mut line = invocation.line.with_words(count, new);
        // The words say which API it is.
        line.0.retain(
            |token| !matches!(token, Token::Flag(name, _) if name == "spec" && new.iter().any(|word| word == "--spec")),
        );
        line.render()
    };
    let spoken = |api: &Api, name: &str| selection.words(api, name)[1..].to_vec();

    let mut guesses: Vec<(usize, Vec<String>)> = Vec::new();
    if start == 0 && selection.spec.is_none() && discover::children(home, api, &own[0])?.is_empty() {
        // The right words for another API, a built-in misspelt, or an API's name misspelt.
        let names = registry::names(home);
        for other in names.iter().filter(|name| **name != api.name).filter_map(|name| Api::open(home, name).ok()) {
            let fits = (1..=own.len())
                .rev()
                .find(|count| matches!(Command::named(home, &other, &own[..*count].join(".")), Ok(Some(_))));
            guesses.extend(fits.map(|count| (unsplit(count), spoken(&other, &own[..count].join(".")))));
        }
        let is_slip = |word: &&str| strsim::damerau_levenshtein(word, &own[0]) <= 1 + word.len() / 6;
        guesses.extend(
            BUILT_INS
                .into_iter()
                .chain(names.iter().map(String::as_str))
                .filter(is_slip)
                .map(|word| (1, vec![word.to_owned()])),
        );
        let whole = match own[0].as_str() {
            "login" | "logout" => vec!["auth", &own[0]],
            "whoami" => vec!["auth", "status"],
            "version" => vec!["--version"],
            method
                if ["GET", "POST", "PUT", "PATCH", "DELETE"].contains(&method.to_uppercase().as_str())
                    && words.get(1).is_some_and(|path| path.starts_with('/')) =>
            {
                vec!["api", method]
            }
            _ => Vec::new(),
        };
        guesses.extend((!whole.is_empty()).then(|| (1, whole.into_iter().map(str::to_owned).collect())));
    }
    if let [id] = &words[start..] {
        guesses.extend(api.find(id).ok().flatten().map(|operation| (words.len(), spoken(api, &operation.name))));
    }
    let nearest = discover::nearest(home, api, &own)?;
    guesses.extend(nearest.iter().map(|guess| (unsplit(guess.words_used), spoken(api, &guess.name))));

    let known = (0..own.len())
        .rev()
        .map(|count| own[..count].join("."))
        .find(|group| discover::children(home, api, group).is_ok_and(|members| !members.is_empty()))
        .unwrap_or_default();
    let members: Vec<String> = discover::children(home, api, &known)?.into_iter().map(|(word, _)| word).collect();
    let group = text::command_line(selection.words(api, &known));
    let near: indexmap::IndexSet<String> = guesses.iter().map(|(_, words)| text::command_line(words)).collect();
    let hint = if near.is_empty() {
        String::new()
    } else {
        format!(" (did you mean `{}`?)", near.into_iter().take(3).collect::<Vec<_>>().join("` or `"))
    };
    let suggestion = match (guesses.first(), nearest.first().filter(|_| guesses.len() == nearest.len())) {
        // Whoever follows a suggestion blindly must not be led from reading into writing.
        (Some((_, words)), Some(guess)) if !discover::is_safe_guess(home, api, &own, &guess.name) => {
            format!("ocli {} --help", text::command_line(words))
        }
        (Some((count, words)), _) => corrected(*count, words),
        (None, _) => format!("{group} --help"),
    };
    Ok(Error::usage(format!("unknown command `{typed}`{hint}. After `{group}` come {}", text::listing(&members, 12)))
        .suggest(suggestion))
}
