//! Which server a call goes to.

use serde_json::{Value, json};

use super::fixture::things;
use crate::support::{Ocli, Server, description};

fn registered(document: &Value) -> Ocli {
    let ocli = Ocli::new();
    ocli.write("t.json", document.to_string());
    ocli.run("spec add t t.json").ok();
    ocli.run("spec use t").ok();
    ocli
}

fn with_servers(servers: Value) -> Ocli {
    let mut document = things();
    document["servers"] = servers;
    registered(&document)
}

#[test]
fn paths_are_appended_to_the_base_url() {
    let server = Server::ok();
    for base in ["/api", "/api/"].map(|path| server.url() + path) {
        with_servers(json!([{"url": base}])).run("things list").ok();
        assert_eq!(server.take_one().target, "/api/things");
        with_servers(json!([{"url": "/v1"}])).run(&format!("things list --base-url {base}")).ok();
        assert_eq!(server.take_one().target, "/api/things");
    }
}

#[test]
fn a_bare_origin_keeps_the_servers_own_path() {
    let (server, declared) = (Server::ok(), Server::ok());
    for url in [declared.url() + "/api/v1", "/api/v1/".to_owned(), "{scheme}://{host}/api/v1".to_owned()] {
        with_servers(json!([{"url": url}])).run(&format!("things list --base-url {}", server.url())).ok();
        assert_eq!(server.take_one().target, "/api/v1/things");
    }
}

#[test]
fn the_users_base_url_replaces_every_server() {
    let (vendor, own) = (Server::ok(), Server::ok());
    let servers = json!([{"url": vendor.url()}]);
    let mut document = description(json!({"/projects": {"get": {}, "post": {"servers": servers}}}));
    document["servers"] = servers;
    let ocli = registered(&document).env("OCLI_T_TOKEN", "sesame-123");
    ocli.run(&format!("config set t.base-url {}", own.url())).ok();
    for line in ["projects list", "projects create", "api POST /projects"] {
        ocli.run(line).ok();
        assert_eq!(own.take_one().header("authorization"), Some("Bearer sesame-123"));
    }
    assert!(vendor.received().is_empty());
}

#[test]
fn an_operations_server_comes_before_its_paths_and_the_roots() {
    let server = Server::ok();
    let at = |path: &str| json!([{"url": server.url() + path}]);
    let mut document = description(json!({
        "/cats": {"servers": at("/path"), "get": {"servers": []}, "post": {"servers": at("/own")}},
        "/dogs": {"get": {}, "post": {"servers": [{"url": "/relative"}]}},
    }));
    document["servers"] = at("/root");
    let ocli = registered(&document);
    for (line, target) in [
        ("cats create", "/own/cats"),
        ("cats list", "/path/cats"),
        ("dogs list", "/root/dogs"),
        ("dogs create", "/relative/dogs"),
        ("api POST /cats", "/own/cats"),
    ] {
        ocli.run(line).ok();
        assert_eq!(server.take_one().target, target);
    }
}

#[test]
fn server_variables_take_their_defaults_or_the_profiles_values() {
    let server = Server::ok();
    let port: u16 = server.url().rsplit(':').next().unwrap().parse().unwrap();
    let variables = json!({"port": {"default": port}, "stage": {"default": "live"}});
    let ocli = with_servers(json!([{"url": "http://127.0.0.1:{port}/{stage}", "variables": variables}]));
    ocli.run("things list").ok();
    assert_eq!(server.take_one().target, "/live/things");
    ocli.run("config set t.server.stage test").ok();
    ocli.run("things list").ok();
    assert_eq!(server.take_one().target, "/test/things");
}

#[test]
fn a_server_variable_with_no_value_is_never_dropped_from_the_path() {
    let server = Server::ok();
    let ocli = with_servers(json!([{"url": server.url() + "/tenants/{tenant}/v1"}]));
    ocli.run("things list").fails(2, "tenant");
    ocli.run(&format!("things list --base-url {}", server.url())).fails(2, "tenant");
}

#[test]
fn with_no_usable_server_the_error_says_how_to_set_one() {
    for servers in [json!([]), json!([{"url": "/v1"}]), json!([{"url": "https://{host}"}])] {
        with_servers(servers).run("things list").fails(2, "ocli config set t.base-url");
    }
}

#[test]
fn the_base_url_comes_from_the_flag_then_the_environment_then_the_profile() {
    let server = Server::ok();
    let at = |path: &str| server.url() + path;
    let ocli = with_servers(json!([{"url": at("/document")}]));
    let target = |ocli: &Ocli, flags: &str| {
        ocli.run(&format!("things list {flags}")).ok();
        server.take_one().target
    };
    ocli.run(&format!("config set t.base-url {}", at("/profile"))).ok();
    assert_eq!(target(&ocli, ""), "/profile/things");
    let ocli = ocli.env("OCLI_T_BASE_URL", &at("/environment"));
    assert_eq!(target(&ocli, ""), "/environment/things");
    assert_eq!(target(&ocli, &format!("--base-url {}", at("/flag"))), "/flag/things");
}

#[test]
fn a_query_in_the_servers_url_is_sent_in_every_tier() {
    let server = Server::ok();
    let ocli = with_servers(json!([{"url": server.url() + "/v1?api-version=3"}]));
    for line in ["things list", "api GET /things"] {
        ocli.run(line).ok();
        assert_eq!(server.take_one().target, "/v1/things?api-version=3");
    }
}
