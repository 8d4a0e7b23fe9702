//! `ocli search` finds a command by plain words.

use serde_json::json;

use super::fixtures::assert_none;
use super::shop::{self, names};
use crate::support::description;

fn ranks_first(cases: &[(&str, &str)]) {
    let (ocli, _server) = shop::open();
    assert_none(cases.iter().filter_map(|(words, name)| {
        let hits = ocli.run(&format!("search {words}")).ok().json();
        (hits[0]["name"] != *name).then(|| format!("{words}: {:?}", names(&hits)))
    }));
}

#[test]
fn singular_and_plural_are_one_word() {
    ranks_first(&[
        ("list category", "categories.list"),
        ("create categories", "categories.create"),
        ("customer", "customers.list"),
    ]);
}

#[test]
fn everyday_synonyms_and_keywords_find_the_plain_operation() {
    ranks_first(&[
        ("new order", "orders.create"),
        ("remove an order", "orders.delete"),
        ("'Show all my orders'", "orders.list"),
        ("add a note to an order", "orders.notes.create"),
        ("chargeback", "refunds.create"),
        ("count open orders", "orders.+count"),
    ]);
}

#[test]
fn chinese_is_searched_without_spaces() {
    ranks_first(&[("开具发票", "invoices.create"), ("发票列表", "invoices.list")]);
}

#[test]
fn results_are_five_names_with_summaries() {
    let (ocli, _server) = shop::open();
    let hits = ocli.run("search order").ok().json();
    assert_eq!(names(&hits).len(), 5);
    assert_eq!(hits[0].as_object().unwrap().keys().collect::<Vec<_>>(), ["name", "summary"]);
    assert_eq!(ocli.run("search order --limit 2 --jq length").ok().stdout, "2\n");
}

#[test]
fn nothing_is_found_for_nonsense_or_hidden_commands() {
    let (ocli, _server) = shop::open();
    for words in ["zzyzx", "internals", "'(.*['"] {
        assert_eq!(ocli.run(&format!("search {words}")).exits(0).json(), json!([]), "{words}");
    }
    ocli.run("search").exits(2);
}

#[test]
fn several_apis_are_searched_and_each_name_runs_as_it_is() {
    let (ocli, server) = shop::open();
    ocli.write("zoo.json", description(json!({"/zebras": {"get": {"summary": "List zebras"}}})).to_string());
    ocli.run(&format!("spec add zoo zoo.json --base-url {}", server.url())).ok();
    for line in ["search --all list zebras", "search zoo list zebras"] {
        assert_eq!(ocli.run(line).ok().json()[0]["name"], "zoo.zebras.list");
    }
    ocli.run("run zoo.zebras.list").ok();
    assert_eq!(server.take_one().path(), "/zebras");
    assert_eq!(names(&ocli.run("search list --api zoo").ok().json()).len(), 1);
}
