//! A thousand keyed writes, each rerun as an agent would, against a failing server while ocli is killed at random.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::fixtures::*;
use crate::support::{Ocli, Received, Reply, Run, Server};

const WRITES: u64 = 1000;
const WORKERS: u64 = 4;
const SEED: u64 = 0x5eed;
const MOST_RUNS: usize = 60;

#[derive(Default)]
struct Books {
    /// How often each write has taken effect, and how often it has arrived.
    landed: HashMap<u64, usize>,
    arrived: HashMap<u64, u64>,
    seen_keys: std::collections::HashSet<String>,
}

impl Books {
    /// The faults depend on the write and its attempt alone, so they are the same in every run of the test.
    fn answer(&mut self, request: &Received) -> Reply {
        let Ok(write) = request.json()["name"].as_str().unwrap().parse::<u64>() else { return made(0) };
        let attempt = self.arrived.entry(write).and_modify(|count| *count += 1).or_default();
        let mut dice = Rng::with_seed(SEED ^ (write << 16) ^ *attempt);
        let (reply, commits) = match dice.u8(..100) {
            0..8 => (Reply::hang_up(), dice.bool()),
            8..16 => (refusal([500, 502, 503][dice.usize(..3)]), dice.bool()),
            16..22 => (refusal(429).header("retry-after", "0"), false),
            22 => (stall(), dice.bool()),
            _ => (made(write), true),
        };
        if commits && request.header("idempotency-key").is_none_or(|key| self.seen_keys.insert(key.to_owned())) {
            *self.landed.entry(write).or_default() += 1;
        }
        reply
    }
}

/// Runs one write until its answer is final, and gives that exit code.
fn insist(ocli: &Ocli, tiers: [&str; 3], write: u64, usual: Duration, honours_keys: bool) -> i32 {
    let mut dice = Rng::with_seed(SEED + write);
    let line = tiers[dice.usize(..3)].replace("--name a", &format!("--name {write}"));
    let line =
        line.replace(r#""a""#, &format!(r#""{write}""#)) + &format!(" --idempotency-key key-{write} --timeout 0.3");
    for _ in 0..MOST_RUNS {
        let mut child = ocli.command(&line).spawn().unwrap();
        let is_killed = dice.u8(..100) < 12;
        if is_killed {
            std::thread::sleep(usual.mul_f64(dice.f64() * 2.0));
            child.kill().unwrap();
        }
        let run = Run::of(&line, child.wait_with_output().unwrap());
        match run.code {
            _ if is_killed => {}
            6 => {}
            8 if honours_keys => {}
            8 => return 8,
            _ => {
                assert_eq!(run.exits(0).json()["id"], write.to_string());
                return 0;
            }
        }
    }
    panic!("ocli {line} never came to an end");
}

/// Each write's last exit code, and how often it landed.
fn storm(tiers: [&str; 3], honours_keys: bool) -> Vec<(u64, i32, usize)> {
    let books = Arc::new(Mutex::new(Books::default()));
    let shared = Arc::clone(&books);
    let server = Server::new(move |request| shared.lock().unwrap().answer(request));
    let ocli = open_shop(&server);
    let started = Instant::now();
    ocli.run(&format!("{} --idempotency-key first", tiers[1])).ok();
    let usual = started.elapsed().min(Duration::from_millis(50));
    let codes: Vec<(u64, i32)> = std::thread::scope(|scope| {
        let share = |worker: u64| {
            let writes = (0..WRITES).filter(move |write| write % WORKERS == worker);
            writes.map(|write| (write, insist(&ocli, tiers, write, usual, honours_keys))).collect::<Vec<_>>()
        };
        let workers: Vec<_> = (0..WORKERS).map(|worker| scope.spawn(move || share(worker))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    ocli.run("config list").ok();
    assert!(ocli.run("audit").ok().json().as_array().unwrap().len() > books.lock().unwrap().arrived.len());
    let landed = &books.lock().unwrap().landed;
    codes.into_iter().map(|(write, code)| (write, code, landed.get(&write).copied().unwrap_or(0))).collect()
}

#[test]
fn where_the_api_honours_keys_every_write_lands_exactly_once() {
    for (write, code, landed) in storm(ORDERS, true) {
        assert_eq!((code, landed), (0, 1), "write {write}");
    }
}

#[test]
fn where_the_api_ignores_keys_no_write_lands_twice_and_every_doubt_is_exit_8() {
    let outcomes = storm(CREATES, false);
    for (write, code, landed) in &outcomes {
        assert!(matches!((code, landed), (0, 1) | (8, 0 | 1)), "write {write}: exit {code}, landed {landed} times");
    }
    for outcome in [(0, 1), (8, 0), (8, 1)] {
        assert!(outcomes.iter().any(|(_, code, landed)| (*code, *landed) == outcome), "none ended as {outcome:?}");
    }
}
