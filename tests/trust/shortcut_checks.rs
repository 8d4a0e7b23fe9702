//! Where a user's shortcuts are found, and what is said of a broken one.

use serde_json::json;

use super::fixtures::*;
use crate::support::{Ocli, Server};

const SOUND: &str = "summary: Fetch one item
keywords: [rummage]
flags:
  id: {required: true, help: Which one}
steps:
  - id: found
    call: items.get
    params:
      id: $flags.id
result: $steps.found
examples:
  - --id 'a b'
";

#[test]
fn a_files_place_is_its_name_in_help_search_and_schema() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    shortcut(&ocli, "back/room/fetch", SOUND);
    ocli.run("spec check t").ok();
    for line in ["back room +fetch", "t back room +fetch", "run back.room.+fetch"] {
        ocli.run(&format!("{line} --id 7")).ok();
    }
    let help = ocli.run("back room +fetch --help").ok().stdout;
    assert!(help.starts_with("Fetch one item") && help.contains("Which one") && help.contains("--id 'a b'"), "{help}");
    assert_eq!(ocli.run("search rummage").ok().json()[0]["name"], "back.room.+fetch");
    for (name, risk) in [("back.room.+fetch", "read"), ("items.+add", "write"), ("items.+drop", "destructive")] {
        assert_eq!(ocli.run(&format!("schema {name}")).ok().json()["risk"], risk);
    }
}

#[test]
fn a_users_file_replaces_the_bundled_one() {
    let ocli = Ocli::new();
    store(
        &ocli,
        "config/shortcuts/feishu/calendar/agenda.yaml",
        "summary: Mine\nsteps: [{call: calendar.calendars.list}]\nresult: [1]",
    );
    assert_eq!(ocli.run("calendar +agenda --mock").exits(0).json(), json!([1]));
}

#[test]
fn a_check_names_the_line_of_each_kind_of_fault() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    let mut missed = Vec::new();
    for (sound, broken, line, said) in [
        ("keywords", "keywrods", 2, "keywrods"),
        ("required: true", "type: colour", 4, "colour"),
        ("  id: {required", "  id: {aliases: [format], required", 4, "reserved"),
        ("required: true", "type: integer, default: many", 4, "default"),
        ("required: true", "pattern: '('", 4, "pattern"),
        ("call: items.get", "call: items.gte", 7, "items.gte"),
        ("    params:", "    parms:", 8, "parms"),
        ("id: found", "id: found: twice", 6, "YAML"),
        ("$flags.id", "$flags.di", 9, "$flags.di"),
        ("$flags.id", "$flags.id | nonesuch", 9, "nonesuch"),
        ("$flags.id", "$flags.id\n      colour: 1", 10, "colour"),
        ("$flags.id", "$steps.found.id", 9, "found"),
        ("$steps.found", "$steps.lost", 10, "lost"),
        ("$steps.found", "($steps.found", 10, ""),
        ("--id 'a b'", "--di 7", 12, "--di"),
    ] {
        shortcut(&ocli, "items/fetch", &SOUND.replace(sound, broken));
        let run = ocli.run("spec check t");
        let finding = &run.json()[0];
        if run.code != 2 || finding["line"] != line || !finding["message"].to_string().contains(said) {
            missed.push(format!("{broken}: {finding}"));
        }
    }
    assert_eq!(missed, [""; 0]);
}

#[test]
fn a_broken_or_newer_file_disables_only_itself() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    for content in ["steps: [", "", &format!("version: 2\n{SOUND}")] {
        shortcut(&ocli, "items/fetch", content);
        let run = ocli.run("items +fetch --id 7");
        assert!(run.code != 0 && run.stderr.contains("fetch.yaml"), "{}", run.stderr);
        assert_untouched(&server);
        for line in ["items --help", "schema --all", "search item", GETS[0]] {
            ocli.run(line).ok();
        }
        server.take_one();
    }
}
