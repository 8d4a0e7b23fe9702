//! The keys that `config set` knows, and what each may hold.

use serde_json::Value;

use crate::error::{Control, Error, Result, Task, phrase};
use crate::{json, model, text};

#[derive(Clone, Copy)]
enum Holds {
    Text,
    Url,
    Proxy,
    File,
    Count,
    Seconds,
    Switch,
    Patterns,
    OneOf(&'static [&'static str]),
}

pub const POLICY_KEYS: [&str; 6] = ["read-only", "allow", "deny", "max-destructive", "max-writes", "breaker-window"];

/// The policy that one profile may add.
const PROFILE_POLICY_KEYS: [&str; 3] = ["read-only", "allow", "deny"];

/// Keys that end in a name of the user's choosing.
const FAMILIES: [&str; 4] = ["server.", "default.", "header.", "auth.param."];

const KEYS: [(&str, Holds); 37] = [
    ("base-url", Holds::Url),
    ("timeout", Holds::Seconds),
    ("retries", Holds::Count),
    ("max-retry-wait", Holds::Seconds),
    ("ca-file", Holds::File),
    ("client-cert", Holds::File),
    ("client-key", Holds::File),
    ("proxy", Holds::Proxy),
    ("as", Holds::OneOf(&["user", "bot"])),
    ("token-command", Holds::Text),
    ("credential-store", Holds::OneOf(&["auto", "keyring", "file"])),
    ("auth.scheme", Holds::Text),
    ("auth.type", Holds::OneOf(&["bearer", "basic", "api-key", "aws-sigv4", "none"])),
    ("auth.in", Holds::OneOf(&["header", "query", "cookie"])),
    ("auth.name", Holds::Text),
    ("auth.prefix", Holds::Text),
    ("auth.client-id", Holds::Text),
    ("auth.scopes", Holds::Text),
    ("auth.issuer", Holds::Url),
    ("auth.authorization-url", Holds::Url),
    ("auth.token-url", Holds::Url),
    ("auth.device-url", Holds::Url),
    ("auth.revocation-url", Holds::Url),
    ("auth.redirect-uri", Holds::Url),
    ("auth.client-auth", Holds::OneOf(&["basic", "body"])),
    ("auth.key-file", Holds::File),
    ("auth.subject", Holds::Text),
    ("auth.region", Holds::Text),
    ("auth.service", Holds::Text),
    ("auth.aws-profile", Holds::Text),
    ("profile", Holds::Text),
    ("read-only", Holds::Switch),
    ("allow", Holds::Patterns),
    ("deny", Holds::Patterns),
    ("max-destructive", Holds::Count),
    ("max-writes", Holds::Count),
    ("breaker-window", Holds::Seconds),
];

/// A known key, without its API's name.
pub struct Key<'a> {
    pub name: &'a str,
    holds: Holds,
}

impl<'a> Key<'a> {
    pub fn parse(name: &'a str) -> Result<Self> {
        if let Some(control) = name.strip_prefix("default.").and_then(Control::reserving) {
            return Err(Error::usage(phrase!("default.FLAG is for an API's own flags, and ", control, " is ocli's"))
                .suggest(Task::ExplainSettings));
        }
        let in_family = FAMILIES.iter().any(|family| name.strip_prefix(family).is_some_and(|rest| !rest.is_empty()));
        if let Some(holds) =
            KEYS.iter().find(|(key, _)| *key == name).map(|(_, holds)| *holds).or(in_family.then_some(Holds::Text))
        {
            return Ok(Self { name, holds });
        }
        let all: Vec<_> = Self::names().collect();
        let suggestion = match &text::nearest(name, all.iter().copied())[..] {
            _ if name == "token" || crate::secret::is_sensitive_name(name) => {
                phrase!("Secrets are not configuration: ", Task::ExplainLogin)
            }
            [] => phrase!("The keys are ", all.join(", "), "."),
            near => phrase!("Did you mean ", near.join(" or "), "?"),
        };
        Err(Error::usage(format!("{name:?} is not a configuration key")).suggest(suggestion))
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        KEYS.iter().map(|(key, _)| *key).chain(FAMILIES)
    }

    pub fn is_policy(&self) -> bool {
        POLICY_KEYS.contains(&self.name)
    }

    /// Whether it can only be set for the API as a whole.
    pub fn is_api_wide(&self) -> bool {
        self.name == "profile" || self.is_policy() && !PROFILE_POLICY_KEYS.contains(&self.name)
    }

    /// The value that `typed` stands for. It also checks what a person wrote in the file.
    pub fn value(&self, typed: &str) -> Result<Value> {
        let wrong = |expected: &str| Error::usage(format!("{} must be {expected}, not {typed:?}", self.name));
        let is_seconds =
            |number: &serde_json::Number| number.as_f64().is_some_and(|seconds| (0.0..1e9).contains(&seconds));
        match self.holds {
            _ if typed.contains(char::is_control) && self.name != "token-command" => {
                Err(wrong("free of control characters"))
            }
            _ if self.name.strip_prefix("header.").is_some_and(|name| http::HeaderName::try_from(name).is_err()) => {
                Err(Error::usage(format!("{:?} does not name a header", self.name)))
            }
            Holds::Patterns if !typed.contains(|letter: char| letter.is_alphabetic() || "*[".contains(letter)) => {
                Err(wrong("one or more patterns"))
            }
            Holds::Text => Ok(typed.into()),
            Holds::Url => {
                model::http_url(typed).map(|_| typed.into()).map_err(|cause| Error::usage(cause).within(self.name))
            }
            Holds::Proxy => url::Url::parse(typed).map(|_| typed.into()).map_err(|_| wrong("a URL")),
            Holds::File => {
                std::path::absolute(typed).map(|path| path.to_string_lossy().into()).map_err(|_| wrong("a path"))
            }
            Holds::Count => typed.parse::<u32>().map(Value::from).map_err(|_| wrong("a whole number")),
            Holds::Seconds => {
                typed.parse().ok().filter(is_seconds).map(Value::Number).ok_or_else(|| wrong("a number of seconds"))
            }
            Holds::Switch => typed.parse::<bool>().map(Value::from).map_err(|_| wrong("true or false")),
            Holds::Patterns if json::looks_structured(typed) => serde_json::from_str::<Vec<String>>(typed)
                .map(Value::from)
                .map_err(|_| wrong("a JSON array of patterns")),
            Holds::Patterns => Ok(typed.split(',').map(str::trim).filter(|pattern| !pattern.is_empty()).collect()),
            Holds::OneOf(choices) => {
                choices.contains(&typed).then(|| typed.into()).ok_or_else(|| wrong(&choices.join(" or ")))
            }
        }
    }

    /// Whether this value of it is not to be shown or shared.
    pub fn is_secret(name: &str, value: &Value) -> bool {
        let is_named_so = name.split_once('.').is_some_and(|(family, own)| match family {
            "header" => crate::secret::is_sensitive_header(own),
            "auth" => own.strip_prefix("param.").is_some_and(crate::secret::is_sensitive_name),
            _ => crate::secret::is_sensitive_name(own),
        });
        is_named_so || name == "proxy" && json::to_text(value).contains('@')
    }

    pub fn names_a_server(&self) -> bool {
        self.name == "base-url" || self.name.starts_with("server.")
    }

    pub fn names_a_file(&self) -> bool {
        matches!(self.holds, Holds::File)
    }
}
