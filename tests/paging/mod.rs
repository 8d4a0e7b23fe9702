//! Against generated vendors, a list comes whole with exit 0 and no notice, or ocli says that it did not.

mod vendor;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use crate::support::{Server, description};
use crate::survey::{self, Survey};
use vendor::{Fault, Scheme, Vendor};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Result {
    Whole,
    SaidSo,
    SilentlyShort,
}

/// Whether anything tells a list that is cut from a whole one.
fn gives_a_sign(vendor: &Vendor) -> bool {
    let is_numbered = matches!(vendor.scheme, Scheme::Page { .. } | Scheme::Offset { .. } | Scheme::LastId);
    // A wrong guess at an input whose name says nothing is answered in these ways too.
    let passes_for_a_wrong_guess = matches!(
        vendor.fault,
        Some((1, Fault::Status(400 | 404) | Fault::NoList | Fault::NoBody | Fault::EarlierPage))
    );
    vendor.announces_more() || is_numbered && vendor.is_conventional || !passes_for_a_wrong_guess
}

fn try_out(vendor: &Vendor, survey: &Survey) -> (Result, Vec<String>) {
    let name = format!("t.v{}.list", vendor.seed);
    let run =
        |more: &[&str]| survey.capture(&[&["run", &name, "--retries=0"], more, vendor.filter().as_slice()].concat());
    let (wanted, mut faults) = (vendor.rows(vendor.is_filtered), Vec::new());
    let (code, stdout, stderr) = run(&["--page-all"]);
    let got: Vec<Value> = serde_json::from_str(&stdout).unwrap_or_default();
    let result = match (code == 0 && stderr.is_empty(), got == wanted) {
        (true, true) => Result::Whole,
        (true, false) => Result::SilentlyShort,
        (false, _) => Result::SaidSo,
    };
    if !wanted.starts_with(&got) && !vendor.hides_its_fault() {
        faults.push(format!("it gave rows that are not the list's: {stdout} {stderr}"));
    }
    if result == Result::SilentlyShort && gives_a_sign(vendor) && !vendor.hides_its_fault() {
        faults.push(format!("it gave {} of {} rows in silence", got.len(), wanted.len()));
    }
    if std::env::var_os("OCLI_PAGING_MISSES").is_some()
        && (result == Result::SilentlyShort || result == Result::SaidSo && vendor.fault.is_none())
    {
        println!("{result:?} {stderr} {vendor:?}");
    }
    if vendor.fault.is_none() {
        let has_notice = run(&[]).2.contains("more_pages");
        let may_be_cut = wanted.len() == vendor.cap || wanted.len() == 10;
        match vendor.pages() > 1 {
            true if vendor.announces_more() && !has_notice => faults.push("a first page has no notice".to_owned()),
            false if has_notice && !may_be_cut => faults.push("a whole list has a notice".to_owned()),
            _ => {}
        }
    }
    (result, faults.into_iter().map(|fault| format!("{fault}: {vendor:?}")).collect())
}

fn survey(count: u64) {
    let vendors: Arc<Vec<Vendor>> = Arc::new((0..count).map(Vendor::new).collect());
    let serving = Arc::clone(&vendors);
    let server = Server::new(move |request| {
        serving[request.path().rsplit('/').nth(1).unwrap()[1..].parse::<usize>().unwrap()].answer(request)
    });
    let paths = vendors.iter().map(|vendor| (format!("/v{}/things", vendor.seed), vendor.operation()));
    let (survey, document) = (Survey::new(), description(Value::Object(paths.collect())));
    let file = survey.write("t.json", &document.to_string());
    survey.run(&["spec", "add", "t", &file, "--base-url", &server.url()], 0).unwrap();

    let results = survey::in_parallel(vendors.iter().collect(), |vendor| (vendor, try_out(vendor, &survey)));
    let mut tally = BTreeMap::<_, u64>::new();
    for (vendor, (result, _)) in &results {
        let names = if vendor.is_conventional { "conventional" } else { "nonsense" };
        *tally.entry((names, if vendor.fault.is_some() { "a fault" } else { "no fault" }, *result)).or_default() += 1;
    }
    tally.iter().for_each(|((names, fault, result), count)| println!("{names} names, {fault}: {count} {result:?}"));
    let faults: Vec<&String> = results.iter().flat_map(|(_, (_, faults))| faults).collect();
    assert!(faults.is_empty(), "{} faults, such as: {:#?}", faults.len(), &faults[..faults.len().min(25)]);
    let sound = |result| tally.get(&("conventional", "no fault", result)).copied().unwrap_or(0);
    assert!(
        sound(Result::Whole) > 0 && sound(Result::Whole) >= 19 * (sound(Result::SaidSo) + sound(Result::SilentlyShort))
    );
}

#[test]
fn hundreds_of_vendors() {
    survey(300);
}

#[test]
#[ignore = "takes minutes unless it is optimised"]
fn thousands_of_vendors() {
    survey(10_000);
}
