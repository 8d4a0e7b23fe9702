//! A home that the first release wrote opens whole. `tests/released/make.py` says what was run in it.

use std::path::Path;

use serde_json::json;

use super::fixtures::*;
use crate::support::{Ocli, Reply, Server};

/// The ledger's names cover the origin, so that is fixed, and a proxy on loopback stands in for it.
fn released() -> (Ocli, Server) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    let document = std::fs::read(folder.join("shop.json")).unwrap();
    let proxy = Server::new(move |request| match request.target.rsplit('/').next() {
        Some("shop.json") => Reply::bytes(200, "application/json", document.clone()),
        Some("items") if request.method == "GET" => {
            Reply::json(200, json!([{"name": "a"}, {"name": "b"}, {"name": "c"}]))
        }
        _ => made("new"),
    });
    let ocli = Ocli::new().env("HTTP_PROXY", &proxy.url());
    for (path, content) in files(&folder.join("home")) {
        store(&ocli, path.strip_prefix(folder.join("home")).unwrap().to_str().unwrap(), &content);
    }
    ocli.write("calls.ndjson", std::fs::read(folder.join("calls.ndjson")).unwrap());
    (ocli, proxy)
}

#[test]
fn its_keyed_calls_batches_and_shortcuts_replay_and_send_nothing() {
    let (ocli, proxy) = released();
    for (line, id) in [
        ("items create --name one --idempotency-key call", "1"),
        ("items create --name one --idempotency-key call --as bot", "2"),
        ("items create --name one --idempotency-key call --profile staging", "3"),
        ("items create --name one --idempotency-key header --header 'X-Vault-Token: abcdefgh'", "4"),
        ("items +each --idempotency-key whole --jq '.[0]'", "5"),
    ] {
        let run = ocli.run(line).exits(0);
        assert_eq!((&run.json()["id"], &run.report()["notice"]), (&json!(id), &json!("replayed")), "{line}");
    }
    let outcomes = lines(&ocli.run("batch calls.ndjson --idempotency-key batch").ok());
    assert!(outcomes.len() == 5 && outcomes.iter().all(|line| line["notice"] == "replayed"), "{outcomes:?}");
    ocli.run("items create --name lost --idempotency-key doubt").fails(8, "unknown");
    assert_untouched(&proxy);
}

#[test]
fn its_half_done_shortcut_goes_on() {
    let (ocli, proxy) = released();
    ocli.run("items +each --idempotency-key half").ok();
    let sent: Vec<_> =
        proxy.received().iter().filter(|request| request.method == "POST").map(|request| request.text()).collect();
    assert_eq!(sent, [r#"{"name":"b"}"#, r#"{"name":"c"}"#]);
}

#[test]
fn its_credentials_work_and_stay_with_their_server() {
    let (ocli, proxy) = released();
    for (flags, token) in [("", "user"), ("--as bot", "bot"), ("--profile staging", "staging")] {
        assert_eq!(authorization(&ocli, &proxy, flags), Some(format!("Bearer {token}-token")));
    }
    let (ocli, proxy) = released();
    ocli.run("config set t.base-url http://other.invalid").exits(0);
    assert_eq!(authorization(&ocli, &proxy, ""), None);
}

#[test]
fn its_policy_breaker_and_audit_log_hold() {
    let (ocli, _proxy) = released();
    ocli.run("items update-put --id 1").fails(7, "deny");
    ocli.run("items delete --id 1 --yes").fails(7, "max-destructive");
    assert_eq!(ocli.run("audit").ok().json()[0]["idempotency_key"], "call");
}

#[test]
fn its_names_change_only_when_asked_and_the_old_ones_go_on_working() {
    let (ocli, _proxy) = released();
    assert_eq!(ocli.run("spec update t").ok().json().get("renamed"), None);
    let renamed = json!({"items.update-put": "items.replace", "secret.destroy.create": "secret.destroy"});
    assert_eq!(ocli.run("spec update t --rename").fails(7, "--yes")["details"], renamed);
    assert_eq!(ocli.run("spec update t --rename --yes").ok().json()["renamed"], renamed);
    for name in ["secret destroy", "secret destroy create"] {
        assert_eq!(ocli.run(&format!("{name} --path a --dry-run")).preview()["operation"], "secret.destroy");
    }
    ocli.run("items replace --id 1").fails(7, "deny");
}
