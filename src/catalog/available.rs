//! The vendors' own URLs for their descriptions, by a name.

const LIST: &str = include_str!("../../openapi/available.tsv");

#[derive(serde::Serialize)]
pub struct Available {
    pub name: &'static str,
    pub vendor: &'static str,
    pub url: &'static str,
}

pub fn all() -> impl Iterator<Item = Available> {
    LIST.lines().skip(1).filter_map(|line| {
        let [name, vendor, url] = Vec::from_iter(line.split('\t'))[..] else { return None };
        Some(Available { name, vendor, url })
    })
}
