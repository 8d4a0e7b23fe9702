//! The pages of a shortcut that says how to ask for its next one.

use serde_json::Value;

use super::Run;
use super::execute::{Finished, Made};
use super::perform::Performance;
use crate::error::{Again, Error, Result};
use crate::json;
use crate::model::Rows;
use crate::pipeline::repeat::{Next, Novelty, Onward, Page, Progress, Repeat, Series, Turn, digest};
use crate::pipeline::{Session, Watcher};
use crate::request::Flag;
use crate::shortcut::Bound;

impl Run {
    /// Runs it once for each page.
    pub fn pages<'a>(&'a self, session: &'a Session) -> Repeat<'a> {
        Repeat::new(Pages { run: self, session, bound: self.bound.clone() }, self.controls.pages, session.clock())
    }

    /// The flag that `next-page` names.
    pub(super) fn page_flag<'a>(&'a self, session: &'a Session) -> Option<Flag<'a>> {
        let name = &self.shortcut.file.next_page.as_ref()?.flag;
        self.shortcut.flags(&*session.api).into_iter().find(|flag| flag.name == *name)
    }
}

struct Pages<'a> {
    run: &'a Run,
    session: &'a Session,
    /// The flags for the next page.
    bound: Bound,
}

impl Series for Pages<'_> {
    fn position(&self) -> u64 {
        digest(&self.bound.flags)
    }

    fn remedy(&self) -> &'static str {
        "correct the shortcut's `more` and `next-page`"
    }

    fn turn(&mut self, progress: &mut Progress, watcher: &mut dyn Watcher) -> Result<Turn> {
        let Self { run, session, .. } = *self;
        let mut performance = Performance::new(run, session, watcher, run.controls.confirmed);
        let no_rows = || {
            let error =
                Error::description("its result is no list, so its pages cannot be joined").within(&run.shortcut.place);
            error.suggest("Make `result` a list, or name the list with `rows`.")
        };
        let Finished::Value(made) = run.perform(&mut performance, None, run.scope_with(&self.bound))? else {
            return Err(no_rows());
        };
        let Made { value, notice, next_page, last_reply } = *made;
        let rows = Rows::at(run.shortcut.file.rows.as_deref()).find(&value).map(|list| list.items.into_owned());
        // Null is how some servers write an empty list, and also what a misspelt field gives on every page.
        let rows = rows.or((value.is_null() && next_page.is_none()).then(Vec::new)).ok_or_else(no_rows)?;
        // Rows that a result has cut down to a column or two may be alike on different pages.
        let is_repeat = match rows.iter().all(|row| row.get("id").is_some()) {
            true => progress.has_seen(&rows),
            false => progress.has_seen(&[last_reply]),
        };
        let (items, novelty) = if is_repeat { (Vec::new(), Novelty::Repeat) } else { (rows, Novelty::New) };
        let items = if run.controls.pages.gives_bodies && novelty == Novelty::New { vec![value] } else { items };
        let next = match next_page.zip(run.page_flag(session)) {
            Some((position, flag)) => self.advance(&flag, position).unwrap_or_else(Next::Stuck),
            None => Next::End(notice),
        };
        Ok(Turn { page: Page { items, response: None }, novelty, next })
    }
}

impl Pages<'_> {
    fn advance(&mut self, flag: &Flag, position: Value) -> Result<Next> {
        let typed = json::to_text(&position);
        if typed.is_empty() {
            return Err(Error::failed("the server says that more pages exist, and offers no new one"));
        }
        let no_files = |_: &str, _| Err(Error::input("a page cannot be asked for with a file"));
        self.bound = self.run.shortcut.rebind(&self.session.binder(&no_files), &self.bound, flag, position)?;
        Ok(Next::Go(Onward { is_certain: true, is_probe: false, resume: Again::with(flag.named().set_to(typed)) }))
    }
}
