//! A credential goes where the description, or the profile, says.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::{Ocli, Received, Server};

fn every_scheme(security: Value) -> Value {
    let schemes = json!({
        "bearer": {"type": "http", "scheme": "bearer"},
        "basic": {"type": "http", "scheme": "basic"},
        "header": api_key("header", "X-Shop"),
        "query": api_key("query", "sig"),
        "cookie": api_key("cookie", "session"),
        "named": api_key("header", "Authorization"),
        "prefixed": with(api_key("header", "Authorization"), json!({"x-ocli-prefix": "token"})),
        "oauth": {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": "/token", "scopes": {}}}},
        "openid": {"type": "openIdConnect", "openIdConnectUrl": "/.well-known/openid-configuration"},
    });
    secured(schemes, security)
}

/// Each place in which a credential could be, with what is there.
fn carried(request: &Received) -> Vec<String> {
    let headers = ["authorization", "x-shop", "x-api-key", "cookie"];
    let headers = headers.iter().filter_map(|name| Some(format!("{name}: {}", request.header(name)?)));
    headers.chain(request.query("sig").map(|value| format!("?sig={value}"))).collect()
}

#[track_caller]
fn sent(ocli: &Ocli, server: &Server, line: &str) -> Vec<String> {
    ocli.run(line).ok();
    carried(&server.take_one())
}

#[test]
fn a_token_goes_where_its_scheme_says_in_every_tier() {
    let server = Server::ok();
    for (scheme, expected) in [
        ("bearer", "authorization: Bearer a+b&c"),
        ("oauth", "authorization: Bearer a+b&c"),
        ("openid", "authorization: Bearer a+b&c"),
        ("named", "authorization: Bearer a+b&c"),
        ("prefixed", "authorization: token a+b&c"),
        ("header", "x-shop: a+b&c"),
        ("query", "?sig=a+b&c"),
        ("cookie", "cookie: session=a+b&c"),
    ] {
        let ocli = open(&every_scheme(json!([{scheme: []}])), &server).env("OCLI_T_TOKEN", "a+b&c");
        for line in GETS.into_iter().chain(["api GET /undescribed"]) {
            assert_eq!(sent(&ocli, &server, line), [expected], "{scheme}: {line}");
        }
    }
}

#[test]
fn basic_takes_a_name_and_password_from_the_environment_or_the_store() {
    let server = Server::ok();
    let ocli = open(&every_scheme(json!([{"bearer": []}, {"basic": []}])), &server);
    let ocli = ocli.env("OCLI_T_USERNAME", "ann").env("OCLI_T_PASSWORD", "p:é w ");
    assert_eq!(authorization(&ocli, &server, ""), Some(basic("ann:p:é w ")));

    let ocli = open(&every_scheme(json!([{"basic": []}])), &server);
    log_in_with(&ocli, "bob:word\n");
    assert_eq!(authorization(&ocli, &server, ""), Some(basic("bob:word")));
}

#[test]
fn with_no_scheme_a_token_is_a_bearer_unless_it_has_its_own_word() {
    let server = Server::ok();
    for (token, expected) in [("abc", "Bearer abc"), ("token abc", "token abc"), ("Bearer abc", "Bearer abc")] {
        assert_eq!(authorization(&open_shop(&server).env("OCLI_T_TOKEN", token), &server, "").unwrap(), expected);
    }
}

#[test]
fn of_several_alternatives_a_token_takes_bearer_then_a_header_then_the_query() {
    let server = Server::ok();
    for (security, expected) in [
        (json!([{"query": []}, {"basic": []}, {"header": []}, {"bearer": []}]), "authorization: Bearer abc"),
        (json!([{"query": []}, {"basic": []}, {"header": []}]), "x-shop: abc"),
        (json!([{"basic": []}, {"query": []}]), "?sig=abc"),
    ] {
        let ocli = open(&every_scheme(security), &server).env("OCLI_T_TOKEN", "abc");
        assert_eq!(sent(&ocli, &server, GETS[1]), [expected]);
    }
}

#[test]
fn schemes_that_are_needed_together_each_get_their_own_credential() {
    let server = Server::ok();
    let document = every_scheme(json!([{"bearer": [], "header": []}]));
    let ocli = open(&document, &server).env("OCLI_T_TOKEN", "one");
    assert_eq!(sent(&ocli, &server, GETS[1]), ["authorization: Bearer one"]);
    let refusing = Server::new(|_| refusal(401));
    open(&document, &refusing).env("OCLI_T_TOKEN", "one").run(GETS[1]).fails(4, "OCLI_T_TOKEN_HEADER");
    let ocli = ocli.env("OCLI_T_TOKEN_HEADER", "two");
    assert_eq!(sent(&ocli, &server, GETS[1]), ["authorization: Bearer one", "x-shop: two"]);

    let ocli = open(&document, &server);
    ocli.run_with_input("auth login --with-token --scheme header", "four").ok();
    ocli.run_with_input("auth login --with-token --scheme bearer", "three").ok();
    assert_eq!(sent(&ocli, &server, GETS[1]), ["authorization: Bearer three", "x-shop: four"]);
}

#[test]
fn storing_the_plain_token_keeps_the_keys_of_other_schemes() {
    let server = Server::ok();
    let ocli = open(&every_scheme(json!([{"bearer": [], "header": []}])), &server);
    ocli.run_with_input("auth login --with-token --scheme header", "two").ok();
    log_in_with(&ocli, "one");
    assert_eq!(sent(&ocli, &server, GETS[1]), ["authorization: Bearer one", "x-shop: two"]);
}

#[test]
fn a_public_operation_gets_no_credential_and_an_optional_one_works_either_way() {
    let server = Server::ok();
    let mut document = every_scheme(json!([{"header": []}]));
    document["paths"]["/items/{id}"]["get"]["security"] = json!([]);
    document["paths"]["/items"]["get"]["security"] = json!([{}, {"header": []}]);
    let ocli = open(&document, &server);
    for line in GETS.into_iter().chain(["items list"]) {
        assert_eq!(sent(&ocli, &server, line), [""; 0], "{line}");
    }
    let ocli = ocli.env("OCLI_T_TOKEN", "abc");
    for line in GETS {
        assert_eq!(sent(&ocli, &server, line), [""; 0], "{line}");
    }
    assert_eq!(sent(&ocli, &server, "items list"), ["x-shop: abc"]);
}

#[test]
fn an_optional_credential_is_not_demanded_where_others_are() {
    let server = Server::ok();
    let mut document = with(every_scheme(json!([{"header": []}])), json!({"x-ocli-login-required": true}));
    document["paths"]["/items"]["get"]["security"] = json!([{}, {"header": []}]);
    let ocli = open(&document, &server);
    ocli.run("orders list").fails(4, "auth login");
    assert_eq!(sent(&ocli, &server, "items list"), [""; 0]);
}

#[test]
fn a_parameter_that_carries_the_credential_is_filled_and_has_no_flag() {
    let server = Server::ok();
    let mut document = every_scheme(json!([{"query": []}]));
    document["paths"]["/orders"]["get"]["parameters"] =
        json!([with(parameter("sig", "query"), json!({"required": true}))]);
    let ocli = open(&document, &server).env("OCLI_T_TOKEN", "abc");
    assert_eq!(sent(&ocli, &server, "orders list"), ["?sig=abc"]);
    ocli.run("orders list --sig x").exits(2);
}

#[test]
fn the_profile_overrides_what_the_description_says() {
    let server = Server::ok();
    let as_basic = format!("authorization: {}", basic("abc:"));
    type Settings = &'static [(&'static str, &'static str)];
    let cases: [(Settings, &[&str]); 8] = [
        (&[("scheme", "query")], &["?sig=abc"]),
        (&[("prefix", "Key")], &["authorization: Key abc"]),
        (&[("prefix", "")], &["authorization: abc"]),
        (&[("type", "none")], &[]),
        (&[("type", "basic")], &[&as_basic]),
        (&[("type", "api-key"), ("name", "X-API-Key")], &["x-api-key: abc"]),
        (&[("type", "api-key"), ("in", "query"), ("name", "sig")], &["?sig=abc"]),
        (&[("type", "api-key"), ("in", "cookie"), ("name", "s")], &["cookie: s=abc"]),
    ];
    for (settings, expected) in cases {
        let ocli = open(&every_scheme(json!([{"bearer": []}, {"query": []}])), &server).env("OCLI_T_TOKEN", "abc");
        settings.iter().for_each(|(key, value)| set(&ocli, &format!("auth.{key}"), value));
        assert_eq!(sent(&ocli, &server, GETS[1]), expected, "{settings:?}");
    }
}

#[test]
fn a_token_with_a_line_end_inside_is_never_sent() {
    let server = Server::ok();
    let run = open_shop(&server).env("OCLI_T_TOKEN", &format!("{MARKER}\r\nX-Extra: 1")).run("items list --verbose");
    assert!(run.code != 0 && !run.stderr.contains(MARKER), "{}", run.stderr);
    assert_untouched(&server);
}
