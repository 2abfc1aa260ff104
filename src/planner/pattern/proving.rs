//! Proves the patterns of a family for all its positions, and gives an automaton where there is no
//! shorter law.

use std::sync::Arc;
use std::time::Duration;

use super::doubt::Doubt;
use super::sampler::sample;
use super::{PatternSearch, Patterns, Statement};
use crate::base::{Error, ErrorKind, Play, Result};
use crate::laws::automata::Effort;
use crate::laws::pattern::{Law, Pattern, Quantity, Recogniser};
use crate::laws::prover::{self, FULL_EFFORT, Method, Theorem};
use crate::planner::{Judgement, Region, Solver};
use crate::position::Term;

/// What is proved of one family.
pub(super) struct Proving<'a> {
    search: &'a PatternSearch,
    region: Region,
    /// The job, with the variables that have just one value.
    case: Vec<Term>,
    /// Where the ranges that were not given start.
    first: u64,
    /// The law of the values before that of the outcomes.
    automata: Vec<Statement>,
    obstacle: Option<Error>,
}

impl<'a> Proving<'a> {
    const THEOREM: &'static str = "automata, which show that it is a kernel of a game that ends";
    const RECURRENCE: &'static str =
        "automata, which show that it follows from the recurrence of Maximum Nim";
    /// The steps for a law that the user did not insist on, and for each formula.
    const SIDE_EFFORT: u64 = FULL_EFFORT / 16;
    /// An automaton of more states than this tells a reader little.
    const READABLE: usize = 32;

    /// `None` if the variables do not run over ranges of whole numbers.
    pub fn new(
        search: &'a PatternSearch,
        job: &[Term],
        solver: &mut Solver,
    ) -> Result<Option<Self>> {
        let PatternSearch { request, implied, .. } = search;
        // Many games have no position with a 0 in it.
        let origin = request.table(implied, 0..=1, solver)?;
        let is_refused =
            |solver: &mut Solver| Ok(sample(&origin, job, solver).1.is_err_and(|it| !it.is_stop()));
        let first = u64::from(
            !implied.is_empty()
                && solver.briefly(Duration::from_secs(1), is_refused)? == Some(true),
        );
        let open = implied.iter().map(|name| format!("{name}={first}.."));
        let ranges: Vec<_> = open.chain(request.ranges.iter().cloned()).collect();
        let mut region = Region::parse(solver, &ranges, &request.filters)?;
        if !region.open_up(job, solver) {
            return Ok(None);
        }
        let case = region.cases(job, 1, solver).ok().and_then(|mut cases| cases.pop());
        Ok(case.map(|case| Self {
            search,
            region,
            case,
            first,
            automata: Vec::new(),
            obstacle: None,
        }))
    }

    /// Seeks the automata of the outcomes and of the values.
    pub fn find_automata(&mut self, solver: &mut Solver) -> Result<()> {
        let PatternSearch { request, implied, .. } = self.search;
        let main = if implied.is_empty() { 2 * Self::SIDE_EFFORT } else { FULL_EFFORT / 2 };
        let losing = format!("losing({})", self.search.position());
        let Some(outcomes) = self.automaton(Quantity::Outcome, &losing, main, solver)? else {
            return Ok(());
        };
        // Games like Wythoff's, which need an irrational numeration, seldom have a law of values.
        let mut laws = outcomes.proof.iter().flat_map(|proof| &proof.laws);
        let share = if laws.all(|law| law.numeration().base().is_some()) { 2 } else { 16 };
        let steps = if request.insists_on_values { main } else { Self::SIDE_EFFORT / share };
        self.automata.push(outcomes);
        for power in ["", "2 ** "].into_iter().filter(|_| !request.outcomes_only) {
            let value = format!("{power}value({})", self.search.position());
            if let Some(values) = self.automaton(Quantity::Value, &value, steps, solver)? {
                self.automata.insert(0, values);
            }
            // A law of values that count digits has to be read as one of powers.
            if self.automata.len() == 2 || !solver.prover.laws().iter().any(|it| it.has_values()) {
                break;
            }
        }
        Ok(())
    }

    /// The result of `work`, unless something stood in its way.
    fn attempt<T>(
        &mut self,
        steps: u64,
        solver: &mut Solver,
        work: impl FnOnce(&Self, &mut Solver, &mut Effort) -> Result<T>,
    ) -> Result<Option<T>> {
        // Most of the time is kept for the table. A step takes about 100 ns.
        let usual = Duration::from_nanos(1000 * steps).max(Duration::from_secs(3));
        let budget = solver
            .budget
            .at_most(solver.budget.time_left().map_or(usual, |left| usual.min(left / 3)));
        match work(self, solver, &mut Effort::new(steps, &budget)) {
            Err(error) => {
                solver.budget.poll()?;
                if error.kind() == ErrorKind::TooLarge {
                    self.obstacle.get_or_insert(error);
                } else if error.is_stop() {
                    self.obstacle.get_or_insert(Error::too_large(
                        "no proof was found within the limits of time and memory",
                    ));
                }
                Ok(None)
            }
            done => done.map(Some),
        }
    }

    fn automaton(
        &mut self,
        of: Quantity,
        subject: &str,
        steps: u64,
        solver: &mut Solver,
    ) -> Result<Option<Statement>> {
        self.attempt(steps, solver, |this, solver, effort| {
            let mut proposition = this.region.proposition(&this.case, subject, solver, effort)?;
            let shifted = |(name, lowest): &(String, i64)| match lowest {
                0 => name.clone(),
                _ => format!("{name} + {}", lowest.unsigned_abs()),
            };
            let mut tracks: Vec<_> = proposition.variables.iter().map(shifted).collect();
            let convention = if solver.play == Play::Misere { ", misere=True)" } else { ")" };
            let subject =
                format!("{}{convention}", &proposition.claim[..proposition.claim.len() - 1]);
            let theorem = Theorem {
                proposition: proposition.clone(),
                method: Method::Evaluation,
                laws: Vec::new(),
            };
            if of == Quantity::Value {
                let mut name = "v".to_owned();
                while proposition.claim.contains(&name) && name.len() < 30 {
                    name.push('_');
                }
                proposition.claim += &format!(" == {name}");
                proposition.variables.push((name, 0));
                tracks.push(subject.clone());
            }
            let selection = solver.prover.select(&proposition, &solver.scope, effort)?;
            let effort = &mut Effort::new(Self::SIDE_EFFORT, effort.budget());
            let describe = |effort: &mut Effort| prover::describe(&selection, &tracks, effort);
            let is_short = of == Quantity::Outcome && selection.settings.states() <= Self::READABLE;
            let words = if is_short { effort.attempt(u64::MAX, describe)?.flatten() } else { None };
            let recogniser =
                Recogniser { of, subject, tracks, words, automaton: selection.settings };
            let law = Law::Automaton(Arc::new(recogniser));
            Ok(Statement {
                claim: law.claim(&[], &|_| String::new()),
                pattern: Pattern { of, law },
                theorem: Some(Self::THEOREM),
                proof: Some(Theorem { laws: selection.laws, ..theorem }),
                doubt: None,
            })
        })
    }

    /// Proves or refutes each statement that is only observed.
    pub fn judge(&mut self, found: &mut Patterns, solver: &mut Solver) -> Result<()> {
        let names = self.search.table.family.variables();
        let mut has_failed = false;
        for statement in found.statements.iter_mut().filter(|it| it.proof.is_none()) {
            let has_law = self.automata.iter().any(|it| it.pattern.of <= statement.pattern.of);
            // With no law, only a formula can stand in for a guess.
            let is_hopeless =
                !has_law && has_failed && !matches!(statement.pattern.law, Law::Formula(_));
            if is_hopeless || statement.theorem.is_some() && !self.search.wants_proofs {
                continue;
            }
            let steps = if has_law { 2 * Self::SIDE_EFFORT } else { Self::SIDE_EFFORT };
            let judge = |this: &Self, solver: &mut Solver, effort: &mut Effort| {
                this.region.judge(&this.case, &statement.claim, 1, solver, effort)
            };
            match self.attempt(steps, solver, judge)? {
                Some(Judgement::Proved(mut theorems)) if theorems.len() == 1 => {
                    let is_by_laws = theorems[0].method == Method::Laws;
                    statement.theorem.get_or_insert(if is_by_laws {
                        Self::THEOREM
                    } else {
                        Self::RECURRENCE
                    });
                    (statement.proof, statement.doubt) = (theorems.pop(), None);
                }
                Some(Judgement::Refuted(refutation)) if statement.theorem.is_none() => {
                    let setting = names.iter().zip(&refutation.counterexamples[0].0);
                    let setting = setting.filter(|it| found.extent.names.contains(it.0));
                    let setting: Vec<_> =
                        setting.map(|(name, term)| format!("{name} = {term}")).collect();
                    statement.doubt = Some(Doubt::Fails(setting.join(", ")));
                }
                _ => has_failed = true,
            }
        }
        Ok(())
    }

    /// The laws of a small table, if no larger one could tell more. A formula that is proved needs
    /// no other test.
    pub fn in_small_table(
        &mut self,
        job: &[Term],
        solver: &mut Solver,
    ) -> Result<Option<Patterns>> {
        const TIME: Duration = Duration::from_secs(1);
        let PatternSearch { request, implied, .. } = self.search;
        let wanted = if request.outcomes_only { Quantity::Outcome } else { Quantity::Value };
        let mut found = Patterns::default();
        if self.automata.is_empty() {
            return Ok(None);
        }
        for positions in [256.0f64, 4096.0] {
            let side = positions.powf(1.0 / implied.len() as f64).round().max(3.0) as u64;
            let table = request.table(implied, self.first..=self.first + side - 1, solver)?;
            let detected = solver.briefly(TIME, |solver| {
                let (sampled, walked) = sample(&table, job, solver);
                let (found, searched) =
                    walked.map(|()| self.search.detect(&sampled, job, solver))?;
                searched.map(|()| found)
            })?;
            let Some(larger) = detected.flatten() else { break };
            found = larger;
            self.judge(&mut found, solver)?;
            found.statements.retain(|it| it.proof.is_some() || it.doubt.is_none());
            if found.statements.iter().any(|it| it.pattern.of == wanted && it.gives_all()) {
                break;
            }
        }
        let has_law = |of| self.automata.iter().any(|it| it.pattern.of <= of);
        found.statements.retain(|it| it.proof.is_some() || !has_law(it.pattern.of));
        let is_readable = |it: &Statement| match &it.pattern.law {
            Law::Automaton(it) => it.automaton.states() <= Self::READABLE,
            _ => it.gives_all(),
        };
        // A sequence can be followed much further than a table, and may show a long period.
        let mut all = found.statements.iter().chain(&self.automata);
        let is_settled =
            implied.len() > 1 || all.any(|it| it.pattern.of == wanted && is_readable(it));
        Ok((is_settled && found.statements.iter().all(|it| it.proof.is_some())).then_some(found))
    }

    /// Adds the automata that no formula replaces, and puts the strongest law first.
    pub fn finish(self, found: &mut Patterns) {
        let statements = &mut found.statements;
        for automaton in self.automata {
            let of = automaton.pattern.of;
            if !statements.iter().any(|it| {
                it.pattern.of <= of
                    && it.gives_all()
                    && !matches!(it.pattern.law, Law::Automaton(_))
            }) {
                statements.push(automaton);
            }
        }
        if statements.iter().any(|it| it.proof.is_some()) {
            statements.sort_by_key(|it| (it.theorem.is_none(), it.pattern.of, !it.gives_all()));
        } else {
            found.obstacle = self.obstacle.map(|error| error.message().to_owned());
        }
    }
}

impl Statement {
    /// Whether it is known to be true, or known to be false.
    pub(super) fn is_settled(&self) -> bool {
        self.theorem.is_some() || self.doubt.as_ref().is_some_and(Doubt::is_refutation)
    }

    /// Whether it is proved, and gives each value or outcome outright.
    pub fn gives_all(&self) -> bool {
        self.theorem.is_some()
            && !matches!(self.pattern.law, Law::Translation(_) | Law::SelfSimilar(_))
    }
}
