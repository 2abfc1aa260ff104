//! The options of a heap that have a given value, for heaps of any size.

use super::Sequence;
use super::saltus_moves;
use crate::base::period::Period;
use crate::base::{Budget, Halt, Poller, Visit, Walk};

/// `heap` must be known.
pub(super) fn options_worth(
    sequence: &Sequence,
    heap: u64,
    target: u64,
    budget: &Budget,
    visit: Visit<'_, u64>,
) -> Walk {
    let (rules, period) = (&sequence.rules, sequence.proved().map(|proved| proved.period));
    let arithmetic_period = period.filter(|period| period.saltus != 0 && heap >= sequence.len());
    if let Some(period) = arithmetic_period.filter(|_| rules.most_heaps() == 1) {
        // There are too many moves to try, and only a few heaps of each value.
        let mut lefts: Vec<_> = saltus_moves::heaps_worth(sequence, period, target).collect();
        lefts.retain(|&left| left < heap && rules.may_take(heap - left));
        lefts.sort_unstable();
        return lefts.into_iter().rev().try_for_each(|left| match left {
            0 => visit(rules.emptied()),
            _ => visit(&[left]),
        });
    }
    let plain_period = period.filter(|period| period.saltus == 0);
    let mut splits = Splits { sequence, plain_period, poller: budget.poller(), pieces: Vec::new() };
    rules.remainders(heap, |left, digit| {
        splits.poller.tick()?;
        if digit.leaves(left.min(1) as usize) && sequence.get(left) == target {
            if left == 0 { visit(rules.emptied())? } else { visit(&[left])? }
        }
        for heaps in (2..=3).filter(|&heaps| digit.leaves(heaps)) {
            match arithmetic_period {
                Some(period) => saltus_moves::splits_worth(
                    sequence, period, left, heaps, target, budget, visit,
                )?,
                None => drop(splits.visit(left, heaps as u64, target, visit)?),
            }
        }
        Ok(())
    })
}

/// Walks over the ways to split some counters, smallest piece first.
struct Splits<'a> {
    sequence: &'a Sequence,
    /// A proved period with no saltus.
    plain_period: Option<Period>,
    poller: Poller<'a>,
    /// The pieces split off so far.
    pieces: Vec<u64>,
}

impl Splits<'_> {
    /// Visits the splits of `left` into `heaps` more pieces worth `target`, and tells if it met any.
    fn visit(
        &mut self,
        left: u64,
        heaps: u64,
        target: u64,
        visit: Visit<'_, u64>,
    ) -> Result<bool, Halt> {
        let least = self.pieces.last().copied().unwrap_or(1);
        let most = left.saturating_sub(self.sequence.rules.least_difference()) / heaps;
        let (start, length) = self
            .plain_period
            .map_or((u64::MAX, 0), |period| (period.start.max(least), period.length));
        let (mut found, mut recurring) = (false, Vec::new());
        for piece in least..=most.min(start + length - 1) {
            if self.with_piece(piece, left, heaps, target, visit)? {
                found = true;
                recurring.extend((piece >= start).then_some(piece));
            }
        }
        // Moving a period from the smallest piece to the largest changes no value, so a piece that
        // fails would fail again one period later.
        while !recurring.is_empty() {
            for piece in std::mem::take(&mut recurring).into_iter().map(|piece| piece + length) {
                if piece <= most && self.with_piece(piece, left, heaps, target, visit)? {
                    recurring.push(piece);
                }
            }
        }
        Ok(found)
    }

    fn with_piece(
        &mut self,
        piece: u64,
        left: u64,
        heaps: u64,
        target: u64,
        visit: Visit<'_, u64>,
    ) -> Result<bool, Halt> {
        self.poller.tick()?;
        let (left, target) = (left - piece, target ^ self.sequence.get(piece));
        if heaps > 2 {
            self.pieces.push(piece);
            let found = self.visit(left, heaps - 1, target, visit);
            self.pieces.pop();
            return found;
        }
        let is_found = self.sequence.get(left) == target;
        if is_found {
            visit(&[&self.pieces[..], &[piece, left]].concat())?;
        }
        Ok(is_found)
    }
}
