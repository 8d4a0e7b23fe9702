//! Descriptions that come from a URL, and what they may reach.

use serde_json::{Value, json};

use super::fixture::{json_body, parameter, things};
use crate::support::{Ocli, Reply, Server, description};

/// Serves these documents, and `{"ok":true}` anywhere else.
fn serving(documents: Value) -> Server {
    Server::new(move |request| Reply::json(200, documents.get(request.path()).cloned().unwrap_or(json!({"ok": true}))))
}

fn taking(reference: &str) -> Value {
    description(json!({"/things": {"get": {"parameters": [{"$ref": reference}]}}, "/others": {"get": {}}}))
}

fn size() -> Value {
    parameter("size", "query", "integer")
}

fn last_target(server: &Server) -> String {
    server.received().pop().unwrap().target
}

#[test]
fn a_remote_description_and_its_parts_are_kept_for_use_offline() {
    let host = serving(json!({"/docs/api.json": taking("parts/size.json"), "/docs/parts/size.json": size()}));
    let (ocli, server) = (Ocli::new(), Server::ok());
    ocli.run(&format!("spec add t {}/docs/api.json --base-url {}", host.url(), server.url())).ok();
    std::fs::remove_dir_all(ocli.home().join("cache")).unwrap();
    ocli.run("t things list --size 1").ok();
    assert_eq!(server.take_one().target, "/things?size=1");
    assert_eq!(host.received().len(), 2);
}

#[test]
fn with_no_server_the_descriptions_own_origin_is_called() {
    let (ocli, host) = (Ocli::new(), serving(json!({"/docs/api.json": things()})));
    assert_eq!(ocli.run(&format!("spec add t {}/docs/api.json", host.url())).ok().json()["base_url"], host.url());
    ocli.run("t things list").ok();
    assert_eq!(last_target(&host), "/things");
}

#[test]
fn a_relative_server_is_relative_to_the_description() {
    for (url, target) in [("/v1", "/v1/things"), ("v1", "/docs/v1/things"), (".", "/docs/things"), ("..", "/things")] {
        let mut document = things();
        document["servers"] = json!([{"url": url}]);
        let host = serving(json!({"/docs/api.json": document}));
        Ocli::new().run(&format!("--spec {}/docs/api.json things list", host.url())).ok();
        assert_eq!(last_target(&host), target, "{url}");
    }
}

#[test]
fn references_are_relative_to_where_a_redirect_led() {
    let host = Server::new(|request| match request.path() {
        "/latest" => Reply::bytes(302, "text/plain", "").header("location", "/v2/api.json"),
        "/v2/api.json" => Reply::json(200, taking("size.json")),
        "/v2/size.json" => Reply::json(200, size()),
        _ => Reply::json(404, json!({})),
    });
    let ocli = Ocli::new();
    ocli.run(&format!("spec add t {}/latest", host.url())).ok();
    assert_eq!(ocli.run("t things list --size 1 --dry-run").preview()["url"], format!("{}/things?size=1", host.url()));
}

#[test]
fn a_remote_description_never_reads_a_local_file() {
    let ocli = Ocli::new();
    let file = url::Url::from_file_path(ocli.write("private.json", size().to_string())).unwrap();
    let host = serving(json!({"/api.json": taking(file.as_str())}));
    ocli.run(&format!("spec add t {}/api.json", host.url())).ok();
    assert!(ocli.run("spec check t").ok().stdout.contains("local file"));
    assert_ne!(ocli.run("t things list --size 1 --dry-run").code, 10);
    ocli.run("t others list").ok();
}

#[test]
fn a_remote_part_of_a_local_description_never_reads_a_local_file() {
    let ocli = Ocli::new();
    let file = url::Url::from_file_path(ocli.write("private.json", r#"{"properties":{"marker":{}}}"#)).unwrap();
    let host = serving(json!({"/part.json": {"$ref": file.as_str()}}));
    let body = json_body(json!({"$ref": format!("{}/part.json", host.url())}));
    ocli.write("t.json", description(json!({"/things": {"post": {"requestBody": body}}})).to_string());
    ocli.run("spec add t t.json").ok();
    assert_eq!(host.take_one().target, "/part.json");
    assert!(!ocli.run("schema t.things.create").ok().stdout.contains("marker"));
}

#[test]
fn another_origin_is_read_only_once_it_is_allowed_and_gets_no_secret() {
    let other = serving(json!({"/size.json": size()}));
    let host = serving(json!({"/api.json": taking(&format!("{}/size.json", other.url()))}));
    let ocli = Ocli::new().env("OCLI_T_TOKEN", "sesame-123");
    ocli.run(&format!("spec add t {}/api.json", host.url())).ok();
    assert!(ocli.run("spec check t").ok().stdout.contains(&format!("--allow-origin {}", other.url())));
    assert!(other.received().is_empty());

    ocli.run(&format!("spec update t --allow-origin {} --header 'X-Key: sesame-456'", other.url())).ok();
    assert!(!format!("{:?}", other.take_one()).contains("sesame"));
    ocli.run("spec update t").ok();
    ocli.run("t things list --size 1").ok();
    assert_eq!(last_target(&host), "/things?size=1");
}

#[test]
fn a_reference_cannot_reach_another_origin_through_a_redirect() {
    let other = serving(json!({"/size.json": size()}));
    let location = format!("{}/size.json", other.url());
    let host = Server::new(move |request| match request.path() {
        "/api.json" => Reply::json(200, taking("size.json")),
        _ => Reply::bytes(302, "text/plain", "").header("location", &location),
    });
    Ocli::new().run(&format!("spec add t {}/api.json", host.url())).ok();
    assert!(other.received().is_empty());
}

#[test]
fn a_description_behind_a_login_takes_a_header_or_the_token() {
    let host = Server::new(|request| match request.header("authorization") {
        Some("Bearer sesame-123") => Reply::json(200, things()),
        _ => Reply::json(401, json!({"message": "log in"})),
    });
    let add = format!("spec add t {}/api.json", host.url());
    Ocli::new().run(&add).fails(4, "OCLI_T_TOKEN");
    Ocli::new().run(&format!("{add} --header 'Authorization: Bearer sesame-123'")).ok();
    Ocli::new().env("OCLI_T_TOKEN", "sesame-123").run(&add).ok();
}

#[test]
fn a_page_in_place_of_the_description_is_refused_with_its_cause() {
    let host = Server::new(|request| match request.path() {
        "/login" => Reply::bytes(200, "text/html", "\n<!DOCTYPE html><title>Sign in</title>"),
        _ => Reply::bytes(404, "text/html", "<h1>Not Found</h1>"),
    });
    let ocli = Ocli::new();
    ocli.run(&format!("spec add t {}/login", host.url())).fails(2, "HTML");
    ocli.run(&format!("spec add t {}/gone", host.url())).fails(3, "/gone");
    ocli.run("spec show t").fails(3, "no API");
}

#[test]
fn a_part_that_fails_to_download_does_not_spoil_a_working_api() {
    let document = taking("size.json");
    let host = Server::scripted(vec![
        Reply::json(200, document.clone()),
        Reply::json(200, size()),
        Reply::json(200, document),
    ]);
    let ocli = Ocli::new();
    ocli.run(&format!("spec add t {}/api.json", host.url())).ok();
    assert_ne!(ocli.run("spec update t --retries 0").code, 0);
    ocli.run("t things list --size 1 --dry-run").exits(10);
}

#[test]
fn a_change_at_an_unregistered_url_is_noticed() {
    let others = description(json!({"/others": {"get": {}}}));
    let host = Server::scripted(vec![Reply::json(200, things()), Reply::json(200, others)]);
    let ocli = Ocli::new();
    for noun in ["things", "others"] {
        ocli.run(&format!("--spec {}/api.json {noun} list --dry-run", host.url())).exits(10);
    }
}
