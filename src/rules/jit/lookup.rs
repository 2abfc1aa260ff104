//! The code that finds each option's cell in the table, and marks its value.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use cranelift_frontend::Variable;

use super::codegen::{Emitter, Int, Output};
use super::search::{self, CompiledSearch, MOVED, NO_MOVE};
use super::table::{BoxLayout, Cell, HashSlot, MULTIPLIER, SOLVED, ValueTable};
use crate::base::Play;

/// The kind and the box of a table. Code has them as constants, and is unsafe with any others.
pub struct TableFormat {
    layout: BoxLayout,
    is_dense: bool,
}

impl TableFormat {
    pub fn of(table: &ValueTable) -> Self {
        Self { layout: table.layout.clone(), is_dense: table.is_dense() }
    }

    pub fn fits(&self, table: &ValueTable) -> bool {
        self.is_dense == table.is_dense() && self.layout == table.layout
    }
}

pub struct TableLookup<'a> {
    format: &'a TableFormat,
    play: Play,
    walk: Option<WalkState>,
    /// For a position of many coordinates, its index and its point. A move changes few of them, so
    /// its index is found from that.
    origin: Option<(Value, Vec<Value>)>,
}

/// What a walk keeps in registers.
#[derive(Clone, Copy)]
struct WalkState {
    table: Value,
    /// The row of marks, and what to mark with.
    row: Value,
    stamp: Value,
    /// The value of the option so far, in its low 31 bits, and that of an option with no parts.
    sum: Variable,
    nothing: Value,
    result: Variable,
}

/// With more, the index of an option is found from that of its position.
const FEW_AXES: usize = 4;

fn coordinate(at: usize) -> usize {
    offset_of!(CompiledSearch, point) + at * size_of::<i64>()
}

impl<'a> TableLookup<'a> {
    pub fn new(format: &'a TableFormat, play: Play) -> Self {
        Self { format, play, walk: None, origin: None }
    }

    fn walk(&self) -> WalkState {
        self.walk.expect("the walk has begun")
    }

    /// The index of a point in the box.
    fn index(&self, emit: &mut Emitter, point: &[Int]) -> Value {
        let BoxLayout { axes, strides, .. } = &self.format.layout;
        let mut index = self.origin.as_ref().map_or_else(|| emit.number(0), |origin| origin.0);
        for (at, x) in point.iter().enumerate().filter(|&(at, _)| axes[at].low < axes[at].high) {
            let steps = match &self.origin {
                Some((_, own)) if own[at] == x.value => continue,
                Some((_, own)) => emit.ins().isub(x.value, own[at]),
                None => emit.ins().iadd_imm_s(x.value, axes[at].low.wrapping_neg()),
            };
            let term = emit.ins().imul_imm_s(steps, strides[at] as i64);
            index = emit.ins().iadd(index, term);
        }
        index
    }

    /// The cell of the position at `point`, which the search solves first if need be.
    fn look_up(&self, emit: &mut Emitter, point: &[Int]) -> Value {
        let (layout, table) = (&self.format.layout, self.walk().table);
        let [unsolved, solved] = emit.blocks();
        for (axis, x) in layout.axes.iter().zip(point) {
            if !axis.interval().covers(x.bounds) {
                let is_inside = emit.is_within(x.value, axis.interval());
                emit.continue_if(is_inside, unsolved);
            }
        }
        let index = self.index(emit, point);
        let address = if self.format.is_dense {
            let offset = emit.ins().imul_imm_s(index, size_of::<Cell>() as i64);
            emit.ins().iadd(table, offset)
        } else {
            probe(emit, table, index, unsolved)
        };
        let cell = emit.ins().sload32(MemFlagsData::trusted(), address, 0);
        let is_solved = emit.ins().icmp_imm_s(IntCC::SignedLessThan, cell, 0);
        emit.ins().brif(is_solved, solved, &[cell.into()], unsolved, &[]);

        emit.enter_cold(unsolved);
        point.iter().enumerate().for_each(|(at, x)| emit.write(coordinate(at), x.value));
        let cell = emit.call_rarely(search::descend as *const ());
        emit.ins().jump(solved, &[cell.into()]);

        let cell = emit.builder.append_block_param(solved, I64);
        emit.enter(solved);
        cell
    }
}

impl Output for TableLookup<'_> {
    fn begin(&mut self, emit: &mut Emitter, parameters: usize) -> Vec<Value> {
        let [sum, result] = [(); 2].map(|()| emit.builder.declare_var(I64));
        let nothing = emit.number(self.play.end_value().0 as i64);
        // In normal play the end of the game is worth the mex of nothing, so moves need not be noted.
        let so_far = emit.number(if self.play == Play::Normal { MOVED } else { NO_MOVE } as i64);
        emit.builder.def_var(sum, nothing);
        emit.builder.def_var(result, so_far);
        let table = emit.read(offset_of!(CompiledSearch, cells));
        let row = emit.read(offset_of!(CompiledSearch, row));
        let stamp = emit.read(offset_of!(CompiledSearch, stamp));
        self.walk = Some(WalkState { table, row, stamp, sum, nothing, result });
        let axes = &self.format.layout.axes;
        let point = Vec::from_iter((0..axes.len()).map(|at| emit.read(coordinate(at))));
        let is_wide = axes.iter().filter(|axis| axis.low < axis.high).count() > FEW_AXES;
        self.origin =
            is_wide.then(|| (emit.read(offset_of!(CompiledSearch, index)), point.clone()));
        point[1..=parameters].into()
    }

    fn part(&mut self, emit: &mut Emitter, target: usize, arguments: &[Int]) {
        let mut point = [&[emit.constant(target as i64)], arguments].concat();
        point.resize(self.format.layout.axes.len(), emit.constant(0));
        let sum = self.walk().sum;
        let before = emit.builder.use_var(sum);
        if self.play == Play::Misere {
            // A cell is never equal to a bare value, so this tells whether there has been a part.
            let is_first = emit.ins().icmp(IntCC::Equal, before, self.walk().nothing);
            let [first, second] = emit.blocks();
            emit.ins().brif(is_first, first, &[], second, &[]);
            emit.enter_cold(second);
            emit.call_rarely(search::refuse_sum as *const ());
            emit.ins().jump(first, &[]);
            emit.enter(first);
        }
        let cell = self.look_up(emit, &point);
        let after = if self.play == Play::Misere { cell } else { emit.ins().bxor(before, cell) };
        emit.builder.def_var(sum, after);
    }

    fn option(&mut self, emit: &mut Emitter) {
        let WalkState { row, stamp, sum, nothing, result, .. } = self.walk();
        let cell = emit.builder.use_var(sum);
        let value = emit.ins().band_imm_s(cell, i64::from(!SOLVED));
        let address = emit.ins().iadd(row, value);
        emit.ins().istore8(MemFlagsData::trusted(), stamp, address, 0);
        emit.builder.def_var(sum, nothing);
        if self.play == Play::Misere {
            let moved = emit.number(MOVED as i64);
            emit.builder.def_var(result, moved);
        }
    }

    fn result(&mut self, emit: &mut Emitter) -> Value {
        emit.builder.use_var(self.walk().result)
    }

    fn is_inline(&self) -> bool {
        true
    }
}

/// The address of the cell for `index` in a hashed table. It goes to `absent` if there is none.
fn probe(emit: &mut Emitter, entries: Value, index: Value, absent: Block) -> Value {
    let shift = emit.read(offset_of!(CompiledSearch, shift));
    let key = emit.ins().iadd_imm_s(index, 1);
    let product = emit.ins().imul_imm_s(key, MULTIPLIER as i64);
    let first = emit.ins().ushr(product, shift);
    let [head, other, found] = emit.blocks();
    emit.ins().jump(head, &[first.into()]);

    let slot = emit.builder.append_block_param(head, I64);
    emit.builder.switch_to_block(head);
    let offset = emit.ins().imul_imm_s(slot, size_of::<HashSlot>() as i64);
    let entry = emit.ins().iadd(entries, offset);
    let its_key = emit.load(entry, offset_of!(HashSlot, key));
    let is_it = emit.ins().icmp(IntCC::Equal, its_key, key);
    emit.ins().brif(is_it, found, &[], other, &[]);

    emit.enter(other);
    let (ones, next) = (emit.number(-1), emit.ins().iadd_imm_s(slot, 1));
    let mask = emit.ins().ushr(ones, shift);
    let next = emit.ins().band(next, mask);
    emit.ins().brif(its_key, head, &[next.into()], absent, &[]);
    emit.builder.seal_block(head);

    emit.enter(found);
    emit.ins().iadd_imm_s(entry, offset_of!(HashSlot, cell) as i64)
}
