//! Loops, and the fuel that they burn so that the budget is polled.
//!
//! Counting each round would be a fifth of a tight loop. So a loop that is known to be short pays in
//! advance, and any other inner loop over a range pays for a stretch of rounds at a time.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::{Generator, Int};
use crate::rules::ir::{Binary, For, Label, Op, Operand, Stmt, WordOp, visit_all};
use crate::rules::jit::bounds::scans_memory;

/// An innermost loop of at most so many rounds burns nothing.
const FREE: u64 = 64;

/// What a loop's body holds.
#[derive(Default)]
struct Body {
    statements: usize,
    has_loop: bool,
    has_call: bool,
    /// Whether it can be left early.
    has_exit: bool,
}

impl Body {
    fn of(statements: &[Stmt]) -> Self {
        let (mut body, mut blocks) = (Self::default(), Vec::new());
        visit_all(statements, &mut |stmt| {
            body.statements += 1;
            match stmt {
                Stmt::For(_) | Stmt::Loop(..) => body.has_loop = true,
                Stmt::Copy { .. } | Stmt::Let(_, Op::Routine(..)) => body.has_call = true,
                Stmt::Block(label, _) => blocks.push(*label),
                Stmt::Break(label) => body.has_exit |= !blocks.contains(label),
                _ => {}
            }
        });
        body
    }
}

/// Whether this is the loop over the bits of a word: each round ends with `word &= word - 1`.
fn scans_bits(body: &[Stmt]) -> bool {
    let definition = |operand: Operand| {
        body.iter().find_map(|stmt| match stmt {
            Stmt::Let(var, op) if Operand::Var(*var) == operand => Some(op),
            _ => None,
        })
    };
    let Some(Stmt::Set(pairs)) = body.last() else { return false };
    pairs.iter().any(|&(var, next)| {
        let word = Operand::Var(var);
        matches!(definition(next), Some(&Op::Binary(Binary::And, own, less))
            if own == word && definition(less) == Some(&Op::Word(WordOp::Sub, word, Operand::Int(1))))
    })
}

impl Generator<'_, '_, '_> {
    pub(super) fn endless_loop(&mut self, label: Label, body: &[Stmt]) {
        let [head, done] = self.emit.blocks();
        let outer = self.begin_loop();
        self.jump(head);
        self.emit.builder.switch_to_block(head);
        self.is_open = true;
        if !scans_bits(body) || Body::of(body).has_loop {
            let one = self.emit.number(1);
            self.emit.burn_fuel(one);
        }
        self.exits[label.0 as usize] = Some(done);
        self.block(body);
        self.jump(head);
        self.emit.builder.seal_block(head);
        self.emit.values_before_loop = outer;
        self.join(done);
    }

    /// A loop with its test at the bottom.
    pub(super) fn range_loop(&mut self, stmt: &Stmt, range: &For) {
        const SHORT: u64 = 1 << 24;
        // A small body is unrolled, or its speed would depend on its alignment in memory.
        const COPIES: usize = 4;
        const MAX_UNROLLED_STATEMENTS: usize = 24;
        let [start, stop] = [range.start, range.stop].map(|it| self.int(stmt, it));
        let (is_before, low, high) = match range.step {
            0.. => (IntCC::SignedLessThan, start, stop),
            _ => (IntCC::SignedGreaterThan, stop, start),
        };
        if low.bounds.low >= high.bounds.high {
            return;
        }
        let body = Body::of(&range.body);
        let most = high.bounds.high.abs_diff(low.bounds.low);
        let is_prepaid = most < SHORT || scans_memory(range);
        let is_small = body.statements <= MAX_UNROLLED_STATEMENTS && !body.has_loop;
        let is_inline = self.output.as_ref().is_some_and(|output| output.is_inline());
        let is_plain = is_prepaid && !body.has_exit && !body.has_call;
        let is_unrolled = is_inline && is_small && is_plain && most > FREE;

        let [first, head, done] = self.emit.blocks();
        let end = match stop.bounds.known() {
            None if is_unrolled => self.emit.hoisted(stop.value),
            _ => stop.value,
        };
        let has_items = self.emit.ins().icmp(is_before, start.value, end);
        self.fork(has_items, first, done);
        self.join(first);
        if is_prepaid && (most > FREE || body.has_loop) {
            let rounds = self.emit.ins().isub(high.value, low.value);
            self.emit.burn_fuel(rounds);
        }
        let outer = self.begin_loop();
        let stretch =
            (!is_prepaid && !body.has_loop).then(|| self.stretch(start.value, end, range.step));
        let (from, limit) = stretch.map_or((start.value, end), |(_, from, limit)| (from, limit));
        self.emit.ins().jump(head, &[from.into()]);
        let mut counter = self.emit.builder.append_block_param(head, I64);
        self.emit.builder.switch_to_block(head);
        for copies_left in (0..if is_unrolled { COPIES } else { 1 }).rev() {
            if !is_prepaid && stretch.is_none() {
                let one = self.emit.number(1);
                self.emit.burn_fuel(one);
            }
            let [next, again] = self.emit.blocks();
            self.exits[range.label.0 as usize] = Some(done);
            self.assign(range.var, counter);
            self.block(&range.body);
            self.join(next);
            if !self.is_open {
                break;
            }
            let now = Int { value: counter, bounds: self.bounds.of(range.var) };
            let step = self.emit.constant(range.step);
            counter = self.emit.binary(Binary::Add, now, step);
            let has_more = self.emit.ins().icmp(is_before, counter, limit);
            if let Some((next_stretch, ..)) = stretch {
                self.emit.ins().brif(has_more, head, &[counter.into()], again, &[]);
                self.emit.enter(again);
                let has_more = self.emit.ins().icmp(is_before, counter, end);
                self.emit.ins().brif(has_more, next_stretch, &[counter.into()], done, &[]);
                self.is_open = false;
            } else if copies_left == 0 {
                self.emit.ins().brif(has_more, head, &[counter.into()], done, &[]);
                self.is_open = false;
            } else {
                self.fork(has_more, again, done);
                self.join(again);
            }
        }
        self.emit.builder.seal_block(head);
        if let Some((next_stretch, ..)) = stretch {
            self.emit.builder.seal_block(next_stretch);
        }
        self.emit.values_before_loop = outer;
        self.join(done);
    }

    /// Begins a block that pays for the next stretch of a range. Gives the block, which takes the
    /// counter, and the two ends of the stretch.
    fn stretch(&mut self, start: Value, end: Value, step: i64) -> (Block, Value, Value) {
        const LONGEST: i64 = 1 << 10;
        let emit = &mut self.emit;
        let [block] = emit.blocks();
        emit.ins().jump(block, &[start.into()]);
        let from = emit.builder.append_block_param(block, I64);
        emit.builder.switch_to_block(block);
        let (low, high) = if step > 0 { (from, end) } else { (end, from) };
        let (left, longest) = (emit.ins().isub(high, low), emit.number(LONGEST));
        let length = emit.ins().umin(left, longest);
        emit.burn_fuel(length);
        let change = emit.ins().imul_imm_s(length, step.signum());
        (block, from, emit.ins().iadd(from, change))
    }

    /// Returns what `values_before_loop` must be again after the loop.
    fn begin_loop(&mut self) -> usize {
        let values = self.emit.builder.func.dfg.num_values();
        std::mem::replace(&mut self.emit.values_before_loop, values)
    }
}
