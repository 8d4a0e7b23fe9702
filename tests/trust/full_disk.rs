//! When no file can grow, nothing stored is lost and no write goes unrecorded.

use std::process::{Command, Stdio};

use super::fixtures::*;
use super::provider::*;
use crate::support::{Ocli, Run, Server};

/// Runs with a file size limit of zero, under which every write to a file fails.
fn run_with_no_room(ocli: &Ocli, line: &str) -> Run {
    let (plain, mut shell) = (ocli.command(line), Command::new("sh"));
    shell
        .args(["-c", r#"trap '' XFSZ; ulimit -f 0; echo new | "$@""#, "sh"])
        .arg(plain.get_program())
        .args(plain.get_args());
    shell.env_clear().envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Run::of(line, shell.current_dir(ocli.path("")).stdin(Stdio::null()).output().unwrap())
}

#[test]
fn a_login_or_setting_that_cannot_be_stored_fails_and_keeps_what_was_there() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    log_in_with(&ocli, "old");
    let before = kept(&ocli);
    for line in ["auth login --with-token", "config set t.timeout 5"] {
        run_with_no_room(&ocli, line).fails(1, "write");
        assert_eq!(kept(&ocli), before);
    }
    run_with_no_room(&ocli, GETS[1]).ok();
}

#[test]
fn a_write_that_cannot_be_recorded_is_not_sent_and_works_once_there_is_room() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    for (number, line) in CREATES.into_iter().chain(DELETES).enumerate() {
        let line = format!("{line} --yes --idempotency-key k{number}");
        run_with_no_room(&ocli, &line).exits(1);
        assert_untouched(&server);
        ocli.run(&line).ok();
        server.take_one();
    }
}

#[test]
fn a_refresh_token_is_not_spent_when_its_successor_cannot_be_stored() {
    let provider = Provider::new();
    let ocli = provider.logged_in();
    age(&ocli, 4000);
    run_with_no_room(&ocli, GETS[1]);
    ocli.run(GETS[1]).ok();
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_whose_reply_cannot_be_printed_says_that_it_was_made() {
    let server = Server::ok();
    let ocli = open_shop(&server);
    for line in CREATES {
        let full = std::fs::File::create("/dev/full").unwrap();
        Run::of(line, ocli.command(line).stdout(full).output().unwrap()).exits(8);
    }
}
