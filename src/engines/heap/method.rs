//! Chooses how the values of a heap game are computed, and which theorem can prove their period.

use super::all_but::AllBut;
use super::any_code::AnyCode;
use super::code::Digit;
use super::rules::HeapRules;
use super::splitting::Splitting;
use super::subtraction::Subtraction;
use super::theorems::Theorem;
use super::values::HeapValues;
use crate::base::{Budget, Play, Result};

/// A way to compute the values of heaps from those of smaller ones.
pub(super) trait Method: Send {
    fn name(&self) -> String;

    /// Adds to `values` until there are at least `count`. On the first call they may come from a
    /// checkpoint. They stay right if the work is stopped. The caller keeps each call short.
    fn extend(&mut self, values: &mut HeapValues, count: usize, budget: &Budget) -> Result<()>;
}

/// `play` is normal if a move can leave several heaps.
pub(super) fn choose(rules: &HeapRules, play: Play) -> (Box<dyn Method>, Option<Theorem>) {
    let subtraction = |leaving: Vec<u64>, emptying: Vec<u64>| -> (Box<dyn Method>, _) {
        let most_taken = leaving.iter().chain(&emptying).copied().max().unwrap_or(0);
        (Box::new(Subtraction::new(leaving, emptying, play)), Some(Theorem::Window { most_taken }))
    };
    let all_but = |excluded: Vec<u64>| -> (Box<dyn Method>, _) {
        (
            Box::new(AllBut::new(excluded.clone(), play)),
            Some(Theorem::ArithmeticWindow { excluded }),
        )
    };
    let code = match rules {
        HeapRules::Subtraction(moves) => return subtraction(moves.to_vec(), moves.to_vec()),
        &HeapRules::Interval(interval) => {
            return (
                Box::new((interval, play)),
                Some(Theorem::Window { most_taken: interval.most }),
            );
        }
        HeapRules::AllBut(excluded) => return all_but(excluded.to_vec()),
        HeapRules::UnequalSplit => return (Box::new(Splitting::unequal()), None),
        HeapRules::Code(code) => code,
    };
    let takes = |heaps| code.takes_leaving(heaps).map(|taken| taken as u64).collect();
    let any_code = || Box::new(AnyCode::new(code.clone(), play));
    let (head, cycle) = code.digits();
    match (code.most_taken(), code.most_heaps()) {
        (Some(_), 0 | 1) => subtraction(takes(1), takes(0)),
        (Some(most_taken), 2) => {
            (Box::new(Splitting::new(code)), Some(Theorem::GuySmith { most_taken }))
        }
        (Some(_), _) => (any_code(), Some(Theorem::Hexadecimal(code.clone()))),
        _ if cycle.iter().all(|&digit| digit == Digit::TAKE)
            && head.iter().all(|&digit| digit == Digit::TAKE || digit.is_zero()) =>
        {
            all_but((1..head.len() as u64).filter(|&taken| code.digit(taken).is_zero()).collect())
        }
        _ => (any_code(), None),
    }
}
