//! The rules of the built-in games over whole numbers, in the rule language, for the prover to read.

use super::{corner, heaps, nim, piles, race, take, wythoff};
use crate::rules::ShippedFile;

/// Each defines a game with the name, the parameters and the moves of a built-in one, and its
/// positions print alike.
pub(crate) static RULE_TEXTS: &[&ShippedFile] = &[
    &nim::RULES,
    &take::RULES,
    &heaps::SUBTRACTION_RULES,
    &heaps::ALL_BUT_RULES,
    &race::RULES,
    &corner::RULES,
    &piles::RULES,
    &wythoff::RULES,
];
