//! Finds the reads that may report on a job, without going through every operation.

use std::collections::BTreeMap;

use super::{Api, index};
use crate::error::Result;
use crate::model::{self, Location, Operation, Risk};
use crate::text;

const OF_JOBS: &str = "job-reads";
const BY_ID: &str = "reads-by:";

pub fn build(operations: &[&Operation]) -> impl Iterator<Item = (String, Vec<u8>)> {
    let mut lists: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for operation in operations.iter().filter(|operation| operation.risk == Risk::Read && !operation.hidden) {
        let path = operation.path_and_query().0;
        let takes_a_job = operation
            .parameters
            .iter()
            .any(|own| own.required && own.location == Location::Query && model::is_job_id(&own.name));
        if model::is_job_path(path) || takes_a_job {
            lists.entry(OF_JOBS.to_owned()).or_default().push(&operation.name);
        }
        let last = path.rsplit('/').find(|segment| !segment.is_empty() && !model::is_aspect_word(segment));
        let id = last.and_then(|segment| model::placeholders(segment).last()).map(text::squash);
        if let Some(id) = id.filter(|id| id != "id") {
            lists.entry(format!("{BY_ID}{id}")).or_default().push(&operation.name);
        }
    }
    lists.into_iter().map(|(key, names)| (key, index::encode(&names)))
}

impl Api {
    /// The reads whose path names jobs.
    pub fn job_reads(&self) -> Result<Vec<String>> {
        Ok(self.record(OF_JOBS, "")?.unwrap_or_default())
    }

    /// The reads whose path ends in a parameter of this name, in any spelling.
    pub fn reads_by(&self, id: &str) -> Result<Vec<String>> {
        Ok(self.record(BY_ID, &text::squash(id))?.unwrap_or_default())
    }
}
