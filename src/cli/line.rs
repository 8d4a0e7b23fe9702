//! The line as it was typed. It is split without knowing the command, since reserved flags may stand
//! anywhere, and it can be written out again with a change, as a suggestion.

use std::sync::OnceLock;

use super::options::RESERVED;
use crate::error::{Again, Control, Correction, Name, Setting, Slip};
use crate::request::Typed;
use crate::secret::Redactor;
use crate::{json, text};

#[derive(Clone, Debug)]
pub enum Token {
    Word(String),
    Flag(String, Typed),
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub tokens: Vec<Token>,
    /// The controls whose names the command's own inputs have taken, once the command is known.
    pub taken: OnceLock<Vec<Control>>,
}

/// `--name` or `--name=value`. Text such as `--- heading` or `-5` is a value.
fn as_flag(argument: &str) -> Option<(&str, Option<&str>)> {
    let flag = argument.strip_prefix("--")?;
    let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
    (!name.is_empty() && !name.starts_with('-') && !name.contains(char::is_whitespace)).then_some((name, value))
}

/// What stands before a control's name on a command that has an input of that name.
pub const OWN_PREFIX: &str = "ocli-";

/// The control that a token's name stands for.
pub fn control_of(flag: &str) -> Option<Control> {
    Control::reserving(flag)
        .or_else(|| Control::named(flag.strip_prefix(OWN_PREFIX)?).filter(|control| control.yields()))
}

/// A token holds a control that yields under its prefix, so that it is never mistaken for an input.
fn held_name(name: &Name) -> String {
    match name {
        Name::Control(control) if control.yields() => format!("{OWN_PREFIX}{}", control.name()),
        _ => name.flag().to_owned(),
    }
}

/// A switch takes its value only after `=`.
fn typed(value: &str) -> Typed {
    if value.parse::<bool>().is_ok() { Typed::Joined(value.to_owned()) } else { Typed::Following(value.to_owned()) }
}

impl Token {
    pub fn of(Setting { name, value }: &Setting) -> Self {
        Self::Flag(held_name(name), value.as_deref().map_or(Typed::Nothing, typed))
    }

    pub fn control(&self) -> Option<Control> {
        if let Self::Flag(name, _) = self { control_of(name) } else { None }
    }

    pub fn is_reserved(&self) -> bool {
        self.control().is_some()
    }

    pub fn is(&self, flag: &str) -> bool {
        matches!(self, Self::Flag(name, _) if name == flag)
    }

    pub fn holds_secret(&self, redactor: &Redactor) -> bool {
        let (name, value) = match self {
            Self::Flag(name, Typed::Following(value) | Typed::Joined(value)) => (name.as_str(), value),
            Self::Word(word) => ("", word),
            Self::Flag(..) => return false,
        };
        let is_named_so = match value.split_once('?') {
            _ if self.is("header") => redactor.is_sensitive_header(value.split(':').next().unwrap_or_default()),
            Some((_, query)) if redactor.masked_pairs(query) != query => true,
            _ => {
                let parsed = json::parse(value).ok().filter(|parsed| !parsed.is_number());
                redactor.mask_fields(name, &mut parsed.unwrap_or_else(|| value.as_str().into()))
                    || redactor.is_key_name(name)
            }
        };
        is_named_so || redactor.redact_unmistakable(value) != *value
    }

    pub fn arguments(&self) -> Vec<String> {
        match self {
            Self::Word(word) => vec![word.clone()],
            Self::Flag(name, Typed::Nothing) => vec![format!("--{name}")],
            Self::Flag(name, Typed::Json(value)) => vec![format!("--{name}={}", json::to_text(value))],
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
    /// A flag with the name of a control that is `taken` is one of the command's own.
    pub fn read(arguments: &[String], taken: &[Control]) -> Self {
        let held = |name: &str| match Control::named(name) {
            Some(control) if !taken.contains(&control) => held_name(&Name::Control(control)),
            _ => name.to_owned(),
        };
        let (mut tokens, mut rest) = (Vec::new(), arguments.iter().peekable());
        while let Some(argument) = rest.next() {
            let short = argument
                .strip_prefix('-')
                .filter(|letter| letter.len() == 1 && letter.starts_with(char::is_alphabetic));
            match as_flag(argument).or(short.map(|letter| (if letter == "h" { "help" } else { letter }, None))) {
                _ if argument == "--" => tokens.extend(rest.by_ref().cloned().map(Token::Word)),
                None => tokens.push(Token::Word(argument.clone())),
                Some((name, Some(value))) => tokens.push(Token::Flag(held(name), Typed::Joined(value.to_owned()))),
                Some((name, None)) => {
                    let name = held(name);
                    let is_switch =
                        RESERVED.iter().any(|flag| Some(flag.control) == control_of(&name) && flag.value.is_empty());
                    let value = rest.next_if(|next| !is_switch && as_flag(next).is_none());
                    tokens.push(Token::Flag(name, value.cloned().map_or(Typed::Nothing, Typed::Following)));
                }
            }
        }
        Self { tokens, taken: OnceLock::new() }
    }

    /// The words of a token as they must be typed for this line's command.
    pub fn spell(&self, token: &Token) -> Vec<String> {
        let Token::Flag(name, value) = token else { return token.arguments() };
        let is_free = |control: &Control| self.taken.get().is_none_or(|taken| !taken.contains(control));
        let name = control_of(name).filter(is_free).map_or(name.as_str(), |control| control.name());
        Token::Flag(name.to_owned(), value.clone()).arguments()
    }

    /// The words before the first of the command's own flags, which name the command.
    pub fn words(&self) -> Vec<String> {
        let word = |token: &Token| if let Token::Word(word) = token { Some(word.clone()) } else { None };
        self.tokens.iter().filter(|token| !token.is_reserved()).map_while(word).collect()
    }

    pub fn own_flags(&self) -> impl Iterator<Item = (&String, &Typed)> {
        self.tokens
            .iter()
            .filter(|token| !token.is_reserved())
            .filter_map(|token| if let Token::Flag(name, value) = token { Some((name, value)) } else { None })
    }

    pub fn all_words(&self) -> impl Iterator<Item = &String> {
        self.tokens.iter().filter_map(|token| if let Token::Word(word) = token { Some(word) } else { None })
    }

    /// `ocli help WORDS` as `ocli WORDS --help`.
    pub fn as_help(&self) -> Self {
        let mut line = self.with_words(1, &[]);
        line.tokens.retain(|token| !token.is("help"));
        line.tokens.push(Token::Flag("help".to_owned(), Typed::Nothing));
        line
    }

    /// The line with its first `count` words replaced.
    pub fn with_words(&self, count: usize, words: &[String]) -> Self {
        let mut seen = 0;
        let kept = self.tokens.iter().filter(|token| {
            seen += usize::from(matches!(token, Token::Word(_)));
            !matches!(token, Token::Word(_)) || seen > count
        });
        Self { tokens: words.iter().cloned().map(Token::Word).chain(kept.cloned()).collect(), ..Self::default() }
    }

    pub fn arguments(&self) -> Vec<String> {
        self.tokens.iter().flat_map(|token| self.spell(token)).collect()
    }

    pub fn render(&self) -> String {
        text::command_line(std::iter::once("ocli".to_owned()).chain(self.arguments()))
    }

    /// Such a line is never shown. With a mask in its place, whoever ran it would send the mask.
    pub fn holds_secret(&self, redactor: &Redactor) -> bool {
        self.tokens.iter().any(|token| token.holds_secret(redactor))
    }

    /// The whole command that a next step stands for. `None` where it cannot be spelled from this line.
    pub fn again(&self, again: &Again) -> Option<Self> {
        let mut line = self.clone();
        match again {
            Again::With(setting) => line.set(setting),
            Again::WithAll(settings) => settings.iter().for_each(|setting| line.set(setting)),
            Again::Corrected(corrections) => corrections.iter().try_for_each(|correction| line.correct(correction))?,
            Again::Raw { api, method, url, headers, body, with } => {
                // What was asked of a write is not asked of the read that looks at its result.
                let of_writes = [
                    "idempotency-key",
                    "if-not-exists",
                    "yes",
                    "content-type",
                    "ocli-match-on",
                    "ocli-edit-with",
                    "ocli-each-row",
                ];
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
                line.tokens.retain(|token| token.is_reserved() && !is_input(token) && !is_replaced(token));
                line.tokens.splice(..0, ["api", method, url].map(|word| Token::Word(word.to_owned())));
                let headers = headers.iter().map(|(name, value)| Control::Header.set_to(format!("{name}: {value}")));
                let settings = api
                    .iter()
                    .map(|api| Control::Api.set_to(api))
                    .chain(headers)
                    .chain(body.iter().map(|body| Control::Data.set_to(body)));
                line.tokens.extend(settings.map(|setting| Token::of(&setting)));
                with.iter().for_each(|setting| line.set(setting));
                line.taken = OnceLock::new();
            }
        }
        // Resuming into the same file would replace the pages that came first.
        if line
            .tokens
            .iter()
            .any(|token| matches!(token.control(), Some(Control::PageAll | Control::PageLimit | Control::PageBodies)))
            && !matches!(again, Again::Corrected(_) | Again::With(Setting { value: None, .. }))
        {
            line.tokens.retain(|token| !token.is("output"));
        }
        Some(line)
    }

    fn set(&mut self, setting: &Setting) {
        self.tokens.retain(|token| !token.is(&held_name(&setting.name)));
        self.tokens.push(Token::of(setting));
    }

    fn correct(&mut self, Correction { slip, meant }: &Correction) -> Option<()> {
        let (flag, given) = (held_name(&meant.name), meant.value.as_deref().map(typed));
        let is_meant = |token: &Token| match (slip, token) {
            (Slip::Word(meant), Token::Word(typed)) | (Slip::Flag(meant), Token::Flag(typed, _)) => meant == typed,
            (Slip::Value(meant), Token::Flag(name, Typed::Following(typed) | Typed::Joined(typed))) => {
                text::kebab(name) == flag && meant == typed
            }
            _ => false,
        };
        if let Slip::Omission = slip {
            self.tokens.push(Token::Flag(flag, given?));
            return Some(());
        }
        let token = self.tokens.iter_mut().rfind(|token| is_meant(token))?;
        let kept = match &*token {
            Token::Word(word) => Typed::Following(word.clone()),
            Token::Flag(_, typed) => typed.clone(),
        };
        *token = Token::Flag(flag, given.unwrap_or(kept));
        Some(())
    }
}
