//! Runs ahead on the guess that no more heaps are rare, and confirms that guess on another thread.

use super::candidates::{Candidates, ROUND};
use super::colouring::SparseSpace;
use super::game::Moves;
use super::vectors::Vectors;
use super::witnesses::Witnesses;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::engines::heap::values::{Values, with_cells};

pub(super) struct Stream {
    candidates: Candidates,
    /// Every candidate is below this.
    size: usize,
    /// The candidates for the heaps that follow the values.
    ahead: Vec<u16>,
    /// Whether the heap after those has too high a rank.
    is_stuck: bool,
    /// How many candidates are found at a time. It starts low, since a rare heap wastes them.
    slab: usize,
    longest_slab: usize,
    vectors: Vectors,
}

impl Stream {
    /// About so many cycles go into the longest slab.
    const WORK_PER_SLAB: usize = 1 << 23;

    /// `None` if the game does not suit. The planes keep at most `window` heaps.
    pub fn new(
        moves: &Moves,
        space: &SparseSpace,
        values: &Values,
        window: usize,
        vectors: Vectors,
    ) -> Option<Self> {
        let colouring = space.colouring;
        let recent = values.len().saturating_sub(window.max(ROUND))..;
        let largest =
            with_cells!(values, |cells| cells[recent].iter().max().map(|&it| it as usize))?;
        let ranks = (colouring.highest_rank(largest) + 1).next_multiple_of(8);
        let most_taken = moves.most_taken();
        if values.is_wide()
            || ranks > Candidates::MOST_RANKS
            || most_taken > Candidates::MOST_TAKEN
            || most_taken >= values.len()
        {
            return None;
        }
        let size = (0..2).map(|heap| colouring.common_value(heap, ranks - 1) + 1).max()?;
        let candidates = Candidates::new(moves, space, values, ranks, window, vectors);
        let longest_slab = Self::WORK_PER_SLAB / (32 + space.rare.len() * ranks / 512);
        Some(Self {
            longest_slab: longest_slab.next_multiple_of(2 * ROUND).min(candidates.lead()),
            candidates,
            size,
            ahead: Vec::new(),
            is_stuck: false,
            slab: ROUND,
            vectors,
        })
    }

    /// Adds to `values` the candidates that are confirmed, and tells whether the stream can go on.
    pub fn advance(
        &mut self,
        moves: &Moves,
        witnesses: &mut Witnesses,
        values: &mut Values,
        is_shared: bool,
        budget: &Budget,
    ) -> Result<bool> {
        let first = values.len();
        witnesses.reserve(self.size);
        values.append(&self.ahead, budget)?;
        self.ahead.clear();
        // One thread gains nothing by guessing further before it has confirmed.
        let count = if self.is_stuck || !is_shared && first < values.len() { 0 } else { self.slab };
        self.slab = (self.slab + count).min(self.longest_slab);
        let colouring = self.candidates.colouring;
        let mut guess = || self.candidates.extend(&mut self.ahead, count, values, self.vectors);
        let mut confirm =
            || witnesses.first_wrong(moves, colouring, values, first..values.len(), self.vectors);
        let ((), wrong) =
            if is_shared { rayon::join(guess, confirm) } else { (guess(), confirm()) };
        values.truncate(wrong.unwrap_or(usize::MAX));
        let was_stuck = std::mem::replace(&mut self.is_stuck, self.ahead.len() < count);
        Ok(wrong.is_none() && !was_stuck)
    }
}
