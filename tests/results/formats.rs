//! `--format`, `--columns` and `--include-headers`.

use serde_json::json;

use super::fixtures::{answering, json_lines, things};
use crate::support::Reply;

const PAGE: &str = r#"{"total":2,"items":[{"id":1,"name":"Ada","team":{"name":"red"}},{"id":22,"name":"李雷"}]}"#;

#[test]
fn piped_output_is_the_vendors_body_with_its_key_order_and_digits() {
    let body = r#"{"z":1.10,"a":[1e400,-0.0,100000000000000000000000],"m":"é"}"#;
    let (ocli, _server) = answering(body);
    assert_eq!(ocli.run("things get --id 1").ok().stdout.trim_end(), body);
}

#[test]
fn large_integers_keep_their_digits_on_the_way_out_and_in_every_format() {
    let (ocli, server) = things(&[], |request| match request.method.as_str() {
        "POST" => Reply::bytes(200, "application/json", request.body.clone()),
        _ => Reply::bytes(200, "application/json", format!(r#"[{{"id":{}}}]"#, &request.path()[8..])),
    });
    for id in ["9007199254740993", "-9223372036854775809", "123456789012345678901234567890"] {
        let formats = ["json", "ndjson", "table", "csv", "yaml", "pretty"].map(|name| format!("--format {name}"));
        for flags in formats.iter().map(String::as_str).chain(["--jq .id", "--columns id", "--include-headers"]) {
            let printed = ocli.run(&format!("things create --id={id} {flags}")).ok().stdout;
            assert!(printed.contains(id) && !printed.contains('\''), "{flags}: {printed}");
            assert_eq!(server.take_one().text(), format!(r#"{{"id":{id}}}"#));
        }
        let line = format!("things get --id={id} --page-all --jq '.[] | select(.id == {id}) | .id' --format csv");
        assert!(ocli.run(&line).ok().stdout.contains(id));
        server.take_one();
    }
}

#[test]
fn row_formats_show_the_list_inside_an_envelope() {
    let (ocli, _server) = answering(PAGE);
    let printed = |format: &str| ocli.run(&format!("things list --format {format}")).ok().stdout;
    assert_eq!(json_lines(&printed("ndjson"))[1], json!({"id": 22, "name": "李雷"}));
    assert_eq!(printed("csv").lines().next(), Some("id,name,team"));
    assert_eq!(printed("table").lines().count(), 3);
    assert_eq!(printed("pretty"), printed("table"));
    assert!(printed("yaml").starts_with("total: 2\nitems:\n"));
}

#[test]
fn a_resource_that_holds_an_array_is_one_row() {
    let resources = [
        json!({"id": 1, "name": "web", "labels": [{"name": "a"}, {"name": "b"}]}),
        json!({"droplet": {"id": 1, "name": "web", "features": ["a", "b"], "next_backup_window": null}}),
        json!({"title": "web", "country": "NO", "phones": ["a", "b"]}),
    ];
    for resource in resources {
        let (ocli, _server) = answering(&resource);
        for line in ["things get --id 1", "things create --id 1"] {
            let printed = |format: &str| ocli.run(&format!("{line} --format {format}")).ok().stdout;
            assert_eq!(json!(json_lines(&printed("ndjson"))), json!([resource]));
            assert_eq!(printed("csv").lines().count(), 2);
            assert!(printed("pretty").contains(": web\n"));
        }
    }
}

#[test]
fn tables_align_chinese_text_and_keep_each_row_on_one_line() {
    let (ocli, _server) = answering(json!([{"name": "李雷雷", "n": 1}, {"name": "a\nb", "n": 2}]));
    assert_eq!(ocli.run("things list --format table").ok().stdout, "NAME    N\n李雷雷  1\na b     2\n");
}

#[test]
fn tables_of_wide_rows_show_what_tells_the_rows_apart() {
    let row = |n: usize| {
        let mut row: serde_json::Value =
            (0..20).map(|link| (format!("link{link}"), "https://example.invalid")).collect();
        (row["title"], row["state"], row["id"]) = (format!("Title {n}").into(), "open".into(), n.into());
        row
    };
    let (ocli, _server) = answering(json!([row(1), row(2)]));
    let table = ocli.run("things list --format table").ok().stdout;
    assert!(table.starts_with("ID  TITLE") && !table.contains("https"), "{table}");
}

#[test]
fn formats_for_reading_drop_terminal_escapes() {
    let (ocli, _server) = answering(json!({"id": "\u{1b}[2J\u{9b}31m", "\u{1b}]0;key\u{7}": "x"}));
    for format in ["table", "pretty", "yaml"] {
        let printed = ocli.run(&format!("things get --id 1 --format {format}")).ok().stdout;
        assert!(!printed.contains(['\u{1b}', '\u{9b}', '\u{7}']), "{format}: {printed:?}");
    }
}

#[test]
fn yaml_quotes_text_that_would_read_as_something_else() {
    let (ocli, _server) = answering(json!({"a": "no", "b": "007", "c": "", "d": "x: y", "e": null, "f": []}));
    let yaml = ocli.run("things get --id 1 --format yaml").ok().stdout;
    assert_eq!(yaml, "a: \"no\"\nb: \"007\"\nc: \"\"\nd: \"x: y\"\ne: null\nf: []\n");
}

#[test]
fn columns_choose_order_and_reach_into_rows() {
    let (ocli, _server) = answering(PAGE);
    let printed = |format: &str| ocli.run(&format!("things list --columns team.name,id --format {format}")).ok();
    assert_eq!(printed("csv").stdout, "team.name,id\r\nred,1\r\n,22\r\n");
    assert_eq!(printed("table").stdout, "TEAM.NAME  ID\nred        1\n           22\n");
    assert_eq!(printed("json").json(), json!([{"team.name": "red", "id": 1}, {"team.name": null, "id": 22}]));
}

#[test]
fn columns_that_no_row_has_are_refused_with_the_real_ones() {
    let (ocli, _server) = answering(PAGE);
    ocli.run("things list --columns nmae").fails(2, "name");
    ocli.run("things list --columns nmae --page-all").fails(2, "name");
}

#[test]
fn an_empty_list_is_valid_in_every_format() {
    let (ocli, _server) = answering("[]");
    for paging in ["", "--page-all"] {
        let printed = |flags: &str| ocli.run(&format!("things list {paging} --format {flags}")).ok().stdout;
        assert_eq!([printed("json"), printed("yaml"), printed("ndjson"), printed("csv")], ["[]\n", "[]\n", "", ""]);
        assert_eq!(printed("csv --columns id"), "id\r\n");
    }
}

#[test]
fn a_reply_with_no_content_prints_nothing() {
    let (ocli, _server) = things(&[], |_| Reply::bytes(204, "application/json", ""));
    for flags in ["", "--jq .id", "--format csv", "--format pretty"] {
        assert_eq!(ocli.run(&format!("things create --id 1 {flags}")).ok().stdout, "");
    }
}

#[test]
fn include_headers_wraps_the_body_with_the_status_and_headers() {
    let (ocli, _server) = things(&[], |_| Reply::json(201, json!({"id": 1})).header("X-Tag", "a").header("X-Tag", "b"));
    let whole = ocli.run("things create --id 1 --include-headers").ok().json();
    assert_eq!((&whole["status"], &whole["body"]), (&json!(201), &json!({"id": 1})));
    assert_eq!(ocli.run(r#"things list --include-headers --jq '.headers["x-tag"]'"#).ok().stdout, "a, b\n");
}

#[test]
fn an_unknown_format_is_refused_before_anything_is_sent() {
    let (ocli, server) = answering("{}");
    ocli.run("things create --id 1 --format xml").fails(2, "ndjson");
    ocli.run("things create --id 1 --format curl").fails(2, "--dry-run");
    assert!(server.received().is_empty());
}

#[test]
fn a_column_may_go_through_a_list_and_a_misspelt_one_is_refused() {
    let (ocli, _server) =
        answering(json!([{"title": "a", "labels": [{"name": "x"}, {"name": "y"}]}, {"title": "b", "labels": []}]));
    for column in ["labels.name", "labels[].name"] {
        let rows = ocli.run(&format!("things list --columns {column}")).ok().json();
        assert_eq!(rows, json!([{column: ["x", "y"]}, {column: []}]));
    }
    ocli.run("things list --columns labels,titel").fails(2, "title?");
    let run = ocli.run("things list --columns title,closed_at").exits(0);
    assert_eq!(
        (&run.json()[0], &run.report()["notice"]),
        (&json!({"title": "a", "closed_at": null}), &json!("omitted"))
    );
}
