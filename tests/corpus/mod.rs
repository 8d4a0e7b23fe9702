//! Real vendors' descriptions, from the folder that `OCLI_CORPUS` names: `corpus.tsv`, `specs/` and
//! `overlay-cases/`.

mod credentials;
mod feishu;
mod resources;
mod search;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::Server;
use crate::survey::{Survey, in_parallel};

pub struct Vendor {
    pub name: String,
    pub source: String,
    operations: usize,
}

fn folder() -> PathBuf {
    std::env::var_os("OCLI_CORPUS").expect("OCLI_CORPUS names the corpus folder").into()
}

fn rows(tsv: &str) -> impl Iterator<Item = Vec<&str>> {
    tsv.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}

pub fn vendors() -> Vec<Vendor> {
    let listing = std::fs::read_to_string(folder().join("corpus.tsv")).unwrap();
    let vendor = |row: Vec<&str>| Vendor {
        name: row[0].to_owned(),
        source: folder().join("specs").join(row[1]).display().to_string(),
        operations: row[6].parse().unwrap(),
    };
    rows(&listing).skip(1).map(vendor).collect()
}

pub fn vendor(name: &str) -> Vendor {
    vendors().into_iter().find(|vendor| vendor.name == name).unwrap()
}

/// The failures, as `(vendor, command, cause)`, must be exactly those that `listed` explains.
fn assert_listed(failures: Vec<(String, String, String)>, listed: &str) {
    let listed: BTreeSet<(&str, &str)> = rows(listed).map(|row| (row[0], row[1])).collect();
    let failed: BTreeSet<(&str, &str)> = failures.iter().map(|(vendor, name, _)| (&**vendor, &**name)).collect();
    let unlisted = failures.iter().filter(|(vendor, name, _)| !listed.contains(&(vendor, name)));
    let unlisted: BTreeSet<String> =
        unlisted.map(|(vendor, name, cause)| format!("{vendor}\t{name}\t{cause:.600}\n")).collect();
    assert!(unlisted.is_empty(), "{} failures:\n{}", unlisted.len(), String::from_iter(unlisted));
    assert_eq!(listed.difference(&failed).collect::<Vec<_>>(), [] as [&(&str, &str); 0], "listed, but passing");
}

#[test]
#[ignore = "needs OCLI_CORPUS"]
fn every_operation_has_help_a_schema_and_a_valid_example() {
    let server = Server::ok();
    let failures = in_parallel(vendors(), |vendor| {
        let survey = Survey::new();
        let commands = survey.add(&vendor.name, &vendor.source, &server.url()).unwrap();
        assert_eq!(
            commands.iter().filter(|command| command["tier"] == 2).count(),
            // Slack's overlay adds those of its new upload.
            vendor.operations + if vendor.name == "slack" { 3 } else { 0 },
            "{}",
            vendor.name
        );
        let names: BTreeSet<&str> = commands.iter().map(|command| command["name"].as_str().unwrap()).collect();
        assert_eq!(names.len(), commands.len(), "{} has a name twice", vendor.name);
        let groups: BTreeSet<&str> =
            names.iter().flat_map(|name| name.match_indices('.').map(|(dot, _)| &name[..dot])).chain([""]).collect();
        // A group whose commands are all hidden has no page.
        let is_shown =
            |group: &&&str| survey.json(&["schema", format!("{}.{group}", vendor.name).trim_end_matches('.')]).is_ok();
        let of_groups = groups.difference(&names).filter(is_shown).map(|group| {
            let words: Vec<&str> = std::iter::once(&*vendor.name).chain(group.split_terminator('.')).collect();
            (group, survey.help(&words))
        });
        let all = names.iter().map(|name| (name, survey.command(&vendor.name, name))).chain(of_groups);
        all.filter_map(|(name, outcome)| Some((vendor.name.clone(), name.to_string(), outcome.err()?)))
            .collect::<Vec<_>>()
    });
    assert_listed(failures.concat(), include_str!("unsatisfiable.tsv"));
    assert_eq!(server.received().len(), 0);
}

/// A script depends on a command's name, and a guard on its risk, so a change to either must be seen.
#[test]
#[ignore = "needs OCLI_CORPUS"]
fn names_and_risks() {
    let server = Server::ok();
    let listings = in_parallel(vendors(), |vendor| {
        let commands = Survey::new().add(&vendor.name, &vendor.source, &server.url()).unwrap();
        let row =
            |command: &Value| ["name", "method", "risk"].map(|key| command[key].as_str().unwrap_or("-")).join(" ");
        (vendor.name, commands.iter().map(row).collect::<BTreeSet<_>>())
    });
    for (vendor, rows) in listings {
        insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(vendor, Vec::from_iter(rows).join("\n"));
        });
    }
}

struct Disk;

impl ocli::openapi::Reader for Disk {
    fn read(&self, url: &url::Url) -> ocli::error::Result<bytes::Bytes> {
        let path = url.to_file_path().unwrap();
        std::fs::read(&path).map(Into::into).map_err(|cause| ocli::error::Error::unreadable(&path, cause))
    }
}

fn compile(source: &str) -> ocli::openapi::Compiled {
    let files = walkdir::WalkDir::new(source)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let entries: Vec<_> = files.map(|entry| url::Url::from_file_path(entry.path()).unwrap()).collect();
    let folder = url::Url::from_directory_path(source).ok().filter(|_| Path::new(source).is_dir());
    let input = ocli::openapi::Input {
        entries: &entries,
        folder: folder.as_ref(),
        overlays: &[],
        allowed_origins: &[],
        names: &[],
    };
    ocli::openapi::compile(&input, &Disk).unwrap()
}

/// The words of a command's example that are not about its body.
fn parameter_words(schema: &Value) -> Vec<String> {
    let is_parameter = |word: &str| {
        schema["parameters"]
            .as_array()
            .unwrap()
            .iter()
            .any(|known| known["flag"] == word.split('=').next().unwrap() && known["in"] != "body")
    };
    let words: Vec<String> = serde_json::from_value(schema["example"].clone()).unwrap();
    words.chunk_by(|_, next| !next.starts_with("--")).filter(|flag| is_parameter(&flag[0])).flatten().cloned().collect()
}

#[test]
#[ignore = "needs OCLI_CORPUS"]
fn validation_accepts_the_vendors_own_request_examples() {
    let server = Server::ok();
    let outcomes = in_parallel(vendors(), |vendor| {
        let (survey, compiled, mut outcomes) = (Survey::new(), compile(&vendor.source), Vec::new());
        survey.add(&vendor.name, &vendor.source, &server.url()).unwrap();
        for (operation, samples) in &compiled.operations {
            let dotted = format!("{}.{}", vendor.name, operation.name);
            for (media_type, id) in &samples.request_examples {
                let example: Value =
                    serde_json::from_slice(&compiled.shared.iter().find(|(known, _)| known == id).unwrap().1).unwrap();
                // Some are JSON written as text, and a multipart one names files that are not here.
                let example = example.as_str().map_or(Some(example.clone()), |text| serde_json::from_str(text).ok());
                let Some(example) = example.filter(|_| !media_type.starts_with("multipart/")) else { continue };
                let call = ["run", &dotted, "--dry-run", "--content-type", media_type, "--data", &example.to_string()]
                    .map(str::to_owned);
                let outcome = survey
                    .run(&[&call[..], &parameter_words(&survey.json(&["schema", &dotted]).unwrap())].concat(), 10);
                outcomes.push(outcome.err().map(|cause| (vendor.name.clone(), operation.name.clone(), cause)));
            }
        }
        outcomes
    })
    .concat();
    println!(
        "{} of {} request examples pass",
        outcomes.iter().filter(|failure| failure.is_none()).count(),
        outcomes.len()
    );
    assert!(outcomes.len() > 500);
    assert_listed(outcomes.into_iter().flatten().collect(), include_str!("invalid-examples.tsv"));
}

#[test]
#[ignore = "needs OCLI_CORPUS"]
fn the_standards_overlay_cases_pass() {
    let cases: Vec<PathBuf> = std::fs::read_dir(folder().join("overlay-cases"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
        .collect();
    assert!(cases.len() >= 8);
    for case in cases {
        let read = |name: &str| std::fs::read(case.join(name)).unwrap();
        let mut document = ocli::json::parse_file(&read("openapi.yaml")).unwrap();
        ocli::openapi::overlay::Overlay::parse("overlay.yaml", &read("overlay.yaml"))
            .unwrap()
            .apply(&mut document)
            .unwrap();
        assert_eq!(document, ocli::json::parse_file(&read("output.yaml")).unwrap(), "{}", case.display());
    }
}

#[test]
#[ignore = "needs OCLI_CORPUS"]
fn the_vendors_shortcuts_make_the_right_requests() {
    for name in ["github", "gitea", "slack"] {
        crate::shortcuts::run_cases(name, Some(&vendor(name).source));
    }
}

#[test]
#[ignore = "needs OCLI_CORPUS"]
fn bundled_overlays_attach_and_leave_nothing_to_repair_in_shortcuts() {
    let (survey, server) = (Survey::new(), Server::ok());
    let pairs = [
        ("github", "github"),
        ("stripe", "stripe"),
        ("slack", "slack"),
        ("openai", "openai"),
        ("gitea", "gitea"),
        ("kubernetes-v2", "kubernetes"),
        ("kubernetes-v3", "kubernetes"),
    ];
    for (name, overlay) in pairs {
        let other_name = format!("my-{name}");
        survey.add(&other_name, &vendor(name).source, &server.url()).unwrap();
        assert_eq!(survey.json(&["spec", "show", &other_name]).unwrap()["bundled"], serde_json::json!([overlay]));
        let findings = survey.json(&["spec", "check", &other_name]).unwrap();
        assert!(findings.as_array().unwrap().iter().all(|finding| finding["kind"] == "repair"), "{findings}");
    }
}
