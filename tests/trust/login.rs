//! The OAuth flows, as an agent drives them through a pipe, and logging out.

use std::io::{Read, Write};

use base64::Engine;
use serde_json::{Value, json};
use url::Url;

use super::fixtures::*;
use super::provider::*;
use crate::support::{Ocli, Reply, Server};

fn asked(pending: &Value, name: &str) -> String {
    let url = Url::parse(pending["url"].as_str().unwrap()).unwrap();
    url.query_pairs().find(|(key, _)| key == name).unwrap_or_else(|| panic!("no {name} in {url}")).1.into_owned()
}

/// Returns to ocli's listener as a browser would, and gives the reply.
fn come_back(pending: &Value, query: &str) -> String {
    let redirect = Url::parse(&asked(pending, "redirect_uri")).unwrap();
    assert_eq!(redirect.host_str(), Some("127.0.0.1"));
    let mut connection = std::net::TcpStream::connect(("127.0.0.1", redirect.port().unwrap())).unwrap();
    connection.write_all(format!("GET {}?{query} HTTP/1.1\r\nhost: x\r\n\r\n", redirect.path()).as_bytes()).unwrap();
    let mut reply = String::new();
    connection.read_to_string(&mut reply).unwrap();
    reply
}

fn is_logged_in(ocli: &Ocli) -> bool {
    ocli.run("auth status").json()["logged_in"] == true
}

#[test]
fn a_piped_device_login_prints_the_url_and_exits_and_a_second_command_completes_it() {
    let provider = Provider::new();
    let ocli = provider.client();
    provider.state().token_replies.extend([400, 200].map(|status| oauth_error(status, "authorization_pending")));
    let started = ocli.run("auth login").ok();
    assert_eq!(started.json()["url"], format!("{}/verify", provider.server.url()));
    assert_eq!(started.json()["user_code"], "ABCD");
    assert!(!started.stdout.contains("device-code-1") && !is_logged_in(&ocli));
    assert_eq!(calls(&provider.server), ["POST /device"]);

    ocli.run("auth login --resume").ok();
    let polls: Vec<_> = provider.requests_to("/token").iter().map(|poll| field(poll, "device_code").unwrap()).collect();
    assert_eq!(polls, ["device-code-1"; 3]);
    ocli.run(GETS[1]).ok();
    ocli.run("auth login --resume").exits(2);
}

#[test]
fn polling_waits_five_seconds_longer_when_told_to_slow_down() {
    let provider = Provider::new();
    let ocli = provider.client();
    provider.state().token_replies.push_back(oauth_error(400, "slow_down"));
    let started = std::time::Instant::now();
    log_in(&ocli, "");
    assert!(started.elapsed().as_secs() >= 5);
}

#[test]
fn polling_outlasts_a_provider_that_is_down_for_a_moment() {
    let provider = Provider::new();
    provider.state().token_replies.extend([refusal(503), Reply::hang_up()]);
    provider.logged_in().run(GETS[1]).ok();
}

#[test]
fn a_refused_login_gives_the_providers_words_and_keeps_the_earlier_one() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    for (status, code) in [(400, "access_denied"), (400, "expired_token"), (200, "bad_code")] {
        provider.state().token_replies.push_back(oauth_error(status, code));
        ocli.run("auth login").ok();
        ocli.run("auth login --resume").fails(4, &format!("{code}: the provider's words"));
        ocli.run(GETS[1]).ok();
    }
}

#[test]
fn token_replies_that_stray_from_the_standard_are_accepted() {
    let provider = Provider::new();
    for reply in [
        Reply::json(200, json!({"access_token": "access-token-0", "expires_in": "600"})),
        Reply::json(
            200,
            json!({"access_token": "access-token-0", "token_type": "user", "scope": ["a"], "error": null}),
        ),
        Reply::bytes(200, "application/x-www-form-urlencoded", "access_token=access-token-0&scope=a%2Cb"),
    ] {
        provider.state().token_replies.push_back(reply);
        provider.logged_in().run(GETS[1]).ok();
    }
}

#[test]
fn a_code_login_uses_pkce_and_ignores_a_redirect_with_another_state() {
    let provider = Provider::new();
    let ocli = provider.client();
    let pending = ocli.run("auth login --flow code --scope a").ok().json();
    let request = ["response_type", "client_id", "scope", "code_challenge_method"].map(|name| asked(&pending, name));
    assert_eq!(request, ["code", "client", "a", "S256"]);
    assert!(come_back(&pending, "code=forged&state=other").starts_with("HTTP/1.1 400"));
    assert!(come_back(&pending, &format!("code=real&state={}", asked(&pending, "state"))).starts_with("HTTP/1.1 200"));
    ocli.run("auth login --resume").ok();

    let redeemed = provider.server.take_one();
    assert_eq!(field(&redeemed, "code").unwrap(), "real");
    assert_eq!(field(&redeemed, "redirect_uri").unwrap(), asked(&pending, "redirect_uri"));
    let verifier = field(&redeemed, "code_verifier").unwrap();
    let challenge = base64::engine::general_purpose::URL_SAFE_NO_PAD.decode(asked(&pending, "code_challenge")).unwrap();
    assert!(verifier.len() >= 43 && challenge.len() == 32 && !pending.to_string().contains(&verifier));
    ocli.run(GETS[1]).ok();
}

#[test]
fn a_redirect_can_be_pasted_and_a_wrong_paste_can_be_corrected() {
    let provider = Provider::new();
    let ocli = provider.client();
    let pending = ocli.run("auth login --flow code").ok().json();
    let paste = |state: &str| {
        let url = format!("{}?code=real&state={state}\n", asked(&pending, "redirect_uri"));
        ocli.run_with_input("auth login --resume --with-callback", url)
    };
    paste("other").exits(2);
    assert_untouched(&provider.server);
    paste(&asked(&pending, "state")).ok();
    ocli.run(GETS[1]).ok();
}

#[test]
fn a_login_that_is_killed_keeps_the_earlier_one_and_can_be_resumed() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    ocli.run("auth login").ok();
    provider.state().token_replies.push_back(stall());
    kill_when(&ocli, "auth login --resume", || provider.state().token_replies.is_empty());
    ocli.run(GETS[1]).ok();
    ocli.run("auth login --resume").ok();
    assert_eq!(authorization(&ocli, &provider.server, "").unwrap(), "Bearer access-token-2");
}

#[test]
fn a_kill_at_any_moment_of_storing_leaves_the_old_token_or_the_new() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    set(&ocli, "credential-store", "file");
    let started = std::time::Instant::now();
    log_in_with(&ocli, "old");
    let (whole, token) = (started.elapsed(), ocli.write("token", "new"));
    for step in 0..20 {
        let input = std::fs::File::open(&token).unwrap();
        let mut child = ocli.command("auth login --with-token").stdin(input).spawn().unwrap();
        std::thread::sleep(whole * step / 20);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(["Bearer old", "Bearer new"].contains(&&*authorization(&ocli, &server, "").unwrap()));
    }
}

#[test]
fn endpoints_can_come_from_the_profile_or_from_discovery() {
    for settings in [&[("issuer", "")][..], &[("token-url", "/token"), ("device-url", "/device")]] {
        let provider = Provider::new();
        let ocli = open_shop(&provider.server);
        settings.iter().for_each(|(key, path)| set(&ocli, &format!("auth.{key}"), &(provider.server.url() + path)));
        set(&ocli, "auth.client-id", "configured");
        set(&ocli, "auth.scopes", "a b");
        log_in(&ocli, "");
        let start = &provider.requests_to("/device")[0];
        assert_eq!(["client_id", "scope"].map(|name| field(start, name).unwrap()), ["configured", "a b"]);
        ocli.run(GETS[1]).ok();
    }
}

#[test]
fn a_login_with_no_client_says_which_variable_to_set() {
    let provider = Provider::new();
    open(&oauth_shop(), &provider.server).run("auth login").fails(2, "OCLI_T_CLIENT_ID");
}

#[test]
fn logging_out_revokes_the_tokens_and_forgets_them() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    ocli.run("auth logout").ok();
    let revoked: Vec<_> = provider.requests_to("/revoke").iter().map(|call| field(call, "token").unwrap()).collect();
    assert_eq!(revoked, ["refresh-token-1", "access-token-1"]);
    assert!(!is_logged_in(&ocli) && !files(&ocli.home()).values().any(|content| content.contains("-token-1")));
    ocli.run(GETS[1]).fails(4, "auth login");
    ocli.run("auth logout").ok();
}

#[test]
fn a_login_that_cannot_be_revoked_is_kept_until_the_user_insists() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    provider.state().revocation_replies.extend([refusal(503), refusal(503)]);
    let error = ocli.run("auth logout").fails(6, "kept");
    assert!(is_logged_in(&ocli));
    ocli.run(suggested(&error)).exits(0);
    assert!(!is_logged_in(&ocli));
}

#[test]
fn advice_to_log_in_keeps_the_api_and_a_failed_login_leaves_no_profile() {
    let oauth = json!({"type": "oauth2", "flows": {"authorizationCode": {"authorizationUrl": "/a", "tokenUrl": "/t"}}});
    let schemes = json!({"token": {"type": "http", "scheme": "bearer"}, "oauth": oauth, "basic": {"type": "http", "scheme": "basic"}});
    let server = Server::new(|_| refusal(401));
    let ocli = Ocli::with_api(&secured(schemes, json!([{"token": []}, {"basic": []}, {"oauth": []}])), &server);
    ocli.run("spec use feishu").ok();
    ocli.run("t items get --id 7").fails(4, "ocli auth login --api t --with-token");
    ocli.run("auth login --api t --profile bob").fails(2, "ocli auth login --api t --profile bob --with-token");
    ocli.run("auth login --api t --profile bob --with-token").fails(2, "--api t --profile bob");
    ocli.run("auth status --api t --profile bob").fails(2, "no profile");
    let error = ocli.run("auth login --api t --token abc123").fails(2, "--with-token");
    assert!(!error.to_string().contains("abc123"));

    ocli.run_with_input("auth login --api t --with-token", "bob:pass").ok();
    ocli.run("t items get --id 7").exits(4);
    assert_eq!(server.received().last().unwrap().header("authorization"), Some(&*basic("bob:pass")));
}
