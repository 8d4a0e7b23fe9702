//! From the words of a line to one command.

use serde_json::json;

use super::fixture::{Api, parameter, things};
use crate::support::{Ocli, Server, description};

fn users() -> Api {
    Api::with_paths(
        json!({"/users": {"get": {"operationId": "listUsers", "parameters": [parameter("q", "query", "string")]}}}),
    )
}

#[test]
fn an_invented_command_or_a_stray_word_is_a_usage_error() {
    let api = users();
    for line in ["users +nope", "users nope", "users nope --help", "users"] {
        api.refuses(line, "list");
    }
    api.refuses("nope list", "users");
    api.refuses("users list hello", "hello");
    api.refuses("users list --q a b", "\"b\"");
    api.refuses("users list --nope x", "--q");
    api.refuses("run users.nope", "users");
    api.refuses("feishu calendar +agenda tomorrow --dry-run", "tomorrow");
}

#[test]
fn every_way_to_name_a_command_sends_the_same_request() {
    let api = users();
    for words in ["users list", "t users list", "run users.list", "run t.users.list", "run listUsers"] {
        assert_eq!(api.sends(&format!("{words} --q=a")).target, "/users?q=a");
    }
}

#[test]
fn reserved_flags_work_anywhere_on_the_line() {
    let api = users();
    for line in [
        "--dry-run --timeout 5 users list --q a",
        "users --dry-run list --timeout=5 --q a",
        "users --timeout 5 list --q a --dry-run",
        "--dry-run api --timeout 5 GET /users?q=a",
    ] {
        assert_eq!(api.run(line).preview()["url"], format!("{}/users?q=a", api.server.url()));
    }
    assert!(api.server.received().is_empty());
}

#[test]
fn a_flag_with_no_value_never_swallows_the_next_flag() {
    users().refuses("users list --q --dry-run", "--q");
}

#[test]
fn after_an_apis_name_the_built_in_words_are_the_vendors() {
    let api = Api::with_paths(json!({
        "/auth.test": {"get": {}},
        "/find": {"get": {"operationId": "search/repos"}},
        "/api.test": {"get": {}},
        "/help.get": {"get": {}},
    }));
    assert_eq!(api.sends("t auth test").target, "/auth.test");
    assert_eq!(api.sends("t search repos").target, "/find");
    assert_eq!(api.sends("t api test").target, "/api.test");
    assert_eq!(api.sends("t help get").target, "/help.get");
    assert_eq!(api.sends("run auth.test").target, "/auth.test");
    assert!(api.run("search repos").ok().json().is_array());
}

#[test]
fn a_command_may_also_be_a_group() {
    let api = Api::with_paths(json!({
        "/a": {"get": {"x-ocli-name": "users.list"}},
        "/b": {"get": {"x-ocli-name": "users.list.mine"}},
    }));
    assert_eq!(api.sends("users list").target, "/a");
    assert_eq!(api.sends("users list mine").target, "/b");
    api.refuses("users list nope", "mine");
}

#[test]
fn the_default_api_comes_from_the_flag_then_the_environment_then_the_config() {
    let api = Api::new(&things());
    for name in ["a", "b"] {
        api.run(&format!("spec add {name} t.json --base-url {}/{name}", api.server.url())).ok();
    }
    assert_eq!(api.sends("things list").target, "/things");
    let api = Api { ocli: api.ocli.env("OCLI_API", "a"), ..api };
    assert_eq!(api.sends("things list").target, "/a/things");
    assert_eq!(api.sends("things list --api b").target, "/b/things");
    assert_eq!(api.sends("t things list").target, "/things");
    api.refuses("things list --api nope", "nope");
}

#[test]
fn under_spec_a_group_is_never_taken_for_a_registered_api() {
    let (api, other) = (Api::new(&things()), Server::ok());
    api.ocli.write("other.json", description(json!({"/t/things": {"get": {}}})).to_string());
    api.run(&format!("--spec other.json --base-url {} t things list", other.url())).ok();
    assert_eq!(other.take_one().target, "/t/things");
}

#[test]
fn text_with_line_breaks_arrives_whole_and_a_dry_run_can_come_from_the_environment() {
    let api = Api::with_fields(json!({"text": {"type": "string"}}));
    assert_eq!(api.run("things create --text 'a\nb' --dry-run").preview()["body"]["text"], "a\nb");
    assert_eq!(api.sends(r"things create --text 'a\nb'").json()["text"], r"a\nb");
    api.ocli.run_with_input("things create --from-file text=-", "a\nb").ok();
    assert_eq!(api.server.take_one().json()["text"], "a\nb");
    api.ocli.env("OCLI_DRY_RUN", "1").run("things create --text a").exits(10);
    assert!(api.server.received().is_empty());
}

#[cfg(unix)]
#[test]
fn an_argument_that_is_not_utf8_is_a_usage_error() {
    use std::os::unix::ffi::OsStrExt;

    use crate::support::Run;

    let api = users();
    let latin1 = std::ffi::OsStr::from_bytes(b"caf\xe9");
    for line in ["", "users", "users list --q", "api GET", "spec add x"] {
        Run::of(line, api.ocli.command(line).arg(latin1).output().unwrap()).fails(2, "UTF-8");
    }
    assert!(api.server.received().is_empty());
    Run::of("users list", api.ocli.command("users list").env("OTHER", latin1).output().unwrap()).ok();
}

#[test]
fn the_built_in_api_works_in_a_fresh_home() {
    let preview = Ocli::new().run("calendar events list --calendar-id primary --dry-run").preview();
    assert_eq!(preview["operation"], "calendar.events.list");
}
