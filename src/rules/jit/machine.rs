//! Machine code that hands each option to a [`Receiver`], as the IR's evaluator does.

#![expect(unsafe_code, reason = "generated code is called, and calls back, through raw pointers")]

use std::mem::offset_of;
use std::sync::Arc;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, StackSlot, StackSlotData, StackSlotKind, Value};

use super::bounds::Bounds;
use super::code::Code;
use super::codegen::{Emitter, Int, Output};
use super::context::Context;
use super::keys::KeyWriters;
use crate::base::{Budget, stack};
use crate::rules::game::Parts;
use crate::rules::ir::{Fault, Program, Receiver, Runtime};

/// A program compiled for any arguments. Threads may share it.
pub(in crate::rules) struct MachineCode {
    program: Arc<Program>,
    code: Code,
    keys: KeyWriters,
}

#[cfg(test)]
thread_local! {
    /// Lets a test compare the evaluator with machine code.
    pub(in crate::rules) static IS_FORBIDDEN: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// What a walk takes.
#[repr(C)]
struct Delivery<'a, R = ()> {
    context: Context<'a>,
    arguments: *const i64,
    /// The callbacks for this type of receiver: for a part, for one that ends an option, and for
    /// the end alone.
    part: *const (),
    last_part: *const (),
    option: *const (),
    keys: &'a KeyWriters,
    receiver: &'a mut R,
}

impl MachineCode {
    /// It fails with the reason why there can be no machine code.
    pub fn new(program: &Arc<Program>) -> Result<Self, String> {
        #[cfg(test)]
        if IS_FORBIDDEN.get() {
            return Err("a test forbids machine code".into());
        }
        let moves = program.targets.iter().map(|target| target.moves.as_ref());
        let bounds = moves.map(|moves| moves.map(|it| Bounds::new(it, &[], &program.data)));
        let code = Code::new(program, &bounds.collect::<Vec<_>>(), &mut Callbacks { slot: None })?;
        Ok(Self { program: program.clone(), code, keys: KeyWriters::new(program)? })
    }

    /// Gives `receiver` the options of a position. `runtime` must be one for this program.
    ///
    /// Most parts are not given as words, but go straight to the receiver's keys.
    pub fn walk<R: Receiver + AsMut<Parts>>(
        &self,
        target: usize,
        arguments: &[i64],
        runtime: &mut Runtime,
        budget: &Budget,
        receiver: &mut R,
    ) -> Result<(), Fault> {
        let moves = self.program.targets[target].moves.as_ref();
        let (walk, moves) = self.code.walks[target].zip(moves).expect("the target has moves");
        assert_eq!(arguments.len(), moves.parameters);
        let context = Context::new(&self.program, runtime, budget);
        let mut delivery = Delivery {
            context,
            arguments: arguments.as_ptr(),
            part: part::<R, false> as *const (),
            last_part: part::<R, true> as *const (),
            option: option::<R> as *const (),
            keys: &self.keys,
            receiver,
        };
        // SAFETY: the code was generated for a `Delivery`, and reads as many arguments as there are.
        // The lowering keeps every address within the memory, which does not move during a walk.
        let run = || unsafe { walk((&raw mut delivery).cast()) };
        let ended = stack::with_extra_room(self.code.walk_stack + self.code.helper_stack, run);
        delivery.context.finish();
        if ended == 0 { Err(delivery.context.take_fault()) } else { Ok(()) }
    }
}

/// The callback for a part, which may end an option. Returns 0 to stop.
extern "C" fn part<R: Receiver + AsMut<Parts>, const IS_LAST: bool>(
    delivery: &mut Delivery<R>,
    target: usize,
    words: *const i64,
    count: usize,
) -> u64 {
    // SAFETY: the code has just written so many words to its stack slot.
    let words = unsafe { std::slice::from_raw_parts(words, count) };
    let Delivery { context, keys, receiver, .. } = delivery;
    let delivered = context.attempt(|context| {
        let parts = R::as_mut(receiver);
        // SAFETY: the words come from the walk.
        if unsafe { keys.append(context, target, words, &mut parts.bytes) } {
            parts.end_key();
        } else {
            receiver.part(&context.runtime.memory.words, target, words)?;
        }
        if IS_LAST { receiver.option() } else { Ok(()) }
    });
    delivered.is_some().into()
}

extern "C" fn option<R: Receiver>(delivery: &mut Delivery<R>) -> u64 {
    delivery.context.attempt(|_| delivery.receiver.option()).is_some().into()
}

/// Generates the calls of those callbacks.
struct Callbacks {
    /// Holds the words of a part. It grows to fit the longest.
    slot: Option<StackSlot>,
}

impl Callbacks {
    /// `callback` is an offset in the [`Delivery`].
    fn deliver(&self, emit: &mut Emitter, callback: usize, target: usize, words: &[Int]) {
        let slot = self.slot.expect("the walk has begun");
        let size = &mut emit.builder.func.sized_stack_slots[slot].size;
        *size = (*size).max((words.len() * size_of::<i64>()) as u32);
        for (offset, word) in (0..).step_by(size_of::<i64>()).zip(words) {
            emit.ins().stack_store(I64, word.value, slot, offset);
        }
        let [target, count] = [target, words.len()].map(|it| emit.number(it as i64));
        let arguments = [emit.context, target, emit.ins().stack_addr(I64, slot, 0), count];
        let callback = emit.read(callback);
        let goes_on = emit.call_at(callback, I64, &arguments);
        emit.require(goes_on);
    }
}

impl Output for Callbacks {
    fn begin(&mut self, emit: &mut Emitter, parameters: usize) -> Vec<Value> {
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, 8, 3);
        self.slot = Some(emit.builder.create_sized_stack_slot(slot));
        let arguments = emit.read(offset_of!(Delivery, arguments));
        (0..parameters).map(|at| emit.load(arguments, at * size_of::<i64>())).collect()
    }

    fn part(&mut self, emit: &mut Emitter, target: usize, arguments: &[Int]) {
        self.deliver(emit, offset_of!(Delivery, part), target, arguments);
    }

    fn last_part(&mut self, emit: &mut Emitter, target: usize, arguments: &[Int]) {
        self.deliver(emit, offset_of!(Delivery, last_part), target, arguments);
    }

    fn option(&mut self, emit: &mut Emitter) {
        let callback = emit.read(offset_of!(Delivery, option));
        let goes_on = emit.call_at(callback, I64, &[emit.context]);
        emit.require(goes_on);
    }

    fn result(&mut self, emit: &mut Emitter) -> Value {
        emit.number(1)
    }

    fn is_inline(&self) -> bool {
        false
    }
}
