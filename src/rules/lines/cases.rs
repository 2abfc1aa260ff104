//! Splits a move into runs: options along one direction, between two ends.
//!
//! Take the option `a - 1 - t` on the condition `0 <= t < a and t != 4 and (1 + t) % 2`.
//!
//! 1. Each comparison, `min` or choice that involves a counter gives two cases, and leaves a linear
//!    fact in each. Here `t < 4` and `t > 4` survive.
//! 2. A quotient gives a case for each remainder. Here `t = 2 * u` survives. An item of a constant
//!    list gives a case for each evenly spaced stretch of the list.
//! 3. Where two counters are tied together, one that has only a few values gives a case for each.
//! 4. The facts bound the counter that is left. So one run is `a - 1 - 2 * u` for `u` from 0 to
//!    `min(1, (a - 1) // 2)`, and the other starts at 3.

use super::NotLinear;
use super::formula::{Atom, Counters, FALSE, Formula, Formulas, TRUE};
use super::operations::Operator;
use crate::rules::ir::Binary;

/// More lines than this would be no faster than a search.
pub const MOST_RUNS: usize = 256;

pub struct Run {
    /// Whether the position has any of these options.
    pub guard: Formula,
    option: Vec<Formula>,
    /// The counter that the option depends on, with its least and its greatest value.
    counter: Option<(Atom, [Option<Formula>; 2])>,
}

impl Run {
    /// The first option (0) or the last (1).
    pub fn end(&self, side: usize, f: &mut Formulas) -> Result<Vec<Formula>, NotLinear> {
        let mut option = self.option.clone();
        if let Some((counter, bounds)) = self.counter {
            f.replace(counter, bounds[side].ok_or(NotLinear)?, &mut option);
        }
        Ok(option)
    }

    pub fn direction(&self, f: &Formulas) -> impl Iterator<Item = i64> {
        self.option.iter().map(|&x| self.counter.map_or(0, |(counter, _)| f.factor(x, counter)))
    }
}

#[derive(Clone)]
struct Case {
    condition: Formula,
    option: Vec<Formula>,
    /// Each is at least 0, and linear in the counters.
    facts: Vec<Formula>,
}

pub fn runs(
    condition: Formula,
    option: &[Formula],
    f: &mut Formulas,
) -> Result<Vec<Run>, NotLinear> {
    const MOST_CASES: usize = 4096;
    let mut open = vec![Case { condition, option: option.to_vec(), facts: Vec::new() }];
    let mut runs = Vec::new();
    for _ in 0..MOST_CASES {
        let Some(case) = open.pop() else { return Ok(runs) };
        if runs.len() > MOST_RUNS || !f.is_in_bounds() {
            break;
        } else if case.condition == FALSE {
            continue;
        }
        let mut formulas = std::iter::once(&case.condition).chain(&case.option);
        if let Some(atom) = formulas.find_map(|&formula| f.first_nonlinear(formula)) {
            open.extend(case.split(atom, f)?);
        } else if case.is_tangled(f) {
            open.extend(case.untangle(f)?);
        } else {
            runs.extend(Some(case.into_run(f)).filter(|run| run.guard != FALSE));
        }
    }
    Err(NotLinear)
}

fn each(counters: Counters) -> impl Iterator<Item = Atom> {
    (0..Counters::BITS as usize)
        .filter(move |number| counters >> number & 1 == 1)
        .map(Atom::Counter)
}

impl Case {
    fn with(&self, old: Atom, new: Formula, f: &mut Formulas) -> Self {
        let mut case = self.clone();
        let formulas = case.option.iter_mut().chain(&mut case.facts);
        f.replace(old, new, formulas.chain([&mut case.condition]));
        case.facts.iter_mut().for_each(|fact| *fact = f.in_lowest_terms(*fact));
        if case.facts.iter().any(|&fact| f.constant(fact).is_some_and(|it| it < 0)) {
            case.condition = FALSE;
        }
        case
    }

    /// The cases in which `atom` is linear.
    fn split(&self, atom: Atom, f: &mut Formulas) -> Result<Vec<Self>, NotLinear> {
        const MOST_REMAINDERS: i64 = 256;
        let (test, results) = match atom {
            Atom::IsNatural(x) => (x, [TRUE, FALSE]),
            Atom::Min(x, y) => (f.add(y, -1, x), [x, y]),
            Atom::Select(condition, x, y) => (f.add(condition, -1, TRUE), [x, y]),
            Atom::Quotient(x, divisor) => {
                let counter = each(f.counters(x)).next().ok_or(NotLinear)?;
                let common = Binary::Gcd.apply(f.factor(x, counter), divisor).ok_or(NotLinear)?;
                let (modulus, old) = (divisor / common, f.of(counter));
                let case = |remainder| {
                    let remainder = f.int(remainder);
                    self.with(counter, f.add(remainder, modulus, old), f)
                };
                let cases = (modulus <= MOST_REMAINDERS).then(|| (0..modulus).map(case).collect());
                return cases.ok_or(NotLinear);
            }
            Atom::Apply(Operator::Load, address, _) => return self.stretches(atom, address, f),
            _ => return Err(NotLinear),
        };
        let (test, minus_one) = (f.in_lowest_terms(test), f.int(-1));
        let sides = [test, f.add(minus_one, -1, test)];
        let is_implied = sides.map(|side| self.implies(side, f));
        let case = |side: usize| {
            let mut case = self.with(atom, results[side], f);
            case.facts.extend((!is_implied[side]).then_some(sides[side]));
            case
        };
        Ok((0..2).filter(|side| !is_implied[1 - side]).map(case).collect())
    }

    /// Whether some one fact shows that `formula` is at least 0.
    fn implies(&self, formula: Formula, f: &Formulas) -> bool {
        let linear = f.linear(formula);
        let mut facts = self.facts.iter().map(|&fact| f.linear(fact));
        facts.any(|fact| fact.terms == linear.terms && fact.constant <= linear.constant)
    }

    /// The cases in which `item`, the constant at `address`, is linear in that.
    fn stretches(
        &self,
        item: Atom,
        address: Formula,
        f: &mut Formulas,
    ) -> Result<Vec<Self>, NotLinear> {
        let (data, mut end, mut cases) = (f.data.clone(), 0, Vec::new());
        while end < data.len() {
            if cases.len() > MOST_RUNS || !f.is_in_bounds() {
                return Err(NotLinear);
            }
            let start = end;
            let mut steps = data[start..].windows(2).map(|pair| pair[1].checked_sub(pair[0]));
            let step = steps.clone().next().flatten().unwrap_or(0);
            end += 1 + steps.by_ref().take_while(|&it| it == Some(step)).count();
            // An address beyond the data is never read, but it too must fall in some case.
            let (offset, last) = (f.add(address, -(start as i64), TRUE), f.int(end as i64 - 1));
            let room = f.add(last, -1, address);
            let facts = [(start > 0).then_some(offset), (end < data.len()).then_some(room)];
            let is_refuted = |fact| {
                let minus_one = f.int(-1);
                let opposite = f.add(minus_one, -1, fact);
                self.implies(opposite, f)
            };
            if !facts.into_iter().flatten().any(is_refuted) {
                let first = f.int(data[start]);
                let mut case = self.with(item, f.add(first, step, offset), f);
                case.facts.extend(facts.into_iter().flatten());
                cases.push(case);
            }
        }
        Ok(cases)
    }

    fn option_counters(&self, f: &Formulas) -> Counters {
        self.option.iter().fold(0, |all, &x| all | f.counters(x))
    }

    /// Whether the option or some fact has several counters.
    fn is_tangled(&self, f: &Formulas) -> bool {
        let facts = self.facts.iter().map(|&fact| f.counters(fact));
        facts.chain([self.option_counters(f)]).any(|counters| counters.count_ones() > 1)
    }

    /// Finds the fact with the lowest constant ceiling, and solves it for a counter at each value.
    fn untangle(&self, f: &mut Formulas) -> Result<Vec<Self>, NotLinear> {
        let mut choices = Vec::new();
        for &fact in &self.facts {
            let mut counters = each(f.counters(fact));
            let Some(counter) = counters.find(|&it| f.factor(fact, it).abs() == 1) else {
                continue;
            };
            for &other in &self.facts {
                let sum = f.add(fact, 1, other);
                choices.extend(f.constant(sum).map(|ceiling| (ceiling, fact, counter)));
            }
        }
        let best = choices.into_iter().min_by_key(|choice| choice.0);
        let (ceiling, fact, counter) =
            best.filter(|it| it.0 < MOST_RUNS as i64).ok_or(NotLinear)?;
        let (sign, old) = (f.factor(fact, counter), f.of(counter));
        let at_zero = f.add(old, -sign, fact);
        let case = |value| self.with(counter, f.add(at_zero, sign * value, TRUE), f);
        Ok((0..=ceiling).map(case).collect())
    }

    fn into_run(self, f: &mut Formulas) -> Run {
        let (moving, mut guard) = (self.option_counters(f), self.condition);
        let mut counters = moving;
        for &fact in &self.facts {
            counters |= f.counters(fact);
            if f.counters(fact) == 0 {
                let holds = f.of(Atom::IsNatural(fact));
                guard = f.both(guard, holds);
            }
        }
        let mut counter = None;
        for each_counter in each(counters) {
            let bounds = self.bounds(each_counter, f);
            if let [Some(least), Some(greatest)] = bounds {
                let has_values = f.at_least(greatest, least, 0);
                guard = f.both(guard, has_values);
            }
            if each(moving).next() == Some(each_counter) {
                counter = Some((each_counter, bounds));
            }
        }
        Run { guard, option: self.option, counter }
    }

    /// The least and the greatest value that the facts allow.
    fn bounds(&self, counter: Atom, f: &mut Formulas) -> [Option<Formula>; 2] {
        // `factor * counter + rest >= 0` bounds the counter, or its negative, by `rest // |factor|`.
        let (mut ceilings, own) = ([None; 2], f.of(counter));
        for &fact in &self.facts {
            let factor = f.factor(fact, counter);
            if factor != 0 {
                let rest = f.add(fact, -factor, own);
                let new = f.of(Atom::Quotient(rest, factor.abs()));
                let ceiling = &mut ceilings[usize::from(factor < 0)];
                *ceiling = Some(ceiling.map_or(new, |old| f.of(Atom::Min(old, new))));
            }
        }
        [ceilings[0].map(|negative| f.times(-1, negative)), ceilings[1]]
    }
}
