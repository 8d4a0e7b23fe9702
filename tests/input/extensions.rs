//! The extensions that name, hide and drop operations and parameters.

use serde_json::json;

use super::fixture::Api;

#[test]
fn an_extension_names_a_command_and_ours_wins() {
    let api = Api::with_paths(json!({
        "/a": {"get": {"operationId": "x/y", "x-cli-name": "pets findAll"}},
        "/b": {"get": {"x-cli-name": "theirs", "x-ocli-name": "pets.search"}},
        "/c": {"get": {"x-ocli-name": "pets.list"}},
        "/pets": {"get": {}},
    }));
    assert_eq!(api.sends("pets find-all").target, "/a");
    assert_eq!(api.sends("pets search").target, "/b");
    assert_eq!(api.sends("pets list").target, "/c");
    assert_eq!(api.sends(&format!("run {}", api.names()["GET /pets"])).target, "/pets");
}

#[test]
fn an_extension_names_or_drops_a_flag() {
    let api = Api::with_parameters(json!([
        {"name": "q", "in": "query", "x-cli-name": "words"},
        {"name": "n", "in": "query", "x-cli-name": "theirs", "x-ocli-name": "count"},
        {"name": "f", "in": "query", "x-ocli-name": "format"},
        {"name": "debug", "in": "query", "required": true, "x-cli-ignore": true},
    ]));
    assert_eq!(api.flags("things.list"), ["words", "count", "query-format"]);
    assert_eq!(api.sends("things list --words a --count 1").target, "/things?q=a&n=1");
}

#[test]
fn an_ignored_operation_is_gone_and_a_hidden_one_is_only_unlisted() {
    for prefix in ["x-cli", "x-ocli"] {
        let (ignore, hidden) = (&format!("{prefix}-ignore"), &format!("{prefix}-hidden"));
        let api = Api::with_paths(json!({
            "/cats": {"get": {ignore: false}},
            "/dogs": {"get": {ignore: true}},
            "/eels": {ignore: true, "get": {}},
            "/figs": {"get": {hidden: true}},
            "/hens": {hidden: true, "get": {}},
        }));
        let listed = api.run("t --help").ok().stdout + &api.run("search cats dogs eels figs hens").ok().stdout;
        assert!(listed.contains("cats") && ["dogs", "eels", "figs", "hens"].iter().all(|noun| !listed.contains(noun)));
        api.refuses("dogs list", "unknown command");
        api.refuses("eels list", "unknown command");
        api.sends("figs list");
        api.sends("hens list");
    }
}

#[test]
fn a_multi_segment_value_keeps_its_slashes_and_cannot_climb() {
    let path = json!({"name": "path", "in": "path", "x-multi-segment": true});
    let api = Api::with_paths(json!({"/files/{path}": {"get": {"parameters": [path]}}, "/names/{+name}": {"get": {}}}));
    assert_eq!(api.sends("files get --path 'a/b c/d?%2F'").target, "/files/a/b%20c/d%3F%252F");
    assert_eq!(api.sends("names get --name a/b").target, "/names/a/b");
    for value in ["a/../b", "./a", "a//b", "/", "a/.."] {
        api.refuses(&format!("files get --path {value}"), "path");
    }
}

#[test]
fn keywords_are_found_by_search() {
    let api = Api::with_paths(json!({"/cats": {"get": {}}, "/dogs": {"get": {"x-ocli-keywords": ["hound"]}}}));
    assert!(api.run("search hound").ok().json()[0]["name"].as_str().unwrap().ends_with("dogs.list"));
}

#[test]
fn a_malformed_extension_is_reported_and_lowers_no_risk() {
    let api = Api::with_paths(json!({
        "/cats": {"delete": {"x-ocli-risk": "harmless", "x-ocli-paging": {"style": "sideways"}}},
        "/dogs": {"delete": {"x-ocli-risk": "write"}},
    }));
    api.finding("/paths/~1cats/delete/x-ocli-risk");
    api.finding("/paths/~1cats/delete/x-ocli-paging");
    api.run("cats delete").fails(7, "--yes");
    api.sends("dogs delete");
}

#[test]
fn a_misspelt_extension_is_listed() {
    let api = Api::with_paths(json!({"/things": {"get": {"x-ocli-colums": ["id"]}}}));
    assert!(api.finding("/paths/~1things/get/x-ocli-colums")["message"].as_str().unwrap().contains("columns?"));
}
