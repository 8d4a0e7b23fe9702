//! Bytes pass through unchanged, and `--output` writes a whole file or leaves the old one.

use std::fs::read;

use serde_json::json;

use super::fixtures::{answering, begin, cursor_page, files, query, send, things};
use crate::support::Reply;

#[test]
fn other_media_types_are_identical_on_standard_output_and_in_a_file() {
    let every_byte: Vec<u8> = (0..=255).cycle().take(1_500_000).collect();
    let bodies = [
        ("application/octet-stream", every_byte),
        ("text/plain; charset=gbk", b"\xc4\xe3\xba\xc3\r\n\x1b[0m".to_vec()),
        ("text/csv", b"\xef\xbb\xbfa,b\n=1,2".to_vec()),
        ("application/json", b"\xef\xbb\xbfnot json \xff".to_vec()),
    ];
    for (media_type, body) in bodies {
        let served = body.clone();
        let (ocli, _server) = things(&[], move |_| Reply::bytes(200, media_type, served.clone()));
        assert!(ocli.run("things get --id 1").ok().bytes == body, "{media_type}");
        assert_eq!(ocli.run("api GET /other --output b").ok().stdout, "");
        assert!(read(ocli.path("b")).unwrap() == body, "{media_type}");
    }
}

#[test]
fn a_json_reply_is_saved_as_it_came_or_as_it_was_formatted() {
    let body = "[\n  {\"id\": 1}\n]";
    let (ocli, _server) = answering(body);
    for (flags, saved) in [("", body), ("--format csv", "id\r\n1\r\n"), ("--jq '.[0].id'", "1\n")] {
        assert_eq!(ocli.run(&format!("things list --output out {flags}")).ok().stdout, "");
        assert_eq!(read(ocli.path("out")).unwrap(), saved.as_bytes());
    }
    assert_eq!(files(&ocli), ["out"]);
}

#[test]
fn all_pages_go_to_one_file() {
    let (ocli, _server) = things(&[query("cursor", "string")], |request| cursor_page(request, 3));
    ocli.run("things list --page-all --format csv --output all.csv").ok();
    assert_eq!(read(ocli.path("all.csv")).unwrap(), b"id\r\ni0\r\ni1\r\ni2\r\n");
}

#[test]
fn no_failure_damages_an_existing_file_or_leaves_another() {
    let (ocli, _server) = things(&[], |request| match request.path() {
        "/things/missing" => Reply::json(404, json!({})),
        "/things/cut" => Reply::raw(|connection| {
            begin(connection, "application/zip", Some(4_000_000));
            send(connection, vec![0; 2_000_000]);
        }),
        _ => Reply::json(200, json!({"id": 1})),
    });
    let old = ocli.write("old", "precious");
    for (flags, code) in [("--id missing", 3), ("--id cut", 8), ("--id 1 --jq '.id[]'", 2), ("--id 1 --dry-run", 10)] {
        ocli.run(&format!("things get {flags} --retries 0 --output old")).exits(code);
        assert_eq!(read(&old).unwrap(), b"precious");
        assert_eq!(files(&ocli), ["old"]);
    }
}

#[test]
fn a_dry_run_of_a_download_still_shows_its_request() {
    let (ocli, _server) = answering("{}");
    assert_eq!(ocli.run("things get --id 1 --output out --dry-run").preview()["method"], "GET");
}

#[test]
fn an_output_that_cannot_be_written_stops_the_call_unsent() {
    let (ocli, server) = answering("{}");
    ocli.write("folder/file", "");
    for path in ["missing/out", "folder", "folder/file/out"] {
        ocli.run(&format!("things create --id 1 --output {path}")).fails(2, path);
    }
    assert!(server.received().is_empty());
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (ocli, _server) = answering("{}");
    let private = ocli.write("private", "old");
    std::fs::set_permissions(&private, PermissionsExt::from_mode(0o600)).unwrap();
    symlink(&private, ocli.path("link")).unwrap();
    ocli.run("things list --output link").ok();
    assert_eq!(read(&private).unwrap(), b"{}");
    assert_eq!(private.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure() {
    let (ocli, _server) = answering("{}");
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    crate::support::Run::of("things list", ocli.command("things list").stdout(full).output().unwrap())
        .fails(1, "space");
}
