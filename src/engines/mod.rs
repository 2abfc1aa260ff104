//! The methods of solving. They are different algorithms, and each serves a class of games.

pub(crate) mod heap;
pub(crate) mod kernel;
pub(crate) mod label;
pub(crate) mod lines;
pub(crate) mod misere;
pub(crate) mod search;
