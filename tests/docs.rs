//! The docs' examples run. Each `ocli` line of a `sh` block must succeed, and where a `console` block
//! shows a command's output, it must be that. A block whose first line is `# NAME.ext` is a file.

use std::path::{Path, PathBuf};

use crate::support::Ocli;
use crate::survey;

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A home in which nothing can be sent by mistake, with the files that the examples name.
fn sandbox() -> Ocli {
    let ocli = Ocli::new().env("ALL_PROXY", "http://127.0.0.1:1").env("TZ", "Asia/Shanghai");
    ocli.write("openapi.yaml", std::fs::read(in_project("docs/examples/openapi.yaml")).unwrap());
    for name in ["calls.ndjson", "pets.csv"] {
        ocli.write(name, std::fs::read(in_project("docs/examples").join(name)).unwrap());
    }
    ocli.write("docs/examples/openapi.yaml", std::fs::read(in_project("docs/examples/openapi.yaml")).unwrap());
    ocli.write("example.bin", "example");
    ocli
}

fn run_page(page: &Path) -> usize {
    let (ocli, text, mut count) = (sandbox(), std::fs::read_to_string(page).unwrap().replace("\\\n", ""), 0);
    for (language, block) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        let file_name = block
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("# "))
            .filter(|name| name.contains('.') && !name.contains(' '));
        match (language, file_name) {
            ("sh", _) => {
                for line in block.lines().filter_map(|line| line.strip_prefix("ocli ")) {
                    let run = ocli.run(line);
                    assert!([0, 10].contains(&run.code), "{}: ocli {line}\n{}", page.display(), run.stderr);
                    count += 1;
                }
            }
            ("console", _) => {
                for (line, shown) in block.split("$ ocli ").skip(1).filter_map(|example| example.split_once('\n')) {
                    let run = ocli.run(line);
                    assert_eq!(
                        (run.stdout + &run.stderr).replace("\r\n", "\n").trim(),
                        shown.trim(),
                        "{}: ocli {line}",
                        page.display()
                    );
                    count += 1;
                }
            }
            (_, Some(name)) if name.starts_with("shortcuts/") => {
                drop(ocli.write(&format!("../home/config/{name}"), block))
            }
            (_, Some(name)) => drop(ocli.write(name, block)),
            _ => {}
        }
    }
    count
}

#[test]
fn the_examples_in_the_docs_run() {
    let docs = std::fs::read_dir(in_project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let count: usize =
        pages.chain(["README.md", "src/cli/builtin/SKILL.md"].map(in_project)).map(|page| run_page(&page)).sum();
    assert!(count > 40, "only {count} examples were found");
}

#[test]
fn the_examples_in_the_built_ins_help_run() {
    let ocli = sandbox();
    let commands = ocli.run("schema --all").ok().json();
    let built_ins = commands.as_array().unwrap().iter().filter(|command| command["tier"] == 0 || command["tier"] == 3);
    let names = built_ins.map(|command| command["name"].as_str().unwrap().replace('.', " "));
    for name in names.chain(["", "spec", "auth", "config", "help flags"].map(str::to_owned)) {
        let page = ocli.run(&format!("{name} --help")).ok().stdout;
        assert!(page.lines().count() <= 50 && !page.contains('…'), "{page}");
        let examples = survey::examples(&page);
        assert!(!examples.is_empty(), "{page}");
        for example in examples {
            let line = shlex::try_join(example.iter().map(String::as_str)).unwrap();
            // The top page shows real calls, and those are tried as dry runs.
            let run = ocli.run(&if name.is_empty() { format!("{line} --dry-run") } else { line.clone() });
            assert!([0, 10].contains(&run.code), "ocli {line}\n{}", run.stderr);
        }
    }
}

#[test]
fn the_reference_is_current() {
    let path = in_project("docs/reference.md");
    if std::env::var_os("OCLI_UPDATE_REFERENCE").is_some() {
        std::fs::write(&path, ocli::cli::reference()).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n") == ocli::cli::reference();
    assert!(is_current, "run: OCLI_UPDATE_REFERENCE=1 cargo test the_reference_is_current");
}

#[test]
fn links_between_pages_lead_somewhere() {
    let docs = std::fs::read_dir(in_project("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in
        docs.filter(|path| path.extension().is_some_and(|ending| ending == "md")).chain([in_project("README.md")])
    {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose = text.split("```").step_by(2).flat_map(|prose| prose.split("](").skip(1));
        for target in prose.filter_map(|link| link.split([')', '#']).next()).filter(|target| !target.contains("://")) {
            assert!(page.with_file_name(target).exists(), "{}: {target}", page.display());
        }
    }
}
