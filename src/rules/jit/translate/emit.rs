//! Cranelift's builder, with the parts of the generated function that every rule shares.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData, Type};
use cranelift_codegen::isa::{CallConv, TargetFrontendConfig};
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder};

use super::value::Int;
use crate::rules::jit::code::{Constants, uniform_signature};
use crate::rules::jit::search::{self, WalkContext};
use crate::rules::jit::table::SOLVED;
use crate::rules::jit::trampoline;

pub struct Emitter<'b> {
    pub builder: FunctionBuilder<'b>,
    /// The address of [`WalkContext`].
    pub shared: ir::Value,
    /// The address of the table.
    pub table: ir::Value,
    zero: ir::Value,
    /// How many values had been made when the last loop began.
    values_before_loop: usize,
    /// The row of marks, and what to mark with.
    marks: (ir::Value, ir::Value),
    /// Ends the walk early.
    pub stop: Block,
    convention: CallConv,
    constants: Constants,
}

impl<'b> Emitter<'b> {
    pub fn new(mut builder: FunctionBuilder<'b>, target: TargetFrontendConfig) -> Self {
        let convention = target.default_call_conv;
        builder.func.signature = uniform_signature(convention, I64, 1);
        let [entry, stop] = [(); 2].map(|()| builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let shared = builder.block_params(entry)[0];
        let mut read =
            |offset: usize| builder.ins().load(I64, MemFlagsData::trusted(), shared, offset as i32);
        Self {
            table: read(offset_of!(WalkContext, table)),
            zero: read(offset_of!(WalkContext, zero)),
            marks: (read(offset_of!(WalkContext, row)), read(offset_of!(WalkContext, stamp))),
            values_before_loop: 0,
            constants: Vec::new(),
            builder,
            shared,
            stop,
            convention,
        }
    }

    /// Ends the function, and gives the arrays that it reads.
    pub fn finish(mut self, target: TargetFrontendConfig) -> Constants {
        self.enter_cold(self.stop);
        let stopped = self.number(search::STOPPED as i64);
        self.ins().return_(&[stopped]);
        self.builder.seal_all_blocks();
        self.builder.finalize(target);
        self.constants
    }

    pub fn ins(&mut self) -> FuncInstBuilder<'_, 'b> {
        self.builder.ins()
    }

    pub fn enter_cold(&mut self, block: Block) {
        self.builder.set_cold_block(block);
        self.builder.switch_to_block(block);
    }

    pub fn number(&mut self, number: i64) -> ir::Value {
        self.ins().iconst(I64, number)
    }

    pub fn value(&mut self, int: Int) -> ir::Value {
        int.value.unwrap_or_else(|| self.number(int.low))
    }

    pub fn read_shared(&mut self, offset: usize) -> ir::Value {
        let shared = self.shared;
        self.ins().load(I64, MemFlagsData::trusted(), shared, offset as i32)
    }

    pub fn write_shared(&mut self, offset: usize, int: Int) {
        let (shared, value) = (self.shared, self.value(int));
        self.ins().store(MemFlagsData::trusted(), value, shared, offset as i32);
    }

    /// Goes on if `condition` is not 0, and otherwise to `other`.
    pub fn continue_if(&mut self, condition: ir::Value, other: Block) {
        let next = self.builder.create_block();
        self.ins().brif(condition, next, &[], other, &[]);
        self.builder.switch_to_block(next);
    }

    /// Leaves the position to the interpreter unless `condition` holds.
    pub fn require(&mut self, condition: Int) {
        if condition.low <= 0 && 0 <= condition.high {
            let value = self.value(condition);
            self.continue_if(value, self.stop);
        }
    }

    /// Leaves the position to the interpreter unless `int` is within `low..=high`.
    pub fn require_within(&mut self, int: Int, low: i64, high: i64) -> Int {
        for (code, bound) in
            [(IntCC::SignedGreaterThanOrEqual, low), (IntCC::SignedLessThanOrEqual, high)]
        {
            let holds = self.compare(code, int, Int::constant(bound));
            self.require(holds);
        }
        int.within(low, high)
    }

    /// Calls a function of this crate that takes two values of type `of` and returns one.
    pub fn call(&mut self, function: *const (), of: Type, arguments: [ir::Value; 2]) -> ir::Value {
        let signature = self.builder.import_signature(uniform_signature(self.convention, of, 2));
        let address = self.number(function.expose_provenance() as i64);
        let call = self.ins().call_indirect(signature, address, &arguments);
        self.builder.inst_results(call)[0]
    }

    /// Calls the callback at `offset` in [`WalkContext`], and stops the walk if it returns 0.
    pub fn call_search(&mut self, offset: usize) -> ir::Value {
        let signature = self.builder.import_signature(trampoline::signature());
        let trampoline = self.read_shared(offset_of!(WalkContext, trampoline));
        let arguments = [self.shared, self.read_shared(offset)];
        self.ins().call_indirect(signature, trampoline, &arguments);
        let (reply, stop) = (self.read_shared(offset_of!(WalkContext, reply)), self.stop);
        let next = self.builder.create_block();
        self.ins().brif(reply, next, &[], stop, &[]);
        self.enter_cold(next);
        reply
    }

    /// How many instructions there are so far.
    pub fn size(&self) -> usize {
        self.builder.func.dfg.num_insts()
    }

    pub fn note_loop(&mut self) {
        self.values_before_loop = self.builder.func.dfg.num_values();
    }

    /// Whether `int` was known before the last loop began.
    pub fn is_invariant(&self, int: Int) -> bool {
        int.value.is_none_or(|value| (value.as_u32() as usize) < self.values_before_loop)
    }

    /// The same number, computed once. Adding an opaque 0 stops Cranelift from rematerialising it.
    pub fn hoisted(&mut self, int: Int) -> Int {
        let zero = self.zero;
        Int { value: int.value.map(|value| self.ins().iadd(value, zero)), ..int }
    }

    /// Marks the value in the low 31 bits of `cell`.
    pub fn mark(&mut self, cell: Int) {
        let (cell, (row, stamp)) = (self.value(cell), self.marks);
        let value = self.ins().band_imm_s(cell, i64::from(!SOLVED));
        let address = self.ins().iadd(row, value);
        self.ins().istore8(MemFlagsData::trusted(), stamp, address, 0);
    }

    /// Charges `rounds` iterations of a loop, and polls the budget when the fuel runs out.
    pub fn consume_fuel(&mut self, rounds: Int) {
        const FUEL: usize = offset_of!(WalkContext, fuel);
        let (fuel, rounds) = (self.read_shared(FUEL), self.value(rounds));
        let left = self.ins().isub(fuel, rounds);
        self.write_shared(FUEL, Int::any(left));
        let [empty, next] = [(); 2].map(|()| self.builder.create_block());
        let is_empty = self.ins().icmp_imm_s(IntCC::SignedLessThan, left, 0);
        self.ins().brif(is_empty, empty, &[], next, &[]);
        self.enter_cold(empty);
        self.call_search(offset_of!(WalkContext, refuel));
        self.ins().jump(next, &[]);
        self.builder.switch_to_block(next);
    }

    /// Item `index` of `array`. The index must be known to lie inside it.
    pub fn array_item(&mut self, array: Box<[i64]>, index: Int) -> Int {
        let (low, high) =
            array.iter().fold((i64::MAX, i64::MIN), |(l, h), &x| (l.min(x), h.max(x)));
        let (start, index) =
            (self.number(array.as_ptr().expose_provenance() as i64), self.value(index));
        self.constants.push(array);
        let offset = self.ins().imul_imm_s(index, size_of::<i64>() as i64);
        let address = self.ins().iadd(start, offset);
        Int::between(self.ins().load(I64, MemFlagsData::trusted(), address, 0), low, high)
    }
}
