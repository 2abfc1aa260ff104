//! Chooses between listing and the pruned search, for a game of which only the moves are known.
//!
//! An outcome goes to the search alone where that can hardly lose. Otherwise no rule tells in advance
//! which is faster, and either can be so by far. So they take [turns](super::turns), most of which go
//! to the one that the search expects to win. Each keeps what it has learnt.

use std::collections::HashMap;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::explored::ExploredGame;
use super::facts::{Attempt, Question};
use super::turns::{FIRST_TURN, Runner, Turns, end_of_turn};
use crate::base::engine::{ProgressRank, Recall, VisitRanked};
use crate::base::platform::threads;
use crate::base::{
    Budget, Engine, Error, ErrorKind, Game, Length, Memo, Nimber, Outcome, Result, Value, Visit,
    Walk, game,
};

/// A game is small if it can be listed in this time.
const SMALL_GAME: Duration = Duration::from_millis(300);
/// Once listing has answered this many questions, the caller is filling a table. Listing suits
/// that, so the search is dropped.
const MAX_CONTESTED_QUESTIONS: u32 = 64;

/// The pruned search of a game of which only the moves are known.
pub(crate) trait Search<S>: Send {
    /// Loads the checkpoint, if it keeps one and has not done so. A turn would be too short for that.
    fn resume(&mut self, _budget: &Budget) -> Result<()> {
        Ok(())
    }

    /// The value of a sum, or `None` if it is not the one asked about.
    fn answer(
        &mut self,
        parts: &[S],
        question: Question,
        budget: &Budget,
    ) -> Result<Option<Nimber>, SearchFailure>;

    fn recall(&self, state: &S) -> Recall;

    fn nodes(&self) -> u64;

    /// How the moves were made, for `--verbose`.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether, as far as is known yet, listing cannot be much quicker at the outcome of a sum.
    fn finds_outcome_alone(&self, _parts: &[S]) -> bool {
        false
    }

    /// Whether it stops at the first winning move, and so should have the first turn at an outcome.
    fn opens_outcomes(&self) -> bool {
        false
    }

    /// How much time it should get, where listing gets 1.
    fn time_share(&self, _parts: &[S], _question: Question, _is_listing_tabled: bool) -> f32 {
        0.5
    }

    /// False if the moves from `state`, and all those that were searched, are known to make no cycle.
    fn may_reach_cycle(&self, _state: &S, _budget: &Budget) -> Result<bool> {
        Ok(true)
    }

    /// The states whose options the search has looked at, and learnt something from.
    fn expanded(&self, budget: &Budget) -> Result<Memo<S, ()>>;
}

/// Why there is no answer.
pub(crate) enum SearchFailure {
    /// The game has a cycle, a long line, many options or a large value, or its rules have failed.
    /// Listing suits it better, and explains the failure.
    Unsuited,
    Stopped(Error),
}

/// An engine for normal play.
pub(crate) struct Portfolio<G: Game> {
    game: Arc<G>,
    listing: Box<dyn Engine<G::State>>,
    new_listing: fn(Arc<G>) -> Box<dyn Engine<G::State>>,
    /// `None` once it has dropped out.
    search: Option<Box<dyn Search<G::State>>>,
    /// Listing ran out of its half of the memory.
    is_too_large_to_list: bool,
    /// The length of the turns in which listing did not finish.
    listing_time: Duration,
    /// The search answered last.
    is_search_ahead: bool,
    questions_listed: u32,
    /// States that reach no explored cycle, each with the search's node count when that was found.
    acyclic: HashMap<G::State, u64>,
}

impl<G: Game> Portfolio<G> {
    pub fn new(
        game: Arc<G>,
        search: impl Search<G::State> + 'static,
        new_listing: fn(Arc<G>) -> Box<dyn Engine<G::State>>,
    ) -> Self {
        Self {
            listing: new_listing(game.clone()),
            new_listing,
            search: Some(Box::new(search)),
            game,
            is_too_large_to_list: false,
            listing_time: Duration::ZERO,
            is_search_ahead: false,
            questions_listed: 0,
            acyclic: HashMap::new(),
        }
    }

    /// The value of a sum. It may be `None` if it is not the one asked about.
    fn answer(
        &mut self,
        parts: &[G::State],
        question: Question,
        budget: &Budget,
    ) -> Result<Option<Value>> {
        let Some(mut turns) = self.first_turn(parts, question) else {
            return list(&mut *self.listing, parts, budget).map(Some);
        };
        while let Some(search) = &mut self.search {
            if turns.runner != Runner::Listing {
                search.resume(budget)?;
            }
            let stop_flag = Arc::default();
            let mut turn = budget.at_most(turns.time);
            if turns.runner == Runner::Both {
                turn = turn.until(&stop_flag);
            }
            let mut listing = || list(&mut *self.listing, parts, &turn.with_half_the_memory());
            let (listed, searched) = match turns.runner {
                Runner::Listing => (Some(listing()), None),
                Runner::Search => (None, Some(search.answer(parts, question, &turn))),
                Runner::Both => {
                    let others =
                        NonZero::new(budget.threads() - 1).unwrap_or(NonZero::<usize>::MIN);
                    let beside = turn.unwatched().with_threads(others);
                    let (listed, searched) = threads::side_by_side(
                        || then_stop(&stop_flag, listing),
                        || then_stop(&stop_flag, || search.answer(parts, question, &beside)),
                    );
                    (Some(listed), searched)
                }
            };
            if let Some(listed) = listed
                && let Some(value) = self.after_listing(listed, turns.time, &turn, budget)?
            {
                return Ok(Some(value));
            }
            if let Some(searched) = searched
                && let Attempt::Answered(answer) = self.after_search(searched, &turn, budget)?
            {
                return Ok(answer.map(Value::from));
            }
            self.next_turn(&mut turns, parts, question, budget);
        }
        list(&mut *self.listing, parts, budget).map(Some)
    }

    /// `None` if the search has dropped out.
    fn first_turn(&self, parts: &[G::State], question: Question) -> Option<Turns> {
        let search = self.search.as_deref()?;
        // What listing has answered before, it may well know already.
        let has_listed = self.questions_listed > 0;
        let is_listing_quick = has_listed && self.listing_time < SMALL_GAME;
        let (runner, time) =
            if self.is_too_large_to_list || self.is_search_ahead && !is_listing_quick {
                (Runner::Search, SMALL_GAME)
            } else if question != Some(0) || has_listed {
                (Runner::Listing, FIRST_TURN)
            } else if search.finds_outcome_alone(parts) {
                (Runner::Search, FIRST_TURN)
            } else if search.opens_outcomes() && search.nodes() == 0 {
                (Runner::Search, FIRST_TURN / 4)
            } else {
                (Runner::Listing, FIRST_TURN)
            };
        Some(Turns::starting_with(runner, time))
    }

    fn next_turn(
        &self,
        turns: &mut Turns,
        parts: &[G::State],
        question: Question,
        budget: &Budget,
    ) {
        let Some(search) = &self.search else { return };
        if self.is_too_large_to_list || question == Some(0) && search.finds_outcome_alone(parts) {
            // It is interrupted only to see whether it should stay alone.
            (turns.runner, turns.time) = (Runner::Search, turns.time.saturating_mul(3));
        } else {
            let share = search.time_share(parts, question, self.listing.is_tabled());
            turns.advance(share, budget.threads());
        }
    }

    /// Lists a small game that the search has answered, so that separate runs rank its moves alike.
    fn list_if_small(&mut self, state: &G::State, budget: &Budget) -> Result<()> {
        if self.leading_search().is_some() && self.listing_time < SMALL_GAME {
            let time = SMALL_GAME - self.listing_time;
            let turn = budget.at_most(time);
            let listed = self.listing.value(state, &turn.with_half_the_memory());
            self.after_listing(listed, time, &turn, budget)?;
        }
        Ok(())
    }

    /// The value, if listing has found it in a `turn` of this `time`.
    fn after_listing(
        &mut self,
        listed: Result<Value>,
        time: Duration,
        turn: &Budget,
        budget: &Budget,
    ) -> Result<Option<Value>> {
        match listed {
            Ok(value) => {
                self.is_search_ahead = false;
                self.questions_listed += 1;
                self.search.take_if(|_| self.questions_listed == MAX_CONTESTED_QUESTIONS);
                return Ok(Some(value));
            }
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::TooLarge) => {
                self.listing = (self.new_listing)(self.game.clone());
                (self.is_too_large_to_list, self.listing_time) = (true, SMALL_GAME);
            }
            Err(error) => {
                end_of_turn(error, turn, budget)?;
                self.listing_time += time;
            }
        }
        Ok(None)
    }

    fn after_search(
        &mut self,
        searched: Result<Option<Nimber>, SearchFailure>,
        turn: &Budget,
        budget: &Budget,
    ) -> Result<Attempt<Option<Nimber>>> {
        match searched {
            Ok(answer) => {
                self.is_search_ahead = true;
                Ok(Attempt::Answered(answer))
            }
            Err(SearchFailure::Stopped(error)) if error.kind() != ErrorKind::Memory => {
                end_of_turn(error, turn, budget).map(|()| Attempt::Unfinished)
            }
            Err(_) => {
                self.search = None;
                Ok(Attempt::Unfinished)
            }
        }
    }

    fn leading_search(&self) -> Option<&dyn Search<G::State>> {
        self.search.as_deref().filter(|_| self.is_search_ahead)
    }

    /// Visits the options of `state` that the search finds worth `target`. Those that its table
    /// knows already come first, with rank `known`, so that one move costs no new search.
    fn searched_options(
        &mut self,
        state: &G::State,
        target: Nimber,
        known: ProgressRank,
        budget: &Budget,
        visit: VisitRanked<'_, G::State>,
    ) -> Walk {
        let Some(search) = self.leading_search() else {
            return self.listing.ranked_options(state, target, budget, visit);
        };
        let mut open = Vec::new();
        game::walk(&self.game, state, budget, |parts| {
            match parts.iter().map(|part| search.recall(part).value).sum::<Option<Nimber>>() {
                Some(value) if value == target => visit(parts, known)?,
                Some(_) => {}
                None => open.push(parts.to_vec()),
            }
            Ok(())
        })?;
        for parts in &open {
            if self.are_worth(parts, target, budget)? {
                visit(parts, ProgressRank::Unranked)?;
            }
        }
        Ok(())
    }

    /// The labelling of what the leading search has explored, if that has a cycle in reach of `state`.
    fn explored_cycles(
        &mut self,
        state: &G::State,
        budget: &Budget,
    ) -> Result<Option<impl Engine<G::State> + use<G>>> {
        self.list_if_small(state, budget)?;
        let Some(search) = self.leading_search() else { return Ok(None) };
        let nodes = search.nodes();
        if self.acyclic.get(state) == Some(&nodes) || !search.may_reach_cycle(state, budget)? {
            return Ok(None);
        }
        let expanded = search.expanded(budget)?;
        let labelling = ExploredGame::label_if_cyclic(self.game.clone(), expanded, state, budget)?;
        if labelling.is_none() {
            self.acyclic.insert(state.clone(), nodes);
        }
        Ok(labelling)
    }

    fn are_worth(&mut self, parts: &[G::State], target: Nimber, budget: &Budget) -> Result<bool> {
        Ok(self.answer(parts, target.0.try_into().ok(), budget)? == Some(target.into()))
    }
}

fn list<S>(listing: &mut dyn Engine<S>, parts: &[S], budget: &Budget) -> Result<Value> {
    match parts {
        [part] => listing.value(part, budget),
        _ => parts.iter().map(|part| listing.value(part, budget)).sum(),
    }
}

/// Sets `stop_flag` after `work`, even if the user's game panics.
fn then_stop<T>(stop_flag: &AtomicBool, work: impl FnOnce() -> T) -> T {
    let result = catch_unwind(AssertUnwindSafe(work));
    stop_flag.store(true, Relaxed);
    result.unwrap_or_else(|panic| resume_unwind(panic))
}

impl<G: Game> Engine<G::State> for Portfolio<G> {
    fn method(&self) -> String {
        match self.leading_search() {
            Some(search) => {
                let mut notes = search.notes();
                notes.push(format!("pruned search of {} nodes", search.nodes()));
                notes.join("; ")
            }
            None => self.listing.method(),
        }
    }

    fn value(&mut self, state: &G::State, budget: &Budget) -> Result<Value> {
        let value = self.answer(std::slice::from_ref(state), None, budget)?;
        Ok(value.expect("the value was asked for"))
    }

    fn outcome(&mut self, state: &G::State, budget: &Budget) -> Result<Outcome> {
        let parts = std::slice::from_ref(state);
        // A second outcome may be one of a sweep, which listing does best unless it is slow.
        if self.listing_time < SMALL_GAME
            && self.leading_search().is_some_and(|search| !search.finds_outcome_alone(parts))
        {
            self.list_if_small(state, budget)?;
        }
        Ok(self.answer(parts, Some(0), budget)?.map_or(Outcome::N, |value| value.outcome()))
    }

    fn is_worth(&mut self, state: &G::State, target: Nimber, budget: &Budget) -> Result<bool> {
        self.are_worth(std::slice::from_ref(state), target, budget)
    }

    fn recall(&mut self, state: &G::State, budget: &Budget) -> Result<Recall> {
        match self.leading_search() {
            Some(search) => Ok(search.recall(state)),
            None => self.listing.recall(state, budget),
        }
    }

    fn options_worth(
        &mut self,
        state: &G::State,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, G::State>,
    ) -> Walk {
        let mut visit = |parts: &[G::State], _| visit(parts);
        self.searched_options(state, target, ProgressRank::Unranked, budget, &mut visit)
    }

    fn ranked_options(
        &mut self,
        state: &G::State,
        target: Nimber,
        budget: &Budget,
        visit: VisitRanked<'_, G::State>,
    ) -> Walk {
        let mut known = ProgressRank::IRREVERSIBLE;
        if let Some(mut labelling) = self.explored_cycles(state, budget)? {
            labelling.ranked_options(state, target, budget, visit)?;
            known = ProgressRank::Unranked;
        }
        self.searched_options(state, target, known, budget, visit)
    }

    fn is_endless(&self, state: &G::State) -> bool {
        self.leading_search().is_none() && self.listing.is_endless(state)
    }

    fn level(&mut self, state: &G::State, budget: &Budget) -> Result<u32> {
        match self.explored_cycles(state, budget)? {
            Some(mut labelling) => labelling.level(state, budget),
            None => self.listing.level(state, budget),
        }
    }

    fn remoteness(&mut self, state: &G::State, budget: &Budget) -> Result<Option<Length>> {
        if self.leading_search().is_some() {
            Ok(None)
        } else {
            self.listing.remoteness(state, budget)
        }
    }
}
