//! The remoteness of one position after another, by retrograde analysis of what each adds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use crate::base::memo::Numbering;
use crate::base::{Budget, Error, Game, Halt, Length, Play, Result, game};

const DRAWN: u32 = u32::MAX;

/// Keeps the remoteness of every state that it has met, and none of their moves.
pub(crate) struct RemotenessMemo<S> {
    play: Play,
    numbering: Numbering<S>,
    lengths: Vec<u32>,
}

/// What is known of the options of a state that is not yet labelled.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Those that are not known to be wins for the opponent.
    open: u32,
    /// One more than the longest of those wins.
    longest: u32,
}

impl Tally {
    /// In `open`: some option is known to be no win for the opponent.
    const NEVER_LOST: u32 = 1 << 31;
}

/// The states that one question adds, numbered from 0.
#[derive(Default)]
struct Listing {
    tallies: Vec<Tally>,
    /// The moves among them, row by row.
    targets: Vec<u32>,
    ends: Vec<u32>,
    /// A length at which a state is decided, unless it is at a shorter one.
    queue: BinaryHeap<Reverse<(u32, u32)>>,
}

impl<S: Clone + Eq + Hash> RemotenessMemo<S> {
    pub fn new(play: Play) -> Self {
        Self { play, numbering: Numbering::default(), lengths: Vec::new() }
    }

    /// The remoteness of `start`, unless some line of play splits it into several parts.
    pub fn of<G: Game<State = S>>(
        &mut self,
        game: &G,
        start: &S,
        budget: &Budget,
    ) -> Result<Option<Length>> {
        let labelled = self.numbering.number(start, budget).and_then(|number| {
            let Some(listing) = self.list(game, budget)? else { return Ok(None) };
            self.label(listing, budget)?;
            let length = self.lengths[number as usize];
            Ok(Some(Length::from(Some(length).filter(|&length| length != DRAWN))))
        });
        if !matches!(labelled, Ok(Some(_))) {
            *self = Self::new(self.play);
        }
        labelled
    }

    fn list<G: Game<State = S>>(&mut self, game: &G, budget: &Budget) -> Result<Option<Listing>> {
        let Self { play, numbering, lengths } = self;
        let (mut listing, known) = (Listing::default(), lengths.len());
        let mut poller = budget.counting("positions", None);
        while let Some(state) = numbering.states().get(known + listing.tallies.len()).cloned() {
            poller.tick()?;
            let (mut tally, mut fastest) = (Tally::default(), DRAWN);
            let is_whole = game::completed(game::walk(game, &state, budget, |parts| {
                let length = match parts {
                    [] => 0,
                    [part] => match numbering.number(part, budget)? as usize {
                        number if number < known => lengths[number],
                        number => {
                            tally.open += 1;
                            return Ok(listing.add_move((number - known) as u32, budget)?);
                        }
                    },
                    _ => return Err(Halt::ENOUGH),
                };
                if length == DRAWN || is_lost(length, *play) {
                    fastest = fastest.min(length);
                    tally.open |= Tally::NEVER_LOST;
                } else {
                    tally.longest = tally.longest.max(length + 1);
                }
                Ok(())
            }))?;
            if !is_whole {
                return Ok(None);
            }
            let own = listing.tallies.len() as u32;
            if fastest != DRAWN {
                listing.queue.push(Reverse((fastest + 1, own)));
            } else if tally.open == 0 {
                listing.queue.push(Reverse((tally.longest, own)));
            }
            listing.tallies.push(tally);
            listing.ends.push(listing.targets.len() as u32);
        }
        Ok(Some(listing))
    }

    /// Lengths are settled in ascending order, so a win is found by its nearest option.
    fn label(&mut self, listing: Listing, budget: &Budget) -> Result<()> {
        let (starts, sources) = listing.reversed(budget)?;
        let Listing { mut tallies, mut queue, .. } = listing;
        let known = self.lengths.len();
        self.lengths.resize(known + tallies.len(), DRAWN);
        let (lengths, mut poller) = (&mut self.lengths[known..], budget.poller());
        while let Some(Reverse((length, state))) = queue.pop() {
            poller.tick()?;
            let state = state as usize;
            if lengths[state] != DRAWN {
                continue;
            }
            lengths[state] = length;
            let is_lost = is_lost(length, self.play);
            for &before in &sources[starts[state] as usize..starts[state + 1] as usize] {
                let tally = &mut tallies[before as usize];
                if tally.open > 0 {
                    tally.open = if is_lost { 0 } else { tally.open - 1 };
                    if tally.open == 0 {
                        let longest = if is_lost { 0 } else { tally.longest };
                        queue.push(Reverse((longest.max(length + 1), before)));
                    }
                }
            }
        }
        Ok(())
    }
}

fn is_lost(length: u32, play: Play) -> bool {
    u64::from(length % 2) == play.end_value().get()
}

impl Listing {
    #[inline]
    fn add_move(&mut self, target: u32, budget: &Budget) -> Result<()> {
        if self.targets.len() == self.targets.capacity() && self.targets.len() >= 1 << 16 {
            if self.targets.len() >= 1 << 30 {
                return Err(Error::too_large("the game has too many moves to list"));
            }
            budget.claim::<u32>(self.targets.len())?;
        }
        self.targets.push(target);
        Ok(())
    }

    /// For each state, where those that move to it start in the second list.
    fn reversed(&self, budget: &Budget) -> Result<(Vec<u32>, Vec<u32>)> {
        if self.targets.len() >= 1 << 16 {
            budget.claim::<u32>(self.targets.len() + 2 * self.ends.len())?;
        }
        let mut starts = vec![0; self.ends.len() + 1];
        self.targets.iter().for_each(|&target| starts[target as usize] += 1);
        (1..starts.len()).for_each(|state| starts[state] += starts[state - 1]);
        let (mut sources, mut first, mut poller) =
            (vec![0; self.targets.len()], 0, budget.poller());
        for (source, &end) in (0..).zip(&self.ends) {
            poller.tick()?;
            for &target in &self.targets[std::mem::replace(&mut first, end as usize)..end as usize]
            {
                starts[target as usize] -= 1;
                sources[starts[target as usize] as usize] = source;
            }
        }
        Ok((starts, sources))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::{Options, Walk};
    use crate::engines::label::Remoteness;
    use crate::graph::testing::digraphs;
    use crate::graph::{Digraph, Vertex};

    struct Token(Digraph);

    impl Game for Token {
        type State = Vertex;

        fn options(&self, &vertex: &Vertex, options: &mut impl Options<Vertex>) -> Walk {
            self.0.successors(vertex).iter().try_for_each(|&next| options.one(next))
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(300))]

        #[test]
        fn one_vertex_after_another_agrees_with_the_whole_graph(digraph in digraphs(12)) {
            let (token, budget) = (Token(digraph), &Budget::new());
            for play in [Play::Normal, Play::Misere] {
                let whole = Remoteness::of(&token.0, play, budget).unwrap();
                let mut memo = RemotenessMemo::new(play);
                for vertex in token.0.vertices() {
                    let length = memo.of(&token, &vertex, budget).unwrap();
                    prop_assert_eq!(length, Some(whole.get(vertex).into()));
                }
            }
        }
    }
}
