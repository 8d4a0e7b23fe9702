//! `--page-all` gives the whole list, whatever the convention.

use serde_json::json;

use super::conventions::{self, Convention, Vendors};
use super::fixtures::{assert_none, cursor_page, items, json_lines, position, query, things};
use crate::support::Reply;

fn fault(vendors: &Vendors, line: &str, size: usize) -> Option<String> {
    let run = vendors.ocli.run(&format!("{line} --page-all --retries 0"));
    let is_whole = run.code == 0 && run.stderr.is_empty() && run.json() == items(0..size);
    (!is_whole).then(|| format!("{line}, {size} items: exit {} {:.200} {}", run.code, run.stdout, run.stderr))
}

fn pages_whole(line: fn(&Convention) -> Option<String>) {
    let vendors = Vendors::new(7, 3);
    assert_none(conventions::all().iter().filter_map(line).filter_map(|line| fault(&vendors, &line, 7)));
}

#[test]
fn generated_commands_follow_every_convention() {
    pages_whole(|convention| Some(convention.generated()));
}

#[test]
fn raw_calls_page_as_their_operation_does() {
    pages_whole(|convention| Some(convention.by_path()));
}

#[test]
fn undescribed_calls_page_by_what_the_reply_shows() {
    pages_whole(Convention::by_undescribed_path);
}

#[test]
fn lists_of_any_size_come_whole_under_any_page_cap() {
    let (vendors, mut random) = (Vendors::new(0, 1), fastrand::Rng::with_seed(7));
    let mut faults = Vec::new();
    for lines in conventions::all().iter().map(Convention::lines) {
        let cap = random.usize(1..9);
        for size in [0, cap, cap * random.usize(2..5), random.usize(1..40)] {
            vendors.resize(size, cap);
            faults.extend(fault(&vendors, random.choice(&lines).unwrap(), size));
        }
    }
    assert_none(faults);
}

#[test]
fn there_is_no_hidden_cap_on_pages() {
    let (ocli, server) = things(&[query("cursor", "string")], |request| cursor_page(request, 705));
    assert_eq!(ocli.run("things list --page-all").ok().json(), items(0..705));
    assert_eq!(server.received().len(), 353);
}

#[test]
fn pages_make_one_document_one_heading_and_one_count() {
    let (ocli, _server) = things(&[query("cursor", "string")], |request| cursor_page(request, 3));
    let all = |flags: &str| ocli.run(&format!("things list --page-all {flags}")).ok();
    assert_eq!(all("").json(), items(0..3));
    assert_eq!(all("--format csv").stdout, "id\r\ni0\r\ni1\r\ni2\r\n");
    assert_eq!(all("--format table").stdout, "ID\ni0\ni1\ni2\n");
    assert_eq!(all("--format yaml").stdout, "- id: i0\n- id: i1\n- id: i2\n");
    assert_eq!(all("--jq length").stdout, "3\n");
    assert_eq!(json!(json_lines(&all("--format ndjson").stdout)), items(0..3));
    assert_eq!(all("--include-headers").json()["body"], items(0..3));
}

#[test]
fn every_page_carries_the_callers_filters_and_headers() {
    let parameters = [query("cursor", "string"), query("state", "string"), query("limit", "integer")];
    let (ocli, server) = things(&parameters, |request| cursor_page(request, 5));
    ocli.run("things list --state open --limit 100 --header 'X-Team: red' --page-all --page-delay 1").ok();
    assert_eq!(server.received().len(), 3);
    for request in server.received() {
        assert_eq!((request.query("state").unwrap().as_str(), request.header("x-team")), ("open", Some("red")));
        assert_eq!(position(&request, "limit"), Some(100));
    }
}

#[test]
fn paging_backwards_by_id_keeps_its_direction() {
    let (ocli, _server) = things(&[query("starting_after", "string"), query("ending_before", "string")], |request| {
        let end = position(request, "ending_before").unwrap();
        Reply::json(200, json!({"data": items(end.saturating_sub(2)..end), "has_more": end > 2}))
    });
    let run = ocli.run("things list --ending-before i5 --page-all --jq 'sort_by(.id)'").ok();
    assert_eq!(run.json(), items(0..5));
}

#[test]
fn a_write_is_never_repeated_for_its_pages() {
    let (ocli, server) = things(&[], |request| cursor_page(request, 5));
    for line in ["things create --id 1 --page-all", "api POST /other --page-all", "things create --page-limit 2"] {
        ocli.run(line).fails(2, "read");
    }
    assert!(server.received().is_empty());
}
