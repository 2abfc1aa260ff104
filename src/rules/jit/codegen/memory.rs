//! The runtime's memory, and calls of the routines and helpers that work on it.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I64, I64X2};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value};

use super::emit::{Emitter, Int};
use crate::rules::ir::{self, Routine, Runtime};
use crate::rules::jit::context::{self, Context};

const WORD: i64 = size_of::<i64>() as i64;
const CHUNK: i64 = 4;
const TOP: usize = offset_of!(Context, top);

impl Emitter<'_> {
    /// The machine's address of word `address + offset`, in the two parts that instructions take.
    pub(super) fn locate(&mut self, address: Value, offset: i64) -> (Value, i32) {
        let (words, bytes) = (self.words, self.ins().ishl_imm_s(address, i64::from(WORD.ilog2())));
        let (base, offset) = (self.ins().iadd(words, bytes), offset.wrapping_mul(WORD));
        match i32::try_from(offset) {
            Ok(offset) => (base, offset),
            Err(_) => (self.ins().iadd_imm_s(base, offset), 0),
        }
    }

    pub(super) fn load_word(&mut self, address: Value, offset: i64) -> Value {
        let (base, offset) = self.locate(address, offset);
        self.ins().load(I64, MemFlagsData::trusted(), base, offset)
    }

    pub(super) fn store_word(&mut self, address: Value, offset: i64, value: Value) {
        let (base, offset) = self.locate(address, offset);
        self.ins().store(MemFlagsData::trusted(), value, base, offset);
    }

    /// Most copies are short, so a call would cost more than they do.
    pub(super) fn copy(&mut self, to: Value, from: Value, count: Int) {
        const MAX_UNROLLED: i64 = 8;
        // Not every RISC-V processor has vectors.
        const WIDEST: Type = if cfg!(target_arch = "riscv64") { I64 } else { I64X2 };
        if let Some(count @ ..=MAX_UNROLLED) = count.bounds.known() {
            for at in 0..count {
                let word = self.load_word(from, at);
                self.store_word(to, at, word);
            }
            return;
        }
        let [(to, _), (from, _)] = [to, from].map(|address| self.locate(address, 0));
        self.in_chunks(count.value, Self::burn_fuel, |emit, at, is_chunk| {
            let (unit, words) = if is_chunk { (WIDEST, CHUNK) } else { (I64, 1) };
            let bytes = emit.ins().ishl_imm_s(at, i64::from(WORD.ilog2()));
            let [to, from] = [to, from].map(|start| emit.ins().iadd(start, bytes));
            for offset in (0..(words * WORD) as i32).step_by(unit.bytes() as usize) {
                let flags = MemFlagsData::new().with_notrap();
                let value = emit.ins().load(unit, flags, from, offset);
                emit.ins().store(flags, value, to, offset);
            }
        });
    }

    /// Covers `count` words with few branches, by steps that may overlap. `step` takes the number of
    /// a word, and whether it is to handle a chunk of four from there on.
    pub(super) fn in_chunks(
        &mut self,
        count: Value,
        before_chunks: fn(&mut Self, Value),
        mut step: impl FnMut(&mut Self, Value, bool),
    ) {
        let ([few, many, head, done], zero) = (self.blocks(), self.number(0));
        let is_few = self.ins().icmp_imm_s(IntCC::SignedLessThan, count, CHUNK);
        self.ins().brif(is_few, few, &[], many, &[]);

        // The first, the middle and the last of up to three words are all of them.
        self.enter(few);
        let has_words = self.ins().icmp(IntCC::SignedGreaterThan, count, zero);
        self.continue_if(has_words, done);
        for at in [zero, self.ins().ushr_imm_s(count, 1), self.ins().iadd_imm_s(count, -1)] {
            step(self, at, false);
        }
        self.ins().jump(done, &[]);

        self.enter(many);
        before_chunks(self, count);
        let last = self.ins().iadd_imm_s(count, -CHUNK);
        self.ins().jump(head, &[zero.into()]);
        let counter = self.builder.append_block_param(head, I64);
        self.builder.switch_to_block(head);
        let (at, next) = (self.ins().smin(counter, last), self.ins().iadd_imm_s(counter, CHUNK));
        step(self, at, true);
        let has_more = self.ins().icmp(IntCC::SignedLessThan, next, count);
        self.ins().brif(has_more, head, &[next.into()], done, &[]);
        self.builder.seal_block(head);
        self.enter(done);
    }

    pub(super) fn mark(&mut self) -> Value {
        self.read(TOP)
    }

    pub(super) fn release(&mut self, mark: Value) {
        self.write(TOP, mark);
    }

    pub(super) fn allocate(&mut self, count: Value) -> Value {
        let (address, limit) = (self.read(TOP), self.read(offset_of!(Context, limit)));
        let top = self.ins().iadd(address, count);
        self.write(TOP, top);
        let fits = self.ins().icmp(IntCC::UnsignedLessThanOrEqual, top, limit);
        self.require(fits);
        address
    }

    pub(super) fn call_routine(&mut self, number: usize, words: &[Int]) -> Value {
        // The commonest two are so short that the general way in would double their time.
        let routines = self.linkage.routines;
        match (&routines[number], words) {
            (Routine::Move, [to, from, count]) => {
                self.burn_fuel(count.value);
                let [(to, _), (from, _)] = [to, from].map(|it| self.locate(it.value, 0));
                return self.call(context::move_words as *const (), I64, &[to, from, count.value]);
            }
            (
                Routine::Sort { key: ir::Type::Int | ir::Type::Char, width: 1 },
                [at, count, down],
            ) if down.bounds.known() == Some(0) => {
                self.burn_fuel(count.value);
                let (start, _) = self.locate(at.value, 0);
                return self.call(context::sort_words as *const (), I64, &[start, count.value]);
            }
            _ => {}
        }
        let mut arguments = [self.number(0); 6];
        (arguments[0], arguments[1]) = (self.context, self.number(number as i64));
        arguments[2..].iter_mut().zip(words).for_each(|(argument, word)| *argument = word.value);
        let result = self.call(context::routine as *const (), I64, &arguments);
        self.unless_stopped(result)
    }

    pub(super) fn call_helper(&mut self, number: usize, words: &[Int]) -> Value {
        const DEPTH: usize = offset_of!(Context, depth);
        let depth = self.read(DEPTH);
        let has_room =
            self.ins().icmp_imm_s(IntCC::UnsignedLessThan, depth, Runtime::MAX_CALL_DEPTH as i64);
        self.require(has_room);
        let deeper = self.ins().iadd_imm_s(depth, 1);
        self.write(DEPTH, deeper);
        let arguments = [self.context].into_iter().chain(words.iter().map(|word| word.value));
        let (helper, arguments) = (self.linkage.helpers[number], Vec::from_iter(arguments));
        let call = self.ins().call(helper, &arguments);
        self.write(DEPTH, depth);
        self.unless_stopped(self.builder.inst_results(call)[0])
    }

    fn unless_stopped(&mut self, result: Value) -> Value {
        let is_stopped = self.read(offset_of!(Context, is_stopped));
        self.fail_if(is_stopped);
        result
    }
}
