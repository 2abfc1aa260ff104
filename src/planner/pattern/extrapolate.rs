//! Answers for positions too large to compute, from a law that is only observed in small ones.
//!
//! 1. The large numbers of the position become variables: `f(10**9, 3)` is in the family `f(n, 3)`.
//! 2. The exact method gets a short try.
//! 3. A table of the family grows until a law passes every test (`growth`).
//! 4. The law is tested against the rules at the position and along plays from it (`audit`).
//! 5. If it passes, it gives the answer, with a note. Otherwise the exact method goes on.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::audit::{Audit, Conjecture, Guess, SMALL, first_options};
use super::doubt::Doubt;
use super::growth::{Purpose, TableGrowth};
use super::notation::{Template, numbers, substituted};
use super::{FamilyQuery, PatternSearch, Statement};
use crate::base::message::{message, setting, setting_to};
use crate::base::platform::Instant;
use crate::base::{Error, ErrorKind, Nimber, Play, Result, Value};
use crate::laws::pattern::{Law, Pattern, Quantity};
use crate::planner::{Findings, Need, Solver, Table, Valuation};
use crate::position::{Part, Position, Term};

/// Smaller numbers are part of a family's name, and larger ones are its variables.
const MIN_VARIABLE: i64 = 100;
/// With a number past this, a position that is not solved soon never will be.
const INTRACTABLE: i64 = 1 << 40;
/// How long the exact method is tried before a law is sought, if no time limit is set.
const EXACT_TIME: Duration = Duration::from_secs(3);
/// How long a family is audited along plays before its later positions get a shorter audit.
const AUDIT_TIME: Duration = Duration::from_secs(1);

/// What is known of each family met so far.
#[derive(Default)]
pub(in crate::planner) struct Extrapolator {
    families: HashMap<(String, Quantity), FamilyRecord>,
    /// What the user has been told.
    notes: HashSet<String>,
    /// Set when a law fails after an answer has relied on it.
    retraction: Option<Error>,
}

#[derive(Default)]
struct FamilyRecord {
    /// How long exact answers have taken so far.
    exact_time: Duration,
    /// How long audits along plays have taken so far.
    audit_time: Duration,
    /// What the search for laws found, and how long it was allowed.
    search: Option<(TrustedLaws, Duration)>,
}

/// The laws of a family that can be trusted, simplest first, or why there is none.
type TrustedLaws = std::result::Result<Arc<[TrustedLaw]>, Arc<str>>;

struct TrustedLaw {
    conjecture: Arc<Conjecture>,
    claim: String,
    /// What to tell a user whose answer relies on it.
    note: String,
}

/// How far a law that has been audited before is tested again at one position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AuditLevel {
    None,
    /// Against the first options of the position.
    Options,
    /// Along plays too, until those have taken a while.
    Plays,
}

/// One position of a family, and what is asked about it.
struct LawQuery<'a> {
    template: &'a Template,
    position: &'a Position,
    of: Quantity,
}

impl LawQuery<'_> {
    fn is_intractable(&self) -> bool {
        self.template.point.iter().any(|&number| number > INTRACTABLE)
    }

    fn no_law_message(&self) -> String {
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
            Some(template) => self.guess(&LawQuery { template, position, of }, AuditLevel::Plays),
            None => Ok(None),
        }
    }

    /// Whether `position` is solved exactly before a law would be sought.
    pub(in crate::planner) fn is_cheap(
        &mut self,
        position: &Position,
        of: Quantity,
    ) -> Result<bool> {
        self.solves_within(self.exact_time_limit(), position, of)
    }

    /// The observed law that is easiest to add up over about so many `rows` of `table`, with where
    /// its `variables` start. Those must be the large ones of the row `at`.
    pub(in crate::planner) fn guess_law(
        &mut self,
        table: &Table,
        (at, variables): (&[Term], &[String]),
        of: Quantity,
        rows: u64,
    ) -> Result<Option<(Pattern, Vec<i64>)>> {
        /// More rows than this take long to add up, however quick each is to solve.
        const MAX_ROWS: u64 = 10_000_000;
        let template = row_template(table, at).filter(|it| it.variables == variables);
        let Some(template) = &template else { return Ok(None) };
        let numbers = Vec::from_iter(template.point.iter().map(i64::to_string));
        let setting = variables.iter().zip(&numbers).map(|(name, it)| (&**name, &**it));
        let position = &self.parse(&substituted(&template.family, &Vec::from_iter(setting)))?;
        let query = LawQuery { template, position, of };
        if rows <= MAX_ROWS && self.try_exactly(&query)? {
            return Ok(None);
        }
        let rank = |law: &Law| match law {
            Law::Period(_) => 0,
            Law::SelfSimilar(_) if !table.family.has_filter() => 1,
            _ => 2,
        };
        let found = self.find_laws(template, of)?.unwrap_or_default();
        let best = found.iter().map(|it| rank(&it.conjecture.pattern.law)).min();
        let law = self.apply_law(&query, AuditLevel::Plays, |law| Some(rank(law)) == best)?;
        let starts = |law: &Conjecture| law.bounds.iter().map(|side| *side.start()).collect();
        Ok(law.map(|(law, _)| (law.pattern.clone(), starts(&law))))
    }

    /// Fills in the verdict if it rests on a law, and tells whether it does.
    pub(in crate::planner) fn guess_verdict(
        &mut self,
        findings: &mut Findings,
        need: Need,
    ) -> Result<bool> {
        let of = if need == Need::Value { Quantity::Value } else { Quantity::Outcome };
        let guess = self.guess_position(&findings.position, of, AuditLevel::Plays)?;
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
        level: AuditLevel,
    ) -> Result<Option<Guess>> {
        let parts = position.parts();
        if self.extrapolator.is_none() || parts.iter().all(|part| part.nim_heaps().is_some()) {
            return Ok(None);
        }
        if self.play == Play::Misere || parts.len() == 1 {
            let text = position.to_string();
            let Some(template) = &Template::of(&text, MIN_VARIABLE) else {
                let is_intractable = numbers(&text).into_iter().any(|it| it > INTRACTABLE.into());
                if is_intractable && !self.is_cheap(position, of)? {
                    let error = "no pattern can be trusted, and the position is not solved";
                    return Err(Error::too_large(error).note(
                        "a pattern is in at most four numbers of the state, each below 2^63",
                    ));
                }
                return Ok(None);
            };
            return self.guess(&LawQuery { template, position, of }, level);
        }
        let (mut total, mut exact) = (Nimber::ZERO, Vec::new());
        for part in parts {
            match self.guess_part(part, level)? {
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

    pub(super) fn guess_part(&mut self, part: &Part, level: AuditLevel) -> Result<Option<Nimber>> {
        let guess = self.guess_position(&part.clone().into(), Quantity::Value, level)?;
        Ok(guess.and_then(|guess| guess.value))
    }

    /// The error for a law that has failed since the last call, after an answer relied on it.
    pub(super) fn take_retraction(&mut self) -> Option<Error> {
        self.extrapolator.as_mut()?.retraction.take()
    }

    /// What a law says of the position, unless it is solved exactly.
    fn guess(&mut self, query: &LawQuery, level: AuditLevel) -> Result<Option<Guess>> {
        if self.try_exactly(query)? {
            return Ok(None);
        }
        Ok(self.apply_law(query, level, |_| true)?.map(|(_, guess)| guess))
    }

    /// Whether the exact method solves the position in the time that its family has left for that.
    fn try_exactly(&mut self, query: &LawQuery) -> Result<bool> {
        let &LawQuery { template, position, of } = query;
        let (limit, record) = (self.exact_time_limit(), self.record(template, of));
        let time = match (query.is_intractable(), &record.search) {
            (true, None) => limit / 4,
            (false, None | Some((Ok(_), _))) => limit.saturating_sub(record.exact_time),
            _ => Duration::ZERO,
        };
        let started = Instant::now();
        let is_solved = !time.is_zero() && self.solves_within(time, position, of)?;
        if !query.is_intractable() {
            let spent = &mut self.record(template, of).exact_time;
            *spent = if is_solved { *spent + started.elapsed() } else { Duration::MAX };
        }
        Ok(is_solved)
    }

    /// How long the exact method is given before a law may take over.
    fn exact_time_limit(&self) -> Duration {
        self.budget.time_left().map_or(EXACT_TIME, |left| (left / 3).min(10 * EXACT_TIME))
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

    /// The simplest trusted law of a wanted kind and its prediction, if it passes the audit here.
    fn apply_law(
        &mut self,
        query: &LawQuery,
        level: AuditLevel,
        is_wanted: impl Fn(&Law) -> bool,
    ) -> Result<Option<(Arc<Conjecture>, Guess)>> {
        let &LawQuery { template, of, .. } = query;
        let laws = match self.find_laws(template, of)? {
            Ok(laws) => laws,
            Err(reason) => return self.fall_back_to_exact(query, &reason).map(|()| None),
        };
        let law = laws.iter().find(|law| is_wanted(&law.conjecture.pattern.law));
        let Some(TrustedLaw { conjecture, claim, note }) = law else { return Ok(None) };
        if conjecture.is_in_table(&template.point) {
            return Ok(None);
        }
        let Some(guess) = conjecture.at(&template.point, self.play) else {
            let reason = format!("`{claim}` says nothing of this position");
            return self.fall_back_to_exact(query, &reason).map(|()| None);
        };
        let Some(doubt) = self.audit(query, conjecture, guess, level)? else {
            self.note_once(note);
            return Ok(Some((conjecture.clone(), guess)));
        };
        let reason = format!("`{claim}` holds in the table, but {doubt}");
        self.record(template, of).search = Some((Err(reason.as_str().into()), Duration::MAX));
        let extrapolator = self.extrapolator.get_or_insert_default();
        if extrapolator.notes.contains(note) {
            extrapolator.retraction = Some(Error::too_large(query.no_law_message()).note(&reason));
            self.note(format!("the answers that relied on `{claim}` may be wrong"));
        }
        self.fall_back_to_exact(query, &reason).map(|()| None)
    }

    /// Tests a law against the rules, at the position asked and along plays from it.
    fn audit(
        &mut self,
        query: &LawQuery,
        law: &Arc<Conjecture>,
        guess: Guess,
        level: AuditLevel,
    ) -> Result<Option<Doubt>> {
        let &LawQuery { template, position, of } = query;
        let spent = self.record(template, of).audit_time;
        let is_thorough = spent.is_zero() || level == AuditLevel::Plays && spent < AUDIT_TIME;
        if !is_thorough && level == AuditLevel::None {
            return Ok(None);
        }
        let time_limit = self.budget.time_left().map_or(AUDIT_TIME, |it| AUDIT_TIME.min(it / 5));
        let (started, mut laws) = (Instant::now(), vec![law.clone()]);
        if is_thorough {
            self.briefly(2 * time_limit, |solver| {
                solver.add_reachable_families(position, &mut laws)
            })?;
        }
        let mut audit = Audit::new(&laws);
        // Its work is bounded. This limit is for a slow machine, which must not pass a false law.
        let found = self.briefly(20 * AUDIT_TIME, |solver| {
            let mut found = audit.at_position(position, guess, solver)?;
            if is_thorough && found.is_none() {
                found = audit.along_plays(position, guess, solver)?;
            }
            // Each law has been tested alone, which says little where the moves leave its family.
            if is_thorough && found.is_none() && laws.len() > 1 {
                found = audit.at_critical_values(solver)?;
            }
            Ok(found)
        })?;
        if is_thorough {
            self.record(template, of).audit_time += started.elapsed();
        }
        Ok(found.map_or(Some(Doubt::Unaudited), |found| found.map(Doubt::Contradicted)))
    }

    /// Adds the laws of the other families that play enters from `position`, until one has none.
    fn add_reachable_families(
        &mut self,
        position: &Position,
        laws: &mut Vec<Arc<Conjecture>>,
    ) -> Result<()> {
        const MAX_FAMILIES: usize = 8;
        let (of, mut open) = (laws[0].pattern.of, vec![position.clone()]);
        while let Some(position) = open.pop() {
            for option in first_options(&position, 4 * MAX_FAMILIES, self)?.positions {
                let is_covered = Audit::new(laws).locate(&option, self).is_some();
                let parts =
                    option.parts().iter().filter(|it| !is_covered && it.nim_heaps().is_none());
                for part in parts.map(|part| Position::from(part.clone())) {
                    let text = part.to_string();
                    let is_new = Audit::new(laws).locate(&part, self).is_none();
                    let is_large = Template::of(&text, SMALL).is_some();
                    let Some(template) =
                        Template::of(&text, MIN_VARIABLE).filter(|_| is_new && is_large)
                    else {
                        continue;
                    };
                    match self.find_laws(&template, of)? {
                        Ok(found) if laws.len() < MAX_FAMILIES => {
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

    /// The laws that give `of` in the template's family. A failed search is repeated only with much
    /// more time than before.
    fn find_laws(&mut self, template: &Template, of: Quantity) -> Result<TrustedLaws> {
        let time = self.budget.time_left().map_or(PatternSearch::DEFAULT_TIME, |left| left / 2);
        if let Some((found, allowed)) = &self.record(template, of).search
            && (found.is_ok() || time / 4 <= *allowed)
        {
            return Ok(found.clone());
        }
        let request = FamilyQuery { position: template.family.clone(), ..FamilyQuery::default() };
        let search = PatternSearch::with_implied(request, template.variables.clone(), self)?;
        let job = search.table.family.unset();
        let mut growth = TableGrowth::new(&search, &job, Purpose::Predict(of));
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
    fn fall_back_to_exact(&mut self, query: &LawQuery, reason: &str) -> Result<()> {
        let budget = match query.is_intractable() {
            true => self.budget.at_most(self.exact_time_limit()),
            false => self.budget.clone(),
        };
        let no_law_message = query.no_law_message();
        match self.within(budget, |solver| solver.solve_exactly(query.position, query.of)) {
            Ok(()) => {
                self.note_once(&format!("{no_law_message}, so they are computed in full"));
                Ok(())
            }
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Interrupted) => {
                Err(error)
            }
            Err(stop) => {
                let error =
                    Error::too_large(format!("{no_law_message}, and the position is not solved"));
                let error = error.note(reason).note(match query.is_intractable() {
                    true => {
                        message![
                            "the exact method had only a short try; it goes on without ",
                            setting("extrapolate")
                        ]
                    }
                    false => message!["the exact method stopped: ", stop.message()],
                });
                Err(match (query.of, query.template.point.len()) {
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

    fn record(&mut self, template: &Template, of: Quantity) -> &mut FamilyRecord {
        let families = &mut self.extrapolator.get_or_insert_default().families;
        families.entry((template.family.clone(), of)).or_default()
    }
}

/// The laws that `growth` found and has no doubt about.
fn trusted(growth: &TableGrowth, template: &Template) -> TrustedLaws {
    let found = growth.found.as_ref().filter(|found| found.extent.names == template.variables);
    let (Some(found), Some(rules)) = (found, &growth.rules) else {
        return Err("no table could be made".into());
    };
    let extent = &found.extent;
    let trust = |Statement { pattern, claim, .. }: &Statement| TrustedLaw {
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
    Template::of_row(table.text(), table.family.variables(), at, MIN_VARIABLE)
}
