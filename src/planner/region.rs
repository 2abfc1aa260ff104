//! Ranges that may have no end, such as `a=0..`, and claims about all their settings.

use super::Solver;
use super::pattern::substituted;
use crate::base::{Error, ErrorKind, Play, Result};
use crate::laws::automata::Effort;
use crate::laws::prover::{Method, Proposition, Theorem, Verdict};
use crate::position::Term;
use crate::rules::{Evaluator, Range, RangeValues};

pub(crate) struct Region {
    axes: Vec<Axis>,
    filters: Vec<String>,
}

struct Axis {
    /// One with no end has a stand-in for it.
    range: Range,
    text: String,
    is_open: bool,
}

/// What came of a claim. A setting has a term for each variable.
pub(crate) enum Judgement {
    Proved(Vec<Theorem>),
    Refuted(Refutation),
    /// There is no setting.
    Empty,
    /// It holds up to this setting, where it could not be judged.
    Undefined(Vec<Term>),
}

#[derive(Default)]
pub(crate) struct Refutation {
    /// In order, each with the theorem whose laws cover it.
    pub counterexamples: Vec<(Vec<Term>, Theorem)>,
    /// Whether the claim holds at every other setting before the last of them, and after it.
    pub are_first: bool,
    pub are_all: bool,
}

impl Region {
    /// The most settings of the short ranges that are each given a proof of their own.
    const MAX_CASES: usize = 64;

    pub fn parse(solver: &Solver, ranges: &[String], filters: &[String]) -> Result<Self> {
        let (mut axes, mut names) = (Vec::new(), Vec::new());
        for text in ranges {
            let is_open = text.trim_end().ends_with("..");
            let closed = if is_open { format!("{}0", text.trim_end()) } else { text.clone() };
            let range = Range::parse(&solver.scope, &closed, &names)?;
            names.push(range.variable().to_owned());
            axes.push(Axis { range, text: text.clone(), is_open });
        }
        Ok(Self { axes, filters: filters.to_vec() })
    }

    pub fn is_open(&self) -> bool {
        self.axes.iter().any(|axis| axis.is_open)
    }

    /// Drops the upper end of each range in which that is a constant above the lower, unless `job`
    /// gives its variable a value. It says whether all other ranges have two ends too.
    pub fn open_up(&mut self, job: &[Term], solver: &mut Solver) -> bool {
        (0..self.axes.len()).filter(|&index| matches!(job[index], Term::None)).all(|index| {
            let values = self.fixed_values(index, job, solver).ok().flatten();
            let is_one = values.as_ref().is_some_and(|values| count(values) == 1);
            let axis = &mut self.axes[index];
            let Some([_, high]) = axis.range.ends() else { return is_one };
            let is_constant = !(0..index).any(|it| matches!(job[it], Term::None) && high.uses(it));
            axis.is_open |= is_constant && !is_one;
            true
        })
    }

    /// The ranges, with each that has no end cut to so many values.
    pub fn cut_to(&self, values: u64) -> Vec<String> {
        let cut = |axis: &Axis| match axis.range.ends().filter(|_| axis.is_open) {
            Some([low, _]) => {
                let (name, low, more) = (axis.range.variable(), low.text().trim(), values - 1);
                match low.parse::<i64>() {
                    Ok(low) => format!("{name}={low}..{}", i128::from(low) + i128::from(more)),
                    Err(_) => format!("{name}={low}..({low})+{more}"),
                }
            }
            None => axis.text.clone(),
        };
        self.axes.iter().map(cut).collect()
    }

    /// Whether some range has no end, or there are far too many settings to walk.
    pub fn is_vast(&self, job: &[Term], solver: &mut Solver) -> bool {
        const MOST: u128 = 1_000_000_000;
        // A range that depends on others is measured in the middle of those.
        let (mut middle, mut settings) = (job.to_vec(), 1u128);
        for (index, axis) in
            self.axes.iter().enumerate().filter(|it| matches!(job[it.0], Term::None))
        {
            let evaluator = &mut Evaluator::new(&solver.scope);
            let values = axis.range.items(evaluator, &middle[..index], &mut solver.context());
            settings = settings.saturating_mul(values.as_ref().map_or(1, count));
            middle[index] = match values {
                Ok(RangeValues::Span(span)) => Term::Int(span.start().midpoint(*span.end())),
                Ok(RangeValues::Listed(terms)) if !terms.is_empty() => {
                    terms[terms.len() / 2].clone()
                }
                _ => break,
            };
        }
        self.is_open() || settings > MOST
    }

    /// Whether some range or filter has `word` in it.
    pub(super) fn mentions(&self, word: &str) -> bool {
        self.axes.iter().map(|axis| &axis.text).chain(&self.filters).any(|it| it.contains(word))
    }

    /// `at` with each other variable at the end of its range, if it has one.
    pub(super) fn far_corner(&self, at: &[Term], solver: &mut Solver) -> Option<Vec<Term>> {
        let (mut corner, mut evaluator) = (at.to_vec(), Evaluator::new(&solver.scope));
        for (index, axis) in
            self.axes.iter().enumerate().filter(|it| matches!(at[it.0], Term::None))
        {
            let values = axis.range.items(&mut evaluator, &corner[..index], &mut solver.context());
            let RangeValues::Span(span) = values.ok()? else { return None };
            corner[index] = Term::Int(*span.end());
        }
        Some(corner)
    }

    /// The values of a range that has an end and that depends only on what `at` fixes.
    fn fixed_values(
        &self,
        index: usize,
        at: &[Term],
        solver: &mut Solver,
    ) -> Result<Option<RangeValues>> {
        let Axis { range, is_open, .. } = &self.axes[index];
        if *is_open
            || (0..index).any(|earlier| matches!(at[earlier], Term::None) && range.uses(earlier))
        {
            return Ok(None);
        }
        range
            .items(&mut Evaluator::new(&solver.scope), &at[..index], &mut solver.context())
            .map(Some)
    }

    /// `job` with each choice for the variables that have few values, up to `most` choices in all.
    /// As constants they may multiply and divide.
    pub fn cases(&self, job: &[Term], most: usize, solver: &mut Solver) -> Result<Vec<Vec<Term>>> {
        let mut cases = vec![job.to_vec()];
        for index in (0..self.axes.len()).filter(|&index| matches!(job[index], Term::None)) {
            let values = self.fixed_values(index, job, solver)?;
            let terms: Vec<_> =
                match values.filter(|it| count(it) <= (most / cases.len().max(1)) as u128) {
                    Some(RangeValues::Span(span)) => span.map(Term::Int).collect(),
                    Some(RangeValues::Listed(terms)) => terms,
                    None => continue,
                };
            let with = |case: &Vec<Term>, term: &Term| {
                let mut case = case.clone();
                case[index] = term.clone();
                case
            };
            cases = cases
                .iter()
                .flat_map(|case| terms.iter().map(move |term| with(case, term)))
                .collect();
        }
        Ok(cases)
    }

    /// `claim` for all settings of the variables that `at` does not fix.
    pub fn proposition(
        &self,
        at: &[Term],
        claim: &str,
        solver: &mut Solver,
        effort: &mut Effort,
    ) -> Result<Proposition> {
        let fixed = self.axes.iter().zip(at).filter(|it| !matches!(it.1, Term::None));
        let fixed: Vec<_> =
            fixed.map(|(axis, term)| (axis.range.variable(), term.to_string())).collect();
        let fixed: Vec<_> = fixed.iter().map(|(name, text)| (*name, text.as_str())).collect();
        let bound = |text: &str| substituted(text.trim(), &fixed);
        let operand = |text: &str| match bound(text) {
            text if text.chars().all(|it| it.is_alphanumeric() || " _+-*/%".contains(it))
                && !text.contains(" if ")
                && !text.contains(" or ")
                && !text.contains(" and ") =>
            {
                text
            }
            text => format!("({text})"),
        };
        let misere = solver.play == Play::Misere;
        let mut proposition = Proposition {
            variables: Vec::new(),
            conditions: Vec::new(),
            claim: String::new(),
            misere,
        };
        let mut corner = at.to_vec();
        for (index, axis) in
            self.axes.iter().enumerate().filter(|it| matches!(at[it.0], Term::None))
        {
            let name = axis.range.variable();
            let values = axis.range.items(
                &mut Evaluator::new(&solver.scope),
                &corner[..index],
                &mut solver.context(),
            );
            let first = match (values, axis.range.ends()) {
                (Ok(RangeValues::Span(span)), Some(_)) => i64::try_from(*span.start()).ok(),
                (Ok(RangeValues::Span(span)), None)
                    if self.fixed_values(index, at, solver)?.is_some() =>
                {
                    proposition.conditions.push(format!(
                        "{} <= {name} <= {}",
                        span.start(),
                        span.end()
                    ));
                    i64::try_from(*span.start()).ok()
                }
                (Err(error), _) if error.is_stop() => return Err(error),
                _ => None,
            };
            let first = first.ok_or_else(|| {
                Error::too_large(format!("the range of `{name}` is not of the form `low..high`"))
            })?;
            corner[index] = Term::Int(first.into());
            let lowest = first.min(0);
            if let Some([low, high]) = axis.range.ends() {
                if (0..index).any(|earlier| matches!(at[earlier], Term::None) && low.uses(earlier))
                {
                    proposition.claim = format!("{} >= {lowest}", operand(low.text()));
                    let verdict = solver.prover.decide(&proposition, 1, &solver.scope, effort)?;
                    if !matches!(verdict, Verdict::Proved(_) | Verdict::Empty) {
                        return Err(Error::too_large(format!(
                            "the range of `{name}` goes down below {lowest}"
                        )));
                    }
                    proposition.conditions.push(format!("{name} >= {}", operand(low.text())));
                } else if first > 0 {
                    proposition.conditions.push(format!("{name} >= {first}"));
                }
                proposition
                    .conditions
                    .extend((!axis.is_open).then(|| format!("{name} <= {}", operand(high.text()))));
            }
            proposition.variables.push((name.to_owned(), lowest));
        }
        proposition.conditions.extend(self.filters.iter().map(|filter| bound(filter)));
        Ok(Proposition { claim: bound(claim), ..proposition })
    }

    /// Proves `claim` for all settings that agree with `job`, or finds up to `limit` counterexamples.
    pub fn judge(
        &self,
        job: &[Term],
        claim: &str,
        limit: usize,
        solver: &mut Solver,
        effort: &mut Effort,
    ) -> Result<Judgement> {
        let mut refutation = Refutation { are_first: true, are_all: true, ..Refutation::default() };
        let (mut theorems, mut failure) = (Vec::new(), None);
        for case in self.cases(job, Self::MAX_CASES, solver)? {
            let setting = |numbers: Vec<i128>| {
                let mut numbers = numbers.into_iter().map(Term::Int);
                let term = |it: &Term| {
                    if matches!(it, Term::None) { numbers.next() } else { Some(it.clone()) }
                };
                case.iter().filter_map(term).collect::<Vec<_>>()
            };
            let proposition = self.proposition(&case, claim, solver, effort)?;
            let theorem = |method, laws| Theorem { proposition: proposition.clone(), method, laws };
            match solver.prover.decide(&proposition, limit, &solver.scope, effort) {
                Ok(Verdict::Proved(laws)) => theorems.push(theorem(Method::Laws, laws)),
                Ok(Verdict::ProvedByRecurrence) => {
                    theorems.push(theorem(Method::Recurrence, Vec::new()))
                }
                Ok(Verdict::Empty) => {}
                Ok(Verdict::Refuted { counterexamples, are_first, are_all, laws }) => {
                    let theorem = theorem(Method::Evaluation, laws);
                    refutation.counterexamples.extend(
                        counterexamples.into_iter().map(|it| (setting(it), theorem.clone())),
                    );
                    refutation.are_first &= are_first;
                    refutation.are_all &= are_all;
                }
                Ok(Verdict::Undefined(at)) => {
                    _ = failure.get_or_insert(Ok(Judgement::Undefined(setting(at))))
                }
                Err(error) if error.kind() == ErrorKind::TooLarge => {
                    _ = failure.get_or_insert(Err(error))
                }
                Err(error) => return Err(error),
            }
        }
        if refutation.counterexamples.is_empty() {
            return failure.unwrap_or(Ok(if theorems.is_empty() {
                Judgement::Empty
            } else {
                Judgement::Proved(theorems)
            }));
        }
        // A list keeps its own order, which is that of the cases.
        let is_listed = |index: &usize| self.axes[*index].range.ends().is_none();
        let ordered = (0..self.axes.len()).find(is_listed).unwrap_or(self.axes.len());
        let numbers = |at: &[Term]| {
            Vec::from_iter(
                at[..ordered].iter().map(|it| if let Term::Int(it) = it { *it } else { 0 }),
            )
        };
        refutation.counterexamples.sort_by_key(|found| numbers(&found.0));
        refutation.are_all &= failure.is_none() && refutation.counterexamples.len() <= limit;
        refutation.are_first &= failure.is_none();
        refutation.counterexamples.truncate(limit);
        Ok(Judgement::Refuted(refutation))
    }
}

fn count(values: &RangeValues) -> u128 {
    match values {
        RangeValues::Span(span) if span.is_empty() => 0,
        RangeValues::Span(span) => span.end().abs_diff(*span.start()).saturating_add(1),
        RangeValues::Listed(terms) => terms.len() as u128,
    }
}
