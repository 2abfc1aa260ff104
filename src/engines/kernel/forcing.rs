//! Draws the consequences of each choice, in time linear in the digraph over all choices.
//!
//! The neighbours of a member stay out, and a vertex that only one vertex can still absorb, itself
//! included, brings that one in. With no choice made, this is retrograde analysis.

use crate::base::budget::{Budget, Poller};
use crate::base::error::Result;
use crate::base::value::Play;
use crate::graph::{Digraph, Vertex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Open,
    /// Out, and still in need of an arc to a member.
    Needy,
    /// Out, with nothing more to ask.
    Absorbed,
    Member,
}

/// A kernel in the making.
pub(super) struct Forcing<'a> {
    pub digraph: &'a Digraph,
    pub reversed: Digraph,
    states: Vec<State>,
    /// For an open or needy vertex, how many are open among itself and its successors.
    options: Vec<u32>,
    /// The vertices whose options have fallen to one.
    urgent: Vec<Vertex>,
    is_contradictory: bool,
    poller: Poller<'a>,
}

impl<'a> Forcing<'a> {
    /// Settles the vertices that are won or lost in play, and leaves the draws open.
    pub fn new(digraph: &'a Digraph, play: Play, budget: &'a Budget) -> Result<Self> {
        let reversed = digraph.reversed(budget)?;
        budget.claim::<[u32; 3]>(digraph.vertex_count())?;
        let ends = digraph.vertices().filter(|&v| digraph.successors(v).is_empty());
        let mut forcing = Self {
            digraph,
            reversed,
            states: vec![State::Open; digraph.vertex_count()],
            options: digraph.vertices().map(|v| digraph.successors(v).len() as u32 + 1).collect(),
            urgent: Vec::new(),
            is_contradictory: false,
            poller: budget.poller(),
        };
        for end in ends {
            match play {
                Play::Normal => forcing.urgent.push(end),
                Play::Misere => forcing.absorb(end),
            }
        }
        forcing.propagate()?;
        Ok(forcing)
    }

    pub fn state(&self, v: Vertex) -> State {
        self.states[v as usize]
    }

    pub fn having(&self, state: State) -> impl Iterator<Item = Vertex> {
        self.digraph.vertices().filter(move |&v| self.state(v) == state)
    }

    /// Whether no kernel agrees with the choices made.
    pub fn is_contradictory(&self) -> bool {
        self.is_contradictory
    }

    /// Keeps out each vertex with a loop. That must come before any [`Forcing::choose`].
    pub fn exclude_loops(&mut self) -> Result<()> {
        for v in self.digraph.vertices() {
            if self.state(v) == State::Open && self.digraph.successors(v).contains(&v) {
                self.exclude(v);
            }
        }
        self.propagate()
    }

    /// Decides whether `v` is a member.
    pub fn choose(&mut self, v: Vertex, is_member: bool) -> Result<()> {
        match self.state(v) {
            State::Open if is_member => self.include(v),
            State::Open => self.exclude(v),
            state => self.is_contradictory |= (state == State::Member) != is_member,
        }
        self.propagate()
    }

    fn propagate(&mut self) -> Result<()> {
        while !self.urgent.is_empty() && !self.is_contradictory {
            let round = std::mem::take(&mut self.urgent);
            for &v in &round {
                self.poller.tick()?;
                match self.state(v) {
                    State::Open => self.include(v),
                    State::Needy => self.include_last_option(v),
                    State::Absorbed | State::Member => {}
                }
            }
        }
        Ok(())
    }

    fn include_last_option(&mut self, v: Vertex) {
        match self.digraph.successors(v).iter().find(|&&to| self.state(to) == State::Open) {
            Some(&option) => self.include(option),
            None => self.is_contradictory = true,
        }
    }

    fn include(&mut self, v: Vertex) {
        self.states[v as usize] = State::Member;
        for at in 0..self.reversed.successors(v).len() {
            self.absorb(self.reversed.successors(v)[at]);
        }
        for &to in self.digraph.successors(v) {
            if self.state(to) == State::Open {
                self.exclude(to);
            }
        }
    }

    fn absorb(&mut self, v: Vertex) {
        if std::mem::replace(&mut self.states[v as usize], State::Absorbed) == State::Open {
            self.withdraw(v);
        }
    }

    fn exclude(&mut self, v: Vertex) {
        self.states[v as usize] = State::Needy;
        lose_option(v, &mut self.options, &mut self.urgent);
        self.withdraw(v);
    }

    /// `v` can no longer absorb its predecessors.
    fn withdraw(&mut self, v: Vertex) {
        for &from in self.reversed.successors(v) {
            lose_option(from, &mut self.options, &mut self.urgent);
        }
    }
}

#[inline]
fn lose_option(v: Vertex, options: &mut [u32], urgent: &mut Vec<Vertex>) {
    options[v as usize] -= 1;
    if options[v as usize] == 1 {
        urgent.push(v);
    }
}
