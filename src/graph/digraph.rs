//! The compact digraph that every engine reads.

use std::hint::black_box;
use std::ops::Range;

use super::builder::Arcs;
use super::rows;
use crate::base::{Budget, Error, Result};

/// A vertex, counted from 0.
pub(crate) type Vertex = u32;

/// The most vertices, and the most arcs, in one graph. Engines use larger numbers as sentinels.
pub(crate) const MAX_SIZE: usize = 4_000_000_000;

/// Fails if a graph cannot have `count` of `things`: "vertices" or "arcs".
pub(crate) fn check_size(count: usize, things: &str) -> Result<()> {
    if count > MAX_SIZE {
        return Err(Error::too_large(format!("a graph can have at most {MAX_SIZE} {things}")));
    }
    Ok(())
}

/// Vertices and distinct arcs, in compressed sparse rows. Successors keep their input order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Digraph {
    /// The successors of `v` are `targets[starts[v]..starts[v + 1]]`.
    starts: Vec<u32>,
    targets: Vec<Vertex>,
}

impl Digraph {
    /// The digraph with these arcs, whose ends must be below `vertices`.
    pub fn from_arcs(
        vertices: usize,
        arcs: Vec<(Vertex, Vertex)>,
        budget: &Budget,
    ) -> Result<Self> {
        Ok(Self::with_repeats(vertices, vec![arcs], budget)?.0)
    }

    /// The digraph in which the successors of `v` are `targets[starts[v]..starts[v + 1]]`.
    pub fn from_rows(
        mut starts: Vec<u32>,
        mut targets: Vec<Vertex>,
        budget: &Budget,
    ) -> Result<Self> {
        check_size(starts.len() - 1, "vertices")?;
        check_size(targets.len(), "arcs")?;
        rows::remove_repeats(&mut starts, &mut targets, budget)?;
        Ok(Self { starts, targets })
    }

    /// The digraph with these successors for each vertex in turn, none of them given twice.
    pub fn from_distinct(
        rows: impl Iterator<Item = impl Iterator<Item = Vertex>>,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut starts, mut targets, mut poller) = (vec![0], Vec::new(), budget.poller());
        for row in rows {
            targets.extend(row);
            check_size(targets.len(), "arcs")?;
            starts.push(targets.len() as u32);
            poller.tick()?;
        }
        Ok(Self { starts, targets })
    }

    /// The digraph with the arcs of all `batches`, and the duplicate arcs that were dropped.
    pub(super) fn with_repeats(
        vertices: usize,
        batches: Vec<Arcs>,
        budget: &Budget,
    ) -> Result<(Self, Arcs)> {
        let count = batches.iter().map(Vec::len).sum();
        let (starts, targets) = rows::sort(vertices, count, &batches[..], budget)?;
        drop(batches);
        let mut digraph = Self { starts, targets };
        let repeats = rows::remove_repeats(&mut digraph.starts, &mut digraph.targets, budget)?;
        Ok((digraph, repeats))
    }

    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn arc_count(&self) -> usize {
        self.targets.len()
    }

    #[inline]
    pub fn vertices(&self) -> Range<Vertex> {
        0..self.vertex_count() as Vertex
    }

    #[inline]
    pub fn successors(&self, v: Vertex) -> &[Vertex] {
        &self.targets[self.row(v)]
    }

    #[inline]
    fn row(&self, v: Vertex) -> Range<usize> {
        self.starts[v as usize] as usize..self.starts[v as usize + 1] as usize
    }

    /// `vertices` in short runs, each with its successor lists prefetched into the cache.
    ///
    /// A loop over scattered rows takes its cache misses one at a time, since it branches on their
    /// lengths. The loads here have no such branch between them, so their misses overlap.
    pub fn fetching<'a>(&self, vertices: &'a [Vertex]) -> impl Iterator<Item = &'a [Vertex]> {
        const RUN: usize = 128;
        vertices.chunks(RUN).inspect(|run| {
            let first = |&v: &Vertex| self.targets.get(self.starts[v as usize] as usize);
            black_box(run.iter().filter_map(first).fold(0, |all, to| all | to));
        })
    }

    /// Every arc, row by row.
    pub fn arcs(&self) -> impl Iterator<Item = (Vertex, Vertex)> {
        self.vertices().flat_map(|from| self.successors(from).iter().map(move |&to| (from, to)))
    }

    /// For each vertex, how many arcs lead to it.
    pub fn in_degrees(&self, budget: &Budget) -> Result<Vec<u32>> {
        budget.claim::<u32>(self.vertex_count())?;
        let mut degrees = vec![0; self.vertex_count()];
        for targets in self.targets.chunks(1 << 16) {
            targets.iter().for_each(|&to| degrees[to as usize] += 1);
            budget.poll()?;
        }
        Ok(degrees)
    }

    /// The digraph with every arc turned around, whose successors are the predecessors here.
    pub fn reversed(&self, budget: &Budget) -> Result<Self> {
        let turned = rows::ReversedArcs(self);
        let (starts, targets) = rows::sort(self.vertex_count(), self.arc_count(), &turned, budget)?;
        Ok(Self { starts, targets })
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use proptest::prelude::*;

    use super::*;

    pub fn digraph(vertices: usize, arcs: &[(Vertex, Vertex)]) -> Digraph {
        Digraph::from_arcs(vertices, arcs.to_vec(), &Budget::new()).unwrap()
    }

    /// Digraphs of 1 to `most` vertices: sparse and dense, from acyclic to full of cycles.
    pub fn digraphs(most: u32) -> impl Strategy<Value = Digraph> {
        (1..=most, 1..6usize, prop::sample::select(&[0, 1, 3, 16][..])).prop_flat_map(
            |(n, density, cyclicity)| {
                let arcs = prop::collection::vec((0..n, 0..n, 0..16), 0..=density * n as usize);
                arcs.prop_map(move |arcs| {
                    let arcs = arcs.into_iter().filter_map(|(a, b, roll)| match roll < cyclicity {
                        true => Some((a, b)),
                        false => (a != b).then_some((a.max(b), a.min(b))),
                    });
                    digraph(n as usize, &arcs.collect::<Vec<_>>())
                })
            },
        )
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(100))]

        #[test]
        fn rows_hold_first_copies_in_order(arcs in prop::collection::vec((0..4u32, 0..50u32), 0..200)) {
            let batches = arcs.chunks(17).map(<[_]>::to_vec).collect();
            let (built, repeats) = Digraph::with_repeats(50, batches, &Budget::new()).unwrap();
            let mut plain = Vec::new();
            arcs.iter().for_each(|arc| if !plain.contains(arc) { plain.push(*arc) });
            plain.sort_by_key(|&(from, _)| from);
            prop_assert_eq!(built.arcs().collect::<Vec<_>>(), &plain[..]);
            prop_assert_eq!(repeats.len(), arcs.len() - plain.len());

            let mut turned: Vec<_> = plain.iter().map(|&(from, to)| (to, from)).collect();
            turned.sort_unstable();
            prop_assert_eq!(built.reversed(&Budget::new()).unwrap().arcs().collect::<Vec<_>>(), turned);
        }
    }
}
