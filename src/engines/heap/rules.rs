//! The moves of a game played on one heap, which may fall into several.

use std::fmt;
use std::sync::Arc;

use super::code::{Code, Digit};
use super::interval::Interval;
use crate::base::{Play, Walk};

/// Every heap game with an engine of its own. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HeapRules {
    /// Take one of these numbers, which are positive and ascending.
    Subtraction(Arc<[u64]>),
    /// The same for consecutive numbers that are too large to be a code.
    Interval(Interval),
    /// Take any positive number but these, which are positive and ascending.
    AllBut(Arc<[u64]>),
    Code(Arc<Code>),
    /// Grundy's game: split a heap into two unequal ones.
    UnequalSplit,
}

impl HeapRules {
    /// The largest move of a subtraction game that is [coded](Self::coded).
    const LONGEST_CODE: u64 = 1 << 12;

    /// The subtraction game with these moves, which are positive and ascending.
    pub fn subtraction(moves: Arc<[u64]>) -> Self {
        match *moves {
            [least, .., most] if most - least + 1 == moves.len() as u64 => {
                Self::interval(least, most)
            }
            _ => Self::Subtraction(moves),
        }
    }

    /// The subtraction game with every move from `least`, which is positive, to `most`.
    pub fn interval(least: u64, most: u64) -> Self {
        if most <= Self::LONGEST_CODE || least == most {
            Self::Subtraction((least..=most).collect())
        } else {
            Self::Interval(Interval { least, most })
        }
    }

    /// Whether the value of `heap` is better found by a formula than from those of smaller heaps.
    pub fn is_for_formula(&self, heap: u64) -> bool {
        matches!(self, Self::Interval(interval) if interval.most.min(heap) > 1 << 20)
    }

    /// The Nim heap that `heap` equals in every sum, if a formula gives it.
    pub fn nim_heap(&self, heap: u64) -> Option<u64> {
        let Self::Interval(interval) = self else { return None };
        Some(interval.value(heap, Play::Normal))
    }

    /// The most heaps that a move leaves.
    pub fn most_heaps(&self) -> usize {
        match self {
            Self::Subtraction(_) | Self::Interval(_) | Self::AllBut(_) => 1,
            Self::Code(code) => code.most_heaps(),
            Self::UnequalSplit => 2,
        }
    }

    /// The same moves as a code, if they are those of a subtraction game and that is not too long.
    pub fn coded(&self) -> Self {
        match self {
            Self::Subtraction(moves) if let Some(&most @ ..=Self::LONGEST_CODE) = moves.last() => {
                Self::Code(Arc::new(Code::finite((0..=most).map(|taken| {
                    if self.may_take(taken) { Digit::TAKE } else { Digit::default() }
                }))))
            }
            _ => self.clone(),
        }
    }

    /// The least by which the larger of two heaps that a move leaves exceeds the smaller.
    pub(super) fn least_difference(&self) -> u64 {
        u64::from(*self == Self::UnequalSplit)
    }

    /// What is left once a whole heap is taken.
    pub(super) fn emptied(&self) -> &'static [u64] {
        if matches!(self, Self::Code(_)) { &[] } else { &[0] }
    }

    pub(super) fn may_take(&self, taken: u64) -> bool {
        match self {
            Self::Subtraction(moves) => moves.binary_search(&taken).is_ok(),
            Self::Interval(Interval { least, most }) => (*least..=*most).contains(&taken),
            Self::AllBut(excluded) => taken > 0 && excluded.binary_search(&taken).is_err(),
            Self::Code(code) => !code.digit(taken).is_zero(),
            Self::UnequalSplit => taken == 0,
        }
    }

    /// Visits each number of counters that a move may leave of `heap`, with what it may do to them.
    pub(super) fn remainders(&self, heap: u64, mut visit: impl FnMut(u64, Digit) -> Walk) -> Walk {
        match self {
            Self::Subtraction(moves) => (moves.iter())
                .map_while(|&taken| heap.checked_sub(taken))
                .try_for_each(|left| visit(left, Digit::TAKE)),
            Self::Interval(Interval { least, most }) => {
                (*least..=heap.min(*most)).try_for_each(|taken| visit(heap - taken, Digit::TAKE))
            }
            Self::AllBut(_) => (1..=heap)
                .filter(|&taken| self.may_take(taken))
                .try_for_each(|taken| visit(heap - taken, Digit::TAKE)),
            Self::Code(code) => (0..=code.most_taken().unwrap_or(heap).min(heap))
                .try_for_each(|taken| visit(heap - taken, code.digit(taken))),
            Self::UnequalSplit => visit(heap, Digit::SPLIT),
        }
    }

    /// Visits the heaps that each move leaves, in ascending order.
    #[inline]
    pub fn options(&self, heap: u64, mut visit: impl FnMut(&[u64]) -> Walk) -> Walk {
        let difference = self.least_difference();
        self.remainders(heap, |left, digit| {
            if left == 0 {
                return if digit.leaves(0) { visit(self.emptied()) } else { Ok(()) };
            }
            if digit.leaves(1) {
                visit(&[left])?;
            }
            if digit.leaves(2) {
                (1..=(left - difference) / 2).try_for_each(|a| visit(&[a, left - a]))?;
            }
            if digit.leaves(3) {
                for a in 1..=left / 3 {
                    (a..=(left - a) / 2).try_for_each(|b| visit(&[a, b, left - a - b]))?;
                }
            }
            Ok(())
        })
    }
}

/// The same for every name and spelling of a game. Checkpoints are told apart by it.
impl fmt::Display for HeapRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |moves: &[u64]| moves.iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Self::Subtraction(moves) => write!(f, "subtraction {{{}}}", list(moves)),
            Self::Interval(Interval { least, most }) => write!(f, "subtraction {least} to {most}"),
            Self::AllBut(excluded) => write!(f, "all but {{{}}}", list(excluded)),
            Self::Code(code) => write!(f, "{code}"),
            Self::UnequalSplit => f.write_str("Grundy's game"),
        }
    }
}
