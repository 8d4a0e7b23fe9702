//! Swagger 2.0 and OpenAPI 3.0, 3.1 and 3.2, as JSON and YAML.

use serde_json::{Value, json};

use super::fixture::{Api, FORM, parts};
use crate::support::{Ocli, Reply, Server, description};

fn swagger(paths: Value) -> Value {
    json!({"swagger": "2.0", "info": {"title": "Test", "version": "1"}, "paths": paths})
}

fn openapi_32(paths: Value) -> Value {
    json!({"openapi": "3.2.0", "info": {"title": "Test", "version": "1"}, "paths": paths})
}

#[test]
fn swagger_calls_its_host_and_base_path() {
    let (ocli, server) = (Ocli::new(), Server::ok());
    let ids = json!({"name": "ids", "in": "query", "type": "array", "items": {"type": "integer"}});
    let mut document = swagger(json!({"/todos": {"get": {"parameters": [ids]}}}));
    document["host"] = server.url().trim_start_matches("http://").into();
    document["basePath"] = "/v1".into();
    document["schemes"] = json!(["http"]);
    ocli.write("t.json", document.to_string());
    ocli.run("spec add t t.json").ok();
    ocli.run("t todos list --ids 1 --ids 2").ok();
    assert_eq!(server.take_one().target, "/v1/todos?ids=1,2");
}

#[test]
fn a_swagger_body_parameter_gives_a_flag_for_each_field() {
    let body = json!({"name": "todo", "in": "body", "required": true, "schema": {"$ref": "#/definitions/Todo"}});
    let mut document = swagger(json!({"/todos": {"post": {"parameters": [{"$ref": "#/parameters/Body"}]}}}));
    document["parameters"] = json!({"Body": body});
    document["consumes"] = json!(["application/xml", "application/json"]);
    document["definitions"] = json!({"Todo": {
        "required": ["task"],
        "properties": {"task": {"type": "string"}, "due": {"type": "integer", "x-nullable": true}},
    }});
    let api = Api::new(&document);
    let request = api.sends(r#"todos create --task wash --data '{"due":null}'"#);
    assert_eq!(request.header("content-type"), Some("application/json"));
    assert_eq!(request.json(), json!({"due": null, "task": "wash"}));
    api.refuses("todos create --due 1", "--task");
}

#[test]
fn swagger_form_data_is_a_form_or_with_a_file_multipart() {
    let note = json!({"name": "note", "in": "formData", "type": "string"});
    let tags = json!({"name": "tags", "in": "formData", "type": "array", "items": {"type": "string"}});
    let file = json!({"name": "file", "in": "formData", "type": "file"});
    let api = Api::new(&swagger(json!({
        "/notes": {"post": {"parameters": [note, tags]}},
        "/files": {"post": {"parameters": [note, file]}},
    })));
    let request = api.sends("notes create --note a --tags x --tags y");
    assert_eq!((request.header("content-type"), &*request.text()), (Some(FORM), "note=a&tags=x,y"));

    api.ocli.write("a.txt", "content");
    let parts = parts(&api.sends("files create --note a --file a.txt"));
    assert_eq!((&*parts[0].name, &*parts[0].bytes), ("note", &b"a"[..]));
    assert_eq!((parts[1].file_name.as_deref(), &*parts[1].bytes), (Some("a.txt"), &b"content"[..]));
}

#[test]
fn each_swagger_collection_format_is_written() {
    let formats = ["csv", "ssv", "tsv", "pipes", "multi"];
    let list = |format| json!({"name": format, "in": "query", "type": "array", "collectionFormat": format});
    let api = Api::new(&swagger(json!({"/things": {"get": {"parameters": formats.map(list)}}})));
    for (format, written) in formats.into_iter().zip(["a,b", "a%20b", "a%09b", "a%7Cb", "a&multi=b"]) {
        let request = api.sends(&format!("things list --{format} a --{format} b"));
        assert_eq!(request.target, format!("/things?{format}={written}"));
    }
}

#[test]
fn swagger_limits_beside_a_parameter_are_checked() {
    let size = json!({"name": "size", "in": "query", "type": "integer", "maximum": 5, "exclusiveMaximum": true});
    let api = Api::new(&swagger(json!({"/things": {"get": {"parameters": [size]}}})));
    assert_eq!(api.sends("things list --size 4").target, "/things?size=4");
    api.refuses("things list --size 5", "--size");
}

#[test]
fn openapi_31_keeps_type_lists_boolean_schemas_and_security() {
    let api = Api::from_yaml(
        "openapi: 3.1.0
info: {title: Test, version: '1'}
security: [{token: []}]
components: {securitySchemes: {token: {type: http, scheme: bearer}}}
paths:
  /things:
    post:
      parameters: [{name: any, in: query, schema: true}]
      requestBody:
        content:
          application/json:
            schema: {properties: {kind: {type: [string, 'null'], enum: [a, null]}, gone: false}}
",
    );
    let api = Api { ocli: api.ocli.env("OCLI_T_TOKEN", "sesame-123"), ..api };
    let request = api.sends("things create --kind a --any 7");
    assert_eq!((&*request.target, request.json()), ("/things?any=7", json!({"kind": "a"})));
    assert_eq!(request.header("authorization"), Some("Bearer sesame-123"));
    assert_eq!(api.sends(r#"things create --data '{"kind":null}'"#).json(), json!({"kind": null}));
    api.refuses("things create --kind b", "--kind");
    api.refuses(r#"things create --data '{"gone":1}'"#, "gone");
}

#[test]
fn webhooks_and_callbacks_are_no_commands() {
    let mut document =
        description(json!({"/things": {"post": {"callbacks": {"done": {"{$request.body#/url}": {"post": {}}}}}}}));
    document["openapi"] = "3.1.0".into();
    document["webhooks"] = json!({"made": {"post": {}}});
    assert_eq!(Api::new(&document).names().into_keys().collect::<Vec<_>>(), ["POST /things"]);
}

#[test]
fn query_and_additional_operations_are_sent_with_their_methods() {
    let body = json!({"content": {"application/json": {"schema": {"properties": {"text": {"type": "string"}}}}}});
    let api = Api::new(&openapi_32(json!({"/things": {
        "query": {"operationId": "find", "requestBody": body},
        "additionalOperations": {"COPY": {"operationId": "duplicate"}},
    }})));
    let request = api.sends("run find --text a");
    assert_eq!((&*request.method, request.json()), ("QUERY", json!({"text": "a"})));
    assert_eq!(api.run("run find --dry-run").preview()["risk"], "read");
    assert_eq!(api.sends("run duplicate").method, "COPY");
    assert_eq!(api.run("run duplicate --dry-run").preview()["risk"], "write");
}

#[test]
fn a_querystring_parameter_is_the_whole_query() {
    let whole = |media_type: &str| {
        let content = json!({media_type: {"schema": {"type": "object"}}});
        json!({"get": {"parameters": [{"name": "q", "in": "querystring", "content": content}]}})
    };
    let api = Api::new(&openapi_32(json!({"/forms": whole(FORM), "/objects": whole("application/json")})));
    assert_eq!(api.sends(r#"forms list --q '{"a":"x&y","b":true}'"#).target, "/forms?a=x%26y&b=true");
    assert_eq!(api.sends(r#"objects list --q '{"a":1}'"#).target, "/objects?%7B%22a%22%3A1%7D");
}

#[test]
fn an_item_schema_describes_each_line_of_a_stream() {
    let content = json!({"application/jsonl": {"itemSchema": {"properties": {"level": {"type": "integer"}}}}});
    let document = openapi_32(json!({"/logs": {
        "get": {"operationId": "logs.list", "responses": {"200": {"content": content}}},
        "post": {"requestBody": {"content": content}},
    }}));
    const LINES: &str = "{\"level\":1}\n{\"level\":2}\n";
    let api = Api::on(Server::new(|_| Reply::bytes(200, "application/jsonl", LINES)), &document);
    assert!(api.run("schema logs.list").ok().json()["response"].to_string().contains("level"));
    assert_eq!(api.run("logs list --jq .level").ok().stdout, "1\n2\n");
    assert_eq!(api.server.take_one().header("accept"), Some("application/jsonl"));
    api.ocli.write("lines.jsonl", LINES);
    assert_eq!(api.sends("logs create --data @lines.jsonl").text(), LINES);
}

#[test]
fn a_yaml_integer_past_64_bits_loads_and_bounds() {
    let api = Api::from_yaml(
        "openapi: 3.0.3
paths:
  /things:
    get:
      parameters: [{name: seed, in: query, schema: {type: integer, minimum: -9223372036854776000}}]
",
    );
    assert_eq!(api.sends("things list --seed -9223372036854775900").target, "/things?seed=-9223372036854775900");
    api.refuses("things list --seed -19223372036854776000", "--seed");
}

#[test]
fn yaml_11_booleans_stay_text() {
    let api = Api::from_yaml(
        "openapi: 3.0.3
paths:
  /pts:
    post:
      requestBody:
        content:
          application/json:
            schema: {properties: {country: {enum: [YES, NO, on]}, y: {type: integer}}}
      responses: {200: {description: done}}
",
    );
    assert_eq!(api.sends("pts create --country NO --y 1").json(), json!({"country": "NO", "y": 1}));
    api.refuses("pts create --country false", "YES, NO, on");
}

#[test]
fn yaml_anchors_merge_keys_and_unquoted_versions_are_read() {
    let api = Api::from_yaml(
        "%YAML 1.2
---
swagger: 2.0
info: {title: Test, version: 1.10}
x-shared: &text {in: query, type: string}
paths:
  /things:
    get:
      parameters:
        - {<<: *text, name: day, enum: [2024-01-02, 1.10, 007]}
...
",
    );
    for day in ["2024-01-02", "1.10", "007"] {
        assert_eq!(api.sends(&format!("things list --day {day}")).query("day").unwrap(), day);
    }
    assert_eq!(api.run("spec show t").ok().json()["version"], "1.10");
}

#[test]
fn a_description_saved_on_windows_is_read() {
    let text = "\u{feff}openapi: 3.0.3\r\ninfo: {title: Café}\r\npaths:\r\n  /things:\r\n    get: {}\r\n";
    let ocli = Ocli::new();
    ocli.write("utf8.yaml", text);
    ocli.write("utf16.yaml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for name in ["utf8", "utf16"] {
        assert_eq!(ocli.run(&format!("spec add {name} {name}.yaml")).ok().json()["title"], "Café");
    }
}
