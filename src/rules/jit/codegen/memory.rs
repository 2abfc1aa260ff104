//! The runtime's memory, and calls of the routines and helpers that work on it.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};

use super::emit::{Emitter, Int};
use crate::rules::ir::Runtime;
use crate::rules::jit::context::{self, Context};

const WORD: i64 = size_of::<i64>() as i64;
const TOP: usize = offset_of!(Context, top);

impl Emitter<'_> {
    /// The machine's address of word `address + offset`, in the two parts that instructions take.
    fn locate(&mut self, address: Value, offset: i64) -> (Value, i32) {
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

    /// Most copies are of a few words that have just been stored one by one. A call would cost more
    /// than they do, and a wider load would wait for those stores.
    pub(super) fn copy(&mut self, to: Value, from: Value, count: Int) {
        const MAX_UNROLLED: i64 = 8;
        if let Some(count @ ..=MAX_UNROLLED) = count.bounds.known() {
            for at in 0..count {
                let word = self.load_word(from, at);
                self.store_word(to, at, word);
            }
            return;
        }
        self.spend_fuel(count.value);
        let [(to, _), (from, _)] = [to, from].map(|address| self.locate(address, 0));
        let ([head, done], zero) = (self.blocks(), self.number(0));
        let has_words = self.ins().icmp(IntCC::SignedGreaterThan, count.value, zero);
        self.ins().brif(has_words, head, &[zero.into()], done, &[]);
        let at = self.builder.append_block_param(head, I64);
        self.builder.switch_to_block(head);
        let bytes = self.ins().ishl_imm_s(at, i64::from(WORD.ilog2()));
        let [to, from] = [to, from].map(|start| self.ins().iadd(start, bytes));
        let (word, next) = (self.load(from, 0), self.ins().iadd_imm_s(at, 1));
        self.ins().store(MemFlagsData::trusted(), word, to, 0);
        let has_more = self.ins().icmp(IntCC::SignedLessThan, next, count.value);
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

    pub(super) fn call_routine(&mut self, number: usize, words: &[Value]) -> Value {
        let mut arguments = [self.number(0); 6];
        (arguments[0], arguments[1]) = (self.context, self.number(number as i64));
        arguments[2..2 + words.len()].copy_from_slice(words);
        let result = self.call(context::routine as *const (), I64, &arguments);
        self.unless_stopped(result)
    }

    pub(super) fn call_helper(&mut self, number: usize, words: &[Value]) -> Value {
        const DEPTH: usize = offset_of!(Context, depth);
        let depth = self.read(DEPTH);
        let has_room =
            self.ins().icmp_imm_s(IntCC::UnsignedLessThan, depth, Runtime::MAX_CALL_DEPTH as i64);
        self.require(has_room);
        let deeper = self.ins().iadd_imm_s(depth, 1);
        self.write(DEPTH, deeper);
        let (helper, arguments) = (self.linkage.helpers[number], [&[self.context], words].concat());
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
