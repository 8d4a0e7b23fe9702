//! The bytes of a reply as they come off the connection, and the same with its content coding undone.

use std::io::{self, BufRead, Read};
use std::sync::Arc;
use std::time::Duration;

use bytes::{Buf, Bytes};
use flate2::bufread::{MultiGzDecoder, ZlibDecoder};
use tokio::runtime::Runtime;

/// The most that one read gives of a compressed body, however well that is compressed.
const DECODED_CHUNK: usize = 64 << 10;

/// Silence for longer than its patience is `WouldBlock`, after which it can be read again.
pub struct Wire {
    // The reply is dropped before the runtime that it runs on.
    reply: reqwest::Response,
    runtime: Arc<Runtime>,
    patience: Option<Duration>,
    unread: Bytes,
    has_given_bytes: bool,
}

pub enum Decoded {
    Plain(Wire),
    Gzip(Box<MultiGzDecoder<Wire>>),
    Deflate(Box<ZlibDecoder<Wire>>),
}

impl Wire {
    pub fn new(reply: reqwest::Response, runtime: Arc<Runtime>) -> Self {
        Self { reply, runtime, patience: Some(Duration::ZERO), unread: Bytes::new(), has_given_bytes: false }
    }
}

impl BufRead for Wire {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.unread.is_empty() {
            let next = self.runtime.block_on(async {
                match self.patience {
                    Some(patience) => tokio::time::timeout(patience, self.reply.chunk()).await.ok(),
                    None => Some(self.reply.chunk().await),
                }
            });
            match next
                .ok_or(io::ErrorKind::WouldBlock)?
                .map_err(|cause| io::Error::other(super::network::causes(&cause)))?
            {
                Some(chunk) => self.unread = chunk,
                None => break,
            }
        }
        self.has_given_bytes |= !self.unread.is_empty();
        Ok(&self.unread)
    }

    fn consume(&mut self, count: usize) {
        self.unread.advance(count);
    }
}

impl Read for Wire {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}

impl Decoded {
    /// `coding` is the `Content-Encoding`, in lower case. `None` where it is one that cannot be undone here.
    pub fn new(wire: Wire, coding: &str) -> Option<Self> {
        match coding {
            "gzip" | "x-gzip" => Some(Self::Gzip(Box::new(MultiGzDecoder::new(wire)))),
            "deflate" => Some(Self::Deflate(Box::new(ZlibDecoder::new(wire)))),
            _ if coding.contains(',') || ["br", "zstd", "compress", "x-compress"].contains(&coding) => None,
            // Some servers name a charset here.
            _ => Some(Self::Plain(wire)),
        }
    }

    fn wire(&mut self) -> &mut Wire {
        match self {
            Self::Plain(wire) => wire,
            Self::Gzip(decoder) => decoder.get_mut(),
            Self::Deflate(decoder) => decoder.get_mut(),
        }
    }

    /// The next bytes, which are empty only at the end.
    pub fn chunk(&mut self, patience: Option<Duration>) -> io::Result<Bytes> {
        self.wire().patience = patience;
        let decoder: &mut dyn Read = match self {
            Self::Plain(wire) => return wire.fill_buf().map(drop).map(|()| std::mem::take(&mut wire.unread)),
            Self::Gzip(decoder) => decoder,
            Self::Deflate(decoder) => decoder,
        };
        let mut decoded = vec![0; DECODED_CHUNK];
        match decoder.read(&mut decoded) {
            Ok(count) => decoded.truncate(count),
            // A reply with no body has none to decode, whatever its label.
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof && !self.wire().has_given_bytes => {
                decoded.clear()
            }
            Err(cause) => return Err(cause),
        }
        Ok(decoded.into())
    }
}
