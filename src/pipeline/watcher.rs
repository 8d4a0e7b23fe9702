//! What the pipeline asks and tells a front end while it sends.

use std::time::Duration;

use crate::cancellation::Cancellation;
use crate::clock::Clock;
use crate::error::{Again, Control, Error, Kind, Result, phrase};

/// Hears how the sending goes, and answers the questions that only a front end can. By default it shows
/// nothing and agrees to nothing.
pub trait Watcher {
    /// Asks whether something destructive may be done. `what` names it, with secrets masked.
    fn confirm(&mut self, _what: &str) -> Consent {
        Consent::NobodyToAsk
    }

    /// Whether a person can be given a resource to edit.
    fn can_edit(&self) -> bool {
        false
    }

    /// Lets a person change a resource, and gives it as they left it.
    fn edit(&mut self, _resource: &serde_json::Value) -> Result<serde_json::Value> {
        Err(Error::usage("there is nobody to edit it"))
    }

    /// Part of a request's body has left.
    fn uploading(&mut self, _sent: u64, _total: u64) {}

    /// An attempt is over, and so is its upload.
    fn attempted(&mut self) {}

    /// An attempt failed, and is made again after `pause`.
    fn retrying(&mut self, _cause: &Error, _pause: Duration) {}

    /// A job is being waited for. This is told at the start, and after each look at the job.
    fn waiting(&mut self, _state: &str, _waited: Duration) {}

    /// That wait is over.
    fn waited(&mut self) {}

    /// Writes are about to begin that should be stopped through `is_asked_to_stop`, and not cut off.
    fn writes_begin(&mut self) {}

    /// Whether no further write is to be begun.
    fn is_asked_to_stop(&self) -> bool {
        false
    }

    /// What ends the order's waits early, if anything can.
    fn cancellation(&self) -> Option<Cancellation> {
        None
    }
}

/// Sleeps, and fails as soon as the order is cancelled.
pub fn pause(watcher: &dyn Watcher, clock: &dyn Clock, mut length: Duration) -> Result<()> {
    let Some(cancellation) = watcher.cancellation() else {
        clock.sleep(length);
        return Ok(());
    };
    while !cancellation.is_set() {
        if length.is_zero() {
            return Ok(());
        }
        clock.sleep(length.min(Cancellation::TICK));
        length = length.saturating_sub(Cancellation::TICK);
    }
    Err(Error::failed("the call was cancelled"))
}

/// The answer to [`Watcher::confirm`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Consent {
    /// Go ahead.
    Given,
    /// A person was asked, and said no.
    Refused,
    /// Nobody can be asked.
    NobodyToAsk,
}

pub fn require_consent(watcher: &mut dyn Watcher, what: &str) -> Result<()> {
    let message = match watcher.confirm(what) {
        Consent::Given => return Ok(()),
        Consent::Refused => phrase!("not confirmed; nothing was sent"),
        Consent::NobodyToAsk => phrase!("{what} is destructive and needs ", Control::Yes, "; nothing was sent"),
    };
    Err(Error::new(Kind::ConfirmationRequired, message).suggest(Again::with(Control::Yes)))
}

/// For the reads that ocli makes on its own account.
pub struct Unwatched;

impl Watcher for Unwatched {}
