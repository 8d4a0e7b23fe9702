//! A wait that is stopped, watched, or led elsewhere.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use serde_json::json;

use crate::support::{Ocli, Reply, Run, Server, description};

/// A server whose job runs until the switch is set.
fn exports() -> (Ocli, Server, Arc<AtomicBool>) {
    let is_done = Arc::new(AtomicBool::new(false));
    let switch = Arc::clone(&is_done);
    let server = Server::new(move |request| match request.method.as_str() {
        "POST" => Reply::json(202, json!({})).header("operation-location", "/tasks/7"),
        _ => Reply::json(200, json!({"id": 7, "status": if is_done.load(SeqCst) { "done" } else { "running" }})),
    });
    (Ocli::with_api(&description(json!({"/exports": {"post": {}}})), &server), server, switch)
}

fn writes(server: &Server) -> usize {
    server.received().iter().filter(|request| request.method != "GET").count()
}

#[cfg(unix)]
#[test]
fn after_a_signal_or_a_kill_the_wait_goes_on_with_no_second_write() {
    use rustix::process::{Pid, Signal, kill_process};
    for (signal, key) in [(Signal::INT, ""), (Signal::TERM, ""), (Signal::KILL, "--idempotency-key k")] {
        let ((ocli, server, switch), line) = (exports(), format!("exports create --wait {key}"));
        let child = ocli.command(&line).spawn().unwrap();
        while server.received().len() < 2 {
            std::thread::sleep(Duration::from_millis(20));
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        let stopped = Run::of(&line, child.wait_with_output().unwrap());
        let next = if key.is_empty() {
            stopped.fails(8, "interrupted")["suggestion"].as_str().unwrap()[5..].to_owned()
        } else {
            line
        };
        switch.store(true, SeqCst);
        assert_eq!((ocli.run(&next).exits(0).json()["status"].as_str(), writes(&server)), (Some("done"), 1));
    }
}

#[test]
fn a_poll_that_hangs_does_not_outlast_the_limit() {
    let server = Server::new(|_| Reply::raw(|_| std::thread::sleep(Duration::from_secs(60))));
    let ocli = Ocli::with_api(&description(json!({"/tasks/{id}": {"get": {}}})), &server);
    ocli.run("tasks get --id 7 --wait --wait-timeout 0.1 --timeout 0").fails(8, "given up");
}

#[test]
fn a_status_on_another_origin_gets_no_credential_and_can_be_waited_for_again() {
    let elsewhere = Server::scripted(
        ["running", "running", "done"].map(|status| Reply::json(200, json!({"status": status}))).into(),
    );
    let status = format!("{}/tasks/7?sig=1", elsewhere.url());
    let server = Server::new(move |_| Reply::json(202, json!({})).header("location", &status));
    let mut document = description(json!({"/exports": {"post": {"security": [{"key": []}]}}}));
    document["components"] = json!({"securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}}});
    let ocli = Ocli::with_api(&document, &server).env("OCLI_T_TOKEN", "token-of-the-api");
    ocli.run("config set t.header.X-Tenant acme").ok();
    let error =
        ocli.run("exports create --header 'X-Team: red' --wait --wait-timeout 0.1").fails(8, "--idempotency-key");
    ocli.run(&error["suggestion"].as_str().unwrap()[5..].replace("0.1", "20")).exits(0);
    assert_eq!(server.take_one().header("x-key"), Some("token-of-the-api"));
    let seen = elsewhere.received();
    assert!(
        seen.len() == 3 && seen.iter().all(|poll| poll.headers.iter().all(|(name, _)| !name.starts_with("x-"))),
        "{seen:?}"
    );
}

#[cfg(unix)]
#[test]
fn a_terminal_shows_the_state_and_the_time() {
    let (ocli, _server, _) = exports();
    let (code, shown) = ocli.env("TERM", "xterm").on_terminal("exports create --wait --wait-timeout 1.5", 80, "");
    assert_eq!(code, 8);
    assert!(shown.contains("waiting, 0s: running") || shown.contains("waiting, 1s: running"), "{shown}");
}
