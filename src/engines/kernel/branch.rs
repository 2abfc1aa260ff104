//! Exhaustive search of a small digraph, on sets of bits.
//!
//! A node is three sets, so there is nothing to undo, and all vertices count their options at once.
//! On digraphs with no structure for a SAT solver to learn, that is several times faster.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Sub};
use std::sync::Arc;

use super::search::SearchStep;
use crate::graph::{Digraph, Vertex};

/// The part of a search that is still to do.
pub(super) trait Branching: Send {
    /// Searches on to the next kernel, taking one from `steps_left` for each node.
    fn advance(&mut self, steps_left: &mut u64) -> SearchStep;

    /// Splits off the largest waiting branch for another thread, unless it is the only one.
    fn split(&mut self) -> Option<Box<dyn Branching>>;
}

/// The whole search, if the digraph is small enough for it.
pub(super) fn start(digraph: &Digraph) -> Option<Box<dyn Branching>> {
    Some(match digraph.vertex_count().div_ceil(64) {
        ..=1 => Box::new(BranchSearch::<1>::new(digraph)),
        2 => Box::new(BranchSearch::<2>::new(digraph)),
        3..=4 => Box::new(BranchSearch::<4>::new(digraph)),
        5..=6 => Box::new(BranchSearch::<6>::new(digraph)),
        7..=10 => Box::new(BranchSearch::<10>::new(digraph)),
        11..=16 => Box::new(BranchSearch::<16>::new(digraph)),
        _ => return None,
    })
}

struct BranchSearch<const WORDS: usize> {
    neighbours: Arc<[Neighbourhood<WORDS>]>,
    waiting: Vec<Node<WORDS>>,
}

/// The neighbours of a vertex, with the vertex itself in both sets.
#[derive(Clone, Copy)]
struct Neighbourhood<const WORDS: usize> {
    absorbers: VertexSet<WORDS>,
    absorbed: VertexSet<WORDS>,
}

#[derive(Clone, Copy)]
struct Node<const WORDS: usize> {
    members: VertexSet<WORDS>,
    /// The vertices that may yet become members.
    open: VertexSet<WORDS>,
    unabsorbed: VertexSet<WORDS>,
}

impl<const WORDS: usize> Branching for BranchSearch<WORDS> {
    fn advance(&mut self, steps_left: &mut u64) -> SearchStep {
        while *steps_left > 0 {
            let Some(node) = self.waiting.pop() else { return SearchStep::Exhausted };
            *steps_left -= 1;
            let Some(node) = self.propagate(node) else { continue };
            if node.unabsorbed.is_empty() {
                let mut kernel = Vec::new();
                node.members.for_each(|v| kernel.push(v as Vertex));
                return SearchStep::Found(kernel);
            }
            let v = self.branching_vertex(&node);
            self.waiting.push(Node { open: node.open - VertexSet::of(v), ..node });
            self.waiting.push(self.include(node, v));
        }
        SearchStep::Paused
    }

    fn split(&mut self) -> Option<Box<dyn Branching>> {
        let waiting = (self.waiting.len() > 1).then(|| vec![self.waiting.remove(0)])?;
        Some(Box::new(Self { neighbours: self.neighbours.clone(), waiting }))
    }
}

impl<const WORDS: usize> BranchSearch<WORDS> {
    fn new(digraph: &Digraph) -> Self {
        let alone = |v| Neighbourhood { absorbers: VertexSet::of(v), absorbed: VertexSet::of(v) };
        let mut neighbours: Vec<_> = (0..digraph.vertex_count()).map(alone).collect();
        let all = neighbours.iter().fold(VertexSet::EMPTY, |all, own| all | own.absorbed);
        let mut open = all;
        for (from, to) in digraph.arcs().map(|(from, to)| (from as usize, to as usize)) {
            neighbours[from].absorbers.insert(to);
            neighbours[to].absorbed.insert(from);
            if from == to {
                open = open - VertexSet::of(from);
            }
        }
        let root = Node { members: VertexSet::EMPTY, open, unabsorbed: all };
        Self { neighbours: neighbours.into(), waiting: vec![root] }
    }

    #[inline]
    fn include(&self, mut node: Node<WORDS>, v: usize) -> Node<WORDS> {
        let Neighbourhood { absorbers, absorbed } = self.neighbours[v];
        node.members.insert(v);
        Node {
            open: node.open - absorbers - absorbed,
            unabsorbed: node.unabsorbed - absorbed,
            ..node
        }
    }

    /// Includes each vertex that is the only possible absorber of another. `None` if some vertex
    /// has none.
    fn propagate(&self, mut node: Node<WORDS>) -> Option<Node<WORDS>> {
        loop {
            let [one, two] = self.with_options(node.open);
            if !(node.unabsorbed - one).is_empty() {
                return None;
            }
            let mut units = node.unabsorbed - two;
            if units.is_empty() {
                return Some(node);
            }
            while let Some(v) = units.first() {
                node = self.include(node, (self.neighbours[v].absorbers & node.open).first()?);
                units = units & node.unabsorbed;
            }
        }
    }

    /// The vertices with at least 1, 2, ... absorbers among `open`.
    #[inline]
    fn with_options<const MOST: usize>(&self, open: VertexSet<WORDS>) -> [VertexSet<WORDS>; MOST] {
        let mut at_least = [VertexSet::EMPTY; MOST];
        open.for_each(|v| {
            let absorbed = self.neighbours[v].absorbed;
            for count in (1..MOST).rev() {
                at_least[count] = at_least[count] | at_least[count - 1] & absorbed;
            }
            at_least[0] = at_least[0] | absorbed;
        });
        at_least
    }

    /// The vertex to branch on, by the rule of Jeroslow and Wang: each unabsorbed vertex votes for
    /// its options, with a weight that halves for each option that it has.
    fn branching_vertex(&self, node: &Node<WORDS>) -> usize {
        /// Once this many have few options, the rest are not worth asking.
        const ENOUGH_VOTERS: u32 = 12;
        const FULL_VOTE: u32 = 1 << 22;
        let [.., many] = self.with_options::<4>(node.open);
        let constrained = node.unabsorbed - many;
        let voters = if constrained.len() >= ENOUGH_VOTERS { constrained } else { node.unabsorbed };
        let mut votes = [[0u32; 64]; WORDS];
        let votes = votes.as_flattened_mut();
        voters.for_each(|voter| {
            let options = self.neighbours[voter].absorbers & node.open;
            let weight = FULL_VOTE.unbounded_shr(options.len()).max(1);
            options.for_each(|v| votes[v] += weight);
        });
        let mut best = (0, 0);
        node.open.for_each(|v| best = if votes[v] > best.0 { (votes[v], v) } else { best });
        best.1
    }
}

#[derive(Clone, Copy)]
struct VertexSet<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> VertexSet<WORDS> {
    const EMPTY: Self = Self([0; WORDS]);

    fn of(v: usize) -> Self {
        let mut set = Self::EMPTY;
        set.insert(v);
        set
    }

    fn insert(&mut self, v: usize) {
        self.0[v / 64] |= 1 << (v % 64);
    }

    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// One bit for each word that is not empty, which saves a mispredicted branch for each word.
    #[inline]
    fn occupied(&self) -> u32 {
        (0..WORDS).fold(0, |bits, at| bits | u32::from(self.0[at] != 0) << at)
    }

    #[inline]
    fn first(self) -> Option<usize> {
        let at = self.occupied().trailing_zeros() as usize;
        Some(64 * at + self.0.get(at)?.trailing_zeros() as usize)
    }

    #[inline]
    fn for_each(mut self, mut visit: impl FnMut(usize)) {
        let mut occupied = self.occupied();
        while occupied != 0 {
            let at = occupied.trailing_zeros() as usize;
            let word = self.0[at];
            self.0[at] = word & (word - 1);
            occupied ^= u32::from(self.0[at] == 0) << at;
            visit(64 * at + word.trailing_zeros() as usize);
        }
    }
}

impl<const WORDS: usize> BitAnd for VertexSet<WORDS> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl<const WORDS: usize> BitOr for VertexSet<WORDS> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl<const WORDS: usize> Sub for VertexSet<WORDS> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(from_fn(|at| self.0[at] & !other.0[at]))
    }
}
