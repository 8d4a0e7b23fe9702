//! Help is short at every level, and its examples run.

use serde_json::{Value, json};

use super::fixtures::follow;
use super::shop;
use crate::support::{Ocli, Server, description};

/// The page for these words, which must keep within the limits and open with examples.
#[track_caller]
fn page(ocli: &Ocli, words: &str) -> String {
    let page = ocli.run(&format!("{words} --help")).ok().stdout;
    let width = |line: &str| line.chars().map(|letter| if letter >= '\u{2e80}' { 2 } else { 1 }).sum::<usize>();
    assert!(page.lines().count() <= 50 && page.lines().all(|line| width(line) <= 100), "{page}");
    assert!(page.lines().take(5).any(|line| line.starts_with("Example")), "{page}");
    page
}

fn examples(page: &str) -> Vec<String> {
    let joined = page.replace("\\\n", " ");
    let lines = joined.lines().skip_while(|line| !line.starts_with("Example")).skip(1);
    lines.map_while(|line| Some(line.trim().strip_prefix("ocli ")?.to_owned())).collect()
}

/// The command on the line that counts what did not fit.
#[track_caller]
fn rest(page: &str) -> Value {
    let line = page.lines().find(|line| line.contains(" more") && line.contains("ocli ")).expect(page);
    line[line.find("ocli ").unwrap()..].into()
}

#[test]
fn every_built_in_has_a_short_page() {
    let ocli = Ocli::new();
    page(&ocli, "");
    let all = ocli.run("schema --all").ok().json();
    let built_ins = all.as_array().unwrap().iter().filter(|entry| entry["tier"] != 1 && entry["tier"] != 2);
    let commands: Vec<_> = built_ins.map(|entry| &entry["command"].as_str().unwrap()["ocli ".len()..]).collect();
    assert!(commands.contains(&"spec add"), "{commands:?}");
    commands.into_iter().chain(["spec", "auth", "config"]).for_each(|words| drop(page(&ocli, words)));
}

#[test]
fn the_examples_at_every_level_run() {
    let (ocli, server) = shop::open();
    ocli.write("example.bin", "x");
    for words in ["t", "orders", "orders notes", "orders +count", "orders create", "orders delete", "photos create"] {
        let examples = examples(&page(&ocli, words));
        assert!(!examples.is_empty(), "{words}");
        for example in examples {
            let run = ocli.run(&format!("{example} --dry-run"));
            assert!(matches!(run.code, 0 | 10), "{example}: {}", run.stderr);
        }
    }
    assert!(server.received().is_empty());
}

#[test]
fn flags_show_whether_they_are_required_and_their_values_range_and_default() {
    let (ocli, _server) = shop::open();
    let shown = |words: &str, flag: &str| {
        let page = page(&ocli, words);
        page.lines().find(|line| line.trim_start().starts_with(flag)).expect(&page).to_owned()
    };
    assert!(shown("orders create", "--title").contains("required"));
    assert!(shown("orders list", "--limit").contains("75"));
    let state = shown("orders list", "--state");
    assert!(state.contains("closed") && state.contains("default"), "{state}");
}

#[test]
fn shortcuts_come_before_generated_commands_and_hidden_ones_are_left_out() {
    let (ocli, _server) = shop::open();
    let group = page(&ocli, "orders");
    assert!(group.find("  +count").unwrap() < group.find("  list").unwrap(), "{group}");
    assert!(!page(&ocli, "t").contains("internals"));
    ocli.run("internals list").ok();
}

#[test]
fn a_hundred_fields_fit_with_the_required_ones_shown_and_the_rest_counted() {
    let field = |n| (format!("field_number_{n}"), json!({"type": "string", "description": "很长的说明".repeat(40)}));
    let schema = json!({"required": ["field_number_99"], "properties": (0..100).map(field).collect::<Value>()});
    let post = json!({"requestBody": {"content": {"application/json": {"schema": schema}}}});
    let server = Server::ok();
    let ocli = Ocli::with_api(&description(json!({"/forms": {"post": post}})), &server);
    let page = page(&ocli, "forms create");
    assert!(page.lines().any(|line| line.contains("--field-number-99") && line.contains("required")), "{page}");
    let listed = follow(&ocli, &rest(&page)).ok().stdout;
    assert!((0..100).all(|n| listed.contains(&format!("--field-number-{n}"))));
}

#[test]
fn two_hundred_commands_or_groups_fit_and_the_rest_are_counted() {
    for (name, words) in [("big.do-the-long-winded-job-N", "big"), ("long-winded-group-number-N.get", "t")] {
        let name = |n: usize| name.replace('N', &n.to_string());
        let path = |n| (format!("/p{n}"), json!({"get": {"x-ocli-name": name(n), "summary": "word ".repeat(60)}}));
        let server = Server::ok();
        let ocli = Ocli::with_api(&description((0..200).map(path).collect()), &server);
        assert_eq!(follow(&ocli, &rest(&page(&ocli, words))).ok().json().as_array().unwrap().len(), 200);
    }
}

#[test]
fn markdown_html_and_escapes_become_plain_text() {
    let text = "<p>Lists **all** [widgets](https://example.invalid/w) by `name` &amp; \u{1b}[31msize</p>\n\n## More\n";
    let parameter = json!({"name": "q", "in": "query", "description": text, "schema": {"type": "string"}});
    let server = Server::ok();
    let document = description(json!({"/widgets": {"get": {"description": text, "parameters": [parameter]}}}));
    let page = page(&Ocli::with_api(&document, &server), "widgets list");
    assert!(page.starts_with("Lists all widgets by name &"), "{page}");
    assert!(["<p>", "**", "](", "&amp;", "##", "\u{1b}"].iter().all(|markup| !page.contains(markup)), "{page}");
}

#[test]
fn the_skill_is_short_has_front_matter_and_names_only_real_commands() {
    let ocli = Ocli::new();
    let skill = ocli.run("skill").ok().stdout;
    assert!(skill.starts_with("---\nname: ocli\ndescription: ") && skill.len() < 4000, "{skill}");
    let lines: Vec<_> = skill.lines().filter_map(|line| line.strip_prefix("ocli ")).collect();
    assert!(!lines.is_empty());
    for line in lines {
        let run = ocli.run(&format!("--dry-run {line}"));
        assert!(matches!(run.code, 0 | 10), "{line}: {}", run.stderr);
    }
}
