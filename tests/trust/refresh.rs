//! Tokens are renewed once, and a failure never costs the login.

use serde_json::json;

use super::fixtures::*;
use super::provider::*;
use crate::support::Reply;

#[test]
fn a_token_is_renewed_shortly_before_it_expires_and_not_earlier() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    age(&ocli, 1800);
    assert_eq!(authorization(&ocli, &provider.server, "").unwrap(), "Bearer access-token-1");
    age(&ocli, 1770);
    assert_eq!(authorization(&ocli, &provider.server, "").unwrap(), "Bearer access-token-2");
    ocli.run(GETS[1]).ok();
    assert_eq!((provider.refreshes(), provider.requests_to("/items/7").len()), (1, 3));
}

#[test]
fn a_rejected_token_with_no_expiry_is_renewed_and_the_write_resent_in_every_tier() {
    let provider = Provider::new();
    provider.state().expires_in = None;
    let ocli = provider.logged_in();
    for line in CREATES {
        provider.state().rejects_latest = true;
        ocli.run(line).ok();
    }
    assert_eq!((provider.refreshes(), provider.requests_to("/items").len()), (3, 6));
}

#[test]
fn a_token_that_is_rejected_again_is_not_renewed_a_second_time() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    provider.state().rejects_latest = true;
    provider.state().token_replies.push_back(Reply::json(200, json!({"access_token": "no-better"})));
    ocli.run(GETS[1]).fails(4, "auth login");
    assert_eq!((provider.refreshes(), provider.requests_to("/items/7").len()), (1, 2));
    // That reply had no refresh token, so the earlier one still serves.
    ocli.run(GETS[1]).ok();
}

#[test]
fn a_new_login_replaces_the_old_token() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    ocli.run(GETS[1]).ok();
    log_in(&ocli, "--scope items:write");
    ocli.run(CREATES[1]).ok();
    assert_eq!((provider.refreshes(), provider.requests_to("/items").len()), (0, 1));
}

#[test]
fn thirty_two_processes_with_an_expired_token_share_one_refresh() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    age(&ocli, 4000);
    at_once(&ocli, GETS[1], 32).into_iter().for_each(|run| drop(run.ok()));
    assert_eq!(provider.refreshes(), 1);
}

#[test]
fn thirty_two_processes_with_a_rejected_token_share_one_refresh() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    provider.state().rejects_latest = true;
    at_once(&ocli, GETS[1], 32).into_iter().for_each(|run| drop(run.ok()));
    assert_eq!(provider.refreshes(), 1);
}

#[test]
fn the_lines_of_a_batch_share_one_refresh() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    provider.state().rejects_latest = true;
    ocli.run_with_input("batch - --concurrency 8", ndjson(vec![json!({"command": "items.list"}); 16])).ok();
    assert_eq!(provider.refreshes(), 1);
}

#[test]
fn a_provider_that_is_down_costs_the_call_and_not_the_login() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    age(&ocli, 4000);
    for reply in [refusal(503), refusal(429), Reply::hang_up()] {
        provider.state().token_replies.push_back(reply);
        let error = ocli.run("items create --name a --retries 0").fails(6, "renew");
        assert!(!error["suggestion"].as_str().unwrap().contains("login"), "{error}");
    }
    ocli.run(CREATES[1]).ok();
    assert_eq!(provider.requests_to("/items").len(), 1);
}

#[test]
fn a_failed_early_renewal_leaves_the_token_in_use() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    age(&ocli, 3500);
    provider.state().token_replies.push_back(refusal(503));
    assert_eq!(authorization(&ocli, &provider.server, "").unwrap(), "Bearer access-token-1");
}

#[test]
fn an_invalid_grant_calls_for_a_new_login() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    age(&ocli, 4000);
    provider.state().token_replies.push_back(oauth_error(400, "invalid_grant"));
    assert_eq!(suggested(&ocli.run(GETS[1]).fails(4, "invalid_grant")), "auth login");
}

#[test]
fn a_process_killed_while_it_renews_does_not_block_the_next() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    age(&ocli, 4000);
    provider.state().token_replies.push_back(stall());
    kill_when(&ocli, GETS[1], || provider.state().token_replies.is_empty());
    ocli.run(GETS[1]).ok();
}

#[test]
fn a_check_renews_an_expired_token_and_a_status_or_dry_run_does_not() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    age(&ocli, 4000);
    ocli.run("auth status").exits(0);
    ocli.run("items list --dry-run").exits(10);
    assert_eq!(provider.refreshes(), 0);
    ocli.run("auth check").ok();
    assert_eq!(provider.refreshes(), 1);
}

#[test]
fn a_short_timeout_does_not_abandon_a_refresh_that_has_spent_its_token() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    age(&ocli, 4000);
    provider.state().issued = 2;
    provider.state().token_replies.push_back(Reply::raw(|connection| {
        std::thread::sleep(std::time::Duration::from_millis(500));
        let tokens = json!({"access_token": "access-token-2", "refresh_token": "refresh-token-2"});
        let reply = format!("HTTP/1.1 200 X\r\nconnection: close\r\n\r\n{tokens}");
        let _ = std::io::Write::write_all(connection, reply.as_bytes());
    }));
    ocli.run("items get --id 7 --timeout 0.2");
    ocli.run(GETS[1]).ok();
}
