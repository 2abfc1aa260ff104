//! Formulas in the language of MONA (Klarlund and Møller), which decides them with automata of its own.
//!
//! There a number is the set of the places of its 1 bits, and addition is spelt out with carries.

use std::fmt::Write;

use super::{Formula, Linear, Logic, Shape};
use crate::base::stack::with_room;
use crate::base::{Error, Result};
use crate::laws::automata::{Automaton, Map, Numeration, Relation, Track};

const PRELUDE: &str = "\
# Run `mona -q FILE`. It says \"Formula is valid\" if every fact at the end is true.
ws1s;
pred plus(var2 A, var2 B, var2 S) = ex2 C: 0 notin C & all1 p:
  (p + 1 in C <=> (p in A & p in B | p in A & p in C | p in B & p in C))
  & (p in S <=> ((p in A <=> p in B) <=> p in C));
pred at_most(var2 A, var2 B) = ex2 D: plus(A, D, B);
";

/// A program for MONA, which says that nothing satisfies some formulas.
#[derive(Default)]
pub(crate) struct Mona {
    predicates: String,
    count: usize,
    /// The predicate of each shape of the present logic.
    names: Map<usize, usize>,
    facts: Vec<String>,
    has_other_numeration: bool,
    is_unwanted: bool,
}

impl Mona {
    /// One that keeps nothing.
    pub fn unwanted() -> Self {
        Self { is_unwanted: true, ..Self::default() }
    }

    /// Adds, under a heading, the formulas that `logic` has refuted since it was last asked.
    pub fn add(&mut self, heading: &str, logic: &mut Logic) {
        self.names.clear();
        let mut refuted = std::mem::take(&mut logic.refuted);
        refuted.retain(|_| !self.is_unwanted);
        refuted.sort_unstable();
        refuted.dedup();
        for (index, formula) in refuted.into_iter().enumerate() {
            let lead = if index == 0 { format!("# {heading}\n") } else { String::new() };
            let body = self.call(formula, logic.free(formula), logic);
            self.facts.push(format!("{lead}~{};\n", exists(logic.free(formula), &body)));
        }
    }

    pub fn program(&self) -> Result<String> {
        if self.has_other_numeration {
            return Err(Error::input(
                "MONA knows only base 2, and this proof needs another numeration",
            ));
        }
        Ok(format!("{PRELUDE}{}true;\n{}", self.predicates, self.facts.concat()))
    }

    /// `formula` with `arguments` for its free variables.
    fn call(&mut self, formula: Formula, arguments: &[Track], logic: &Logic) -> String {
        let name = match self.names.get(&formula.index()) {
            Some(&name) => name,
            None => {
                let body = with_room(|| self.body(formula, logic));
                let parameters = list(logic.free(formula), "var2 ");
                self.count += 1;
                _ = writeln!(self.predicates, "pred f{}({parameters}) = {body};", self.count);
                self.names.insert(formula.index(), self.count);
                self.count
            }
        };
        format!("{}f{name}({})", if formula.is_negated() { "~" } else { "" }, list(arguments, ""))
    }

    fn body(&mut self, formula: Formula, logic: &Logic) -> String {
        match logic.shape(formula) {
            Shape::Linear(relation, sum) => {
                let test = if *relation == Relation::Equal { "L = R" } else { "at_most(L, R)" };
                let (left, right) =
                    (positive_part(sum, "L"), positive_part(&(sum.clone() * -1), "R"));
                format!("ex2 L: {left} & (ex2 R: {right} & {test})")
            }
            &Shape::Set(set) => {
                self.has_other_numeration |= logic.sets[set].numeration() != Numeration::BINARY;
                run(&logic.sets[set])
            }
            Shape::And(all) if all.is_empty() => "true".to_owned(),
            Shape::And(all) => {
                let calls = all.iter().map(|&it| self.call(it, logic.free(it), logic));
                calls.collect::<Vec<_>>().join(" & ")
            }
            Shape::Exists(bound, body) => {
                exists(bound, &self.call(*body, logic.free(*body), logic))
            }
            Shape::Renamed(body, names) => self.call(*body, names, logic),
        }
    }
}

fn list(variables: &[Track], kind: &str) -> String {
    variables.iter().map(|it| format!("{kind}X{it}")).collect::<Vec<_>>().join(", ")
}

fn exists(variables: &[Track], body: &str) -> String {
    if variables.is_empty() {
        format!("({body})")
    } else {
        format!("(ex2 {}: {body})", list(variables, ""))
    }
}

/// The places of the 1 bits of a positive number.
fn places(number: i128) -> impl Iterator<Item = u32> {
    (0..127).filter(move |place| number > 0 && number >> place & 1 == 1)
}

/// `total` is the sum of the positive terms. A multiple is a sum of shifts.
fn positive_part(sum: &Linear, total: &str) -> String {
    let shifts = sum
        .terms
        .iter()
        .flat_map(|&(it, times)| places(times).map(move |by| format!("X{it} + {by}")));
    let shifts: Vec<_> = shifts.collect();
    let name = |index: usize| {
        if index == shifts.len() { total.to_owned() } else { format!("{total}{index}") }
    };
    let constant: Vec<_> = places(sum.constant).map(|place| place.to_string()).collect();
    let constant = if constant.is_empty() {
        "empty".to_owned()
    } else {
        format!("{{{}}}", constant.join(", "))
    };
    let add = |text, (index, term)| {
        format!("(ex2 {0}: {text} & plus({0}, {term}, {1}))", name(index), name(index + 1))
    };
    shifts.iter().enumerate().fold(format!("{} = {constant}", name(0)), add)
}

/// The automaton has a run that accepts. The sets `Q` hold the bits of its state at each place, and
/// beyond the highest that state is 0.
fn run(automaton: &Automaton) -> String {
    let listing = automaton.listing();
    let bits = (listing.states.len() - 1).max(1).ilog2() + 1;
    let is_state = |place: &str, state: usize| {
        let bit =
            |bit| format!("{place} {} Q{bit}", if state >> bit & 1 == 1 { "in" } else { "notin" });
        format!("({})", (0..bits).map(bit).collect::<Vec<_>>().join(" & "))
    };
    let mut branches = Vec::<String>::new();
    let text = |node: i32, branches: &[String]| match usize::try_from(node) {
        Ok(state) => is_state("p", state),
        Err(_) => branches[!node as usize].clone(),
    };
    for (track, children) in &listing.branches {
        let [zero, one] = [0, 1].map(|digit| text(children[digit], &branches));
        branches.push(format!("(p notin X{track} & {zero} | p in X{track} & {one})"));
    }
    let states = || listing.states.iter().enumerate();
    let steps = states()
        .map(|(state, it)| format!("{} & {}", is_state("p + 1", state), text(it.1, &branches)));
    let ends = states().filter(|it| it.1.0).map(|(state, _)| is_state("0", state));
    let ends: Vec<_> = ends.chain(["false".to_owned()]).collect();
    let sets: Vec<_> = (0..bits).map(|bit| format!("Q{bit}")).collect();
    let steps = steps.collect::<Vec<_>>().join("\n  | ");
    format!("ex2 {}: ({}) & all1 p:\n  {steps}", sets.join(", "), ends.join(" | "))
}
