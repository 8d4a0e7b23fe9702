//! JSON-Schema-Test-Suite, draft 2020-12. Each schema becomes an operation's body, and each instance a dry run.

use std::collections::BTreeMap;
use std::path::Path;

use ocli::json::{items, to_text};
use serde_json::{Value, json};

use crate::support::{Reply, Server};
use crate::survey::Survey;

/// The address at which the suite expects its remote schemas.
const REMOTES: &str = "http://localhost:1234";

/// Serves the remote schemas. It is also the proxy, so a reference to any other host ends here as a 404.
fn remotes(folder: &Path) -> Server {
    let folder = folder.join("remotes");
    Server::new(move |request| {
        let path = request.target.strip_prefix(&request.origin()).unwrap_or(&request.target);
        let is_ours = request.origin().starts_with("http://127.0.0.1:");
        match std::fs::read_to_string(folder.join(path.trim_start_matches('/'))) {
            Ok(text) if is_ours => Reply::bytes(200, "application/json", text.replace(REMOTES, &request.origin())),
            _ => Reply::bytes(404, "text/plain", ""),
        }
    })
}

/// The positions of the group's tests on which ocli and the suite differ.
fn differences(group: &Value, server: &Server) -> Vec<usize> {
    let survey = Survey::new();
    survey.write("api/schema.json", &group["schema"].to_string());
    let body = json!({"content": {"application/json": {"schema": {"$ref": "schema.json"}}}});
    let document = json!({"openapi": "3.1.0", "paths": {"/things": {"post": {"requestBody": body}}}});
    survey.add("t", &survey.write("api/openapi.json", &document.to_string()), &server.url()).unwrap();
    let differs = |test: &Value| {
        let outcome = survey.run(&["t", "things", "create", &format!("--data={}", test["data"]), "--dry-run"], 10);
        if let Err(refusal) = &outcome {
            assert!(refusal.starts_with("exit 2"), "{refusal}");
            assert!(
                test["valid"] == false || refusal.starts_with("exit 2: \"the body has the unknown field"),
                "{refusal}"
            );
        }
        outcome.is_ok() != test["valid"]
    };
    items(&group["tests"]).iter().enumerate().filter(|(_, test)| differs(test)).map(|(position, _)| position).collect()
}

#[test]
#[ignore = "needs OCLI_SUITES"]
fn every_difference_is_a_documented_rule() {
    let folder = super::suite("json-schema");
    let server = remotes(&folder);
    let (mut found, mut totals, mut missed) = (BTreeMap::new(), [0, 0], [0, 0]);
    for file in std::fs::read_dir(folder.join("tests/draft2020-12")).unwrap().map(|entry| entry.unwrap().path()) {
        let Ok(text) = std::fs::read_to_string(&file) else { continue };
        let groups: Value = text.replace(REMOTES, &server.url()).parse().unwrap();
        for (number, group) in items(&groups).iter().enumerate() {
            let (tests, differing) = (items(&group["tests"]), differences(group, &server));
            tests.iter().for_each(|test| totals[usize::from(test["valid"] == true)] += 1);
            for position in differing {
                missed[usize::from(tests[position]["valid"] == true)] += 1;
                let name = format!("{}/{number}/{position}", file.file_stem().unwrap().display());
                found.insert(name, to_text(&group["description"]));
            }
        }
    }
    let ([invalid, valid], [let_through, refused]) = (totals, missed);
    println!("{refused} of {valid} valid cases are refused, and {} of {invalid} invalid ones", invalid - let_through);
    let rules = ocli::json::parse_file(include_bytes!("json-schema-differences.yaml")).unwrap();
    let mut listed: Vec<String> =
        ocli::json::fields(&rules).flat_map(|(_, cases)| ocli::json::strings(cases)).collect();
    listed.sort();
    assert_eq!(found.keys().cloned().collect::<Vec<_>>(), listed, "{found:#?}");
    assert!(valid > 700 && refused <= 12 && let_through * 10 <= invalid);
}
