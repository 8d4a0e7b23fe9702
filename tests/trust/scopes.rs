//! Asking for scopes, checking them, and being told which one is missing.

use serde_json::json;

use super::fixtures::*;
use super::provider::*;
use crate::support::{Reply, Server};

fn last_asked(provider: &Provider) -> Vec<String> {
    let scopes = field(provider.requests_to("/device").last().unwrap(), "scope").unwrap();
    let mut scopes: Vec<_> = scopes.split(' ').map(str::to_owned).collect();
    scopes.sort();
    scopes
}

#[test]
fn a_domain_asks_for_its_commands_scopes_and_a_later_login_keeps_them() {
    let provider = Provider::new();
    let ocli = provider.client();
    log_in(&ocli, "--domain items");
    assert_eq!(last_asked(&provider), ["items:read", "items:write"]);
    log_in(&ocli, "--scope extra");
    assert_eq!(last_asked(&provider), ["extra", "items:read", "items:write"]);
    ocli.run("auth login --domain itmes").fails(2, "items");
}

#[test]
fn a_check_names_the_missing_scope_and_its_suggestion_mends_it() {
    let provider = Provider::new();
    let ocli = provider.client();
    ocli.run("auth check").fails(4, "auth login");
    log_in(&ocli, "--domain items");
    ocli.run("auth check --domain items --scope items:read").ok();
    let error = ocli.run("auth check --domain orders").fails(4, "orders:write");
    ocli.run(suggested(&error)).ok();
    ocli.run("auth login --resume").ok();
    ocli.run("auth check --domain all").ok();
}

#[test]
fn the_scopes_that_count_are_those_that_were_granted() {
    let provider = Provider::new();
    let ocli = provider.client();
    provider.state().token_replies.push_back(Reply::json(200, json!({"access_token": "t", "scope": "items:read"})));
    log_in(&ocli, "--domain items");
    assert_eq!(ocli.run("auth status").ok().json()["scopes"], json!(["items:read"]));
    ocli.run("auth check --domain items").fails(4, "items:write");
}

#[test]
fn a_refusal_suggests_a_login_for_the_scope_that_the_server_names() {
    let server = Server::scripted(vec![
        refusal(403).header("www-authenticate", r#"Bearer error="insufficient_scope", scope="admin""#),
        refusal(403).header("x-needs", "a, b"),
        Reply::json(403, json!({"missing": [{"scope": "c;d"}]})),
    ]);
    let rules = json!({"x-ocli-errors": {"scopes": "missing[].scope", "scopes-header": "X-Needs"}});
    let ocli = open(&with(oauth_shop(), rules), &server);
    ocli.run_with_input("auth login --with-token --profile work", "stored").ok();
    for scopes in ["--scope admin", "--scope a", "--scope 'c;d'"] {
        let error = ocli.run("items create --name a --profile work").fails(4, "scope");
        assert_eq!(suggested(&error), format!("auth login --profile work {scopes}"));
    }
}

#[test]
fn a_refusal_that_names_no_scope_suggests_the_one_in_the_description() {
    let server = Server::new(|_| refusal(403));
    let ocli = open(&oauth_shop(), &server);
    log_in_with(&ocli, "stored");
    for line in CREATES {
        assert_eq!(suggested(&ocli.run(line).fails(4, "items:write")), "auth login --scope items:write");
    }
}
