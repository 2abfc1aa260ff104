//! The labelling of Smith and Fraenkel, for the vertices from which a cycle can be reached.
//!
//! Round i gives value i to each unlabelled vertex that has no option of value i, and whose
//! unlabelled or infinite options all have one. Those left with no option of value i are infinite.
//!
//! A vertex that outlasts round i has i + 1 options, so the rounds together visit no more vertices
//! than there are arcs. To spare its arcs too, a vertex *watches* one option that stands in its
//! way, as a SAT solver watches a literal, and looks further only when that one gives way.

use std::hint::black_box;

use crate::base::budget::{Budget, Poller};
use crate::base::error::Result;
use crate::graph::{Digraph, Vertex};

/// In place of a value, and of the counter of such a vertex.
pub(super) const INFINITE: u32 = u32::MAX;

const NOBODY: Vertex = Vertex::MAX;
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
        watches: vec![Watch { first: NOBODY, next: NOBODY, cursor: 0, left: 0 }; count],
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
    /// has a finite value. A harmless vertex is in nobody's way, and is itself out of the round.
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
    /// Which option it watches. The next round starts there, since that one is likely to hold.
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
        self.spread(known)?;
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
        let mut watchers = self.spread(ready)?;
        ready.clear();
        watchers.iter_mut().for_each(|v| *v = self.watches[*v as usize].first);
        // The lists are walked abreast, so that their waits for memory overlap.
        let mut awake = Vec::new();
        loop {
            watchers.retain(|&v| v != NOBODY);
            if watchers.is_empty() {
                return Ok(());
            }
            awake.clone_from(&watchers);
            awake.retain(|&v| !self.is_harmless(v));
            watchers.iter_mut().for_each(|v| *v = self.watches[*v as usize].next);
            self.advance_all(&awake, ready)?;
        }
    }

    fn end(&mut self) {
        self.watched.drain(..).for_each(|v| self.watches[v as usize].first = NOBODY);
        self.round += 1;
    }

    /// Makes the predecessors of `labelled` harmless, and gives those that were not.
    fn spread(&mut self, labelled: &[Vertex]) -> Result<Vec<Vertex>> {
        let mut given_way = Vec::new();
        for &v in self.reversed.fetching(labelled).flatten() {
            for &before in self.reversed.successors(v) {
                if !self.is_harmless(before) {
                    self.harmless_until[before as usize] = self.round + 1;
                    given_way.push(before);
                }
            }
            self.poller.tick()?;
        }
        Ok(given_way)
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

    /// Makes `v` watch the next option in its way. If there is none, `v` is `ready`.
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
            self.watched.truncate(self.watched.len() - usize::from(next != NOBODY));
            let watch = &mut self.watches[v as usize];
            *watch = Watch { next, cursor, left, ..*watch };
        }
        self.poller.tick()
    }
}
