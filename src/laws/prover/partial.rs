//! What a wrong guess still proves. If it has no flaw in a set that play never leaves, then it is
//! right there, and that settles each position whose options all lie in the set. So the first flaw
//! of a guess is a true counterexample, however far out it lies.

use super::kernel::Guess;
use super::law::Law;
use super::relations::Relations;
use super::symbolic::Arithmetic;
use super::termination::Step;
use super::tracks::{self, VALUE};
use crate::base::Result;
use crate::laws::automata::{Effort, Relation};
use crate::laws::logic::{Formula, Linear};

impl Guess {
    /// What the positions of `kind` are, if the guess is right about their options.
    pub(super) fn implied(
        &self,
        kind: usize,
        relations: &mut Relations,
        effort: &mut Effort,
    ) -> Result<Formula> {
        let ways = self.ways_in(kind, relations, effort)?;
        let logic = &mut relations.logic;
        let is_value = self.encoding.is_value(logic, effort)?;
        let is_missing = logic.and(ways.into_iter().map(|way| !way).chain([is_value]));
        let has_less = self.encoding.for_less(is_missing, logic);
        Ok(logic.and([is_missing, !has_less]))
    }

    /// The law of the positions up to the first flaw, if that can be told.
    pub(super) fn salvage(
        &self,
        relations: &mut Relations,
        descent: &[Step],
        effort: &mut Effort,
    ) -> Result<Option<Law>> {
        let ([kind], None) = (&relations.kinds[..], &relations.approximation) else {
            return Ok(None);
        };
        let (domain, sources) = (kind.domain, tracks::sources(kind.width));
        let flaws = self.flaws(0, relations, effort)?;
        let flawed = relations.logic.or(flaws.into_iter().map(|flaw| flaw.1));
        let flawed = relations.logic.exists(&[VALUE], flawed);
        let unit = |index| Step::Sum((0..sources.len()).map(|at| i8::from(at == index)).collect());
        let by_coordinates: Vec<_> = (0..sources.len()).map(unit).collect();
        for ranks in [&by_coordinates[..], descent] {
            let Some(early) = self.before_all(flawed, ranks, relations, effort)? else { continue };
            let leaves = relations.leaves(0, &[early]);
            let logic = &mut relations.logic;
            let objections = [leaves, flawed].map(|it| logic.and([domain, early, it]));
            let objection = logic.or(objections);
            if logic.is_empty(objection, self.numeration(), effort)? {
                let set = self.implied(0, relations, effort)?;
                let settled = relations.logic.and([domain, !leaves]);
                let set = relations.logic.and([set, settled]);
                let sets = vec![relations.logic.automaton(set, self.numeration(), effort)?];
                let mut law = Law::new(Self { sets, ..*self }, relations, descent, effort)?;
                law.kinds[0].domain =
                    relations.logic.automaton(settled, self.numeration(), effort)?;
                return Ok(Some(law));
            }
        }
        Ok(None)
    }

    /// The positions that come before all of `flawed`, in the lexicographic order of `ranks`.
    fn before_all(
        &self,
        mut flawed: Formula,
        ranks: &[Step],
        relations: &mut Relations,
        effort: &mut Effort,
    ) -> Result<Option<Formula>> {
        let sources = tracks::sources(relations.kinds[0].width);
        let arithmetic = &mut Arithmetic::new(&mut relations.logic, effort);
        let (mut earlier, mut is_level) = (Vec::new(), Formula::TRUE);
        for step in ranks {
            let rank = step.rank(&sources, arithmetic)?;
            let is_rank =
                arithmetic.compare(&rank, Relation::Equal, &Linear::variable(VALUE).into())?;
            let ranked = arithmetic.logic.and([flawed, is_rank]);
            let levels = arithmetic.logic.exists(&sources, ranked);
            let levels =
                arithmetic.logic.automaton(levels, self.numeration(), arithmetic.effort)?;
            let Some(least) = levels.least(&[VALUE], arithmetic.effort)? else { return Ok(None) };
            let least = Linear::constant(least[0] as i128).into();
            let is_less = !arithmetic.compare(&least, Relation::AtMost, &rank)?;
            let is_least = arithmetic.compare(&least, Relation::Equal, &rank)?;
            earlier.push(arithmetic.logic.and([is_level, is_less]));
            is_level = arithmetic.logic.and([is_level, is_least]);
            flawed = arithmetic.logic.and([flawed, is_least]);
        }
        Ok(Some(arithmetic.logic.or(earlier)))
    }
}
