//! Runs a function of the IR on all arguments at once, and gives formulas for what it does.
//!
//! A *path* is the condition under which a statement is reached. A statement that would fail adds to
//! the failures and lets the path go on, since nothing is claimed about arguments that fail.

mod loops;
mod number;
mod operations;
mod remainder;
mod roots;

use std::collections::BTreeMap;

pub(crate) use number::{Arithmetic, Number};

use remainder::Unknown;

use super::tracks::{self, MAX_PARTS};
use crate::base::error::abridged;
use crate::base::stack::with_room;
use crate::base::{Error, Play, Result};
use crate::laws::automata::Relation;
use crate::laws::logic::{Formula, Linear};
use crate::rules::ir::{Function, Label, Op, Operand, Program, Question, Stmt, Var};

/// A position of one of the program's targets.
#[derive(Clone, PartialEq)]
pub(crate) struct Call {
    pub target: usize,
    pub arguments: Vec<Number>,
}

/// A target, and as bits, which of its coordinates are negative. Tracks hold absolute values.
pub(super) type Signed = (usize, u32);

/// A `yield`, for one case and sign of each argument.
pub(super) struct Yield {
    /// Between the parameters and the tracks of the parts.
    pub relation: Formula,
    /// The same, unless a [`remainder`] is unknown. Then `relation` may hold too much, and this too little.
    pub certain: Formula,
    pub parts: Vec<Signed>,
}

/// Answers a question about a sum that is reached on a path, and says where it cannot.
pub(super) type Ask<'a> = &'a mut dyn FnMut(
    &mut Arithmetic,
    (Question, Option<Play>),
    &[Call],
    Formula,
) -> Result<(Number, Formula)>;

/// All that a function does.
pub(super) struct Effects {
    pub yields: Vec<Yield>,
    pub fails: Formula,
    pub result: Number,
    /// What made the first [`remainder`] that is unknown.
    pub approximation: Option<Error>,
}

#[derive(Clone)]
struct State {
    path: Formula,
    /// The variables that `Set` assigns. One that is missing cannot be read.
    joined: BTreeMap<Var, Number>,
    parts: Vec<Call>,
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break(Label),
    Return,
}

struct Executor<'a, 'b> {
    program: &'a Program,
    function: &'a Function,
    arithmetic: &'a mut Arithmetic<'b>,
    ask: Ask<'a>,
    /// The parameters, and the variables that are assigned once.
    values: Vec<Option<Number>>,
    yields: Vec<Yield>,
    failures: Vec<Formula>,
    /// The paths that are on their way out of the statements being run.
    jumps: Vec<(Jump, State)>,
    /// The variable that was last computed, whose line an error names.
    latest: Option<Var>,
    approximation: Option<Error>,
}

/// Holds the result, among the joined variables.
const RESULT: Var = Var(u32::MAX);

/// What `function` does with these arguments wherever `path` holds.
pub(super) fn execute<'a>(
    program: &'a Program,
    function: &'a Function,
    arguments: &[Number],
    path: Formula,
    arithmetic: &'a mut Arithmetic,
    ask: Ask<'a>,
) -> Result<Effects> {
    let mut values: Vec<_> = arguments.iter().cloned().map(Some).collect();
    values.resize(function.variables().max(values.len()), None);
    let (yields, failures, jumps, latest, approximation) = Default::default();
    let mut executor = Executor {
        program,
        function,
        arithmetic,
        ask,
        values,
        yields,
        failures,
        jumps,
        latest,
        approximation,
    };
    let start = State { path, joined: BTreeMap::new(), parts: Vec::new() };
    let end = executor.block(&function.body, start).and_then(|_| executor.land(Jump::Return, None));
    let end = end.map_err(|error| executor.blame(error))?;
    let result = end.and_then(|mut end| end.joined.remove(&RESULT)).unwrap_or(Number::constant(0));
    let result = executor.current(&result);
    let unknowns = std::mem::take(&mut executor.arithmetic.unknowns);
    executor.bind(&unknowns, [0, 0]);
    let Executor { arithmetic, yields, failures, approximation, .. } = executor;
    Ok(Effects { yields, fails: arithmetic.logic.or(failures), result, approximation })
}

impl Executor<'_, '_> {
    const MAX_YIELDS: usize = 4096;

    /// Makes a whole reason of what an expression does wrong.
    fn blame(&self, error: Error) -> Error {
        match self.latest {
            _ if error.is_stop() => error,
            _ if self.approximation.is_some() => self.approximation.clone().unwrap_or(error),
            Some(var) => {
                let (place, text) = self.program.origin(self.function, var);
                let text = abridged(text.lines().next().unwrap_or_default(), 60);
                let place =
                    if place.contains(':') { format!(" at {place}") } else { String::new() };
                Error::too_large(format!("`{text}`{place} {}", error.message()))
            }
            None => Error::too_large(format!("a rule {}", error.message())),
        }
    }

    /// Binds `unknowns` in the yields and the failures from these numbers on.
    fn bind(&mut self, unknowns: &[Unknown], [first_yield, first_failure]: [usize; 2]) {
        for option in &mut self.yields[first_yield..] {
            option.relation = self.arithmetic.possibly(unknowns, option.relation);
            option.certain = self.arithmetic.certainly(unknowns, option.certain);
        }
        for failure in &mut self.failures[first_failure..] {
            *failure = self.arithmetic.possibly(unknowns, *failure);
        }
    }

    /// The state after `statements`, unless no path gets there.
    fn block(&mut self, statements: &[Stmt], mut state: State) -> Result<Option<State>> {
        for statement in statements {
            self.arithmetic.effort.spend(10 + self.arithmetic.logic.unpaid_steps())?;
            if state.path == Formula::FALSE {
                return Ok(None);
            }
            match with_room(|| self.statement(statement, state))? {
                Some(next) => state = next,
                None => return Ok(None),
            }
        }
        Ok((state.path != Formula::FALSE).then_some(state))
    }

    fn statement(&mut self, statement: &Stmt, mut state: State) -> Result<Option<State>> {
        match statement {
            Stmt::Let(var, op) => {
                self.latest = Some(*var);
                let (number, fails) = self.operation(op, &mut state)?;
                if self.approximation.is_none() && !self.arithmetic.unknowns.is_empty() {
                    self.approximation = Some(self.blame(number::not_linear()));
                }
                self.fail(&state, fails);
                self.values[var.index()] = Some(number);
            }
            Stmt::Set(pairs) => {
                // What cannot be read is only an obstacle where it is used.
                let numbers = pairs.iter().map(|&(var, from)| (var, self.read(from, &state).ok()));
                for (var, number) in numbers.collect::<Vec<_>>() {
                    assert!(self.values[var.index()].is_none(), "only `Set` assigns to it");
                    match number {
                        Some(number) => state.joined.insert(var, number),
                        None => state.joined.remove(&var),
                    };
                }
            }
            Stmt::If(condition, then, otherwise) => {
                let condition = self.condition(*condition, &state)?;
                let paths = [condition, !condition].map(|it| self.and(state.path, it));
                let first = self.block(then, State { path: paths[0], ..state.clone() })?;
                let second = self.block(otherwise, State { path: paths[1], ..state.clone() })?;
                let ends: Vec<_> = first.into_iter().chain(second).collect();
                let is_whole = ends.iter().map(|end| end.path).eq(paths);
                let joined = self.join(ends)?;
                return Ok(
                    joined.map(|it| if is_whole { State { path: state.path, ..it } } else { it })
                );
            }
            Stmt::For(each) => return self.repeat(each.label, Some(each), &each.body, state),
            Stmt::Loop(label, body) => return self.repeat(*label, None, body, state),
            Stmt::Block(label, body) => {
                let end = self.block(body, state)?;
                return self.land(Jump::Break(*label), end);
            }
            Stmt::Break(label) => return self.jump(Jump::Break(*label), state),
            Stmt::Return(result) => {
                state.joined = BTreeMap::from([(RESULT, self.read(*result, &state)?)]);
                return self.jump(Jump::Return, state);
            }
            Stmt::Assert(condition) | Stmt::Require(condition) => {
                let condition = self.condition(*condition, &state)?;
                self.fail(&state, !condition);
            }
            Stmt::Part { target, arguments } => {
                let arguments = arguments.iter().map(|&it| self.read(it, &state));
                let arguments = arguments.collect::<Result<_>>()?;
                state.parts.push(Call { target: *target, arguments });
            }
            Stmt::Yield => self.record(&std::mem::take(&mut state.parts), state.path)?,
            Stmt::Release(_) => {}
            Stmt::Store { .. } | Stmt::Copy { .. } => return Err(not_integers()),
        }
        Ok(Some(state))
    }

    fn operation(&mut self, op: &Op, state: &mut State) -> Result<(Number, Formula)> {
        let condition = match *op {
            Op::Unary(op, a) => {
                let a = self.read(a, state)?;
                return self.arithmetic.unary(op, &a);
            }
            Op::Binary(op, a, b) => {
                let (a, b) = (self.read(a, state)?, self.read(b, state)?);
                return self.arithmetic.binary(op, &a, &b);
            }
            Op::Select(condition, a, b) => {
                let condition = self.condition(condition, state)?;
                let (a, b) = (self.read(a, state)?, self.read(b, state)?);
                let chosen = self.arithmetic.select(&[(condition, &a), (!condition, &b)])?;
                return Ok((chosen, Formula::FALSE));
            }
            Op::Ask(question, play) => {
                let parts = std::mem::take(&mut state.parts);
                let parts: Vec<_> = parts.iter().map(|part| self.current_call(part)).collect();
                return (self.ask)(self.arithmetic, (question, play), &parts, state.path);
            }
            Op::Compare(how, a, b) => {
                let (a, b) = (self.read(a, state)?, self.read(b, state)?);
                self.arithmetic.comparison(how, &a, &b)?
            }
            Op::Both(a, b) | Op::Either(a, b) => {
                let two = [self.condition(a, state)?, self.condition(b, state)?];
                let logic = &mut self.arithmetic.logic;
                if matches!(op, Op::Both(..)) { logic.and(two) } else { logic.or(two) }
            }
            Op::Mark => Formula::FALSE,
            Op::Call(..) => return Err(Error::input("calls a helper that calls itself")),
            Op::Float(..) | Op::CompareFloats(..) => return Err(number::not_linear()),
            Op::Word(..) | Op::Load { .. } | Op::Allocate(_) | Op::Routine(..) => {
                return Err(not_integers());
            }
        };
        Ok((Number::truth(condition), Formula::FALSE))
    }

    fn and(&mut self, a: Formula, b: Formula) -> Formula {
        self.arithmetic.logic.and([a, b])
    }

    fn fail(&mut self, state: &State, condition: Formula) {
        let failure = self.and(state.path, condition);
        self.failures.extend((failure != Formula::FALSE).then_some(failure));
    }

    fn read(&mut self, operand: Operand, state: &State) -> Result<Number> {
        let var = match operand {
            Operand::Int(constant) => return Ok(Number::constant(constant.into())),
            Operand::Var(var) => var,
        };
        let Some(number) = state.joined.get(&var).or(self.values[var.index()].as_ref()).cloned()
        else {
            self.latest = Some(var);
            return Err(Error::input("is carried from one turn of a loop to the next"));
        };
        Ok(self.current(&number))
    }

    /// A loop that has been left since the number was computed has given its counter a definition.
    fn current(&mut self, number: &Number) -> Number {
        let cases = number.cases.iter().map(|(it, sum)| (self.arithmetic.closed(*it), sum.clone()));
        Number { cases: cases.collect() }
    }

    fn current_call(&mut self, call: &Call) -> Call {
        let arguments = call.arguments.iter().map(|it| self.current(it)).collect();
        Call { target: call.target, arguments }
    }

    fn condition(&mut self, operand: Operand, state: &State) -> Result<Formula> {
        let number = self.read(operand, state)?;
        self.arithmetic.is_true(&number)
    }

    fn jump(&mut self, jump: Jump, state: State) -> Result<Option<State>> {
        self.jumps.push((jump, state));
        Ok(None)
    }

    /// Joins the paths that take `jump` with the one that came straight.
    fn land(&mut self, jump: Jump, straight: Option<State>) -> Result<Option<State>> {
        let jumped = self.jumps.extract_if(.., |it| it.0 == jump).map(|it| it.1);
        let states = jumped.chain(straight).collect();
        self.join(states)
    }

    fn join(&mut self, mut states: Vec<State>) -> Result<Option<State>> {
        states.retain(|state| state.path != Formula::FALSE);
        let [first, _, ..] = &states[..] else { return Ok(states.pop()) };
        if states.iter().any(|state| state.parts != first.parts) {
            return Err(Error::input("chooses among the parts of a sum"));
        }
        let paths: Vec<_> = states.iter().map(|state| state.path).collect();
        let (_, guards) = self.arithmetic.logic.factor(&paths);
        let mut joined = BTreeMap::new();
        for &var in first.joined.keys() {
            let choices =
                guards.iter().zip(&states).map(|(&it, state)| Some((it, state.joined.get(&var)?)));
            if let Some(choices) = choices.collect::<Option<Vec<_>>>() {
                joined.insert(var, self.arithmetic.select(&choices)?);
            }
        }
        Ok(Some(State {
            path: self.arithmetic.logic.or(paths),
            joined,
            parts: first.parts.clone(),
        }))
    }

    /// Adds a yield for each case and sign of the arguments that is possible.
    fn record(&mut self, parts: &[Call], path: Formula) -> Result<()> {
        if parts.len() > MAX_PARTS {
            return Err(Error::input(format!("is in a move that leaves over {MAX_PARTS} parts")));
        }
        let signed: Vec<_> = parts.iter().map(|part| (part.target, 0)).collect();
        // Each with the equations for its tracks, which are kept out of the test of its guards.
        let mut forks = vec![(path, signed, Vec::new())];
        for (part, call) in parts.iter().enumerate() {
            for (index, argument) in self.current_call(call).arguments.iter().enumerate() {
                let track = Linear::variable(tracks::part(part, index));
                let mut choices = Vec::new();
                for (guard, sum) in &argument.cases {
                    let is_natural =
                        self.arithmetic.constraint(Relation::AtMost, sum.clone() * -1)?;
                    for (is_negative, sign) in [(false, 1), (true, -1)] {
                        let gap = track.clone() * sign - sum.clone();
                        let equation = self.arithmetic.constraint(Relation::Equal, gap)?;
                        let guard = self.and(*guard, is_natural.negated_if(is_negative));
                        choices.push((guard, equation, u32::from(is_negative) << index));
                    }
                }
                for (guards, signed, equations) in std::mem::take(&mut forks) {
                    let mut open = choices.clone();
                    open.iter_mut().for_each(|choice| choice.0 = self.and(guards, choice.0));
                    open.retain(|choice| choice.0 != Formula::FALSE);
                    for &(relation, equation, negative) in &open {
                        if open.len() == 1 || self.is_possible(relation)? {
                            let mut parts = signed.clone();
                            parts[part].1 |= negative;
                            forks.push((relation, parts, [&equations[..], &[equation]].concat()));
                        }
                    }
                    if self.yields.len() + forks.len() > Self::MAX_YIELDS {
                        return Err(Error::input(format!("makes over {} cases", Self::MAX_YIELDS)));
                    }
                }
            }
        }
        for (guards, parts, equations) in forks {
            let relation = self.arithmetic.logic.and(equations.into_iter().chain([guards]));
            self.yields.push(Yield { relation, certain: relation, parts });
        }
        Ok(())
    }

    /// False only if `path` is never taken before a failure.
    fn is_possible(&mut self, path: Formula) -> Result<bool> {
        const STEPS: u64 = 50_000;
        let Arithmetic { logic, effort, .. } = self.arithmetic;
        let sound = logic.and(self.failures.iter().map(|&failure| !failure).chain([path]));
        let free = logic.free(sound).to_vec();
        let is_taken = logic.exists(&free, sound);
        effort.spend(1 + logic.unpaid_steps())?;
        Ok(effort.attempt(STEPS, |effort| logic.is_satisfiable(is_taken, effort))?.unwrap_or(true))
    }
}

fn not_integers() -> Error {
    Error::input("needs more than a fixed number of integers")
}
