//! Which media type a body has, and how each kind is written.

use serde_json::{Value, json};

use super::fixture::{Api, FORM, MULTIPART};

fn named() -> Value {
    json!({"schema": {"type": "object", "properties": {"name": {"type": "string"}}}})
}

#[test]
fn the_media_type_is_the_most_preferred_on_offer() {
    let order =
        ["application/json", "application/merge-patch+json", "application/vnd.t+json", FORM, MULTIPART, "text/xml"];
    for first in 0..order.len() - 1 {
        let api = Api::with_content(order[first..].iter().rev().map(|name| (*name, named())).collect());
        let request = api.sends("things create --name a");
        assert_eq!(request.header("content-type").unwrap().split(';').next(), Some(order[first]));
    }
}

#[test]
fn a_wildcard_media_type_means_json() {
    for wildcard in ["*/*", "application/*+json"] {
        let request = Api::with_content(json!({wildcard: named()})).sends("things create --name a");
        assert_eq!((request.header("content-type"), request.json()), (Some("application/json"), json!({"name": "a"})));
    }
}

#[test]
fn content_type_chooses_another_media_type() {
    let api = Api::with_content(json!({"application/json": named(), FORM: named(), "text/xml": {}}));
    assert_eq!(api.sends(&format!("things create --name a --content-type {FORM}")).text(), "name=a");
    let request = api.sends("things create --data '<a/>' --content-type text/xml");
    assert_eq!((request.header("content-type"), &*request.text()), (Some("text/xml"), "<a/>"));
    let request = api.sends("things create --name a --content-type 'application/json; charset=utf-8'");
    assert_eq!(request.header("content-type"), Some("application/json; charset=utf-8"));
}

#[test]
fn the_flags_stay_under_a_json_type_that_is_not_declared() {
    let api = Api::with_content(json!({"application/json": named()}));
    let request = api.sends("things create --name a --content-type application/vnd.t.v2+json");
    assert_eq!(
        (request.header("content-type"), request.json()),
        (Some("application/vnd.t.v2+json"), json!({"name": "a"}))
    );
}

#[test]
fn an_array_is_sent_under_its_declared_json_type() {
    let api = Api::with_content(json!({"application/json-patch+json": {"schema": {"type": "array"}}}));
    let request = api.sends(r#"things create --data '[{"op":"remove","path":"/a"}]'"#);
    assert_eq!(request.header("content-type"), Some("application/json-patch+json"));
    assert_eq!(request.text(), r#"[{"op":"remove","path":"/a"}]"#);
}

#[test]
fn an_object_is_a_merge_patch_and_an_array_a_json_patch() {
    let object =
        json!({"schema": {"type": "object", "required": ["id"], "properties": {"id": {}, "name": {"type": "string"}}}});
    let api = Api::with_content(json!({"application/json-patch+json": object, "application/merge-patch+json": object}));
    let request = api.sends(r#"things create --data '{"name":null}'"#);
    assert_eq!(request.header("content-type"), Some("application/merge-patch+json"));
    let request = api.sends(r#"things create --data '[{"op":"remove","path":"/name"}]'"#);
    assert_eq!(request.header("content-type"), Some("application/json-patch+json"));
}

#[test]
fn nested_form_fields_are_written_with_brackets() {
    let fields = json!({"ship": {"type": "object"}, "rows": {"type": "array"}, "tags": {"type": "array"}, "note": {}});
    let api = Api::with_content(
        json!({FORM: {"schema": {"properties": fields}, "encoding": {"ship": {"style": "deepObject"}}}}),
    );
    let request = api.sends(r#"things create --data '{"ship":{"to":["BA"]}}'"#);
    assert_eq!((request.header("content-type"), &*request.text()), (Some(FORM), "ship[to][0]=BA"));
    let request = api.sends(r#"things create --rows '[{"n":1},{"n":2}]' --tags a --tags b --note 'x&y=+é'"#);
    assert_eq!(request.text(), "rows[0][n]=1&rows[1][n]=2&tags=a&tags=b&note=x%26y%3D%2B%C3%A9");
}

#[test]
fn a_form_field_follows_its_encoding() {
    let api = Api::with_content(json!({FORM: {
        "schema": {"properties": {"meta": {"type": "object"}, "ids": {"type": "array"}}},
        "encoding": {"meta": {"contentType": "application/json"}, "ids": {"explode": false}},
    }}));
    assert_eq!(api.sends(r#"things create --meta '{"a":1}' --ids a --ids b"#).text(), "meta=%7B%22a%22%3A1%7D&ids=a,b");
}

#[test]
fn text_and_binary_bodies_are_sent_byte_for_byte() {
    let bytes: Vec<u8> = (0..=255).collect();
    for media_type in ["text/plain", "application/xml", "application/octet-stream", "image/png"] {
        let api = Api::with_content(json!({media_type: {"schema": {"type": "string"}}}));
        api.ocli.write("body", &bytes);
        let request = api.sends("things create --data @body");
        assert_eq!((request.header("content-type"), &request.body), (Some(media_type), &bytes));
        api.ocli.run_with_input("things create --data -", &bytes).ok();
        assert_eq!(api.server.take_one().body, bytes);
        assert_eq!(api.sends("things create --data '<a> 1 </a>'").text(), "<a> 1 </a>");
    }
}

#[test]
fn a_range_of_media_types_is_narrowed_by_the_files_name() {
    let api = Api::with_content(json!({"image/*": {"schema": {"type": "string", "format": "binary"}}}));
    api.ocli.write("a.png", "x");
    assert_eq!(api.sends("things create --data @a.png").header("content-type"), Some("image/png"));
}

#[test]
fn a_json_body_may_be_a_scalar() {
    let api = Api::with_content(json!({"application/json": {"schema": {"type": "string"}}}));
    assert_eq!(api.sends(r#"things create --data '"a"'"#).text(), r#""a""#);
}

#[test]
fn a_body_is_left_out_unless_it_is_given_or_required() {
    let post = |required: bool, media_type: &str| {
        let body = json!({"required": required, "content": {media_type: named()}});
        json!({"post": {"requestBody": body}})
    };
    let api = Api::with_paths(json!({
        "/cats": post(false, "application/json"),
        "/dogs": post(true, "application/json"),
        "/eels": post(true, "text/plain"),
    }));
    let request = api.sends("cats create");
    assert_eq!((request.header("content-type"), &*request.text()), (None, ""));
    assert_eq!(api.sends("dogs create").text(), "{}");
    api.refuses("eels create", "--data");
}

#[test]
fn a_write_with_no_body_states_its_length() {
    let api = Api::with_paths(json!({"/things": {"post": {}, "put": {}}}));
    for verb in ["create", "update"] {
        assert_eq!(api.sends(&format!("things {verb}")).header("content-length"), Some("0"));
    }
}

#[test]
fn a_delete_may_have_a_body() {
    let api =
        Api::with_paths(json!({"/things": {"delete": {"requestBody": {"content": {"application/json": named()}}}}}));
    assert_eq!(api.sends("things delete --name a --yes").json(), json!({"name": "a"}));
}
