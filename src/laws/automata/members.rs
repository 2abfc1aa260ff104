//! Finding and listing the members of a set. A tuple has a number for each track.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use super::diagram::Node;
use super::{Automaton, Effort, Map, Relation, Track};
use crate::base::{Error, Result};

impl Automaton {
    /// Whether the tuple with `number(track)` on each track is a member.
    pub fn contains(&self, number: impl Fn(Track) -> u128) -> bool {
        let digits: Vec<_> =
            self.tracks.iter().map(|&it| self.numeration.digits(number(it))).collect();
        let length = digits.iter().map(Vec::len).max().unwrap_or(0);
        self.accepts[(0..length).rev().fold(0, |state, place| {
            self.next_state(state, |track| digits[self.index(track)].get(place).map_or(0, |&it| it))
        })]
    }

    fn index(&self, track: Track) -> usize {
        self.tracks.partition_point(|&it| it < track)
    }

    /// A member with as few digits as any. With one track, it is the least.
    pub fn shortest(&self) -> Result<Option<Vec<u128>>> {
        // For each state that is met, the state before it and the digits between them.
        let mut ways: Vec<Option<(usize, Vec<u128>)>> = vec![None; self.states()];
        let mut is_seen = vec![false; self.diagrams.len()];
        let mut queue = VecDeque::from([0]);
        while let Some(mut state) = queue.pop_front() {
            if self.accepts[state] {
                let (mut tuple, mut places) =
                    (vec![0; self.tracks.len()], self.numeration.places());
                while let Some((before, column)) = &ways[state] {
                    let place =
                        places.next().ok_or_else(|| Error::too_large("a number is past 2**120"))?;
                    tuple
                        .iter_mut()
                        .zip(column)
                        .for_each(|(number, digit)| *number += digit * place);
                    state = *before;
                }
                return Ok(Some(tuple));
            }
            let mut stack = vec![(self.roots[state], vec![0; self.tracks.len()])];
            while let Some((node, mut column)) = stack.pop() {
                let Some(track) = self.diagrams.track(node) else {
                    if node.state() != 0 && ways[node.state()].is_none() {
                        ways[node.state()] = Some((state, column));
                        queue.push_back(node.state());
                    }
                    continue;
                };
                if !std::mem::replace(&mut is_seen[node.index()], true) {
                    for (digit, &child) in self.diagrams.children(node).iter().enumerate().rev() {
                        column[self.index(track)] = digit as u128;
                        stack.push((child, column.clone()));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The numbers on the tracks of `order`, for the member that is least on the first, then on the
    /// second, and so on.
    pub fn least(&self, order: &[Track], effort: &mut Effort) -> Result<Option<Vec<u128>>> {
        let (mut rest, mut tuple) = (self.widened(order, effort)?, Vec::new());
        for &track in order {
            let others: Vec<_> = rest.tracks.iter().copied().filter(|&it| it != track).collect();
            let Some(least) = rest.project(&others, effort)?.shortest()? else { return Ok(None) };
            let (terms, number) = ([(track, 1)], least[0] as i128);
            let fixed = Self::linear(self.numeration, &terms, Relation::Equal, number, effort)?;
            rest =
                rest.combine(&fixed, super::Connective::AND, effort)?.project(&[track], effort)?;
            tuple.push(least[0]);
        }
        Ok((!rest.is_empty()).then_some(tuple))
    }

    /// Visits the members of at most `length` digits that have `known(track)` wherever that is given.
    pub fn for_each_member(
        &self,
        known: impl Fn(Track) -> Option<u128>,
        length: usize,
        effort: &mut Effort,
        visit: &mut dyn FnMut(&[u128]) -> ControlFlow<()>,
    ) -> Result<()> {
        let digits = |&track: &Track| known(track).map(|number| self.numeration.digits(number));
        let mut search = Search {
            set: self,
            dead: self.sink(false).map(Node::leaf),
            known: self.tracks.iter().map(digits).collect(),
            places: self.numeration.places().take(length).collect(),
            tuple: vec![0; self.tracks.len()],
            barren: Map::default(),
            is_stopped: false,
            visit,
        };
        let length = search.places.len();
        if search.known.iter().flatten().all(|digits| digits.len() <= length) {
            search.column(0, length, effort)?;
        }
        Ok(())
    }

    /// The most digits that a member has, unless the set is infinite.
    pub fn longest(&self) -> Option<usize> {
        // Kahn's order, over the branches and then the states. The loop of zeros in front is left out.
        let (dead, branches) = (self.sink(false).map(Node::leaf), self.diagrams.len());
        let slot = |node: Node| if node.is_leaf() { branches + node.state() } else { node.index() };
        let mut first = Vec::new();
        let mut node = self.roots[0];
        for track in &self.tracks {
            first.extend(
                (1..self.numeration.radix()).map(|it| self.diagrams.child(node, *track, it)),
            );
            node = self.diagrams.child(node, *track, 0);
        }
        first.retain(|&node| Some(node) != dead);
        let next = |node: Node| {
            let all = match self.diagrams.track(node) {
                Some(_) => self.diagrams.children(node),
                None => std::slice::from_ref(&self.roots[node.state()]),
            };
            all.iter().copied().filter(|&node| Some(node) != dead)
        };
        let mut waiting = vec![0; branches + self.states()];
        let mut stack = first.clone();
        while let Some(node) = stack.pop() {
            waiting[slot(node)] += 1;
            if waiting[slot(node)] == 1 {
                stack.extend(next(node));
            }
        }
        let mut lengths = vec![0; waiting.len()];
        stack.extend(first);
        while let Some(node) = stack.pop() {
            waiting[slot(node)] -= 1;
            if waiting[slot(node)] == 0 {
                lengths[slot(node)] += usize::from(node.is_leaf());
                for after in next(node) {
                    lengths[slot(after)] = lengths[slot(after)].max(lengths[slot(node)]);
                    stack.push(after);
                }
            }
        }
        waiting.iter().all(|&count| count == 0).then(|| lengths.into_iter().max().unwrap_or(0))
    }
}

struct Search<'a> {
    set: &'a Automaton,
    dead: Option<Node>,
    known: Vec<Option<Vec<usize>>>,
    places: Vec<u128>,
    tuple: Vec<u128>,
    /// The states, with a number of columns to come, that lead to no member.
    barren: Map<(usize, usize), ()>,
    is_stopped: bool,
    visit: &'a mut dyn FnMut(&[u128]) -> ControlFlow<()>,
}

impl Search<'_> {
    /// Says whether a member was found.
    fn column(&mut self, state: usize, left: usize, effort: &mut Effort) -> Result<bool> {
        let Some(place) = left.checked_sub(1) else {
            self.is_stopped = self.set.accepts[state] && (self.visit)(&self.tuple).is_break();
            return Ok(self.set.accepts[state]);
        };
        if self.barren.contains_key(&(state, left)) {
            return Ok(false);
        }
        let is_found = self.digit(self.set.roots[state], 0, place, effort)?;
        if !is_found {
            self.barren.insert((state, left), ());
        }
        Ok(is_found)
    }

    fn digit(
        &mut self,
        node: Node,
        index: usize,
        place: usize,
        effort: &mut Effort,
    ) -> Result<bool> {
        if Some(node) == self.dead || self.is_stopped {
            return Ok(false);
        }
        effort.spend(1)?;
        let Some(&track) = self.set.tracks.get(index) else {
            return self.column(node.state(), place, effort);
        };
        let known = self.known[index].as_ref().map(|digits| digits.get(place).map_or(0, |&it| it));
        let mut is_found = false;
        for digit in known.map_or(0..self.set.numeration.radix(), |digit| digit..digit + 1) {
            let worth = digit as u128 * self.places[place];
            self.tuple[index] += worth;
            let next = self.set.diagrams.child(node, track, digit);
            is_found |= self.digit(next, index + 1, place, effort)?;
            self.tuple[index] -= worth;
        }
        Ok(is_found)
    }
}
