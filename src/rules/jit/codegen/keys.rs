//! The code that writes a position's key, as `Signature::write_key` does by reading its types.
//!
//! It leaves to that whatever is rare: floats, letters beyond ASCII and very long keys.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32X4, I64};
use cranelift_codegen::ir::{self, Block, Endianness, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::emit::{Emitter, Int, Linkage};
use crate::rules::game::state::{
    FALSE, INT, LEAST_SMALL, NONE, SET, SHORT_TUPLE, STR, TRUE, TUPLE,
};
use crate::rules::ir::{Program, Signature, Type};
use crate::rules::jit::bounds::Interval;

/// The integers and the letters that take one byte. The lowest of each is written as 0.
const SMALL: Interval = Interval::new(LEAST_SMALL, LEAST_SMALL + SHORT_TUPLE as i64 - 1);
const ASCII: Interval = Interval::new(0, 0x7f);

struct KeyWriter<'a, 'b> {
    emit: Emitter<'b>,
    program: &'a Program,
    cursor: Variable,
    /// Each round of a loop checks that the cursor has not passed this.
    end: Value,
    give_up: Block,
    /// The most that can be written between two such checks.
    overrun: usize,
}

/// Fills `into` with a function of the context, the address of the position's words, the cursor and
/// the end. That returns the new cursor, or 0. Gives how many bytes it may write past the end.
pub fn generate_key_writer(
    signature: &Signature,
    program: &Program,
    linkage: Linkage,
    into: &mut ir::Function,
    scratch: &mut FunctionBuilderContext,
) -> usize {
    let (mut emit, parameters) = Emitter::new(FunctionBuilder::new(into, scratch), linkage);
    let (cursor, [give_up]) = (emit.builder.declare_var(I64), emit.blocks());
    emit.builder.def_var(cursor, parameters[1]);
    let words = (0..signature.width()).map(|at| emit.load(parameters[0], at * size_of::<i64>()));
    let words: Vec<_> = words.collect();
    let mut writer = KeyWriter { emit, program, cursor, end: parameters[2], give_up, overrun: 0 };
    let variant = writer.emit.constant(signature.variant().unwrap_or(0) as i64);
    writer.number(variant);
    writer.fields(&signature.types, &words);

    let KeyWriter { mut emit, overrun, .. } = writer;
    let cursor = emit.builder.use_var(cursor);
    emit.ins().return_(&[cursor]);
    emit.enter_cold(give_up);
    let nothing = emit.number(0);
    emit.ins().return_(&[nothing]);
    emit.finish();
    overrun
}

impl KeyWriter<'_, '_> {
    fn fields(&mut self, types: &[Type], mut words: &[Value]) {
        for ty in types {
            self.value(ty, words);
            words = &words[ty.width()..];
        }
    }

    /// Writes the value that `words` start with.
    fn value(&mut self, ty: &Type, words: &[Value]) {
        let word = |at: usize| Int { value: words[at], bounds: Interval::ANY };
        match ty {
            Type::Int => self.integer(word(0)),
            Type::Bool => {
                let [yes, no] = [TRUE, FALSE].map(|tag| self.emit.number(tag.into()));
                let tag = self.emit.ins().select(words[0], yes, no);
                self.byte(tag);
            }
            Type::None => self.bytes(&[NONE]),
            Type::Constant(fixed) => self.bytes(&fixed.key),
            Type::Optional(inner) => self.either(
                words[0],
                |this| this.value(inner, &words[1..]),
                |this| this.bytes(&[NONE]),
            ),
            Type::Char => {
                let is_ascii = self.emit.is_within(words[0], ASCII);
                self.emit.continue_if(is_ascii, self.give_up);
                self.bytes(&[STR, 1]);
                self.byte(words[0]);
            }
            Type::Str => {
                self.bytes(&[STR]);
                self.number(word(1));
                self.narrowed(words[0], words[1], ASCII, self.give_up);
            }
            Type::Record(fields) => {
                let count = self.emit.constant(fields.len() as i64);
                self.begin_tuple(count);
                self.fields(fields, words);
            }
            Type::Tuple(item) => {
                self.begin_tuple(word(1));
                self.items(item, words[0], words[1]);
            }
            Type::FrozenSet(item) if self.program.universes.of(item).is_some() => {
                self.bit_set(item, words[0]);
            }
            Type::FrozenSet(item) => {
                self.bytes(&[SET]);
                self.number(word(1));
                self.each_item(item, words[0], words[1]);
            }
            _ => {
                let never = self.emit.number(0);
                self.emit.continue_if(never, self.give_up);
            }
        }
    }

    fn byte(&mut self, byte: Value) {
        let cursor = self.emit.builder.use_var(self.cursor);
        self.emit.ins().istore8(MemFlagsData::trusted(), byte, cursor, 0);
        let next = self.emit.ins().iadd_imm_s(cursor, 1);
        self.emit.builder.def_var(self.cursor, next);
        self.overrun += 1;
    }

    fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            let byte = self.emit.number(byte.into());
            self.byte(byte);
        }
    }

    fn either(&mut self, test: Value, yes: impl FnOnce(&mut Self), no: impl FnOnce(&mut Self)) {
        let [first, second, done] = self.emit.blocks();
        self.emit.ins().brif(test, first, &[], second, &[]);
        self.emit.enter(first);
        yes(self);
        self.emit.ins().jump(done, &[]);
        self.emit.enter(second);
        no(self);
        self.emit.ins().jump(done, &[]);
        self.emit.enter(done);
    }

    /// Writes `x` as one byte, counted from `first`, if it is in `range`. Otherwise `long` writes it.
    fn short_or(&mut self, x: Int, range: Interval, first: u8, long: impl FnOnce(&mut Self)) {
        let byte = self.emit.ins().iadd_imm_s(x.value, i64::from(first) - range.low);
        if range.covers(x.bounds) {
            return self.byte(byte);
        }
        let (is_short, [other, done]) = (self.emit.is_within(x.value, range), self.emit.blocks());
        self.emit.continue_if(is_short, other);
        self.byte(byte);
        self.emit.ins().jump(done, &[]);
        self.emit.enter_cold(other);
        long(self);
        self.emit.ins().jump(done, &[]);
        self.emit.enter(done);
    }

    fn number(&mut self, number: Int) {
        self.short_or(number, ASCII, 0, |this| this.leb128(number.value));
    }

    fn leb128(&mut self, number: Value) {
        const MOST_BYTES: usize = 10;
        let [head, done] = self.emit.blocks();
        self.emit.ins().jump(head, &[number.into()]);
        let left = self.emit.builder.append_block_param(head, I64);
        self.emit.builder.set_cold_block(head);
        self.emit.builder.switch_to_block(head);
        let rest = self.emit.ins().ushr_imm_s(left, 7);
        let continued = self.emit.ins().bor_imm_s(left, 0x80);
        let byte = self.emit.ins().select(rest, continued, left);
        self.byte(byte);
        self.emit.ins().brif(rest, head, &[rest.into()], done, &[]);
        self.emit.builder.seal_block(head);
        self.emit.enter_cold(done);
        self.overrun += MOST_BYTES;
    }

    fn integer(&mut self, x: Int) {
        self.short_or(x, SMALL, 0, |this| {
            let doubled = this.emit.ins().ishl_imm_s(x.value, 1);
            let sign = this.emit.ins().sshr_imm_s(x.value, 63);
            let zigzag = this.emit.ins().bxor(doubled, sign);
            this.bytes(&[INT]);
            this.leb128(zigzag);
        });
    }

    fn begin_tuple(&mut self, count: Int) {
        let short = Interval::new(0, i64::from(TUPLE - SHORT_TUPLE) - 1);
        self.short_or(count, short, SHORT_TUPLE, |this| {
            this.bytes(&[TUPLE]);
            this.leb128(count.value);
        });
    }

    fn check_room(&mut self, cursor: Value) {
        let has_room = self.emit.ins().icmp(IntCC::UnsignedLessThanOrEqual, cursor, self.end);
        self.emit.continue_if(has_room, self.give_up);
    }

    /// Runs `round` until the first of its variables is 0. It gives their next values.
    fn until_zero<const N: usize>(
        &mut self,
        start: [Value; N],
        round: impl FnOnce(&mut Self, [Value; N]) -> [Value; N],
    ) {
        let [head, done] = self.emit.blocks();
        let variables = start.map(|_| self.emit.builder.append_block_param(head, I64));
        self.emit.ins().brif(start[0], head, &start.map(ir::BlockArg::from), done, &[]);
        self.emit.builder.switch_to_block(head);
        let cursor = self.emit.builder.use_var(self.cursor);
        self.check_room(cursor);
        let next = round(self, variables);
        self.emit.ins().brif(next[0], head, &next.map(ir::BlockArg::from), done, &[]);
        self.emit.builder.seal_block(head);
        self.emit.enter(done);
    }

    fn each_item(&mut self, item: &Type, address: Value, count: Value) {
        let width = item.width() as i64;
        self.until_zero([count, address], |this, [left, address]| {
            let words: Vec<_> = (0..width).map(|at| this.emit.load_word(address, at)).collect();
            this.value(item, &words);
            [this.emit.ins().iadd_imm_s(left, -1), this.emit.ins().iadd_imm_s(address, width)]
        });
    }

    fn items(&mut self, item: &Type, address: Value, count: Value) {
        if *item != Type::Int {
            return self.each_item(item, address, count);
        }
        let [one_by_one, done] = self.emit.blocks();
        self.narrowed(address, count, SMALL, one_by_one);
        self.emit.ins().jump(done, &[]);
        self.emit.enter_cold(one_by_one);
        self.each_item(item, address, count);
        self.emit.ins().jump(done, &[]);
        self.emit.enter(done);
    }

    /// Writes a byte for each word. If one is outside `range`, it goes to `other` with nothing added.
    fn narrowed(&mut self, address: Value, count: Value, range: Interval, other: Block) {
        let start = self.emit.builder.use_var(self.cursor);
        let stop = self.emit.ins().iadd(start, count);
        self.check_room(stop);
        let emit = &mut self.emit;
        let splat = |emit: &mut Emitter, x: i64| {
            let lane = emit.ins().iconst(I32X4.lane_type(), i64::from(x as u32));
            emit.ins().splat(I32X4, lane)
        };
        let (largest, zeros) = (emit.builder.declare_var(I32X4), splat(emit, 0));
        emit.builder.def_var(largest, zeros);
        let flags = MemFlagsData::new().with_notrap();
        let lanes = MemFlagsData::new().with_endianness(Endianness::Little);
        emit.in_chunks(
            count,
            |_, _| {},
            |emit, at, is_chunk| {
                let (to, from) = (emit.ins().iadd(start, at), emit.ins().iadd(address, at));
                if !is_chunk {
                    let word = emit.load_word(from, 0);
                    let fits = emit.is_within(word, range);
                    emit.continue_if(fits, other);
                    let byte = emit.ins().iadd_imm_s(word, -range.low);
                    emit.ins().istore8(flags, byte, to, 0);
                    return;
                }
                // Both halves of a word saturate at 16 bits. Together they are the word if it is small,
                // and are not small otherwise.
                let (from, _) = emit.locate(from, 0);
                let [a, b] = [0, 16].map(|offset| emit.ins().load(I32X4, flags, from, offset));
                let halves = emit.ins().snarrow(a, b);
                let (words, low) =
                    (emit.ins().bitcast(I32X4, lanes, halves), splat(emit, range.low));
                let (steps, before) = (emit.ins().isub(words, low), emit.builder.use_var(largest));
                let after = emit.ins().umax(before, steps);
                emit.builder.def_var(largest, after);
                let shorts = emit.ins().snarrow(steps, steps);
                let bytes = emit.ins().unarrow(shorts, shorts);
                let bytes = emit.ins().bitcast(I32X4, lanes, bytes);
                let four = emit.ins().extractlane(bytes, 0);
                emit.ins().store(flags, four, to, 0);
            },
        );
        let (largest, most) = (emit.builder.use_var(largest), splat(emit, range.high - range.low));
        let excess = emit.ins().icmp(IntCC::UnsignedGreaterThan, largest, most);
        let (has_excess, [next]) = (emit.ins().vany_true(excess), emit.blocks());
        emit.ins().brif(has_excess, other, &[], next, &[]);
        emit.enter(next);
        emit.builder.def_var(self.cursor, stop);
    }

    fn bit_set(&mut self, item: &Type, address: Value) {
        let program = self.program;
        let universe = program.universes.of(item).expect("it is a bit set");
        let (words, mut count) = (universe.words() as i64, self.emit.number(0));
        for at in 0..words {
            let word = self.emit.load_word(address, at);
            let ones = self.emit.ins().popcnt(word);
            count = self.emit.ins().iadd(count, ones);
        }
        self.bytes(&[SET]);
        self.number(Int { value: count, bounds: Interval::new(0, 64 * words) });

        let member = |this: &mut Self, index: Value| {
            if universe.0.len() > 1 {
                this.bytes(&[SHORT_TUPLE + universe.0.len() as u8]);
            }
            for (at, axis) in universe.0.iter().enumerate() {
                let stride: i64 = universe.0[at + 1..].iter().map(|axis| axis.size).product();
                let mut steps = this.emit.ins().ushr_imm_s(index, i64::from(stride.ilog2()));
                if at > 0 {
                    steps = this.emit.ins().band_imm_s(steps, axis.size - 1);
                }
                let value = this.emit.ins().iadd_imm_s(steps, axis.low);
                let bounds = Interval::new(axis.low, axis.low + axis.size - 1);
                this.integer(Int { value, bounds });
            }
        };
        let each_bit = |this: &mut Self, number: Value| {
            let address = this.emit.ins().iadd(address, number);
            let (word, first) =
                (this.emit.load_word(address, 0), this.emit.ins().imul_imm_s(number, 64));
            this.until_zero([word], |this, [word]| {
                let bit = this.emit.ins().ctz(word);
                let index = this.emit.ins().iadd(first, bit);
                member(this, index);
                let less = this.emit.ins().iadd_imm_s(word, -1);
                [this.emit.ins().band(word, less)]
            });
        };
        let (all, zero) = (self.emit.number(words), self.emit.number(0));
        if words == 1 {
            return each_bit(self, zero);
        }
        self.until_zero([all], |this, [left]| {
            let number = this.emit.ins().isub(all, left);
            each_bit(this, number);
            [this.emit.ins().iadd_imm_s(left, -1)]
        });
    }
}
