//! Where a list ends: never early without a word, and never in a loop.

use serde_json::{Value, json};

use super::fixtures::{assert_none, items, position, query, things};
use crate::support::{Ocli, Reply, Run, Server, description};

/// Answers with `pages[N]` for the cursor `cN`.
fn by_cursor(pages: Vec<Value>) -> (Ocli, Server) {
    things(&[query("cursor", "string"), query("limit", "integer")], move |request| {
        Reply::json(200, pages[position(request, "cursor").unwrap_or(0)].clone())
    })
}

fn stops_in_silence(run: &Run, size: usize) -> bool {
    run.code == 0 && run.stderr.is_empty() && run.json() != items(0..size)
}

#[test]
fn short_and_empty_pages_are_not_the_end_while_a_cursor_is_offered() {
    let (ocli, _server) = by_cursor(vec![
        json!({"things": [], "next_cursor": "c1"}),
        json!({"things": items(0..2), "next_cursor": "c2"}),
        json!({"next_cursor": "c3"}),
        json!({"things": null, "next_cursor": "c4"}),
        json!({"things": items(2..3), "next_cursor": "c5"}),
        json!({"things": []}),
    ]);
    assert_eq!(ocli.run("things list --limit 100 --page-all").ok().json(), items(0..3));
}

#[test]
fn a_server_that_caps_numbered_pages_below_the_limit_is_read_to_the_end() {
    let (ocli, _server) = things(&[query("page", "integer"), query("limit", "integer")], |request| {
        let start = (position(request, "page").unwrap_or(1) - 1) * 50;
        Reply::json(200, items(start.min(120)..120.min(start + 50)))
    });
    assert_eq!(ocli.run("things list --limit 100 --page-all").ok().json(), items(0..120));
}

#[test]
fn cursors_that_go_round_in_a_circle_are_reported_and_printed_once() {
    let page = |start: usize, next: &str| json!({"things": items(start..start + 1), "next_cursor": next});
    let (ocli, server) = by_cursor(vec![page(0, "c1"), page(1, "c2"), page(2, "c1")]);
    let run = ocli.run("things list --page-all");
    assert_eq!(run.json(), items(0..3));
    run.fails(8, "before");
    assert_eq!(server.received().len(), 3);
}

#[test]
fn the_same_page_under_fresh_cursors_is_reported_and_printed_once() {
    let (ocli, _server) = things(&[query("cursor", "string")], |request| {
        let next = position(request, "cursor").unwrap_or(0) + 1;
        Reply::json(200, json!({"things": items(0..2), "next_cursor": format!("c{next}")}))
    });
    let run = ocli.run("things list --page-all");
    assert_eq!(run.json(), items(0..2));
    run.fails(8, "same page");
}

#[test]
fn an_empty_page_that_hands_its_cursor_back_is_the_end() {
    let (ocli, _server) = by_cursor(vec![
        json!({"things": items(0..2), "next_cursor": "c1"}),
        json!({"things": [], "next_cursor": "c1"}),
    ]);
    assert_eq!(ocli.run("things list --page-all").ok().json(), items(0..2));
}

#[test]
fn numbered_pages_may_end_by_staying_on_the_last_or_with_not_found() {
    for is_clamped in [true, false] {
        let (ocli, _server) =
            things(&[query("page", "integer")], move |request| match position(request, "page").unwrap_or(1) {
                1 => Reply::json(200, items(0..2)),
                page if page == 2 || is_clamped => Reply::json(200, items(2..3)),
                _ => Reply::json(404, json!({"detail": "Invalid page."})),
            });
        assert_eq!(ocli.run("things list --page-all").ok().json(), items(0..3));
    }
}

#[test]
fn a_server_that_reads_page_zero_as_page_one_is_read_to_the_end() {
    let (ocli, _server) = things(&[query("page", "integer")], |request| {
        let start = position(request, "page").unwrap_or(1).saturating_sub(1) * 2;
        Reply::json(200, items(start.min(5)..5.min(start + 2)))
    });
    assert_eq!(ocli.run("things list --page 0 --page-all").ok().json(), items(0..5));
}

#[test]
fn positions_that_are_described_as_text_do_not_end_the_list_in_silence() {
    assert_none(["page", "offset"].into_iter().filter_map(|name| {
        let (ocli, _server) = things(&[query(name, "string"), query("limit", "string")], move |request| {
            let start = position(request, "page").map(|page| (page - 1) * 2).or(position(request, "offset"));
            let start = start.unwrap_or(0).min(5);
            Reply::json(200, json!({"things": items(start..5.min(start + 2))}))
        });
        let run = ocli.run("things list --limit 2 --page-all");
        stops_in_silence(&run, 5).then(|| format!("{name}: {}", run.stdout))
    }));
}

#[test]
fn a_total_of_something_else_does_not_end_the_list() {
    let (ocli, _server) = things(&[query("page", "integer")], |request| {
        let start = (position(request, "page").unwrap_or(1) - 1) * 2;
        Reply::json(200, json!({"things": items(start.min(5)..5.min(start + 2)), "unread": {"total": 1}}))
    });
    assert_eq!(ocli.run("things list --page-all").ok().json(), items(0..5));
}

#[test]
fn an_error_object_in_place_of_a_promised_page_is_not_the_end() {
    let first = json!({"things": items(0..2), "next_cursor": "c1"});
    let (ocli, _server) = by_cursor(vec![first, json!({"error": {"message": "backend timed out"}})]);
    let run = ocli.run("things list --page-all").exits(8);
    assert_eq!(run.json(), items(0..2));
}

#[test]
fn more_pages_by_an_unknown_scheme_are_an_incomplete_result() {
    let (ocli, _server) = things(&[], |_| Reply::json(200, json!({"things": items(0..2), "has_more": true})));
    for line in ["things list --page-all", "api GET /other --page-all"] {
        let run = ocli.run(line);
        assert_eq!(run.json(), items(0..2));
        run.fails(8, "x-ocli-paging");
    }
}

#[test]
fn a_call_that_only_looks_paged_says_that_no_scheme_is_recognised() {
    let cases = [
        ("limit", json!({"things": items(0..2), "LastEvaluatedKey": {"id": "i1"}})),
        ("from_where", json!({"things": items(0..2), "resume_at": "x"})),
        ("cursor", json!({"things": items(0..2), "scroll_token": "x"})),
        ("cursor", json!({"things": items(0..2), "next_cursor": {"id": "i1", "at": 5}})),
    ];
    assert_none(cases.into_iter().filter_map(|(parameter, body)| {
        let reply = body.clone();
        let (ocli, _server) = things(&[query(parameter, "string")], move |_| Reply::json(200, reply.clone()));
        let run = ocli.run("things list --page-all");
        (run.code != 8).then(|| format!("nothing is said of {body} from a call that takes {parameter}"))
    }));
}

#[test]
fn a_search_that_counts_more_than_it_offers_says_so() {
    let (ocli, _server) = things(&[query("page", "integer")], |request| {
        let found = if position(request, "page").unwrap_or(1) == 1 { items(0..2) } else { items(0..0) };
        Reply::json(200, json!({"total_count": 5000, "items": found}))
    });
    ocli.run("things list --page-all").fails(8, "5000");
}

#[test]
fn a_last_link_does_not_hide_a_count_of_unseen_items() {
    let (ocli, _server) = things(&[query("page", "integer")], |_| {
        Reply::json(200, json!({"total_count": 5000, "items": items(0..2)})).header("link", "</things>; rel=\"first\"")
    });
    ocli.run("things list --page-all").fails(8, "5000");
}

#[test]
fn an_operation_marked_as_unpaged_is_called_once() {
    let server = Server::new(|_| Reply::json(200, json!({"things": items(0..2), "next_cursor": "c1"})));
    let operation = json!({"x-ocli-paging": false, "parameters": [query("cursor", "string")]});
    let ocli = Ocli::with_api(&description(json!({"/things": {"get": operation}})), &server);
    assert_eq!(ocli.run("things list --page-all").ok().json(), items(0..2));
    server.take_one();
    ocli.run("things list").ok();
}
