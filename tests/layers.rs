//! The seams of `docs/architecture.md`: who may use whom, spell a flag, or reach the process's surroundings.

use std::path::Path;

/// Each group of declarations is a layer, whose modules may use one another only in the last.
fn layers() -> Vec<Vec<&'static str>> {
    let name = |line: &'static str| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';');
    let groups = include_str!("../src/lib.rs").split("\n\n").map(|group| group.lines().filter_map(name).collect());
    groups.filter(|group: &Vec<_>| !group.is_empty()).collect()
}

fn modules_used(code: &str) -> impl Iterator<Item = &str> {
    let paths = code.split("crate::").skip(1);
    let lists =
        paths.map(|path| path.strip_prefix('{').map_or(path.split([':', ';']).next(), |list| list.split('}').next()));
    lists.flatten().flat_map(|list| list.split(',')).map(str::trim)
}

#[test]
fn no_module_reaches_up_or_sideways() {
    let (layers, source) = (layers(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let depth = |module: &str| layers.iter().position(|layer| layer.contains(&module));
    let mut checked = 0;
    for entry in walkdir::WalkDir::new(&source).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let top = Path::new(entry.path().strip_prefix(&source).unwrap().iter().next().unwrap()).file_stem().unwrap();
        let (own, code) = (top.to_str().unwrap(), std::fs::read_to_string(entry.path()).unwrap());
        for used in modules_used(&code).filter(|used| *used != own) {
            let is_foundation = depth(used) == Some(layers.len() - 1);
            assert!(depth(used) > depth(own) || is_foundation, "{} uses {used}", entry.path().display());
            checked += 1;
        }
    }
    assert!(checked > 300, "only {checked} uses were found");
}

const FRONT_ENDS: [&str; 3] = ["cli/", "batch/", "mcp/"];

/// Each line of code that `is_forbidden` in a file outside the `allowed` places. Comments and tests do not count.
fn offences(allowed: &[&str], is_forbidden: impl Fn(&str) -> bool) -> Vec<String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut found, mut seen_where_allowed) = (Vec::new(), false);
    for entry in walkdir::WalkDir::new(&source).into_iter().flatten() {
        let name = entry.path().strip_prefix(&source).unwrap().to_str().unwrap().replace('\\', "/");
        let code = if name.ends_with(".rs") { std::fs::read_to_string(entry.path()).unwrap() } else { continue };
        let lines = code.lines().take_while(|line| *line != "#[cfg(test)]").map(str::trim);
        for line in lines.filter(|line| !line.starts_with("//") && is_forbidden(line)) {
            match allowed.iter().any(|place| name.starts_with(place)) {
                true => seen_where_allowed = true,
                false => found.push(format!("{name}: {line}")),
            }
        }
    }
    assert!(
        seen_where_allowed,
        "the check finds nothing even in {allowed:?}, so it may be looking for the wrong thing"
    );
    found
}

fn holds_any<'a>(texts: &'a [&str]) -> impl Fn(&str) -> bool + 'a {
    |line| texts.iter().any(|text| line.contains(text))
}

#[test]
fn only_a_front_end_spells_a_flag_or_a_command_line() {
    let has_flag = |line: &str| {
        line.split("--").skip(1).any(|rest| rest.starts_with(|first: char| first.is_lowercase() || first == '{'))
    };
    assert_eq!(offences(&FRONT_ENDS, has_flag), [""; 0]);
    let commands = ocli::model::BUILT_INS.map(|name| format!("ocli {name}"));
    let has_command = |line: &str| {
        commands.iter().any(|command| line.contains(command))
            || holds_any(&["[\"ocli\"", "ocli {", "command_line("])(line)
    };
    assert_eq!(offences(&["cli/", "batch/", "mcp/", "text/"], has_command), [""; 0]);
}

#[test]
fn only_the_command_line_knows_exit_codes_asks_or_draws() {
    assert_eq!(offences(&["cli/"], holds_any(&["exit_code", "indicatif", "rpassword", "clap"])), [""; 0]);
    // A login's listener is a process of its own, which reports its port.
    let prints = holds_any(&[".stdout.write", ".stdout.say", ".stderr.write", ".stderr.say"]);
    assert_eq!(offences(&["cli/", "jq/apart.rs", "auth/listener.rs"], prints), [""; 0]);
}

#[test]
fn only_a_front_end_turns_a_message_into_text() {
    // A schema holds the reason that a command is broken, as text.
    assert_eq!(
        offences(
            &["cli/", "batch/", "mcp/", "error/", "model/notice.rs", "command/describe.rs"],
            holds_any(&[".spell("])
        ),
        [""; 0]
    );
}

#[test]
fn the_clock_standard_input_and_secrets_are_passed_in() {
    // The others time a socket, a process or a progress bar, which no other clock could stand in for.
    let keep_real_time = [
        "clock.rs",
        "interrupt.rs",
        "transport/network.rs",
        "auth/listener.rs",
        "jq/apart.rs",
        "cli/output/progress.rs",
    ];
    let reads_time = holds_any(&["Instant::now", "SystemTime::now", "Timestamp::now", "thread::sleep"]);
    assert_eq!(offences(&keep_real_time, reads_time), [""; 0]);
    assert_eq!(offences(&["world.rs"], holds_any(&["io::stdin"])), [""; 0]);
    let is_mutable_static = |line: &str| {
        line.trim_start_matches("pub ").starts_with("static ")
            && holds_any(&["Mutex", "Atomic", "RwLock", "OnceLock"])(line)
    };
    assert_eq!(offences(&["interrupt.rs"], is_mutable_static), [""; 0]);
}
