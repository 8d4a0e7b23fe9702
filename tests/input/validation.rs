//! What is checked before sending, and what is let through.

use serde_json::json;

use super::fixture::{Api, parameter, text};

#[test]
fn each_kind_of_wrong_value_is_refused_until_no_validate() {
    let api = Api::with_fields(json!({
        "state": {"enum": ["open", "closed"]},
        "size": {"type": "integer", "minimum": 1, "exclusiveMaximum": 10},
        "code": {"type": "string", "pattern": "^[a-z]+$", "maxLength": 3},
        "tags": {"type": "array", "maxItems": 1, "items": {"type": "string"}},
        "owner": {"type": "object", "required": ["id"]},
    }));
    for (flags, named) in [
        ("--state opne", "open"),
        ("--size 0", "--size"),
        ("--size 10", "--size"),
        ("--code A", "--code"),
        ("--code abcd", "--code"),
        ("--tags a --tags b", "--tags"),
        ("--tags [1]", "string"),
        ("--owner {}", "id"),
        (r#"--data '{"size":"1"}'"#, "integer"),
        (r#"--data '{"sise":1}'"#, "size"),
    ] {
        let error = api.refuses(&format!("things create {flags}"), named);
        assert!(error.to_string().contains("--no-validate"), "{error}");
        api.sends(&format!("things create {flags} --no-validate"));
    }
    // Null clears an optional field, whether or not the description says so.
    assert_eq!(api.sends(r#"things create --data '{"size":null}'"#).json(), json!({"size": null}));
}

#[test]
fn every_problem_is_reported_at_once_and_in_a_dry_run_too() {
    let api = Api::with_parameters(json!([
        {"name": "owner", "in": "query", "required": true},
        {"name": "X-Tenant", "in": "header", "required": true},
        parameter("size", "query", "integer"),
    ]));
    let error = api.refuses("things list --size big --dry-run", "--size");
    assert!(["--owner", "--x-tenant"].iter().all(|flag| text(&error["message"]).contains(flag)), "{error}");
    assert_eq!(api.sends("things list --no-validate").target, "/things");
}

#[test]
fn an_unknown_parameter_is_refused_until_no_validate() {
    let api = Api::with_parameters(json!([parameter("size", "query", "integer")]));
    api.refuses(r#"things list --params '{"sise":1}'"#, "size");
    assert_eq!(api.sends(r#"things list --params '{"sise":1}' --no-validate"#).target, "/things?sise=1");
}

#[test]
fn unknown_keys_pass_where_the_schema_is_open_or_they_are_nested() {
    let with = |thing| Api::with_schemas("3.0.3", json!({"Thing": thing}));
    let line = r#"things create --data '{"a":{"other":1},"b":{}}'"#;
    with(json!({"type": "object"})).sends(line);
    with(json!({"properties": {"a": {}}, "additionalProperties": true})).sends(line);
    with(json!({"properties": {"a": {"properties": {"known": {}}}, "b": {}}})).sends(line);
    with(json!({"properties": {"a": {}}, "additionalProperties": {"type": "string"}})).refuses(line, "string");
}

#[test]
fn a_loose_schema_does_not_get_in_the_way() {
    let api = Api::with_fields(json!({
        "mail": {"type": "string", "format": "email"},
        "odd": {"type": "string", "pattern": "(unclosed[", "minLength": "2"},
        "price": {"type": "number", "multipleOf": 0.01},
        "short": {"type": "string", "maxLength": 2},
        "level": {"type": "number", "enum": [1.0, 2.5]},
        "state": {"type": "string", "nullable": true, "enum": ["open"]},
    }));
    api.refuses("things create --odd x", "fewer than 2 characters");
    api.sends(r#"things create --mail me --odd xy --price 19.99 --short 名前 --level 1 --data '{"state":null}'"#);
}

#[test]
fn parameters_given_as_data_are_refused_where_there_is_no_body() {
    let api = Api::with_paths(
        json!({"/things": {"parameters": [parameter("owner", "query", "string")], "get": {}, "delete": {}}}),
    );
    api.refuses(r#"things delete --data '{"owner":"me"}' --yes"#, "owner");
    api.refuses(r#"things list --data '{"owner":"me"}'"#, "owner");
    assert_eq!(api.sends(r#"things list --data '{"owner":"me"}' --no-validate"#).json(), json!({"owner": "me"}));
}
