//! The steps and result of a user's own shortcut.

use serde_json::json;

use super::fixtures::*;
use crate::support::{Ocli, Reply, Server};

fn go(server: &Server, keys: &str) -> Ocli {
    let ocli = open(&with(shop(), json!({"x-ocli-errors": {"code": "code"}})), server);
    shortcut(&ocli, "items/go", &format!("version: 1\nsummary: Go\n{keys}"));
    ocli
}

const CHAIN: &str = r#"
flags: {note: {}}
steps:
  - id: made
    call: POST /items
    body: {name: '"a"', size: 2, note: $flags.note, meta: {list: [true, 1 + 1]}}
  - id: skipped
    call: items.list
    when: $flags.note
  - id: tagged
    call: items.tag
    when: $steps.made.id != "0"
    params: '{id: $steps.made.id}'
    body: '{name: "for \($steps.made.id)"}'
result: $steps"#;

#[test]
fn later_steps_use_earlier_replies() {
    let server = numbering();
    let result = go(&server, CHAIN).run("items +go").ok().json();
    assert_eq!(result, json!({"made": {"id": "1"}, "skipped": null, "tagged": {"id": "2"}}));
    assert_eq!(calls(&server), ["POST /items", "POST /items/1/tags"]);
    assert_eq!(server.received()[0].json(), json!({"name": "a", "size": 2, "meta": {"list": [true, 2]}}));
    assert_eq!(server.received()[1].json(), json!({"name": "for 1"}));
}

#[test]
fn a_dry_run_shows_every_step_with_placeholders_and_open_conditions() {
    let server = numbering();
    let ocli = go(&server, CHAIN);
    let requests = ocli.run("items +go --dry-run").exits(10).json()["requests"].clone();
    assert_eq!(requests.as_array().unwrap().len(), 2);
    assert_eq!(requests[1]["url"], server.url() + "/items/{{made.id}}/tags");
    assert_eq!(requests[1]["body"], json!({"name": "for {{made.id}}"}));
    assert_eq!(requests[1]["when"], r#"$steps.made.id != "0""#);
    assert_eq!(ocli.run("items +go --dry-run --format curl").exits(10).stdout.lines().count(), 2);
    assert_untouched(&server);
}

#[test]
fn invalid_input_for_a_later_step_is_found_before_the_first_write() {
    let server = numbering();
    let steps = "flags: {size: {}}\nsteps: [{call: items.create, body: {size: 1}}, {call: orders.create, body: {size: $flags.size}}]";
    go(&server, steps).run("items +go --size big").exits(2);
    assert_untouched(&server);
}

#[test]
fn for_each_runs_once_an_item_and_split_divides_an_item_that_is_refused() {
    let server = Server::new(|request| match request.query("q").unwrap() {
        word if word.len() > 1 => Reply::json(400, json!({"code": 77})),
        word => made(word),
    });
    let steps = r#"
steps:
  - call: items.list
    for-each: '["a", "bcd", "e"]'
    params: {q: $item}
    split: {on: [77], into: '[$item[:1], $item[1:]]'}"#;
    assert_eq!(go(&server, steps).run("items +go --jq 'map(.id) | add'").ok().stdout, "abcde\n");
    let before = server.received().len();
    go(&server, &steps.replace("$item[:1], $item[1:]", "$item")).run("items +go").exits(2);
    assert_eq!(server.received().len() - before, 12);
}

#[test]
fn page_all_gives_every_item_and_a_lost_page_is_no_success() {
    let server = counting(|earlier, request| match request.query("cursor") {
        None => Reply::json(200, json!({"items": [1], "next": "b"})),
        Some(_) if earlier == 1 => Reply::json(200, json!({"items": [2]})),
        Some(_) => refusal(403),
    });
    let ocli = go(&server, "steps: [{call: items.list, page-all: true}]");
    assert_eq!(ocli.run("items +go").ok().json(), json!([1, 2]));
    ocli.run("items +go").exits(8);
}

#[test]
fn an_allowed_error_is_a_null_reply_and_another_is_a_failure() {
    let server = Server::scripted(vec![refusal(404), refusal(403)]);
    let ocli =
        go(&server, "steps: [{id: found, call: items.get, params: {id: 7}, allow: [not_found]}]\nresult: $steps");
    assert_eq!(ocli.run("items +go").ok().json(), json!({"found": null}));
    ocli.run("items +go").exits(4);
}

#[test]
fn an_unmet_expectation_fails_with_its_message_and_kind() {
    let server = numbering();
    let steps = r#"
steps:
  - call: items.list
    expect:
      - {assert: .id != "1", message: no such person, error: not_found}
      - {assert: .id != "2", message: that is odd}"#;
    let ocli = go(&server, steps);
    ocli.run("items +go").fails(3, "no such person");
    ocli.run("items +go").fails(1, "that is odd");
    ocli.run("items +go").ok();
}

#[test]
fn a_step_uploads_the_files_that_the_caller_named_and_no_other() {
    let server = Server::ok();
    let steps = "
flags: {file: {type: file}}
steps:
  - {call: files.create, files: {file: $flags.file}}
  - {call: files.replace, params: {id: 7}, body-file: $flags.file}";
    let ocli = go(&server, steps);
    ocli.write("a.txt", "the bytes");
    ocli.write("private.txt", MARKER);
    ocli.run("items +go --file a.txt").ok();
    let sent = server.received();
    assert!(sent[0].text().contains(r#"filename="a.txt""#) && sent[0].text().contains("the bytes"));
    assert_eq!(sent[1].text(), "the bytes");
    for part in [r#"files: {file: '{path: "private.txt"}'}"#, r#"body: {file: '"private.txt"'}"#] {
        shortcut(&ocli, "items/take", &format!("summary: Take\nsteps: [{{call: files.create, {part}}}]"));
        ocli.run("items +take");
    }
    assert_no_marker_reached(&server);
}

#[test]
fn a_download_passes_through_byte_for_byte() {
    let bytes: Vec<u8> = (0..=255).collect();
    let served = bytes.clone();
    let server = Server::new(move |_| Reply::bytes(200, "application/octet-stream", served.clone()));
    let ocli = go(&server, "steps: [{call: items.get, params: {id: 7}, download: true}]");
    assert_eq!(ocli.run("items +go").ok().bytes, bytes);
    ocli.run("items +go --output got.bin").ok();
    assert_eq!(std::fs::read(ocli.path("got.bin")).unwrap(), bytes);
}

#[test]
fn rows_columns_and_more_shape_the_output() {
    let server = Server::ok();
    let keys = "
steps: [{call: items.list}]
result: '{others: [0], people: [{name: {first: \"Ann\"}, age: 3}]}'
rows: people
columns: [name.first]
more: 'true'";
    let ocli = go(&server, keys);
    let table = ocli.run("items +go --format table").exits(0);
    assert!(table.stdout.contains("Ann") && !table.stdout.contains('3'), "{}", table.stdout);
    assert_eq!(table.report()["notice"], "more_pages");
    assert_eq!(lines(&ocli.run("items +go --format ndjson").exits(0)), [json!({"name": {"first": "Ann"}, "age": 3})]);
}

#[test]
fn a_mock_expression_adjusts_the_example_and_only_under_mock() {
    let server = numbering();
    let ocli = go(&server, "steps: [{call: items.get, params: {id: 7}, mock: '.name = \"mocked\"'}]");
    assert_eq!(ocli.run("items +go --mock").exits(0).json(), json!({"id": "1", "name": "mocked"}));
    assert_eq!(ocli.run("items +go").ok().json(), json!({"id": "1"}));
}
