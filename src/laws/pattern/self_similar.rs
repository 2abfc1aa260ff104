//! Rules that tie the terms kn + r of a sequence to its n-th term, such as g(2n + 1) = g(n).

use std::sync::Arc;

use super::sample::surprisal;
use super::{Law, Quantity, Recurrence, Series, Subject, signed};
use crate::base::{Budget, Result};

/// g(base n + residue) = factor g(n + lead) + slope n + offset, for n from `first` on.
#[derive(Clone, Default)]
pub(crate) struct SelfSimilar {
    pub(super) base: i64,
    pub(super) residue: i64,
    pub(super) lead: i64,
    pub(super) factor: i64,
    pub(super) slope: i64,
    pub(super) offset: i64,
    pub(super) first: i64,
    /// Whether the table has terms of this residue before the first that the rule covers.
    pub(super) has_exceptions: bool,
    pub(super) is_truth: bool,
    /// This rule with those of the other residues, where it stands for them all.
    pub whole: Option<Arc<Recurrence>>,
}

impl SelfSimilar {
    fn right_side(&self, term: impl Fn(&str) -> String, n: &str) -> String {
        let multiple =
            |factor, text: String| if factor == 1 { text } else { format!("{factor} * {text}") };
        let recursive = || multiple(self.factor, term(&format!("{n}{}", signed(self.lead))));
        let linear =
            || if self.slope == 1 { n.to_owned() } else { format!("{n} * {}", self.slope) };
        let mut terms = Vec::from_iter((self.factor != 0).then(recursive));
        terms.extend((self.slope != 0).then(linear));
        match (terms.is_empty(), self.is_truth) {
            (true, true) => if self.offset == 0 { "False" } else { "True" }.to_owned(),
            (true, false) => self.offset.to_string(),
            (false, _) => format!("{}{}", terms.join(" + "), signed(self.offset)),
        }
    }

    /// The rule as a book would write it.
    pub fn equation(&self) -> String {
        let right = self.right_side(|at| format!("g({at})"), "n");
        format!("g({}n{}) = {right}", self.base, signed(self.residue))
    }

    pub(super) fn claim(&self, n: &str, subject: Subject<'_>) -> String {
        let Self { base, residue, first, .. } = self;
        let early = if self.has_exceptions {
            format!("{n} < {} or ", base * first + residue)
        } else {
            String::new()
        };
        let right = self.right_side(|at| subject(&[at.to_owned()]), &format!("{n} // {base}"));
        format!("{early}{n} % {base} != {residue} or {} == {right}", subject(&[n.to_owned()]))
    }
}

/// How many of the first terms may break a rule.
const MAX_EXCEPTIONS: i64 = 2;

pub(super) fn detect(series: &Series<'_>, budget: &Budget) -> Result<Vec<Law>> {
    // A periodic sequence obeys many such rules, and the values' rules say more than the outcomes'.
    let is_known = |law: &Law, of| {
        matches!(law, Law::SelfSimilar(_)) || matches!(law, Law::Period(_)) && of == series.of
    };
    let Some([side]) =
        series.sides.filter(|_| !series.found.iter().any(|found| is_known(&found.law, found.of)))
    else {
        return Ok(Vec::new());
    };
    for base in 2..=5 {
        budget.poll()?;
        let rules: Vec<_> = (0..base)
            .filter_map(|residue| rule(series, *side.start(), *side.end(), base, residue))
            .collect();
        if rules.iter().any(|rule| rule.factor != 0) {
            return Ok(rules.into_iter().map(Law::SelfSimilar).collect());
        }
    }
    Ok(Vec::new())
}

fn rule(series: &Series<'_>, start: i64, end: i64, base: i64, residue: i64) -> Option<SelfSimilar> {
    let is_truth = series.of == Quantity::Outcome;
    let g = |n: i64| series.numbers[(n - start) as usize];
    let (least, last) = (start.max(0), (end - residue).div_euclid(base));
    if last < least.saturating_add(MAX_EXCEPTIONS + 12) {
        return None;
    }
    let forms = [
        (0, 0, 0),
        (0, 0, 1),
        (0, 0, 2),
        (1, 0, 0),
        (1, 1, 0),
        (2, 0, 0),
        (2, 1, 0),
        (1, 0, 1),
        (base, 0, 0),
    ];
    let mut forms =
        forms.into_iter().filter(|&(factor, _, slope)| !is_truth || factor <= 1 && slope == 0);
    forms.find_map(|(factor, lead, slope)| {
        let rest = |n: i64| {
            i128::from(g(base * n + residue))
                - i128::from(factor) * i128::from(g(n + lead))
                - i128::from(slope * n)
        };
        let offset = i64::try_from(rest(last))
            .ok()
            .filter(|&offset| offset == 0 || !is_truth || factor == 0)?;
        let first = (least..=last)
            .rev()
            .find(|&n| rest(n) != offset.into())
            .map_or(least, |broken| broken + 1);
        let is_significant =
            || factor == 0 || surprisal((first..=last).map(|n| g(base * n + residue))) >= 20.0;
        let has_exceptions = base * (first - 1) + residue >= start;
        (first <= least + MAX_EXCEPTIONS && is_significant()).then_some(SelfSimilar {
            base,
            residue,
            lead,
            factor,
            slope,
            offset,
            first,
            has_exceptions,
            is_truth,
            whole: None,
        })
    })
}
