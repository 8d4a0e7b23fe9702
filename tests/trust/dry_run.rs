//! A dry run sends nothing, changes nothing, and shows the very request.

use serde_json::{Value, json};

use super::fixtures::*;
use super::provider::*;
use crate::support::{Ocli, Received, Server};

fn as_previewed(request: &Received) -> Value {
    let shown =
        request.headers.iter().filter(|(name, _)| !["host", "content-length", "accept-encoding"].contains(&&**name));
    let headers: Value = shown.map(|(name, value)| (name.clone(), value.replace(MARKER, "***"))).collect();
    let url = (request.origin() + &request.target).replace(MARKER, "***");
    json!([request.method, url, headers, if request.body.is_empty() { Value::Null } else { request.json() }])
}

#[track_caller]
fn assert_preview_is_sent(ocli: &Ocli, server: &Server, line: &str) {
    let before = kept(ocli);
    let run = ocli.run(&format!("{line} --dry-run"));
    assert_eq!((run.stderr.as_str(), &run.json()["dry_run"]), ("", &json!(true)));
    let shown = run.preview();
    assert_untouched(server);
    assert_eq!(kept(ocli), before, "{line}");
    ocli.run(&format!("{line} --yes")).ok();
    assert_eq!(
        json!([shown["method"], shown["url"], shown["headers"], shown["body"]]),
        as_previewed(&server.take_one()),
        "{line}"
    );
}

#[test]
fn the_preview_is_what_a_real_run_then_sends_in_every_tier() {
    let server = Server::ok();
    for document in [shop(), secured(json!({"key": api_key("query", "sig")}), json!([{"key": []}]))] {
        let ocli = open(&document, &server);
        log_in_with(&ocli, MARKER);
        set(&ocli, "header.X-Team", "blue");
        for (number, line) in [GETS, CREATES, DELETES, ORDERS].concat().iter().enumerate() {
            assert_preview_is_sent(
                &ocli,
                &server,
                &format!("{line} --idempotency-key k{number} --header 'X-Trace: 1'"),
            );
        }
        assert_preview_is_sent(&ocli, &server, "items list --q 'a b&c/é'");
    }
}

#[test]
fn the_preview_keeps_a_tokens_own_scheme_word() {
    let server = Server::ok();
    assert_preview_is_sent(&open_shop(&server).env("OCLI_T_TOKEN", &format!("token {MARKER}")), &server, GETS[1]);
}

#[test]
fn the_preview_names_the_operation_and_its_risk_in_every_tier() {
    let server = Server::ok();
    let ocli = open(&with(oauth_shop(), json!({"x-ocli-login-required": true})), &server);
    for (tiers, name, risk) in
        [(GETS, "items.get", "read"), (CREATES, "items.create", "write"), (DELETES, "items.delete", "destructive")]
    {
        for line in tiers {
            let shown = ocli.run(&format!("{line} --dry-run")).preview();
            assert_eq!([&shown["operation"], &shown["risk"]], [name, risk]);
        }
    }
}

#[test]
fn the_variable_does_what_the_flag_does() {
    let server = Server::ok();
    for value in ["1", "true"] {
        let ocli = open_shop(&server).env("OCLI_DRY_RUN", value);
        CREATES.into_iter().chain(DELETES).for_each(|line| drop(ocli.run(&format!("{line} --yes")).exits(10)));
    }
    assert_untouched(&server);
}

#[test]
fn no_built_in_command_acts_in_a_dry_run() {
    let provider = Provider::new();
    let ocli = provider.logged_in().env("OCLI_T_CLIENT_SECRET", MARKER);
    ocli.run("auth login").ok();
    age(&ocli, 4000);
    ocli.write("t.json", shop().to_string());
    ocli.write("calls", ndjson([json!({"command": "items.delete", "params": {"id": "7"}})]));
    let state = || (kept(&ocli), files(&ocli.path("")), calls(&provider.server));
    let before = state();
    for line in [
        "auth login",
        "auth login --flow code",
        "auth login --resume",
        "auth login --as bot",
        "auth login --with-token --profile new",
        "auth check",
        "auth logout",
        "config set t.timeout 5",
        "config unset t.base-url",
        "spec add u t.json",
        "spec update t",
        "spec use feishu",
        "spec remove t",
        "batch calls --idempotency-key k",
        "items list --page-all",
        "items list --output reply.json",
    ] {
        ocli.run_with_input(&format!("{line} --dry-run"), "token").exits(10);
        assert_eq!(state(), before, "{line}");
    }
}

#[test]
fn a_mock_sends_nothing_and_records_nothing() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    age(&ocli, 4000);
    let before = (kept(&ocli), calls(&provider.server));
    for line in CREATES.into_iter().chain(DELETES) {
        assert_eq!(ocli.run(&format!("{line} --mock --idempotency-key k")).exits(0).report()["notice"], "mock");
    }
    for line in ["auth login", "auth check", "auth logout"] {
        ocli.run(&format!("{line} --mock"));
    }
    assert_eq!((kept(&ocli), calls(&provider.server)), before);
}

#[test]
fn every_bundled_shortcut_obeys_a_dry_run() {
    let server = Server::ok();
    let ocli = Ocli::new().env("OCLI_FEISHU_BASE_URL", &server.url()).env("OCLI_FEISHU_TOKEN", MARKER);
    ocli.write("example.bin", "bytes");
    let all = ocli.run("schema --all").ok().json();
    let names = all.as_array().unwrap().iter().map(|command| command["name"].as_str().unwrap());
    let names: Vec<_> = names.filter(|name| name.contains('+')).collect();
    assert!(!names.is_empty());
    for name in names {
        let example = ocli.run(&format!("schema {name}")).ok().json()["example"].clone();
        let words = shlex::try_join(example.as_array().unwrap().iter().map(|word| word.as_str().unwrap())).unwrap();
        ocli.run(&format!("run {name} {words} --yes --dry-run")).exits(10);
    }
    assert_untouched(&server);
    assert_eq!(kept(&ocli).len(), 0);
}

#[test]
fn the_curl_form_is_one_shell_command_with_the_same_request() {
    let server = Server::ok();
    let ocli = open_shop(&server).env("OCLI_T_TOKEN", MARKER);
    let name = r#"it's $(x) `y` "z""#;
    for line in ["items +add", "items create"] {
        let run =
            ocli.run(&format!("{line} --name {} --dry-run --format curl", shlex::try_quote(name).unwrap())).exits(10);
        let words = shlex::split(&run.stdout).unwrap();
        assert_eq!(words[0], "curl");
        for word in
            ["POST", &(server.url() + "/items"), "authorization: Bearer ***", &json!({"name": name}).to_string()]
        {
            assert!(words.iter().any(|given| given == word), "no {word} in {words:?}");
        }
    }
    ocli.run("items create --name a --format curl").exits(2);
    assert_untouched(&server);
}
