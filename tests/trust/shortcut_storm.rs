//! Shortcuts with undos and a `for-each`, rerun as an agent would against a failing server, while ocli is killed at
//! random and the file is edited between runs.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::{Received, Reply, Run, Server};

const JOBS: u64 = 150;
const MOST_RUNS: usize = 25;
const MEMBERS: [&str; 3] = ["a", "b", "c"];

struct Shop {
    dice: Rng,
    /// The names of the things that exist, by id.
    things: BTreeMap<usize, String>,
    made: usize,
    has_ids: bool,
}

impl Shop {
    fn count(&self, name: &str) -> usize {
        self.things.values().filter(|own| *own == name).count()
    }

    fn answer(&mut self, request: &Received) -> Reply {
        if request.method == "GET" {
            // Each member shows what has been done for it, and the order changes.
            let member = |name| json!({"id": self.has_ids.then_some(name), "name": name, "notes": self.count(name)});
            let mut members = MEMBERS.map(member);
            self.dice.shuffle(&mut members);
            return Reply::json(200, json!(members));
        }
        self.made += 1;
        let (reply, commits) = match self.dice.u8(..100) {
            0..15 => (refusal(422), false),
            15..18 => (Reply::hang_up(), self.dice.bool()),
            18..21 => (refusal(502), self.dice.bool()),
            _ => (made(self.made), true),
        };
        match request.path().strip_prefix("/items/") {
            _ if !commits => {}
            Some(id) => drop(self.things.remove(&id.parse().unwrap())),
            None => drop(self.things.insert(self.made, request.json()["name"].as_str().unwrap().to_owned())),
        }
        reply
    }
}

/// The same work, with its steps moved, renamed and respelt.
fn edition(dice: &mut Rng, undoes_members: bool) -> String {
    let undo = json!({"call": "items.delete", "params": {"id": ".id"}});
    let mut step = |mut step: Value| {
        step["call"] = ["items.create", "POST /items"][dice.usize(..2)].into();
        step["id"] = dice.bool().then(|| format!("s{}", dice.u32(..))).into();
        ocli::json::without_nulls(step)
    };
    let mut steps = vec![
        json!({"id": "all", "call": "items.list"}),
        step(json!({"body": {"name": "\"head\""}, "undo": undo})),
        step(
            json!({"for-each": "$steps.all", "body": {"name": "$item.name"}, "undo": undoes_members.then_some(&undo)}),
        ),
        step(json!({"body": {"name": "\"tail\""}})),
    ];
    (0..dice.usize(..3)).for_each(|_| steps.insert(dice.usize(..4), json!({"call": "orders.list"})));
    json!({"summary": "Everything", "steps": steps}).to_string()
}

/// Runs one job until its answer is final. Gives that exit code, and how many runs it took.
fn insist(seed: u64) -> (i32, usize) {
    let mut dice = Rng::with_seed(seed);
    let shop = Arc::new(Mutex::new(Shop { dice: dice.fork(), things: BTreeMap::new(), made: 0, has_ids: dice.bool() }));
    let serving = Arc::clone(&shop);
    let server = Server::new(move |request| serving.lock().unwrap().answer(request));
    let (ocli, undoes_members, mut usual) = (open_shop(&server), dice.bool(), Duration::from_millis(30));
    let line = "items +all --idempotency-key k";
    for runs in 1..=MOST_RUNS {
        shortcut(&ocli, "items/all", &edition(&mut dice, undoes_members));
        let (mut child, started, is_killed) =
            (ocli.command(line).spawn().unwrap(), Instant::now(), dice.u8(..100) < 15);
        if is_killed {
            std::thread::sleep(usual.mul_f64(dice.f64()));
            child.kill().unwrap();
        }
        let run = Run::of(line, child.wait_with_output().unwrap());
        usual = if is_killed { usual } else { started.elapsed() };
        let shop = shop.lock().unwrap();
        let counts = ["head", "a", "b", "c", "tail"].map(|name| shop.count(name));
        assert!(counts.iter().all(|count| *count <= 1), "seed {seed}: {counts:?} after {}", run.stderr);
        assert!(run.code != 0 || counts == [1; 5], "seed {seed}: exit 0 with {counts:?}");
        let is_final = run.code == 0 || run.code == 5 || run.stderr.contains("outcome_unknown") && runs > 3;
        if is_final {
            return (run.code, runs);
        }
    }
    panic!("seed {seed} never came to an end");
}

#[test]
fn nothing_is_made_twice_and_exit_0_means_that_all_of_it_stands() {
    let ends = crate::survey::in_parallel((0..JOBS).collect(), insist);
    let recovered = ends.iter().filter(|(code, runs)| *code == 0 && *runs > 1).count() as u64;
    assert!(recovered > JOBS / 5 && ends.iter().any(|(code, _)| *code == 8), "{ends:?}");
}
