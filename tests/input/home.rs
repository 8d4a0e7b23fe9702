//! The home folder when it is damaged, unwritable, shared, or left by a killed process.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::{Value, json};

use super::fixture::{Api, items, things};
use crate::support::{Ocli, Run, Server, description};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn wide(operations: usize) -> Value {
    description((0..operations).map(|index| (format!("/n{index}/things"), json!({"get": {}}))).collect())
}

fn all_at_once(ocli: &Ocli, lines: impl Iterator<Item = String>) -> Vec<Run> {
    let children: Vec<_> = lines.map(|line| (ocli.command(&line).spawn().unwrap(), line)).collect();
    children.into_iter().map(|(child, line)| Run::of(&line, child.wait_with_output().unwrap())).collect()
}

/// Runs `line` once whole, and then kills it at moments spread over that run, with `check` after each.
fn kill_throughout(ocli: &Ocli, line: impl Fn(u32) -> String, check: impl Fn(u32)) {
    const KILLS: u32 = 16;
    let start = Instant::now();
    ocli.run(&line(0)).ok();
    let whole = start.elapsed();
    for round in 1..=KILLS {
        let mut child = ocli.command(&line(round)).spawn().unwrap();
        std::thread::sleep(whole * round / KILLS);
        child.kill().unwrap();
        child.wait().unwrap();
        check(round);
    }
}

#[test]
fn a_damaged_index_is_rebuilt_without_a_word() {
    let api = Api::with_fields(json!({"size": {"type": "integer"}}));
    let [index] = &files_under(&api.ocli.home().join("cache/apis"))[..] else { panic!("not one index") };
    let sound = fs::read(index).unwrap();
    let cut = [0, 7, 16, sound.len() / 2, sound.len() - 1].map(|length| sound[..length].to_vec());
    let flipped = (0..sound.len()).step_by(sound.len() / 24).map(|position| {
        let mut bytes = sound.clone();
        bytes[position] ^= 1;
        bytes
    });
    for bytes in cut.into_iter().chain(flipped).chain([vec![0; sound.len()]]) {
        fs::write(index, bytes).unwrap();
        assert_eq!(api.sends("things create --size 1").json(), json!({"size": 1}));
    }
}

#[test]
fn an_older_index_is_never_used() {
    let api = Api::new(&things());
    let index = api.ocli.home().join("cache/apis/t.index");
    let older = fs::read(&index).unwrap();
    api.update(&wide(1));
    fs::write(index, older).unwrap();
    assert_eq!(api.names().into_keys().collect::<Vec<_>>(), ["GET /n0/things"]);
}

#[test]
fn built_in_commands_touch_no_description_and_calls_compile_none() {
    let api = Api::new(&wide(50));
    let (cache, stored) = (api.ocli.home().join("cache"), api.ocli.home().join("config/apis/t.api"));
    let state = || {
        let changed = |file: PathBuf| (file.metadata().unwrap().modified().unwrap(), file);
        files_under(&cache).into_iter().map(changed).collect::<Vec<_>>()
    };
    let before = state();
    api.run("n7 things list --help").ok();
    api.sends("n7 things list");
    assert_eq!(state(), before);

    fs::remove_dir_all(&cache).unwrap();
    fs::write(stored, "unreadable").unwrap();
    for line in ["--version", "config list", "completion bash"] {
        api.run(line).ok();
    }
    assert!(!cache.exists());
}

#[test]
fn calls_work_where_the_index_cannot_be_written() {
    let api = Api::new(&things());
    fs::remove_dir_all(api.ocli.home().join("cache")).unwrap();
    api.ocli.write("../home/cache", "a file in the folder's place");
    api.sends("things list");
    api.run("spec add u t.json").ok();
}

#[test]
fn with_an_unwritable_home_reads_work_and_changes_fail_clearly() {
    let (ocli, server) = (Ocli::new(), Server::ok());
    let home = ocli.write("t.json", things().to_string()).join("home");
    let ocli = ocli.env("OCLI_HOME", home.to_str().unwrap());
    ocli.run("calendar +agenda --mock").exits(0);
    ocli.run(&format!("--spec t.json --base-url {} things list", server.url())).ok();
    for line in ["spec add t t.json", "config set feishu.timeout 5"] {
        ocli.run(line).fails(1, "OCLI_HOME");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_ocli_home_the_platforms_folders_are_made_owner_only() {
    use std::os::unix::fs::PermissionsExt;

    let ocli = Ocli::new();
    ocli.write("t.json", things().to_string());
    let mut command = ocli.command("spec add t t.json");
    command.env_remove("OCLI_HOME").env("HOME", ocli.path("new")).env("XDG_CACHE_HOME", ocli.path("fast"));
    Run::of("spec add", command.output().unwrap()).ok();
    let stored = ocli.path("new/.config/ocli/apis/t.api");
    assert_eq!(stored.metadata().unwrap().permissions().mode() & 0o077, 0);
    assert_eq!(files_under(&ocli.path("fast/ocli")).len(), 1);
}

#[test]
fn thirty_two_first_runs_at_once_all_succeed() {
    let api = Api::new(&wide(32));
    fs::remove_dir_all(api.ocli.home().join("cache")).unwrap();
    let line = |index: usize| match index % 2 {
        0 => format!("n{index} things list"),
        _ => format!("--spec t.json --base-url {} n{index} things list", api.server.url()),
    };
    for run in all_at_once(&api.ocli, (0..32).map(line)) {
        run.ok();
    }
    assert_eq!(api.server.received().len(), 32);
    assert_eq!(files_under(&api.ocli.home().join("cache")).len(), 2);
}

#[test]
fn changes_made_at_once_are_all_kept() {
    let (ocli, server) = (Ocli::new(), Server::ok());
    ocli.write("t.json", things().to_string());
    let line = |index: usize| match index % 2 {
        0 => format!("spec add t{index} t.json --base-url {}", server.url()),
        _ => format!("config set feishu.default.k{index} v"),
    };
    for run in all_at_once(&ocli, (0..32).map(line)) {
        run.ok();
    }
    assert_eq!(
        items(&ocli.run("config list").ok().json()).iter().filter(|row| row["key"] != "default-api").count(),
        32
    );
    assert_eq!(items(&ocli.run("spec list").ok().json()).len(), 17);
}

#[test]
fn a_killed_spec_add_leaves_a_whole_api_or_none() {
    let (ocli, server) = (Ocli::new(), Server::ok());
    ocli.write("t.json", wide(100).to_string());
    let add = |round| format!("spec add t{round} t.json --base-url {}", server.url());
    kill_throughout(&ocli, add, |round| {
        if ocli.run(&format!("spec show t{round}")).code == 3 {
            ocli.run(&add(round)).ok();
        }
        ocli.run(&format!("t{round} n99 things list")).ok();
    });
}

#[test]
fn a_killed_config_set_leaves_the_old_value_or_the_new() {
    let api = Api::new(&things());
    let set = |round| format!("config set t.header.X-Round {round}");
    kill_throughout(&api.ocli, set, |round| {
        let found: u32 = api.sends("things list").header("x-round").unwrap().parse().unwrap();
        assert!(found == round || found == round - 1, "{found} in round {round}");
        api.run(&set(round)).ok();
    });
}

/// Runs a line where no file can grow, which is how a full disk looks to a writer.
#[cfg(unix)]
fn with_no_space(ocli: &Ocli, line: &str) -> Run {
    let inner = ocli.command(line);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"trap '' XFSZ; ulimit -f 0; echo new-token | "$@""#, "sh"]).arg(inner.get_program());
    shell.args(inner.get_args()).current_dir(ocli.path("")).env_clear();
    shell.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Run::of(line, shell.output().unwrap())
}

#[cfg(unix)]
#[test]
fn on_a_full_disk_reads_work_no_write_is_sent_and_what_was_stored_stays() {
    let api = Api::with_paths(json!({"/things": {"get": {}, "post": {}}}));
    api.ocli.run_with_input("auth login --with-token", "old-token").ok();
    api.ocli.write("wide.json", wide(3).to_string());
    fs::remove_dir_all(api.ocli.home().join("cache")).unwrap();
    for line in [
        "spec add u t.json",
        "spec update t wide.json --yes",
        "config set t.timeout 5",
        "auth login --with-token",
        "things create",
        "things create --idempotency-key k",
    ] {
        with_no_space(&api.ocli, line).fails(1, "space");
    }
    with_no_space(&api.ocli, "things list").ok();
    assert_eq!(api.server.take_one().header("authorization"), Some("Bearer old-token"));
    api.run("config get t.timeout").exits(3);
    api.run("spec show u").exits(3);
    api.sends("things create --idempotency-key k");
    assert!(
        !files_under(&api.ocli.home()).iter().any(|file| file
            .file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with(".tmp"))
    );
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_home_variable_the_built_in_api_still_works() {
    let ocli = Ocli::new();
    let mut command = ocli.command("calendar +agenda --mock");
    // The platform then names the account's own home, which the XDG variables keep this test out of.
    command.env_remove("OCLI_HOME").env_remove("HOME");
    for folder in ["CONFIG", "CACHE", "STATE"] {
        command.env(format!("XDG_{folder}_HOME"), ocli.path("absent").join(folder));
    }
    Run::of("calendar +agenda", command.output().unwrap()).exits(0);
}
