//! The examples of jq's manual. Each input is served as a reply, and each filter run through `--jq`.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::{Ocli, Reply, Server, description};

/// What ocli's jq refuses: it has no environment, no `?//`, and no promise about decimals.
const REFUSED: [&str; 4] = ["$ENV", "env.", "?//", "have_decnum"];

fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => ocli::json::same(a, b),
    }
}

#[test]
#[ignore = "needs OCLI_SUITES"]
fn every_example_gives_jqs_answer_or_is_refused() {
    let input = Arc::new(Mutex::new(String::new()));
    let served = Arc::clone(&input);
    let server = Server::new(move |_| Reply::bytes(200, "application/json", served.lock().unwrap().clone()));
    let ocli = Ocli::with_api(&description(json!({"/echo": {"get": {}}})), &server).env("TZ", "UTC");
    let (mut right, mut refused, mut faults) = (0, 0, Vec::new());
    for file in ["man.test", "manonig.test"] {
        let text = std::fs::read_to_string(super::suite("jq").join("tests").join(file)).unwrap();
        for example in text.split("\n\n").map(|block| block.lines().collect::<Vec<_>>()) {
            let [filter, given, outputs @ ..] = &example[..] else { continue };
            *input.lock().unwrap() = (*given).to_owned();
            let run = ocli.run(&format!("api GET /echo --jq {}", shlex::try_quote(&format!("[{filter}\n]")).unwrap()));
            let wanted: Value = outputs.iter().map(|line| line.parse::<Value>().unwrap()).collect();
            match run.code {
                0 if is_same(&run.json(), &wanted) => right += 1,
                2 if REFUSED.iter().any(|part| filter.contains(part)) => refused += 1,
                _ => faults.push(format!("{filter} on {given}: {}{}", run.stdout, run.stderr)),
            }
        }
    }
    println!("{right} examples give jq's answer, and {refused} are refused");
    assert!(faults.is_empty() && right >= 240, "{right}: {faults:#?}");
}
