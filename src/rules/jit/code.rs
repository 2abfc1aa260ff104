//! Executable memory, and a whole program compiled into it.

#![expect(unsafe_code, reason = "machine code becomes a function pointer, and is freed by hand")]

use std::ffi::c_void;
use std::sync::Mutex;

use cranelift_codegen::Context;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Signature, Type};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};

use super::bounds::Bounds;
use super::codegen::{self, Linkage, Output};
use super::trampoline;
use crate::rules::ir::{Function, Program, Runtime};

/// Walks one position. It takes the struct that its [`Output`] reads, and returns 0 if it stops.
pub type WalkFn = unsafe extern "C" fn(*mut c_void) -> u64;

/// The executable memory of some functions. The lock only makes it `Sync`.
pub struct CodeMemory(Mutex<Option<JITModule>>);

fn failed(error: impl std::fmt::Debug) -> String {
    format!("the compiler failed: {error:?}")
}

impl CodeMemory {
    pub fn new() -> Result<Self, String> {
        if !cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64")) {
            return Err("there is no compiler for this processor".into());
        }
        let flags = [
            ("opt_level", "speed"),
            ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ];
        let builder = JITBuilder::with_flags(&flags, default_libcall_names()).map_err(failed)?;
        Ok(Self(Mutex::new(Some(JITModule::new(builder)))))
    }

    pub fn module(&mut self) -> &mut JITModule {
        let module = self.0.get_mut().expect("it is never locked");
        module.as_mut().expect("it is there until it is dropped")
    }

    pub fn declare(&mut self, signature: &Signature) -> Result<FuncId, String> {
        self.module().declare_anonymous_function(signature).map_err(failed)
    }

    /// Compiles the function of `context`. Returns how many bytes of stack a call of it takes.
    pub fn define(&mut self, id: FuncId, context: &mut Context) -> Result<usize, String> {
        const LINKAGE_BYTES: usize = 64;
        self.module().define_function(id, context).map_err(failed)?;
        let layout = context.compiled_code().and_then(|code| code.buffer.frame_layout());
        let bytes = layout.expect("it has just been compiled").frame_to_fp_offset as usize;
        context.clear();
        Ok(bytes + LINKAGE_BYTES)
    }

    /// The address of a function, once all are defined.
    pub fn address(&mut self, id: FuncId) -> Result<*const u8, String> {
        self.module().finalize_definitions().map_err(failed)?;
        Ok(self.module().get_finalized_function(id))
    }
}

impl Drop for CodeMemory {
    fn drop(&mut self) {
        if let Some(module) = self.0.get_mut().ok().and_then(Option::take) {
            // SAFETY: the functions are reached only through the `Code` that owns this memory, and
            // a walk borrows that for as long as it runs.
            unsafe { module.free_memory() };
        }
    }
}

/// A program as machine code.
pub struct Code {
    /// For each target that has moves.
    pub walks: Vec<Option<WalkFn>>,
    /// The most stack that a walk takes, and that its helpers take, in bytes.
    pub walk_stack: usize,
    pub helper_stack: usize,
    _memory: CodeMemory,
}

impl Code {
    /// `bounds` has those of each target's moves. The code is unsafe with arguments outside them.
    pub fn new(
        program: &Program,
        bounds: &[Option<Bounds>],
        output: &mut dyn Output,
    ) -> Result<Self, String> {
        let mut memory = CodeMemory::new()?;
        let target = memory.module().target_config();
        let signature = |words: usize| uniform_signature(target.default_call_conv, I64, 1 + words);
        let helpers = program.helpers.iter().map(|it| memory.declare(&signature(it.parameters)));
        let helpers = helpers.collect::<Result<Vec<_>, _>>()?;
        let trampoline = trampoline::address()?;
        let (mut context, mut scratch) = (Context::new(), FunctionBuilderContext::new());
        let mut define = |memory: &mut CodeMemory,
                          id: FuncId,
                          function: &Function,
                          bounds: &Bounds,
                          output: Option<&mut dyn Output>| {
            context.func.signature =
                signature(if output.is_some() { 0 } else { function.parameters });
            let import = |&id| memory.module().declare_func_in_func(id, &mut context.func);
            let helpers = helpers.iter().map(import).collect();
            let linkage = Linkage { target, trampoline, helpers, routines: &program.routines };
            codegen::generate(function, bounds, output, linkage, &mut context.func, &mut scratch)?;
            memory.define(id, &mut context)
        };

        let (mut ids, mut walk_stack, mut helper_stack) = (Vec::new(), 0, 0);
        for (helper, &id) in program.helpers.iter().zip(&helpers) {
            let bounds = Bounds::new(helper, &[], &program.data);
            let frame = define(&mut memory, id, helper, &bounds, None)?;
            helper_stack = helper_stack.max(frame * (Runtime::MAX_CALL_DEPTH + 1));
        }
        for (target, bounds) in program.targets.iter().zip(bounds) {
            let mut id = None;
            if let Some((moves, bounds)) = target.moves.as_ref().zip(bounds.as_ref()) {
                let id = *id.insert(memory.declare(&signature(0))?);
                walk_stack = walk_stack.max(define(&mut memory, id, moves, bounds, Some(output))?);
            }
            ids.push(id);
        }

        // SAFETY: each takes a pointer and returns a word, in the platform's C convention.
        let walk = |address| unsafe { std::mem::transmute::<*const u8, WalkFn>(address) };
        let walks = ids.into_iter().map(|id| id.map(|id| memory.address(id).map(walk)).transpose());
        let walks = walks.collect::<Result<_, _>>()?;
        Ok(Self { walks, walk_stack, helper_stack, _memory: memory })
    }
}

/// The signature of a function whose parameters and result all have the type `of`.
pub fn uniform_signature(convention: CallConv, of: Type, parameters: usize) -> Signature {
    let mut signature = Signature::new(convention);
    signature.params.resize(parameters, AbiParam::new(of));
    signature.returns.push(AbiParam::new(of));
    signature
}
