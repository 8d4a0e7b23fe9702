//! Tries the leads from a first page, until a reply confirms one or all have failed.

use std::collections::VecDeque;
use std::mem::discriminant;

use url::Url;

use super::asker::{Asker, is_refusal};
use super::inputs::Slot;
use super::leads::{Lead, Opening, Trust, Way};
use super::page::{Page, Step};
use super::tally::Tally;
use super::walk::{Last, same_page_again, without_list};
use crate::error::{Error, Kind, Result};
use crate::model::Rows;
use crate::pipeline::Watcher;
use crate::pipeline::repeat::Onward;
use crate::{json, text};

/// A page that is asked for one row early repeats that row, or two where the server counts from 1.
pub const MOST_OVERLAP: usize = 2;

pub struct Trial {
    attempts: VecDeque<Attempt>,
    first_rows: usize,
    /// What is left unexplained if no lead is confirmed: a cursor, and a page that is full.
    unfollowed: Option<Error>,
    full: Option<Error>,
    /// A call with only a size has no next page, and a larger size shows whether rows were left out.
    larger: Option<(Slot, u64)>,
}

struct Attempt {
    lead: Lead,
    step: Step,
    /// The same step without any overlap.
    straight: Step,
    /// How many of the first page's rows earlier numbers have repeated.
    covered: usize,
}

/// A page that goes on from the one before.
pub struct Confirmed {
    pub page: Page,
    pub lead: Lead,
    /// How many of its first rows have come before.
    pub repeated: usize,
    /// Whether it repeats them only because the list has changed.
    pub has_shifted: bool,
    /// The step that gives its new rows.
    pub resume: Step,
}

pub enum Verdict {
    Confirmed(Box<Confirmed>),
    /// The first numbered page has proved to be the one that came, so the next number is no longer a probe.
    Restarted(Box<Trial>),
    /// No lead goes anywhere.
    Whole,
}

/// What one attempt has shown.
enum Finding {
    Confirms(Box<Confirmed>),
    /// The way is real, and nothing lies beyond the first page.
    End,
    /// It repeated the first page, and its next number is to be tried.
    Restarts,
    Fails(Option<Error>),
}

fn cut_by_size(slot: &Slot) -> Error {
    Error::failed(format!("the list is cut at its {:?}, and the call has no input that asks for the rest", slot.name))
        .suggest(format!("Give a larger {}, or narrow the call.", slot.name))
}

impl Attempt {
    /// Whether it may only repeat the first page, or lead nowhere.
    fn is_probe(&self, first_rows: usize) -> bool {
        let may_repeat = self.lead.way.is_numbered() && self.step.number() == Some(1);
        self.lead.trust < Trust::Named || may_repeat || (1..first_rows).contains(&self.covered)
    }
}

impl Trial {
    pub fn new(page: &Page, opening: &Opening, tally: &Tally) -> Self {
        let (Opening { inputs, signs, has_more, .. }, count) = (*opening, page.rows.len() as u64);
        let size = inputs.size().and_then(|size| size.number());
        let is_counted = tally.is_proven_whole() || tally.is_counted_out() && size.is_some_and(|size| size > count);
        let attempt = |mut lead: Lead| {
            lead.overlaps &= count > 1;
            let is_ruled_out =
                is_counted && lead.trust < Trust::Stated || page.is_last_by_count(&lead.way) && !has_more;
            // An overlap shows nothing where rows are alike.
            if is_ruled_out || lead.overlaps && !page.has_distinct_rows() && lead.trust == Trust::Named {
                return None;
            }
            let straight = page.step(&Lead { overlaps: false, ..lead.clone() }, has_more, size)?;
            Some(Attempt { step: page.step(&lead, has_more, size)?, straight, lead, covered: 0 })
        };
        let mut attempts = VecDeque::<Attempt>::new();
        for attempt in opening.leads().into_iter().filter_map(attempt) {
            if !attempts.iter().any(|known| {
                known.step == attempt.step && discriminant(&known.lead.way) == discriminant(&attempt.lead.way)
            }) {
                attempts.push_back(attempt);
            }
        }

        let is_ruled = inputs.is_described && page.call.operation.paging.is_some();
        let is_open =
            count > 0 && signs.flag.is_none() && !tally.is_counted_out() && !signs.has_empty_next && !is_ruled;
        let unfollowed = signs.offered_cursor(inputs).map(|field| {
            Error::failed(format!("the reply's {:?} offers more, and no input is known to take it back", field.key))
        });
        let size_input = inputs.size().filter(|_| is_open && !opening.ends_without_cursor());
        let full = size_input
            .filter(|input| [size, input.maximum].contains(&Some(count)))
            .map(|input| cut_by_size(&input.slot));
        let has_place = inputs.numbered().next().is_some();
        let larger = size_input
            .filter(|_| size.is_none() && !has_place && full.is_none())
            .map(|input| (input.slot.clone(), count + 1));
        Self { attempts, first_rows: page.rows.len(), unfollowed: unfollowed.filter(|_| is_open), full, larger }
    }

    pub fn is_probe(&self) -> bool {
        self.attempts.front().is_none_or(|first| first.is_probe(self.first_rows))
    }

    /// Only a step that the server offers can come round again.
    pub fn position(&self) -> u64 {
        self.attempts.front().filter(|first| first.lead.trust == Trust::Stated).map_or(1, |first| first.step.digest())
    }

    /// How the list would go on by the likeliest lead. `None` where there is nothing to try.
    pub fn onward(&self, asker: &Asker, from: &Url, has_more: bool) -> Option<Result<Onward>> {
        let larger = self.larger.as_ref().map(|(slot, size)| Step::Set(vec![(slot.clone(), (*size).into())]));
        let first = self.attempts.front();
        let resume = asker.resume(from, first.map(|first| &first.straight).or(larger.as_ref())?);
        let is_certain = has_more || first.is_some_and(|first| first.lead.trust == Trust::Stated);
        Some(resume.map(|resume| Onward { is_certain, is_probe: self.is_probe(), resume }))
    }

    pub fn into_doubt(self) -> Option<Error> {
        self.unfollowed.or(self.full)
    }

    pub fn run(mut self, asker: &mut Asker, first: &Last, tally: &Tally, watcher: &mut dyn Watcher) -> Result<Verdict> {
        let (mut failure, mut has_seen_end) = (None, false);
        while let Some(attempt) = self.attempts.pop_front() {
            let trust = attempt.lead.trust;
            let finding = match asker.ask(&first.url, &attempt.step, trust == Trust::Stated, watcher) {
                Ok(page) => self.judge(attempt, page, asker, first, tally, watcher)?,
                Err(error) if is_refusal(&error) => judge_refusal(&attempt, error, asker, first, tally, watcher)?,
                Err(error) => return Err(error),
            };
            match finding {
                Finding::Confirms(confirmed) => return Ok(Verdict::Confirmed(confirmed)),
                Finding::End if trust >= Trust::Named && failure.is_none() && !tally.has_more() => {
                    return Ok(Verdict::Whole);
                }
                Finding::Restarts if failure.is_none() && trust >= Trust::Named => {
                    return Ok(Verdict::Restarted(Box::new(self)));
                }
                Finding::Restarts => {}
                Finding::End => has_seen_end = true,
                Finding::Fails(error) => failure = failure.or(error),
            }
        }
        if let Some(error) = failure.or(self.unfollowed).or(self.full.filter(|_| !has_seen_end)) {
            return Err(error);
        }
        if let Some((slot, size)) = self.larger.filter(|_| !has_seen_end) {
            let rows = asker.peek(&first.url, &Step::Set(vec![(slot.clone(), size.into())]), watcher)?;
            if rows.len() > first.digests.len() {
                return Err(cut_by_size(&slot));
            }
        }
        Ok(Verdict::Whole)
    }

    fn judge(
        &mut self,
        attempt: Attempt,
        page: Page,
        asker: &mut Asker,
        first: &Last,
        tally: &Tally,
        watcher: &mut dyn Watcher,
    ) -> Result<Finding> {
        let Attempt { lead, step, straight, covered } = attempt;
        let (count, overlap) = (page.rows.len(), page.overlap(&first.digests));
        let confirms = |page, lead, repeated, resume| {
            Ok(Finding::Confirms(Box::new(Confirmed { page, lead, repeated, has_shifted: false, resume })))
        };
        if page.list_path.is_none() {
            return match lead.trust {
                // A filter that matches nothing may give no list, but it does not complain.
                Trust::Guess => Ok(Finding::Fails(page.complaint().filter(|said| !blames(said, &lead.way)))),
                _ if lead.overlaps => Ok(Finding::Fails(Some(page.complaint().unwrap_or_else(without_list)))),
                _ => confirms(page, lead, 0, straight),
            };
        }
        if lead.overlaps {
            let asked = step.number().filter(|_| matches!(lead.way, Way::Offset { .. }));
            let resume = asked.map_or(straight, |asked| step.with_number(asked + overlap as u64));
            if asked == Some(1) && page.digests == first.digests {
                let (step, straight) = (step.with_number(2), resume);
                self.attempts.push_front(Attempt { lead, step, straight, covered });
                return Ok(Finding::Fails(None));
            }
            return match overlap {
                _ if page.digests == first.digests && !tally.is_counted_out() => {
                    Ok(Finding::Fails(is_heeded(&lead, &step, asker, first, watcher)?.then(same_page_again)))
                }
                _ if !(1..=MOST_OVERLAP).contains(&overlap) || overlap == first.digests.len() => {
                    Ok(Finding::Fails(None))
                }
                _ if overlap == count => Ok(Finding::End),
                _ => confirms(page, lead, overlap, resume),
            };
        }

        let is_numbered = lead.way.is_numbered();
        let may_restart = is_numbered && (step.number() == Some(1) || covered > 0);
        // Without a number, a server may give a larger page than its first numbered one, as Gitea does.
        let restarted = page
            .digests
            .iter()
            .zip(&first.digests[covered..])
            .take_while(|(new, old)| may_restart && new == old)
            .count();
        if restarted == count && count > 0 {
            let step = step.with_number(step.number().unwrap_or(1) + 1);
            self.attempts.push_front(Attempt { lead, straight: step.clone(), step, covered: covered + restarted });
            return Ok(Finding::Restarts);
        }
        if page.digests == first.digests && count > 0 {
            let is_heeded = is_heeded(&lead, &step, asker, first, watcher)?;
            let is_own_page = !page.has_distinct_records()
                && if is_numbered {
                    lead.trust == Trust::Named && is_heeded
                } else {
                    lead.trust == Trust::Stated && !page.offers_again(&lead, &step)
                };
            if is_own_page {
                return confirms(page, lead, 0, straight);
            }
            self.attempts.retain(|other| {
                other.lead.way.slot() != lead.way.slot()
                    || !is_numbered
                    || !matches!(other.lead.way, Way::Number { .. })
            });
            return Ok(Finding::Fails((is_heeded && !tally.is_counted_out()).then(same_page_again)));
        }
        let may_count_from_one = matches!(lead.way, Way::Offset { first: None, .. }) && overlap == 1;
        let is_boundary = page.has_distinct_rows() && (may_count_from_one || page.rows.iter().all(Rows::is_record));
        let repeated = restarted.max(if is_boundary { overlap } else { 0 });
        if lead.trust >= Trust::Named {
            let has_shifted = matches!(lead.way, Way::Number { .. }) && repeated > restarted
                || matches!(lead.way, Way::Offset { first: Some(_), .. }) && repeated > 0;
            return Ok(Finding::Confirms(Box::new(Confirmed { page, lead, repeated, has_shifted, resume: straight })));
        }
        if count == 0 {
            return Ok(if lead.trust == Trust::Alike || covered > 0 || matches!(lead.way, Way::Row { .. }) {
                Finding::End
            } else {
                Finding::Fails(None)
            });
        }
        // A filter gives rows that have come already, and a place in the list gives others.
        let inclusive = usize::from(!is_numbered && overlap == 1 && count > 1);
        let is_new = page.digests[inclusive..].iter().all(|row| !first.digests.contains(row));
        let counts_from_zero = is_numbered && step.number() == Some(1);
        if !is_new || counts_from_zero && asker.peek(&first.url, &step.with_number(0), watcher)? != first.digests {
            return Ok(Finding::Fails(None));
        }
        confirms(page, lead, inclusive, straight)
    }
}

/// Whether an error names the input that was tried, which is then not for paging.
fn blames(error: &Error, way: &Way) -> bool {
    let said = text::words(&format!("{error} {}", error.details.as_ref().map(json::to_text).unwrap_or_default()));
    let name = way.slot().map(|slot| text::words(&slot.name)).unwrap_or_default();
    !name.is_empty() && said.windows(name.len()).any(|words| words == name)
}

/// Whether a step that gave the first page again was not simply ignored. A server that ignores the input gives
/// that page for any place.
fn is_heeded(lead: &Lead, step: &Step, asker: &mut Asker, first: &Last, watcher: &mut dyn Watcher) -> Result<bool> {
    // A lone row may come again because the place includes the row that it names.
    let is_telling = lead.way.is_numbered() || matches!(lead.way, Way::Row { .. }) && first.digests.len() > 1;
    Ok(match lead.trust {
        Trust::Stated => true,
        Trust::Guess => false,
        Trust::Alike | Trust::Named => is_telling && asker.peek_far(&first.url, step, watcher)? != first.digests,
    })
}

fn judge_refusal(
    attempt: &Attempt,
    error: Error,
    asker: &mut Asker,
    first: &Last,
    tally: &Tally,
    watcher: &mut dyn Watcher,
) -> Result<Finding> {
    let Attempt { lead, step, .. } = attempt;
    Ok(match lead.trust {
        _ if lead.trust == Trust::Guess || tally.is_counted_out() => Finding::Fails(None),
        // It asked for a row that is known to be there.
        _ if lead.overlaps => Finding::Fails(Some(error).filter(|error| !blames(error, &lead.way))),
        Trust::Named if error.kind != Kind::InvalidInput && !tally.has_more() => {
            let is_end = asker.is_end_at(&first.url, &lead.way, step, first.digests.len(), watcher)?;
            if is_end { Finding::End } else { Finding::Fails(Some(error)) }
        }
        _ => Finding::Fails(Some(error)),
    })
}
