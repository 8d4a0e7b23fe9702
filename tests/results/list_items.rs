//! Which part of a page is its items. None may be dropped.

use serde_json::{Value, json};

use super::fixtures::{answering, assert_none, items, position, query, things};
use crate::support::{Ocli, Reply, Server, description};

/// What goes wrong when two pages, each wrapped by `envelope`, are fetched with `line`.
fn fault(line: &str, envelope: impl Fn(Value, Value) -> Value + Send + Sync + 'static) -> Option<String> {
    let first = envelope(items(0..2), json!("c2"));
    let (ocli, _server) = things(&[query("cursor", "string")], move |request| {
        let is_first = position(request, "cursor").is_none();
        Reply::json(200, if is_first { envelope(items(0..2), json!("c2")) } else { envelope(items(2..3), Value::Null) })
    });
    let run = ocli.run(&format!("{line} --page-all"));
    (run.code != 0 || run.json() != items(0..3)).then(|| format!("{line} on {first}: {}{}", run.stdout, run.stderr))
}

#[test]
fn the_only_list_in_a_page_is_its_items_whatever_it_is_called() {
    assert_none(
        ["links", "errors", "scopes", "warnings", "odata.value", "a/b", "列表"]
            .into_iter()
            .filter_map(|name| fault("things list", move |items, next| json!({name: items, "next_cursor": next}))),
    );
}

#[test]
fn the_list_is_told_from_the_arrays_beside_it() {
    assert_none(fault(
        "things list",
        |items, next| json!({"facets": [1, 2, 3, 4], "things": items, "errors": [], "included": [{"id": 9}], "next_cursor": next}),
    ));
}

#[test]
fn an_undescribed_page_with_an_id_of_its_own_is_still_followed() {
    assert_none(fault("api GET /other", |items, next| json!({"id": "q1", "items": items, "next_cursor": next})));
}

#[test]
fn a_reply_with_no_array_is_never_printed_as_an_empty_list() {
    let bodies = [json!({"Rust": 900, "C": 100}), json!({"things": {"a": {"size": 900}}, "next_cursor": null})];
    assert_none(bodies.into_iter().filter_map(|body| {
        let (ocli, _server) = answering(&body);
        let run = ocli.run("things list --page-all");
        (run.code == 0 && !run.stdout.contains("900")).then(|| format!("{body} became {}", run.stdout))
    }));
}

#[test]
fn a_single_resource_is_a_list_of_one() {
    let thing = json!({"id": 1, "tags": ["a", "b"]});
    let (ocli, _server) = answering(&thing);
    assert_eq!(ocli.run("things get --id 1 --page-all").ok().json(), json!([thing]));
}

#[test]
fn equal_items_on_different_pages_are_all_kept() {
    let (ocli, _server) = things(&[query("page", "integer")], |request| {
        let pages = [json!(["up", "down"]), json!(["up", "up"]), json!(["down"]), json!([])];
        Reply::json(200, pages[position(request, "page").unwrap_or(1) - 1].clone())
    });
    assert_eq!(ocli.run("things list --page-all").ok().json(), json!(["up", "down", "up", "up", "down"]));
}

#[test]
fn a_null_list_is_empty_and_a_nested_resources_list_is_never_taken_for_it() {
    let reply = json!({"statuses": null, "total_count": 0, "repository": {"id": 1, "licenses": ["MIT"]}});
    let (ocli, _server) = things(&[query("page", "integer")], move |_| Reply::json(200, reply.clone()));
    assert_eq!(ocli.run("things list --page-all").ok().json(), json!([]));

    let rule = json!({"x-ocli-paging": {"style": "link", "items": "statuses"}});
    let server = Server::new(|_| Reply::json(200, json!({"statuses": null, "tags": ["a"]})));
    let ocli = Ocli::with_api(&description(json!({"/things": {"get": rule}})), &server);
    assert_eq!(ocli.run("things list --page-all").ok().json(), json!([]));
}

#[test]
fn a_list_that_shifts_between_pages_repeats_no_item_and_says_so() {
    let (ocli, _server) = things(&[query("page", "integer")], |request| {
        let (ids, total) = match request.query("page").as_deref() {
            None | Some("1") => (vec![4, 3], "4"),
            Some("2") => (vec![3, 2], "5"),
            Some("3") => (vec![1], "5"),
            _ => (vec![], "5"),
        };
        Reply::json(200, ids.iter().map(|id| json!({"id": id})).collect()).header("x-total-count", total)
    });
    let run = ocli.run("things list --page 1 --page-all --jq 'map(.id)'").exits(8);
    assert_eq!(run.json(), json!([4, 3, 2, 1]));
    assert!(run.report()["message"].as_str().unwrap().contains("changed from 4 to 5"), "{}", run.stderr);
}
