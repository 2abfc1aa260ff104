//! Laws with a quadratic irrational in them: Beatty sequences (Wythoff), and lines of such a slope
//! (Euclid). They are written with `isqrt`, so that they are exact at any size.

use std::fmt;

use crate::laws::pattern::formula::{Formula, Precedence};
use crate::laws::pattern::probe::Probe;
use crate::laws::pattern::vocabulary::{distance, largest, smallest};

/// (p + √d) / q.
#[derive(Clone, Copy)]
struct Surd {
    p: i128,
    d: i128,
    q: i128,
}

impl Surd {
    /// The positive ones with small terms that lie between `low` and `high`, simplest first.
    fn between(low: f64, high: f64) -> impl Iterator<Item = Self> {
        let radicands = (2..=40i128).filter(|d| d.isqrt().pow(2) != *d);
        let terms = radicands.flat_map(|d| (1..=8).map(move |q| (d, q)));
        let surds = terms.flat_map(move |(d, q)| {
            let numerator = |x: f64| (x * q as f64 - (d as f64).sqrt()).clamp(-9.0, 9.0);
            (numerator(low.max(0.0)).ceil() as i128..=numerator(high).floor() as i128)
                .filter(|p| p.abs() < 9)
                .map(move |p| Self { p, d, q })
        });
        let mut surds: Vec<_> = surds.collect();
        surds.sort_by_key(|surd| surd.d + 2 * (surd.q + surd.p.abs()));
        surds.into_iter()
    }

    /// ⌊x (p + √d) / q⌋, for x that is not negative.
    fn times(self, x: i128) -> Option<i128> {
        let root = x.checked_mul(x)?.checked_mul(self.d)?.isqrt();
        (x >= 0).then(|| (self.p * x + root).div_euclid(self.q))
    }

    fn floor_of(self, x: &Formula) -> Formula {
        let root = format!("isqrt({} * {} ** 2)", self.d, x.as_operand(Precedence::Atom));
        let multiple = x.with("*", self.p.abs()).as_operand(Precedence::Product);
        let sum = match self.p {
            0 => root,
            1.. => format!("({multiple} + {root})"),
            _ => format!("({root} - {multiple})"),
        };
        let text = if self.q == 1 { sum } else { format!("{sum} // {}", self.q) };
        let gloss =
            format!("{text} is {} times {self}, rounded down", x.as_operand(Precedence::Atom));
        x.map(text, Precedence::Product, 3, move |x| self.times(x)).glossed(gloss)
    }
}

impl fmt::Display for Surd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { p: 1, d: 5, q: 2 } => f.write_str("the golden ratio"),
            Self { p, d, q } => write!(f, "({p} + sqrt({d})) / {q}"),
        }
    }
}

pub(super) fn propose(probe: &Probe<'_>) -> Option<Formula> {
    match (&probe.vocabulary.coordinates[..], probe.is_truth()) {
        ([n], true) => beatty_set(probe, n),
        ([n], false) => {
            let (point, value) = probe.region().last()?;
            near(value, point[0].into())
                .map(|surd| surd.floor_of(n))
                .find(|formula| probe.fits(formula))
        }
        (pair @ [a, b], true) => {
            let axes =
                [[smallest(pair), largest(pair)], [a.clone(), b.clone()], [b.clone(), a.clone()]];
            beatty_pairs(probe, &axes[0][0], &distance(a, b))
                .or_else(|| axes.iter().find_map(|[x, y]| half_plane(probe, x, y)))
        }
        _ => None,
    }
}

/// The surds that, times `x`, round down to about `y`.
fn near(y: i128, x: i128) -> impl Iterator<Item = Surd> {
    Surd::between((y - 1) as f64 / x.max(1) as f64, (y + 2) as f64 / x.max(1) as f64)
}

/// n is some ⌊kα⌋ exactly when ⌊n / α⌋ is about to step up.
fn beatty_set(probe: &Probe<'_>, n: &Formula) -> Option<Formula> {
    let members = probe.region().map(|(_, losing)| losing).sum();
    let steps = |surd: Surd, [before, after]: [i128; 2]| {
        let formula =
            surd.floor_of(&n.with("+", after)).infix(">", &surd.floor_of(&n.with("+", before)));
        let mut formula = formula
            .glossed(format!("a Beatty sequence, in which the share of P-positions is {surd}"));
        formula.size = 5;
        formula
    };
    let surds = near(members, probe.region().len() as i128);
    surds
        .flat_map(|surd| [[0, 1], [1, 2], [-1, 0]].map(|offsets| steps(surd, offsets)))
        .find(|formula| probe.fits(formula))
}

/// P-positions (⌊kα⌋, ⌊kα⌋ + tk).
fn beatty_pairs(probe: &Probe<'_>, smaller: &Formula, gap: &Formula) -> Option<Formula> {
    let (far, _) = probe.region().filter(|&(_, losing)| losing != 0).last()?;
    let (height, width) = (smaller.at(far)?, gap.at(far)?);
    let formulas = (1..=6).filter(|t| width % t == 0).flat_map(|t| {
        near(height, width / t).map(move |surd| {
            let on_line = smaller.infix("==", &surd.floor_of(&gap.with("//", t)));
            if t == 1 { on_line } else { gap.with("%", t).with("==", 0).infix("and", &on_line) }
        })
    });
    formulas.into_iter().find(|formula| probe.fits(formula))
}

/// P-positions on one side of the line y = αx, perhaps with the diagonal left out.
fn half_plane(probe: &Probe<'_>, x: &Formula, y: &Formula) -> Option<Formula> {
    let [a, b] = &probe.vocabulary.coordinates[..] else { return None };
    let shapes = [("<=", 1, false), (">", 0, false), ("<=", 1, true)];
    shapes.into_iter().find_map(|(side, below, skips_diagonal)| {
        let (mut low, mut high) = (0.0f64, f64::INFINITY);
        for (point, losing) in probe.region().filter(|(at, _)| !skips_diagonal || at[0] != at[1]) {
            let slope = y.at(point)? as f64 / x.at(point)? as f64;
            if losing == below {
                low = low.max(slope)
            } else {
                high = high.min(slope)
            }
            if low >= high {
                return None;
            }
        }
        let mut formulas = Surd::between(low, high).map(|surd| {
            let bounded = y.infix(side, &surd.floor_of(x));
            if skips_diagonal { a.infix("!=", b).infix("and", &bounded) } else { bounded }
        });
        formulas.find(|formula| probe.fits(formula))
    })
}
