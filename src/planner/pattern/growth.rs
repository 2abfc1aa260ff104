//! Grows the table of a family with no ranges, until a law has passed every test.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::doubt::{Doubt, FamilyRules, MARGIN};
use super::sampler::{Sampled, sample};
use super::{Extent, PatternSearch, Patterns, Statement};
use crate::base::platform::Instant;
use crate::base::{Error, ErrorKind, Result};
use crate::laws::pattern::{Law, Pattern, Quantity, Recurrence, Sample, SelfSimilar};
use crate::planner::Solver;
use crate::position::Term;

const MAX_POSITIONS: u64 = 1 << 22;

/// What the laws are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Print,
    /// Only laws that give this outright are wanted.
    Predict(Quantity),
}

impl Purpose {
    /// No law is sought before the table has this many positions, or has taken this long.
    fn first_analysis(self) -> (u64, Duration) {
        match self {
            Self::Print => (1 << 12, Duration::from_millis(300)),
            Self::Predict(_) => (1 << 16, Duration::from_millis(500)),
        }
    }

    fn wants(self, Statement { pattern, .. }: &Statement, has_draw: bool) -> bool {
        let Self::Predict(of) = self else { return true };
        matches!(
            pattern.law,
            Law::Formula(_) | Law::Period(_) | Law::SelfSimilar(SelfSimilar { whole: Some(_), .. })
        ) && (pattern.of == Quantity::Value || of == Quantity::Outcome && !has_draw)
    }
}

/// The tables computed so far, and what they have shown.
pub(super) struct TableGrowth<'a> {
    search: &'a PatternSearch,
    job: &'a [Term],
    purpose: Purpose,
    /// Each table, with the claims that it suggests once those are known.
    tables: Vec<(Sampled, Option<HashSet<String>>)>,
    /// What the audit of each claim found.
    audits: HashMap<String, Option<Doubt>>,
    pub rules: Option<FamilyRules>,
    /// The laws of the last table analysed that the rules do not contradict.
    pub found: Option<Patterns>,
    /// The simplest law of that table, if the rules contradict it.
    pub refuted: Option<Statement>,
}

impl<'a> TableGrowth<'a> {
    pub fn new(search: &'a PatternSearch, job: &'a [Term], purpose: Purpose) -> Self {
        let (tables, audits, rules, found, refuted) = Default::default();
        Self { search, job, purpose, tables, audits, rules, found, refuted }
    }

    /// Enlarges the table for at most `time`, until its laws are enough or it can go no further.
    pub fn run(&mut self, time: Duration, solver: &mut Solver) -> Result<()> {
        let PatternSearch { request, implied, .. } = self.search;
        let (started, budget) = (Instant::now(), solver.budget.at_most(time));
        let (enough_positions, slow) = self.purpose.first_analysis();
        let is_one = implied.len() == 1;
        let (mut first, mut side) = (0, if is_one { 16 } else { 2u64 });
        loop {
            let table = request.table(implied, first..=first + side - 1, solver)?;
            let (sampled, walked) =
                solver.within(budget.clone(), |solver| sample(&table, self.job, solver));
            match walked {
                Ok(()) => {}
                // Many games have no position with a 0 in it.
                Err(error) if first == 0 && self.tables.is_empty() && !error.is_stop() => {
                    first = 1;
                    continue;
                }
                Err(error) => return self.finish_after_error(sampled, error, solver),
            }
            let positions = side.saturating_pow(implied.len() as u32);
            let positions = positions.max(sampled.sample.len() as u64);
            self.tables.push((sampled, None));
            if positions >= enough_positions || started.elapsed() >= slow {
                match self.analyse(solver) {
                    Err(error) if error.kind() == ErrorKind::Time && self.found.is_some() => {
                        return Ok(());
                    }
                    analysed => analysed?,
                }
                if positions >= MAX_POSITIONS || self.is_done() {
                    return Ok(());
                }
            }
            side = match side.is_power_of_two() {
                _ if is_one => 2 * side,
                true => side + side / 2,
                false => side.next_power_of_two(),
            };
        }
    }

    /// Analyses what was computed before `error` stopped the table `partial`.
    fn finish_after_error(
        &mut self,
        partial: Sampled,
        error: Error,
        solver: &mut Solver,
    ) -> Result<()> {
        let is_sequence = self.search.table.family.names(false).len() == 1;
        let whole = self.tables.last().map(|(table, _)| table.sample.len());
        let known = whole.unwrap_or(usize::from(!error.is_stop()) * 12);
        if is_sequence && partial.sample.len() > known {
            self.tables.push((partial, None));
        }
        match self.tables.last() {
            Some((table, claims)) if !table.sample.names.is_empty() => {
                let analysed = if claims.is_none() { self.analyse(solver) } else { Ok(()) };
                if self.found.is_none() || error.kind() == ErrorKind::Interrupted {
                    return analysed.and(Err(error));
                }
            }
            _ => return Err(error),
        }
        // Running out of time is how a range with no end is meant to end.
        if error.kind() != ErrorKind::Time {
            solver.note(format!("the table goes no further: {}", error.message()));
        }
        Ok(())
    }

    /// Finds the laws of the last table, and any doubt about each.
    fn analyse(&mut self, solver: &mut Solver) -> Result<()> {
        let Some(mut found) = self.detect(self.tables.len() - 1, solver)? else { return Ok(()) };
        found.statements.retain(|statement| self.purpose.wants(statement, found.has_draw));

        let assigned = self.assign_doubts(&mut found, solver);
        if assigned.is_err() && self.found.is_some() {
            return assigned;
        }
        let is_refuted = |it: &Statement| it.doubt.as_ref().is_some_and(Doubt::is_refutation);
        let refuted =
            found.statements.first().is_some_and(is_refuted).then(|| found.statements.remove(0));
        found.statements.retain(|statement| !is_refuted(statement));
        (self.found, self.refuted) = (Some(found), refuted);
        assigned
    }

    /// Sets the doubt of each law. Those that it does not reach stay untested.
    fn assign_doubts(&mut self, found: &mut Patterns, solver: &mut Solver) -> Result<()> {
        found.statements.iter_mut().for_each(|it| it.doubt = Some(Doubt::Untested));
        let (search, (table, _)) = (self.search, self.tables.last().expect("it was reviewed"));
        if self.rules.is_none() && !table.sample.names.is_empty() {
            self.rules = search.rules(&found.extent, &table.fixed, self.job, solver)?;
        }
        if found.statements.is_empty() {
            return Ok(());
        }
        // A variable with a range of its own must stay in it.
        let may_audit = search.is_plain(table) && table.sample.names == search.implied;
        let suggested = self.suggested_early(&found.extent, solver)?;
        for index in 0..found.statements.len() {
            let Statement { pattern, claim, .. } = &found.statements[index];
            let tells_more = |it: &Statement| it.doubt.is_none() && it.pattern.of < pattern.of;
            if self.purpose != Purpose::Print && found.statements.iter().any(tells_more) {
                break;
            }
            let rules = self.rules.as_ref();
            if let Some(rules) = rules.filter(|_| may_audit && !self.audits.contains_key(claim)) {
                let doubt = rules.audit(pattern, found, self.audit_time(solver), solver)?;
                // A law is printed as a conjecture, but an answer relies only on a whole audit.
                let doubt = doubt.filter(|it| it.is_refutation() || self.purpose != Purpose::Print);
                self.audits.insert(claim.clone(), doubt);
            }
            found.statements[index].doubt = (self.audits.get(claim).cloned().flatten())
                .or_else(|| rules?.doubt(&found.extent))
                .or_else(|| (!suggested.contains(claim)).then_some(Doubt::Untested));
        }
        Ok(())
    }

    fn audit_time(&self, solver: &Solver) -> Duration {
        let time_limit = match self.purpose {
            Purpose::Print if self.search.table.family.is_sweep() => Duration::from_millis(10),
            Purpose::Print => Duration::from_millis(500),
            Purpose::Predict(_) => PatternSearch::DEFAULT_TIME,
        };
        solver.budget.time_left().map_or(time_limit, |left| time_limit.min(left / 2))
    }

    /// The claims that were suggested by tables many times smaller than `extent`.
    fn suggested_early(&mut self, extent: &Extent, solver: &Solver) -> Result<HashSet<String>> {
        let is_small = |table: &Sampled| table.sample.len() as u64 * MARGIN <= extent.positions;
        let small = self.tables.iter().take_while(|(table, _)| is_small(table)).count();
        if small > 0 && self.tables[small - 1].1.is_none() {
            self.detect(small - 1, solver)?;
        }
        Ok(self.tables[..small].iter().flat_map(|(_, it)| it.iter().flatten().cloned()).collect())
    }

    fn detect(&mut self, table: usize, solver: &Solver) -> Result<Option<Patterns>> {
        let (sampled, claims) = &mut self.tables[table];
        let (mut found, searched) = self.search.detect(sampled, self.job, solver);
        searched?;
        if let Some(found) = found.as_mut().filter(|_| self.purpose != Purpose::Print) {
            join_rules(&mut found.statements, &sampled.sample);
        }
        let statements = found.iter().flat_map(|found| &found.statements);
        *claims = Some(statements.map(|statement| statement.claim.clone()).collect());
        Ok(found)
    }

    /// Whether a larger table would add nothing.
    fn is_done(&self) -> bool {
        let Some(found) = &self.found else { return false };
        let is_out_of_reach =
            |side: u64| side.saturating_pow(found.extent.names.len() as u32) > MAX_POSITIONS;
        let has_far_constant =
            self.rules.as_ref().is_some_and(|it| is_out_of_reach(it.least_side()));
        let fails_far_out = self.refuted.as_ref().is_some_and(|refuted| {
            matches!(&refuted.doubt, Some(Doubt::Contradicted(it)) if it.size > (MAX_POSITIONS / MARGIN).into())
        });
        fails_far_out
            || match self.purpose {
                Purpose::Print => {
                    let best = found.statements.first().filter(|_| self.refuted.is_none());
                    best.is_some_and(|best| best.doubt.is_none() || has_far_constant)
                }
                Purpose::Predict(_) => {
                    let is_final =
                        |it: &Statement| matches!(it.doubt, None | Some(Doubt::Unaudited));
                    has_far_constant || found.statements.iter().any(is_final)
                }
            }
    }
}

/// Lets the first self-similar rule of each quantity stand for them all, if they give every term.
fn join_rules(statements: &mut [Statement], sample: &Sample) {
    for (of, terms) in [(Quantity::Value, &sample.values), (Quantity::Outcome, &sample.losing)] {
        let mut rules =
            Vec::from_iter(statements.iter_mut().filter_map(|it| match &mut it.pattern {
                Pattern { of: its, law: Law::SelfSimilar(rule) } if *its == of => {
                    Some((rule, &mut it.claim))
                }
                _ => None,
            }));
        let all = rules.iter().map(|(rule, _)| (**rule).clone()).collect();
        if let Some(whole) =
            sample.coordinates.first().and_then(|&first| Recurrence::new(all, first, terms))
        {
            *rules[0].1 =
                Vec::from_iter(rules.iter().map(|(_, claim)| format!("({claim})"))).join(" and ");
            rules[0].0.whole = Some(whole.into());
        }
    }
}
