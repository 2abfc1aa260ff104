//! Solves a shipped game by the theorem that the catalogue attaches to it.

use std::cmp::Reverse;
use std::sync::Arc;

use super::State;
use crate::base::engine::{ProgressRank, Recall, VisitRanked};
use crate::base::{Budget, Engine, Nimber, Outcome, Result, Value, Visit, Walk};
use crate::position::{Numbers, Proves, Ruleset, Theorem};
use crate::rules::module::Module;
use crate::rules::object::{Items, Object};

impl Module {
    pub(super) fn numbers(&self, theorem: &dyn Theorem, state: &State) -> Option<Numbers> {
        theorem.read(&self.call(state.key()?).1)
    }

    /// The state with these numbers and the rules of `from`.
    fn option(&self, theorem: &dyn Theorem, from: &State, numbers: &[u64]) -> Result<State> {
        let (variant, _) = self.registry.decode(from.key().expect("a theorem has read it"));
        let parameters = &self.games[self.registry.variant(variant).game].function.parameters;
        let mut arguments = Vec::from_iter(theorem.write(numbers).iter().map(Object::from_term));
        if parameters.variadic {
            let rest = arguments.drain(parameters.positional..).collect::<Items>();
            arguments.push(Object::tuple(rest));
        }
        State::new(variant, &arguments, &self.registry, &mut Vec::new())
    }
}

/// An engine for normal play, which searches for whatever the theorem does not say.
pub(super) struct TheoremEngine {
    module: Arc<Module>,
    theorem: Box<dyn Theorem>,
    search: Box<dyn Engine<State>>,
    has_searched: bool,
}

/// What the theorem says of a state.
enum Conclusion {
    Value(Nimber),
    Nonzero,
    NotCovered,
}

impl TheoremEngine {
    /// `search` itself, unless the file has a theorem.
    pub fn before(module: Arc<Module>, search: Box<dyn Engine<State>>) -> Box<dyn Engine<State>> {
        match module.new_theorem.map(|new| new()) {
            Some(theorem) => Box::new(Self { module, theorem, search, has_searched: false }),
            None => search,
        }
    }

    fn numbers(&self, state: &State) -> Option<Numbers> {
        self.module.numbers(&*self.theorem, state)
    }

    fn proved(&mut self, state: &State, budget: &Budget) -> Result<Conclusion> {
        let Some(numbers) = self.numbers(state) else { return Ok(Conclusion::NotCovered) };
        Ok(self.theorem.value(&numbers, budget)?.map_or(Conclusion::Nonzero, Conclusion::Value))
    }

    fn search(&mut self) -> &mut dyn Engine<State> {
        self.has_searched = true;
        &mut *self.search
    }
}

fn rank(before: Option<i128>, after: Option<i128>) -> ProgressRank {
    let Some((before, after)) = before.zip(after) else { return ProgressRank::IRREVERSIBLE };
    match (after - before).clamp(i64::MIN.into(), i64::MAX.into()) as i64 {
        change @ 0.. => ProgressRank::Backward { level: 0, change },
        change => ProgressRank::Forward { level: Reverse(0), change: Some(change) },
    }
}

impl Engine<State> for TheoremEngine {
    fn method(&self) -> String {
        match self.has_searched {
            true => format!("its theorem; {}", self.search.method()),
            false => "its theorem".to_owned(),
        }
    }

    fn value(&mut self, state: &State, budget: &Budget) -> Result<Value> {
        match self.proved(state, budget)? {
            Conclusion::Value(value) => Ok(value.into()),
            _ => self.search().value(state, budget),
        }
    }

    fn outcome(&mut self, state: &State, budget: &Budget) -> Result<Outcome> {
        let Some(numbers) = self.numbers(state) else {
            return self.search().outcome(state, budget);
        };
        let is_lost = self.theorem.proves(&numbers) != Proves::SlowValue
            && self.theorem.value(&numbers, budget)? == Some(Nimber::ZERO);
        Ok(if is_lost { Outcome::P } else { Outcome::N })
    }

    fn is_worth(&mut self, state: &State, target: Nimber, budget: &Budget) -> Result<bool> {
        match self.proved(state, budget)? {
            Conclusion::Value(value) => Ok(value == target),
            Conclusion::Nonzero if target == Nimber::ZERO => Ok(false),
            _ => self.search().is_worth(state, target, budget),
        }
    }

    fn recall(&mut self, state: &State, budget: &Budget) -> Result<Recall> {
        match self.proved(state, budget)? {
            Conclusion::Value(value) => Ok(Recall { value: Some(value), size: 0 }),
            Conclusion::Nonzero => Ok(Recall { value: None, size: 0 }),
            Conclusion::NotCovered => self.search().recall(state, budget),
        }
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
        // `self.theorem` is borrowed while it finds options, so a second one turns them into states.
        let covered = self.module.theorem(state).filter(|(theorem, numbers)| {
            target == Nimber::ZERO || !matches!(theorem.proves(numbers), Proves::Outcomes { .. })
        });
        let Some((writer, numbers)) = covered else {
            return self.search().ranked_options(state, target, budget, visit);
        };
        let (before, mut poller) = (writer.counter(&numbers), budget.poller());
        self.theorem.options_worth(&numbers, target.0, budget, &mut |pieces| {
            poller.tick()?;
            let states = pieces.iter().map(|piece| self.module.option(&*writer, state, piece));
            visit(&states.collect::<Result<Vec<_>>>()?, rank(before, writer.counter(&pieces[0])))
        })
    }

    fn is_endless(&self, state: &State) -> bool {
        match self.numbers(state) {
            Some(numbers) => self.theorem.counter(&numbers).is_some(),
            None => self.search.is_endless(state),
        }
    }
}
