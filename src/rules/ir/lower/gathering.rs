//! Finds the list in which a game gathers its options, if nothing else reads it.
//!
//! In `moves = []`, `moves.append(f(n - k))`, `return moves`, each `append` is then lowered as a
//! `yield`. The rule needs no memory, which lines of moves and proofs cannot follow.

use crate::rules::syntax::tree::{
    Aggregate, BinaryOp, Expr, FormatPart, Function, Kind, Slice, Slot, Stmt, Target,
};

/// What a statement does to the list.
pub enum Step<'t> {
    AddOne(&'t Expr),
    AddAll(&'t Expr),
}

/// What `stmt` adds to the options of `game`, if it is one of those that gather them.
pub fn step<'t>(game: &Function, stmt: &'t Stmt) -> Option<Step<'t>> {
    let (slot, step) = addition(stmt).or_else(|| creation(stmt))?;
    (gathered(game) == Some(slot)).then_some(step)
}

/// The variable that holds the list.
pub fn gathered(game: &Function) -> Option<Slot> {
    let handed_over = |stmt: &Stmt| match (stmt, game.is_generator) {
        (Stmt::Return(list), false) | (Stmt::YieldFrom(list), true) => local(list),
        _ => None,
    };
    let (last, body) = game.body.split_last()?;
    let slot = handed_over(last)?;
    let made = body.iter().position(|stmt| creation(stmt).is_some_and(|it| it.0 == slot))?;
    let (mut expected, mut is_kept) = (2, true);
    walk_statements(&body[made + 1..], &mut |stmt| match stmt {
        Stmt::Return(_) if handed_over(stmt) == Some(slot) => expected += 1,
        Stmt::Return(_) => is_kept = false,
        _ => expected += usize::from(addition(stmt).is_some_and(|it| it.0 == slot)),
    });
    (is_kept && Mentions(slot).in_block(&game.body) == expected).then_some(slot)
}

/// The terms of `expr`, if it joins lists that are written out.
pub fn joined_lists(expr: &Expr) -> Option<Vec<&Expr>> {
    let terms: Vec<&Expr> = match &expr.kind {
        Kind::Binary(BinaryOp::Add, both) => both.iter().collect(),
        Kind::Chain(first, rest) if rest.iter().all(|it| it.0 == BinaryOp::Add) => {
            [&**first].into_iter().chain(rest.iter().map(|it| &it.1)).collect()
        }
        _ => return None,
    };
    terms.iter().all(|term| is_new_list(term)).then_some(terms)
}

fn is_new_list(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::List(_) => true,
        Kind::Comprehension(loops) => loops.aggregate == Aggregate::List,
        _ => joined_lists(expr).is_some(),
    }
}

fn local(expr: &Expr) -> Option<Slot> {
    if let Kind::Local(slot) = expr.kind { Some(slot) } else { None }
}

fn creation(stmt: &Stmt) -> Option<(Slot, Step<'_>)> {
    let Stmt::Assign(targets, list) = stmt else { return None };
    let [Target::Local(slot)] = &**targets else { return None };
    is_new_list(list).then_some((*slot, Step::AddAll(list)))
}

fn addition(stmt: &Stmt) -> Option<(Slot, Step<'_>)> {
    let call = match stmt {
        Stmt::Update(Target::Local(slot), BinaryOp::Add, items) => {
            return Some((*slot, Step::AddAll(items)));
        }
        Stmt::Expr(Expr { kind: Kind::Call(call), .. }) => call,
        _ => return None,
    };
    let (Kind::Method(list, methods), [argument], []) =
        (&call.callee.kind, &*call.positional, &*call.keywords)
    else {
        return None;
    };
    let step = match (methods.name, &argument.kind) {
        (_, Kind::Starred(_)) => return None,
        ("append", _) => Step::AddOne(argument),
        ("extend", _) => Step::AddAll(argument),
        _ => return None,
    };
    Some((local(list)?, step))
}

fn walk_statements(block: &[Stmt], visit: &mut impl FnMut(&Stmt)) {
    for stmt in block {
        visit(stmt);
        let inner = match stmt {
            Stmt::If(branches, otherwise) => {
                branches.iter().map(|branch| &branch.1).chain([otherwise]).collect()
            }
            Stmt::For(each) => vec![&each.body, &each.otherwise],
            Stmt::While { body, otherwise, .. } => vec![body, otherwise],
            _ => continue,
        };
        inner.into_iter().for_each(|block| walk_statements(block, visit));
    }
}

/// Counts the places that read, assign or capture a variable.
#[derive(Clone, Copy)]
struct Mentions(Slot);

impl Mentions {
    fn in_block(self, block: &[Stmt]) -> usize {
        let mut count = 0;
        walk_statements(block, &mut |stmt| {
            count += match stmt {
                Stmt::Expr(it) | Stmt::Return(it) | Stmt::Yield(it) | Stmt::YieldFrom(it) => {
                    self.in_expr(it)
                }
                Stmt::Assign(targets, value) => self.in_targets(targets) + self.in_expr(value),
                Stmt::Update(target, _, value) => self.in_target(target) + self.in_expr(value),
                Stmt::Delete(target) => self.in_target(target),
                Stmt::If(branches, _) => self.in_all(branches.iter().map(|branch| &branch.0)),
                Stmt::For(each) => self.in_target(&each.target) + self.in_expr(&each.iterable),
                Stmt::While { test, .. } => self.in_expr(test),
                Stmt::Assert(test, message) => self.in_expr(test) + self.in_all(message.iter()),
                Stmt::Break | Stmt::Continue => 0,
            }
        });
        count
    }

    fn in_targets(self, targets: &[Target]) -> usize {
        targets.iter().map(|target| self.in_target(target)).sum()
    }

    fn in_target(self, target: &Target) -> usize {
        match target {
            Target::Local(slot) => usize::from(*slot == self.0),
            Target::Global(_) => 0,
            Target::Index(_, both) => self.in_all(both.iter()),
            Target::Slice(_, slice) => self.in_slice(slice),
            Target::Unpack { targets, .. } => self.in_targets(targets),
        }
    }

    fn in_slice(self, slice: &Slice) -> usize {
        self.in_expr(&slice.sequence) + self.in_all(slice.bounds.iter().flatten())
    }

    fn in_format(self, parts: &[FormatPart]) -> usize {
        let in_part = |part: &FormatPart| match part {
            FormatPart::Text(_) => 0,
            FormatPart::Field { value, spec, .. } => self.in_expr(value) + self.in_format(spec),
        };
        parts.iter().map(in_part).sum()
    }

    fn in_captures(self, function: &Function) -> usize {
        function.captures.iter().filter(|capture| capture.outer == self.0).count()
    }

    fn in_all<'t>(self, all: impl Iterator<Item = &'t Expr>) -> usize {
        all.map(|expr| self.in_expr(expr)).sum()
    }

    fn in_expr(self, expr: &Expr) -> usize {
        match &expr.kind {
            Kind::Local(slot) => usize::from(*slot == self.0),
            Kind::Int(_) | Kind::Literal(_) | Kind::Global(_) | Kind::Known(_) => 0,
            Kind::Constant(..) | Kind::Invariant(_) => 0,
            Kind::Unary(_, it) | Kind::Not(it) | Kind::Starred(it) | Kind::Method(it, _) => {
                self.in_expr(it)
            }
            Kind::Binary(_, both) | Kind::Index(both) => self.in_all(both.iter()),
            Kind::Chain(first, rest) => {
                self.in_expr(first) + self.in_all(rest.iter().map(|it| &it.1))
            }
            Kind::Compare(first, rest) => {
                self.in_expr(first) + self.in_all(rest.iter().map(|it| &it.1))
            }
            Kind::And(all)
            | Kind::Or(all)
            | Kind::Tuple(all)
            | Kind::List(all)
            | Kind::Set(all) => self.in_all(all.iter()),
            Kind::If(parts) => self.in_all(parts.iter()),
            Kind::Dict(entries) => {
                self.in_all(entries.iter().flat_map(|(key, value)| key.iter().chain([value])))
            }
            Kind::Comprehension(loops) => self.in_block(&loops.body),
            Kind::Generator(function, first) => self.in_captures(function) + self.in_expr(first),
            Kind::Function(definition) => {
                let defaults = definition.defaults.iter().map(|default| &default.1);
                self.in_captures(&definition.function) + self.in_all(defaults)
            }
            Kind::Slice(slice) => self.in_slice(slice),
            Kind::Call(call) => {
                let keywords = call.keywords.iter().map(|keyword| &keyword.1);
                self.in_expr(&call.callee) + self.in_all(call.positional.iter().chain(keywords))
            }
            Kind::Named(named) => self.in_target(&named.0) + self.in_expr(&named.1),
            Kind::Format(parts) => self.in_format(parts),
        }
    }
}
