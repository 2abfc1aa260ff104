//! Infinite sets of sums, as decision diagrams, and the exact set of those that are lost.
//!
//! A sum is a count of each generator. A set is cut into slices by the count of its last
//! generator, and each slice is a set of sums of the earlier ones. Where the quotient is finite the
//! slices repeat, so a node lists them as a preperiod and then a cycle. Equal sets are the same node.
//!
//! The slices of the lost sums are found in turn, each from the one before, until one comes round
//! again, which proves that they repeat for ever. That idea is Weimerskirch's.

use smallvec::SmallVec;

use crate::base::memo::Numbering;
use crate::base::stack;
use crate::base::{Memo, Result};
use crate::engines::misere::StepBudget;

/// Generators are numbered from 1, each after those that its options are sums of.
pub(super) type Level = u32;

/// A sum of generators.
pub(super) type Word = SmallVec<[Level; 4]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SumSet(u32);

impl SumSet {
    const NONE: Self = Self(0);
    const ALL: Self = Self(1);
}

type Slices = SmallVec<[SumSet; 6]>;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Node {
    /// The last generator whose count matters.
    level: Level,
    /// How many of the slices come before those that repeat.
    preperiod: u32,
    slices: Slices,
}

#[derive(Default)]
pub(super) struct Diagram {
    /// By their set's number, less two.
    nodes: Numbering<Node>,
    unions: Memo<(SumSet, SumSet), SumSet>,
    residuals: Memo<(SumSet, Level), SumSet>,
    beside_options_memo: Memo<(SumSet, Level), SumSet>,
    solutions: Memo<(SumSet, Level), SumSet>,
}

impl Diagram {
    /// The sums that the player to move loses. `generators` gives the options of each, and may only
    /// grow between calls. If the quotient is infinite, this never ends.
    pub fn losing(&mut self, generators: &[Vec<Word>], quota: &mut StepBudget) -> Result<SumSet> {
        let mut empty_sum = SumSet::ALL;
        for level in 1..=generators.len() as Level {
            empty_sum = self.node(level, 1, [empty_sum, SumSet::NONE][..].into(), quota)?;
        }
        self.solve(generators, empty_sum, quota)
    }

    pub fn has_empty_sum(&self, mut set: SumSet) -> bool {
        while let Some(node) = self.get(set) {
            set = node.slices[0];
        }
        set == SumSet::ALL
    }

    /// The sums that are in `set` once one more of the generator `added` is beside them.
    pub fn residual(
        &mut self,
        set: SumSet,
        added: Level,
        quota: &mut StepBudget,
    ) -> Result<SumSet> {
        if self.level(set) < added {
            return Ok(set);
        }
        quota.spend(1)?;
        if let Some(&known) = self.residuals.get(&(set, added)) {
            return Ok(known);
        }
        let Node { level, mut preperiod, mut slices } =
            self.nodes.states()[set.0 as usize - 2].clone();
        if level > added {
            for slice in &mut slices {
                *slice = stack::with_room(|| self.residual(*slice, added, quota))?;
            }
        } else if preperiod > 0 {
            preperiod -= 1;
            slices.remove(0);
        } else {
            slices.rotate_left(1);
        }
        let residual = self.node(level, preperiod, slices, quota)?;
        self.residuals.insert((set, added), residual, quota.budget)?;
        Ok(residual)
    }

    /// The sums of `generators` that are not in `won` and have no move to another such sum.
    fn solve(
        &mut self,
        generators: &[Vec<Word>],
        won: SumSet,
        quota: &mut StepBudget,
    ) -> Result<SumSet> {
        let level = generators.len() as Level;
        let (Some((options, earlier)), false) = (generators.split_last(), won == SumSet::ALL)
        else {
            return Ok(if won == SumSet::ALL { SumSet::NONE } else { SumSet::ALL });
        };
        if let Some(&known) = self.solutions.get(&(won, level)) {
            return Ok(known);
        }
        let (preperiod, cycle) = self.shape(won, level);
        let mut slices = Slices::new();
        let repeated = loop {
            let count = slices.len();
            quota.spend(1 + count / 16)?;
            let before = slices.last().copied().unwrap_or(SumSet::NONE);
            let by_last = self.beside_options(before, level, options, quota)?;
            let won = self.union(self.slice(won, level, count), by_last, quota)?;
            let lost = stack::with_room(|| self.solve(earlier, won, quota))?;
            // A slice and its place in the cycle of `won` decide all that follow.
            let mut same_place = (preperiod..=count).rev().step_by(cycle).skip(1);
            match same_place.find(|&earlier| slices[earlier] == lost) {
                Some(earlier) => break earlier,
                None => slices.push(lost),
            }
        };
        let lost = self.node(level, repeated as u32, slices, quota)?;
        self.solutions.insert((won, level), lost, quota.budget)?;
        Ok(lost)
    }

    /// The sums that are in `set` once some option of the generator `level` is beside them.
    fn beside_options(
        &mut self,
        set: SumSet,
        level: Level,
        options: &[Word],
        quota: &mut StepBudget,
    ) -> Result<SumSet> {
        if let Some(&known) = self.beside_options_memo.get(&(set, level)) {
            return Ok(known);
        }
        let mut beside_options = SumSet::NONE;
        for option in options {
            let beside =
                option.iter().try_fold(set, |set, &part| self.residual(set, part, quota))?;
            beside_options = self.union(beside_options, beside, quota)?;
        }
        self.beside_options_memo.insert((set, level), beside_options, quota.budget)?;
        Ok(beside_options)
    }

    fn union(&mut self, a: SumSet, b: SumSet, quota: &mut StepBudget) -> Result<SumSet> {
        let (a, b) = if a.0 < b.0 { (a, b) } else { (b, a) };
        if a == b || a == SumSet::NONE {
            return Ok(b);
        }
        if a == SumSet::ALL {
            return Ok(a);
        }
        quota.spend(1)?;
        if let Some(&known) = self.unions.get(&(a, b)) {
            return Ok(known);
        }
        let level = self.level(a).max(self.level(b));
        let ((preperiod_a, cycle_a), (preperiod_b, cycle_b)) =
            (self.shape(a, level), self.shape(b, level));
        let (preperiod, mut cycle) = (preperiod_a.max(preperiod_b), cycle_a);
        while cycle % cycle_b != 0 {
            cycle += cycle_a;
        }
        let mut slices = Slices::new();
        for count in 0..preperiod + cycle {
            let (a, b) = (self.slice(a, level, count), self.slice(b, level, count));
            slices.push(stack::with_room(|| self.union(a, b, quota))?);
        }
        let union = self.node(level, preperiod as u32, slices, quota)?;
        self.unions.insert((a, b), union, quota.budget)?;
        Ok(union)
    }

    /// The set with these slices, with its cycle and then its preperiod made as short as they can be.
    fn node(
        &mut self,
        level: Level,
        mut preperiod: u32,
        mut slices: Slices,
        quota: &mut StepBudget,
    ) -> Result<SumSet> {
        quota.spend(2 + slices.len() / 4)?;
        let cycle = &slices[preperiod as usize..];
        let repeats_every = |&step: &usize| {
            cycle.len().is_multiple_of(step) && cycle[step..] == cycle[..cycle.len() - step]
        };
        let cycle = (1..cycle.len()).find(repeats_every).unwrap_or(cycle.len());
        slices.truncate(preperiod as usize + cycle);
        while preperiod > 0 && slices[preperiod as usize - 1] == slices[slices.len() - 1] {
            preperiod -= 1;
            slices.pop();
        }
        match slices[..] {
            [only] => Ok(only),
            _ => {
                Ok(SumSet(2 + self.nodes.number(&Node { level, preperiod, slices }, quota.budget)?))
            }
        }
    }

    fn get(&self, set: SumSet) -> Option<&Node> {
        set.0.checked_sub(2).map(|number| &self.nodes.states()[number as usize])
    }

    fn level(&self, set: SumSet) -> Level {
        self.get(set).map_or(0, |node| node.level)
    }

    /// The lengths of the preperiod and the cycle of the slices by the generator `level`.
    fn shape(&self, set: SumSet, level: Level) -> (usize, usize) {
        match self.get(set) {
            Some(node) if node.level == level => {
                (node.preperiod as usize, node.slices.len() - node.preperiod as usize)
            }
            _ => (0, 1),
        }
    }

    fn slice(&self, set: SumSet, level: Level, count: usize) -> SumSet {
        let Some(node) = self.get(set).filter(|node| node.level == level) else { return set };
        let (preperiod, cycle) = self.shape(set, level);
        node.slices
            .get(count)
            .copied()
            .unwrap_or_else(|| node.slices[preperiod + (count - preperiod) % cycle])
    }
}
