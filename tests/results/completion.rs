//! Completion of APIs, commands, flags and values.

use super::shop;
use crate::support::Ocli;

/// The candidates for the last of `words`.
fn offered(ocli: &Ocli, words: &str) -> Vec<String> {
    let printed = ocli.run(&format!("__complete -- {words}")).ok().stdout;
    printed.lines().map(|line| line.split('\t').next().unwrap().to_owned()).collect()
}

#[test]
fn the_first_word_is_a_built_in_an_api_or_a_group() {
    let (ocli, _server) = shop::open();
    let first = offered(&ocli, "''");
    assert!(["search", "feishu", "t", "orders"].iter().all(|word| first.contains(&(*word).to_owned())), "{first:?}");
    assert!(!first.iter().any(|word| word == "internals" || word == "__complete"), "{first:?}");
}

#[test]
fn commands_flags_and_values_are_completed() {
    let (ocli, server) = shop::open();
    let cases: [(&str, &[&str]); 13] = [
        ("t ord", &["orders"]),
        ("orders +", &["+count", "+ensure"]),
        ("orders notes ''", &["list", "create"]),
        ("--api feishu calendar +ag", &["+agenda"]),
        ("orders create --title x --qu", &["--quantity"]),
        ("orders list --state ''", &["open", "closed"]),
        ("orders +count --state c", &["closed"]),
        ("orders list --dry-run --lim", &["--limit"]),
        ("orders list --format y", &["yaml"]),
        ("run orders.cr", &["orders.create"]),
        ("run orders.create --ti", &["--title", "--timeout"]),
        ("spec use f", &["feishu"]),
        ("completion z", &["zsh"]),
    ];
    super::fixtures::assert_none(cases.into_iter().filter_map(|(words, expected)| {
        let found = offered(&ocli, words);
        (found != expected).then(|| format!("{words}: {found:?}"))
    }));
    assert!(server.received().is_empty());
}

#[test]
fn a_line_that_makes_no_sense_offers_nothing_and_fetches_nothing() {
    let (ocli, server) = shop::open();
    for words in ["zzyzx ''", "--api zzyzx ord", "orders create --title ''", &format!("--spec {}/a ''", server.url())] {
        assert_eq!(offered(&ocli, words), [""; 0], "{words}");
    }
    assert!(server.received().is_empty());
}

#[test]
fn each_shell_has_a_script() {
    let ocli = Ocli::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(ocli.run(&format!("completion {shell}")).ok().stdout.contains("__complete"));
    }
    ocli.run("completion tcsh").fails(2, "bash");
}
