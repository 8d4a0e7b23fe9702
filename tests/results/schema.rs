//! `ocli schema`, for an API, a group, a command and one field.

use serde_json::json;

use super::fixtures::follow;
use super::shop::{self, names};

#[test]
fn an_api_lists_its_groups_and_a_group_its_commands() {
    let (ocli, _server) = shop::open();
    assert!(names(&ocli.run("schema").ok().json()).contains(&"orders"));
    let group = ocli.run("schema orders").ok().json();
    assert_eq!(names(&group)[0], "orders.+count");
    for name in names(&group) {
        ocli.run(&format!("schema {name}")).ok();
    }
}

#[test]
fn a_command_shows_what_it_takes_and_returns() {
    let (ocli, _server) = shop::open();
    let list = ocli.run("schema orders.list").ok().json();
    for key in ["name", "command", "tier", "operation_id", "method", "path", "summary", "risk", "body", "scopes"] {
        assert!(list.get(key).is_some(), "{key}");
    }
    let limit = &list["parameters"][1];
    assert_eq!(
        [&limit["name"], &limit["flag"], &limit["in"], &limit["type"]],
        ["limit", "--limit", "query", "integer"]
    );
    assert_eq!((&limit["required"], &limit["maximum"]), (&json!(false), &json!(75)));
    assert!(list["parameters"][0].to_string().contains("closed") && list["response"].to_string().contains("title"));
    for name in ["t.orders.list", "listOrders", "orders list"] {
        assert_eq!(ocli.run(&format!("schema {name}")).ok().json(), list);
    }
}

#[test]
fn all_lists_every_tier_and_the_built_ins_and_each_example_is_a_valid_call() {
    let (ocli, _server) = shop::open();
    ocli.write("example.bin", "x");
    let all = ocli.run("schema --all").ok().json();
    assert!(
        ["orders.+count", "orders.notes.create", "spec.add"].iter().all(|name| names(&all).contains(name)),
        "{all}"
    );
    for entry in all.as_array().unwrap() {
        let keys: Vec<_> = entry.as_object().unwrap().keys().collect();
        assert_eq!(keys, ["name", "command", "tier", "operation_id", "method", "path", "summary", "risk"]);
        if entry["tier"] == 1 || entry["tier"] == 2 {
            let described = ocli.run(&format!("schema {}", entry["name"])).ok().json();
            let words = described["example"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
            let line = format!("{} {} --dry-run", entry["command"].as_str().unwrap(), shlex::try_join(words).unwrap());
            follow(&ocli, &line.into()).exits(10);
        }
    }
}

#[test]
fn a_schema_that_holds_itself_is_marked_and_stays_small() {
    let (ocli, _server) = shop::open();
    let printed = ocli.run("schema orders.create").ok().stdout;
    assert!(printed.contains("recursive Category") && printed.len() < 3000, "{printed}");
}

#[test]
fn one_nested_field_can_be_opened() {
    let (ocli, _server) = shop::open();
    let opened = |field: &str| ocli.run(&format!("schema orders.create --field {field}"));
    for field in ["address.geo", "body.address.geo", "response.address"] {
        let printed = opened(field).ok().stdout;
        assert!(printed.contains("latitude") && !printed.contains("quantity"), "{printed}");
    }
    assert!(opened("category.parent.parent").ok().stdout.contains("label"));
    opened("address.goe").fails(2, "geo");
}

#[test]
fn a_schema_takes_the_output_flags() {
    let (ocli, _server) = shop::open();
    assert_eq!(ocli.run("schema orders.delete --jq .risk").ok().stdout, "destructive\n");
    assert!(ocli.run("schema orders.list --format pretty").ok().stdout.contains("method: GET\n"));
}

#[test]
fn a_wrong_name_suggests_the_right_one() {
    let (ocli, _server) = shop::open();
    let error = ocli.run("schema order.lst").fails(2, "orders.list");
    assert_eq!(follow(&ocli, &error["suggestion"]).ok().json()["name"], "orders.list");
}
