//! Serialises a graph, so that Python can pickle it.

use super::builder::Draft;
use super::interner::Interner;
use super::names::Names;
use super::{Graph, Vertex};
use crate::base::{Budget, Error, Result};

/// The names, the arcs with their repeats, and the undirected edges among those.
///
/// An arc is the numbers of its ends, each in four little-endian bytes.
pub(crate) type Snapshot = (Vec<String>, Vec<u8>, Vec<u8>);

impl Graph {
    pub fn snapshot(&self) -> Snapshot {
        let names = self.digraph.vertices().map(|v| self.name(v).into_owned()).collect();
        let arcs = self.digraph.arcs().chain(self.repeats.iter().copied());
        (names, packed(arcs), packed(self.undirected.iter().copied()))
    }

    pub fn from_snapshot((names, arcs, undirected): &Snapshot, budget: &Budget) -> Result<Self> {
        let mut interner = Interner::default();
        names.iter().try_for_each(|name| interner.intern(name, budget).map(drop))?;
        let (arcs, undirected) = (unpacked(arcs), unpacked(undirected));
        if arcs.iter().chain(&undirected).any(|&(a, b)| a.max(b) as usize >= interner.len()) {
            return Err(Error::input("the stored graph is damaged: an arc ends at no vertex"));
        }
        Draft { names: Names::Text(interner), batches: vec![arcs], undirected }.finish(budget)
    }
}

fn packed(arcs: impl Iterator<Item = (Vertex, Vertex)>) -> Vec<u8> {
    arcs.flat_map(<[_; 2]>::from).flat_map(Vertex::to_le_bytes).collect()
}

fn unpacked(bytes: &[u8]) -> Vec<(Vertex, Vertex)> {
    let arcs = bytes.as_chunks().0.as_chunks().0.iter();
    arcs.map(|&[tail, head]| (Vertex::from_le_bytes(tail), Vertex::from_le_bytes(head))).collect()
}
