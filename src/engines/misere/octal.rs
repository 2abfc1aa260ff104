//! Octal and hexadecimal games, and Plambeck's periodicity theorem.
//!
//! Let a move take at most `k` counters and leave at most `t` heaps. If the elements of the heaps
//! repeat with period `p` from heap `e > 0` until heap `t(e + p) + k`, then from there on a heap's
//! options have the same elements as those of the heap `p` before it: the largest piece can always
//! lose or gain `p`. So it has the same element, and the quotient never grows again.

use std::sync::Arc;

use super::{Element, Form, Forms, Monoid, Quotient, StepBudget};
use crate::base::period::{Observed, Period};
use crate::base::{Halt, Result, Walk, game};
use crate::engines::heap::{Code, HeapRules};

/// The heaps of a game with a finite code.
pub(crate) struct OctalGame {
    pub code: Arc<Code>,
    most_taken: u64,
    /// By size, as far as they have been listed.
    heaps: Vec<Form>,
}

/// Plambeck's pretending function: the element of every heap, in a quotient that none of them
/// enlarges.
pub(crate) struct Pretending {
    pub monoid: Arc<Monoid>,
    pub period: Period,
    /// The last heap that the proof needs.
    pub checked: u64,
    /// Of the heaps up to the end of the first period.
    elements: Vec<Element>,
}

impl OctalGame {
    pub fn new(rules: &HeapRules) -> Option<Self> {
        let HeapRules::Code(code) = rules else { return None };
        Some(Self { code: code.clone(), most_taken: code.most_taken()?, heaps: Vec::new() })
    }

    pub(super) fn listed(&self) -> &[Form] {
        &self.heaps
    }

    /// About how many steps it takes to list the heaps up to `size`.
    pub(super) fn cost(&self, size: u64) -> u64 {
        size.saturating_pow(self.code.most_heaps().max(1) as u32)
    }

    pub fn heap(&mut self, size: usize, forms: &mut Forms, quota: &mut StepBudget) -> Result<Form> {
        let (rules, mut parts) = (HeapRules::Code(self.code.clone()), Vec::new());
        while self.heaps.len() <= size {
            let mut options = Vec::new();
            game::completed(rules.options(self.heaps.len() as u64, |pieces| {
                parts.clear();
                parts.extend(pieces.iter().map(|&piece| self.heaps[piece as usize]));
                options.push(forms.sum(&parts, quota)?);
                Ok(())
            }))?;
            self.heaps.push(forms.with_options(options, quota)?);
        }
        Ok(self.heaps[size])
    }

    /// The period that the first heaps, those that are in `quotient`, prove.
    pub fn pretending(&self, forms: &Forms, quotient: &Quotient) -> Option<Pretending> {
        let mut elements: Vec<_> =
            self.heaps.iter().map_while(|&heap| quotient.element(forms, heap)).collect();
        let pieces = self.code.most_heaps().max(1) as u64;
        let Observed(period) = Observed::without_saltus(&elements, 1 + elements.len() / 16)?;
        let needed = pieces * (period.start.max(1) + period.length) + self.most_taken;
        (elements.len() as u64 >= needed).then(|| {
            elements.truncate(period.end() as usize);
            Pretending { monoid: quotient.monoid().clone(), period, checked: needed - 1, elements }
        })
    }

    /// Visits the options of the heap `size` that are losing beside the element `rest`.
    pub(super) fn winning_options(
        &self,
        pretending: &Pretending,
        size: u64,
        rest: Element,
        visit: &mut dyn FnMut(&[u64]) -> Walk,
    ) -> Walk {
        for taken in 0..=self.most_taken.min(size) {
            for count in (0..=3).filter(|&count| self.code.digit(taken).leaves(count)) {
                pretending.splits(size - taken, count as u64, rest, &mut Vec::new(), visit)?;
            }
        }
        Ok(())
    }
}

impl Pretending {
    pub fn element(&self, heap: u64) -> Element {
        self.elements[self.period.fold(heap).0 as usize]
    }

    /// Visits the ways to follow `pieces` with `count` more, of `left` counters in all, that are
    /// losing beside `rest`, and tells if there are any.
    fn splits(
        &self,
        left: u64,
        count: u64,
        rest: Element,
        pieces: &mut Vec<u64>,
        visit: &mut dyn FnMut(&[u64]) -> Walk,
    ) -> Result<bool, Halt> {
        if count == 0 {
            let wins = left == 0 && self.monoid.is_losing(rest);
            return if wins { visit(pieces).map(|()| true) } else { Ok(false) };
        }
        let least = if count == 1 { left.max(1) } else { pieces.last().copied().unwrap_or(1) };
        // Moving a period from the smallest piece to the largest changes no element, so after a
        // whole period of failures there are only failures.
        let (mut end, mut found) = (least.max(self.period.start) + self.period.length, false);
        for piece in least..=left / count {
            if piece == end {
                break;
            }
            pieces.push(piece);
            let rest = self.monoid.times(rest, self.element(piece));
            if self.splits(left - piece, count - 1, rest, pieces, visit)? {
                (end, found) = (end.max(piece + 1 + self.period.length), true);
            }
            pieces.pop();
        }
        Ok(found)
    }
}
