//! Which moves win, and which move is best.

use std::sync::Arc;

use super::answer::Findings;
use super::by_law::within_a_moment;
use super::moves::{Move, MoveList};
use super::plan::Planner;
use crate::base::engine::ProgressRank;
use crate::base::{Budget, ErrorKind, Halt, Length, Mex, Outcome, Play, Result, Value, Walk, game};
use crate::engines::label::{Remoteness, SizeLimit};
use crate::graph::Vertex;
use crate::position::{Part, Position};
use crate::rules::Oracle;

/// A lone part this small is listed in full just to learn its remoteness, in a few milliseconds.
const WORTH_LISTING: SizeLimit = SizeLimit { states: 10_000, options: 100_000 };
/// Each state of a Nim position with more heaps than this costs too much to copy.
const WIDEST_LISTED: usize = 32;

/// How long play lasts, and the move that keeps to that: the fastest win or the longest defence.
struct Timing {
    length: Length,
    best: Option<Move>,
}

impl Planner {
    /// Fills in the winning moves, up to `limit`, and the best move, once the outcome is known.
    /// With `may_list`, a small game is labelled in full if that is what its remoteness takes.
    pub(super) fn find_moves(
        &mut self,
        findings: &mut Findings,
        limit: usize,
        may_list: bool,
        budget: &Budget,
    ) -> Result<()> {
        let (position, play) = (&findings.position.clone(), findings.play);
        let outcome = findings.outcome.expect("the outcome is found before the moves");
        let list = findings.winning_moves.insert(MoveList::new(limit));
        let winning = match outcome {
            Outcome::N => self.list_winning_moves(position, play, list, budget)?,
            Outcome::P | Outcome::D => {
                list.is_complete = true;
                None
            }
        };
        let timing = self.timing(position, play, may_list, budget)?;
        findings.remoteness = timing.as_ref().map(|timing| timing.length);
        let best = match (timing, outcome) {
            (Some(timing), _) => timing.best,
            (None, Outcome::N) => winning,
            (None, Outcome::P) => self.legal_moves(position, 1, play, budget)?.moves.pop(),
            (None, Outcome::D) => self.drawing_move(position, play, budget)?,
        };
        if let Some(best) = &best {
            list.include(best);
        }
        findings.best_move = best.into();
        Ok(())
    }

    /// Lists winning moves, and gives the one of least rank.
    fn list_winning_moves(
        &mut self,
        position: &Arc<Position>,
        play: Play,
        list: &mut MoveList,
        budget: &Budget,
    ) -> Result<Option<Move>> {
        let unbeatable = ProgressRank::irreversible(self.highest_level(position, play, budget)?);
        let (mut best, mut is_cut) = (None::<(ProgressRank, Move)>, false);
        game::completed(self.winning_moves(position, play, budget, &mut |index, pieces, rank| {
            let found = Move::new(position, index, pieces);
            list.can_go_round |= rank.involves_cycle();
            is_cut |= list.offer(&found).is_err();
            if best.as_ref().is_none_or(|(least, _)| rank < *least) {
                best = Some((rank, found));
            }
            // Past the limit, keep looking only for a move that ranks better.
            let is_unbeatable = best.as_ref().is_some_and(|(least, _)| *least <= unbeatable);
            if is_cut && is_unbeatable { Err(Halt::ENOUGH) } else { Ok(budget.poll()?) }
        }))?;
        list.is_complete = !is_cut;
        Ok(best.map(|(_, best)| best))
    }

    /// The highest level among the parts of a normal sum. In any other position, all moves share one.
    fn highest_level(&mut self, position: &Position, play: Play, budget: &Budget) -> Result<u32> {
        let mut highest = 0;
        if play == Play::Normal && position.parts().len() > 1 {
            for part in position.parts().iter().filter(|part| part.nim_heaps().is_none()) {
                if !self.has_law(std::slice::from_ref(part), play) {
                    highest = highest.max(self.engine(part, play).level(part, budget)?);
                }
            }
        }
        Ok(highest)
    }

    fn timing(
        &mut self,
        position: &Arc<Position>,
        play: Play,
        may_list: bool,
        budget: &Budget,
    ) -> Result<Option<Timing>> {
        let [part] = position.parts() else { return Ok(None) };
        let has_law = self.has_law(position.parts(), play);
        if !has_law
            && self.is_one_engine(position, play, budget)?
            && let Some(length) = self.engine(part, play).remoteness(part, budget)?
        {
            let engine = self.engine(part, play);
            let best = first_move(position, |visit| {
                part.options(budget, &mut |pieces| match engine.remoteness(&pieces[0], budget)? {
                    Some(next) if next == after_one_move(length) => visit(0, pieces),
                    _ => Ok(()),
                })
            })?;
            return Ok(Some(Timing { length, best }));
        }
        if !may_list || position.size() > WIDEST_LISTED {
            return Ok(None);
        }
        let limit =
            SizeLimit { options: WORTH_LISTING.options / part.option_cost(), ..WORTH_LISTING };
        let list = |budget: &Budget| part.part_graph(limit, budget);
        let part_graph =
            match if has_law { within_a_moment(budget, list) } else { list(budget).map(Some) } {
                Ok(Some(part_graph)) if !part_graph.moves.splits() => part_graph,
                Err(error) if error.kind() != ErrorKind::TooLarge => return Err(error),
                _ => return Ok(None),
            };
        let remoteness = Remoteness::of(&part_graph.moves.game_graph(budget)?, play, budget)?;
        let length_at = |state: Option<&Vertex>| {
            Length::from(state.map_or(Some(0), |&state| remoteness.get(state)))
        };
        let length = length_at(Some(&0));
        let best = part_graph
            .moves
            .options(0)
            .find(|option| length_at(option.first()) == after_one_move(length));
        let pieces = best
            .map(|option| option.iter().map(|&state| (part_graph.part)(state)).collect::<Vec<_>>());
        Ok(Some(Timing { length, best: pieces.map(|pieces| Move::new(position, 0, &pieces)) }))
    }

    /// A move from a drawn position to a drawn one.
    fn drawing_move(
        &mut self,
        position: &Arc<Position>,
        play: Play,
        budget: &Budget,
    ) -> Result<Option<Move>> {
        let parts = position.parts();
        let values = if play == Play::Normal { self.values(parts, budget)? } else { Vec::new() };
        let finite = |index: usize| values.get(index).and_then(Value::finite);
        first_move(position, |visit| {
            for (index, part) in
                parts.iter().enumerate().filter(|&(index, _)| finite(index).is_none())
            {
                part.options(budget, &mut |pieces| match self.outcome(
                    &position.after(index, pieces),
                    play,
                    budget,
                )? {
                    Outcome::D => visit(index, pieces),
                    Outcome::N | Outcome::P => Ok(()),
                })?;
            }
            // Then one part is infinite, and the others can be brought down to the least value
            // that it cannot move to.
            let least = Mex::of(values.iter().filter_map(Value::exits).flatten().copied());
            let change = least + values.iter().filter_map(Value::finite).sum();
            for (index, value) in (0..parts.len()).filter_map(|index| Some((index, finite(index)?)))
            {
                let mut visit = |index, pieces: &[Part], _| visit(index, pieces);
                self.moves_in(index, &parts[index], value + change, play, budget, &mut visit)?;
            }
            Ok(())
        })
    }

    /// The move from `position` to `result`, if there is one. `listed` has some or all of the moves.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) fn move_to(
        &mut self,
        position: &Position,
        result: &Position,
        listed: &MoveList,
        budget: &Budget,
    ) -> Result<Option<Move>> {
        let is_reordered =
            |listed: &&Move| game::same_parts(listed.result().parts(), result.parts());
        let found = listed.moves.iter().find(|listed| listed.result() == *result);
        let found = found.or_else(|| listed.moves.iter().find(is_reordered));
        if found.is_some() || listed.is_complete {
            return Ok(found.cloned());
        }
        // There are too many moves to try. Find the part that changes, and ask its engine for the
        // options that have the value of what it changes to.
        let (before, after) = (position.parts(), result.parts());
        let index =
            before.iter().zip(after).take_while(|(a, b)| a == b).count().min(before.len() - 1);
        let Some(pieces) = (after.len() + index + 1)
            .checked_sub(before.len())
            .and_then(|end| after.get(index..end))
        else {
            return Ok(None);
        };
        let position = Arc::new(position.clone());
        let wanted = Move::new(&position, index, pieces);
        if let Some(is_move) = self.is_vast_move(&before[index], pieces, budget)? {
            return Ok(Some(wanted).filter(|it| is_move && it.result() == *result));
        }
        let value: Value = self.values(pieces, budget)?.into_iter().sum();
        let Some(target) = value.finite().filter(|_| wanted.result() == *result) else {
            return Ok(None);
        };
        first_move(&position, |visit| {
            let mut check = |index, pieces: &[Part], _| {
                let is_wanted = Move::new(&position, index, pieces) == wanted;
                if is_wanted { visit(index, pieces) } else { Ok(()) }
            };
            self.moves_in(index, &before[index], target, Play::Normal, budget, &mut check)
        })
    }
}

/// The remoteness that the best move leaves. Its parity alone tells who wins.
pub(super) fn after_one_move(length: Length) -> Length {
    length.moves().map(|moves| moves.saturating_sub(1)).into()
}

/// The first move that `walk` visits.
pub(super) fn first_move(
    position: &Arc<Position>,
    walk: impl FnOnce(&mut dyn FnMut(usize, &[Part]) -> Walk) -> Walk,
) -> Result<Option<Move>> {
    let mut first = None;
    game::completed(walk(&mut |index, pieces| {
        first = Some(Move::new(position, index, pieces));
        Err(Halt::ENOUGH)
    }))?;
    Ok(first)
}
