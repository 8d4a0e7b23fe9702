//! What is printed once a job has succeeded: the finished resource, or else the job's last state.

use serde_json::Value;

use super::reads::Reads;
use super::start::{Leaf, leaves};
use super::track::{Track, Watched};
use crate::model::{Call, JOB_HEADERS};
use crate::secret::Redactor;
use crate::transport::Response;
use crate::{json, text};

impl Reads<'_> {
    /// The read of what a job has made or changed, where the job's `last` state is not that itself.
    pub fn of_result(&self, track: &Track, last: &Value, response: Option<&Response>) -> Option<Call> {
        let (start, operation) = (self.start, self.start.operation());
        let has_job_header = JOB_HEADERS.iter().any(|name| start.response.header(name).is_some());
        if track.watched != Watched::Job || operation.method == "DELETE" || operation.job.status_is_result {
            return None;
        }
        let (in_last, in_first) = (leaves(last), leaves(start.body));
        let names_the_result = |leaf: &Leaf| {
            let link = leaf.value.as_str().filter(|link| link.starts_with('/') || link.starts_with("http"))?;
            let read = self.of_link(&start.url, link)?;
            let is_described = operation.risk != read.operation.risk
                && read.operation.produces.iter().any(|name| name.contains("json"));
            match text::squash(&leaf.words().concat()).trim_start_matches("link").trim_start_matches("data") {
                "resourcelocation" | "resourceurl" | "resourceuri" | "targetlink" | "resource" => Some(read),
                "resulturl" | "resulturi" | "resultlocation" | "result" | "resulthref" if is_described => Some(read),
                _ => None,
            }
        };
        let location = |response: &Response| self.of_link(&response.url, response.header("location")?);
        let read = match operation.method.as_str() {
            "POST" => (in_last.iter().find_map(names_the_result))
                .or_else(|| location(start.response).filter(|_| has_job_header))
                .or_else(|| location(response?))
                .or_else(|| self.of_new_resource(&in_last, false))
                .or_else(|| self.of_new_resource(&in_first, false)),
            _ => self.of_same_resource().or_else(|| in_last.iter().find_map(names_the_result)),
        };
        let url = |read: &Call| self.session.encode(read).ok().map(|request| request.url);
        read.filter(|read| {
            url(read).is_some_and(|own| own.origin() == start.url.origin() && Some(own) != url(&track.read))
        })
    }
}

/// The secrets in a write's reply, such as a new server's password, which no later read may have.
pub fn secrets<'a>(reply: &'a Value, redactor: &Redactor) -> Vec<Leaf<'a>> {
    let mut all = leaves(reply);
    all.retain(|leaf| leaf.value.is_string() && redactor.is_sensitive_field(leaf.key()));
    all
}

/// A result with the secrets that it lacks. `None` where it has them all.
pub fn with_secrets(result: &Value, secrets: &[Leaf]) -> Option<Value> {
    let shown = leaves(result);
    let mut lost = secrets.iter().filter(|secret| shown.iter().all(|leaf| leaf.value != secret.value)).peekable();
    lost.peek()?;
    let mut whole = if result.is_object() { result.clone() } else { serde_json::json!({"result": result}) };
    lost.for_each(|secret| json::set(&mut whole, &secret.path.join("."), secret.value.clone()));
    Some(whole)
}
