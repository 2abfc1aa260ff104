//! Vertices that are all numbers need no table of names, and plain rows of them are read fast.

use crate::base::{Budget, Result};
use crate::graph::builder::Arcs;
use crate::graph::names::Names;
use crate::graph::{Vertex, parallel};

/// Reads rows of `width` plain numbers from the start of `text`, and keeps the first two of each.
/// Returns the length read, which ends at any other row, or soon after `most` bytes.
pub(in crate::graph::formats) fn read_plain_rows(
    text: &[u8],
    separators: [u8; 2],
    width: usize,
    most: usize,
    arcs: &mut Arcs,
) -> usize {
    let row = |start: usize| {
        let next = |(_, end, after): (u32, usize, u8)| {
            if separators.contains(&after) { number_at(text, end + 1) } else { None }
        };
        let from = number_at(text, start)?;
        let to = next(from)?;
        let (_, end, after) = (2..width).try_fold(to, |last, _| next(last))?;
        let end = end + usize::from(after == b'\r');
        (text.get(end) == Some(&b'\n')).then_some(((from.0, to.0), end + 1))
    };
    let mut at = 0;
    while at < most
        && let Some((arc, next)) = row(at)
    {
        arcs.push(arc);
        at = next;
    }
    at
}

/// The number of up to eight digits at `start`, where it ends, and the byte there.
///
/// All eight bytes are handled at once in one word (SWAR). For `1234 567`, step 1 finds 4 digits,
/// step 2 gives the bytes `0 0 0 0 1 2 3 4`, and step 3 gives `0 0 12 34`, `0 1234` and `1234`.
#[inline(always)]
fn number_at(text: &[u8], start: usize) -> Option<(u32, usize, u8)> {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let bytes: &[u8; 9] = text.get(start..)?.first_chunk()?;
    // 1. Turn each digit into its value, with the first lowest, and find the first byte above 9.
    let digits = u64::from_le_bytes(*bytes.first_chunk()?) ^ (EACH * u64::from(b'0'));
    let others = (digits | digits.wrapping_add(EACH * (0x80 - 10))) & (EACH * 0x80);
    let length = others.trailing_zeros() as usize / 8;
    if length == 0 || length > 1 && bytes[0] == b'0' {
        return None;
    }
    // 2. Shift out what follows the number, which also pads it with leading zeros.
    let digits = digits << (64 - 8 * length);
    // 3. Each multiplication joins neighbours: digits to pairs, to fours, to the whole.
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, start + length, bytes[length]))
}

/// The least and greatest ends of the arcs.
pub(in crate::graph::formats) fn bounds(arcs: &Arcs) -> (u32, u32) {
    arcs.iter().fold((u32::MAX, 0), |(low, high), &(a, b)| (low.min(a).min(b), high.max(a).max(b)))
}

pub(in crate::graph::formats) fn renumber(arcs: &mut Arcs, vertex: impl Fn(u32) -> Vertex) {
    arcs.iter_mut().for_each(|arc| *arc = (vertex(arc.0), vertex(arc.1)));
}

/// Replaces each number, none above `greatest`, by its rank among all in `batches` and `others`.
pub(super) fn rank(
    batches: &mut [Arcs],
    others: &mut Arcs,
    greatest: u32,
    budget: &Budget,
) -> Result<Names> {
    let ends = 2 * batches.iter().map(Vec::len).sum::<usize>();
    let words = greatest as usize / 64 + 1;
    if words * batches.len() > ends + 1024 {
        return rank_sparse(batches, others, budget);
    }
    let mark = |mut present: Vec<u64>, arcs: &Arcs| {
        for &(from, to) in arcs {
            present[from as usize / 64] |= 1 << (from % 64);
            present[to as usize / 64] |= 1 << (to % 64);
        }
        present
    };
    let marks: Vec<_> = parallel::map(&*batches, |arcs| mark(vec![0; words], arcs));
    let present = (0..words).map(|at| marks.iter().fold(0, |word, marks| word | marks[at]));
    let mut numbers = Vec::new();
    // For each word of the bit set, how many numbers come before it.
    let mut ranks = Vec::with_capacity(words);
    for (at, mut word) in mark(present.collect(), others).into_iter().enumerate() {
        ranks.push((word, numbers.len() as Vertex));
        while word != 0 {
            numbers.push(64 * at as u32 + word.trailing_zeros());
            word &= word - 1;
        }
    }
    budget.poll()?;
    if greatest < u32::MAX && numbers.len() == greatest as usize + 1 {
        return Ok(Names::Range(0..greatest + 1));
    }
    let vertex = |number: u32| {
        let (word, before) = ranks[number as usize / 64];
        before + (word & ((1 << (number % 64)) - 1)).count_ones()
    };
    parallel::map::<_, _, ()>(batches, |arcs| renumber(arcs, vertex));
    renumber(others, vertex);
    Ok(Names::Numbers(numbers))
}

/// The same for numbers so far apart that a bit for each possible one would be a waste.
fn rank_sparse(batches: &mut [Arcs], others: &mut Arcs, budget: &Budget) -> Result<Names> {
    let mut vertices = hashbrown::HashMap::<u32, Vertex>::new();
    let mut poller = budget.poller();
    for &(from, to) in batches.iter().flatten().chain(&*others) {
        vertices.extend([(from, 0), (to, 0)]);
        poller.tick()?;
    }
    let mut numbers: Vec<_> = vertices.keys().copied().collect();
    numbers.sort_unstable();
    vertices.extend(numbers.iter().copied().zip(0..));
    parallel::map::<_, _, ()>(batches, |arcs| renumber(arcs, |number| vertices[&number]));
    renumber(others, |number| vertices[&number]);
    Ok(Names::Numbers(numbers))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::graph::names::number;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(500))]

        #[test]
        fn eight_digits_at_once_read_as_one_at_a_time(digits in "[0-9]{0,8}", after: u8) {
            prop_assume!(!after.is_ascii_digit());
            let text = [digits.as_bytes(), &[after; 9]].concat();
            prop_assert_eq!(number_at(&text, 0), number(&digits).map(|n| (n, digits.len(), after)));
        }
    }
}
