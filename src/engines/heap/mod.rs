//! Engines for games played on heaps of counters.

mod all_but;
mod any_code;
mod code;
mod interval;
mod method;
mod moves;
mod rules;
mod saltus_moves;
mod sequence;
mod splitting;
mod subtraction;
#[cfg(test)]
mod tests;
mod theorems;
mod values;

pub(crate) use code::Code;
pub(crate) use rules::HeapRules;
pub(crate) use sequence::Sequence;
