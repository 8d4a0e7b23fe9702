//! The flags of a user's own shortcut, and what its expressions can see.

use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::{Ocli, Server};

/// `items +echo`, with these top-level keys and one read.
fn echo(server: &Server, keys: &str) -> Ocli {
    let ocli = open_shop(server);
    shortcut(&ocli, "items/echo", &format!("summary: Echo\nsteps: [{{call: items.list}}]\n{keys}"));
    ocli
}

#[track_caller]
fn result(ocli: &Ocli, flags: &str) -> Value {
    ocli.run(&format!("items +echo {flags}")).ok().json()
}

#[test]
fn each_type_arrives_as_documented() {
    let server = Server::ok();
    let flags = "
result: $flags
flags:
  zip-code: {aliases: [zip]}
  count: {type: integer, default: 3}
  ratio: {type: number}
  loud: {type: boolean}
  extra: {type: json}
  tag: {type: list}";
    let ocli = echo(&server, flags);
    assert_eq!(
        result(&ocli, ""),
        json!({"zip_code": null, "count": 3, "ratio": null, "loud": null, "extra": null, "tag": []})
    );
    assert_eq!(
        result(&ocli, r#"--zip 01234 --count 0 --ratio 1.5 --loud=false --extra '{"a":[1]}' --tag a,b --tag c"#),
        json!({"zip_code": "01234", "count": 0, "ratio": 1.5, "loud": false, "extra": {"a": [1]}, "tag": ["a", "b", "c"]})
    );
    set(&ocli, "default.count", "9");
    assert_eq!(result(&ocli, "")["count"], 3);
}

#[test]
fn a_list_given_as_json_keeps_its_commas() {
    let server = Server::ok();
    let ocli = echo(&server, "result: $flags\nflags: {tag: {type: list}}");
    assert_eq!(result(&ocli, r#"--tag '["a, b","c"]'"#)["tag"], json!(["a, b", "c"]));
}

#[test]
fn limits_choices_and_checks_refuse_before_the_first_step() {
    let server = Server::ok();
    let keys = "
flags:
  name: {required: true, min: 2, max: 4, pattern: '^[a-z]+$'}
  count: {type: integer, min: 1, max: 9}
  tag: {type: list, enum: [a, b, c], max: 2}
  left: {type: boolean}
  right: {type: boolean}
exactly-one-of: [[left, right]]
at-most-one-of: [[count, tag]]
at-least-one-of: [[left, count]]
checks: [{assert: '$flags.name != \"root\"', message: that name is taken}]";
    let ocli = echo(&server, keys);
    for (flags, said) in [
        ("--left", "--name"),
        ("--left --name a", "--name"),
        ("--left --name abcde", "--name"),
        ("--left --name AB", "--name"),
        ("--left --name ab --count 10", "--count"),
        ("--left --name ab --count x", "--count"),
        ("--left --name ab --tag a,z", "--tag"),
        ("--left --name ab --tag a,b,c", "--tag"),
        ("--name ab --count 1", "--right"),
        ("--name ab --left --right", "--right"),
        ("--name ab --left --count 1 --tag a", "--tag"),
        ("--name ab --right", "--count"),
        ("--name root --left", "that name is taken"),
        ("--name ab --left stray", "stray"),
    ] {
        ocli.run(&format!("items +echo {flags}")).fails(2, said);
    }
    assert_untouched(&server);
    result(&ocli, "--name ab --right --count 9");
}

#[test]
fn times_are_read_in_the_local_zone() {
    let server = Server::ok();
    let flags = "result: $flags\nflags: {from: {type: time}, to: {type: time, end-of-day: true}, day: {type: date}}";
    let ocli = echo(&server, flags).env("TZ", "EST5EDT,M3.2.0,M11.1.0");
    let expected = json!({
        "from": {"unix": 1803927600, "rfc3339": "2027-03-01T14:00:00-05:00", "date": "2027-03-01", "has_time": true},
        "to": {"unix": 1803963599, "rfc3339": "2027-03-01T23:59:59-05:00", "date": "2027-03-01", "has_time": false},
        "day": "2027-03-01",
    });
    for from in ["'2027-03-01 14:00'", "2027-03-01T19:00:00Z", "1803927600"] {
        assert_eq!(result(&ocli, &format!("--from {from} --to 2027-03-01 --day 2027-03-02T01:00:00Z")), expected);
    }
    for (word, has_time) in
        [("now", true), ("+3h", true), ("+30m", true), ("today", false), ("yesterday", false), ("-1w", false)]
    {
        assert_eq!(result(&ocli, &format!("--from {word}"))["from"]["has_time"], has_time, "{word}");
    }
    for unclear in ["2027-03-14 02:30", "2027-11-07 01:30", "2027-02-30", "soon"] {
        ocli.run(&format!("items +echo --from '{unclear}'")).fails(2, "--from");
    }
}

#[test]
fn the_time_functions_follow_daylight_saving() {
    let server = Server::ok();
    let keys = r#"
define: 'def noon: "2027-03-13 12:00" | to_unix;'
result: '[(noon | add_days(1), day_start, day_end | to_rfc3339), (noon | tostring | to_date), windows(0; 25; 10)]'"#;
    let found = result(&echo(&server, keys).env("TZ", "EST5EDT,M3.2.0,M11.1.0"), "");
    let times = ["2027-03-14T12:00:00-04:00", "2027-03-13T00:00:00-05:00", "2027-03-13T23:59:59-05:00", "2027-03-13"];
    assert_eq!(found.as_array().unwrap()[..4], times);
    assert_eq!((&found[4][0]["start"], &found[4][2]["end"]), (&json!(0), &json!(25)));
}

#[test]
fn a_file_flag_describes_its_file_or_stays_text() {
    let server = Server::ok();
    let ocli = echo(&server, "result: $flags\nflags: {image: {type: file, or-text: '^img_'}, more: {type: files}}");
    ocli.write("in/a.png", "12345");
    let file = json!({"path": "in/a.png", "name": "a.png", "size": 5});
    assert_eq!(
        result(&ocli, "--image in/a.png --more in/a.png --more in/a.png"),
        json!({"image": file, "more": [file, file]})
    );
    assert_eq!(result(&ocli, "--image img_1"), json!({"image": "img_1", "more": []}));
    ocli.run("items +echo --image absent.png").fails(2, "absent.png");
}

#[test]
fn expressions_see_the_time_and_identity_and_not_the_environment() {
    let server = Server::ok();
    assert_eq!(result(&echo(&server, "result: '[$now > 1e9, $zone, $identity]'"), ""), json!([true, "UTC", "user"]));
    for expression in ["env", "$ENV", "input_filename", "'import \"t\" as $t; $t'"] {
        let run = echo(&server, &format!("result: {expression}")).env("OCLI_T_TOKEN", MARKER).run("items +echo");
        assert!(!(run.stdout + &run.stderr).contains(MARKER), "{expression}");
    }
}

#[test]
fn a_shortcut_can_prefer_or_demand_the_user() {
    let server = Server::ok();
    for (identity, as_bot) in [("user", 0), ("user-only", 4)] {
        let ocli = echo(&server, &format!("identity: {identity}\nresult: '[$identity]'"));
        ocli.run_with_input("auth login --with-token --as bot", "robot").ok();
        assert_eq!(result(&ocli, ""), json!(["user"]));
        assert_eq!(server.received().last().unwrap().header("authorization"), None);
        ocli.run("items +echo --as bot").exits(as_bot);
    }
}
