//! The trampoline through which compiled code makes its rare calls.
//!
//! An ordinary call in a loop, however rare, makes Cranelift spill the loop's variables to the
//! stack. The trampoline saves every register itself, so that they can stay in registers.

use std::mem::offset_of;
use std::sync::OnceLock;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, InstBuilder, MemFlagsData, Signature};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_module::Module;

use super::code::{CodeMemory, uniform_signature};
use super::context::Context;

/// It takes a pointer to [`Context`] and a callback, and stores the callback's result in `reply`.
pub fn signature() -> Signature {
    let mut signature = Signature::new(CallConv::PreserveAll);
    signature.params.resize(2, AbiParam::new(I64));
    signature
}

/// The address of the trampoline, which is compiled once and lives as long as the process.
pub fn address() -> Result<usize, String> {
    static TRAMPOLINE: OnceLock<(CodeMemory, usize)> = OnceLock::new();
    if let Some((_, address)) = TRAMPOLINE.get() {
        return Ok(*address);
    }
    let compiled = compile()?;
    Ok(TRAMPOLINE.get_or_init(|| compiled).1)
}

fn compile() -> Result<(CodeMemory, usize), String> {
    let mut memory = CodeMemory::new()?;
    let target = memory.module().target_config();
    let (mut context, mut scratch) =
        (cranelift_codegen::Context::new(), FunctionBuilderContext::new());
    context.func.signature = signature();
    let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let (shared, function) = (builder.block_params(entry)[0], builder.block_params(entry)[1]);

    let callee = builder.import_signature(uniform_signature(target.default_call_conv, I64, 1));
    let call = builder.ins().call_indirect(callee, function, &[shared]);
    let (reply, offset) = (builder.inst_results(call)[0], offset_of!(Context, reply) as i32);
    builder.ins().store(MemFlagsData::trusted(), reply, shared, offset);
    builder.ins().return_(&[]);
    builder.seal_all_blocks();
    builder.finalize(target);
    let id = memory.declare(&signature())?;
    memory.define(id, &mut context)?;
    let address = memory.address(id)?.expose_provenance();
    Ok((memory, address))
}
