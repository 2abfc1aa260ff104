//! Executable memory.

#![expect(unsafe_code, reason = "machine code becomes a function pointer, and is freed by hand")]

use std::sync::Mutex;

use cranelift_codegen::Context;
use cranelift_codegen::ir::{AbiParam, Signature, Type};
use cranelift_codegen::isa::{CallConv, TargetFrontendConfig};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::search::CompiledSearch;
use super::table::{BoxLayout, Cell, ValueTable};
use super::{JitError, trampoline};

/// Walks the position in the shared memory, and marks the values of its options.
pub type WalkFn = unsafe extern "C" fn(&mut CompiledSearch) -> u64;

/// The arrays that code reads.
pub type Constants = Vec<Box<[i64]>>;

/// The kind and the box of a table. Code has them as constants, and is unsafe with any others.
pub struct TableFormat {
    pub layout: BoxLayout,
    pub is_dense: bool,
}

impl TableFormat {
    pub fn of(table: &ValueTable) -> Self {
        Self { layout: table.layout.clone(), is_dense: table.is_dense() }
    }
}

/// The executable memory of one function.
pub struct CodeMemory(Mutex<Option<JITModule>>);

fn declined(error: impl std::fmt::Display) -> JitError {
    JitError::Declined(format!("the compiler failed: {error}"))
}

impl CodeMemory {
    pub fn new() -> Result<(Self, TargetFrontendConfig), JitError> {
        if !cfg!(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64")) {
            return Err(JitError::Declined("there is no compiler for this processor".into()));
        }
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        let flags = [("opt_level", "speed"), ("enable_verifier", verifies)];
        let module = JITModule::new(
            JITBuilder::with_flags(&flags, default_libcall_names()).map_err(declined)?,
        );
        let target = module.target_config();
        Ok((Self(Mutex::new(Some(module))), target))
    }

    fn module(&mut self) -> &mut Option<JITModule> {
        self.0.get_mut().expect("it is never locked")
    }

    /// Compiles the function of `context`, and gives its address.
    pub fn define(&mut self, context: &mut Context) -> Result<*const u8, JitError> {
        let module = self.module().as_mut().expect("it is there until it is dropped");
        let id = module.declare_anonymous_function(&context.func.signature).map_err(declined)?;
        module.define_function(id, context).map_err(|error| declined(format!("{error:?}")))?;
        module.finalize_definitions().map_err(declined)?;
        Ok(module.get_finalized_function(id))
    }
}

impl Drop for CodeMemory {
    fn drop(&mut self) {
        if let Some(module) = self.module().take() {
            // SAFETY: the function is reached only through the `CompiledWalk` that owns this memory, and a
            // search borrows that for as long as it runs.
            unsafe { module.free_memory() };
        }
    }
}

/// A compiled walk, with all that it refers to.
pub struct CompiledWalk {
    walk: WalkFn,
    format: TableFormat,
    pub trampoline: usize,
    /// The value of a position with no move.
    pub end_value: Cell,
    _constants: Constants,
    _memory: CodeMemory,
}

impl CompiledWalk {
    pub fn new(
        mut memory: CodeMemory,
        context: &mut Context,
        constants: Constants,
        format: TableFormat,
        end_value: Cell,
    ) -> Result<Self, JitError> {
        // SAFETY: the function takes a pointer and returns a word, in the platform's C convention.
        let walk = unsafe { std::mem::transmute::<*const u8, WalkFn>(memory.define(context)?) };
        let trampoline = trampoline::address()?;
        Ok(Self { walk, format, trampoline, end_value, _constants: constants, _memory: memory })
    }

    pub fn is_for(&self, table: &ValueTable) -> bool {
        self.format.is_dense == table.is_dense() && self.format.layout == table.layout
    }

    #[inline]
    pub fn walk(&self) -> WalkFn {
        self.walk
    }
}

/// The signature of a function whose parameters and result all have the type `of`.
pub fn uniform_signature(convention: CallConv, of: Type, parameters: usize) -> Signature {
    let mut signature = Signature::new(convention);
    signature.params.resize(parameters, AbiParam::new(of));
    signature.returns.push(AbiParam::new(of));
    signature
}
