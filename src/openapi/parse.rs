//! A description's text as a tree. Building that tree is half the cost of compiling, so a JSON description
//! is cut into its paths and components, which are parsed on every core.

use serde::de::{DeserializeSeed, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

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
    let mut outline = None;
    let values = parallel::map_produced(
        text.len() > WORTH_THREADS,
        |give| {
            let mut reader = serde_json::Deserializer::from_str(text);
            outline =
                Cutter { level: Level::Root, give }.deserialize(&mut reader).ok().filter(|_| reader.end().is_ok());
        },
        |piece| json::parse(piece).ok(),
    );
    outline?.filled(&mut values.into_iter())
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

/// Reads an object's outline, and hands the text of each piece to `give`.
struct Cutter<'g, 'de> {
    level: Level,
    give: &'g mut dyn FnMut(&'de str),
}

impl<'de> DeserializeSeed<'de> for Cutter<'_, 'de> {
    type Value = Outline;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Outline, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Cutter<'_, 'de> {
    type Value = Outline;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Outline, A::Error> {
        let mut members = Vec::new();
        while let Some(key) = object.next_key::<String>()? {
            let member = match self.level.below(&key) {
                Some(level) => object.next_value_seed(Cutter { level, give: self.give })?,
                None => {
                    (self.give)(object.next_value::<&RawValue>()?.get());
                    Outline::Piece
                }
            };
            members.push((key, member));
        }
        Ok(Outline::Object(members))
    }
}
