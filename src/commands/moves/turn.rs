//! All that a player faces in one position: its parts and its moves, each with its verdict.

use crate::base::Result;
use crate::planner::{Move, Solver, Verdict};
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
