//! Our Feishu description against the one that was built from Feishu's API Explorer.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{rows, vendor};
use crate::support::Server;
use crate::survey::Survey;

fn route(command: &Value) -> String {
    format!(
        "{} {}",
        command["method"],
        ocli::model::substitute(command["path"].as_str().unwrap_or_default(), |_| String::new())
    )
}

#[test]
#[ignore = "needs OCLI_CORPUS"]
fn methods_paths_and_parameters_agree() {
    let (survey, server) = (Survey::new(), Server::ok());
    let theirs = survey.add("lark", &vendor("lark").source, &server.url()).unwrap();
    let ours = survey.json(&["schema", "--all", "feishu"]).unwrap();
    let ours: Vec<&Value> = ours.as_array().unwrap().iter().filter(|command| command["tier"] == 2).collect();
    assert!(ours.len() >= 110);
    let inputs = |api: &str, command: &Value| -> BTreeSet<(String, String)> {
        let schema = survey.json(&["schema", &format!("{api}.{}", command["name"].as_str().unwrap())]).unwrap();
        let named = schema["parameters"].as_array().unwrap().iter().filter(|parameter| parameter["in"] != "path");
        named.map(|parameter| (parameter["in"].to_string(), parameter["name"].as_str().unwrap().to_owned())).collect()
    };
    let mut differences = BTreeSet::new();
    for command in ours {
        let extra = match theirs.iter().find(|other| route(other) == route(command)) {
            Some(other) => {
                inputs("feishu", command).difference(&inputs("lark", other)).map(|(_, name)| name.clone()).collect()
            }
            None => vec!["*".to_owned()],
        };
        differences.extend(extra.into_iter().map(|name| format!("{} {name}", command["name"].as_str().unwrap())));
    }
    let explained =
        rows(include_str!("../shortcuts/feishu/differences.tsv")).map(|row| format!("{} {}", row[0], row[1]));
    assert_eq!(differences, explained.collect());
}
