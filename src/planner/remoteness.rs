//! Questions about play itself: how long it lasts, and where its moves lead.

use std::sync::Arc;

use super::plan::Planner;
use super::strategy::{after_one_move, first_move};
use super::{Findings, Move, MoveList, Solver};
use crate::base::{Budget, Error, Length, Outcome, Play, Result, game};
use crate::engines::label::{Multiset, RemotenessMemo, SizeLimit, StateGraph, SumGame};
use crate::position::{AnyGame, ByRuleset, Part, PartRemoteness, Position};
use crate::rules::Oracle;

/// The most options that a question in a claim lists.
const MOST_OPTIONS: usize = 1 << 22;

/// What is known of remoteness in one convention.
#[derive(Default)]
pub(super) struct RemotenessCache {
    /// For parts that stand alone. It is `None` once the game has been seen to split.
    parts: ByRuleset<Option<PartRemoteness>>,
    sums: Option<Sums>,
}

/// Remoteness does not add up, so a sum is listed as a whole, by the numbers of its parts.
struct Sums {
    parts: StateGraph<Part>,
    memo: RemotenessMemo<Multiset>,
}

impl Planner {
    pub(super) fn length(
        &mut self,
        position: &Position,
        play: Play,
        budget: &Budget,
    ) -> Result<Length> {
        let cache = &mut self.remoteness[usize::from(play == Play::Misere)];
        if let [part] = position.parts() {
            let memo = cache.parts.get_or_insert_with(part, || Some(part.remoteness(play)));
            match memo.as_mut().map(|memo| memo(part, budget)).transpose()?.flatten() {
                Some(length) => return Ok(length),
                None => *memo = None,
            }
        }
        // It is taken out while it grows, so that an error leaves none.
        let new = || Sums { parts: StateGraph::default(), memo: RemotenessMemo::new(play) };
        let Sums { mut parts, mut memo } = cache.sums.take().unwrap_or_else(new);
        let numbers =
            position.parts().iter().map(|it| parts.extend(&AnyGame, it, SizeLimit::FULL, budget));
        let numbers: Vec<_> = numbers.collect::<Result<_>>()?;
        let game = SumGame { moves: parts.moves, drops_finished: true };
        let length = memo.of(&game, &game.sum(numbers), budget)?;
        parts.moves = game.moves;
        cache.sums = Some(Sums { parts, memo });
        Ok(length.expect("a whole sum never splits"))
    }

    /// The positions that the winning moves leave.
    pub(super) fn winning_options(
        &mut self,
        position: &Position,
        play: Play,
        budget: &Budget,
    ) -> Result<Vec<Position>> {
        let (mut list, position) = (MoveList::new(MOST_OPTIONS), Arc::new(position.clone()));
        let mut poller = budget.poller();
        list.is_complete = self.outcome(&position, play, budget)? != Outcome::N
            || game::completed(self.winning_moves(
                &position,
                play,
                budget,
                &mut |at, pieces, _| {
                    poller.tick()?;
                    list.offer(&Move::new(&position, at, pieces))
                },
            ))?;
        results(&list, budget)
    }
}

/// The positions that the moves of `position` leave.
pub(super) fn options(position: &Position, budget: &Budget) -> Result<Vec<Position>> {
    results(&MoveList::legal(position, MOST_OPTIONS, budget)?, budget)
}

fn results(list: &MoveList, budget: &Budget) -> Result<Vec<Position>> {
    if !list.is_complete {
        return Err(Error::too_large("the position has over 2^22 such moves, too many to list"));
    }
    let mut poller = budget.poller();
    list.moves.iter().map(|listed| poller.tick().map(|()| listed.result())).collect()
}

impl Solver {
    /// Adds the remoteness, however much has to be listed for it, and makes the best move the
    /// fastest win or the longest defence.
    pub(crate) fn insist_on_remoteness(&mut self, findings: &mut Findings) -> Result<()> {
        if findings.remoteness.is_some() {
            return Ok(());
        }
        let (Self { planner, budget, play, .. }, position) = (self, findings.position.clone());
        let length = planner.length(&position, *play, budget)?;
        let best = first_move(&position, |visit| {
            position.parts().iter().enumerate().try_for_each(|(index, part)| {
                part.options(budget, &mut |pieces| {
                    let next = planner.length(&position.after(index, pieces), *play, budget)?;
                    if next == after_one_move(length) { visit(index, pieces) } else { Ok(()) }
                })
            })
        })?;
        findings.remoteness = Some(length);
        if let (Some(mut best), Some(earlier)) = (best, findings.best_move.as_mut()) {
            Move::find_labels([&mut best], budget)?;
            findings.winning_moves.iter_mut().for_each(|list| list.include(&best));
            *earlier = best;
        }
        Ok(())
    }
}
