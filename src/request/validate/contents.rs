//! What a value holds at each depth, which tells the parts of a schema that it can reach.

use std::collections::HashSet;

use serde_json::Value;

use crate::json;

/// All the values at one depth.
#[derive(Default)]
pub struct Level<'v> {
    pub objects: Vec<&'v json::Object>,
    /// The names of those objects' fields.
    pub names: HashSet<&'v str>,
    pub has_array: bool,
    pub has_text: bool,
    pub has_null: bool,
}

fn members(value: &Value) -> impl Iterator<Item = &Value> {
    json::items(value).iter().chain(json::fields(value).map(|(_, field)| field))
}

pub fn is_deeper(value: &Value, depth: usize) -> bool {
    members(value).any(|member| depth == 0 || is_deeper(member, depth - 1))
}

/// The value itself is the first level.
pub fn levels(value: &Value) -> Vec<Level<'_>> {
    fn note<'v>(value: &'v Value, depth: usize, levels: &mut Vec<Level<'v>>) {
        levels.resize_with(levels.len().max(depth + 1), Level::default);
        let level = &mut levels[depth];
        match value {
            Value::Object(fields) => {
                level.objects.push(fields);
                level.names.extend(fields.keys().map(String::as_str));
            }
            Value::Array(_) => level.has_array = true,
            Value::String(_) => level.has_text = true,
            Value::Null => level.has_null = true,
            Value::Bool(_) | Value::Number(_) => {}
        }
        members(value).for_each(|member| note(member, depth + 1, levels));
    }
    let mut levels = Vec::new();
    note(value, 0, &mut levels);
    levels
}
