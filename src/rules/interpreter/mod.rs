//! The tree-walking interpreter, which defines what a rule means.

mod assign;
mod call;
mod claims;
mod comprehension;
mod concatenate;
mod constants;
mod eval;
mod exec;
mod fold;
mod host;
mod int_expr;
mod iterate;
mod operators;
mod sort;
mod subscript;

use std::rc::Rc;

use smallvec::SmallVec;

use super::instance::Instance;
use super::object::Object;
use super::source::Span;
use super::syntax::tree::{Expr, Function, Slot};
use super::{Host, Oracle};
use crate::base::budget::Timer;
use crate::base::stack;
use crate::base::{Budget, Error, Play, Result};
pub(super) use call::{Arguments, Callable, Closure, Keywords};
pub(crate) use constants::constants_of;
pub(super) use eval::unbound;
use exec::Resume;
pub(super) use fold::Fold;
use int_expr::IntEvaluator;
pub(super) use iterate::{Iter, Stream};
pub(super) use subscript::{clamp_index, get_item, set_item};

/// How deeply calls may nest.
const MAX_CALL_DEPTH: u32 = 20_000;

/// How many loop iterations and calls pass between two polls of the budget.
const STEPS_PER_POLL: u64 = 256;

/// One run of the interpreter.
pub(super) struct Interpreter<'a> {
    pub host: &'a dyn Host,
    pub budget: &'a Budget,
    /// What answers `value(p)`, and in which convention. Rule files have no oracle.
    pub oracle: Option<(&'a mut dyn Oracle, Play)>,
    /// A serial number for the position whose moves are being generated, or else 0.
    pub expansion: u64,
    steps: u64,
    timer: Timer,
    depth: u32,
}

impl<'a> Interpreter<'a> {
    pub fn new(host: &'a dyn Host, budget: &'a Budget) -> Self {
        let timer = Timer::start();
        Self { host, budget, oracle: None, expansion: 0, steps: 0, timer, depth: 0 }
    }

    /// Counts one loop iteration or call.
    #[inline(always)]
    pub fn step(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_PER_POLL) { self.poll() } else { self.poll_if_due() }
    }

    /// Polls the budget if it has not for a while. One step may copy millions of items.
    #[inline(always)]
    pub fn poll_if_due(&mut self) -> Result<()> {
        if self.timer.has_run_out() { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn poll(&mut self) -> Result<()> {
        self.timer.restart();
        self.budget.poll()
    }

    /// How many loop iterations and calls it has made.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Fails unless a collection of `count` items fits in memory.
    #[inline]
    pub fn reserve(&self, count: usize) -> Result<()> {
        const WORTH_CHECKING: usize = 1 << 12;
        if count < WORTH_CHECKING {
            return Ok(());
        }
        self.budget.claim::<Object>(count).and_then(|()| self.budget.poll())
    }

    /// Fails unless a string of so many bytes fits in memory.
    pub fn reserve_text(&self, bytes: usize) -> Result<()> {
        self.reserve(bytes / size_of::<Object>())
    }

    /// Runs `call` one level deeper.
    #[inline]
    fn nested_call<T>(&mut self, call: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_CALL_DEPTH {
            return Err(runaway_recursion());
        }
        self.step()?;
        self.depth += 1;
        let result = stack::with_room(|| call(self));
        self.depth -= 1;
        result
    }
}

#[cold]
fn runaway_recursion() -> Error {
    Error::input(format!("runaway recursion: calls are nested more than {MAX_CALL_DEPTH} deep"))
        .help("check that the function has a case in which it does not call itself")
}

/// The variables of one call.
pub(super) type Slots = SmallVec<[Object; 12]>;

/// A function that is running.
pub(super) struct Frame<'f> {
    pub slots: &'f mut [Object],
    pub function: &'f Function,
    pub instance: &'f Rc<Instance>,
    /// The path to the `yield` at which it was suspended, outermost statement last.
    resume: Vec<Resume>,
    returned: Object,
    /// The `return` that ended it, or else its name.
    pub returned_at: Span,
}

impl<'f> Frame<'f> {
    #[inline]
    pub fn new(
        slots: &'f mut [Object],
        function: &'f Function,
        instance: &'f Rc<Instance>,
    ) -> Self {
        let (resume, returned) = (Vec::new(), Object::None);
        Self { slots, function, instance, resume, returned, returned_at: function.span }
    }

    #[cold]
    pub fn blame(&self, error: Error, span: Span) -> Error {
        self.function.source.blame(error, span)
    }

    #[inline(always)]
    fn int_evaluator(&self) -> IntEvaluator<'_> {
        IntEvaluator { slots: self.slots, instance: self.instance }
    }

    #[inline(always)]
    fn store(&mut self, slot: Slot, value: Object) {
        match &mut self.slots[slot] {
            Object::Cell(shared) => drop(shared.replace(value)),
            own => std::mem::replace(own, value).discard(),
        }
    }
}

/// Receives what a generator yields. `accept` and `take` return whether it should go on.
pub(super) trait Sink {
    fn accept(&mut self, vm: &mut Interpreter, item: Object) -> Result<bool>;

    /// Receives `yield expr` unevaluated, so that a sink can avoid building its value.
    #[inline]
    fn take(&mut self, vm: &mut Interpreter, frame: &mut Frame, expr: &Expr) -> Result<bool> {
        let item = vm.value(frame, expr)?;
        self.accept(vm, item).map_err(|error| frame.blame(error, expr.span))
    }

    /// Receives what the generator returns, unless that is falsy.
    fn returned(&mut self, _value: &Object) -> Result<()> {
        Ok(())
    }
}

/// Keeps one item and suspends the generator.
impl Sink for Option<Object> {
    fn accept(&mut self, _: &mut Interpreter, item: Object) -> Result<bool> {
        *self = Some(item);
        Ok(false)
    }
}
