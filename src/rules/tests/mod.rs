//! Tests that need the inside of the rule language. Those through a `Solver` are in `tests/`.

#[cfg(feature = "jit")]
mod compiled;
mod formats;
mod lines;
mod lowered;
mod oracle;
mod states;

use std::sync::Arc;

use super::game::State;
use super::module::Module;
use super::object::Object;
use super::shipped::Alone;
use super::{Context, Evaluator, Oracle, Role, Scope};
use crate::base::{Budget, Engine, Outcome, Play, Result, Value, game};
use crate::engines::label::MemoSearch;
use crate::position::Position;

struct NoOracle;

impl Oracle for NoOracle {
    fn remoteness(&mut self, _: &Position, _: Play, _: &Budget) -> Result<Option<u32>> {
        unreachable!("no test here asks")
    }

    fn options(&mut self, _: &Position, _: Option<Play>, _: &Budget) -> Result<Vec<Position>> {
        unreachable!("no test here asks")
    }

    fn value(&mut self, _: &Position, _: Play, _: &Budget) -> Result<Option<Value>> {
        unreachable!("no test here asks")
    }

    fn outcome(&mut self, _: &Position, _: Play, _: &Budget) -> Result<Outcome> {
        unreachable!("no test here asks")
    }
}

/// A position of one part, of a game in a rule file.
struct Start {
    module: Arc<Module>,
    state: State,
}

fn load(source: &str) -> Scope {
    let mut scope = Scope::new(Arc::new(Alone));
    scope
        .load("test.py", source.into(), &Budget::new())
        .unwrap_or_else(|e| panic!("{e}\n{source}"));
    scope
}

impl Start {
    fn new(scope: &Scope, text: &str) -> Self {
        let expression = scope.compile(text, &[], Role::Position).unwrap();
        let cx = &mut Context { oracle: &mut NoOracle, play: Play::Normal, budget: &Budget::new() };
        let position = Evaluator::new(scope).position(&expression, &[], cx).unwrap();
        let (module, state) = position.parts()[0].downcast::<Module>().unwrap();
        Self { module: module.clone(), state: state.clone() }
    }

    fn arguments(&self, state: &State) -> Vec<Object> {
        self.module.registry.decode(state.key().unwrap()).1.collect()
    }

    /// The parts of all options, by the interpreter.
    fn parts(&self) -> Result<Vec<State>> {
        let mut all = Vec::new();
        game::completed(game::walk(&self.module, &self.state, &Budget::new(), |parts| {
            all.extend_from_slice(parts);
            Ok(())
        }))?;
        Ok(all)
    }

    /// The value by compiled code, unless it is left to the interpreter.
    #[cfg(feature = "jit")]
    fn compiled(&self, compiler: &mut super::jit::Compiler) -> Result<Option<Value>> {
        Ok(match compiler.lookup(self.state.key().unwrap(), &Budget::new())? {
            crate::engines::label::Lookup::Hit(value) => Some(value.into()),
            _ => None,
        })
    }

    /// The value by the interpreter alone.
    fn interpreted(&self, play: Play) -> Result<Value> {
        MemoSearch::new(self.module.clone(), play).value(&self.state, &Budget::new())
    }
}
