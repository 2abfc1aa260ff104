//! From text to a checked tree in which every name is resolved. Ruff's types go no further.

mod calls;
mod expressions;
pub(super) mod formula;
mod functions;
mod imports;
mod lower;
mod names;
mod parse;
mod slips;
mod statements;
pub(super) mod tree;
mod types;
mod warnings;

pub(super) use lower::{Surroundings, lower_expression, lower_file};
