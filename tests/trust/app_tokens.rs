//! An app's own token, by client credentials or by a described exchange, and `--as`.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use super::fixtures::*;
use super::provider::*;
use crate::support::{Ocli, Reply, Server};

const EXCHANGE: &str = "/open-apis/auth/v3/tenant_access_token/internal";
const LIST: &str = "calendar calendars list";

/// Issues `tenant-token-N`, and rejects those before `first_good` in Feishu's way.
fn feishu(first_good: usize) -> Server {
    let issued = AtomicUsize::new(0);
    Server::new(move |request| match request.path() {
        EXCHANGE if request.json()["app_secret"] != MARKER => {
            Reply::json(200, json!({"code": 10015, "msg": "wrong secret"}))
        }
        EXCHANGE => {
            let token = format!("tenant-token-{}", issued.fetch_add(1, Ordering::SeqCst) + 1);
            Reply::json(200, json!({"code": 0, "tenant_access_token": token, "expire": 7200}))
        }
        _ if issued.load(Ordering::SeqCst) < first_good => {
            Reply::json(400, json!({"code": 99991663, "msg": "invalid"}))
        }
        _ => Reply::json(200, json!({"code": 0, "data": {"with": request.header("authorization")}})),
    })
}

fn app(server: &Server) -> Ocli {
    let ocli = Ocli::new().env("OCLI_FEISHU_BASE_URL", &server.url());
    ocli.env("OCLI_FEISHU_CLIENT_ID", "cli_a").env("OCLI_FEISHU_CLIENT_SECRET", MARKER)
}

#[track_caller]
fn token_of(ocli: &Ocli, server: &Server, line: &str) -> String {
    ocli.run(line).ok();
    server.received().last().unwrap().header("authorization").unwrap().replace("Bearer ", "")
}

#[test]
fn an_apps_id_and_secret_are_exchanged_once_and_the_secret_is_not_kept() {
    let server = feishu(0);
    let ocli = app(&server);
    for line in [LIST, "api GET /open-apis/calendar/v4/calendars", "im +messages-send --chat-id oc_1 --text hi"] {
        assert_eq!(token_of(&ocli, &server, line), "tenant-token-1");
    }
    assert_eq!(server.received()[0].json(), json!({"app_id": "cli_a", "app_secret": MARKER}));
    assert!(!files(&ocli.home()).values().any(|content| content.contains(MARKER)));
}

#[test]
fn a_kept_app_token_serves_no_other_app_or_server() {
    let (first, second) = (feishu(0), feishu(0));
    let ocli = app(&first);
    ocli.run(LIST).ok();
    let ocli = ocli.env("OCLI_FEISHU_CLIENT_ID", "cli_b");
    assert_eq!(token_of(&ocli, &first, LIST), "tenant-token-2");
    assert_eq!(token_of(&ocli.env("OCLI_FEISHU_BASE_URL", &second.url()), &second, LIST), "tenant-token-1");
}

#[test]
fn an_app_token_that_the_vendors_code_rejects_is_exchanged_again() {
    let server = feishu(2);
    assert_eq!(token_of(&app(&server), &server, LIST), "tenant-token-2");
}

#[test]
fn a_wrong_secret_is_reported_though_it_comes_inside_a_success() {
    let server = feishu(0);
    app(&server).env("OCLI_FEISHU_CLIENT_SECRET", "mistyped").run(LIST).fails(4, "wrong secret");
    assert_eq!(calls(&server), [format!("POST {EXCHANGE}")]);
}

#[test]
fn the_user_calls_unless_the_bot_is_asked_for_or_is_the_only_one_allowed() {
    let server = feishu(0);
    let ocli = app(&server).env("OCLI_FEISHU_TOKEN", "user-token");
    assert_eq!(token_of(&ocli, &server, LIST), "user-token");
    assert_eq!(token_of(&ocli, &server, &format!("{LIST} --as bot")), "tenant-token-1");
    assert_eq!(token_of(&ocli, &server, "contact users batch-get-id --data {}"), "tenant-token-1");
    ocli.run("contact users me --as bot").fails(4, "--as user");
    ocli.run("config set feishu.as bot").ok();
    assert_eq!(token_of(&ocli, &server, LIST), "tenant-token-1");
    assert_eq!(token_of(&ocli, &server, &format!("{LIST} --as user")), "user-token");
}

#[test]
fn one_identity_never_stands_in_for_the_one_that_was_asked_for() {
    let server = feishu(0);
    app(&server).run(&format!("{LIST} --as user")).fails(4, "auth login");
    let user = Ocli::new().env("OCLI_FEISHU_BASE_URL", &server.url()).env("OCLI_FEISHU_TOKEN", "user-token");
    user.run(&format!("{LIST} --as bot")).fails(4, "--as bot");
    assert_untouched(&server);
}

#[test]
fn an_apps_secret_and_token_do_not_follow_a_base_url_flag() {
    let (server, other) = (feishu(0), feishu(0));
    app(&server).run(&format!("{LIST} --base-url {}", other.url()));
    assert_no_marker_reached(&other);
    assert_eq!(other.take_one().header("authorization"), None);
}

#[test]
fn a_client_login_sends_its_secret_as_configured_and_needs_no_variables_afterwards() {
    for place in ["basic", "body"] {
        let provider = Provider::new();
        let ocli = provider.client().env("OCLI_T_CLIENT_SECRET", MARKER);
        set(&ocli, "auth.client-auth", place);
        ocli.run("auth login --flow client --scope a").ok();
        let grant = provider.server.take_one();
        assert_eq!(["grant_type", "scope"].map(|name| field(&grant, name).unwrap()), ["client_credentials", "a"]);
        let in_header = Some(basic(&format!("client:{MARKER}"))).filter(|_| place == "basic");
        assert_eq!(grant.header("authorization"), in_header.as_deref());
        assert_eq!(field(&grant, "client_secret").as_deref(), Some(MARKER).filter(|_| place == "body"));

        let ocli = ocli.env("OCLI_T_CLIENT_ID", "").env("OCLI_T_CLIENT_SECRET", "");
        provider.state().rejects_latest = true;
        assert_eq!(authorization(&ocli, &provider.server, "").unwrap(), "Bearer access-token-2");
    }
}

#[test]
fn logging_the_bot_out_keeps_the_user() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    log_in_with(&ocli, "person");
    ocli.run_with_input("auth login --with-token --as bot", "robot").ok();
    assert_eq!(authorization(&ocli, &server, "--as bot").unwrap(), "Bearer robot");
    ocli.run("auth logout --as bot").ok();
    ocli.run("items list --as bot").exits(4);
    assert_eq!(authorization(&ocli, &server, "").unwrap(), "Bearer person");
}
