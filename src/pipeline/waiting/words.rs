//! What a state's word means. A word that is not known here means nothing, and so never success.

use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    Succeeded,
    /// A resource is at rest, which a job never is.
    Steady,
    Unknown,
    Running,
    Failed,
}

#[rustfmt::skip]
const SUCCEEDED: &[&str] = &[
    "succeeded", "succeed", "success", "successful", "successfully", "complete", "completed", "done", "finished",
    "ready", "available", "processed", "provisioned", "deployed", "passed", "fulfilled", "成功", "已完成", "完成",
];
/// Words that add nothing to the others, as in `JOB_STATE_DONE`.
const FILLERS: &[&str] = &["job", "task", "operation", "state", "status", "is", "with", "warning", "warnings"];
#[rustfmt::skip]
const FAILED_STARTS: &[&str] = &[
    "fail", "error", "cancel", "abort", "reject", "timeout", "timed", "expire", "partial", "unsuccess", "kill", "crash",
    "fault", "fatal", "denied", "decline", "revoke", "interrupt", "invalid", "broken", "rollback", "rolled", "exception",
    "dead", "lost", "unstable", "discard", "abandon", "refus", "失败", "已取消", "错误",
];
#[rustfmt::skip]
const RUNNING: &[&str] = &[
    "pending", "queued", "queue", "enqueued", "accepted", "submitted", "scheduled", "requested", "received", "wait",
    "progress", "inprogress", "inprocess", "process", "busy", "retry", "deferred", "delayed", "init", "initiated",
    "initialized", "notstarted", "unstarted", "dispatched", "处理中", "进行中", "等待中", "排队中",
];
/// A job in one of these has yet to end, and a resource is at rest.
const ALIVE: &[&str] = &["active", "created", "open"];
/// Only a machine is at rest in one of these.
const UNDER_WAY: &[&str] = &["running", "started", "paused", "suspended"];
/// A job in one of these has ended badly.
const HALTED: &[&str] = &["stopped", "terminated", "deleted"];
#[rustfmt::skip]
const STEADY: &[&str] = &[
    "enabled", "disabled", "inactive", "online", "offline", "on", "off", "up", "healthy", "live", "normal", "ok", "closed",
    "draft", "published", "archived", "approved", "confirmed", "verified", "valid", "sent", "delivered", "paid", "bound",
    "attached", "detached", "inuse", "connected", "installed", "idle", "stable", "issued", "merged", "resolved", "updated",
    "inservice", "exited", "shutoff", "deallocated", "halted",
];

/// What the state belongs to.
#[derive(Clone, Default)]
pub struct Subject {
    pub is_job: bool,
    /// Whether work on it is known to have begun, so that its flags and errors are about that work.
    pub is_awaited: bool,
    /// Whether `running` is where it comes to rest, as it is for a server.
    pub rests_running: bool,
    /// The words of its own path and verb, which a state may repeat, as `EXPORT_COMPLETE` does.
    pub own_words: Vec<String>,
}

impl Subject {
    /// The same, knowing every state that the description lists. Where one is plain success, the others lead up to it.
    pub fn among(&self, listed: &[String]) -> Self {
        let has = |words: &[&str]| listed.iter().any(|state| words.contains(&text::squash(state).as_str()));
        let ends = has(&["succeeded", "success", "successful", "completed", "complete", "done", "finished"]);
        let stops = has(&["stopped", "off", "exited", "shutoff", "halted"]) && !has(&["active", "ready", "available"]);
        Self {
            is_job: self.is_job || ends && !self.rests_running,
            rests_running: self.rests_running || stops,
            ..self.clone()
        }
    }

    pub fn meaning(&self, state: &str) -> Meaning {
        let (all, whole) = (text::words(state), text::squash(state));
        let is_own =
            |word: &str| FILLERS.contains(&word) || self.own_words.iter().any(|own| *own == text::singular(word));
        let words: Vec<&str> = all.iter().map(String::as_str).collect();
        let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
        let is_failure =
            |word: &&str| !word.ends_with("ing") && FAILED_STARTS.iter().any(|start| word.starts_with(start));
        let telling: String = words.iter().copied().filter(|word| !FILLERS.contains(word)).collect();
        let is = |list: &[&str]| list.contains(&telling.as_str());
        match () {
            () if has(&["progress", "pending", "requested", "retry", "retrying"]) && !has(&["failed", "exhausted"]) => {
                Meaning::Running
            }
            () if has(&["not", "no", "without", "never"]) => {
                let is_early = ["started", "ready", "done", "finished", "yet"].iter().any(|word| words.contains(word));
                if is_early { Meaning::Running } else { Meaning::Unknown }
            }
            () if words.iter().any(is_failure) => Meaning::Failed,
            () if has(SUCCEEDED) && words.iter().all(|word| SUCCEEDED.contains(word) || is_own(word)) => {
                Meaning::Succeeded
            }
            () if self.rests_running && !self.is_job && (is(UNDER_WAY) || telling == "stopped") => Meaning::Steady,
            () if is(UNDER_WAY) || is(ALIVE) && self.is_job => Meaning::Running,
            () if is(HALTED) => {
                if self.is_job {
                    Meaning::Failed
                } else {
                    Meaning::Unknown
                }
            }
            () if is(STEADY) || is(ALIVE) => {
                if self.is_job {
                    Meaning::Unknown
                } else {
                    Meaning::Steady
                }
            }
            () if has(RUNNING) || is(&["new", "inprocess"]) || RUNNING.contains(&whole.as_str()) => Meaning::Running,
            () if words
                .iter()
                .any(|word| word.ends_with("ing") && !["warning", "missing", "nothing"].contains(word)) =>
            {
                Meaning::Running
            }
            () => Meaning::Unknown,
        }
    }
}

pub fn names_a_machine(noun: &[String]) -> bool {
    #[rustfmt::skip]
    const MACHINES: &[&str] = &[
        "vm", "machine", "instance", "server", "container", "pod", "cluster", "node", "service", "database", "app", "host",
    ];
    noun.last().is_some_and(|last| MACHINES.contains(&&*text::singular(last)))
}

/// The states that an action such as `stop` leads to, where they are known.
pub fn goals_of(action: &str) -> &'static [&'static str] {
    match text::squash(action).as_str() {
        "start" | "boot" | "poweron" | "resume" | "unpause" => {
            &["running", "started", "active", "on", "online", "ready", "available"]
        }
        "stop" | "shutdown" | "poweroff" | "halt" | "deallocate" => &[
            "stopped",
            "off",
            "offline",
            "halted",
            "shutoff",
            "shutdown",
            "exited",
            "deallocated",
            "terminated",
            "inactive",
        ],
        "cancel" | "forcecancel" | "abort" | "terminate" | "kill" => {
            &["cancelled", "canceled", "aborted", "terminated", "killed", "stopped", "exited"]
        }
        "pause" | "suspend" => &["paused", "suspended"],
        _ => &[],
    }
}

pub fn is_provisioning(state: &str) -> bool {
    ["creating", "provisioning", "updating", "deleting", "deploying", "initializing", "notdone"].contains(&state)
}

pub fn may_be_at_rest(state: &str) -> bool {
    ALIVE.contains(&state) || state == "new"
}

pub fn says_deleted(state: &str) -> bool {
    ["deleted", "terminated", "destroyed", "removed", "deletecomplete"].contains(&text::squash(state).as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_success_is_one() {
        let job = Subject { is_job: true, own_words: vec!["export".to_owned()], ..Subject::default() };
        for (meaning, states) in [
            (Meaning::Succeeded, "SUCCEEDED Done JOB_STATE_DONE EXPORT_COMPLETE CompletedWithWarnings"),
            (Meaning::Running, "InProgress NOT_STARTED cancelling cancel_requested up_for_retry active transcoding"),
            (Meaning::Failed, "Canceled completed_with_errors PartiallySucceeded ROLLBACK_COMPLETE timed_out stopped"),
            (Meaning::Unknown, "incomplete upload_complete not_successful skipped frobnicated 3 ok"),
        ] {
            states.split(' ').for_each(|state| assert_eq!(job.meaning(state), meaning, "{state}"));
        }
    }
}
