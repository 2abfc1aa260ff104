//! The rule language: the subset of Python in which positions, claims and games are written.
//!
//! `syntax` lowers text to a checked tree. `interpreter` runs that tree on the values of `object`,
//! with the functions of `library`, and defines its meaning. `jit` compiles games over integers.
//! Built-in games are reached through [`Host`], and the solver through [`Oracle`].

mod expression;
mod game;
mod instance;
mod interpreter;
pub(crate) mod ir;
#[cfg_attr(not(feature = "jit"), path = "no_jit.rs")]
mod jit;
mod library;
pub(crate) mod lines;
mod literal_sum;
mod module;
mod object;
mod range;
mod scope;
mod shipped;
mod source;
mod syntax;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::{Budget, Error, Outcome, Play, Result, Value};
use crate::graph::Graph;
use crate::position::{Part, Position, Term};
pub(crate) use expression::{Evaluator, Expression};
pub(crate) use game::{bits_of, call_of, label_of, options_with_labels};
pub(crate) use library::MODULES;
pub(crate) use module::RuleGame;
pub(crate) use range::{Range, RangeValues};
pub(crate) use scope::{Definition, Scope};
pub(crate) use shipped::ShippedFile;

/// The note on each mistake that CPython runs without complaint. The Python package looks for it,
/// and then does not try the rule again by calling back.
const SILENT_IN_PYTHON: &str = "Python would let this pass, and the answer could be wrong";

/// The built-in games and graphs.
pub(crate) trait Host: Send + Sync {
    /// Those that are written in Rust.
    fn builtins(&self) -> Vec<Builtin>;

    /// Those that are written as rule files.
    fn shipped_files(&self) -> &'static [&'static ShippedFile] {
        &[]
    }

    /// The position or graph that a call of `builtin` gives.
    fn call(
        &self,
        builtin: &Builtin,
        positional: &[Term],
        keywords: &[(&str, Term)],
        budget: &Budget,
    ) -> Result<Term>;

    /// The game that the prover reads in place of `builtin`, if its rules are written down.
    fn definition(&self, _builtin: &Builtin) -> Result<Option<Definition>> {
        Ok(None)
    }

    /// The graph in a file, as `graph(path)` gives it.
    fn open_graph(&self, path: &str, _budget: &Budget) -> Result<Arc<Graph>> {
        Err(Error::input(format!("`{path}` cannot be read here")))
    }

    /// The graphs that have been read from files, with their paths.
    fn opened_graphs(&self) -> Vec<(String, Arc<Graph>)> {
        Vec::new()
    }

    /// The numbers in a user's rules for `part`, at which the game may change its behaviour.
    fn constants(&self, part: &Part, budget: &Budget) -> Result<BTreeSet<u64>> {
        interpreter::constants_of(part, budget)
    }
}

/// A built-in game, or else a constructor of graphs.
#[derive(Clone, Copy)]
pub(crate) struct Builtin {
    pub name: &'static str,
    pub is_game: bool,
    /// Whether it needs the name of a vertex.
    pub takes_vertex: bool,
    /// Its place among the games, or among the constructors.
    pub number: usize,
}

/// Answers the questions of a claim, such as `value(p)`.
pub(crate) trait Oracle {
    /// There is no value where misère play can go on for ever.
    fn value(&mut self, position: &Position, play: Play, budget: &Budget) -> Result<Option<Value>>;
    fn outcome(&mut self, position: &Position, play: Play, budget: &Budget) -> Result<Outcome>;
    /// A draw has none.
    fn remoteness(
        &mut self,
        position: &Position,
        play: Play,
        budget: &Budget,
    ) -> Result<Option<u32>>;
    /// The positions that moves leave: all, or those of the moves that win in a convention.
    fn options(
        &mut self,
        position: &Position,
        winning_in: Option<Play>,
        budget: &Budget,
    ) -> Result<Vec<Position>>;
}

/// What an expression is evaluated with.
pub(crate) struct Context<'a> {
    pub oracle: &'a mut dyn Oracle,
    /// The convention of a question that does not say `misere=`.
    pub play: Play,
    pub budget: &'a Budget,
}

/// What an expression is for.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// A position or a range, where `10^18` is a typo for `10**18`.
    Position,
    Claim,
}
