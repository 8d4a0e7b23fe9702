//! `--idempotency-key` on an API that takes no key.

use std::time::Duration;

use serde_json::json;

use super::fixtures::*;
use crate::support::{Reply, Server};

const KEYED: &str = "items create --name a --idempotency-key k";

#[test]
fn the_same_key_and_request_replays_the_stored_reply_in_every_tier() {
    for line in CREATES.into_iter().chain(DELETES) {
        let server = numbering();
        let (ocli, line) = (open_shop(&server), format!("{line} --yes --idempotency-key k"));
        let (first, second) = (ocli.run(&line).ok(), ocli.run(&line).exits(0));
        assert_eq!((first.json(), &second.report()["notice"]), (second.json(), &json!("replayed")));
        server.take_one();
    }
}

#[test]
fn the_same_request_spelled_or_printed_otherwise_is_still_the_same() {
    let server = numbering();
    let ocli = open_shop(&server).env("OCLI_T_TOKEN", "first");
    ocli.run("items create --name a --size 1 --idempotency-key k").ok();
    for line in ["run items.create --size 1 --name a", r#"api POST /items --data '{"size": 1, "name": "a"}'"#] {
        assert_eq!(ocli.run(&format!("{line} --idempotency-key k --jq .id")).exits(0).stdout, "1\n");
    }
    server.take_one();
}

#[test]
fn the_same_key_with_another_request_is_a_conflict() {
    let server = numbering();
    let ocli = open_shop(&server);
    ocli.run(KEYED).ok();
    for line in ["items create --name b", "orders create --name a", "items create --name a --header 'X-Tenant: 2'"] {
        assert_eq!(ocli.run(&format!("{line} --idempotency-key k")).fails(5, "key")["idempotency_key"], "k");
    }
    ocli.run("items +add --name a --idempotency-key s").ok();
    ocli.run("items +add --name b --idempotency-key s").exits(5);
    assert_eq!(server.received().len(), 2);
}

#[test]
fn an_upload_is_the_same_request_only_while_its_bytes_are() {
    let server = numbering();
    let (ocli, line) = (open_shop(&server), "files create --file a.bin --idempotency-key k");
    for (content, code) in [("one", 0), ("one", 0), ("two", 5)] {
        ocli.write("a.bin", content);
        ocli.run(line).exits(code);
    }
    server.take_one();
}

#[test]
fn a_reply_that_is_empty_or_not_text_is_replayed_byte_for_byte() {
    for (status, bytes) in [(204, Vec::new()), (200, (0..=255).collect())] {
        let server = Server::scripted(vec![Reply::bytes(status, "application/octet-stream", bytes.clone())]);
        let ocli = open_shop(&server);
        assert_eq!([ocli.run(KEYED).ok().bytes, ocli.run(KEYED).exits(0).bytes], [bytes.clone(), bytes]);
    }
}

#[test]
fn a_write_in_doubt_is_never_resent_in_any_tier() {
    for line in CREATES {
        let server = Server::scripted(vec![refusal(502), made(1)]);
        let ocli = open_shop(&server);
        for said in ["may or may not have happened", "is unknown"] {
            assert_eq!(ocli.run(&format!("{line} --idempotency-key k")).fails(8, said)["error"], "outcome_unknown");
        }
        server.take_one();
    }
}

#[test]
fn a_process_killed_while_it_waits_leaves_its_write_in_doubt() {
    let server = Server::new(|_| stall());
    let ocli = open_shop(&server);
    kill_when(&ocli, KEYED, || !server.received().is_empty());
    ocli.run(KEYED).exits(8);
    server.take_one();
}

#[test]
fn a_definite_refusal_frees_the_key() {
    let server = Server::scripted(vec![refusal(422), refusal(429), made(1)]);
    let ocli = open_shop(&server);
    ocli.run("items create --name wrong --idempotency-key k").exits(2);
    ocli.run(&format!("{KEYED} --retries 0")).exits(6);
    ocli.run(KEYED).ok();
}

#[test]
fn on_one_origin_a_key_belongs_to_the_login_that_first_used_it() {
    let (server, other) = (numbering(), numbering());
    let ocli = open_shop(&server);
    log_in_with(&ocli, "person");
    ocli.run_with_input("auth login --with-token --as bot", "robot").ok();
    ocli.run("config set t.timeout 9 --profile other").ok();
    ocli.run(KEYED).ok();
    for flags in ["--as bot", "--profile other", "--header 'Authorization: Bearer x'"] {
        assert_eq!(ocli.run(&format!("{KEYED} {flags}")).fails(5, "another login").get("details"), None);
    }
    ocli.run(&format!("{KEYED} --base-url {}", other.url())).ok();
    // The same token is the same login, wherever it comes from.
    let ocli = ocli.env("OCLI_T_TOKEN", "person");
    assert_eq!(ocli.run(&format!("{KEYED} --profile other")).exits(0).report()["notice"], "replayed");
    assert_eq!((server.received().len(), other.received().len()), (1, 1));
}

#[test]
fn sixteen_processes_with_one_key_send_one_request() {
    for line in [CREATES[0], CREATES[1], ORDERS[2]] {
        let server = counting(|earlier, _| {
            std::thread::sleep(Duration::from_millis(100));
            made(earlier + 1)
        });
        for run in at_once(&open_shop(&server), &format!("{line} --idempotency-key k"), 16) {
            assert_eq!(run.exits(0).json()["id"], "1");
        }
        server.take_one();
    }
}

#[test]
fn an_entry_is_owner_only_and_kept_for_thirty_days() {
    let server = numbering();
    let ocli = open_shop(&server);
    ocli.run(KEYED).ok();
    let path = &ledger_files(&ocli)[0];
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0);
    for (days, id) in [(29, "1"), (31, "2")] {
        let then = std::time::SystemTime::now() - Duration::from_secs(days * 24 * 3600);
        std::fs::File::options().append(true).open(path).unwrap().set_modified(then).unwrap();
        assert_eq!(ocli.run(KEYED).exits(0).json()["id"], id);
    }
}

#[test]
fn an_empty_key_is_refused_and_a_key_on_a_read_replays_nothing() {
    let server = numbering();
    let ocli = open_shop(&server);
    ocli.run("items create --name a --idempotency-key ''").exits(2);
    for id in ["1", "2"] {
        assert_eq!(ocli.run("items get --id 7 --idempotency-key k").ok().json()["id"], id);
    }
}
