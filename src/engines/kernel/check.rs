//! The definition of a kernel, applied to a set. It shares nothing with the methods that find one.

use crate::base::Play;
use crate::graph::{Digraph, Vertex};

/// The first fault of each kind that keeps a set from being a kernel.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Faults {
    /// An arc between two members: the set is not stable.
    pub inner_arc: Option<(Vertex, Vertex)>,
    /// A vertex outside with no arc to a member: the set is not absorbing.
    pub unabsorbed: Option<Vertex>,
    /// A member with no move, which misère play removes from the graph.
    pub removed: Option<Vertex>,
}

impl Faults {
    pub fn of(digraph: &Digraph, play: Play, set: &[Vertex]) -> Self {
        let mut faults = Self::default();
        let is_removed = |v: Vertex| play == Play::Misere && digraph.successors(v).is_empty();
        let mut is_member = vec![false; digraph.vertex_count()];
        for &v in set {
            if is_removed(v) {
                faults.removed.get_or_insert(v);
            } else {
                is_member[v as usize] = true;
            }
        }
        for v in digraph.vertices().filter(|&v| !is_removed(v)) {
            let target = digraph.successors(v).iter().find(|&&to| is_member[to as usize]);
            match (is_member[v as usize], target) {
                (true, Some(&to)) => _ = faults.inner_arc.get_or_insert((v, to)),
                (false, None) => _ = faults.unabsorbed.get_or_insert(v),
                _ => {}
            }
        }
        faults
    }

    pub fn is_kernel(&self) -> bool {
        *self == Self::default()
    }
}
