//! Finds where each JSON value of a byte stream ends, without parsing it.

use super::MAX_DEPTH;

/// An array of links or errors is within this, and stays in an outline as it is.
const SHORT_ARRAY: usize = 4 << 10;

/// One value of a stream.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The value with no whitespace between its tokens.
    pub text: Vec<u8>,
    /// The same with each long array's items replaced by `{}`: enough to find a cursor, a link, an error code or
    /// the length of a list, at a fraction of the cost of parsing.
    pub outline: Vec<u8>,
}

#[derive(Default)]
pub struct Scanner {
    pub document: Document,
    depth: usize,
    /// The depth of the outermost open array.
    array_depth: Option<usize>,
    array_has_item: bool,
    /// Where its items start in the outline, and their text for as long as it is short.
    array_start: usize,
    short_array: Option<Vec<u8>>,
    in_string: bool,
    escaped: bool,
    started: bool,
}

#[derive(Debug)]
pub struct TooDeep;

impl Scanner {
    pub fn is_mid_value(&self) -> bool {
        self.started
    }

    /// Whether the input may end here, which it may after a bare number or word.
    pub fn can_end(&self) -> bool {
        self.depth == 0 && !self.in_string
    }

    pub fn take(&mut self) -> Document {
        std::mem::take(self).document
    }

    /// Reads on until a value ends, and then gives the number of bytes that it used.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<Option<usize>, TooDeep> {
        // Bytes are copied in runs: `text_from` and `outline_from` are where the uncopied ones start.
        let (mut index, mut text_from, mut outline_from) = (0, 0, 0);
        let mut ended = false;
        while index < bytes.len() && !ended {
            if self.in_string {
                index = self.skip_string(bytes, index);
                ended = !self.in_string && self.depth == 0;
                continue;
            }
            let byte = bytes[index];
            index += 1;
            match byte {
                b' ' | b'\n' | b'\r' | b'\t' | 0x1e => {
                    self.document.text.extend_from_slice(&bytes[text_from..index - 1]);
                    text_from = index;
                    ended = self.started && self.depth == 0;
                    continue;
                }
                b']' | b'}' => {
                    if self.array_depth == Some(self.depth) {
                        self.array_depth = None;
                        self.close_array(&bytes[outline_from..index - 1]);
                        outline_from = index - 1;
                    }
                    self.depth = self.depth.saturating_sub(1);
                    ended = self.depth == 0;
                }
                b'[' | b'{' => {
                    self.depth += 1;
                    if self.depth > MAX_DEPTH {
                        return Err(TooDeep);
                    }
                    if byte == b'[' && self.array_depth.is_none() {
                        self.document.outline.extend_from_slice(&bytes[outline_from..index]);
                        (self.array_depth, self.array_has_item, self.started) = (Some(self.depth), false, true);
                        (self.array_start, self.short_array, outline_from) =
                            (self.document.outline.len(), Some(Vec::new()), index);
                        continue;
                    }
                }
                b',' if self.array_depth == Some(self.depth) => self.document.outline.extend_from_slice(b"{},"),
                b'"' => self.in_string = true,
                _ => {}
            }
            (self.started, self.array_has_item) = (true, true);
        }
        self.document.text.extend_from_slice(&bytes[text_from..index]);
        if self.array_depth.is_none() {
            self.document.outline.extend_from_slice(&bytes[outline_from..index]);
        } else {
            self.keep_if_short(&bytes[outline_from..index]);
        }
        Ok(ended.then_some(index))
    }

    fn keep_if_short(&mut self, part: &[u8]) {
        self.short_array.take_if(|kept| kept.len() + part.len() > SHORT_ARRAY);
        self.short_array.iter_mut().for_each(|kept| kept.extend_from_slice(part));
    }

    fn close_array(&mut self, last_part: &[u8]) {
        self.keep_if_short(last_part);
        let outline = &mut self.document.outline;
        match self.short_array.take() {
            Some(items) => drop(outline.splice(self.array_start.., items)),
            None if self.array_has_item => outline.extend_from_slice(b"{}"),
            None => {}
        }
    }

    /// Moves past the rest of a string, or to the end of `bytes`.
    fn skip_string(&mut self, bytes: &[u8], mut index: usize) -> usize {
        index += usize::from(std::mem::take(&mut self.escaped));
        let rest = &bytes[index..];
        let is_escaped = |at: usize| rest[..at].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1;
        let end = memchr::memchr_iter(b'"', rest).find(|quote| !is_escaped(*quote));
        self.in_string = end.is_none();
        self.escaped = self.in_string && is_escaped(rest.len());
        end.map_or(bytes.len(), |quote| index + quote + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_the_same_wherever_the_chunks_end() {
        let stream = br#" {"a": [1, {"b": "]\"\\"}, [2, 3]], "c": {"d": [ ], "e": "x y"}}[ "p" ]
            12 "s""#;
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let (mut scanner, mut rest, mut found) = (Scanner::default(), &stream[..], Vec::new());
            while !rest.is_empty() {
                let chunk = &rest[..random.usize(1..=rest.len().min(9))];
                let used = scanner.feed(chunk).unwrap();
                found.extend(used.map(|_| scanner.take()));
                rest = &rest[used.unwrap_or(chunk.len())..];
            }
            let texts: Vec<_> = found.iter().map(|document| String::from_utf8_lossy(&document.text)).collect();
            assert_eq!(texts, [r#"{"a":[1,{"b":"]\"\\"},[2,3]],"c":{"d":[],"e":"x y"}}"#, r#"["p"]"#, "12", r#""s""#]);
            let outline: serde_json::Value = serde_json::from_slice(&found[0].outline).unwrap();
            assert_eq!(outline.to_string(), texts[0]);
        }
    }

    #[test]
    fn a_long_array_is_outlined_by_its_length() {
        let mut scanner = Scanner::default();
        scanner.feed(format!(r#"{{"a":["{}",[1,2]],"b":[3]}}"#, "x".repeat(SHORT_ARRAY)).as_bytes()).unwrap();
        assert_eq!(scanner.take().outline, br#"{"a":[{},{}],"b":[3]}"#);
    }
}
