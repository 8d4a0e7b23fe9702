//! A client for `ocli mcp`, in raw JSON-RPC over standard input and output.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use super::Ocli;

impl Ocli {
    /// Starts a server, makes one call of its `call` tool, and gives whether that failed and its blocks of text.
    pub fn mcp_call(&self, arguments: &Value) -> (bool, Vec<String>) {
        let mut server = self.command("mcp").stdin(Stdio::piped()).spawn().unwrap();
        let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let mut ask = |id: u8, method: &str, params: Value| {
            writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})).unwrap();
            let mut line = String::new();
            output.read_line(&mut line).unwrap();
            serde_json::from_str::<Value>(&line).unwrap()["result"].take()
        };
        let client = json!({"name": "test", "version": "1"});
        ask(1, "initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}));
        let result = ask(2, "tools/call", json!({"name": "call", "arguments": arguments}));
        drop(input);
        server.wait().unwrap();
        let blocks = result["content"].as_array().unwrap().iter().map(|block| block["text"].as_str().unwrap().into());
        (result["isError"] == true, blocks.collect())
    }
}
