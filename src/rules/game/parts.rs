//! One option of a rule game, in buffers that serve for every option of a walk.

use super::State;
use super::state::StateView;
use crate::position::Part;

/// The parts that one move leaves.
#[derive(Default)]
pub(in crate::rules) struct Parts {
    /// The keys, end to end.
    pub(in crate::rules) bytes: Vec<u8>,
    /// Where each part's key ends. That of a part of another game is empty.
    ends: Vec<usize>,
    foreign: Vec<Part>,
}

impl Parts {
    #[inline]
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
        self.foreign.clear();
    }

    /// Ends the key that has been appended to `bytes`.
    #[inline]
    pub fn end_key(&mut self) {
        self.ends.push(self.bytes.len());
    }

    pub fn push(&mut self, state: &State) {
        match state.view() {
            StateView::Key(key) => self.bytes.extend_from_slice(key),
            StateView::Foreign(part) => self.foreign.push(part.clone()),
        }
        self.end_key();
    }

    /// The key, if the option is one position of this file.
    #[inline]
    pub fn only_key(&self) -> Option<&[u8]> {
        (self.ends.len() == 1 && self.foreign.is_empty()).then_some(&self.bytes)
    }

    #[inline]
    fn all_keys(&self) -> impl Iterator<Item = &[u8]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| &self.bytes[std::mem::replace(&mut start, end)..end])
    }

    /// The parts that are positions of this file.
    #[inline]
    pub fn keys(&self) -> impl Iterator<Item = &[u8]> {
        self.all_keys().filter(|key| !key.is_empty())
    }

    /// The parts that are positions of other games.
    pub fn foreign(&self) -> &[Part] {
        &self.foreign
    }

    /// All the parts, in the order in which the rule gave them.
    #[inline]
    pub fn states(&self) -> impl Iterator<Item = State> {
        let mut foreign = self.foreign.iter().cloned().map(State::Foreign);
        self.all_keys().filter_map(move |key| {
            if key.is_empty() { foreign.next() } else { Some(State::of_key(key)) }
        })
    }
}
