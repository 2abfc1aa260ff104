//! Answers, laid out so that Python can take them in bulk.

use super::Datum;
use crate::base::{Budget, Length, Outcome, Result, Value};
use crate::planner::{Findings, Labelling, Move, Row, Valuation};
use crate::position::{Position, Term};

/// What is known of one position. Whatever was not computed is `None`.
pub struct Solution {
    pub outcome: Option<Outcome>,
    pub value: Option<Value>,
    pub remoteness: Option<u32>,
    /// Each move with its label.
    pub winning_moves: Option<Vec<(Move, Option<String>)>>,
    pub is_complete: bool,
    pub best_move: Option<(Move, Option<String>)>,
    pub is_observed: bool,
    /// The same in words.
    pub text: String,
}

impl Solution {
    pub(super) fn new(findings: Findings, text: &[u8]) -> Self {
        let labelled = |it: Move| (it.clone(), it.label());
        Self {
            is_observed: findings.is_observed(),
            outcome: findings.outcome,
            value: findings.value.into_known(),
            remoteness: findings.remoteness.and_then(Length::moves),
            is_complete: findings.winning_moves.as_ref().is_none_or(|list| list.is_complete),
            winning_moves: (findings.winning_moves)
                .map(|list| list.moves.into_iter().map(labelled).collect()),
            best_move: findings.best_move.into_move().map(labelled),
            text: String::from_utf8_lossy(text).into_owned(),
        }
    }
}

/// The outcome and the value of each row.
#[derive(Default)]
pub struct Verdicts {
    /// A letter for each.
    pub outcomes: String,
    /// An `i64` for each, in this machine's byte order, or -1. It is empty if none was asked for.
    pub values: Vec<u8>,
    /// The rows that have -1, and their values.
    pub others: Vec<(usize, Option<Value>)>,
}

impl Verdicts {
    fn push(&mut self, outcome: Outcome, value: Valuation) {
        if !value.is_skipped() {
            let small = value.finite().and_then(|value| i64::try_from(value.get()).ok());
            self.values.extend(small.unwrap_or(-1).to_ne_bytes());
            if small.is_none() {
                self.others.push((self.outcomes.len(), value.into_known()));
            }
        }
        self.outcomes.push_str(outcome.letter());
    }
}

/// What one variable is in each row.
#[derive(Clone)]
pub enum Column {
    /// An `i64` for each, in this machine's byte order.
    Integers(Vec<u8>),
    Data(Vec<Datum>),
}

impl Column {
    fn push(&mut self, term: &Term) {
        match (&mut *self, term) {
            (Self::Integers(bytes), &Term::Int(number))
                if let Ok(small) = i64::try_from(number) =>
            {
                bytes.extend(small.to_ne_bytes());
            }
            (Self::Integers(bytes), _) => {
                let earlier = bytes.as_chunks().0.iter().map(|&it| i64::from_ne_bytes(it).into());
                *self = Self::Data(earlier.map(Datum::Int).chain([term.into()]).collect());
            }
            (Self::Data(data), _) => data.push(term.into()),
        }
    }
}

/// The rows of a table as they come.
#[derive(Default)]
pub(super) struct Rows {
    columns: Vec<Column>,
    verdicts: Verdicts,
    remoteness: Vec<u8>,
    is_observed: bool,
}

impl Rows {
    pub fn push(&mut self, row: Row<'_>) {
        self.columns.resize(row.at.len(), Column::Integers(Vec::new()));
        self.columns.iter_mut().zip(row.at).for_each(|(column, term)| column.push(term));
        self.verdicts.push(row.outcome, row.value);
        if let Some(length) = row.remoteness {
            self.remoteness.extend(length.moves().map_or(-1, i64::from).to_ne_bytes());
        }
        self.is_observed |= row.is_observed;
    }

    pub fn end(self, variables: Vec<String>, is_complete: bool) -> Tabulation {
        let Self { mut columns, verdicts, remoteness, is_observed } = self;
        columns.resize(variables.len(), Column::Integers(Vec::new()));
        let columns = variables.into_iter().zip(columns).collect();
        Tabulation { columns, verdicts, remoteness, is_complete, is_observed }
    }
}

pub struct Tabulation {
    pub columns: Vec<(String, Column)>,
    pub verdicts: Verdicts,
    /// As in [`Labels`], or empty if it was not asked for.
    pub remoteness: Vec<u8>,
    pub is_complete: bool,
    pub is_observed: bool,
}

/// Every position of a game, or every vertex of a graph.
pub struct Labels {
    /// Empty for a graph.
    pub positions: Vec<Position>,
    pub verdicts: Verdicts,
    /// An `i64` for each, in this machine's byte order, or -1.
    pub remoteness: Vec<u8>,
    /// Two `u32` for each, in this machine's byte order.
    pub arcs: Vec<u8>,
}

impl Labels {
    pub(super) fn new(labelling: &Labelling, budget: &Budget) -> Result<Self> {
        let (mut positions, mut verdicts, mut remoteness) = <(Vec<_>, Verdicts, Vec<_>)>::default();
        let mut poller = budget.poller();
        for label in labelling.iter() {
            poller.tick()?;
            positions.extend(labelling.graph.position(label.vertex));
            let verdict = label.verdict();
            verdicts.push(verdict.outcome, verdict.value.into());
            remoteness.extend(label.remoteness().map_or(-1, i64::from).to_ne_bytes());
        }
        let ends = labelling.graph.digraph().arcs().flat_map(<[_; 2]>::from);
        Ok(Self {
            positions,
            verdicts,
            remoteness,
            arcs: ends.flat_map(u32::to_ne_bytes).collect(),
        })
    }
}
