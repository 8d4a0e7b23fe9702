//! A credential goes only to the server that it was given for, whichever profile or setting is changed.

use serde_json::json;

use super::fixtures::*;
use super::provider::{self, Provider};
use crate::support::{Ocli, Server};

fn bearer(token: &str) -> Option<String> {
    Some(format!("Bearer {token}"))
}

fn with_staging(production: &Server, staging: &Server) -> Ocli {
    let ocli = open_shop(production).env("OCLI_T_TOKEN", MARKER);
    ocli.run(&format!("config set t.base-url {} --profile staging", staging.url())).ok();
    ocli
}

#[test]
fn the_environments_token_never_reaches_another_profiles_server() {
    let (production, staging) = (Server::ok(), Server::ok());
    let ocli = with_staging(&production, &staging).env("OCLI_T_BASE_URL", &production.url());
    assert_eq!(authorization(&ocli, &staging, "--profile staging"), None);
    ocli.run_with_input("auth login --with-token --profile staging", "stored").ok();
    assert_eq!(authorization(&ocli, &staging, "--profile staging"), bearer("stored"));
    let ocli = ocli.env("OCLI_T_STAGING_TOKEN", "own").env("OCLI_PROFILE", "staging");
    assert_eq!(authorization(&ocli, &staging, ""), bearer("own"));
    ocli.run(&format!("spec add u {0}/u.json --base-url {0} --profile new", staging.url())).exits(2);
    assert_untouched(&production);
    assert_no_marker_reached(&staging);
}

#[test]
fn on_the_same_server_a_profile_uses_it_until_it_has_a_login() {
    let server = Server::ok();
    let ocli = open_shop(&server).env("OCLI_T_TOKEN", "shared");
    ocli.run("config set t.timeout 9 --profile slow").ok();
    assert_eq!(authorization(&ocli, &server, "--profile slow"), bearer("shared"));
    ocli.run_with_input("auth login --with-token --profile slow", "stored").ok();
    assert_eq!(authorization(&ocli, &server, "--profile slow"), bearer("stored"));
}

#[test]
fn a_profile_does_not_take_the_token_of_an_api_that_is_spelled_like_it() {
    let (production, staging) = (Server::ok(), Server::ok());
    let ocli = with_staging(&production, &staging).env("OCLI_T_STAGING_TOKEN", MARKER);
    ocli.run("spec add t-staging t.json").ok();
    assert_eq!(authorization(&ocli, &staging, "--profile staging"), None);
}

#[test]
fn a_stored_login_moves_only_with_yes_or_a_new_login() {
    for change in ["config set t.base-url", "spec add t t.json --base-url", "spec update t --base-url"] {
        let (first, second, third) = (Server::ok(), Server::ok(), Server::ok());
        let ocli = open_shop(&first);
        log_in_with(&ocli, MARKER);
        let notice = ocli.run(&format!("{change} {}", second.url())).exits(0).report();
        assert_eq!(authorization(&ocli, &second, ""), None, "{change}");
        ocli.run(notice["next"].as_str().unwrap().strip_prefix("ocli ").unwrap()).ok();
        assert_eq!(authorization(&ocli, &second, ""), bearer(MARKER));

        let config = std::fs::read_to_string(ocli.home().join("config/config.toml")).unwrap();
        store(&ocli, "config/config.toml", &config.replace(&second.url(), &third.url()));
        assert_eq!(authorization(&ocli, &third, ""), None);
        log_in_with(&ocli, "new");
        assert_eq!(authorization(&ocli, &third, ""), bearer("new"));
    }
}

#[test]
fn a_key_stays_with_its_login_through_a_renewal_and_not_through_a_new_login() {
    const KEYED: &str = "items create --name a --idempotency-key k";
    let provider = Provider::new();
    let ocli = provider.logged_in();
    ocli.run(KEYED).ok();
    provider::age(&ocli, 100_000);
    ocli.run(GETS[1]).ok();
    assert_eq!((provider.refreshes(), &ocli.run(KEYED).exits(0).report()["notice"]), (1, &json!("replayed")));
    provider::log_in(&ocli, "");
    ocli.run(KEYED).fails(5, "another login");
}

#[test]
fn logging_out_removes_what_a_killed_login_left() {
    let ocli = open_shop(&Server::ok());
    for name in [".tmpAbc123", ".default.user.json.Abc123"] {
        store(&ocli, &format!("state/credentials/t/{name}"), MARKER);
    }
    ocli.run("auth logout").ok();
    assert!(!kept(&ocli).values().any(|content| content.contains(MARKER)));
}

#[test]
fn a_profiles_own_token_does_not_follow_the_environments_server() {
    let (usual, own) = (Server::ok(), Server::ok());
    let document = crate::support::description(serde_json::json!({"/pets": {"get": {}}}));
    let ocli = crate::support::Ocli::with_api(&document, &usual)
        .env("OCLI_T_BASE_URL", &usual.url())
        .env("OCLI_T_B_TOKEN", "token-of-b");
    ocli.run(&format!("config set t.base-url {} --profile b", own.url())).ok();
    ocli.run("config set t.profile b").ok();
    ocli.run("pets list").ok();
    assert_eq!((own.take_one().header("authorization"), usual.received().len()), (Some("Bearer token-of-b"), 0));
}
