//! Some servers publish every path twice, with and without a start such as `/api/v1`.

use std::collections::HashMap;

use super::path;
use crate::model::Operation;

/// For each operation that only repeats another without its start: the other's position, by its own.
pub fn find(operations: &[&Operation]) -> HashMap<usize, usize> {
    let positions: HashMap<(&str, &str), usize> =
        operations.iter().enumerate().map(|(at, operation)| ((&*operation.method, &*operation.path), at)).collect();
    let shape = |operation: &Operation| {
        serde_json::json!([operation.parameters, operation.bodies, operation.produces, operation.servers])
    };
    let twin_of = |(at, operation): (usize, &&Operation)| {
        let start = operation.path.split('/').skip(1).take_while(|segment| path::is_preamble(segment));
        let length: usize = start.map(|segment| segment.len() + 1).sum();
        let twin = *positions.get(&(&*operation.method, operation.path.get(length..)?)).filter(|_| length > 0)?;
        (shape(operation) == shape(operations[twin])).then_some((twin, at))
    };
    let mut found: Vec<(usize, usize)> = operations.iter().enumerate().filter_map(twin_of).collect();
    // Of several, the last counts, whatever order the description has them in.
    found.sort_by_key(|(_, other)| &operations[*other].path);
    found.into_iter().collect()
}
