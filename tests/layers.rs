//! A module uses only those below it, in the order that `src/lib.rs` declares them.

use std::path::Path;

/// Each group of declarations is a layer, whose modules may use one another only in the last.
fn layers() -> Vec<Vec<&'static str>> {
    let name = |line: &'static str| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';');
    let groups = include_str!("../src/lib.rs").split("\n\n").map(|group| group.lines().filter_map(name).collect());
    groups.filter(|group: &Vec<_>| !group.is_empty()).collect()
}

fn modules_used(code: &str) -> impl Iterator<Item = &str> {
    let paths = code.split("crate::").skip(1);
    let lists =
        paths.map(|path| path.strip_prefix('{').map_or(path.split([':', ';']).next(), |list| list.split('}').next()));
    lists.flatten().flat_map(|list| list.split(',')).map(str::trim)
}

#[test]
fn no_module_reaches_up_or_sideways() {
    let (layers, source) = (layers(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let depth = |module: &str| layers.iter().position(|layer| layer.contains(&module));
    let mut checked = 0;
    for entry in walkdir::WalkDir::new(&source).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let top = Path::new(entry.path().strip_prefix(&source).unwrap().iter().next().unwrap()).file_stem().unwrap();
        let (own, code) = (top.to_str().unwrap(), std::fs::read_to_string(entry.path()).unwrap());
        for used in modules_used(&code).filter(|used| *used != own) {
            let is_foundation = depth(used) == Some(layers.len() - 1);
            assert!(depth(used) > depth(own) || is_foundation, "{} uses {used}", entry.path().display());
            checked += 1;
        }
    }
    assert!(checked > 300, "only {checked} uses were found");
}
