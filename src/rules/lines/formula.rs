//! Integer formulas in the coordinates of a position and the counters of loops.
//!
//! Each is kept once, as a linear combination of atoms. So `(a - k) - (a - 1 - k)` is the constant 1.
//! A condition is a formula that is 0 or 1.

use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;
use smallvec::{SmallVec, smallvec};

use super::operations::Operator;
use crate::base::value::gcd;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Formula(usize);

pub const FALSE: Formula = Formula(0);
pub const TRUE: Formula = Formula(1);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Linear {
    pub constant: i64,
    /// The numbers of atoms, in order, each with a factor that is not 0.
    pub terms: SmallVec<[(usize, i64); 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Atom<F = Formula> {
    Coordinate(usize),
    /// How many rounds a loop has made.
    Counter(usize),
    /// Whether it is at least 0.
    IsNatural(F),
    Both(F, F),
    Min(F, F),
    Select(F, F, F),
    /// Rounded down, by a divisor above 1.
    Quotient(F, i64),
    /// Any other operation. It gives 0 where it fails.
    Apply(Operator, F, F),
    Fails(Operator, F, F),
}

impl<F> Atom<F> {
    pub fn map<'a, G>(&'a self, mut f: impl FnMut(&'a F) -> G) -> Atom<G> {
        match self {
            Self::Coordinate(axis) => Atom::Coordinate(*axis),
            Self::Counter(number) => Atom::Counter(*number),
            Self::IsNatural(x) => Atom::IsNatural(f(x)),
            Self::Both(x, y) => Atom::Both(f(x), f(y)),
            Self::Min(x, y) => Atom::Min(f(x), f(y)),
            Self::Select(x, y, z) => Atom::Select(f(x), f(y), f(z)),
            Self::Quotient(x, divisor) => Atom::Quotient(f(x), *divisor),
            Self::Apply(operator, x, y) => Atom::Apply(*operator, f(x), f(y)),
            Self::Fails(operator, x, y) => Atom::Fails(*operator, f(x), f(y)),
        }
    }

    pub fn operands(&self) -> SmallVec<[&F; 3]> {
        let mut operands = SmallVec::new();
        self.map(|operand| operands.push(operand));
        operands
    }
}

/// A set of counters, a bit for each.
pub type Counters = u64;

/// All formulas so far, each with the counters that it depends on.
pub struct Formulas {
    linears: IndexMap<Linear, Counters>,
    atoms: IndexMap<Atom, Counters>,
    has_overflowed: bool,
    /// The constants that [`Operator::Load`] reads.
    pub data: Arc<[i64]>,
}

impl Formulas {
    pub fn new(data: Arc<[i64]>) -> Self {
        let (linears, atoms) = Default::default();
        let mut formulas = Self { linears, atoms, has_overflowed: false, data };
        assert!([formulas.int(0), formulas.int(1)] == [FALSE, TRUE]);
        formulas
    }

    /// Whether no factor has passed 64 bits, and the work so far is small.
    pub fn is_in_bounds(&self) -> bool {
        const MOST_FORMULAS: usize = 50_000;
        !self.has_overflowed && self.linears.len() <= MOST_FORMULAS
    }

    pub fn linear(&self, formula: Formula) -> &Linear {
        self.linears.get_index(formula.0).expect("formulas are never removed").0
    }

    pub fn atom(&self, number: usize) -> Atom {
        *self.atoms.get_index(number).expect("atoms are never removed").0
    }

    pub fn counters(&self, formula: Formula) -> Counters {
        self.linears[formula.0]
    }

    pub fn constant(&self, formula: Formula) -> Option<i64> {
        let linear = self.linear(formula);
        linear.terms.is_empty().then_some(linear.constant)
    }

    /// The factor of `atom` among the terms of `formula`.
    pub fn factor(&self, formula: Formula, atom: Atom) -> i64 {
        let mut terms = self.linear(formula).terms.iter();
        terms.find(|&&(number, _)| self.atom(number) == atom).map_or(0, |term| term.1)
    }

    fn intern(&mut self, linear: Linear) -> Formula {
        let counters = linear.terms.iter().fold(0, |all, &(atom, _)| all | self.atoms[atom]);
        Formula(self.linears.insert_full(linear, counters).0)
    }

    pub fn int(&mut self, constant: i64) -> Formula {
        self.intern(Linear { constant, terms: SmallVec::new() })
    }

    /// `x + factor * y`
    pub fn add(&mut self, x: Formula, factor: i64, y: Formula) -> Formula {
        let (mut sum, other) = (self.linear(x).clone(), self.linear(y).clone());
        let mut add = |x: i64, y: i64| {
            let exact = i128::from(x) + i128::from(factor) * i128::from(y);
            self.has_overflowed |= exact.unsigned_abs() >> 63 != 0;
            (exact as i64).max(-i64::MAX)
        };
        sum.constant = add(sum.constant, other.constant);
        for (atom, y) in other.terms {
            match sum.terms.binary_search_by_key(&atom, |term| term.0) {
                Ok(at) => sum.terms[at].1 = add(sum.terms[at].1, y),
                Err(at) => sum.terms.insert(at, (atom, add(0, y))),
            }
        }
        sum.terms.retain(|term| term.1 != 0);
        self.intern(sum)
    }

    pub fn times(&mut self, factor: i64, x: Formula) -> Formula {
        self.add(FALSE, factor, x)
    }

    pub fn not(&mut self, condition: Formula) -> Formula {
        self.add(TRUE, -1, condition)
    }

    /// Whether `x >= y + gap`.
    pub fn at_least(&mut self, x: Formula, y: Formula, gap: i64) -> Formula {
        let difference = self.add(x, -1, y);
        let excess = self.add(difference, -gap, TRUE);
        self.of(Atom::IsNatural(excess))
    }

    pub fn both(&mut self, x: Formula, y: Formula) -> Formula {
        self.of(Atom::Both(x, y))
    }

    /// The two branches of an `if` join to the condition under which it was reached.
    pub fn either(&mut self, x: Formula, y: Formula) -> Formula {
        if let [Some(Atom::Both(p, a)), Some(Atom::Both(q, b))] = [x, y].map(|it| self.as_atom(it))
            && p == q
        {
            let rest = self.either(a, b);
            return self.both(p, rest);
        }
        let (x, y) = (self.not(x), self.not(y));
        let neither = self.both(x, y);
        self.not(neither)
    }

    pub fn max(&mut self, x: Formula, y: Formula) -> Formula {
        let (sum, min) = (self.add(x, 1, y), self.of(Atom::Min(x, y)));
        self.add(sum, -1, min)
    }

    pub fn as_atom(&self, formula: Formula) -> Option<Atom> {
        let Linear { constant, terms } = self.linear(formula);
        if let (0, [(atom, 1)]) = (constant, &terms[..]) { Some(self.atom(*atom)) } else { None }
    }

    /// The formula for `atom`, simplified where that is plain.
    pub fn of(&mut self, atom: Atom) -> Formula {
        match atom {
            Atom::IsNatural(x) if let Some(x) = self.constant(x) => {
                [FALSE, TRUE][usize::from(x >= 0)]
            }
            Atom::Both(FALSE, _) | Atom::Both(_, FALSE) => FALSE,
            Atom::Both(TRUE, x) | Atom::Both(x, TRUE) => x,
            Atom::Both(x, y) if x == y => x,
            Atom::Both(x, y) if self.not(x) == y => FALSE,
            Atom::Select(TRUE, x, _) | Atom::Select(FALSE, _, x) => x,
            Atom::Select(_, x, y) if x == y => x,
            Atom::Select(condition, TRUE, FALSE) => condition,
            Atom::Min(x, y) if self.linear(x).terms == self.linear(y).terms => {
                if self.linear(x).constant < self.linear(y).constant { x } else { y }
            }
            Atom::Quotient(x, divisor) => self.quotient(x, divisor),
            Atom::Apply(operator, x, y) | Atom::Fails(operator, x, y)
                if let (Some(x), Some(y)) = (self.constant(x), self.constant(y)) =>
            {
                let result = operator.apply(x, y, &self.data);
                let is_test = matches!(atom, Atom::Fails(..));
                self.int(if is_test { result.is_none().into() } else { result.unwrap_or(0) })
            }
            _ => self.unsimplified(atom),
        }
    }

    fn unsimplified(&mut self, atom: Atom) -> Formula {
        let own = if let Atom::Counter(number) = atom { 1 << number } else { 0 };
        let counters = atom.operands().into_iter().fold(own, |all, &it| all | self.counters(it));
        let number = self.atoms.insert_full(atom, counters).0;
        self.intern(Linear { constant: 0, terms: smallvec![(number, 1)] })
    }

    /// Takes out what divides exactly: `(4 * k + n + 3) // 2` is `2 * k + 1 + (n + 1) // 2`.
    fn quotient(&mut self, x: Formula, divisor: i64) -> Formula {
        let Linear { constant, terms } = self.linear(x).clone();
        let (mut exact, rest): (SmallVec<_>, SmallVec<_>) =
            terms.into_iter().partition(|term| term.1 % divisor == 0);
        exact.iter_mut().for_each(|term: &mut (usize, i64)| term.1 /= divisor);
        let exact = self.intern(Linear { constant: constant.div_euclid(divisor), terms: exact });
        if rest.is_empty() {
            return exact;
        }
        let rest = self.intern(Linear { constant: constant.rem_euclid(divisor), terms: rest });
        let rest = self.unsimplified(Atom::Quotient(rest, divisor));
        self.add(exact, 1, rest)
    }

    /// A formula that is at least 0 exactly where `x` is, and whose factors have no common divisor.
    pub fn in_lowest_terms(&mut self, x: Formula) -> Formula {
        let factors = self.linear(x).terms.iter().map(|term| term.1.unsigned_abs());
        self.quotient(x, factors.fold(0, gcd).max(1) as i64)
    }

    /// Puts `new` for `old`, which depends on a counter, in each of `formulas`.
    pub fn replace<'a>(
        &mut self,
        old: Atom,
        new: Formula,
        formulas: impl IntoIterator<Item = &'a mut Formula>,
    ) {
        let Some((number, _, &counters)) = self.atoms.get_full(&old) else { return };
        let mut atoms = HashMap::from_iter([(number, new)]);
        for formula in formulas {
            *formula = self.replaced(*formula, counters, &mut atoms);
        }
    }

    /// `atoms` has what each atom has become. Only those with all of `counters` can change.
    fn replaced(
        &mut self,
        formula: Formula,
        counters: Counters,
        atoms: &mut HashMap<usize, Formula>,
    ) -> Formula {
        if self.counters(formula) & counters != counters {
            return formula;
        }
        let Linear { constant, terms } = self.linear(formula).clone();
        let mut sum = self.int(constant);
        for (number, factor) in terms {
            let term = atoms.get(&number).copied().unwrap_or_else(|| {
                let atom = self.atom(number).map(|&it| self.replaced(it, counters, atoms));
                let term = self.of(atom);
                atoms.insert(number, term);
                term
            });
            sum = self.add(sum, factor, term);
        }
        sum
    }

    /// The first atom of `formula` that is not linear in the counters though its operands are, or
    /// that chooses by a condition free of them.
    pub fn first_nonlinear(&self, formula: Formula) -> Option<Atom> {
        let terms = self.linear(formula).terms.iter();
        terms.filter(|term| self.atoms[term.0] != 0).find_map(|term| match self.atom(term.0) {
            Atom::Counter(_) => None,
            atom @ Atom::Select(condition, ..) => self.first_nonlinear(condition).or(Some(atom)),
            atom => {
                atom.operands().into_iter().find_map(|&it| self.first_nonlinear(it)).or(Some(atom))
            }
        })
    }
}
