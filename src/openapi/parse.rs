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
    let mut reader = serde_json::Deserializer::from_str(text);
    let outline = Level::Root.deserialize(&mut reader).ok()?;
    reader.end().ok()?;
    let mut pieces = Vec::new();
    outline.pieces(&mut pieces);
    let values = parallel::map(&pieces, text.len() > WORTH_THREADS, |piece| json::parse(piece).ok());
    Some(outline.filled(&mut values.into_iter().collect::<Option<Vec<_>>>()?.into_iter()))
}

/// A document down to its pieces.
enum Outline<'a> {
    Piece(&'a str),
    Object(Vec<(String, Outline<'a>)>),
}

impl<'a> Outline<'a> {
    fn pieces(&self, found: &mut Vec<&'a str>) {
        match self {
            Self::Piece(text) => found.push(text),
            Self::Object(members) => members.iter().for_each(|(_, member)| member.pieces(found)),
        }
    }

    /// `values` are those of its pieces, in order.
    fn filled(self, values: &mut impl Iterator<Item = Value>) -> Value {
        let Self::Object(members) = self else { return values.next().unwrap_or_default() };
        let mut fields = Object::with_capacity(members.len());
        for (key, member) in members {
            json::insert_member(&mut fields, key, member.filled(values));
        }
        Value::Object(fields)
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

impl<'de> DeserializeSeed<'de> for Level {
    type Value = Outline<'de>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Outline<'de>, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Level {
    type Value = Outline<'de>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Outline<'de>, A::Error> {
        let mut members = Vec::new();
        while let Some(key) = object.next_key::<String>()? {
            let member = match (self, key.as_str()) {
                (Self::Root, "components") => object.next_value_seed(Self::Components)?,
                (Self::Root, "paths" | "x-ms-paths" | "definitions") | (Self::Components, "schemas" | "examples") => {
                    object.next_value_seed(Self::Collection)?
                }
                _ => Outline::Piece(object.next_value::<&RawValue>()?.get()),
            };
            members.push((key, member));
        }
        Ok(Outline::Object(members))
    }
}
