//! The values in a box, one position at a time, for games whose moves split.

use std::ops::ControlFlow;

use super::blocks::{Block, Blocks};
use crate::base::Result;
use crate::laws::automata::{Automaton, Effort, Map, Numeration};
use crate::laws::prover::relations::Relations;
use crate::laws::prover::tracks;

/// A kind and its coordinates.
type Position = (usize, Vec<u128>);

pub(super) struct Table {
    pub blocks: Blocks,
    values: Map<Position, u128>,
}

impl Table {
    pub fn new() -> Self {
        Self { blocks: Blocks::new(2), values: Map::default() }
    }

    /// For each kind, the positions of `length` bits with their values. The box has `width`
    /// coordinates before that of the value.
    pub fn solve_box(
        &mut self,
        length: usize,
        width: usize,
        relations: &mut Relations,
        effort: &mut Effort,
    ) -> Result<Vec<Block>> {
        let mut all = Vec::new();
        for (kind, domain) in relations.domains().into_iter().enumerate() {
            let sources = tracks::sources(relations.kinds[kind].width);
            let domain = relations.logic.automaton(domain, Numeration::BINARY, effort)?;
            let mut block = Block::EMPTY;
            for point in members(&domain.widened(&sources, effort)?, &[], length, effort)? {
                let value = self.value((kind, point.clone()), relations, effort)?;
                let number =
                    |axis| if axis == width { value } else { point.get(axis).map_or(0, |&it| it) };
                let column =
                    |place| (0..=width).rev().map(move |axis| (number(axis) >> place & 1) as usize);
                if value >> length == 0 {
                    let point = self.blocks.point((0..length).flat_map(column));
                    block = self.blocks.union(block, point, effort)?;
                }
            }
            all.push(block);
        }
        Ok(all)
    }

    fn value(
        &mut self,
        start: Position,
        relations: &mut Relations,
        effort: &mut Effort,
    ) -> Result<u128> {
        let mut stack = vec![start.clone()];
        while let Some(position) = stack.last().cloned() {
            if self.values.contains_key(&position) {
                stack.pop();
                continue;
            }
            let (depth, mut seen) = (stack.len(), Vec::new());
            for option in options(&position, relations, effort)? {
                let mut sum = 0;
                for part in option {
                    match self.values.get(&part) {
                        Some(value) => sum ^= value,
                        None => stack.push(part),
                    }
                }
                seen.push(sum);
            }
            if stack.len() == depth {
                seen.sort_unstable();
                let mex = seen.into_iter().fold(0, |mex, value| mex + u128::from(value == mex));
                self.values.insert(position, mex);
            }
        }
        Ok(self.values[&start])
    }
}

fn options(
    (kind, point): &Position,
    relations: &mut Relations,
    effort: &mut Effort,
) -> Result<Vec<Vec<Position>>> {
    // A guess may miss an option that is so much longer than its position.
    const GROWTH: usize = 4;
    let length = Numeration::BINARY.length(point.iter().copied().max().unwrap_or(0)) + GROWTH;
    let mut options = Vec::new();
    for option in relations.kinds[*kind].moves.clone() {
        let relation = relations.logic.automaton(option.relation, Numeration::BINARY, effort)?;
        let relation = relation.widened(&relations.part_tracks(&option), effort)?;
        for tuple in members(&relation, point, length, effort)? {
            let at = |track| tuple[relation.tracks().partition_point(|&it| it < track)];
            let part = |(number, &kind): (usize, &usize)| {
                (
                    kind,
                    tracks::parts(number, relations.kinds[kind].width)
                        .into_iter()
                        .map(at)
                        .collect(),
                )
            };
            options.push(option.parts.iter().enumerate().map(part).collect());
        }
    }
    Ok(options)
}

/// The members of at most `length` digits that have `source` on its tracks.
fn members(
    set: &Automaton,
    source: &[u128],
    length: usize,
    effort: &mut Effort,
) -> Result<Vec<Vec<u128>>> {
    let mut all = Vec::new();
    set.for_each_member(tracks::known(source), length, effort, &mut |tuple| {
        all.push(tuple.to_vec());
        ControlFlow::Continue(())
    })?;
    effort.spend(10 * all.len())?;
    Ok(all)
}
