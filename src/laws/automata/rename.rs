//! Moving a set to other tracks.

use super::diagram::{Builder, NO_CHILDREN, Node};
use super::{Automaton, Effort, Map, Track, union};
use crate::base::Result;

impl Automaton {
    /// The same set with each track on `name(track)`. Tracks that get one name hold one number.
    pub fn renamed(&self, name: impl Fn(Track) -> Track, effort: &mut Effort) -> Result<Self> {
        let names: Vec<_> = self.tracks.iter().map(|&track| name(track)).collect();
        if names.is_sorted_by(|a, b| a < b) {
            let mut same = Self { tracks: names, ..self.clone() };
            same.diagrams.rename(name);
            return Ok(same);
        }
        let tracks = union(&names, &[]);
        let mut reorder = Reorder {
            name: &name,
            rest: Builder::new(self.numeration.radix()),
            builder: Builder::new(self.numeration.radix()),
            fixed: Map::default(),
            known: Map::default(),
        };
        // The old branches are all distinct, so they keep their numbers.
        let mut copy = NO_CHILDREN;
        for (track, children) in self.diagrams.branches() {
            copy[..children.len()].copy_from_slice(children);
            reorder.rest.branch(track, &copy);
        }
        let roots = self.roots.iter().map(|&root| reorder.diagram(root, &tracks, effort));
        let roots = roots.collect::<Result<_>>()?;
        let (diagrams, accepts) = (reorder.builder.finish(), self.accepts.clone());
        Self { numeration: self.numeration, tracks, diagrams, roots, accepts }.minimised(effort)
    }
}

struct Reorder<'a> {
    name: &'a dyn Fn(Track) -> Track,
    /// Diagrams on the old tracks: what is left to read once some digits are known.
    rest: Builder,
    builder: Builder,
    fixed: Map<(Node, Track, usize), Node>,
    known: Map<Node, Node>,
}

impl Reorder<'_> {
    /// `node` of `rest`, as a diagram that reads the new `tracks`.
    fn diagram(&mut self, node: Node, tracks: &[Track], effort: &mut Effort) -> Result<Node> {
        if node.is_leaf() {
            return Ok(node);
        }
        if let Some(&image) = self.known.get(&node) {
            return Ok(image);
        }
        let mut children = NO_CHILDREN;
        for (digit, child) in children[..self.builder.radix()].iter_mut().enumerate() {
            let rest = self.fix(node, tracks[0], digit, effort)?;
            *child = self.diagram(rest, &tracks[1..], effort)?;
        }
        let image = self.builder.branch(tracks[0], &children);
        self.known.insert(node, image);
        Ok(image)
    }

    /// What is left of `node` if the new track `new` has `digit`.
    fn fix(&mut self, node: Node, new: Track, digit: usize, effort: &mut Effort) -> Result<Node> {
        let Some(track) = self.rest.diagrams.track(node) else { return Ok(node) };
        if (self.name)(track) == new {
            return self.fix(self.rest.diagrams.children(node)[digit], new, digit, effort);
        }
        if let Some(&rest) = self.fixed.get(&(node, new, digit)) {
            return Ok(rest);
        }
        effort.spend(self.rest.radix())?;
        let mut children = NO_CHILDREN;
        for (own, child) in children[..self.rest.radix()].iter_mut().enumerate() {
            *child = self.fix(self.rest.diagrams.children(node)[own], new, digit, effort)?;
        }
        let rest = self.rest.branch(track, &children);
        self.fixed.insert((node, new, digit), rest);
        Ok(rest)
    }
}
