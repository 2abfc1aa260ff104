//! From a question to an engine to an answer.

mod answer;
mod environment;
mod family;
pub(crate) mod fuzz;
mod game_graph;
mod genus;
mod heaps;
mod labelling;
mod misere;
mod moves;
mod pattern;
mod plan;
mod rule_files;
mod solver;
mod strategy;
mod summary;
mod table;
mod target;

pub use answer::Answer;
pub(crate) use answer::{Findings, Need};
pub(crate) use family::Family;
pub(crate) use game_graph::GameGraph;
pub(crate) use genus::{Traits, Wanted, endless};
pub(crate) use heaps::{HeapFamily, spelt_out};
pub use labelling::{Label, Labelling};
pub(crate) use misere::refuse_if_huge;
pub use moves::Move;
pub(crate) use moves::MoveList;
pub(crate) use pattern::{Extent, FamilyQuery, PatternSearch, Patterns, Statement};
pub(crate) use plan::{Planner, Verdict};
pub use solver::{Solver, solve};
pub(crate) use summary::Summary;
pub(crate) use table::{Row, Table, Totals};
pub(crate) use target::Target;
