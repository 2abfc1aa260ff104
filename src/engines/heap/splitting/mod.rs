//! Games in which a move may leave two heaps: finite octal codes and Grundy's game.
//!
//! Heap `n` has about `n / 2` splits for each digit that allows them. But most of these games have
//! a *sparse space* (Berlekamp, Conway and Guy): a [`Colouring`] of the values under which nearly
//! all heaps are common, while two common heaps add up to a rare value. Then only splits with a
//! rare piece give common values, and each rare value is soon found among the rest.
//!
//! A [`Batch`] is exact at once and suits any game. A [`Stream`] is much faster, but needs a sparse
//! space and must start again after each new rare heap. This module chooses between them.

mod batch;
mod candidates;
mod colouring;
mod game;
mod marks;
mod near;
mod planes;
mod strays;
mod stream;
#[cfg(test)]
mod tests;
mod vectors;
mod witnesses;

use rayon::ThreadPoolBuilder;

use super::code::Code;
use super::method::Method;
use super::values::{Cell, Values, with_cells};
use crate::base::budget::Budget;
use crate::base::error::Result;
use batch::{Batch, Tally};
use colouring::{Colouring, SparseSpace};
use game::Moves;
use stream::Stream;
use vectors::Vectors;
use witnesses::Witnesses;

/// When the faster methods set in. Tests force them on early.
#[derive(Clone, Copy)]
struct Tuning {
    vectors: Vectors,
    /// Whether a sparse space is used even where it saves nothing.
    is_always_sparse: bool,
    /// A stream starts once rare heaps come about so far apart.
    calm: usize,
    /// The most heaps that its planes keep.
    window: usize,
    /// The least depth of a batch, and about its length.
    depth: usize,
    /// Threads start at this heap.
    threaded_from: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        let vectors = Vectors::widest();
        Self {
            vectors,
            is_always_sparse: false,
            calm: 512,
            window: 1 << 17,
            depth: 256,
            threaded_from: 1 << 13,
        }
    }
}

pub(super) struct Splitting {
    moves: Moves,
    tuning: Tuning,
    space: Option<SparseSpace>,
    /// The colouring is chosen again once there are so many values.
    next_review: usize,
    /// A power of two, from 64 up, that is above every value.
    size: usize,
    /// How many values `size` and `space` account for.
    seen: usize,
    /// The depth of the next batch, and the least that is worth having.
    depth: usize,
    least_depth: usize,
    /// The stream, and the heap at which it is renewed to suit the values of that time.
    stream: Option<(Stream, usize)>,
    /// They outlive a stream, since they take a while to learn.
    witnesses: Witnesses,
    /// No stream starts before this heap.
    next_stream: usize,
}

impl Splitting {
    /// `code` is finite, and leaves at most two heaps but sometimes two.
    pub fn new(code: &Code) -> Self {
        Self::tuned(Moves::of(code), Tuning::default())
    }

    pub fn unequal() -> Self {
        Self::tuned(Moves::unequal(), Tuning::default())
    }

    fn tuned(moves: Moves, tuning: Tuning) -> Self {
        Self {
            moves,
            tuning,
            space: None,
            next_review: tuning.depth,
            size: 64,
            seen: 0,
            depth: 0,
            least_depth: 0,
            stream: None,
            witnesses: Witnesses::default(),
            next_stream: 0,
        }
    }

    fn work(
        &mut self,
        values: &mut Values,
        count: usize,
        is_shared: bool,
        budget: &Budget,
    ) -> Result<()> {
        while values.len() < count {
            budget.poll()?;
            match self.stream.take() {
                Some((mut stream, end)) if values.len() < end => {
                    let goes_on = stream.advance(
                        &self.moves,
                        &mut self.witnesses,
                        values,
                        is_shared,
                        budget,
                    )?;
                    self.stream = goes_on.then_some((stream, end));
                    // Only a batch can do the heap at which a stream has failed.
                    self.next_stream = values.len() + usize::from(!goes_on);
                }
                _ => {
                    with_cells!(&*values, |cells| self.catch_up(cells));
                    self.try_stream(values);
                    if self.stream.is_none() {
                        self.run_batch(values, count, is_shared, budget)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes account of the values that have come since the last call.
    fn catch_up<T: Cell>(&mut self, values: &[T]) {
        let largest = values[self.seen..].iter().copied().max().map_or(0, Cell::get);
        self.size = self.size.max((largest + 1).next_power_of_two());
        self.seen = values.len();
        if values.len() >= self.next_review && !self.is_calm(values.len()) {
            self.review(values);
        }
    }

    /// Chooses the colouring, and keeps it if it saves work.
    fn review<T: Cell>(&mut self, values: &[T]) {
        self.next_review = values.len() + values.len() / 4;
        let (colouring, rare) = Colouring::best(values, self.size, &self.moves);
        if rare > values.len() / 4 && !self.tuning.is_always_sparse {
            self.space = None;
            return;
        }
        let kept = self.space.take().filter(|space| space.colouring == colouring);
        let space = kept.unwrap_or_else(|| SparseSpace::new(colouring, values));
        // Where rare heaps lie thick, trying every split is quicker than picking them out.
        let cost = |(index, depth): (usize, usize)| depth + (rare - index) * self.splits_per_tap();
        let depths = [0].into_iter().chain(space.rare.iter().copied()).enumerate();
        let best = depths.min_by_key(|&choice| cost(choice)).unwrap_or_default();
        let saves_work = cost(best) < values.len() / 3 || self.tuning.is_always_sparse;
        self.least_depth = best.1.max(self.tuning.depth);
        self.space = saves_work.then_some(space);
    }

    /// How many neighbouring splits can be tried in the time that one rare heap takes.
    fn splits_per_tap(&self) -> usize {
        if self.size <= self.tuning.vectors.most_marks() { 4 } else { 1 }
    }

    /// Whether the last rare heap came long ago, or long after the one before.
    fn is_calm(&self, heap: usize) -> bool {
        self.space.as_ref().is_some_and(|space| {
            heap - space.rare.iter().rev().nth(1).unwrap_or(&0) >= 2 * self.tuning.calm
        })
    }

    fn try_stream(&mut self, values: &Values) {
        let (heap, Tuning { window, vectors, .. }) = (values.len(), self.tuning);
        if let Some(space) =
            self.space.as_ref().filter(|_| heap >= self.next_stream && self.is_calm(heap))
        {
            self.stream =
                Stream::new(&self.moves, space, values, window, vectors).map(|it| (it, 4 * heap));
            self.next_stream = heap + heap / 4;
        }
    }

    fn run_batch(
        &mut self,
        values: &mut Values,
        count: usize,
        is_shared: bool,
        budget: &Budget,
    ) -> Result<()> {
        let (first, (least_taken, most_taken)) = (values.len(), self.moves.splitting_bounds());
        let length = match is_shared {
            // A stream has failed here, and the next may start right after.
            _ if self.next_stream == first + 1 => 1,
            true => self.tuning.depth.max(most_taken - least_taken),
            false => (self.tuning.depth / 4).max(most_taken - least_taken),
        };
        let heaps = first..count.min(first + length);
        self.depth = self.depth.max(self.least_depth).max(length + batch::LANES);
        let batch = Batch {
            moves: &self.moves,
            space: self.space.as_ref(),
            heaps,
            depth: if self.space.is_some() { self.depth } else { usize::MAX },
            size: self.size,
            vectors: self.tuning.vectors,
        };
        let mut tally = Tally::default();
        let result = batch.run(values, is_shared, &mut tally, budget);
        self.space.iter_mut().for_each(|space| space.rare.extend(&tally.new_rare));
        // A search is quicker than marking, but is for one value and runs on one thread.
        let is_too_shallow = tally.overrun * self.splits_per_tap() > 4 * length * self.depth;
        self.depth =
            if is_too_shallow { self.depth + self.depth / 8 } else { self.depth - self.depth / 16 };
        result
    }
}

impl Method for Splitting {
    fn name(&self) -> String {
        match &self.space {
            Some(SparseSpace { rare, .. }) => {
                format!(
                    "a sparse space with {} rare heaps and {} witnesses",
                    rare.len(),
                    self.witnesses.count()
                )
            }
            None => "the values of all splits".to_owned(),
        }
    }

    fn extend(&mut self, values: &mut Values, count: usize, budget: &Budget) -> Result<()> {
        let threads = if count > self.tuning.threaded_from { budget.threads() } else { 1 };
        // The threads end with the call, since a solver may keep the engines of thousands of games.
        match (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build()) {
            Some(Ok(pool)) => pool.install(|| self.work(values, count, true, budget)),
            _ => self.work(values, count, false, budget),
        }
    }
}
