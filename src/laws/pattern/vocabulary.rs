//! The simple functions of the coordinates that formulas are made from.

use super::arithmetic;
use super::formula::{Formula, Precedence};
use super::lists::ListVocabulary;
use super::sample::Sample;
use crate::base::value::{gcd, nim_product};

pub(super) struct Vocabulary<'a> {
    names: &'a [String],
    pub list: Option<ListVocabulary<'a>>,
    /// All but the items of the list.
    pub coordinates: Vec<Formula>,
    /// The coordinates, and ways to combine them: sums, differences, extremes, bitwise operations.
    pub bases: Vec<Formula>,
    /// Functions of one coordinate, for each coordinate, in the same order for each.
    pub of_each: Vec<Vec<Formula>>,
    /// The same for functions of its factors and Fibonacci terms, if there are few coordinates.
    pub arithmetic: Vec<Vec<Formula>>,
    /// The bases and simple functions of them, simplest first.
    pub features: Vec<Formula>,
}

impl<'a> Vocabulary<'a> {
    /// With more coordinates than this, only all of them and alternate ones are combined.
    const ALL_SUBSETS: usize = 4;

    pub fn new(sample: &'a Sample) -> Self {
        let names = &sample.names[..];
        let bound = || ["x", "y"].map(|wanted| fresh(names, wanted));
        let list = sample.list.as_ref().map(|list| ListVocabulary { list, bound: bound() });
        let coordinate = |index| Formula::coordinate(index, &names[index]);
        let coordinates: Vec<_> = (0..sample.list.as_ref().map_or(names.len(), |list| list.start))
            .map(coordinate)
            .collect();
        let mut bases = coordinates.clone();
        bases.extend(list.iter().flat_map(ListVocabulary::bases));
        for group in Self::groups(&coordinates) {
            bases.extend([Formula::chain("+", &group), Formula::chain("^", &group)]);
            if group.len() == coordinates.len() {
                bases.extend([smallest(&group), largest(&group)]);
                bases.extend(["|", "&"].map(|symbol| Formula::chain(symbol, &group)));
            }
            if let [a, b] = &group[..] {
                bases.push(b.infix("-", a));
            }
        }
        if let [a, b] = &coordinates[..] {
            bases.extend(of_pair(a, b));
        }
        let of_each = coordinates
            .iter()
            .map(|x| functions_of(x).into_iter().chain((3..=12).map(|m| x.with("%", m))).collect())
            .collect();
        let mut features: Vec<_> = bases.iter().flat_map(functions_of).collect();
        // A rule such as "take at most k" shows as a remainder by another coordinate.
        for modulus in coordinates
            .iter()
            .filter(|_| coordinates.len() <= 3)
            .flat_map(|k| [k.clone(), k.with("+", 1)])
        {
            let others = bases
                .iter()
                .filter(|base| base.size == 0 || base.size == 1 && coordinates.len() == 3);
            features.extend(
                others.flat_map(|base| [base.infix("%", &modulus), base.infix("//", &modulus)]),
            );
        }
        features.extend(list.iter().flat_map(ListVocabulary::features));
        let few = coordinates.iter().filter(|_| coordinates.len() <= 2 && list.is_none());
        let arithmetic = few.map(|x| arithmetic::functions_of(x, &fresh(names, "p")));
        let arithmetic: Vec<_> = arithmetic.collect();
        features.extend(arithmetic.iter().flatten().cloned());
        features.sort_by_key(|feature| feature.size);
        Self { names, list, coordinates, bases, of_each, arithmetic, features }
    }

    /// The sets of two or more of `terms` that are worth combining.
    pub fn groups(terms: &[Formula]) -> Vec<Vec<Formula>> {
        let chosen = |keep: &dyn Fn(usize) -> bool| {
            (0..terms.len())
                .filter(|&index| keep(index))
                .map(|index| terms[index].clone())
                .collect()
        };
        let mut groups: Vec<Vec<_>> = if terms.len() <= Self::ALL_SUBSETS {
            (0..1 << terms.len()).map(|subset| chosen(&|index| subset >> index & 1 == 1)).collect()
        } else {
            vec![terms.to_vec(), chosen(&|index| index % 2 == 0), chosen(&|index| index % 2 == 1)]
        };
        groups.retain(|group| group.len() > 1);
        groups
    }

    /// A name for a bound variable that hides no coordinate.
    pub fn fresh(&self, wanted: &str) -> String {
        fresh(self.names, wanted)
    }
}

fn fresh(names: &[String], wanted: &str) -> String {
    let is_taken =
        |name: &str| names.iter().any(|it| it.split(['[', '(', ')']).any(|word| word == name));
    (0..)
        .map(|marks| format!("{wanted}{}", "_".repeat(marks)))
        .find(|name| !is_taken(name))
        .expect("names never run out")
}

pub(super) fn smallest(terms: &[Formula]) -> Formula {
    Formula::call_all("min", terms, |a, b| Some(a.min(b)))
}

pub(super) fn largest(terms: &[Formula]) -> Formula {
    Formula::call_all("max", terms, |a, b| Some(a.max(b)))
}

pub(super) fn distance(a: &Formula, b: &Formula) -> Formula {
    a.infix("-", b).call("abs", i128::checked_abs)
}

fn of_pair(a: &Formula, b: &Formula) -> Vec<Formula> {
    let shifted = |by| [a.with("+", by), b.with("+", by)];
    let product = |pair: [Formula; 2]| {
        Formula::call_all("nim_product", &pair, |a, b| {
            Some(nim_product(u64::try_from(a).ok()?.into(), u64::try_from(b).ok()?.into()) as i128)
        })
    };
    let gcd = |a: i128, b: i128| gcd(a, b).checked_abs();
    let pair = shifted(0);
    let squares = distance(&a.infix("*", a), &b.infix("*", b));
    let mut bases = vec![distance(a, b), a.infix("*", b), Formula::call_all("gcd", &pair, gcd)];
    bases.extend([
        largest(&pair).infix("//", &smallest(&pair)),
        squares.infix("//", &a.infix("*", b)),
    ]);
    bases.extend([0, -1, 1].map(|by| product(shifted(by))));
    bases.extend(["|", "^"].map(|symbol| Formula::chain(symbol, &shifted(-1))));
    bases
}

/// `x` itself comes first.
fn functions_of(x: &Formula) -> Vec<Formula> {
    let v2 = |x: &Formula| x.call("v2", |x| (x != 0).then(|| x.trailing_zeros().into()));
    let bits = x.method("bit_count", |x| Some(x.unsigned_abs().count_ones().into()));
    vec![
        x.clone(),
        x.with("%", 2),
        x.with("//", 2),
        v2(x),
        v2(&x.with("+", 1)),
        bits.with("%", 2),
        bits,
        x.method("bit_length", |x| Some((128 - x.unsigned_abs().leading_zeros()).into())),
        x.call("isqrt", i128::checked_isqrt),
        x.map(format!("{0} & -{0}", x.as_operand(Precedence::Atom)), Precedence::Bitwise, 2, |x| {
            Some(x & x.checked_neg()?)
        }),
        x.with("+", 1),
        x.with("+", -1),
    ]
}
