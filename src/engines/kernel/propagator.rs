//! Unit propagation for kernels, in time linear in the digraph over all choices.
//!
//! The neighbours of a member stay out. If only one vertex can still absorb a vertex, itself
//! included, that one becomes a member. With no choice made, this is retrograde analysis.

use crate::base::{Budget, Play, Poller, Result};
use crate::graph::{Digraph, Vertex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum VertexState {
    Open,
    /// Out, and still in need of an arc to a member.
    Unabsorbed,
    /// Out, with an arc to a member.
    Absorbed,
    Member,
}

/// A partial kernel.
pub(super) struct Propagator<'a> {
    pub digraph: &'a Digraph,
    pub reversed: Digraph,
    states: Vec<VertexState>,
    /// For a vertex that is not absorbed, how many are open among itself and its successors.
    options: Vec<u32>,
    /// The vertices whose options have fallen to one.
    units: Vec<Vertex>,
    is_contradictory: bool,
    poller: Poller<'a>,
}

impl<'a> Propagator<'a> {
    /// Settles the vertices that are won or lost in play, and leaves the draws open.
    pub fn new(digraph: &'a Digraph, play: Play, budget: &'a Budget) -> Result<Self> {
        let reversed = digraph.reversed(budget)?;
        budget.claim::<[u32; 3]>(digraph.vertex_count())?;
        let ends = digraph.vertices().filter(|&v| digraph.successors(v).is_empty());
        let mut propagator = Self {
            digraph,
            reversed,
            states: vec![VertexState::Open; digraph.vertex_count()],
            options: digraph.vertices().map(|v| digraph.successors(v).len() as u32 + 1).collect(),
            units: Vec::new(),
            is_contradictory: false,
            poller: budget.poller(),
        };
        for end in ends {
            match play {
                Play::Normal => propagator.units.push(end),
                Play::Misere => propagator.absorb(end),
            }
        }
        propagator.propagate()?;
        Ok(propagator)
    }

    pub fn state(&self, v: Vertex) -> VertexState {
        self.states[v as usize]
    }

    pub fn having(&self, state: VertexState) -> impl Iterator<Item = Vertex> {
        self.digraph.vertices().filter(move |&v| self.state(v) == state)
    }

    /// Whether no kernel agrees with the choices made.
    pub fn is_contradictory(&self) -> bool {
        self.is_contradictory
    }

    /// Keeps out each vertex with a loop. That must come before any [`Propagator::choose`].
    pub fn exclude_loops(&mut self) -> Result<()> {
        for v in self.digraph.vertices() {
            if self.state(v) == VertexState::Open && self.digraph.successors(v).contains(&v) {
                self.exclude(v);
            }
        }
        self.propagate()
    }

    /// Decides whether `v` is a member.
    pub fn choose(&mut self, v: Vertex, is_member: bool) -> Result<()> {
        match self.state(v) {
            VertexState::Open if is_member => self.include(v),
            VertexState::Open => self.exclude(v),
            state => self.is_contradictory |= (state == VertexState::Member) != is_member,
        }
        self.propagate()
    }

    fn propagate(&mut self) -> Result<()> {
        while !self.units.is_empty() && !self.is_contradictory {
            let round = std::mem::take(&mut self.units);
            for &v in &round {
                self.poller.tick()?;
                match self.state(v) {
                    VertexState::Open => self.include(v),
                    VertexState::Unabsorbed => self.include_last_option(v),
                    VertexState::Absorbed | VertexState::Member => {}
                }
            }
        }
        Ok(())
    }

    fn include_last_option(&mut self, v: Vertex) {
        match self.digraph.successors(v).iter().find(|&&to| self.state(to) == VertexState::Open) {
            Some(&option) => self.include(option),
            None => self.is_contradictory = true,
        }
    }

    fn include(&mut self, v: Vertex) {
        self.states[v as usize] = VertexState::Member;
        for at in 0..self.reversed.successors(v).len() {
            self.absorb(self.reversed.successors(v)[at]);
        }
        for &to in self.digraph.successors(v) {
            if self.state(to) == VertexState::Open {
                self.exclude(to);
            }
        }
    }

    fn absorb(&mut self, v: Vertex) {
        if std::mem::replace(&mut self.states[v as usize], VertexState::Absorbed)
            == VertexState::Open
        {
            self.withdraw(v);
        }
    }

    fn exclude(&mut self, v: Vertex) {
        self.states[v as usize] = VertexState::Unabsorbed;
        lose_option(v, &mut self.options, &mut self.units);
        self.withdraw(v);
    }

    /// `v` can no longer absorb its predecessors.
    fn withdraw(&mut self, v: Vertex) {
        for &from in self.reversed.successors(v) {
            lose_option(from, &mut self.options, &mut self.units);
        }
    }
}

#[inline]
fn lose_option(v: Vertex, options: &mut [u32], units: &mut Vec<Vertex>) {
    options[v as usize] -= 1;
    if options[v as usize] == 1 {
        units.push(v);
    }
}
