//! Waiting. Against generated vendors, exit 0 comes only once a job has succeeded, and no wait writes twice.

mod stops;
mod vendor;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use serde_json::Value;

use crate::support::{Server, description};
use crate::survey::{Survey, in_parallel};
use vendor::{End, Vendor};

fn survey(count: u64) {
    let vendors: Arc<Vec<Vendor>> = Arc::new((0..count).map(Vendor::new).collect());
    let serving = Arc::clone(&vendors);
    let server = Server::new(move |request| {
        serving[request.path().split('/').nth(1).unwrap().parse::<usize>().unwrap()].answer(request)
    });
    let exits = in_parallel(vendors.iter().collect(), |vendor: &Vendor| {
        let survey = Survey::new();
        let file = survey.write("t.json", &description(vendor.paths()).to_string());
        survey
            .run(&["spec", "add", "t", &file, "--base-url", &format!("{}/{}", server.url(), vendor.seed)], 0)
            .unwrap();
        let is_true = |code: u8| match code {
            0 => vendor.end == End::Succeeds && vendor.has_ended.load(SeqCst) == 1,
            1 => vendor.end == End::Fails && vendor.has_ended.load(SeqCst) == 1,
            code => code == 8,
        };
        // A third are not waited for at first, and a third not for long enough.
        let first =
            [&["--wait-timeout=20", "--wait"][..], &["--wait", "--wait-timeout=0.3"], &[]][vendor.seed as usize % 3];
        let (mut code, _, mut stderr) = survey.capture(&[&["run", "t.start"], first].concat());
        let report: Value = serde_json::from_str(&stderr).unwrap_or_default();
        assert!(
            if first.is_empty() { report["notice"] == "pending" } else { is_true(code) },
            "exit {code}: {stderr} {vendor:?}"
        );
        let next =
            report["next"].as_str().or(report["suggestion"].as_str()).and_then(|next| next.strip_prefix("ocli "));
        match next.map(|next| shlex::split(&next.replace("timeout=0.3", "timeout=20")).unwrap()) {
            Some(next) => (code, _, stderr) = survey.capture(&next),
            None if first.is_empty() => code = 8,
            None => {}
        }
        assert!(is_true(code) && vendor.writes.load(SeqCst) == 1, "exit {code}: {stderr} {vendor:?}");
        if code == 8 && vendor.end < End::Obscurely {
            println!("{stderr} {vendor:?}");
        }
        (vendor.end, code)
    });
    let mut tally = BTreeMap::<(End, u8), usize>::new();
    exits.into_iter().for_each(|exit| *tally.entry(exit).or_default() += 1);
    println!("{tally:?}");
    for (end, code) in [(End::Succeeds, 0), (End::Fails, 1)] {
        assert!(tally[&(end, code)] >= 19 * tally.get(&(end, 8)).unwrap_or(&0), "{tally:?}");
    }
}

#[test]
fn hundreds_of_jobs() {
    survey(200);
}

#[test]
#[ignore = "takes minutes unless it is optimised"]
fn thousands_of_jobs() {
    survey(5000);
}
