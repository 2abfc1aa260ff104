//! The depth-first search that drives compiled code, like `label::depth_first` on a [`ValueTable`].
//!
//! One call of compiled code, a walk, visits the options of one position and marks their values. It
//! calls back for an unsolved option, which is solved at once by a nested walk.

#![expect(unsafe_code, reason = "generated code is called, and calls back, through raw pointers")]

use super::code::CompiledWalk;
use super::mex::MexRows;
use super::specialisation::MAX_COORDINATES;
use super::table::{self, Cell, Cells, OPEN, SOLVED, UNKNOWN, ValueTable};
use crate::base::stack;
use crate::base::{Budget, Error, Poller};

/// How many loop iterations pass between two polls of the budget.
const FUEL: i64 = 1 << 20;

/// What a walk returns: it stopped early, it met no option, or it met some.
pub const STOPPED: u64 = 0;
pub const NO_MOVE: u64 = 1;
pub const MOVED: u64 = 2;

/// The memory that compiled code shares with the search.
#[repr(C)]
pub struct WalkContext {
    /// The specialisation and coordinates of the position to walk, or of an unsolved option.
    pub point: [i64; 1 + MAX_COORDINATES],
    /// Loops count it down.
    pub fuel: i64,
    /// The address of the next walk's row in [`MexRows`], and the stamp to write there.
    pub row: usize,
    pub stamp: u64,
    /// The address of the table, and for a hashed one the shift that its size gives.
    pub table: usize,
    pub shift: u64,
    /// The trampoline, the callbacks that go through it, and the result of the last call.
    pub trampoline: usize,
    pub descend: extern "C" fn(&mut CompiledSearch) -> u64,
    pub refuel: extern "C" fn(&mut CompiledSearch) -> u64,
    pub reply: u64,
    /// Always 0, which the optimiser cannot know.
    pub zero: u64,
}

/// Why a search ended early.
pub enum Abort {
    /// The walks were abandoned to free the stack.
    Deep,
    /// A move leads to this point, outside the box.
    Outside(Vec<i64>),
    TableFull,
    Cycle,
    /// A value is past the end of the rows of marks.
    LargeValue,
    /// The last position of the line needs the interpreter, usually to report an error.
    Fault,
    Error(Error),
}

/// Compiled code takes a pointer to this for one to [`WalkContext`], which must therefore come first.
#[repr(C)]
pub struct CompiledSearch<'a> {
    shared: WalkContext,
    code: &'a CompiledWalk,
    table: &'a mut ValueTable,
    /// The indices of the positions from the start to the one at hand.
    line: &'a mut Vec<u64>,
    marks: &'a mut MexRows,
    budget: &'a Budget,
    poller: Poller<'a>,
    depth: usize,
    stop: Option<Abort>,
}

/// Solves the positions of `line`, last first. `code` must be that for this table, whose
/// values were all found with these marks.
pub fn solve_line(
    code: &CompiledWalk,
    table: &mut ValueTable,
    line: &mut Vec<u64>,
    marks: &mut MexRows,
    budget: &Budget,
) -> Result<(), Abort> {
    assert!(code.is_for(table), "the code has the box of its table");
    let (address, shift) = match &table.cells {
        Cells::Hashed(entries) => {
            (entries.as_ptr().expose_provenance(), table::shift(entries.len()).into())
        }
        Cells::Dense(cells) => (cells.as_ptr().expose_provenance(), 0),
    };
    let shared = WalkContext {
        point: [0; _],
        fuel: FUEL,
        row: 0,
        stamp: 0,
        table: address,
        shift,
        trampoline: code.trampoline,
        descend,
        refuel,
        reply: 0,
        zero: 0,
    };
    let poller = budget.counting("positions", None);
    let mut search =
        CompiledSearch { shared, code, table, line, marks, budget, poller, depth: 0, stop: None };
    while let Some(&index) = search.line.last() {
        search.table.layout.write_point(index, &mut search.shared.point);
        search.finish(index);
        match search.stop.take() {
            None | Some(Abort::Deep) => {}
            Some(stop) => return Err(stop),
        }
    }
    Ok(())
}

impl CompiledSearch<'_> {
    /// Solves the last position of the line, whose point is in [`WalkContext`].
    #[inline]
    fn finish(&mut self, index: u64) -> Cell {
        let (walk, (row, stamp)) = (self.code.walk(), self.marks.begin(self.depth));
        (self.shared.row, self.shared.stamp) = (row.expose_provenance(), stamp.into());
        // SAFETY: `solve_line` checked that the code is for this table. Neither that nor the row
        // moves during a search. The code checks each index against the box, and marks only sums of
        // values in the table, each of which `mex` has found to lie within a row.
        let value = match unsafe { walk(self) } {
            STOPPED => Err(Abort::Fault),
            NO_MOVE => Ok(self.code.end_value),
            _ => self.marks.mex(self.depth).ok_or(Abort::LargeValue),
        };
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

    fn open(&mut self) -> Result<u64, Abort> {
        let point = &self.shared.point[..self.table.layout.axes.len()];
        let index = self.table.layout.index(point).ok_or_else(|| Abort::Outside(point.into()))?;
        if self.table.get(index) == OPEN {
            return Err(Abort::Cycle);
        }
        if self.table.is_full() {
            return Err(Abort::TableFull);
        }
        self.poller.tick().map_err(Abort::Error)?;
        self.table.add(index, OPEN);
        self.line.push(index);
        if self.depth >= self.marks.depth_limit() { Err(Abort::Deep) } else { Ok(index) }
    }
}

/// The callback for the unsolved option in [`WalkContext`]. Returns its cell, or [`UNKNOWN`] to stop.
extern "C" fn descend(search: &mut CompiledSearch) -> u64 {
    const WALKS_PER_STACK_CHECK: usize = 16;
    let index = match search.open() {
        Ok(index) => index,
        Err(stop) => {
            search.stop = Some(stop);
            return UNKNOWN.into();
        }
    };
    search.depth += 1;
    let cell = if search.depth.is_multiple_of(WALKS_PER_STACK_CHECK) {
        stack::with_room(|| search.finish(index))
    } else {
        search.finish(index)
    };
    search.depth -= 1;
    cell.into()
}

/// The callback for when the fuel runs out. Returns 0 to stop.
extern "C" fn refuel(search: &mut CompiledSearch) -> u64 {
    search.shared.fuel = FUEL;
    search.stop = search.budget.poll().err().map(Abort::Error);
    search.stop.is_none().into()
}
