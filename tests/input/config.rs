//! `ocli config`, and what a profile adds to a request.

use serde_json::json;

use super::fixture::{Api, json_body, parameter, things};

fn repos() -> Api {
    Api::with_paths(json!({
        "/repos/{owner}": {"get": {"parameters": [parameter("perPage", "query", "integer")]}},
        "/repos": {"post": {"requestBody": json_body(json!({"properties": {"private": {"type": "boolean"}}}))}},
    }))
}

#[test]
fn a_key_is_set_read_listed_and_unset() {
    let api = Api::new(&things());
    api.run("config set t.timeout 60").ok();
    assert!(api.run("config get t.timeout").ok().stdout.contains("60"));
    assert!(api.run("config list").ok().stdout.contains("t.timeout"));
    api.run("config unset t.timeout").ok();
    assert!(!api.run("config list").ok().stdout.contains("t.timeout"));
}

#[test]
fn an_unknown_key_or_a_wrong_value_is_refused() {
    let api = Api::new(&things());
    let before = api.run("config list").ok().stdout;
    api.refuses("config set t.base_url x", "base-url");
    for (setting, said) in [
        ("t.timeout soon", "seconds"),
        ("t.retries -1", "whole number"),
        ("t.read-only maybe", "true or false"),
        ("t.as admin", "user or bot"),
        ("t.timeout", "VALUE"),
        ("'t.header.a b' 1", "does not name a header"),
    ] {
        api.refuses(&format!("config set {setting}"), said);
    }
    assert_eq!(api.run("config list").ok().stdout, before);
}

#[test]
fn a_default_fills_a_required_flag_that_was_not_given() {
    let api = repos();
    for setting in ["owner 007", "per-page 5", "private true"] {
        api.run(&format!("config set t.default.{setting}")).ok();
    }
    assert_eq!(api.sends("repos get").target, "/repos/007");
    assert_eq!(api.sends(r#"repos get --owner me --params '{"perPage":1}'"#).target, "/repos/me?perPage=1");
    assert_eq!(api.sends("repos create --data {}").json(), json!({}));
    assert_eq!(api.sends(r#"repos create --data '{"private":false}'"#).json(), json!({"private": false}));
}

#[test]
fn a_default_of_the_wrong_type_is_blamed_on_the_profile() {
    let api =
        Api::with_parameters(json!([{"name": "n", "in": "query", "required": true, "schema": {"type": "integer"}}]));
    api.run("config set t.default.n many").ok();
    api.refuses("things list", "default.n");
}

#[test]
fn a_default_for_a_reserved_flag_works_or_is_refused() {
    let api = Api::new(&things());
    if api.run("config set t.default.format yaml").code != 2 {
        assert_eq!(api.run("things list").ok().stdout, "ok: true\n");
    }
}

#[test]
fn a_profiles_header_is_sent_unless_the_line_gives_it() {
    let api = Api::with_parameters(json!([parameter("X-Team", "header", "string")]));
    api.run("config set t.header.X-Team red").ok();
    assert_eq!(api.sends("things list").header("x-team"), Some("red"));
    assert_eq!(api.sends("api GET /other").header("x-team"), Some("red"));
    assert_eq!(api.sends("things list --header 'x-team: blue'").header("x-team"), Some("blue"));
    assert_eq!(api.sends("things list --x-team blue").header("x-team"), Some("blue"));
}

#[test]
fn a_header_from_the_profile_or_the_line_satisfies_a_required_parameter() {
    let api = Api::with_parameters(json!([{"name": "X-Team", "in": "header", "required": true}]));
    assert_eq!(api.sends("things list --header 'X-Team: blue'").header("x-team"), Some("blue"));
    api.run("config set t.header.X-Team red").ok();
    assert_eq!(api.sends("things list").header("x-team"), Some("red"));
}

#[test]
fn a_profiles_header_wins_over_the_descriptions_default() {
    let version = json!({"name": "X-Version", "in": "header", "required": true, "schema": {"default": "old"}});
    let api = Api::with_parameters(json!([version]));
    api.run("config set t.header.X-Version new").ok();
    assert_eq!(api.sends("things list").header("x-version"), Some("new"));
}

#[test]
fn a_named_profile_falls_back_to_the_apis_keys_but_for_headers() {
    let api = repos();
    for setting in ["default.owner me", "default.per-page 5", "header.X-Team red", "default.owner work --profile work"]
    {
        api.run(&format!("config set t.{setting}")).ok();
    }
    let request = api.sends("repos get --profile work");
    assert_eq!((&*request.target, request.header("x-team")), ("/repos/work", None));
    api.refuses("repos get --profile wrok", "work");
}

#[test]
fn the_profile_comes_from_the_flag_then_the_environment_then_the_config() {
    let api = repos();
    for name in ["flag", "environment", "config"] {
        api.run(&format!("config set t.default.owner {name} --profile {name}")).ok();
    }
    api.run("config set t.profile config").ok();
    assert_eq!(api.sends("repos get").target, "/repos/config");
    let api = Api { ocli: api.ocli.env("OCLI_PROFILE", "environment"), ..api };
    assert_eq!(api.sends("repos get").target, "/repos/environment");
    assert_eq!(api.sends("repos get --profile flag").target, "/repos/flag");
}

#[test]
fn comments_survive_a_change() {
    let api = Api::new(&things());
    let file = api.ocli.write("../home/config/config.toml", "# Mine\n[apis.t]\n# Slow\ntimeout = 5 # seconds\n");
    api.run("config set t.timeout 9").ok();
    let text = std::fs::read_to_string(file).unwrap();
    assert!(["# Mine", "# Slow", "timeout = 9", "# seconds"].iter().all(|kept| text.contains(kept)), "{text}");
}

#[test]
fn a_broken_config_file_stops_calls_and_is_left_alone() {
    let api = Api::new(&things());
    for (content, cause) in [("[apis.t]\ntimeout = \n", "line 2"), ("[apis.t]\nraed-only = true\n", "raed-only")] {
        let file = api.ocli.write("../home/config/config.toml", content);
        api.run("t things list").fails(1, cause);
        api.run("config set t.retries 1").fails(1, "config.toml");
        assert_eq!(std::fs::read_to_string(file).unwrap(), content);
    }
}
