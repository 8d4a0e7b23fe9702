//! The line as it was typed. It is split without knowing the command, since reserved flags may stand
//! anywhere, and it can be written out again with a change, as a suggestion.

use super::options::RESERVED;
use crate::error::{Again, Control, Correction, Setting, Slip};
use crate::request::Typed;
use crate::secret::{self, Redactor};
use crate::text;

#[derive(Clone, Debug)]
pub enum Token {
    Word(String),
    Flag(String, Typed),
}

#[derive(Clone, Debug, Default)]
pub struct Line(pub Vec<Token>);

/// `--name` or `--name=value`. Text such as `--- heading` or `-5` is a value.
fn as_flag(argument: &str) -> Option<(&str, Option<&str>)> {
    let flag = argument.strip_prefix("--")?;
    let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
    (!name.is_empty() && !name.starts_with('-') && !name.contains(char::is_whitespace)).then_some((name, value))
}

/// What stands before a control's name on a command that has an input of that name.
pub const OWN_PREFIX: &str = "ocli-";

pub fn control_of(flag: &str) -> Option<Control> {
    Control::named(flag).or_else(|| Control::named(flag.strip_prefix(OWN_PREFIX)?).filter(|control| control.yields()))
}

/// The arguments with each of these flags in snake_case, which an input answers to and a control does not.
pub fn yielding(arguments: &[String], flags: &[&str]) -> Vec<String> {
    let respell = |argument: &String| match as_flag(argument) {
        Some((name, _)) if flags.contains(&name) => argument.replacen(name, &name.replace('-', "_"), 1),
        _ => argument.clone(),
    };
    arguments.iter().map(respell).collect()
}

/// A switch takes its value only after `=`.
fn typed(value: &str) -> Typed {
    if value.parse::<bool>().is_ok() { Typed::Joined(value.to_owned()) } else { Typed::Following(value.to_owned()) }
}

impl Token {
    pub fn of(Setting { name, value }: &Setting) -> Self {
        Self::Flag(name.flag().to_owned(), value.as_deref().map_or(Typed::Nothing, typed))
    }

    pub fn is_reserved(&self) -> bool {
        matches!(self, Self::Flag(name, _) if control_of(name).is_some())
    }

    pub fn is(&self, flag: &str) -> bool {
        matches!(self, Self::Flag(name, _) if name == flag)
    }

    pub fn arguments(&self) -> Vec<String> {
        match self {
            Self::Word(word) => vec![word.clone()],
            Self::Flag(name, Typed::Nothing) => vec![format!("--{name}")],
            Self::Flag(name, Typed::Following(value)) if as_flag(value).is_none() => {
                vec![format!("--{name}"), value.clone()]
            }
            Self::Flag(name, Typed::Following(value) | Typed::Joined(value) | Typed::File(value)) => {
                vec![format!("--{name}={value}")]
            }
        }
    }
}

impl Line {
    pub fn read(arguments: &[String]) -> Self {
        let (mut tokens, mut rest) = (Vec::new(), arguments.iter().peekable());
        while let Some(argument) = rest.next() {
            let short = argument
                .strip_prefix('-')
                .filter(|letter| letter.len() == 1 && letter.starts_with(char::is_alphabetic));
            match as_flag(argument).or(short.map(|letter| (if letter == "h" { "help" } else { letter }, None))) {
                _ if argument == "--" => tokens.extend(rest.by_ref().cloned().map(Token::Word)),
                None => tokens.push(Token::Word(argument.clone())),
                Some((name, Some(value))) => tokens.push(Token::Flag(name.to_owned(), Typed::Joined(value.to_owned()))),
                Some((name, None)) => {
                    let is_switch =
                        RESERVED.iter().any(|flag| Some(flag.control) == control_of(name) && flag.value.is_empty());
                    let value = rest.next_if(|next| !is_switch && as_flag(next).is_none());
                    tokens.push(Token::Flag(name.to_owned(), value.cloned().map_or(Typed::Nothing, Typed::Following)));
                }
            }
        }
        Self(tokens)
    }

    /// The words before the first of the command's own flags, which name the command.
    pub fn words(&self) -> Vec<String> {
        let word = |token: &Token| if let Token::Word(word) = token { Some(word.clone()) } else { None };
        self.0.iter().filter(|token| !token.is_reserved()).map_while(word).collect()
    }

    pub fn own_flags(&self) -> impl Iterator<Item = (&String, &Typed)> {
        self.0
            .iter()
            .filter(|token| !token.is_reserved())
            .filter_map(|token| if let Token::Flag(name, value) = token { Some((name, value)) } else { None })
    }

    pub fn all_words(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter_map(|token| if let Token::Word(word) = token { Some(word) } else { None })
    }

    /// `ocli help WORDS` as `ocli WORDS --help`.
    pub fn as_help(&self) -> Self {
        let mut line = self.with_words(1, &[]);
        line.0.retain(|token| !token.is("help"));
        line.0.push(Token::Flag("help".to_owned(), Typed::Nothing));
        line
    }

    /// The line with its first `count` words replaced.
    pub fn with_words(&self, count: usize, words: &[String]) -> Self {
        let mut seen = 0;
        let kept = self.0.iter().filter(|token| {
            seen += usize::from(matches!(token, Token::Word(_)));
            !matches!(token, Token::Word(_)) || seen > count
        });
        Self(words.iter().cloned().map(Token::Word).chain(kept.cloned()).collect())
    }

    pub fn render(&self, redactor: &Redactor) -> String {
        let masked = |token: &Token| match token {
            Token::Flag(flag, Typed::Following(header) | Typed::Joined(header)) if flag == "header" => {
                let name = header.split(':').next().filter(|name| redactor.is_sensitive(name));
                name.map_or_else(
                    || token.arguments(),
                    |name| vec!["--header".to_owned(), format!("{name}: {}", secret::MASK)],
                )
            }
            _ => token.arguments(),
        };
        text::command_line(std::iter::once("ocli".to_owned()).chain(self.0.iter().flat_map(masked)))
    }

    /// The whole command that a next step stands for. `None` where it cannot be spelled from this line.
    pub fn again(&self, again: &Again) -> Option<Self> {
        let mut line = self.clone();
        match again {
            Again::With(setting) => {
                line.0.retain(|token| !token.is(setting.name.flag()));
                line.0.push(Token::of(setting));
            }
            Again::Corrected(corrections) => corrections.iter().try_for_each(|correction| line.correct(correction))?,
            Again::Raw { api, method, url, headers, body } => {
                // What was asked of a write is not asked of the read that looks at its result.
                let of_writes = ["idempotency-key", "if-not-exists", "yes", "content-type"];
                let is_input = |token: &Token| {
                    ["data", "params", "from-file", "api"]
                        .iter()
                        .chain(of_writes.iter().filter(|_| method == "GET"))
                        .any(|name| token.is(name))
                };
                let header_name = |header: &str| header.split(':').next().unwrap_or_default().to_lowercase();
                let is_replaced = |token: &Token| {
                    token.is("header")
                        && token.arguments().last().is_some_and(|old| {
                            headers
                                .iter()
                                .any(|(new, _)| new.to_lowercase() == header_name(old.trim_start_matches("--header=")))
                        })
                };
                line.0.retain(|token| token.is_reserved() && !is_input(token) && !is_replaced(token));
                line.0.splice(..0, ["api", method, url].map(|word| Token::Word(word.to_owned())));
                let headers = headers.iter().map(|(name, value)| Control::Header.set_to(format!("{name}: {value}")));
                let settings = api
                    .iter()
                    .map(|api| Control::Api.set_to(api))
                    .chain(headers)
                    .chain(body.iter().map(|body| Control::Data.set_to(body)));
                line.0.extend(settings.map(|setting| Token::of(&setting)));
            }
        }
        // Resuming into the same file would replace the pages that came first.
        if line.0.iter().any(|token| token.is("page-all") || token.is("page-limit") || token.is("page-bodies"))
            && !matches!(again, Again::Corrected(_) | Again::With(Setting { value: None, .. }))
        {
            line.0.retain(|token| !token.is("output"));
        }
        Some(line)
    }

    fn correct(&mut self, Correction { slip, meant }: &Correction) -> Option<()> {
        let (flag, given) = (meant.name.flag(), meant.value.as_deref().map(typed));
        let is_meant = |token: &Token| match (slip, token) {
            (Slip::Word(meant), Token::Word(typed)) | (Slip::Flag(meant), Token::Flag(typed, _)) => meant == typed,
            (Slip::Value(meant), Token::Flag(name, Typed::Following(typed) | Typed::Joined(typed))) => {
                text::kebab(name) == flag && meant == typed
            }
            _ => false,
        };
        if let Slip::Omission = slip {
            self.0.push(Token::Flag(flag.to_owned(), given?));
            return Some(());
        }
        let token = self.0.iter_mut().rfind(|token| is_meant(token))?;
        let kept = match &*token {
            Token::Word(word) => Typed::Following(word.clone()),
            Token::Flag(_, typed) => typed.clone(),
        };
        *token = Token::Flag(flag.to_owned(), given.unwrap_or(kept));
        Some(())
    }
}
