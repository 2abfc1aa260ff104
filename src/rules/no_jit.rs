//! Stands in for the compiler in a build without the `jit` feature.

use std::sync::Arc;

use super::game::Parts;
use super::ir::{Fault, Program, Receiver, Runtime};
use super::module::Module;
use crate::base::{Budget, Play, Result};
use crate::engines::label::Lookup;

pub(super) struct Compiler;

impl Compiler {
    pub fn new(_: Arc<Module>, _: Play) -> Self {
        Self
    }

    pub fn lookup(&mut self, _key: &[u8], _: &Budget) -> Result<Lookup> {
        Ok(Lookup::Miss)
    }

    pub fn methods(&self) -> Vec<String> {
        Vec::new()
    }
}

/// There is never any.
pub(super) enum MachineCode {}

impl MachineCode {
    pub fn new(_: &Arc<Program>) -> Result<Self, String> {
        Err("this build leaves out the `jit` feature".into())
    }

    pub fn walk(
        &self,
        _target: usize,
        _arguments: &[i64],
        _: &mut Runtime,
        _: &Budget,
        _: &mut (impl Receiver + AsMut<Parts>),
    ) -> Result<(), Fault> {
        match *self {}
    }
}
