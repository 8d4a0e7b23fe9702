//! `--dry-run --diff` reads, and says what would change.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::{Ocli, Reply, Server};

fn item() -> Server {
    Server::new(|request| match request.path() {
        "/items/7" => Reply::json(200, json!({"id": "7", "name": "old", "size": 1, "meta": {"a": 1, "b": 2}})),
        "/items/8" => refusal(403),
        _ => refusal(404),
    })
}

#[track_caller]
fn changes(ocli: &Ocli, line: &str) -> Value {
    let report = ocli.run(&format!("{line} --dry-run --diff")).exits(10).json();
    report["changes"].as_array().unwrap().iter().map(|it| json!([it["path"], it["from"], it["to"]])).collect()
}

#[test]
fn an_update_shows_only_the_fields_that_differ_in_every_tier() {
    let server = item();
    let (ocli, data) = (open_shop(&server), r#"{"name":"new","size":1,"meta":{"a":5}}"#);
    shortcut(&ocli, "items/edit", "summary: Edit\nsteps: [{call: items.update, params: {id: 7}}]");
    let before = kept(&ocli);
    for line in ["items +edit", "items update --id 7", "api PATCH /items/7"] {
        assert_eq!(
            changes(&ocli, &format!("{line} --data '{data}'")),
            json!([["name", "old", "new"], ["meta.a", 1, 5], ["meta.b", 2, null]])
        );
    }
    assert_eq!((calls(&server), kept(&ocli)), (vec!["GET /items/7".to_owned(); 3], before));
}

#[test]
fn a_replacement_shows_the_writable_fields_that_it_drops() {
    let server = item();
    let shown = changes(&open_shop(&server), r#"items replace --id 7 --name old --meta '{"a":1}'"#);
    let mut shown = shown.as_array().unwrap().clone();
    shown.sort_by_key(Value::to_string);
    assert_eq!(shown, [json!(["meta.b", 2, null]), json!(["size", 1, null])]);
}

#[test]
fn a_create_starts_from_nothing_and_a_delete_ends_in_nothing() {
    let server = item();
    let ocli = open_shop(&server);
    assert_eq!(changes(&ocli, CREATES[1]), json!([["name", null, "a"]]));
    assert_eq!(changes(&ocli, "items replace --id 9 --name a"), json!([["name", null, "a"]]));
    assert_eq!(changes(&ocli, DELETES[1])[1], json!(["name", "old", null]));
    assert!(server.received().iter().all(|request| request.method == "GET"));
}

#[test]
fn a_resource_that_cannot_be_read_is_an_error_and_not_an_empty_diff() {
    let server = item();
    let ocli = open_shop(&server);
    ocli.run("items update --id 8 --name a --dry-run --diff").exits(4);
    ocli.run("items update --id 9 --name a --dry-run --diff").exits(3);
}

#[test]
fn a_diff_never_writes() {
    let server = item();
    let ocli = open_shop(&server);
    for line in [
        "items update --id 7 --name a --diff",
        "tokens revoke --yes --dry-run --diff",
        "api PUT /tokens.revoke --yes --dry-run --diff",
        "items update --id 7 --name a --header 'X-HTTP-Method-Override: DELETE' --yes --dry-run --diff",
    ] {
        assert_ne!(ocli.run(line).code, 0, "{line}");
    }
    for request in server.received() {
        assert_eq!(
            (&*request.method, request.path(), request.header("x-http-method-override")),
            ("GET", "/items/7", None)
        );
    }
}
