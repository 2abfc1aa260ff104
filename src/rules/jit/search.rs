//! The depth-first search that compiled code runs under. It is `label::descent` for a [`Table`].
//!
//! Compiled code marks the value of each option, and calls back only for a position that is not
//! solved. That is solved at once, by a walk within the caller's.

#![expect(unsafe_code, reason = "generated code is called, and calls back, through raw pointers")]

use super::code::Code;
use super::marks::Marks;
use super::member::MAX_COORDINATES;
use super::table::{self, Cell, Cells, OPEN, SOLVED, Table, UNKNOWN};
use crate::base::budget::{Budget, Poller};
use crate::base::error::Error;
use crate::base::stack;

/// How many rounds of loops pass between two looks at the budget.
const FUEL: i64 = 1 << 20;

/// What a walk gives if it stopped, if it met no option, and if it met some.
pub const STOPPED: u64 = 0;
pub const NO_MOVE: u64 = 1;
pub const MOVED: u64 = 2;

/// What compiled code and the search tell each other.
#[repr(C)]
pub struct Exchange {
    /// The member and the coordinates of the position to walk, or of the one that is not solved.
    pub point: [i64; 1 + MAX_COORDINATES],
    /// Loops count it down.
    pub fuel: i64,
    /// Where the walk that is about to begin marks values, and with what.
    pub row: usize,
    pub stamp: u64,
    /// The address of the table, and for a hashed one the shift that its size gives.
    pub table: usize,
    pub shift: u64,
    /// The addresses of the bridge and of what is called over it, and what the last call gave.
    pub bridge: usize,
    pub descend: extern "C" fn(&mut Search) -> u64,
    pub refuel: extern "C" fn(&mut Search) -> u64,
    pub reply: u64,
    /// Always 0, which the optimiser cannot know.
    pub zero: u64,
}

/// Why a search ended early.
pub enum Stop {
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

/// Compiled code sees only the exchange, which therefore comes first.
#[repr(C)]
pub struct Search<'a> {
    exchange: Exchange,
    code: &'a Code,
    table: &'a mut Table,
    /// The indices of the positions from the start to the one at hand.
    line: &'a mut Vec<u64>,
    marks: &'a mut Marks,
    budget: &'a Budget,
    poller: Poller<'a>,
    depth: usize,
    stop: Option<Stop>,
}

/// Solves the positions of `line`, last first. `code` must be that for this table, whose
/// values were all found with these marks.
pub fn solve_line(
    code: &Code,
    table: &mut Table,
    line: &mut Vec<u64>,
    marks: &mut Marks,
    budget: &Budget,
) -> Result<(), Stop> {
    assert!(code.is_for(table), "the code has the box of its table");
    let (address, shift) = match &table.cells {
        Cells::Hashed(entries) => {
            (entries.as_ptr().expose_provenance(), table::shift(entries.len()).into())
        }
        Cells::Dense(cells) => (cells.as_ptr().expose_provenance(), 0),
    };
    let exchange = Exchange {
        point: [0; _],
        fuel: FUEL,
        row: 0,
        stamp: 0,
        table: address,
        shift,
        bridge: code.bridge,
        descend,
        refuel,
        reply: 0,
        zero: 0,
    };
    let poller = budget.counting("positions", None);
    let mut search =
        Search { exchange, code, table, line, marks, budget, poller, depth: 0, stop: None };
    while let Some(&index) = search.line.last() {
        search.table.layout.write_point(index, &mut search.exchange.point);
        search.finish(index);
        match search.stop.take() {
            None | Some(Stop::Deep) => {}
            Some(stop) => return Err(stop),
        }
    }
    Ok(())
}

impl Search<'_> {
    /// Solves the last position of the line, which is in the exchange.
    #[inline]
    fn finish(&mut self, index: u64) -> Cell {
        let (walk, (row, stamp)) = (self.code.walk(), self.marks.begin(self.depth));
        (self.exchange.row, self.exchange.stamp) = (row.expose_provenance(), stamp.into());
        // SAFETY: `solve_line` checked that the code is for this table. Neither that nor the row
        // moves during a search. The code checks each index against the box, and marks only sums of
        // values in the table, each of which `mex` has found to lie within a row.
        let value = match unsafe { walk(self) } {
            STOPPED => Err(Stop::Fault),
            NO_MOVE => Ok(self.code.end_value),
            _ => self.marks.mex(self.depth).ok_or(Stop::LargeValue),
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

    fn open(&mut self) -> Result<u64, Stop> {
        let point = &self.exchange.point[..self.table.layout.axes.len()];
        let index = self.table.layout.index(point).ok_or_else(|| Stop::Outside(point.into()))?;
        if self.table.get(index) == OPEN {
            return Err(Stop::Cycle);
        }
        if self.table.is_full() {
            return Err(Stop::TableFull);
        }
        self.poller.tick().map_err(Stop::Error)?;
        self.table.add(index, OPEN);
        self.line.push(index);
        if self.depth >= self.marks.depth_limit() { Err(Stop::Deep) } else { Ok(index) }
    }
}

/// Compiled code calls this for the position in the exchange, which is not solved. It gives the
/// cell, or [`UNKNOWN`] if the walk must stop.
extern "C" fn descend(search: &mut Search) -> u64 {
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

/// Compiled code calls this when its fuel is gone. It gives 0 if the walk must stop.
extern "C" fn refuel(search: &mut Search) -> u64 {
    search.exchange.fuel = FUEL;
    search.stop = search.budget.poll().err().map(Stop::Error);
    search.stop.is_none().into()
}
