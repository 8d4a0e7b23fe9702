//! Servers that stall, lie about their length, or send endless or deeply nested data.

use serde_json::json;

use super::fixtures::{Running, answering, assert_none, begin, send, stall, things};
use crate::support::{Ocli, Reply, Run, Server, description};

fn against(line: &str, misbehave: fn(&mut std::net::TcpStream)) -> Run {
    let (ocli, _server) = things(&[], move |_| Reply::raw(misbehave));
    Running::start(&ocli, &format!("{line} --retries 0")).finish()
}

#[test]
fn a_server_that_never_answers_meets_the_timeout() {
    against("things list --timeout 0.3", stall).fails(6, "did not answer within 300ms");
    against("things create --id 1 --timeout 0.5", stall).fails(8, "did not answer within 500ms");
}

#[test]
fn a_body_that_stalls_meets_the_timeout_and_prints_nothing() {
    let stalls: [fn(&mut std::net::TcpStream); 2] = [
        |connection| {
            begin(connection, "application/json", Some(100));
            send(connection, "[1,");
            stall(connection);
        },
        |connection| {
            begin(connection, "application/json", None);
            send(connection, "[1,");
            stall(connection);
        },
    ];
    for misbehave in stalls {
        assert_eq!(against("things list --timeout 0.3", misbehave).exits(6).stdout, "");
    }
}

#[test]
fn only_a_stream_may_pause_and_only_between_its_events() {
    let starts = [
        ("text/csv", "a,b\n1,2\n"),
        ("text/event-stream", "data: {\"a"),
        ("application/x-ndjson", "{}\n{\"a"),
        ("application/json", ""),
    ];
    for (media_type, start) in starts {
        let (ocli, _server) = things(&[], move |_| {
            Reply::raw(move |connection| {
                begin(connection, media_type, None);
                send(connection, start);
                stall(connection);
            })
        });
        for flags in ["", "--output file"] {
            let run =
                Running::start(&ocli, &format!("api GET /users/7/follow --timeout 0.2 --retries 0 {flags}")).finish();
            assert!(
                [6, 8].contains(&run.code) && run.stderr.contains("stalled"),
                "{media_type} {flags}: {}",
                run.stderr
            );
        }
    }
}

#[test]
fn a_server_that_speaks_only_http_2_or_a_proxy_that_wants_a_login_is_not_retried() {
    let settings_frame = |connection: &mut std::net::TcpStream| assert!(send(connection, b"\0\0\0\x04\0\0\0\0\0"));
    assert_eq!(against("things list", settings_frame).fails(1, "HTTP/1.1")["retryable"], false);

    let (ocli, proxy) = things(&[], |_| Reply::json(407, json!({})));
    ocli.env("HTTPS_PROXY", &proxy.url())
        .run("things list --base-url https://api.test")
        .fails(1, "the proxy wants a login");
    assert_eq!(proxy.take_one().method, "CONNECT");
}

#[test]
fn a_body_shorter_than_its_length_is_a_failure_even_where_it_parses() {
    let short = |connection: &mut _| {
        begin(connection, "application/json", Some(100));
        send(connection, "[1]");
    };
    assert_eq!(against("things list", short).exits(6).stdout, "");
    against("things create --id 1", short).fails(8, "may or may not have happened");
}

#[test]
fn a_length_that_cuts_the_json_short_is_a_failure() {
    let run = against("things list", |connection| {
        begin(connection, "application/json", Some(4));
        send(connection, "[1,2,3]");
    });
    assert_eq!(run.exits(6).stdout, "");
}

#[test]
fn an_absurd_length_reserves_no_memory() {
    let run = against("things list --jq length", |connection| {
        begin(connection, "application/json", Some(usize::MAX / 4));
        send(connection, "[1,");
    });
    run.fails(6, "cut short");
}

#[test]
fn a_large_list_that_ends_midway_is_a_failure() {
    let (ocli, _server) = things(&[], |_| {
        Reply::raw(|connection| {
            begin(connection, "application/json", None);
            send(connection, format!("[{}", format!("\"{}\",", "x".repeat(1000)).repeat(3000)));
        })
    });
    assert_none(["", "--jq length", "--output out"].into_iter().filter_map(|flags| {
        let code = ocli.run(&format!("things list --retries 0 {flags}")).code;
        (code != 8).then(|| format!("{flags:?} exits {code}"))
    }));
}

#[test]
fn an_endless_error_body_is_cut() {
    let run = against("things list", |connection| {
        send(connection, "HTTP/1.1 400 Bad\r\ncontent-type: application/json\r\n\r\n[");
        while send(connection, "1,".repeat(5000)) {}
    });
    assert!(run.stderr.len() < 10_000);
    run.fails(2, "[1,1,1");
}

#[test]
fn endless_headers_and_other_protocols_are_errors() {
    let endless = against("things list", |connection| {
        send(connection, "HTTP/1.1 200 OK\r\n");
        while send(connection, "x-more: yes\r\n".repeat(100)) {}
    });
    let other = against("things list", |connection| _ = send(connection, "220 ready\r\n\r\n"));
    for run in [endless, other] {
        assert!(matches!(run.code, 1 | 6) && run.report()["error"].is_string(), "{}", run.stderr);
    }
}

#[test]
fn endless_redirects_are_given_up() {
    let (ocli, server) = things(&[], |_| Reply::bytes(302, "text/plain", "").header("location", "/things"));
    ocli.run("things list").fails(1, "redirect");
    assert!(server.received().len() < 30);
}

#[test]
fn deep_nesting_never_crashes() {
    let mut faults = Vec::new();
    for depth in [100, 200, 100_000] {
        let body = format!("{}1{}", "{\"a\":[".repeat(depth / 2), "]}".repeat(depth / 2));
        let (ocli, _server) = answering(&body);
        assert_eq!(ocli.run("things list").ok().stdout.trim_end(), body);
        for flags in ["--jq .", "--format yaml", "--format table", "--page-all", "--include-headers"] {
            let run = ocli.run(&format!("things list --retries 0 {flags}"));
            let is_reported = depth > 100 && run.stderr.starts_with("{\"error\"");
            if run.code != 0 && !is_reported {
                faults.push(format!("{depth} deep with {flags}: exit {} {:.200}", run.code, run.stderr));
            }
        }
    }
    assert_none(faults);
}

#[test]
fn a_sign_in_page_with_status_200_is_no_success_and_is_never_replayed_as_one() {
    let replies = json!({"200": {"content": {"application/json": {"schema": {"type": "object"}}}}});
    let document = description(json!({"/things": {"get": {"responses": replies}, "post": {"responses": replies}}}));
    let server = Server::new(|_| Reply::bytes(200, "text/html", "<html><title>Sign in</title></html>"));
    let ocli = Ocli::with_api(&document, &server);
    ocli.run("things list").fails(1, "Sign in");
    ocli.run("things create --idempotency-key k").fails(8, "Sign in");
    ocli.run("things create --idempotency-key k").fails(8, "unknown");
    assert!(ocli.run("things list --header 'Accept: text/html'").ok().stdout.starts_with("<html>"));
}
