//! A description's text as a tree. Building that tree is half the cost of compiling, so a JSON description
//! is cut into its paths and components, which are parsed on every core.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use crate::json::{self, Object};
use crate::parallel;

/// In bytes of text.
const WORTH_THREADS: usize = 256 << 10;

pub fn parse(text: &str) -> Result<Value, String> {
    if !json::looks_structured(text) {
        return json::parse_yaml(text);
    }
    // A text of another shape is parsed whole, which also finds a fault's line. It may be YAML in flow style.
    in_pieces(text).map_or_else(|| json::parse(text).or_else(|cause| json::parse_yaml(text).map_err(|_| cause)), Ok)
}

fn in_pieces(text: &str) -> Option<Value> {
    let (mut cursor, mut outline) = (Cursor(text), None);
    let produce = |give: &mut dyn FnMut(_)| outline = cursor.object(Level::Root, give);
    let values = parallel::map_produced(text.len() > WORTH_THREADS, produce, |piece| json::parse(piece).ok());
    outline.filter(|_| cursor.0.trim_ascii().is_empty())?.filled(&mut values.into_iter())
}

/// A document down to its pieces.
enum Outline {
    Piece,
    Object(Vec<(String, Outline)>),
}

impl Outline {
    /// `values` are those of its pieces, in order.
    fn filled(self, values: &mut impl Iterator<Item = Option<Value>>) -> Option<Value> {
        let Self::Object(members) = self else { return values.next()? };
        let mut fields = Object::with_capacity(members.len());
        for (key, member) in members {
            json::insert_member(&mut fields, key, member.filled(values)?);
        }
        Some(Value::Object(fields))
    }
}

/// An object that is cut into its members.
#[derive(Clone, Copy)]
enum Level {
    Root,
    Components,
    /// The paths, or the shared schemas or examples.
    Collection,
}

impl Level {
    fn below(self, key: &str) -> Option<Self> {
        match (self, key) {
            (Self::Root, "components") => Some(Self::Components),
            (Self::Root, "paths" | "x-ms-paths" | "definitions") | (Self::Components, "schemas" | "examples") => {
                Some(Self::Collection)
            }
            _ => None,
        }
    }
}

/// The text that is still to be cut. serde's own `RawValue` would scan each piece twice.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    /// Reads an object's outline, and hands the text of each piece to `give`.
    fn object(&mut self, level: Level, give: &mut dyn FnMut(&'a str)) -> Option<Outline> {
        self.sign('{')?;
        let mut members = Vec::new();
        while self.sign('}').is_none() {
            if !members.is_empty() {
                self.sign(',')?;
            }
            let (key, _) = self.value::<String>()?;
            self.sign(':')?;
            let member = match level.below(&key) {
                Some(level) => self.object(level, give)?,
                None => {
                    give(self.value::<IgnoredAny>()?.1);
                    Outline::Piece
                }
            };
            members.push((key, member));
        }
        Some(Outline::Object(members))
    }

    fn sign(&mut self, sign: char) -> Option<()> {
        self.0 = self.0.trim_ascii_start().strip_prefix(sign)?;
        Some(())
    }

    /// The next value, and its text.
    fn value<T: DeserializeOwned>(&mut self) -> Option<(T, &'a str)> {
        let mut values = serde_json::Deserializer::from_str(self.0).into_iter();
        let value = values.next()?.ok()?;
        let (text, rest) = self.0.split_at_checked(values.byte_offset())?;
        self.0 = rest;
        Some((value, text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_give_what_the_whole_gives_or_nothing() {
        let sound =
            r#"{"a": 1.50, "paths": {"/\u00e9": {"b": [true]}, "/c": null}, "components": {"schemas": {}, "d": "}"}}"#;
        assert!(in_pieces(sound).is_some());
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..5000 {
            let mut text = sound.to_owned();
            let at = random.usize(..text.len());
            text.replace_range(
                at..at + random.usize(..2),
                random.choice(["", ",", ":", "{", "}", "\"", "1", " ", "é"]).unwrap(),
            );
            if let Some(value) = in_pieces(&text) {
                assert_eq!(json::parse(&text).map(|whole| whole.to_string()), Ok(value.to_string()), "{text}");
            }
        }
    }
}
