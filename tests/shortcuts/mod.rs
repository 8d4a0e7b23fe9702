//! The bundled shortcuts, by the cases in this folder: each names the requests that must arrive, the
//! replies that they get, and the result.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use ocli::json::{fields, items, to_text};
use serde_json::{Value, json};

use crate::support::{Ocli, Received, Reply, Server};

/// Equality, in which the text `*` stands for any value.
fn fits(expected: &Value, actual: &Value) -> bool {
    match (expected, actual) {
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| fits(a, b)))
        }
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| fits(a, b)),
        _ => expected == "*" || expected == actual,
    }
}

fn reply(written: &Value, origin: &str) -> Reply {
    let filled = |text: String| text.replace("{origin}", origin);
    let (media_type, body) = match (written.get("text"), written.get("body")) {
        (Some(text), _) => ("application/octet-stream", to_text(text)),
        (_, body) => ("application/json", body.map(Value::to_string).unwrap_or_default()),
    };
    let has_type = fields(&written["headers"]).any(|(name, _)| name.eq_ignore_ascii_case("content-type"));
    let headers = fields(&written["headers"]).map(|(name, value)| (name.clone(), filled(to_text(value))));
    Reply::Whole {
        status: written["status"].as_u64().unwrap_or(200) as u16,
        headers: headers.chain((!has_type).then(|| ("content-type".to_owned(), media_type.to_owned()))).collect(),
        body: filled(body).into_bytes(),
    }
}

fn assert_request(expected: &Value, arrived: &Received, case: &str) {
    assert_eq!(
        (json!(arrived.method), json!(percent_encoding::percent_decode_str(arrived.path()).decode_utf8_lossy())),
        (
            expected["method"].clone(),
            json!(percent_encoding::percent_decode_str(&to_text(&expected["path"])).decode_utf8_lossy())
        ),
        "{case}"
    );
    let query = Value::Object(arrived.pairs().into_iter().map(|(name, value)| (name, value.into())).collect());
    assert!(expected.get("query").is_none_or(|wanted| fits(wanted, &query)), "{case}: {query}");
    assert!(expected.get("body").is_none_or(|wanted| fits(wanted, &arrived.json())), "{case}: {}", arrived.text());
    for (name, wanted) in fields(&expected["headers"]) {
        assert!(
            arrived.header(&name.to_lowercase()).is_some_and(|value| fits(wanted, &value.into())),
            "{case}: {name} in {:?}",
            arrived.headers
        );
    }
    for text in items(&expected["contains"]) {
        assert!(arrived.text().contains(&to_text(text)), "{case}: no {text} in {}", arrived.text());
    }
}

/// Runs an API's cases, and requires one for each of its shortcuts. `source` is its description.
pub fn run_cases(api: &str, source: Option<&str>) {
    let script = Arc::new(Mutex::new(Vec::<Value>::new()));
    let server = Server::new({
        let script = script.clone();
        move |request| {
            script.lock().unwrap().pop().map_or_else(
                || Reply::json(400, json!({"message": "unexpected"})),
                |next| reply(&next["reply"], &request.origin()),
            )
        }
    });
    let prefix = format!("OCLI_{}", api.to_uppercase());
    let ocli = Ocli::new()
        .env(&format!("{prefix}_BASE_URL"), &server.url())
        .env(&format!("{prefix}_TOKEN"), "test-token")
        .env("TZ", "Asia/Shanghai");
    source.into_iter().for_each(|source| drop(ocli.run(&format!("spec add {api} '{source}'")).ok()));
    let mut untested: BTreeSet<String> =
        items(&ocli.run(&format!("spec show {api}")).ok().json()["shortcuts"]).iter().map(to_text).collect();
    assert!(untested.len() >= 5);

    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/shortcuts").join(api))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for file in files.filter(|path| path.extension().is_some_and(|ending| ending == "yaml")) {
        for case in items(&ocli::json::parse_file(&std::fs::read(&file).unwrap()).unwrap()) {
            let (label, line) = (format!("{}: {}", file.display(), case["name"]), to_text(&case["run"]));
            untested.retain(|name| !format!("{line} ").starts_with(&format!("{} ", name.replace('.', " "))));
            *script.lock().unwrap() = items(&case["exchanges"]).iter().rev().cloned().collect();
            fields(&case["files"]).for_each(|(name, content)| drop(ocli.write(name, to_text(content))));
            let _ = std::fs::remove_dir_all(ocli.home().join("state"));
            let before = server.received().len();
            let mut command = ocli.command(&format!("{api} {line}"));
            let run = crate::support::Run::of(
                &label,
                command.envs(fields(&case["env"]).map(|(name, value)| (name, to_text(value)))).output().unwrap(),
            );
            let run = run.exits(case["exit"].as_i64().unwrap_or(0) as i32);

            let arrived = &server.received()[before..];
            assert_eq!(arrived.len(), items(&case["exchanges"]).len(), "{label}: {arrived:#?}");
            items(&case["exchanges"])
                .iter()
                .zip(arrived)
                .for_each(|(exchange, arrived)| assert_request(&exchange["request"], arrived, &label));
            assert!(case.get("result").is_none_or(|result| fits(result, &run.json())), "{label}: {}", run.stdout);
            assert!(case.get("stdout").is_none_or(|text| *text == run.stdout), "{label}: {}", run.stdout);
            assert!(run.stderr.contains(&to_text(&case["error"])), "{label}: {}", run.stderr);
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
