//! Destructive calls need `--yes`, however they are made.

use serde_json::json;

use super::fixtures::*;
use crate::support::Server;

#[test]
fn a_delete_stops_without_yes_and_the_suggestion_sends_it_in_every_tier() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    ocli.write("calls", ndjson([json!({"command": "items.delete", "params": {"id": "7"}})]));
    for line in DELETES.into_iter().chain(["run items.delete --id 7", "api call delete items/7", "batch calls"]) {
        ocli.run_with_input(line, "y\n").exits(7);
        let error = ocli.run(line).fails(7, "--yes");
        assert_eq!(error["error"], "confirmation_required");
        assert_untouched(&server);
        ocli.run(suggested(&error)).ok();
        assert_eq!(server.take_one().method, "DELETE");
    }
}

#[test]
fn a_destructive_verb_or_a_method_override_needs_yes_on_any_method() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    for line in [
        "tokens revoke",
        "api GET /tokens.revoke",
        "api DELETE /undescribed",
        "api POST /undescribed/7/purge",
        "api POST /items/7 --header 'X-HTTP-Method-Override: DELETE'",
        "items +show --id 7 --header 'X-HTTP-Method: delete'",
        "api POST '/items/7?_method=DELETE'",
    ] {
        ocli.run(line).fails(7, "--yes");
    }
    assert_untouched(&server);
}

#[test]
fn only_the_description_lowers_or_raises_a_risk() {
    let server = Server::ok();
    let mut document = shop();
    document["paths"]["/items/{id}"]["delete"]["x-ocli-risk"] = json!("write");
    document["paths"]["/items"]["post"]["x-ocli-risk"] = json!("destructive");
    let ocli = open(&document, &server);
    CREATES.into_iter().for_each(|line| drop(ocli.run(line).exits(7)));
    DELETES.into_iter().for_each(|line| drop(ocli.run(line).ok()));
    assert_eq!(calls(&server), ["DELETE /items/7"; 3]);
}

#[test]
fn a_shortcut_asks_before_its_first_step_but_not_for_a_step_that_its_flags_skip() {
    let server = numbering();
    let ocli = open_shop(&server);
    let file = "
summary: Make one, and perhaps drop it
flags: {drop: {type: boolean}}
steps:
  - {id: made, call: items.create, body: {size: 1}}
  - {call: items.delete, when: $flags.drop, params: {id: $steps.made.id}}";
    shortcut(&ocli, "items/try", file);
    ocli.run("items +try --drop").fails(7, "--yes");
    ocli.run("items +try").ok();
    assert_eq!(calls(&server), ["POST /items"]);
}

#[test]
fn an_empty_id_never_widens_a_delete() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    for line in [
        "items +drop --id ''",
        "items +drop --id ..",
        "items delete --id ''",
        "api DELETE /items/",
        "api DELETE '/items?q='",
    ] {
        ocli.run(&format!("{line} --yes --no-validate")).exits(2);
    }
    assert_untouched(&server);
}
