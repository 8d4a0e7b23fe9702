//! The case files in this folder. `README.md` describes them.

mod runner;

use std::path::{Path, PathBuf};

use ocli::json::{extend, fields, items, to_text};
use serde_json::{Value, json};

pub use runner::Stage;

use crate::support::Ocli;

/// Each YAML file below a folder of the project, with what it holds.
pub fn files_in(folder: &str) -> impl Iterator<Item = (PathBuf, Value)> {
    let entries = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).sort_by_file_name();
    let files = entries.into_iter().map(|entry| entry.unwrap().into_path());
    files.filter(|path| path.extension().is_some_and(|ending| ending == "yaml")).map(|path| {
        let content = ocli::json::parse_file(&std::fs::read(&path).unwrap());
        let content = content.unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
        (path, content)
    })
}

fn run_file(path: &Path, file: &Value) {
    let stage = Stage::new();
    let ocli = fields(&file["env"]).fold(Ocli::new(), |ocli, (name, value)| ocli.env(name, &to_text(value)));
    for (position, (name, written)) in fields(&file["apis"]).enumerate() {
        let mut document = json!({"openapi": "3.1.0", "info": {"title": name, "version": "1"}});
        extend(&mut document, written.clone());
        ocli.write("api.json", document.to_string());
        ocli.run(&format!("spec add {name} api.json --base-url {}", stage.server.url())).ok();
        if position == 0 {
            ocli.run(&format!("spec use {name}")).ok();
        }
    }
    for (name, shortcut) in fields(&file["shortcuts"]) {
        ocli.write(&format!("../home/config/shortcuts/{name}.yaml"), shortcut.to_string());
    }
    assert!(file["about"].is_string() && !items(&file["cases"]).is_empty(), "{}", path.display());
    items(&file["cases"]).iter().for_each(|case| stage.play(&ocli, "", case, path));
}

#[test]
fn every_case_holds() {
    let wanted = std::env::var("OCLI_CASE").unwrap_or_default();
    let files: Vec<_> = files_in("tests/cases").filter(|(path, _)| path.to_string_lossy().contains(&wanted)).collect();
    assert!(!files.is_empty());
    let failed = crate::survey::in_parallel(files, |(path, file)| {
        std::panic::catch_unwind(|| run_file(&path, &file)).err().map(|_| path)
    });
    assert_eq!(failed.into_iter().flatten().collect::<Vec<_>>(), [] as [PathBuf; 0]);
}
