//! How a job would be followed, told from the description alone: for a dry run and for help.

use serde_json::{Value, json};

use super::reads::is_link_word;
use super::start::Start;
use super::track::{Finder, Finding};
use crate::catalog::Api;
use crate::error::Result;
use crate::model::schema::View;
use crate::model::{self, Call, JOB_HEADERS, Operation, Risk, Wait};
use crate::pipeline::{Session, sample_reply};
use crate::request::example;
use crate::transport::Response;
use crate::{json, text};

/// Whether the description shows that an operation only starts its work.
pub fn starts_a_job(api: &Api, operation: &Operation) -> bool {
    let signs = &operation.job;
    let replies_with_a_job = || {
        let Ok(samples) = api.samples(operation) else { return false };
        let reply = View::any(api, [&samples.schema]);
        let fields: Vec<String> = reply.properties().into_keys().map(text::squash).collect();
        let has = |names: &[&str]| fields.iter().any(|field| names.contains(&field.as_str()));
        let has_state = has(&["status", "state", "phase"]) && model::is_job_path(operation.path_and_query().0);
        has_state || has(&["done"]) && has(&["name"]) || has(&["jobid", "taskid", "operationid"]) && !has(&["id"])
    };
    let has_header = || signs.headers.iter().any(|name| JOB_HEADERS.contains(&name.as_str()));
    operation.risk != Risk::Read
        && !signs.is_ruled_out
        && (signs.rule.is_some()
            || signs.may_accept
            || signs.is_long_running
            || has_header()
            || operation.method == "POST" && replies_with_a_job())
}

/// A reply of the same shape, whose every value says where it comes from.
fn marked(value: &Value, path: &str) -> Value {
    match value {
        Value::Object(fields) => {
            fields.iter().map(|(key, field)| (key.clone(), marked(field, &format!("{path}.{key}")))).collect()
        }
        Value::Array(items) => items.iter().take(1).map(|item| marked(item, path)).collect(),
        Value::Bool(_) => false.into(),
        Value::String(link) if link.starts_with("http") && link.contains("//") && !link.contains("example") => {
            value.clone()
        }
        _ if text::words(path).last().is_some_and(|last| is_link_word(last)) => format!("/{{{{{path}}}}}").into(),
        _ => format!("{{{{{path}}}}}").into(),
    }
}

impl Session {
    /// What a dry run says of the wait.
    pub fn foresee(&self, call: &Call, wait: &Wait) -> Result<Value> {
        let (operation, url) = (&call.operation, self.encode(call)?.url);
        let mut plan = json!({"timeout": wait.limit().as_secs_f64(), "until": wait.until, "fail": wait.fail});
        if self.check(call)? == Risk::Read {
            plan["by"] = "repeating this read".into();
            return Ok(json::without_nulls(plan));
        }
        let (samples, signs) = (self.api.samples(operation)?, &operation.job);
        let sample = match samples.accepted.is_null() {
            true => sample_reply(&self.api, operation)?.unwrap_or_default(),
            false => example::reply(&*self.api, &samples.accepted),
        };
        let is_accepted = signs.may_accept || signs.is_long_running;
        let mut response =
            Response::local(if is_accepted { 202 } else { samples.status }, url.clone(), None, Vec::new());
        let usual = signs.is_long_running.then(|| JOB_HEADERS[0].to_owned()).filter(|_| signs.headers.is_empty());
        let header =
            |name: String| Some((name.parse::<http::HeaderName>().ok()?, format!("/{{{{{name}}}}}").parse().ok()?));
        response.headers.extend(signs.headers.iter().cloned().chain(usual).filter_map(header));
        let mut body = if sample.is_null() { sample } else { marked(&sample, "reply") };
        // A rule or a link may name a field that the reply's schema lacks.
        let of_rule = signs.rule.iter().flat_map(|rule| rule.params.values().chain(&rule.url));
        let named = of_rule.chain(signs.links.iter().flat_map(|link| link.params.values()));
        for path in named
            .filter_map(|expression| expression.strip_prefix("$response.body#/"))
            .map(|pointer| pointer.replace('/', "."))
        {
            json::set(&mut body, &path, marked(&Value::Null, &format!("reply.{path}")));
        }
        let start = Start { call, url, response: &response, body: &body };
        let finding = Finder::new(self, &start).find(None, wait.until.is_some() || starts_a_job(&self.api, operation));
        let Finding::Follow(track) = finding else {
            plan["by"] = "what the reply shows; the description gives no way to follow a job".into();
            return Ok(json::without_nulls(plan));
        };
        let request = self.encode(&track.read)?;
        let shown = self.redactor().masked_url(&request.url).replace("%7B%7B", "{{").replace("%7D%7D", "}}");
        let whole_link =
            shown.strip_prefix(&format!("{}/", model::origin(&request.url))).filter(|rest| rest.starts_with("{{"));
        let (until, fail) = super::conditions(wait, operation, &track.read.operation);
        let poll = format!("{} {}", request.method, whole_link.unwrap_or(&shown));
        json::extend(&mut plan, json!({"by": track.sign, "poll": poll, "until": until, "fail": fail}));
        Ok(json::without_nulls(plan))
    }
}
