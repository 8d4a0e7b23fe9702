//! A dry run masks a credential, so only a server can tell that one was sent.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use base64::Engine;
use serde_json::json;

use super::{compile, vendors};
use crate::support::{Ocli, Reply, Server};
use crate::survey::{Survey, in_parallel};

const TOKEN: &str = "the-only-token-0451";

#[test]
#[ignore = "needs OCLI_CORPUS"]
fn every_operation_that_needs_a_credential_sends_the_token() {
    let outcomes = in_parallel(vendors(), |vendor| {
        let with_token = Arc::new(AtomicUsize::new(0));
        let (seen, as_basic) =
            (with_token.clone(), base64::engine::general_purpose::STANDARD.encode(format!("{TOKEN}:")));
        let server = Server::new(move |request| {
            let all = format!("{} {:?}", request.target, request.headers);
            seen.fetch_add((all.contains(TOKEN) || all.contains(&as_basic)).into(), Ordering::SeqCst);
            Reply::json(404, json!({}))
        });
        let survey = Survey::new().with_variable("OCLI_T_TOKEN", TOKEN);
        survey.add("t", &vendor.source, &server.url()).unwrap();
        survey.run(&["config", "set", "t.max-destructive", "100000"], 0).unwrap();
        let mut operations = compile(&vendor.source).operations;
        operations.retain(|(operation, _)| operation.security.iter().flatten().any(|needed| !needed.is_empty()));
        let lacks_token = |name: &&String| {
            let (name, before) = (format!("t.{name}"), with_token.load(Ordering::SeqCst));
            let example = ocli::json::strings(&survey.json(&["schema", &name]).unwrap()["example"]);
            survey.capture(&[vec!["run".to_owned(), name, "--yes".to_owned()], example].concat());
            with_token.load(Ordering::SeqCst) == before
        };
        let names = operations.iter().map(|(operation, _)| &operation.name);
        (operations.len(), names.filter(lacks_token).map(|name| format!("{} {name}", vendor.name)).collect::<Vec<_>>())
    });
    let count: usize = outcomes.iter().map(|(count, _)| count).sum();
    println!("{count} operations need a credential");
    assert!(count > 5000);
    assert_eq!(outcomes.into_iter().flat_map(|(_, lacking)| lacking).take(30).collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[ignore = "needs OCLI_CORPUS"]
fn raw_calls_are_sent_as_the_vendors_libraries_send_them() {
    let server = Server::ok();
    let sent = |name: &str, line: &str| {
        let ocli = Ocli::new().env("OCLI_T_TOKEN", TOKEN);
        ocli.run(&format!("spec add t '{}' --base-url {}", super::vendor(name).source, server.url())).ok();
        ocli.run(&format!("api {line} --api t")).ok();
        server.take_one()
    };
    assert_eq!(sent("stripe", r#"POST /v1/novelties --data '{"a":{"b":1}}'"#).text(), "a[b]=1");
    assert!(
        sent("stripe", "GET /v2/core/events").header("stripe-version").is_some_and(|version| version.starts_with("20"))
    );
    assert_eq!(sent("github", "GET /zen").header("x-github-api-version"), Some("2022-11-28"));
    let blocks = r#"POST /chat.postMessage --data '{"channel":"C1","blocks":[{"type":"divider"}]}'"#;
    assert_eq!(sent("slack", blocks).json()["blocks"], json!([{"type": "divider"}]));
}
