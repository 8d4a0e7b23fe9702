//! Exit codes, and the one JSON object that says what went wrong.

use serde_json::json;

use super::fixtures::{digits, things};
use crate::support::{Ocli, Reply, Server, description};

fn by_status() -> (Ocli, Server) {
    things(&[], |request| {
        let status = digits(request.path()).unwrap() as u16;
        Reply::json(status, json!({"message": "the vendor's words", "code": 17})).header("X-Request-Id", "r-1")
    })
}

#[test]
fn each_status_has_its_exit_code_and_keeps_the_vendors_body() {
    let (ocli, _server) = by_status();
    let statuses = [
        (400, 2, "invalid_input"),
        (422, 2, "invalid_input"),
        (404, 3, "not_found"),
        (410, 3, "not_found"),
        (401, 4, "unauthenticated"),
        (403, 4, "permission_denied"),
        (409, 5, "conflict"),
        (412, 5, "conflict"),
        (429, 6, "rate_limited"),
        (500, 6, "unavailable"),
        (503, 6, "unavailable"),
        (402, 1, "failed"),
        (405, 1, "failed"),
    ];
    for (status, code, kind) in statuses {
        for line in [format!("things get --id {status}"), format!("api GET /other/{status} --format csv --jq .code")] {
            let run = ocli.run(&format!("{line} --retries 0"));
            assert_eq!((run.stdout.as_str(), run.stderr.lines().count()), ("", 1));
            let error = run.fails(code, "the vendor's words");
            let keys: Vec<_> = error.as_object().unwrap().keys().take(4).collect();
            assert_eq!(keys, ["error", "message", "suggestion", "retryable"]);
            assert_eq!((&error["error"], &error["retryable"]), (&json!(kind), &json!(code == 6)));
            assert_eq!((&error["status"], &error["request_id"]), (&json!(status), &json!("r-1")));
            assert_eq!(error["details"]["code"], 17);
        }
    }
}

#[test]
fn a_server_error_on_a_write_is_not_called_safe_to_repeat() {
    let (ocli, server) = by_status();
    let error = ocli.run("api POST /other/500").fails(8, "may or may not have happened");
    assert_eq!((&error["error"], &error["retryable"]), (&json!("outcome_unknown"), &json!(false)));
    server.take_one();
}

#[test]
fn a_failure_inside_http_200_gets_its_kind_from_the_apis_rule() {
    let body = json!({"ok": false, "error": "no_such_room"});
    let (served, mut document) = (body.clone(), description(json!({"/rooms": {"get": {}}})));
    let server = Server::new(move |_| Reply::json(200, served.clone()));
    assert_eq!(Ocli::with_api(&document, &server).run("rooms list").fails(1, "no_such_room")["details"], body);

    document["x-ocli-errors"] =
        json!({"failed-when": {"path": "ok", "is": false}, "code": "error", "codes": {"not_found": ["no_such_room"]}});
    let ocli = Ocli::with_api(&document, &server);
    for line in ["rooms list", "rooms list --page-all", "rooms list --output out", "api GET /other --jq .ok"] {
        let run = ocli.run(line);
        assert_eq!(run.stdout, "");
        assert_eq!(run.fails(3, "no_such_room")["details"], body);
    }
    assert!(!ocli.path("out").exists());
}

#[test]
fn the_message_is_found_in_each_common_shape_of_error() {
    let bodies = [
        ("application/json", r#"{"error":{"message":"too cold"}}"#),
        ("application/json", r#"{"errors":[{"detail":"too cold"}]}"#),
        ("application/json", r#"{"detail":[{"loc":["body"],"msg":"too cold"}]}"#),
        ("application/problem+json", r#"{"title":"Bad","detail":"too cold"}"#),
        ("text/html", "<html><head><title>too cold</title></head><body><script>x()</script></body></html>"),
        ("text/plain", "too cold\n"),
    ];
    for (media_type, body) in bodies {
        let (ocli, _server) = things(&[], move |_| Reply::bytes(400, media_type, body));
        assert_eq!(ocli.run("things list").fails(2, "too cold")["message"], "too cold");
    }
}

#[test]
fn an_error_with_an_empty_binary_or_huge_body_is_still_one_short_object() {
    let huge = json!({"message": "x".repeat(100_000)}).to_string().into_bytes();
    for (body, said) in [(Vec::new(), "HTTP 404"), (vec![0xff, 0, 0x1b], "\u{fffd}"), (huge, "xxx…")] {
        let (ocli, _server) = things(&[], move |_| Reply::bytes(404, "application/json", body.clone()));
        let error = ocli.run("things list").fails(3, said);
        assert!(error["message"] != "" && error.to_string().len() < 12_000);
    }
}

#[cfg(unix)]
#[test]
fn an_argument_that_is_not_utf8_is_a_usage_error() {
    use std::os::unix::ffi::OsStrExt;
    let (ocli, server) = by_status();
    let output = ocli.command("things get --id").arg(std::ffi::OsStr::from_bytes(b"\xff")).output().unwrap();
    crate::support::Run::of("things get", output).fails(2, "UTF-8");
    assert!(server.received().is_empty());
}
