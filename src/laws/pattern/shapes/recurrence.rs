//! P-positions that follow a linear recurrence, as the Fibonacci numbers do in Fibonacci Nim.

use crate::laws::pattern::formula::{Formula, Precedence, listed};
use crate::laws::pattern::probe::Probe;

/// Each term is `last` times the one before, plus `early` times the one `order` before, plus `constant`.
#[derive(Clone, Copy)]
struct Recurrence {
    order: usize,
    last: i128,
    early: i128,
    constant: i128,
}

/// A set with more members than this does not grow exponentially within reach.
const MAX_TERMS: usize = 200;

pub(super) fn propose(probe: &Probe<'_>) -> Option<Formula> {
    let [n] = &probe.vocabulary.coordinates[..] else { return None };
    if probe.vocabulary.list.is_some() {
        return None;
    }
    let losing = probe.region().filter(|&(_, losing)| losing != 0 && probe.is_truth());
    let terms: Vec<i128> = losing.map(|(point, _)| point[0].into()).take(MAX_TERMS + 1).collect();
    if terms.len() > MAX_TERMS {
        return None;
    }
    let shapes = (1..=6).flat_map(|order| {
        (1..=6).flat_map(move |last| (-1..=3).map(move |early| (order, last, early)))
    });
    // Growth must be exponential, or testing a large n would take for ever.
    let shapes =
        shapes.filter(|&(order, last, early)| (order == 1) == (early == 0) && last + early >= 2);
    let mut recurrences =
        shapes.filter(|&(order, ..)| terms.len() >= order + 3).map(|(order, last, early)| {
            let constant = terms[order] - last * terms[order - 1] - early * terms[0];
            Recurrence { order, last, early, constant }
        });
    let recurrence = recurrences.find(|rule| {
        terms
            .windows(rule.order + 1)
            .all(|run| rule.next(&run[..rule.order]) == Some(run[rule.order]))
    })?;
    Some(recurrence.membership(n, &terms[..recurrence.order], probe))
}

impl Recurrence {
    fn next(self, window: &[i128]) -> Option<i128> {
        self.last
            .checked_mul(window[self.order - 1])?
            .checked_add(self.early.checked_mul(window[0])?)?
            .checked_add(self.constant)
    }

    /// The rule, with `term(k)` as the text of the term k places before.
    fn written(self, term: impl Fn(usize) -> String) -> Formula {
        let multiple =
            |places, factor: i128| Formula::coordinate(0, &term(places)).with("*", factor.abs());
        let sum = match self.early {
            0 => multiple(1, self.last),
            early => multiple(1, self.last)
                .infix(if early > 0 { "+" } else { "-" }, &multiple(self.order, early)),
        };
        sum.with("+", self.constant)
    }

    fn membership(self, n: &Formula, start: &[i128], probe: &Probe<'_>) -> Formula {
        let mut terms = start.to_vec();
        while let Some(next) = self
            .next(&terms[terms.len() - self.order..])
            .filter(|&next| next > terms[terms.len() - 1])
        {
            terms.push(next);
            if terms.len() > 10 * MAX_TERMS {
                break;
            }
        }
        let t = probe.vocabulary.fresh("t");
        let step = self.written(|places| format!("{t}[-{places}]"));
        let windows = format!(
            "accumulate(count(), lambda {t}, _: (*{t}[1:], {step}), initial=[{}])",
            listed(start)
        );
        let text = format!("{n} == next({t}[0] for {t} in {windows} if {t}[0] >= {n})");
        let rule = self.written(|places| format!("p(k - {places})"));
        let gloss = format!(
            "the P-positions {}, ... follow p(k) = {rule}",
            listed(terms.iter().take(self.order + 5))
        );
        let is_member = move |n: i128| {
            (terms.last() >= Some(&n)).then(|| terms.binary_search(&n).is_ok().into())
        };
        n.map(text, Precedence::Comparison, self.order as u32 + 2, is_member).glossed(gloss)
    }
}
