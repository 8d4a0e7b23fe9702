//! What is refused even with `--no-validate`.

use serde_json::json;

use super::fixture::{Api, MULTIPART, parameter};

fn teams() -> Api {
    let filter = json!({"name": "filter", "in": "query", "style": "deepObject", "schema": {"type": "object"}});
    let parameters = [
        parameter("q", "query", "string"),
        parameter("ids", "query", "array"),
        parameter("X-Tag", "header", "string"),
        filter,
    ];
    let upload = json!({"schema": {"properties": {"file": {"format": "binary"}, "note": {"type": "string"}}}});
    Api::with_paths(json!({
        "/teams": {
            "parameters": parameters,
            "get": {},
            "delete": {},
            "post": {"requestBody": {"content": {MULTIPART: upload}}},
        },
        "/teams/{t}/members/{m}": {"delete": {}},
    }))
}

#[test]
fn a_path_value_cannot_be_empty_or_dots() {
    let api = teams();
    for value in ["..", ".", ""] {
        api.refuses(&format!("teams members delete --t 1 --m '{value}' --yes --no-validate"), "path value");
        api.refuses(
            &format!(r#"teams members delete --params '{{"t":"{value}","m":1}}' --yes --no-validate"#),
            "path value",
        );
    }
    api.refuses(r#"teams members delete --params '{"t":1,"m":null}' --yes --no-validate"#, "--m");
    assert_eq!(api.sends("teams members delete --t ... --m ../x --yes").target, "/teams/.../members/..%2Fx");
}

#[test]
fn an_empty_query_value_cannot_widen_a_delete() {
    let api = teams();
    for flags in ["--q ''", "--q=", "--ids []", "--ids 1 --ids ''", "--filter {}", r#"--params '{"q":""}'"#] {
        api.refuses(&format!("teams delete {flags} --yes --no-validate"), "empty");
    }
    api.refuses("api DELETE '/teams?q=&ids=1' --yes", "empty");
    api.refuses(r#"api DELETE /teams --params '{"q":""}' --yes"#, "empty");
}

#[test]
fn a_null_cannot_widen_a_delete() {
    let api = teams();
    for flags in [r#"--params '{"q":null}'"#, r#"--filter '{"a":null,"b":1}'"#, "--ids [null,1]"] {
        api.refuses(&format!("teams delete {flags} --yes --no-validate"), "could widen");
    }
    api.refuses(r#"api DELETE /teams --params '{"q":null}' --yes"#, "could widen");
}

#[test]
fn control_characters_stay_out_of_urls_and_headers() {
    let api = teams();
    for line in [
        "teams members delete --t 'a\nb' --m 1 --yes",
        "teams list --q 'a\u{1b}b'",
        "teams list --q 'a\r'",
        "teams list --x-tag 'a\r\nX-Admin: 1'",
        "teams list --header 'X-Tag: a\nX-Admin: 1'",
        "teams create --content-type 'text/plain\r\nX-Admin: 1' --data x",
        "api GET '/teams\n'",
        "api GET '/teams?q=\u{7f}'",
    ] {
        api.refuses(&format!("{line} --no-validate"), "control character");
    }
}

#[test]
fn a_url_must_be_http_and_hold_no_credentials() {
    let api = teams();
    let with = |start: &str| api.server.url().replace("http://", start);
    for url in [with("ftp://"), with("http://me:sesame-123@"), with(""), "file:///nowhere".to_owned()] {
        for line in [format!("teams list --base-url {url}"), format!("config set t.base-url {url}")] {
            assert!(!api.refuses(&line, "http").to_string().contains("sesame"));
        }
    }
    api.refuses(&format!("api GET {}/teams", with("http://me:sesame-123@")), "must not hold credentials");
    api.refuses(&format!("spec add u {}/t.json", with("ftp://")), "http");
}

#[test]
fn key_folders_and_oclis_own_files_are_neither_read_nor_written() {
    let api = teams();
    for folder in [".ssh", ".gnupg", "deep/.aws", "../home/config"] {
        let file = api.ocli.write(&format!("{folder}/key"), "{}");
        for flags in ["create --file ", "create --from-file note=", "create --data @", "list --output "] {
            api.refuses(&format!("teams {flags}{folder}/key --no-validate"), ".ssh");
        }
        assert_eq!(std::fs::read_to_string(file).unwrap(), "{}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_into_a_key_folder() {
    let api = teams();
    api.ocli.write(".ssh/key", "private");
    for (link, target) in [("file", ".ssh/key"), ("folder", ".ssh"), ("dangling", ".ssh/new")] {
        std::os::unix::fs::symlink(api.ocli.path(target), api.ocli.path(link)).unwrap();
    }
    for flags in
        ["create --file file", "create --file folder/key", "list --output dangling", "list --output folder/new"]
    {
        api.refuses(&format!("teams {flags}"), ".ssh");
    }
    assert!(!api.ocli.path(".ssh/new").exists());
}
