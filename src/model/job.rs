//! What a description says of the job that an operation starts, and what a caller asks of a wait.

use std::time::Duration;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::is_default;
use crate::error::{Control, Error, Result};
use crate::json::{self, ReplyPath};
use crate::{text, time};

/// The headers that name a job's status.
pub const JOB_HEADERS: [&str; 2] = ["azure-asyncoperation", "operation-location"];

/// How a call's job is waited for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wait {
    /// Whether to follow the job that the call starts.
    pub follows_job: bool,
    /// A jq filter that is true once it has succeeded, or the word `gone` or `exists`.
    pub until: Option<String>,
    /// A jq filter that is true once it has failed.
    pub fail: Option<String>,
    /// How long to wait. The default is ten minutes.
    pub timeout: Option<Duration>,
}

impl Wait {
    /// Whether anything is to be waited for.
    pub fn is_asked(&self) -> bool {
        self.follows_job || self.until.is_some() || self.fail.is_some()
    }

    /// From the fields of a batch line or an MCP call, whose time limit is text or a number of seconds.
    pub(crate) fn of_json(
        wait: Option<bool>,
        until: Option<String>,
        fail: Option<String>,
        timeout: Option<Value>,
    ) -> Result<Self> {
        let timeout = timeout.map(|timeout| time::duration(&json::to_text(&timeout))).transpose();
        let timeout = timeout.map_err(|cause| Error::usage(cause).within(Control::WaitTimeout))?;
        let given = |code: Option<String>| code.filter(|code| !code.is_empty());
        Ok(Self { follows_job: wait == Some(true), until: given(until), fail: given(fail), timeout })
    }

    pub(crate) fn limit(&self) -> Duration {
        self.timeout.unwrap_or(Duration::from_secs(600))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct JobSigns {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Box<WaitRule>>,
    /// `x-ocli-wait: false`: its reply is the end of it.
    #[serde(skip_serializing_if = "is_default")]
    pub is_ruled_out: bool,
    /// The OpenAPI links of its successful replies.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    /// Whether it may answer 202.
    #[serde(skip_serializing_if = "is_default")]
    pub may_accept: bool,
    /// The headers of its successful replies that say where a job or a resource is, in lower case.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub headers: Vec<String>,
    /// Azure's `x-ms-long-running-operation`.
    #[serde(skip_serializing_if = "is_default")]
    pub is_long_running: bool,
    /// Azure's `final-state-via`, where it says that the job's status is the result.
    #[serde(skip_serializing_if = "is_default")]
    pub status_is_result: bool,
}

/// `x-ocli-wait`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WaitRule {
    /// The read that reports on the job, with its inputs as OpenAPI's runtime expressions.
    pub operation: Option<String>,
    pub params: IndexMap<String, String>,
    /// In place of those, a runtime expression for the URL to read.
    pub url: Option<String>,
    /// Fields that a write which is waited for must send, to be told of its job.
    pub body: json::Object,
    /// jq on the write's reply: whether a job has begun at all.
    pub when: Option<String>,
    pub until: Option<String>,
    pub fail: Option<String>,
    /// Where the job says why it failed.
    pub reason: Option<ReplyPath>,
    /// A field that tells the resource from a later one of the same name.
    pub same: Option<ReplyPath>,
    /// Whether the write's own reply is printed in the end.
    #[serde(rename = "prints-reply")]
    pub prints_reply: bool,
}

/// An OpenAPI link.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub name: String,
    /// An operationId, or `METHOD /path`.
    pub operation: String,
    pub params: IndexMap<String, String>,
}

/// Whether a lower-case word is a name for work that runs and ends.
pub fn is_job_word(word: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: &[&str] = &[
        "job", "task", "operation", "action", "run", "execution", "batch", "build", "export", "import", "async", "lro",
        "migration", "scan", "pipeline", "workrequest", "queue", "poll", "progress", "monitor", "ticket", "command",
    ];
    WORDS.contains(&&*text::singular(word))
}

/// The words of the last thing that a path names, such as `export` and `jobs` in `/export-jobs/{id}/status`.
pub fn last_noun(path: &str) -> Vec<String> {
    let is_value = |segment: &&str| segment.contains('{') || segment.contains(|letter: char| letter.is_ascii_digit());
    let is_aspect = |words: &Vec<String>| matches!(&words[..], [only] if is_aspect_word(only));
    let mut named = path.rsplit('/').filter(|segment| !is_value(segment)).map(text::words);
    named.find(|words| !words.is_empty() && !is_aspect(words)).unwrap_or_default()
}

/// Whether a word names only a view of something, as `status` does in `/jobs/{id}/status`.
pub fn is_aspect_word(word: &str) -> bool {
    ["status", "statuses", "state", "info", "get", "describe", "detail", "details", "json", "check", "query"]
        .contains(&word)
}

/// Whether a name is such as `job_id` or `taskid`.
pub fn is_job_id(name: &str) -> bool {
    let name = text::squash(name);
    name.strip_suffix("id").is_some_and(|start| ["job", "task", "operation"].iter().any(|word| start.ends_with(word)))
}

/// Whether a path names jobs, or their status.
pub fn is_job_path(path: &str) -> bool {
    let noun = last_noun(path);
    // A field of these names leads to a job, and a path of them mostly names a resource.
    let is_job = |word: &String| is_job_word(word) && !["ticket", "monitor"].contains(&&*text::singular(word));
    let id = super::placeholders(path).last().filter(|_| path.ends_with('}'));
    noun.iter().rfind(|word| !is_aspect_word(word)).is_some_and(is_job) || id.is_some_and(is_job_id)
}
