//! Finding the laws of a table, and checking the proof of a value.

pub(crate) mod pattern;
pub(crate) mod proof;
