//! Which of a shortcut's steps wait, and by what filters.

use super::Run;
use crate::error::Result;
use crate::jq;
use crate::model::{Risk, Wait};
use crate::pipeline::Session;
use crate::pipeline::waiting::{Filters, Test, Until};
use crate::shortcut::expression::{Scope, is_true};
use crate::shortcut::format::Template;

impl Run {
    /// How a step waits, if it does. The caller's own wait is for every write, and its filters are for the last.
    pub(super) fn wait_of(&self, index: usize) -> Option<Wait> {
        let (asked, writes) =
            (&self.controls.wait, |operation: &std::sync::Arc<crate::model::Operation>| operation.risk != Risk::Read);
        let is_last_write = self.operations.iter().rposition(writes) == Some(index);
        let waits = self.shortcut.file.steps[index].waits() || asked.follows_job && writes(&self.operations[index]);
        let plain = || Wait { follows_job: true, timeout: asked.timeout, ..Wait::default() };
        waits.then(|| if is_last_write && asked.follows_job { asked.clone() } else { plain() })
    }

    /// The caller's filters, or else the step's own, which see the job's state as `.` and every variable.
    pub(super) fn filters<'a>(
        &'a self,
        session: &Session,
        index: usize,
        wait: &Wait,
        scope: &'a Scope,
    ) -> Result<Filters<'a>> {
        let (step, given) = (&self.shortcut.file.steps[index], session.filters(wait)?);
        let test = |template: &'a Template| -> Test<'a> {
            Box::new(move |state| {
                self.expressions.evaluate(template, scope, &jq::from_json(state)).map(|value| is_true(&value))
            })
        };
        let until = |template: &'a Template| {
            template.as_str().and_then(Until::named).unwrap_or_else(|| Until::Holds(test(template)))
        };
        Ok(Filters {
            until: given.until.or(step.until.as_ref().map(until)),
            fail: given.fail.or(step.fail_when.as_ref().map(test)),
        })
    }

    /// Whether a step waits of its own accord, so that a time limit applies with no more being asked.
    pub fn waits(&self) -> bool {
        self.shortcut.file.steps.iter().any(|step| step.waits())
    }
}
