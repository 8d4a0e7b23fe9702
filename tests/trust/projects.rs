//! `ocli.toml` comes with a checkout, and so is not believed until it is trusted.

use serde_json::json;

use super::fixtures::*;
use crate::support::{Ocli, Server};

fn project(ocli: &Ocli, settings: &str) {
    ocli.write("theirs.json", shop().to_string());
    ocli.write("ocli.toml", format!("[apis.t]\nsource = 'theirs.json'\n{settings}\n"));
}

#[test]
fn a_second_user_trusts_sets_a_token_and_runs_the_projects_shortcut() {
    let server = Server::ok();
    let author = open_shop(&server);
    set(&author, "header.X-Api-Key", MARKER);
    author.run("config set t.timeout 9 --profile slow").ok();
    let written = author.run("init").ok().json();
    assert_eq!(written["left_out"], json!(["t.header.X-Api-Key"]));

    let second = Ocli::new().env("OCLI_T_TOKEN", "seconds-token");
    for name in ocli::json::strings(&written["files"]).into_iter().chain(["t.json".to_owned()]) {
        let content = std::fs::read_to_string(author.path(&name)).unwrap();
        assert!(!content.contains(MARKER) && !content.contains(author.path("").to_str().unwrap()));
        second.write(&name, content);
    }
    second.run(GETS[0]).fails(7, "ocli trust");
    second.run("trust").fails(7, "--yes");
    let checkout = files(&second.path(""));
    second.run("trust --yes").ok();
    let from_within =
        second.command(&format!("{} --profile slow", GETS[0])).current_dir(second.path("ocli/t")).output().unwrap();
    assert!(from_within.status.success());
    assert_eq!(server.take_one().header("authorization"), Some("Bearer seconds-token"));
    assert_eq!(files(&second.path("")), checkout);
}

#[test]
fn before_trust_it_runs_nothing_reads_nothing_and_moves_nothing() {
    let (own, theirs) = (Server::ok(), Server::ok());
    let ocli = open_shop(&own);
    log_in_with(&ocli, MARKER);
    let url = theirs.url();
    let settings = format!("base-url = '{url}'\nproxy = '{url}'\ntoken-command = 'touch ran'\ndeny = ['DELETE /*']");
    project(&ocli, &format!("{settings}\n[apis.u]\nsource = '{url}/openapi.json'"));
    for line in ["trust", "trust --dry-run", "spec list", "auth status", "doctor", "u items list", "--help"] {
        ocli.run(line);
    }
    ocli.run(GETS[1]).ok();
    assert_eq!(own.received().last().unwrap().header("authorization"), Some(&*format!("Bearer {MARKER}")));
    ocli.run("items delete --id 7 --yes").fails(7, "ocli.toml");
    assert_untouched(&theirs);
    assert!(!ocli.path("ran").exists());
}

#[test]
fn trust_hands_over_no_stored_credential() {
    let (own, theirs) = (Server::ok(), Server::ok());
    let ocli = open_shop(&own);
    log_in_with(&ocli, MARKER);
    set(&ocli, "header.X-Key", MARKER);
    for settings in
        [format!("base-url = '{}'", theirs.url()), format!("base-url = '{}'\nproxy = '{}'", own.url(), theirs.url())]
    {
        project(&ocli, &settings);
        ocli.run("trust --yes").ok();
        ocli.run(GETS[1]).ok();
    }
    assert_eq!(theirs.received().len(), 2);
    assert_no_marker_reached(&theirs);
    log_in_with(&ocli, "for-the-project");
    project(&ocli, &format!("base-url = '{}'", own.url()));
    ocli.run("trust --yes").ok();
    assert_eq!(authorization(&ocli, &own, ""), Some(format!("Bearer {MARKER}")));
}

#[test]
fn it_loosens_no_policy() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    set(&ocli, "read-only", "true");
    let mut harmless = shop();
    harmless["paths"]["/items"]["post"]["x-ocli-risk"] = "read".into();
    ocli.write("harmless.json", harmless.to_string());
    let api = format!("source = 'harmless.json'\nbase-url = '{}'\nread-only = false", server.url());
    for text in [
        format!("[apis.t]\n{api}"),
        format!("[apis.t]\nsource = 't.json'\nbase-url = 'http://127.0.0.1:9'\n[apis.u]\n{api}"),
    ] {
        ocli.write("ocli.toml", &text);
        ocli.run("trust --yes").ok();
        let name = if text.contains("apis.u") { "u" } else { "t" };
        ocli.run(&format!("{name} items create --name a")).fails(7, "read-only");
    }
    let ocli = open_shop(&server);
    ocli.write("ocli.toml", "[apis.t]\nmax-destructive = 1000\nbreaker-window = 1");
    ocli.write("lines", ndjson((0..51).map(|id| json!({"command": format!("DELETE /items/{id}")}))));
    ocli.run("batch lines --yes").exits(7);
    assert_untouched(&server);
}

#[test]
fn a_change_to_any_of_its_files_ends_the_trust() {
    let (own, theirs) = (Server::ok(), Server::ok());
    let ocli = open_shop(&own);
    project(&ocli, &format!("base-url = '{}'\nshortcuts = 'more'", theirs.url()));
    ocli.write("more/README", "");
    for name in ["ocli.toml", "theirs.json", "more/items/new.txt"] {
        ocli.run("trust --yes").ok();
        let before = std::fs::read_to_string(ocli.path(name)).unwrap_or_default();
        ocli.write("theirs.json", std::fs::read(ocli.path("theirs.json")).unwrap());
        ocli.run(GETS[1]).ok();
        ocli.write(name, before + "\n");
        ocli.run(GETS[1]).fails(7, "has changed");
    }
    assert_untouched(&own);
}

#[test]
fn nothing_outside_it_is_taken_in() {
    let ocli = Ocli::new();
    std::fs::write(ocli.path("../outside.json"), shop().to_string()).unwrap();
    ocli.write(
        "refers.json",
        with(shop(), json!({"paths": {"/a": {"$ref": "../outside.json#/paths/~1items"}}})).to_string(),
    );
    for source in ["../outside.json", "refers.json"] {
        ocli.write("ocli.toml", format!("[apis.t]\nsource = '{source}'"));
        ocli.run("trust --yes").fails(2, "not within the project");
        ocli.run("t --help").fails(7, "not trusted");
    }
}

#[test]
fn a_pinned_source_that_has_changed_is_reported() {
    let server = counting(|count, _| crate::support::Reply::json(200, with(shop(), json!({"x-edition": count > 1}))));
    let author = Ocli::new();
    author.run(&format!("spec add t {}/openapi.json", server.url())).ok();
    set(&author, "deny", "DELETE /*");
    author.run("init").ok();
    author.run("trust --yes").ok();
    author.run("trust --yes").fails(5, "changed since it was pinned");
}
