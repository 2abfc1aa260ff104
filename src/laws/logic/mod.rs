//! First-order formulas about natural numbers, which automata decide.
//!
//! A [`Logic`] keeps each formula once, and the automaton of each that it has decided. A formula is
//! the same in every numeration, unless it names a set that only one can recognise.

mod decide;
mod linear;
mod mona;
mod quantifier;

use std::ops::Not;
use std::sync::Arc;

pub(crate) use linear::Linear;
pub(crate) use mona::Mona;

use super::automata::{Automaton, Map, Numbering, Numeration, Relation, Track};

/// A shape of a [`Logic`], or with the lowest bit set, its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Formula(u32);

impl Formula {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    fn of(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }

    fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    fn index(self) -> usize {
        self.0 as usize / 2
    }

    pub fn negated_if(self, condition: bool) -> Self {
        Self(self.0 ^ u32::from(condition))
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Shape {
    /// It is 0, or at most 0.
    Linear(Relation, Linear),
    /// One of [`Logic::sets`], on its own tracks.
    Set(usize),
    /// In rising order.
    And(Vec<Formula>),
    Exists(Vec<Track>, Formula),
    /// The formula, with these variables for its free ones.
    Renamed(Formula, Vec<Track>),
}

pub(crate) struct Logic {
    shapes: Numbering<Shape>,
    /// For each shape, its free variables in rising order.
    free: Vec<Vec<Track>>,
    /// For each shape, the numeration of some set within it.
    numerations: Vec<Option<Numeration>>,
    sets: Vec<Arc<Automaton>>,
    next_variable: Track,
    /// What [`Logic::exists`] has made of each formula.
    quantified: Map<(Vec<Track>, Formula), Formula>,
    decided: Map<(Numeration, Formula), Arc<Automaton>>,
    /// The formulas that were asked about, and that nothing satisfies.
    refuted: Vec<Formula>,
    /// How many variables have been handled in building formulas, and how many had been when that
    /// was last paid for.
    work: usize,
    paid: usize,
    /// The work after which the present quantifier stays where it is.
    end_of_pushing: usize,
}

impl Logic {
    /// Lower variables are the caller's own.
    const FIRST_FRESH: Track = 128;

    pub fn new() -> Self {
        Self {
            shapes: Numbering::from_iter([Shape::And(Vec::new())]),
            free: vec![Vec::new()],
            numerations: vec![None],
            sets: Vec::new(),
            next_variable: Self::FIRST_FRESH,
            quantified: Map::default(),
            decided: Map::default(),
            refuted: Vec::new(),
            work: 0,
            paid: 0,
            end_of_pushing: 0,
        }
    }

    /// The steps of an [`Effort`](super::automata::Effort) that formulas have cost since the last call.
    pub fn unpaid_steps(&mut self) -> usize {
        const WORK_PER_STEP: usize = 8;
        (self.work - std::mem::replace(&mut self.paid, self.work)) / WORK_PER_STEP
    }

    pub fn fresh(&mut self) -> Track {
        self.next_variable += 1;
        self.next_variable - 1
    }

    pub fn free(&self, formula: Formula) -> &[Track] {
        &self.free[formula.index()]
    }

    /// The only numeration in which `formula` can be decided, if it matters.
    pub fn numeration(&self, formula: Formula) -> Option<Numeration> {
        self.numerations[formula.index()]
    }

    /// The numerations of all sets so far.
    pub fn numerations(&self) -> Numbering<Numeration> {
        self.sets.iter().map(|set| set.numeration()).collect()
    }

    fn shape(&self, formula: Formula) -> &Shape {
        &self.shapes[formula.index()]
    }

    fn intern(&mut self, shape: Shape) -> Formula {
        let (index, is_new) = self.shapes.insert_full(shape);
        if is_new {
            let (mut free, numeration): (Vec<_>, _) = match &self.shapes[index] {
                Shape::Linear(_, sum) => (sum.variables().collect(), None),
                &Shape::Set(set) => {
                    (self.sets[set].tracks().to_vec(), Some(self.sets[set].numeration()))
                }
                Shape::And(all) => (
                    all.iter().flat_map(|&it| self.free(it)).copied().collect(),
                    all.iter().find_map(|&it| self.numeration(it)),
                ),
                Shape::Exists(bound, body) => (
                    self.free(*body).iter().copied().filter(|it| !bound.contains(it)).collect(),
                    self.numeration(*body),
                ),
                Shape::Renamed(body, names) => (names.clone(), self.numeration(*body)),
            };
            self.work += free.len();
            free.sort_unstable();
            free.dedup();
            free.shrink_to_fit();
            self.free.push(free);
            self.numerations.push(numeration);
        }
        Formula(2 * index as u32)
    }

    /// `sum == 0` or `sum <= 0`, in lowest terms and with a positive first coefficient.
    pub fn linear(&mut self, relation: Relation, mut sum: Linear) -> Formula {
        if !sum.is_exact() {
            // Deciding it is an error. It differs from every other, so that no two cancel out.
            sum.constant = i128::MAX - self.shapes.len() as i128;
            return self.intern(Shape::Linear(relation, sum));
        }
        let is_equation = relation == Relation::Equal;
        let Some(&(_, first)) = sum.terms.first() else {
            return Formula::of(sum.constant == 0 || sum.constant < 0 && !is_equation);
        };
        if first < 0 {
            let opposite = self.linear(relation, sum * -1 + i128::from(!is_equation));
            return opposite.negated_if(!is_equation);
        }
        let divisor = sum.terms.iter().fold(0, |divisor, term| gcd(divisor, term.1.abs()));
        let is_positive = sum.constant > 0 && sum.terms.iter().all(|term| term.1 > 0);
        if is_positive || is_equation && sum.constant % divisor != 0 {
            return Formula::FALSE;
        }
        sum.terms.iter_mut().for_each(|term| term.1 /= divisor);
        sum.constant = -(-sum.constant).div_euclid(divisor);
        self.intern(Shape::Linear(relation, sum))
    }

    pub fn equal(&mut self, left: Linear, right: Linear) -> Formula {
        self.linear(Relation::Equal, left - right)
    }

    pub fn at_most(&mut self, left: Linear, right: Linear) -> Formula {
        self.linear(Relation::AtMost, left - right)
    }

    pub fn less(&mut self, left: Linear, right: Linear) -> Formula {
        !self.at_most(right, left)
    }

    /// The numbers on the tracks of `set` are a member.
    pub fn set(&mut self, set: &Arc<Automaton>) -> Formula {
        let index = self.sets.iter().position(|known| known == set).unwrap_or_else(|| {
            self.sets.push(set.clone());
            self.sets.len() - 1
        });
        self.intern(Shape::Set(index))
    }

    /// `formula` with `name(variable)` for each free variable.
    pub fn renamed(&mut self, formula: Formula, name: impl Fn(Track) -> Track) -> Formula {
        let (body, old) = match self.shape(formula) {
            Shape::Renamed(body, names) => (*body, &names[..]),
            _ => (formula.negated_if(formula.is_negated()), self.free(formula)),
        };
        let names: Vec<_> = old.iter().map(|&variable| name(variable)).collect();
        let is_same = names == self.free(body);
        let renamed = if is_same { body } else { self.intern(Shape::Renamed(body, names)) };
        renamed.negated_if(formula.is_negated())
    }

    /// The formulas whose conjunction this is.
    pub fn conjuncts(&self, formula: Formula) -> Vec<Formula> {
        match self.shape(formula) {
            Shape::And(all) if !formula.is_negated() => all.clone(),
            _ => vec![formula],
        }
    }

    /// The sizes of the coefficients in `formula`, outside its quantifiers.
    pub fn coefficients(&self, formula: Formula) -> Vec<i128> {
        let mut seen = Numbering::from_iter([formula.index()]);
        let (mut coefficients, mut done) = (Vec::new(), 0);
        while let Some(&index) = seen.get_index(done) {
            match &self.shapes[index] {
                Shape::Linear(_, sum) => coefficients.extend(sum.terms.iter().map(|it| it.1.abs())),
                Shape::And(all) => seen.extend(all.iter().map(|it| it.index())),
                Shape::Renamed(body, _) => seen.extend([body.index()]),
                Shape::Set(_) | Shape::Exists(..) => {}
            }
            done += 1;
        }
        coefficients
    }

    pub fn and(&mut self, all: impl IntoIterator<Item = Formula>) -> Formula {
        let mut all: Vec<_> = all.into_iter().flat_map(|it| self.conjuncts(it)).collect();
        all.sort_unstable();
        all.dedup();
        let is_denied = |&one: &Formula| {
            self.conjuncts(!one).iter().all(|other| all.binary_search(other).is_ok())
        };
        match all[..] {
            _ if all.iter().any(is_denied) => Formula::FALSE,
            [only] => only,
            _ => self.intern(Shape::And(all)),
        }
    }

    /// What all of `any` have in common, and the rest of each.
    pub fn factor(&mut self, any: &[Formula]) -> (Formula, Vec<Formula>) {
        let lists: Vec<_> = any.iter().map(|&it| self.conjuncts(it)).collect();
        let mut common = lists.first().cloned().unwrap_or_default();
        common.retain(|it| lists.iter().all(|list| list.contains(it)));
        let mut rest = |list: Vec<_>| self.and(list.into_iter().filter(|it| !common.contains(it)));
        let rests = lists.into_iter().map(&mut rest).collect();
        (self.and(common), rests)
    }

    pub fn or(&mut self, any: impl IntoIterator<Item = Formula>) -> Formula {
        let any: Vec<_> = any.into_iter().filter(|&it| it != Formula::FALSE).collect();
        let (common, rests) = self.factor(&any);
        let none = self.and(rests.into_iter().map(Not::not));
        self.and([common, !none])
    }
}

pub(crate) fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
