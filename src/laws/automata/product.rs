//! `and`, `or` and `not`, by running two automata side by side.

use super::diagram::{Builder, NO_CHILDREN, Node};
use super::{Automaton, Effort, Map, union, within_limit};
use crate::base::Result;

/// A truth table, whose bit `2 * a + b` is the result for `a` and `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Connective(u8);

impl Connective {
    pub const AND: Self = Self(0b1000);
    pub const AND_NOT: Self = Self(0b0100);
    #[cfg(test)]
    pub const OR: Self = Self(0b1110);

    fn of(self, a: bool, b: bool) -> bool {
        self.0 >> (2 * u8::from(a) + u8::from(b)) & 1 == 1
    }
}

impl Automaton {
    pub fn combine(
        &self,
        other: &Self,
        connective: Connective,
        effort: &mut Effort,
    ) -> Result<Self> {
        // Where one accepts and the other need not, nothing has checked the digits of the other.
        let is_checked = |track: &u32| {
            (!connective.of(true, false) || self.tracks.contains(track))
                && (!connective.of(false, true) || other.tracks.contains(track))
        };
        let product = self.product(other, connective, effort)?;
        let unchecked: Vec<_> =
            product.tracks.iter().copied().filter(|it| !is_checked(it)).collect();
        product.well_formed_on(&unchecked, effort)
    }

    pub fn complement(&self, effort: &mut Effort) -> Result<Self> {
        let mut opposite = self.clone();
        opposite.accepts.iter_mut().for_each(|accepts| *accepts ^= true);
        opposite.well_formed_on(&self.tracks, effort)
    }

    pub(super) fn product(
        &self,
        other: &Self,
        connective: Connective,
        effort: &mut Effort,
    ) -> Result<Self> {
        assert_eq!(self.numeration, other.numeration);
        let mut product = Product {
            sides: [self, other],
            decided: Vec::new(),
            builder: Builder::new(self.numeration.radix()),
            known: Map::default(),
            pairs: Vec::new(),
        };
        for sink in [false, true] {
            let results = [
                [connective.of(sink, false), connective.of(sink, true)],
                [connective.of(false, sink), connective.of(true, sink)],
            ];
            for (side, [one, another]) in results.into_iter().enumerate() {
                if let Some(state) = product.sides[side].sink(sink).filter(|_| one == another) {
                    product.decided.push((side, Node::leaf(state)));
                }
            }
        }
        product.diagram([Node::leaf(0); 2], effort)?;
        let mut roots = Vec::new();
        while let Some(&[a, b]) = product.pairs.get(roots.len()) {
            roots.push(product.diagram([self.roots[a], other.roots[b]], effort)?);
            within_limit(product.pairs.len())?;
        }
        let accepts = |&[a, b]: &[usize; 2]| connective.of(self.accepts[a], other.accepts[b]);
        let raw = Self {
            numeration: self.numeration,
            tracks: union(&self.tracks, &other.tracks),
            accepts: product.pairs.iter().map(accepts).collect(),
            diagrams: product.builder.finish(),
            roots,
        };
        raw.minimised(effort)
    }
}

struct Product<'a> {
    sides: [&'a Automaton; 2],
    /// The sinks of either side after which the other side does not matter.
    decided: Vec<(usize, Node)>,
    builder: Builder,
    known: Map<[Node; 2], Node>,
    pairs: Vec<[usize; 2]>,
}

impl Product<'_> {
    fn diagram(&mut self, mut pair: [Node; 2], effort: &mut Effort) -> Result<Node> {
        if let Some(&(side, _)) = self.decided.iter().find(|&&(side, sink)| pair[side] == sink) {
            pair[1 - side] = Node::leaf(0);
        }
        if let Some(&node) = self.known.get(&pair) {
            return Ok(node);
        }
        effort.spend(self.builder.radix())?;
        let [left, right] = self.sides.map(|side| &side.diagrams);
        let node = if pair[0].is_leaf() && pair[1].is_leaf() {
            self.pairs.push(pair.map(Node::state));
            Node::leaf(self.pairs.len() - 1)
        } else {
            let track = left.level(pair[0]).min(right.level(pair[1]));
            let mut children = NO_CHILDREN;
            for (digit, child) in children[..self.builder.radix()].iter_mut().enumerate() {
                let next = [left.child(pair[0], track, digit), right.child(pair[1], track, digit)];
                *child = self.diagram(next, effort)?;
            }
            self.builder.branch(track, &children)
        };
        self.known.insert(pair, node);
        Ok(node)
    }
}
