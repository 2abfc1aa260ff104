//! One question from the other side, set up by the flags of the command line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::callee::Guests;
use super::{Column, Datum, Graph, Guest, Labels, Solution, Tabulation, Verdicts};
use crate::budget::Budget;
use crate::cli::embedded;
use crate::error::Result;
use crate::position::{Part, Position};
use crate::query::{
    Explanation, Family, Findings, GameGraph, Labelling, Move, MoveList, Need, Planner, Solver,
    Table, Target,
};
use crate::render::{answer, explanation};
use crate::rules::Scope;
use crate::store;
use crate::value::{Length, Outcome, Play, Value};

/// What earlier jobs have learnt.
#[derive(Default)]
pub struct Memory {
    planner: Planner,
    since_empty: Budget,
}

impl Memory {
    /// Whether the process has grown by more than `bytes` since this was empty.
    pub fn may_exceed(&self, bytes: u64) -> bool {
        self.since_empty.clone().with_memory(bytes).claim::<u8>(1 << 20).is_err()
    }
}

/// What is being counted, how many are done, and of how many.
pub type Stage = (&'static str, u64, Option<u64>);

pub struct Job {
    solver: Solver,
    flags: Vec<String>,
}

impl Job {
    /// `flags` are among those that all commands share.
    pub fn new(flags: Vec<String>, guests: Vec<Guest>) -> Result<Self> {
        let mut solver = embedded::solver(&flags)?;
        if !guests.is_empty() {
            solver.scope = Scope::new(Arc::new(Guests { guests, host: solver.scope.host() }));
        }
        Ok(Self { solver, flags })
    }

    /// The handle that cancels it.
    pub fn budget(&self) -> Budget {
        self.solver.budget.clone()
    }

    pub fn watch(&mut self, watcher: impl Fn(Stage) + Send + Sync + 'static) {
        self.solver.budget =
            self.budget().with_watcher(move |it| watcher((it.unit, it.done, it.total)));
    }

    /// Has the working threads ask every few milliseconds whether to stop.
    pub fn stop_when(&mut self, is_unwanted: impl Fn() -> bool + Send + Sync + 'static) {
        self.solver.budget = self.budget().with_sentry(is_unwanted);
    }

    /// Exchanges what this job has learnt with `memory`.
    pub fn swap(&mut self, memory: &mut Memory) {
        std::mem::swap(&mut self.solver.planner, &mut memory.planner);
    }

    pub fn take_notes(&mut self) -> Vec<String> {
        self.solver.take_notes()
    }

    /// Keeps this job from writing over a file that Python has read for it.
    pub fn declare_input(&self, path: &Path) -> Result<()> {
        store::declare_input(Some(path), &self.solver.budget)
    }

    /// The files that this job has read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.solver.budget.files().inputs.iter().flatten().cloned().collect()
    }

    /// Runs a command, and gives what it wrote even if it was stopped.
    pub fn command(&mut self, name: &str, arguments: &[String]) -> (Vec<u8>, Result<()>) {
        let words = self.flags.iter().chain(arguments).map(String::as_str);
        embedded::run(["grundy", name].into_iter().chain(words), &mut self.solver)
    }

    /// The position or the graph that a target of the command line names.
    pub fn target(&mut self, text: &str) -> Result<Datum> {
        Ok(match self.solver.target(text.as_ref())? {
            Target::Position(position) => Datum::Position(position),
            Target::Graph(graph) => Datum::Graph(Graph(graph)),
        })
    }

    /// Lets answers rely on patterns that are only observed.
    pub fn extrapolate(&mut self) {
        self.solver.extrapolate();
    }

    /// `only` is as the flag of `solve`, and `limit` is the most moves to list.
    pub fn solve(
        &mut self,
        position: Position,
        only: Option<&str>,
        limit: Option<usize>,
        explain: bool,
    ) -> Result<Solution> {
        let need = match only {
            Some("outcome") => Need::Outcome,
            Some("value") => Need::Value,
            Some(_) => Need::Move,
            None => Need::All,
        };
        let solver = &mut self.solver;
        solver.move_limit = limit;
        solver.note_finished_start(&position)?;
        let mut findings = Findings::new(position, solver.play);
        solver.find_verdict(&mut findings, need)?;
        solver.find_moves(&mut findings, need, true)?;
        let working = explain.then(|| Explanation::of(&findings.position, solver)).transpose()?;
        solution(findings, working, &solver.budget)
    }

    /// The solution that others have found. A move is a part's number and what is left of it.
    pub fn assemble(
        &mut self,
        position: Position,
        (is_lost, value): (bool, Option<u64>),
        winning: Option<(Vec<(usize, Position)>, bool)>,
        best: Option<Option<(usize, Position)>>,
    ) -> Result<Solution> {
        let mut findings = Findings::new(position, self.solver.play);
        let position = findings.position.clone();
        let step = |(component, to): (usize, Position)| Move::new(&position, component, to.parts());
        findings.outcome = Some(if is_lost { Outcome::P } else { Outcome::N });
        findings.value = value.map(|value| Some(value.into()));
        findings.best_move = best.map(|best| best.map(step));
        findings.winning_moves = winning.map(|(moves, is_complete)| {
            let mut list = MoveList::new(moves.len());
            (list.moves, list.is_complete) = (moves.into_iter().map(step).collect(), is_complete);
            list
        });
        solution(findings, None, &self.solver.budget)
    }

    /// The graph of a position, and the position at each vertex.
    pub fn graph_of(&mut self, position: Position) -> Result<(Graph, Vec<Position>)> {
        let graph =
            GameGraph::of(&Target::Position(position), self.solver.play, &self.solver.budget)?;
        let positions = graph.digraph().vertices().flat_map(|it| graph.position(it)).collect();
        Ok((Graph(graph.with_distinct_names(&self.solver.budget)?), positions))
    }

    /// The first `limit` legal moves.
    pub fn moves(&mut self, position: &Position, limit: usize) -> Result<Vec<Move>> {
        Ok(self.solver.legal_moves(position, limit)?.moves)
    }

    /// Whether a position is worth `value` in normal play, which can be quicker to tell than what
    /// it is worth.
    pub fn is_worth(&mut self, position: &Position, value: u64) -> Result<bool> {
        const COUNTED: usize = 1000;
        let mut parts = position.parts().to_vec();
        if parts.len() > 1 {
            let options = |part: &Part| self.solver.legal_moves(&part.clone().into(), COUNTED);
            parts.sort_by_cached_key(|part| options(part).map_or(0, |list| list.moves.len()));
        }
        let Solver { planner, budget, .. } = &mut self.solver;
        let Some((largest, others)) = parts.split_last() else { return Ok(value == 0) };
        let missing = planner.values(others, budget)?.into_iter().sum::<Value>() + value.into();
        let Some(missing) = missing.finite() else { return Ok(false) };
        let engine = planner.engine(largest, Play::Normal);
        match missing.get() {
            0 => Ok(engine.outcome(largest, budget)? == Outcome::P),
            _ => engine.is_worth(largest, missing, budget),
        }
    }

    /// Whether play can go on for ever from a position whose outcome this job has found.
    pub fn is_endless(&mut self, position: &Position) -> bool {
        let Solver { planner, play, .. } = &mut self.solver;
        position.parts().iter().any(|part| planner.engine(part, *play).is_endless(part))
    }

    /// Labels a position, or else a graph.
    pub fn label(&mut self, target: Result<Position, Graph>) -> Result<Labels> {
        let target = target.map_or_else(|graph| Target::Graph(graph.0), Target::Position);
        let labelling = Labelling::of(&target, &mut self.solver)?;
        let (mut positions, mut verdicts, mut remoteness) = <(Vec<_>, Verdicts, Vec<_>)>::default();
        let mut pulse = self.solver.budget.pulse();
        for label in labelling.iter() {
            pulse.beat()?;
            positions.extend(labelling.graph.position(label.vertex));
            let verdict = label.verdict();
            verdicts.push(verdict.outcome, Some(verdict.value));
            remoteness.extend(label.remoteness().map_or(-1, i64::from).to_ne_bytes());
        }
        let ends = labelling.graph.digraph().arcs().flat_map(<[_; 2]>::from);
        let arcs = ends.flat_map(u32::to_ne_bytes).collect();
        Ok(Labels { positions, verdicts, remoteness, arcs })
    }

    /// The rows of a family, which are those so far if the work was stopped.
    pub fn table(
        &mut self,
        position: &str,
        [ranges, filters]: [&[String]; 2],
        [losing_only, outcomes_only]: [bool; 2],
        limit: Option<u64>,
    ) -> Result<(Tabulation, Result<()>)> {
        let solver = &mut self.solver;
        let mut family = Family::parse(solver, ranges, filters, &[])?;
        family.is_open_ended = limit.is_some() || solver.budget.is_timed();
        let mut table = Table::parse(solver, position, family)?;
        (table.losing_only, table.outcomes_only) = (losing_only, outcomes_only);
        table.extrapolates = solver.may_extrapolate();

        let empty = |name: &String| (name.clone(), Column::Integers(Vec::new()));
        let mut columns = Vec::from_iter(table.family.variables().iter().map(empty));
        let (mut verdicts, mut is_observed) = (Verdicts::default(), false);
        let limit = limit.unwrap_or(u64::MAX);
        let walked = table.rows(&table.family.unset(), limit, solver, &mut |row| {
            columns.iter_mut().zip(row.at).for_each(|((_, column), term)| column.push(term));
            verdicts.push(row.outcome, row.value);
            is_observed |= row.is_observed;
            Ok(())
        });
        let is_complete = matches!(walked, Ok(true));
        Ok((Tabulation { columns, verdicts, is_complete, is_observed }, walked.map(drop)))
    }
}

fn solution(findings: Findings, working: Option<Explanation>, budget: &Budget) -> Result<Solution> {
    let mut text = Vec::new();
    answer::verdict_text(&findings, &mut text)?;
    let overtime = &mut budget.overtime();
    answer::moves_text(&findings, overtime, &mut text)?;
    overtime.result()?;
    working.map_or(Ok(()), |working| explanation::text(&working, findings.play, &mut text))?;
    let labelled = |it: Move| (it.clone(), it.label());
    Ok(Solution {
        is_observed: findings.is_observed(),
        outcome: findings.outcome,
        value: findings.value.flatten(),
        remoteness: findings.remoteness.and_then(Length::moves),
        is_complete: findings.winning_moves.as_ref().is_none_or(|list| list.is_complete),
        winning_moves: (findings.winning_moves)
            .map(|list| list.moves.into_iter().map(labelled).collect()),
        best_move: findings.best_move.flatten().map(labelled),
        text: String::from_utf8_lossy(&text).into_owned(),
    })
}
