//! Stands in for the compiler in a build without the `jit` feature.

use std::sync::Arc;

use super::module::Module;
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::value::{Nimber, Play};

pub(super) struct Compiler;

impl Compiler {
    pub fn new(_: Arc<Module>, _: Play) -> Self {
        Self
    }

    pub fn value(&mut self, _key: &[u8], _: &Budget) -> Result<Option<Nimber>> {
        Ok(None)
    }

    pub fn take_restart(&mut self) -> bool {
        false
    }

    pub fn methods(&self) -> Vec<String> {
        vec!["nothing is compiled, since this build leaves out the `jit` feature".into()]
    }
}
