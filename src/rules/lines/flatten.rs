//! Runs a rule on symbols, to get each move as formulas: a condition and an option.
//!
//! A loop is run once, with a counter `t` for the round. So `for k in range(1, a + 1): if k % 2:
//! yield f(a - k)` gives the option `a - 1 - t`, on the condition `0 <= t < a and (1 + t) % 2`.

use super::cases::runs;
use super::formula::{Atom, Counters, FALSE, Formula, Formulas, TRUE};
use super::{NotLinear, operations};
use crate::rules::ir::{For, Function, Label, Op, Operand, Stmt, visit_all};

/// A move for every setting of the counters at which the condition holds.
pub struct Move {
    pub condition: Formula,
    /// `None` where the rule fails. It is empty if the move leaves no game.
    pub option: Option<Vec<Formula>>,
}

/// The ways to reach one place in the code.
#[derive(Clone)]
struct Path {
    /// Within a loop, it is counted from the start of the round.
    condition: Formula,
    /// The variables, then the number of parts in the option so far, then the last part.
    slots: Vec<Option<Formula>>,
}

/// What one round of a loop does.
struct Round {
    moves: Vec<Move>,
    exits: Vec<(Label, Path)>,
    next: Option<Path>,
}

struct Flattener<'a> {
    formulas: &'a mut Formulas,
    /// The slot of the number of parts.
    parts: usize,
    counters: usize,
    moves: Vec<Move>,
    /// The paths that have jumped and not yet arrived.
    jumps: Vec<(Label, Path)>,
}

/// The moves of `function`, if each leads to one position of target 0 or to none.
pub fn flatten(
    function: &Function,
    arguments: &[Formula],
    formulas: &mut Formulas,
) -> Result<Vec<Move>, NotLinear> {
    const MOST_VARIABLES: usize = 1000;
    let parts = function.variables();
    if parts > MOST_VARIABLES {
        return Err(NotLinear);
    }
    let mut slots = Vec::from_iter(arguments.iter().copied().map(Some));
    slots.resize(parts + 1 + arguments.len(), None);
    slots[parts] = Some(FALSE);
    let mut flattener =
        Flattener { formulas, parts, counters: 0, moves: Vec::new(), jumps: Vec::new() };
    flattener.run(&function.body, Path { condition: TRUE, slots })?;
    Ok(flattener.moves)
}

impl Flattener<'_> {
    /// The path at the end of `body`, if any gets there.
    fn run(&mut self, body: &[Stmt], mut path: Path) -> Result<Option<Path>, NotLinear> {
        for statement in body {
            if path.condition == FALSE {
                break;
            } else if !self.formulas.is_in_bounds() {
                return Err(NotLinear);
            }
            let Some(next) = self.step(statement, path)? else { return Ok(None) };
            path = next;
        }
        Ok((path.condition != FALSE).then_some(path))
    }

    fn step(&mut self, statement: &Stmt, mut path: Path) -> Result<Option<Path>, NotLinear> {
        match statement {
            Stmt::Let(var, op) => path.slots[var.index()] = Some(self.compute(op, &path)?),
            Stmt::Set(pairs) => {
                let values = Vec::from_iter(pairs.iter().map(|pair| self.read(pair.1, &path).ok()));
                pairs.iter().zip(values).for_each(|(pair, it)| path.slots[pair.0.index()] = it);
            }
            Stmt::If(condition, then, otherwise) => {
                let holds = self.read(*condition, &path)?;
                let fails = self.formulas.not(holds);
                let (first, second) = (self.under(holds, path.clone()), self.under(fails, path));
                let ends = (self.run(then, first)?, self.run(otherwise, second)?);
                return Ok(self.join(ends.0, ends.1));
            }
            Stmt::For(range) => return self.repeat(range.label, Some(range), &range.body, path),
            Stmt::Loop(label, body) => return self.repeat(*label, None, body, path),
            Stmt::Block(label, body) => {
                let end = self.run(body, path)?;
                return Ok(self.arrive(*label, end));
            }
            Stmt::Break(label) => {
                self.jumps.push((*label, path));
                return Ok(None);
            }
            Stmt::Assert(condition) | Stmt::Require(condition) => {
                let holds = self.read(*condition, &path)?;
                let fails = self.formulas.not(holds);
                self.fail(fails, &path);
                return Ok((holds != FALSE).then_some(path));
            }
            Stmt::Part { target: 0, arguments } if path.slots[self.parts] == Some(FALSE) => {
                path.slots[self.parts] = Some(TRUE);
                for (slot, &argument) in (self.parts + 1..).zip(arguments) {
                    path.slots[slot] = Some(self.read(argument, &path)?);
                }
            }
            Stmt::Yield if path.slots[self.parts] == Some(TRUE) => {
                path.slots[self.parts] = Some(FALSE);
                let option = path.slots[self.parts + 1..].iter_mut().map(Option::take);
                let option = Some(option.collect::<Option<_>>().ok_or(NotLinear)?);
                self.moves.push(Move { condition: path.condition, option });
            }
            Stmt::Yield if path.slots[self.parts] == Some(FALSE) => {
                self.moves.push(Move { condition: path.condition, option: Some(Vec::new()) });
            }
            _ => return Err(NotLinear),
        }
        Ok(Some(path))
    }

    fn read(&mut self, operand: Operand, path: &Path) -> Result<Formula, NotLinear> {
        match operand {
            Operand::Var(var) => path.slots[var.index()].ok_or(NotLinear),
            Operand::Int(number) => Ok(self.formulas.int(number)),
        }
    }

    fn under(&mut self, condition: Formula, path: Path) -> Path {
        Path { condition: self.formulas.both(path.condition, condition), ..path }
    }

    fn fail(&mut self, condition: Formula, path: &Path) {
        let condition = self.formulas.both(path.condition, condition);
        self.moves.extend((condition != FALSE).then_some(Move { condition, option: None }));
    }

    fn join(&mut self, first: Option<Path>, second: Option<Path>) -> Option<Path> {
        let (mut first, second) = match (first, second) {
            (Some(first), Some(second)) => (first, second),
            (first, second) => return first.or(second),
        };
        for (own, other) in first.slots.iter_mut().zip(second.slots) {
            *own =
                own.zip(other).map(|(x, y)| self.formulas.of(Atom::Select(first.condition, x, y)));
        }
        first.condition = self.formulas.either(first.condition, second.condition);
        Some(first)
    }

    /// Joins `path` with those that made `jump`, the latest first, which undoes their branching.
    fn arrive(&mut self, label: Label, path: Option<Path>) -> Option<Path> {
        let arrivals = Vec::from_iter(self.jumps.extract_if(.., |(made, _)| *made == label));
        arrivals.into_iter().rfold(path, |later, (_, path)| self.join(Some(path), later))
    }

    fn new_counter(&mut self) -> Result<(Atom, Formula), NotLinear> {
        if self.counters == Counters::BITS as usize {
            return Err(NotLinear);
        }
        let counter = Atom::Counter(self.counters);
        self.counters += 1;
        Ok((counter, self.formulas.of(counter)))
    }

    fn round(&mut self, body: &[Stmt], start: Path) -> Result<Round, NotLinear> {
        let (moves, jumps, counters) = (self.moves.len(), self.jumps.len(), self.counters);
        let next = self.run(body, start)?;
        self.counters = counters;
        Ok(Round { moves: self.moves.split_off(moves), exits: self.jumps.split_off(jumps), next })
    }

    /// For each slot that the body changes, how much a round adds to it, if that is a constant.
    fn increments(
        &mut self,
        body: &[Stmt],
        mut start: Path,
    ) -> Result<Vec<(usize, Option<i64>)>, NotLinear> {
        let (mut carried, counters) = (Vec::new(), self.counters);
        list_assigned(body, &mut carried);
        carried.retain(|&slot| start.slots[slot].is_some());
        carried.sort_unstable();
        carried.dedup();
        if carried.is_empty() {
            return Ok(Vec::new());
        }
        for &slot in &carried {
            start.slots[slot] = Some(self.new_counter()?.1);
        }
        let end = self.round(body, start.clone())?.next.unwrap_or_else(|| start.clone());
        self.counters = counters;
        let increment = |slot: usize| {
            let change = end.slots[slot].zip(start.slots[slot]);
            let change = change.map(|(after, before)| self.formulas.add(after, -1, before));
            (slot, change.and_then(|change| self.formulas.constant(change)))
        };
        Ok(carried.into_iter().map(increment).collect())
    }

    fn repeat(
        &mut self,
        label: Label,
        range: Option<&For>,
        body: &[Stmt],
        entry: Path,
    ) -> Result<Option<Path>, NotLinear> {
        // 1. The variables at the start of round `t`.
        let (counter, t) = self.new_counter()?;
        let mut start = Path { condition: TRUE, ..entry.clone() };
        let (mut is_in_range, mut rounds) = (self.formulas.of(Atom::IsNatural(t)), None);
        if let Some(range) = range {
            let (first, stop) = (self.read(range.start, &entry)?, self.read(range.stop, &entry)?);
            let f = &mut *self.formulas;
            let step = range.step.checked_abs().ok_or(NotLinear)?;
            let distance = f.add(stop, -1, first);
            let (distance, gone) = (f.times(range.step.signum(), distance), f.times(step, t));
            let is_before_stop = f.at_least(distance, gone, 1);
            is_in_range = f.both(is_in_range, is_before_stop);
            let padded = f.add(distance, step - 1, TRUE);
            let count = f.of(Atom::Quotient(padded, step));
            rounds = Some(f.max(count, FALSE));
            start.slots[range.var.index()] = Some(f.add(first, range.step, t));
        }
        for (slot, increment) in self.increments(body, start.clone())? {
            let known = start.slots[slot].zip(increment);
            start.slots[slot] = known.map(|(first, by)| self.formulas.add(first, by, t));
        }
        let Round { moves, exits, next } = self.round(body, start.clone())?;
        if next.iter().chain([&entry]).any(|path| path.slots[self.parts] != Some(FALSE)) {
            return Err(NotLinear);
        }

        // 2. The first round in which each exit is taken. No search finishes a loop of `never` rounds.
        let never = self.formulas.int(1 << 40);
        let (mut firsts, mut last) = (Vec::new(), never);
        for (_, exit) in &exits {
            let f = &mut *self.formulas;
            let (condition, mut first) = (f.both(is_in_range, exit.condition), never);
            if f.counters(condition) & !f.counters(t) != 0 {
                return Err(NotLinear);
            }
            for run in runs(condition, &[t], f)? {
                let round = run.end(0, f)?[0];
                let round = f.of(Atom::Select(run.guard, round, never));
                first = if first == never { round } else { f.of(Atom::Min(first, round)) };
            }
            last = if last == never { first } else { f.of(Atom::Min(last, first)) };
            firsts.push(first);
        }
        let has_no_exit = self.formulas.at_least(last, never, 0);
        if last != never || range.is_none() {
            let mut is_endless = self.formulas.both(has_no_exit, is_in_range);
            self.formulas.replace(counter, never, [&mut is_endless]);
            self.fail(is_endless, &entry);
            let is_reached = self.formulas.at_least(last, t, 0);
            is_in_range = self.formulas.both(is_in_range, is_reached);
        }

        // 3. Its moves, and the paths that leave it.
        let is_run = self.formulas.both(entry.condition, is_in_range);
        for Move { condition, option } in moves {
            self.moves.push(Move { condition: self.formulas.both(is_run, condition), option });
        }
        let has_exit = self.formulas.not(has_no_exit);
        for ((jump, mut exit), first) in exits.into_iter().zip(firsts) {
            let f = &mut *self.formulas;
            f.replace(counter, last, exit.slots.iter_mut().flatten());
            let is_first = f.at_least(last, first, 0);
            let is_taken = f.both(has_exit, is_first);
            exit.condition = f.both(entry.condition, is_taken);
            self.jumps.push((jump, exit));
        }
        let end = rounds.map(|rounds| {
            self.formulas.replace(counter, rounds, start.slots.iter_mut().flatten());
            self.under(has_no_exit, Path { condition: entry.condition, ..start })
        });
        self.counters -= 1;
        Ok(self.arrive(label, end))
    }

    fn compute(&mut self, op: &Op, path: &Path) -> Result<Formula, NotLinear> {
        let operands = op.operands().into_iter().map(|operand| self.read(operand, path));
        let operands = operands.collect::<Result<Vec<_>, _>>()?;
        let (result, fails) = operations::compute(op, &operands, self.formulas)?;
        self.fail(fails, path);
        Ok(result)
    }
}

fn list_assigned(body: &[Stmt], slots: &mut Vec<usize>) {
    visit_all(body, &mut |statement| {
        if let Stmt::Set(pairs) = statement {
            slots.extend(pairs.iter().map(|pair| pair.0.index()));
        }
    });
}
