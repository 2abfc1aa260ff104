//! Every way to choose one kernel of each subgraph.

use super::search::KernelSearch;
use super::subgraphs::Subgraph;
use crate::base::{Budget, Result};
use crate::graph::Vertex;

/// A subgraph with more kernels than this is searched again each time round.
const MAX_KEPT: usize = 1 << 12;

pub(super) struct KernelProduct<'a> {
    /// The first changes fastest.
    factors: Vec<Factor<'a>>,
}

struct Factor<'a> {
    subgraph: &'a Subgraph,
    budget: &'a Budget,
    /// `None` once all the kernels are kept.
    search: Option<KernelSearch<'a>>,
    /// The first kernels, and after those the latest.
    kept: Vec<Vec<Vertex>>,
    at: usize,
}

impl<'a> KernelProduct<'a> {
    /// The first choice, unless some subgraph has no kernel.
    pub fn start(subgraphs: &'a [Subgraph], budget: &'a Budget) -> Result<Option<Self>> {
        let mut poller = budget.poller();
        let factors = subgraphs
            .iter()
            .map(|subgraph| poller.tick().and_then(|()| Factor::new(subgraph, budget)));
        Ok(factors.collect::<Result<Option<_>>>()?.map(|factors| Self { factors }))
    }

    /// The members that the present choice has in all the subgraphs.
    pub fn members(&self) -> impl Iterator<Item = Vertex> {
        self.factors
            .iter()
            .flat_map(|factor| factor.subgraph.lift(&factor.kept[factor.at.min(MAX_KEPT)]))
    }

    /// Goes on to the next choice, unless that was the last.
    pub fn advance(&mut self) -> Result<bool> {
        for index in 0..self.factors.len() {
            if self.factors[index].advance()? {
                self.factors[..index].iter_mut().try_for_each(Factor::rewind)?;
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<'a> Factor<'a> {
    fn new(subgraph: &'a Subgraph, budget: &'a Budget) -> Result<Option<Self>> {
        let mut search = KernelSearch::new(&subgraph.digraph, budget);
        let Some(first) = search.next_kernel()? else { return Ok(None) };
        Ok(Some(Self { subgraph, budget, search: Some(search), kept: vec![first], at: 0 }))
    }

    fn advance(&mut self) -> Result<bool> {
        self.at += 1;
        let Some(search) = &mut self.search else { return Ok(self.at < self.kept.len()) };
        let Some(kernel) = search.next_kernel()? else {
            self.search = None;
            return Ok(false);
        };
        self.kept.truncate(MAX_KEPT);
        self.kept.push(kernel);
        Ok(true)
    }

    fn rewind(&mut self) -> Result<()> {
        if self.at > MAX_KEPT {
            *self =
                Self::new(self.subgraph, self.budget)?.expect("it had kernels the last time round");
        }
        self.at = 0;
        Ok(())
    }
}
