//! Sets of tuples of natural numbers, as finite automata that read their digits.
//!
//! Each number of a tuple is written on its own *track*, with the leading digit first and with zeros
//! in front to make the lengths equal. Such sets are closed under `and`, `not` and "there exists",
//! and include every linear constraint, so any statement made of those is decidable (Büchi, 1960;
//! Bruyère and Hansel, 1997, for place values that follow a recurrence).
//!
//! With six tracks in base 3 there are 729 columns of digits. So, as in MONA, a state has no table
//! of them, but a decision diagram that reads only the tracks that matter.

mod diagram;
mod digits;
mod effort;
mod linear;
mod members;
mod minimise;
mod numeration;
mod periodic;
mod product;
mod projection;
mod rename;
mod sums;
mod table;
#[cfg(test)]
mod tests;

use diagram::{Builder, Diagrams, Node};
pub(crate) use effort::Effort;
pub(crate) use linear::Relation;

pub(crate) use numeration::Numeration;
pub(crate) use product::Connective;
pub(crate) use table::{Arrow, Listing};

use crate::base::{Error, Result};

/// Names one number of a tuple. Diagrams read the tracks in rising order.
pub(crate) type Track = u32;

/// A hash map for small keys.
pub(crate) type Map<K, V> = hashbrown::HashMap<K, V, foldhash::fast::FixedState>;

/// Numbers distinct things in the order of their arrival.
pub(crate) type Numbering<T> = indexmap::IndexSet<T, foldhash::fast::FixedState>;

/// No automaton has more states than this, even before it is minimised.
const MAX_STATES: usize = 1 << 21;

/// A minimal automaton that starts in state 0. It accepts only well-formed digits on its tracks,
/// and zeros in front change nothing. States are numbered in one fixed way, so two automata on the
/// same tracks are equal if their sets are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Automaton {
    numeration: Numeration,
    /// In rising order. The set says nothing of any other track.
    tracks: Vec<Track>,
    diagrams: Diagrams,
    /// For each state, the diagram that leads from a column of digits to the next state.
    roots: Vec<Node>,
    accepts: Vec<bool>,
}

/// A place within a run: a state, and some digits of the next column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Cursor(Node);

impl Automaton {
    /// Everything or nothing.
    pub fn constant(numeration: Numeration, holds: bool) -> Self {
        let diagrams = Diagrams::new(numeration.radix());
        let (roots, accepts) = (vec![Node::leaf(0)], vec![holds]);
        Self { numeration, tracks: Vec::new(), diagrams, roots, accepts }
    }

    /// The automaton whose states are what `read` reaches from `start`.
    ///
    /// `read(state, i, digit)` takes the digit of the `i`th track, and `settle` names the state after
    /// a whole column. It fails if zeros in front would change the answer.
    pub fn explore<S: Clone + Eq + std::hash::Hash>(
        numeration: Numeration,
        tracks: &[Track],
        start: S,
        mut read: impl FnMut(&S, usize, usize) -> S,
        mut settle: impl FnMut(S) -> S,
        accepts: impl Fn(&S) -> bool,
        effort: &mut Effort,
    ) -> Result<Self> {
        let raw =
            Self::unchecked(numeration, tracks, start, &mut read, &mut settle, &accepts, effort)?;
        let automaton = raw.well_formed_on(tracks, effort)?;
        if automaton.next_state(0, |_| 0) != 0 {
            return Err(Error::input("zeros in front change what the automaton accepts"));
        }
        Ok(automaton)
    }

    fn unchecked<S: Clone + Eq + std::hash::Hash>(
        numeration: Numeration,
        tracks: &[Track],
        start: S,
        read: &mut dyn FnMut(&S, usize, usize) -> S,
        settle: &mut dyn FnMut(S) -> S,
        accepts: &dyn Fn(&S) -> bool,
        effort: &mut Effort,
    ) -> Result<Self> {
        struct Explorer<'a, S> {
            tracks: &'a [Track],
            read: &'a mut dyn FnMut(&S, usize, usize) -> S,
            settle: &'a mut dyn FnMut(S) -> S,
            builder: Builder,
            states: Numbering<S>,
            known: Map<(usize, S), Node>,
        }
        impl<S: Clone + Eq + std::hash::Hash> Explorer<'_, S> {
            fn diagram(&mut self, index: usize, state: S, effort: &mut Effort) -> Result<Node> {
                let key = (index, state);
                if let Some(&node) = self.known.get(&key) {
                    return Ok(node);
                }
                effort.spend(3)?;
                let node = if let Some(&track) = self.tracks.get(index) {
                    let mut children = diagram::NO_CHILDREN;
                    for (digit, child) in children[..self.builder.radix()].iter_mut().enumerate() {
                        let next = (self.read)(&key.1, index, digit);
                        *child = self.diagram(index + 1, next, effort)?;
                    }
                    self.builder.branch(track, &children)
                } else {
                    Node::leaf(self.states.insert_full((self.settle)(key.1.clone())).0)
                };
                self.known.insert(key, node);
                Ok(node)
            }
        }
        debug_assert!(tracks.is_sorted_by(|a, b| a < b));
        let builder = Builder::new(numeration.radix());
        let states = Numbering::from_iter([start]);
        let mut explorer =
            Explorer { tracks, read, settle, builder, states, known: Map::default() };
        let mut roots = Vec::new();
        while let Some(state) = explorer.states.get_index(roots.len()).cloned() {
            roots.push(explorer.diagram(0, state, effort)?);
            within_limit(explorer.states.len())?;
        }
        let accepts = explorer.states.iter().map(accepts).collect();
        let diagrams = explorer.builder.finish();
        Self { numeration, tracks: tracks.to_vec(), diagrams, roots, accepts }.minimised(effort)
    }

    /// Leaves out the words that spell no number on one of `tracks`, such as 11 in Fibonacci's system.
    fn well_formed_on(mut self, tracks: &[Track], effort: &mut Effort) -> Result<Self> {
        let numeration = self.numeration;
        if numeration.base().is_none() {
            // A few tracks at a time, since the automaton for n of them has 2^n states.
            for some in tracks.chunks(4) {
                let mut read = |state: &Option<u8>, index: usize, digit: usize| {
                    let tight = (*state)?;
                    let next = numeration.after(tight >> index & 1 == 1, digit)?;
                    Some(tight & !(1 << index) | u8::from(next) << index)
                };
                let (settle, accepts) = (&mut |state| state, &Option::is_some);
                let rule =
                    Self::unchecked(numeration, some, Some(0), &mut read, settle, accepts, effort)?;
                self = self.product(&rule, Connective::AND, effort)?;
            }
        }
        self.tracks = union(&self.tracks, tracks);
        Ok(self)
    }

    /// The same set, with these tracks too.
    pub fn widened(&self, tracks: &[Track], effort: &mut Effort) -> Result<Self> {
        let new: Vec<_> = tracks.iter().copied().filter(|it| !self.tracks.contains(it)).collect();
        self.clone().well_formed_on(&new, effort)
    }

    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// How many states there are, with the one from which nothing is accepted.
    pub fn states(&self) -> usize {
        self.roots.len()
    }

    /// How many states lead to acceptance. These are the ones that are drawn.
    pub fn live_states(&self) -> usize {
        self.states() - usize::from(self.sink(false).is_some())
    }

    pub fn is_empty(&self) -> bool {
        !self.accepts.contains(&true)
    }

    pub fn accepts(&self, state: usize) -> bool {
        self.accepts[state]
    }

    /// The state that is never left, and that accepts or rejects as asked.
    pub fn sink(&self, accepts: bool) -> Option<usize> {
        (0..self.states())
            .find(|&it| self.roots[it] == Node::leaf(it) && self.accepts[it] == accepts)
    }

    /// The state after a column, which has `digit(track)` on each track.
    pub fn next_state(&self, state: usize, digit: impl Fn(Track) -> usize) -> usize {
        let mut node = self.roots[state];
        while let Some(track) = self.diagrams.track(node) {
            node = self.diagrams.child(node, track, digit(track));
        }
        node.state()
    }

    /// Starts to read a column in `state`.
    pub fn cursor(&self, state: usize) -> Cursor {
        Cursor(self.roots[state])
    }

    /// Reads one digit. Each track must be read, in rising order.
    pub fn read(&self, cursor: Cursor, track: Track, digit: usize) -> Cursor {
        Cursor(self.diagrams.child(cursor.0, track, digit))
    }

    /// The next state, once the rest of the column cannot change it.
    pub fn arrival(&self, cursor: Cursor) -> Option<usize> {
        self.diagrams.track(cursor.0).is_none().then(|| cursor.0.state())
    }
}

fn union(a: &[Track], b: &[Track]) -> Vec<Track> {
    let mut tracks = [a, b].concat();
    tracks.sort_unstable();
    tracks.dedup();
    tracks
}

fn within_limit(states: usize) -> Result<()> {
    if states > MAX_STATES {
        return Err(Error::too_large(format!("an automaton grew past {MAX_STATES} states")));
    }
    Ok(())
}
