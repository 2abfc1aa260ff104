//! Topological order, by Kahn's algorithm.

use crate::base::{Budget, Result};
use crate::graph::{Digraph, Vertex};

/// The vertices that no cycle leads to, in layers by the longest path that leads to them.
pub(super) struct TopologicalLayers {
    pub order: Vec<Vertex>,
    /// Layer `i` is `order[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
}

impl TopologicalLayers {
    pub fn of(digraph: &Digraph, budget: &Budget) -> Result<Self> {
        let count = digraph.vertex_count();
        let mut waiting = digraph.in_degrees(budget)?;
        budget.claim::<Vertex>(count)?;
        let mut order = Vec::with_capacity(count);
        order.extend(digraph.vertices().filter(|&v| waiting[v as usize] == 0));
        let mut poller = budget.counting("positions", Some(count as u64));
        let (mut starts, mut done) = (vec![0], 0);
        let (mut reached, mut next) = (Vec::new(), Vec::new());
        while done < order.len() {
            for run in digraph.fetching(&order[done..]) {
                reached.clear();
                for &v in run {
                    reached.extend_from_slice(digraph.successors(v));
                    poller.tick()?;
                }
                // There is no branch on a count, so that the cache misses overlap.
                let mut freed = 0;
                for at in 0..reached.len() {
                    let v = reached[at];
                    waiting[v as usize] -= 1;
                    reached[freed] = v;
                    freed += usize::from(waiting[v as usize] == 0);
                }
                next.extend_from_slice(&reached[..freed]);
            }
            done = order.len();
            starts.push(done as u32);
            order.append(&mut next);
        }
        Ok(Self { order, starts })
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[Vertex]> + ExactSizeIterator {
        self.starts.windows(2).map(|ends| &self.order[ends[0] as usize..ends[1] as usize])
    }
}
