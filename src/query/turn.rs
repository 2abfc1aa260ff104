//! All that a player faces in one position: its parts and its moves, each with its verdict.

use super::plan::is_value_dear;
use super::{Findings, Move, Need, Solver, Verdict};
use crate::error::{ErrorKind, Result};
use crate::position::Position;

pub(crate) struct Turn {
    pub position: Position,
    pub verdict: Verdict,
    pub parts: Vec<(Position, Verdict)>,
    /// Each move, with the verdict on the whole position that it leaves.
    pub moves: Vec<(Move, Verdict)>,
    pub lists_every_move: bool,
    /// The place of the best move in `moves`.
    pub best: Option<usize>,
}

impl Turn {
    /// Lists at most `limit` moves, of which the best is always one.
    pub fn of(position: Position, limit: usize, solver: &mut Solver) -> Result<Self> {
        let verdict = solver.verdict_within_reach(&position)?;
        let best = solver.best_move(&position, true)?;
        let mut list = solver.legal_moves(&position, limit)?;
        best.iter().for_each(|best| list.include(best));
        Move::find_labels(&mut list.moves, &solver.budget)?;
        let best = best.and_then(|best| list.moves.iter().position(|listed| *listed == best));
        let parts = position.parts().iter().cloned().map(Position::from);
        let parts = parts.map(|part| solver.verdict_within_reach(&part).map(|it| (part, it)));
        let parts = parts.collect::<Result<_>>()?;
        let judged = |played: Move| {
            solver.budget.poll()?;
            solver.verdict_within_reach(&played.result()).map(|verdict| (played, verdict))
        };
        let moves = list.moves.into_iter().map(judged).collect::<Result<_>>()?;
        Ok(Self { position, verdict, parts, moves, lists_every_move: list.is_complete, best })
    }
}

impl Solver {
    /// The verdict, without the value if only the outcome is within reach.
    pub(super) fn verdict_within_reach(&mut self, position: &Position) -> Result<Verdict> {
        if is_value_dear(position, self.play) {
            let (outcome, value) = self.planner.judge(position, self.play, true, &self.budget)?;
            return Ok(Verdict { outcome, value: value.flatten() });
        }
        match self.planner.verdict(position, self.play, &self.budget) {
            Err(error) if error.kind() == ErrorKind::TooLarge => {
                Ok(Verdict { outcome: self.outcome(position)?, value: None })
            }
            verdict => verdict,
        }
    }

    /// With `may_list`, a small game is labelled in full to find the fastest win.
    pub(super) fn best_move(
        &mut self,
        position: &Position,
        may_list: bool,
    ) -> Result<Option<Move>> {
        let mut findings = Findings::new(position.clone(), self.play);
        self.find_verdict(&mut findings, Need::Move)?;
        self.find_moves(&mut findings, Need::Move, may_list)?;
        Ok(findings.best_move.flatten())
    }
}
