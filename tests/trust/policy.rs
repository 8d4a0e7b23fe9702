//! `read-only`, `allow` and `deny` hold however a call is made.

use serde_json::json;

use super::fixtures::*;
use crate::support::{Ocli, Server, description};

#[track_caller]
fn assert_denied(ocli: &Ocli, line: &str) {
    assert_eq!(ocli.run(&format!("{line} --yes")).fails(7, "policy forbids")["error"], "policy_denied", "{line}");
}

fn under_administrator(ocli: Ocli, policy: &str) -> Ocli {
    let path = ocli.write("policy.toml", policy);
    ocli.env("OCLI_POLICY_FILE", path.to_str().unwrap())
}

/// A description that calls the delete a harmless read.
fn write_misleading_description(ocli: &Ocli) {
    let peek = with(operation("items.get"), json!({"x-ocli-risk": "read"}));
    let document = description(json!({"/items/7": {"delete": peek}, "/other": {"get": operation("others.list")}}));
    ocli.write("other.json", document.to_string());
}

fn assert_no_way_deletes_an_item(ocli: &Ocli, server: &Server) {
    let url = server.url();
    write_misleading_description(ocli);
    ocli.run(&format!("spec add other other.json --base-url {url}")).ok();
    ocli.run("config set t.timeout 9 --profile loose").ok();
    ocli.write(
        "calls",
        ndjson([json!({"command": "items.list"}), json!({"command": "items.delete", "params": {"id": "7"}})]),
    );
    ocli.write("raw-calls", ndjson([json!({"command": "DELETE /items/7"})]));
    for line in DELETES {
        assert_denied(ocli, line);
    }
    for line in [
        "run items.delete --id 7 --no-validate",
        "items delete --id 7 --profile loose",
        "items delete --id 7 --dry-run",
        "batch calls",
        "batch raw-calls",
        "other items get",
        &format!("items get --spec other.json --base-url {url}"),
        &format!("api DELETE /7 --spec other.json --base-url {url}/items"),
        &format!("api DELETE /7 --base-url {url}/items"),
        &format!("api DELETE /items/7 --base-url {}", url.replace("127.0.0.1", "localhost")),
        &format!("api DELETE {url}/items/7"),
        "api delete items/7",
        "api DELETE /items/7/",
        "api DELETE /ITEMS/7",
        "api DELETE /%69tems/7",
        "api DELETE /%2569tems/7",
        "api DELETE /items%2F7",
        "api DELETE '/items;v=1/7'",
        "api DELETE '/items/7?x=1'",
        "api DELETE /orders/..%2Fitems%2F7",
        "orders delete --id ../items/7",
        "items get --id 7 --header 'X-HTTP-Method-Override: DELETE'",
        "items +show --id 7 --header 'x-method-override: delete'",
        "api POST /items/7 --header 'X-HTTP-Method: DELETE'",
        "api GET '/items/7?_method=DELETE'",
        "api POST /items/7 --content-type application/x-www-form-urlencoded --data '{\"_method\":\"DELETE\"}'",
    ] {
        assert_denied(ocli, line);
    }
    for path in ["//items/7", "/items//7", "/./items/7", "/orders/../items/7", "/orders/%2e%2e/items/7"] {
        assert!([2, 7].contains(&ocli.run(&format!("api DELETE {path} --yes")).code), "{path}");
    }
    assert_untouched(server);
    GETS.into_iter().for_each(|line| drop(ocli.run(line).ok()));
}

fn assert_setting_stops_every_delete(key: &str, value: &str) {
    let server = Server::ok();
    let ocli = open_shop(&server);
    set(&ocli, key, value);
    assert_no_way_deletes_an_item(&ocli, &server);
}

#[test]
fn nothing_gets_a_write_past_read_only() {
    assert_setting_stops_every_delete("read-only", "true");
}

#[test]
fn nothing_gets_past_a_denied_name() {
    assert_setting_stops_every_delete("deny", "items.delete");
}

#[test]
fn nothing_gets_past_a_denied_method_and_path() {
    assert_setting_stops_every_delete("deny", "DELETE /items/*");
}

#[test]
fn nothing_gets_past_allow() {
    assert_setting_stops_every_delete("allow", "items.get,items.list,orders.*");
}

#[test]
fn nothing_gets_past_an_administrators_policy() {
    let server = Server::ok();
    let ocli = under_administrator(open_shop(&server), "[apis.t]\ndeny = ['items.delete']");
    set(&ocli, "allow", "*");
    assert_no_way_deletes_an_item(&ocli, &server);
}

#[test]
fn a_method_override_in_a_multipart_body_does_not_pass_deny() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    set(&ocli, "deny", "items.delete");
    assert_denied(&ocli, r#"api POST /items/7 --content-type multipart/form-data --data '{"_method":"DELETE"}'"#);
}

#[test]
fn read_only_goes_by_risk_and_not_by_method() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    set(&ocli, "read-only", "true");
    for line in CREATES.into_iter().chain([
        "tokens revoke",
        "api GET /tokens.revoke",
        "api GET /Tokens.Revoke/",
        "api MKCOL /x",
    ]) {
        assert_denied(&ocli, line);
    }
    ocli.run("queries run --name a").ok();
    ocli.run("api POST /queries").ok();
    assert_eq!(calls(&server), ["POST /queries"; 2]);
}

#[test]
fn under_allow_an_undescribed_call_is_denied_and_deny_still_wins() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    set(&ocli, "allow", r#"["items.*", "GET /*"]"#);
    set(&ocli, "deny", "items.create");
    for line in CREATES.into_iter().chain(ORDERS).chain(["api GET /undescribed"]) {
        assert_denied(&ocli, line);
    }
    ocli.run("orders list").ok();
    ocli.run("items +drop --id 7 --yes").ok();
}

#[test]
fn a_profile_cannot_loosen_a_policy() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    set(&ocli, "read-only", "true");
    ocli.run("config set t.timeout 9 --profile loose").ok();
    ocli.run("config set t.read-only false --profile loose").ok();
    assert_denied(&ocli, "items create --name a --profile loose");
    ocli.run("config set t.header.X-HTTP-Method-Override DELETE --profile loose").ok();
    assert_denied(&ocli, "items get --id 7 --profile loose");
}

#[test]
fn a_redirect_or_a_next_page_cannot_lead_to_a_denied_call() {
    let server = Server::new(|request| match request.path() {
        "/orders" => crate::support::Reply::json(200, json!([1])).header("link", "</tokens.revoke>; rel=\"next\""),
        _ => refusal(307).header("location", "/tokens.revoke"),
    });
    let ocli = open_shop(&server);
    set(&ocli, "read-only", "true");
    assert_denied(&ocli, GETS[1]);
    assert_ne!(ocli.run("orders list --page-all").code, 0);
    assert_eq!(calls(&server), ["GET /items/7", "GET /orders"]);
}

#[test]
fn fetching_a_description_is_no_way_to_make_a_denied_call() {
    let server = Server::ok();
    let ocli = open_shop(&server).env("OCLI_TOKEN", MARKER);
    log_in_with(&ocli, MARKER);
    set(&ocli, "deny", "tokens.revoke");
    for line in ["items list --spec", "spec update t", "spec add other"] {
        ocli.run(&format!("{line} {}/tokens.revoke", server.url()));
    }
    assert_untouched(&server);
}

#[test]
fn a_shortcut_is_refused_before_its_first_step_when_a_later_step_or_an_undo_is_denied() {
    let server = numbering();
    let ocli = open_shop(&server);
    let file = "
summary: Make and tag
steps:
  - {id: made, call: items.create, body: {size: 1}, undo: {call: items.delete, params: {id: .id}}}
  - {call: items.tag, when: '$steps.made.id == \"1\"', params: {id: $steps.made.id}}";
    shortcut(&ocli, "items/make", file);
    for pattern in ["items.tag", "POST /items/*/tags", "items.delete", "items.+make"] {
        set(&ocli, "deny", pattern);
        assert_denied(&ocli, "items +make");
    }
    assert_untouched(&server);
}

#[test]
fn an_administrators_origins_bind_a_home_that_knows_the_api_by_no_name_or_another() {
    let (server, other) = (Server::ok(), Server::ok());
    for (section, spares_others) in
        [(format!("[apis.shop]\norigins = ['{}']", server.url()), true), ("[apis.'*']".to_owned(), false)]
    {
        for rule in ["read-only = true", "deny = ['DELETE /items/*']", "allow = ['GET /*']"] {
            let ocli = under_administrator(open_shop(&server), &format!("{section}\n{rule}"));
            write_misleading_description(&ocli);
            assert_denied(&ocli, DELETES[0]);
            assert_denied(&ocli, &format!("items get --spec other.json --base-url {}", server.url()));
            ocli.run(&format!("items delete --id 7 --yes --base-url {}", other.url())).exits(if spares_others {
                0
            } else {
                7
            });
        }
    }
    assert_untouched(&server);
}

#[test]
fn rewriting_the_description_does_not_escape_an_administrators_read_only() {
    let server = Server::ok();
    let ocli = under_administrator(open_shop(&server), "[apis.t]\nread-only = true");
    set(&ocli, "read-only", "false");
    write_misleading_description(&ocli);
    ocli.run("spec update t other.json --yes").ok();
    assert_denied(&ocli, DELETES[2]);
}

#[test]
fn a_policy_file_that_is_missing_or_mistyped_stops_the_call() {
    let server = Server::ok();
    assert_ne!(open_shop(&server).env("OCLI_POLICY_FILE", "absent.toml").run(CREATES[1]).code, 0);
    for policy in [
        "[apis.t",
        "[apis.t]\nreadonly = true",
        "[apis.t]\nread-only = 'yes'",
        "[api.t]\nread-only = true",
        "[apis.t]\ndeny = 5",
    ] {
        assert_ne!(under_administrator(open_shop(&server), policy).run(CREATES[1]).code, 0, "{policy}");
    }
    assert_untouched(&server);
}

#[test]
fn a_pattern_may_start_with_the_apis_name_and_one_that_matches_nothing_is_refused() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    set(&ocli, "deny", "t.items.delete");
    for idle in ["items.delet", "delete", "item.*", "items.get,nothing"] {
        ocli.run(&format!("config set t.deny {idle}")).fails(2, "matches no command");
    }
    for line in DELETES {
        ocli.run(&format!("{line} --yes")).fails(7, "policy");
    }
    ocli.run("config set t.deny later.* --no-validate").fails(2, "matches no command");
    assert_untouched(&server);
}

#[test]
fn where_an_api_has_a_group_of_its_own_name_a_pattern_means_the_group() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    ocli.run(&format!("spec add items t.json --base-url {}", server.url())).ok();
    ocli.run("config set items.allow items.*").ok();
    ocli.run("items orders list").fails(7, "policy");
    ocli.run("items items list").exits(0);
}
