//! A made-up vendor whose one write starts a job, in a shape and with words that its seed decides.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use serde_json::{Value, json};

use crate::support::{Received, Reply};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    Succeeds,
    Fails,
    /// In a word that nobody knows, which may be either.
    Obscurely,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lead {
    Header(&'static str),
    Id(&'static str),
    Url(&'static str),
    OwnResource,
    Link,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Telling {
    Word(&'static str),
    /// It always ends in a good word, and a failure shows only beside it.
    Conclusion(&'static str, &'static str),
    Flag(&'static str),
}

#[derive(Debug)]
pub struct Vendor {
    pub seed: u64,
    pub end: End,
    lead: Lead,
    noun: &'static str,
    telling: Telling,
    /// The key that the job is wrapped in, and a field that says that the call itself went well.
    envelope: Option<(&'static str, &'static str, Value)>,
    running: Vec<&'static str>,
    last: &'static str,
    /// The poll that is answered 503.
    outage: Option<usize>,
    pub writes: AtomicUsize,
    polls: AtomicUsize,
    pub has_ended: AtomicUsize,
}

fn pick<T: Clone>(random: &mut fastrand::Rng, from: &[T]) -> T {
    from[random.usize(..from.len())].clone()
}

fn word(random: &mut fastrand::Rng, words: &'static str) -> &'static str {
    pick(random, &words.split(' ').collect::<Vec<_>>())
}

impl Vendor {
    pub fn new(seed: u64) -> Self {
        let random = &mut fastrand::Rng::with_seed(seed);
        let end = pick(random, &[End::Succeeds, End::Succeeds, End::Fails, End::Fails, End::Obscurely, End::Never]);
        let lead = [
            Lead::Header(word(random, "location operation-location azure-asyncoperation")),
            Lead::Id(word(random, "job_id taskId task operation_id ticket handle ref uuid")),
            Lead::Url(word(random, "status_url statusUrl poll_url monitor stateLocation")),
            Lead::OwnResource,
            Lead::Link,
        ];
        let key = word(random, "status state phase jobStatus task_state Status");
        let telling = [
            Telling::Word(key),
            Telling::Word(key),
            Telling::Conclusion(key, word(random, "conclusion outcome result error exit_code success errors")),
            Telling::Flag(word(random, "done finished is_complete completed")),
        ];
        let envelopes =
            [("data", "status", json!("success")), ("result", "success", json!(true)), ("job", "status", json!("ok"))];
        let running = "queued PENDING running in_progress InProgress Accepted transcoding submitted NOT_STARTED waiting started created paused";
        let last = match end {
            End::Succeeds => "succeeded SUCCESS completed Done finished complete JOB_STATE_SUCCEEDED ready",
            End::Fails => {
                "failed FAILURE error Canceled cancelled aborted timed_out completed_with_errors partial_success rejected"
            }
            End::Obscurely => "frobbed zz9 incomplete not_successful superseded parked over ended upload_complete",
            End::Never => "running queued stalling",
        };
        let (lead, mut envelope) = (pick(random, &lead), pick(random, &envelopes));
        if lead == Lead::OwnResource && envelope.0 == "job" {
            envelope.0 = "thing";
        }
        Self {
            seed,
            end,
            lead,
            noun: word(random, "jobs tasks operations actions runs renders blorps"),
            telling: if end == End::Obscurely { Telling::Word(key) } else { pick(random, &telling) },
            envelope: random.bool().then_some(envelope),
            running: (0..random.usize(..4)).map(|_| word(random, running)).collect(),
            last: word(random, last),
            outage: (random.usize(..4) == 0).then(|| random.usize(..3)),
            writes: AtomicUsize::new(0),
            polls: AtomicUsize::new(0),
            has_ended: AtomicUsize::new(0),
        }
    }

    fn jobs(&self) -> String {
        format!("/{}", if self.lead == Lead::OwnResource { "things" } else { self.noun })
    }

    pub fn paths(&self) -> Value {
        let id = if let Lead::Id(name) = self.lead { name } else { "id" };
        let links = json!({"progress": {"operationId": "report", "parameters": {id: "$response.body#/receipt"}}});
        let accepted = if self.lead == Lead::Link { json!({"links": links}) } else { json!({}) };
        json!({
            "/things": {"post": {"operationId": "start", "responses": {"202": accepted}}},
            format!("{}/{{{id}}}", self.jobs()): {"get": {"operationId": "report"}},
        })
    }

    fn wrapped(&self, inner: Value) -> Value {
        self.envelope.as_ref().map_or(inner.clone(), |(key, field, well)| json!({*field: well, *key: inner}))
    }

    fn job(&self, running: Option<&str>) -> Value {
        let fails = self.end == End::Fails;
        let mut job = json!({"id": "j-77", "created_at": "2027-01-01T00:00:00Z"});
        match (self.telling, running) {
            (Telling::Word(key) | Telling::Conclusion(key, _), Some(word)) => job[key] = word.into(),
            (Telling::Word(key), None) => job[key] = self.last.into(),
            (Telling::Conclusion(key, beside), None) => {
                job[key] = "completed".into();
                job[beside] = match beside {
                    "error" => json!(fails.then(|| json!({"message": "no room"}))),
                    "errors" => json!(Vec::from_iter(fails.then_some("no room"))),
                    "exit_code" => i32::from(fails).into(),
                    "success" => (!fails).into(),
                    _ => json!(if fails { "failure" } else { "success" }),
                };
            }
            (Telling::Flag(key), running) => {
                job[key] = running.is_none().into();
                job["error"] = json!((running.is_none() && fails).then_some("no room"));
            }
        }
        self.wrapped(job)
    }

    pub fn answer(&self, request: &Received) -> Reply {
        let url = format!("/{}{}/j-77", self.seed, self.jobs());
        if request.method == "POST" {
            self.writes.fetch_add(1, SeqCst);
            return match self.lead {
                Lead::Header(name) => Reply::bytes(202, "text/plain", "").header(name, &url),
                Lead::Id(name) => Reply::json(202, self.wrapped(json!({name: "j-77"}))),
                Lead::Url(name) => Reply::json(202, self.wrapped(json!({name: request.origin() + &url}))),
                Lead::OwnResource => Reply::json(202, self.job(Some("queued"))),
                Lead::Link => Reply::json(202, json!({"receipt": "j-77", "region": "north"})),
            };
        }
        let poll = self.polls.fetch_add(1, SeqCst);
        let running = self.running.get(poll).copied().or((self.end == End::Never).then_some(self.last));
        if request.path() != url || self.outage == Some(poll) {
            return Reply::json(if request.path() == url { 503 } else { 404 }, json!({}));
        }
        self.has_ended.store(usize::from(running.is_none()), SeqCst);
        Reply::json(200, self.job(running))
    }
}
