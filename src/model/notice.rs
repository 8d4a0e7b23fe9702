//! What a successful call may have to add on standard error.

use crate::error::Again;

/// Says that the data is not the whole, live answer.
#[derive(Clone, Debug)]
pub struct Notice {
    pub kind: NoticeKind,
    pub message: String,
    /// How to get the rest.
    pub next: Option<Again>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NoticeKind {
    MorePages,
    Mock,
    Replayed,
    Skipped,
}

impl Notice {
    pub fn new(kind: NoticeKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), next: None }
    }

    pub fn more_pages(message: impl Into<String>, next: Option<Again>) -> Self {
        Self { next, ..Self::new(NoticeKind::MorePages, message) }
    }
}
