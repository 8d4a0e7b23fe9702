//! `ocli api`: any endpoint, described or not.

use serde_json::json;

use super::fixture::{Api, FORM, MULTIPART, parts, things};
use crate::support::{Server, description};

#[test]
fn any_method_and_path_can_be_called() {
    let api = Api::new(&things());
    for (line, method, target) in [
        ("api GET /other", "GET", "/other"),
        ("api call get /other/", "GET", "/other/"),
        ("api PROPFIND /", "PROPFIND", "/"),
        ("api GET '/a%2Fb/c d?x=%26&y'", "GET", "/a%2Fb/c%20d?x=%26&y"),
    ] {
        let request = api.sends(line);
        assert_eq!((&*request.method, &*request.target), (method, target));
    }
    api.refuses("api /other", "ocli api GET /path");
    api.refuses("api GET /other extra", "extra");
    api.refuses("api GET /other --size 1", "--params");
}

#[test]
fn params_is_the_query_and_fills_placeholders() {
    let api = Api::new(&things());
    let request = api.sends(r#"api GET '/u/{id}?a=1&b=1' --params '{"id":"x/y","b":2,"c":[1,2],"d":"&"}'"#);
    assert_eq!(request.target, "/u/x%2Fy?a=1&b=2&c=1&c=2&d=%26");
    api.refuses("api GET '/u/{id}'", "{id}");
}

#[test]
fn a_placeholder_cannot_be_filled_with_nothing() {
    let api = Api::new(&things());
    for (id, said) in [(r#""""#, "missing or empty"), ("null", "missing or empty"), (r#""..""#, ". or ..")] {
        api.refuses(&format!(r#"api DELETE '/u/{{id}}' --params '{{"id":{id}}}' --yes"#), said);
    }
}

#[test]
fn a_body_is_json_unless_another_type_is_named() {
    let api = Api::new(&things());
    let request = api.sends(r#"api POST /other --data '{"a":1}'"#);
    assert_eq!((request.header("content-type"), request.json()), (Some("application/json"), json!({"a": 1})));
    assert_eq!(api.sends("api POST /other --data a,b --content-type text/csv").text(), "a,b");
    for data in [r#"{"a":1}"#, "a=1"] {
        assert_eq!(
            api.sends(&format!("api POST /other --data '{data}' --header 'Content-Type: {FORM}'")).text(),
            "a=1"
        );
    }
    api.ocli.write("a.bin", b"\xff");
    let request = api.sends(&format!("api POST /other --content-type {MULTIPART} --from-file file=a.bin"));
    assert_eq!(parts(&request)[0].bytes, b"\xff");
}

#[test]
fn a_described_endpoint_gives_its_media_type_but_checks_nothing() {
    let api = Api::with_content(json!({FORM: {"schema": {"required": ["name"], "properties": {"name": {}}}}}));
    assert_eq!(api.sends(r#"api POST /things --data '{"other":1}'"#).text(), "other=1");
}

#[test]
fn the_servers_own_path_may_be_written_or_left_out() {
    let mut document = description(json!({"/things": {"get": {}}}));
    document["servers"] = json!([{"url": "/api/v1"}]);
    let api = Api::new(&document);
    for path in ["/things", "/api/v1/things"] {
        assert_eq!(api.sends(&format!("api GET {path}")).target, "/api/v1/things");
        assert_eq!(api.run(&format!("api GET {path} --dry-run")).preview()["operation"], "things.list");
    }
}

#[test]
fn a_path_that_git_bash_rewrote_is_explained_and_the_slash_is_optional() {
    let api = Api::new(&things());
    api.refuses("api GET 'C:/Program Files/Git/users'", "Git Bash");
    assert_eq!(api.sends("api GET users").target, "/users");
}

#[test]
fn a_path_may_have_a_colon_in_its_first_segment() {
    let api = Api::new(&things());
    assert_eq!(api.sends("api GET things:search").target, "/things:search");
}

#[test]
fn a_full_url_must_be_on_the_apis_origin() {
    let (api, other) = (Api::new(&things()), Server::ok());
    assert_eq!(api.sends(&format!("api GET {}/things?a=1", api.server.url())).target, "/things?a=1");
    api.refuses(&format!("api GET {}/things", other.url()), "origin");
    api.refuses(&format!("api GET {}/things", other.url().trim_start_matches("http:")), "segment that is empty");
    assert!(other.received().is_empty());
}

#[test]
fn a_path_that_would_reach_another_endpoint_is_refused() {
    let api = Api::with_paths(json!({"/things/{id}": {"delete": {}}}));
    for (path, said) in [
        ("/things/..", ". or .."),
        ("/things/%2e%2E/a", ". or .."),
        ("/things//parts", "empty"),
        ("/things/", "an id is expected"),
        ("/things/1#a", "a #"),
        (r"/things\..", "backslash"),
    ] {
        api.refuses(&format!("api DELETE '{path}' --yes"), said);
    }
}
