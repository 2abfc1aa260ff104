//! The P-positions of a whole box, block by block, in the manner of Gosper's Hashlife.
//!
//! 1. The *candidates* of a block are its points with no move to a P-position outside it.
//! 2. Its parts are solved in the order of play, last first. The sources of moves into the
//!    P-positions of one part are struck from the candidates of the others. Moves may also go
//!    both ways between parts: see [`Cycles`].
//! 3. The answer depends only on the candidates and on the moves within the block, so it is kept.
//!
//! Where the game has a law in this numeration, the same blocks keep coming back, and one more digit
//! costs little. Where it has none, the cost grows with the box, and another numeration gets its turn.

use std::sync::Arc;

use super::blocks::{Block, Blocks, Link};
use crate::base::Play;
use crate::base::Result;
use crate::laws::automata::{Effort, Map, Numbering, Numeration, Track};
use crate::laws::logic::{Formula, Linear};
use crate::laws::prover::kernel::{Encoding, wins_at_once};
use crate::laws::prover::relations::Relations;
use crate::laws::prover::tracks::{self, VALUE};

/// Some blocks of one height, and the moves among them.
struct Layout {
    /// For each, the number of the list of its links to itself.
    within: Vec<usize>,
    /// For each, its links to the others.
    across: Vec<Vec<(Link, usize)>>,
    /// An order in which each comes after those that it has links to, if there is one.
    order: Option<Vec<usize>>,
}

/// Two ways to solve blocks with moves both ways between them. Each is far faster on some games.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cycles {
    Repeat,
    Backwards,
}

pub(super) struct Sieve {
    pub blocks: Blocks,
    pub cycles: Cycles,
    /// Whether `cycles` has mattered.
    pub has_cycled: bool,
    width: usize,
    /// For each kind, a link from just those positions that may be P-positions.
    candidates: Vec<Link>,
    kinds: Arc<Layout>,
    lists: Numbering<Vec<Link>>,
    /// For each list, the layout of the parts of its block.
    layouts: Map<usize, Arc<Layout>>,
    solved: Map<(usize, Block), Block>,
}

impl Sieve {
    /// The box has a coordinate for each of `axes`. A kind that lacks one has 0 there.
    pub fn new(
        relations: &mut Relations,
        (encoding, play, numeration): (Encoding, Play, Numeration),
        axes: &[Track],
        effort: &mut Effort,
    ) -> Result<Self> {
        let mut blocks = Blocks::new(numeration.radix());
        let (mut candidates, mut links) = (Vec::new(), Vec::new());
        for index in 0..relations.kinds.len() {
            let has_won = wins_at_once(index, encoding, play, relations);
            let (kind, logic) = (&relations.kinds[index], &mut relations.logic);
            let mut all = vec![kind.domain, !has_won, encoding.is_value(logic, effort)?];
            let spare = axes.iter().filter(|&&it| it != VALUE && it >= tracks::source(kind.width));
            all.extend(spare.map(|&it| logic.equal(Linear::variable(it), Linear::default())));
            let allowed = logic.and(all);
            let allowed = logic.automaton(allowed, numeration, effort)?.widened(axes, effort)?;
            candidates.push(blocks.link(&allowed, axes, effort)?);

            let mut moves: Vec<_> =
                kind.moves.iter().map(|it| (it.relation, it.parts[0])).collect();
            if encoding != Encoding::Losing {
                let mut stays = |it| logic.equal(Linear::variable(it), Linear::variable(it + 1));
                let same_heap = stays(VALUE);
                let mut in_heap: Vec<Formula> =
                    tracks::sources(kind.width).into_iter().map(stays).collect();
                in_heap.push(logic.less(Linear::variable(VALUE + 1), Linear::variable(VALUE)));
                moves.iter_mut().for_each(|it| it.0 = logic.and([it.0, same_heap]));
                moves.push((logic.and(in_heap), index));
            }
            for (relation, to) in moves {
                let relation = logic.automaton(relation, numeration, effort)?;
                links.push((index, blocks.link(&relation, axes, effort)?, to));
            }
        }
        let mut lists = Numbering::from_iter([Vec::new()]);
        let kinds = Arc::new(Layout::new(candidates.len(), links, &mut lists));
        let (layouts, solved) = Default::default();
        Ok(Self {
            blocks,
            cycles: Cycles::Repeat,
            has_cycled: false,
            width: axes.len(),
            candidates,
            kinds,
            lists,
            layouts,
            solved,
        })
    }

    /// For each kind, the P-positions of `length` digits within `region`, if no move leaves those.
    pub fn solve_box(
        &mut self,
        length: usize,
        region: Link,
        effort: &mut Effort,
    ) -> Result<Vec<Block>> {
        let origin = self.blocks.point(std::iter::repeat_n(0, length * self.width));
        let region = self.blocks.sources(region, origin, effort)?;
        let mut candidates = Vec::new();
        for &link in &self.candidates {
            let all = self.blocks.sources(link, origin, effort)?;
            let outside = self.blocks.difference(all, region, effort)?;
            candidates.push(self.blocks.difference(all, outside, effort)?);
        }
        let mut solved = vec![Block::EMPTY; candidates.len()];
        self.solve_all(&self.kinds.clone(), &candidates, &mut solved, effort)?;
        Ok(solved)
    }

    fn solve(&mut self, list: usize, candidates: Block, effort: &mut Effort) -> Result<Block> {
        if list == 0 || candidates == Block::EMPTY || candidates == Block::POINT {
            return Ok(candidates);
        }
        if let Some(&known) = self.solved.get(&(list, candidates)) {
            return Ok(known);
        }
        let (layout, mut split) = (self.layout(list, effort)?, Block::NO_PARTS);
        self.solve_all(&layout, &self.blocks.split(candidates), &mut split, effort)?;
        let solved = self.blocks.join(split);
        self.solved.insert((list, candidates), solved);
        Ok(solved)
    }

    fn solve_all(
        &mut self,
        layout: &Layout,
        candidates: &[Block],
        solved: &mut [Block],
        effort: &mut Effort,
    ) -> Result<()> {
        let Some(order) = &layout.order else {
            self.has_cycled = true;
            return match self.cycles {
                Cycles::Repeat => self.solve_repeatedly(layout, candidates, solved, effort),
                Cycles::Backwards => self.solve_backwards(layout, candidates, solved, effort),
            };
        };
        for &next in order {
            let left = self.strike(candidates[next], &layout.across[next], solved, effort)?;
            solved[next] = self.solve(layout.within[next], left, effort)?;
        }
        Ok(())
    }

    /// Solves each block again whenever another changes. That stops, since play ends.
    fn solve_repeatedly(
        &mut self,
        layout: &Layout,
        candidates: &[Block],
        solved: &mut [Block],
        effort: &mut Effort,
    ) -> Result<()> {
        let mut stale = u64::MAX >> (64 - layout.within.len());
        while stale != 0 {
            let next = stale.trailing_zeros() as usize;
            stale &= stale - 1;
            let left = self.strike(candidates[next], &layout.across[next], solved, effort)?;
            let block = self.solve(layout.within[next], left, effort)?;
            if std::mem::replace(&mut solved[next], block) != block {
                for (other, links) in layout.across.iter().enumerate() {
                    stale |= u64::from(links.iter().any(|link| link.1 == next)) << other;
                }
            }
        }
        Ok(())
    }

    /// An open point with no move to another is a P-position, and one with a move to that is not.
    fn solve_backwards(
        &mut self,
        layout: &Layout,
        candidates: &[Block],
        solved: &mut [Block],
        effort: &mut Effort,
    ) -> Result<()> {
        let all_links = |(own, across): (usize, &Vec<_>)| {
            let within = self.lists[layout.within[own]].iter().map(|&link| (link, own));
            within.chain(across.iter().copied()).collect()
        };
        let links: Vec<Vec<_>> = layout.across.iter().enumerate().map(all_links).collect();
        let mut open = candidates[..links.len()].to_vec();
        while open.iter().any(|&block| block != Block::EMPTY) {
            let last =
                open.iter().zip(&links).map(|(&it, links)| self.strike(it, links, &open, effort));
            let last: Vec<_> = last.collect::<Result<_>>()?;
            for (own, links) in links.iter().enumerate() {
                solved[own] = self.blocks.union(solved[own], last[own], effort)?;
                let rest = self.blocks.difference(open[own], last[own], effort)?;
                open[own] = self.strike(rest, links, &last, effort)?;
            }
        }
        Ok(())
    }

    /// The points of `block` from which none of `links` leads into its block of `targets`.
    fn strike(
        &mut self,
        mut block: Block,
        links: &[(Link, usize)],
        targets: &[Block],
        effort: &mut Effort,
    ) -> Result<Block> {
        effort.spend(1 + links.len())?;
        for &(link, to) in links {
            if block != Block::EMPTY {
                let struck = self.blocks.sources(link, targets[to], effort)?;
                block = self.blocks.difference(block, struck, effort)?;
            }
        }
        Ok(block)
    }

    fn layout(&mut self, list: usize, effort: &mut Effort) -> Result<Arc<Layout>> {
        if let Some(known) = self.layouts.get(&list) {
            return Ok(known.clone());
        }
        let (blocks, radix) = (&self.blocks, self.blocks.radix);
        let pairs = (0..radix).flat_map(|from| (0..radix).map(move |to| (from, to)));
        let parts =
            |&link| pairs.clone().map(move |(from, to)| (from, blocks.between(link, from, to), to));
        let links: Vec<_> = self.lists[list].iter().flat_map(parts).collect();
        effort.spend(10 + links.len())?;
        let layout = Arc::new(Layout::new(radix, links, &mut self.lists));
        self.layouts.insert(list, layout.clone());
        Ok(layout)
    }
}

impl Layout {
    fn new(
        count: usize,
        mut links: Vec<(usize, Link, usize)>,
        lists: &mut Numbering<Vec<Link>>,
    ) -> Self {
        links.retain(|link| link.1 != Link::NONE);
        links.sort_unstable();
        links.dedup();
        let (mut within, mut across) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for (from, link, to) in links {
            if from == to { within[from].push(link) } else { across[from].push((link, to)) }
        }
        let mut order = Vec::new();
        while let Some(next) = (0..count).find(|own| {
            !order.contains(own) && across[*own].iter().all(|link| order.contains(&link.1))
        }) {
            order.push(next);
        }
        let within = within.into_iter().map(|list| lists.insert_full(list).0).collect();
        Self { within, across, order: (order.len() == count).then_some(order) }
    }
}
