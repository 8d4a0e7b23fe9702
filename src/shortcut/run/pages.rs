//! `--page-all` for a shortcut that says how to ask for its next page.

use std::collections::HashSet;

use super::Run;
use super::execute::Finished;
use crate::error::{Again, Error, Kind, Result};
use crate::jq;
use crate::model::{Notice, Rows};
use crate::pipeline::{self, Session};
use crate::shortcut::expression::Scope;

impl Run {
    /// Runs it once for each page, and hands over each result's rows.
    pub fn all_pages(&self, session: &Session, sink: pipeline::paging::Sink) -> Result<Option<Notice>> {
        let (mut flags, mut asked, mut resume) = (self.bound.flags.clone(), HashSet::new(), None);
        loop {
            let scope = Scope { flags: jq::from_json(&flags.clone().into()), ..self.scope() };
            let finished =
                self.steps(session, None, scope, &mut self.new_trail()).map_err(|error| match resume.take() {
                    Some(again) => error
                        .within(format!("stopped after {} pages", asked.len()))
                        .into_kind(Kind::Incomplete)
                        .again(again),
                    None => error,
                })?;
            let Finished::Value(result, notice) = finished else { return Ok(None) };
            let rows = Rows::at(self.shortcut.file.rows.as_deref()).find(&result).map(|(_, rows)| rows.to_vec());
            sink(rows.unwrap_or_default(), None)?;
            let Some(Again::With(flag, Some(value))) = notice.as_ref().and_then(|notice| notice.next.clone()) else {
                return Ok(notice);
            };
            if value.is_empty() || !asked.insert(value.clone()) {
                return Err(Error::new(
                    Kind::Incomplete,
                    "the server says that more pages exist, and offers no new one",
                )
                .suggest("The output holds what came."));
            }
            if self.controls.pages.pages.is_some_and(|limit| asked.len() as u64 >= limit) {
                return Ok(notice.map(|notice| Notice {
                    message: format!("stopped at the limit of {} pages, and more exist", asked.len()),
                    ..notice
                }));
            }
            flags.insert(flag.replace('-', "_"), value.as_str().into());
            resume = Some(Again::With(flag, Some(value)));
            std::thread::sleep(self.controls.pages.delay);
        }
    }
}
