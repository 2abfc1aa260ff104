//! The kernels of one subgraph, one after another, by branching and the SAT solver in turns.
//!
//! Either method can be the faster by far. Neither repeats what the other has found, and the list
//! is over when either has run out. Turns are measured in steps, so the order is always the same.

use hashbrown::HashSet;

use super::branch::{self, Branching};
use super::sat::Sat;
use crate::base::{Budget, Result};
use crate::graph::{Digraph, Vertex};

/// How a call of `advance` has ended.
pub(super) enum SearchStep {
    /// A new kernel, in ascending order.
    Found(Vec<Vertex>),
    /// The steps allowed are spent.
    Paused,
    Exhausted,
}

/// The steps of a first turn, and between two polls of the budget: a millisecond or two.
pub(super) const SHORT_TURN: u64 = 1 << 10;

/// Once the kernels found have more members than this in all, the SAT solver is no longer used.
const MAX_RULED_OUT: usize = 1 << 22;

pub(super) struct KernelSearch<'a> {
    digraph: &'a Digraph,
    budget: &'a Budget,
    branching: Option<Box<dyn Branching>>,
    /// Made when it first has a turn.
    sat: Option<Box<Sat<'a>>>,
    /// What branching has found since that solver's last turn.
    not_ruled_out: Vec<Vec<Vertex>>,
    members_given: usize,
    found_by_sat: HashSet<Vec<Vertex>>,
    turn: Turn,
}

struct Turn {
    is_branching: bool,
    length: u64,
    left: u64,
}

impl<'a> KernelSearch<'a> {
    pub fn new(digraph: &'a Digraph, budget: &'a Budget) -> Self {
        Self {
            digraph,
            budget,
            branching: branch::start(digraph),
            sat: None,
            not_ruled_out: Vec::new(),
            members_given: 0,
            found_by_sat: HashSet::new(),
            turn: Turn { is_branching: true, length: SHORT_TURN, left: SHORT_TURN },
        }
    }

    /// The next kernel, however long that takes.
    pub fn next_kernel(&mut self) -> Result<Option<Vec<Vertex>>> {
        loop {
            match self.advance(&mut { u64::MAX })? {
                SearchStep::Found(kernel) => return Ok(Some(kernel)),
                SearchStep::Exhausted => return Ok(None),
                SearchStep::Paused => {}
            }
        }
    }

    /// Searches on to the next kernel, for as long as `steps_left` lasts.
    pub fn advance(&mut self, steps_left: &mut u64) -> Result<SearchStep> {
        while *steps_left > 0 {
            let is_branching = self.branching.is_some()
                && (self.turn.is_branching || self.members_given > MAX_RULED_OUT);
            let allowed = self.turn.left.min(*steps_left);
            let allowed = if is_branching { allowed.min(SHORT_TURN) } else { allowed };
            let mut left = allowed;
            let step = if is_branching { self.branch(&mut left)? } else { self.solve(&mut left)? };
            *steps_left -= allowed - left;
            self.turn.spend(allowed - left);
            if !matches!(step, SearchStep::Paused) {
                return Ok(step);
            }
        }
        Ok(SearchStep::Paused)
    }

    fn branch(&mut self, steps_left: &mut u64) -> Result<SearchStep> {
        let Some(branching) = &mut self.branching else { return Ok(SearchStep::Paused) };
        let step = branching.advance(steps_left);
        let SearchStep::Found(kernel) = &step else { return self.budget.poll().map(|()| step) };
        if self.found_by_sat.remove(kernel) {
            return Ok(SearchStep::Paused);
        }
        self.members_given += kernel.len();
        if self.members_given <= MAX_RULED_OUT {
            self.not_ruled_out.push(kernel.clone());
        } else {
            (self.sat, self.not_ruled_out) = (None, Vec::new());
        }
        // Branching keeps its turn while it finds kernels quickly.
        self.turn.left += SHORT_TURN / 8;
        self.turn.left = self.turn.left.min(2 * self.turn.length);
        Ok(step)
    }

    fn solve(&mut self, steps_left: &mut u64) -> Result<SearchStep> {
        let sat = match &mut self.sat {
            Some(sat) => sat,
            none => none.insert(Box::new(Sat::new(self.digraph, 0, &|| false, self.budget)?)),
        };
        self.not_ruled_out.drain(..).for_each(|kernel| sat.rule_out(&kernel));
        let step = sat.advance(steps_left)?;
        if let (SearchStep::Found(kernel), Some(_)) = (&step, &self.branching) {
            self.found_by_sat.insert(kernel.clone());
        }
        Ok(step)
    }
}

impl Turn {
    /// Turns grow, since the SAT solver starts its restarts afresh in each.
    fn spend(&mut self, steps: u64) {
        self.left = self.left.saturating_sub(steps);
        if self.left == 0 {
            self.length += self.length / 4;
            (self.is_branching, self.left) = (!self.is_branching, self.length);
        }
    }
}
