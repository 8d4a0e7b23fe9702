//! The fields and headers of a reply that may tell about paging.

use serde_json::Value;

use super::signs::{CURSOR_FIELDS, MORE_FIELDS, URL_FIELDS};
use crate::transport::Response;
use crate::{json, text};

/// A reply's field or header that may tell about paging.
pub struct Field {
    pub name: String,
    pub key: String,
    pub value: Value,
    /// Whether it stands where an envelope speaks of its list, and not within some other part.
    pub is_of_the_list: bool,
}

/// Every field outside the reply's arrays, the shallowest first, and then its headers.
pub fn of(reply: &Value, response: &Response) -> Vec<Field> {
    const DEEPEST: usize = 6;
    const MOST: usize = 2000;
    const HOLDERS: [&str; 8] = ["meta", "pag", "info", "data", "result", "hits", "response", "link"];
    let field = |name: &str, value: Value, is_of_the_list| Field {
        name: name.to_owned(),
        key: text::squash(name),
        value,
        is_of_the_list,
    };
    let mut found = Vec::new();
    let mut level = vec![(reply, true)];
    for _ in 0..DEEPEST {
        let children = level
            .iter()
            .flat_map(|(parent, is_holder)| json::fields(parent).map(move |(name, value)| (name, value, *is_holder)));
        let children: Vec<_> = children.take(MOST).collect();
        for (name, value, is_of_the_list) in &children {
            let next_links = json::items(value).iter().filter(|link| name.ends_with("links") && link["rel"] == "next");
            found.extend(
                next_links
                    .filter_map(|link| link.get("href").or(link.get("url")))
                    .map(|url| field("next", url.clone(), true)),
            );
            let link = ["href", "url", "uri", "link"].iter().find_map(|key| value.get(key));
            let is_structure = value.is_array() || value.is_object();
            let is_cursor =
                || text::squash(name).starts_with("next") && json::items(value).len() + json::fields(value).count() > 0;
            found.extend(
                link.or(Some(*value).filter(|_| !is_structure || is_cursor()))
                    .map(|value| field(name, value.clone(), *is_of_the_list)),
            );
        }
        let is_holder = |name: &str, value: &Value| {
            HOLDERS.iter().any(|sign| name.to_lowercase().contains(sign))
                || json::fields(value).any(|(_, inner)| inner.is_array())
        };
        level = children
            .into_iter()
            .filter(|(_, value, _)| value.is_object())
            .map(|(name, value, _)| (value, is_holder(name, value)))
            .collect();
    }
    for (name, value) in &response.headers {
        let name = name.as_str().trim_start_matches("x-").trim_start_matches("ms-").trim_start_matches("pagination-");
        let text = value.to_str().unwrap_or_default();
        found.push(field(
            &name.replace('-', "_"),
            text.parse::<bool>().map_or_else(|_| text.into(), Value::from),
            true,
        ));
    }
    found
}

/// Whether a reply has a field that only a page would have. A resource may have a bare `next`.
pub fn speaks_of_pages(reply: &Value, response: &Response) -> bool {
    let is_telling =
        |key: &str| key.len() > "next".len() && ["next", "more", "continuation"].iter().any(|sign| key.contains(sign));
    let is_known = |key: &str| [CURSOR_FIELDS, URL_FIELDS, MORE_FIELDS].iter().any(|names| names.contains(&key));
    of(reply, response).iter().any(|field| field.is_of_the_list && is_known(&field.key) && is_telling(&field.key))
}

/// The target of `rel="next"`, and whether there is a paging `Link` header at all.
pub fn next_link(response: &Response) -> (Option<String>, bool) {
    let mut is_paged = false;
    let headers = response.headers.get_all("link").into_iter().filter_map(|header| header.to_str().ok());
    for (target, parameters) in
        headers.flat_map(|header| header.split('<').skip(1)).filter_map(|link| link.split_once('>'))
    {
        let parameters = parameters.to_ascii_lowercase().replace(['"', '\'', ','], " ");
        let value = |name: &str| {
            parameters
                .split(';')
                .find_map(|parameter| parameter.trim().strip_prefix(name)?.trim().strip_prefix('='))
                .unwrap_or_default()
                .split_whitespace()
                .collect::<Vec<_>>()
        };
        is_paged |= value("rel").iter().any(|rel| ["next", "prev", "previous", "first", "last"].contains(rel));
        // Sentry offers a next link for ever, and marks those that lead to nothing.
        if value("rel").contains(&"next") && value("results") != ["false"] {
            return (Some(target.to_owned()), true);
        }
    }
    (None, is_paged)
}
