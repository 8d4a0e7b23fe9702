//! Finds the way to follow a write's job, from the surest sign down.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::reads::{Reads, is_link_word};
use super::start::{Leaf, Start, leaves, state_in, subject_of};
use super::state::{self, State};
use super::words::{self, Meaning};
use crate::model::{self, Call, JOB_HEADERS, Link, WaitRule};
use crate::pipeline::Session;
use crate::{json, text};

const JOB_HEADER: &str = "the job's header";
const NEW_RESOURCE: &str = "the new resource";

/// What a poll reads.
#[derive(Clone, Copy, PartialEq)]
pub enum Watched {
    /// The job, which must say that it has ended.
    Job,
    /// A URL that answers 202 until it has the result.
    Location,
    /// What the write has made.
    NewResource,
    /// What the write acts on, whose state may still be the one from before.
    Resource,
    /// What the write removes.
    Removal,
}

#[derive(Clone)]
pub struct Track {
    pub read: Call,
    pub watched: Watched,
    /// How it was found, for a dry run.
    pub sign: &'static str,
}

pub enum Finding {
    /// The reply is the end of it.
    Complete,
    /// The reply says that the job has failed.
    Failed,
    Follow(Box<Track>),
    /// There is a job, or a state that cannot be read, and no way to ask after it.
    Lost,
}

pub struct Finder<'a> {
    pub reads: Reads<'a>,
    /// The state in the first reply.
    pub state: Option<State>,
    is_job: bool,
}

impl<'a> Finder<'a> {
    pub fn new(session: &'a Session, start: &'a Start) -> Self {
        let path = start.action().map_or(start.url.path(), |(resource, _)| resource);
        let mut subject = subject_of(start.operation(), path, start.body);
        if start.action().is_some() {
            let of_resource = subject_of(&Default::default(), path, start.body);
            (subject.is_job, subject.rests_running) = (subject.is_job || of_resource.is_job, of_resource.rests_running);
        }
        subject.is_awaited = start.is_accepted();
        subject.is_job |= start.response.url != start.url && model::is_job_path(start.response.url.path());
        let state = state_in(&session.api, start.operation(), &subject, start.body).map(|state| {
            if start.asks_for(&state, &subject) { State { meaning: Meaning::Steady, ..state } } else { state }
        });
        Self { reads: Reads { session, start }, state, is_job: subject.is_job }
    }

    fn meaning(&self) -> Option<Meaning> {
        self.state.as_ref().map(|state| state.meaning)
    }

    /// Whether the reply itself says that the work goes on.
    pub fn says_unfinished(&self) -> bool {
        self.reads.start.is_accepted()
            || self.state.as_ref().is_some_and(|state| state.meaning == Meaning::Running && state.is_named)
    }

    /// Whether there is surely a job. An order may be `pending` and an advert for a job `open`, with the write long done.
    pub fn is_sure(&self, track: Option<&Track>) -> bool {
        let start = self.reads.start;
        let word = self.state.as_ref().filter(|_| self.says_unfinished()).map(|state| text::squash(&state.word));
        let is_at_work = word.is_some_and(|word| {
            words::is_provisioning(&word)
                || self.is_job && start.operation().method == "POST" && !words::may_be_at_rest(&word)
        });
        let has_own_id = state::holders(start.body).iter().any(|holder| state::is_record(holder.value));
        let is_a_job_apart = track.is_some_and(|track| {
            track.watched == Watched::Job && (track.sign != NEW_RESOURCE && !has_own_id || track.sign == JOB_HEADER)
        });
        let wraps_a_job = json::fields(start.body).any(|(key, _)| model::is_job_word(key)) && self.says_unfinished();
        start.is_accepted() || start.operation().job.rule.is_some() || is_at_work || is_a_job_apart || wraps_a_job
    }

    /// `has_begun` is a rule's word on whether there is a job. `insists` asks for a track even to a complete reply.
    pub fn find(&self, has_begun: Option<bool>, insists: bool) -> Finding {
        let (start, meaning) = (self.reads.start, self.meaning());
        let signs = &start.operation().job;
        if !insists && (signs.is_ruled_out || has_begun == Some(false) && !start.is_accepted()) {
            return Finding::Complete;
        }
        let has_ended = matches!(meaning, Some(Meaning::Succeeded | Meaning::Steady | Meaning::Failed));
        let lacks_its_resource = signs.is_long_running && start.body.is_null() && start.response.status == 201;
        let is_open = start.is_accepted()
            || !has_ended && meaning.is_some()
            || insists
            || signs.rule.is_some()
            || lacks_its_resource;
        let says_succeeded = meaning == Some(Meaning::Succeeded) && !start.is_accepted();
        let own_id = || state::holders(start.body).iter().any(|holder| state::is_record(holder.value));
        // `{"status": "success", "task_id": 7}` says only that the job was started.
        let is_over = says_succeeded && (own_id() || start.operation().method != "POST") && !is_open;
        let is_change = start.operation().method != "POST" && own_id() && !is_open;
        let sets_going = start.action().is_some_and(|(_, action)| self.is_job || !words::goals_of(action).is_empty());
        let found = (signs.rule.as_deref().and_then(|rule| self.by_rule(rule)))
            .or_else(|| self.by_link(is_open).filter(|_| !is_over))
            .or_else(|| self.by_header().filter(|_| !is_over))
            .or_else(|| self.by_operation_object().filter(|_| is_open))
            .or_else(|| self.by_url(is_open || !own_id()).filter(|_| !is_over && !is_change))
            .or_else(|| {
                Self::track(self.reads.of_job_id(false), Watched::Job, "the job's id")
                    .filter(|_| !is_over && !is_change)
            })
            .or_else(|| {
                self.by_resource()
                    .filter(|_| is_open || self.is_job && meaning.is_none() && start.operation().method == "POST")
            })
            .or_else(|| {
                Self::track(self.reads.of_job_id(true), Watched::Job, "the job's id")
                    .filter(|_| is_open || start.is_bare_receipt())
            })
            .or_else(|| self.by_same_resource().filter(|_| is_open || meaning.is_none() && sets_going));
        match (found, &self.state) {
            (_, Some(state))
                if state.meaning == Meaning::Failed
                    && !insists
                    && signs.rule.is_none()
                    && start.operation().method != "DELETE" =>
            {
                Finding::Failed
            }
            (Some(track), _) => Finding::Follow(Box::new(track)),
            _ if meaning == Some(Meaning::Succeeded)
                && (self.is_job && own_id() || !start.is_accepted() && !self.names_a_job()) =>
            {
                Finding::Complete
            }
            _ if start.is_accepted()
                || !has_ended && meaning.is_some()
                || self.names_a_job()
                || signs.rule.is_some() =>
            {
                Finding::Lost
            }
            _ => Finding::Complete,
        }
    }

    /// Whether the reply is little more than a new job's id.
    fn names_a_job(&self) -> bool {
        let start = self.reads.start;
        let is_job_id =
            |leaf: &Leaf| model::is_job_id(leaf.key()) && !state::is_record(leaf.holder) && !start.was_sent(leaf);
        leaves(start.body).iter().filter(|leaf| leaf.path.len() < 3).any(is_job_id)
            && self.state.as_ref().is_none_or(|state| ["ok", "success"].contains(&state.word.to_lowercase().as_str()))
    }

    fn track(read: Option<Call>, watched: Watched, sign: &'static str) -> Option<Track> {
        Some(Track { read: read?, watched, sign })
    }

    fn linked(&self, operation: &str, params: &IndexMap<String, String>) -> Option<Call> {
        let value = |(name, expression): (&String, &String)| {
            let name = ["path.", "query.", "header."].iter().find_map(|place| name.strip_prefix(place)).unwrap_or(name);
            Some((name.to_owned(), self.reads.start.evaluate(expression)?))
        };
        let operation: Arc<_> = self.reads.session.api.referred_to(operation).ok()??;
        self.reads.bound(&operation, params.iter().map(value).collect::<Option<_>>()?)
    }

    fn by_rule(&self, rule: &WaitRule) -> Option<Track> {
        let start = self.reads.start;
        let read = match (&rule.operation, &rule.url) {
            (Some(operation), _) => self.linked(operation, &rule.params),
            (None, Some(url)) => self.reads.of_link(&start.url, start.evaluate(url)?.as_str()?),
            (None, None) => None,
        };
        Self::track(read, Watched::Job, "x-ocli-wait")
    }

    fn by_link(&self, is_open: bool) -> Option<Track> {
        let rank = |link: &Link| {
            let words = [text::words(&link.name), text::words(&link.operation)].concat();
            let has = |list: &[&str]| words.iter().any(|word| list.contains(&&*text::singular(word)));
            let is_job = words.iter().any(|word| model::is_job_word(word));
            match (has(&["status", "state", "poll", "progress"]), is_job) {
                _ if has(&["result", "log", "output", "download", "list"]) => None,
                (false, false) => Some(2).filter(|_| is_open),
                (is_status, _) => Some(u8::from(!is_status)).filter(|_| is_open || is_job),
            }
        };
        let mut links: Vec<_> =
            self.reads.start.operation().job.links.iter().filter_map(|link| Some((rank(link)?, link))).collect();
        links.sort_by_key(|(rank, _)| *rank);
        // A link that is not named for a job may lead to anything, such as an owner.
        let is_clear = |rank: u8| rank < 2 || links.len() == 1 && self.reads.start.is_accepted();
        let (rank, read) = links
            .iter()
            .filter(|(rank, _)| is_clear(*rank))
            .find_map(|(rank, link)| Some((*rank, self.linked(&link.operation, &link.params)?)))?;
        Self::track(Some(read), if rank < 2 { Watched::Job } else { self.role_of_resource() }, "the reply's link")
    }

    fn role_of_resource(&self) -> Watched {
        let start = self.reads.start;
        match start.operation().method.as_str() {
            "DELETE" => Watched::Removal,
            "POST" if start.action().is_none() && !start.operation().path.ends_with('}') => Watched::NewResource,
            _ if start.response.status == 201 => Watched::NewResource,
            _ => Watched::Resource,
        }
    }

    fn by_header(&self) -> Option<Track> {
        let (start, response) = (self.reads.start, self.reads.start.response);
        let at =
            |names: &[&str]| self.reads.of_link(&response.url, names.iter().find_map(|name| response.header(name))?);
        let location = || {
            let read = at(&["location", "content-location"]).filter(|_| start.is_accepted())?;
            let is_own = self.reads.session.encode(&read).is_ok_and(|request| request.url.path() == start.url.path());
            let is_resource = is_own && !read.operation.name.is_empty();
            Self::track(
                Some(read),
                if is_resource { self.role_of_resource() } else { Watched::Location },
                "the Location header",
            )
        };
        Self::track(at(&JOB_HEADERS), Watched::Job, JOB_HEADER).or_else(location)
    }

    /// Google's operations are read at their name, below the API's version.
    fn by_operation_object(&self) -> Option<Track> {
        let start = self.reads.start;
        let name = start.body["name"].as_str().filter(|_| state::is_google_operation(start.body))?;
        let is_version = |segment: &str| {
            segment.strip_prefix('v').is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
        };
        let segments: Vec<&str> = start.url.path().split('/').collect();
        let base = self.reads.session.servers().base(&start.operation().servers).ok()?;
        let version = segments.iter().position(|segment| is_version(segment)).map(|at| segments[..=at].join("/"));
        let prefix = version.unwrap_or_else(|| base.path().trim_end_matches('/').to_owned());
        let name = if name.contains('/') { name.to_owned() } else { format!("operations/{name}") };
        let is_plain = name.split('/').all(|step| !["", ".", ".."].contains(&step));
        let path = format!("{prefix}/{}", name.split('/').map(text::percent_encode).collect::<Vec<_>>().join("/"));
        Self::track(
            self.reads.of_url(start.url.join(&path).ok().filter(|_| is_plain)?),
            Watched::Job,
            "the operation's name",
        )
    }

    /// `trusts_names` where a key such as `status_url` is enough, with no described read of jobs behind it.
    fn by_url(&self, trusts_names: bool) -> Option<Track> {
        #[rustfmt::skip]
        const ELSEWHERE: &[&str] = &[
            "callback", "webhook", "hook", "notify", "notification", "html", "web", "ui", "browser", "console", "doc",
            "cancel", "log", "result", "download", "output", "upload", "artifact", "next", "parent", "previous", "last",
        ];
        let start = self.reads.start;
        let candidate = |leaf: &Leaf| {
            let link = leaf.value.as_str().filter(|link| link.starts_with('/') || link.starts_with("http"))?;
            let relation = leaf.holder["rel"].as_str().map(text::words).unwrap_or_default();
            let words = [leaf.words(), relation].concat();
            let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
            let is_named = has(&["status", "state", "polling", "tracking"]) && !leaf.key().contains("statuses")
                || words.iter().any(|word| model::is_job_word(word));
            let own = text::words(leaf.key());
            let is_elsewhere = if own.iter().all(|word| is_link_word(word)) {
                has(ELSEWHERE)
            } else {
                own.iter().any(|word| ELSEWHERE.contains(&&*text::singular(word)))
            };
            if is_elsewhere
                || link.contains('{') && !link.contains("{{")
                || !trusts_names && !is_named
                || start.was_sent(leaf)
            {
                return None;
            }
            let read = self.reads.of_link(&start.response.url, link)?;
            let is_described = !read.operation.name.is_empty();
            let is_of_one_job = subject_of(&read.operation, link.split('?').next()?, &Value::Null).is_job
                && (!is_described || read.operation.path.contains('{'));
            let is_link = words.last().is_some_and(|last| is_link_word(last))
                || leaf.path.iter().any(|key| key.ends_with("links"));
            let is_sure = is_of_one_job && (is_described && is_named || self.says_unfinished() && is_link);
            (is_sure || trusts_names && is_named && (is_link || self.says_unfinished())).then_some((!is_named, read))
        };
        let best = leaves(start.body).iter().filter_map(candidate).min_by_key(|(is_unnamed, _)| *is_unnamed);
        Self::track(best.map(|(_, read)| read), Watched::Job, "a URL in the reply")
    }

    /// What the write has made: where a redirect or a `Location` led, under the write's own path, or at its own link.
    fn by_resource(&self) -> Option<Track> {
        let (reads, start) = (&self.reads, self.reads.start);
        let own_link = || {
            let is_own = |leaf: &&Leaf| {
                let keys: Vec<String> = leaf
                    .path
                    .iter()
                    .map(|key| text::squash(key))
                    .filter(|key| key != "data" && key != "links")
                    .collect();
                !keys.is_empty()
                    && keys.iter().all(|key| ["self", "selflink", "url", "uri", "href"].contains(&key.as_str()))
                    && !start.was_sent(leaf)
            };
            let link = json::to_text(leaves(start.body).iter().find(is_own)?.value);
            reads
                .of_link(&start.url, &link)
                .filter(|read| !read.operation.name.is_empty() || self.is_job && link.contains('/'))
        };
        let read = (start.response.url != start.url).then(|| reads.of_url(start.response.url.clone())).flatten();
        let read = read
            .or_else(|| reads.of_link(&start.url, start.response.header("location")?))
            .or_else(|| reads.of_new_resource(&leaves(start.body), true))
            .or_else(|| {
                own_link().filter(|_| {
                    self.role_of_resource() == Watched::NewResource || start.body["kind"].is_string() && self.is_job
                })
            });
        Self::track(read, if self.is_job { Watched::Job } else { Watched::NewResource }, NEW_RESOURCE)
    }

    fn by_same_resource(&self) -> Option<Track> {
        let watched = self.role_of_resource();
        // The resource may look the same before and after a job that is known only by its id.
        let read = self.reads.of_same_resource().filter(|_| !self.names_a_job() || watched == Watched::Removal);
        Self::track(
            read,
            watched,
            if watched == Watched::Removal { "the resource being gone" } else { "the resource's state" },
        )
    }
}
