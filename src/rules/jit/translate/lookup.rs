//! The code that finds an option's cell in the table.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, BlockArg, InstBuilder, MemFlagsData};

use super::emit::Emitter;

use super::Translator;
use super::value::Int;
use crate::rules::jit::search::WalkContext;
use crate::rules::jit::table::{Cell, HashSlot, MULTIPLIER};

impl Translator<'_, '_> {
    /// The cell of the position at `point`, which the search solves first if need be.
    pub(super) fn look_up(&mut self, mut point: Vec<Int>) -> Int {
        let format = self.input.format;
        let layout = &format.layout;
        self.facts.changing.extend(layout.axes.len()..point.len());
        point.resize(layout.axes.len(), Int::constant(0));
        let emit = &mut self.emit;
        let [unsolved, solved] = [(); 2].map(|()| emit.builder.create_block());
        let mut index = emit.number(0);
        for (at, ((axis, &stride), &x)) in
            layout.axes.iter().zip(&layout.strides).zip(&point).enumerate()
        {
            let (value, low) = (emit.value(x), emit.number(axis.low));
            let steps = emit.ins().isub(value, low);
            if !axis.contains(x.low) || !axis.contains(x.high) {
                self.facts.changing.insert(at);
                let last = emit.number(axis.high.wrapping_sub(axis.low));
                let is_inside = emit.ins().icmp(IntCC::UnsignedLessThanOrEqual, steps, last);
                emit.continue_if(is_inside, unsolved);
            }
            let term = emit.ins().imul_imm_s(steps, stride as i64);
            index = emit.ins().iadd(index, term);
        }
        let address = if format.is_dense {
            let (table, offset) =
                (emit.table, emit.ins().imul_imm_s(index, size_of::<Cell>() as i64));
            emit.ins().iadd(table, offset)
        } else {
            emit.probe(index, unsolved)
        };
        let cell = emit.ins().sload32(MemFlagsData::trusted(), address, 0);
        let is_solved = emit.ins().icmp_imm_s(IntCC::SignedLessThan, cell, 0);
        emit.ins().brif(is_solved, solved, &[BlockArg::from(cell)], unsolved, &[]);

        emit.enter_cold(unsolved);
        for (at, &x) in point.iter().enumerate() {
            emit.write_shared(offset_of!(WalkContext, point) + at * size_of::<i64>(), x);
        }
        let cell = emit.call_search(offset_of!(WalkContext, descend));
        emit.ins().jump(solved, &[BlockArg::from(cell)]);

        let cell = emit.builder.append_block_param(solved, I64);
        emit.builder.switch_to_block(solved);
        Int::any(cell)
    }
}

impl Emitter<'_> {
    /// The address of the cell for `index` in a hashed table. It goes to `absent` if there is none.
    fn probe(&mut self, index: ir::Value, absent: Block) -> ir::Value {
        let entries = self.table;
        let shift = self.read_shared(offset_of!(WalkContext, shift));
        let key = self.ins().iadd_imm_s(index, 1);
        let product = self.ins().imul_imm_s(key, MULTIPLIER as i64);
        let first = self.ins().ushr(product, shift);
        let [head, other, found] = [(); 3].map(|()| self.builder.create_block());
        self.ins().jump(head, &[BlockArg::from(first)]);

        let slot = self.builder.append_block_param(head, I64);
        self.builder.switch_to_block(head);
        let offset = self.ins().imul_imm_s(slot, size_of::<HashSlot>() as i64);
        let entry = self.ins().iadd(entries, offset);
        let its_key =
            self.ins().load(I64, MemFlagsData::trusted(), entry, offset_of!(HashSlot, key) as i32);
        let is_it = self.ins().icmp(IntCC::Equal, its_key, key);
        self.ins().brif(is_it, found, &[], other, &[]);

        self.builder.switch_to_block(other);
        let (ones, next) = (self.number(-1), self.ins().iadd_imm_s(slot, 1));
        let mask = self.ins().ushr(ones, shift);
        let next = self.ins().band(next, mask);
        self.ins().brif(its_key, head, &[BlockArg::from(next)], absent, &[]);

        self.builder.switch_to_block(found);
        self.ins().iadd_imm_s(entry, offset_of!(HashSlot, cell) as i64)
    }
}
