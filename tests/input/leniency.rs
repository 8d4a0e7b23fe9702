//! Sloppy descriptions load, `spec check` says where they are sloppy, and other files are refused.

use serde_json::json;

use super::fixture::{Api, items, json_body, parameter, text};
use crate::support::{Ocli, description};

#[test]
fn sloppy_nodes_cost_nothing_and_are_listed_by_pointer() {
    let name = json!({"$ref": "#/components/schemas/Name", "nullable": false});
    let mut document = description(json!({
        "/cats": {"get": {"description": null, "parameters": null, "responses": null, "tags": "cats"}},
        "/dogs": {"get": {"description": {"$ref": "gone.md"}}},
        "/eels": {"post": {"requestBody": json_body(json!({"properties": {"name": name}}))}},
    }));
    document["components"] = json!({"schemas": {"Name": {"type": "string"}}});
    let api = Api::new(&document);
    api.run("--help").ok();
    for line in ["cats list", "dogs list", "eels create --name x"] {
        api.sends(line);
    }
    let finding = api.finding("/paths/~1dogs/get/description");
    assert!(text(&finding["file"]).ends_with("t.json") && text(&finding["message"]).contains("gone.md"), "{finding}");
}

#[test]
fn nodes_that_are_no_operations_are_skipped() {
    let api = Api::with_paths(json!({
        "/cats": {"get": "soon", "post": {}, "x-note": {}},
        "/dogs": {"$ref": "#/nowhere"},
        "/eels": null,
        "x-group": {"get": {}},
    }));
    assert_eq!(api.names().into_keys().collect::<Vec<_>>(), ["POST /cats"]);
    assert_eq!(api.finding("/paths/~1cats/get")["kind"], "skip");
    assert_eq!(api.finding("/paths/~1dogs")["kind"], "skip");
}

#[test]
fn a_parameter_that_cannot_be_sent_costs_only_itself() {
    let api =
        Api::with_parameters(json!([{"in": "query"}, {"name": "a", "in": "air"}, 7, parameter("b", "query", "int")]));
    assert_eq!(api.sends("things list --b 1").target, "/things?b=1");
    api.refuses("things list --b x", "integer");
    for index in 0..4 {
        api.finding(&format!("/paths/~1things/get/parameters/{index}"));
    }
}

#[test]
fn common_slips_in_schemas_are_repaired() {
    let api = Api::with_fields(json!({
        "name": {"type": "String", "required": true, "pattern": "/^[a-z]+$/"},
        "level": {"type": "string", "enum": [1, 2]},
        "lost": {"$ref": "#/components/schemas/Gone"},
        "old": {"$ref": "#/definitions/Thing"},
    }));
    let request = api.sends("things create --name a --level 1 --lost x");
    assert_eq!(request.json(), json!({"name": "a", "level": "1", "lost": "x"}));
    api.refuses("things create --level 1", "--name");
    for field in ["name", "level", "lost", "old"] {
        assert_eq!(api.finding(&format!("/components/schemas/Thing/properties/{field}"))["kind"], "repair");
    }
}

#[test]
fn properties_may_have_the_names_of_keywords() {
    let names = ["properties", "required", "type", "enum", "description", "items", "default"];
    let api =
        Api::with_fields(names.into_iter().chain(["$ref"]).map(|name| (name, json!({"type": "integer"}))).collect());
    for name in names {
        assert_eq!(api.sends(&format!("things create --{name} 1")).json(), json!({name: 1}));
    }
    assert_eq!(api.sends("things create --ref 1").json(), json!({"$ref": 1}));
}

#[test]
fn a_file_can_be_checked_without_registering_it() {
    let ocli = Ocli::new();
    ocli.write("t.json", description(json!({"/things/{id}": {"get": {}}})).to_string());
    let findings = ocli.run("spec check t.json").ok().json();
    assert_eq!(findings[0]["pointer"], "/paths/~1things~1{id}/get");
    assert_eq!(items(&ocli.run("spec list").ok().json()).len(), 1);
}

#[test]
fn what_is_no_description_is_refused_with_the_cause() {
    let ocli = Ocli::new();
    for (content, cause) in [
        (&b"<html><form>Sign in</form></html>"[..], "HTML"),
        (br#"{"message":"Bad credentials"}"#, "Bad credentials"),
        (b"[1, 2]", "not an OpenAPI description"),
        (b"404: Not Found", "Not Found"),
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0", "UTF-8"),
        (br#"{"openapi":"4.0.0","paths":{}}"#, "4.0.0"),
        (br#"{"swaggerVersion":"1.2","apis":[]}"#, "Swagger 1"),
        (br#"{"openapi":"3.0.3"}"#, "no operations"),
        (b"{\"openapi\":\"3.0.3\",\n\"paths\":{\"/a\":", "line 2"),
        (b"openapi: 3.0.3\npaths:\n  /a: [\n  b: }", "line"),
    ] {
        ocli.write("t.json", content);
        ocli.run("spec add t t.json").fails(2, cause);
    }
    ocli.run("spec add t missing.json").fails(2, "missing.json");
    assert_eq!(items(&ocli.run("spec list").ok().json()).len(), 1);
}

#[test]
fn a_pattern_with_javascript_flags_refuses_nothing() {
    let ocli = Ocli::new();
    let operation = "{get: {parameters: [{name: code, in: query, schema: {type: string, pattern: '/^[a-z]+$/i'}}]}}";
    ocli.write(
        "t.yaml",
        format!("openapi: 3.0.3\nservers: [{{url: 'http://127.0.0.1:1'}}]\npaths: {{/things: {operation}}}\n"),
    );
    assert_eq!(ocli.run("--spec t.yaml things list --code AbC --dry-run").code, 10);
}

#[test]
fn a_description_with_no_paths_serves_raw_calls() {
    for rest in ["paths: {}", "webhooks: {ping: {post: {}}}"] {
        let (ocli, server) = (Ocli::new(), crate::support::Server::ok());
        ocli.write("t.yaml", format!("openapi: 3.1.0\nservers: [{{url: '{}/v1'}}]\n{rest}\n", server.url()));
        assert_eq!(ocli.run("spec add t t.yaml").ok().json()["commands"], 0);
        assert!(ocli.run("t --help").ok().stdout.contains("0 operations"));
        assert_eq!(ocli.run("schema --all t").ok().json(), serde_json::json!([]));
        ocli.run("api GET /ping --api t").ok();
        assert_eq!(server.take_one().path(), "/v1/ping");
    }
}

#[test]
fn a_repeated_path_key_adds_its_operations() {
    let yaml = "openapi: 3.0.3\npaths:\n  /things:\n    get: {}\n  /things:\n    post: {}\n";
    let json = r#"{"openapi": "3.0.3", "paths": {"/things": {"get": {}}, "/things": {"post": {}}}}"#;
    for text in [yaml, json] {
        assert_eq!(Api::from_yaml(text).names().len(), 2, "{text}");
    }
}
