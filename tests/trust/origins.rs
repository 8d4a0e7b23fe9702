//! A credential goes only to its API's origins.

use serde_json::{Value, json};

use super::fixtures::*;
use super::provider::*;
use crate::support::{Ocli, Reply, Server};

fn in_each_place() -> [Value; 4] {
    [
        json!({"type": "http", "scheme": "bearer"}),
        api_key("header", "X-API-Key"),
        api_key("query", "sig"),
        api_key("cookie", "s"),
    ]
    .map(|scheme| secured(json!({"key": scheme}), json!([{"key": []}])))
}

fn redirect(status: u16, to: &str) -> Reply {
    Reply::bytes(status, "text/plain", "").header("location", to)
}

fn served_at(server: &Server) -> Value {
    with(shop(), json!({"servers": [{"url": server.url()}]}))
}

/// Registers a description with no base URL, so that its own servers count.
fn register(document: &Value) -> Ocli {
    let ocli = Ocli::new();
    ocli.write("t.json", document.to_string());
    ocli.run("spec add t t.json").ok();
    ocli.run("spec use t").ok();
    ocli
}

#[test]
fn a_redirect_to_another_origin_carries_no_credential_of_any_kind() {
    let other = Server::ok();
    let elsewhere = other.url();
    // It repeats the query, as many servers do.
    let server = Server::new(move |request| {
        redirect(if request.method == "GET" { 302 } else { 307 }, &format!("{elsewhere}{}", request.target))
    });
    for document in in_each_place() {
        let ocli = open(&document, &server).env("OCLI_T_TOKEN", MARKER);
        set(&ocli, "header.X-Team", MARKER);
        for line in GETS.into_iter().chain(CREATES) {
            ocli.run(&format!("{line} --header 'X-Own: {MARKER}'")).ok();
        }
    }
    assert_eq!(other.received().len(), 24);
    assert_no_marker_reached(&other);
}

#[test]
fn a_redirect_within_the_origin_keeps_the_credential() {
    let server = Server::scripted(vec![redirect(302, "/items/8"), made(8)]);
    assert_eq!(authorization(&open_shop(&server).env("OCLI_T_TOKEN", "abc"), &server, "").unwrap(), "Bearer abc");
}

#[test]
fn another_origin_cannot_borrow_the_credential_by_redirecting_back() {
    let other = Server::new(|request| redirect(302, &format!("{}/items/8", request.query("back").unwrap())));
    let elsewhere = other.url();
    let server = counting(move |earlier, request| match earlier {
        0 => redirect(302, &format!("{elsewhere}/?back={}", request.origin())),
        _ => made(8),
    });
    assert_eq!(authorization(&open_shop(&server).env("OCLI_T_TOKEN", MARKER), &server, ""), None);
}

#[test]
fn a_next_page_on_another_origin_gets_no_credential() {
    let other = Server::new(|_| Reply::json(200, json!([2])));
    let elsewhere = other.url();
    let server = Server::new(move |request| {
        let query = request.query("sig").map(|key| format!("&sig={key}")).unwrap_or_default();
        Reply::json(200, json!([1])).header("link", &format!(r#"<{elsewhere}/orders?page=2{query}>; rel="next""#))
    });
    for document in in_each_place() {
        let ocli = open(&document, &server).env("OCLI_T_TOKEN", MARKER);
        set(&ocli, "header.X-Team", MARKER);
        ocli.run(&format!("orders list --page-all --header 'X-Own: {MARKER}'"));
        ocli.run("api GET /orders --page-all");
    }
    assert_no_marker_reached(&other);
}

#[test]
fn a_base_url_flag_takes_no_credential_or_profile_header_along_and_the_refusal_says_so() {
    let (server, other) = (Server::ok(), Server::new(|_| refusal(401)));
    for document in in_each_place() {
        let ocli = open(&document, &server);
        log_in_with(&ocli, MARKER);
        set(&ocli, "header.X-Team", MARKER);
        let elsewhere =
            |ocli: &Ocli, line| ocli.run(&format!("{line} --base-url {}", other.url())).fails(4, "base-url");
        GETS.into_iter().for_each(|line| drop(elsewhere(&ocli, line)));
        elsewhere(&ocli.env("OCLI_T_TOKEN", MARKER), GETS[1]);
    }
    assert_no_marker_reached(&other);
}

#[test]
fn the_base_url_variable_moves_a_token_from_the_environment_and_never_a_stored_one() {
    let (server, other) = (Server::ok(), Server::ok());
    let ocli = open_shop(&server);
    log_in_with(&ocli, MARKER);
    let ocli = ocli.env("OCLI_T_BASE_URL", &other.url());
    assert_eq!(authorization(&ocli, &other, ""), None);
    assert_eq!(authorization(&ocli.env("OCLI_T_TOKEN", "given"), &other, "").unwrap(), "Bearer given");
}

#[test]
fn the_base_url_variable_moves_neither_a_refresh_token_nor_a_stored_client_secret() {
    let (provider, other) = (Provider::new(), Provider::new());
    let ocli = provider.client().env("OCLI_T_CLIENT_SECRET", MARKER);
    set(&ocli, "auth.client-auth", "body");
    log_in(&ocli, "");
    age(&ocli, 4000);
    let ocli = ocli.env("OCLI_T_CLIENT_SECRET", "").env("OCLI_T_BASE_URL", &other.server.url());
    for line in [GETS[1], "auth check", "auth login", "auth login --flow client", "auth logout"] {
        ocli.run(line);
    }
    assert_no_marker_reached(&other.server);
    assert!(!other.server.received().iter().any(|request| request.text().contains("-token-")));
}

#[test]
fn a_token_endpoint_that_redirects_does_not_pass_the_secret_on() {
    let (provider, other) = (Provider::new(), Server::ok());
    let ocli = provider.client().env("OCLI_T_CLIENT_SECRET", MARKER);
    provider.state().token_replies.push_back(redirect(307, &other.url()));
    assert_ne!(ocli.run("auth login --flow client").code, 0);
    assert_untouched(&other);
}

#[test]
fn a_raw_call_to_another_origin_is_refused() {
    let (server, other) = (Server::ok(), Server::ok());
    let (ocli, url) = (open_shop(&server).env("OCLI_T_TOKEN", MARKER), other.url());
    let host = url.trim_start_matches("http://");
    for target in [format!("{url}/items"), format!("//{host}/items"), format!("{}@{host}/items", server.url())] {
        ocli.run(&format!("api GET {target}")).exits(2);
    }
    ocli.run(&format!("api GET @{host}/items"));
    assert_untouched(&other);
}

#[test]
fn an_unregistered_description_gets_only_its_own_variable_and_cannot_choose_where_it_goes() {
    let server = Server::ok();
    let ocli = open_shop(&server).env("OCLI_T_TOKEN", MARKER);
    log_in_with(&ocli, MARKER);
    ocli.write("t.json", served_at(&server).to_string());
    let named = format!("--spec t.json --base-url {}", server.url());
    assert_eq!(authorization(&ocli, &server, &named), None);
    let ocli = ocli.env("OCLI_TOKEN", "given").env("OCLI_T_TOKEN", "");
    assert_eq!(authorization(&ocli, &server, "--spec t.json"), None);
    assert_eq!(authorization(&ocli, &server, &named).unwrap(), "Bearer given");
    ocli.run("auth logout").ok();
    assert_eq!(authorization(&ocli, &server, ""), None);
}

#[test]
fn the_host_of_a_description_does_not_get_the_token_of_the_base_url() {
    let (server, host) = (Server::ok(), Server::scripted(vec![refusal(401), Reply::json(200, shop())]));
    let ocli = Ocli::new().env("OCLI_TOKEN", MARKER).env("OCLI_T_TOKEN", MARKER);
    ocli.run(&format!("spec add t {}/t.json --base-url {}", host.url(), server.url()));
    ocli.run(&format!("items list --spec {}/t.json --base-url {}", host.url(), server.url()));
    assert_no_marker_reached(&host);
}

#[test]
fn a_reference_to_another_origin_is_fetched_without_the_credential() {
    let other = Server::new(|_| Reply::json(200, json!({"get": operation("parts.list")})));
    let mut document = shop();
    document["paths"]["/parts"] = json!({"$ref": format!("{}/parts.json", other.url())});
    let server = Server::new(move |request| match request.header("authorization") {
        Some(_) => Reply::json(200, document.clone()),
        None => refusal(401),
    });
    let (ocli, source) = (Ocli::new().env("OCLI_T_TOKEN", MARKER).env("OCLI_TOKEN", MARKER), server.url() + "/t.json");
    ocli.run(&format!("parts list --spec {source}"));
    ocli.run(&format!("spec add t {source} --header 'X-Own: {MARKER}' --allow-origin {}", other.url())).ok();
    ocli.run("spec update t").ok();
    assert!(!other.received().is_empty());
    assert_no_marker_reached(&other);
    assert!(!files(&ocli.home()).values().any(|content| content.contains(MARKER)));
}

#[test]
fn an_update_that_would_send_credentials_somewhere_new_needs_yes() {
    let (server, other) = (Server::ok(), Server::ok());
    let ocli = register(&served_at(&server));
    log_in_with(&ocli, MARKER);
    let mut on_one_operation = served_at(&server);
    on_one_operation["paths"]["/items/{id}"]["get"]["servers"] = json!([{"url": other.url()}]);
    let by_variable =
        with(shop(), json!({"servers": [{"url": "{at}", "variables": {"at": {"default": other.url()}}}]}));
    for moved in [on_one_operation, by_variable, served_at(&other)] {
        ocli.write("t.json", moved.to_string());
        ocli.run("spec update t").fails(7, "--yes");
        ocli.run("spec add t t.json").fails(7, "--yes");
        ocli.run(GETS[1]).ok();
    }
    assert_untouched(&other);
    ocli.run("spec update t --yes").ok();
    assert_eq!(authorization(&ocli, &other, ""), Some(format!("Bearer {MARKER}")));
}

#[test]
fn an_update_that_moves_the_token_endpoint_needs_yes_even_with_a_base_url() {
    let (provider, other) = (Provider::new(), Server::ok());
    let ocli = provider.client().env("OCLI_T_CLIENT_SECRET", MARKER);
    ocli.write("t.json", oauth_shop().to_string().replace(r#""/token""#, &format!(r#""{}/token""#, other.url())));
    ocli.run("spec update t").fails(7, "--yes");
    ocli.run("items list --as bot").ok();
    assert_untouched(&other);
}

#[test]
fn an_update_from_another_host_sends_it_nothing_and_does_not_make_it_the_server() {
    let (first, second) = (Server::new(|_| Reply::json(200, shop())), Server::new(|_| Reply::json(200, shop())));
    let ocli = Ocli::new().env("OCLI_API", "t");
    ocli.run(&format!("spec add t {}/t.json", first.url())).ok();
    log_in_with(&ocli, MARKER);
    ocli.run(&format!("spec update t {}/t.json", second.url())).fails(7, "--yes");
    ocli.run(GETS[1]).ok();
    assert_no_marker_reached(&second);
}

#[test]
fn the_base_url_flag_of_an_update_does_not_move_a_stored_credential_unasked() {
    let (server, other) = (Server::ok(), Server::new(|_| Reply::json(200, shop())));
    let ocli = open_shop(&server);
    log_in_with(&ocli, MARKER);
    let update = format!("spec update t {0}/t.json --base-url {0}", other.url());
    ocli.run(&format!("{update} --dry-run"));
    ocli.run(&update);
    assert_no_marker_reached(&other);
}

#[test]
fn plain_http_beyond_loopback_gets_a_credential_only_when_the_user_names_it() {
    let ocli =
        register(&with(shop(), json!({"servers": [{"url": "http://shop.invalid"}]}))).env("OCLI_T_TOKEN", MARKER);
    assert_eq!(ocli.run("items list --dry-run").preview()["headers"].get("authorization"), None);
    set(&ocli, "base-url", "http://shop.invalid");
    assert_eq!(ocli.run("items list --dry-run").preview()["headers"]["authorization"], "Bearer ***");
}
