//! A claim over ranges that cannot be walked: its proof, its first counterexample, or how far it held.

use std::io::Write;
use std::time::Duration;

use super::CheckClaim;
use super::claim::{Check, Counterexample, Tally};
use super::writer::CheckWriter;
use crate::base::message::Spelling;
use crate::base::{Budget, Error, ErrorKind, Nimber, Outcome, Play, Result, Value};
use crate::commands::output::Format;
use crate::commands::output::variables::setting;
use crate::laws::automata::Effort;
use crate::laws::prover::{Covered, FULL_EFFORT, Law, Theorem};
use crate::planner::{Judgement, Refutation, Region, Solver};
use crate::position::{Part, Position, Term};
use crate::rules::ir::Signature;
use crate::rules::{Context, Evaluator, Oracle};

/// One job of a check over a [`Region`].
pub(super) struct Endless<'a> {
    pub request: &'a CheckClaim,
    pub region: &'a Region,
    pub check: &'a Check,
    pub job: &'a [Term],
    pub format: Format,
    pub spelling: Spelling,
}

pub(super) enum Ending {
    Proved(Vec<Theorem>),
    Refuted,
    /// The ranges have ends, so they can still be walked. This stood in the way of a proof.
    Unproved(String),
    /// They have ends, and a walk soon meets a counterexample.
    FailsEarly,
}

impl Endless<'_> {
    /// How long the search for a counterexample goes on, if there is no proof and no time limit.
    const DEFAULT_TIME: Duration = Duration::from_secs(10);
    /// How long the claim is tried at one far setting, or in one small box.
    const MOMENT: Duration = Duration::from_millis(250);
    /// There may be no end to the counterexamples.
    const MOST_LISTED: usize = 100;

    pub fn run(&self, solver: &mut Solver, out: &mut dyn Write) -> Result<Ending> {
        // The interpreter defines the claim, so it has the first word on mistakes and on small cases.
        let small = solver.briefly(Self::MOMENT / 5, |solver| self.search(3, solver))?;
        let is_false = small.is_some_and(|tally| tally.failed > 0);
        if is_false && !self.region.is_open() {
            return Ok(Ending::FailsEarly);
        }
        let limit = match self.request.limit {
            Some(0) | None => self.request.most_listed().min(Self::MOST_LISTED),
            Some(limit) => limit,
        };
        let budget = solver
            .budget
            .time_left()
            .map_or(solver.budget.clone(), |left| solver.budget.at_most(left / 2));
        let effort =
            &mut Effort::new(if is_false { FULL_EFFORT / 16 } else { FULL_EFFORT }, &budget);
        let obstacle = match self.region.judge(self.job, &self.request.claim, limit, solver, effort)
        {
            Ok(Judgement::Proved(theorems)) if !is_false => {
                self.writer(out)?.end_proved(&theorems, self.request.explain, &solver.budget)?;
                return Ok(Ending::Proved(theorems));
            }
            Ok(Judgement::Refuted(refutation)) if refutation.are_first || !is_false => {
                self.list(&refutation, solver, out)?;
                return Ok(Ending::Refuted);
            }
            Ok(Judgement::Proved(_) | Judgement::Refuted(_)) => {
                "it has a counterexample".to_owned()
            }
            Ok(Judgement::Empty) => return Err(Check::nothing_to_check()),
            Ok(Judgement::Undefined(at)) => {
                let place = setting(&self.check.family.setting(&at, false));
                let evaluate = |solver: &mut Solver| {
                    self.check.holds_at(
                        &at,
                        &mut Evaluator::new(&solver.scope),
                        &mut solver.context(),
                    )
                };
                if !is_false {
                    solver
                        .briefly(Self::MOMENT, evaluate)
                        .map_err(|error| error.note(format!("at {place}")))?;
                }
                format!("the proof does not reach {place}")
            }
            Err(error) if error.kind() == ErrorKind::TooLarge => error.message().to_owned(),
            Err(error) if error.is_stop() => {
                solver.budget.poll()?;
                "no proof was found within the limits of time and memory".to_owned()
            }
            Err(error) => return Err(error),
        };
        if self.region.is_open() {
            self.walk(&obstacle, solver, out)
        } else {
            Ok(Ending::Unproved(obstacle))
        }
    }

    fn writer<'a>(&'a self, out: &'a mut dyn Write) -> Result<CheckWriter<'a>> {
        Ok(CheckWriter::new(self.check, self.job, self.format, self.spelling, out)?)
    }

    fn list(
        &self,
        refutation: &Refutation,
        solver: &mut Solver,
        out: &mut dyn Write,
    ) -> Result<()> {
        let mut writer = self.writer(out)?;
        for (at, theorem) in &refutation.counterexamples {
            let budget = &solver.budget.at_most(Self::MOMENT);
            let oracle = &mut ByLaws { theorem, otherwise: &mut solver.planner };
            let cx = &mut Context { oracle, play: solver.play, budget };
            writer.add(&Counterexample {
                at,
                sides: self.check.sides_at(at, &mut Evaluator::new(&solver.scope), cx),
            })?;
        }
        Ok(writer.end_refuted(
            refutation.are_first,
            refutation.are_all,
            self.request.wants_list(),
        )?)
    }

    /// Looks for one counterexample among so many values of each range that has no end.
    fn search(&self, values: u64, solver: &mut Solver) -> Result<Tally> {
        let (check, mut tally) =
            (self.request.check(&self.region.cut_to(values), true, solver)?, Tally::default());
        check.run(self.job, 1, &mut tally, solver, &mut |_| Ok(())).map(|_| tally)
    }

    /// Searches ever larger boxes, for a claim that was not proved.
    fn walk(&self, obstacle: &str, solver: &mut Solver, out: &mut dyn Write) -> Result<Ending> {
        let time = solver.budget.time_left().unwrap_or(Self::DEFAULT_TIME);
        let mut held = (0, 0);
        let found = solver.briefly(time, |solver| {
            for values in (1..40).map(|power| 1 << power) {
                match self.search(values, solver)? {
                    Tally { failed: 0, checked } => held = (values, checked),
                    _ => return Ok(Some(values)),
                }
            }
            Ok(None)
        });
        let mut writer = self.writer(out)?;
        match found {
            Ok(Some(Some(values))) => {
                let (check, tally) = (
                    self.request.check(&self.region.cut_to(values), true, solver)?,
                    &mut Tally::default(),
                );
                check.run(
                    self.job,
                    self.request.most_listed() as u64,
                    tally,
                    solver,
                    &mut |it| Ok(writer.add(&it)?),
                )?;
                // With two such ranges, an earlier one may lie outside the box.
                let differs = |(index, (a, b)): &(usize, (String, String))| a != b && *index > 0;
                let is_first = !self
                    .region
                    .cut_to(1)
                    .into_iter()
                    .zip(self.region.cut_to(2))
                    .enumerate()
                    .any(|it| differs(&it));
                writer.end_refuted(is_first, false, self.request.wants_list())?;
                Ok(Ending::Refuted)
            }
            Err(error) if !error.is_stop() => Err(error),
            ended => {
                let ranges = (held.1 > 0).then(|| self.region.cut_to(held.0).join(" "));
                writer.end_unproved(held.1, ranges.as_deref(), obstacle)?;
                let is_interrupted = |error: &Error| error.kind() == ErrorKind::Interrupted;
                Err(ended.err().filter(is_interrupted).unwrap_or_else(|| {
                    Error::too_large(format!("the claim is not proved: {obstacle}"))
                }))
            }
        }
    }
}

/// Answers from the laws of a theorem, which may cover what no search can reach.
struct ByLaws<'a> {
    theorem: &'a Theorem,
    otherwise: &'a mut dyn Oracle,
}

impl ByLaws<'_> {
    fn cover(&self, parts: &[Part], play: Play, needs_value: bool) -> Option<Covered<'_>> {
        let parts: Vec<_> = parts.iter().map(Signature::of_part).collect::<Option<_>>()?;
        let parts: Vec<_> =
            parts.iter().map(|(signature, point)| (signature, &point[..])).collect();
        let will_do =
            |law: &&std::sync::Arc<Law>| law.play() == play && (law.has_values() || !needs_value);
        self.theorem.laws.iter().filter(will_do).find_map(|law| law.cover(&parts))
    }
}

impl Oracle for ByLaws<'_> {
    fn value(&mut self, position: &Position, play: Play, budget: &Budget) -> Result<Option<Value>> {
        let covered = self.cover(position.parts(), play, true);
        match covered.map(|it| it.value(budget)).transpose()?.flatten() {
            Some(Nimber(value)) => Ok(Some(value.into())),
            None => self.otherwise.value(position, play, budget),
        }
    }

    fn outcome(&mut self, position: &Position, play: Play, budget: &Budget) -> Result<Outcome> {
        match self.cover(position.parts(), play, false).map(|covered| covered.outcome()) {
            Some(outcome) => Ok(outcome),
            None => self.otherwise.outcome(position, play, budget),
        }
    }

    fn remoteness(
        &mut self,
        position: &Position,
        play: Play,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        self.otherwise.remoteness(position, play, budget)
    }

    fn options(
        &mut self,
        position: &Position,
        winning_in: Option<Play>,
        budget: &Budget,
    ) -> Result<Vec<Position>> {
        self.otherwise.options(position, winning_in, budget)
    }
}
