//! Sets of points in a box, as trees whose equal branches are stored once.
//!
//! A block of height `h` is split by one digit of one coordinate into blocks of height `h - 1`. The
//! coordinates take turns, and the leading digits come first, as an automaton reads them. So the
//! P-positions of Nim below 2^60 are a few hundred blocks.

use crate::base::Result;
use crate::laws::automata::{Automaton, Cursor, Effort, Map, Numbering, Numeration, Track};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Block(u32);

pub(super) type Split = [Block; Numeration::MAX_RADIX];

impl Block {
    /// It has any height.
    pub const EMPTY: Self = Self(0);
    /// The only other block of height 0.
    pub const POINT: Self = Self(1);
    pub const NO_PARTS: Split = [Self::EMPTY; Numeration::MAX_RADIX];
}

/// The moves between two blocks: a relation that has read the digits that lead to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Link(u32);

impl Link {
    pub const NONE: Self = Self(0);
}

pub(super) struct Blocks {
    pub radix: usize,
    /// The blocks from number 2 on.
    splits: Numbering<Split>,
    /// For each link, what it becomes for each digit of the source and of the target.
    links: Vec<Link>,
    /// For each link, whether it is a move if no digits follow.
    is_move: Vec<bool>,
    unions: Map<[Block; 2], Block>,
    differences: Map<[Block; 2], Block>,
    sources: Map<(Link, Block), Block>,
}

impl Blocks {
    pub fn new(radix: usize) -> Self {
        let (splits, unions, differences, sources) = Default::default();
        let (links, is_move) = (vec![Link::NONE; radix * radix], vec![false]);
        Self { radix, splits, links, is_move, unions, differences, sources }
    }

    pub fn join(&mut self, split: Split) -> Block {
        if split == Block::NO_PARTS {
            Block::EMPTY
        } else {
            Block(self.splits.insert_full(split).0 as u32 + 2)
        }
    }

    pub fn split(&self, block: Block) -> Split {
        if block == Block::EMPTY { Block::NO_PARTS } else { self.splits[block.0 as usize - 2] }
    }

    pub fn part(&self, block: Block, digit: usize) -> Block {
        if block == Block::EMPTY { block } else { self.splits[block.0 as usize - 2][digit] }
    }

    /// The one point with these digits, of which the last comes first.
    pub fn point(&mut self, digits: impl Iterator<Item = usize>) -> Block {
        digits.fold(Block::POINT, |block, digit| {
            let mut split = Block::NO_PARTS;
            split[digit] = block;
            self.join(split)
        })
    }

    pub fn union(&mut self, a: Block, b: Block, effort: &mut Effort) -> Result<Block> {
        if a == b || a == Block::EMPTY || b == Block::EMPTY {
            return Ok(Block(a.0.max(b.0)));
        }
        let key = if a.0 < b.0 { [a, b] } else { [b, a] };
        if let Some(&known) = self.unions.get(&key) {
            return Ok(known);
        }
        effort.spend(2 + self.radix)?;
        let mut split = Block::NO_PARTS;
        for (digit, part) in split[..self.radix].iter_mut().enumerate() {
            *part = self.union(self.part(a, digit), self.part(b, digit), effort)?;
        }
        let union = self.join(split);
        self.unions.insert(key, union);
        Ok(union)
    }

    pub fn difference(&mut self, a: Block, b: Block, effort: &mut Effort) -> Result<Block> {
        if a == b || a == Block::EMPTY || b == Block::EMPTY {
            return Ok(if a == b { Block::EMPTY } else { a });
        }
        if let Some(&known) = self.differences.get(&[a, b]) {
            return Ok(known);
        }
        effort.spend(2 + self.radix)?;
        let mut split = Block::NO_PARTS;
        for (digit, part) in split[..self.radix].iter_mut().enumerate() {
            *part = self.difference(self.part(a, digit), self.part(b, digit), effort)?;
        }
        let difference = self.join(split);
        self.differences.insert([a, b], difference);
        Ok(difference)
    }

    /// The link of `relation` between whole boxes. A source is on `tracks`, and a target on the
    /// track after each.
    pub fn link(
        &mut self,
        relation: &Automaton,
        tracks: &[Track],
        effort: &mut Effort,
    ) -> Result<Link> {
        let (first, dead) = (self.is_move.len(), relation.sink(false));
        let begin = |state| (0, relation.cursor(state), relation.accepts(state));
        let mut places = Numbering::<(usize, Cursor, bool)>::from_iter([begin(0)]);
        let (mut links, mut done) = (Vec::new(), 0);
        while let Some(&(index, cursor, _)) = places.get_index(done) {
            effort.spend(self.radix * self.radix)?;
            for digits in 0..self.radix * self.radix {
                let cursor = relation.read(cursor, tracks[index], digits / self.radix);
                let cursor = relation.read(cursor, tracks[index] + 1, digits % self.radix);
                let place = match relation.arrival(cursor) {
                    Some(state) if Some(state) == dead => None,
                    Some(state) if index + 1 == tracks.len() => Some(begin(state)),
                    _ => Some((index + 1, cursor, false)),
                };
                links.push(
                    place.map_or(Link::NONE, |it| Link((first + places.insert_full(it).0) as u32)),
                );
            }
            done += 1;
        }
        self.links.extend(links);
        self.is_move.extend(places.iter().map(|place| place.2));
        Ok(Link(first as u32))
    }

    /// The link from one part of the source block to one of the target block.
    pub fn between(&self, link: Link, source: usize, target: usize) -> Link {
        self.links[(link.0 as usize * self.radix + source) * self.radix + target]
    }

    /// The points from which `link` leads into `targets`.
    pub fn sources(&mut self, link: Link, targets: Block, effort: &mut Effort) -> Result<Block> {
        if link == Link::NONE || targets == Block::EMPTY {
            return Ok(Block::EMPTY);
        }
        if targets == Block::POINT {
            return Ok(Block(self.is_move[link.0 as usize].into()));
        }
        if let Some(&known) = self.sources.get(&(link, targets)) {
            return Ok(known);
        }
        effort.spend(2 + self.radix * self.radix / 2)?;
        let (parts, mut split) = (self.split(targets), Block::NO_PARTS);
        for (source, all) in split[..self.radix].iter_mut().enumerate() {
            for (target, &part) in parts[..self.radix].iter().enumerate() {
                let some = self.sources(self.between(link, source, target), part, effort)?;
                *all = self.union(*all, some, effort)?;
            }
        }
        let sources = self.join(split);
        self.sources.insert((link, targets), sources);
        Ok(sources)
    }
}
