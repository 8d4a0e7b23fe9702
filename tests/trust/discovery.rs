//! Finding a description from a server's address, on that origin alone.

use serde_json::json;

use super::fixtures::*;
use crate::support::{Ocli, Reply, Server};

fn page(html: &str) -> Reply {
    Reply::bytes(200, "text/html", html)
}

/// Has the shop's description at `/x/y`, and answers the paths that `lead` knows.
fn site(lead: fn(&str) -> Option<Reply>) -> Server {
    Server::new(move |request| match request.path() {
        "/x/y" => Reply::json(200, with(shop(), json!({"servers": [{"url": "https://production.example/v9"}]}))),
        path => lead(path).unwrap_or_else(|| refusal(404)),
    })
}

#[test]
fn every_kind_of_lead_is_followed_and_the_given_server_is_the_one_called() {
    let leads: [fn(&str) -> Option<Reply>; 6] = [
        |path| (path == "/").then(|| page("Hi").header("link", r#"</x/y>; rel="service-desc""#)),
        |path| (path == "/").then(|| page("<link rel=service-desc href=x/y>")),
        |path| {
            (path == "/.well-known/api-catalog")
                .then(|| Reply::json(200, json!({"linkset": [{"service-desc": [{"href": "/x/y"}]}]})))
        },
        |path| {
            (path == "/docs").then(|| page(r#"<script>Scalar.createApiReference('#app', {"url": "\/x\/y"})</script>"#))
        },
        |path| (path == "/redoc").then(|| page("<redoc spec-url='/x/y'></redoc>")),
        |path| match path {
            "/swagger-ui/index.html" => Some(page(r#"<script src="./swagger-initializer.js"></script>"#)),
            "/swagger-ui/swagger-initializer.js" => Some(Reply::bytes(
                200,
                "text/javascript",
                r#"X({ url: "https://petstore.swagger.io/v2/swagger.json", "configUrl" : "/c" })"#,
            )),
            "/c" => Some(Reply::json(200, json!({"urls": [{"url": "/x/y"}]}))),
            _ => None,
        },
    ];
    for server in leads.map(site) {
        let (ocli, url) = (Ocli::new().env("OCLI_T_TOKEN", MARKER), server.url());
        for _ in 0..2 {
            let added = ocli.run(&format!("spec add t {url}")).ok().json();
            assert_eq!([&added["source"], &added["base_url"]], [&format!("{url}/x/y"), &format!("{url}/v9")]);
        }
        assert!(server.received().iter().all(|request| request.method == "GET"));
    }
}

#[test]
fn another_origin_is_asked_only_when_allowed() {
    let elsewhere = site(|_| None);
    let link = format!("<redoc spec-url='{}/x/y'></redoc>", elsewhere.url());
    let server = Server::new(move |_| page(&link));
    let ocli = Ocli::new().env("OCLI_T_TOKEN", MARKER);
    ocli.run(&format!("spec add t {}", server.url())).fails(2, "--allow-origin");
    assert_untouched(&elsewhere);
    ocli.run(&format!("spec add t {} --allow-origin {}", server.url(), elsewhere.url())).ok();
    assert_no_marker_reached(&elsewhere);
}

#[test]
fn an_endless_site_is_given_up_with_what_was_tried() {
    let server = counting(|count, _| page(&format!("<redoc spec-url='/{count}'></redoc>")));
    let error = Ocli::new().run(&format!("spec add t {}", server.url())).fails(2, "No description was found at");
    assert_eq!((server.received().len(), error["details"]["tried"].as_array().unwrap().len()), (100, 99));
}

#[test]
fn a_known_name_needs_no_source() {
    let proxy = Server::new(|_| refusal(403));
    let ocli = Ocli::new().env("HTTPS_PROXY", &proxy.url());
    let all = ocli.run("spec list --available").ok().json();
    assert!(all.as_array().unwrap().len() >= 40);
    ocli.run("spec add strype").fails(2, "did you mean stripe");
    assert!(ocli.run("spec add stripe").stderr.contains("/stripe/openapi/"));
    assert_eq!(calls(&proxy), ["CONNECT raw.githubusercontent.com:443"]);
}
