//! Finds the operation that a raw method and path belong to, through a tree of path segments.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::{Api, index};
use crate::error::Result;
use crate::model::{self, Operation};
use crate::text;

const ROUTE: &str = "route:";
const SPANNING: &str = "**";

#[derive(Default, Serialize, Deserialize)]
struct Node {
    /// The next segments that hold a placeholder, with `*` for it, the most literal first.
    patterns: Vec<String>,
    /// The method and name of each operation whose path ends here.
    operations: Vec<(String, String)>,
}

/// Segments are compared decoded and in lower case, since servers differ in what they tell apart.
fn normal(segment: &str) -> String {
    text::percent_decode(segment).to_lowercase().replace('/', "%2f")
}

pub fn build(operations: &[&Operation]) -> impl Iterator<Item = (String, Vec<u8>)> {
    let mut nodes: HashMap<String, Node> = HashMap::new();
    for operation in operations {
        let spans = |placeholder: &str| {
            operation
                .parameters
                .iter()
                .any(|parameter| parameter.multi_segment && parameter.name == model::placeholder_name(placeholder))
        };
        let template = model::substitute(operation.path_and_query().0, |placeholder| {
            if spans(placeholder) { SPANNING } else { "*" }.to_owned()
        });
        let mut prefix = String::new();
        for segment in template.split('/').filter(|segment| !segment.is_empty()).map(normal) {
            let node = nodes.entry(prefix.clone()).or_default();
            prefix.extend(["/", &segment]);
            if segment.contains('*') && !node.patterns.contains(&segment) {
                node.patterns.push(segment);
                node.patterns.sort_by_key(|pattern| (pattern.contains(SPANNING), std::cmp::Reverse(pattern.len())));
            }
        }
        nodes.entry(prefix).or_default().operations.push((operation.method.clone(), operation.name.clone()));
    }
    nodes.into_iter().map(|(prefix, node)| (format!("{ROUTE}{prefix}"), index::encode(&node)))
}

impl Api {
    /// The operations of `method` at `path`, which is relative to the server. There are several where
    /// a description tells them apart by something other than the path.
    pub fn route(&self, method: &str, path: &str) -> Result<Vec<String>> {
        const MAX_SEGMENTS: usize = 100;
        let segments: Vec<String> =
            path.split('/').filter(|segment| !segment.is_empty()).take(MAX_SEGMENTS).map(normal).collect();
        self.descend(method, String::new(), &segments)
    }

    fn descend(&self, method: &str, prefix: String, segments: &[String]) -> Result<Vec<String>> {
        let Some(node) = self.record::<Node>(ROUTE, &prefix)? else { return Ok(Vec::new()) };
        let Some(first) = segments.first() else {
            return Ok(node.operations.into_iter().filter(|(own, _)| own == method).map(|(_, name)| name).collect());
        };
        let mut choices = vec![(first, 1)];
        for pattern in &node.patterns {
            let longest = if pattern.contains(SPANNING) { segments.len() } else { 1 };
            let matcher = WildMatch::new(pattern);
            choices.extend(
                (1..=longest)
                    .filter(|count| matcher.matches(&segments[..*count].join("/")))
                    .map(|count| (pattern, count)),
            );
        }
        for (segment, count) in choices {
            let found = self.descend(method, format!("{prefix}/{segment}"), &segments[count..])?;
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }
}
