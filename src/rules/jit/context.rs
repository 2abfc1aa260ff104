//! The state that generated code shares with its caller, and the callbacks that any code may need.

#![expect(unsafe_code, reason = "generated code passes raw pointers into the memory")]

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::base::Budget;
use crate::rules::ir::{Fault, Program, Runtime};

/// How many loop iterations pass between two polls of the budget.
const FUEL: i64 = 1 << 17;

/// Every generated function takes a pointer to this, or to a larger struct that starts with it.
#[repr(C)]
pub struct Context<'a> {
    /// Loops count it down.
    pub fuel: i64,
    /// The address of the runtime's memory, and copies of its `top` and `limit`.
    pub words: usize,
    pub top: usize,
    pub limit: usize,
    /// How many calls of helpers are under way.
    pub depth: u64,
    /// 1 once the walk must end early.
    pub is_stopped: u64,
    /// The result of the last call through the trampoline.
    pub reply: u64,
    /// Always 0, which the optimiser cannot know.
    pub zero: u64,
    pub program: &'a Program,
    pub runtime: &'a mut Runtime,
    pub budget: &'a Budget,
    fault: Option<Fault>,
    panic: Option<Box<dyn Any + Send>>,
}

impl<'a> Context<'a> {
    #[inline]
    pub fn new(program: &'a Program, runtime: &'a mut Runtime, budget: &'a Budget) -> Self {
        let memory = &mut runtime.memory;
        assert!(memory.top <= memory.limit && memory.limit <= memory.words.len());
        Self {
            fuel: FUEL,
            words: memory.words.as_mut_ptr().expose_provenance(),
            top: memory.top,
            limit: memory.limit,
            depth: 0,
            is_stopped: 0,
            reply: 0,
            zero: 0,
            program,
            runtime,
            budget,
            fault: None,
            panic: None,
        }
    }

    /// Runs the body of a callback, and stops the walk if that fails. A panic cannot unwind through
    /// generated code, so it is kept until the walk has ended.
    #[inline]
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Option<T> {
        match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(Ok(result)) => return Some(result),
            Ok(Err(fault)) => self.fault = Some(fault),
            Err(panic) => self.panic = Some(panic),
        }
        self.is_stopped = 1;
        None
    }

    /// Why the walk stopped. Another may then begin.
    #[cold]
    pub fn take_fault(&mut self) -> Fault {
        (self.is_stopped, self.depth) = (0, 0);
        self.fault.take().unwrap_or(if self.top > self.limit {
            Fault::OutOfMemory
        } else {
            Fault::Failed
        })
    }

    /// Hands the memory back to the runtime, once no generated code is running.
    #[inline]
    pub fn finish(&mut self) {
        self.runtime.memory.top = self.top.min(self.limit);
        if let Some(panic) = self.panic.take() {
            resume_unwind(panic);
        }
    }
}

/// The callback for when the fuel runs out. Returns 0 to stop.
pub extern "C" fn refuel(context: &mut Context) -> u64 {
    context.fuel = FUEL;
    context.attempt(|context| context.budget.poll().map_err(Fault::Stopped)).is_some().into()
}

/// The callback for `Op::Routine`.
pub extern "C" fn routine(
    context: &mut Context,
    number: usize,
    a: i64,
    b: i64,
    c: i64,
    d: i64,
) -> i64 {
    const ROUNDS: i64 = 16;
    let before = context.top;
    context.runtime.memory.top = before;
    let result = context.attempt(|it| it.runtime.call(it.program, number, [a, b, c, d], it.budget));
    (context.top, context.limit) = (context.runtime.memory.top, context.runtime.memory.limit);
    // What a routine allocates is a measure of its work.
    context.fuel -= ROUNDS + context.top.saturating_sub(before) as i64;
    if context.fuel < 0 && result.is_some() {
        refuel(context);
    }
    result.unwrap_or(0)
}

/// `Routine::Move`.
///
/// # Safety
///
/// Both places must have so many words.
pub unsafe extern "C" fn move_words(to: *mut i64, from: *const i64, count: usize) -> i64 {
    // SAFETY: the caller has promised that.
    unsafe { to.copy_from(from, count) };
    0
}

/// `Routine::Sort`, upwards, of numbers.
///
/// # Safety
///
/// There must be so many words, to which nothing else refers.
pub unsafe extern "C" fn sort_words(start: *mut i64, count: usize) -> i64 {
    // SAFETY: the caller has promised that.
    unsafe { std::slice::from_raw_parts_mut(start, count) }.sort_unstable();
    0
}
