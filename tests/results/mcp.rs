//! `ocli mcp`, spoken to in raw JSON-RPC over standard input and output.

use std::io::Write;
use std::process::Stdio;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use serde_json::{Value, json};

use super::fixtures::{
    PATIENCE, Running, answering, begin, cursor_page, items, position, query, stall, things, wait_until,
};
use super::shop::{self, names};
use crate::support::{Ocli, Reply, Server};

struct Client {
    server: Running,
    lines: Receiver<String>,
    requests: u64,
}

/// A tool's result: its blocks of text.
#[derive(Debug)]
struct Answer {
    is_error: bool,
    blocks: Vec<String>,
}

impl Answer {
    #[track_caller]
    fn json(&self) -> Value {
        assert!(!self.is_error, "{self:?}");
        serde_json::from_str(&self.blocks[0]).unwrap()
    }

    #[track_caller]
    fn error(&self) -> Value {
        assert!(self.is_error, "{self:?}");
        serde_json::from_str(&self.blocks[0]).unwrap()
    }

    fn mentions(&self, text: &str) -> bool {
        self.blocks.iter().any(|block| block.contains(text))
    }
}

impl Client {
    fn start(ocli: &Ocli, flags: &str) -> Self {
        let mut server = Running(ocli.command(&format!("mcp {flags}")).stdin(Stdio::piped()).spawn().unwrap());
        let mut client = Self { lines: server.lines(), server, requests: 0 };
        let about = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about});
        assert_eq!(client.request("initialize", hello)["serverInfo"]["name"], "ocli");
        client.write(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn write(&mut self, message: Value) {
        writeln!(self.server.0.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        self.write(json!({"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params}));
        let reply: Value = serde_json::from_str(&self.lines.recv_timeout(PATIENCE).unwrap()).unwrap();
        assert_eq!(reply["id"], self.requests, "{reply}");
        reply["result"].clone()
    }

    fn tool(&mut self, name: &str, arguments: Value) -> Answer {
        let result = self.request("tools/call", json!({"name": name, "arguments": arguments}));
        let blocks = result["content"].as_array().unwrap().iter().map(|block| block["text"].as_str().unwrap().into());
        Answer { is_error: result["isError"] == true, blocks: blocks.collect() }
    }

    fn call(&mut self, arguments: Value) -> Answer {
        self.tool("call", arguments)
    }
}

#[test]
fn there_are_three_small_tools_and_the_server_ends_with_its_input() {
    let (ocli, _server) = shop::open();
    let mut client = Client::start(&ocli, "");
    let tools = &client.request("tools/list", json!({}))["tools"];
    assert_eq!(names(tools), ["search", "schema", "call"]);
    assert!(tools.to_string().len() < 2000);
    drop(client.server.0.stdin.take());
    client.server.finish().ok();
}

#[test]
fn a_command_is_found_described_previewed_and_called() {
    let (ocli, server) = shop::open();
    let mut client = Client::start(&ocli, "");
    let name = client.tool("search", json!({"query": "new order"})).json()[0]["name"].clone();
    assert_eq!(client.tool("schema", json!({"name": name})).json()["method"], "POST");
    let mut call = json!({"command": name, "data": {"title": "x"}, "dry_run": true});
    assert_eq!(client.call(call.clone()).json()["requests"][0]["body"], json!({"title": "x"}));
    call["dry_run"] = false.into();
    assert_eq!(client.call(call).json(), json!({"ok": true}));
    assert_eq!(server.take_one().json(), json!({"title": "x"}));
}

#[test]
fn every_tier_can_be_called_and_paged() {
    let server = Server::new(|request| cursor_page(request, 5));
    let ocli = shop::open_at(&server);
    let mut client = Client::start(&ocli, "");
    assert_eq!(client.call(json!({"command": "orders.+count", "params": {"state": "open"}})).json()["count"], 5);
    assert_eq!(client.call(json!({"command": "orders.list", "page_all": true})).json(), items(0..5));
    assert_eq!(client.call(json!({"command": "GET /orders", "page_all": true, "jq": "length"})).json(), 5);
    let page = client.call(json!({"command": "orders.list"}));
    assert!(page.mentions("more_pages") && page.mentions("page_all"), "{page:?}");
}

#[test]
fn a_large_page_also_says_that_there_are_more() {
    let page = json!({"things": [{"id": 1, "text": "x".repeat(3_000_000)}], "next_cursor": "c1"});
    let (ocli, _server) = things(&[query("cursor", "string")], move |_| Reply::json(200, page.clone()));
    let answer = Client::start(&ocli, "").call(json!({"command": "things.list", "jq": ".things[].id"}));
    assert!(answer.mentions("more_pages"), "{answer:?}");
}

#[test]
fn a_failure_midway_is_an_error_that_does_not_skip_what_came() {
    let (ocli, _server) = things(&[query("cursor", "string")], |request| {
        if position(request, "cursor").is_some() { Reply::json(400, json!({})) } else { cursor_page(request, 5) }
    });
    let answer = Client::start(&ocli, "").call(json!({"command": "things.list", "page_all": true}));
    assert!(answer.is_error && (answer.mentions("i1") || !answer.mentions("c2")), "{answer:?}");
}

#[test]
fn local_files_are_out_of_reach() {
    let (ocli, server) = shop::open();
    let path = ocli.write("private.json", r#"{"title":"marker"}"#);
    let mut client = Client::start(&ocli, "");
    assert!(client.call(json!({"command": "photos.create", "data": {"file": path}})).is_error);
    assert!(client.call(json!({"command": "orders.list", "output": "out"})).is_error);
    assert!(client.call(json!({"command": "orders.list", "api": "./t.json"})).is_error);
    assert!(server.received().is_empty());
    client.call(json!({"command": "POST /other", "data": "@private.json"}));
    assert!(server.received().iter().all(|request| !request.text().contains("marker")));
}

#[test]
fn destructive_calls_work_only_on_a_server_started_with_yes() {
    let (ocli, server) = shop::open();
    let calls =
        [json!({"command": "orders.delete", "params": {"order_id": 1}}), json!({"command": "DELETE /orders/1"})];
    let (mut careful, mut trusted) = (Client::start(&ocli, ""), Client::start(&ocli, "--yes"));
    assert!(careful.call(json!({"command": "DELETE /orders/1", "yes": true})).is_error);
    for call in calls {
        assert_eq!(careful.call(call.clone()).error()["error"], "confirmation_required");
        trusted.call(call).json();
        assert_eq!(server.take_one().method, "DELETE");
    }
}

#[test]
fn policy_binds_a_running_server() {
    let (ocli, server) = shop::open();
    let mut client = Client::start(&ocli, "--yes");
    ocli.run("config set t.read-only true").ok();
    for call in [json!({"command": "orders.create", "data": {"title": "x"}}), json!({"command": "DELETE /orders/1"})] {
        assert_eq!(client.call(call).error()["error"], "policy_denied");
    }
    assert!(server.received().is_empty());
}

#[test]
fn a_call_cannot_leave_the_servers_dry_run() {
    let (ocli, server) = shop::open();
    let answer = Client::start(&ocli, "--dry-run").call(json!({"command": "POST /other", "dry_run": false}));
    assert_eq!(answer.json()["dry_run"], true);
    assert!(server.received().is_empty());
}

#[test]
fn an_oversized_result_is_cut_with_a_note_on_narrowing_it() {
    let (ocli, _server) = answering(json!(vec![json!({"id": 1, "text": "汉字".repeat(100)}); 500]));
    let mut client = Client::start(&ocli, "");
    let cut = client.call(json!({"command": "things.list"}));
    assert!(!cut.is_error && cut.blocks.concat().len() < 30_000 && cut.mentions("jq"));
    assert_eq!(client.call(json!({"command": "things.list", "jq": "length"})).json(), 500);
}

#[test]
fn large_integers_keep_their_digits_both_ways() {
    let (ocli, _server) = things(&[], |request| Reply::bytes(200, "application/json", request.body.clone()));
    let data: Value = r#"{"id":123456789012345678901234567890}"#.parse().unwrap();
    assert_eq!(Client::start(&ocli, "").call(json!({"command": "things.create", "data": data})).json(), data);
}

#[test]
fn the_server_outlives_wrong_calls_and_runaway_filters() {
    let (ocli, _server) = shop::open();
    let mut client = Client::start(&ocli, "");
    assert!(client.tool("run", json!({})).is_error && client.call(json!({})).is_error);
    assert!(client.call(json!({"command": "ordres.list"})).mentions("orders.list"));
    assert!(client.call(json!({"command": "orders.create"})).mentions("title"));
    for filter in ["halt", "repeat(1)", "def f: 1 + f; f"] {
        client.call(json!({"command": "orders.list", "jq": filter}));
    }
    assert_eq!(client.call(json!({"command": "orders.list"})).json(), json!({"ok": true}));
}

#[test]
fn advice_names_arguments_that_work_and_a_long_list_is_cut_between_items() {
    let server = Server::new(|_| Reply::json(200, items(0..9000)));
    let ocli = shop::open_at(&server);
    let mut client = Client::start(&ocli, "");
    let mut call = json!({"command": "ocli orders list", "params": {"state": "lost"}});
    let error = client.call(call.clone()).error().to_string();
    assert!(error.contains(" no_validate ") && !error.contains("--no-validate"), "{error}");
    call["no_validate"] = true.into();
    let answer = client.call(call);
    let kept: Vec<Value> = serde_json::from_str(answer.blocks[0].lines().next().unwrap()).unwrap();
    assert!(answer.mentions(&format!("Cut: {} of 9000 items", kept.len())));
    assert_eq!(
        client.call(json!({"command": "orders.lst"})).error()["suggestion"],
        r#"Call the schema tool with "orders.list"."#
    );
}

/// Starts a call, and cancels it once the server has had a request.
fn cancelled(ocli: &Ocli, server: &Server, arguments: Value) -> Client {
    let mut client = Client::start(ocli, "");
    let call = json!({"name": "call", "arguments": arguments});
    client.write(json!({"jsonrpc": "2.0", "id": "slow", "method": "tools/call", "params": call}));
    wait_until("a request arrives", || !server.received().is_empty());
    client.write(json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": "slow"}}));
    client
}

#[test]
fn a_cancelled_call_sends_no_further_write_or_page() {
    let limited = things(&[], |_| Reply::json(429, json!({})).header("retry-after", "1"));
    let endless = things(&[query("cursor", "string")], |request| cursor_page(request, usize::MAX));
    let _clients = [
        cancelled(&limited.0, &limited.1, json!({"command": "things.create", "data": {"id": 1}})),
        cancelled(&endless.0, &endless.1, json!({"command": "things.list", "page_all": true})),
    ];
    std::thread::sleep(Duration::from_secs(1));
    let pages = endless.1.received().len();
    std::thread::sleep(Duration::from_millis(500));
    assert_eq!((limited.1.received().len(), endless.1.received().len()), (1, pages));
}

#[test]
fn a_cancelled_call_leaves_an_endless_stream() {
    let (hung_up, has_hung_up) = std::sync::mpsc::channel();
    let (ocli, server) = things(&[], move |_| {
        let hung_up = hung_up.clone();
        Reply::raw(move |connection| {
            begin(connection, "text/event-stream", None);
            stall(connection);
            hung_up.send(()).unwrap();
        })
    });
    let _client = cancelled(&ocli, &server, json!({"command": "things.list"}));
    has_hung_up.recv_timeout(PATIENCE).unwrap();
}
