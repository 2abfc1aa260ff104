//! Rule files that are built into the library, and are checked when first used.

use std::sync::{Arc, OnceLock};

use super::module::{Module, NewTheorem};
use super::{Builtin, Definition, Host, Scope};
use crate::base::{Budget, Result};
use crate::position::{Part, Term};

/// A rule file that has one game, of its own name.
pub(crate) struct ShippedFile {
    pub name: &'static str,
    text: &'static str,
    pub theorem: Option<NewTheorem>,
    module: OnceLock<Arc<Module>>,
}

impl ShippedFile {
    pub const fn new(name: &'static str, text: &'static str, theorem: Option<NewTheorem>) -> Self {
        Self { name, text, theorem, module: OnceLock::new() }
    }

    /// Its game, as the rules of one that is written in Rust.
    pub fn definition(&self) -> Result<Option<Definition>> {
        Ok(self.module()?.export(self.name).map(Definition))
    }

    /// Whether `part` is a position of its game.
    pub fn defines(&self, part: &Part) -> bool {
        self.module.get().zip(part.downcast::<Module>()).is_some_and(|(own, (its, _))| own == its)
    }

    pub(super) fn module(&self) -> Result<&Arc<Module>> {
        if let Some(module) = self.module.get() {
            return Ok(module);
        }
        let (file, scope) = (format!("games/{}.py", self.name), Scope::new(Arc::new(Alone)));
        let (module, _) =
            Module::load(&file, self.text.into(), self.theorem, &scope, &Budget::new())?;
        Ok(self.module.get_or_init(|| module))
    }
}

/// The host of files that every solver shares, and that therefore use no solver's games or graphs.
pub(super) struct Alone;

impl Host for Alone {
    fn builtins(&self) -> Vec<Builtin> {
        Vec::new()
    }

    fn call(&self, _: &Builtin, _: &[Term], _: &[(&str, Term)], _: &Budget) -> Result<Term> {
        unreachable!("it has no built-ins")
    }
}
