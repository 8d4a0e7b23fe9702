//! `--mock` answers from the description, in each tier, and sends nothing.

use serde_json::json;

use super::shop;
use crate::support::{Ocli, Run};

#[track_caller]
fn mocked(ocli: &Ocli, line: &str) -> Run {
    let run = ocli.run(&format!("{line} --mock")).exits(0);
    assert_eq!(run.report()["notice"], "mock");
    run
}

#[test]
fn every_tier_is_answered_with_a_notice_and_no_request() {
    let (ocli, server) = shop::open();
    assert_eq!(mocked(&ocli, "orders +count").json(), json!({"count": 1}));
    assert_eq!(mocked(&ocli, "orders get --order-id 1").json()["id"], 41);
    assert_eq!(mocked(&ocli, "run createOrder --title x").json()["id"], 41);
    assert_eq!(mocked(&ocli, "api GET /orders/1").json()["id"], 41);
    mocked(&ocli, "api POST /undescribed");
    assert_eq!(mocked(&ocli, "orders delete --order-id 1 --yes").stdout, "");
    assert!(server.received().is_empty());
}

#[test]
fn the_descriptions_example_is_the_reply_and_is_one_page() {
    let (ocli, _server) = shop::open();
    assert_eq!(mocked(&ocli, "customers list").json(), json!({"data": [{"name": "Ada"}], "has_more": true}));
    assert_eq!(mocked(&ocli, "customers list --page-all --format csv").stdout, "name\r\nAda\r\n");
}

#[test]
fn a_made_up_reply_keeps_to_its_schema() {
    let (ocli, _server) = shop::open();
    let order = mocked(&ocli, "orders list --jq '.[0]'").json();
    assert!(order["title"].is_string() && order["gift"].is_boolean() && order["category"].is_object(), "{order}");
    assert!(order["size"] == "small" && order["quantity"].as_u64().unwrap() >= 1, "{order}");
}

#[test]
fn input_is_checked_as_for_a_live_call() {
    let (ocli, _server) = shop::open();
    ocli.run("orders create --mock").fails(2, "--title");
}

#[test]
fn a_mocked_write_does_not_spend_its_idempotency_key() {
    let (ocli, server) = shop::open();
    mocked(&ocli, "orders create --title x --idempotency-key k");
    assert_eq!(ocli.run("orders create --title x --idempotency-key k").ok().json(), json!({"ok": true}));
    server.take_one();
}

#[test]
fn the_built_in_api_is_mocked_on_a_fresh_install() {
    assert!(!mocked(&Ocli::new(), "calendar +agenda").json().is_null());
}
