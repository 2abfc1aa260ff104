//! What a running program has beside its own code: memory, and routines written in Rust.

mod compaction;
mod interpreted;
pub(super) mod keys;
mod memo;
pub(super) mod objects;
mod order;

pub(super) use interpreted::{Argument, InterpretedCall, Name, Snapshot, is_shared};

use super::{Feedback, Program, Type};
use crate::base::{Budget, Error};
use crate::rules::syntax::tree::BinaryOp;
use memo::CallMemo;
use objects::Reader;
use order::Order;

/// Why a walk ended early.
#[derive(Debug)]
pub(crate) enum Fault {
    /// The interpreter must walk this position: to report an error, or for numbers past 64 bits.
    Failed,
    OutOfMemory,
    /// An assumption was false. The [`Feedback`] has the truth, to lower the rule with again.
    Retype,
    /// The receiver wants no more options.
    Enough,
    Stopped(Error),
}

impl From<Error> for Fault {
    /// Any error but a limit is for the interpreter to find again, and to explain.
    fn from(error: Error) -> Self {
        if error.is_stop() { Self::Stopped(error) } else { Self::Failed }
    }
}

/// Receives the options of a walk.
pub(crate) trait Receiver {
    fn part(&mut self, memory: &[i64], target: usize, words: &[i64]) -> Result<(), Fault>;
    /// The parts since the last call are one option.
    fn option(&mut self) -> Result<(), Fault>;
}

/// The program's constants, a stack up to `top`, and from `limit` on the results that are remembered.
#[derive(Default)]
pub(crate) struct Memory {
    pub words: Vec<i64>,
    pub top: usize,
    pub limit: usize,
}

impl Memory {
    fn new(data: &[i64], room: usize) -> Self {
        let mut words = vec![0; data.len() + room];
        words[..data.len()].copy_from_slice(data);
        Self { top: data.len(), limit: words.len(), words }
    }

    #[inline]
    pub fn allocate(&mut self, count: usize) -> Result<usize, Fault> {
        if count > self.limit - self.top {
            return Err(Fault::OutOfMemory);
        }
        self.top += count;
        Ok(self.top - count)
    }

    /// The places may overlap.
    #[inline]
    pub fn copy(&mut self, to: i64, from: i64, count: i64) {
        self.words.copy_within(from as usize..(from + count) as usize, to as usize);
    }
}

/// What is too long or too rare to be inlined. Collections are given as an address and a length.
pub(crate) enum Routine {
    /// Copies words between places that may overlap: to, from, and how many.
    Move,
    /// Sorts a collection stably by the `key` that each item starts with, downwards if a third
    /// argument holds.
    Sort { key: Type, width: usize },
    /// Looks in a sorted collection for the `key` at an address. Gives twice the number of lesser
    /// items, and 1 more if it is there.
    Search { key: Type, width: usize },
    /// Combines two sorted sets into a new allocation, and gives the length.
    Merge { item: Type, op: BinaryOp },
    /// A point with so many coordinates lies outside the universe of bit sets. It always faults.
    Outgrown(usize),
    /// Takes the address of the arguments, and gives that of the result.
    Interpret(Box<InterpretedCall>),
    /// Takes a mark, and the address of a result of this type. Frees all else since the mark, and
    /// gives the new address.
    Compact(Type),
    /// Takes the address of a helper's arguments, of these types. Gives that of its result, or -1.
    Recall(Vec<Type>),
    /// Takes the address of the result that the routine number `recall` did not have.
    Remember { recall: usize, ty: Type },
}

impl Routine {
    /// Whether it may run code of a rule file, which can have a state.
    pub(super) fn may_run_rules(&self) -> bool {
        matches!(self, Self::Interpret(call) if call.may_run_rules())
    }

    pub(super) fn is_removable(&self) -> bool {
        matches!(self, Self::Interpret(call) if call.never_fails)
    }
}

/// The state of one program in one thread.
pub(crate) struct Runtime {
    pub memory: Memory,
    pub feedback: Feedback,
    /// One for each routine.
    memos: Vec<CallMemo>,
    scratch: Vec<i64>,
    pub(super) spare_registers: Vec<Vec<i64>>,
}

impl Runtime {
    /// How deeply recursive helpers may nest. The interpreter goes far deeper.
    pub const MAX_CALL_DEPTH: usize = 200;

    /// In words. A position that needs more is left to the interpreter, which frees as it goes.
    const MAX_ROOM: usize = 1 << 23;

    pub fn new(program: &Program, mut feedback: Feedback) -> Self {
        feedback.universes = program.universes.clone();
        let memos = program.routines.iter().map(|_| CallMemo::default()).collect();
        let memory = Memory::new(&program.data, 1 << 12);
        Self { memory, feedback, memos, scratch: Vec::new(), spare_registers: Vec::new() }
    }

    /// Empties the memory and makes it larger, unless it is as large as it may be.
    pub fn grow(&mut self, program: &Program, budget: &Budget) -> bool {
        let had_results = self.memory.limit < self.memory.words.len();
        let mut room = self.memory.words.len() - program.data.len();
        let may_grow = room < Self::MAX_ROOM && budget.claim::<i64>(4 * room).is_ok();
        room = if may_grow { Self::MAX_ROOM.min(4 * room) } else { room };
        // Results that alone fill the memory would do so again.
        self.memos.iter_mut().for_each(|memo| memo.forget(may_grow));
        self.memory = Memory::new(&program.data, room);
        may_grow || had_results
    }

    #[inline]
    pub fn call(
        &mut self,
        program: &Program,
        routine: usize,
        arguments: [i64; 4],
        budget: &Budget,
    ) -> Result<i64, Fault> {
        /// Less work than this is paid for by the fuel of the loop around it.
        const LONG: i64 = 1 << 10;
        let poll_if = |is_long: bool| if is_long { budget.poll() } else { Ok(()) };
        let [a, b, c, d] = arguments;
        let (memory, universes) = (&mut self.memory, &program.universes);
        match &program.routines[routine] {
            Routine::Move => {
                memory.copy(a, b, c);
                poll_if(c > LONG)?;
            }
            Routine::Sort { key, width } => {
                let items = a as usize..a as usize + b as usize * width;
                order::sort(
                    &mut memory.words,
                    items,
                    *width,
                    key,
                    c != 0,
                    universes,
                    &mut self.scratch,
                );
                poll_if(b > LONG / 16)?;
            }
            Routine::Search { key, width } => {
                let order = Order { memory: &memory.words, universes };
                return Ok(order.search(a as usize, b as usize, *width, key, c as usize));
            }
            Routine::Merge { item, op } => {
                let order = Order { memory: &memory.words, universes };
                let count = order.merge([a, b], [c, d], item, *op, &mut self.scratch);
                let address = memory.allocate(self.scratch.len())?;
                memory.words[address..memory.top].copy_from_slice(&self.scratch);
                poll_if(b + d > LONG)?;
                return Ok(count);
            }
            Routine::Outgrown(coordinates) => {
                self.feedback.universes.include(&arguments[..*coordinates]);
                return Err(Fault::Retype);
            }
            Routine::Compact(ty) => {
                let places = [a as usize, b as usize];
                poll_if(memory.top as i64 - a > LONG)?;
                return Ok(
                    compaction::compact(memory, places, ty, universes, &mut self.scratch) as i64
                );
            }
            Routine::Recall(types) => {
                let found =
                    self.memos[routine].recall(types, a as usize, program, &memory.words)?;
                return Ok(found.map_or(-1, |address| address as i64));
            }
            Routine::Remember { recall, ty } => {
                let (memo, words) = (&mut self.memos[*recall], &memory.words);
                if memo.is_pending() {
                    let result =
                        Reader { universes, memory: words }.object(ty, &words[a as usize..]);
                    memo.write(&result.ok_or(Fault::Failed)?, ty, program, memory)?;
                    budget.poll()?;
                }
            }
            Routine::Interpret(call) => {
                return self.interpret(program, routine, call, a as usize, budget);
            }
        }
        Ok(0)
    }
}
