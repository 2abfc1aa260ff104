//! A table that is enough to play one game perfectly, in both conventions, with no solver.

use indexmap::IndexSet;

use crate::base::message::{command, message};
use crate::base::{Error, Play, Result};
use crate::planner::{Move, MoveList, Solver, Verdict};
use crate::position::{Part, Position};

/// Moves are listed once for each part, and a position is known by the numbers of its parts.
pub(crate) struct Playbook {
    pub start: Vec<usize>,
    pub parts: IndexSet<Part>,
    /// The moves of each part.
    pub moves: Vec<Vec<Step>>,
    /// Every position that can be reached, with its parts in ascending order.
    pub positions: IndexSet<Vec<usize>>,
}

pub(crate) struct Step {
    pub pieces: Vec<usize>,
    pub label: Option<String>,
}

/// The answers under one convention, in the order of the playbook.
pub(crate) struct Solution {
    pub parts: Vec<Verdict>,
    /// The best move is given as a part and one of its moves.
    pub positions: Vec<(Verdict, Option<[usize; 2]>)>,
}

impl Playbook {
    const MOST_POSITIONS: usize = 50_000;
    const MOST_MOVES: usize = 250_000;
    const MOST_PARTS: usize = 100;

    pub fn of(start: &Position, solver: &Solver) -> Result<Self> {
        check(start.size(), Self::MOST_PARTS, "heaps or parts in one position")?;
        let mut parts = IndexSet::new();
        let start = numbered(start, &mut parts);
        let positions = [sorted(start.clone())].into();
        let mut playbook = Self { start, parts, moves: Vec::new(), positions };
        playbook.list_moves(solver)?;
        playbook.list_positions(solver)?;
        Ok(playbook)
    }

    fn list_moves(&mut self, solver: &Solver) -> Result<()> {
        let mut count = 0;
        while let Some(part) = self.parts.get_index(self.moves.len()) {
            solver.budget.poll()?;
            let mut moves =
                MoveList::legal(&part.clone().into(), Self::MOST_POSITIONS + 1, &solver.budget)?
                    .moves;
            count += moves.len();
            check(moves.len().max(self.parts.len()), Self::MOST_POSITIONS, "positions")?;
            check(count, Self::MOST_MOVES, "moves")?;
            Move::find_labels(&mut moves, &solver.budget)?;
            let steps = moves.iter().map(|played| Step {
                pieces: numbered(&played.to(), &mut self.parts),
                label: played.label(),
            });
            self.moves.push(steps.collect());
        }
        Ok(())
    }

    fn list_positions(&mut self, solver: &Solver) -> Result<()> {
        let mut done = 0;
        while let Some(parts) = self.positions.get_index(done).cloned() {
            solver.budget.poll()?;
            check(parts.len(), Self::MOST_PARTS, "heaps or parts in one position")?;
            for (index, &part) in parts.iter().enumerate() {
                for Step { pieces, .. } in &self.moves[part] {
                    let after = [&parts[..index], pieces, &parts[index + 1..]].concat();
                    self.positions.insert(sorted(after));
                }
                check(self.positions.len(), Self::MOST_POSITIONS, "positions")?;
            }
            done += 1;
        }
        Ok(())
    }

    pub fn solve(&self, play: Play, solver: &Solver) -> Result<Solution> {
        let mut solver = solver.forks()(solver.budget.clone()).with_play(play);
        let parts = self.parts.iter().map(|part| solver.verdict_within_reach(&part.clone().into()));
        let parts = parts.collect::<Result<_>>()?;
        let solved = |(done, numbers): (usize, &Vec<usize>)| {
            solver.budget.report("positions", done as u64, Some(self.positions.len() as u64))?;
            let position: Position =
                numbers.iter().map(|&part| Position::from(self.parts[part].clone())).sum();
            let best = solver.best_move(&position, false)?.map(|best| {
                let part = numbers[best.component()];
                [part, self.step_to(part, &best.to())]
            });
            Ok((solver.verdict_within_reach(&position)?, best))
        };
        let positions = self.positions.iter().enumerate().map(solved).collect::<Result<_>>()?;
        Ok(Solution { parts, positions })
    }

    fn step_to(&self, part: usize, to: &Position) -> usize {
        let pieces = to.parts().iter().filter_map(|piece| self.parts.get_index_of(piece));
        let pieces = sorted(pieces.collect());
        let step = self.moves[part].iter().position(|step| sorted(step.pieces.clone()) == pieces);
        step.expect("the best move is a legal one")
    }
}

fn numbered(position: &Position, parts: &mut IndexSet<Part>) -> Vec<usize> {
    position.parts().iter().map(|part| parts.insert_full(part.clone()).0).collect()
}

fn sorted(mut numbers: Vec<usize>) -> Vec<usize> {
    numbers.sort_unstable();
    numbers
}

fn check(count: usize, most: usize, things: &str) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    Err(Error::too_large(format!("the game is too large for a page: it has over {most} {things}"))
        .help(message!["choose a smaller start, or play this one with ", command("serve")]))
}
