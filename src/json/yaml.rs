//! YAML to JSON by the 1.2 core schema. It builds on the parser's events, since going through
//! serde would round numbers past 64 bits.

use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle};
use serde_json::{Number, Value};

use super::{MAX_DEPTH, Object};

/// Roughly the bytes of memory that aliases may expand to.
const MAX_ALIAS_WEIGHT: usize = 256 << 20;
const NODE_WEIGHT: usize = 100;

/// A finished node, with what copying it would cost.
#[derive(Clone)]
struct Node {
    value: Value,
    weight: usize,
    depth: usize,
}

struct Open {
    node: Node,
    anchor: usize,
    key: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct SyntaxError {
    /// It names the line too.
    pub message: String,
    pub line: usize,
}

pub fn parse(text: &str) -> Result<Value, String> {
    parse_located(text).map_err(|error| error.message)
}

pub fn parse_located(text: &str) -> Result<Value, SyntaxError> {
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: HashMap<usize, Node> = HashMap::new();
    let mut copied = 0;
    let mut document = None;
    for event in Parser::new_from_str(text) {
        let (event, span) = event
            .map_err(|cause| SyntaxError { message: format!("invalid YAML: {cause}"), line: cause.marker().line() })?;
        let line = span.start.line();
        let at_line = |problem: &str| SyntaxError { message: format!("{problem} at line {line}"), line };
        let start = |value, anchor| Open { node: Node { value, weight: NODE_WEIGHT, depth: 1 }, anchor, key: None };
        let (node, anchor) = match event {
            Event::MappingStart { anchor_id, .. } => {
                open.push(start(Value::Object(Object::new()), anchor_id));
                continue;
            }
            Event::SequenceStart { anchor_id, .. } => {
                open.push(start(Value::Array(Vec::new()), anchor_id));
                continue;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => match open.pop() {
                Some(closed) => (closed.node, closed.anchor),
                None => continue,
            },
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_key = open.last().is_some_and(|parent| parent.node.value.is_object() && parent.key.is_none());
                let is_text = is_key
                    || !matches!(style, ScalarStyle::Plain { .. })
                    || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                let weight = NODE_WEIGHT + value.len();
                let typed = if is_text { None } else { plain_scalar(&value) };
                (
                    Node { value: typed.unwrap_or_else(|| Value::String(value.into_owned())), weight, depth: 0 },
                    anchor_id,
                )
            }
            Event::Alias { anchor_id, .. } => {
                let node =
                    anchors.get(&anchor_id).ok_or_else(|| at_line("an alias refers to the node that holds it"))?;
                copied += node.weight;
                (node.clone(), 0)
            }
            _ => continue,
        };
        if anchor != 0 {
            copied += node.weight;
            anchors.insert(anchor, node.clone());
        }
        if copied > MAX_ALIAS_WEIGHT {
            return Err(at_line(&format!("its aliases expand past the limit of {} MB", MAX_ALIAS_WEIGHT >> 20)));
        }
        if node.depth + open.len() > MAX_DEPTH {
            return Err(at_line(&format!("it is nested deeper than the limit of {MAX_DEPTH}")));
        }
        match open.last_mut() {
            Some(parent) => parent.add(node),
            None if node.value.is_null() => {}
            None if document.is_some() => return Err(at_line("a second YAML document ends")),
            None => document = Some(node.value),
        }
    }
    document.ok_or_else(|| SyntaxError { message: "it is empty".to_owned(), line: 1 })
}

impl Open {
    fn add(&mut self, child: Node) {
        self.node.weight += child.weight;
        self.node.depth = self.node.depth.max(child.depth + 1);
        match (&mut self.node.value, self.key.take(), child.value) {
            (Value::Array(items), _, item) => items.push(item),
            (_, None, Value::String(key)) => self.key = Some(key),
            (_, None, key) => self.key = Some(key.to_string()),
            (Value::Object(fields), Some(key), merged @ (Value::Object(_) | Value::Array(_))) if key == "<<" => {
                for (key, value) in super::items_or_self(&merged).iter().flat_map(super::fields) {
                    fields.entry(key).or_insert_with(|| value.clone());
                }
            }
            (Value::Object(fields), Some(key), value) => super::insert_member(fields, key, value),
            _ => {}
        }
    }
}

/// The value of an unquoted scalar that is not text. `01234` stays text: as a number it would lose a digit.
fn plain_scalar(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => return Some(Value::Null),
        "true" | "True" | "TRUE" => return Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => return Some(Value::Bool(false)),
        _ if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) => return None,
        _ => {}
    }
    let in_base = |prefix, base| u64::from_str_radix(text.strip_prefix(prefix)?, base).ok().map(Number::from);
    let decimal = || text.strip_prefix('+').unwrap_or(text).parse::<Number>().ok();
    let bare_point =
        || text.parse().ok().filter(|_| text.contains('.') && !text.starts_with("00")).and_then(Number::from_f64);
    decimal().or_else(|| in_base("0x", 16)).or_else(|| in_base("0o", 8)).or_else(bare_point).map(Value::Number)
}

/// The line of the node at `path`, or of its nearest ancestor that exists.
pub fn line_of(text: &str, path: &[String]) -> usize {
    enum Place {
        Key,
        ValueOf(String),
        Item(usize),
    }
    let mut places: Vec<Place> = Vec::new();
    let (mut line, mut matched) = (1, 0);
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let ends = matches!(event, Event::MappingEnd { .. } | Event::SequenceEnd { .. });
        if ends {
            places.pop();
        } else if !event.is_node() {
            continue;
        }
        let is_key = !ends && matches!(places.last(), Some(Place::Key));
        if let (true, Some(place)) = (is_key, places.last_mut()) {
            *place = Place::ValueOf(event.scalar().map(|(key, _)| key.to_owned()).unwrap_or_default());
        }
        let on_path = |(place, step): (&Place, &String)| match place {
            Place::Key => false,
            Place::ValueOf(key) => key == step,
            Place::Item(index) => index.to_string() == *step,
        };
        if !ends && places.len() > matched && places.len() <= path.len() && places.iter().zip(path).all(on_path) {
            (line, matched) = (span.start.line(), places.len());
        }
        match (event, places.last_mut()) {
            (Event::MappingStart { .. }, _) => places.push(Place::Key),
            (Event::SequenceStart { .. }, _) => places.push(Place::Item(0)),
            (_, Some(Place::Item(index))) => *index += 1,
            (_, Some(place)) if !is_key => *place = Place::Key,
            _ => {}
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_keep_their_meaning_and_digits() {
        let value = parse("a: [NO, y, on, 01234, -9223372036854776000, 1.50, .5, ~]\n200: x\n").unwrap();
        assert_eq!(value.to_string(), r#"{"a":["NO","y","on","01234",-9223372036854776000,1.50,0.5,null],"200":"x"}"#);
    }

    #[test]
    fn merge_keys_fill_in_what_is_missing() {
        let value = parse("base: &b {x: 1, y: 2}\nuse: {y: 3, <<: *b}").unwrap();
        assert_eq!(value["use"].to_string(), r#"{"y":3,"x":1}"#);
    }

    #[test]
    fn lines_are_found_by_path() {
        let text = "summary: x\nsteps:\n  - id: a\n    call: b\n  - id: c\n    call: d\n";
        assert_eq!(line_of(text, &["steps".into(), "1".into(), "call".into()]), 6);
        assert_eq!(line_of(text, &["steps".into(), "1".into(), "absent".into()]), 5);
    }
}
