//! An order in which to eliminate vertices, so that the tables of a count stay small.
//!
//! Eliminating a vertex leaves a table about its *bag*: the later vertices that it, or the
//! eliminated region around it, has an arc to or from.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashSet;

use crate::base::{Budget, Result};
use crate::graph::{Digraph, Vertex};

/// A vertex and its bag share the bits of one word.
const MAX_BAG: usize = 63;

pub(super) struct EliminationOrder {
    pub arcs: ArcIndex,
    pub steps: Vec<Elimination>,
    /// A rough guess at the rows of all the tables.
    pub rows: f64,
}

pub(super) struct Elimination {
    pub vertex: Vertex,
    /// In the order of their own elimination, so the table goes to the first.
    pub bag: Vec<Vertex>,
}

/// Tells quickly whether there is an arc, even at a vertex of huge degree.
pub(super) struct ArcIndex {
    /// Its rows are sorted.
    reversed: Digraph,
}

impl ArcIndex {
    pub fn has(&self, from: Vertex, to: Vertex) -> bool {
        self.reversed.successors(to).binary_search(&from).is_ok()
    }

    pub fn joins(&self, a: Vertex, b: Vertex) -> bool {
        self.has(a, b) || self.has(b, a)
    }
}

impl EliminationOrder {
    /// The cheapest order found, unless all are too wide. It tries the given order, least degree
    /// first (which suits trees), and sweeps from several starts (which suit meshes).
    pub fn best(digraph: &Digraph, budget: &Budget) -> Result<Option<Self>> {
        /// Another sweep is tried while it costs far less than the tables would.
        const ROWS_PER_VERTEX: f64 = 1e4;
        const MOST_SWEEPS: usize = 64;
        let order = digraph.vertex_count();
        budget.claim::<[u64; 32]>(order + digraph.arc_count() / 8)?;
        let arcs = ArcIndex { reversed: digraph.reversed(budget)? };
        let finder = OrderFinder { digraph, arcs: &arcs, budget };
        let mut best = (Vec::new(), f64::INFINITY);
        finder.improve(&mut best, Some(digraph.vertices().collect()))?;
        finder.improve(&mut best, finder.least_degree_first()?)?;
        let mut starts: Vec<_> = digraph.vertices().collect();
        starts.sort_by_key(|&v| finder.neighbours(v).count());
        for (tried, &start) in starts.iter().take(MOST_SWEEPS).enumerate() {
            if (tried * order) as f64 * ROWS_PER_VERTEX > best.1 {
                break;
            }
            finder.improve(&mut best, finder.sweep_from(start)?)?;
        }
        let (steps, rows) = best;
        Ok(rows.is_finite().then_some(Self { arcs, steps, rows }))
    }
}

struct OrderFinder<'a> {
    digraph: &'a Digraph,
    arcs: &'a ArcIndex,
    budget: &'a Budget,
}

impl OrderFinder<'_> {
    fn neighbours(&self, v: Vertex) -> impl Iterator<Item = Vertex> {
        let both = self.digraph.successors(v).iter().chain(self.arcs.reversed.successors(v));
        both.copied().filter(move |&other| other != v)
    }

    fn improve(
        &self,
        best: &mut (Vec<Elimination>, f64),
        sequence: Option<Vec<Vertex>>,
    ) -> Result<()> {
        let Some(sequence) = sequence else { return Ok(()) };
        self.plan(&sequence, best.1)?.into_iter().for_each(|better| *best = better);
        Ok(())
    }

    /// Grows one region, always by the vertex of its border that brings the fewest new ones there.
    fn sweep_from(&self, start: Vertex) -> Result<Option<Vec<Vertex>>> {
        let mut unseen: Vec<_> =
            self.digraph.vertices().map(|v| self.neighbours(v).count()).collect();
        let mut is_seen = vec![false; unseen.len()];
        let (mut sequence, mut border, mut poller) = (Vec::new(), Vec::new(), self.budget.poller());
        let mut reached = vec![start];
        while border.len() <= MAX_BAG {
            for v in reached.drain(..) {
                if !std::mem::replace(&mut is_seen[v as usize], true) {
                    self.neighbours(v).for_each(|next| unseen[next as usize] -= 1);
                    border.push(v);
                }
            }
            let Some(at) = (0..border.len()).min_by_key(|&at| unseen[border[at] as usize]) else {
                break;
            };
            let v = border.remove(at);
            sequence.push(v);
            reached.extend(self.neighbours(v));
            poller.tick()?;
        }
        Ok((sequence.len() == unseen.len()).then_some(sequence))
    }

    fn least_degree_first(&self) -> Result<Option<Vec<Vertex>>> {
        let vertices = self.digraph.vertices();
        let mut neighbours: Vec<HashSet<_>> =
            vertices.clone().map(|v| self.neighbours(v).collect()).collect();
        let mut queue: BinaryHeap<_> =
            vertices.map(|v| Reverse((neighbours[v as usize].len(), v))).collect();
        let (mut sequence, mut is_gone) = (Vec::new(), vec![false; neighbours.len()]);
        let mut poller = self.budget.poller();
        while let Some(Reverse((degree, v))) = queue.pop() {
            if is_gone[v as usize] || degree != neighbours[v as usize].len() {
                continue;
            }
            if degree > MAX_BAG {
                return Ok(None);
            }
            let bag = std::mem::take(&mut neighbours[v as usize]);
            for &member in &bag {
                let own = &mut neighbours[member as usize];
                own.remove(&v);
                own.extend(bag.iter().filter(|&&other| other != member));
                queue.push(Reverse((own.len(), member)));
                poller.tick()?;
            }
            is_gone[v as usize] = true;
            sequence.push(v);
        }
        Ok(Some(sequence))
    }

    /// The steps of `sequence` and their rows, unless those are `to_beat` or more.
    fn plan(&self, sequence: &[Vertex], to_beat: f64) -> Result<Option<(Vec<Elimination>, f64)>> {
        /// What each vertex that two tables share adds to the cost of joining them.
        const JOINING: f64 = 1.3;
        let mut positions = vec![0; sequence.len()];
        sequence.iter().zip(0u32..).for_each(|(&v, position)| positions[v as usize] = position);
        let mut inherited = vec![Vec::new(); sequence.len()];
        let (mut steps, mut rows, mut poller) = (Vec::new(), 0.0, self.budget.poller());
        for &vertex in sequence {
            let mut bag = std::mem::take(&mut inherited[vertex as usize]);
            let from_children = bag.len();
            bag.extend(
                self.neighbours(vertex)
                    .filter(|&v| positions[v as usize] > positions[vertex as usize]),
            );
            bag[..from_children].sort_unstable();
            let shared = bag[..from_children].windows(2).filter(|pair| pair[0] == pair[1]).count();
            bag.sort_unstable_by_key(|&v| positions[v as usize]);
            bag.dedup();
            if bag.len() > MAX_BAG {
                return Ok(None);
            }
            rows += self.rows_of(&bag) * JOINING.powi(shared.min(bag.len()) as i32);
            if rows >= to_beat {
                return Ok(None);
            }
            if let [parent, rest @ ..] = &bag[..] {
                inherited[*parent as usize].extend_from_slice(rest);
            }
            steps.push(Elimination { vertex, bag });
            poller.tick()?;
        }
        Ok(Some((steps, rows)))
    }

    /// A vertex is a member, absorbed or neither, and has less choice among neighbours.
    fn rows_of(&self, bag: &[Vertex]) -> f64 {
        let choices = |&v: &Vertex| {
            let neighbours = bag.iter().filter(|&&other| self.arcs.joins(v, other)).count();
            1.0 + 1.7 / (1.0 + neighbours as f64 / 4.0)
        };
        bag.iter().map(choices).product()
    }
}
