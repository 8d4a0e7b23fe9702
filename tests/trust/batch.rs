//! `ocli batch`.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::{Reply, Run, Server};

fn creates(names: &str) -> String {
    ndjson(names.chars().map(|name| json!({"id": name, "command": "items.create", "data": {"name": name}})))
}

fn names(server: &Server) -> String {
    server.received().iter().map(|request| request.json()["name"].as_str().unwrap().to_owned()).collect()
}

fn column(run: &Run, key: &str) -> Value {
    lines(run).iter().map(|line| line[key].clone()).collect()
}

#[test]
fn lines_of_every_tier_come_out_in_order_with_their_ids() {
    let server = numbering();
    let ocli = open_shop(&server);
    let input = ndjson([
        json!({"id": "a", "command": "items.+add", "params": {"name": "x"}}),
        json!({"id": 20, "command": "t.items.update", "params": {"id": "7"}, "data": {"size": 1}}),
        json!({"id": [3], "command": "GET /items", "params": {"q": "y"}}),
    ]);
    ocli.write("calls", format!("\u{feff}{}\n", input.replace('\n', "\r\n")));
    let expected = [(json!("a"), "1"), (json!(20), "2"), (json!([3]), "3")];
    assert_eq!(
        lines(&ocli.run("batch calls").ok()),
        expected.map(|(id, made)| json!({"id": id, "ok": true, "result": {"id": made}}))
    );
    assert_eq!(calls(&server), ["POST /items", "PATCH /items/7", "GET /items?q=y"]);
}

#[test]
fn one_bad_line_stops_all_of_them_and_is_named() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    for bad in [
        "{not json",
        r#"{"command":"items.nope"}"#,
        r#"{"command":"items.get"}"#,
        r#"{"command":"items.+add"}"#,
        r#"{"command":"items.create","data":{"size":"big"}}"#,
        r#"{"command":"items.create","body":{}}"#,
    ] {
        ocli.run_with_input("batch -", creates("ab") + bad).fails(2, "line 3");
    }
    assert_untouched(&server);
}

#[test]
fn concurrency_is_used_and_bounded_and_keeps_the_order() {
    let (busy, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let seen = Arc::clone(&most);
    let server = Server::new(move |request| {
        seen.fetch_max(busy.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        wait_until(|| seen.load(Ordering::SeqCst) >= 4);
        std::thread::sleep(Duration::from_millis(if request.json()["name"] == "a" { 100 } else { 5 }));
        busy.fetch_sub(1, Ordering::SeqCst);
        made(1)
    });
    let run = open_shop(&server).run_with_input("batch - --concurrency 4", creates("abcdefgh")).ok();
    assert_eq!((column(&run, "id"), most.load(Ordering::SeqCst)), (json!(["a", "b", "c", "d", "e", "f", "g", "h"]), 4));
}

#[test]
fn lines_share_a_connection() {
    // The server gives each connection a thread.
    let server = Server::new(|_| made(format!("{:?}", std::thread::current().id())));
    let outcomes = lines(&open_shop(&server).run_with_input("batch -", creates("abcdefghijklmnopqrst")).ok());
    let connections: std::collections::HashSet<_> = outcomes.iter().map(|line| line["result"].to_string()).collect();
    assert!(connections.len() < 10, "{connections:?}");
}

#[test]
fn a_write_lost_on_a_shared_connection_is_not_resent() {
    let server = counting(|earlier, _| if earlier == 1 { Reply::hang_up() } else { made(1) });
    let run = open_shop(&server).run_with_input("batch -", creates("abc")).exits(8);
    assert_eq!((column(&run, "ok"), names(&server)), (json!([true, false, true]), "abc".to_owned()));
    assert_eq!(lines(&run)[1]["error"]["error"], "outcome_unknown");
}

#[test]
fn a_rate_limit_pauses_the_following_lines_too() {
    let times = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&times);
    let server = counting(move |earlier, _| {
        seen.lock().unwrap().push(Instant::now());
        if earlier == 0 { refusal(429).header("retry-after", "1") } else { made(1) }
    });
    let ocli = open_shop(&server);
    set(&ocli, "max-retry-wait", "5");
    ocli.run_with_input("batch - --retries 0", creates("ab")).exits(8);
    let times = times.lock().unwrap();
    assert!(times[1] - times[0] >= Duration::from_secs(1));
}

#[test]
fn it_stops_after_repeated_failures_and_still_answers_every_line() {
    let server = Server::new(|_| refusal(403));
    let run = open_shop(&server).run_with_input("batch -", creates("abcdefghijklmnopqrst")).exits(4);
    assert_eq!(column(&run, "ok"), json!(vec![false; 20]));
    assert!(server.received().len() < 10);
}

#[test]
fn a_dry_run_previews_every_line() {
    let server = Server::ok();
    let run = open_shop(&server).run_with_input("batch - --dry-run", creates("ab")).exits(10);
    assert_eq!(lines(&run)[1]["result"]["requests"][0]["body"], json!({"name": "b"}));
    assert_untouched(&server);
}

#[test]
fn a_rerun_with_the_same_key_sends_only_what_is_left_even_from_an_edited_file() {
    let is_mended = Arc::new(AtomicBool::new(false));
    let mended = Arc::clone(&is_mended);
    let server = Server::new(move |request| match request.json()["name"].as_str().unwrap() {
        "b" if !mended.load(Ordering::SeqCst) => refusal(403),
        name => made(name),
    });
    let ocli = open_shop(&server);
    ocli.run_with_input("batch - --idempotency-key k", creates("abc")).fails(8, "2 of 3");
    is_mended.store(true, Ordering::SeqCst);
    let run = ocli.run_with_input("batch - --idempotency-key k", creates("dcba")).exits(0);
    assert_eq!(column(&run, "result"), json!([{"id": "d"}, {"id": "c"}, {"id": "b"}, {"id": "a"}]));
    assert_eq!(names(&server), "abcdb");
}

#[test]
fn a_rerun_after_a_kill_repeats_nothing() {
    let server = counting(|earlier, _| if earlier == 1 { stall() } else { made(1) });
    let ocli = open_shop(&server);
    ocli.write("calls", creates("abc"));
    kill_when(&ocli, "batch calls --idempotency-key k", || server.received().len() == 2);
    assert_eq!(column(&ocli.run("batch calls --idempotency-key k").exits(8), "ok"), json!([true, false, true]));
    assert_eq!(names(&server), "abc");
}

#[test]
fn equal_lines_are_separate_writes_unless_they_share_a_key_of_their_own() {
    let server = Server::ok();
    let (ocli, line) = (open_shop(&server), json!({"command": "orders.create", "data": {"name": "a"}}));
    for _ in 0..2 {
        ocli.run_with_input("batch - --idempotency-key k", ndjson(vec![line.clone(); 2])).exits(0);
    }
    let own = with(line, json!({"idempotency_key": "own"}));
    ocli.run_with_input("batch - --concurrency 4", ndjson(vec![own; 4])).exits(0);
    let sent = server.received();
    let keys: Vec<_> = sent.iter().map(|request| request.header("idempotency-key").unwrap()).collect();
    assert!(keys.len() == 3 && keys[0] != keys[1] && keys[2] == "own", "{keys:?}");
}

#[test]
fn a_batch_whose_reader_goes_away_does_not_report_success_for_unsent_writes() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    ocli.write("calls", creates("abcdef"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of("batch calls", ocli.command("batch calls").stdout(writer).output().unwrap());
    run.exits(if server.received().len() == 6 { 0 } else { 8 });
}

#[test]
fn a_key_that_a_lines_error_says_to_resend_with_reaches_the_api_as_the_same_key() {
    for flags in ["", "--idempotency-key k"] {
        let server = Server::scripted(vec![Reply::hang_up(), made(1)]);
        let (ocli, command) = (open_shop(&server), format!("batch - --retries 0 {flags}"));
        let mut line = json!({"command": "orders.create", "data": {"name": "a"}});
        let error = lines(&ocli.run_with_input(&command, line.to_string()).exits(8))[0]["error"].clone();
        if error["suggestion"].as_str().unwrap().contains("idempotency_key") {
            line["idempotency_key"] = error["idempotency_key"].clone();
        }
        ocli.run_with_input(&command, line.to_string()).exits(0);
        let sent = server.received();
        assert_eq!(sent[0].header("idempotency-key"), sent[1].header("idempotency-key"), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_lets_the_writes_in_flight_finish_so_that_a_rerun_completes_the_batch() {
    let (server, release) = holding_second_reply();
    let ocli = open_shop(&server);
    ocli.write("calls", creates("abc"));
    let line = "batch calls --idempotency-key k";
    let run = terminate_when(&ocli, line, || server.received().len() == 2, release);
    assert_eq!(column(&run, "ok"), json!([true, true, false]));
    run.fails(8, "interrupted");
    ocli.run(line).exits(0);
    assert_eq!(names(&server), "abc");
}

#[test]
fn no_line_advises_a_new_key_for_the_whole_batch() {
    let server = counting(|earlier, _| if earlier == 0 { refusal(500) } else { made(1) });
    let ocli = open_shop(&server);
    let line = |id: u8, name: &str| json!({"id": id, "command": "items.create", "data": {"name": name}});
    for second in ["b", "edited"] {
        let run = ocli.run_with_input("batch - --idempotency-key k", ndjson([line(1, "a"), line(2, second)])).exits(8);
        for failed in lines(&run).iter().filter(|line| line["ok"] == false) {
            assert!(failed["error"]["suggestion"].as_str().unwrap().ends_with("Keep the batch's key."), "{failed}");
        }
    }
    assert_eq!(names(&server), "ab");
}

#[test]
fn a_fault_that_many_lines_share_is_said_once() {
    let ocli = open_shop(&Server::ok());
    ocli.run_with_input("batch -", ndjson(vec![json!({"command": "items.creat"}); 3]))
        .fails(2, "lines 1, 2, 3: there is no");
    ocli.run_with_input("batch -", "title,body\na,b\n").fails(2, "not JSON");
}

#[test]
fn lines_left_in_doubt_do_not_stop_a_rerun_from_reaching_the_rest() {
    let server = counting(|earlier, _| if earlier < 5 { refusal(502) } else { made(1) });
    let ocli = open_shop(&server);
    ocli.run_with_input("batch - --idempotency-key k", creates("abcdefg")).fails(8, "2 were not sent");
    ocli.run_with_input("batch - --idempotency-key k", creates("abcdefg")).fails(8, "2 of 7");
    assert_eq!(names(&server), "abcdefg");
}

#[cfg(unix)]
#[test]
fn under_nohup_a_hang_up_does_not_stop_a_batch() {
    let (server, release) = holding_second_reply();
    let ocli = open_shop(&server);
    ocli.write("calls", creates("abc"));
    let mut nohup = std::process::Command::new("nohup");
    nohup.args([env!("CARGO_BIN_EXE_ocli"), "batch", "calls"]).current_dir(ocli.path("")).env_clear();
    nohup.envs(ocli.command("").get_envs().filter_map(|(name, value)| Some((name, value?))));
    let silent = std::process::Stdio::null;
    let mut child = nohup.stdin(silent()).stdout(silent()).stderr(silent()).spawn().unwrap();
    wait_until(|| server.received().len() == 2);
    assert!(std::process::Command::new("kill").args(["-HUP", &child.id().to_string()]).status().unwrap().success());
    std::thread::sleep(std::time::Duration::from_millis(200));
    release();
    assert!(child.wait().unwrap().success());
    assert_eq!(names(&server), "abc");
}
