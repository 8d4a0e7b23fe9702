//! The name that each operation gets.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::fixture::{Api, parameter, quoted};

/// Each row is `METHOD /path`, an operationId or nothing, and the name.
#[track_caller]
fn assert_named(rows: &[(&str, &str, &str)]) {
    let mut paths = json!({});
    for (key, id, _) in rows {
        let (method, path) = key.split_once(' ').unwrap();
        paths[path][method.to_lowercase()] = if id.is_empty() { json!({}) } else { json!({"operationId": id}) };
    }
    let expected = rows.iter().map(|(key, _, name)| ((*key).to_owned(), (*name).to_owned())).collect();
    assert_eq!(Api::with_paths(paths).names(), expected);
}

#[test]
fn nouns_come_from_the_path_and_verbs_from_the_method() {
    assert_named(&[
        ("GET /api/v1/userGroups", "", "user-groups.list"),
        ("POST /api/v1/userGroups", "", "user-groups.create"),
        ("GET /api/v1/userGroups/{id}", "", "user-groups.get"),
        ("PATCH /api/v1/userGroups/{id}", "", "user-groups.update"),
        ("DELETE /api/v1/userGroups/{id}", "", "user-groups.delete"),
        ("GET /api/v1/userGroups/{id}/members.json", "", "user-groups.members.list"),
    ]);
}

#[test]
fn a_trailing_action_or_the_ids_verb_is_the_verb() {
    assert_named(&[
        ("POST /orders/{id}/cancel", "", "orders.cancel"),
        ("POST /jobs/{id}:run", "", "jobs.run"),
        ("GET /orders/{id}", "retrieveOrder", "orders.get"),
        ("POST /orders/{id}", "modifyOrder", "orders.update"),
    ]);
}

#[test]
fn an_id_or_path_that_is_a_hierarchy_is_the_name() {
    assert_named(&[
        ("GET /a", "issues/list-for-repo", "issues.list-for-repo"),
        ("PUT /b", "Volumes_Create", "volumes.create"),
        ("POST /chat.postMessage", "", "chat.post-message"),
    ]);
    assert_named(&[("GET /a", "shop.events.list", "events.list"), ("GET /b", "shop.users.get", "users.get")]);
}

#[test]
fn a_leading_scope_is_dropped() {
    assert_named(&[
        ("GET /accounts/{id}/calls", "", "calls.list"),
        ("POST /accounts/{id}/messages", "", "messages.create"),
    ]);
}

#[test]
fn in_a_clash_the_plainest_keeps_the_name() {
    assert_named(&[
        ("GET /v1/pets", "", "pets.list"),
        ("GET /v1beta/pets", "", "pets.list-v1beta"),
        ("GET /v1/pets/{id}", "", "pets.get"),
        ("GET /v1/pets/{id}/{slug}", "", "pets.get-by-slug"),
    ]);
}

#[test]
fn operations_with_clashing_repeated_or_missing_ids_are_all_reachable() {
    let api = Api::with_paths(json!({
        "/user": {"get": {"operationId": "get_user"}},
        "/user/": {"get": {"operationId": "getUser"}},
        "/User": {"get": {}},
        "/cats": {"put": {"operationId": "update", "tags": ["cats"]}},
        "/dogs": {"put": {"operationId": "update", "tags": ["dogs"]}},
        "/": {"get": {}},
    }));
    api.run("--help").ok();
    let names = api.names();
    assert_eq!(names.values().collect::<BTreeSet<_>>().len(), 6);
    for (key, name) in names {
        let request = api.sends(&format!("t {}", name.replace('.', " ")));
        assert_eq!(format!("{} {}", request.method, request.target), key);
    }
    assert_eq!(api.sends("run getUser").target, "/user/");
    api.refuses("run update", "cats.update");
}

#[test]
fn names_and_flags_outside_ascii_can_be_typed() {
    let api =
        Api::with_paths(json!({"/用户/{编号}": {"get": {"parameters": [parameter("größe", "query", "integer")]}}}));
    let name = quoted(&api.names()["GET /用户/{编号}"]);
    let request = api.sends(&format!("run {name} --编号 é --größe 1"));
    assert_eq!(request.target, "/%E7%94%A8%E6%88%B7/%C3%A9?gr%C3%B6%C3%9Fe=1");
}

#[test]
fn a_fragment_in_a_path_key_tells_operations_apart_and_is_not_sent() {
    let api = Api::with_paths(json!({"/things#all": {"get": {}}, "/things#mine": {"get": {}}}));
    let names = api.names();
    assert_eq!(names.len(), 2);
    for name in names.values() {
        assert_eq!(api.sends(&format!("run {name}")).target, "/things");
    }
}

#[test]
fn a_query_in_a_path_key_is_sent_with_the_other_parameters() {
    let size = parameter("size", "query", "integer");
    let api = Api::with_paths(json!({
        "/things?acl": {"get": {"operationId": "acl", "parameters": [size]}},
        "/things?kind=big&q={q}": {"get": {"operationId": "big", "parameters": [parameter("q", "query", "string")]}},
    }));
    assert_eq!(api.sends("run acl --size 1").target, "/things?acl&size=1");
    assert_eq!(api.sends("run big --q 'a&b'").target, "/things?kind=big&q=a%26b");
    assert_eq!(api.sends("run big").target, "/things?kind=big");
}

#[test]
fn an_empty_value_for_a_placeholder_in_a_path_keys_query_is_refused() {
    let api = Api::with_paths(json!({"/things?owner={owner}": {"delete": {}}}));
    assert_eq!(api.sends("things delete --owner me --yes").target, "/things?owner=me");
    api.refuses("things delete --owner '' --yes", "owner");
}

#[test]
fn placeholders_and_path_parameters_are_made_to_agree() {
    let declared = |name: &str| -> Value { json!({"get": {"parameters": [parameter(name, "path", "string")]}}) };
    let api = Api::with_paths(json!({
        "/cats/{catId}": {"get": {}},
        "/dogs": declared("unused"),
        "/eels/:id": declared("id"),
        "figs/{id}/copies/{id}": declared("id"),
    }));
    assert_eq!(api.sends("cats get --cat-id 1").target, "/cats/1");
    api.refuses("cats get", "--cat-id");
    assert_eq!(api.sends("dogs list").target, "/dogs");
    assert_eq!(api.sends("eels get --id 1").target, "/eels/1");
    assert_eq!(api.sends("figs copies get --id 1").target, "/figs/1/copies/1");
}
