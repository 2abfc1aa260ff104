//! The methods of solving. They are different algorithms, and none knows a game by name.

pub(crate) mod heap;
pub(crate) mod kernel;
pub(crate) mod label;
pub(crate) mod misere;
pub(crate) mod search;
