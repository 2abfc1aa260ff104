//! The options of huge heaps in a game whose values rise by a saltus each period.

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::Sequence;
use crate::base::period::Period;
use crate::base::{Budget, Halt, Visit, Walk};

type UpToThree<T> = SmallVec<[T; 3]>;

/// Every heap that has the value `target`.
pub(super) fn heaps_worth(
    sequence: &Sequence,
    period: Period,
    target: u64,
) -> impl Iterator<Item = u64> {
    (0..period.end()).filter_map(move |first| {
        let (rise, saltus) = (target.checked_sub(sequence.get(first))?, period.saltus as u64);
        let is_met = rise == 0 || first >= period.start && rise.is_multiple_of(saltus);
        (rise / saltus).checked_mul(period.length).filter(|_| is_met)?.checked_add(first)
    })
}

/// Visits the splits of `total` counters into two or three `heaps` that are worth `target`.
///
/// Each piece is a *base*, which is a heap up to the end of the first period, plus some whole
/// periods. The saltus is a power of two, so those periods change only the high bits of its value,
/// to which they are added. For each choice of bases, that leaves numbers to be found whose sum and
/// whose nim-sum are both known.
pub(super) fn splits_worth(
    sequence: &Sequence,
    period: Period,
    total: u64,
    heaps: usize,
    target: u64,
    budget: &Budget,
    visit: Visit<'_, u64>,
) -> Walk {
    let period = Period { start: period.start.max(1), ..period };
    let (saltus, mut poller) = (period.saltus as u64, budget.poller());
    debug_assert!(saltus.is_power_of_two());
    let mut try_bases = |bases: &[u64]| -> Walk {
        poller.tick()?;
        let xor = bases.iter().fold(target, |xor, &first| xor ^ sequence.get(first));
        let rest = total.checked_sub(bases.iter().sum());
        let Some(rest) = rest.filter(|rest| xor % saltus == 0 && rest % period.length == 0) else {
            return Ok(());
        };
        let periods = rest / period.length;
        let bounds = |&first: &u64| {
            let high = sequence.get(first) / saltus;
            (high, if first < period.start { high } else { high + periods })
        };
        let bounds: UpToThree<_> = bases.iter().map(bounds).collect();
        let sum = periods + bounds.iter().map(|(least, _)| least).sum::<u64>();
        let mut numbers =
            SumXorSolver { bounds: &bounds, xor: target / saltus, failed: HashSet::new() };
        let mut visit = |highs: &[u64]| {
            let piece =
                |index: usize| bases[index] + (highs[index] - bounds[index].0) * period.length;
            let mut pieces: UpToThree<_> = (0..heaps).map(piece).collect();
            pieces.sort_unstable();
            visit(&pieces)
        };
        let bits = u64::BITS - (sum | numbers.xor).leading_zeros();
        numbers.complete(&[0; 3][..heaps], bits, sum, &mut visit).map(drop)
    };
    for a in 1..period.end() {
        for b in a..period.end() {
            match heaps {
                2 => try_bases(&[a, b])?,
                _ => (b..period.end()).try_for_each(|c| try_bases(&[a, b, c]))?,
            }
        }
    }
    Ok(())
}

/// Finds numbers within bounds that have a given sum and nim-sum, from their highest bits down.
struct SumXorSolver<'a> {
    bounds: &'a [(u64, u64)],
    xor: u64,
    /// The subproblems that have no solution. Each is the number of bits left, what is left of the
    /// sum, and which numbers may still cross which of their bounds.
    failed: HashSet<(u32, u64, u8)>,
}

impl SumXorSolver<'_> {
    /// Visits the ways to fill in the lowest `bits` of `numbers` with a total of `sum`, and tells
    /// whether there are any.
    fn complete(
        &mut self,
        numbers: &[u64],
        bits: u32,
        sum: u64,
        visit: Visit<'_, u64>,
    ) -> Result<bool, Halt> {
        let room = u64::MAX.unbounded_shr(u64::BITS - bits);
        let mut at_bounds = 0;
        for (&number, &(least, most)) in numbers.iter().zip(self.bounds) {
            if number + room < least || number > most {
                return Ok(false);
            }
            at_bounds =
                at_bounds << 2 | u8::from(number < least) << 1 | u8::from(number + room > most);
        }
        let key = (bits, sum, at_bounds);
        if sum > room.saturating_mul(numbers.len() as u64) || self.failed.contains(&key) {
            return Ok(false);
        }
        let Some(bit) = bits.checked_sub(1) else { return visit(numbers).map(|()| true) };
        let mut found = false;
        for ones in 0..1u64 << numbers.len() {
            let count = u64::from(ones.count_ones());
            if count % 2 == self.xor >> bit & 1 && count <= sum >> bit {
                let with_bit = |(index, number): (usize, &u64)| number | (ones >> index & 1) << bit;
                let numbers: UpToThree<_> = numbers.iter().enumerate().map(with_bit).collect();
                found |= self.complete(&numbers, bit, sum - (count << bit), visit)?;
            }
        }
        if !found {
            self.failed.insert(key);
        }
        Ok(found)
    }
}
