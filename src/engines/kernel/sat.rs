//! Kernels as the models of a formula, with one variable for each vertex.

use std::cell::Cell;

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, Var, lbool};

use super::search::Step;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::graph::{Digraph, Vertex};

/// A decision costs the solver about as much as this many nodes cost a search by branching.
const EFFORT_PER_DECISION: u64 = 4;

/// A SAT solver that gives each kernel once.
pub(super) struct Sat<'a> {
    solver: Solver<Leash<'a>>,
    variables: Vec<Var>,
}

/// What stops the solver, which asks before each decision.
struct Leash<'a> {
    steps_left: Cell<u64>,
    is_called_off: &'a (dyn Fn() -> bool + 'a),
    budget: &'a Budget,
    is_stopped: Cell<bool>,
}

impl Callbacks for Leash<'_> {
    fn stop(&self) -> bool {
        const EFFORT_PER_POLL: u64 = 64 * EFFORT_PER_DECISION;
        let steps_left = self.steps_left.get().saturating_sub(EFFORT_PER_DECISION);
        self.steps_left.set(steps_left);
        let is_due = steps_left % EFFORT_PER_POLL < EFFORT_PER_DECISION;
        if steps_left == 0 || is_due && ((self.is_called_off)() || self.budget.poll().is_err()) {
            self.is_stopped.set(true);
        }
        self.is_stopped.get()
    }
}

impl<'a> Sat<'a> {
    /// Solvers with different `seed`s search differently.
    pub fn new(
        digraph: &Digraph,
        seed: usize,
        is_called_off: &'a (dyn Fn() -> bool + 'a),
        budget: &'a Budget,
    ) -> Result<Self> {
        const BYTES_PER_CLAUSE: usize = 48;
        budget.claim::<[u8; BYTES_PER_CLAUSE]>(digraph.arc_count() + 3 * digraph.vertex_count())?;
        let options =
            SolverOpts { random_seed: 1.0 + seed as f64, rnd_init_act: seed > 0, ..<_>::default() };
        let leash = Leash { steps_left: 0.into(), is_called_off, budget, is_stopped: false.into() };
        let mut solver = Solver::new(options, leash);
        let variables = digraph.vertices().map(|_| solver.new_var_default()).collect();
        let mut sat = Self { solver, variables };
        let mut poller = budget.poller();
        for v in digraph.vertices() {
            let successors = digraph.successors(v);
            successors.iter().for_each(|&to| sat.add(false, [v, to]));
            sat.add(true, successors.iter().copied().chain([v]));
            poller.tick()?;
        }
        Ok(sat)
    }

    /// Requires one of `vertices` to be a member, or one not to be.
    fn add(&mut self, is_member: bool, vertices: impl IntoIterator<Item = Vertex>) {
        let literal = |v: Vertex| Lit::new(self.variables[v as usize], is_member);
        let mut clause = vertices.into_iter().map(literal).collect();
        self.solver.add_clause_reuse(&mut clause);
    }

    /// No kernel holds another, so this rules out no other.
    pub fn rule_out(&mut self, kernel: &[Vertex]) {
        self.add(false, kernel.iter().copied());
    }

    /// Searches on to the next kernel, for as long as `effort` lasts.
    pub fn advance(&mut self, steps_left: &mut u64) -> Result<Step> {
        self.solver.cb().steps_left.set(*steps_left);
        self.solver.cb().is_stopped.set(false);
        let verdict = self.solver.solve_limited(&[]);
        *steps_left = self.solver.cb().steps_left.get();
        if verdict == lbool::FALSE {
            return Ok(Step::Exhausted);
        }
        self.solver.cb().budget.poll()?;
        if verdict != lbool::TRUE {
            return Ok(Step::Paused);
        }
        let is_member = |&(_, &variable): &_| self.solver.value_var(variable) == lbool::TRUE;
        let kernel: Vec<_> = (0..).zip(&self.variables).filter(is_member).map(|(v, _)| v).collect();
        self.rule_out(&kernel);
        Ok(Step::Found(kernel))
    }
}
