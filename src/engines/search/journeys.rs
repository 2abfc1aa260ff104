//! The moves of Geography.

use super::bits::{Bits, Layers};
use super::space::{Space, Sums};
use crate::base::budget::Poller;
use crate::base::error::Result;
use crate::base::value::Play;
use crate::graph::Digraph;

/// A part is the unvisited vertices that the token can still reach, and the token.
pub(super) struct Journeys<const N: usize> {
    successors: Vec<Bits<N>>,
    /// The game never splits, so misère play only changes what the end is worth.
    play: Play,
}

impl<const N: usize> Journeys<N> {
    pub fn new(digraph: &Digraph, play: Play) -> Self {
        let successors = |v| Bits::of(digraph.successors(v).iter().map(|&next| next as usize));
        Self { successors: digraph.vertices().map(successors).collect(), play }
    }

    fn add(&self, token: usize, unvisited: Bits<N>, sums: &mut Sums<Layers<N, 2>>) {
        let (mut frontier, mut beyond) = (Bits::one(token), unvisited);
        while !frontier.is_empty() {
            frontier = frontier.union(|v| self.successors[v]) & beyond;
            beyond = beyond - frontier;
        }
        let reached = unvisited - beyond;
        if reached.is_empty() {
            return sums.add(self.play.end_value().0 as u32, []);
        }
        // The fewer replies a move leaves, the sooner it is settled.
        let size = reached.len() + 4 * (self.successors[token] & reached).len();
        sums.add(0, [(Layers([reached, Bits::one(token)]), size)]);
    }
}

impl<const N: usize> Space<N, 2> for Journeys<N> {
    /// The token is on the first of the vertices, and the others are unvisited.
    fn enter(&self, vertices: &[usize], sums: &mut Sums<Layers<N, 2>>) {
        self.add(vertices[0], Bits::of(vertices[1..].iter().copied()), sums);
    }

    fn options(
        &self,
        Layers([unvisited, token]): Layers<N, 2>,
        sums: &mut Sums<Layers<N, 2>>,
        _: &mut Poller,
    ) -> Result<()> {
        let steps = self.successors[token.first()] & unvisited;
        steps.for_each(|next| self.add(next, unvisited - Bits::one(next), sums));
        Ok(())
    }
}
