//! `--jq`, with each format, and what it cannot reach.

use serde_json::json;

use super::fixtures::{answering, assert_none, things};
use crate::support::Reply;

const ROWS: &str = r#"[{"id":1,"name":"a \"b\"","open":true},{"id":2,"name":"c","open":false}]"#;

#[test]
fn strings_print_raw_and_other_values_as_json_a_line_each() {
    let (ocli, _server) = answering(ROWS);
    let printed = |filter: &str| ocli.run(&format!("things list --jq '{filter}'")).ok().stdout;
    assert_eq!(printed(".[].name"), "a \"b\"\nc\n");
    assert_eq!(printed(".[] | {id}"), "{\"id\":1}\n{\"id\":2}\n");
    assert_eq!(printed(".[0].missing"), "null\n");
    assert_eq!(printed("empty"), "");
}

#[test]
fn the_filter_runs_before_each_format() {
    let (ocli, _server) = answering(ROWS);
    let formats = [
        ("ndjson", "{\"id\":1}\n{\"id\":2}\n"),
        ("csv", "id\r\n1\r\n2\r\n"),
        ("table", "ID\n1\n2\n"),
        ("pretty", "ID\n1\n2\n"),
        ("yaml", "- id: 1\n- id: 2\n"),
    ];
    for (format, expected) in formats {
        for filter in ["map({id})", ".[] | {id}"] {
            assert_eq!(ocli.run(&format!("things list --jq '{filter}' --format {format}")).ok().stdout, expected);
        }
    }
    assert_eq!(ocli.run("things list --jq 'map(select(.open))' --columns id --format csv").ok().stdout, "id\r\n1\r\n");
}

#[test]
fn everyday_filters_give_what_jq_gives() {
    let (ocli, _server) = answering(ROWS);
    let cases = [
        ("map(.id) | add / length", "1.5"),
        (r#"map(.id) | join(",")"#, "1,2"),
        (".[0] | [.id, .name, .open] | @csv", r#"1,"a ""b""",true"#),
        (".[1] | [.id, .name] | @tsv", "2\tc"),
        (r#".[1] | "\(.id): \(.name | ascii_upcase)""#, "2: C"),
        (r#"map(select(.name | test("^A"; "i"))) | length"#, "1"),
        ("group_by(.open) | map(length)", "[1,1]"),
        (".[1] | del(.name) | to_entries | map(.key)", r#"["id","open"]"#),
        (".[5].user.login // \"nobody\"", "nobody"),
        (".[1].missing | length", "0"),
        (".[0].name[:1]", "a"),
        ("[limit(1; .[])] | map(pick(.id))", r#"[{"id":1}]"#),
        ("0 | todate", "1970-01-01T00:00:00Z"),
        (".[1].name | @base64", "Yw=="),
    ];
    assert_none(cases.into_iter().filter_map(|(filter, expected)| {
        let run = ocli.run(&format!("things list --jq '{filter}'"));
        (run.stdout.trim_end() != expected).then(|| format!("{filter}: {}{}", run.stdout, run.stderr))
    }));
}

#[test]
fn a_filter_cannot_read_the_environment_or_files() {
    let (ocli, _server) = answering("{}");
    let ocli = ocli.env("PRIVATE", "marker");
    ocli.write("private.json", "\"marker\"");
    ocli.write("private.jq", "def f: \"marker\";");
    let filters = ["env", "$ENV", "env.PRIVATE", r#"import "private" as $p; $p"#, r#"include "private"; f"#, "input"];
    for filter in filters {
        let run = ocli.run(&format!("things list --jq '{filter}'")).exits(2);
        assert!(!run.stdout.contains("marker") && !run.stderr.contains("marker"), "{filter}");
    }
}

#[test]
fn a_filter_that_does_not_compile_stops_the_call_unsent() {
    let (ocli, server) = answering("{}");
    ocli.run("things create --id 1 --jq '.[ | x'").fails(2, "--jq");
    ocli.run("things create --id 1 --jq 'lenght'").fails(2, "lenght");
    assert!(server.received().is_empty());
}

#[test]
fn a_filter_that_fails_after_a_write_keeps_the_reply_and_forbids_a_repeat() {
    let (ocli, _server) = answering(json!({"id": 7}));
    ocli.run("things list --jq '.id[]'").fails(2, "--jq");
    assert_eq!(ocli.run("things create --id 7 --jq '.id[]'").fails(8, "succeeded")["details"], json!({"id": 7}));
}

#[test]
fn a_filter_that_halts_is_an_error_like_any_other() {
    let (ocli, _server) = answering("{}");
    for filter in ["error(\"no\")", "halt_error"] {
        ocli.run(&format!("things list --jq '{filter}'")).fails(2, "--jq");
    }
}

#[test]
fn mislabelled_json_is_filtered_and_other_text_is_refused() {
    let (ocli, _server) = things(&[], |request| {
        Reply::bytes(200, "text/plain", if request.path() == "/things" { r#"{"id":1}"# } else { "hello" })
    });
    assert_eq!(ocli.run("things list --jq .id").ok().stdout, "1\n");
    ocli.run("things get --id 1 --jq .id").fails(2, "not JSON");
}
