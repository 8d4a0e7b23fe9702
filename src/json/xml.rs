//! An XML reply's outline, in which paging is looked for as in JSON's.

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::Value;

use super::Object;

/// What paging is said with stands near the top.
const DEEPEST: usize = 4;

/// The root's content as JSON text. An element that is repeated is a list.
pub fn outline(xml: &str) -> Option<Vec<u8>> {
    // The parser recurses, and a reply's depth is the server's choice.
    let read = || {
        Document::parse_with_options(xml, ParsingOptions::default())
            .ok()
            .map(|document| value(document.root_element(), 0))
    };
    let depths = xml.split('<').skip(1).scan(0_usize, |depth, tag| {
        let is_whole = tag.starts_with(['?', '!']) || tag.split('>').next().is_some_and(|tag| tag.ends_with('/'));
        *depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { *depth + usize::from(!is_whole) };
        Some(*depth)
    });
    (depths.max()? <= super::MAX_DEPTH).then(read)?.map(|outline| outline.to_string().into_bytes())
}

fn value(element: Node, depth: usize) -> Value {
    let mut fields: Object =
        element.attributes().map(|attribute| (attribute.name().to_owned(), attribute.value().into())).collect();
    for child in element.children().filter(|child| child.is_element() && depth < DEEPEST) {
        let (name, child) = (child.tag_name().name(), value(child, depth + 1));
        match fields.get_mut(name) {
            Some(Value::Array(earlier)) => earlier.push(child),
            Some(earlier) => *earlier = vec![earlier.take(), child].into(),
            None => drop(fields.insert(name.to_owned(), child)),
        }
    }
    if fields.is_empty() { element.text().unwrap_or_default().trim().into() } else { fields.into() }
}
