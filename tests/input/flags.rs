//! The flag that each parameter and field gets.

use serde_json::json;

use super::fixture::{Api, json_body, parameter};
use crate::support::description;

#[test]
fn a_flag_is_kebab_case_and_takes_the_wire_spelling_too() {
    let names = ["pageSize", "user_id", "filter[name]", "$top", "a.b", "HTMLBody"];
    let api = Api::with_parameters(names.map(|name| parameter(name, "query", "string")).into_iter().collect());
    for (wire, flag) in names.into_iter().zip(["page-size", "user-id", "filter-name", "top", "a-b", "html-body"]) {
        for spelling in [flag, wire] {
            assert_eq!(api.sends(&format!("things list '--{spelling}' x")).pairs(), [(wire.into(), "x".into())]);
        }
    }
}

#[test]
fn a_reserved_flag_keeps_its_meaning_and_the_parameter_gets_its_place() {
    let names = ["help", "format", "params", "dry_run"];
    let api = Api::with_parameters(names.map(|name| parameter(name, "query", "string")).into_iter().collect());
    assert_eq!(api.run("things list --format csv").ok().stdout.lines().collect::<Vec<_>>(), ["ok", "true"]);
    assert_eq!(api.server.take_one().target, "/things");
    let help = api.run("things list --help").ok().stdout;
    for name in names {
        let flag = format!("--query-{}", name.replace('_', "-"));
        assert!(help.contains(&flag), "{help}");
        assert_eq!(api.sends(&format!("things list {flag} x")).target, format!("/things?{name}=x"));
    }
}

#[test]
fn common_words_are_not_reserved() {
    let names = ["fields", "filter", "limit", "body", "query", "version", "json", "all"];
    let api = Api::with_parameters(names.map(|name| parameter(name, "query", "string")).into_iter().collect());
    for name in names {
        assert_eq!(api.sends(&format!("things list --{name} x")).target, format!("/things?{name}=x"));
    }
}

#[test]
fn one_name_in_several_places_is_set_in_each_on_its_own() {
    let api = Api::with_paths(json!({"/u/{id}": {"put": {
        "operationId": "put",
        "parameters": (["path", "query", "header", "cookie"].map(|place| parameter("id", place, "integer"))),
        "requestBody": json_body(json!({"properties": {"id": {"type": "integer"}, "name": {"type": "string"}}})),
    }}}));
    let request = api.sends("run put --id 1 --body-id 2 --query-id 3 --header-id 4 --cookie-id 5");
    assert_eq!((&*request.target, request.json()), ("/u/1?id=3", json!({"id": 2})));
    assert_eq!((request.header("id"), request.header("cookie")), (Some("4"), Some("id=5")));
    assert_eq!(api.sends("run put --id 1 --name x").json(), json!({"name": "x"}));
}

#[test]
fn names_that_differ_only_in_spelling_each_get_a_flag() {
    let names = ["pageSize", "page_size", "sent", "sent<", "sent>", "query-format", "format", "_", "*"];
    let api = Api::with_parameters(names.map(|name| parameter(name, "query", "string")).into_iter().collect());
    let flags = api.flags("things.list");
    assert_eq!(flags.len(), names.len());
    for (flag, wire) in flags.iter().zip(names) {
        assert_eq!(api.sends(&format!("things list --{flag} x")).pairs(), [(wire.into(), "x".into())]);
    }
}

#[test]
fn a_flag_does_not_move_when_the_parameters_are_reordered() {
    let with = |names: [&str; 2]| {
        description(json!({"/things": {"get": {"parameters": names.map(|name| parameter(name, "query", "string"))}}}))
    };
    let api = Api::new(&with(["pageSize", "page_size"]));
    let before = api.sends("things list --page-size 1").target;
    api.update(&with(["page_size", "pageSize"]));
    assert_eq!(api.sends("things list --page-size 1").target, before);
}

#[test]
fn the_credential_accept_and_content_type_get_no_flag() {
    let required = |name, place| json!({"name": name, "in": place, "required": true});
    let headers = ["Authorization", "Accept", "Content-Type", "x-key"].map(|name| required(name, "header"));
    let mut document = description(json!({"/things": {"get": {"parameters": headers}}}));
    document["components"] = json!({"securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}}});
    let api = Api::new(&document);
    assert_eq!(api.flags("things.list"), [""; 0]);
    api.sends("things list");
}

#[test]
fn a_field_with_a_dot_in_its_name_stays_one_field() {
    let api = Api::with_fields(json!({"a.b": {"type": "string"}, "@type": {"type": "string"}}));
    assert_eq!(api.sends("things create --a-b x --type y").json(), json!({"a.b": "x", "@type": "y"}));
}

#[test]
fn a_parameter_that_is_named_like_a_credential_only_elsewhere_keeps_its_flag() {
    let mut document = description(json!({
        "/things": {"get": {"security": [{"key": []}]}},
        "/colours": {"get": {"security": [], "parameters": [parameter("key", "query", "string")]}},
    }));
    document["components"] = json!({"securitySchemes": {"key": {"type": "apiKey", "in": "query", "name": "key"}}});
    assert_eq!(Api::new(&document).sends("colours list --key red").target, "/colours?key=red");
}
