//! How many of real vendors' creates and updates get `+ensure` and `+edit`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::vendors;
use crate::support::Server;
use crate::survey::{Survey, in_parallel};

struct Write {
    is_create: bool,
    has_read_beside: bool,
    is_covered: bool,
}

fn text<'a>(command: &'a Value, key: &str) -> &'a str {
    command[key].as_str().unwrap_or_default()
}

fn shape(command: &Value) -> String {
    let path = text(command, "path").trim_end_matches(".json").trim_end_matches('/');
    path.split('/').map(|part| if part.starts_with('{') { "{}" } else { part }).collect::<Vec<_>>().join("/")
}

fn writes_of(survey: &Survey, api: &str, commands: &[Value]) -> Vec<Write> {
    let verb = |command: &Value| text(command, "name").rsplit('.').next().unwrap().to_owned();
    let mut covered = BTreeSet::new();
    for derived in commands.iter().filter(|each| ["+ensure", "+edit"].iter().any(|own| verb(each).starts_with(own))) {
        let schema = survey.json(&["schema", &format!("{api}.{}", text(derived, "name"))]).unwrap();
        let steps = schema["steps"].as_array().unwrap().iter();
        let steps: Vec<_> = steps.filter_map(|step| commands.iter().find(|each| each["name"] == *step)).collect();
        let shown: Vec<_> =
            steps.iter().map(|step| format!("{} {}", text(step, "method"), text(step, "path"))).collect();
        println!("PAIR\t{api}\t{}\t{}", text(derived, "name"), shown.join("\t"));
        let is_create = verb(derived).starts_with("+ensure");
        covered.extend(steps.iter().filter(|step| step["risk"] != "read").map(|step| (is_create, shape(step))));
    }
    let reads: BTreeSet<String> = commands.iter().filter(|each| each["method"] == "GET").map(shape).collect();
    let write = |command: &Value| {
        let is_create = match verb(command).split('-').next()? {
            "create" | "add" | "insert" => true,
            "update" | "replace" | "patch" | "edit" => false,
            _ => return None,
        };
        let own = shape(command);
        let has_read_beside = reads.contains(&own) || is_create && reads.contains(&format!("{own}/{{}}"));
        let is_covered = covered.contains(&(is_create, own));
        if has_read_beside && !is_covered {
            println!("LEFT\t{api}\t{}\t{} {}", text(command, "name"), text(command, "method"), text(command, "path"));
        }
        Some(Write { is_create, has_read_beside, is_covered })
    };
    commands.iter().filter(|each| each["tier"] == 2 && each["risk"] == "write").filter_map(write).collect()
}

#[test]
#[ignore = "needs OCLI_CORPUS"]
fn most_creates_get_ensure_and_most_updates_get_edit() {
    let server = Server::ok();
    let writes = in_parallel(vendors(), |vendor| {
        let survey = Survey::new();
        let commands = survey.add(&vendor.name, &vendor.source, &server.url()).unwrap();
        writes_of(&survey, &vendor.name, &commands)
    });
    for (is_create, kind) in [(true, "creates"), (false, "updates")] {
        let all: Vec<&Write> = writes.iter().flatten().filter(|write| write.is_create == is_create).collect();
        let count = |is_counted: fn(&Write) -> bool| all.iter().filter(|write| is_counted(write)).count();
        let (beside, covered) =
            (count(|write| write.has_read_beside), count(|write| write.has_read_beside && write.is_covered));
        println!(
            "{kind}: {} of {}, and {covered} of {beside} with a read beside",
            count(|write| write.is_covered),
            all.len()
        );
        assert!(covered * 100 >= beside * 80, "{kind}");
    }
}
