//! The questions about the kernels of one digraph.

use num_bigint::BigUint;

use super::product::KernelProduct;
use super::propagator::{Propagator, VertexState};
use super::subgraphs::Remainder;
use super::{Faults, Obstacle, Solutions, Visit, count, portfolio};
use crate::base::{Budget, Play, Result};
use crate::graph::{Digraph, Vertex};

/// The vertices that a kernel must have, and must not.
#[derive(Default)]
pub(crate) struct Conditions {
    pub with: Vec<Vertex>,
    pub without: Vec<Vertex>,
}

/// The kernels of a digraph. Misère play first removes the vertices with no move.
pub(crate) struct Kernels<'a> {
    digraph: &'a Digraph,
    play: Play,
    conditions: Conditions,
    /// `None` if what is forced already rules out every kernel.
    remainder: Option<Remainder>,
    has_draw: bool,
}

impl<'a> Kernels<'a> {
    pub fn new(digraph: &'a Digraph, play: Play, budget: &Budget) -> Result<Self> {
        Self::meeting(Conditions::default(), digraph, play, budget)
    }

    /// Only those that meet the `conditions`.
    pub fn meeting(
        conditions: Conditions,
        digraph: &'a Digraph,
        play: Play,
        budget: &Budget,
    ) -> Result<Self> {
        let mut propagator = Propagator::new(digraph, play, budget)?;
        let has_draw = propagator.having(VertexState::Open).next().is_some();
        propagator.exclude_loops()?;
        conditions.with.iter().try_for_each(|&v| propagator.choose(v, true))?;
        conditions.without.iter().try_for_each(|&v| propagator.choose(v, false))?;
        let remainder = Remainder::of(&propagator, budget)?;
        Ok(Self { digraph, play, conditions, remainder, has_draw })
    }

    /// Sorts the members, and checks them against the definition.
    fn finish(&self, kernel: &mut [Vertex]) {
        kernel.sort();
        let has = |v| kernel.binary_search(v).is_ok();
        let Conditions { with, without } = &self.conditions;
        let faults = Faults::of(self.digraph, self.play, kernel);
        assert!(faults.is_kernel(), "the set that was found is no kernel: {faults:?}");
        assert!(with.iter().all(has) && !without.iter().any(has), "a condition was not met");
    }
}

impl Solutions for Kernels<'_> {
    fn find(&self, budget: &Budget) -> Result<Option<Vec<Vertex>>> {
        let Some(Remainder { members, subgraphs }) = &self.remainder else { return Ok(None) };
        let (mut kernel, mut poller) = (members.clone(), budget.poller());
        for subgraph in subgraphs {
            let Some(own) = portfolio::find(&subgraph.digraph, budget)? else { return Ok(None) };
            kernel.extend(subgraph.lift(&own));
            poller.tick()?;
        }
        self.finish(&mut kernel);
        Ok(Some(kernel))
    }

    fn for_each(&self, budget: &Budget, visit: Visit<'_>) -> Result<()> {
        let Some(Remainder { members, subgraphs }) = &self.remainder else { return Ok(()) };
        let Some(mut product) = KernelProduct::start(subgraphs, budget)? else { return Ok(()) };
        let mut kernel = Vec::new();
        for listed in 1.. {
            kernel.clone_from(members);
            kernel.extend(product.members());
            self.finish(&mut kernel);
            if visit(&kernel)?.is_break() || !product.advance()? {
                break;
            }
            budget.report("answers", listed, None)?;
        }
        Ok(())
    }

    fn count(&self, budget: &Budget) -> Result<BigUint> {
        let Some(remainder) = &self.remainder else { return Ok(BigUint::ZERO) };
        count::of_subgraphs(&remainder.subgraphs, budget)
    }

    fn obstacle(&self, budget: &Budget) -> Result<Option<Obstacle>> {
        if !self.conditions.with.is_empty() || !self.conditions.without.is_empty() {
            return Ok(None);
        }
        Obstacle::of(self.digraph, self.play, budget)
    }

    /// With no draw there is one kernel, and it is the set of the positions that are lost.
    fn is_endless(&self) -> bool {
        self.has_draw
    }
}
