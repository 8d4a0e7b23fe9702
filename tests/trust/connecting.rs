//! Schemes, providers and proxies as real ones have them.

use base64::Engine;
use serde_json::{Value, json};

use super::fixtures::*;
use super::provider::*;
use crate::support::{Ocli, Reply, Server};

fn with_scheme(scheme: Value) -> Value {
    secured(json!({"only": scheme}), json!([{"only": []}]))
}

#[test]
fn a_key_named_authorization_gets_the_word_that_its_scheme_gives() {
    let server = Server::ok();
    for (about, expected) in [
        ("Token-based authentication with required prefix \"Token\"", "Token abc"),
        ("Send `Authorization: SSWS {api_token}`", "SSWS abc"),
        ("In the form `Api-Key <key>`", "Api-Key abc"),
        ("Your key", "Bearer abc"),
    ] {
        let scheme = with(api_key("header", "Authorization"), json!({"description": about}));
        let ocli = open(&with_scheme(scheme), &server).env("OCLI_T_TOKEN", "abc");
        assert_eq!(authorization(&ocli, &server, "").as_deref(), Some(expected));
    }
    let refusing = Server::new(|_| refusal(401).header("www-authenticate", "Knox"));
    let ocli = open(&with_scheme(api_key("header", "Authorization")), &refusing).env("OCLI_T_TOKEN", "abc");
    ocli.run(GETS[1]).fails(4, "t.auth.prefix Knox");
}

#[test]
fn a_password_is_not_sent_as_basic_where_digest_is_asked_for() {
    let server = Server::ok();
    let document = with_scheme(json!({"type": "http", "scheme": "digest"}));
    open(&document, &server).env("OCLI_T_USERNAME", "u").env("OCLI_T_PASSWORD", MARKER).run(GETS[1]).fails(4, "digest");
    open(&document, &server).env("OCLI_T_TOKEN", "u:p").run(GETS[1]).fails(4, "digest");
    assert_untouched(&server);
}

#[cfg(unix)]
#[test]
fn a_commands_token_is_kept_until_it_is_rejected_or_the_surroundings_change() {
    let server = counting(|count, _| if count == 4 { refusal(401) } else { made(1) });
    let ocli = open_shop(&server);
    set(&ocli, "token-command", "echo >>runs; echo token-$(grep -c '' runs)");
    (0..6).for_each(|_| drop(ocli.run(GETS[1]).ok()));
    assert_eq!(authorization(&ocli, &server, "").as_deref(), Some("Bearer token-2"));
    assert_eq!(authorization(&ocli.env("ACCOUNT", "other"), &server, "").as_deref(), Some("Bearer token-3"));
}

#[test]
fn an_app_asks_its_own_endpoint_for_the_operations_scopes_with_the_extra_fields() {
    let (provider, mut document) = (Provider::new(), oauth_shop());
    let flows = &mut document["components"]["securitySchemes"]["oauth"]["flows"];
    flows["authorizationCode"]["tokenUrl"] = "/users-only".into();
    let ocli = open(&document, &provider.server).env("OCLI_T_CLIENT_ID", "app").env("OCLI_T_CLIENT_SECRET", MARKER);
    set(&ocli, "auth.param.audience", "https://shop");
    ["items list", "items list", CREATES[1], "items list"].iter().for_each(|line| drop(ocli.run(line).ok()));
    let asked = provider
        .requests_to("/token")
        .iter()
        .map(|request| ["scope", "audience"].map(|name| field(request, name).unwrap()).join(" "))
        .collect::<Vec<_>>();
    assert_eq!(asked, ["items:read https://shop", "items:read items:write https://shop"]);
}

/// A provider whose issuer has a path, and whose metadata is where RFC 8414 puts it.
fn issuer_at(named: &'static str) -> (Server, Ocli) {
    let server = Server::new(move |request| match (request.path(), request.origin()) {
        ("/.well-known/oauth-authorization-server/realm", at) => Reply::json(
            200,
            json!({
                "issuer": format!("{at}{named}"), "token_endpoint": format!("{at}/token"), "authorization_endpoint": format!("{at}/ask"),
                "scopes_supported": ["offline_access"], "authorization_response_iss_parameter_supported": true,
            }),
        ),
        ("/token", _) => Reply::json(200, json!({"access_token": "granted"})),
        _ => refusal(404),
    });
    let ocli = open_shop(&server).env("OCLI_T_CLIENT_ID", "app");
    set(&ocli, "auth.issuer", &format!("{}/realm", server.url()));
    (server, ocli)
}

#[test]
fn an_issuer_must_be_the_one_asked_for_and_keep_its_promise() {
    issuer_at("/another").1.run("auth login").fails(4, "another issuer");
    let (server, ocli) = issuer_at("/realm");
    set(&ocli, "auth.redirect-uri", "https://app.example");
    set(&ocli, "auth.param.prompt", "");
    let url: url::Url = ocli.run("auth login").ok().json()["url"].as_str().unwrap().parse().unwrap();
    let asked = |name: &str| url.query_pairs().find(|(own, _)| own == name).map(|(_, value)| value.into_owned());
    assert_eq!((asked("redirect_uri").as_deref(), asked("prompt")), (Some("https://app.example"), None));
    let back = format!("https://app.example?code=c&state={}", asked("state").unwrap());
    ocli.run_with_input("auth login --resume --with-callback", &back).fails(2, "another login");
    ocli.run_with_input("auth login --resume --with-callback", format!("{back}&iss={}/realm", server.url())).ok();
}

#[test]
fn a_service_account_signs_its_own_assertion() {
    use ring::signature::{
        ECDSA_P256_SHA256_FIXED, ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair, KeyPair, UnparsedPublicKey,
    };
    let (provider, random) = (Provider::new(), ring::rand::SystemRandom::new());
    let key = EcdsaKeyPair::generate_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, &random).unwrap();
    let pem = format!(
        "-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n",
        base64::prelude::BASE64_STANDARD.encode(&key)
    );
    let (ocli, token_url) = (open_shop(&provider.server), format!("{}/token", provider.server.url()));
    ocli.write(
        "account.json",
        json!({"client_email": "robot@example.com", "private_key": pem, "token_uri": token_url}).to_string(),
    );
    set(&ocli, "auth.key-file", "account.json");
    ocli.run("auth login --flow jwt --scope read").ok();
    provider.state().rejects_latest = true;
    ocli.run(GETS[1]).ok();

    let assertion = field(&provider.requests_to("/token")[1], "assertion").unwrap();
    let (signed, signature) = assertion.rsplit_once('.').unwrap();
    let decoded = |part| base64::prelude::BASE64_URL_SAFE_NO_PAD.decode(part).unwrap();
    let pair = EcdsaKeyPair::from_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, key.as_ref(), &random).unwrap();
    UnparsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, pair.public_key())
        .verify(signed.as_bytes(), &decoded(signature))
        .unwrap();
    let claims: Value = serde_json::from_slice(&decoded(signed.split_once('.').unwrap().1)).unwrap();
    assert_eq!([&claims["iss"], &claims["aud"], &claims["scope"]], ["robot@example.com", &token_url, "read"]);
}

#[test]
fn a_description_alone_cannot_have_aws_keys_used_outside_aws() {
    let server = Server::ok();
    let scheme = with(api_key("header", "Authorization"), json!({"x-amazon-apigateway-authtype": "awsSigv4"}));
    let ocli = Ocli::new();
    ocli.write("t.json", with(with_scheme(scheme), json!({"servers": [{"url": server.url()}]})).to_string());
    ocli.write("keys", format!("[work]\naws_access_key_id = AKID\naws_secret_access_key = {MARKER}\n"));
    let ocli =
        ocli.env("AWS_SHARED_CREDENTIALS_FILE", "keys").env("AWS_PROFILE", "work").env("AWS_REGION", "eu-west-1");
    ["spec add t t.json", "spec use t"].iter().for_each(|line| drop(ocli.run(line).ok()));
    assert_eq!(authorization(&ocli, &server, ""), None);
    set(&ocli, "base-url", &server.url());
    set(&ocli, "auth.service", "execute-api");
    assert!(authorization(&ocli, &server, "").unwrap().contains("/eu-west-1/execute-api/aws4_request"));
}

#[test]
fn a_login_is_no_way_past_policy() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    set(&ocli, "read-only", "true");
    ocli.run_with_input("auth login --via items.create", "u:p").fails(7, "read-only");
    ocli.run_with_input("auth login --via 'DELETE /items/7'", "u:p").fails(2, "destructive");
    assert_untouched(&server);
}

#[test]
fn a_socks_proxy_is_used_and_an_exception_may_have_a_port() {
    use std::io::{Read, Write};
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy = format!("socks5h://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, mut buffer) = (listener.accept().unwrap().0, [0; 4096]);
        for answer in [&[5, 0][..], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0], b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{}"]
        {
            assert!(stream.read(&mut buffer).unwrap() > 0);
            stream.write_all(answer).unwrap();
        }
    });
    let ocli = open_shop(&Server::ok()).env("ALL_PROXY", &proxy).env("OCLI_T_BASE_URL", "http://shop.invalid:8080");
    ocli.run(GETS[1]).ok();
    let unused = Server::ok();
    ocli.env("ALL_PROXY", &unused.url())
        .env("NO_PROXY", "shop.invalid:8080")
        .run("items get --id 7 --retries 0")
        .exits(6);
    assert_untouched(&unused);
}

#[test]
fn a_steps_url_on_another_origin_gets_no_credential() {
    let elsewhere = Server::ok();
    let url = format!("{}/put?sig=1", elsewhere.url());
    let server = Server::new(move |_| Reply::json(200, json!({"to": url})));
    let ocli = open_shop(&server).env("OCLI_T_TOKEN", MARKER);
    shortcut(
        &ocli,
        "items/hand-on",
        "summary: x\nsteps:\n- {id: place, call: items.list}\n- {call: items.create, url: $steps.place.to}",
    );
    ocli.run(&format!("items +hand-on --header 'X-Key: {MARKER}'")).ok();
    assert_eq!(calls(&elsewhere), ["POST /put?sig=1"]);
    assert_no_marker_reached(&elsewhere);
}

fn with_login(fields: Value) -> Value {
    let mut document = shop();
    document["paths"]["/login"] =
        json!({"post": with(operation("login"), json!({"requestBody": body("application/json", fields)}))});
    document["paths"]["/refresh"] = json!({"post": operation("refresh")});
    document
}

#[test]
fn a_strangers_cookie_is_no_login() {
    let refusals: [fn() -> Reply; 3] = [
        || Reply::json(200, json!({"code": 500, "msg": "no"})),
        || Reply::json(200, json!({"mfa_required": true, "mfa_token": MARKER})),
        || Reply::bytes(302, "text/html", "").header("location", "/oops"),
    ];
    for refusal in refusals {
        let server = Server::new(move |request| match request.path() {
            "/login" => refusal().header("set-cookie", "session=anonymous"),
            _ => Reply::bytes(200, "text/html", "<p>Invalid username or password</p>"),
        });
        let ocli = open(&with_login(json!({"email": {}, "password": {}})), &server);
        let error = ocli.run_with_input("auth login --via login", "a:wrong").fails(4, "refused");
        assert!(!error.to_string().contains(MARKER));
        ocli.run("auth check").exits(4);
    }
}

#[test]
fn a_nested_login_is_filled_and_renewed_and_none_of_its_secrets_is_kept() {
    let server = Server::new(|request| match (request.path(), request.header("authorization")) {
        ("/login", _) if request.header("x-xsrf-token").is_none() => {
            Reply::json(419, json!({"message": "CSRF token mismatch"})).header("set-cookie", "XSRF-TOKEN=x")
        }
        ("/login", _) => Reply::json(200, json!({"access_token": "first-token", "refresh_token": "to-renew"})),
        ("/refresh", Some("Bearer to-renew")) => Reply::json(200, json!({"access_token": "second-token"})),
        (_, Some("Bearer second-token")) => made(1),
        _ => refusal(401),
    });
    let object = |fields: Value| json!({"type": "object", "properties": fields});
    let user = object(json!({"domain": object(json!({"name": {}})), "name": {}, "password": {}}));
    let ocli = open(&with_login(json!({"auth": object(json!({"user": user})), "otp": {}})), &server);
    let line = format!(r#"auth login --via login --data '{{"otp":"{MARKER}"}}'"#);
    ocli.run_with_input(&line, format!("ann:{MARKER}")).ok();
    assert_eq!(
        server.received()[1].json(),
        json!({"otp": MARKER, "auth": {"user": {"name": "ann", "password": MARKER}}})
    );
    ocli.run(GETS[1]).ok();
    assert!(!files(&ocli.home()).values().any(|content| content.contains(MARKER)));
    ocli.env("OCLI_T_USERNAME", "bob").env("OCLI_T_PASSWORD", "bobs").run(GETS[1]).fails(4, "another user");
}
