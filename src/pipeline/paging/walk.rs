//! An operation's pages as a series. It ends well only on proof of the end, and gives no row twice.

use serde_json::Value;
use url::Url;

use super::asker::{Asker, is_refusal};
use super::inputs::number;
use super::leads::{Lead, Opening, Trust, Way};
use super::offer;
use super::omitted::Omitted;
use super::page::{Page, Step, as_pair};
use super::tally::Tally;
use super::trial::{Confirmed, MOST_OVERLAP, Trial, Verdict};
use crate::error::{Error, Kind, Result};
use crate::json;
use crate::model::{Call, Notice, Rows};
use crate::pipeline::repeat::{self, Next, Novelty, Onward, Progress, Series, Turn};
use crate::pipeline::{Mode, Session, Watcher, sample_reply};

/// A server that offers more for ever, and gives nothing new, is not followed for ever.
const MOST_EMPTY_PAGES: u32 = 1000;
const MOST_EQUAL_PAGES: u32 = 100;

pub struct Walk<'a> {
    asker: Asker<'a>,
    stage: Stage,
    position: u64,
    /// The last page that came.
    last: Option<Last>,
    tally: Tally,
    may_shift: bool,
    /// How many of the last pages were empty, or equal to an earlier one.
    empty_pages: u32,
    equal_pages: u32,
    omitted: Omitted,
    /// Whether each page is handed over whole, in place of its rows.
    gives_bodies: bool,
}

enum Stage {
    Opening,
    /// The first page has come, and the way to the second is not known yet.
    Trying(Box<Trial>),
    /// The second page has come, and waits for its turn.
    Holding(Box<Confirmed>),
    Following(Lead, Step),
}

/// What is kept of a page once its rows are handed over.
pub struct Last {
    pub url: Url,
    pub digests: Vec<u64>,
}

fn nothing(next: Next) -> Turn {
    Turn { page: repeat::Page::default(), novelty: Novelty::Nothing, next }
}

pub fn same_page_again() -> Error {
    Error::failed("the server gave the same page again")
}

pub fn without_list() -> Error {
    Error::failed("the server answered without the list")
}

impl Series for Walk<'_> {
    fn position(&self) -> u64 {
        self.position
    }

    fn turn(&mut self, progress: &mut Progress, watcher: &mut dyn Watcher) -> Result<Turn> {
        match (std::mem::replace(&mut self.stage, Stage::Opening), self.last.take()) {
            (Stage::Trying(trial), Some(last)) => self.try_leads(*trial, last, progress, watcher),
            (Stage::Holding(confirmed), _) => self.accept(*confirmed, progress),
            (Stage::Following(lead, step), Some(last)) => self.follow(lead, &step, &last, progress, watcher),
            _ => self.open(progress, watcher),
        }
    }

    fn omission(&self) -> Option<Notice> {
        self.omitted.notice().filter(|_| !self.gives_bodies)
    }
}

impl<'a> Walk<'a> {
    pub fn new(session: &'a Session, call: &Call, gives_bodies: bool) -> Result<Self> {
        Ok(Self {
            asker: Asker::new(session, session.first_page(call)?),
            stage: Stage::Opening,
            position: 0,
            last: None,
            tally: Tally::default(),
            may_shift: false,
            empty_pages: 0,
            equal_pages: 0,
            omitted: Omitted::default(),
            gives_bodies,
        })
    }

    fn open(&mut self, progress: &mut Progress, watcher: &mut dyn Watcher) -> Result<Turn> {
        let mut page = self.asker.fetch(self.asker.first.clone(), watcher)?;
        let Asker { session, first, inputs, .. } = &self.asker;
        let is_single = session.settings.mode == Mode::Mock || first.operation.never_pages;
        let is_paged = inputs.pages() || page.signs.is_clearly_paged;
        if let Some(complaint) =
            page.complaint().filter(|_| !is_single && (is_paged || Rows::of(&first.operation).expects_list()))
        {
            return Err(complaint);
        }
        let counts_none =
            page.signs.total == Some(0) && (is_paged || inputs.size().is_some() || page.body.get("id").is_none());
        // An envelope may leave out a list that is empty. Anything else is a list of one.
        if page.list_path.is_none()
            && !(page.is_blank()
                || counts_none
                || (is_paged || page.has_empty_object()) && page.is_envelope()
                || self.is_described_as_list(&page.body))
        {
            let offer = offer::notice(first, inputs, &page.body, &page.response).filter(|_| !is_single);
            let next = offer.map_or(Next::End(page.notice), |_| {
                Next::Stuck(Error::failed("the reply offers more, and no list is found in it"))
            });
            return Ok(Turn {
                page: repeat::Page { items: vec![page.body], response: Some(page.response) },
                novelty: Novelty::New,
                next,
            });
        }
        self.tally = Tally::new(page.signs.is_from_start(first, inputs));
        self.may_shift = inputs.numbered().next().is_some();
        progress.has_seen(&page.digests);
        let kept = self.count(&page, 0);
        let next = match is_single {
            true => Next::End(page.notice.take()),
            false => self.begin_trial(&page),
        };
        Ok(self.hand_over(page, &kept, next))
    }

    /// Whether a reply with no list is what the description shows around one.
    fn is_described_as_list(&self, body: &Value) -> bool {
        let Asker { session, first, .. } = &self.asker;
        let rows = Rows::of(&first.operation);
        let fits = |sample: Value| {
            rows.find(&sample).is_some() && json::fields(body).all(|(key, _)| sample.get(key).is_some())
        };
        rows.expects_list()
            && body.get("id").is_none()
            && sample_reply(&session.api, &first.operation).ok().flatten().is_some_and(fits)
    }

    fn begin_trial(&mut self, page: &Page) -> Next {
        if page.says_end() {
            return self.conclude();
        }
        let (Page { call, signs, response, rows, .. }, has_more) = (page, self.tally.has_more());
        let is_bare = page.list_path.as_deref() == Some("");
        let opening = Opening { call, inputs: &self.asker.inputs, signs, response, is_bare, rows, has_more };
        let trial = Trial::new(page, &opening, &self.tally);
        self.go_on_trying(trial, &response.url)
    }

    fn go_on_trying(&mut self, trial: Trial, from: &Url) -> Next {
        let Some(onward) = trial.onward(&self.asker, from, self.tally.has_more()) else {
            return trial.into_doubt().map_or_else(|| self.conclude(), Next::Stuck);
        };
        (self.position, self.stage) = (trial.position(), Stage::Trying(Box::new(trial)));
        onward.map_or_else(Next::Stuck, Next::Go)
    }

    fn try_leads(
        &mut self,
        trial: Trial,
        last: Last,
        progress: &mut Progress,
        watcher: &mut dyn Watcher,
    ) -> Result<Turn> {
        let is_probe = trial.is_probe();
        match trial.run(&mut self.asker, &last, &self.tally, watcher)? {
            Verdict::Whole => Ok(nothing(self.conclude())),
            Verdict::Restarted(trial) => {
                let next = self.go_on_trying(*trial, &last.url);
                self.last = Some(last);
                Ok(nothing(next))
            }
            // Past a page limit, a trial only learns where the list goes on.
            Verdict::Confirmed(confirmed) if is_probe && confirmed.page.rows.len() > confirmed.repeated => {
                let resume = self.asker.resume(&last.url, &confirmed.resume)?;
                self.stage = Stage::Holding(confirmed);
                Ok(nothing(Next::Go(Onward { is_certain: true, is_probe: false, resume })))
            }
            Verdict::Confirmed(confirmed) => {
                self.check_list(&confirmed.page, &confirmed.lead, &last, progress)?;
                self.accept(*confirmed, progress)
            }
        }
    }

    fn follow(
        &mut self,
        lead: Lead,
        step: &Step,
        last: &Last,
        progress: &mut Progress,
        watcher: &mut dyn Watcher,
    ) -> Result<Turn> {
        let is_guess = !progress.is_promised;
        let is_zero = is_guess && !lead.way.is_arithmetic();
        let is_short = last.digests.len() < self.tally.largest_page;
        let page = match self.asker.ask(&last.url, step, !lead.way.is_arithmetic(), watcher) {
            Ok(page) => page,
            Err(error) if is_refusal(&error) && (is_zero || self.tally.is_counted_out()) => {
                return Ok(nothing(self.conclude()));
            }
            // Django REST Framework answers 404 past the end.
            Err(error) if is_guess && is_refusal(&error) && error.kind != Kind::InvalidInput => {
                let is_end =
                    is_short || self.asker.is_end_at(&last.url, &lead.way, step, last.digests.len(), watcher)?;
                return if is_end { Ok(nothing(self.conclude())) } else { Err(error) };
            }
            Err(error) => return Err(error),
        };
        self.check_list(&page, &lead, last, progress)?;
        let repeated = page.overlap(&last.digests);
        if lead.overlaps {
            return match repeated {
                0 => Err(changed()),
                _ if repeated > MOST_OVERLAP => Err(changed()),
                _ => {
                    self.accept(Confirmed { page, lead, repeated, has_shifted: false, resume: step.clone() }, progress)
                }
            };
        }
        let is_known = progress.knows(&page.digests);
        if is_known && !self.is_truly_equal(&page, &lead, step, last, watcher)? {
            // A server may stay on its last page, and then does so however far it is asked.
            let may_stay = is_guess && page.digests == last.digests;
            let is_end = is_zero
                || self.tally.is_counted_out()
                || may_stay && is_short
                || may_stay && lead.way.is_numbered() && self.asker.peek_far(&last.url, step, watcher)? == last.digests;
            return if is_end { Ok(nothing(self.conclude())) } else { Err(same_page_again()) };
        }
        self.equal_pages = if is_known { self.equal_pages + 1 } else { 0 };
        let repeated = if page.has_distinct_records() { repeated } else { 0 };
        // A cursor may include the row that it names. A position repeats rows only where the list has shifted.
        let has_shifted = repeated > 0 && lead.way.is_numbered();
        self.accept(Confirmed { page, lead, repeated, has_shifted, resume: step.clone() }, progress)
    }

    /// Whether a page that equals an earlier one is a page of its own, of rows that are simply alike.
    fn is_truly_equal(
        &mut self,
        page: &Page,
        lead: &Lead,
        step: &Step,
        last: &Last,
        watcher: &mut dyn Watcher,
    ) -> Result<bool> {
        Ok(match lead.way {
            _ if page.has_distinct_records() => false,
            Way::Number { .. } | Way::Offset { .. } => self.asker.peek_far(&last.url, step, watcher)? != page.digests,
            _ => self.equal_pages < MOST_EQUAL_PAGES && !page.offers_again(lead, step),
        })
    }

    /// Refuses a later page that has no list, unless something else shows what it means.
    fn check_list(&self, page: &Page, lead: &Lead, last: &Last, progress: &Progress) -> Result<()> {
        if page.list_path.is_some() {
            return Ok(());
        }
        let goes_on = !lead.way.is_arithmetic() && page.step(lead, self.tally.has_more(), None).is_some();
        let has_other_rows = Rows::lists_of_data(&page.body).iter().any(|(path, _)| self.omitted.knows(path));
        let size = self.size().filter(|_| self.tally.pages == 1).unwrap_or(self.tally.largest_page as u64);
        // An envelope may leave out a list that is empty. Nothing at all may as well be a fault.
        let is_empty_page = if page.is_blank() {
            (last.digests.len() as u64) < size || page.response.status == 204
        } else {
            page.is_envelope()
        };
        let is_past_end = !progress.is_promised && lead.way.is_arithmetic() && is_empty_page;
        let is_explained = goes_on
            || has_other_rows
            || is_past_end
            || page.says_end()
            || page.signs.has_empty_next
            || self.tally.is_counted_out();
        match page.complaint() {
            Some(complaint) => Err(complaint),
            None if is_explained => Ok(()),
            None => Err(without_list()),
        }
    }

    fn accept(&mut self, confirmed: Confirmed, progress: &mut Progress) -> Result<Turn> {
        let Confirmed { page, mut lead, repeated, has_shifted, resume: step } = confirmed;
        self.tally.has_repeated |= has_shifted;
        let is_new = page.rows.len() > repeated;
        if lead.overlaps && !is_new {
            return Ok(nothing(self.conclude()));
        }
        progress.has_seen(&page.digests);
        self.may_shift = lead.way.is_numbered()
            || self.asker.inputs.numbered().any(|input| input.slot.get(&page.call).as_ref().and_then(number).is_some());
        // A name has been confirmed for good. A guess must show itself again on every page.
        lead.overlaps &= lead.trust < Trust::Named && page.rows.len() > 1;
        let kept = self.count(&page, repeated);
        let next = self.go_on(&page, lead, &step).unwrap_or_else(Next::Stuck);
        Ok(self.hand_over(page, &kept, next))
    }

    /// Takes note of a page whose first rows are `repeated`, and tells for each row whether it is new.
    fn count(&mut self, page: &Page, repeated: usize) -> Vec<bool> {
        self.empty_pages = if page.rows.is_empty() { self.empty_pages + 1 } else { 0 };
        self.tally.others += self.omitted.add(&page.body, page.rows.len());
        if !page.rows.is_empty() {
            self.asker.list_path.clone_from(&page.list_path);
        }
        self.tally.largest_page = self.tally.largest_page.max(page.rows.len());
        [vec![false; repeated], self.tally.add(&page.signs, &page.rows[repeated..], self.may_shift)].concat()
    }

    /// What follows a page that `taken` led to.
    fn go_on(&mut self, page: &Page, lead: Lead, taken: &Step) -> Result<Next> {
        let (has_more, is_empty) = (self.tally.has_more(), page.rows.is_empty());
        let is_counted = if lead.way.is_arithmetic() {
            self.tally.is_proven_whole()
        } else {
            is_empty && self.tally.is_counted_out()
        };
        if page.says_end() || is_counted || page.is_last_by_count(&lead.way) && page.signs.flag.is_none() {
            return Ok(self.conclude());
        }
        // Where ids count down, zero is tried too. It is the end if it leads to nothing new.
        let counts_down = taken.number().is_some_and(|taken| taken <= page.rows.len() as u64 * 2)
            && matches!(lead.way, Way::Handed(_));
        let step = match page.step(&lead, has_more || counts_down, self.size()) {
            None if matches!(lead.way, Way::Row { .. }) && !is_empty => {
                return Err(Error::failed("a row has no id to go on from"));
            }
            // Only a count is left to promise more, and pages past the last would all be empty.
            Some(_) if is_empty && lead.way.is_arithmetic() && !self.tally.promises_pages() => {
                return Ok(self.conclude());
            }
            // CloudWatch Logs marks its end by handing the same cursor back with nothing in the page.
            Some(step) if step != *taken || !is_empty && !self.tally.is_counted_out() => step,
            _ => return Ok(self.conclude()),
        };
        if self.empty_pages >= MOST_EMPTY_PAGES {
            return Err(Error::failed(format!("the server gave {MOST_EMPTY_PAGES} empty pages in a row")));
        }
        let straight = page.step(&Lead { overlaps: false, ..lead.clone() }, has_more, self.size());
        let resume = self.asker.resume(&page.response.url, straight.as_ref().unwrap_or(&step))?;
        let is_certain = has_more || !lead.way.is_arithmetic() && step.number() != Some(0);
        (self.position, self.stage) = (step.digest(), Stage::Following(lead, step));
        Ok(Next::Go(Onward { is_certain, is_probe: false, resume }))
    }

    /// No further page is to be had, which is the end unless the server's own words deny it.
    fn conclude(&self) -> Next {
        self.tally.objection(self.may_shift).map_or(Next::End(None), Next::Stuck)
    }

    fn size(&self) -> Option<u64> {
        self.asker.inputs.size()?.number()
    }

    fn hand_over(&mut self, page: Page, kept: &[bool], next: Next) -> Turn {
        let Page { response, mut body, is_pair, list_path, rows, digests, .. } = page;
        self.last = Some(Last { url: response.url.clone(), digests });
        let mut items: Vec<Value> =
            rows.into_iter().zip(kept).filter(|(_, is_kept)| **is_kept).map(|(row, _)| row).collect();
        if self.gives_bodies {
            // The empty page that proves the end of a numbered list is no part of it.
            let is_proof = items.is_empty() && self.tally.pages > 1 && Rows::lists_of_data(&body).is_empty();
            list_path.into_iter().for_each(|path| Rows::put_back(&mut body, &path, std::mem::take(&mut items)));
            items = if is_proof { Vec::new() } else { vec![if is_pair { as_pair(body) } else { body }] };
        }
        Turn { page: repeat::Page { items, response: Some(response) }, novelty: Novelty::New, next }
    }
}

fn changed() -> Error {
    Error::failed("a page does not go on from the one before, so the list has changed while it was read")
        .suggest("Read it again.")
}
