//! A game as the pruned search sees it: each option is a Nim heap beside some pieces.

use super::bits::Layers;
use super::facts::Facts;
use crate::base::budget::Poller;
use crate::base::error::Result;

/// A game on bit sets, whose parts are each in a canonical form.
pub(super) trait Space<const N: usize, const M: usize>: Send + Sync {
    /// Adds the position on these vertices to `sums`, which is empty, as one sum.
    fn enter(&self, vertices: &[usize], sums: &mut Sums<Layers<N, M>>);

    /// Adds each option of a part to `sums`, which is empty. If they are many, `pulse` beats.
    fn options(
        &self,
        part: Layers<N, M>,
        sums: &mut Sums<Layers<N, M>>,
        poller: &mut Poller,
    ) -> Result<()>;

    /// Whether a part is worth 0 because the second player can copy each move.
    fn is_paired(&self, _part: Layers<N, M>) -> bool {
        false
    }
}

/// A part that has a move.
#[derive(Clone, Copy)]
pub(super) struct Piece<K> {
    pub key: K,
    /// The number of the sum that it is in.
    pub sum: u32,
    /// Grows with the work that the part takes.
    pub size: u32,
    /// The hash of the key and what the table had, once the piece has been looked up.
    pub hash: u64,
    pub facts: Facts,
}

impl<K> Piece<K> {
    #[inline(always)]
    pub fn new(key: K, sum: u32, size: u32) -> Self {
        Self { key, sum, size, hash: 0, facts: Facts::default() }
    }
}

/// Some sums, such as the options of one part.
pub(super) struct Sums<K> {
    /// The Nim heap of each sum.
    pub heaps: Vec<u32>,
    /// The pieces of all the sums, in no order.
    pub pieces: Vec<Piece<K>>,
}

impl<K> Default for Sums<K> {
    fn default() -> Self {
        Self { heaps: Vec::new(), pieces: Vec::new() }
    }
}

impl<K> Sums<K> {
    pub fn clear(&mut self) {
        self.heaps.clear();
        self.pieces.clear();
    }

    /// Adds a sum of a heap and some pieces, each with its size.
    #[inline(always)]
    pub fn add(&mut self, heap: u32, pieces: impl IntoIterator<Item = (K, u32)>) {
        let sum = self.heaps.len() as u32;
        self.heaps.push(heap);
        for (key, size) in pieces {
            self.pieces.push(Piece::new(key, sum, size));
        }
    }
}
