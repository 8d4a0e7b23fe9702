//! A list that stops midway says how to go on, and going on loses and repeats nothing.

use serde_json::{Value, json};

use super::conventions::{self, Convention, Vendors};
use super::fixtures::{assert_none, cursor_page, files, follow, items, more_pages, position, query, things};
use crate::support::{Ocli, Reply, Run, Server};

/// What goes wrong when each suggested command is run in turn.
fn fault(ocli: &Ocli, line: &str, size: usize) -> Option<String> {
    let (mut run, mut all, mut trail) = (ocli.run(line), Vec::new(), line.to_owned());
    for _ in 0..size {
        all.extend(serde_json::from_str::<Vec<Value>>(&run.stdout).unwrap_or_default());
        let report: Value = serde_json::from_str(&run.stderr).unwrap_or_default();
        let next = &report[if run.code == 8 { "suggestion" } else { "next" }];
        let Some(command) = next.as_str().filter(|command| command.starts_with("ocli ")) else { break };
        trail += &format!(" -> {command}");
        run = follow(ocli, next);
    }
    let is_whole = run.code == 0 && run.stderr.is_empty() && json!(all) == items(0..size);
    (!is_whole).then(|| format!("{trail}: {} {}", json!(all), run.stderr))
}

fn every_line() -> Vec<String> {
    conventions::all().iter().flat_map(Convention::lines).collect()
}

#[test]
fn the_command_suggested_after_a_failure_fetches_exactly_the_rest() {
    let vendors = Vendors::new(7, 2);
    assert_none(every_line().iter().enumerate().filter_map(|(index, line)| {
        vendors.fail_once_after(2 + index % 2);
        fault(&vendors.ocli, &format!("{line} --page-all --retries 0"), 7)
    }));
}

#[test]
fn a_list_can_be_walked_a_page_at_a_time_by_its_notices() {
    let vendors = Vendors::new(5, 2);
    let lines = conventions::all().iter().map(Convention::generated).collect::<Vec<_>>();
    assert_none(lines.iter().filter_map(|line| fault(&vendors.ocli, &format!("{line} --page-limit 1"), 5)));
}

fn failing_at_the_second_page(failure: fn() -> Reply) -> (Ocli, Server) {
    things(&[query("cursor", "string")], move |request| {
        if position(request, "cursor").is_some() { failure() } else { cursor_page(request, 5) }
    })
}

#[track_caller]
fn is_incomplete(run: Run) {
    assert_eq!(run.fails(8, "--cursor c2")["error"], "incomplete");
}

#[test]
fn a_failure_on_a_later_page_exits_8_with_valid_output_and_the_cursor() {
    let failures: [fn() -> Reply; 6] = [
        || Reply::json(500, json!({"message": "down"})),
        || Reply::json(404, json!({"message": "gone"})),
        || Reply::json(401, json!({"message": "expired"})),
        || Reply::bytes(200, "application/json", r#"{"things":[{"id":"#),
        || Reply::bytes(200, "text/html", "<title>Back soon</title>"),
        Reply::hang_up,
    ];
    for failure in failures {
        let (ocli, _server) = failing_at_the_second_page(failure);
        let run = ocli.run("things list --page-all --retries 0");
        assert_eq!(run.json(), items(0..2));
        is_incomplete(run);
    }
}

#[test]
fn what_came_before_a_failure_is_printed_in_the_format_asked_for() {
    let (ocli, _server) = failing_at_the_second_page(|| Reply::json(500, json!({})));
    for (flags, printed) in [("--format csv", "id\r\ni0\r\ni1\r\n"), ("--jq length", "2\n")] {
        let run = ocli.run(&format!("things list --page-all --retries 0 {flags}"));
        assert_eq!(run.stdout, printed);
        is_incomplete(run);
    }
}

#[test]
fn a_failure_on_the_first_page_is_an_ordinary_error() {
    let (ocli, _server) = things(&[query("cursor", "string")], |_| Reply::json(404, json!({"message": "no such"})));
    let run = ocli.run("things list --page-all");
    assert_eq!(run.stdout, "");
    run.fails(3, "no such");
}

#[test]
fn a_later_page_is_retried_like_any_read() {
    let vendors = Vendors::new(5, 2);
    vendors.fail_once_after(1);
    assert_eq!(vendors.ocli.run("slack list --page-all").ok().json(), items(0..5));
}

#[test]
fn a_partial_list_never_replaces_an_existing_file() {
    let (ocli, _server) = failing_at_the_second_page(|| Reply::json(500, json!({})));
    let old = ocli.write("all.json", "yesterday");
    let error = ocli.run("things list --page-all --retries 0 --output all.json").fails(8, "all.json.partial");
    assert_eq!(std::fs::read_to_string(old).unwrap(), "yesterday");
    assert_eq!(files(&ocli), ["all.json", "all.json.partial"]);
    assert!(!error["suggestion"].as_str().unwrap().contains("all.json"), "{error}");
}

#[test]
fn a_page_limit_counts_requests_and_is_silent_when_the_list_ends_within_it() {
    let (ocli, server) = things(&[query("cursor", "string")], |request| cursor_page(request, 6));
    let run = ocli.run("things list --page-all --page-limit 2");
    more_pages(&run);
    assert_eq!((run.json(), server.received().len()), (items(0..4), 2));
    assert_eq!(ocli.run("things list --page-limit 3").ok().json(), items(0..6));
    for limit in ["0", "-1", "many"] {
        ocli.run(&format!("things list --page-limit {limit}")).fails(2, "--page-limit");
    }
}

#[test]
fn a_cursor_stays_one_word_in_the_suggested_command() {
    for cursor in ["a b'c\"; $(echo x) `y`", "--yes", "-1", "@file", "{\"at\":1}"] {
        let (ocli, server) = things(&[query("cursor", "string")], move |request| {
            let next = request.query("cursor").is_none().then_some(cursor);
            Reply::json(200, json!({"things": items(0..1), "next_cursor": next}))
        });
        let notice = more_pages(&ocli.run("things list --page-limit 1"));
        server.take_one();
        follow(&ocli, &notice["next"]).ok();
        assert_eq!(server.take_one().query("cursor").unwrap(), cursor);
    }
}
