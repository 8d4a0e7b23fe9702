//! Files of version 1 keep opening, and those of a newer version are refused and left alone.

use serde_json::json;

use super::fixtures::*;
use super::provider::Provider;
use crate::support::Server;

const CREDENTIALS: &str = "state/credentials/t/default.user.json";
const KEYED: &str = "items create --name a --idempotency-key k";

#[test]
fn version_1_credentials_are_used_and_renewed() {
    let provider = Provider::new();
    let ocli = open_shop(&provider.server);
    let record = r#"{"version":1,"store":"file",
        "outline":{"token":"***","refresh_token":"***","expires_at":1700000000,"renew_at":1699999700,"scopes":["a"]},
        "content":{"token":"old","basic":null,"keys":{},"refresh_token":"refresh-token-0","expires_at":1700000000,
            "renew_at":1699999700,"scopes":["a"],"fingerprint":"",
            "client":{"id":"client","secret":"hush","auth":"body","token_url":"ORIGIN/token","refresh_url":null,
                "revocation_url":null,"is_app":false,"exchange":null}}}"#;
    store(&ocli, CREDENTIALS, &record.replace("ORIGIN", &provider.server.url()));
    assert_eq!(ocli.run("auth status").json()["scopes"], json!(["a"]));
    assert_eq!(authorization(&ocli, &provider.server, "").unwrap(), "Bearer access-token-1");
    assert_eq!(field(&provider.requests_to("/token")[0], "client_secret").unwrap(), "hush");
}

/// The file's name and the request's digest are part of the format: a change to either would resend old writes.
#[test]
fn a_version_1_ledger_entry_is_found_and_replayed() {
    let sent = r#"{"version":1,"at":1700000000,"state":"sent","request":"cb43e7fbd7501c1f4154d2fa0c3af20ea63e4981f08e812dcc00b78a0e57a5ca"}"#;
    let done = r#"{"version":1,"at":1700000001,"state":"done","reply":{"status":201,"media_type":"application/json","body":"eyJpZCI6IjcifQ=="}}"#;
    // The digests cover the origin, so it is fixed, and a proxy on loopback stands in for it.
    let server = Server::ok();
    let ocli = open_shop(&server);
    set(&ocli, "proxy", &server.url());
    set(&ocli, "base-url", "http://shop.invalid");
    let name = "state/ledger/840/c0dddca46bd2a13ad86416a407ac241112c8e";
    store(&ocli, name, &format!("\n{sent}\n{done}"));
    assert_eq!(ocli.run(KEYED).exits(0).json(), json!({"id": "7"}));
    store(&ocli, name, &format!("\n{sent}\n{}", &done[..40]));
    ocli.run(KEYED).exits(8);
    assert_untouched(&server);
}

#[test]
fn a_version_1_audit_log_is_read_and_added_to() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    let begun = r#"{"version":1,"id":"a1","time":"2027-01-01T00:00:00Z","api":"t","profile":"default","command":"items.create","method":"POST","url":"https://shop.invalid/items","status":null,"outcome":"outcome_unknown","idempotency_key":"k"}"#;
    store(&ocli, "state/audit.1.jsonl", &format!("{begun}\n"));
    store(&ocli, "state/audit.jsonl", "{\"version\":1,\"id\":\"a1\",\"status\":201,\"outcome\":\"done\"}\n");
    ocli.run(ORDERS[1]).ok();
    let log = ocli.run("audit").ok().json();
    assert_eq!(
        json!([log[0]["time"], log[0]["status"], log[1]["command"]]),
        json!(["2027-01-01T00:00:00Z", 201, "orders.create"])
    );
}

#[track_caller]
fn assert_refused_and_left_alone(
    find: impl Fn(&crate::support::Ocli) -> std::path::PathBuf,
    newer: &str,
    lines: &[&str],
) {
    let server = Server::ok();
    let ocli = open_shop(&server);
    ocli.run("items delete --id 7 --yes --idempotency-key k").ok();
    server.take_one();
    let path = find(&ocli);
    std::fs::write(&path, newer).unwrap();
    for line in lines {
        ocli.run_with_input(line, "token").fails(1, "version");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), newer, "{line}");
    }
    assert_untouched(&server);
}

#[test]
fn newer_credentials_are_refused_and_left_alone() {
    let lines = [GETS[1], "auth status", "auth login --with-token", "auth logout"];
    assert_refused_and_left_alone(|ocli| store(ocli, CREDENTIALS, ""), r#"{"version":2,"vault":[]}"#, &lines);
}

#[test]
fn a_newer_ledger_entry_is_refused_and_left_alone() {
    assert_refused_and_left_alone(|ocli| ledger_files(ocli).remove(0), "{\"version\":2}\n", &[KEYED]);
}

#[test]
fn a_newer_audit_log_is_refused_and_left_alone() {
    assert_refused_and_left_alone(
        |ocli| ocli.home().join("state/audit.jsonl"),
        "{\"version\":2}\n",
        &["audit", CREATES[1]],
    );
}

#[test]
fn a_newer_breaker_count_is_refused_and_left_alone() {
    let find = |ocli: &crate::support::Ocli| files(&ocli.home().join("state/breaker")).into_keys().next().unwrap();
    assert_refused_and_left_alone(find, "version 2\n", &["items delete --id 7 --yes"]);
}

#[test]
fn a_newer_configuration_is_refused_and_left_alone() {
    let lines = [CREATES[1], "config set t.timeout 5"].map(|line| format!("{line} --api t"));
    assert_refused_and_left_alone(
        |ocli| ocli.home().join("config/config.toml"),
        "version = 2\n",
        &[&lines[0], &lines[1]],
    );
}
