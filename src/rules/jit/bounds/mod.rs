//! Interval analysis: bounds on each variable of a function, by which generated code drops checks.
//!
//! 1. One pass goes through the statements in order. A `Let` gets its interval from its operands.
//!    A variable of `Set` gets the hull of all that is assigned to it.
//! 2. A condition narrows the variables that it compares, for as long as it is known to hold.
//! 3. If a variable grew after it was read, as in a loop, it is widened and the pass is repeated.
//!
//! For example, with `n` in `0..=100`:
//!
//! ```text
//! if n >= 3:                  n in 3..=100
//!     for k in range(n):      k in 0..=99
//!         x = k * k           x in 0..=9801, so it cannot overflow
//!     yield f(n - 3)          in 0..=97, so it is inside the box
//! ```

mod interval;

use foldhash::HashMap;

use crate::rules::ir::{
    Binary, Compare, FloatOp, For, Function, Op, Operand, Stmt, Var, WordOp, visit_all,
};
pub use interval::Interval;
use interval::{mirrored, negated};

/// No memory has this many words.
const ADDRESSES: Interval = Interval::new(0, 1 << 48);

/// Whether each round begins by reading the address in the counter. Memory then bounds the loop.
pub fn scans_memory(range: &For) -> bool {
    let first = range.body.iter().find(|stmt| !matches!(stmt, Stmt::Release(_)));
    matches!(first, Some(Stmt::Let(_, Op::Load { address, offset: 0..=64 }))
        if *address == Operand::Var(range.var))
}

/// What the analysis found. Nothing is known of statements that it found to be unreachable.
pub struct Bounds {
    variables: Vec<Option<Interval>>,
    /// Closer bounds that hold at one statement, which is known by its address.
    narrowed: HashMap<(*const Stmt, Var), Interval>,
    /// The arguments of each `Part` that can be reached.
    pub parts: Vec<Vec<Interval>>,
}

impl Bounds {
    /// `data` is the constants of the program. Parameters past those given may be any word.
    pub fn new(function: &Function, parameters: &[Interval], data: &[i64]) -> Self {
        // A long chain of variables that feed one another could need a pass for each.
        const MAX_PASSES: usize = 8;
        let count = function.variables();
        let mut variables = vec![None; count];
        for (at, variable) in variables.iter_mut().take(function.parameters).enumerate() {
            *variable = Some(parameters.get(at).copied().unwrap_or(Interval::ANY));
        }
        for passes in 0.. {
            if passes == MAX_PASSES {
                variables.fill(Some(Interval::ANY));
            }
            let mut pass = Pass {
                bounds: Self { variables, narrowed: HashMap::default(), parts: Vec::new() },
                data,
                states: vec![VariableState::default(); count],
                facts: Vec::new(),
                exits: vec![Vec::new(); function.labels],
                starts: vec![0; function.labels],
                time: 1,
                is_stale: false,
            };
            pass.block(&function.body);
            if !pass.is_stale {
                return pass.bounds;
            }
            variables = pass.bounds.variables;
        }
        unreachable!("no interval grows past `ANY`")
    }

    /// The bounds of an operand of `stmt`.
    pub fn at(&self, stmt: &Stmt, operand: Operand) -> Interval {
        match operand {
            Operand::Int(x) => Interval::only(x),
            Operand::Var(var) => self.narrowed.get(&(stmt, var)).copied().unwrap_or(self.of(var)),
        }
    }

    /// The bounds that hold wherever `var` has a value.
    pub fn of(&self, var: Var) -> Interval {
        self.variables[var.index()].unwrap_or(Interval::ANY)
    }
}

/// Bounds that a condition gave a variable. They lapse when it is next assigned.
#[derive(Clone, Copy)]
struct Fact {
    var: Var,
    interval: Interval,
    /// An interval cannot say this of a word of any sign.
    is_nonzero: bool,
    time: usize,
}

#[derive(Clone, Copy, Default)]
struct VariableState<'a> {
    definition: Option<&'a Op>,
    /// When it was last assigned, in the order of the statements.
    assigned: usize,
    fact: Option<Fact>,
    is_read: bool,
}

struct Pass<'a> {
    bounds: Bounds,
    data: &'a [i64],
    states: Vec<VariableState<'a>>,
    /// The facts that hold here, each with the one that it replaced.
    facts: Vec<(Fact, Option<Fact>)>,
    /// For each label, the facts gained on each way out, and how many there were at its start.
    exits: Vec<Vec<Vec<Fact>>>,
    starts: Vec<usize>,
    time: usize,
    is_stale: bool,
}

impl<'a> Pass<'a> {
    /// Returns whether the end can be reached.
    fn block(&mut self, body: &'a [Stmt]) -> bool {
        body.iter().all(|stmt| self.statement(stmt))
    }

    fn statement(&mut self, stmt: &'a Stmt) -> bool {
        self.time += 1;
        match stmt {
            Stmt::Let(var, op) => {
                self.bounds.variables[var.index()] = Some(self.operation(stmt, op));
                let state = &mut self.states[var.index()];
                (state.definition, state.assigned) = (Some(op), self.time);
            }
            Stmt::Set(pairs) => {
                let values: Vec<_> = pairs.iter().map(|pair| self.read(stmt, pair.1)).collect();
                pairs.iter().zip(values).for_each(|(pair, value)| self.assign(pair.0, value));
            }
            Stmt::If(condition, yes, no) => {
                self.read(stmt, *condition);
                let (start, mut ends) = (self.facts.len(), Vec::new());
                for (holds, branch) in [(true, yes), (false, no)] {
                    if self.assume(*condition, holds, 0) && self.block(branch) {
                        ends.push(self.facts_since(start));
                    }
                    self.forget(start);
                }
                return self.join(start, ends);
            }
            Stmt::For(range) => self.range_loop(stmt, range),
            Stmt::Loop(label, body) | Stmt::Block(label, body) => {
                let (label, start) = (label.0 as usize, self.facts.len());
                let is_loop = matches!(stmt, Stmt::Loop(..));
                self.starts[label] = start;
                if is_loop {
                    self.begin_loop(body);
                }
                let end = (self.block(body) && !is_loop).then(|| self.facts_since(start));
                let ends = self.exits[label].drain(..).chain(end).collect();
                return self.join(start, ends);
            }
            Stmt::Break(label) => {
                let facts = self.facts_since(self.starts[label.0 as usize]);
                self.exits[label.0 as usize].push(facts);
                return false;
            }
            Stmt::Return(_) => return false,
            Stmt::Assert(condition) | Stmt::Require(condition) => {
                self.read(stmt, *condition);
                return self.assume(*condition, true, 0);
            }
            Stmt::Part { arguments, .. } => {
                let arguments = arguments.iter().map(|&it| self.read(stmt, it)).collect();
                self.bounds.parts.push(arguments);
            }
            Stmt::Copy { words, .. } => _ = self.read(stmt, *words),
            Stmt::Yield | Stmt::Store { .. } | Stmt::Release(_) => {}
        }
        true
    }

    fn range_loop(&mut self, stmt: &Stmt, range: &'a For) {
        let (first, stop) = (self.read(stmt, range.start), self.read(stmt, range.stop));
        let (label, start) = (range.label.0 as usize, self.facts.len());
        let is_before = if range.step > 0 { Compare::Lt } else { Compare::Gt };
        if self.relate(is_before, range.start, range.stop) {
            let mut counter = match range.step {
                0.. => Interval::new(first.low, stop.high - 1),
                _ => Interval::new(stop.low + 1, first.high),
            };
            if scans_memory(range) {
                counter.high = counter.high.min(ADDRESSES.high).max(counter.low);
            }
            self.bounds.variables[range.var.index()] = Some(counter);
            self.starts[label] = start;
            self.begin_loop(&range.body);
            self.block(&range.body);
            self.exits[label].clear();
        }
        self.forget(start);
    }

    /// Whatever a loop assigns may have changed by the start of its body.
    fn begin_loop(&mut self, body: &[Stmt]) {
        self.time += 1;
        visit_all(body, &mut |stmt| {
            if let Stmt::Set(pairs) = stmt {
                pairs.iter().for_each(|(var, _)| self.states[var.index()].assigned = self.time);
            }
        });
    }

    fn assign(&mut self, var: Var, value: Interval) {
        let (state, known) =
            (&mut self.states[var.index()], &mut self.bounds.variables[var.index()]);
        state.assigned = self.time;
        let grown = match *known {
            Some(old) if state.is_read => old.widened(value),
            old => old.unwrap_or(value).hull(value),
        };
        self.is_stale |= state.is_read && *known != Some(grown);
        *known = Some(grown);
    }

    fn operation(&mut self, stmt: &Stmt, op: &Op) -> Interval {
        if let Op::Word(WordOp::TrailingZeros, Operand::Var(word), _) = op
            && self.fact(*word).is_some_and(|fact| fact.is_nonzero)
        {
            return Interval::new(0, 63);
        }
        let data = self.data;
        let mut read = |operand: &Operand| self.read(stmt, *operand);
        let truth = |x: Interval| x.compare(Compare::Ne, Interval::only(0));
        match op {
            Op::Unary(op, a) => read(a).unary(*op),
            Op::Binary(op, a, b) => read(a).binary(*op, read(b)),
            Op::Compare(op, a, b) => read(a).compare(*op, read(b)),
            Op::Word(op, a, b) => read(a).word(*op, read(b)),
            Op::Both(a, b) => truth(read(a)).binary(Binary::Min, truth(read(b))),
            Op::Either(a, b) => truth(read(a)).binary(Binary::Max, truth(read(b))),
            Op::Select(condition, yes, no) => match read(condition).truth() {
                Some(holds) => read(if holds { yes } else { no }),
                None => read(yes).hull(read(no)),
            },
            Op::Float(FloatOp::ToInt, ..) => Interval::EXACT_FLOATS,
            Op::CompareFloats(..) => Interval::CONDITION,
            Op::Load { address, offset } => {
                constants_at(data, read(address).word(WordOp::Add, Interval::only(*offset)))
            }
            Op::Allocate(_) | Op::Mark => ADDRESSES,
            Op::Float(..) | Op::Routine(..) | Op::Call(..) | Op::Ask(..) => Interval::ANY,
        }
    }

    fn interval(&mut self, operand: Operand) -> Interval {
        let var = match operand {
            Operand::Var(var) => var,
            Operand::Int(x) => return Interval::only(x),
        };
        self.fact(var).map_or(self.bounds.of(var), |fact| fact.interval)
    }

    /// Reads `var`, and gives what a condition says of it here.
    fn fact(&mut self, var: Var) -> Option<Fact> {
        let state = &mut self.states[var.index()];
        state.is_read = true;
        state.fact.filter(|fact| fact.time > state.assigned)
    }

    /// The interval of an operand of `stmt`, which is kept for [`Bounds::at`].
    fn read(&mut self, stmt: &Stmt, operand: Operand) -> Interval {
        let interval = self.interval(operand);
        if let Operand::Var(var) = operand
            && interval != self.bounds.of(var)
        {
            self.bounds.narrowed.insert((stmt, var), interval);
        }
        interval
    }

    /// Narrows variables by the truth of `condition`. Returns whether that truth is possible.
    fn assume(&mut self, condition: Operand, holds: bool, depth: usize) -> bool {
        const MAX_DEPTH: usize = 8;
        let compare = if holds { Compare::Ne } else { Compare::Eq };
        if !self.relate(compare, condition, Operand::Int(0)) {
            return false;
        }
        let Operand::Var(var) = condition else { return true };
        let VariableState { definition, assigned, .. } = self.states[var.index()];
        let Some(
            op @ (Op::Compare(_, a, b) | Op::Word(_, a, b) | Op::Both(a, b) | Op::Either(a, b)),
        ) = definition.filter(|_| depth < MAX_DEPTH)
        else {
            return true;
        };
        let has_changed = |it: &Operand| matches!(it, Operand::Var(it) if self.states[it.index()].assigned > assigned);
        if has_changed(a) || has_changed(b) {
            return true;
        }
        match (op, holds) {
            (Op::Compare(compare @ (Compare::Eq | Compare::Ne), _, Operand::Int(0)), _) => {
                self.assume(*a, holds == (*compare == Compare::Ne), depth + 1)
            }
            (Op::Compare(compare, ..), true) => self.relate(*compare, *a, *b),
            (Op::Compare(compare, ..), false) => self.relate(negated(*compare), *a, *b),
            (Op::Both(..), true) | (Op::Either(..), false) => {
                self.assume(*a, holds, depth + 1) && self.assume(*b, holds, depth + 1)
            }
            (Op::Word(WordOp::Below, ..), true) if self.interval(*b).low >= 0 => {
                self.relate(Compare::Ge, *a, Operand::Int(0)) && self.relate(Compare::Lt, *a, *b)
            }
            _ => true,
        }
    }

    /// Narrows `a` and `b` to where `a compare b`. Returns whether that is possible.
    fn relate(&mut self, compare: Compare, a: Operand, b: Operand) -> bool {
        self.time += 1;
        [(compare, a, b), (mirrored(compare), b, a)].into_iter().all(|(compare, a, b)| {
            let before = self.interval(a);
            let Some(interval) = before.such_that(compare, self.interval(b)) else { return false };
            let is_nonzero = (compare, b) == (Compare::Ne, Operand::Int(0));
            if let Operand::Var(var) = a
                && (interval != before || is_nonzero)
            {
                self.learn(Fact { var, interval, is_nonzero, time: self.time });
            }
            true
        })
    }

    fn learn(&mut self, fact: Fact) {
        self.facts.push((fact, self.states[fact.var.index()].fact.replace(fact)));
    }

    fn facts_since(&self, start: usize) -> Vec<Fact> {
        self.facts[start..].iter().map(|(fact, _)| *fact).collect()
    }

    fn forget(&mut self, start: usize) {
        for (fact, replaced) in self.facts.drain(start..).rev() {
            self.states[fact.var.index()].fact = replaced;
        }
    }

    /// Goes on where the paths with these facts meet. Returns whether there are any.
    fn join(&mut self, start: usize, ends: Vec<Vec<Fact>>) -> bool {
        self.forget(start);
        if let [only] = &ends[..] {
            only.iter().for_each(|&fact| self.learn(fact));
        }
        !ends.is_empty()
    }
}

/// The bounds of the words at `addresses`, where those are a short run of constants.
fn constants_at(data: &[i64], addresses: Interval) -> Interval {
    const MAX_WORDS: usize = 1 << 12;
    let run =
        usize::try_from(addresses.low).ok().and_then(|low| data.get(low..=addresses.high as usize));
    let words = run.filter(|run| run.len() <= MAX_WORDS).unwrap_or_default();
    words.iter().map(|&word| Interval::only(word)).reduce(Interval::hull).unwrap_or(Interval::ANY)
}
