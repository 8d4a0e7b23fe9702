//! The one error type: a kind that fixes the exit code, a message, and a next step.

use std::fmt::Display;
use std::ops::{Deref, DerefMut};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::secret;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Failed,
    CredentialStore,
    Usage,
    InvalidInput,
    InvalidDescription,
    NotFound,
    Unauthenticated,
    PermissionDenied,
    Conflict,
    AlreadyExists,
    RateLimited,
    Unavailable,
    ConfirmationRequired,
    PolicyDenied,
    BreakerOpen,
    OutcomeUnknown,
    Incomplete,
    /// Whoever read standard output has gone, which ends the work quietly.
    OutputClosed,
}

impl Kind {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::OutputClosed => 0,
            Self::Failed | Self::CredentialStore => 1,
            Self::Usage | Self::InvalidInput | Self::InvalidDescription => 2,
            Self::NotFound => 3,
            Self::Unauthenticated | Self::PermissionDenied => 4,
            Self::Conflict | Self::AlreadyExists => 5,
            Self::RateLimited | Self::Unavailable => 6,
            Self::ConfirmationRequired | Self::PolicyDenied | Self::BreakerOpen => 7,
            Self::OutcomeUnknown | Self::Incomplete => 8,
        }
    }

    pub fn is_temporary(self) -> bool {
        matches!(self, Self::RateLimited | Self::Unavailable)
    }
}

/// A next step that only the interface can spell out, because it repeats what the user typed.
#[derive(Clone, Debug)]
pub enum Again {
    /// The same command, with this flag set.
    With(String, Option<String>),
    /// The same command, with one flag renamed or one value changed.
    Corrected(Vec<Correction>),
    /// A raw call with the same settings.
    Raw { api: Option<String>, method: String, url: String, headers: Vec<String>, body: Option<String> },
}

#[derive(Clone, Debug)]
pub struct Correction {
    pub slip: Slip,
    /// The flag that takes its place.
    pub flag: String,
    /// `None` keeps the value that was typed.
    pub value: Option<String>,
}

/// The part of a line that a correction replaces.
#[derive(Clone, Debug)]
pub enum Slip {
    Flag(String),
    /// One value of the flag that the correction names.
    Value(String),
    Word(String),
    /// Nothing: the flag is added.
    Omission,
}

impl Correction {
    pub fn new(slip: Slip, flag: &str, value: Option<&str>) -> Self {
        Self { slip, flag: flag.to_owned(), value: value.map(str::to_owned) }
    }
}

#[derive(Clone, Debug)]
pub struct Error(Box<Report>);

#[derive(Clone, Debug)]
pub struct Report {
    pub kind: Kind,
    pub message: String,
    pub suggestion: String,
    pub again: Option<Again>,
    pub status: Option<u16>,
    pub request_id: Option<String>,
    pub details: Option<Value>,
    pub idempotency_key: Option<String>,
    /// Seconds that the server asked to wait.
    pub retry_after: Option<u64>,
    pub vendor_codes: Vec<String>,
    /// Whether the ledger gave it, so that it says nothing of the server as it is now.
    pub is_from_ledger: bool,
}

impl Error {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self(Box::new(Report {
            kind,
            message: message.into(),
            suggestion: String::new(),
            again: None,
            status: None,
            request_id: None,
            details: None,
            idempotency_key: None,
            retry_after: None,
            vendor_codes: Vec::new(),
            is_from_ledger: false,
        }))
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Kind::Usage, message)
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::new(Kind::InvalidInput, message)
    }

    pub fn description(message: impl Into<String>) -> Self {
        Self::new(Kind::InvalidDescription, message)
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(Kind::Failed, message)
    }

    /// A failure on one of ocli's own files.
    pub fn storage(action: &str, path: &Path, cause: impl Display) -> Self {
        Self::failed(format!("cannot {action} {}: {cause}", path.display()))
            .suggest("Check the disk's space and permissions, or set OCLI_HOME to a writable folder.")
    }

    /// A failure on a file that the user named.
    pub fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::input(format!("cannot read {}: {cause}", path.display())).suggest("Check the file's path.")
    }

    #[must_use]
    pub fn suggest(mut self, suggestion: impl Into<String>) -> Self {
        self.suggestion = suggestion.into();
        self
    }

    #[must_use]
    pub fn or_suggest(self, suggestion: impl Into<String>) -> Self {
        if self.suggestion.is_empty() { self.suggest(suggestion) } else { self }
    }

    #[must_use]
    pub fn again(mut self, again: Again) -> Self {
        self.again = Some(again);
        self
    }

    /// Says where the failure happened, before its message.
    #[must_use]
    pub fn within(mut self, place: impl Display) -> Self {
        self.message = format!("{place}: {}", self.message);
        self
    }

    #[must_use]
    pub fn into_kind(mut self, kind: Kind) -> Self {
        self.kind = kind;
        self
    }

    /// For a list that failed midway and whose earlier pages are not handed over, so that resuming would lose them.
    #[must_use]
    pub fn without_pages(mut self) -> Self {
        if self.kind != Kind::Incomplete {
            return self;
        }
        self.again = None;
        self.suggest("No page was returned. Run the same call again, or limit its pages.")
    }

    /// Puts in words a next step that on a command line would be a flag.
    #[must_use]
    pub fn spelled_out(self) -> Self {
        match self.again.clone() {
            Some(Again::With(flag, Some(value))) if flag == "idempotency-key" => {
                self.suggest(format!("Send it again with the idempotency_key {value:?}."))
            }
            Some(Again::With(flag, value)) => {
                self.suggest(format!("Send it again with {flag} set to {}.", value.as_deref().unwrap_or("true")))
            }
            Some(Again::Raw { method, url, .. }) => {
                self.suggest(format!("Continue with the command \"{method} {url}\"."))
            }
            _ => self,
        }
    }

    /// The error as users see it, with every known secret masked.
    pub fn to_json(&self) -> Value {
        let suggestion = match self.suggestion.as_str() {
            "" if self.kind.is_temporary() => "Run the same command again.",
            "" if self.kind.exit_code() == 2 => "Correct the input; --help shows what the command takes.",
            "" => "Run the command with --verbose to see more.",
            given => given,
        };
        let mut report = crate::json::without_nulls(json!({
            "error": self.kind,
            "message": self.message,
            "suggestion": suggestion,
            "retryable": self.kind.is_temporary(),
            "status": self.status,
            "request_id": self.request_id,
            "retry_after": self.retry_after,
            "details": self.details,
            "idempotency_key": self.idempotency_key,
        }));
        secret::redact_json(&mut report);
        report
    }
}

impl Deref for Error {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Report {
        &mut self.0
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
