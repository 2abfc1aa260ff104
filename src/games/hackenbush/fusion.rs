//! Values of green Hackenbush in linear time, by the two principles of *Winning Ways*.
//!
//! Fusion: the vertices of a cycle can be merged, which turns its edges into loops worth 1 each.
//! Colon: a branch worth `g` on top of a bridge makes a stalk worth `g + 1`.
//!
//! One depth-first search from the ground finds the bridges, by Tarjan's low points, and applies
//! both. For example, a triangle on top of one edge fuses to three loops, worth 1 ^ 1 ^ 1 = 1, and
//! the bridge below it makes that 2.

use crate::base::{Budget, Nimber, Result, Walk};

/// A graph with loops and parallel edges, which stands on some of its vertices.
pub(super) struct Figure {
    /// The ends of each edge, where every vertex on the ground is the one vertex `ground`.
    ends: Vec<[usize; 2]>,
    ground: usize,
    /// The edges at vertex `v` are `incident[starts[v]..starts[v + 1]]`. A loop is listed once.
    starts: Vec<usize>,
    incident: Vec<usize>,
}

impl Figure {
    /// `ground` is ascending.
    pub fn new(
        order: usize,
        edges: &[[usize; 2]],
        ground: &[usize],
        budget: &Budget,
    ) -> Result<Self> {
        budget.claim::<usize>(order + 4 * edges.len())?;
        let root = ground.first().copied().unwrap_or(order);
        let merged = |vertex| if ground.binary_search(&vertex).is_ok() { root } else { vertex };
        let ends: Vec<_> = edges.iter().map(|ends| ends.map(merged)).collect();
        let distinct = |[a, b]: [usize; 2]| [a, b].into_iter().take(1 + usize::from(a != b));
        let mut starts = vec![0; order + 2];
        ends.iter().copied().flat_map(distinct).for_each(|vertex| starts[vertex] += 1);
        (0..=order).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
        let mut incident = vec![0; starts[order]];
        for (edge, &ends) in ends.iter().enumerate() {
            for vertex in distinct(ends) {
                starts[vertex] -= 1;
                incident[starts[vertex]] = edge;
            }
        }
        Ok(Self { ends, ground: root, starts, incident })
    }

    /// The edges at a vertex. Those at any vertex on the ground are listed under the first.
    pub fn edges_at(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.incident[self.starts[vertex]..self.starts[vertex + 1]].iter().copied()
    }

    fn other_end(&self, edge: usize, from: usize) -> usize {
        self.ends[edge][0] ^ self.ends[edge][1] ^ from
    }

    /// Visits those of `cuts` that leave the figure worth `target`. All bridges together take
    /// linear time, and an edge on a cycle may take that alone.
    pub fn cuts_worth(
        &self,
        stands: impl Fn(usize) -> bool,
        cuts: impl Iterator<Item = usize>,
        target: Nimber,
        budget: &Budget,
        mut visit: impl FnMut(usize) -> Walk,
    ) -> Walk {
        let fusion = Fusion::of(self, &stands, budget)?;
        let changes = fusion.changes_for(target);
        // A value has the parity of the number of edges, and nothing falls when a cycle is cut.
        let is_odd_change = (fusion.value() + target).0 % 2 == 1;
        for edge in cuts {
            let [lower, upper] = fusion.in_order(self.ends[edge]);
            let is_worth = match changes[lower] {
                None | Some(0) => false,
                Some(_) if lower != upper && fusion.nodes[upper].bridge == Some(edge) => {
                    changes[upper].is_none()
                }
                Some(_) => {
                    let still_stands = |other| other != edge && stands(other);
                    is_odd_change && Fusion::of(self, still_stands, budget)?.value() == target
                }
            };
            if is_worth {
                visit(edge)?;
            }
        }
        Ok(())
    }
}

/// A depth-first tree of a figure, with the value of what each vertex carries.
pub(super) struct Fusion {
    nodes: Vec<Node>,
    /// The vertices as they were reached, from the ground.
    reached: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// When the vertex was reached, from 1.
    time: usize,
    /// The earliest time that its subtree has an edge to.
    low: usize,
    parent: usize,
    /// The edge to its parent, if that is on no cycle.
    bridge: Option<usize>,
    /// The value of its subtree, with each edge on a cycle counted as a loop.
    carried: u64,
}

impl Fusion {
    pub fn of(figure: &Figure, stands: impl Fn(usize) -> bool, budget: &Budget) -> Result<Self> {
        budget.claim::<Node>(2 * figure.starts.len())?;
        let (mut nodes, mut reached) =
            (vec![Node::default(); figure.starts.len()], vec![figure.ground]);
        nodes[figure.ground] = Node { time: 1, low: 1, ..Node::default() };
        let mut stack = vec![(figure.ground, None, figure.edges_at(figure.ground))];
        let mut poller = budget.poller();
        while let Some(&mut (vertex, parent_edge, ref mut edges)) = stack.last_mut() {
            poller.tick()?;
            let Some(edge) = edges.find(|&edge| stands(edge) && Some(edge) != parent_edge) else {
                stack.pop();
                let Node { time, low, parent, carried, .. } = nodes[vertex];
                if parent_edge.is_some() {
                    nodes[vertex].bridge = parent_edge.filter(|_| low == time);
                    nodes[parent].low = nodes[parent].low.min(low);
                    nodes[parent].carried ^= if low == time { carried + 1 } else { carried ^ 1 };
                }
                continue;
            };
            let next = figure.other_end(edge, vertex);
            if nodes[next].time == 0 {
                reached.push(next);
                let time = reached.len();
                nodes[next] = Node { time, low: time, parent: vertex, ..Node::default() };
                stack.push((next, Some(edge), figure.edges_at(next)));
            } else if nodes[next].time <= nodes[vertex].time {
                nodes[vertex].low = nodes[vertex].low.min(nodes[next].time);
                nodes[vertex].carried ^= 1;
            }
        }
        budget.poll()?;
        Ok(Self { nodes, reached })
    }

    pub fn value(&self) -> Nimber {
        Nimber(self.nodes[self.reached[0]].carried)
    }

    fn in_order(&self, [a, b]: [usize; 2]) -> [usize; 2] {
        if self.nodes[a].time <= self.nodes[b].time { [a, b] } else { [b, a] }
    }

    /// For each vertex, the nimber to add there to make the figure worth `target`. There is none
    /// above a bridge that must be cut.
    fn changes_for(&self, target: Nimber) -> Vec<Option<u64>> {
        let mut changes = vec![None; self.nodes.len()];
        changes[self.reached[0]] = Some((self.value() + target).0);
        for &vertex in &self.reached[1..] {
            let Node { parent, bridge, carried, .. } = self.nodes[vertex];
            changes[vertex] = changes[parent].and_then(|change| match bridge {
                Some(_) => Some(((carried + 1) ^ change).checked_sub(1)? ^ carried),
                None => Some(change),
            });
        }
        changes
    }
}
