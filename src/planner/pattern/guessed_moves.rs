//! The moves of a position whose verdict rests on a law.

use std::time::Duration;

use super::extrapolate::AuditLevel;
use crate::base::platform::Instant;
use crate::base::{Halt, Outcome, Play, Result, Walk, game};
use crate::laws::pattern::Quantity;
use crate::planner::moves::{Move, MoveList};
use crate::planner::{BestMove, Findings, Solver};
use crate::position::{Part, Position};

/// How long options are tried for winning moves, since there may be no end of them.
const MOVE_TIME: Duration = Duration::from_secs(2);

impl Solver {
    /// Fills in the moves of a position whose verdict was guessed.
    pub(in crate::planner) fn guess_moves(
        &mut self,
        findings: &mut Findings,
        limit: usize,
    ) -> Result<()> {
        let position = findings.position.clone();
        let list = findings.winning_moves.insert(MoveList::new(limit));
        if findings.outcome == Some(Outcome::P) {
            list.is_complete = true;
            findings.best_move = MoveList::legal(&position, 1, &self.budget)?.moves.pop().into();
            return Ok(());
        }
        let (mut first, mut is_whole) = (None, true);
        self.take_retraction();
        let time_limit = MOVE_TIME / position.parts().len().min(100) as u32;
        for index in 0..position.parts().len() {
            let (started, mut is_full) = (Instant::now(), false);
            let mut offer = |pieces: &[Part]| {
                let found = Move::new(&position, index, pieces);
                first.get_or_insert_with(|| found.clone());
                list.offer(&found).inspect_err(|_| is_full = true)
            };
            let has_time = || started.elapsed() < time_limit;
            is_whole &=
                game::completed(self.guess_moves_in(&position, index, &has_time, &mut offer))?;
            if is_full {
                break;
            }
        }
        if let Some(error) = self.take_retraction() {
            *findings = Findings::new((*position).clone(), self.play);
            findings.relies_on_pattern = Some(false);
            return Err(error);
        }
        list.is_complete = is_whole;
        if first.is_none() {
            self.note("no winning move is among the first options tried".to_owned());
        }
        findings.best_move = first.map_or(BestMove::Skipped, BestMove::Known);
        Ok(())
    }

    fn guess_moves_in(
        &mut self,
        position: &Position,
        index: usize,
        has_time: &dyn Fn() -> bool,
        visit: &mut dyn FnMut(&[Part]) -> Walk,
    ) -> Walk {
        let (part, budget) = (&position.parts()[index], self.budget.clone());
        if self.play == Play::Normal
            && position.parts().len() > 1
            && self.guess_part(part, AuditLevel::None)?.is_none()
        {
            let others = position.after(index, &[]);
            let others = self.guess_position(&others, Quantity::Value, AuditLevel::None)?;
            if let Some(target) = others.and_then(|others| others.value) {
                let mut visit = |_, pieces: &[Part], _| visit(pieces);
                return self.planner.moves_in(index, part, target, self.play, &budget, &mut visit);
            }
        }
        part.options(&budget, &mut |pieces| {
            let after = position.after(index, pieces);
            let outcome = self.briefly(MOVE_TIME, |solver| {
                let mut guess =
                    solver.guess_position(&after, Quantity::Outcome, AuditLevel::None)?;
                if guess.is_some_and(|guess| guess.outcome == Outcome::P) {
                    guess =
                        solver.guess_position(&after, Quantity::Outcome, AuditLevel::Options)?;
                }
                guess.map_or_else(|| solver.outcome(&after), |guess| Ok(guess.outcome))
            })?;
            if outcome == Some(Outcome::P) {
                visit(pieces)?;
            }
            if outcome.is_some() && has_time() { Ok(()) } else { Err(Halt::ENOUGH) }
        })
    }
}
