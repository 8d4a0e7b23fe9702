//! A reply's body, read a chunk at a time, with a way to look ahead.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use tokio::runtime::Runtime;

use crate::error::{Control, Phrase, phrase};

pub struct Body {
    ahead: VecDeque<Bytes>,
    // The reply is dropped before the runtime that it runs on.
    live: Option<(reqwest::Response, Arc<Runtime>)>,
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
            length,
            patience: None,
            failure: None,
        }
    }

    pub(super) fn live(
        runtime: Arc<Runtime>,
        reply: reqwest::Response,
        length: Option<u64>,
        patience: Option<Duration>,
    ) -> Self {
        Self { ahead: VecDeque::new(), live: Some((reply, runtime)), length, patience, failure: None }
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
        while let Some((reply, runtime)) = &mut self.live {
            let next = runtime.block_on(async {
                match patience {
                    Some(patience) => tokio::time::timeout(patience, reply.chunk()).await.ok(),
                    None => Some(reply.chunk().await),
                }
            })?;
            match next {
                Ok(Some(chunk)) if chunk.is_empty() => {}
                Ok(Some(chunk)) => return Some(Ok(Some(chunk))),
                Ok(None) => self.live = None,
                Err(cause) => {
                    (self.live, self.failure) =
                        (None, Some(phrase!("the reply was cut short: ", super::network::causes(&cause))))
                }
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
