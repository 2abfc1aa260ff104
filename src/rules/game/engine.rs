//! Solves the games of a file by memoised search, which defers to compiled code where it can.

use std::sync::Arc;

use super::State;
use crate::base::engine::VisitRanked;
use crate::base::{Budget, Engine, Nimber, Play, Result, Value, Visit, Walk, game};
use crate::engines::label::{Lookup, MemoSearch, Shortcut};
use crate::position::ForeignEngines;
use crate::rules::jit::Compiler;
use crate::rules::module::Module;

pub(super) struct RuleEngine {
    module: Arc<Module>,
    play: Play,
    search: MemoSearch<Arc<Module>, RuleShortcut>,
}

struct RuleShortcut {
    compiler: Compiler,
    foreign: ForeignEngines,
}

impl Shortcut<State> for RuleShortcut {
    /// This is asked beside a cycle, which compiled code cannot get past.
    fn value(&mut self, state: &State, budget: &Budget) -> Result<Option<Nimber>> {
        if let State::Foreign(part) = state { self.foreign.value(part, budget) } else { Ok(None) }
    }

    fn lookup(&mut self, state: &State, budget: &Budget) -> Result<Lookup> {
        match state.key() {
            Some(key) => self.compiler.lookup(key, budget),
            None => Ok(self.value(state, budget)?.map_or(Lookup::Miss, Lookup::Hit)),
        }
    }
}

impl RuleEngine {
    pub fn new(module: Arc<Module>, play: Play) -> Self {
        let compiler = Compiler::new(module.clone(), play);
        let shortcuts = RuleShortcut { compiler, foreign: ForeignEngines::new(play) };
        Self { search: MemoSearch::with_shortcut(module.clone(), play, shortcuts), module, play }
    }
}

impl Engine<State> for RuleEngine {
    fn method(&self) -> String {
        let mut methods = self.search.shortcut().compiler.methods();
        if self.search.has_searched() {
            methods.push(format!("interpreted, {}", self.search.method()));
        }
        methods.join("; ")
    }

    fn value(&mut self, state: &State, budget: &Budget) -> Result<Value> {
        self.search.value(state, budget)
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
        let Self { module, play, search } = self;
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
