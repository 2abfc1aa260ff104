//! The patterns of one heap game. Its engine finds the period of the values, and may prove it.

use super::doubt::{Doubt, MARGIN};
use super::{Extent, PatternSearch, Patterns, Searched, Statement};
use crate::base::period::{Observed, Period, Proved};
use crate::base::{Halt, Result, game};
use crate::laws::pattern::{self, Law, Pattern, Periodic, Quantity, Sample};
use crate::planner::Solver;
use crate::planner::heaps::{HeapFamily, Periodicity};
use crate::position::Term;

/// Other laws are fitted on at most this many heaps, and confirmed on all the rest that are known.
const MAX_FITTED: u64 = 1 << 14;
/// The fewest that they are fitted on where a proved period gives as many as are wanted.
const MIN_FITTED: u64 = 1 << 8;

impl PatternSearch {
    pub(super) fn of_heaps(
        &self,
        mut heaps: HeapFamily,
        job: &[Term],
        solver: &mut Solver,
    ) -> Searched {
        let (periodicity, sought) = heaps.periodicity(solver);
        let Some(periodicity) = periodicity else { return (None, sought) };
        let (first, end) = heaps.heaps.clone().into_inner();
        let (period, theorem, last) = match periodicity {
            Periodicity::Proved(Proved { period, theorem }) => {
                let repeated =
                    first.saturating_add((4 * (period.end() - first)).max(MIN_FITTED) - 1);
                (Some(period), Some(theorem), end.min(repeated))
            }
            Periodicity::Observed { period: Observed(period), last } => (Some(period), None, last),
            Periodicity::NoneFound { last } => (None, None, last),
        };
        heaps.heaps = first..=last;
        let period = period.map(|period| Period { start: period.start - first, ..period });
        // The search for the period may have used up the time.
        let (found, searched) =
            solver.within(solver.budget.untimed(), |solver| self.laws(&heaps, period, solver));
        let names = vec![self.table.family.names(false)[0].to_owned()];

        let state = |pattern: Pattern| {
            let theorem = theorem.filter(|_| follows_from(period, &pattern, last - first + 1));
            Statement { theorem, ..self.statement(pattern, &names, &[], job, solver.play) }
        };
        let mut statements: Vec<_> = found.into_iter().map(state).collect();
        statements.sort_by_key(|statement| (statement.pattern.of, statement.theorem.is_none()));
        let extent =
            Extent { names, bounds: vec![first as i64..=last as i64], positions: last - first + 1 };
        if theorem.is_none() && !statements.is_empty() {
            let untimed = solver.budget.untimed();
            let rules = solver.within(untimed, |solver| self.rules(&extent, &[], job, solver));
            let constant = rules.ok().flatten().and_then(|rules| rules.doubt(&extent));
            for Statement { pattern, doubt, .. } in &mut statements {
                let is_untested = matches!(&pattern.law, Law::Period(it)
                    if !self.implied.is_empty() && it.period.end() * MARGIN > extent.positions);
                *doubt = constant.clone().or(is_untested.then_some(Doubt::Untested));
            }
        }
        let has_values = !self.table.outcomes_only;
        (
            Some(Patterns { statements, extent, has_draw: false, has_values, obstacle: None }),
            sought.and(searched),
        )
    }

    /// The engine's `period` of the values, and the other laws that all of `heaps` obey.
    fn laws(
        &self,
        heaps: &HeapFamily,
        period: Option<Period>,
        solver: &mut Solver,
    ) -> (Vec<Pattern>, Result<()>) {
        let (first, last) = heaps.heaps.clone().into_inner();
        let names = vec![self.table.family.names(false)[0].to_owned()];
        let (mut sample, mut found) = (Sample { names, ..Sample::default() }, Vec::new());
        let sampled = game::completed(heaps.for_each(false, solver, |heap, value| {
            sample.coordinates.push(heap as i64);
            sample.values.push(value as i64);
            sample.losing.push((value == 0).into());
            if heap - first + 1 < MAX_FITTED { Ok(()) } else { Err(Halt::ENOUGH) }
        }));
        let periodic = period.map(|period| {
            let terms = sample.values.get(..period.end() as usize).unwrap_or_default().into();
            Pattern {
                of: Quantity::Value,
                law: Law::Period(Periodic { first: first as i64, period, terms }),
            }
        });
        // A sweep wants one line for each game, and fast. A law needs more than one period to show.
        let is_worth_it =
            !self.table.family.is_sweep() && period.is_none_or(|it| it.end() < MAX_FITTED / 2);
        let mut searched = sampled.map(drop);
        if is_worth_it && searched.is_ok() {
            searched = pattern::find(&sample, &mut found, &solver.budget);
            found.retain(|it| !matches!((it.of, &it.law), (Quantity::Value, Law::Period(_))));
            if last - first >= MAX_FITTED {
                searched = searched.and(confirm(&mut found, heaps, solver));
            }
        }
        found.extend(periodic);
        found.retain(|it| it.of == Quantity::Outcome || !self.table.outcomes_only || !is_worth_it);
        pattern::sort(&mut found);
        (found, searched)
    }
}

/// Keeps the laws that give the right number at each of `heaps`.
fn confirm(laws: &mut Vec<Pattern>, heaps: &HeapFamily, solver: &mut Solver) -> Result<()> {
    let walk = heaps.for_each(false, solver, |heap, value| {
        laws.retain(|Pattern { of, law }| {
            let number = if *of == Quantity::Value { value } else { (value == 0).into() };
            law.predict(&[heap as i64]) == Some(number.into())
        });
        if laws.is_empty() { Err(Halt::ENOUGH) } else { Ok(()) }
    });
    game::completed(walk).map(drop).inspect_err(|_| laws.clear())
}

/// Whether `pattern`, which holds in the first `seen` terms, holds for ever if `proved` does.
fn follows_from(proved: Option<Period>, pattern: &Pattern, seen: u64) -> bool {
    let (Some(proved), Law::Period(Periodic { period, .. })) = (proved, &pattern.law) else {
        return false;
    };
    // The pairs of terms that it compares then repeat with the values.
    let has_repeated = seen >= proved.start.max(period.start) + proved.length + period.length;
    pattern.of == Quantity::Value || proved.saltus == 0 && has_repeated
}
