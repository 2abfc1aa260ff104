//! From a question to an engine to an answer.

mod answer;
mod by_law;
mod census;
mod environment;
mod family;
mod filled;
pub(crate) mod fuzz;
mod game_graph;
mod genus;
mod heaps;

mod labelling;
mod misere;
mod moves;
mod pattern;
mod plan;
mod region;
mod remoteness;
mod solver;
mod strategy;
mod summary;
mod table;
mod target;
mod totals;

pub use answer::Answer;
pub(crate) use answer::{BestMove, Findings, Need, Valuation};
pub(crate) use family::Family;
pub(crate) use game_graph::GameGraph;
pub(crate) use genus::{GenusAndForm, GenusOptions, cycle_error};
pub(crate) use heaps::HeapFamily;
pub use labelling::{Label, Labelling};
pub(crate) use misere::check_form_size;
pub use moves::Move;
pub(crate) use moves::MoveList;
pub(crate) use pattern::{Extent, FamilyQuery, PatternSearch, Patterns, Statement};
pub(crate) use plan::{Planner, Verdict};
pub(crate) use region::{Judgement, Refutation, Region};
pub use solver::{Solver, solve};
pub(crate) use summary::Summary;
pub(crate) use table::{Row, Table};
pub(crate) use target::Target;
pub(crate) use totals::Totals;
