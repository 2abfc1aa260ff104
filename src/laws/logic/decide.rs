//! From a formula to the automaton of the tuples that satisfy it.

use std::sync::Arc;

use super::{Formula, Linear, Logic, Shape};
use crate::base::stack::with_room;
use crate::base::{Error, Result};
use crate::laws::automata::{Automaton, Connective, Effort, Numeration, Relation, Track};

impl Logic {
    /// Its tracks are among the free variables of `formula`.
    pub fn automaton(
        &mut self,
        formula: Formula,
        numeration: Numeration,
        effort: &mut Effort,
    ) -> Result<Arc<Automaton>> {
        if let Some(known) = self.decided.get(&(numeration, formula)) {
            return Ok(known.clone());
        }
        let automaton = with_room(|| self.construct(formula, numeration, effort))?;
        self.decided.insert((numeration, formula), automaton.clone());
        Ok(automaton)
    }

    fn construct(
        &mut self,
        formula: Formula,
        numeration: Numeration,
        effort: &mut Effort,
    ) -> Result<Arc<Automaton>> {
        effort.spend(1)?;
        let automaton = match self.shape(formula).clone() {
            Shape::Linear(relation, sum) if self.is_direct(formula) => {
                self.constraint(formula, relation, &sum, numeration, effort)?
            }
            _ if formula.is_negated() => {
                self.automaton(!formula, numeration, effort)?.complement(effort)?
            }
            Shape::Linear(..) => unreachable!("one that is not negated is direct"),
            Shape::Set(set) if self.sets[set].numeration() == numeration => {
                return Ok(self.sets[set].clone());
            }
            Shape::Set(set) => {
                let other = self.sets[set].numeration();
                return Err(Error::too_large(format!(
                    "one part needs digits in {other}, and another in {numeration}"
                )));
            }
            Shape::And(all) => self.conjunction(&all, numeration, effort)?,
            Shape::Exists(bound, body) => {
                self.automaton(body, numeration, effort)?.project(&bound, effort)?
            }
            Shape::Renamed(body, names) => {
                let automaton = self.automaton(body, numeration, effort)?;
                let old = self.free(body);
                automaton.renamed(|track| names[old.partition_point(|&it| it < track)], effort)?
            }
        };
        Ok(Arc::new(automaton))
    }

    /// The automaton in the numeration that `formula` needs, or else in base 2.
    pub fn decide(&mut self, formula: Formula, effort: &mut Effort) -> Result<Arc<Automaton>> {
        self.automaton(formula, self.numeration(formula).unwrap_or(Numeration::BINARY), effort)
    }

    pub fn is_satisfiable(&mut self, formula: Formula, effort: &mut Effort) -> Result<bool> {
        Ok(!self.is_empty(
            formula,
            self.numeration(formula).unwrap_or(Numeration::BINARY),
            effort,
        )?)
    }

    /// Whether nothing satisfies `formula`. A proof rests on such facts, so they are noted.
    pub fn is_empty(
        &mut self,
        formula: Formula,
        numeration: Numeration,
        effort: &mut Effort,
    ) -> Result<bool> {
        let is_empty = self.automaton(formula, numeration, effort)?.is_empty();
        if is_empty && formula != Formula::FALSE {
            self.refuted.push(formula);
        }
        Ok(is_empty)
    }

    /// Small values for these variables that satisfy `formula`.
    pub fn witness(
        &mut self,
        formula: Formula,
        variables: &[Track],
        effort: &mut Effort,
    ) -> Result<Option<Vec<u128>>> {
        if !self.is_satisfiable(formula, effort)? {
            return Ok(None);
        }
        let automaton = self.decide(formula, effort)?;
        let pick = |tuple: Vec<u128>| {
            let value = |it| automaton.tracks().binary_search(it).map_or(0, |index| tuple[index]);
            variables.iter().map(value).collect()
        };
        Ok(automaton.shortest()?.map(pick))
    }

    /// Whether its automaton is built without that of its negation.
    fn is_direct(&self, formula: Formula) -> bool {
        !formula.is_negated() || matches!(self.shape(formula), Shape::Linear(Relation::AtMost, _))
    }

    fn constraint(
        &mut self,
        formula: Formula,
        relation: Relation,
        sum: &Linear,
        numeration: Numeration,
        effort: &mut Effort,
    ) -> Result<Automaton> {
        // Constraints that differ only in their variables share the work.
        let terms = (0..).zip(&sum.terms).map(|(track, term)| (track, term.1)).collect();
        let model = Linear { terms, constant: sum.constant };
        if model != *sum {
            let model =
                self.intern(Shape::Linear(relation, model)).negated_if(formula.is_negated());
            let automaton = self.automaton(model, numeration, effort)?;
            return automaton.renamed(|track| sum.terms[track as usize].0, effort);
        }
        let sum = if formula.is_negated() { model * -1 + 1 } else { model };
        Automaton::linear(numeration, &sum.terms, relation, -sum.constant, effort)
    }

    fn conjunction(
        &mut self,
        all: &[Formula],
        numeration: Numeration,
        effort: &mut Effort,
    ) -> Result<Automaton> {
        let mut factors = Vec::new();
        for &conjunct in all {
            let is_direct = self.is_direct(conjunct);
            let automaton = self.automaton(conjunct.negated_if(!is_direct), numeration, effort)?;
            factors
                .push((automaton, if is_direct { Connective::AND } else { Connective::AND_NOT }));
        }
        let mut product = Automaton::constant(numeration, true);
        while !product.is_empty() {
            // Next is what adds the fewest tracks, and then what rules out most.
            let cost = |(factor, connective): &(Arc<Automaton>, Connective)| {
                let added = factor.tracks().iter().filter(|it| !product.tracks().contains(it));
                let is_loose = *connective != Connective::AND || factor.sink(true).is_some();
                (added.count() + 2 * usize::from(is_loose), factor.states())
            };
            let Some(next) = (0..factors.len()).min_by_key(|&index| cost(&factors[index])) else {
                break;
            };
            let (factor, connective) = factors.swap_remove(next);
            let is_first = factors.len() + 1 == all.len() && connective == Connective::AND;
            product = if is_first {
                Arc::unwrap_or_clone(factor)
            } else {
                product.combine(&factor, connective, effort)?
            };
        }
        Ok(product)
    }
}
