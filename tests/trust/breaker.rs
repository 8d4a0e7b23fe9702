//! The breaker on runaway writes.

use serde_json::json;

use super::fixtures::*;
use crate::support::Server;

#[test]
fn by_default_the_fifty_first_destructive_call_is_stopped_in_every_tier() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    let deletes = |count| ndjson((0..count).map(|id| json!({"command": "items.delete", "params": {"id": id}})));
    for flag in ["--yes", "--dry-run"] {
        ocli.run_with_input(&format!("batch - {flag}"), deletes(56)).fails(7, "room for 50 of these 56");
    }
    assert_untouched(&server);
    // What a key replays does not count.
    for count in [30, 50, 50] {
        ocli.run_with_input("batch - --yes --idempotency-key k", deletes(count)).ok();
    }
    ocli.run("config set t.timeout 9 --profile other").ok();
    let unregistered = format!("items delete --id 7 --spec t.json --base-url {}", server.url());
    for line in DELETES.into_iter().chain(["items delete --id 7 --profile other", &unregistered]) {
        ocli.run(&format!("{line} --yes")).fails(7, "max-destructive");
    }
    assert_eq!(server.received().len(), 50);
    ocli.run(GETS[1]).ok();
    ocli.run(CREATES[1]).ok();
}

#[test]
fn processes_that_run_at_once_share_one_count() {
    for (key, line) in [("max-destructive", "items delete --id 7 --yes"), ("max-writes", CREATES[1])] {
        let server = Server::ok();
        let ocli = open_shop(&server);
        set(&ocli, key, "5");
        let stopped = at_once(&ocli, line, 16).iter().filter(|run| run.code == 7).count();
        assert_eq!((server.received().len(), stopped), (5, 11));
    }
}

#[test]
fn what_is_not_sent_is_not_counted_and_a_stopped_write_keeps_its_key_free() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    set(&ocli, "max-destructive", "2");
    for flags in ["--dry-run", "--mock", "", "--yes --idempotency-key a", "--yes --idempotency-key a"] {
        ocli.run(&format!("items delete --id 7 {flags}"));
    }
    ocli.run("items delete --id 8 --yes").ok();
    ocli.run("items delete --id 9 --yes --idempotency-key b").exits(7);
    set(&ocli, "max-destructive", "3");
    ocli.run("items delete --id 9 --yes --idempotency-key b").ok();
}

#[test]
fn it_closes_again_when_the_window_has_passed() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    set(&ocli, "max-writes", "1");
    ocli.run(CREATES[1]).ok();
    ocli.run(CREATES[1]).exits(7);
    set(&ocli, "breaker-window", "1");
    std::thread::sleep(std::time::Duration::from_secs(1));
    ocli.run(CREATES[1]).ok();
}

#[test]
fn a_user_cannot_raise_an_administrators_limit_or_shorten_its_window() {
    let server = Server::ok();
    let ocli = open_shop(&server).env("OCLI_POLICY_FILE", "policy.toml");
    ocli.write("policy.toml", "[apis.'*']\nmax-writes = 1");
    set(&ocli, "max-writes", "100");
    set(&ocli, "breaker-window", "1");
    ocli.run(CREATES[1]).ok();
    std::thread::sleep(std::time::Duration::from_secs(1));
    ocli.run(CREATES[1]).exits(7);
}
