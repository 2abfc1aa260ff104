//! Engines for games played on heaps of counters.

mod all_but;
mod code;
mod leaps;
mod method;
mod moves;
mod rules;
mod sequence;
mod splitting;
mod subtraction;
#[cfg(test)]
mod tests;
mod theorems;
mod unions;
mod values;

pub(crate) use code::Code;
pub(crate) use rules::HeapRules;
pub(crate) use sequence::Sequence;
