//! Shared, reduced decision diagrams that lead from a column of digits to a state.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::{Numeration, Track};

/// A branch on the digit of one track, or a leaf, which is a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Node(u32);

/// Room for the children of a branch, of which only the first `radix` count.
pub(super) type Children = [Node; Numeration::MAX_RADIX];
pub(super) const NO_CHILDREN: Children = [Node(0); Numeration::MAX_RADIX];

impl Node {
    const LEAF: u32 = 1 << 31;

    pub fn leaf(state: usize) -> Self {
        Self(state as u32 | Self::LEAF)
    }

    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    /// The state of a leaf.
    pub fn state(self) -> usize {
        debug_assert!(self.is_leaf());
        (self.0 & !Self::LEAF) as usize
    }

    /// The number of a branch. Its children have lower numbers.
    pub fn index(self) -> usize {
        debug_assert!(!self.is_leaf());
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Diagrams {
    radix: usize,
    tracks: Vec<Track>,
    children: Vec<Node>,
}

impl Diagrams {
    pub fn new(radix: usize) -> Self {
        Self { radix, tracks: Vec::new(), children: Vec::new() }
    }

    /// How many branches there are.
    pub fn len(&self) -> usize {
        self.tracks.len()
    }

    /// Each branch, after its children.
    pub fn branches(&self) -> impl Iterator<Item = (Track, &[Node])> {
        self.tracks.iter().copied().zip(self.children.chunks_exact(self.radix))
    }

    /// The track that `node` reads, unless it is a leaf.
    #[inline]
    pub fn track(&self, node: Node) -> Option<Track> {
        self.tracks.get(node.0 as usize).copied()
    }

    /// The same, with a leaf after all tracks.
    #[inline]
    pub fn level(&self, node: Node) -> Track {
        self.track(node).unwrap_or(Track::MAX)
    }

    #[inline]
    pub fn children(&self, branch: Node) -> &[Node] {
        &self.children[branch.index() * self.radix..][..self.radix]
    }

    /// Where `digit` on `track` leads. `node` reads no earlier track.
    #[inline]
    pub fn child(&self, node: Node, track: Track, digit: usize) -> Node {
        if self.level(node) == track { self.children(node)[digit] } else { node }
    }

    /// Renames the tracks, keeping their order.
    pub fn rename(&mut self, name: impl Fn(Track) -> Track) {
        self.tracks.iter_mut().for_each(|track| *track = name(*track));
    }
}

/// Makes diagrams in which no two nodes mean the same.
pub(super) struct Builder {
    pub diagrams: Diagrams,
    unique: HashTable<Node>,
}

impl Builder {
    pub fn new(radix: usize) -> Self {
        Self { diagrams: Diagrams::new(radix), unique: HashTable::new() }
    }

    pub fn radix(&self) -> usize {
        self.diagrams.radix
    }

    pub fn clear(&mut self) {
        self.diagrams.tracks.clear();
        self.diagrams.children.clear();
        self.unique.clear();
    }

    #[inline]
    pub fn branch(&mut self, track: Track, children: &Children) -> Node {
        let Self { diagrams, unique } = self;
        let children = &children[..diagrams.radix];
        if children[1..].iter().all(|&child| child == children[0]) {
            return children[0];
        }
        let is_same = |&node: &Node| {
            diagrams.level(node) == track && diagrams.children(node).iter().eq(children)
        };
        let key = hash(track, children);
        if let Some(&node) = unique.find(key, is_same) {
            return node;
        }
        let node = Node(diagrams.len() as u32);
        diagrams.tracks.push(track);
        diagrams.children.extend_from_slice(children);
        unique.insert_unique(key, node, |&it| hash(diagrams.level(it), diagrams.children(it)));
        node
    }

    pub fn finish(self) -> Diagrams {
        self.diagrams
    }
}

#[inline]
fn hash(track: Track, children: &[Node]) -> u64 {
    let mix = |sum: u64, child: &Node| sum.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ u64::from(child.0);
    FixedState::default().hash_one(children.iter().fold(u64::from(track), mix))
}
