//! An automaton written out: for a file, and for a reader.

use serde::{Deserialize, Serialize};

use super::diagram::Node;
use super::{Automaton, Effort, Numeration, Track};
use crate::base::{Error, Result};

/// An automaton as plain numbers. A *node* is a state from 0 up, or a branch from -1 down.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Listing {
    pub tracks: Vec<Track>,
    /// For each state, whether it accepts, and the node that reads the next column.
    pub states: Vec<(bool, i32)>,
    /// For each branch, the track that it reads, and the node that each digit leads to.
    pub branches: Vec<(Track, Vec<i32>)>,
}

/// All the ways from one state to another. States are numbered without the one that accepts nothing.
pub(crate) struct Arrow {
    pub from: usize,
    pub to: usize,
    /// Each has a digit for each track, or `*` where any will do.
    pub columns: Vec<String>,
}

impl Automaton {
    pub fn listing(&self) -> Listing {
        let number =
            |node: &Node| if node.is_leaf() { node.state() as i32 } else { !(node.index() as i32) };
        let states = self.accepts.iter().copied().zip(self.roots.iter().map(number)).collect();
        let branches =
            self.diagrams.branches().map(|(track, it)| (track, it.iter().map(number).collect()));
        Listing { tracks: self.tracks.clone(), states, branches: branches.collect() }
    }

    /// Nothing is assumed of `listing`. Where it leads nowhere, the word is rejected.
    pub fn from_listing(
        listing: &Listing,
        numeration: Numeration,
        effort: &mut Effort,
    ) -> Result<Self> {
        let Listing { tracks, states, branches } = listing;
        if !tracks.is_sorted_by(|a, b| a < b) {
            return Err(Error::input("the tracks of an automaton are out of order"));
        }
        let state = |node: i32| states.get(usize::try_from(node).ok()?);
        let read = |node: &Option<i32>, index: usize, digit: usize| {
            let node = if index == 0 { state((*node)?)?.1 } else { (*node)? };
            match usize::try_from(!node).ok().and_then(|branch| branches.get(branch)) {
                Some((track, children)) if *track == tracks[index] => children.get(digit).copied(),
                _ => Some(node),
            }
        };
        let accepts = |node: &Option<i32>| node.and_then(state).is_some_and(|state| state.0);
        Self::explore(numeration, tracks, Some(0), read, |node| node, accepts, effort)
    }

    /// For each live state, whether it accepts, and then the arrows, unless there are over `most` columns.
    pub fn arrows(&self, most: usize) -> Option<(Vec<bool>, Vec<Arrow>)> {
        let dead = self.sink(false).unwrap_or(usize::MAX);
        let number = |state: usize| state - usize::from(state > dead);
        let (mut arrows, mut count) = (Vec::<Arrow>::new(), 0);
        for state in (0..self.states()).filter(|&state| state != dead) {
            let (first, mut stack) = (arrows.len(), vec![(self.roots[state], String::new())]);
            while let Some((node, column)) = stack.pop() {
                match self.tracks.get(column.len()) {
                    _ if node == Node::leaf(dead) => {}
                    Some(&track) if self.diagrams.level(node) == track => {
                        let children = self.diagrams.children(node).iter().enumerate().rev();
                        stack.extend(
                            children.map(|(digit, &child)| (child, format!("{column}{digit}"))),
                        );
                    }
                    Some(_) => stack.push((node, column + "*")),
                    None => {
                        let (from, to) = (number(state), number(node.state()));
                        match arrows[first..].iter_mut().find(|arrow| arrow.to == to) {
                            Some(arrow) => arrow.columns.push(column),
                            None => arrows.push(Arrow { from, to, columns: vec![column] }),
                        }
                        count += 1;
                    }
                }
                if count > most {
                    return None;
                }
            }
        }
        let live = self.accepts.iter().enumerate().filter(|it| it.0 != dead);
        Some((live.map(|it| *it.1).collect(), arrows))
    }
}
