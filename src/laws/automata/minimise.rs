//! Moore's minimisation, on decision diagrams.

use super::diagram::{Builder, NO_CHILDREN, Node};
use super::{Automaton, Effort, Map};
use crate::base::Result;

impl Automaton {
    /// Merges the states that accept the same words, and numbers the rest as a search meets them.
    pub(super) fn minimised(self, effort: &mut Effort) -> Result<Self> {
        let mut classes: Vec<_> = self.accepts.iter().map(|&it| usize::from(it)).collect();
        let mut count = 1 + usize::from(self.accepts.contains(&!self.accepts[0]));
        let mut builder = Builder::new(self.numeration.radix());
        let mut images = Vec::with_capacity(self.diagrams.len());
        let mut signatures = Map::default();
        while count < self.states() {
            // With classes for leaves, two states move alike if their diagrams become one node.
            builder.clear();
            images.clear();
            let image = |node: Node, images: &[Node]| {
                if node.is_leaf() {
                    Node::leaf(classes[node.state()])
                } else {
                    images[node.index()]
                }
            };
            let mut mapped = NO_CHILDREN;
            for (track, children) in self.diagrams.branches() {
                effort.spend(1)?;
                for (to, &child) in mapped.iter_mut().zip(children) {
                    *to = image(child, &images);
                }
                images.push(builder.branch(track, &mapped));
            }
            signatures.clear();
            let refined = self.roots.iter().zip(&classes).map(|(&root, &class)| {
                let fresh = signatures.len();
                *signatures.entry((class as u32, image(root, &images))).or_insert(fresh)
            });
            classes = refined.collect();
            if std::mem::replace(&mut count, signatures.len()) == count {
                break;
            }
        }
        effort.spend(self.diagrams.len() + 20)?;
        builder.clear();
        let mut quotient = Quotient {
            old: &self,
            numbers: vec![None; count.max(2)],
            members: Vec::new(),
            images: vec![None; self.diagrams.len()],
            classes,
            builder,
        };
        quotient.copy(Node::leaf(0));
        let mut roots = Vec::new();
        while let Some(&member) = quotient.members.get(roots.len()) {
            roots.push(quotient.copy(self.roots[member]));
        }
        let accepts = quotient.members.iter().map(|&member| self.accepts[member]).collect();
        Ok(Self { diagrams: quotient.builder.finish(), roots, accepts, ..self })
    }
}

struct Quotient<'a> {
    old: &'a Automaton,
    classes: Vec<usize>,
    /// The new state of each class, and one old state for each new one.
    numbers: Vec<Option<usize>>,
    members: Vec<usize>,
    images: Vec<Option<Node>>,
    builder: Builder,
}

impl Quotient<'_> {
    fn copy(&mut self, node: Node) -> Node {
        let Some(track) = self.old.diagrams.track(node) else {
            return Node::leaf(*self.numbers[self.classes[node.state()]].get_or_insert_with(
                || {
                    self.members.push(node.state());
                    self.members.len() - 1
                },
            ));
        };
        if let Some(image) = self.images[node.index()] {
            return image;
        }
        let mut children = NO_CHILDREN;
        for (to, &child) in children.iter_mut().zip(self.old.diagrams.children(node)) {
            *to = self.copy(child);
        }
        *self.images[node.index()].insert(self.builder.branch(track, &children))
    }
}
