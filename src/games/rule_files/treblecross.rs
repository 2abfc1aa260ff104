//! Treblecross, whose outcomes are those of the octal game 0.007.

use std::ops::Range;
use std::sync::Arc;

use super::{distinct, first_change};
use crate::base::{Budget, Engine, Nimber, Play, Result, Visit, Walk};
use crate::engines::heap::{HeapRules, Sequence};
use crate::position::{Numbers, Proves, Term, Theorem};

/// Holds the values of 0.007. A state is the length of the row, and then its marks in order.
pub(super) struct Treblecross(Sequence);

impl Treblecross {
    pub fn new() -> Self {
        let code = Arc::new("0.007".parse().expect("the code is valid"));
        Self(Sequence::new(HeapRules::Code(code), Play::Normal))
    }

    fn worth(&mut self, cells: &Range<u64>, budget: &Budget) -> Result<Nimber> {
        let heap = cells.end.saturating_sub(cells.start) + 2;
        Ok(self.0.value(&heap, budget)?.finite().expect("a heap game has no cycle"))
    }

    fn total(&mut self, state: &[u64], budget: &Budget) -> Result<Nimber> {
        safe_runs(state).map(|run| self.worth(&run, budget)).sum()
    }
}

/// The runs of cells that are more than two away from every mark.
fn safe_runs(state: &[u64]) -> impl Iterator<Item = Range<u64>> {
    let starts = std::iter::once(1).chain(state[1..].iter().map(|mark| mark + 3));
    let ends = state[1..].iter().map(|mark| mark.saturating_sub(2)).chain([state[0] + 1]);
    starts.zip(ends).map(|(start, end)| start..end)
}

/// The winning cells, unless play goes on in the safe runs.
fn endgame(state: &[u64]) -> Option<Vec<u64>> {
    let (n, marks) = (state[0], &state[1..]);
    if marks.windows(3).any(|three| three[2] - three[0] == 2) {
        return Some(Vec::new());
    }
    if n < 3 {
        let free = Vec::from_iter((1..=n).filter(|cell| !marks.contains(cell)));
        return Some(if free.len() == 1 { free } else { Vec::new() });
    }
    let thirds = marks.windows(2).flat_map(|pair| match pair[1] - pair[0] {
        1 => vec![pair[0] - 1, pair[1] + 1],
        2 => vec![pair[0] + 1],
        _ => Vec::new(),
    });
    Some(Vec::from_iter(thirds.filter(|cell| (1..=n).contains(cell)))).filter(|it| !it.is_empty())
}

impl Theorem for Treblecross {
    fn statement(&self) -> &'static str {
        "In Treblecross, a mark within two cells of another lets the opponent make three. Until \
        then, who wins is as in the octal game 0.007, with a heap of n + 2 for each run of n safe \
        cells."
    }

    fn read(&self, arguments: &[Term]) -> Option<Numbers> {
        let numbers = Term::naturals(arguments)?;
        let (n, marks) = (numbers[0], distinct(numbers[1..].to_vec())?);
        marks.iter().all(|mark| (1..=n).contains(mark)).then(|| [&[n], &marks[..]].concat())
    }

    fn value(&mut self, state: &[u64], budget: &Budget) -> Result<Option<Nimber>> {
        let is_lost = match endgame(state) {
            Some(winning) => winning.is_empty(),
            None => self.total(state, budget)? == Nimber::ZERO,
        };
        Ok(is_lost.then_some(Nimber::ZERO))
    }

    fn options_worth(
        &mut self,
        state: &[u64],
        _: u64,
        budget: &Budget,
        visit: Visit<'_, Numbers>,
    ) -> Walk {
        let mut mark = |cell| {
            let (before, after) = state.split_at(1 + state[1..].partition_point(|&it| it < cell));
            visit(&[[before, &[cell], after].concat()])
        };
        if let Some(winning) = endgame(state) {
            return winning.into_iter().try_for_each(mark);
        }
        let (total, mut poller) = (self.total(state, budget)?, budget.poller());
        for run in safe_runs(state) {
            let others = total + self.worth(&run, budget)?;
            for cell in run.clone() {
                poller.tick()?;
                let (left, right) = (run.start..cell.saturating_sub(2), cell + 3..run.end);
                if self.worth(&left, budget)? + self.worth(&right, budget)? == others {
                    mark(cell)?;
                }
            }
        }
        Ok(())
    }

    fn label(&self, from: &[u64], to: &[Numbers]) -> Option<String> {
        let cell = to[0].get(first_change(from, &to[0]).unwrap_or(from.len()))?;
        Some(format!("mark cell {cell}"))
    }

    fn proves(&self, state: &[u64]) -> Proves {
        Proves::Outcomes { is_search_long: state[0] - (state.len() as u64 - 1) > 16 }
    }
}
