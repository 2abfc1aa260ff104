//! Chooses the method that solves a position, and keeps the engines that it has started.

use std::slice;

use super::Valuation;
use super::by_law::{Laws, Wanted, Winner};
use super::misere::Misere;
use super::remoteness::{self, RemotenessCache};
use crate::base::engine::ProgressRank;
use crate::base::{Budget, Engine, Halt, Nimber, Outcome, Play, Result, Value, Walk};
use crate::engines::misere::{Bag, Depth, NimSum, StepBudget, SumSearch};
use crate::position::{AnyGame, ByRuleset, MisereClass, Part, PartEngine, Position, Proves};
use crate::rules::Oracle;

/// Who wins a position and what it is worth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub outcome: Outcome,
    /// `None` in misère play that can go on for ever.
    pub value: Option<Value>,
}

impl Verdict {
    pub fn new(value: Value, play: Play, is_endless: bool) -> Self {
        Self {
            outcome: value.outcome(),
            value: (play == Play::Normal || !is_endless).then_some(value),
        }
    }
}

/// Whether a theorem says who wins `position`, but leaves its value to a long search.
fn is_value_costly(position: &Position, play: Play) -> bool {
    let (Play::Normal, [part]) = (play, position.parts()) else { return false };
    let proves = part.theorem().map(|(theorem, numbers)| theorem.proves(&numbers));
    matches!(proves, Some(Proves::SlowValue | Proves::Outcomes { is_search_long: true }))
}

/// Receives a move: the index of the part moved in, the pieces that it leaves, and its rank.
pub(super) type VisitMove<'a> = &'a mut dyn FnMut(usize, &[Part], ProgressRank) -> Walk;

/// How a position is solved, unless a law comes first. [`Planner::plan`] takes the first that applies.
enum Plan {
    /// One part, which its own engine solves.
    OneEngine,
    /// Normal play: the Sprague-Grundy theorem adds the values of the parts.
    PartByPart,
    /// Misère play in which the rules of every part say that it is tame.
    Tame(NimSum),
    /// Any other misère sum without cycles is solved by the canonical forms of its parts.
    Forms(Bag),
    /// A misère sum with cycles is searched as a whole.
    WholeSum,
}

/// Keeps what is known of each ruleset, so that all questions share their memos.
#[derive(Default)]
pub(crate) struct Planner {
    pub(super) rulesets: ByRuleset<RulesetCache>,
    pub(super) misere: Option<Misere>,
    misere_sums: Option<SumSearch<Part>>,
    /// For normal and for misère play.
    pub(super) remoteness: [RemotenessCache; 2],
    /// How the latest family was solved, if that took no engine.
    pub(super) family_method: Option<String>,

    pub(super) laws: Laws,
}

/// What has been started for one ruleset. A batch may have a ruleset on each line, so it is small.
#[derive(Default)]
pub(super) struct RulesetCache {
    normal: Option<PartEngine>,
    pub misere: Option<Box<MisereCache>>,
}

#[derive(Default)]
pub(super) struct MisereCache {
    engine: Option<PartEngine>,
    /// The number of the ruleset's reducer in the misère solver.
    pub reducer: Option<usize>,
}

impl Planner {
    pub fn engine(&mut self, part: &Part, play: Play) -> &mut dyn Engine<Part> {
        self.part_engine(part, play).get()
    }

    pub(super) fn part_engine(&mut self, part: &Part, play: Play) -> &mut PartEngine {
        let cache = self.rulesets.get_or_insert_with(part, Default::default);
        let engine = match play {
            Play::Normal => &mut cache.normal,
            Play::Misere => &mut cache.misere.get_or_insert_default().engine,
        };
        engine.get_or_insert_with(|| part.engine(play))
    }

    /// How each game was solved.
    pub fn methods(&self) -> Vec<String> {
        let engines = self.rulesets.iter().flat_map(|(part, RulesetCache { normal, misere })| {
            let engines = normal.iter().chain(misere.iter().flat_map(|cache| &cache.engine));
            engines.map(move |engine| format!("{part}: {}", engine.method()))
        });
        let mut methods: Vec<_> = engines.collect();
        methods.sort();
        methods.extend(self.family_method.clone());
        methods.extend(self.laws.methods());
        methods
            .extend(self.misere.iter().map(|it| format!("misère theory: {}", it.solver.method())));
        methods.extend(
            self.misere_sums.iter().map(|sums| format!("misère sums: {}", sums.engine.method())),
        );
        methods
    }

    fn plan(&mut self, position: &Position, play: Play, budget: &Budget) -> Result<Plan> {
        let parts = position.parts();
        Ok(if self.is_one_engine(position, play, budget)? {
            Plan::OneEngine
        } else if play == Play::Normal {
            Plan::PartByPart
        } else if let Some(heaps) = self.tame_sum(parts, budget)? {
            Plan::Tame(heaps)
        } else {
            let bag = self.bag(parts, Depth::Lazy, &mut StepBudget::new(budget))?;
            bag.map_or(Plan::WholeSum, Plan::Forms)
        })
    }

    pub fn verdict(&mut self, position: &Position, play: Play, budget: &Budget) -> Result<Verdict> {
        let search = |this: &mut Self, budget: &Budget| {
            let plan = this.plan(position, play, budget)?;
            this.verdict_by(plan, position.parts(), play, budget)
        };
        match self.race((position.parts(), play), Wanted::Value, budget, search)? {
            Winner::Search(verdict) => Ok(verdict),
            Winner::Law(law) => law.verdict(budget),
        }
    }

    /// With `may_skip`, the value is skipped where it costs much more than the outcome.
    pub(crate) fn judge(
        &mut self,
        position: &Position,
        play: Play,
        may_skip: bool,
        budget: &Budget,
    ) -> Result<(Outcome, Valuation)> {
        let wanted = if may_skip { Wanted::ValueWithinReach } else { Wanted::Value };
        let search =
            |this: &mut Self, budget: &Budget| this.judge_by_plan(position, play, may_skip, budget);
        match self.race((position.parts(), play), wanted, budget, search)? {
            Winner::Search(judged) => Ok(judged),
            Winner::Law(law) => law.judge(budget),
        }
    }

    fn judge_by_plan(
        &mut self,
        position: &Position,
        play: Play,
        may_skip: bool,
        budget: &Budget,
    ) -> Result<(Outcome, Valuation)> {
        match self.plan(position, play, budget)? {
            Plan::Forms(bag) if may_skip => {
                let (outcome, value) = self.misere().judge(&bag, budget)?;
                Ok((outcome, Valuation::or_skipped(value)))
            }
            Plan::OneEngine if may_skip && is_value_costly(position, play) => {
                let outcome = self.outcome_by_plan(position, play, budget)?;
                Ok((
                    outcome,
                    Valuation::or_skipped((outcome == Outcome::P).then_some(Nimber::ZERO)),
                ))
            }
            plan => {
                let verdict = self.verdict_by(plan, position.parts(), play, budget)?;
                Ok((verdict.outcome, verdict.value.into()))
            }
        }
    }

    fn verdict_by(
        &mut self,
        plan: Plan,
        parts: &[Part],
        play: Play,
        budget: &Budget,
    ) -> Result<Verdict> {
        let (value, is_endless) = match plan {
            Plan::OneEngine => {
                let engine = self.engine(&parts[0], play);
                let value = engine.value(&parts[0], budget)?;
                (value, play == Play::Misere && engine.is_endless(&parts[0]))
            }
            Plan::PartByPart => (self.values(parts, budget)?.into_iter().sum(), false),
            Plan::Tame(heaps) => (heaps.value(play).into(), false),
            Plan::Forms(bag) => {
                (self.misere().solver.value(&bag, &mut StepBudget::new(budget))?.into(), false)
            }
            Plan::WholeSum => {
                let sums = self.misere_sums.get_or_insert_default();
                let state = sums.state(&AnyGame, parts, budget)?;
                (sums.engine.value(&state, budget)?, sums.engine.is_endless(&state))
            }
        };
        Ok(Verdict::new(value, play, is_endless))
    }

    /// The value of each part in normal play.
    pub fn values(&mut self, parts: &[Part], budget: &Budget) -> Result<Vec<Value>> {
        let mut poller = budget.poller();
        let value = |part: &Part| {
            poller.tick()?;
            // A long sum may have as many rulesets as parts, so Nim heaps start no engine.
            match part.nim_heaps() {
                Some(heaps) => Ok(NimSum::of(&heaps).value(Play::Normal).into()),
                None => self.part_value(part, budget),
            }
        };
        parts.iter().map(value).collect()
    }

    fn part_value(&mut self, part: &Part, budget: &Budget) -> Result<Value> {
        let search =
            |this: &mut Self, budget: &Budget| this.engine(part, Play::Normal).value(part, budget);
        match self.race((slice::from_ref(part), Play::Normal), Wanted::Value, budget, search)? {
            Winner::Search(value) => Ok(value),
            Winner::Law(law) => Ok(law.verdict(budget)?.value.expect("the law gives the value")),
        }
    }

    /// Whether the plan for `position` leaves it to the engine of its one part.
    pub(super) fn is_one_engine(
        &mut self,
        position: &Position,
        play: Play,
        budget: &Budget,
    ) -> Result<bool> {
        let [part] = position.parts() else { return Ok(false) };
        Ok(play == Play::Normal
            || part.misere_class() != MisereClass::Splitting
                && part.nim_heaps().is_none()
                && !self.engine(part, play).splits(part, budget)?)
    }

    /// Visits the moves to a P-position, part by part. Repeats are possible.
    pub(super) fn winning_moves(
        &mut self,
        position: &Position,
        play: Play,
        budget: &Budget,
        visit: VisitMove<'_>,
    ) -> Walk {
        self.race_for_moves(
            (position.parts(), play),
            Nimber::ZERO,
            budget,
            visit,
            |this, budget, visit| this.winning_moves_by_plan(position, play, budget, visit),
        )
    }

    fn winning_moves_by_plan(
        &mut self,
        position: &Position,
        play: Play,
        budget: &Budget,
        visit: VisitMove<'_>,
    ) -> Walk {
        let parts = position.parts();
        match self.plan(position, play, budget)? {
            Plan::OneEngine => self.engine_moves(&parts[0], Nimber::ZERO, play, budget, visit),
            Plan::PartByPart => self.part_by_part_moves(parts, budget, visit),
            Plan::Tame(heaps) => self.tame_moves(parts, heaps, budget, visit),
            Plan::Forms(_) => self.moves_by_forms(parts, budget, visit),
            Plan::WholeSum => self.whole_sum_moves(position, budget, visit),
        }
    }

    fn part_by_part_moves(
        &mut self,
        parts: &[Part],
        budget: &Budget,
        visit: VisitMove<'_>,
    ) -> Walk {
        let values = self.values(parts, budget)?;
        let finite: Nimber = values.iter().filter_map(Value::finite).sum();
        let infinite = values.iter().filter(|value| value.finite().is_none()).count();
        for (index, (part, value)) in parts.iter().zip(&values).enumerate() {
            // No move helps while another part stays infinite.
            if infinite == usize::from(value.finite().is_none()) {
                let others = finite + value.finite().unwrap_or_default();
                self.moves_in(index, part, others, Play::Normal, budget, visit)?;
            }
        }
        Ok(())
    }

    /// Visits the moves that leave part number `index` worth `target`.
    pub(super) fn moves_in(
        &mut self,
        index: usize,
        part: &Part,
        target: Nimber,
        play: Play,
        budget: &Budget,
        visit: VisitMove<'_>,
    ) -> Walk {
        let visit = &mut |_, pieces: &[Part], rank| visit(index, pieces, rank);
        self.race_for_moves(
            (slice::from_ref(part), play),
            target,
            budget,
            visit,
            |this, budget, visit| this.engine_moves(part, target, play, budget, visit),
        )
    }

    fn engine_moves(
        &mut self,
        part: &Part,
        target: Nimber,
        play: Play,
        budget: &Budget,
        visit: VisitMove<'_>,
    ) -> Walk {
        let mut visit = |pieces: &[Part], rank| visit(0, pieces, rank);
        self.engine(part, play).ranked_options(part, target, budget, &mut visit)
    }

    fn whole_sum_moves(
        &mut self,
        position: &Position,
        budget: &Budget,
        visit: VisitMove<'_>,
    ) -> Walk {
        let sums = self.misere_sums.get_or_insert_default();
        let before = sums.state(&AnyGame, position.parts(), budget)?;
        sums.engine.value(&before, budget)?;
        position.parts().iter().enumerate().try_for_each(|(index, part)| {
            part.options(budget, &mut |pieces| {
                let after = sums.state(&AnyGame, position.after(index, pieces).parts(), budget)?;
                if sums.engine.value(&after, budget)?.outcome() == Outcome::P {
                    visit(index, pieces, sums.engine.rank(&before, &[after]))?;
                }
                Ok::<_, Halt>(())
            })
        })
    }
}

impl Oracle for Planner {
    fn remoteness(
        &mut self,
        position: &Position,
        play: Play,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        Ok(self.length(position, play, budget)?.moves())
    }

    fn options(
        &mut self,
        position: &Position,
        winning_in: Option<Play>,
        budget: &Budget,
    ) -> Result<Vec<Position>> {
        match winning_in {
            Some(play) => self.winning_options(position, play, budget),
            None => remoteness::options(position, budget),
        }
    }

    fn value(&mut self, position: &Position, play: Play, budget: &Budget) -> Result<Option<Value>> {
        Ok(self.verdict(position, play, budget)?.value)
    }

    fn outcome(&mut self, position: &Position, play: Play, budget: &Budget) -> Result<Outcome> {
        let search =
            |this: &mut Self, budget: &Budget| this.outcome_by_plan(position, play, budget);
        Ok(match self.race((position.parts(), play), Wanted::Outcome, budget, search)? {
            Winner::Search(outcome) => outcome,
            Winner::Law(law) => law.outcome(),
        })
    }
}

impl Planner {
    fn outcome_by_plan(
        &mut self,
        position: &Position,
        play: Play,
        budget: &Budget,
    ) -> Result<Outcome> {
        let parts = position.parts();
        if let (Play::Misere, [part]) = (play, parts)
            && part.misere_class() != MisereClass::Splitting
            && part.nim_heaps().is_none()
            && let Some(outcome) = self.engine(part, play).lone_outcome(part, budget)?
        {
            return Ok(outcome);
        }
        match self.plan(position, play, budget)? {
            Plan::OneEngine => self.engine(&parts[0], play).outcome(&parts[0], budget),
            Plan::Forms(bag) => {
                let is_losing =
                    self.misere().solver.is_losing(&bag, &mut StepBudget::new(budget))?;
                Ok(if is_losing { Outcome::P } else { Outcome::N })
            }
            plan => Ok(self.verdict_by(plan, parts, play, budget)?.outcome),
        }
    }
}
