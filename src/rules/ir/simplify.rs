//! Cleans up after lowering, so that each reader of a function sees the plainest form of it.

use foldhash::{HashMap, HashSet};

use super::{Binary, Function, Label, Op, Operand, Routine, Stmt, Unary, Var, WordOp, visit_all};

pub(super) fn simplify(function: &mut Function, routines: &[Routine]) {
    remove_dead_code(function, routines);
    remove_blocks(&mut function.body);
    let mut assignments = vec![0; function.variables()];
    visit_all(&function.body, &mut |stmt| {
        if let Stmt::Set(pairs) = stmt {
            pairs.iter().for_each(|(var, _)| assignments[var.index()] += 1);
        }
    });
    let is_condition = vec![false; function.variables()];
    Selects { origins: &mut function.origins, assignments, is_condition }
        .convert(&mut function.body);
    remove_dead_code(function, routines);
}

/// Whether `op` can be computed where it is not needed: it is quick, and fails only by its size.
fn is_harmless(op: &Op) -> bool {
    use Binary::{Add, And, FloorDiv, Max, Min, Mod, Mul, Or, Shr, Sub, Xor};
    match op {
        Op::Binary(Mul, Operand::Int(_), _) | Op::Binary(Mul, _, Operand::Int(_)) => true,
        Op::Binary(FloorDiv | Mod | Shr, _, Operand::Int(1..)) => true,
        Op::Binary(op, ..) => matches!(op, Add | Sub | And | Or | Xor | Min | Max),
        Op::Unary(op, _) => matches!(op, Unary::Abs | Unary::BitLength | Unary::BitCount),
        Op::Compare(..) | Op::CompareFloats(..) | Op::Both(..) | Op::Either(..) => true,
        Op::Select(..) | Op::Word(..) => true,
        _ => false,
    }
}

fn remove_dead_code(function: &mut Function, routines: &[Routine]) {
    let is_removable = |op: &Op| match op {
        Op::Load { .. } | Op::Allocate(_) | Op::Mark => true,
        Op::Routine(number, _) => routines[*number].is_removable(),
        _ => is_harmless(op),
    };
    // A branch that loses its statements frees its condition, so this is repeated.
    loop {
        // A store does not keep its allocation alive, so one that is never read goes with it.
        let is_live = live_variables(function, &is_removable);
        let is_dead = |var: &Var| !is_live[var.index()];
        if !sweep(&mut function.body, &|var, op| is_dead(var) && op.is_none_or(is_removable)) {
            return;
        }
    }
}

fn live_variables(function: &Function, is_removable: &impl Fn(&Op) -> bool) -> Vec<bool> {
    let (mut needed, mut sources) = (Vec::new(), HashMap::<Var, Vec<Operand>>::default());
    let mut allocations = HashSet::default();
    visit_all(&function.body, &mut |stmt| match stmt {
        Stmt::Let(var, op) if is_removable(op) => {
            allocations.extend(matches!(op, Op::Allocate(_)).then_some(*var));
            sources.entry(*var).or_default().extend(op.operands());
        }
        Stmt::Store { address: Operand::Var(var), value, .. } if allocations.contains(var) => {
            sources.entry(*var).or_default().push(*value);
        }
        Stmt::Let(_, op) => needed.extend(op.operands()),
        Stmt::Set(pairs) => {
            pairs.iter().for_each(|&(var, value)| sources.entry(var).or_default().push(value));
        }
        Stmt::If(a, ..)
        | Stmt::Assert(a)
        | Stmt::Require(a)
        | Stmt::Release(a)
        | Stmt::Return(a) => {
            needed.push(*a);
        }
        Stmt::For(each) => needed.extend([each.start, each.stop]),
        Stmt::Part { arguments, .. } => needed.extend(arguments),
        Stmt::Store { address, value, .. } => needed.extend([*address, *value]),
        Stmt::Copy { to, from, words } => needed.extend([*to, *from, *words]),
        Stmt::Loop(..) | Stmt::Block(..) | Stmt::Break(_) | Stmt::Yield => {}
    });
    let mut is_live = vec![false; function.variables()];
    while let Some(operand) = needed.pop() {
        if let Operand::Var(var) = operand {
            is_live[var.index()] = true;
            needed.extend(sources.remove(&var).unwrap_or_default());
        }
    }
    is_live
}

/// Removes dead assignments and what is left empty. Says whether a branch or a loop went.
fn sweep(body: &mut Vec<Stmt>, is_dead: &impl Fn(&Var, Option<&Op>) -> bool) -> bool {
    let mut has_changed = false;
    body.retain_mut(|stmt| {
        stmt.bodies_mut().for_each(|inner| has_changed |= sweep(inner, is_dead));
        match stmt {
            Stmt::Let(var, op) => !is_dead(var, Some(op)),
            Stmt::Store { address: Operand::Var(var), .. } => !is_dead(var, None),
            Stmt::Set(pairs) => {
                pairs.retain(|(var, _)| !is_dead(var, None));
                !pairs.is_empty()
            }
            Stmt::If(..) | Stmt::For(_) if stmt.bodies().all(<[Stmt]>::is_empty) => {
                has_changed = true;
                false
            }
            _ => true,
        }
    });
    has_changed
}

/// Turns early exits into nested branches, and drops the blocks that need no exit then.
///
/// `Block { if a { x; break }; y }` becomes `if a { x } else { y }`.
fn remove_blocks(body: &mut Vec<Stmt>) {
    for mut stmt in std::mem::take(body) {
        stmt.bodies_mut().for_each(remove_blocks);
        if let Stmt::Block(label, inner) = &mut stmt {
            nest_exits(inner, *label, 0);
            if !leaves(inner, *label) {
                body.append(inner);
                continue;
            }
        }
        body.push(stmt);
    }
}

fn nest_exits(body: &mut Vec<Stmt>, label: Label, depth: usize) {
    const MAX_NESTING: usize = 32;
    let is_exit = |arm: &[Stmt]| never_completes(arm) && leaves(arm, label);
    let first =
        body.iter().position(|stmt| matches!(stmt, Stmt::If(_, a, b) if is_exit(a) || is_exit(b)));
    if let Some(at) = first.filter(|_| depth < MAX_NESTING) {
        let rest = body.split_off(at + 1);
        let Stmt::If(_, yes, no) = &mut body[at] else { unreachable!("it was just found") };
        if never_completes(yes) { no } else { yes }.extend(rest);
    }
    match body.last_mut() {
        Some(Stmt::Break(left)) if *left == label => drop(body.pop()),
        Some(last @ (Stmt::If(..) | Stmt::Block(..))) => {
            last.bodies_mut().for_each(|inner| nest_exits(inner, label, depth + 1));
        }
        _ => {}
    }
}

fn leaves(body: &[Stmt], label: Label) -> bool {
    let mut is_found = false;
    visit_all(body, &mut |stmt| is_found |= matches!(stmt, Stmt::Break(left) if *left == label));
    is_found
}

fn never_completes(body: &[Stmt]) -> bool {
    match body.last() {
        Some(Stmt::If(_, yes, no)) => never_completes(yes) && never_completes(no),
        Some(Stmt::Break(_) | Stmt::Return(_)) => true,
        Some(Stmt::Require(test) | Stmt::Assert(test)) => *test == Operand::Int(0),
        _ => false,
    }
}

/// Replaces short branches that only choose values by `Select`, `Both` and `Either`.
struct Selects<'a> {
    origins: &'a mut Vec<u32>,
    /// How many `Set`s assign to each variable.
    assignments: Vec<u32>,
    is_condition: Vec<bool>,
}

impl Selects<'_> {
    fn convert(&mut self, body: &mut Vec<Stmt>) {
        for mut stmt in std::mem::take(body) {
            stmt.bodies_mut().for_each(|inner| self.convert(inner));
            match stmt {
                Stmt::If(test, mut yes, mut no) if let Some(choices) = choices(&yes, &no) => {
                    yes.pop();
                    no.pop();
                    body.extend(yes.into_iter().chain(no));
                    self.select(test, &choices, body);
                }
                Stmt::Let(var, op) => body.push(self.define(var, op)),
                _ => body.push(stmt),
            }
        }
    }

    fn select(&mut self, test: Operand, choices: &[(Var, [Operand; 2])], body: &mut Vec<Stmt>) {
        let mut sets = Vec::new();
        for &(var, [yes, no]) in choices {
            let is_condition = |operand| match operand {
                Operand::Var(var) => self.is_condition[var.index()],
                Operand::Int(number) => number == 0 || number == 1,
            };
            let op = match (yes, no) {
                (_, Operand::Int(0)) if is_condition(yes) => Op::Both(test, yes),
                (Operand::Int(1), _) if is_condition(no) => Op::Either(test, no),
                _ => Op::Select(test, yes, no),
            };
            self.assignments[var.index()] -= 1;
            let mut chosen = var;
            // Other paths assign to it too.
            if self.assignments[var.index()] > 1 {
                chosen = Var(self.origins.len() as u32);
                self.origins.push(self.origins[var.index()]);
                self.is_condition.push(false);
                sets.push((var, Operand::Var(chosen)));
            }
            body.push(self.define(chosen, op));
        }
        body.extend((!sets.is_empty()).then_some(Stmt::Set(sets)));
    }

    fn define(&mut self, var: Var, op: Op) -> Stmt {
        self.is_condition[var.index()] = matches!(
            op,
            Op::Compare(..)
                | Op::CompareFloats(..)
                | Op::Both(..)
                | Op::Either(..)
                | Op::Word(WordOp::Below, ..)
        );
        Stmt::Let(var, op)
    }
}

/// The variables that both arms assign to, with their two values, if the arms do nothing else.
fn choices(yes: &[Stmt], no: &[Stmt]) -> Option<Vec<(Var, [Operand; 2])>> {
    const MAX_OPERATIONS: usize = 24;
    let ([first @ .., Stmt::Set(a)], [second @ .., Stmt::Set(b)]) = (yes, no) else { return None };
    let is_cheap = first.len() + second.len() <= MAX_OPERATIONS
        && first.iter().chain(second).all(|it| matches!(it, Stmt::Let(_, op) if is_harmless(op)));
    let are_alike = a.iter().map(|it| it.0).eq(b.iter().map(|it| it.0));
    (is_cheap && are_alike).then(|| a.iter().zip(b).map(|(a, b)| (a.0, [a.1, b.1])).collect())
}
