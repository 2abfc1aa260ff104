//! Any code at all: hexadecimal ones, and those whose digits repeat for ever.
//!
//! The values to which `m` counters can be split are kept as sets of bits. Those of three heaps
//! come from those of two, and the options under a repeating digit from those one cycle earlier,
//! so that no heap takes more than one pass over the smaller ones.

use std::sync::Arc;

use super::code::{Code, Digit};
use super::method::Method;
use super::values::{Cell, HeapValues, with_cells};
use crate::base::{Budget, Play, Result};

/// A bit for each value.
#[derive(Clone, Default)]
struct ValueSet(Vec<u64>);

impl ValueSet {
    fn insert(&mut self, value: usize) {
        self.0.resize(self.0.len().max(value / 64 + 1), 0);
        self.0[value / 64] |= 1 << (value % 64);
    }

    fn include(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    fn trimmed(mut self) -> Self {
        self.0.truncate(self.0.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
        self.0.shrink_to_fit();
        self
    }

    /// `None` for the empty set.
    fn mex(&self) -> Option<usize> {
        let full = self.0.iter().take_while(|&&word| word == u64::MAX).count();
        let in_word = self.0.get(full).map_or(0, |word| word.trailing_ones());
        (!self.0.is_empty()).then_some(64 * full + in_word as usize)
    }
}

/// Moves each bit `i` of `set` to place `i ^ by`, where `by` is below 64.
#[inline(always)]
fn xor_permuted(mut set: u64, by: usize) -> u64 {
    for width in [1, 2, 4, 8, 16, 32] {
        if by & width != 0 {
            let lower = u64::MAX / ((1 << width) + 1);
            set = (set & lower) << width | (set >> width) & lower;
        }
    }
    set
}

pub(super) struct AnyCode {
    code: Arc<Code>,
    play: Play,
    /// For each number of counters, the values of its splits in two. Sets that are no longer needed
    /// are empty.
    pairs: Vec<ValueSet>,
    /// The same for three.
    triples: Vec<ValueSet>,
    /// For each residue of the cycle of digits, the options under repeating digits of its last heap.
    repeated: Vec<ValueSet>,
    /// The largest value of the heaps processed so far.
    largest: usize,
}

impl AnyCode {
    pub fn new(code: Arc<Code>, play: Play) -> Self {
        let repeated = vec![ValueSet::default(); code.digits().1.len()];
        Self { code, play, pairs: Vec::new(), triples: Vec::new(), repeated, largest: 0 }
    }

    /// Finds the splits of the next number of counters. It gives the value of the heap of that
    /// size, unless `values` has it already.
    fn process<T: Cell>(&mut self, values: &[T]) -> Option<usize> {
        let (heap, code) = (self.pairs.len(), self.code.clone());
        let (head, cycle) = code.digits();
        let digits = head.len() + cycle.len();
        self.largest = values[..heap].last().map_or(0, |last| last.get().max(self.largest));
        // After a checkpoint is loaded, skip the sets that only the loaded heaps depend on.
        let is_needed = !cycle.is_empty() || heap + digits > values.len();
        let pairs = code.most_heaps() == 3 || code.most_heaps() == 2 && is_needed;
        self.pairs.push(if pairs { self.pairs_of(&values[..heap]) } else { ValueSet::default() });
        let triples = code.most_heaps() == 3 && is_needed;
        self.triples.push(if triples {
            self.triples_of(&values[..heap])
        } else {
            ValueSet::default()
        });
        if let Some(old) = heap.checked_sub(digits) {
            self.triples[old] = ValueSet::default();
            if code.most_heaps() < 3 {
                self.pairs[old] = ValueSet::default();
            }
        }

        let mut options = ValueSet::default();
        if let Some(residue) = heap.checked_rem(cycle.len()) {
            options = std::mem::take(&mut self.repeated[residue]);
            self.add_options(&mut options, values, heap.checked_sub(head.len()), cycle);
            self.repeated[residue] = options.clone();
        }
        (heap == values.len()).then(|| {
            self.add_options(&mut options, values, Some(heap), head);
            options.mex().unwrap_or(self.play.end_value().0 as usize)
        })
    }

    /// Adds the options under `digits`, the first of which leaves `most_left` counters.
    fn add_options<T: Cell>(
        &self,
        options: &mut ValueSet,
        values: &[T],
        most_left: Option<usize>,
        digits: &[Digit],
    ) {
        for (left, digit) in most_left.into_iter().flat_map(|most| (0..=most).rev()).zip(digits) {
            if digit.leaves(left.min(1)) {
                options.insert(values[left].get());
            }
            if digit.leaves(2) {
                options.include(&self.pairs[left]);
            }
            if digit.leaves(3) {
                options.include(&self.triples[left]);
            }
        }
    }

    /// How many words hold any nim-sum of values.
    fn words(&self) -> usize {
        (self.largest / 64 + 1).next_power_of_two()
    }

    /// `smaller` has the values of all heaps smaller than the one that is split.
    fn pairs_of<T: Cell>(&self, smaller: &[T]) -> ValueSet {
        let mut set = vec![0; self.words()];
        let halves = smaller.iter().skip(1).zip(smaller.iter().rev()).take(smaller.len() / 2);
        for sum in halves.map(|(&a, &b)| (a ^ b).get()) {
            set[sum / 64] |= 1 << (sum % 64);
        }
        ValueSet(set).trimmed()
    }

    /// The values of the splits in three: each smallest piece, added to the pairs of the rest.
    fn triples_of<T: Cell>(&self, smaller: &[T]) -> ValueSet {
        // Moving bits within a word is slow, so it is done once for all heaps that move them alike.
        let (heap, words) = (smaller.len(), self.words());
        let mut rows = vec![0; 64 * words];
        for (least, value) in smaller.iter().enumerate().skip(1).take(heap / 3) {
            let value = value.get();
            let row = &mut rows[value % 64 * words..][..words];
            for (index, word) in self.pairs[heap - least].0.iter().enumerate() {
                row[index ^ (value / 64)] |= word;
            }
        }
        let mut set = vec![0; words];
        for (by, row) in rows.chunks(words).enumerate() {
            set.iter_mut().zip(row).for_each(|(all, &word)| *all |= xor_permuted(word, by));
        }
        ValueSet(set).trimmed()
    }
}

impl Method for AnyCode {
    fn name(&self) -> String {
        "sets of the values of all splits".to_owned()
    }

    fn extend(&mut self, values: &mut HeapValues, count: usize, budget: &Budget) -> Result<()> {
        while values.len() < count {
            budget.poll()?;
            if let Some(value) = with_cells!(&*values, |cells| self.process(cells)) {
                // The sets are now one heap ahead of the values, so start them again.
                values
                    .push(value, budget)
                    .inspect_err(|_| *self = Self::new(self.code.clone(), self.play))?;
            }
        }
        Ok(())
    }
}
