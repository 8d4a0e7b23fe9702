//! OpenAPI Overlays given to `spec add`.

use serde_json::{Value, json};

use super::fixture::{Api, parameter, text};
use crate::support::{Ocli, description};

fn pets() -> Value {
    let parameters = ["a", "b", "c"].map(|name| parameter(name, "query", "string"));
    description(
        json!({"/pets": {"get": {"parameters": parameters}, "post": {"x-internal": true}}, "/toys": {"get": {}}}),
    )
}

fn overlay(actions: Value) -> String {
    json!({"overlay": "1.1.0", "info": {"title": "Test", "version": "1"}, "actions": actions}).to_string()
}

fn overlaid(actions: Value) -> Api {
    Api::from_files(&[("t.json", &pets().to_string()), ("o.json", &overlay(actions))], "t.json --overlay o.json")
}

fn naming(name: &str) -> Value {
    json!([{"target": "$.paths['/pets'].get", "update": {"x-ocli-name": name}}])
}

#[test]
fn update_merges_objects_and_appends_to_lists() {
    let api = overlaid(json!([
        {"target": "$.paths['/pets'].get.parameters", "update": parameter("d", "query", "string")},
        {"target": "$.paths['/pets'].get", "update": {"parameters": [parameter("e", "query", "string")]}},
        {"target": "$..parameters[?@.name == 'a']", "update": {"schema": {"enum": ["x"]}}},
        {"target": "$..parameters[?@.name == 'b'].name", "update": "z"},
    ]));
    assert_eq!(api.flags("pets.list"), ["a", "z", "c", "d", "e"]);
    api.refuses("pets list --a y", "--a");
}

#[test]
fn remove_takes_out_every_match() {
    let api = overlaid(json!([
        {"target": "$.paths.*[?@['x-internal']]", "remove": true},
        {"target": "$..parameters[?@.name != 'b']", "remove": true},
    ]));
    assert_eq!(api.flags("pets.list"), ["b"]);
    api.refuses("pets create", "unknown command");
}

#[test]
fn copy_merges_another_node() {
    let api = overlaid(json!([{"target": "$.paths['/toys'].get", "copy": "$.paths['/pets'].get"}]));
    assert_eq!(api.sends("toys list --a 1").target, "/toys?a=1");
}

#[test]
fn overlays_apply_in_the_order_given() {
    let files =
        [("t.json", &*pets().to_string()), ("a.json", &overlay(naming("first"))), ("b.json", &overlay(naming("last")))];
    assert_eq!(Api::from_files(&files, "t.json --overlay a.json --overlay b.json").names()["GET /pets"], "last");
}

#[test]
fn an_update_reads_an_overlays_file_again_and_says_when_it_cannot() {
    let api = overlaid(naming("first"));
    api.ocli.write("o.json", overlay(naming("second")));
    api.run("spec update t").ok();
    assert_eq!(api.names()["GET /pets"], "second");
    assert!(api.run("spec show t").ok().json()["overlays"][0].as_str().unwrap().ends_with("o.json"));
    std::fs::remove_file(api.ocli.path("o.json")).unwrap();
    assert!(api.run("spec update t").exits(0).stderr.contains("stored copy"));
}

#[test]
fn an_overlay_is_kept_and_applied_to_each_update() {
    let api = overlaid(json!([{"target": "$.paths.*.post", "remove": true}]));
    std::fs::remove_file(api.ocli.path("o.json")).unwrap();
    api.update(&description(json!({"/cats": {"get": {}, "post": {}}})));
    assert_eq!(api.names().into_keys().collect::<Vec<_>>(), ["GET /cats"]);
}

#[test]
fn a_command_that_an_overlay_renames_answers_to_both_names() {
    let api = Api::new(&pets());
    api.ocli.write("o.json", overlay(naming("animals.all")));
    api.run("spec update t --overlay o.json").ok();
    for line in ["animals all", "pets list", "run pets.list"] {
        assert_eq!(api.sends(line).target, "/pets");
    }
}

#[test]
fn a_rename_can_be_taken_back() {
    let api = overlaid(naming("animals.all"));
    for name in ["beasts.all", "animals.all"] {
        api.ocli.write("o.json", overlay(naming(name)));
        api.run("spec update t --overlay o.json").ok();
        assert_eq!(api.names()["GET /pets"], name);
    }
}

#[test]
fn an_action_that_matches_nothing_is_listed() {
    let finding = overlaid(json!([{"target": "$.paths['/gone']", "remove": true}])).finding("/actions/0");
    assert!(text(&finding["file"]).ends_with("o.json"), "{finding}");
}

#[test]
fn a_broken_overlay_is_refused_with_its_place() {
    let ocli = Ocli::new();
    ocli.write("t.json", pets().to_string());
    for (content, cause) in [
        (pets().to_string(), "actions"),
        (overlay(json!([{"target": "$.paths[", "remove": true}])), "/actions/0/target"),
        (overlay(json!([{"update": {}}])), "target"),
        (overlay(json!([{"target": "$.info", "update": "text"}])), "/actions/0"),
        (overlay(json!([{"target": "$.info", "copy": "$.paths.*"}])), "exactly one"),
    ] {
        ocli.write("o.json", content);
        ocli.run("spec add t t.json --overlay o.json").fails(2, cause);
    }
    ocli.run("spec show t").exits(3);
}

#[test]
fn an_action_that_does_nothing_is_listed() {
    overlaid(json!([{"target": "$.paths['/pets'].post", "delete": true}])).finding("/actions/0");
}
