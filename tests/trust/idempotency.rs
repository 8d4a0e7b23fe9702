//! The keys that APIs take, and `--if-not-exists`.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::{Reply, Server};

fn keys(server: &Server) -> Vec<String> {
    server.received().iter().map(|request| request.header("idempotency-key").unwrap().to_owned()).collect()
}

fn with_rule(rule: Value) -> Value {
    let mut document = shop();
    document["paths"]["/orders"]["post"]["x-ocli-idempotency"] = rule;
    document
}

#[test]
fn a_key_is_made_for_each_run_and_kept_across_its_retries_in_every_tier() {
    let server = counting(|earlier, _| match earlier % 3 {
        0 => Reply::hang_up(),
        1 => refusal(500),
        _ => made(1),
    });
    let ocli = open_shop(&server);
    ORDERS.into_iter().chain(ORDERS).for_each(|line| drop(ocli.run(line).ok()));
    let keys = keys(&server);
    assert!(keys.chunks(3).all(|run| run.iter().all(|key| *key == run[0])), "{keys:?}");
    assert_eq!(keys.iter().collect::<std::collections::BTreeSet<_>>().len(), 6);
}

#[test]
fn after_a_lost_reply_the_suggested_command_resends_with_the_same_key_in_every_tier() {
    for line in ORDERS {
        let server = counting(|earlier, _| if earlier < 3 { Reply::hang_up() } else { made(1) });
        let ocli = open_shop(&server);
        let error = ocli.run(line).fails(8, "--idempotency-key");
        assert!(suggested(&error).contains(error["idempotency_key"].as_str().unwrap()));
        ocli.run(suggested(&error)).ok();
        assert_eq!(ocli.run(suggested(&error)).exits(0).report()["notice"], "replayed");
        assert_eq!(keys(&server), vec![keys(&server)[0].clone(); 4], "{line}");
    }
}

#[test]
fn a_refusal_after_a_lost_reply_leaves_the_outcome_unknown() {
    for status in [429, 409, 400] {
        let server = counting(move |earlier, _| if earlier == 0 { Reply::hang_up() } else { refusal(status) });
        open_shop(&server).run(ORDERS[1]).fails(8, "--idempotency-key");
    }
}

#[test]
fn the_users_key_is_sent_as_it_is_by_flag_or_by_header() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    ocli.run("orders create --name a --idempotency-key one").ok();
    ocli.run("orders create --name a --header 'Idempotency-Key: two'").ok();
    assert_eq!(keys(&server), ["one", "two"]);
    assert_eq!(server.received()[1].headers.iter().filter(|(name, _)| name == "idempotency-key").count(), 1);
}

#[test]
fn a_key_is_placed_in_the_query_or_the_body_by_inference_or_by_rule() {
    let server = Server::ok();
    let mut document = with_rule(json!({"name": "once", "in": "query"}));
    document["paths"]["/items"]["post"]["requestBody"] =
        body("application/json", json!({"clientToken": {"type": "string"}}));
    let ocli = open(&document, &server);
    ocli.run("orders create --name a --idempotency-key one").ok();
    assert_eq!(server.take_one().target, "/orders?once=one");
    ocli.run("items create --idempotency-key two").ok();
    assert_eq!(server.take_one().json(), json!({"clientToken": "two"}));
    ocli.run("items create --client-token three").ok();
    assert_eq!(server.take_one().json(), json!({"clientToken": "three"}));
}

#[test]
fn a_rule_at_the_root_covers_its_methods_described_or_not() {
    let server = Server::ok();
    let ocli = open(&with(shop(), json!({"x-ocli-idempotency": {"name": "X-Once"}})), &server);
    for (line, is_keyed) in
        [(CREATES[1], true), ("api PATCH /undescribed", true), (GETS[1], false), ("items delete --id 7 --yes", false)]
    {
        ocli.run(line).ok();
        assert_eq!(server.take_one().header("x-once").is_some(), is_keyed, "{line}");
    }
}

#[test]
fn with_inference_off_no_key_is_made_and_nothing_is_resent() {
    let server = Server::new(|_| Reply::hang_up());
    open(&with_rule(json!(false)), &server).run(ORDERS[1]).exits(8);
    assert_eq!(server.take_one().header("idempotency-key"), None);
}

#[test]
fn a_key_that_does_not_fit_is_replaced_by_the_same_derived_one_on_any_machine() {
    for (limit, length) in
        [(json!({"format": "uuid"}), 36), (json!({"min-length": 50}), 50), (json!({"max-length": 20}), 20)]
    {
        let server = Server::ok();
        let document = with_rule(with(json!({"name": "Idempotency-Key"}), limit));
        for ending in ["a", "a", "b"] {
            open(&document, &server)
                .run(&format!("{} --idempotency-key more-than-twenty-letters-{ending}", ORDERS[1]))
                .ok();
        }
        let keys = keys(&server);
        assert!(keys[0] == keys[1] && keys[1] != keys[2] && keys[0].len() == length, "{keys:?}");
    }
}

#[test]
fn a_write_in_doubt_is_resent_only_within_the_apis_window() {
    for (age, code, sent) in [(590, 0, 2), (610, 8, 1)] {
        let server = Server::scripted(vec![Reply::hang_up(), made(1)]);
        let ocli = open(&with_rule(json!({"name": "Idempotency-Key", "window": 600})), &server);
        let error = ocli.run("orders create --name a --retries 0").fails(8, "--idempotency-key");
        let path = &ledger_files(&ocli)[0];
        let mut entry: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        entry["at"] = (entry["at"].as_i64().unwrap() - age).into();
        std::fs::write(path, entry.to_string()).unwrap();
        ocli.run(suggested(&error)).exits(code);
        assert_eq!(server.received().len(), sent);
    }
}

fn refusing_writes(status: u16, message: &'static str) -> Server {
    Server::new(move |request| {
        if request.method == "GET" && request.path().ends_with("/items") {
            Reply::json(200, json!([]))
        } else if request.method == "GET" {
            Reply::json(404, json!({}))
        } else {
            Reply::json(status, json!({"message": message}))
        }
    })
}

#[test]
fn if_not_exists_turns_already_exists_into_a_notice_in_every_tier() {
    for (status, message) in [(409, "it already exists"), (422, "name already exists"), (400, "spoken for")] {
        let server = refusing_writes(status, message);
        let ocli =
            open(&with(shop(), json!({"x-ocli-errors": {"messages": {"already_exists": ["spoken for"]}}})), &server);
        for line in CREATES {
            ocli.run(line).fails(5, "--if-not-exists");
            assert_eq!(ocli.run(&format!("{line} --if-not-exists")).exits(0).report()["notice"], "skipped");
        }
    }
}

#[test]
fn if_not_exists_hides_no_other_failure() {
    for (line, status, message, code) in [
        (CREATES[1], 409, "the shop is locked", 5),
        (CREATES[1], 409, "the base branch no longer exists", 5),
        (CREATES[1], 409, "port 80 is already in use", 5),
        (CREATES[1], 409, "Duplicate request in progress", 5),
        (CREATES[1], 422, "name is too short", 2),
        (CREATES[1], 500, "oops", 8),
        ("items update --id 7 --name b", 409, "that name already exists", 5),
        ("items delete --id 7 --yes", 409, "an order exists for it", 5),
    ] {
        let server = refusing_writes(status, message);
        let run = open_shop(&server).run(&format!("{line} --if-not-exists"));
        assert!([code, 2].contains(&run.code), "{line}, {message}: exit {}, {}", run.code, run.stderr);
    }
}
