//! What the games that delete vertices need to know of their graph.

use super::bits::{Bitboards, Bits};
use super::lanes::Lanes;

/// An undirected graph on the numbers below `64 * N`. Each method works lane by lane.
pub(super) trait BitGraph<const N: usize>: Send + Sync {
    /// The neighbours of the members. It may also set bits that are not vertices.
    fn adjacent<const L: usize>(&self, set: Bits<N, L>) -> Bits<N, L>;

    /// The vertices next to at least one member, and those next to at least two.
    fn adjacent_once_and_twice<const L: usize>(&self, set: Bits<N, L>) -> [Bits<N, L>; 2];

    /// Visits the two ends of each edge inside `set`.
    fn each_edge(&self, set: Bits<N>, visit: impl FnMut(Bits<N>));

    fn edge_counts<const L: usize>(&self, set: Bits<N, L>) -> Lanes<L>;

    /// One key for a connected part and its images under the symmetries that are known.
    fn key<const M: usize, const L: usize>(&self, part: Bitboards<N, M, L>) -> Bitboards<N, M, L>;

    /// A part that has this key.
    fn part<const M: usize>(&self, key: Bitboards<N, M>) -> Bitboards<N, M>;

    /// Whether a symmetry of the part pairs each vertex with another that is not its neighbour.
    /// The second player then wins by copying each move.
    fn is_paired<const M: usize>(&self, part: Bitboards<N, M>) -> bool;

    /// The component of the least member.
    #[inline(always)]
    fn first_component<const L: usize>(&self, set: Bits<N, L>) -> Bits<N, L> {
        let mut frontier = set.lowest_bits();
        let mut beyond = set - frontier;
        while !frontier.is_empty() {
            for _ in 0..2 {
                frontier = self.adjacent(frontier) & beyond;
                beyond = beyond - frontier;
            }
        }
        set - beyond
    }
}
