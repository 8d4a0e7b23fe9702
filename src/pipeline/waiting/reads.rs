//! The reads that could report on a write: of a URL, of a job by its id, and of the resource itself.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value;
use url::Url;

use super::start::{Leaf, Start, leaves};
use super::state;
use crate::error::Error;
use crate::model::{self, Call, Location, Operation, Risk, Target};
use crate::pipeline::Session;
use crate::request::{self, Data, Flag, Input};
use crate::{auth, json, text};

pub struct Reads<'a> {
    pub session: &'a Session,
    pub start: &'a Start<'a>,
}

/// How well a field of the reply fits a read's id, the best last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It is the only id in a 202.
    Alone,
    /// It is named for some kind of job.
    OfAJob,
    /// It is named for what the read reads, or as its parameter is.
    Named,
}

struct Candidate {
    /// The fit, the words shared with the id's name and with the write's path, the shared steps, and the inputs.
    score: (Fit, usize, usize, usize, Reverse<usize>),
    read: Arc<Operation>,
    id: json::Object,
}

/// The steps of two path templates, as far as they are alike.
fn shared_steps<'a>(one: &'a str, other: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let pairs = one.split('/').zip(other.split('/'));
    pairs.take_while(|(one, other)| one == other || one.starts_with('{') && other.starts_with('{'))
}

/// The kind of job that a field is the id of, if it is named so: `task` for `task_id`, `task.id` or `task`.
fn job_kind(leaf: &Leaf) -> Option<String> {
    if let Some(kind) = leaf.key().strip_suffix("id").filter(|kind| model::is_job_word(kind)) {
        return Some(kind.to_owned());
    }
    let kind = owner(leaf).pop().filter(|kind| model::is_job_word(kind))?;
    let is_bare = text::words(leaf.key()).last() == Some(&kind);
    // `"action": "opened"` and `"progress": 40` name nothing.
    let may_stand_bare = ["job", "task", "ticket", "operation"].contains(&kind.as_str())
        && (leaf.path.len() == 1 || leaf.path[0] == "data");
    (!is_bare || may_stand_bare).then_some(kind)
}

fn is_id_like(leaf: &Leaf) -> bool {
    const NOT_IDS: [&str; 12] =
        ["status", "state", "message", "msg", "type", "kind", "count", "at", "time", "code", "detail", "description"];
    let is_plain =
        leaf.value.as_str().is_none_or(|value| !value.contains(char::is_whitespace) && !value.contains("://"));
    is_plain && leaf.words().last().is_none_or(|last| !NOT_IDS.contains(&last.as_str()) && !is_link_word(last))
}

pub fn is_link_word(word: &str) -> bool {
    ["url", "uri", "href", "link", "location", "self"].contains(&word)
}

/// What a field is the id of: `export` and `job` for `export_job_id`, and `job` for `job.id` or `job`.
fn owner(leaf: &Leaf) -> Vec<String> {
    let mut words: Vec<String> = text::words(leaf.key()).iter().map(|word| text::singular(word).into_owned()).collect();
    if words.len() < 2 && words.iter().all(|word| state::is_id(word) || word == "name") {
        words = leaf.words();
    }
    words.pop_if(|last| {
        state::is_id(last) || ["name", "key", "token", "handle", "ref", "number"].contains(&last.as_str())
    });
    words.retain(|word| !["data", "result", "response"].contains(&word.as_str()));
    words
}

impl Reads<'_> {
    /// What a poll has in common with the write. Another origin gets none of its headers.
    fn like_the_write(&self, mut read: Call, url: &Url) -> Call {
        let write = self.start.call;
        if url.origin() == self.start.url.origin() {
            let key = write.operation.idempotency.as_ref();
            let is_shared = |name: &str| {
                !["if-", "content-", "prefer", "idempotency-", "x-http-method", "x-method"]
                    .iter()
                    .any(|start| name.to_ascii_lowercase().starts_with(start))
                    && !key.is_some_and(|key| key.is_at(Location::Header, name))
                    && read.get(Location::Header, name).is_none()
            };
            let own = write.arguments.iter().filter(|argument| argument.location == Location::Header);
            let own = own.map(|argument| (argument.name.clone(), json::to_text(&argument.value)));
            read.headers = write.headers.iter().cloned().chain(own).filter(|(name, _)| is_shared(name)).collect();
        }
        Call { identity: write.identity, ..read }
    }

    pub fn of_url(&self, mut url: Url) -> Option<Call> {
        let Session { api, .. } = self.session;
        auth::scrub(&mut url, &self.start.url, self.session.redactor());
        url.set_fragment(None);
        let mut operation = request::operation_at(api, self.session.servers(), "GET", &url).ok()?;
        if operation.name.is_empty() {
            // An endpoint that the description lacks takes the write's credential.
            Arc::make_mut(&mut operation).security.clone_from(&self.start.operation().security);
        }
        let read = Call { target: Target::Url(url.clone()), ..Call::new(operation) };
        (read.operation.risk == Risk::Read).then(|| self.like_the_write(read, &url))
    }

    /// A link that a server gave. Some write it from the API's base, and not from the origin.
    pub fn of_link(&self, from: &Url, link: &str) -> Option<Call> {
        let read = self.of_url(model::join_url(from, link).ok()?)?;
        let from_base = || {
            let base = self.session.servers().base(&self.start.operation().servers).ok()?;
            let base = base.path().trim_end_matches('/');
            let path = Some(link)
                .filter(|link| link.starts_with('/') && !link.starts_with("//") && !link.starts_with(base))?;
            self.described(self.of_url(model::join_url(from, &format!("{base}{path}")).ok()?))
        };
        Some(from_base().unwrap_or(read))
    }

    fn described(&self, read: Option<Call>) -> Option<Call> {
        read.filter(|read| !read.operation.name.is_empty())
    }

    /// A read with these inputs. Those that it needs besides are the write's own, or else the reply's.
    pub fn bound(&self, operation: &Arc<Operation>, mut given: json::Object) -> Option<Call> {
        let (start, replied) = (self.start, leaves(self.start.body));
        let flags = request::flags_of(&*self.session.api, operation, operation.preferred_content());
        let in_leaves = |leaves: &[Leaf], name: &str| {
            leaves.iter().find(|leaf| text::squash(leaf.key()) == text::squash(name)).map(|leaf| leaf.value.clone())
        };
        let mut input = Input { no_validate: true, ..Input::default() };
        let mut body = json::Object::new();
        for flag in &flags {
            let own = || {
                (start.call.get(flag.location, flag.wire).or_else(|| self.same_place(operation, flag.wire)))
                    .or_else(|| start.path_value(flag.wire))
                    .or_else(|| in_leaves(&leaves(start.sent()), flag.wire))
                    .or_else(|| in_leaves(&replied, flag.wire))
            };
            let value = given.shift_remove(flag.wire).or_else(|| flag.required.then(own)?);
            let place = if flag.location == Location::Body { &mut body } else { &mut input.params };
            place.extend(value.map(|value| (flag.wire.to_owned(), value)));
        }
        input.data = if body.is_empty() { Data::None } else { Data::Value(body.into()) };
        let no_files = |_: &str, _| Err(Error::input("a poll takes no file"));
        let read =
            self.session.binder(&no_files).bind(operation, &input).ok().filter(|_| operation.risk == Risk::Read)?;
        let url = self.session.encode(&read).ok()?.url;
        Some(self.like_the_write(read, &url))
    }

    /// The write's value at the place of a path parameter, where the two paths are alike up to there.
    fn same_place(&self, read: &Operation, name: &str) -> Option<Value> {
        let mut alike = shared_steps(&read.path, &self.start.operation().path);
        let (_, own) = alike.find(|(theirs, _)| model::placeholders(theirs).any(|found| found == name))?;
        self.start.path_value(own.trim_matches(['{', '}']))
    }

    /// The described read of a job whose id is in the reply. With `takes_any_id`, one that no name ties to it will do.
    pub fn of_job_id(&self, takes_any_id: bool) -> Option<Call> {
        let (api, start) = (&*self.session.api, self.start);
        let is_receipt =
            start.is_accepted() || !state::holders(start.body).iter().any(|holder| state::is_record(holder.value));
        let mut ids = leaves(start.body);
        ids.retain(|leaf| {
            leaf.path.len() < 4 && is_id_like(leaf) && (is_receipt || job_kind(leaf).is_some()) && !start.was_sent(leaf)
        });
        if ids.is_empty() || !start.is_bare_receipt() && ids.iter().all(|leaf| job_kind(leaf).is_none()) {
            return None;
        }
        let mut names: IndexSet<String> = api.job_reads().ok()?.into_iter().collect();
        if let [only] = &ids[..] {
            names.extend(api.reads_by(only.key()).ok()?);
        }
        let operations = names.iter().filter_map(|name| api.operation(name).ok()?);
        let mut found: Vec<_> = operations.filter_map(|read| self.candidate(read, &ids)).collect();
        found.retain(|candidate| takes_any_id || candidate.score.0 > Fit::Alone);
        found.sort_by_key(|Candidate { score, read, .. }| {
            (Reverse(*score), !read.path.ends_with("status"), read.method != "GET")
        });
        let mut bound =
            found.into_iter().filter_map(|Candidate { score, read, id }| Some((score, self.bound(&read, id)?)));
        let (score, best) = bound.next()?;
        // Another kind of job with the same id would give a wrong answer.
        let kind = |read: &Call| model::last_noun(read.operation.path_and_query().0);
        (!bound.take_while(|(other, _)| *other == score).any(|(_, rival)| kind(&rival) != kind(&best))).then_some(best)
    }

    /// A read, with the one of `ids` that fits it best.
    fn candidate(&self, read: Arc<Operation>, ids: &[Leaf]) -> Option<Candidate> {
        const MOST_FIELDS_OF_A_RECEIPT: usize = 8;
        const ANY_WORK: [&str; 3] = ["job", "task", "operation"];
        let (start, write) = (self.start, self.start.operation());
        let flags = request::flags_of(&*self.session.api, &read, read.preferred_content());
        let (input, path) = (id_input(&read, &flags)?.to_owned(), read.path_and_query().0);
        let noun: Vec<_> = model::last_noun(path).iter().map(|word| text::singular(word).into_owned()).collect();
        let nearness = shared_steps(path, &write.path).count();
        let kinship = noun.iter().filter(|word| write.path.to_lowercase().contains(word.as_str())).count();
        // A read of one kind of job, such as `/syslog/exports/{id}`, must not be given another kind's id.
        let own_steps =
            path.split('/').skip(nearness).filter(|step| !step.contains('{') && !model::is_aspect_word(step));
        let mut own_words = own_steps.flat_map(text::words).map(|word| text::singular(&word).into_owned());
        let is_general = own_words.all(|word| {
            ANY_WORK.contains(&word.as_str())
                || ["action", "async", "api", "queue"].contains(&word.as_str())
                || word.contains(char::is_numeric)
        });
        let fit = |leaf: &Leaf| {
            let (kind, key) = (job_kind(leaf), text::squash(leaf.key()));
            let is_lone = ids.len() == 1 || state::is_id(&key) && owner(leaf).is_empty();
            let is_small = json::fields(leaf.holder).count() <= MOST_FIELDS_OF_A_RECEIPT;
            let fit = match kind {
                _ if key == text::squash(&input) && !state::is_id(&key) && key != "name" => Fit::Named,
                Some(kind) if noun.contains(&kind) => Fit::Named,
                _ if !start.is_bare_receipt() || !is_general => return None,
                Some(kind) if ANY_WORK.contains(&kind.as_str()) => Fit::OfAJob,
                None if is_lone && is_small => Fit::Alone,
                _ => return None,
            };
            Some((fit, owner(leaf).iter().filter(|word| noun.contains(word)).count()))
        };
        let ((fit, shared), leaf) =
            ids.iter().rev().filter_map(|leaf| Some((fit(leaf)?, leaf))).max_by_key(|(fit, _)| *fit)?;
        let score = (fit, shared, kinship, nearness, Reverse(model::placeholders(path).count()));
        Some(Candidate { score, id: [(input, leaf.value.clone())].into_iter().collect(), read })
    }

    /// The read of a path of the API, with those of the write's query parameters that it takes.
    fn of_path(&self, path: &str) -> Option<Call> {
        let mut url = self.start.url.clone();
        url.set_path(path);
        let read = self.of_url(url.clone())?;
        let takes = |name: &str| match read.operation.name.is_empty() {
            true => name == "api-version",
            false => read.operation.parameters.iter().any(|own| own.location == Location::Query && own.name == name),
        };
        model::retain_query(&mut url, |pair| takes(&model::name_in_pair(pair)));
        self.of_url(url)
    }

    /// The read of the resource that the write changes, removes or acts on.
    pub fn of_same_resource(&self) -> Option<Call> {
        let (start, operation) = (self.start, self.start.operation());
        let own = || self.of_path(start.url.path());
        match (operation.method.as_str(), start.action()) {
            ("POST", Some((resource, _))) => self.described(self.of_path(resource)),
            ("POST", None) => self.described(own()).filter(|_| operation.path.ends_with('}')),
            _ if operation.job.is_long_running || operation.name.is_empty() => own(),
            _ => self.described(own()),
        }
    }

    /// The read of what a POST has made under its own path, where one of these `ids` names it.
    pub fn of_new_resource(&self, ids: &[Leaf], takes_bare_id: bool) -> Option<Call> {
        let start = self.start;
        let collection = Some(start.url.path().trim_end_matches('/')).filter(|_| start.operation().method == "POST")?;
        let (collection, ending) = collection.strip_suffix(".json").map_or((collection, ""), |bare| (bare, ".json"));
        let at = |id: &str| self.described(self.of_path(&format!("{collection}/{}{ending}", text::percent_encode(id))));
        let operation = at("0")?.operation;
        let parameter = text::squash(model::placeholders(&operation.path).last()?);
        let noun = model::last_noun(&operation.path).last().map(|last| text::singular(last).into_owned());
        let is_job = model::is_job_path(&operation.path);
        let fit = |leaf: &Leaf| {
            let (owner, key) = (owner(leaf), text::squash(leaf.key()));
            let is_own = owner.last() == noun.as_ref()
                || owner == ["resource"]
                || takes_bare_id
                    && (owner.is_empty()
                        || owner == ["metadata"]
                        || is_job && owner.iter().all(|word| model::is_job_word(word)));
            let is_named_alike = key == parameter && (is_own || !state::is_id(&key) && key != "name");
            let is_an_id = text::words(leaf.key()).last().is_some_and(|last| state::is_id(last));
            let rank = [is_named_alike, is_own && parameter.ends_with(&key), is_own && is_an_id]
                .iter()
                .position(|holds| *holds);
            rank.filter(|_| ![".", ".."].contains(&json::to_text(leaf.value).as_str()))
        };
        let (_, leaf) = ids.iter().filter_map(|leaf| Some((fit(leaf)?, leaf))).min_by_key(|(rank, _)| *rank)?;
        let read = at(&json::to_text(leaf.value))?;
        if operation.path.ends_with('/') {
            self.of_path(&format!("{}/", self.session.encode(&read).ok()?.url.path()))
        } else {
            Some(read)
        }
    }
}

/// The input by which a read picks one job: the end of its path, or else a parameter or field that is named as an id.
fn id_input<'a>(read: &'a Operation, flags: &[Flag<'a>]) -> Option<&'a str> {
    let last =
        read.path_and_query().0.rsplit('/').find(|segment| !segment.is_empty() && !model::is_aspect_word(segment))?;
    let is_an_id = |flag: &&Flag| {
        let words = text::words(flag.wire);
        let is_named_so = model::is_job_id(flag.wire)
            || matches!(&words[..], [.., job, id] if model::is_job_word(job) && state::is_id(id));
        matches!(flag.location, Location::Query | Location::Body)
            && flag.required
            && (is_named_so || state::is_id(flag.wire))
    };
    model::placeholders(last)
        .last()
        .map(model::placeholder_name)
        .or_else(|| flags.iter().find(is_an_id).map(|flag| flag.wire))
}
