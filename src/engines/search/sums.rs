//! Options as the pruned search holds them: each is a Nim heap beside some pieces.

use super::facts::Facts;

/// One independent part of a sum. It has at least one move.
#[derive(Clone, Copy)]
pub(super) struct Piece<K> {
    pub key: K,
    /// The index of its sum in [`Sums::heaps`].
    pub sum: u32,
    /// An estimate of how hard the part is to solve, for ordering moves and replacing entries.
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
