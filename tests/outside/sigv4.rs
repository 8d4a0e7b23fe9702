//! AWS's vectors for Signature Version 4. Many hold paths that no URL keeps, so they go to the signer itself.

use ocli::sigv4::Signer;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::Value;

#[test]
#[ignore = "needs OCLI_SUITES"]
fn every_vector_is_signed_as_aws_signs_it() {
    const UNSAFE: &AsciiSet = &CONTROLS.add(b' ');
    let folders: Vec<_> = super::suite("sigv4/tests/aws-signing-test-suite/v4").read_dir().unwrap().flatten().collect();
    for folder in &folders {
        let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
        let (context, request): (Value, _) = (read("context.json").parse().unwrap(), read("request.txt"));
        let (head, body) = request.split_once("\n\n").unwrap_or((&request, ""));
        let head = head.replace("\n ", " ");
        let (method, target) = head.lines().next().unwrap().trim_end_matches(" HTTP/1.1").split_once(' ').unwrap();
        let headers = head.lines().skip(1).map(|line| line.split_once(':').unwrap());
        let headers: Vec<_> = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
        let keys = &context["credentials"];
        let signer = Signer {
            key_id: keys["access_key_id"].as_str().unwrap(),
            secret: keys["secret_access_key"].as_str().unwrap(),
            session_token: keys["token"].as_str().filter(|_| context["omit_session_token"] != true),
            region: context["region"].as_str().unwrap(),
            service: context["service"].as_str().unwrap(),
            time: context["timestamp"].as_str().unwrap().parse::<jiff::Timestamp>().unwrap().into(),
            normalises_path: context["normalize"] == true,
            encodes_twice: false,
            shows_digest: context["sign_body"] == true,
        };
        let digest = ring::digest::digest(&ring::digest::SHA256, body.as_bytes());
        let digest = digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        let url = format!("https://example.amazonaws.com{}", utf8_percent_encode(target, UNSAFE));
        let added = signer.headers(method, &url, &headers, Some(digest)).unwrap();
        let signed = read("header-signed-request.txt");
        let expected = signed.lines().find_map(|line| line.strip_prefix("Authorization:"));
        assert_eq!(
            added.iter().find(|(name, _)| name == "authorization").map(|(_, value)| &**value),
            expected,
            "{folder:?}"
        );
    }
    assert_eq!(folders.len(), 38);
}
