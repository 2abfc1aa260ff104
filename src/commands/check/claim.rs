//! Whether a claim holds over ranges, and where it does not.

use crate::base::error::abridged;
use crate::base::{Error, Halt, Result};
use crate::planner::{Family, Solver};
use crate::position::Term;
use crate::rules::{Context, Evaluator, Expression, Role};

pub(crate) struct Check {
    pub family: Family,
    claim: Expression,
    /// The two sides of the comparison that the claim comes down to, if it does.
    sides: Option<[Expression; 2]>,
}

/// A setting at which a claim is false.
pub(crate) struct Counterexample<'a> {
    pub at: &'a [Term],
    pub sides: Option<[Term; 2]>,
}

/// How far a check got. It stays valid if the work is stopped.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub checked: u64,
    pub failed: u64,
}

impl Check {
    pub fn parse(solver: &Solver, claim: &str, family: Family) -> Result<Self> {
        let claim = family.compile(solver, claim, Role::Claim)?;
        let side = |text| family.compile(solver, &format!("({text}\n)"), Role::Claim);
        let sides = claim
            .sides()
            .map(|[left, right]| Ok::<_, Error>([side(left)?, side(right)?]))
            .transpose()?;
        Ok(Self { family, claim, sides })
    }

    /// The texts of the two sides.
    pub fn side_texts(&self) -> Option<[&str; 2]> {
        self.claim.sides()
    }

    /// Visits the first `limit` counterexamples, and tells whether it tried every setting.
    pub fn run(
        &self,
        job: &[Term],
        limit: u64,
        tally: &mut Tally,
        solver: &mut Solver,
        visit: &mut dyn FnMut(Counterexample<'_>) -> Result<()>,
    ) -> Result<bool> {
        self.family.for_each_row(job, solver, &mut |at, evaluator, solver| {
            if tally.failed == limit {
                return Err(Halt::ENOUGH);
            }
            if !self.holds_at(at, evaluator, &mut solver.context())? {
                let sides = self.sides_at(at, evaluator, &mut solver.context());
                if tally.failed == 0 && self.claim.chains_equalities() {
                    let note = "`a == b == c` means `a == b and b == c`; to compare truths, \
                        write `a == (b == c)`";
                    solver.note(note.to_owned());
                }
                tally.failed += 1;
                visit(Counterexample { at, sides })?;
            }
            tally.checked += 1;
            Ok(())
        })
    }

    pub fn holds_at(
        &self,
        at: &[Term],
        evaluator: &mut Evaluator,
        cx: &mut Context,
    ) -> Result<bool> {
        match evaluator.term(&self.claim, at, cx)? {
            Term::Bool(holds) => Ok(holds),
            other => Err(self.not_a_claim(&other)),
        }
    }

    /// A side may be something that cannot be shown, such as a generator.
    pub fn sides_at(
        &self,
        at: &[Term],
        evaluator: &mut Evaluator,
        cx: &mut Context,
    ) -> Option<[Term; 2]> {
        let [left, right] = self.sides.as_ref()?;
        Some([evaluator.term(left, at, cx).ok()?, evaluator.term(right, at, cx).ok()?])
    }

    pub fn nothing_to_check() -> Error {
        Error::input(
            "there is nothing to check: the ranges and conditions leave an empty set of settings",
        )
    }

    fn not_a_claim(&self, got: &Term) -> Error {
        let text = self.claim.text();
        let got_text = got.to_string();
        let error = Error::input(format!(
            "a claim must be true or false, and `{text}` is {}",
            abridged(&got_text, 60)
        ));
        match got {
            Term::Position(_) => {
                error.help(format!("ask about the position, as in `losing({text})`"))
            }
            _ => error.help("compare it with something, using `==`"),
        }
    }
}
