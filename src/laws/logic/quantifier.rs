//! "There exists", pushed as far into a formula as it will go, since each track costs states.

use super::{Formula, Linear, Logic, Shape};
use crate::base::stack::with_room;
use crate::laws::automata::{Map, Relation, Track};

impl Logic {
    const MAX_SHAPES_TO_PUSH: usize = 100_000;
    /// For one quantifier, in the units of [`Logic::work`]: some tens of milliseconds.
    const MAX_WORK_TO_PUSH: usize = 1 << 21;

    /// Some natural numbers for the `bound` variables make `body` true.
    pub fn exists(&mut self, bound: &[Track], body: Formula) -> Formula {
        self.end_of_pushing = self.work + Self::MAX_WORK_TO_PUSH;
        self.quantify(bound, body)
    }

    fn quantify(&mut self, bound: &[Track], body: Formula) -> Formula {
        let mut bound = bound.to_vec();
        bound.retain(|variable| self.free(body).contains(variable));
        if bound.is_empty() {
            return body;
        }
        // Pushing only saves work, and must not become the greater part of it.
        if self.shapes.len() > Self::MAX_SHAPES_TO_PUSH || self.work > self.end_of_pushing {
            return self.intern(Shape::Exists(bound, body));
        }
        let key = (bound, body);
        if let Some(&known) = self.quantified.get(&key) {
            return known;
        }
        let pushed = with_room(|| self.push(&key.0, body));
        self.quantified.insert(key, pushed);
        pushed
    }

    fn push(&mut self, bound: &[Track], body: Formula) -> Formula {
        if body.is_negated() && matches!(self.shape(body), Shape::And(_)) {
            let any = self.conjuncts(!body).into_iter().map(|it| self.quantify(bound, !it));
            let any: Vec<_> = any.collect();
            return self.or(any);
        }
        let all = self.conjuncts(body);
        self.work += bound.len() * all.iter().map(|&it| self.free(it).len()).sum::<usize>();
        if let Some(solved) = bound.iter().find_map(|&variable| self.solve(variable, &all, body)) {
            return self.quantify(bound, solved);
        }
        // Bucket elimination: take the variable that meets the fewest others, with every conjunct
        // that has only those.
        let neighbours = |variable: &Track| {
            let lists = all.iter().map(|&it| self.free(it)).filter(|it| it.contains(variable));
            let mut met: Vec<_> = lists.flatten().copied().collect();
            met.sort_unstable();
            met.dedup();
            met
        };
        let met = bound.iter().map(neighbours).min_by_key(Vec::len).expect("one is bound");
        let (inner, mut outer): (Vec<_>, Vec<_>) = all.iter().partition(|&&it| {
            let free = self.free(it);
            free.iter().all(|it| met.contains(it)) && free.iter().any(|it| bound.contains(it))
        });
        let is_inner = |variable: &Track| outer.iter().all(|&it| !self.free(it).contains(variable));
        let (first, later): (Vec<_>, Vec<_>) = bound.iter().copied().partition(is_inner);
        let inner = self.and(inner);
        outer.push(if all.len() > 1 && inner != body && self.conjuncts(inner).len() == 1 {
            self.quantify(&first, inner)
        } else {
            self.intern(Shape::Exists(first, inner))
        });
        let rest = self.and(outer);
        self.quantify(&later, rest)
    }

    /// `body` without `variable`, if one of its conjuncts is an equation that gives it.
    fn solve(&mut self, variable: Track, all: &[Formula], body: Formula) -> Option<Formula> {
        let solution = |&conjunct: &Formula| match self.shape(conjunct) {
            Shape::Linear(Relation::Equal, sum) if !conjunct.is_negated() => {
                let sign = Some(sum.coefficient(variable)).filter(|it| it.abs() == 1)?;
                Some(Linear::variable(variable) - sum.clone() * sign)
            }
            _ => None,
        };
        let by = all.iter().filter_map(solution).min_by_key(|by| by.terms.len())?;
        let rest = self.substituted(body, variable, &by, &mut Map::default())?;
        let is_natural = self.at_most(Linear::default(), by);
        Some(self.and([rest, is_natural]))
    }

    /// `formula` with `by` for `variable`, unless a set would get a sum or a quantifier catch it.
    fn substituted(
        &mut self,
        formula: Formula,
        variable: Track,
        by: &Linear,
        done: &mut Map<Formula, Formula>,
    ) -> Option<Formula> {
        if !self.free(formula).contains(&variable) {
            return Some(formula);
        }
        if formula.is_negated() {
            return Some(!self.substituted(!formula, variable, by, done)?);
        }
        if let Some(&known) = done.get(&formula) {
            return Some(known);
        }
        let result = match self.shape(formula).clone() {
            Shape::Linear(relation, sum) => self.linear(relation, sum.substituted(variable, by)),
            Shape::And(all) => {
                let all = all
                    .into_iter()
                    .map(|it| with_room(|| self.substituted(it, variable, by, done)));
                let all: Vec<_> = all.collect::<Option<_>>()?;
                self.and(all)
            }
            Shape::Exists(bound, _) if by.variables().any(|it| bound.contains(&it)) => return None,
            Shape::Exists(bound, body) => {
                let body = self.substituted(body, variable, by, done)?;
                self.quantify(&bound, body)
            }
            Shape::Set(_) | Shape::Renamed(..) => {
                let other = by.as_variable()?;
                self.renamed(formula, |it| if it == variable { other } else { it })
            }
        };
        done.insert(formula, result);
        Some(result)
    }
}
