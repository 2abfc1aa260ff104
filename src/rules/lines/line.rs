//! A rule as lines of moves, which are evaluated for many positions of a row at once.

use std::sync::Arc;

use indexmap::IndexSet;

use super::NotLinear;
use super::cases::{MOST_RUNS, runs};
use super::flatten::{Move, flatten};
use super::formula::{Atom, Formula, Formulas, Linear};
use super::operations::Operator;
use crate::engines::lines::{Affine, Lines, MAX_AXES, Point, Progression, Run};
use crate::rules::ir::{Binary, Program};

#[derive(Clone)]
pub(crate) struct RuleLines {
    axes: usize,
    lines: Arc<[Line]>,
    directions: Arc<[Point]>,
    data: Arc<[i64]>,
    /// Room for the values of the terms of one line.
    terms: Vec<Affine>,
}

/// Its terms are numbered: the coordinates, and then its atoms.
#[derive(PartialEq, Eq, Hash)]
struct Line {
    /// Each uses only terms before it. The guard needs just the first `guard_atoms`.
    atoms: Vec<Atom<Linear>>,
    guard_atoms: usize,
    guard: Linear,
    /// `None` where the rule fails. They are empty if the move leaves no game.
    ends: Option<[Vec<Linear>; 2]>,
}

/// Gathers the atoms of one line.
struct Gatherer<'a> {
    formulas: &'a Formulas,
    axes: usize,
    numbers: IndexSet<usize>,
    atoms: Vec<Atom<Linear>>,
}

impl Gatherer<'_> {
    fn gather(&mut self, formula: Formula) -> Linear {
        let mut linear = self.formulas.linear(formula).clone();
        for (number, _) in &mut linear.terms {
            let atom = self.formulas.atom(*number);
            *number = if let Atom::Coordinate(axis) = atom {
                axis
            } else {
                if !self.numbers.contains(number) {
                    let atom = atom.map(|&operand| self.gather(operand));
                    self.atoms.push(atom);
                }
                self.axes + self.numbers.insert_full(*number).0
            };
        }
        linear
    }
}

impl RuleLines {
    /// `fixed` has an item for each coordinate. One that is given is taken as a constant.
    pub(super) fn new(program: &Program, fixed: &[Option<i64>]) -> Result<Self, NotLinear> {
        let function = program.targets[0].moves.as_ref().ok_or(NotLinear)?;
        let (axes, f) = (fixed.len(), &mut Formulas::new(program.data[..].into()));
        let argument = |(axis, fixed): (usize, &Option<i64>)| match *fixed {
            Some(number) => f.int(number),
            None => f.of(Atom::Coordinate(axis)),
        };
        let arguments = Vec::from_iter(fixed.iter().enumerate().map(argument));
        let mut lines = IndexSet::new();
        for Move { condition, option } in flatten(function, &arguments, f)? {
            for run in runs(condition, option.as_deref().unwrap_or_default(), f)? {
                let mut direction = [0; MAX_AXES];
                direction.iter_mut().zip(run.direction(f)).for_each(|(x, step)| *x = step);
                let ends = option.is_some().then_some([run.end(0, f)?, run.end(1, f)?]);
                let mut gatherer =
                    Gatherer { formulas: f, axes, numbers: IndexSet::new(), atoms: Vec::new() };
                let (guard, guard_atoms) = (gatherer.gather(run.guard), gatherer.atoms.len());
                let gather = |end: Vec<_>| end.into_iter().map(|x| gatherer.gather(x)).collect();
                let ends = ends.map(|ends| ends.map(gather));
                lines.insert((Line { atoms: gatherer.atoms, guard_atoms, guard, ends }, direction));
            }
            if lines.len() > MOST_RUNS || !f.is_in_bounds() {
                return Err(NotLinear);
            }
        }
        if !f.is_in_bounds() {
            return Err(NotLinear);
        }
        let (lines, directions): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
        let terms = MAX_AXES + lines.iter().map(|line| line.atoms.len()).max().unwrap_or(0);
        let terms = vec![Affine::default(); terms];
        let data = f.data.clone();
        Ok(Self { axes, lines: lines.into(), directions: directions.into(), data, terms })
    }

    /// Whether some line may have several options.
    pub(super) fn has_loop(&self) -> bool {
        self.directions.iter().any(|&direction| direction != [0; MAX_AXES])
    }

    /// `None` where the numbers are too large.
    #[inline]
    fn run(&mut self, line: usize, positions: &Progression, length: &mut i64) -> Option<Run> {
        let (line, terms) = (&self.lines[line], &mut self.terms[..]);
        terms[..MAX_AXES].copy_from_slice(positions);
        let (early, late) = line.atoms.split_at(line.guard_atoms);
        compute(early, self.axes, terms, &self.data, length)?;
        if !holds(sum(&line.guard, terms)?, length) {
            return Some(Run::Empty);
        }
        let Some(formulas) = &line.ends else { return Some(Run::Failure) };
        if formulas[0].is_empty() {
            return Some(Run::End);
        }
        compute(late, self.axes + early.len(), terms, &self.data, length)?;
        let mut ends = [Progression::default(); 2];
        for (end, formulas) in ends.iter_mut().zip(formulas) {
            for (x, formula) in end.iter_mut().zip(formulas) {
                *x = sum(formula, terms)?;
            }
        }
        Some(Run::Between(ends))
    }
}

impl Lines for RuleLines {
    fn axes(&self) -> usize {
        self.axes
    }

    fn directions(&self) -> &[Point] {
        &self.directions
    }

    fn period(&self, line: usize, axis: usize) -> usize {
        const LONGEST: i64 = 64;
        // For each term, the period that makes it linear, or 0 if it does not depend on the axis.
        let mut periods = Vec::from_iter((0..self.axes).map(|other| i64::from(other == axis)));
        // What would make the period too long is left to be cut into short pieces.
        let join = |a: i64, b: i64| match Binary::Gcd.apply(a, b) {
            Some(common) if a * b > 0 && a * b / common <= LONGEST => a * b / common,
            _ => a.max(b),
        };
        for atom in &self.lines[line].atoms {
            let terms = atom.operands().into_iter().flat_map(|linear| &linear.terms);
            let period = terms.map(|term| periods[term.0]).fold(0, join);
            periods.push(match *atom {
                Atom::Quotient(_, by) if by.saturating_mul(period) <= LONGEST => by * period,
                _ => period,
            });
        }
        periods.into_iter().fold(1, join) as usize
    }

    #[inline]
    fn options(&mut self, line: usize, positions: &Progression, length: &mut i64) -> Run {
        self.run(line, positions, length).unwrap_or_else(|| {
            // They may fit at the next position.
            *length = 1;
            Run::Failure
        })
    }
}

#[inline]
fn sum(linear: &Linear, terms: &[Affine]) -> Option<Affine> {
    word(linear, terms).filter(|sum| sum.is_moderate())
}

/// A sum that may have all 64 bits, as a float does.
#[inline]
fn word(linear: &Linear, terms: &[Affine]) -> Option<Affine> {
    let start = Affine::constant(linear.constant);
    linear.terms.iter().try_fold(start, |sum, &(at, factor)| sum.plus(factor, terms[at]))
}

/// A condition has a slope only if it is a coordinate that is a bool.
#[inline]
fn holds(condition: Affine, length: &mut i64) -> bool {
    (condition - Affine::constant(1)).is_natural(length)
}

/// Works out `atoms`, which are the terms from `first` on. Lowers `length` until all are linear.
#[inline]
fn compute(
    atoms: &[Atom<Linear>],
    first: usize,
    terms: &mut [Affine],
    data: &[i64],
    length: &mut i64,
) -> Option<()> {
    for (at, atom) in (first..).zip(atoms) {
        let get = |linear| sum(linear, terms);
        terms[at] = match atom {
            Atom::Coordinate(_) | Atom::Counter(_) => unreachable!("neither is gathered"),
            Atom::IsNatural(x) => Affine::constant(get(x)?.is_natural(length).into()),
            Atom::Both(x, y) => {
                Affine::constant((holds(get(x)?, length) && holds(get(y)?, length)).into())
            }
            Atom::Min(x, y) => {
                let (x, y) = (get(x)?, get(y)?);
                if (y - x).is_natural(length) { x } else { y }
            }
            Atom::Select(condition, x, y) => {
                get(if holds(get(condition)?, length) { x } else { y })?
            }
            Atom::Quotient(x, divisor) => quotient(get(x)?, *divisor, length),
            Atom::Apply(operator, x, y) | Atom::Fails(operator, x, y) => {
                let result = apply(*operator, word(x, terms)?, word(y, terms)?, data, length);
                match atom {
                    Atom::Fails(..) => Affine::constant(result.is_none().into()),
                    _ => result.unwrap_or_default(),
                }
            }
        };
    }
    Some(())
}

fn quotient(x: Affine, divisor: i64, length: &mut i64) -> Affine {
    let at = x.at.div_euclid(divisor);
    if x.slope % divisor == 0 {
        return Affine { at, slope: x.slope / divisor };
    }
    let remainder = x.at.rem_euclid(divisor);
    let room = if x.slope < 0 { remainder } else { divisor - 1 - remainder };
    *length = (*length).min(1 + room / x.slope.abs());
    Affine::constant(at)
}

fn apply(
    operator: Operator,
    x: Affine,
    y: Affine,
    data: &[i64],
    length: &mut i64,
) -> Option<Affine> {
    if operator == Operator::Binary(Binary::Mul) && (x.slope == 0 || y.slope == 0) {
        let (factor, other) = if x.slope == 0 { (x.at, y) } else { (y.at, x) };
        if let Some(product) = Affine::default().plus(factor, other).filter(|it| it.is_moderate()) {
            return Some(product);
        }
    }
    if x.slope != 0 || y.slope != 0 {
        *length = 1;
    }
    operator.apply(x.at, y.at, data).map(Affine::constant)
}
