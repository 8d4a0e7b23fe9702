//! What is too large or too deep is refused, and the limit is named.

use serde_json::{Value, json};

use super::fixture::{Api, json_body, schema};
use crate::support::{Ocli, Reply, Server, description};

fn nested(depth: usize) -> String {
    format!("{}{}", "[".repeat(depth), "]".repeat(depth))
}

#[test]
fn a_description_that_nests_too_deeply_is_refused() {
    let ocli = Ocli::new();
    let deep = nested(100_000);
    ocli.write("t.json", format!(r#"{{"openapi":"3.0.3","x":{deep}}}"#));
    ocli.write("flow.yaml", format!("openapi: 3.0.3\nx: {deep}"));
    ocli.write("block.yaml", format!("openapi: 3.0.3\nx:\n{}a", "- ".repeat(100_000)));
    for file in ["t.json", "flow.yaml", "block.yaml"] {
        ocli.run(&format!("spec add t {file}")).fails(2, "limit");
    }
}

#[test]
fn data_that_nests_too_deeply_is_refused() {
    let api = Api::with_fields(json!({"list": {}}));
    api.ocli.write("deep.json", format!(r#"{{"list":{}}}"#, nested(100_000)));
    api.refuses("things create --data @deep.json", "limit");
    api.sends(&format!("things create --list '{}'", nested(100)));
}

#[test]
fn yaml_aliases_that_multiply_are_refused() {
    let level = |level: usize| format!("l{level}: &l{level} [{}]\n", format!("*l{}, ", level - 1).repeat(10));
    let ocli = Ocli::new();
    ocli.write(
        "t.yaml",
        format!("openapi: 3.0.3\nl0: &l0 {}\n{}", "x".repeat(1000), (1..12).map(level).collect::<String>()),
    );
    ocli.run("spec add t t.yaml").fails(2, "aliases");
}

#[test]
fn a_file_over_the_size_limit_is_refused_unread() {
    let ocli = Ocli::new();
    std::fs::File::create(ocli.path("t.json")).unwrap().set_len(513 << 20).unwrap();
    ocli.run("spec add t t.json").fails(2, "512 MB");
}

#[test]
fn a_download_that_announces_too_much_is_refused() {
    let host = Server::new(|_| {
        Reply::raw(|connection| {
            let _ = std::io::Write::write_all(connection, b"HTTP/1.1 200 OK\r\ncontent-length: 9999999999\r\n\r\n{");
        })
    });
    Ocli::new().run(&format!("spec add t {}/api.json", host.url())).fails(2, "512 MB");
}

#[test]
fn too_many_referenced_files_are_refused() {
    let fields: Value =
        (0..20_001).map(|index| (index.to_string(), json!({"$ref": format!("{index}.json")}))).collect();
    let body = json_body(json!({"properties": fields}));
    let ocli = Ocli::new();
    ocli.write("t.json", description(json!({"/things": {"post": {"requestBody": body}}})).to_string());
    ocli.run("spec add t t.json").fails(2, "20000 files");
}

#[test]
fn schemas_that_double_at_each_level_stay_cheap() {
    let level = |level: usize| {
        let next = schema(&format!("S{}", level + 1));
        let fields = json!({"properties": {"a": next, "b": next}, "required": ["a", "b"]});
        (format!("S{level}"), json!({"oneOf": [next, next], "allOf": [next, fields]}))
    };
    let mut schemas: Value = (0..40).map(level).collect();
    schemas["S40"] = json!({"type": "object"});
    schemas["Thing"] = json!({"properties": {"tree": schema("S0")}});
    let api = Api::with_schemas("3.1.0", schemas);
    api.run("things create --help").ok();
    api.run("schema things.create").ok();
    api.refuses(r#"things create --tree '{"a":{"a":{}}}'"#, "required");
}

#[test]
fn a_url_that_is_too_long_to_send_is_wrong_input() {
    let api = Api::with_paths(json!({"/things": {"post": {"parameters": [{"name": "q", "in": "query"}]}}}));
    api.ocli.write("long.txt", "x".repeat(100_000));
    api.refuses("things create --from-file q=long.txt", "URL");
}

#[test]
fn an_endless_pipe_is_refused_at_the_limit() {
    use std::io::Write;
    let api = Api::new(&super::fixture::things());
    let mut child = api.ocli.command("api POST /things --data -").stdin(std::process::Stdio::piped()).spawn().unwrap();
    let (mut stdin, megabyte) = (child.stdin.take().unwrap(), vec![b' '; 1 << 20]);
    let taken = (0..400).take_while(|_| stdin.write_all(&megabyte).is_ok()).count();
    drop(stdin);
    crate::support::Run::of("", child.wait_with_output().unwrap()).fails(2, "256 MB");
    assert!(taken < 260, "{taken}");
}
