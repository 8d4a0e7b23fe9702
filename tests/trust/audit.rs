//! The audit log.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::{Ocli, Reply, Server};

fn logged(ocli: &Ocli, flags: &str, keys: &[&str]) -> Value {
    let entries = ocli.run(&format!("audit {flags}")).ok().json();
    entries
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| keys.iter().map(|key| entry[key].clone()).collect::<Value>())
        .collect()
}

#[test]
fn every_write_in_every_tier_is_listed_and_nothing_else() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    assert_eq!(ocli.run("audit").ok().json(), json!([]));
    ocli.write("calls", ndjson([json!({"command": "items.create", "data": {}})]));
    for line in GETS.into_iter().chain(CREATES).chain(["batch calls", "items create --dry-run", "items create --mock"])
    {
        ocli.run(line);
    }
    let entry = json!(["default", "items.create", server.url() + "/items", 200]);
    assert_eq!(logged(&ocli, "", &["profile", "command", "url", "status"]), json!(vec![entry; 4]));
    assert!(logged(&ocli, "", &["time"])[0][0].as_str().unwrap().ends_with('Z'));
}

#[test]
fn a_failure_a_doubt_and_a_kill_each_leave_an_entry_with_no_body() {
    let server = Server::scripted(vec![Reply::json(422, json!({"message": MARKER})), Reply::hang_up(), stall()]);
    let ocli = open_shop(&server);
    let line = |key: &str| format!("items create --name {MARKER} --idempotency-key {key}");
    ocli.run(&line("a")).exits(2);
    ocli.run(&line("b")).exits(8);
    kill_when(&ocli, &line("c"), || server.received().len() == 3);
    let expected = json!([["a", 422, "invalid_input"], ["b", null, "outcome_unknown"], ["c", null, "outcome_unknown"]]);
    assert_eq!(logged(&ocli, "", &["idempotency_key", "status", "outcome"]), expected);
    assert!(!kept(&ocli).values().any(|content| content.contains(MARKER)));
}

#[test]
fn it_can_be_narrowed_to_one_api_or_to_the_latest() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    ocli.run(&format!("spec add u t.json --base-url {}", server.url())).ok();
    ocli.run("u items create --name a").ok();
    ocli.run("orders create --name a").ok();
    assert_eq!(logged(&ocli, "--api u", &["command"]), json!([["items.create"]]));
    assert_eq!(logged(&ocli, "--limit 1", &["command"]), json!([["orders.create"]]));
}

#[test]
fn processes_that_write_at_once_lose_no_entry() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    at_once(&ocli, CREATES[1], 16);
    assert_eq!(logged(&ocli, "", &["status"]), json!(vec![[200]; 16]));
}

#[test]
fn a_torn_last_line_does_not_swallow_the_next_entry() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    store(&ocli, "state/audit.jsonl", r#"{"version":1,"id":"a","ti"#);
    ocli.run(CREATES[1]).ok();
    assert_eq!(logged(&ocli, "", &["command"]), json!([["items.create"]]));
}

#[test]
fn it_stays_bounded_and_keeps_the_latest() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    let full = format!("{}\n", json!({"version": 1, "id": "old", "padding": "x".repeat(5 << 20)}));
    store(&ocli, "state/audit.1.jsonl", &full);
    store(&ocli, "state/audit.jsonl", &full);
    ocli.run(CREATES[1]).ok();
    assert!(files(&ocli.home().join("state")).values().map(String::len).sum::<usize>() < 2 * full.len());
    assert_eq!(logged(&ocli, "", &["command", "status"]), json!([["items.create", 200]]));
}
