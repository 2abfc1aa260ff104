//! Strongly connected components, by Tarjan's algorithm on an explicit stack.

use super::{Digraph, Vertex};
use crate::base::{Budget, Result};

/// The strong components of a digraph.
pub(crate) struct Components {
    members: Vec<Vertex>,
    /// Component `c` is `members[starts[c]..starts[c + 1]]`.
    starts: Vec<u32>,
    index: Vec<u32>,
}

impl Components {
    /// The components in reverse topological order, so sinks come first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[Vertex]> + ExactSizeIterator {
        self.starts.windows(2).map(|ends| &self.members[ends[0] as usize..ends[1] as usize])
    }

    /// The index of `v`'s component in [`Components::iter`].
    pub fn index_of(&self, v: Vertex) -> u32 {
        self.index[v as usize]
    }
}

const UNSEEN: u32 = 0;
const ASSIGNED: u32 = u32::MAX;

/// A frame of the depth-first search.
struct Frame {
    vertex: Vertex,
    /// How many of its successors have been visited.
    done: u32,
    /// Its position on Tarjan's stack, from 1, which serves as its preorder number.
    height: u32,
}

impl Digraph {
    pub fn strong_components(&self, budget: &Budget) -> Result<Components> {
        let count = self.vertex_count();
        budget.claim::<[u32; 4]>(count)?;
        let mut poller = budget.poller();
        let (mut members, mut starts) = (Vec::with_capacity(count), vec![0]);
        let mut index = vec![0; count];
        // The low-link of a vertex on the stack: the least height that it is known to reach.
        let mut low = vec![UNSEEN; count];
        let (mut stack, mut path) = (Vec::new(), Vec::<Frame>::new());
        for root in self.vertices() {
            let mut entering = (low[root as usize] == UNSEEN).then_some(root);
            loop {
                poller.tick()?;
                if let Some(vertex) = entering.take() {
                    stack.push(vertex);
                    low[vertex as usize] = stack.len() as u32;
                    path.push(Frame { vertex, done: 0, height: stack.len() as u32 });
                }
                let Some(frame) = path.last_mut() else { break };
                let v = frame.vertex as usize;
                match self.successors(frame.vertex).get(frame.done as usize) {
                    Some(&next) if low[next as usize] == UNSEEN => entering = Some(next),
                    Some(&next) => {
                        low[v] = low[v].min(low[next as usize]);
                        frame.done += 1;
                    }
                    None => {
                        if low[v] == frame.height {
                            for member in stack.drain(frame.height as usize - 1..) {
                                low[member as usize] = ASSIGNED;
                                index[member as usize] = starts.len() as u32 - 1;
                                members.push(member);
                            }
                            starts.push(members.len() as u32);
                        }
                        path.pop();
                    }
                }
            }
        }
        Ok(Components { members, starts, index })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::graph::testing::digraphs;

    fn reaches(digraph: &Digraph, from: Vertex, to: Vertex) -> bool {
        let mut seen = vec![from];
        for at in 0.. {
            let Some(&v) = seen.get(at) else { break };
            for next in digraph.successors(v) {
                if !seen.contains(next) {
                    seen.push(*next);
                }
            }
        }
        seen.contains(&to)
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(200))]

        #[test]
        fn components_are_mutual_reach_with_sinks_first(digraph in digraphs(10)) {
            let components = digraph.strong_components(&Budget::new()).unwrap();
            for a in digraph.vertices() {
                let own = components.iter().nth(components.index_of(a) as usize).unwrap();
                for b in digraph.vertices() {
                    prop_assert_eq!(own.contains(&b), reaches(&digraph, a, b) && reaches(&digraph, b, a));
                }
            }
            prop_assert!(digraph.arcs().all(|(a, b)| components.index_of(a) >= components.index_of(b)));
        }
    }
}
