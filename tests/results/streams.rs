//! Server-sent events, NDJSON and watches: one JSON value a line, as each completes.

use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::json;

use super::fixtures::{PATIENCE, Running, begin, json_lines, send, things};
use crate::support::{Ocli, Reply, Server};

/// The server sends each event only once the one before it has been printed.
fn prints_as_they_come(media_type: &'static str, frame: fn(&str) -> String) {
    for (flags, printed) in [("", r#"{"n":N}"#), ("--jq .n", "N"), ("--format ndjson", r#"{"n":N}"#)] {
        let (sender, receiver) = channel::<String>();
        let receiver = Arc::new(Mutex::new(receiver));
        let (ocli, _server) = things(&[], move |_| {
            let receiver = receiver.clone();
            Reply::raw(move |connection| {
                begin(connection, media_type, None);
                receiver.lock().unwrap().iter().all(|event| send(connection, event));
            })
        });
        let mut running = Running::start(&ocli, &format!("things list {flags}"));
        let lines = running.lines();
        for n in ["1", "2", "3"] {
            sender.send(frame(&format!(r#"{{"n": {n}}}"#))).unwrap();
            assert_eq!(lines.recv_timeout(PATIENCE).unwrap(), printed.replace('N', n));
        }
        drop(sender);
        running.finish().ok();
    }
}

#[test]
fn server_sent_events_are_printed_as_they_come() {
    prints_as_they_come("text/event-stream", |event| format!("data: {event}\n\n"));
}

#[test]
fn events_whose_lines_end_in_a_carriage_return_are_printed_as_they_come() {
    prints_as_they_come("text/event-stream", |event| format!("data: {event}\r\r"));
}

#[test]
fn ndjson_lines_are_printed_as_they_come() {
    prints_as_they_come("application/x-ndjson", |event| format!("{event}\n"));
}

#[test]
fn a_watch_labelled_as_plain_json_is_printed_as_it_comes() {
    prints_as_they_come("application/json", |event| event.replace('{', "{\n  "));
}

/// Sends `body` a byte at a time, and closes.
fn trickling(media_type: &'static str, body: &'static str) -> (Ocli, Server) {
    things(&[], move |_| {
        Reply::raw(move |connection| {
            begin(connection, media_type, None);
            body.bytes().all(|byte| send(connection, [byte]));
        })
    })
}

#[test]
fn events_are_read_by_the_standard_however_they_are_split() {
    let body = "\u{feff}: ping\r\nretry: 5\r\n\r\nevent: a\r\nid: 1\r\ndata: {\"t\":\r\ndata: \"你好\"}\r\n\r\n\
                data:plain\ndata: text\n\ndata: 1\r\rdata: 2\n\ndata: [DONE]\n\n";
    let (ocli, _server) = trickling("text/event-stream; charset=utf-8", body);
    let events = json_lines(&ocli.run("things list").ok().stdout);
    assert_eq!(
        events,
        [json!({"event": "a", "id": "1", "data": {"t": "你好"}}), json!("plain\ntext"), json!(1), json!(2)]
    );
}

#[test]
fn a_stream_can_be_one_csv_table() {
    let (ocli, _server) = trickling("application/x-ndjson", "{\"a\":1}\n\n{\"b\":2}");
    assert_eq!(ocli.run("things list --format csv").ok().stdout, "a,b\r\n1,\r\n,2\r\n");
}

#[test]
fn a_stream_that_breaks_keeps_its_whole_events_and_is_never_retried() {
    let cut = [
        ("text/event-stream", "data: {\"n\":1}\n\ndata: {\"n\""),
        ("text/event-stream", "data: {\"n\":1}\n\ndata: {\"n\":\n"),
        ("application/x-ndjson", "{\"n\":1}\n{\"n\""),
        ("application/json", "{\"n\":1}\n<html>"),
    ];
    for (media_type, body) in cut {
        let (ocli, server) = trickling(media_type, body);
        let run = ocli.run("things list");
        assert_eq!(run.stdout, "{\"n\":1}\n", "{body:?}");
        run.fails(8, "only part of the reply");
        server.take_one();
    }
}

#[test]
fn the_timeout_does_not_bound_the_silence_between_events() {
    let (ocli, _server) = things(&[], |_| {
        Reply::raw(|connection| {
            begin(connection, "text/event-stream", None);
            send(connection, "data: 1\n\n");
            std::thread::sleep(Duration::from_millis(1300));
            send(connection, "data: 2\n\n");
        })
    });
    assert_eq!(ocli.run("things list --timeout 1").ok().stdout, "1\n2\n");
}

#[test]
fn a_long_last_line_that_is_cut_fails_also_when_it_is_saved_unread() {
    for (end, code) in [("", 8), ("\"}", 0)] {
        let body = format!("{{\"n\":1}}\n{{\"text\":\"{}{end}", "x".repeat(400_000));
        let (ocli, _server) = things(&[], move |_| Reply::bytes(200, "application/x-ndjson", body.clone()));
        assert_eq!(ocli.run("things list --output saved").code, code);
        assert_eq!(ocli.path("saved").exists(), code == 0);
    }
}
