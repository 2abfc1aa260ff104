//! "There exists", by the subset construction.

use super::diagram::{Builder, NO_CHILDREN, Node};
use super::{Automaton, Effort, Map, Track, within_limit};
use crate::base::Result;

impl Automaton {
    /// The tuples that some numbers on the `hidden` tracks complete to a member.
    pub fn project(&self, hidden: &[Track], effort: &mut Effort) -> Result<Self> {
        let mut subsets = Subsets {
            old: self,
            hidden,
            sinks: [false, true].map(|accepts| self.sink(accepts).map(Node::leaf)),
            builder: Builder::new(self.numeration.radix()),
            known: Map::default(),
            states: Vec::new(),
        };
        subsets.diagram(self.after_hidden_digits(hidden), effort)?;
        let (mut roots, mut accepts) = (Vec::new(), Vec::new());
        while let Some(members) = subsets.states.get_mut(roots.len()).map(std::mem::take) {
            accepts.push(members.iter().any(|member| self.accepts[member.state()]));
            let nodes = members.iter().map(|member| self.roots[member.state()]).collect();
            roots.push(subsets.diagram(nodes, effort)?);
            within_limit(subsets.states.len())?;
        }
        let tracks = self.tracks.iter().copied().filter(|track| !hidden.contains(track)).collect();
        let diagrams = subsets.builder.finish();
        Self { numeration: self.numeration, tracks, diagrams, roots, accepts }.minimised(effort)
    }

    /// The states that are reached while all other tracks are 0: a hidden number may be the longest.
    fn after_hidden_digits(&self, hidden: &[Track]) -> Vec<Node> {
        let mut seen = Map::default();
        let mut stack = vec![Node::leaf(0)];
        while let Some(node) = stack.pop() {
            if seen.insert(node, ()).is_none() {
                match self.diagrams.track(node) {
                    None => stack.push(self.roots[node.state()]),
                    Some(it) if hidden.contains(&it) => stack.extend(self.diagrams.children(node)),
                    Some(_) => stack.push(self.diagrams.children(node)[0]),
                }
            }
        }
        seen.into_keys().filter(|node| node.is_leaf()).collect()
    }
}

struct Subsets<'a> {
    old: &'a Automaton,
    hidden: &'a [Track],
    /// The leaves that reject everything and that accept everything.
    sinks: [Option<Node>; 2],
    builder: Builder,
    known: Map<Vec<Node>, Node>,
    states: Vec<Vec<Node>>,
}

impl Subsets<'_> {
    /// The diagram that follows all of `nodes` at once.
    fn diagram(&mut self, mut nodes: Vec<Node>, effort: &mut Effort) -> Result<Node> {
        effort.spend(2 + nodes.len() / 2)?;
        nodes.retain(|&node| Some(node) != self.sinks[0]);
        if let Some(all) = self.sinks[1].filter(|all| nodes.contains(all)) {
            nodes = vec![all];
        }
        nodes.sort_unstable();
        nodes.dedup();
        if let Some(&node) = self.known.get(&nodes) {
            return Ok(node);
        }
        let (old, radix) = (&self.old.diagrams, self.builder.radix());
        let after = |track, digit| nodes.iter().map(move |&node| old.child(node, track, digit));
        let node = match nodes.iter().filter_map(|&node| old.track(node)).min() {
            None => {
                self.states.push(nodes.clone());
                Node::leaf(self.states.len() - 1)
            }
            Some(track) if self.hidden.contains(&track) => {
                let mut all = Vec::with_capacity(radix * nodes.len());
                (0..radix).for_each(|digit| all.extend(after(track, digit)));
                self.diagram(all, effort)?
            }
            Some(track) => {
                let mut children = NO_CHILDREN;
                for (digit, child) in children[..radix].iter_mut().enumerate() {
                    *child = self.diagram(after(track, digit).collect(), effort)?;
                }
                self.builder.branch(track, &children)
            }
        };
        self.known.insert(nodes, node);
        Ok(node)
    }
}
