//! A wrong guess sends nothing, and suggests a whole command that does what was meant.

use serde_json::json;

use super::fixtures::{assert_none, follow};
use super::shop;
use crate::support::{Ocli, Server, description};

/// Each wrong line must suggest a command that makes the same requests as the right one.
fn corrects(cases: &[(&str, &str)]) {
    let (ocli, server) = shop::open();
    assert_none(cases.iter().filter_map(|(wrong, right)| {
        let run = ocli.run(wrong);
        assert_eq!(run.stdout, "", "{wrong}");
        let error = run.fails(2, "did you mean");
        let meant = ocli.run(&format!("{right} --dry-run")).exits(10).stdout;
        let suggested = error["suggestion"].as_str().unwrap().strip_prefix("ocli ");
        let does = suggested.map(|line| ocli.run(&format!("{line} --dry-run")).stdout);
        (does != Some(meant)).then(|| format!("{wrong}: {error}"))
    }));
    assert!(server.received().is_empty());
}

#[test]
fn a_misspelt_command_is_corrected_with_its_flags_kept() {
    corrects(&[
        ("ordres list --state closed", "orders list --state closed"),
        ("order creat --title \"it's here\"", "orders create --title \"it's here\""),
        ("t orders note list --order-id 1", "orders notes list --order-id 1"),
        ("orders +cuont --state closed", "orders +count --state closed"),
    ]);
}

#[test]
fn a_synonym_a_leading_verb_or_the_wrong_tier_is_corrected() {
    corrects(&[
        ("orders new --title x", "orders create --title x"),
        ("orders rm --order-id 1", "orders delete --order-id 1"),
        ("list orders", "orders list"),
        ("create order --title x", "orders create --title x"),
        ("orders count", "orders +count"),
        ("orders +list", "orders list"),
    ]);
}

#[test]
fn a_name_in_another_notation_is_corrected() {
    corrects(&[
        ("orders.list --state closed", "orders list --state closed"),
        ("listOrders", "orders list"),
        ("GET /orders", "api GET /orders"),
    ]);
}

#[test]
fn a_wrong_flag_value_or_stray_word_is_corrected() {
    corrects(&[
        ("orders create --titel x", "orders create --title x"),
        ("orders get --id 5", "orders get --order-id 5"),
        ("orders list --state clsoed", "orders list --state closed"),
        ("orders list --state=CLOSED", "orders list --state closed"),
        ("orders +count --state clsoed", "orders +count --state closed"),
        ("orders create --titel x --size lrage", "orders create --title x --size large"),
        ("orders get 5", "orders get --order-id 5"),
        ("orders list --page-al", "orders list --page-all"),
    ]);
}

#[test]
fn a_misspelt_built_in_is_corrected() {
    let (ocli, _server) = shop::open();
    for (wrong, right) in [("serach orders", "search orders"), ("spec lst", "spec list"), ("shcema", "schema")] {
        let error = ocli.run(wrong).fails(2, "unknown command");
        assert_eq!(follow(&ocli, &error["suggestion"]).ok().stdout, ocli.run(right).stdout, "{error}");
    }
}

#[test]
fn a_guess_with_nothing_near_still_has_a_next_step_that_runs() {
    let (ocli, server) = shop::open();
    for wrong in ["zzyzx", "orders zzyzx", "orders +zzyzx", "orders zzyzx --help", "run zzyzx", "orders list --zzyzx 1"]
    {
        let error = ocli.run(wrong).fails(2, "zzyzx");
        let next = format!("{} --dry-run", error["suggestion"].as_str().unwrap());
        assert!(matches!(follow(&ocli, &next.into()).code, 0 | 10), "{error}");
    }
    assert!(server.received().is_empty());
}

#[test]
fn a_wrong_guess_at_reading_never_suggests_a_write() {
    let (ocli, _server) = shop::open();
    assert_none(["refunds list", "refunds get", "list photos", "photos show"].into_iter().filter_map(|wrong| {
        let error = ocli.run(wrong).fails(2, "unknown command");
        let next = follow(&ocli, &format!("{} --dry-run", error["suggestion"].as_str().unwrap()).into());
        (next.code == 10 && next.json()["requests"][0]["risk"] != json!("read")).then(|| format!("{wrong}: {error}"))
    }));
}

#[test]
fn all_of_a_calls_input_errors_are_reported_at_once() {
    let (ocli, server) = shop::open();
    let error = ocli
        .run("orders create --size huge --quantity 0 --code abc --gift=maybe --colour red")
        .fails(2, "unknown flag --colour");
    for flag in ["--title", "--size", "--quantity", "--code", "--gift", "--colour"] {
        assert!(error["message"].as_str().unwrap().contains(flag), "{flag}: {error}");
    }
    assert!(server.received().is_empty());
}

#[test]
fn habits_from_other_tools_and_near_commands_lead_to_a_line_that_works() {
    let path = |name: &str| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}});
    let fields = |fields| json!({"content": {"application/json": {"schema": fields}}});
    let branch =
        json!({"required": ["new_branch_name"], "properties": {"old_name": {}, "new_branch_name": {}, "body": {}}});
    let get = |id: &str| json!({"get": {"operationId": id}});
    let document = description(json!({
        "/r/{owner}/{repo}": {"get": {"operationId": "repos.get", "parameters": [path("owner"), path("repo")]}},
        "/o/{org}": {"post": {"operationId": "orgs.repos.create", "parameters": [path("org")]}},
        "/u": {"post": {"operationId": "user.repos.create"}},
        "/b": {"post": {"operationId": "branches.create", "requestBody": fields(branch)}},
        "/a": get("admin.users"),
        "/k": get("admin.users.keys"),
        "/l": get("releases.latest.get"),
        "/s": get("stars.list"),
        "/me": get("user.get"),
        "/me/s": get("user.settings.list"),
    }));
    let server = Server::ok();
    let ocli = Ocli::with_api(&document, &server);
    ocli.write("a", "text");
    for (wrong, right) in [
        ("repos get acme/web", "repos get --owner acme --repo web"),
        ("repos create --org acme", "orgs repos create --org acme"),
        ("branches create --name x", "branches create --new-branch-name x"),
        ("branches create --new-branch-name x --body-file a", "branches create --new-branch-name x --from-file body=a"),
        ("repos get --owner a --repo b --json id,name", "repos get --owner a --repo b --columns id,name"),
        ("stars list --output yaml", "stars list --format yaml"),
        ("user settings get", "user settings list"),
        ("admin users list", "admin users"),
        ("releases latest", "releases latest get"),
        ("t.stars.list", "stars list"),
        // A read's success must not pass for the write's.
        ("stars add", "stars list --help"),
    ] {
        assert_eq!(ocli.run(wrong).fails(2, right)["suggestion"], format!("ocli {right}"));
    }
    assert!(server.received().is_empty());
}
