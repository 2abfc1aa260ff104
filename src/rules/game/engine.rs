//! Solves the games of a file by memoised search, which defers to compiled code where it can.

use std::sync::Arc;

use super::State;
use crate::base::engine::VisitRanked;
use crate::base::{Budget, Engine, Nimber, Outcome, Play, Result, Value, Visit, Walk, game};
use crate::engines::label::{KeyLabels, Lookup, MemoSearch, Shortcut};
use crate::engines::search::{
    FIRST_TURN, KeyedSearch, Runner, Search, SearchFailure, Turns, end_of_turn,
};
use crate::position::ForeignEngines;
use crate::rules::jit::Compiler;
use crate::rules::module::Module;

pub(super) struct RuleEngine {
    module: Arc<Module>,
    play: Play,
    search: MemoSearch<Arc<Module>, RuleShortcut, KeyLabels<Arc<Module>>>,
    /// In misère play, the search for outcomes, until it gives up.
    pruned: Option<KeyedSearch<Arc<Module>>>,
}

struct RuleShortcut {
    compiler: Compiler,
    foreign: ForeignEngines,
    /// The compiler took on the last key.
    is_tabled: bool,
}

impl Shortcut<State> for RuleShortcut {
    /// This is asked beside a cycle, which compiled code cannot get past.
    fn value(&mut self, state: &State, budget: &Budget) -> Result<Option<Nimber>> {
        Shortcut::value(&mut self.foreign, state, budget)
    }

    fn lookup(&mut self, state: &State, budget: &Budget) -> Result<Lookup> {
        match state.key() {
            Some(key) => {
                let found = self.compiler.lookup(key, budget);
                self.is_tabled = !matches!(found, Ok(Lookup::Miss));
                found
            }
            None => Ok(self.value(state, budget)?.map_or(Lookup::Miss, Lookup::Hit)),
        }
    }
}

impl RuleEngine {
    pub fn new(module: Arc<Module>, play: Play) -> Self {
        let compiler = Compiler::new(module.clone(), play);
        let shortcuts =
            RuleShortcut { compiler, foreign: ForeignEngines::new(play), is_tabled: false };
        let search = MemoSearch::with_labels(module.clone(), play, shortcuts, KeyLabels::default());
        let pruned = (play == Play::Misere).then(|| KeyedSearch::new(module.clone(), play));
        Self { module, play, search, pruned }
    }
}

impl Engine<State> for RuleEngine {
    fn method(&self) -> String {
        let mut methods = self.search.shortcut().compiler.methods();
        let nodes = self.pruned.as_ref().map(Search::nodes).filter(|&nodes| nodes > 0);
        methods.extend(self.module.compilation_notes());
        if methods.is_empty() && (self.search.has_searched() || nodes.is_some()) {
            methods.push("interpreted, since it is too small to be worth compiling".into());
        }
        methods.extend(self.search.has_searched().then(|| self.search.method()));
        methods.extend(nodes.map(|nodes| format!("pruned search of {nodes} nodes")));
        methods.join("; ")
    }

    fn value(&mut self, state: &State, budget: &Budget) -> Result<Value> {
        self.search.value(state, budget)
    }

    /// The search and listing take turns, unless the search can hardly lose.
    fn lone_outcome(&mut self, state: &State, budget: &Budget) -> Result<Option<Outcome>> {
        let parts = std::slice::from_ref(state);
        let Some(pruned) = &mut self.pruned else { return Ok(None) };
        let is_alone = pruned.finds_outcome_alone(parts);
        // A second outcome may be one of a sweep, which listing does best if it is quick.
        let mut turns = if self.search.has_searched() || !is_alone && pruned.nodes() > 0 {
            Turns::starting_with(Runner::Listing, FIRST_TURN)
        } else {
            Turns::starting_with(Runner::Search, FIRST_TURN / 4)
        };
        loop {
            let is_listing = turns.runner == Runner::Listing;
            if !is_listing {
                pruned.resume(budget)?;
            }
            let turn =
                if is_alone && !is_listing { budget.clone() } else { budget.at_most(turns.time) };
            let error = if is_listing {
                let Err(error) = self.search.splits(state, &turn) else { return Ok(None) };
                error
            } else {
                match pruned.answer(parts, Some(0), &turn) {
                    Ok(Some(Nimber::ZERO)) => return Ok(Some(Outcome::P)),
                    Ok(_) => return Ok(Some(Outcome::N)),
                    Err(SearchFailure::Stopped(error)) => error,
                    Err(SearchFailure::Unsuited) => break,
                }
            };
            end_of_turn(error, &turn, budget)?;
            turns.advance(pruned.time_share(parts, Some(0), self.search.shortcut().is_tabled), 1);
        }
        self.pruned = None;
        Ok(None)
    }

    fn is_tabled(&self) -> bool {
        self.search.shortcut().is_tabled
    }

    fn options_worth(
        &mut self,
        state: &State,
        target: Nimber,
        budget: &Budget,
        visit: Visit<'_, State>,
    ) -> Walk {
        self.ranked_options(state, target, budget, &mut |parts, _| visit(parts))
    }

    fn ranked_options(
        &mut self,
        state: &State,
        target: Nimber,
        budget: &Budget,
        visit: VisitRanked<'_, State>,
    ) -> Walk {
        self.value(state, budget)?;
        let Self { module, play, search, .. } = self;
        game::walk(module, state, budget, |parts| {
            let values = parts.iter().map(|part| search.value(part, budget));
            let value = play.add(values.collect::<Result<Vec<_>>>()?);
            if value == target.into() { visit(parts, search.rank(state, parts)) } else { Ok(()) }
        })
    }

    fn is_endless(&self, state: &State) -> bool {
        self.search.is_endless(state)
    }

    fn level(&mut self, state: &State, budget: &Budget) -> Result<u32> {
        self.search.level(state, budget)
    }

    fn splits(&mut self, state: &State, budget: &Budget) -> Result<bool> {
        self.search.splits(state, budget)
    }
}
