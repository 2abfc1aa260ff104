//! Engines that label every position of a game.

mod cycles;
mod depth_first;
mod formula;
mod labels;
mod layers;
mod memo_search;
mod remoteness;
mod remoteness_memo;
mod rounds;
mod state_graph;
mod values;
mod whole_graph;

pub(crate) use depth_first::with_line_of_play;
pub(crate) use formula::{ClosedForm, Formula};
pub(crate) use labels::KeyLabels;
pub(crate) use memo_search::{Lookup, MemoSearch, Shortcut};
pub(crate) use remoteness::Remoteness;
pub(crate) use remoteness_memo::RemotenessMemo;
pub(crate) use state_graph::{MoveTable, Multiset, SizeLimit, StateGraph, SumGame};
pub(crate) use values::VertexValues;
pub(crate) use whole_graph::WholeGraph;
