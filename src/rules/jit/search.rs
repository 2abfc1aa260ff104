//! The depth-first search that drives compiled code, like `label::depth_first` on a [`ValueTable`].
//!
//! One call of compiled code, a walk, visits the options of one position and marks their values. It
//! calls back for an unsolved option, which is solved at once by a nested walk. The nested walk
//! allocates above what the outer one holds, so the runtime's memory is a stack.

#![expect(unsafe_code, reason = "generated code is called, and calls back, through raw pointers")]

use super::code::Code;
use super::context::Context;
use super::lookup::TableFormat;
use super::mex::MexRows;
use super::table::{self, Cell, Cells, OPEN, SOLVED, UNKNOWN, ValueTable};
use crate::base::{Play, Poller, Result, stack};
use crate::position::ForeignEngines;
use crate::rules::ir::{Fault, MAX_COORDINATES};

/// What a walk returns: it stopped early, it met no option, or it met some.
const STOPPED: u64 = 0;
pub const NO_MOVE: u64 = 1;
pub const MOVED: u64 = 2;

const WALKS_PER_STACK_CHECK: usize = 16;

/// Why a search ended early.
pub enum Abort {
    /// The walks were abandoned to free the stack.
    Deep,
    /// A move leads to this point, outside the box.
    Outside(Vec<i64>),
    TableFull,
    /// A value is past the end of the rows of marks.
    LargeValue,
    /// No table of values can solve the game, for this reason.
    Unsuited(&'static str),
    /// The walk of the last position of the line stopped.
    Fault(Fault),
}

/// Code that looks options up in a table of this format.
pub struct TableCode {
    pub code: Code,
    pub format: TableFormat,
    pub play: Play,
}

/// What all the searches of a file share.
pub struct Shared {
    pub marks: MexRows,
    pub foreign: ForeignEngines,
}

/// What a walk takes.
#[repr(C)]
pub struct CompiledSearch<'a> {
    context: Context<'a>,
    /// The target and coordinates of the position to walk, or of an unsolved option.
    pub point: [i64; 1 + MAX_COORDINATES],
    /// The index of the position to walk.
    pub index: u64,
    /// The address of the next walk's row in [`MexRows`], and the stamp to write there.
    pub row: usize,
    pub stamp: u64,
    /// The address of the table, and for a hashed one the shift that its size gives.
    pub cells: usize,
    pub shift: u64,
    code: &'a TableCode,
    table: &'a mut ValueTable,
    /// The indices of the positions from the start to the one at hand.
    line: &'a mut Vec<u64>,
    shared: &'a mut Shared,
    poller: Poller<'a>,
    depth: usize,
    stop: Option<Abort>,
}

/// Solves the positions of `line`, last first. `code` must be that for the context's program and
/// for this table, whose values were all found with these marks.
pub fn solve_line<'a>(
    context: Context<'a>,
    code: &'a TableCode,
    table: &'a mut ValueTable,
    line: &'a mut Vec<u64>,
    shared: &'a mut Shared,
) -> Result<(), Abort> {
    assert!(code.format.fits(table), "the code has the box of its table");
    let (cells, shift) = match &table.cells {
        Cells::Hashed(entries) => {
            (entries.as_ptr().expose_provenance(), table::shift(entries.len()).into())
        }
        Cells::Dense(cells) => (cells.as_ptr().expose_provenance(), 0),
    };
    let mut search = CompiledSearch {
        poller: context.budget.counting("positions", None),
        context,
        point: [0; _],
        index: 0,
        row: 0,
        stamp: 0,
        cells,
        shift,
        code,
        table,
        line,
        shared,
        depth: 0,
        stop: None,
    };
    while let Some(&index) = search.line.last() {
        search.table.layout.write_point(index, &mut search.point);
        search.finish_with_room(index);
        search.context.finish();
        match search.stop.take() {
            None | Some(Abort::Deep) => {}
            Some(stop) => return Err(stop),
        }
    }
    Ok(())
}

impl CompiledSearch<'_> {
    /// Solves the last position of the line, which is at `point`.
    #[inline]
    fn finish(&mut self, index: u64) -> Cell {
        let top = self.context.top;
        self.index = index;
        let value = self.value();
        self.context.top = top;
        match value {
            Ok(value) => {
                self.table.set(index, SOLVED | value);
                self.line.pop();
                SOLVED | value
            }
            Err(cause) => {
                self.stop.get_or_insert(cause);
                UNKNOWN
            }
        }
    }

    #[inline(never)]
    fn finish_with_room(&mut self, index: u64) -> Cell {
        let Code { walk_stack, helper_stack, .. } = self.code.code;
        let bytes = WALKS_PER_STACK_CHECK * walk_stack + helper_stack;
        stack::with_extra_room(bytes, || self.finish(index))
    }

    #[inline]
    fn value(&mut self) -> Result<Cell, Abort> {
        let Some(walk) = self.code.code.walks[self.point[0] as usize] else {
            return self.foreign_value();
        };
        let (row, stamp) = self.shared.marks.begin(self.depth);
        (self.row, self.stamp) = (row.expose_provenance(), stamp.into());
        // SAFETY: `solve_line` checked that the code is for this table. Neither that nor the row
        // moves during a search. The code checks each index against the box, and marks only sums of
        // values in the table, each of which has been found to lie within a row.
        match unsafe { walk((&raw mut *self).cast()) } {
            STOPPED => Err(Abort::Fault(self.context.take_fault())),
            NO_MOVE => Ok(self.code.play.end_value().0 as Cell),
            _ => self.shared.marks.mex(self.depth).ok_or(Abort::LargeValue),
        }
    }

    /// The value of a built-in game, or of one of another file, by its own engine.
    #[cold]
    fn foreign_value(&mut self) -> Result<Cell, Abort> {
        // A greater value would need a row of marks that is slow to clear.
        const MAX_VALUE: u64 = 1 << 22;
        let Self { context, point, code, shared, .. } = self;
        let (signature, budget) =
            (&context.program.targets[point[0] as usize].signature, context.budget);
        // The interpreter says where in the rules a bad position is written.
        let position = signature.position(&point[1..=signature.width()], budget);
        let position = position.map_err(|_| Abort::Fault(Fault::Failed))?;
        let mut value = || -> Result<Option<u64>> {
            match (position.parts(), code.play) {
                ([], play) => Ok(Some(play.end_value().0)),
                ([_, _, ..], Play::Misere) => Ok(None),
                (parts, _) => parts.iter().try_fold(Some(0), |sum, part| {
                    Ok(sum.zip(shared.foreign.value(part, budget)?).map(|(sum, it)| sum ^ it.0))
                }),
            }
        };
        match context.attempt(|_| stack::with_room(&mut value).map_err(Fault::Stopped)) {
            None => Err(Abort::Fault(context.take_fault())),
            Some(None) => Err(Abort::Unsuited("it moves to a game whose value is not enough")),
            Some(Some(MAX_VALUE..)) => Err(Abort::Unsuited("its values are too large")),
            Some(Some(value)) if shared.marks.has_room_for(value) => Ok(value as Cell),
            Some(Some(_)) => Err(Abort::LargeValue),
        }
    }

    fn open(&mut self) -> Result<u64, Abort> {
        let point = &self.point[..self.table.layout.axes.len()];
        let index = self.table.layout.index(point).ok_or_else(|| Abort::Outside(point.into()))?;
        if self.table.get(index) == OPEN {
            return Err(Abort::Unsuited("play can go round in a cycle"));
        }
        if self.table.is_full() {
            return Err(Abort::TableFull);
        }
        let ticked = self.context.attempt(|_| self.poller.tick().map_err(Fault::Stopped));
        ticked.ok_or_else(|| Abort::Fault(self.context.take_fault()))?;
        self.table.add(index, OPEN);
        self.line.push(index);
        if self.depth >= self.shared.marks.depth_limit() { Err(Abort::Deep) } else { Ok(index) }
    }
}

/// The callback for the unsolved option at `point`. Returns its cell, or [`UNKNOWN`] to stop.
pub extern "C" fn descend(search: &mut CompiledSearch) -> u64 {
    let index = match search.open() {
        Ok(index) => index,
        Err(stop) => {
            search.stop = Some(stop);
            return UNKNOWN.into();
        }
    };
    search.depth += 1;
    let cell = if search.depth.is_multiple_of(WALKS_PER_STACK_CHECK) {
        search.finish_with_room(index)
    } else {
        search.finish(index)
    };
    search.depth -= 1;
    cell.into()
}

/// The callback for a second part in misère play. It stops the walk.
pub extern "C" fn refuse_sum(search: &mut CompiledSearch) -> u64 {
    search.stop = Some(Abort::Unsuited("a move leaves a sum, in misère play"));
    STOPPED
}
