//! Finding the laws of a table, proving them for all positions, and checking the proof of a value.

pub(crate) mod automata;
pub(crate) mod count;
mod logic;
pub(crate) mod pattern;
pub(crate) mod polynomial;
pub(crate) mod proof;
pub(crate) mod prover;
