//! A position of a rule file's game, taken apart into the call that makes it.

use super::state::Decoder;
use crate::position::{Part, Term};
use crate::rules::Scope;
use crate::rules::module::Module;

/// The game's name, and its state followed by all its rules, if it is of a file that `scope` loaded.
pub(crate) fn call_of(scope: &Scope, part: &Part) -> Option<(String, Vec<Term>)> {
    let (module, state) = part.downcast::<Module>().filter(|(it, _)| scope.has_loaded(it))?;
    let (name, arguments) = module.call(state.key()?);
    Some((name.to_owned(), arguments))
}

impl Module {
    pub(super) fn call(&self, key: &[u8]) -> (&str, Vec<Term>) {
        let registry = &self.registry;
        let (variant, arguments) = registry.decode(key);
        let variant = registry.variant(variant);
        let function = &self.games[variant.game].function;
        let mut terms = Vec::from_iter(arguments.map(|argument| argument.decoded_term()));
        if let Some(Term::Tuple(rest)) = terms.pop_if(|_| function.parameters.variadic) {
            terms.extend_from_slice(&rest);
        }
        terms.extend(Decoder { rest: &variant.rules, registry }.map(|rule| rule.decoded_term()));
        (&function.name, terms)
    }
}
