//! Retries happen only where they cannot duplicate anything, and exit 6 is never said of a write in doubt.

use std::io::Write;
use std::time::{Duration, Instant, SystemTime};

use serde_json::json;

use super::fixtures::*;
use crate::support::{Reply, Server};

fn cut_short() -> Reply {
    Reply::raw(|connection| {
        let _ = connection
            .write_all(b"HTTP/1.1 200 X\r\ncontent-type: application/json\r\ncontent-length: 99\r\n\r\n{\"id\"");
    })
}

#[test]
fn a_read_is_retried_twice_in_every_tier() {
    let server = counting(|earlier, _| match earlier % 3 {
        0 => Reply::hang_up(),
        1 => refusal(503),
        _ => made(7),
    });
    let ocli = open_shop(&server);
    for line in GETS.into_iter().chain(["queries run --name a"]) {
        let before = server.received().len();
        assert_eq!(ocli.run(line).ok().json()["id"], "7");
        assert_eq!(server.received().len() - before, 3, "{line}");
    }
}

#[test]
fn the_flag_outranks_the_profile_on_how_often() {
    let server = Server::new(|_| refusal(503));
    let ocli = open_shop(&server);
    let attempts = |flags: &str| {
        let before = server.received().len();
        assert_eq!(ocli.run(&format!("items list {flags}")).fails(6, "refused")["retryable"], true);
        server.received().len() - before
    };
    assert_eq!(attempts(""), 3);
    set(&ocli, "retries", "4");
    assert_eq!((attempts(""), attempts("--retries 0")), (5, 1));
}

#[test]
fn a_write_whose_reply_is_lost_is_sent_once_and_reported_as_unknown_in_every_tier() {
    let faults: [fn() -> Reply; 5] =
        [Reply::hang_up, cut_short, || refusal(500), || refusal(503).header("retry-after", "0"), || refusal(504)];
    for fault in faults {
        let server = Server::new(move |_| fault());
        let ocli = open_shop(&server);
        for line in CREATES.into_iter().chain(["items update --id 7 --size 1", "tokens revoke --yes"]) {
            let error = ocli.run(line).fails(8, "may or may not have happened");
            assert_eq!((&error["error"], &error["retryable"]), (&json!("outcome_unknown"), &json!(false)), "{line}");
            server.take_one();
        }
    }
}

#[test]
fn a_write_that_times_out_is_not_resent() {
    let server = Server::new(|_| stall());
    open_shop(&server).run("items create --name a --timeout 0.3").exits(8);
    wait_until(|| !server.received().is_empty());
    server.take_one();
}

#[test]
fn a_write_that_never_left_is_safe_to_run_again_and_frees_its_key() {
    let (server, (closed, _held)) = (numbering(), closed_url());
    let ocli = open_shop(&server);
    for (key, line) in CREATES.iter().enumerate() {
        // A proxy that is down leaves the origin, and so the key's entry, the same.
        set(&ocli, "proxy", &closed);
        ocli.run(&format!("{line} --idempotency-key k{key}")).fails(6, "cannot connect");
        assert_untouched(&server);
        ocli.run("config unset t.proxy").ok();
        ocli.run(&format!("{line} --idempotency-key k{key}")).ok();
        server.take_one();
    }
}

#[test]
fn a_rate_limited_write_is_resent_whole() {
    let server = counting(|earlier, _| if earlier % 2 == 0 { refusal(429) } else { made(1) });
    let ocli = open_shop(&server);
    ocli.run_with_input("files replace --id 7 --data -", "from a pipe").ok();
    assert_eq!(server.received().iter().map(|request| request.text()).collect::<Vec<_>>(), ["from a pipe"; 2]);
}

#[test]
fn retry_after_is_honoured_as_seconds_and_as_a_date() {
    let forms: [fn() -> String; 2] =
        [|| "1".to_owned(), || httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(2))];
    for form in forms {
        let server = counting(
            move |earlier, _| if earlier == 0 { refusal(429).header("retry-after", &form()) } else { made(1) },
        );
        let ocli = open_shop(&server);
        set(&ocli, "max-retry-wait", "30");
        let started = Instant::now();
        ocli.run(CREATES[1]).ok();
        assert!(started.elapsed() >= Duration::from_secs(1));
    }
}

#[test]
fn a_wait_beyond_the_cap_fails_at_once_and_says_how_long() {
    for header in ["retry-after", "x-ratelimit-reset", "x-own-reset"] {
        let server = Server::new(move |_| refusal(429).header(header, "3600"));
        let ocli = crate::support::Ocli::with_api(
            &with(shop(), json!({"x-ocli-errors": {"retry-after": "X-Own-Reset"}})),
            &server,
        );
        assert_eq!(ocli.run(CREATES[1]).fails(6, "3600")["error"], "rate_limited");
        server.take_one();
    }
}

#[test]
fn a_definite_refusal_is_not_retried() {
    for (status, code) in [(400, 2), (401, 4), (403, 4), (404, 3), (409, 5), (422, 2)] {
        let server = Server::new(move |_| refusal(status));
        open_shop(&server).env("OCLI_T_TOKEN", "abc").run(ORDERS[1]).exits(code);
        server.take_one();
    }
}

#[test]
fn a_stream_is_not_started_again_once_output_has_begun() {
    let server = Server::new(|_| {
        Reply::raw(|connection| {
            let head = "HTTP/1.1 200 X\r\ncontent-type: application/x-ndjson\r\ncontent-length: 99\r\n\r\n";
            let _ = connection.write_all(format!("{head}{{\"n\":1}}\n").as_bytes());
        })
    });
    assert_eq!(lines(&open_shop(&server).run("api GET /feed").exits(8)), [json!({"n": 1})]);
    server.take_one();
}

#[test]
fn a_write_is_not_resent_because_its_result_could_not_be_fetched() {
    for status in [401, 429, 503] {
        let server = Server::new(move |request| match request.method.as_str() {
            "POST" => refusal(303).header("location", "/items/7"),
            _ => refusal(status),
        });
        open_shop(&server).run(CREATES[1]).exits(8);
        assert_eq!(calls(&server).iter().filter(|call| call.starts_with("POST")).count(), 1);
    }
}

#[test]
fn a_fault_in_printing_is_found_before_the_write_or_says_that_the_write_was_made() {
    let server = numbering();
    let ocli = open_shop(&server);
    for line in CREATES {
        for (flags, said) in [
            ("--jq '.['", "--jq"),
            ("--jq nonesuch", "undefined filter"),
            ("--output absent/reply.json", "cannot write"),
            ("--output .", "cannot write"),
        ] {
            ocli.run(&format!("{line} {flags}")).fails(2, said);
            assert_untouched(&server);
        }
        ocli.run(&format!("{line} --jq .id.name")).fails(8, "the call succeeded");
        server.take_one();
    }
}
