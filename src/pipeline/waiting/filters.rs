//! A caller's or an overlay's own word on when a job has ended.

use std::time::Duration;

use serde_json::Value;

use super::polls::Look;
use super::words::Meaning;
use crate::jq::{self, Filter, Val};
use crate::world::World;

pub const GONE: &str = "gone";

/// A test of a job's state. The error says why it could not be applied.
pub type Test<'a> = Box<dyn FnMut(&Value) -> Result<bool, String> + 'a>;

pub enum Until<'a> {
    /// The read is answered 404.
    Gone,
    /// It is answered with anything but a 404 or a 409.
    Exists,
    Holds(Test<'a>),
}

#[derive(Default)]
pub struct Filters<'a> {
    pub until: Option<Until<'a>>,
    pub fail: Option<Test<'a>>,
}

/// Of a filter that gives several values, all must be true, or with `needs_all` false any.
pub fn compile(world: &World, code: &str, needs_all: bool, limit: Duration) -> Result<Test<'static>, String> {
    const MOST_VALUES: usize = 1 << 20;
    const MARGIN: Duration = Duration::from_secs(60);
    let mut filter = Filter::within(world, code, Some(limit + MARGIN))?;
    Ok(Box::new(move |state| {
        let truths = filter.run(jq::from_json(state)).take(MOST_VALUES);
        let truths = truths.map(|value| Ok(!matches!(value?, Val::Null | Val::Bool(false))));
        let truths: Vec<bool> = truths.collect::<Result<_, String>>()?;
        Ok(truths.contains(&true) && !(needs_all && truths.contains(&false)))
    }))
}

impl Until<'_> {
    /// The conditions that are a word, and no jq.
    pub fn named(word: &str) -> Option<Self> {
        match word.trim() {
            GONE => Some(Self::Gone),
            "exists" => Some(Self::Exists),
            _ => None,
        }
    }

    pub fn compile(world: &World, code: &str, limit: Duration) -> Result<Self, String> {
        Self::named(code).map_or_else(|| compile(world, code, true, limit).map(Self::Holds), Ok)
    }
}

impl Filters<'_> {
    /// What they make of a state, of which `said` is the gist. `None` where they leave it to the inference.
    pub fn judge(&mut self, state: &Value, said: &str) -> Option<Look> {
        let failed = self.fail.as_mut().map_or(Ok(false), |fail| fail(state));
        let ended = match &mut self.until {
            Some(Until::Holds(until)) => Some(until(state)),
            Some(Until::Exists) => Some(Ok(true)),
            Some(Until::Gone) | None => None,
        };
        Some(match (failed, ended) {
            (Ok(true), _) => Look::new(Meaning::Failed, said),
            // A filter on a field that only a failure has may well fail on a success.
            (_, Some(Ok(true))) => Look::new(Meaning::Succeeded, said),
            (_, Some(Err(cause))) => Look::new(Meaning::Unknown, format!("the filter failed: {cause}")),
            (_, Some(Ok(false))) => Look::new(Meaning::Running, said),
            (_, None) => return None,
        })
    }
}
