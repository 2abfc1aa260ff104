//! A game written out in full: its reachable states, numbered, with the options of each.

use std::hash::Hash;

use smallvec::SmallVec;

use crate::base::memo::Numbering;
use crate::base::{Budget, Error, Game, Options, Result, Walk, game};
use crate::graph::{Digraph, Vertex};

/// The states met so far and their options. After an error it is incomplete and must be dropped.
pub(crate) struct StateGraph<S> {
    pub numbering: Numbering<S>,
    pub moves: MoveTable,
}

/// How large a [`StateGraph`] may grow.
#[derive(Clone, Copy)]
pub(crate) struct SizeLimit {
    pub states: usize,
    pub options: usize,
}

impl SizeLimit {
    /// Whatever a [`Digraph`] can hold.
    pub const FULL: Self = Self { states: usize::MAX, options: u32::MAX as usize };
}

impl<S> Default for StateGraph<S> {
    fn default() -> Self {
        Self { numbering: Numbering::default(), moves: MoveTable::default() }
    }
}

impl<S: Clone + Eq + Hash> StateGraph<S> {
    /// Numbers `start` and all that can be reached from it, breadth first, and gives its number.
    pub fn extend<G: Game<State = S>>(
        &mut self,
        game: &G,
        start: &S,
        limit: SizeLimit,
        budget: &Budget,
    ) -> Result<Vertex> {
        self.extend_up_to(game, start, |_| Ok(false), limit, budget)
    }

    /// The same, but the states on a boundary are listed as if they had no option.
    pub fn extend_up_to<G: Game<State = S>>(
        &mut self,
        game: &G,
        start: &S,
        mut is_boundary: impl FnMut(&S) -> Result<bool>,
        limit: SizeLimit,
        budget: &Budget,
    ) -> Result<Vertex> {
        let Self { numbering, moves } = self;
        let number = numbering.number(start, budget)?;
        let mut poller = budget.counting("positions", None);
        let mut row = Vec::new();
        while let Some(state) = numbering.states().get(moves.len()).cloned() {
            poller.tick()?;
            if is_boundary(&state)? {
                moves.push_row(&mut row);
                continue;
            }
            game::completed(game::walk(game, &state, budget, |parts| {
                let numbers = parts.iter().map(|part| numbering.number(part, budget));
                row.push(moves.code(numbers.collect::<Result<_>>()?, budget)?);
                if numbering.states().len() > limit.states
                    || moves.option_count() + row.len() > limit.options
                {
                    return Err(Error::too_large("the game has too many moves to list").into());
                }
                Ok(())
            }))?;
            moves.push_row(&mut row);
        }
        Ok(number)
    }
}

/// The numbers of the parts of a sum, ascending.
pub(crate) type Multiset = SmallVec<[Vertex; 4]>;

/// The distinct options of numbered states.
pub(crate) struct MoveTable {
    starts: Vec<u32>,
    /// A state's number, or with the bit [`Self::SUM`] a number in `sums`.
    codes: Vec<u32>,
    /// The options that are not a single state.
    sums: Numbering<Multiset>,
}

impl Default for MoveTable {
    fn default() -> Self {
        Self { starts: vec![0], codes: Vec::new(), sums: Numbering::default() }
    }
}

impl MoveTable {
    const SUM: u32 = Numbering::<Multiset>::LIMIT;

    /// The number of states.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn option_count(&self) -> usize {
        self.codes.len()
    }

    /// Whether some move leaves more than one part.
    pub fn splits(&self) -> bool {
        self.sums.states().iter().any(|sum| sum.len() > 1)
    }

    pub fn options(&self, state: Vertex) -> impl ExactSizeIterator<Item = &[Vertex]> {
        let row = self.starts[state as usize] as usize..self.starts[state as usize + 1] as usize;
        self.codes[row].iter().map(|code| match code.checked_sub(Self::SUM) {
            Some(sum) => &self.sums.states()[sum as usize][..],
            None => std::slice::from_ref(code),
        })
    }

    /// The graph with an arc from each state to every part of every option.
    pub fn dependencies(&self, budget: &Budget) -> Result<Digraph> {
        self.digraph(None, budget)
    }

    /// The graph of a game that never splits. The empty sum, if a move leads to it, comes last.
    pub fn game_graph(&self, budget: &Budget) -> Result<Digraph> {
        let empty = self.sums.find(&Multiset::new()).map(|_| self.len() as Vertex);
        self.digraph(empty, budget)
    }

    fn digraph(&self, empty: Option<Vertex>, budget: &Budget) -> Result<Digraph> {
        budget.claim::<Vertex>(self.codes.len())?;
        let (mut starts, mut targets) = (vec![0], Vec::with_capacity(self.codes.len()));
        let mut poller = budget.poller();
        for state in 0..self.len() as Vertex {
            poller.tick()?;
            for parts in self.options(state) {
                targets.extend_from_slice(if parts.is_empty() { empty.as_slice() } else { parts });
            }
            let end = u32::try_from(targets.len());
            starts.push(end.map_err(|_| Error::too_large("the game has too many moves to list"))?);
        }
        starts.extend(empty.map(|_| targets.len() as u32));
        Digraph::from_rows(starts, targets, budget)
    }

    #[inline]
    fn code(&mut self, mut parts: Multiset, budget: &Budget) -> Result<u32> {
        if let [single] = parts[..] {
            return Ok(single);
        }
        parts.sort_unstable();
        Ok(Self::SUM | self.sums.number(&parts, budget)?)
    }

    fn push_row(&mut self, row: &mut Vec<u32>) {
        row.sort_unstable();
        row.dedup();
        self.codes.append(row);
        self.starts.push(self.codes.len() as u32);
    }
}

/// A game with its sums multiplied out: a state is a whole sum, and nothing ever splits.
pub(crate) struct SumGame {
    pub moves: MoveTable,
    /// Leaves out the parts that have no move, so that more sums are equal.
    pub drops_finished: bool,
}

impl SumGame {
    /// The state that is the sum of `parts`.
    pub fn sum(&self, parts: impl IntoIterator<Item = Vertex>) -> Multiset {
        let is_kept = |&part: &Vertex| !self.drops_finished || self.moves.options(part).len() > 0;
        let mut sum: Multiset = parts.into_iter().filter(is_kept).collect();
        sum.sort_unstable();
        sum
    }
}

impl Game for SumGame {
    type State = Multiset;

    fn options(&self, sum: &Multiset, options: &mut impl Options<Multiset>) -> Walk {
        for (index, &part) in sum.iter().enumerate() {
            // Equal parts have equal moves.
            if index > 0 && sum[index - 1] == part {
                continue;
            }
            let others = sum[..index].iter().chain(&sum[index + 1..]);
            for pieces in self.moves.options(part) {
                options.one(self.sum(others.clone().chain(pieces).copied()))?;
            }
        }
        Ok(())
    }
}
