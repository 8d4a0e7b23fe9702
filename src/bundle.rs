//! The descriptions, overlays and shortcuts that ship inside the binary.

include!(concat!(env!("OUT_DIR"), "/bundle.rs"));

/// The API that needs no `spec add`, and is the default until `spec use`.
pub const BUILT_IN_API: &str = "feishu";

/// The files below `folder`, as their path within it and their text, in path order.
pub fn files(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().filter_map(move |(path, text)| Some((path.strip_prefix(folder)?.strip_prefix('/')?, *text)))
}
