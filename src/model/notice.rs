//! What a successful call may have to add to its data.

use serde_json::{Value, json};

use crate::error::{Again, Control, Phrase, Spelling, phrase};
use crate::secret::Redactor;

/// Says that the data is not the whole, live answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    /// In what way it is not.
    pub kind: NoticeKind,
    /// The same in words.
    pub message: Phrase,
    /// How to get the rest.
    pub next: Option<Again>,
    /// The reply's status, where it had no body to tell by.
    pub status: Option<u16>,
    /// Where the reply says that the result, or the job that makes it, is.
    pub location: Option<String>,
}

/// In what way data is not the whole, live answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NoticeKind {
    /// It is only part of a list.
    MorePages,
    /// It is made up from the description.
    Mock,
    /// It is the stored reply to an earlier call with the same key.
    Replayed,
    /// There is none, since what was to be made exists already.
    Skipped,
    /// The reply has more than was printed, or lacks a part that was asked for.
    Omitted,
    /// The write was accepted, and is not finished.
    Pending,
    /// There is none, and a header says where the result is.
    NoBody,
    /// There is none, since the caller's copy is current.
    NotModified,
}

impl Notice {
    pub(crate) fn new(kind: NoticeKind, message: impl Into<Phrase>) -> Self {
        Self { kind, message: message.into(), next: None, status: None, location: None }
    }

    pub(crate) fn more_pages(message: impl Into<Phrase>, next: Option<Again>) -> Self {
        Self { next, ..Self::new(NoticeKind::MorePages, message) }
    }

    /// For one page of a list that could be had whole. `sign` is what shows that there is more.
    pub(crate) fn one_page(sign: &str, next: Option<Again>) -> Self {
        Self::more_pages(phrase!("{sign}; add ", Control::PageAll, " to get them all"), next)
    }

    /// One notice that also says what another does.
    pub(crate) fn and(self, other: Option<Self>) -> Self {
        Self { message: phrase!(self.message, other.map(|other| phrase!("; ", other.message))), ..self }
    }

    pub(crate) fn mock() -> Self {
        Self::new(NoticeKind::Mock, "this is made up from the description; nothing was sent")
    }

    pub(crate) fn to_json(&self, spelling: &dyn Spelling, redactor: &Redactor) -> Value {
        let next = self.next.as_ref().and_then(|next| spelling.again(next));
        crate::json::without_nulls(json!({
            "notice": self.kind,
            "message": redactor.redact(&self.message.spell(spelling)),
            "status": self.status,
            "location": self.location.as_deref().map(|location| redactor.redact_unmistakable(location)),
            "next": next.map(|next| redactor.redact_unmistakable(&next)),
        }))
    }
}
