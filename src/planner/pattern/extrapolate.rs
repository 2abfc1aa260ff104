//! Answers for positions too large to compute, from a law that is only observed in small ones.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::audit::{Audit, Conjecture, Guess, SMALL, first_options};
use super::doubt::Doubt;
use super::growth::{Growth, Purpose};
use super::notation::{Template, numbers, substituted};
use super::{FamilyQuery, PatternSearch, Statement};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::message::{message, setting, setting_to};
use crate::base::platform::Instant;
use crate::base::value::{Nimber, Play, Value};
use crate::laws::pattern::{Law, Periodic, Quantity};
use crate::planner::{Findings, Need, Solver, Table, Valuation};
use crate::position::{Part, Position, Term};

/// Smaller numbers are part of a family's name, and larger ones are its variables.
const FAR: i64 = 100;
/// With a number past this, a position that is not solved soon never will be.
const HOPELESS: i64 = 1 << 40;
/// How long the exact method is tried before a law is sought, if no time limit is set.
const EXACT_EFFORT: Duration = Duration::from_secs(3);
/// How long each step of the audit of one position may take.
const AUDIT_EFFORT: Duration = Duration::from_secs(1);

/// What is known of each family met so far.
#[derive(Default)]
pub(in crate::planner) struct Extrapolator {
    families: HashMap<(String, Quantity), Record>,
    /// What the user has been told.
    notes: HashSet<String>,
    /// Set when a law fails after an answer has relied on it.
    retraction: Option<Error>,
}

#[derive(Default)]
struct Record {
    /// How long exact answers have taken so far.
    exact_time: Duration,
    /// How long audits along plays have taken so far.
    audit_time: Duration,
    /// What the search for laws found, and how long it was allowed.
    search: Option<(Trust, Duration)>,
}

/// The laws of a family that can be trusted, simplest first, or why there is none.
type Trust = std::result::Result<Arc<[Trusted]>, Arc<str>>;

struct Trusted {
    conjecture: Arc<Conjecture>,
    claim: String,
    /// What to tell a user whose answer relies on it.
    note: String,
}

/// How far a law that has been audited before is tested again at one position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scrutiny {
    None,
    /// Against the first options of the position.
    Options,
    /// Along plays too, until those have taken a while.
    Plays,
}

/// One position of a family, and what is asked about it.
struct Question<'a> {
    template: &'a Template,
    position: &'a Position,
    of: Quantity,
}

impl Question<'_> {
    fn is_hopeless(&self) -> bool {
        self.template.point.iter().any(|&number| number > HOPELESS)
    }

    fn distrust(&self) -> String {
        let wanted = if self.of == Quantity::Value { "values" } else { "outcomes" };
        format!("no pattern in the {wanted} of {} can be trusted", self.template.family)
    }
}

impl Solver {
    /// Lets answers rely on patterns that are only observed.
    pub(crate) fn extrapolate(&mut self) {
        self.extrapolator = Some(Extrapolator::default());
    }

    pub(crate) fn may_extrapolate(&self) -> bool {
        self.extrapolator.is_some()
    }

    /// A guess at the row `at` of `table`, which is `position`. `None` means: compute it.
    pub(in crate::planner) fn guess_row(
        &mut self,
        table: &Table,
        at: &[Term],
        position: &Position,
        of: Quantity,
    ) -> Result<Option<Guess>> {
        match &self.extrapolator.as_ref().and_then(|_| row_template(table, at)) {
            Some(template) => self.guess(&Question { template, position, of }, Scrutiny::Plays),
            None => Ok(None),
        }
    }

    /// Whether `position` is solved exactly before a law would be sought.
    pub(in crate::planner) fn is_cheap(
        &mut self,
        position: &Position,
        of: Quantity,
    ) -> Result<bool> {
        self.solves_within(self.fair_try(), position, of)
    }

    /// The observed period of the values of `table` in the one variable that is large in `at`.
    pub(in crate::planner) fn guess_period(
        &mut self,
        table: &Table,
        at: &[Term],
        variable: usize,
    ) -> Result<Option<Periodic>> {
        /// More rows than this take long to add up, however quick each is to solve.
        const MOST_ROWS: i64 = 10_000_000;
        let name = table.family.variables()[variable].clone();
        let template = row_template(table, at).filter(|it| it.variables == [name.clone()]);
        let Some(template) = &template else { return Ok(None) };
        let last = template.point[0];
        let position =
            &self.parse(&substituted(&template.family, &[(&name, &last.to_string())]))?;
        let question = Question { template, position, of: Quantity::Value };
        if last <= MOST_ROWS && self.try_exactly(&question)? {
            return Ok(None);
        }
        let is_period = |law: &Law| matches!(law, Law::Period(_));
        Ok(self.rely(&question, Scrutiny::Plays, is_period)?.and_then(|(law, _)| {
            if let Law::Period(periodic) = &law.pattern.law { Some(periodic.clone()) } else { None }
        }))
    }

    /// Fills in the verdict if it rests on a law, and tells whether it does.
    pub(in crate::planner) fn guess_verdict(
        &mut self,
        findings: &mut Findings,
        need: Need,
    ) -> Result<bool> {
        let of = if need == Need::Value { Quantity::Value } else { Quantity::Outcome };
        let guess = self.guess_position(&findings.position, of, Scrutiny::Plays)?;
        findings.relies_on_pattern = Some(guess.is_some());
        let Some(Guess { outcome, value }) = guess else { return Ok(false) };
        findings.outcome = Some(outcome);
        if matches!(need, Need::Value | Need::All) {
            findings.value = Valuation::or_skipped(value);
            if value.is_none() {
                self.note("no pattern gives the value, so it is left out".to_owned());
            }
        }
        Ok(true)
    }

    pub(super) fn guess_position(
        &mut self,
        position: &Position,
        of: Quantity,
        scrutiny: Scrutiny,
    ) -> Result<Option<Guess>> {
        let parts = position.parts();
        if self.extrapolator.is_none() || parts.iter().all(|part| part.nim_heaps().is_some()) {
            return Ok(None);
        }
        if self.play == Play::Misere || parts.len() == 1 {
            let text = position.to_string();
            let Some(template) = &Template::of(&text, FAR) else {
                let is_hopeless = numbers(&text).into_iter().any(|it| it > HOPELESS.into());
                if is_hopeless && !self.is_cheap(position, of)? {
                    let error = "no pattern can be trusted, and the position is not solved";
                    return Err(Error::too_large(error).note(
                        "a pattern is in at most four numbers of the state, each below 2^63",
                    ));
                }
                return Ok(None);
            };
            return self.guess(&Question { template, position, of }, scrutiny);
        }
        let (mut total, mut exact) = (Nimber::ZERO, Vec::new());
        for part in parts {
            match self.guess_part(part, scrutiny)? {
                Some(value) => total += value,
                None => exact.push(part.clone()),
            }
        }
        if exact.len() == parts.len() {
            return Ok(None);
        }
        let rest: Value = self.planner.values(&exact, &self.budget)?.into_iter().sum();
        Ok(rest.finite().map(|rest| Guess::worth(total + rest)))
    }

    pub(super) fn guess_part(&mut self, part: &Part, scrutiny: Scrutiny) -> Result<Option<Nimber>> {
        let guess = self.guess_position(&part.clone().into(), Quantity::Value, scrutiny)?;
        Ok(guess.and_then(|guess| guess.value))
    }

    /// The error for a law that has failed since the last call, after an answer relied on it.
    pub(super) fn take_retraction(&mut self) -> Option<Error> {
        self.extrapolator.as_mut()?.retraction.take()
    }

    /// What a law says of the position, unless it is solved exactly.
    fn guess(&mut self, question: &Question, scrutiny: Scrutiny) -> Result<Option<Guess>> {
        if self.try_exactly(question)? {
            return Ok(None);
        }
        Ok(self.rely(question, scrutiny, |_| true)?.map(|(_, guess)| guess))
    }

    /// Whether the exact method solves the position in what is left of its family's fair try.
    fn try_exactly(&mut self, question: &Question) -> Result<bool> {
        let &Question { template, position, of } = question;
        let (fair, record) = (self.fair_try(), self.record(template, of));
        let time = match (question.is_hopeless(), &record.search) {
            (true, None) => fair / 4,
            (false, None | Some((Ok(_), _))) => fair.saturating_sub(record.exact_time),
            _ => Duration::ZERO,
        };
        let started = Instant::now();
        let is_solved = !time.is_zero() && self.solves_within(time, position, of)?;
        if !question.is_hopeless() {
            let spent = &mut self.record(template, of).exact_time;
            *spent = if is_solved { *spent + started.elapsed() } else { Duration::MAX };
        }
        Ok(is_solved)
    }

    /// How long the exact method is given before a law may take over.
    fn fair_try(&self) -> Duration {
        self.budget.time_left().map_or(EXACT_EFFORT, |left| (left / 3).min(10 * EXACT_EFFORT))
    }

    fn solves_within(&mut self, time: Duration, position: &Position, of: Quantity) -> Result<bool> {
        // What a failed attempt keeps must leave room for a table.
        let budget = self.budget.with_half_the_memory().at_most(time);
        match self.within(budget, |solver| solver.solve_exactly(position, of)) {
            Err(error) if error.is_stop() => self.budget.poll().map(|()| false),
            solved => solved.map(|()| true),
        }
    }

    fn solve_exactly(&mut self, position: &Position, of: Quantity) -> Result<()> {
        match of {
            Quantity::Value => self.value(position).map(drop),
            Quantity::Outcome => self.outcome(position).map(drop),
        }
    }

    /// The simplest trusted law of a wanted kind and what it says, if it stands the audit here.
    fn rely(
        &mut self,
        question: &Question,
        scrutiny: Scrutiny,
        is_wanted: impl Fn(&Law) -> bool,
    ) -> Result<Option<(Arc<Conjecture>, Guess)>> {
        let &Question { template, of, .. } = question;
        let laws = match self.seek(template, of)? {
            Ok(laws) => laws,
            Err(reason) => return self.go_on_exactly(question, &reason).map(|()| None),
        };
        let law = laws.iter().find(|law| is_wanted(&law.conjecture.pattern.law));
        let Some(Trusted { conjecture, claim, note }) = law else { return Ok(None) };
        if conjecture.is_in_table(&template.point) {
            return Ok(None);
        }
        let Some(guess) = conjecture.at(&template.point, self.play) else {
            let reason = format!("`{claim}` says nothing of this position");
            return self.go_on_exactly(question, &reason).map(|()| None);
        };
        let Some(doubt) = self.audit(question, conjecture, guess, scrutiny)? else {
            self.note_once(note);
            return Ok(Some((conjecture.clone(), guess)));
        };
        let reason = format!("`{claim}` holds in the table, but {doubt}");
        self.record(template, of).search = Some((Err(reason.as_str().into()), Duration::MAX));
        let extrapolator = self.extrapolator.get_or_insert_default();
        if extrapolator.notes.contains(note) {
            extrapolator.retraction = Some(Error::too_large(question.distrust()).note(&reason));
            self.note(format!("the answers that relied on `{claim}` may be wrong"));
        }
        self.go_on_exactly(question, &reason).map(|()| None)
    }

    /// Tests a law against the rules, at the position asked and along plays from it.
    fn audit(
        &mut self,
        question: &Question,
        law: &Arc<Conjecture>,
        guess: Guess,
        scrutiny: Scrutiny,
    ) -> Result<Option<Doubt>> {
        let &Question { template, position, of } = question;
        let spent = self.record(template, of).audit_time;
        let is_thorough = spent.is_zero() || scrutiny == Scrutiny::Plays && spent < AUDIT_EFFORT;
        if !is_thorough && scrutiny == Scrutiny::None {
            return Ok(None);
        }
        let steps_left =
            self.budget.time_left().map_or(AUDIT_EFFORT, |it| AUDIT_EFFORT.min(it / 5));
        let (started, mut laws) = (Instant::now(), vec![law.clone()]);
        if is_thorough {
            self.briefly(2 * steps_left, |solver| solver.add_neighbours(position, &mut laws))?;
        }
        let mut audit = Audit::new(&laws);
        let mut found =
            self.briefly(steps_left, |it| audit.at_position(position, guess, it))?.flatten();
        if is_thorough {
            if found.is_none() {
                found = self
                    .briefly(steps_left, |it| audit.along_plays(position, guess, it))?
                    .flatten();
            }
            // Each law has been tested alone, which says little where the moves leave its family.
            if found.is_none() && laws.len() > 1 {
                found = self.briefly(steps_left, |it| audit.at_landmarks(it))?.flatten();
            }
            self.record(template, of).audit_time += started.elapsed();
        }
        Ok(found.map(Doubt::Contradicted))
    }

    /// Adds the laws of the other families that play enters from `position`, until one has none.
    fn add_neighbours(
        &mut self,
        position: &Position,
        laws: &mut Vec<Arc<Conjecture>>,
    ) -> Result<()> {
        const MOST_FAMILIES: usize = 8;
        let (of, mut open) = (laws[0].pattern.of, vec![position.clone()]);
        while let Some(position) = open.pop() {
            for option in first_options(&position, 4 * MOST_FAMILIES, self)?.positions {
                let is_covered = Audit::new(laws).locate(&option, self).is_some();
                let parts =
                    option.parts().iter().filter(|it| !is_covered && it.nim_heaps().is_none());
                for part in parts.map(|part| Position::from(part.clone())) {
                    let text = part.to_string();
                    let is_new = Audit::new(laws).locate(&part, self).is_none();
                    let is_large = Template::of(&text, SMALL).is_some();
                    let Some(template) = Template::of(&text, FAR).filter(|_| is_new && is_large)
                    else {
                        continue;
                    };
                    match self.seek(&template, of)? {
                        Ok(found) if laws.len() < MOST_FAMILIES => {
                            laws.push(found[0].conjecture.clone());
                            open.push(part);
                        }
                        _ => return Ok(()),
                    }
                }
            }
        }
        Ok(())
    }

    /// The laws that tell `of` in the template's family. They are sought again only with much
    /// more time than before.
    fn seek(&mut self, template: &Template, of: Quantity) -> Result<Trust> {
        let time = self.budget.time_left().map_or(PatternSearch::PATIENCE, |left| left / 2);
        if let Some((found, allowed)) = &self.record(template, of).search
            && (found.is_ok() || time / 4 <= *allowed)
        {
            return Ok(found.clone());
        }
        let request = FamilyQuery { position: template.family.clone(), ..FamilyQuery::default() };
        let search = PatternSearch::with_implied(request, template.variables.clone(), self)?;
        let job = search.table.family.unset();
        let mut growth = Growth::new(&search, &job, Purpose::Predict(of));
        let grown = growth.run(time, self);
        self.budget.poll()?;
        let found = match grown {
            Ok(()) => trusted(&growth, template),
            Err(error) => Err(format!("no table could be made: {}", error.message()).into()),
        };
        self.record(template, of).search = Some((found.clone(), time));
        Ok(found)
    }

    /// Solves a position whose family has no law to trust, or fails with the reason for that.
    fn go_on_exactly(&mut self, question: &Question, reason: &str) -> Result<()> {
        let budget = match question.is_hopeless() {
            true => self.budget.at_most(self.fair_try()),
            false => self.budget.clone(),
        };
        let distrust = question.distrust();
        match self.within(budget, |solver| solver.solve_exactly(question.position, question.of)) {
            Ok(()) => {
                self.note_once(&format!("{distrust}, so they are computed in full"));
                Ok(())
            }
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Interrupted) => {
                Err(error)
            }
            Err(stop) => {
                let error = Error::too_large(format!("{distrust}, and the position is not solved"));
                let error = error.note(reason).note(match question.is_hopeless() {
                    true => {
                        message![
                            "the exact method had only a short try; it goes on without ",
                            setting("extrapolate")
                        ]
                    }
                    false => message!["the exact method stopped: ", stop.message()],
                });
                Err(match (question.of, question.template.point.len()) {
                    (Quantity::Value, _) => error.help(message![
                        "outside a sum, ",
                        setting_to("only", "outcome"),
                        " may find one"
                    ]),
                    (_, 2..) => error
                        .help("`table` can extrapolate along one variable, as in `f(n, n - 1)`"),
                    _ => error,
                })
            }
        }
    }

    fn note_once(&mut self, note: &str) {
        let notes = &mut self.extrapolator.get_or_insert_default().notes;
        if !notes.contains(note) {
            notes.insert(note.to_owned());
            self.note(note.to_owned());
        }
    }

    fn record(&mut self, template: &Template, of: Quantity) -> &mut Record {
        let families = &mut self.extrapolator.get_or_insert_default().families;
        families.entry((template.family.clone(), of)).or_default()
    }
}

/// The laws that came through a growth with no doubt.
fn trusted(growth: &Growth, template: &Template) -> Trust {
    let found = growth.found.as_ref().filter(|found| found.extent.names == template.variables);
    let (Some(found), Some(rules)) = (found, &growth.rules) else {
        return Err("no table could be made".into());
    };
    let extent = &found.extent;
    let trust = |Statement { pattern, claim, .. }: &Statement| Trusted {
        conjecture: rules.conjecture(pattern, found),
        claim: claim.clone(),
        note: format!("relying on `{claim}`, observed {extent} and not proved"),
    };
    let laws: Arc<[_]> =
        found.statements.iter().filter(|it| it.doubt.is_none()).map(trust).collect();
    match growth.refuted.as_ref().or(found.statements.first()) {
        _ if !laws.is_empty() => Ok(laws),
        Some(Statement { claim, doubt: Some(doubt), .. }) => {
            Err(format!("`{claim}` holds {extent}, but {doubt}").into())
        }
        _ => Err(format!("none was found {extent}").into()),
    }
}

/// The family that the row `at` belongs to once its small variables are fixed, if any is large.
fn row_template(table: &Table, at: &[Term]) -> Option<Template> {
    Template::of_row(table.text(), table.family.variables(), at, FAR)
}
