//! Compression, redirects, proxies and headers.

use serde_json::{Value, json};

use super::fixture::{Api, things};
use crate::support::{Reply, Server, description};

fn upload() -> Value {
    description(json!({"/things": {"get": {}, "post": {"requestBody": {"content": {"text/plain": {}}}}}}))
}

fn redirecting(status: u16) -> Api {
    let server = Server::new(move |request| match request.path() {
        "/things" => Reply::bytes(status, "text/plain", "").header("location", "moved?a=1"),
        _ => Reply::json(200, json!({"moved": true})),
    });
    Api::on(server, &upload())
}

#[test]
fn a_gzip_reply_is_decoded() {
    const OK_TRUE: &[u8] = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\xab\x56\xca\xcf\x56\xb2\x2a\x29\
          \x2a\x4d\xad\x05\x00\x90\x5f\xd4\xa7\x0b\x00\x00\x00";
    let server = Server::new(|_| Reply::bytes(200, "application/json", OK_TRUE).header("content-encoding", "gzip"));
    let api = Api::on(server, &things());
    assert_eq!(api.run("things list").ok().json(), json!({"ok": true}));
    assert!(api.server.take_one().header("accept-encoding").unwrap().contains("gzip"));
}

#[test]
fn a_read_follows_each_kind_of_redirect() {
    for status in [301, 302, 303, 307, 308] {
        let api = redirecting(status);
        assert_eq!(api.run("things list").ok().json(), json!({"moved": true}));
        assert_eq!(api.server.received()[1].target, "/moved?a=1");
    }
}

#[test]
fn a_307_or_308_sends_the_body_again_and_a_303_fetches_the_result() {
    for (status, method, body) in [(307, "POST", "note"), (308, "POST", "note"), (303, "GET", "")] {
        let api = redirecting(status);
        api.ocli.write("note.txt", "note");
        api.run("things create --data @note.txt").ok();
        let second = api.server.received().remove(1);
        assert_eq!((&*second.method, &*second.text()), (method, body));
    }
}

#[test]
fn a_write_to_an_endpoint_that_has_moved_is_no_success() {
    let api = redirecting(301);
    api.run("things create --data x").fails(1, "/moved");
    api.server.take_one();
}

#[test]
fn a_loop_of_redirects_ends() {
    let server = Server::new(|_| Reply::bytes(302, "text/plain", "").header("location", "/things"));
    Api::on(server, &things()).run("things list").fails(1, "redirects");
}

#[test]
fn a_proxy_comes_from_the_environment_and_never_gets_a_call_to_loopback() {
    for variable in ["HTTP_PROXY", "http_proxy", "ALL_PROXY"] {
        let (Api { ocli, server }, proxy) = (Api::new(&things()), Server::ok());
        let ocli = ocli.env(variable, &proxy.url());
        ocli.run("things list --base-url http://shop.invalid").ok();
        assert_eq!(proxy.take_one().target, "http://shop.invalid/things");
        ocli.run("things list").ok();
        assert_eq!(server.take_one().target, "/things");
    }
}

#[test]
fn the_profiles_proxy_wins_and_gets_its_password() {
    let (Api { ocli, server }, proxy, unused) = (Api::new(&things()), Server::ok(), Server::ok());
    let ocli = ocli.env("HTTP_PROXY", &unused.url());
    ocli.run(&format!("config set t.proxy {}", proxy.url().replace("//", "//me:pass@"))).ok();
    ocli.run("things list").ok();
    assert_eq!(proxy.take_one().header("proxy-authorization"), Some("Basic bWU6cGFzcw=="));
    assert!(server.received().is_empty() && unused.received().is_empty());
}

#[test]
fn the_accept_header_prefers_json_and_may_be_replaced() {
    let responses = json!({"200": {"content": {"application/xml": {}, "application/json": {}}}});
    let api = Api::with_paths(json!({"/things": {"get": {"responses": responses}}}));
    assert_eq!(api.sends("things list").header("accept"), Some("application/json"));
    assert_eq!(api.sends("things list --header 'Accept: application/xml'").header("accept"), Some("application/xml"));
}

#[test]
fn headers_may_be_repeated_and_a_malformed_one_is_refused() {
    let api = Api::new(&things());
    let request = api.sends("things list --header 'X-A: 1' --header 'x-a:http://b' --header 'User-Agent: mine'");
    let values: Vec<_> = request.headers.iter().filter(|(name, _)| name == "x-a").map(|(_, value)| value).collect();
    assert_eq!(values, ["1", "http://b"]);
    assert_eq!(request.header("user-agent"), Some("mine"));
    for (header, said) in [
        ("X-A", "NAME: VALUE"),
        ("X A: 1", "one word"),
        (": 1", "one word"),
        ("Content-Length: 5", "sets this header itself"),
    ] {
        api.refuses(&format!("things list --header '{header}'"), said);
    }
}
