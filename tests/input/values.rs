//! From a flag's text to a typed value.

use serde_json::json;

use super::fixture::{Api, json_body, parameter};
use crate::support::{Reply, Server, description};

#[test]
fn the_schema_decides_the_type() {
    let api = Api::with_fields(json!({
        "code": {"type": "string"},
        "tags": {"type": "array"},
        "size": {"type": "integer"},
        "meta": {"type": "object"},
    }));
    let request = api.sends(r#"things create --code 123 --tags '["a"]' --size -5 --meta '{"a":1}'"#);
    assert_eq!(request.json(), json!({"code": "123", "tags": ["a"], "size": -5, "meta": {"a": 1}}));
    for code in ["01234", "true", "null", "", " a ", "[1]", "{}", "\"a\"", "@alice", "-", "-x", "- item", "--- a", "名"]
    {
        assert_eq!(api.sends(&format!("things create --code '{code}'")).json(), json!({"code": code}));
    }
    assert_eq!(api.sends("things create --code=--yes").json(), json!({"code": "--yes"}));
}

#[test]
fn unset_false_zero_empty_and_null_are_distinct() {
    let fields = json!({
        "on": {"type": "boolean"},
        "n": {"type": "integer", "default": 3},
        "s": {"type": "string", "nullable": true},
    });
    let api = Api::with_paths(json!({"/things": {"patch": {
        "parameters": [{"name": "fuzzy", "in": "query", "schema": {"type": "boolean", "default": true}}],
        "requestBody": json_body(json!({"properties": fields})),
    }}}));
    let request = api.sends("things update --fuzzy=false --on=false --n 0 --s ''");
    assert_eq!((&*request.target, request.json()), ("/things?fuzzy=false", json!({"on": false, "n": 0, "s": ""})));
    let request = api.sends(r#"things update --on --data '{"s":null}'"#);
    assert_eq!((&*request.target, request.json()), ("/things", json!({"s": null, "on": true})));
}

#[test]
fn an_empty_query_value_is_sent_on_a_read() {
    assert_eq!(
        Api::with_parameters(json!([parameter("q", "query", "string")])).sends("things list --q ''").target,
        "/things?q="
    );
}

#[test]
fn a_default_is_sent_only_for_a_required_parameter() {
    let api = Api::with_parameters(json!([
        {"name": "v", "in": "query", "required": true, "schema": {"type": "string", "default": "2024"}},
        {"name": "size", "in": "query", "schema": {"type": "integer", "default": 20}},
    ]));
    assert_eq!(api.sends("things list").target, "/things?v=2024");
    assert_eq!(api.sends("things list --v 1").target, "/things?v=1");
}

#[test]
fn a_word_after_a_switch_is_never_taken_as_true() {
    let api = Api::with_parameters(json!([parameter("all", "query", "boolean")]));
    api.refuses("things list --all false", "--all=false");
    api.refuses("things list --all=maybe", "true or false");
}

#[test]
fn a_list_is_a_repeated_flag_or_json() {
    let list = |kind: &str| json!({"type": "array", "items": {"type": kind}});
    let api =
        Api::with_fields(json!({"ids": list("integer"), "tags": list("string"), "rows": list("object"), "n": {}}));
    for (flags, body) in [
        ("--ids 1", json!({"ids": [1]})),
        ("--ids 1 --ids 2", json!({"ids": [1, 2]})),
        ("--ids '[]'", json!({"ids": []})),
        ("--tags 1 --tags a,b --tags '[bug] x'", json!({"tags": ["1", "a,b", "[bug] x"]})),
        (r#"--rows '{"a":1}' --rows '{"a":2}'"#, json!({"rows": [{"a": 1}, {"a": 2}]})),
    ] {
        assert_eq!(api.sends(&format!("things create {flags}")).json(), body);
    }
    api.refuses("things create --ids 1,2", "repeat the flag");
    api.refuses("things create --n 1 --n 2", "one value");
}

#[test]
fn in_a_union_structure_wins_and_then_text() {
    let api = Api::with_fields(json!({
        "id": {"oneOf": [{"type": "integer"}, {"type": "string"}]},
        "input": {"anyOf": [{"type": "string"}, {"type": "array"}, {"type": "object"}]},
        "end": {"anyOf": [{"type": "integer"}, {"type": "string", "enum": ["now"]}]},
        "size": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
    }));
    for (flags, body) in [
        ("--id 7 --size 7", json!({"id": "7", "size": 7})),
        ("--input '[1]'", json!({"input": [1]})),
        (r#"--input '{"a":1}'"#, json!({"input": {"a": 1}})),
        ("--input a --end now", json!({"input": "a", "end": "now"})),
        ("--end 5", json!({"end": 5})),
    ] {
        assert_eq!(api.sends(&format!("things create {flags}")).json(), body);
    }
}

#[test]
fn large_numbers_keep_their_digits_there_and_back() {
    let body = json_body(json!({"properties": {"id": {"type": "number"}}}));
    let echo = Server::new(|request| Reply::bytes(200, "application/json", request.body.clone()));
    let api = Api::on(echo, &description(json!({"/things": {"post": {"requestBody": body}}})));
    for id in ["9007199254740993", "340282366920938463463374607431768211457", "0.10000000000000000001"] {
        api.ocli.write("id.yaml", format!("id: {id}"));
        for input in [format!("--id {id}"), format!(r#"--data '{{"id":{id}}}'"#), "--data @id.yaml".to_owned()] {
            assert_eq!(api.sends(&format!("things create {input}")).text(), format!(r#"{{"id":{id}}}"#));
        }
        for view in ["--format json", "--format table", "--format csv", "--format yaml", "--jq .id"] {
            let shown = api.run(&format!("things create --id {id} {view}")).ok().stdout;
            assert!(shown.contains(id), "{view}: {shown}");
            api.server.take_one();
        }
    }
}

#[test]
fn an_integer_is_sent_as_digits_or_refused() {
    let api = Api::with_parameters(json!([parameter("n", "query", "integer")]));
    for (typed, digits) in [("1e3", "1000"), ("1.0", "1"), ("010", "10"), ("+5", "5")] {
        let run = api.run(&format!("things list --n {typed}"));
        if run.code != 2 {
            assert_eq!(api.server.take_one().query("n").unwrap(), digits);
        }
    }
}

#[test]
fn a_number_may_be_typed_without_its_leading_zero() {
    let api = Api::with_fields(json!({"heat": {"type": "number"}}));
    assert_eq!(api.sends("things create --heat .5").text(), r#"{"heat":0.5}"#);
}

#[test]
fn the_items_of_a_list_in_params_take_the_schemas_type() {
    let ids = json!({"name": "ids", "in": "query", "schema": {"type": "array", "items": {"type": "string"}}});
    let api = Api::with_parameters(json!([ids, parameter("id", "query", "string")]));
    assert_eq!(api.sends(r#"things list --params '{"id":1}'"#).target, "/things?id=1");
    assert_eq!(api.sends(r#"things list --params '{"ids":[1,2]}'"#).target, "/things?ids=1&ids=2");
}

#[test]
fn a_schema_with_no_type_takes_the_one_that_its_limits_or_default_show() {
    let api = Api::with_fields(json!({"size": {"minimum": 1}, "draft": {"default": false}}));
    assert_eq!(api.sends("things create --size 5 --draft=true").json(), json!({"size": 5, "draft": true}));
}

#[test]
fn words_with_commas_are_not_sent_as_one_item_of_a_bodys_list() {
    let api = Api::with_fields(json!({"units": {"type": "array", "items": {"type": "string"}}}));
    let error = api.refuses("things create --units repo.code,repo.issues", "comma");
    let suggested = error["suggestion"].as_str().unwrap().strip_prefix("ocli ").unwrap();
    assert_eq!(api.sends(suggested).json(), json!({"units": ["repo.code", "repo.issues"]}));
    for (flags, item) in [(r#"'["a,b"]'"#, "a,b"), ("a,b --no-validate", "a,b")] {
        assert_eq!(api.sends(&format!("things create --units {flags}")).json(), json!({"units": [item]}));
    }
}

#[test]
fn a_null_path_value_is_missing_and_never_the_profiles_default() {
    let repo = json!({"name": "repo", "in": "path", "required": true, "schema": {"type": "string"}});
    let api = Api::with_paths(json!({"/repos/{repo}": {"post": {"operationId": "repos.touch", "parameters": [repo]}}}));
    api.run("config set t.default.repo web").ok();
    assert_eq!(api.sends("repos touch").path(), "/repos/web");
    assert!(api.run("repos touch --help").ok().stdout.contains("(your default web)"));
    api.refuses(r#"repos touch --params '{"repo":null}'"#, "--repo is required");
    let folder = api.ocli.home().join("config/shortcuts/t/repos");
    std::fs::create_dir_all(&folder).unwrap();
    for (value, fault) in [("null", "--repo is required"), ("$flags.too", "$flags.too does not exist")] {
        let shortcut =
            format!("summary: x\nflags: {{to: {{}}}}\nsteps: [{{call: t.repos.touch, params: {{repo: {value}}}}}]");
        std::fs::write(folder.join("copy.yaml"), shortcut).unwrap();
        api.refuses("repos +copy --to other", fault);
    }
}

#[test]
fn no_validate_is_advised_only_where_it_would_help() {
    let schema = json!({"required": ["content"], "properties": {"content": {"type": "string"}}});
    let api = Api::with_content(json!({"application/json": {"schema": schema}}));
    api.ocli.write("b.bin", [0xff, 0x00]);
    let error = api.refuses("things create --data {} --from-file content=b.bin", "not UTF-8");
    assert!(!error.to_string().contains("--no-validate"), "{error}");
}
