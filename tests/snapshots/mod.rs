//! What users see, word for word. After a change that is meant, run `INSTA_UPDATE=always cargo test snapshots::`
//! and read the difference in git.

use serde_json::{Value, json};

use crate::results::shop;
use crate::support::{Ocli, Received, Reply, Server};

fn answer(request: &Received) -> Reply {
    let order = |id: u64, title: &str| {
        json!({"id": id, "title": title, "state": "open", "tags": ["gift", "urgent"], "buyer": {"name": "Ada"},
               "created_at": "2027-03-01T09:00:00Z", "url": format!("https://shop.example/{id}")})
    };
    let failure = |status: u16, body: Value| Reply::json(status, body).header("x-request-id", "r-1");
    match (request.method.as_str(), request.path(), request.query("cursor").as_deref()) {
        ("GET", "/orders", None) => {
            let long = "A very long title that no narrow terminal has the room to show in full";
            Reply::json(200, json!({"items": [order(1, long), order(2, "两箱茶叶")], "next_cursor": "b"}))
        }
        ("GET", "/orders", _) => failure(403, json!({"message": "The archive is closed"})),
        ("GET", "/orders/1", _) => Reply::json(200, order(1, "Tea")),
        ("GET", "/orders/401", _) => failure(401, json!({"message": "Bad credentials"})),
        ("GET", "/orders/429", _) => failure(429, json!({"message": "Slow down"})).header("retry-after", "3600"),
        ("GET", "/categories", _) => Reply::json(200, json!([])),
        ("POST", "/orders", _) => failure(422, json!({"message": "Refused", "errors": [{"field": "title"}]})),
        ("POST", "/categories", _) => failure(409, json!({"message": "It already exists"})),
        ("POST", "/refunds", _) => failure(502, json!({"message": "Bad gateway"})),
        ("DELETE", ..) => Reply::bytes(204, "text/plain", ""),
        _ => failure(404, json!({"message": "Not Found"})),
    }
}

/// Each line with what `show` makes of it, and without what differs from run to run.
fn assert_transcript(name: &str, lines: &[&str], show: impl Fn(&Ocli, &str) -> (i32, String)) {
    let server = Server::new(answer);
    let ocli = shop::open_at(&server);
    let entry = |line: &&str| {
        let (code, shown) = show(&ocli, line);
        format!("$ ocli {line}\n{shown}[exit {code}]\n\n")
    };
    let transcript = lines.iter().map(entry).collect::<String>().replace(&server.url(), "http://127.0.0.1:00000");
    insta::with_settings!({snapshot_path => ".", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, transcript);
    });
}

fn in_a_pipe(ocli: &Ocli, line: &str) -> (i32, String) {
    let run = ocli.run(line);
    (run.code, run.stdout + &run.stderr)
}

const FAILING: [&str; 32] = [
    "ordres list",
    "orders",
    "run orders.lst",
    "run nothing.like.it",
    "spec lst",
    "orders list --stat open",
    "orders list --state opne --limit 0",
    "orders list --limit many",
    "orders list --params '{\"stat\":1}'",
    "orders list --format tabel",
    "orders list --jq '.['",
    "orders list --columns titel",
    "orders list --page-all --jq length",
    "orders list --profile work",
    "orders list --api none",
    "orders get 1",
    "orders create",
    "orders create --title a --code abc --gift yes",
    "orders create --data '{\"title\":1,\"sise\":\"small\"}'",
    "orders create --data {title:a}",
    "orders create --title a --page-all",
    "orders +count --state none",
    "photos create --file absent.png",
    "api GET /orders/../x",
    "config set t.timout 1",
    "auth login",
    "orders get --order-id 9",
    "orders get --order-id 401",
    "orders get --order-id 429",
    "orders create --title a",
    "categories create",
    "refunds create",
];

#[test]
fn help() {
    let lines = [
        "--help",
        "help flags",
        "t --help",
        "orders --help",
        "orders list --help",
        "orders create --help",
        "orders delete --help",
        "orders +count --help",
        "photos create --help",
        "feishu im +messages-send --help",
        "feishu calendar events create --help",
        "schema orders.create",
        "schema orders.+count",
    ];
    assert_transcript("help", &lines, in_a_pipe);
}

#[test]
fn errors_in_a_pipe() {
    assert_transcript("errors-in-a-pipe", &[&FAILING[..], &["orders delete --order-id 1"]].concat(), in_a_pipe);
}

#[test]
fn errors_on_a_terminal() {
    assert_transcript("errors-on-a-terminal", &FAILING, |ocli, line| ocli.on_terminal(line, 80, ""));
}

#[test]
fn questions_on_a_terminal() {
    for (name, typed) in [("agreeing", "y"), ("declining", "")] {
        assert_transcript(name, &["orders delete --order-id 1"], |ocli, line| ocli.on_terminal(line, 100, typed));
    }
}

#[test]
fn tables() {
    let lines = ["orders list", "orders list --columns id,buyer.name", "orders get --order-id 1", "categories list"];
    for columns in [50, 160] {
        assert_transcript(&format!("tables-in-{columns}-columns"), &lines, |ocli, line| {
            ocli.on_terminal(line, columns, "")
        });
    }
    let formats = ["orders list --format table", "orders list --format csv", "orders list --format yaml"];
    assert_transcript("tables-in-a-pipe", &formats, in_a_pipe);
}
