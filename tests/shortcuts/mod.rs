//! The bundled shortcuts, by the cases in this folder: each names the requests that must arrive, the
//! replies that they get, and the result.

use std::collections::BTreeSet;
use std::path::Path;

use ocli::json::{items, to_text};
use serde_json::json;

use crate::cases::{Stage, files_in};
use crate::support::Ocli;

/// Runs an API's cases, and requires one for each of its shortcuts. `source` is its description.
pub fn run_cases(api: &str, source: Option<&str>) {
    let (stage, prefix) = (Stage::new(), format!("OCLI_{}", api.to_uppercase()));
    let ocli = Ocli::new()
        .env(&format!("{prefix}_BASE_URL"), &stage.server.url())
        .env(&format!("{prefix}_TOKEN"), "test-token")
        .env("TZ", "Asia/Shanghai");
    source.into_iter().for_each(|source| drop(ocli.run(&format!("spec add {api} '{source}'")).ok()));
    let mut untested: BTreeSet<String> =
        items(&ocli.run(&format!("spec show {api}")).ok().json()["shortcuts"]).iter().map(to_text).collect();
    assert!(!untested.is_empty());

    for (file, cases) in files_in(&format!("tests/shortcuts/{api}")) {
        for case in items(&cases) {
            let line = format!("{} ", to_text(&case["run"]));
            untested.retain(|name| !line.starts_with(&format!("{} ", name.replace('.', " "))));
            stage.play(&ocli, api, case, &file);
        }
    }
    assert_eq!(untested, BTreeSet::new(), "shortcuts with no case");
}

#[test]
fn the_built_in_shortcuts_make_the_right_requests() {
    run_cases("feishu", None);
}

#[test]
fn every_built_in_command_has_help_a_valid_example_and_a_mock() {
    let survey = crate::survey::Survey::new();
    assert_eq!(survey.json(&["spec", "check", "feishu"]), Ok(json!([])));
    let commands = survey.json(&["schema", "--all", "feishu"]).unwrap();
    assert!(items(&commands).len() >= 125);
    for name in items(&commands).iter().map(|command| to_text(&command["name"])) {
        assert_eq!(survey.command("feishu", &name), Ok(()), "{name}");
    }
}

#[test]
fn the_mocked_agenda_is_a_believable_day_on_the_day_asked_for() {
    let run = Ocli::new().env("TZ", "America/New_York").run("calendar +agenda --start 2027-03-14 --mock").exits(0);
    assert_eq!(run.report()["notice"], "mock");
    let starts: Vec<String> = items(&run.json()).iter().map(|event| to_text(&event["start"])).collect();
    assert!(starts.len() >= 3 && starts.is_sorted(), "{starts:?}");
    assert!(starts.iter().all(|start| start.starts_with("2027-03-14T") && start.ends_with("-04:00")), "{starts:?}");
}

#[test]
fn the_published_schema_accepts_every_bundled_shortcut_and_refuses_a_slip() {
    let validator =
        jsonschema::validator_for(&serde_json::from_str(include_str!("../../docs/shortcut.schema.json")).unwrap())
            .unwrap();
    let files = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("shortcuts")).into_iter().flatten();
    for file in files.filter(|entry| entry.file_type().is_file()) {
        let mut shortcut = ocli::json::parse_file(&std::fs::read(file.path()).unwrap()).unwrap();
        assert_eq!(
            validator.validate(&shortcut).map_err(|cause| cause.to_string()),
            Ok(()),
            "{}",
            file.path().display()
        );
        shortcut["stpes"] = json!([]);
        assert!(!validator.is_valid(&shortcut));
    }
}
