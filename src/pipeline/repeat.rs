//! The one loop that repeats a call, for an operation's pages, a shortcut's, and the polls of a job. A `Series` says how to
//! make each turn. The loop keeps the limits, notices circles, and says how to resume where it stops short.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use serde_json::Value;

use super::Watcher;
use super::watcher::pause;
use crate::clock::Clock;
use crate::error::{Again, Control, Error, Kind, Result, phrase};
use crate::model::{Notice, PageLimits};
use crate::text;
use crate::transport::Response;

pub trait Series {
    /// A digest of the request that the next turn would make.
    fn position(&self) -> u64;

    /// Makes the call, and moves on to the next position.
    fn turn(&mut self, progress: &mut Progress, watcher: &mut dyn Watcher) -> Result<Turn>;

    /// What to change where the series cannot be followed to its end.
    fn remedy(&self) -> &'static str {
        "describe the paging with x-ocli-paging"
    }

    /// What the pages held beside the items that were handed over.
    fn omission(&self) -> Option<Notice> {
        None
    }
}

#[derive(Default)]
pub struct Progress {
    pub pages: u64,
    pub items: u64,
    /// Whether the server said that the page now asked for exists.
    pub is_promised: bool,
    contents: HashSet<u64>,
}

pub struct Turn {
    pub page: Page,
    pub novelty: Novelty,
    pub next: Next,
}

#[derive(Default)]
pub struct Page {
    /// Without what an earlier page gave.
    pub items: Vec<Value>,
    /// Where the page was one call.
    pub response: Option<Response>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Novelty {
    New,
    /// It was only a probe or a poll, and does not count as a page.
    Nothing,
    /// The server gave an earlier page again.
    Repeat,
}

pub enum Next {
    End(Option<Notice>),
    /// There is more, and no way to get it.
    Stuck(Error),
    Go(Onward),
    /// The same call is to be made again after this pause.
    Later(Duration),
}

pub struct Onward {
    /// Whether the server said that there is more.
    pub is_certain: bool,
    /// Whether the next turn may only repeat this one, so that it is no place to resume from.
    pub is_probe: bool,
    pub resume: Again,
}

pub fn digest(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Progress {
    pub fn knows(&self, items: &[impl Hash]) -> bool {
        !items.is_empty() && self.contents.contains(&digest(&items))
    }

    /// Takes note of a page's items, and tells whether an earlier page had the very same.
    pub fn has_seen(&mut self, items: &[impl Hash]) -> bool {
        !items.is_empty() && !self.contents.insert(digest(&items))
    }
}

pub struct Repeat<'a> {
    series: Box<dyn Series + 'a>,
    limits: PageLimits,
    clock: &'a dyn Clock,
    progress: Progress,
    positions: HashSet<u64>,
    /// What the last turn said. `None` before the first.
    next: Option<Next>,
}

impl<'a> Repeat<'a> {
    pub fn new(series: impl Series + 'a, limits: PageLimits, clock: &'a dyn Clock) -> Self {
        let positions = HashSet::from([series.position()]);
        Self { series: Box::new(series), limits, clock, progress: Progress::default(), positions, next: None }
    }

    /// The next page, or `None` once the series has ended or met its limit. After a page has come, any failure
    /// is `Incomplete`.
    pub fn next_page(&mut self, watcher: &mut dyn Watcher) -> Result<Option<Page>> {
        let is_at_limit = self.limits.pages.is_some_and(|limit| self.progress.pages >= limit);
        match &self.next {
            None => {}
            Some(Next::End(_)) => return Ok(None),
            Some(Next::Stuck(cause)) => return Err(self.stopped(cause.clone())),
            Some(Next::Later(length)) => pause(watcher, self.clock, *length)?,
            // Past the limit, a probe is still made: it tells where the list goes on.
            Some(Next::Go(Onward { is_probe, .. })) if is_at_limit && !is_probe => return Ok(None),
            Some(Next::Go(_)) if is_at_limit => {}
            Some(Next::Go(_)) => pause(watcher, self.clock, self.limits.delay).map_err(|error| self.stopped(error))?,
        }
        let Turn { page, novelty, next } =
            self.series.turn(&mut self.progress, watcher).map_err(|error| self.stopped(error))?;
        if is_at_limit && self.next.is_some() && !page.items.is_empty() {
            return Ok(None);
        }
        self.progress.items += page.items.len() as u64;
        self.progress.pages += u64::from(novelty != Novelty::Nothing);
        let next = self.checked(next, novelty);
        self.progress.is_promised = matches!(next, Next::Go(Onward { is_certain: true, .. }));
        self.next = Some(next);
        Ok(Some(page))
    }

    /// Ends a series that goes in a circle.
    fn checked(&mut self, next: Next, novelty: Novelty) -> Next {
        let is_offered = self.progress.is_promised || matches!(next, Next::Go(Onward { is_certain: true, .. }));
        match next {
            _ if novelty == Novelty::Repeat && is_offered => {
                Next::Stuck(Error::failed("the server gave the same page again"))
            }
            // The server ignores the page parameter, or stays on its last page.
            Next::Go(_) if novelty == Novelty::Repeat => Next::End(None),
            Next::Go(_) if novelty == Novelty::New && !self.positions.insert(self.series.position()) => {
                Next::Stuck(Error::failed("the server offered a page that it had given before"))
            }
            next => next,
        }
    }

    /// What the caller must know about the whole, once `next_page` has given `None`.
    pub fn notice(self) -> Option<Notice> {
        match self.next? {
            Next::Go(Onward { is_certain, resume, .. }) => {
                let (pages, more) =
                    (text::counted(self.progress.pages, "page"), if is_certain { "exist" } else { "may exist" });
                let message = format!("stopped at the limit of {pages}, and more {more}");
                Some(Notice::more_pages(message, Some(resume)).and(self.series.omission()))
            }
            Next::End(notice) => notice.or(self.series.omission()),
            Next::Stuck(_) | Next::Later(_) => None,
        }
    }

    fn stopped(&self, cause: Error) -> Error {
        let Progress { pages, items, .. } = self.progress;
        if pages == 0 {
            return cause;
        }
        let so_far = format!("stopped after {} and {}", text::counted(pages, "page"), text::counted(items, "item"));
        // What the walk itself found wrong is not mended by asking for the same page again.
        let has_own_hint = cause.status.is_none() && cause.kind == Kind::Failed && cause.hint.is_some();
        let error = cause.within(so_far).into_kind(Kind::Incomplete);
        match &self.next {
            _ if has_own_hint => error,
            Some(Next::Go(Onward { resume, is_probe: false, .. })) => error.suggest(resume.clone()),
            _ => error.suggest(format!("The output holds what came. If a rerun stops too, {}.", self.series.remedy())),
        }
    }
}

/// For a list that failed midway and whose earlier pages are not handed over, so that resuming would lose them.
pub fn without_pages(error: Error) -> Error {
    if error.kind != Kind::Incomplete {
        return error;
    }
    error.suggest(phrase!(
        "No page was returned. Run the same call again, or set ",
        Control::PageLimit,
        " to the pages that came."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clock::TestClock;
    use crate::error::Hint;
    use crate::pipeline::watcher::Unwatched;

    /// Page N holds the item N, and leads to the page that `then` gives. Page 9 fails.
    struct Numbers {
        page: u64,
        then: fn(u64) -> Option<u64>,
    }

    fn resume_at(page: u64) -> Again {
        Again::with(Control::Params.set_to(page.to_string()))
    }

    impl Series for Numbers {
        fn position(&self) -> u64 {
            self.page
        }

        fn turn(&mut self, _: &mut Progress, _: &mut dyn Watcher) -> Result<Turn> {
            let items = if self.page == 9 { return Err(Error::failed("down")) } else { vec![self.page.into()] };
            let next = (self.then)(self.page).inspect(|next| self.page = *next);
            let go = |page| Next::Go(Onward { is_certain: true, is_probe: false, resume: resume_at(page) });
            Ok(Turn {
                page: Page { items, response: None },
                novelty: Novelty::New,
                next: next.map_or(Next::End(None), go),
            })
        }
    }

    fn run(then: fn(u64) -> Option<u64>, pages: Option<u64>) -> (Vec<Value>, usize, Result<Option<Notice>>) {
        let (clock, mut items) = (TestClock::new(), Vec::new());
        let mut repeat = Repeat::new(
            Numbers { page: 1, then },
            PageLimits { pages, delay: Duration::from_secs(60), ..PageLimits::default() },
            &clock,
        );
        let end = loop {
            match repeat.next_page(&mut Unwatched) {
                Ok(Some(page)) => items.extend(page.items),
                other => break other.map(|_| repeat.notice()),
            }
        };
        (items, clock.pauses().len(), end)
    }

    #[test]
    fn it_pauses_between_pages_and_stops_at_the_end_or_the_limit() {
        let (items, pauses, end) = run(|page| (page < 3).then_some(page + 1), None);
        assert_eq!((items.len(), pauses, end.unwrap()), (3, 2, None));
        let (items, pauses, end) = run(|page| Some(page + 1), Some(2));
        assert_eq!((items.len(), pauses, end.unwrap().unwrap().next), (2, 1, Some(resume_at(3))));
    }

    #[test]
    fn a_failure_or_a_circle_leaves_it_incomplete() {
        let (items, _, end) = run(|_| Some(9), None);
        let error = end.unwrap_err();
        assert_eq!((items.len(), error.kind, &error.hint), (1, Kind::Incomplete, &Some(Hint::Again(resume_at(9)))));
        let (items, _, end) = run(|page| Some(page % 2 + 1), None);
        assert_eq!((items.len(), end.unwrap_err().kind), (2, Kind::Incomplete));
    }
}
