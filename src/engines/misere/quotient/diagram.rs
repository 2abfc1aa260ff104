//! Infinite sets of sums, as decision diagrams, and the exact set of those that are lost.
//!
//! A sum is a count of each generator. A set is cut into slices by the count of its last
//! generator, and each slice is a set of sums of the earlier ones. Where the quotient is finite the
//! slices repeat, so a node lists them as a stem and then a cycle. Equal sets are the same node.
//!
//! The slices of the lost sums are found in turn, each from the one before, until one comes round
//! again, which proves that they repeat for ever. That idea is Weimerskirch's.

use smallvec::SmallVec;

use crate::base::error::Result;
use crate::base::memo::{Memo, Numbering};
use crate::base::stack;
use crate::engines::misere::StepBudget;

/// Generators are numbered from 1, each after those that its options are sums of.
pub(super) type Level = u32;

/// A sum of generators.
pub(super) type Word = SmallVec<[Level; 4]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Set(u32);

impl Set {
    const NONE: Self = Self(0);
    const ALL: Self = Self(1);
}

type Slices = SmallVec<[Set; 6]>;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Node {
    /// The last generator whose count matters.
    level: Level,
    /// How many of the slices come before those that repeat.
    stem: u32,
    slices: Slices,
}

#[derive(Default)]
pub(super) struct Diagram {
    /// By their set's number, less two.
    nodes: Numbering<Node>,
    unions: Memo<(Set, Set), Set>,
    residuals: Memo<(Set, Level), Set>,
    entries: Memo<(Set, Level), Set>,
    solutions: Memo<(Set, Level), Set>,
}

impl Diagram {
    /// The sums that the player to move loses. `generators` gives the options of each, and may only
    /// grow between calls. If the quotient is infinite, this never ends.
    pub fn losing(&mut self, generators: &[Vec<Word>], steps_left: &mut StepBudget) -> Result<Set> {
        let mut empty_sum = Set::ALL;
        for level in 1..=generators.len() as Level {
            empty_sum = self.node(level, 1, [empty_sum, Set::NONE][..].into(), steps_left)?;
        }
        self.solve(generators, empty_sum, steps_left)
    }

    pub fn has_empty_sum(&self, mut set: Set) -> bool {
        while let Some(node) = self.get(set) {
            set = node.slices[0];
        }
        set == Set::ALL
    }

    /// The sums that are in `set` once one more of the generator `added` is beside them.
    pub fn residual(&mut self, set: Set, added: Level, steps_left: &mut StepBudget) -> Result<Set> {
        if self.level(set) < added {
            return Ok(set);
        }
        steps_left.spend(1)?;
        if let Some(&known) = self.residuals.get(&(set, added)) {
            return Ok(known);
        }
        let Node { level, mut stem, mut slices } = self.nodes.states()[set.0 as usize - 2].clone();
        if level > added {
            for slice in &mut slices {
                *slice = stack::with_room(|| self.residual(*slice, added, steps_left))?;
            }
        } else if stem > 0 {
            stem -= 1;
            slices.remove(0);
        } else {
            slices.rotate_left(1);
        }
        let residual = self.node(level, stem, slices, steps_left)?;
        self.residuals.insert((set, added), residual, steps_left.budget)?;
        Ok(residual)
    }

    /// The sums of `generators` that are not in `won` and have no move to another such sum.
    fn solve(
        &mut self,
        generators: &[Vec<Word>],
        won: Set,
        steps_left: &mut StepBudget,
    ) -> Result<Set> {
        let level = generators.len() as Level;
        let (Some((options, earlier)), false) = (generators.split_last(), won == Set::ALL) else {
            return Ok(if won == Set::ALL { Set::NONE } else { Set::ALL });
        };
        if let Some(&known) = self.solutions.get(&(won, level)) {
            return Ok(known);
        }
        let (stem, cycle) = self.shape(won, level);
        let mut slices = Slices::new();
        let repeated = loop {
            let count = slices.len();
            steps_left.spend(1 + count / 16)?;
            let before = slices.last().copied().unwrap_or(Set::NONE);
            let by_last = self.entry(before, level, options, steps_left)?;
            let won = self.union(self.slice(won, level, count), by_last, steps_left)?;
            let lost = stack::with_room(|| self.solve(earlier, won, steps_left))?;
            // A slice and its place in the cycle of `won` decide all that follow.
            let mut same_place = (stem..=count).rev().step_by(cycle).skip(1);
            match same_place.find(|&earlier| slices[earlier] == lost) {
                Some(earlier) => break earlier,
                None => slices.push(lost),
            }
        };
        let lost = self.node(level, repeated as u32, slices, steps_left)?;
        self.solutions.insert((won, level), lost, steps_left.budget)?;
        Ok(lost)
    }

    /// The sums that are in `set` once some option of the generator `level` is beside them.
    fn entry(
        &mut self,
        set: Set,
        level: Level,
        options: &[Word],
        steps_left: &mut StepBudget,
    ) -> Result<Set> {
        if let Some(&known) = self.entries.get(&(set, level)) {
            return Ok(known);
        }
        let mut entry = Set::NONE;
        for option in options {
            let beside =
                option.iter().try_fold(set, |set, &part| self.residual(set, part, steps_left))?;
            entry = self.union(entry, beside, steps_left)?;
        }
        self.entries.insert((set, level), entry, steps_left.budget)?;
        Ok(entry)
    }

    fn union(&mut self, a: Set, b: Set, steps_left: &mut StepBudget) -> Result<Set> {
        let (a, b) = if a.0 < b.0 { (a, b) } else { (b, a) };
        if a == b || a == Set::NONE {
            return Ok(b);
        }
        if a == Set::ALL {
            return Ok(a);
        }
        steps_left.spend(1)?;
        if let Some(&known) = self.unions.get(&(a, b)) {
            return Ok(known);
        }
        let level = self.level(a).max(self.level(b));
        let ((stem_a, cycle_a), (stem_b, cycle_b)) = (self.shape(a, level), self.shape(b, level));
        let (stem, mut cycle) = (stem_a.max(stem_b), cycle_a);
        while cycle % cycle_b != 0 {
            cycle += cycle_a;
        }
        let mut slices = Slices::new();
        for count in 0..stem + cycle {
            let (a, b) = (self.slice(a, level, count), self.slice(b, level, count));
            slices.push(stack::with_room(|| self.union(a, b, steps_left))?);
        }
        let union = self.node(level, stem as u32, slices, steps_left)?;
        self.unions.insert((a, b), union, steps_left.budget)?;
        Ok(union)
    }

    /// The set with these slices, with its cycle and then its stem made as short as they can be.
    fn node(
        &mut self,
        level: Level,
        mut stem: u32,
        mut slices: Slices,
        steps_left: &mut StepBudget,
    ) -> Result<Set> {
        steps_left.spend(2 + slices.len() / 4)?;
        let cycle = &slices[stem as usize..];
        let repeats_every = |&step: &usize| {
            cycle.len().is_multiple_of(step) && cycle[step..] == cycle[..cycle.len() - step]
        };
        let cycle = (1..cycle.len()).find(repeats_every).unwrap_or(cycle.len());
        slices.truncate(stem as usize + cycle);
        while stem > 0 && slices[stem as usize - 1] == slices[slices.len() - 1] {
            stem -= 1;
            slices.pop();
        }
        match slices[..] {
            [only] => Ok(only),
            _ => {
                Ok(Set(2 + self.nodes.number(&Node { level, stem, slices }, steps_left.budget)?))
            }
        }
    }

    fn get(&self, set: Set) -> Option<&Node> {
        set.0.checked_sub(2).map(|number| &self.nodes.states()[number as usize])
    }

    fn level(&self, set: Set) -> Level {
        self.get(set).map_or(0, |node| node.level)
    }

    /// The lengths of the stem and the cycle of the slices by the generator `level`.
    fn shape(&self, set: Set, level: Level) -> (usize, usize) {
        match self.get(set) {
            Some(node) if node.level == level => {
                (node.stem as usize, node.slices.len() - node.stem as usize)
            }
            _ => (0, 1),
        }
    }

    fn slice(&self, set: Set, level: Level, count: usize) -> Set {
        let Some(node) = self.get(set).filter(|node| node.level == level) else { return set };
        let (stem, cycle) = self.shape(set, level);
        node.slices
            .get(count)
            .copied()
            .unwrap_or_else(|| node.slices[stem + (count - stem) % cycle])
    }
}
