//! The games in `games/`, which are built into the library and checked when first used.

use std::sync::{Arc, OnceLock};

use super::module::{Module, RuleGame};
use super::syntax::tree::Known;
use super::{Builtin, Host, Scope};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::games::{self, Theorem};
use crate::position::Term;

/// Each file has one game, of its own name.
macro_rules! files {
    ($($name:ident)*) => {
        [$((stringify!($name), include_str!(concat!("../../games/", stringify!($name), ".py")))),*]
    };
}

const FILES: &[(&str, &str)] = &files! {
    acrostic_twins aliquot at_least_half at_most_half circular_nim dim empty_and_divide end_nim
    euclid fair_shares fibonacci_nim greedy_nim grunt laskers_nim mock_turtles moores_nim nimble
    northcott notakto prim rims ruler silver_dollar staircase_nim subtract_a_square thirty_one
    treblecross turning_corners turning_turtles welter
};

static LOADED: [OnceLock<Arc<Module>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|(name, _)| *name)
}

pub(super) fn find(name: &str) -> Result<Option<Known>> {
    let Some(index) = names().position(|known| known == name) else { return Ok(None) };
    Ok(module(index)?.export(name))
}

pub(super) fn describe() -> Result<Vec<RuleGame>> {
    let modules = (0..FILES.len()).map(module).collect::<Result<Vec<_>>>()?;
    Ok(modules.into_iter().flat_map(|module| module.describe()).collect())
}

/// The theorem of `module`, if it is a shipped file itself and no copy.
pub(super) fn theorem(module: &Module) -> Option<Box<dyn Theorem>> {
    let index = LOADED.iter().position(|loaded| loaded.get().is_some_and(|it| **it == *module))?;
    games::theorem(FILES[index].0)
}

fn module(index: usize) -> Result<&'static Arc<Module>> {
    if let Some(module) = LOADED[index].get() {
        return Ok(module);
    }
    let (name, text) = FILES[index];
    let (file, scope) = (format!("games/{name}.py"), Scope::new(Arc::new(Alone)));
    let (module, _) = Module::load(&file, text.into(), &scope, &Budget::new())?;
    Ok(LOADED[index].get_or_init(|| module))
}

/// The host of files that every solver shares, and that therefore use no solver's games or graphs.
pub(super) struct Alone;

impl Host for Alone {
    fn builtins(&self) -> Vec<Builtin> {
        Vec::new()
    }

    fn call(&self, _: &Builtin, _: &[Term], _: &[(&str, Term)], _: &Budget) -> Result<Term> {
        unreachable!("it has no built-ins")
    }
}
