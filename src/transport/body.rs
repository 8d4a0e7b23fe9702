//! A reply's body, read a chunk at a time, with a way to look ahead.

use std::collections::VecDeque;
use std::time::Duration;

use bytes::Bytes;

use super::wire::Decoded;
use crate::cancellation::Cancellation;
use crate::error::{Control, Phrase, phrase};

pub struct Body {
    ahead: VecDeque<Bytes>,
    live: Option<Decoded>,
    cancellation: Option<Cancellation>,
    /// The length that the server announced.
    pub length: Option<u64>,
    patience: Option<Duration>,
    /// Once reading has failed it keeps failing, so that a broken body never seems to end well.
    failure: Option<Phrase>,
}

impl Body {
    pub fn whole(bytes: Vec<u8>) -> Self {
        let length = Some(bytes.len() as u64);
        Self {
            ahead: Some(Bytes::from(bytes)).filter(|bytes| !bytes.is_empty()).into_iter().collect(),
            live: None,
            cancellation: None,
            length,
            patience: None,
            failure: None,
        }
    }

    pub(super) fn live(source: Decoded, length: Option<u64>, patience: Option<Duration>) -> Self {
        Self { live: Some(source), length, patience, ..Self::whole(Vec::new()) }
    }

    pub fn cancel_on(&mut self, cancellation: Option<Cancellation>) {
        self.cancellation = cancellation;
    }

    /// The next chunk, which is never empty. Silence is a failure unless the body `may_idle`, as a
    /// stream does between its events.
    pub fn chunk(&mut self, may_idle: bool) -> Result<Option<Bytes>, Phrase> {
        let patience = self.patience.filter(|_| !may_idle || self.length.is_some());
        let waited = patience.unwrap_or_default();
        self.chunk_within(patience)
            .unwrap_or_else(|| Err(phrase!("the reply stalled for {waited:?} (", Control::Timeout, ")")))
    }

    /// As `chunk`, but `None` when nothing comes in time.
    pub fn chunk_within(&mut self, patience: Option<Duration>) -> Option<Result<Option<Bytes>, Phrase>> {
        if let Some(chunk) = self.ahead.pop_front() {
            return Some(Ok(Some(chunk)));
        }
        let (tick, mut left) = (self.cancellation.as_ref().map(|_| Cancellation::TICK), patience);
        while let Some(source) = &mut self.live {
            if self.cancellation.as_ref().is_some_and(Cancellation::is_set) {
                (self.live, self.failure) = (None, Some(phrase!("the call was cancelled")));
                break;
            }
            let wait = [left, tick].into_iter().flatten().min();
            match source.chunk(wait) {
                Ok(chunk) if chunk.is_empty() => self.live = None,
                Ok(chunk) => return Some(Ok(Some(chunk))),
                Err(cause) if cause.kind() == std::io::ErrorKind::WouldBlock && wait == left => return None,
                Err(cause) if cause.kind() == std::io::ErrorKind::WouldBlock => {
                    left = left.zip(wait).map(|(left, wait)| left - wait)
                }
                Err(cause) => (self.live, self.failure) = (None, Some(phrase!("the reply was cut short: {cause}"))),
            }
        }
        Some(self.failure.clone().map_or(Ok(None), Err))
    }

    /// Puts bytes back, to be read next.
    pub fn unread(&mut self, chunk: Bytes) {
        if !chunk.is_empty() {
            self.ahead.push_front(chunk);
        }
    }

    /// Reads until the end or until more than `limit` bytes have come, and tells which.
    pub fn read_up_to(&mut self, limit: u64) -> Result<(Vec<u8>, bool), Phrase> {
        let mut bytes = Vec::with_capacity(self.length.unwrap_or(0).min(limit).min(1 << 26) as usize);
        while bytes.len() as u64 <= limit {
            let Some(chunk) = self.chunk(false)? else { return Ok((bytes, true)) };
            bytes.extend_from_slice(&chunk);
        }
        Ok((bytes, false))
    }

    /// The whole body if it is within `limit`. Either way it can still be read.
    pub fn buffer(&mut self, limit: u64) -> Result<Option<Bytes>, Phrase> {
        if self.length.is_some_and(|length| length > limit) {
            return Ok(None);
        }
        let (bytes, is_whole) = self.read_up_to(limit)?;
        let bytes = Bytes::from(bytes);
        self.unread(bytes.clone());
        Ok(is_whole.then_some(bytes))
    }
}
