//! Multipart bodies.

use serde_json::{Value, json};

use super::fixture::{Api, FORM, MULTIPART, parts};

fn binary() -> Value {
    json!({"type": "string", "format": "binary"})
}

fn with_parts(properties: Value, encoding: Value) -> Api {
    Api::with_content(json!({MULTIPART: {"schema": {"properties": properties}, "encoding": encoding}}))
}

#[test]
fn a_file_goes_with_its_name_and_type_and_an_object_as_json() {
    let api = with_parts(json!({"file": binary(), "meta": {"type": "object"}, "n": {"type": "integer"}}), json!({}));
    let bytes: Vec<u8> = (0..=255).cycle().take(300_000).collect();
    api.ocli.write("folder/big é.png", &bytes);
    let parts = parts(&api.sends(r#"things create --file 'folder/big é.png' --meta '{"a":1}' --n 2"#));
    let [file, meta, number] = &parts[..] else { panic!("{} parts", parts.len()) };
    assert_eq!((file.file_name.as_deref(), file.media_type.as_deref()), (Some("big é.png"), Some("image/png")));
    assert!(file.bytes == bytes);
    assert_eq!((meta.media_type.as_deref(), &*meta.bytes), (Some("application/json"), &br#"{"a":1}"#[..]));
    assert_eq!((&number.file_name, &*number.bytes), (&None, &b"2"[..]));
    api.refuses("things create --file missing.bin", "missing.bin");
    api.refuses("things create --file folder", "folder");
}

#[test]
fn a_list_is_a_part_for_each_item() {
    let api = with_parts(json!({"files": {"type": "array", "items": binary()}, "tags": {"type": "array"}}), json!({}));
    api.ocli.write("a", "1");
    api.ocli.write("empty", "");
    let parts = parts(&api.sends("things create --files a --files empty --tags x --tags y"));
    let found: Vec<_> = parts.iter().map(|part| (&*part.name, std::str::from_utf8(&part.bytes).unwrap())).collect();
    assert_eq!(found, [("files", "1"), ("files", ""), ("tags", "x"), ("tags", "y")]);
}

#[test]
fn an_encoding_gives_a_part_its_type() {
    let api = with_parts(
        json!({"file": binary(), "ids": {"type": "array"}}),
        json!({"file": {"contentType": "application/pdf"}, "ids": {"contentType": "application/json"}}),
    );
    api.ocli.write("a.txt", "1");
    let parts = parts(&api.sends("things create --file a.txt --ids '[1,2]'"));
    assert_eq!(parts[0].media_type.as_deref(), Some("application/pdf"));
    assert_eq!((parts[1].media_type.as_deref(), &*parts[1].bytes), (Some("application/json"), &b"[1,2]"[..]));
}

#[test]
fn an_upload_may_come_from_standard_input() {
    let api = with_parts(json!({"file": binary()}), json!({}));
    for flags in ["--file -", "--from-file file=-"] {
        api.ocli.run_with_input(&format!("things create {flags}"), b"\xff\x00").ok();
        assert_eq!(parts(&api.server.take_one())[0].bytes, b"\xff\x00");
    }
}

#[test]
fn a_file_makes_a_form_multipart_where_both_are_offered() {
    let content = json!({"schema": {"properties": {"file": binary(), "note": {"type": "string"}}}});
    let api = Api::with_content(json!({FORM: content, MULTIPART: content}));
    api.ocli.write("a.txt", "content");
    assert_eq!(api.sends("things create --note a").text(), "note=a");
    assert_eq!(parts(&api.sends("things create --file a.txt"))[0].bytes, b"content");
}

#[test]
fn a_part_that_is_binary_by_its_media_type_takes_a_path() {
    let api = with_parts(
        json!({
            "pdf": {"contentMediaType": "application/pdf"},
            "any": {"type": "string", "contentMediaType": "application/octet-stream"},
            "image": {},
            "photo": {"type": "string"},
        }),
        json!({"image": {"contentType": "image/png, image/jpeg"}, "photo": {"contentType": "image/png"}}),
    );
    api.ocli.write("a.png", "content");
    for flag in ["pdf", "any", "image", "photo"] {
        assert_eq!(parts(&api.sends(&format!("things create --{flag} a.png")))[0].bytes, b"content", "{flag}");
    }
}

#[test]
fn an_untyped_part_can_be_filled_with_a_binary_file() {
    let api = with_parts(json!({"file": {}}), json!({}));
    api.ocli.write("a.bin", b"\xff\x00");
    let part = parts(&api.sends("things create --from-file file=a.bin")).remove(0);
    assert_eq!((part.file_name.as_deref(), &*part.bytes), (Some("a.bin"), &b"\xff\x00"[..]));
}

#[test]
fn a_binary_field_of_a_form_never_goes_as_its_path() {
    let api = Api::with_content(json!({FORM: {"schema": {"properties": {"file": binary()}}}}));
    api.ocli.write("a.txt", "inside");
    assert!(api.sends("things create --file a.txt").text().contains("inside"));
}
