//! The laws that a family follows, and answers that rely on them.

mod audit;
mod doubt;
mod extrapolate;
mod family_index;
mod growth;
mod guessed_moves;
mod heaps;
mod notation;
mod proving;
mod sampler;

use std::ops::RangeInclusive;
use std::time::Duration;

use super::heaps::HeapFamily;
use super::{Family, Solver, Table};
use crate::base::{Error, ErrorKind, Play, Result};
use crate::games::expand_code;
use crate::laws::pattern::{self, Law, Pattern, Quantity};
use crate::laws::prover::Theorem;
use crate::position::Term;
use doubt::Doubt;
pub(super) use extrapolate::Extrapolator;
use growth::{Purpose, TableGrowth};
use notation::free_names;
pub(super) use notation::substituted;
use proving::Proving;
pub(crate) use sampler::Extent;
use sampler::{Sampled, sample};

/// A family and its ranges, as typed.
#[derive(Clone, Default)]
pub(crate) struct FamilyQuery {
    pub position: String,
    pub ranges: Vec<String>,
    pub filters: Vec<String>,
    pub swept: Vec<String>,
    pub outcomes_only: bool,
    /// Computes the values even where they cost much more than the outcomes.
    pub insists_on_values: bool,
}

pub(crate) struct PatternSearch {
    request: FamilyQuery,
    /// The variables that were given no range. The search chooses how far they go.
    implied: Vec<String>,
    /// The table in which those have no end.
    pub table: Table,
    /// Whether a law that a heap engine has proved is to be proved by automata too.
    pub wants_proofs: bool,
}

/// What was found, simplest first.
#[derive(Default)]
pub(crate) struct Patterns {
    pub statements: Vec<Statement>,
    pub extent: Extent,
    /// Whether some position is a draw, so that one that is not losing need not be winning.
    pub has_draw: bool,
    /// Whether the values were searched, and not the outcomes alone.
    pub has_values: bool,
    /// Why no law was proved by automata, if that was tried.
    pub obstacle: Option<String>,
}

pub(crate) struct Statement {
    pub pattern: Pattern,
    /// The law in Python, as `check` takes it.
    pub claim: String,
    /// What proves it, to follow the word "by". With none, it is only observed.
    pub theorem: Option<&'static str>,
    /// Its proof by automata, for all positions.
    pub proof: Option<Theorem>,
    /// The reason, if any, to doubt that it holds beyond the table.
    pub doubt: Option<Doubt>,
}

/// What was found, if the work got that far, and how the work ended.
type Searched = (Option<Patterns>, Result<()>);

impl FamilyQuery {
    /// The variables of the position that have no range.
    pub(crate) fn unranged(&self, solver: &Solver) -> Vec<String> {
        let has_range = |name: &str| {
            let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
            let mut ranges = self.ranges.iter().map(|range| range.trim_start());
            ranges.any(|range| range.split(|letter| !is_in_name(letter)).next() == Some(name))
        };
        let is_taken = |name: &str| {
            has_range(name) || solver.scope.defines(name) || self.swept.iter().any(|it| it == name)
        };
        free_names(&self.position, is_taken, |name| solver.scope.knows(name))
    }

    /// The table in which each of the `implied` variables runs over `span`.
    fn table(
        &self,
        implied: &[String],
        span: RangeInclusive<u64>,
        solver: &Solver,
    ) -> Result<Table> {
        let chosen = implied.iter().map(|name| format!("{name}={}..{}", span.start(), span.end()));
        let ranges: Vec<_> = chosen.chain(self.ranges.iter().cloned()).collect();
        let mut family = Family::parse(solver, &ranges, &self.filters, &self.swept)?;
        family.is_open_ended = solver.budget.is_timed();
        let mut table = Table::parse(solver, &self.position, family)?;
        table.outcomes_only = self.outcomes_only;
        (table.may_skip_values, table.needs_all_values) = (!self.insists_on_values, true);
        Ok(table)
    }
}

impl PatternSearch {
    /// How long ranges that were not given may grow, if no time limit is set.
    const DEFAULT_TIME: Duration = Duration::from_secs(10);
    /// How long laws are still sought in a table that has used up the time.
    const GRACE_PERIOD: Duration = Duration::from_millis(300);

    pub fn parse(mut request: FamilyQuery, solver: &Solver) -> Result<Self> {
        request.position = expand_code(&request.position).trim().to_owned();
        let implied = request.unranged(solver);
        let search = Self::with_implied(request, implied, solver)?;
        if search.table.family.names(false).is_empty() {
            return Err(Error::input("a pattern needs a variable to run over, and there is none")
                .help("write one in place of a number, as in `wythoff(5, n)`"));
        }
        Ok(search)
    }

    fn with_implied(request: FamilyQuery, implied: Vec<String>, solver: &Solver) -> Result<Self> {
        let table = request.table(&implied, 0..=HeapFamily::ENDLESS, solver)?;
        Ok(Self { request, implied, table, wants_proofs: false })
    }

    pub fn position(&self) -> &str {
        &self.request.position
    }

    pub fn run(&self, job: &[Term], solver: &mut Solver) -> Searched {
        let heaps = self.table.heaps(job, solver);
        let is_worth_proving = heaps.is_none() || !self.table.family.is_sweep();
        let started = is_worth_proving
            .then(|| Proving::new(self, job, solver))
            .transpose()
            .and_then(|proving| {
                let Some(mut proving) = proving.flatten() else { return Ok((None, None)) };
                if heaps.is_none() {
                    proving.find_automata(solver)?;
                }
                let found = if self.implied.is_empty() {
                    None
                } else {
                    proving.in_small_table(job, solver)?
                };
                Ok((Some(proving), found))
            });
        let (mut proving, settled) = match started {
            Err(error) if error.is_stop() => return (None, Err(error)),
            // The table meets the same mistake, and tells of it better.
            started => started.unwrap_or_default(),
        };
        let (mut found, ended) = match (settled, heaps) {
            (Some(found), _) => (Some(found), Ok(())),
            (None, None) if self.implied.is_empty() => {
                self.in_ranges(job, proving.as_mut(), solver)
            }
            (None, heaps) => {
                let (mut found, ended) = match heaps {
                    Some(heaps) => self.of_heaps(heaps, job, solver),
                    None => self.grow(job, solver),
                };
                let judged = match (&mut found, &mut proving) {
                    (Some(found), Some(proving)) if ended.is_ok() => proving.judge(found, solver),
                    _ => Ok(()),
                };
                (found, ended.and(unless_out_of_time(judged)))
            }
        };
        if let (Some(found), Some(proving)) = (&mut found, proving) {
            proving.finish(found);
        }
        (found, ended)
    }

    /// Only the automata of the family: that of the values, if there is one, and that of the outcomes.
    pub fn automata(&self, solver: &mut Solver) -> Result<Patterns> {
        let mut found = Patterns::default();
        if let Some(mut proving) = Proving::new(self, &self.table.family.unset(), solver)? {
            proving.find_automata(solver)?;
            proving.finish(&mut found);
        }
        Ok(found)
    }

    /// The laws of a family whose ranges were all given.
    fn in_ranges(
        &self,
        job: &[Term],
        proving: Option<&mut Proving>,
        solver: &mut Solver,
    ) -> Searched {
        match sample(&self.table, job, solver) {
            (_, Err(error)) if !error.is_stop() => (None, Err(error)),
            (sampled, Ok(()))
                if sampled.sample.names.is_empty() && !self.table.family.is_sweep() =>
            {
                let left =
                    if sampled.sample.len() == 0 { "an empty table" } else { "one position" };
                (None, Err(Error::input(format!("the ranges leave {left}, which has no pattern"))))
            }
            (sampled, walked) => {
                let (mut found, searched) = self.detect(&sampled, job, solver);
                let ended = walked.and(searched);
                let doubted = match found.as_mut().filter(|_| ended.is_ok()) {
                    Some(found) => proving
                        .map_or(Ok(()), |proving| proving.judge(found, solver))
                        .and_then(|()| self.doubt_beyond(found, &sampled, job, solver)),
                    None => Ok(()),
                };
                (found, ended.and(unless_out_of_time(doubted)))
            }
        }
    }

    /// The laws of a family whose ranges were not all given.
    fn grow(&self, job: &[Term], solver: &mut Solver) -> Searched {
        // Some of the time is kept for testing the laws of the last table.
        let time = solver.budget.time_left().map_or(Self::DEFAULT_TIME, |left| left.mul_f64(0.85));
        let mut growth = TableGrowth::new(self, job, Purpose::Print);
        let ended = growth.run(time, solver);
        if let (Some(Statement { claim, doubt: Some(doubt), .. }), Some(found)) =
            (&growth.refuted, &growth.found)
        {
            let extent = &found.extent;
            solver.note(format!("`{claim}` holds {extent} and is left out, since {doubt}"));
        }
        (growth.found, ended)
    }

    fn detect(&self, sampled: &Sampled, job: &[Term], solver: &Solver) -> Searched {
        let Sampled { sample, fixed, has_draw } = sampled;
        if sample.names.is_empty() {
            return (self.table.family.is_sweep().then(Patterns::default), Ok(()));
        }
        let budget = match solver.budget.time_left() {
            Some(left) => solver.budget.untimed().with_time(left + Self::GRACE_PERIOD),
            None => solver.budget.clone(),
        };
        let mut found = Vec::new();
        let searched = pattern::find(sample, &mut found, &budget);
        // An error should name the user's limit.
        let searched = searched.map_err(|error| solver.budget.poll().err().unwrap_or(error));
        let has_formula =
            found.iter().any(|it| it.of == Quantity::Outcome && matches!(it.law, Law::Formula(_)));
        // Such a formula has already said that the outcomes end up constant.
        found.retain(|it| !(has_formula && it.of == Quantity::Outcome && it.law.is_constant()));
        let state = |pattern| self.statement(pattern, &sample.names, fixed, job, solver.play);
        let statements = found.into_iter().map(state).collect();
        let (extent, has_values) = (Extent::of(sample), !sample.values.is_empty());
        (
            Some(Patterns { statements, extent, has_draw: *has_draw, has_values, obstacle: None }),
            searched,
        )
    }

    /// Writes the claim, with the value of each variable that is fixed or swept in its place.
    fn statement(
        &self,
        pattern: Pattern,
        names: &[String],
        fixed: &[(String, String)],
        job: &[Term],
        play: Play,
    ) -> Statement {
        let fixed_variables = self.fixed_variables(fixed, job);
        let function = if pattern.of == Quantity::Value { "value" } else { "losing" };
        let convention = if play == Play::Misere { ", misere=True" } else { "" };
        let subject = |texts: &[String]| {
            let constants = fixed_variables.iter().map(|(name, value)| (name, value));
            let pairs = names.iter().zip(texts).chain(constants);
            let pairs: Vec<_> = pairs.map(|(name, text)| (&**name, &**text)).collect();
            format!("{function}({}{convention})", substituted(self.position(), &pairs))
        };
        Statement {
            claim: pattern.law.claim(names, &subject),
            pattern,
            theorem: None,
            proof: None,
            doubt: None,
        }
    }

    /// The variables that are fixed or swept, with their values.
    fn fixed_variables(&self, fixed: &[(String, String)], job: &[Term]) -> Vec<(String, String)> {
        let swept = self.table.family.setting(job, true).into_iter();
        let swept = swept.map(|(name, value)| (name.to_owned(), value.to_string()));
        fixed.iter().cloned().chain(swept).collect()
    }
}

/// What a table has shown is a complete answer, even if a limit stops the work beyond it.
fn unless_out_of_time(beyond: Result<()>) -> Result<()> {
    beyond.or_else(|error| if error.kind() == ErrorKind::Interrupted { Err(error) } else { Ok(()) })
}
