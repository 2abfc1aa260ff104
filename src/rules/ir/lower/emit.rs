//! Appends statements to the function that is being built.

use std::sync::Arc;

use foldhash::HashMap;

use super::cases::{Assumed, Case};
use super::flow::Edge;
use super::value::ZERO;
use super::{Flow, Lowering, NoValue, reached};
use crate::rules::ir::simplify::simplify;
use crate::rules::ir::{Binary, Compare, Function, Label, Op, Operand, Routine, Stmt, Var, WordOp};

#[derive(Default)]
pub struct Code {
    pub function: Function,
    /// The edges that leave each open block.
    pub exits: HashMap<Label, Vec<Edge>>,
    /// The label of each block that an edge has left, in order.
    pub left: Vec<Label>,
    /// The statements that take the place of each edge, once its join is known.
    pub patches: HashMap<Label, Vec<Stmt>>,
    /// How many operations so far allocate.
    pub allocations: usize,
    pub case: Option<Case>,
    pub assumed: Assumed,
    /// Whether an option has parts, and has not been yielded.
    pub has_open_option: bool,
}

fn apply_patches(body: &mut Vec<Stmt>, patches: &mut HashMap<Label, Vec<Stmt>>) {
    for mut stmt in std::mem::take(body) {
        if let Stmt::Block(label, _) = &stmt
            && let Some(mut patch) = patches.remove(label)
        {
            apply_patches(&mut patch, patches);
            body.append(&mut patch);
        } else {
            stmt.bodies_mut().for_each(|inner| apply_patches(inner, patches));
            body.push(stmt);
        }
    }
}

impl Lowering<'_> {
    /// Builds a function of so many words. It sees none of the present variables.
    pub(super) fn function(
        &mut self,
        parameters: usize,
        body: impl FnOnce(&mut Self, &[Operand]) -> Flow<()>,
    ) -> Flow<Function> {
        let outer = (std::mem::take(&mut self.code), std::mem::take(&mut self.variables));
        self.code.function.parameters = parameters;
        let words = Vec::from_iter((0..parameters).map(|_| Operand::Var(self.var())));
        reached(body(self, &words))?;
        let Code { mut function, mut patches, .. } = std::mem::take(&mut self.code);
        (self.code, self.variables) = outer;
        if !self.is_stale {
            apply_patches(&mut function.body, &mut patches);
            simplify(&mut function, &self.program.routines);
        }
        Ok(function)
    }

    pub(super) fn var(&mut self) -> Var {
        let ((source, span), places) = (self.context.origin(), &mut self.program.places);
        if !places.last().is_some_and(|last| last.1 == span && Arc::ptr_eq(&last.0, source)) {
            places.push((source.clone(), span));
        }
        let origins = &mut self.code.function.origins;
        origins.push(places.len() as u32 - 1);
        Var(origins.len() as u32 - 1)
    }

    pub(super) fn label(&mut self) -> Label {
        self.code.function.labels += 1;
        Label(self.code.function.labels as u32 - 1)
    }

    pub(super) fn push(&mut self, stmt: Stmt) {
        if let Stmt::Part { .. } | Stmt::Yield = stmt {
            self.code.has_open_option = !matches!(stmt, Stmt::Yield);
        }
        self.code.function.body.push(stmt);
    }

    /// The statements that `lower` emits, which are not appended.
    pub(super) fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (Vec<Stmt>, T) {
        let outer = std::mem::take(&mut self.code.function.body);
        let result = lower(self);
        (std::mem::replace(&mut self.code.function.body, outer), result)
    }

    pub(super) fn op(&mut self, op: Op) -> Operand {
        op.folded().or_else(|| self.assumed(&op)).unwrap_or_else(|| {
            let var = self.var();
            self.code.allocations +=
                usize::from(matches!(op, Op::Allocate(_) | Op::Routine(..) | Op::Call(..)));
            self.push(Stmt::Let(var, op));
            Operand::Var(var)
        })
    }

    pub(super) fn integers(&mut self, op: Binary, a: Operand, b: Operand) -> Operand {
        self.op(Op::Binary(op, a, b))
    }

    pub(super) fn word(&mut self, op: WordOp, a: Operand, b: Operand) -> Operand {
        self.op(Op::Word(op, a, b))
    }

    pub(super) fn compare(&mut self, op: Compare, a: Operand, b: Operand) -> Operand {
        self.op(Op::Compare(op, a, b))
    }

    pub(super) fn not(&mut self, test: Operand) -> Operand {
        self.compare(Compare::Eq, test, ZERO)
    }

    /// `low <= x < high`
    pub(super) fn is_between(&mut self, low: Operand, x: Operand, high: Operand) -> Operand {
        let tests = Op::Both(self.compare(Compare::Le, low, x), self.compare(Compare::Lt, x, high));
        self.op(tests)
    }

    pub(super) fn routine(&mut self, routine: Routine, arguments: &[Operand]) -> Operand {
        self.program.routines.push(routine);
        self.op(Op::Routine(self.program.routines.len() - 1, arguments.into()))
    }

    pub(super) fn require(&mut self, test: Operand) -> Flow<()> {
        self.check(Stmt::Require, test)
    }

    /// Emits an `Assert` or a `Require`, unless `test` surely holds.
    pub(super) fn check(&mut self, stmt: fn(Operand) -> Stmt, test: Operand) -> Flow<()> {
        if !matches!(test, Operand::Int(1..)) {
            self.push(stmt(test));
        }
        if test == ZERO { Err(NoValue::Diverges) } else { Ok(()) }
    }

    /// Python raises an error here.
    pub(super) fn fail<T>(&mut self) -> Flow<T> {
        self.push(Stmt::Require(ZERO));
        Err(NoValue::Diverges)
    }

    /// `count * width`
    pub(super) fn words_in(&mut self, count: Operand, width: usize) -> Operand {
        self.word(WordOp::Mul, count, Operand::Int(width as i64))
    }

    /// The address of item number `index`.
    pub(super) fn item_address(&mut self, items: Operand, index: Operand, width: usize) -> Operand {
        let offset = self.words_in(index, width);
        self.word(WordOp::Add, items, offset)
    }

    pub(super) fn allocate(&mut self, count: Operand, width: usize) -> Operand {
        let words = self.words_in(count, width);
        self.op(Op::Allocate(words))
    }

    pub(super) fn load_words(&mut self, address: Operand, count: usize) -> Vec<Operand> {
        (0..count as i64).map(|offset| self.op(Op::Load { address, offset })).collect()
    }

    pub(super) fn store_words(&mut self, address: Operand, words: &[Operand]) {
        for (offset, &value) in (0..).zip(words) {
            self.push(Stmt::Store { address, offset, value });
        }
    }

    pub(super) fn copy_items(&mut self, to: Operand, from: Operand, count: Operand, width: usize) {
        let words = self.words_in(count, width);
        if words != ZERO {
            self.push(Stmt::Copy { to, from, words });
        }
    }

    /// The address of a new copy of `words`.
    pub(super) fn allocate_words(&mut self, words: &[Operand]) -> Operand {
        let address = self.op(Op::Allocate(Operand::Int(words.len() as i64)));
        self.store_words(address, words);
        address
    }

    /// An address at which `words` can be read.
    pub(super) fn place_words(&mut self, words: &[Operand]) -> Operand {
        let constant =
            |word: &Operand| if let Operand::Int(word) = *word { Some(word) } else { None };
        let Some(constants) = words.iter().map(constant).collect::<Option<Vec<_>>>() else {
            return self.allocate_words(words);
        };
        self.program.data.extend(&constants);
        Operand::Int((self.program.data.len() - constants.len()) as i64)
    }
}
