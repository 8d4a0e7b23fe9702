//! References within and across local files, and directories of documents.

use serde_json::json;

use super::fixture::{Api, json_body, parameter, schema, text};
use crate::support::{Ocli, description};

#[test]
fn a_recursive_schema_has_help_and_checks_every_level() {
    let api = Api::with_schemas(
        "3.0.3",
        json!({"Thing": {"properties": {"size": {"type": "integer"}, "kids": {"items": schema("Thing")}}}}),
    );
    assert!(api.run("things create --help").ok().stdout.contains("--kids"));
    api.run("schema things.create").ok();
    let request = api.sends(r#"things create --kids '[{"kids":[{"size":1}]}]'"#);
    assert_eq!(request.json(), json!({"kids": [{"kids": [{"size": 1}]}]}));
    api.refuses(r#"things create --kids '[{"kids":[{"size":"x"}]}]'"#, "size");
}

#[test]
fn a_loop_of_references_costs_only_its_operation() {
    let reference = |name: &str| json!({"$ref": format!("#/components/parameters/{name}")});
    let mut document =
        description(json!({"/loops": {"get": {"parameters": [reference("A")]}}, "/things": {"get": {}}}));
    document["components"] = json!({"parameters": {"A": reference("B"), "B": reference("A")}});
    let api = Api::new(&document);
    let error = api.run("loops list").report();
    assert!(text(&error["message"]).contains("#/paths/~1loops"), "{error}");
    assert_eq!(api.finding("/paths/~1loops/get/parameters/0")["kind"], "skip");
    assert_eq!(api.sends("things list").target, "/things");
}

#[test]
fn schemas_that_only_name_each_other_accept_anything() {
    let api = Api::with_schemas(
        "3.1.0",
        json!({
            "Thing": {"properties": {"a": schema("A"), "b": schema("B"), "c": schema("C")}},
            "A": schema("A"),
            "B": {"allOf": [schema("B")]},
            "C": {"oneOf": [schema("C"), {"type": "string"}]},
        }),
    );
    api.run("things create --help").ok();
    assert_eq!(api.sends("things create --a x --b y --c z").json(), json!({"a": "x", "b": "y", "c": "z"}));
}

#[test]
fn a_reference_is_relative_to_the_file_that_holds_it() {
    let api = Api::from_files(
        &[
            ("api/root.yaml", "openapi: 3.0.3\npaths: {/things: {$ref: 'paths/things.yaml'}}"),
            ("api/paths/things.yaml", "post: {$ref: 'make%20one.yaml'}"),
            (
                "api/paths/make one.yaml",
                "description: {$ref: ../about.md}
parameters: [{$ref: '../../shared.json#/size'}]
requestBody: {content: {application/json: {schema: {$ref: '#/x-thing'}}}}
x-thing: {properties: {count: {$ref: '../../shared.json#/size/schema'}}}",
            ),
            ("api/about.md", "Makes a thing: quickly.\n"),
            ("shared.json", &json!({"size": parameter("size", "query", "integer")}).to_string()),
        ],
        "api/root.yaml",
    );
    let request = api.sends("things create --size 1 --count 2");
    assert_eq!((&*request.target, request.json()), ("/things?size=1", json!({"count": 2})));
    assert!(api.run("things create --help").ok().stdout.starts_with("Makes a thing: quickly"));
    assert_eq!(api.run("spec check t").ok().json(), json!([]));
}

#[test]
fn schemas_of_one_name_in_two_files_stay_apart() {
    let fields = json!({"properties": {"a": {"$ref": "a.yaml#/Id"}, "b": {"$ref": "b.yaml#/Id"}}});
    let root = description(json!({"/things": {"post": {"requestBody": json_body(fields)}}})).to_string();
    let files = [("t.json", &*root), ("a.yaml", "Id: {type: integer}"), ("b.yaml", "Id: {type: string}")];
    assert_eq!(Api::from_files(&files, "t.json").sends("things create --a 1 --b 1").json(), json!({"a": 1, "b": "1"}));
}

#[test]
fn a_pointer_may_lead_through_a_path_key() {
    let api = Api::with_paths(json!({
        "/a~b/{id}": {"get": {"parameters": [parameter("size", "query", "integer")]}},
        "/things": {"get": {"parameters": [{"$ref": "#/paths/~1a~0b~1%7Bid%7D/get/parameters/0"}]}},
    }));
    assert_eq!(api.sends("things list --size 1").target, "/things?size=1");
}

#[test]
fn anchors_ids_and_defs_are_followed_in_31() {
    let api = Api::with_schemas(
        "3.1.0",
        json!({
            "Thing": {
                "$defs": {"Own": {"type": "integer"}},
                "properties": {"a": {"$ref": "#count"}, "b": {"$ref": "urn:test:switch"}, "c": {"$ref": "#/$defs/Own"}},
            },
            "Count": {"$anchor": "count", "type": "integer"},
            "Switch": {"$id": "urn:test:switch", "type": "boolean"},
        }),
    );
    assert_eq!(api.sends("things create --a 1 --b --c 2").json(), json!({"a": 1, "b": true, "c": 2}));
}

#[test]
fn each_schema_uses_its_own_defs() {
    let holder = |kind: &str| json!({"$defs": {"Id": {"type": kind}}, "properties": {"id": {"$ref": "#/$defs/Id"}}});
    let mut document = description(json!({
        "/cats": {"post": {"requestBody": json_body(holder("integer"))}},
        "/dogs": {"post": {"requestBody": json_body(holder("string"))}},
    }));
    document["openapi"] = "3.1.0".into();
    let api = Api::new(&document);
    assert_eq!(api.sends("cats create --id 1").json(), json!({"id": 1}));
    assert_eq!(api.sends("dogs create --id 1").json(), json!({"id": "1"}));
}

#[test]
fn keywords_beside_a_reference_bind_from_31_on() {
    let schemas = json!({
        "Thing": {"properties": {"name": {"$ref": "#/components/schemas/Name", "maxLength": 2}}},
        "Name": {"type": "string"},
    });
    Api::with_schemas("3.0.3", schemas.clone()).sends("things create --name long");
    Api::with_schemas("3.1.0", schemas).refuses("things create --name long", "--name");
}

#[test]
fn an_operations_parameter_replaces_its_paths() {
    let api = Api::with_paths(json!({"/things": {
        "parameters": [parameter("size", "query", "integer"), parameter("page", "query", "integer")],
        "get": {"parameters": [parameter("size", "query", "string")]},
    }}));
    assert_eq!(api.sends("things list --size big --page 2").target, "/things?size=big&page=2");
}

#[test]
fn a_directory_is_one_api_of_all_its_descriptions() {
    let api = Api::from_files(
        &[
            ("api/a.yaml", "openapi: 3.0.3\nservers: [{url: /a}]\npaths: {/cats: {get: {}}}"),
            ("api/more/b.yml", "swagger: '2.0'\nbasePath: /b\npaths: {/dogs: {$ref: ../dog.yaml}}"),
            ("api/more/c.json", r#"{"openapi":"3.1.0","paths":{"/eels":{"get":{}}}}"#),
            ("api/dog.yaml", "get: {}"),
            ("api/package.json", r#"{"name":"other"}"#),
            ("api/README.md", "# Notes"),
            ("api/.old/a.yaml", "openapi: 3.0.3\npaths: {/old: {get: {}}}"),
        ],
        "api",
    );
    assert_eq!(api.names().len(), 3);
    for (noun, target) in [("cats", "/a/cats"), ("dogs", "/b/dogs"), ("eels", "/a/eels")] {
        assert_eq!(api.sends(&format!("{noun} list")).target, target);
    }
}

#[test]
fn one_path_in_two_documents_keeps_its_names_when_a_third_comes_first() {
    let service = |name: &str| format!("openapi: 3.0.3\nservers: [{{url: /{name}}}]\npaths: {{/jobs: {{get: {{}}}}}}");
    let api = Api::from_files(&[("api/b.yaml", &service("b")), ("api/c.yaml", &service("c"))], "api");
    let listing = api.run("schema --all").ok().json();
    let targets = || [0, 1].map(|index| api.sends(&format!("run {}", text(&listing[index]["name"]))).target);
    let before = targets();
    assert_ne!(before[0], before[1]);
    api.ocli.write("api/a.yaml", service("a"));
    api.run("spec update t").ok();
    assert_eq!(targets(), before);
}

#[test]
fn a_description_in_a_directory_that_does_not_parse_is_reported() {
    let files =
        [("api/a.yaml", "openapi: 3.0.3\npaths: {/cats: {get: {}}}"), ("api/b.yaml", "openapi: 3.0.3\npaths: {")];
    let finding = Api::from_files(&files, "api").finding("");
    assert!(finding["kind"] == "skip" && text(&finding["file"]).ends_with("b.yaml"), "{finding}");
}

#[test]
fn a_directory_with_no_description_is_refused() {
    let ocli = Ocli::new();
    ocli.write("api/package.json", "{}");
    ocli.run("spec add t api").fails(2, "no OpenAPI description");
}

#[test]
fn a_description_kept_as_both_json_and_yaml_counts_once() {
    let document = description(json!({"/things": {"get": {}}})).to_string();
    let api = Api::from_files(&[("api/openapi.json", &document), ("api/openapi.yaml", &document)], "api");
    assert_eq!(api.run("spec show t").ok().json()["commands"], 1);
}
