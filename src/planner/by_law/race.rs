//! Shares the time between a search and the prover, until one of them has the answer.
//!
//! The prover gets less than a tenth as long as the search has had. It works on a second thread, so
//! that the search is not disturbed, or with one thread they take turns. Where a search is hopeless,
//! or has failed, the shares are the other way round.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::attempts::{Laws, Question};
use super::{Wanted, Winner};
use crate::base::platform::{Instant, threads};
use crate::base::{Budget, Error, ErrorKind, Play, Result};
use crate::planner::Planner;
use crate::position::Part;

/// A search that ends within this time never meets the prover.
const FIRST_TURN: Duration = Duration::from_millis(20);

impl Planner {
    /// The answer of `search` about the sum of `parts`, unless a law comes first. `search` may be
    /// stopped and called again.
    #[inline]
    pub(in crate::planner) fn race<T>(
        &mut self,
        (parts, play): (&[Part], Play),
        wanted: Wanted,
        budget: &Budget,
        mut search: impl FnMut(&mut Self, &Budget) -> Result<T>,
    ) -> Result<Winner<T>> {
        // A checkpoint is for one long search, and may take longer than a turn to load.
        if !self.laws.may_help(parts, play) || budget.checkpoint().is_some() {
            return search(self, budget).map(Winner::Search);
        }
        let mut laws = std::mem::take(&mut self.laws);
        let mut answer = None;
        let search = &mut |budget: &Budget| search(self, budget).map(|found| answer = Some(found));
        let race = Race { laws: &mut laws, search, budget, pace: Pace::new() };
        let winner = race.run(|| Laws::question(parts, wanted, play));
        self.laws = laws;
        Ok(match winner? {
            Winner::Search(()) => Winner::Search(answer.expect("the search has ended")),
            Winner::Law(application) => Winner::Law(application),
        })
    }
}

struct Race<'a> {
    laws: &'a mut Laws,
    search: &'a mut dyn FnMut(&Budget) -> Result<()>,
    budget: &'a Budget,
    pace: Pace,
}

/// When the prover may work, and for how many steps.
struct Pace {
    started: Instant,
    /// How long the prover has worked, and how many steps it gets next.
    proving: Duration,
    steps: u64,
    /// How long a step took last time. It is far longer in a browser, or on a busy machine.
    step: Duration,
    /// How many times as long the whole race must have lasted.
    ratio: f64,
}

impl Pace {
    const STEP: Duration = Duration::from_nanos(100);

    fn new() -> Self {
        Self {
            started: Instant::now(),
            proving: Duration::ZERO,
            steps: 40_000,
            step: Self::STEP,
            ratio: 14.0,
        }
    }

    fn wait(&self) -> Duration {
        let next = self.step.mul_f64(self.steps as f64);
        (self.proving + next).mul_f64(self.ratio).saturating_sub(self.started.elapsed() + next)
    }

    fn work(
        &mut self,
        growth: u64,
        laws: &mut Laws,
        question: &Question,
        budget: &Budget,
    ) -> Result<()> {
        const MOST_STEPS: u64 = 1 << 23;
        let started = Instant::now();
        let worked = laws.work(question, self.steps, budget);
        self.proving += started.elapsed();
        self.step = Self::STEP.max(started.elapsed().div_f64(self.steps as f64));
        self.steps = MOST_STEPS.min(self.steps * growth);
        worked
    }
}

/// How a turn of the search ended.
enum Turn {
    Answered,
    Unfinished,
    /// The search has met a limit of size.
    Failed(Error),
}

impl Race<'_> {
    fn run(mut self, question: impl Fn() -> Option<Question>) -> Result<Winner<()>> {
        self.laws.questions += 1;
        let is_first = self.laws.questions == 1;
        let asked = (is_first || !self.laws.is_empty()).then(&question).flatten();
        if let Some(application) = asked.as_ref().and_then(|it| self.laws.answer(it)) {
            return Ok(Winner::Law(application));
        }
        // One question can afford a thread at once, which spares its search any interruption.
        let is_listable = |it: &Question| it.located.bits().total <= Laws::LISTABLE;
        let mut turn = match asked.as_ref().is_some_and(is_listable)
            && is_first
            && self.budget.threads() > 1
        {
            true => Turn::Unfinished,
            false => self.turn(&self.budget.at_most(FIRST_TURN))?,
        };
        let question = if matches!(turn, Turn::Answered) { None } else { asked.or_else(question) };
        if let Some(question) = &question {
            turn = self.share_time(question, turn)?;
            if let Some(application) =
                self.laws.answer(question).filter(|_| !matches!(turn, Turn::Answered))
            {
                return Ok(Winner::Law(application));
            }
        }
        match turn {
            Turn::Answered => Ok(Winner::Search(())),
            Turn::Unfinished => (self.search)(self.budget).map(Winner::Search),
            Turn::Failed(error) => Err(error),
        }
    }

    /// Goes on until the search has answered, or the prover has nothing left to try.
    fn share_time(&mut self, question: &Question, mut turn: Turn) -> Result<Turn> {
        let is_hopeless = self.is_search_hopeless(question)?;
        if is_hopeless {
            self.pace.ratio = 1.1;
        }
        while self.laws.is_open(question) {
            turn = match turn {
                Turn::Answered => break,
                Turn::Unfinished if !is_hopeless && self.budget.threads() > 1 => {
                    return self.side_by_side(question);
                }
                Turn::Unfinished if !self.pace.wait().is_zero() => {
                    self.turn(&self.budget.at_most(self.pace.wait()))?
                }
                turn => {
                    // An interrupted search loses some of its work, so turns are few.
                    let growth = if is_hopeless { 2 } else { 4 };
                    self.pace.work(growth, self.laws, question, self.budget)?;
                    turn
                }
            };
        }
        Ok(turn)
    }

    fn is_search_hopeless(&mut self, question: &Question) -> Result<bool> {
        let is_idle = self.laws.is_empty() && !self.laws.is_open(question);
        if question.located.bits().total <= Laws::LISTABLE || is_idle {
            return Ok(false);
        }
        let reach = question.located.reach(self.budget)?;
        if reach.total > Laws::LISTABLE {
            self.laws.note_too_large(&question.located);
        }
        // A table of outcomes along lines may do with one bit for each row and column.
        Ok(reach.most > Laws::LISTABLE || reach.total > 3 * Laws::LISTABLE / 2)
    }

    fn turn(&mut self, share: &Budget) -> Result<Turn> {
        let searched = (self.search)(share);
        self.ending(searched, share)
    }

    fn ending(&self, searched: Result<()>, share: &Budget) -> Result<Turn> {
        let Err(error) = searched else { return Ok(Turn::Answered) };
        match error.kind() {
            ErrorKind::Memory | ErrorKind::TooLarge => Ok(Turn::Failed(error)),
            ErrorKind::Time if share.poll().is_err() => match self.budget.poll() {
                // The same limit, but the search may have a note on how far it got.
                Err(stop) if stop.message() == error.message() => Err(error),
                polled => polled.map(|()| Turn::Unfinished),
            },
            _ => Err(error),
        }
    }

    fn side_by_side(&mut self, question: &Question) -> Result<Turn> {
        let (stop_flag, (searching, has_ended)) =
            (Arc::new(AtomicBool::new(false)), mpsc::channel::<()>());
        let share = self.budget.until(&stop_flag);
        let (Self { laws, search, pace, .. }, stop_flag, quiet) =
            (&mut *self, &stop_flag, share.unwatched());
        let search = || {
            let searched = search(&share);
            stop_flag.store(true, Relaxed);
            drop(searching);
            searched
        };
        let prove = move || {
            while laws.is_open(question)
                && has_ended.recv_timeout(pace.wait()) == Err(RecvTimeoutError::Timeout)
                && pace.work(2, laws, question, &quiet).is_ok()
            {}
            stop_flag.fetch_or(laws.answer(question).is_some(), Relaxed);
        };
        let (searched, _) = threads::side_by_side(search, prove);
        match self.ending(searched, &share)? {
            failed @ Turn::Failed(_) => self.share_time(question, failed),
            turn => Ok(turn),
        }
    }
}
