//! Chooses between listing and the pruned search, for a game of which only the moves are known.
//!
//! No rule tells in advance which is faster, and either can be so by far. So listing has the first
//! turn, which settles all small games. Then the two run side by side, or on one thread take ever
//! longer turns. Each keeps what it has learnt.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::explored::ExploredGame;
use super::facts::{Attempt, Question};
use super::generic::{GenericSearch, SearchFailure};
use crate::base::engine::{ProgressRank, Recall, VisitRanked};
use crate::base::platform::threads;
use crate::base::{
    Budget, Engine, Error, ErrorKind, Game, Length, Nimber, Outcome, Result, Value, Visit, Walk,
    game,
};

/// Listing's first turn. The search gets half as long.
const FIRST_TURN: Duration = Duration::from_millis(500);
/// Once listing has answered this many questions, the caller is filling a table. Listing suits
/// that, so the search is dropped.
const MAX_CONTESTED_QUESTIONS: u32 = 64;

/// An engine for normal play.
pub(crate) struct Portfolio<G: Game> {
    game: Arc<G>,
    listing: Box<dyn Engine<G::State>>,
    new_listing: fn(Arc<G>) -> Box<dyn Engine<G::State>>,
    /// `None` once it has dropped out.
    search: Option<GenericSearch<Arc<G>>>,
    /// Listing ran out of its half of the memory.
    is_too_large_to_list: bool,
    /// The search answered last.
    is_search_ahead: bool,
    questions_listed: u32,
    /// States that reach no explored cycle, each with the search's node count when that was found.
    acyclic: HashMap<G::State, u64>,
}

impl<G: Game> Portfolio<G> {
    pub fn new(game: Arc<G>, new_listing: fn(Arc<G>) -> Box<dyn Engine<G::State>>) -> Self {
        Self {
            listing: new_listing(game.clone()),
            new_listing,
            search: Some(GenericSearch::new(game.clone())),
            game,
            is_too_large_to_list: false,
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
        let (mut turn, mut may_run_both) = (FIRST_TURN, false);
        while let Some(search) = &mut self.search {
            let (mut listed, mut searched) = (None, None);
            let mut share = budget.at_most(if self.is_search_ahead { turn / 2 } else { turn });
            if may_run_both && !self.is_too_large_to_list {
                let stop_flag = Arc::default();
                share = budget.until(&stop_flag);
                let listing = || list(&mut *self.listing, parts, &share.with_half_the_memory());
                let searching = || search.answer(parts, question, &share.unwatched());
                let results = threads::side_by_side(
                    || then_stop(&stop_flag, listing),
                    || then_stop(&stop_flag, searching),
                );
                (listed, searched) = (Some(results.0), results.1);
            } else if self.is_search_ahead || self.is_too_large_to_list {
                searched = Some(search.answer(parts, question, &share));
                turn *= 2;
            } else {
                listed = Some(list(&mut *self.listing, parts, &share.with_half_the_memory()));
            }
            if let Some(listed) = listed
                && let Attempt::Answered(value) = self.after_listing(listed, &share, budget)?
            {
                self.is_search_ahead = false;
                return Ok(Some(value));
            }
            if let Some(searched) = searched
                && let Attempt::Answered(answer) = self.after_search(searched, &share, budget)?
            {
                return Ok(answer.map(Value::from));
            }
            self.is_search_ahead = !self.is_search_ahead;
            may_run_both = budget.threads() > 1;
        }
        list(&mut *self.listing, parts, budget).map(Some)
    }

    fn after_listing(
        &mut self,
        listed: Result<Value>,
        share: &Budget,
        budget: &Budget,
    ) -> Result<Attempt<Value>> {
        match listed {
            Ok(value) => {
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

    fn leading_search(&self) -> Option<&GenericSearch<Arc<G>>> {
        self.search.as_ref().filter(|_| self.is_search_ahead)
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
        let Some(search) = self.leading_search() else { return Ok(None) };
        let nodes = search.nodes;
        if self.acyclic.get(state) == Some(&nodes) {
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
            Some(search) => format!("pruned search of {} nodes", search.nodes),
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
