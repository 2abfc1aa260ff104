//! Machine code that turns the words of a position into its key. Every move comes through here.

#![expect(unsafe_code, reason = "generated code is called, and writes into spare capacity")]

use cranelift_codegen::ir::types::I64;
use cranelift_frontend::FunctionBuilderContext;
use cranelift_module::Module;

use super::code::{CodeMemory, uniform_signature};
use super::codegen::{Linkage, generate_key_writer};
use super::context::Context;
use super::trampoline;
use crate::rules::ir::Program;

/// A key may be longer than this, but is then left to the runtime.
const ROOM: usize = 1 << 13;

/// It takes the context, the words, the cursor and the end, and returns the new cursor or 0.
type WriteFn = unsafe extern "C" fn(*const Context<'_>, *const i64, *mut u8, *mut u8) -> usize;

pub struct KeyWriters {
    /// For each target of the program's own file, its code and how far that may pass the end.
    writers: Vec<Option<(WriteFn, usize)>>,
    _memory: CodeMemory,
}

impl KeyWriters {
    pub fn new(program: &Program) -> Result<Self, String> {
        let mut memory = CodeMemory::new()?;
        let (target, trampoline) = (memory.module().target_config(), trampoline::address()?);
        let (mut context, mut scratch) =
            (cranelift_codegen::Context::new(), FunctionBuilderContext::new());
        let mut defined = Vec::new();
        for game in &program.targets {
            // Not every RISC-V processor has vectors.
            if game.moves.is_none() || cfg!(target_arch = "riscv64") {
                defined.push(None);
                continue;
            }
            let function = &mut context.func;
            function.signature = uniform_signature(target.default_call_conv, I64, 4);
            let id = memory.declare(&function.signature)?;
            let linkage = Linkage { target, trampoline, helpers: Vec::new(), routines: &[] };
            let overrun =
                generate_key_writer(&game.signature, program, linkage, function, &mut scratch);
            memory.define(id, &mut context)?;
            defined.push(Some((id, overrun)));
        }
        // SAFETY: each was generated with this signature, in the platform's C convention.
        let code = |address| unsafe { std::mem::transmute::<*const u8, WriteFn>(address) };
        let mut writer = |(id, overrun)| memory.address(id).map(|it| (code(it), overrun));
        let writers = defined.into_iter().map(|it| it.map(&mut writer).transpose());
        Ok(Self { writers: writers.collect::<Result<_, _>>()?, _memory: memory })
    }

    /// Appends the key of a position, and says whether it could.
    ///
    /// # Safety
    ///
    /// `words` must be a position of `target`, which the context's walk of this program has made.
    #[inline]
    pub unsafe fn append(
        &self,
        context: &Context,
        target: usize,
        words: &[i64],
        key: &mut Vec<u8>,
    ) -> bool {
        let Some((write, overrun)) = self.writers[target] else { return false };
        key.reserve(ROOM + overrun);
        let start = key.spare_capacity_mut().as_mut_ptr().cast::<u8>();
        // SAFETY: the code writes only within what has been reserved, and fills all up to `stop`.
        unsafe {
            let stop = write(context, words.as_ptr(), start, start.add(ROOM));
            if stop != 0 {
                key.set_len(key.len() + (stop - start.addr()));
            }
            stop != 0
        }
    }
}
