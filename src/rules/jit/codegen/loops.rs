//! Loops, and the fuel that they burn so that the budget is polled.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;

use super::{Exits, Generator, Int};
use crate::rules::ir::{Binary, For, Label, Op, Stmt, visit_all};

/// What a loop's body holds.
#[derive(Default)]
struct Body {
    statements: usize,
    has_loop: bool,
    /// Whether one round may take long without a poll.
    has_call: bool,
    /// Whether it can be left other than for its next round.
    has_exit: bool,
}

impl Body {
    fn of(range: &For) -> Self {
        let (mut body, mut blocks) = (Self::default(), Vec::new());
        visit_all(&range.body, &mut |stmt| {
            body.statements += 1;
            match stmt {
                Stmt::For(_) | Stmt::Loop(..) => body.has_loop = true,
                Stmt::Copy { .. } | Stmt::Let(_, Op::Routine(..)) => body.has_call = true,
                Stmt::Block(label, _) => blocks.push(*label),
                Stmt::Break(label) => body.has_exit |= !blocks.contains(label),
                Stmt::Continue(label) => body.has_exit |= *label != range.label,
                _ => {}
            }
        });
        body
    }
}

impl Generator<'_, '_, '_> {
    pub(super) fn endless_loop(&mut self, label: Label, body: &[Stmt]) {
        let [head, done] = self.emit.blocks();
        let outer = self.begin_loop();
        self.jump(head);
        self.emit.builder.switch_to_block(head);
        self.is_open = true;
        let one = self.emit.number(1);
        self.emit.burn_fuel(one);
        self.exits[label.0 as usize] = Some(Exits { next: head, done });
        self.block(body);
        self.jump(head);
        self.emit.builder.seal_block(head);
        self.emit.values_before_loop = outer;
        self.join(done);
    }

    /// A loop with its test at the bottom.
    pub(super) fn range_loop(&mut self, stmt: &Stmt, range: &For) {
        // A loop this short is charged its fuel in advance, so its rounds count nothing.
        const SHORT: u64 = 1 << 24;
        const FREE: u64 = 64;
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
        let (body, most) = (Body::of(range), high.bounds.high.abs_diff(low.bounds.low));
        let is_prepaid = most < SHORT && !body.has_call;
        let is_small = body.statements <= MAX_UNROLLED_STATEMENTS && !body.has_loop;
        let is_inline = self.output.as_ref().is_some_and(|output| output.is_inline());
        let is_unrolled = is_inline && is_small && !body.has_exit && !body.has_call && most > FREE;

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
        self.emit.ins().jump(head, &[start.value.into()]);
        let mut counter = self.emit.builder.append_block_param(head, I64);
        self.emit.builder.switch_to_block(head);
        for copies_left in (0..if is_unrolled { COPIES } else { 1 }).rev() {
            if !is_prepaid {
                let one = self.emit.number(1);
                self.emit.burn_fuel(one);
            }
            let [next, again] = self.emit.blocks();
            self.exits[range.label.0 as usize] = Some(Exits { next, done });
            self.assign(range.var, counter);
            self.block(&range.body);
            self.join(next);
            if !self.is_open {
                break;
            }
            let now = Int { value: counter, bounds: self.bounds.of(range.var) };
            let step = self.emit.constant(range.step);
            counter = self.emit.binary(Binary::Add, now, step);
            let has_more = self.emit.ins().icmp(is_before, counter, end);
            if copies_left == 0 {
                self.emit.ins().brif(has_more, head, &[counter.into()], done, &[]);
                self.is_open = false;
            } else {
                self.fork(has_more, again, done);
                self.join(again);
            }
        }
        self.emit.builder.seal_block(head);
        self.emit.values_before_loop = outer;
        self.join(done);
    }

    /// Returns what `values_before_loop` must be again after the loop.
    fn begin_loop(&mut self) -> usize {
        let values = self.emit.builder.func.dfg.num_values();
        std::mem::replace(&mut self.emit.values_before_loop, values)
    }
}
