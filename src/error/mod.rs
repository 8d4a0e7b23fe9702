//! The one error type: its kind, what is wrong, what to do next, and what became of the write.

mod hint;
mod name;
mod phrase;
mod plain;

use std::fmt::Display;
use std::ops::{Deref, DerefMut};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use hint::{Again, ApiChoice, Correction, Hint, Login, LoginWay, Slip, Task};
pub use name::{Control, InputName, Name, Setting};
pub(crate) use phrase::phrase;
pub use phrase::{Phrase, Spelling, Term};
pub use plain::Plain;

use crate::secret::Redactor;

/// A result whose error is ocli's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of failure it is. `docs/errors.md` gives each one's exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// None of the others.
    Failed,
    /// The credential store is locked or damaged.
    CredentialStore,
    /// The job that a write started has failed, or was cancelled.
    JobFailed,
    /// A wrong command or setting.
    Usage,
    /// Input that was refused, here or by the server.
    InvalidInput,
    /// A description, overlay or shortcut that cannot be used.
    InvalidDescription,
    /// The resource does not exist.
    NotFound,
    /// There is no credential, or it was not accepted.
    Unauthenticated,
    /// The credential may not do this.
    PermissionDenied,
    /// The resource is in another state, or the key was used for another request.
    Conflict,
    /// What was to be made is there already.
    AlreadyExists,
    /// The server asks for fewer calls.
    RateLimited,
    /// The server could not be reached, or could not answer for now.
    Unavailable,
    /// A destructive call that nobody agreed to.
    ConfirmationRequired,
    /// A policy forbids the call.
    PolicyDenied,
    /// Too many writes were made in a short time.
    BreakerOpen,
    /// A write may or may not have happened.
    OutcomeUnknown,
    /// Only part of the pages, stream, steps or batch came through.
    Incomplete,
    /// A job was not seen to end.
    StillRunning,
    /// Whoever read the output has gone, which ends the work quietly.
    OutputClosed,
}

impl Kind {
    /// Whether the same order may well succeed later, and is safe to give again.
    pub fn is_temporary(self) -> bool {
        matches!(self, Self::RateLimited | Self::Unavailable)
    }

    /// Whether what the caller gave must be corrected.
    pub fn is_mistake(self) -> bool {
        matches!(self, Self::Usage | Self::InvalidInput | Self::InvalidDescription)
    }

    /// Whether another credential would help.
    pub fn is_about_access(self) -> bool {
        matches!(self, Self::Unauthenticated | Self::PermissionDenied)
    }

    /// Whether some of the work was done, or may have been.
    pub fn is_partial(self) -> bool {
        matches!(self, Self::OutcomeUnknown | Self::Incomplete | Self::StillRunning)
    }
}

/// What a failed order did to the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effect {
    /// Nothing: it only reads, or its writes never left, were refused, or were undone.
    #[default]
    NotSent,
    /// A write may have been made, and only a look at the server can tell.
    InDoubt,
    /// A write was made or may have been, and the same order with its idempotency key repeats none.
    Resendable,
    /// A write was made, and the same order would make it again.
    Done,
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// What is wrong.
    pub text: Phrase,
    /// The input that it is about, where it is about one.
    pub input: Option<InputName>,
}

impl<T: Into<Phrase>> From<T> for Fault {
    fn from(text: T) -> Self {
        Self { text: text.into(), input: None }
    }
}

/// A failure. Its fields are those of [`Report`], which is boxed to keep results small.
#[derive(Clone, Debug)]
pub struct Error(Box<Report>);

/// All that is known of a failure.
#[derive(Clone, Debug)]
pub struct Report {
    /// What sort of failure it is.
    pub kind: Kind,
    /// Where it happened, such as a shortcut's step, the outermost first.
    pub places: Vec<Phrase>,
    /// What is wrong. Input is checked whole, so there may be several.
    pub faults: Vec<Fault>,
    /// Sentences that follow the faults, such as which writes are left standing.
    pub remarks: Vec<Phrase>,
    /// What to do next.
    pub hint: Option<Hint>,
    /// What it did to the server.
    pub effect: Effect,
    /// The HTTP status, where a server answered.
    pub status: Option<u16>,
    /// The server's own id for the request.
    pub request_id: Option<String>,
    /// The server's own answer.
    pub details: Option<Value>,
    /// The key that the write was sent with.
    pub idempotency_key: Option<String>,
    /// Seconds that the server asked to wait.
    pub retry_after: Option<u64>,
    /// The API's own error codes.
    pub vendor_codes: Vec<String>,
    /// Whether the server said no more than its status does.
    pub is_unexplained: bool,
    /// Whether the server said that trying again at once is of no use.
    pub is_final: bool,
    /// Whether the ledger gave it, so that it says nothing of the server as it is now.
    pub is_from_ledger: bool,
}

impl Error {
    /// An error with one fault.
    pub fn new(kind: Kind, fault: impl Into<Fault>) -> Self {
        Self::of_faults(kind, vec![fault.into()])
    }

    /// An error with several faults.
    pub fn of_faults(kind: Kind, faults: Vec<Fault>) -> Self {
        Self(Box::new(Report {
            kind,
            places: Vec::new(),
            faults,
            remarks: Vec::new(),
            hint: None,
            effect: Effect::NotSent,
            status: None,
            request_id: None,
            details: None,
            idempotency_key: None,
            retry_after: None,
            vendor_codes: Vec::new(),
            is_unexplained: false,
            is_final: false,
            is_from_ledger: false,
        }))
    }

    pub(crate) fn usage(fault: impl Into<Fault>) -> Self {
        Self::new(Kind::Usage, fault)
    }

    pub(crate) fn input(fault: impl Into<Fault>) -> Self {
        Self::new(Kind::InvalidInput, fault)
    }

    pub(crate) fn description(fault: impl Into<Fault>) -> Self {
        Self::new(Kind::InvalidDescription, fault)
    }

    /// An error of no particular kind.
    pub fn failed(fault: impl Into<Fault>) -> Self {
        Self::new(Kind::Failed, fault)
    }

    /// A failure on one of ocli's own files.
    pub(crate) fn storage(action: &str, path: &Path, cause: impl Display) -> Self {
        Self::failed(format!("cannot {action} {}: {cause}", path.display()))
            .suggest("Check the disk's space and permissions, or set OCLI_HOME to a writable folder.")
    }

    /// A failure on a file that the user named.
    pub fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::input(format!("cannot read {}: {cause}", path.display())).suggest("Check the file's path.")
    }

    /// Sets the next step.
    #[must_use]
    pub fn suggest(mut self, hint: impl Into<Hint>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    #[must_use]
    pub(crate) fn or_suggest(self, hint: impl Into<Hint>) -> Self {
        if self.hint.is_none() { self.suggest(hint) } else { self }
    }

    /// Says where the failure happened.
    #[must_use]
    pub(crate) fn within(mut self, place: impl Into<Phrase>) -> Self {
        self.places.insert(0, place.into());
        self
    }

    /// Adds an aside, in brackets, to the last thing said.
    pub(crate) fn add_aside(&mut self, aside: impl Into<Phrase>) {
        let Report { faults, remarks, .. } = &mut *self.0;
        if let Some(last) = remarks.last_mut().or(faults.last_mut().map(|fault| &mut fault.text)) {
            last.push(phrase!(" (", aside.into(), ")"));
        }
    }

    #[must_use]
    pub(crate) fn into_kind(mut self, kind: Kind) -> Self {
        self.kind = kind;
        self
    }

    #[must_use]
    pub(crate) fn with_effect(mut self, effect: Effect) -> Self {
        self.effect = effect;
        self
    }

    /// The places, faults and remarks as one text.
    pub fn message(&self) -> Phrase {
        self.message_with("; ", ". ")
    }

    /// The same, with each fault and each remark on a line of its own.
    pub fn message_in_lines(&self) -> Phrase {
        self.message_with("\n", ".\n")
    }

    fn message_with(&self, between_faults: &str, before_remark: &str) -> Phrase {
        let faults = Phrase::join(self.faults.iter().map(|fault| fault.text.clone()), between_faults);
        let located = Phrase::join(self.places.iter().cloned().chain([faults]), ": ");
        Phrase::join(std::iter::once(located).chain(self.remarks.iter().cloned()), before_remark)
    }

    /// The next step in a front end's spelling. An error with no hint of its own gets its kind's.
    pub fn suggestion(&self, spelling: &dyn Spelling) -> String {
        let usual = || match self.kind {
            kind if kind.is_temporary() => phrase!("Run the same command again."),
            kind if kind.is_mistake() => {
                phrase!("Correct the input; ", Control::Help, " shows what the command takes.")
            }
            _ => phrase!("Run the command with ", Control::Verbose, " to see more."),
        };
        self.hint.as_ref().and_then(|hint| hint.spell(spelling)).unwrap_or_else(|| usual().spell(spelling))
    }

    /// The error with the secrets that `redactor` knows masked.
    #[must_use]
    pub(crate) fn masked(mut self, redactor: &Redactor) -> Self {
        let Report { places, faults, remarks, hint, details, .. } = &mut *self.0;
        let advice = if let Some(Hint::Advice(advice)) = hint { Some(advice) } else { None };
        let texts = places.iter_mut().chain(faults.iter_mut().map(|fault| &mut fault.text)).chain(remarks);
        texts.chain(advice).for_each(|text| text.mask(redactor));
        details.iter_mut().for_each(|details| redactor.redact_json(details));
        self
    }

    /// The error as `docs/errors.md` describes it. A front end's spelling may repeat a secret that was typed,
    /// so the whole is masked once more.
    pub(crate) fn to_json(&self, spelling: &dyn Spelling, redactor: &Redactor) -> Value {
        let mut report = crate::json::without_nulls(json!({
            "error": self.kind,
            "message": self.message().spell(spelling),
            "suggestion": "",
            "retryable": self.kind.is_temporary(),
            "status": self.status,
            "request_id": self.request_id,
            "retry_after": self.retry_after,
            "details": self.details,
            "idempotency_key": self.idempotency_key,
        }));
        redactor.redact_json(&mut report);
        // It may be run as it stands, so a word that only equals a password must stay.
        report["suggestion"] = redactor.redact_unmistakable(&self.suggestion(spelling)).into();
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
        f.write_str(&self.message().spell(&Plain))
    }
}

impl std::error::Error for Error {}
