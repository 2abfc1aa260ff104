//! The misère quotient of a position or of a family.

use std::sync::Arc;

use hashbrown::HashSet;

use crate::base::message::{command_on, message};
use crate::base::period::Period;
use crate::base::{Halt, Result};
use crate::engines::label::SizeLimit;
use crate::engines::misere::{
    Depth, Element, Form, Forms, Monoid, OctalGame, Presentation, Quotient, Reduce, StepBudget,
};
use crate::games::expand_code;
use crate::planner::{Family, FamilyQuery, HeapFamily, Solver, check_form_size, cycle_error};
use crate::position::{ByRuleset, Part, Position, Term};
use crate::rules::{Expression, Role};

pub(crate) struct QuotientSearch {
    pub family: Family,
    position: Expression,
    /// Whether a variable was given no range.
    pub is_endless: bool,
}

/// The quotient of all sums of the entries and of whatever they can move to.
pub(crate) struct QuotientAnswer {
    pub monoid: Arc<Monoid>,
    pub presentation: Presentation,
    pub entries: Vec<Entry>,
    /// Only for the heaps of one game with a finite code.
    pub coverage: Option<Coverage>,
}

/// A member of the family or, if there is none, a part that the position can reach.
pub(crate) struct Entry {
    pub at: Vec<Term>,
    pub position: Position,
    pub element: Element,
    /// The order of the quotient of the entries up to this one.
    pub order: usize,
    form: Form,
}

/// For which heaps the quotient holds.
#[derive(Clone, Copy)]
pub(crate) enum Coverage {
    /// The periodicity theorem applies to the heaps up to `checked`.
    AllHeaps { period: Period, checked: u64 },
    /// This heap is the first that it has no element for.
    FailsAt(u64),
    /// Nothing is known of the heaps after this one.
    UpTo(u64),
}

/// A range of heaps longer than this is listed only until its period is proved.
const LONG_RANGE: i128 = 10_000;

impl QuotientSearch {
    /// If just one variable has no range, it runs from 0 with no end.
    pub fn parse(mut request: FamilyQuery, solver: &Solver) -> Result<Self> {
        request.position = expand_code(&request.position).into_owned();
        let unranged = request.unranged(solver);
        let is_endless = unranged.len() == 1;
        if is_endless {
            request.ranges.push(format!("{}=0..{}", unranged[0], HeapFamily::ENDLESS));
        }
        let mut family = Family::parse(solver, &request.ranges, &request.filters, &request.swept)?;
        family.is_open_ended = true;
        let position = family.compile(solver, &request.position, Role::Position)?;
        Ok(Self { family, position, is_endless })
    }

    /// The last quotient that was finished for `job`, and whether the work was stopped.
    pub fn run(&self, job: &[Term], solver: &mut Solver) -> (Option<QuotientAnswer>, Result<()>) {
        let budget = solver.budget.clone();
        let (mut work, steps_left) = (Work::default(), &mut StepBudget::new(&budget));
        let is_long = self.family.lone_span(job, solver).is_some_and(|(variable, span)| {
            *span.start() <= 1 && *span.end() > LONG_RANGE && self.position.is_builtin_of(variable)
        });
        let is_lone = self.family.names(false).is_empty();
        let ended = self.family.for_each_row(job, solver, &mut |at, evaluator, solver| {
            let position = evaluator.position(&self.position, at, &mut solver.context())?;
            if is_lone {
                return Ok(work.add_reachable(&position, steps_left)?);
            }
            work.add(self.family.values(at, false).cloned().collect(), position, steps_left)?;
            let may_end = is_long && work.entries.len().is_multiple_of(32);
            if may_end && work.is_periodic(steps_left)? { Err(Halt::ENOUGH) } else { Ok(()) }
        });
        let coverage = ended.and_then(|_| work.coverage(steps_left));
        let is_shown =
            coverage.as_ref().err().is_none_or(|error| error.is_stop() && !work.entries.is_empty());
        let reached = coverage.clone().unwrap_or_else(|_| work.last_heap().map(Coverage::UpTo));
        (is_shown.then(|| work.answer(reached)), coverage.map(drop))
    }
}

#[derive(Default)]
struct Work {
    forms: Forms,
    /// Any part of each ruleset, and its reducer.
    reducers: ByRuleset<Box<dyn Reduce<Part>>>,
    quotient: Quotient,
    /// The index of the first form that the quotient has not taken in.
    next_form: usize,
    entries: Vec<Entry>,
    /// The monoid of the entries, which a stop may have left behind that of `quotient`.
    monoid: Option<Arc<Monoid>>,
    /// The element of each generator in it, in order.
    generators: Vec<Element>,
    octal: Option<OctalGame>,
}

impl Work {
    fn form(&mut self, position: &Position, steps_left: &mut StepBudget) -> Result<Form> {
        let mut forms = Vec::new();
        for part in position.parts() {
            check_form_size(part).map_err(|error| {
                error.help(message![
                    "for all heaps of a game, give no size: ",
                    command_on("quotient", "\"kayles(n)\"")
                ])
            })?;
            let reducer = self.reducers.get_or_insert_with(part, || part.reducer());
            let form = reducer.form(part, Depth::Full, &mut self.forms, steps_left)?;
            forms.push(form.map_err(|cycle| cycle_error("misère quotient", &cycle))?);
        }
        self.forms.sum(&forms, steps_left)
    }

    /// Every atom in the store is some position that was reached, and so a generator. That includes
    /// the reversible ones, which no form mentions and which may still tell two sums apart.
    fn add(
        &mut self,
        at: Vec<Term>,
        position: Position,
        steps_left: &mut StepBudget,
    ) -> Result<()> {
        let form = self.form(&position, steps_left)?;
        self.take_in(
            self.forms.since(0).len(),
            Self::has_move(&position, steps_left)?,
            steps_left,
        )?;
        self.record(at, position, form);
        Ok(())
    }

    /// Adds each part that `position` can reach, the simplest first.
    fn add_reachable(&mut self, position: &Position, steps_left: &mut StepBudget) -> Result<()> {
        self.form(position, steps_left)?;
        let (mut seen, mut reached) = (HashSet::new(), Vec::new());
        for part in position.parts() {
            if seen.contains(part) {
                continue;
            }
            let part_graph = part.part_graph(SizeLimit::FULL, steps_left.budget)?;
            for part in (0..part_graph.moves.len() as u32).rev().map(&part_graph.part) {
                if seen.insert(part.clone()) {
                    let form = self.form(&part.clone().into(), steps_left)?;
                    let last = self.forms.atoms(form).last().map_or(0, Form::index);
                    reached.push((last, part, form));
                }
            }
        }
        reached.sort_by_key(|&(last, _, form)| (last, form));
        for (last, part, form) in reached {
            self.take_in(last + 1, form != Form::ZERO, steps_left)?;
            self.record(Vec::new(), part.into(), form);
        }
        Ok(())
    }

    fn has_move(position: &Position, steps_left: &StepBudget) -> Result<bool> {
        Ok(!crate::planner::MoveList::legal(position, 1, steps_left.budget)?.moves.is_empty())
    }

    /// Makes generators of the atoms before the index `end`, and of `*1` if any position has a move.
    fn take_in(&mut self, end: usize, has_move: bool, steps_left: &mut StepBudget) -> Result<()> {
        if has_move {
            let new = self.forms.since(self.next_form).take_while(|form| form.index() < end);
            self.quotient.extend(
                &self.forms,
                new.filter(|&form| self.forms.is_atom(form)),
                steps_left,
            )?;
            self.next_form = self.next_form.max(end);
        }
        Ok(())
    }

    fn record(&mut self, at: Vec<Term>, position: Position, form: Form) {
        let Self { forms, quotient, entries, monoid, generators, .. } = self;
        let element = |form| quotient.element(forms, form).expect("the form was taken in");
        if !monoid
            .replace(quotient.monoid().clone())
            .is_some_and(|old| Arc::ptr_eq(&old, quotient.monoid()))
        {
            entries.iter_mut().for_each(|entry| entry.element = element(entry.form));
            *generators = quotient.elements().to_vec();
        }
        entries.push(Entry {
            at,
            position,
            element: element(form),
            order: quotient.monoid().order(),
            form,
        });
    }

    /// The largest heap, if all entries are heaps of one game with a finite code.
    fn last_heap(&mut self) -> Option<u64> {
        let mut heaps = self.entries.iter().map(|entry| match entry.position.parts() {
            [part] => part.heap(),
            _ => None,
        });
        let first = heaps.next()??;
        let last = heaps.try_fold(first.size, |last, heap| {
            heap.filter(|heap| heap.rules == first.rules).map(|heap| last.max(heap.size))
        })?;
        self.octal = self.octal.take().or_else(|| OctalGame::new(&first.rules.coded()));
        self.octal.as_ref().map(|_| last)
    }

    fn is_periodic(&mut self, steps_left: &mut StepBudget) -> Result<bool> {
        let (Some(last), Some(game)) = (self.last_heap(), &mut self.octal) else {
            return Ok(false);
        };
        game.heap(last as usize, &mut self.forms, steps_left)?;
        Ok(game.pretending(&self.forms, &self.quotient).is_some())
    }

    /// Goes on past the entries for a while, until a heap does not fit or a period is proved.
    fn coverage(&mut self, steps_left: &mut StepBudget) -> Result<Option<Coverage>> {
        const STEPS: u64 = 1 << 22;
        let (Some(last), Some(game)) = (self.last_heap(), &mut self.octal) else { return Ok(None) };
        let (forms, quotient) = (&mut self.forms, &mut self.quotient);
        let (mut checked, mut next_try) = (0, 0);
        let found = steps_left.attempt(STEPS + steps_left.spent(), |steps_left| {
            loop {
                let heap = game.heap(checked as usize, forms, steps_left)?;
                if !quotient.fit_all(forms, heap, steps_left)? {
                    return Ok(Coverage::FailsAt(checked));
                }
                if checked == next_try {
                    next_try += 1 + checked / 16;
                    if let Some(proved) = game.pretending(forms, quotient) {
                        return Ok(Coverage::AllHeaps {
                            period: proved.period,
                            checked: proved.checked,
                        });
                    }
                }
                checked += 1;
            }
        })?;
        Ok(Some(found.unwrap_or(Coverage::UpTo(last.max(checked.saturating_sub(1))))))
    }

    fn answer(self, coverage: Option<Coverage>) -> QuotientAnswer {
        let monoid = self.monoid.unwrap_or_else(|| Arc::new(Monoid::trivial()));
        // Letters go to the entries first, so that they stand for positions that the reader knows.
        let known = self.entries.iter().map(|entry| entry.element);
        let presentation = Presentation::new(
            &monoid,
            self.generators
                .first()
                .copied()
                .into_iter()
                .chain(known)
                .chain(self.generators.iter().copied()),
        );
        QuotientAnswer { monoid, presentation, entries: self.entries, coverage }
    }
}
