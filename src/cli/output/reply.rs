//! Prints a reply as it is read: byte for byte, or value by value.

use serde_json::{Value, json};

use super::{Format, Printer, Progress};
use crate::error::{Again, Control, Error, Kind, Phrase, Result};
use crate::model::Rows;
use crate::secret::Redactor;
use crate::transport::{Reply, Response, Shape};
use crate::{json, text};

fn cut_short(cause: Phrase) -> Error {
    Error::new(Kind::Incomplete, cause).suggest("What was printed is only part of the reply.")
}

impl Printer {
    /// Prints a reply, as it is read.
    pub fn reply(&mut self, reply: &mut Reply) -> Result<()> {
        if reply.is_stand_in {
            self.spare_file();
        }
        let saves_as_it_is = self.options.file.is_some() && !self.transforms();
        if saves_as_it_is {
            reply.keep_as_it_came();
        }
        if self.options.include_headers {
            let mut envelope = envelope(&reply.response, &self.world.redactor);
            if saves_as_it_is {
                self.world.stdout.write(format!("{envelope}\n"))?;
            } else if matches!(reply.shape, Shape::Json | Shape::Opaque) {
                envelope["body"] = reply.value().map_err(cut_short)?;
                self.rows = Rows::default();
                return self.value(&envelope);
            } else {
                self.sink.write_line(envelope.to_string().as_bytes())?;
            }
        }
        let is_large = reply.shape == Shape::Json && reply.first().is_none();
        let passes_through = self.format == Format::Json && !self.transforms();
        match reply.shape {
            _ if saves_as_it_is => self.copy(reply),
            Shape::Opaque if self.transforms() => self.opaque_as_json(reply),
            Shape::Opaque => self.copy(reply),
            _ if is_large && passes_through => self.copy(reply),
            _ => self.values(reply),
        }
    }

    /// Byte for byte, in constant memory.
    fn copy(&mut self, reply: &mut Reply) -> Result<()> {
        let progress = Progress::bytes(&self.world, reply.response.body.length, !self.sink.is_terminal());
        let (mut copied, mut text_decoder) =
            (0, self.sink.is_terminal().then(|| reply.charset_as_read().new_decoder()));
        let mut ends_line = true;
        while let Some(chunk) = reply.chunk().map_err(cut_short)? {
            ends_line = chunk.ends_with(b"\n");
            if let Some(decoder) = &mut text_decoder {
                let mut text = String::with_capacity(chunk.len() * 3 + 8);
                if decoder.decode_to_string(&chunk, &mut text, false).2 || text.contains('\0') {
                    return Err(Error::usage("the reply is binary, which a terminal cannot show")
                        .suggest(Again::with(Control::Output.set_to("FILE"))));
                }
                self.text(&text)?;
            } else {
                self.sink.write(&chunk)?;
            }
            copied += chunk.len() as u64;
            progress.set(copied);
        }
        if self.sink.is_terminal() && !ends_line { self.text("\n") } else { Ok(()) }
    }

    /// Servers often mislabel JSON, so asking to filter or format a reply is reason to try it as JSON.
    fn opaque_as_json(&mut self, reply: &mut Reply) -> Result<()> {
        if reply.try_as_json().map_err(cut_short)? {
            return self.values(reply);
        }
        let label = text::one_line(reply.response.header("content-type").unwrap_or("unlabelled"));
        Err(Error::usage(format!("the reply is {label} and not JSON, so --jq, --format and --columns do not apply"))
            .suggest("Run the command without them."))
    }

    fn values(&mut self, reply: &mut Reply) -> Result<()> {
        let Some(first) = reply.next_value().map_err(cut_short)? else { return Ok(()) };
        if reply.shape == Shape::Json && self.format != Format::Json && reply.is_ending() {
            return self.document(&first);
        }
        let mut stream = self.stream();
        stream.push_json(&first)?;
        drop(first);
        let ended = loop {
            match reply.next_value() {
                Ok(Some(next)) => stream.push_json(&next)?,
                other => break other,
            }
        };
        stream.finish()?;
        ended.map(drop).map_err(cut_short)
    }
}

/// The status and headers, for `--include-headers`.
pub fn envelope(response: &Response, redactor: &Redactor) -> Value {
    let mut headers = json::Object::new();
    for name in response.headers.keys() {
        let values: Vec<_> =
            response.headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes())).collect();
        headers.insert(name.to_string(), redactor.redact_unmistakable(&values.join(", ")).into());
    }
    json!({"status": response.status, "headers": headers})
}
