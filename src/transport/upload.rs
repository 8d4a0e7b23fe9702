//! Turns a `Request` into the client's own, with files streamed from disk.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use reqwest::multipart;

use crate::error::{Error, Result};
use crate::model::{Payload, Request, Source, media};

const CHUNK: u64 = 256 << 10;

/// The request, and a count of the file bytes that have been handed to the connection.
pub fn build(client: &reqwest::Client, request: &Request) -> Result<(reqwest::Request, Arc<AtomicU64>)> {
    let sent = Arc::new(AtomicU64::new(0));
    let invalid = |cause: &dyn std::fmt::Display| Error::input(format!("the request cannot be sent: {cause}"));
    let method = reqwest::Method::from_bytes(request.method.as_bytes()).map_err(|cause| invalid(&cause))?;
    let has_body = matches!(request.method.as_str(), "POST" | "PUT" | "PATCH");
    let mut builder = client.request(method, request.url.clone());
    for (name, value) in &request.headers {
        builder = builder.header(name, value.as_bytes());
    }
    let mut content_type = None;
    builder = match &request.payload {
        // Without it, Google's front end and IIS answer 411.
        Payload::None if has_body => builder.header("content-length", 0),
        Payload::None => builder,
        Payload::Whole(source) => builder.header("content-length", source.size()).body(body(source, &sent)?),
        Payload::Parts(parts) => {
            // As browsers write them: UTF-8, with only quotes and line ends escaped.
            let escaped = |name: &str| name.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A");
            let mut form = multipart::Form::new().percent_encode_noop();
            for part in parts {
                let mut field = multipart::Part::stream_with_length(body(&part.source, &sent)?, part.source.size());
                if let Some(name) = &part.file_name {
                    field = field.file_name(escaped(name));
                }
                if let Some(media_type) = &part.media_type {
                    field = field.mime_str(media_type).map_err(|cause| invalid(&cause))?;
                }
                form = form.part(escaped(&part.name), field);
            }
            let declared = request.header("content-type").unwrap_or(media::MULTIPART);
            content_type = format!("{declared}; boundary={}", form.boundary()).parse().ok();
            builder.multipart(form)
        }
    };
    let mut outgoing = builder.build().map_err(|cause| invalid(&super::network::causes(&cause)))?;
    if let Some(content_type) = content_type {
        outgoing.headers_mut().insert(http::header::CONTENT_TYPE, content_type);
    }
    Ok((outgoing, sent))
}

fn body(source: &Source, sent: &Arc<AtomicU64>) -> Result<reqwest::Body> {
    let (path, size) = match source {
        Source::Bytes(bytes) => return Ok(bytes.clone().into()),
        Source::File { path, size } => (path, *size),
    };
    let mut file = std::fs::File::open(path).map_err(|cause| Error::unreadable(path, cause))?.take(size);
    let sent = Arc::clone(sent);
    let chunks = std::iter::from_fn(move || {
        let mut chunk = vec![0; file.limit().min(CHUNK) as usize];
        sent.fetch_add(chunk.len() as u64, Ordering::Relaxed);
        (!chunk.is_empty()).then(|| -> io::Result<Vec<u8>> { file.read_exact(&mut chunk).map(|()| chunk) })
    });
    Ok(reqwest::Body::wrap_stream(futures_util::stream::iter(chunks)))
}
