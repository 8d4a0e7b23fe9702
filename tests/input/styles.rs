//! How parameters are written: the style table of OpenAPI 3.1.1, content, reserved characters and cookies.

use serde_json::{Value, json};

use super::fixture::{Api, parameter};

/// The table's columns.
const VALUES: [(&str, &str); 3] =
    [("string", "blue"), ("array", r#"["blue","black","brown"]"#), ("object", r#"{"R":100,"G":200,"B":150}"#)];

/// Checks one row. An empty cell is one that the table leaves undefined.
#[track_caller]
fn assert_row(place: &str, style: &str, explode: bool, cells: [&str; 3]) {
    let mut paths = json!({});
    for (kind, _) in VALUES {
        let color = json!({"name": "color", "in": place, "style": style, "explode": explode, "schema": {"type": kind}});
        let path = if place == "path" { format!("/{kind}/{{color}}") } else { format!("/{kind}") };
        paths[path] = json!({"get": {"operationId": kind, "parameters": [color]}});
    }
    let api = Api::with_paths(paths);
    for ((kind, value), cell) in VALUES.into_iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
        let request = api.sends(&format!("run {kind} --color '{value}'"));
        let written = match place {
            "header" => request.header("color").unwrap(),
            "cookie" => request.header("cookie").unwrap(),
            _ => &request.target[kind.len() + 2..],
        };
        assert_eq!(written, cell, "{kind}, explode: {explode}");
    }
}

#[test]
fn the_matrix_style_follows_the_table() {
    assert_row("path", "matrix", false, [";color=blue", ";color=blue,black,brown", ";color=R,100,G,200,B,150"]);
    assert_row("path", "matrix", true, [";color=blue", ";color=blue;color=black;color=brown", ";R=100;G=200;B=150"]);
}

#[test]
fn the_label_style_follows_the_table() {
    assert_row("path", "label", false, [".blue", ".blue,black,brown", ".R,100,G,200,B,150"]);
    assert_row("path", "label", true, [".blue", ".blue.black.brown", ".R=100.G=200.B=150"]);
}

#[test]
fn the_simple_style_follows_the_table() {
    for place in ["path", "header"] {
        assert_row(place, "simple", false, ["blue", "blue,black,brown", "R,100,G,200,B,150"]);
        assert_row(place, "simple", true, ["blue", "blue,black,brown", "R=100,G=200,B=150"]);
    }
}

#[test]
fn the_form_style_follows_the_table() {
    for place in ["query", "cookie"] {
        assert_row(place, "form", false, ["color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"]);
    }
    assert_row("query", "form", true, ["color=blue", "color=blue&color=black&color=brown", "R=100&G=200&B=150"]);
}

#[test]
fn the_delimited_styles_follow_the_table() {
    let spaced = ["", "color=blue%20black%20brown", "color=R%20100%20G%20200%20B%20150"];
    assert_row("query", "spaceDelimited", false, spaced);
    let piped = ["", "color=blue%7Cblack%7Cbrown", "color=R%7C100%7CG%7C200%7CB%7C150"];
    assert_row("query", "pipeDelimited", false, piped);
}

#[test]
fn the_deep_object_style_follows_the_table() {
    assert_row("query", "deepObject", true, ["", "", "color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150"]);
}

#[test]
fn an_exploded_cookie_is_several_cookies() {
    for style in ["form", "cookie"] {
        assert_row(
            "cookie",
            style,
            true,
            ["color=blue", "color=blue; color=black; color=brown", "R=100; G=200; B=150"],
        );
    }
}

#[test]
fn a_repeated_flag_is_a_list_in_the_declared_style() {
    for (settings, query) in [
        (json!({}), "ids=1&ids=2"),
        (json!({"explode": false}), "ids=1,2"),
        (json!({"style": "spaceDelimited"}), "ids=1%202"),
    ] {
        let mut ids = parameter("ids", "query", "array");
        ids.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
        assert_eq!(
            Api::with_parameters(json!([ids])).sends("things list --ids 1 --ids 2").target,
            format!("/things?{query}")
        );
    }
}

#[test]
fn path_values_are_escaped_and_filled_in_one_pass() {
    let label = json!({"name": "c", "in": "path", "style": "label", "schema": {"type": "array"}});
    let api = Api::with_paths(json!({
        "/i/{a}/{b}": {"get": {"operationId": "two"}},
        "/j/{c}": {"get": {"operationId": "label", "parameters": [label]}},
    }));
    assert_eq!(api.sends("run two --a 'x/y?z#w' --b 1").target, "/i/x%2Fy%3Fz%23w/1");
    assert_eq!(api.sends("run two --a '{b}' --b '{a}'").target, "/i/%7Bb%7D/%7Ba%7D");
    assert_eq!(api.sends(r"run two --a %2e%2e --b 'a\b'").target, "/i/%252e%252e/a%5Cb");
    assert_eq!(api.sends("run label --c p --c q").target, "/j/.p,q");
}

#[test]
fn a_delimiter_inside_an_item_is_escaped() {
    let api =
        Api::with_parameters(json!([{"name": "a", "in": "query", "explode": false, "schema": {"type": "array"}}]));
    assert_eq!(api.sends("things list --a x,y --a z").target, "/things?a=x%2Cy,z");
}

#[test]
fn a_deep_object_nests_to_any_depth() {
    let api = Api::with_parameters(json!([{"name": "f", "in": "query", "style": "deepObject", "schema": {}}]));
    let request = api.sends(r#"things list --f '{"a":{"b":["x","y"]}}'"#);
    assert_eq!(request.pairs(), [("f[a][b][0]".into(), "x".into()), ("f[a][b][1]".into(), "y".into())]);
}

#[test]
fn a_content_parameter_is_sent_as_its_media_type() {
    let content = |place: &str| -> Value {
        json!({"name": &place[..1], "in": place, "content": {"application/json": {"schema": {"type": "object"}}}})
    };
    let parameters = ["path", "query", "header", "cookie"].map(content);
    let api = Api::with_paths(json!({"/things/{p}": {"get": {"parameters": parameters}}}));
    let request = api.sends(r#"things get --p '{"a":1}' --q '{"a": [1]}' --h '{"a":"b"}' --c '{}'"#);
    assert_eq!(request.target, "/things/%7B%22a%22%3A1%7D?q=%7B%22a%22%3A%5B1%5D%7D");
    assert_eq!((request.header("h"), request.header("cookie")), (Some(r#"{"a":"b"}"#), Some("c=%7B%7D")));
}

#[test]
fn allow_reserved_keeps_all_but_what_would_change_the_value() {
    let api = Api::with_parameters(
        json!([{"name": "r", "in": "query", "allowReserved": true}, {"name": "e", "in": "query"}]),
    );
    assert_eq!(api.sends("things list --r a/b:c?d,e%41 --e a/b:c").target, "/things?r=a/b:c?d,e%41&e=a%2Fb%3Ac");
    assert_eq!(api.sends("things list --r 'a&b#c+d 100%'").query("r").unwrap(), "a&b#c+d 100%");
}

#[test]
fn cookies_share_one_header_and_cannot_add_another_cookie() {
    let api = Api::with_parameters(json!([parameter("a", "cookie", "string"), parameter("b", "cookie", "string")]));
    let request = api.sends("things list --a 1 --b 'x; admin=1' --header 'Cookie: c=3'");
    assert_eq!(request.header("cookie"), Some("a=1; b=x%3B%20admin%3D1; c=3"));
}

#[test]
fn header_values_are_not_percent_encoded() {
    let api = Api::with_parameters(json!([parameter("If-Match", "header", "string")]));
    assert_eq!(api.sends(r#"things list --if-match 'W/"a b"'"#).header("if-match"), Some(r#"W/"a b""#));
}
