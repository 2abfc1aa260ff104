//! The labelling of Smith and Fraenkel, for the vertices from which a cycle can be reached.
//!
//! In round i, a vertex is *harmless* if it has a finite value or an option of value i.
//!
//! 1. Mark the predecessors of the vertices that are known to have value i as harmless.
//! 2. Give value i to each unlabelled vertex that is not harmless, and whose options all are.
//!    Repeat both steps until there is none.
//! 3. An unlabelled vertex with no option of value i is infinite. The rest go on to the next round.
//!
//! For example, take the arcs a ⇄ b and b → c. The end c has value 0, so in round 0 b is harmless
//! and a gets value 0. In round 1 both options of b are finite, so b gets value 1.
//!
//! A vertex that outlasts round i has i + 1 options, so the rounds together visit no more vertices
//! than there are arcs. To avoid rescanning its arcs, a vertex *watches* one option that is not
//! harmless, as a SAT solver watches a literal, and looks further only when that one becomes
//! harmless.

use std::hint::black_box;

use crate::base::{Budget, Poller, Result};
use crate::graph::{Digraph, Vertex};

/// In place of a value, and of the counter of such a vertex.
pub(super) const INFINITE: u32 = u32::MAX;

const NO_VERTEX: Vertex = Vertex::MAX;
const ALWAYS: u32 = u32::MAX;

/// Fills in `values` beyond the vertices of `ending`, which reach no cycle, and gives the counters.
pub(super) fn label_endless(
    digraph: &Digraph,
    reversed: &Digraph,
    mut ending: Vec<Vertex>,
    values: &mut [u32],
    budget: &Budget,
) -> Result<Vec<u32>> {
    let count = digraph.vertex_count();
    budget.claim::<[u32; 7]>(count)?;
    let mut unlabelled: Vec<_> =
        digraph.vertices().filter(|&v| values[v as usize] == INFINITE).collect();
    let mut counters = vec![INFINITE; count];
    let mut rounds = Rounds {
        digraph,
        reversed,
        round: 0,
        harmless_until: vec![0; count],
        watches: vec![Watch { first: NO_VERTEX, next: NO_VERTEX, cursor: 0, left: 0 }; count],
        watched: Vec::new(),
        poller: budget.poller(),
    };
    for &v in &ending {
        (rounds.harmless_until[v as usize], counters[v as usize]) = (ALWAYS, 0);
    }
    ending.sort_unstable_by_key(|&v| values[v as usize]);
    let (mut ending, mut counter) = (&ending[..], 0);
    while !unlabelled.is_empty() {
        budget.report("positions", (count - unlabelled.len()) as u64, Some(count as u64))?;
        let round = rounds.round;
        let known = ending.split_off(..ending.partition_point(|&v| values[v as usize] == round));
        let mut ready = rounds.begin(known.unwrap_or_default(), &unlabelled)?;
        while !ready.is_empty() {
            counter += 1;
            for &v in &ready {
                (values[v as usize], counters[v as usize]) = (round, counter);
            }
            rounds.step(&mut ready)?;
        }
        unlabelled.retain(|&v| rounds.harmless_until[v as usize] == round + 1);
        rounds.end();
    }
    Ok(counters)
}

struct Rounds<'a> {
    digraph: &'a Digraph,
    reversed: &'a Digraph,
    round: u32,
    /// One more than the last round whose value the vertex has as an option, or [`ALWAYS`] once it
    /// has a finite value.
    harmless_until: Vec<u32>,
    watches: Vec<Watch>,
    /// The vertices that got a watcher in this round.
    watched: Vec<Vertex>,
    poller: Poller<'a>,
}

#[derive(Clone, Copy)]
struct Watch {
    /// The head of the list of those who watch this vertex.
    first: Vertex,
    /// The next in the list that this vertex is on.
    next: Vertex,
    /// Which option it watches. The next round starts there, since it is likely to block again.
    cursor: u32,
    /// How many options it has yet to find harmless in this round.
    left: u32,
}

impl Rounds<'_> {
    fn is_harmless(&self, v: Vertex) -> bool {
        self.harmless_until[v as usize] > self.round
    }

    /// Starts from the vertices `known` to have this round's value, and gives the first to join them.
    fn begin(&mut self, known: &[Vertex], unlabelled: &[Vertex]) -> Result<Vec<Vertex>> {
        self.mark_predecessors(known)?;
        let mut ready = Vec::new();
        for &v in unlabelled {
            self.watches[v as usize].left = self.digraph.successors(v).len() as u32;
        }
        self.advance_all(unlabelled, &mut ready)?;
        Ok(ready)
    }

    /// Replaces the vertices that were just labelled by those that can be labelled next.
    fn step(&mut self, ready: &mut Vec<Vertex>) -> Result<()> {
        ready.iter().for_each(|&v| self.harmless_until[v as usize] = ALWAYS);
        let mut watchers = self.mark_predecessors(ready)?;
        ready.clear();
        watchers.iter_mut().for_each(|v| *v = self.watches[*v as usize].first);
        // The lists are walked in step, so that their cache misses overlap.
        let mut woken = Vec::new();
        loop {
            watchers.retain(|&v| v != NO_VERTEX);
            if watchers.is_empty() {
                return Ok(());
            }
            woken.clone_from(&watchers);
            woken.retain(|&v| !self.is_harmless(v));
            watchers.iter_mut().for_each(|v| *v = self.watches[*v as usize].next);
            self.advance_all(&woken, ready)?;
        }
    }

    fn end(&mut self) {
        self.watched.drain(..).for_each(|v| self.watches[v as usize].first = NO_VERTEX);
        self.round += 1;
    }

    /// Makes the predecessors of `labelled` harmless, and gives those that were not.
    fn mark_predecessors(&mut self, labelled: &[Vertex]) -> Result<Vec<Vertex>> {
        let mut newly_harmless = Vec::new();
        for &v in self.reversed.fetching(labelled).flatten() {
            for &before in self.reversed.successors(v) {
                if !self.is_harmless(before) {
                    self.harmless_until[before as usize] = self.round + 1;
                    newly_harmless.push(before);
                }
            }
            self.poller.tick()?;
        }
        Ok(newly_harmless)
    }

    fn advance_all(&mut self, vertices: &[Vertex], ready: &mut Vec<Vertex>) -> Result<()> {
        let digraph = self.digraph;
        for run in digraph.fetching(vertices) {
            let watched =
                |v: Vertex| digraph.successors(v)[self.watches[v as usize].cursor as usize];
            black_box(run.iter().fold(0, |all, &v| all | self.harmless_until[watched(v) as usize]));
            run.iter().try_for_each(|&v| self.advance(v, ready))?;
        }
        Ok(())
    }

    /// Makes `v` watch its next option that is not harmless. If there is none, `v` is `ready`.
    fn advance(&mut self, v: Vertex, ready: &mut Vec<Vertex>) -> Result<()> {
        if self.is_harmless(v) {
            return Ok(());
        }
        let options = self.digraph.successors(v);
        let Watch { mut cursor, mut left, .. } = self.watches[v as usize];
        while left > 0 && self.is_harmless(options[cursor as usize]) {
            cursor = if cursor as usize + 1 == options.len() { 0 } else { cursor + 1 };
            left -= 1;
        }
        if left == 0 {
            ready.push(v);
        } else {
            let option = options[cursor as usize];
            let next = std::mem::replace(&mut self.watches[option as usize].first, v);
            // Only a first watcher counts, but a branch would wait for the load.
            self.watched.push(option);
            self.watched.truncate(self.watched.len() - usize::from(next != NO_VERTEX));
            let watch = &mut self.watches[v as usize];
            *watch = Watch { next, cursor, left, ..*watch };
        }
        self.poller.tick()
    }
}
