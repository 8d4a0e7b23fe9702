//! A secret appears in no output and in no file but the credential store.

use base64::Engine;
use serde_json::{Value, json};

use super::fixtures::*;
use super::provider::*;
use crate::support::{Ocli, Received, Reply, Run, Server};

#[track_caller]
fn assert_hidden(run: Run, secrets: &[&str]) {
    for secret in secrets {
        assert!(
            !run.stdout.contains(secret) && !run.stderr.contains(secret),
            "{secret}:\n{}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[track_caller]
fn assert_not_on_disk(ocli: &Ocli, secret: &str) {
    for (path, content) in files(&ocli.home()) {
        // The ledger holds replies in Base64.
        let decoded = content.split('"').filter_map(|text| base64::engine::general_purpose::STANDARD.decode(text).ok());
        let decoded: String = decoded.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect();
        let is_store = path.starts_with(ocli.home().join("state/credentials"));
        assert!(is_store || !(content.contains(secret) || decoded.contains(secret)), "{path:?}");
    }
}

fn echo(request: &Received) -> Value {
    json!({"message": format!("you sent {} {:?}", request.target, request.headers)})
}

fn keyed(place: &str) -> Value {
    secured(json!({"key": api_key(place, "sig")}), json!([{"key": []}]))
}

#[test]
fn a_key_stays_out_of_errors_logs_previews_and_records_though_the_server_repeats_it() {
    let server = Server::new(|request| match request.method.as_str() {
        "GET" => Reply::json(401, echo(request)).header("x-request-id", MARKER),
        "POST" => Reply::json(500, echo(request)),
        _ => Reply::bytes(400, "text/html", echo(request).to_string()),
    });
    let (closed, _held) = closed_url();
    for document in [shop(), keyed("query"), keyed("header"), keyed("cookie")] {
        let ocli = open(&document, &server).env("OCLI_LOG", "trace");
        let ocli = ocli.env("OCLI_T_TOKEN", MARKER);
        ocli.write("calls", ndjson([json!({"command": "items.list"})]));
        for line in [GETS[0], ORDERS[1], "api DELETE /items/7 --yes", "batch calls"] {
            for flags in ["--verbose --include-headers", "--verbose", "--dry-run", "--dry-run --format curl"] {
                assert_hidden(ocli.run(&format!("{line} {flags}")), &[MARKER]);
            }
        }
        for line in ["auth status", "auth list", "auth check", "config list", "spec show t", "audit"] {
            assert_hidden(ocli.run(line), &[MARKER]);
        }
        let ocli = ocli.env("OCLI_T_BASE_URL", &closed);
        assert_hidden(ocli.run("items create --name a --verbose").exits(6), &[MARKER]);
        assert_not_on_disk(&ocli, MARKER);
    }
}

#[test]
fn a_key_that_a_successful_reply_repeats_is_not_kept_in_the_ledger() {
    let server = Server::new(|request| Reply::json(200, echo(request)));
    let ocli = open(&keyed("query"), &server);
    log_in_with(&ocli, MARKER);
    ocli.run("items create --name a --idempotency-key k").ok();
    assert_not_on_disk(&ocli, MARKER);
}

#[test]
fn a_key_in_a_next_page_link_or_a_redirect_stays_out_of_notices_and_errors() {
    let server = Server::new(|request| {
        let next = format!("{}{}&page=2", request.origin(), request.target);
        match (request.path(), request.query("page")) {
            ("/orders", None) => Reply::json(200, json!([1])).header("link", &format!("<{next}>; rel=\"next\"")),
            ("/orders", _) => refusal(404),
            _ => refusal(301).header("location", &next),
        }
    });
    let ocli = open(&keyed("query"), &server).env("OCLI_T_TOKEN", MARKER);
    for line in ["orders list", "orders list --page-all", "orders list --include-headers", GETS[1], CREATES[1]] {
        assert_hidden(ocli.run(&format!("{line} --verbose")), &[MARKER]);
    }
}

#[test]
fn a_key_is_masked_whatever_its_length_or_characters() {
    let server = Server::new(|_| Reply::hang_up());
    for (token, spellings) in [("q7z", ["sig=q7z"; 2]), ("m4rker/+= tail-end", ["m4rker", "tail-end"])] {
        let ocli = open(&keyed("query"), &server).env("OCLI_T_TOKEN", token);
        assert_hidden(ocli.run("items list --verbose").exits(6), &spellings);
    }
}

#[test]
fn a_password_is_masked_as_typed_and_as_encoded() {
    let server = Server::new(|request| Reply::json(401, echo(request)));
    let document = secured(json!({"basic": {"type": "http", "scheme": "basic"}}), json!([{"basic": []}]));
    let ocli = open(&document, &server).env("OCLI_T_USERNAME", "ann").env("OCLI_T_PASSWORD", MARKER);
    for flags in ["--verbose", "--dry-run", "--dry-run --format curl"] {
        assert_hidden(ocli.run(&format!("items list {flags}")), &[MARKER, &basic(&format!("ann:{MARKER}"))[6..]]);
    }
}

#[test]
fn credentials_in_headers_that_the_user_gives_are_masked() {
    let server = Server::new(|request| Reply::json(400, echo(request)));
    let ocli = open(&keyed("header"), &server);
    for header in ["Authorization: Bearer ", "X-API-Key: ", "Cookie: session=", "sig: "] {
        for flags in ["--verbose", "--dry-run", "--dry-run --format curl"] {
            assert_hidden(ocli.run(&format!("items create --name a --header '{header}{MARKER}' {flags}")), &[MARKER]);
        }
        assert_hidden(ocli.run(&format!("items delete --id 7 --header '{header}{MARKER}'")), &[MARKER]);
    }
    assert_not_on_disk(&ocli, MARKER);
}

#[test]
fn a_credential_in_a_profiles_header_is_masked() {
    let server = Server::new(|request| Reply::json(400, echo(request)));
    let ocli = open_shop(&server);
    assert_hidden(ocli.run(&format!("config set t.header.X-API-Key {MARKER}")).ok(), &[MARKER]);
    for line in ["items list --verbose", "items list --dry-run", "config list"] {
        assert_hidden(ocli.run(line), &[MARKER]);
    }
}

#[test]
fn no_step_of_an_oauth_login_shows_a_secret() {
    let provider = Provider::new();
    let ocli = provider.client().env("OCLI_T_CLIENT_SECRET", MARKER).env("OCLI_LOG", "trace");
    let encoded = basic(&format!("client:{MARKER}"));
    let secrets = [MARKER, &encoded[6..], "access-token-", "refresh-token-", "device-code-"];
    for line in ["auth login", "auth login --resume", "auth status", "auth list", "auth check"] {
        assert_hidden(ocli.run(line).exits(0), &secrets);
    }
    provider.state().rejects_latest = true;
    let said = format!("refresh-token-1 of {MARKER} is no good");
    provider
        .state()
        .token_replies
        .push_back(Reply::json(400, json!({"error": "invalid_grant", "error_description": said})));
    assert_hidden(ocli.run(CREATES[1]).exits(4), &secrets);
    assert_hidden(ocli.run(CREATES[1]).exits(0), &secrets);
    secrets.iter().for_each(|secret| assert_not_on_disk(&ocli, secret));
    assert_hidden(ocli.run("auth logout").exits(0), &secrets);
}

#[test]
fn the_store_cannot_be_uploaded_or_overwritten() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    log_in_with(&ocli, MARKER);
    shortcut(
        &ocli,
        "files/put",
        "summary: Put\nflags: {file: {type: file}}\nsteps: [{call: files.create, files: {file: $flags.file}}]",
    );
    let file = "../home/state/credentials/t/default.user.json";
    ocli.write("calls", ndjson([json!({"command": "files.create", "data": {"file": file}})]));
    for line in
        ["files create --file ", "files +put --file ", "items create --data @", "items create --from-file name="]
    {
        assert_hidden(ocli.run(&format!("{line}{file}")).exits(2), &[MARKER]);
    }
    ocli.run(&format!("items list --output {file}")).exits(2);
    assert_untouched(&server);
    for line in ["batch calls".to_owned(), format!("batch {file}"), format!("spec check {file}")] {
        assert_hidden(ocli.run(&line), &[MARKER]);
    }
    assert!(!server.received().iter().any(|request| request.text().contains(MARKER)));
}
