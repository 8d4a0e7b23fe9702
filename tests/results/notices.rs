//! The `more_pages` notice: there whenever a page is not the whole list, and at no other time.

use serde_json::json;

use super::conventions::{self, Convention, Vendors};
use super::fixtures::{answering, assert_none, cursor_page, follow, items, more_pages, query, things};
use crate::support::Reply;

fn announcing() -> impl Iterator<Item = String> {
    conventions::all().into_iter().filter(|convention| convention.announces_more).flat_map(|one| one.lines())
}

#[test]
fn a_first_page_of_several_says_that_there_are_more() {
    let vendors = Vendors::new(7, 3);
    assert_none(announcing().filter(|line| !vendors.ocli.run(line).exits(0).stderr.contains("more_pages")));
}

#[test]
fn a_list_that_fits_in_one_page_has_no_notice() {
    let vendors = Vendors::new(2, 3);
    let lines = conventions::all().iter().flat_map(Convention::lines).collect::<Vec<_>>();
    assert_none(lines.into_iter().filter_map(|line| {
        let run = vendors.ocli.run(&line).exits(0);
        (!run.stderr.is_empty()).then(|| format!("{line}: {}", run.stderr))
    }));
}

#[test]
fn the_notice_leaves_the_body_alone_and_names_the_command_for_the_whole_list() {
    let (ocli, _server) = things(&[query("cursor", "string")], |request| cursor_page(request, 5));
    let run = ocli.run("things list");
    assert_eq!(run.json(), json!({"things": items(0..2), "next_cursor": "c2"}));
    assert_eq!(follow(&ocli, &more_pages(&run)["next"]).ok().json(), items(0..5));
    ocli.run("things list --cursor c4").ok();
}

#[test]
fn a_full_page_with_no_other_sign_may_have_more() {
    let (ocli, _server) =
        things(&[query("offset", "integer"), query("limit", "integer")], |_| Reply::json(200, items(0..2)));
    more_pages(&ocli.run("things list --limit 2"));
    ocli.run("things list --limit 3").ok();
}

#[test]
fn the_notice_comes_however_the_page_is_printed_and_however_large_it_is() {
    let ways = ["", "--jq .next_cursor", "--format csv", "--include-headers", "--output page.json"];
    assert_none([10, 3_000_000].into_iter().flat_map(|size| {
        let page = json!({"things": [{"text": "x".repeat(size)}], "next_cursor": "c1"});
        let (ocli, _server) = things(&[query("cursor", "string")], move |_| Reply::json(200, page.clone()));
        let is_silent =
            |flags: &&str| !ocli.run(&format!("things list {flags}")).exits(0).stderr.contains("more_pages");
        ways.into_iter().filter(is_silent).map(|flags| format!("{size} bytes with {flags:?}")).collect::<Vec<_>>()
    }));
}

#[test]
fn a_page_that_is_labelled_as_text_still_has_the_notice() {
    let page = json!({"things": items(0..2), "next_cursor": "c2"}).to_string();
    let (ocli, _server) = things(&[query("cursor", "string")], move |_| Reply::bytes(200, "text/plain", page.clone()));
    more_pages(&ocli.run("things list --jq .things"));
}

#[test]
fn ordinary_resources_have_no_notice() {
    let resources = [
        json!({"id": 1, "lines": [{"price": 500}], "total": 500}),
        json!({"items": [{"price": 1999}], "total": 1999, "currency": "EUR"}),
        json!({"order_id": 7, "products": [{"sku": "a"}], "totals": {"total": 1999}}),
        json!({"id": 1, "title": "Episode 1", "next": "https://example.invalid/episodes/2"}),
        json!({"steps": ["draft", "review"], "next": "review"}),
        json!({"tags": ["nightly"], "next_run_at": "2027-03-01T00:00:00Z"}),
        json!({"name": "Dune", "authors": ["Herbert"], "pages": 412, "page_count": 412}),
        json!({"days": [0, 3, 1], "total": 4, "week": 1_700_000_000}),
        json!({"id": 1, "theme": {"cursor": "block"}, "fonts": ["mono"]}),
    ];
    assert_none(resources.into_iter().filter_map(|resource| {
        let (ocli, _server) = answering(&resource);
        let notice = ocli.run("things get --id 1").exits(0).stderr;
        (!notice.is_empty()).then(|| format!("{resource}: {notice}"))
    }));
}

#[test]
fn a_successful_call_writes_nothing_to_standard_error() {
    let (ocli, _server) = answering(items(0..2));
    for line in ["things list", "things create --id 1", "api GET /other", "run things.list", "things list --page-all"] {
        assert_eq!(ocli.run(line).ok().json(), items(0..2));
    }
    for line in ["--version", "--help", "spec list", "schema", "search things", "config list", "audit", "skill"] {
        ocli.run(line).ok();
    }
}

#[test]
fn a_filter_on_an_envelope_is_not_sent_on_to_page_all_as_it_is() {
    let (ocli, _server) = things(&[query("cursor", "string")], |request| cursor_page(request, 5));
    let notice = ocli.run("things list --jq 'keys'").exits(0).report();
    assert!(notice["next"].is_null() && notice["message"].as_str().unwrap().contains("one array"), "{notice}");
    ocli.run("things list --page-all --jq '.items[]'").fails(2, "start it with .[]");
}

#[test]
fn a_batch_says_that_pages_are_left_even_through_a_filter() {
    let (ocli, _server) = things(&[query("cursor", "string")], |request| cursor_page(request, 5));
    let run = ocli.run_with_input("batch - --jq .ok", r#"{"command":"things.list"}"#).exits(0);
    assert_eq!(run.report()["notice"], "more_pages");
}
