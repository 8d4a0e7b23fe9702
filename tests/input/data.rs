//! `--data`, `--params` and `--from-file`.

use std::process::Stdio;

use serde_json::json;

use super::fixture::{Api, json_body, parameter};

fn notes() -> Api {
    let fields = json!({
        "text": {"type": "string"},
        "size": {"type": "integer"},
        "tags": {"type": "array"},
        "meta": {"type": "object"},
    });
    let parameters = [("noteId", "path"), ("q", "query"), ("X-Tag", "header")];
    Api::with_paths(json!({"/notes/{noteId}": {"put": {
        "parameters": parameters.map(|(name, place)| parameter(name, place, "string")),
        "requestBody": json_body(json!({"properties": fields})),
    }}}))
}

const UPDATE: &str = "notes update --note-id 1";

#[test]
fn params_fills_every_place_by_wire_name_and_flags_win() {
    let request = notes().sends(r#"notes update --q flag --params '{"noteId":7,"q":"params","X-Tag":"a"}'"#);
    assert_eq!((&*request.target, request.header("x-tag")), ("/notes/7?q=flag", Some("a")));
}

#[test]
fn flags_win_over_data_and_its_order_is_kept() {
    let request =
        notes().sends(&format!(r#"{UPDATE} --size 2 --data '{{"meta":{{"z":1,"a":2}},"size":1,"text":"a"}}'"#));
    assert_eq!(request.text(), r#"{"meta":{"z":1,"a":2},"size":2,"text":"a"}"#);
}

#[test]
fn data_and_params_come_from_json_yaml_or_standard_input() {
    let api = notes();
    api.ocli.write("body.yaml", "# A note\ntext: NO\ntags:\n  - 01234\n  - 2024-01-02\n");
    api.ocli.write("params.yaml", "noteId: 007");
    let request = api.sends("notes update --data @body.yaml --params @params.yaml");
    assert_eq!(
        (&*request.target, request.json()),
        ("/notes/007", json!({"text": "NO", "tags": ["01234", "2024-01-02"]}))
    );
    api.ocli.run_with_input("notes update --params - --data @body.yaml", r#"{"noteId":"a"}"#).ok();
    assert_eq!(api.server.take_one().target, "/notes/a");
}

#[test]
fn files_with_a_byte_order_mark_crlf_or_utf16_are_read() {
    let api = notes();
    for text in ["\u{feff}{\r\n\"text\": \"é\"\r\n}\r\n", "\u{feff}text: é\r\n"] {
        for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            api.ocli.write("body", &bytes);
            assert_eq!(api.sends(&format!("{UPDATE} --data @body")).text(), r#"{"text":"é"}"#);
            api.ocli.run_with_input(&format!("{UPDATE} --data -"), bytes).ok();
            assert_eq!(api.server.take_one().text(), r#"{"text":"é"}"#);
        }
    }
}

#[test]
fn json_that_lost_its_quotes_blames_the_shell() {
    let error = notes().refuses(&format!("{UPDATE} --data {{text:b}}"), "shell");
    assert!(error["suggestion"].as_str().unwrap().contains("--data @"), "{error}");
}

#[test]
fn a_file_that_is_not_one_whole_value_is_refused() {
    let api = notes();
    for content in [
        &b""[..],
        b"{\"size\":1,}",
        b"{\"size\":1}\n{\"size\":2}",
        b"size: 1\n---\nsize: 2",
        b"just words",
        b"text: caf\xe9",
    ] {
        api.ocli.write("body.txt", content);
        api.refuses(&format!("{UPDATE} --data @body.txt"), "body.txt");
    }
    api.refuses(&format!("{UPDATE} --data @missing.json"), "missing.json");
    api.refuses(&format!("{UPDATE} --data -"), "standard input");
    api.refuses(&format!("{UPDATE} --params [1]"), "object");
    api.refuses(&format!("{UPDATE} --data [1] --size 1"), "--size");
}

#[test]
fn from_file_fills_any_flag() {
    let api = notes();
    for (name, content) in
        [("text", "\u{feff}a\r\nb\n"), ("note-id", "7\r\n"), ("size", "3\n"), ("tags", "- a\n"), ("meta", "a: 1")]
    {
        api.ocli.write(name, content);
    }
    let flags = ["text", "note-id", "size", "tags", "meta"].map(|flag| format!("--from-file {flag}={flag}")).join(" ");
    let request = api.sends(&format!("notes update {flags}"));
    assert_eq!(request.target, "/notes/7");
    assert_eq!(request.json(), json!({"text": "a\r\nb\n", "size": 3, "tags": ["a"], "meta": {"a": 1}}));
    api.refuses(&format!("{UPDATE} --from-file nope=text"), "nope");
    api.refuses(&format!("{UPDATE} --from-file text"), "FLAG=PATH");
}

#[test]
fn standard_input_fills_at_most_one_value() {
    let api = notes();
    api.ocli.run_with_input(&format!("{UPDATE} --data - --from-file text=-"), "{}").fails(2, "only one");
    assert!(api.server.received().is_empty());
}

#[test]
fn standard_input_is_not_read_unless_asked_for() {
    let api = notes();
    let mut child = api.ocli.command(&format!("{UPDATE} --text -")).stdin(Stdio::piped()).spawn().unwrap();
    let _open = child.stdin.take();
    assert!(child.wait_with_output().unwrap().status.success());
    assert_eq!(api.server.take_one().json(), json!({"text": "-"}));
}
