//! Chooses between listing and the pruned search, for a game of which only the moves are known.
//!
//! An outcome goes to the search alone where that can hardly lose. Otherwise no rule tells in advance
//! which is faster, and either can be so by far. So listing has the first turn, which settles all
//! small games. Then the two run side by side, or on one thread take ever longer turns. Each keeps
//! what it has learnt.

use std::collections::HashMap;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::explored::ExploredGame;
use super::facts::{Attempt, Question};
use crate::base::engine::{ProgressRank, Recall, VisitRanked};
use crate::base::platform::threads;
use crate::base::{
    Budget, Engine, Error, ErrorKind, Game, Length, Memo, Nimber, Outcome, Result, Value, Visit,
    Walk, game,
};

/// Listing's first turn.
const FIRST_TURN: Duration = Duration::from_millis(300);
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

    /// Whether, as far as is known yet, listing cannot be much quicker at the outcome of a sum.
    fn finds_outcome_alone(&self, _parts: &[S], _budget: &Budget) -> bool {
        false
    }

    /// How long its turns should be, where those of listing last 1.
    fn time_share(&self) -> f32 {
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
    /// Listing has had a turn and not finished.
    is_slow_to_list: bool,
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
            is_slow_to_list: false,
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
        let (mut turn, mut is_first_turn) = (FIRST_TURN, true);
        let mut is_turn_of_search = self.is_search_ahead;
        while let Some(search) = &mut self.search {
            // What listing has answered before, it may well know already.
            let has_listed = is_first_turn && !self.is_search_ahead && self.questions_listed > 0;
            let is_alone = self.is_too_large_to_list
                || question == Some(0) && !has_listed && search.finds_outcome_alone(parts, budget);
            if is_alone || !is_first_turn {
                search.resume(budget)?;
            }
            let (mut listed, mut searched) = (None, None);
            let share;
            if !is_alone
                && !is_first_turn
                && let Some(others) = NonZero::new(budget.threads() - 1)
            {
                let stop_flag = Arc::default();
                share = budget.until(&stop_flag);
                let listing = || list(&mut *self.listing, parts, &share.with_half_the_memory());
                let searching =
                    || search.answer(parts, question, &share.unwatched().with_threads(others));
                let results = threads::side_by_side(
                    || then_stop(&stop_flag, listing),
                    || then_stop(&stop_flag, searching),
                );
                (listed, searched) = (Some(results.0), results.1);
            } else if is_alone || is_turn_of_search {
                share =
                    budget.at_most(turn.mul_f32(if is_alone { 1.0 } else { search.time_share() }));
                searched = Some(search.answer(parts, question, &share));
                // A search that stays alone is interrupted seldom.
                turn = turn.saturating_mul(if is_alone && !is_first_turn { 4 } else { 2 });
            } else {
                share = budget.at_most(turn);
                listed = Some(list(&mut *self.listing, parts, &share.with_half_the_memory()));
            }
            is_turn_of_search = searched.is_none();
            is_first_turn = false;
            if let Some(listed) = listed
                && let Attempt::Answered(value) = self.after_listing(listed, &share, budget)?
            {
                return Ok(Some(value));
            }
            if let Some(searched) = searched
                && let Attempt::Answered(answer) = self.after_search(searched, &share, budget)?
            {
                return Ok(answer.map(Value::from));
            }
        }
        list(&mut *self.listing, parts, budget).map(Some)
    }

    /// Lists a small game that the search has answered, so that separate runs rank its moves alike.
    fn list_if_small(&mut self, state: &G::State, budget: &Budget) -> Result<()> {
        if self.leading_search().is_some() && !self.is_slow_to_list {
            let share = budget.at_most(FIRST_TURN);
            let listed = self.listing.value(state, &share.with_half_the_memory());
            self.after_listing(listed, &share, budget)?;
        }
        Ok(())
    }

    fn after_listing(
        &mut self,
        listed: Result<Value>,
        share: &Budget,
        budget: &Budget,
    ) -> Result<Attempt<Value>> {
        self.is_slow_to_list |= listed.is_err();
        match listed {
            Ok(value) => {
                self.is_search_ahead = false;
                self.questions_listed += 1;
                self.search.take_if(|_| self.questions_listed == MAX_CONTESTED_QUESTIONS);
                Ok(Attempt::Answered(value))
            }
            Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::TooLarge) => {
                (self.listing, self.is_too_large_to_list) =
                    ((self.new_listing)(self.game.clone()), true);
                Ok(Attempt::Unfinished)
            }
            Err(error) => end_of_turn(error, share, budget),
        }
    }

    fn after_search(
        &mut self,
        searched: Result<Option<Nimber>, SearchFailure>,
        share: &Budget,
        budget: &Budget,
    ) -> Result<Attempt<Option<Nimber>>> {
        match searched {
            Ok(answer) => {
                self.is_search_ahead = true;
                Ok(Attempt::Answered(answer))
            }
            Err(SearchFailure::Stopped(error)) if error.kind() != ErrorKind::Memory => {
                end_of_turn(error, share, budget)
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

/// Passes on any error but the end of `share`, while the whole `budget` has time left.
fn end_of_turn<T>(error: Error, share: &Budget, budget: &Budget) -> Result<Attempt<T>> {
    if error.kind() != ErrorKind::Time || share.poll().is_ok() {
        return Err(error);
    }
    match budget.poll() {
        Ok(()) => Ok(Attempt::Unfinished),
        // The same limit, but this error may have a note on the line of play.
        Err(stop) if stop.message() == error.message() => Err(error),
        Err(stop) => Err(stop),
    }
}

impl<G: Game> Engine<G::State> for Portfolio<G> {
    fn method(&self) -> String {
        match self.leading_search() {
            Some(search) => format!("pruned search of {} nodes", search.nodes()),
            None => self.listing.method(),
        }
    }

    fn value(&mut self, state: &G::State, budget: &Budget) -> Result<Value> {
        let value = self.answer(std::slice::from_ref(state), None, budget)?;
        Ok(value.expect("the value was asked for"))
    }

    fn outcome(&mut self, state: &G::State, budget: &Budget) -> Result<Outcome> {
        let value = self.answer(std::slice::from_ref(state), Some(0), budget)?;
        Ok(value.map_or(Outcome::N, |value| value.outcome()))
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
