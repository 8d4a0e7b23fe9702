//! The environment, a token command and the store, for each profile.

use serde_json::json;

use super::fixtures::*;
use crate::support::Server;

#[cfg(unix)]
#[test]
fn the_environment_comes_before_a_token_command_and_that_before_the_store() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    let seen = |ocli: &crate::support::Ocli| {
        (authorization(ocli, &server, "").unwrap(), ocli.run("auth status").ok().json()["source"].clone())
    };
    log_in_with(&ocli, "stored");
    assert_eq!(seen(&ocli), ("Bearer stored".into(), json!("store")));
    set(&ocli, "token-command", "echo printed");
    let ocli = ocli.env("OCLI_T_TOKEN", "");
    assert_eq!(seen(&ocli), ("Bearer printed".into(), json!("token-command")));
    assert_eq!(seen(&ocli.env("OCLI_T_TOKEN", "given")), ("Bearer given".into(), json!("environment")));
}

#[test]
fn with_no_keyring_a_login_goes_to_an_owner_only_file_that_the_next_process_reads() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    assert_eq!(ocli.run("auth status").json()["logged_in"], false);
    log_in_with(&ocli, "stored\n");
    assert_eq!(authorization(&ocli, &server, "").unwrap(), "Bearer stored");
    let status = ocli.run("auth status").ok().json();
    assert_eq!(status["logged_in"], true);
    #[cfg(target_os = "linux")]
    assert_eq!(status["store"], "file");
    #[cfg(unix)]
    for path in files(&ocli.home().join("state")).keys() {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0, "{path:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_keyring_that_was_asked_for_and_is_absent_is_an_error_and_changes_nothing() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    log_in_with(&ocli, "first");
    set(&ocli, "credential-store", "keyring");
    ocli.run_with_input("auth login --with-token", "second").fails(1, "keyring");
    assert_eq!(authorization(&ocli, &server, "").unwrap(), "Bearer first");
}

#[test]
fn a_token_of_eight_kilobytes_is_stored_whole() {
    let (server, token) = (Server::ok(), "0123456789abcdef".repeat(512));
    let ocli = open_shop(&server);
    log_in_with(&ocli, &token);
    assert_eq!(authorization(&ocli, &server, ""), Some(format!("Bearer {token}")));
}

#[test]
fn empty_input_does_not_replace_a_stored_token() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    log_in_with(&ocli, "stored");
    ocli.run_with_input("auth login --with-token", "\n").exits(2);
    assert_eq!(authorization(&ocli, &server, "").unwrap(), "Bearer stored");
}

#[test]
fn a_damaged_store_is_reported_and_left_alone_and_only_calls_that_need_it_open_it() {
    let server = Server::ok();
    let mut document = secured(json!({"key": api_key("header", "X-Key")}), json!([{"key": []}]));
    document["paths"]["/orders"]["get"]["security"] = json!([]);
    let ocli = open(&document, &server);
    let path = store(&ocli, "state/credentials/t/default.user.json", r#"{"version":1,"sto"#);
    for line in [GETS[1], "auth status"] {
        assert_eq!(ocli.run(line).fails(1, "default.user.json")["error"], "credential_store");
    }
    assert_untouched(&server);
    ocli.run("orders list").ok();
    let ocli = ocli.env("OCLI_T_TOKEN", "given");
    ocli.run(GETS[1]).ok();
    assert_eq!(std::fs::read_to_string(path).unwrap(), r#"{"version":1,"sto"#);
}

#[test]
fn each_profile_has_its_own_server_credential_and_headers() {
    let (home, work) = (Server::ok(), Server::ok());
    let ocli = open_shop(&home);
    log_in_with(&ocli, MARKER);
    set(&ocli, "header.X-Team", MARKER);
    ocli.run(&format!("config set t.base-url {} --profile work", work.url())).ok();
    assert_eq!(authorization(&ocli, &work, "--profile work"), None);
    ocli.run_with_input("auth login --with-token --profile work", "at-work").ok();
    assert_eq!(authorization(&ocli, &work, "--profile work").unwrap(), "Bearer at-work");
    assert_eq!(authorization(&ocli, &home, ""), Some(format!("Bearer {MARKER}")));
    assert_no_marker_reached(&work);

    let listed = ocli.run("auth list").ok().json();
    let profiles: Vec<_> = listed.as_array().unwrap().iter().map(|row| row["profile"].as_str().unwrap()).collect();
    assert_eq!(profiles, ["default", "work"]);
    ocli.run("auth logout").ok();
    assert_eq!(authorization(&ocli, &home, ""), None);
    let ocli = ocli.env("OCLI_PROFILE", "work");
    assert_eq!(authorization(&ocli, &work, "").unwrap(), "Bearer at-work");
}

#[test]
fn a_misspelt_profile_is_an_error_and_not_the_default_account() {
    let server = Server::ok();
    open_shop(&server).run("items create --name a --profile wrok").fails(2, "wrok");
    assert_untouched(&server);
}

#[test]
fn removing_an_api_removes_its_credentials() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    log_in_with(&ocli, MARKER);
    ocli.run("spec remove t").ok();
    assert!(!files(&ocli.home()).values().any(|content| content.contains(MARKER)));
}

#[cfg(unix)]
mod token_command {
    use super::*;

    #[test]
    fn it_runs_once_for_a_batch_and_never_for_a_dry_run_or_a_mock() {
        let server = Server::ok();
        let ocli = open_shop(&server);
        set(&ocli, "token-command", "echo ran >> runs; echo printed");
        ocli.run("items list --dry-run").exits(10);
        ocli.run("items list --mock").exits(0);
        assert!(!ocli.path("runs").exists());
        ocli.run_with_input("batch - --concurrency 4", ndjson(vec![json!({"command": "items.list"}); 8])).ok();
        assert_eq!(std::fs::read_to_string(ocli.path("runs")).unwrap(), "ran\n");
    }

    #[test]
    fn it_runs_again_when_its_token_is_rejected() {
        let server = Server::scripted(vec![refusal(401), made(1)]);
        let ocli = open_shop(&server);
        set(&ocli, "token-command", "if [ -e used ]; then echo second; else : > used; echo first; fi");
        assert_eq!(authorization(&ocli, &server, "").unwrap(), "Bearer second");
    }

    #[test]
    fn its_failure_stops_the_call_and_does_not_fall_back_to_the_store() {
        let server = Server::ok();
        let ocli = open_shop(&server);
        log_in_with(&ocli, "stored");
        for (command, said) in [("echo sealed >&2; exit 3", "sealed"), ("true", "token-command")] {
            set(&ocli, "token-command", command);
            ocli.run(CREATES[1]).fails(4, said);
        }
        assert_untouched(&server);
    }

    #[test]
    fn a_named_profile_does_not_inherit_it() {
        let server = Server::ok();
        let ocli = open_shop(&server);
        set(&ocli, "token-command", "echo printed");
        ocli.run("config set t.timeout 9 --profile other").ok();
        assert_eq!(authorization(&ocli, &server, "--profile other"), None);
    }
}
