//! One poll after another of a track, and what each shows.

use serde_json::Value;

use super::filters::{Filters, Until};
use super::polls::Look;
use super::reads::Reads;
use super::start::{Start, leaves, state_in, subject_of};
use super::state::{self, State};
use super::track::{Track, Watched};
use super::words::{self, Meaning, Subject};
use crate::error::{Error, Kind, Result};
use crate::json::{self, ReplyPath};
use crate::model::Call;
use crate::pipeline::{Session, Watcher, classify};
use crate::transport::{Reply, Shape};

/// A reply that has been read, and can still be handed on.
pub struct Answer {
    pub reply: Reply,
    pub body: Value,
}

impl Answer {
    pub fn of(mut reply: Reply) -> Result<Self> {
        let lost = |cause| Error::new(Kind::Unavailable, cause);
        if reply.shape == Shape::Json && reply.first().is_none() {
            reply.read_whole().map_err(lost)?;
        }
        let body = reply.first().or(reply.outline.as_deref()).and_then(|json| json::parse_reply(json).ok());
        let is_word =
            reply.shape == Shape::Opaque && reply.response.body.length.is_some_and(|length| (1..40).contains(&length));
        let word = || Some(String::from_utf8(reply.buffer(40)?.into()).ok()?.trim().into());
        Ok(Self { body: body.or_else(|| is_word.then(word)?).unwrap_or_default(), reply })
    }
}

pub struct Follower<'a, 'f> {
    session: &'a Session,
    /// `None` where a read is repeated, and nothing was started.
    start: Option<&'a Start<'a>>,
    pub track: Track,
    filters: Filters<'f>,
    same: Option<ReplyPath>,
    /// Whether the work has been seen going on, so that a state of rest is not the one from before.
    has_seen_running: bool,
    has_seen_accepted: bool,
    /// The last state, in short.
    said: Option<String>,
    /// The last reply with a good status.
    pub last: Option<Answer>,
    /// What the last poll said, whatever its status.
    pub state: Value,
}

impl<'a, 'f> Follower<'a, 'f> {
    pub fn new(session: &'a Session, start: Option<&'a Start>, track: Track, filters: Filters<'f>) -> Self {
        let same = start.and_then(|start| start.operation().job.rule.as_ref()?.same.clone());
        let state = start.map(|start| start.body.clone()).unwrap_or_default();
        Self {
            session,
            start,
            track,
            filters,
            same,
            has_seen_running: false,
            has_seen_accepted: false,
            said: None,
            last: None,
            state,
        }
    }

    /// The write's own reply has shown the resource at work.
    pub fn saw_running(&mut self) {
        self.has_seen_running = true;
    }

    /// The track, as a later wait can take it up: once the resource has been seen at work, its state is fresh.
    pub fn track_so_far(&self) -> Track {
        let has_goal =
            self.start.and_then(Start::action).is_some_and(|(_, action)| !words::goals_of(action).is_empty());
        let is_fresh = self.track.watched == Watched::Resource && self.has_seen_running && !has_goal;
        Track { watched: if is_fresh { Watched::NewResource } else { self.track.watched }, ..self.track.clone() }
    }

    fn waits_for_removal(&self) -> bool {
        self.filters.until.as_ref().map_or(self.track.watched == Watched::Removal, |until| matches!(until, Until::Gone))
    }

    pub fn look(&mut self, watcher: &mut dyn Watcher) -> Result<Look> {
        let (session, read) = (self.session, &self.track.read);
        let cleared = session.clear(read)?;
        let answer = match session.renewing(read, &cleared, watcher).and_then(Answer::of) {
            Ok(answer) => answer,
            Err(error) => return self.after_refusal(error.masked(session.redactor())),
        };
        let response = &answer.reply.response;
        let has_moved = response.url.path().trim_end_matches('/') != cleared.request.url.path().trim_end_matches('/');
        let look = self.judge(
            &answer.body,
            response.status,
            has_moved.then(|| response.url.path()),
            cleared.request.url.path(),
        );
        let retry_after = classify::wait(&session.api.info.errors, response, false, session.clock().now());
        if response.status == 202 && self.track.watched == Watched::Location {
            let here = Start { call: &self.track.read, url: cleared.request.url, response, body: &Value::Null };
            let moved =
                response.header("location").and_then(|link| Reads { session, start: &here }.of_link(&here.url, link));
            self.track.read = moved.unwrap_or_else(|| self.track.read.clone());
        }
        self.has_seen_accepted |= response.status == 202;
        (self.state, self.last) = (answer.body.clone(), Some(answer));
        Ok(Look { retry_after, ..look })
    }

    fn subject(&self, read: &Call, path: &str, body: &Value) -> Subject {
        let mut subject = subject_of(&read.operation, path, body);
        subject.is_awaited = true;
        subject.is_job |= self.track.watched == Watched::Job;
        if let Some(start) = self.start {
            subject.own_words.extend(subject_of(start.operation(), start.url.path(), &Value::Null).own_words);
        }
        subject
    }

    /// `moved_to` is the path that a redirect led to from `path`.
    fn judge(&mut self, body: &Value, status: u16, moved_to: Option<&str>, path: &str) -> Look {
        let (api, read) = (&*self.session.api, &self.track.read);
        let subject = match moved_to {
            Some(path) => subject_of(&Default::default(), path, body),
            None => self.subject(read, path, body),
        };
        let as_state = |word: &str| State { meaning: subject.meaning(word), word: word.to_owned(), is_named: true };
        let state = body.as_str().map(as_state).or_else(|| state_in(api, &read.operation, &subject, body));
        let said = state.as_ref().map_or_else(|| format!("HTTP {status}"), |state| state.word.clone());
        let meaning = state.as_ref().map(|state| state.meaning);
        if status == 202 && body.is_null() {
            return Look::new(Meaning::Running, said);
        }
        if let Some(look) = self.filters.judge(body, &said) {
            return look;
        }
        self.has_seen_running |= self.said.replace(said.clone()).is_some_and(|earlier| earlier != said);
        let meaning = match (self.track.watched, meaning) {
            _ if self.waits_for_removal() => self.of_removal(body, state.as_ref()),
            (_, meaning) if status == 202 => {
                meaning.filter(|meaning| *meaning == Meaning::Failed).unwrap_or(Meaning::Running)
            }
            // It is also how work that has yet to begin is told of.
            (_, Some(Meaning::Steady)) if said.eq_ignore_ascii_case("created") => Meaning::Unknown,
            (Watched::Resource | Watched::NewResource, _) => self.of_resource(body, state.as_ref(), &subject),
            (_, Some(meaning)) => meaning,
            (Watched::Location, None) if self.has_seen_accepted || !subject.is_job || status == 204 => {
                Meaning::Succeeded
            }
            (_, None) if moved_to.is_some() && !subject.is_job => Meaning::Succeeded,
            (_, None) => return Look::new(Meaning::Unknown, "the reply has no state"),
        };
        self.has_seen_running |= state.is_some_and(|state| state.meaning == Meaning::Running);
        Look::new(meaning, said)
    }

    fn of_removal(&self, body: &Value, state: Option<&State>) -> Meaning {
        let first = self.start.map_or(&Value::Null, |start| start.body);
        let is_another =
            self.same.as_ref().is_some_and(|same| same.first(first).is_some() && same.first(first) != same.first(body));
        match state {
            _ if is_another || body["deleted"] == true => Meaning::Succeeded,
            Some(state) if words::says_deleted(&state.word) => Meaning::Succeeded,
            // It may have been in a failed state before.
            Some(state)
                if state.meaning == Meaning::Failed
                    && self.filters.until.is_none()
                    && (self.has_seen_running || state.word.to_lowercase().contains("delet")) =>
            {
                Meaning::Failed
            }
            _ => Meaning::Running,
        }
    }

    /// A state counts only with evidence that it came after the write.
    fn of_resource(&self, body: &Value, state: Option<&State>, subject: &Subject) -> Meaning {
        let Some(start) = self.start else { return state.map_or(Meaning::Steady, |state| state.meaning) };
        let (sent, read) = (leaves(start.sent()), leaves(body));
        let shown =
            sent.iter().filter_map(|sent| Some((sent, read.iter().find(|read| read.path.ends_with(&sent.path))?)));
        let matches: Vec<bool> = shown.map(|(sent, read)| json::same(sent.value, read.value)).collect();
        let shows_the_write = start.action().is_none() && !matches.is_empty() && !matches.contains(&false);
        let is_fresh = self.track.watched == Watched::NewResource || self.has_seen_running || shows_the_write;
        let has_goal = start.action().is_some_and(|(_, action)| !words::goals_of(action).is_empty()) && !subject.is_job;
        match state.map(|state| (state, state.meaning)) {
            Some((state, _)) if start.asks_for(state, subject) => Meaning::Succeeded,
            Some((_, Meaning::Running)) => Meaning::Running,
            Some((_, Meaning::Steady | Meaning::Unknown)) if has_goal => Meaning::Running,
            None if subject.is_job || body.is_null() => Meaning::Unknown,
            _ if !is_fresh && matches.contains(&false) => Meaning::Running,
            _ if !is_fresh => Meaning::Unknown,
            found => found.map_or(Meaning::Succeeded, |(_, meaning)| meaning),
        }
    }

    /// A poll that was answered with an error may be the answer all the same.
    fn after_refusal(&mut self, error: Error) -> Result<Look> {
        let is_absent = error.kind == Kind::NotFound;
        let details = error.details.clone().unwrap_or_default();
        let as_job = Subject { is_job: true, ..Subject::default() };
        let state = state::read(&details, &as_job, &|_| Vec::new());
        // `"status": "error"` is also how many servers refuse a call.
        let is_about_the_job = |state: &State| {
            let is_refusal =
                state.word.contains(':') || ["error", "fail", "failure"].contains(&state.word.to_lowercase().as_str());
            let is_data =
                error.status.is_some_and(|status| status < 300) && self.session.api.info.errors.failed_when.is_none();
            !error.kind.is_about_access()
                && !is_absent
                && (is_data && !state.word.contains(':') || !is_refusal && state.meaning == Meaning::Failed)
        };
        let look = match state.filter(is_about_the_job) {
            _ if is_absent && self.waits_for_removal() => Look::new(Meaning::Succeeded, "gone"),
            _ if matches!(self.filters.until, Some(Until::Exists)) && (is_absent || error.kind == Kind::Conflict) => {
                Look::new(Meaning::Running, "not there yet")
            }
            // What was just made may take a moment to show.
            _ if is_absent && self.start.is_some() && self.last.is_none() => {
                let is_coming =
                    self.track.watched == Watched::NewResource && self.start.is_some_and(Start::is_accepted);
                return Ok(Look::new(
                    if is_coming { Meaning::Running } else { Meaning::Unknown },
                    format!("its status is not found: {error}"),
                ));
            }
            Some(state) => {
                let meaning = if state.meaning == Meaning::Running { Meaning::Running } else { Meaning::Failed };
                let judged =
                    self.filters.judge(&details, &state.word).filter(|look| look.meaning != Meaning::Succeeded);
                judged.unwrap_or_else(|| Look::new(meaning, state.word))
            }
            None if self.track.watched == Watched::Location
                && self.start.is_some()
                && matches!(error.status, Some(400 | 409 | 422)) =>
            {
                Look::new(Meaning::Failed, error.to_string())
            }
            None => return Err(error),
        };
        (self.state, self.last) = (details, None);
        Ok(look)
    }
}
