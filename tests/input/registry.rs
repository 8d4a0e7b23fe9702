//! `ocli spec`, and descriptions that are used without it.

use serde_json::{Value, json};

use super::fixture::{Api, items, parameter, things};
use crate::support::{Ocli, Server, description};

fn listed(ocli: &Ocli) -> Vec<Value> {
    items(&ocli.run("spec list").ok().json()).iter().map(|api| api["name"].clone()).collect()
}

#[test]
fn an_api_is_added_listed_shown_used_and_removed() {
    let (ocli, server) = (Ocli::new(), Server::ok());
    ocli.write("t.json", things().to_string());
    let added = ocli.run(&format!("spec add pets t.json --base-url {}", server.url())).ok().json();
    assert_eq!(
        [&added["name"], &added["base_url"], &added["commands"]],
        [&json!("pets"), &json!(server.url()), &json!(1)]
    );
    assert_eq!(listed(&ocli), ["feishu", "pets"]);
    assert_eq!(ocli.run("spec show").ok().json()["name"], "feishu");
    ocli.run("spec use pets").ok();
    assert_eq!(ocli.run("spec show").ok().json()["name"], "pets");
    ocli.run("spec remove pets").ok();
    assert_eq!(listed(&ocli), ["feishu"]);
    assert_eq!(ocli.run("spec show").ok().json()["name"], "feishu");
    assert_eq!(ocli.run("spec add pets t.json").ok().json()["base_url"], Value::Null);
}

#[test]
fn an_api_works_from_its_own_copy() {
    let api = Api::new(&things());
    std::fs::remove_file(api.ocli.path("t.json")).unwrap();
    std::fs::remove_dir_all(api.ocli.home().join("cache")).unwrap();
    api.sends("things list");
}

#[test]
fn a_name_that_is_built_in_taken_or_no_word_is_refused() {
    let api = Api::new(&things());
    api.ocli.write("other.json", things().to_string());
    for name in
        ["api", "run", "schema", "search", "spec", "auth", "config", "batch", "help", "feishu", "../a", "a b", ""]
    {
        let is_word = !name.is_empty() && name.chars().all(char::is_alphabetic);
        api.refuses(&format!("spec add '{name}' other.json"), if is_word { "is built in" } else { "cannot name" });
    }
    api.run("spec add t other.json").fails(5, "ocli spec update t other.json");
    assert_eq!(listed(&api.ocli), ["feishu", "t"]);
}

#[test]
fn an_unknown_api_is_not_found() {
    let ocli = Ocli::new();
    for verb in ["show", "use", "update", "remove", "check"] {
        ocli.run(&format!("spec {verb} nope")).fails(3, "nope");
    }
    ocli.run("spec remove feishu").fails(2, "built in");
}

#[test]
fn a_dry_run_changes_no_api() {
    let api = Api::new(&things());
    api.ocli.write("t.json", description(json!({"/others": {"get": {}}})).to_string());
    for line in ["spec add u t.json", "spec update t", "spec remove t", "spec use feishu", "config unset t.base-url"] {
        api.run(&format!("{line} --dry-run")).exits(10);
    }
    assert_eq!(listed(&api.ocli), ["feishu", "t"]);
    api.sends("t things list");
    assert_eq!(api.run("spec show").ok().json()["name"], "t");
}

#[test]
fn an_update_reports_what_was_added_removed_and_changed() {
    let api = Api::with_paths(json!({"/cats": {"get": {}}, "/dogs": {"get": {}}, "/eels": {"get": {}}}));
    let report = api.update(&description(json!({
        "/cats": {"get": {"summary": "Only the prose differs"}},
        "/dogs": {"get": {"parameters": [parameter("q", "query", "string")]}},
        "/figs": {"get": {}},
    })));
    assert_eq!(
        json!([report["added"], report["removed"], report["changed"]]),
        json!([["figs.list"], ["eels.list"], ["dogs.list"]])
    );
    assert_eq!(api.sends("dogs list --q a").target, "/dogs?q=a");
    api.refuses("eels list", "unknown command");
}

#[test]
fn a_name_stays_with_its_operation_when_a_plainer_one_arrives() {
    let api = Api::with_paths(json!({"/v1beta/pets": {"get": {}}}));
    api.update(&description(json!({"/v1/pets": {"get": {}}, "/v1beta/pets": {"get": {"operationId": "animals/all"}}})));
    std::fs::remove_dir_all(api.ocli.home().join("cache")).unwrap();
    assert_eq!(api.sends("pets list").target, "/v1beta/pets");
    assert_eq!(api.sends(&format!("run {}", api.names()["GET /v1/pets"])).target, "/v1/pets");
}

#[test]
fn a_removed_operations_name_goes_to_no_other_and_comes_back_with_it() {
    let one = description(json!({"/pets/{id}": {"delete": {}}}));
    let api = Api::new(&one);
    api.update(&description(json!({"/pets": {"delete": {}}})));
    api.refuses("pets delete --yes", "unknown command");
    api.update(&one);
    assert_eq!(api.sends("pets delete --id 1 --yes").target, "/pets/1");
}

#[test]
fn a_name_follows_an_operation_whose_placeholder_or_version_changed() {
    let at = |path: &str| description(json!({path: {"get": {"operationId": "getPet"}}}));
    let api = Api::new(&at("/v1/pets/{id}"));
    for path in ["/v1/pets/{petId}", "/v2/pets/{petId}"] {
        assert_eq!(api.update(&at(path))["changed"], json!(["pets.get"]));
    }
}

#[test]
fn a_failed_update_leaves_the_api_as_it_was() {
    let api = Api::new(&things());
    api.ocli.write("t.json", "<html>");
    api.refuses("spec update t", "HTML");
    api.sends("things list");
}

#[test]
fn an_update_may_name_a_new_source_which_is_then_remembered() {
    let api = Api::new(&things());
    for (noun, line) in [("cats", "spec update t new.json"), ("dogs", "spec update t")] {
        api.ocli.write("new.json", description(json!({format!("/{noun}"): {"get": {}}})).to_string());
        api.run(&format!("{line} --yes")).ok();
        api.sends(&format!("{noun} list"));
    }
}

#[test]
fn an_edit_to_an_unregistered_description_is_noticed_at_once() {
    let (ocli, server) = (Ocli::new(), Server::ok());
    let call = |source: &str, words: &str| {
        ocli.run(&format!("--spec {source} --base-url {} {words}", server.url())).ok();
        server.take_one().target
    };
    ocli.write("api/root.yaml", "openapi: 3.0.3\npaths: {$ref: ../paths.yaml}");
    for noun in ["cats", "dogs", "eels"] {
        ocli.write("paths.yaml", format!("/{noun}: {{get: {{}}}}"));
        assert_eq!(call("api/root.yaml", &format!("{noun} list")), format!("/{noun}"));
    }
    call("api", "eels list");
    ocli.write("api/more/new.json", things().to_string());
    call("api", "things list");
    assert_eq!(listed(&ocli), ["feishu"]);
}

#[test]
fn a_missing_part_of_an_unregistered_description_is_noticed_when_it_appears() {
    let (ocli, server) = (Ocli::new(), Server::ok());
    ocli.write("t.yaml", "openapi: 3.0.3\npaths: {/cats: {get: {}}, /dogs: {$ref: dogs.yaml}}");
    let line = format!("--spec t.yaml --base-url {} dogs list", server.url());
    ocli.run(&line).exits(2);
    ocli.write("dogs.yaml", "get: {}");
    ocli.run(&line).ok();
}

#[test]
fn an_update_that_loses_most_commands_needs_yes() {
    let api = Api::new(&things());
    api.ocli.write("t.json", description(json!({})).to_string());
    api.run("spec update t").fails(7, "logged in");
    api.sends("things list");
}

#[test]
fn a_path_that_is_published_twice_gives_one_command() {
    let paths =
        json!({"/api/v1/pets": {"get": {}}, "/pets": {"get": {}}, "/pets/{id}/list": {"put": {"operationId": "list"}}});
    let api = Api::new(&description(paths));
    assert_eq!(api.sends("pets list").target, "/api/v1/pets");
    assert_eq!(api.sends("pets list-twin").target, "/pets");
    assert!(!api.run("pets --help").ok().stdout.contains("twin"));
    assert_eq!(api.names()["PUT /pets/{id}/list"], "pets.list.update");
}
