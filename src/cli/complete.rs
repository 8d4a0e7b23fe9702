//! Shell completion. Each shell's script only hands the words back to ocli, which answers from the index.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::builtin;
use super::line::{Line, Token};
use super::options::{Options, RESERVED};
use super::resolve::{self, Resolved};
use crate::catalog::registry;
use crate::command::{Selection, discover};
use crate::config::{Home, Key};
use crate::error::{Control, Result};
use crate::model::{BUILT_INS, member_name};
use crate::request::dotted::{self, Nested};
use crate::request::{Flag, Typed};
use crate::world::World;
use crate::{json, text};

/// The hidden word that the scripts call: `ocli __complete -- WORDS... CURRENT`.
pub const COMMAND: &str = "__complete";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
    Powershell,
}

impl Shell {
    pub fn script(self) -> &'static str {
        match self {
            Self::Bash => include_str!("scripts/ocli.bash"),
            Self::Zsh => include_str!("scripts/ocli.zsh"),
            Self::Fish => include_str!("scripts/ocli.fish"),
            Self::Powershell => include_str!("scripts/ocli.ps1"),
        }
    }
}

type Candidates = Vec<(String, String)>;

fn bare(words: impl IntoIterator<Item = impl Into<String>>) -> Candidates {
    words.into_iter().map(|word| (word.into(), String::new())).collect()
}

/// Prints a candidate a line, with a tab before what it is. A fault gives no candidates.
pub fn print(world: &Arc<World>, typed: &[String]) -> Result<()> {
    let typed = typed.strip_prefix(&["--".to_owned()]).unwrap_or(typed);
    let (current, before) = typed.split_last().map_or(("", typed), |(current, before)| (current.as_str(), before));
    // Bash splits `--flag=value` into three words, and the other shells keep it as one.
    let mut before: Vec<String> = before.iter().filter(|word| *word != "=").cloned().collect();
    let (flag, current) = match current.split_once('=') {
        Some((flag, value)) if flag.is_empty() || flag.starts_with("--") => (flag, value),
        _ => ("", current),
    };
    before.extend((!flag.is_empty()).then(|| flag.to_owned()));
    let start = if flag.is_empty() { String::new() } else { format!("{flag}=") };
    let candidates = candidates(world, &before, current).unwrap_or_default();
    let line = |(word, about): &(String, String)| {
        if about.is_empty() {
            format!("{start}{word}\n")
        } else {
            format!("{start}{word}\t{}\n", text::shorten(&text::one_line(about), 70))
        }
    };
    world.stdout.write(
        candidates
            .iter()
            .filter(|(word, _)| word.starts_with(current) && !word.contains(text::is_unprintable))
            .map(line)
            .collect::<String>(),
    )
}

fn candidates(world: &Arc<World>, before: &[String], current: &str) -> Result<Candidates> {
    let mut line = Line::read(before, &[]);
    let awaiting = match line.tokens.last() {
        Some(Token::Flag(name, Typed::Nothing)) if !current.starts_with("--") => Some(name.clone()),
        _ => None,
    };
    let reserved = RESERVED.iter().find(|flag| {
        Some(flag.control) == awaiting.as_deref().and_then(super::line::control_of) && !flag.value.is_empty()
    });
    line.tokens.pop_if(|_| reserved.is_some());
    // Pressing Tab must not reach the network.
    let selection = Options::read(world, &line)?.selection(Home::open(Arc::clone(world))?);
    if selection.spec.as_ref().is_some_and(|spec| spec.contains("://")) {
        return Ok(Vec::new());
    }
    if let Some(reserved) = reserved {
        let config = &selection.home.config;
        return Ok(match reserved.control {
            Control::Api => bare(registry::names(&selection.home)),
            Control::Profile => bare(config.apis.keys().flat_map(|api| config.profiles(api)).collect::<BTreeSet<_>>()),
            _ => bare(reserved.choices()),
        });
    }
    let words = line.words();
    let common = RESERVED.iter().map(|flag| (format!("--{}", flag.control.name()), flag.about.to_owned()));
    let wants_flag = current.starts_with('-');
    let named = if let [run, name] = &words[..] { Some(name).filter(|_| run == "run") } else { None };
    if named.is_none() && words.first().is_some_and(|first| BUILT_INS.contains(&first.as_str())) {
        let own = builtin::completions(&words, awaiting.as_deref(), wants_flag);
        return Ok(if wants_flag {
            own.into_iter().chain(common).collect()
        } else if own.is_empty() {
            arguments(&selection, &words, current)?
        } else {
            own
        });
    }
    let by_name =
        |name: &String| selection.find(name).map(|(api, command)| Resolved::Command { api, command, words_used: 2 });
    Ok(match named.map_or_else(|| resolve::resolve(&selection, &words), by_name)? {
        Resolved::Command { api, command, .. } => {
            let flags = command.flags(&api);
            let named = |name: String| {
                Flag::find(&flags, &name).cloned().or_else(|| Some(Nested::find(&flags, &name)?.ok()?.leaf))
            };
            let holder = current.strip_prefix("--").and_then(|name| name.rsplit_once('.')).map(|(holder, _)| holder);
            let fields = holder.map(|holder| dotted::members(&flags, holder)).unwrap_or_default();
            match awaiting.and_then(named).filter(|flag| !flag.is_switch()) {
                Some(flag) => bare(flag.values().into_iter().map(json::to_text)),
                None => {
                    let about = |flag: &Flag| {
                        text::plain(
                            flag.declarations
                                .first()
                                .and_then(|schema| schema["description"].as_str())
                                .unwrap_or_default(),
                            70,
                        )
                    };
                    let members = discover::children(&selection.home, &api, command.name())?;
                    flags
                        .iter()
                        .map(|flag| (format!("--{}", flag.name), about(flag)))
                        .chain(fields.into_iter().map(|(name, about)| (format!("--{name}"), about)))
                        .chain(members)
                        .chain(common.filter(|_| wants_flag))
                        .collect()
                }
            }
        }
        _ if wants_flag => common.collect(),
        Resolved::Group { api, name } => {
            let first_words = words
                .is_empty()
                .then(|| builtin::summaries().into_iter().chain(bare(registry::names(&selection.home))));
            discover::children(&selection.home, &api, &name)?
                .into_iter()
                .chain(first_words.into_iter().flatten())
                .collect()
        }
        Resolved::Unknown { .. } => Vec::new(),
    })
}

/// What a built-in's next positional may be.
fn arguments(selection: &Selection, words: &[String], current: &str) -> Result<Candidates> {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let apis = registry::names(&selection.home);
    Ok(match words[..] {
        ["api"] | ["api", "call"] => bare(["GET", "POST", "PUT", "PATCH", "DELETE"]),
        ["spec", "show" | "update" | "remove" | "use" | "check"] | ["auth", _] => bare(apis),
        ["config", _] => bare(apis.iter().flat_map(|api| Key::names().map(move |key| format!("{api}.{key}")))),
        ["run" | "schema"] => {
            let typed = current.rsplit_once('.').map_or("", |(group, _)| group);
            let (api, group) = selection.split(typed)?;
            let members = discover::children(&selection.home, &api, group)?.into_iter();
            let dotted = members.map(|(word, about)| (member_name(typed, &word), about));
            dotted.chain(bare(apis).into_iter().filter(|_| typed.is_empty())).collect()
        }
        _ => Vec::new(),
    })
}
