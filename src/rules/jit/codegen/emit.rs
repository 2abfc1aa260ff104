//! Cranelift's builder, with the parts that every generated function shares.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, FuncRef, InstBuilder, MemFlagsData, Type, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FuncInstBuilder, FunctionBuilder};
use foldhash::HashMap;

use super::division::Fraction;
use crate::rules::ir::Routine;
use crate::rules::jit::bounds::Interval;
use crate::rules::jit::code::uniform_signature;
use crate::rules::jit::context::{self, Context};
use crate::rules::jit::trampoline;

/// What a function needs in order to call others.
pub struct Linkage<'p> {
    pub target: TargetFrontendConfig,
    pub trampoline: usize,
    pub helpers: Vec<FuncRef>,
    pub routines: &'p [Routine],
}

/// A word, with the bounds that it has here.
#[derive(Clone, Copy)]
pub struct Int {
    pub value: Value,
    pub bounds: Interval,
}

pub struct Emitter<'b> {
    pub builder: FunctionBuilder<'b>,
    pub linkage: Linkage<'b>,
    /// The address of the [`Context`].
    pub context: Value,
    /// The address of the runtime's memory.
    pub words: Value,
    zero: Value,
    /// Ends the function early. Unless a callback gave another cause, the position has failed.
    pub stop: Block,
    /// How many values had been made when the innermost loop began.
    pub values_before_loop: usize,
    /// The remainders that can be compared without being computed.
    pub(super) fractions: HashMap<Value, Fraction>,
}

impl<'b> Emitter<'b> {
    /// Also gives the parameters that follow the context.
    pub(super) fn new(
        mut builder: FunctionBuilder<'b>,
        linkage: Linkage<'b>,
    ) -> (Self, Vec<Value>) {
        let [entry, stop] = [(); 2].map(|()| builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        builder.seal_block(entry);
        let mut parameters = builder.block_params(entry).to_vec();
        let context = parameters.remove(0);
        let [words, zero] = [offset_of!(Context, words), offset_of!(Context, zero)]
            .map(|offset| builder.ins().load(I64, MemFlagsData::trusted(), context, offset as i32));
        let (values_before_loop, fractions) = Default::default();
        (
            Self { builder, linkage, context, words, zero, stop, values_before_loop, fractions },
            parameters,
        )
    }

    pub(super) fn finish(mut self) {
        self.enter_cold(self.stop);
        let [stopped, one] = [0, 1].map(|x| self.number(x));
        self.write(offset_of!(Context, is_stopped), one);
        self.ins().return_(&[stopped]);
        self.builder.seal_all_blocks();
        self.builder.finalize(self.linkage.target);
    }

    pub fn ins(&mut self) -> FuncInstBuilder<'_, 'b> {
        self.builder.ins()
    }

    pub fn blocks<const N: usize>(&mut self) -> [Block; N] {
        [(); N].map(|()| self.builder.create_block())
    }

    /// Goes on in `block`, to which no more branches will be added.
    pub fn enter(&mut self, block: Block) {
        self.builder.switch_to_block(block);
        self.builder.seal_block(block);
    }

    pub fn enter_cold(&mut self, block: Block) {
        self.builder.set_cold_block(block);
        self.enter(block);
    }

    pub fn number(&mut self, number: i64) -> Value {
        self.ins().iconst(I64, number)
    }

    pub fn constant(&mut self, number: i64) -> Int {
        Int { value: self.number(number), bounds: Interval::only(number) }
    }

    pub fn load(&mut self, address: Value, offset: usize) -> Value {
        self.ins().load(I64, MemFlagsData::trusted(), address, offset as i32)
    }

    /// The word at `offset` in the context.
    pub fn read(&mut self, offset: usize) -> Value {
        self.load(self.context, offset)
    }

    pub fn write(&mut self, offset: usize, value: Value) {
        let context = self.context;
        self.ins().store(MemFlagsData::trusted(), value, context, offset as i32);
    }

    /// Goes on if `condition` is not 0, and otherwise to `other`.
    pub fn continue_if(&mut self, condition: Value, other: Block) {
        let [next] = self.blocks();
        self.ins().brif(condition, next, &[], other, &[]);
        self.enter(next);
    }

    pub fn require(&mut self, condition: Value) {
        self.continue_if(condition, self.stop);
    }

    pub fn fail_if(&mut self, condition: Value) {
        let ([next], stop) = (self.blocks(), self.stop);
        self.ins().brif(condition, stop, &[], next, &[]);
        self.enter(next);
    }

    /// Whether `value` is within `interval`, by one comparison.
    pub fn is_within(&mut self, value: Value, interval: Interval) -> Value {
        let steps = self.ins().iadd_imm_s(value, interval.low.wrapping_neg());
        let last = interval.high.wrapping_sub(interval.low);
        self.ins().icmp_imm_s(IntCC::UnsignedLessThanOrEqual, steps, last)
    }

    pub fn require_within(&mut self, int: Int, interval: Interval) -> Int {
        if !interval.covers(int.bounds) {
            let is_within = self.is_within(int.value, interval);
            self.require(is_within);
        }
        Int { bounds: int.bounds.intersection(interval).unwrap_or(interval), ..int }
    }

    /// Calls a function of this crate whose parameters and result have the type `of`.
    pub fn call(&mut self, function: *const (), of: Type, arguments: &[Value]) -> Value {
        let address = self.number(function.expose_provenance() as i64);
        self.call_at(address, of, arguments)
    }

    pub fn call_at(&mut self, address: Value, of: Type, arguments: &[Value]) -> Value {
        let convention = self.linkage.target.default_call_conv;
        let signature = uniform_signature(convention, of, arguments.len());
        let signature = self.builder.import_signature(signature);
        let call = self.ins().call_indirect(signature, address, arguments);
        self.builder.inst_results(call)[0]
    }

    /// From a cold block, calls a function of the context alone. It stops if that returns 0.
    pub fn call_rarely(&mut self, callback: *const ()) -> Value {
        let signature = self.builder.import_signature(trampoline::signature());
        let trampoline = self.number(self.linkage.trampoline as i64);
        let arguments = [self.context, self.number(callback.expose_provenance() as i64)];
        self.ins().call_indirect(signature, trampoline, &arguments);
        let (reply, stop, [next]) =
            (self.read(offset_of!(Context, reply)), self.stop, self.blocks());
        self.ins().brif(reply, next, &[], stop, &[]);
        self.enter_cold(next);
        reply
    }

    /// Whether `value` is the same all through the innermost loop.
    pub fn is_invariant(&self, int: Int) -> bool {
        int.bounds.known().is_some() || (int.value.as_u32() as usize) < self.values_before_loop
    }

    /// The same number, computed once. Adding an opaque 0 stops Cranelift from rematerialising it.
    pub fn hoisted(&mut self, value: Value) -> Value {
        let zero = self.zero;
        self.ins().iadd(value, zero)
    }

    /// Charges `rounds` iterations of a loop, and polls the budget when no fuel is left.
    pub fn burn_fuel(&mut self, rounds: Value) {
        let (fuel, [empty, next]) = (self.read(offset_of!(Context, fuel)), self.blocks());
        let left = self.ins().isub(fuel, rounds);
        self.write(offset_of!(Context, fuel), left);
        let is_empty = self.ins().icmp_imm_s(IntCC::SignedLessThan, left, 0);
        self.ins().brif(is_empty, empty, &[], next, &[]);
        self.enter_cold(empty);
        self.call_rarely(context::refuel as *const ());
        self.ins().jump(next, &[]);
        self.enter(next);
    }
}
