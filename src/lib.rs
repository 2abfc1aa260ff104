//! A solver for impartial games. Two players take turns moving along the arcs of a directed graph,
//! and whoever cannot move loses. `grundy` says who wins and how.
//!
//! A [`Position`] is a sum of games, built-in or your own:
//!
//! ```
//! use grundy::{Outcome, Position, Value};
//!
//! let position: Position = "nim(3) + take(6, most=3)".parse()?;
//! let answer = grundy::solve(&position)?;
//! assert_eq!(answer.outcome(), Outcome::N);
//! assert_eq!(answer.value(), Some(&Value::from(1)));
//! let best = answer.best_move().expect("there is a move");
//! assert_eq!(best.result().to_string(), "nim(2) + take(6, most=3)");
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! A [`Solver`] chooses the convention and the limits, and keeps its memo between questions:
//!
//! ```
//! use std::time::Duration;
//! use grundy::{Budget, Outcome, Play, Solver};
//!
//! let budget = Budget::new().with_time(Duration::from_secs(60));
//! let mut solver = Solver::new().with_play(Play::Misere).with_budget(budget);
//! let position = solver.parse("nim(1, 1, 1)")?;
//! assert_eq!(solver.outcome(&position)?, Outcome::P);
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! To add a game of your own, implement [`Game`].

// Each module uses only those before it, as `tests/suite/layers.rs` checks.
mod base;

mod graph;

mod engines;

mod position;

mod rules;

mod games;

mod laws;

mod planner;

mod commands;

mod frontends;

pub use base::budget::Budget;
pub use base::error::{Error, ErrorKind, Result};
pub use base::game::{Game, Halt, Options, Walk};
pub use base::value::{Nimber, Outcome, Play, Value};
pub use planner::{Answer, Label, Labelling, Move, Solver, solve};
pub use position::Position;

/// What the project's own binary, Python extension, benchmarks and fuzz targets need. It may change
/// in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::frontends::api::Api;
    #[cfg(feature = "cli")]
    pub use crate::frontends::cli::run_command_line;
    pub use crate::frontends::python::*;
    pub use crate::graph::fuzz::exercise_reader;
    pub use crate::planner::fuzz::exercise_rules;
}
