//! Stands in for the compiler in a build without the `jit` feature.

use std::sync::Arc;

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
        vec!["nothing is compiled, since this build leaves out the `jit` feature".into()]
    }
}
